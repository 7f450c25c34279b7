//! Whether a sum is odd, and what follows from many such facts together.
//!
//! Clause learning cannot add equations up, so it takes exponential time on a puzzle such as Lights Out. But the
//! parities that are demanded outright are linear equations modulo 2. Gaussian elimination says each variable in terms
//! of a few free ones, and that is added to the model.

use super::draft::Draft;
use super::term::Term;
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::base::bits::ones;
use crate::engines::Attempt;

/// An equation takes a bit for each variable.
const MAX_VARIABLES: usize = 1 << 14;
/// With more free variables than this, only the equations of one or two variables are worth adding.
const FEW_FREE: usize = 32;

/// A bit for each variable, and one more for the constant 1. An even number of those hold.
type ParityEquation = Vec<u64>;

fn unsigned(lit: Lit) -> Lit {
    lit.min(!lit)
}

fn members(equation: &[u64]) -> impl Iterator<Item = usize> {
    equation.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
}

fn add(equation: &mut [u64], other: &[u64]) {
    equation.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
}

impl Draft<'_> {
    /// The remainder of a finite, flattened total by 2.
    pub(super) fn remainder_by_two(&mut self, total: &Total) -> Term {
        let mut lits: Vec<Lit> =
            total.with_constant().filter(|(weight, _)| weight % 2 != 0).map(|(_, lit)| lit).collect();
        let is_odd = self.is_odd(&lits);
        lits.push(is_odd);
        self.parities.push(lits);
        self.one_of(vec![(0.into(), !is_odd), (1.into(), is_odd)])
    }

    fn is_odd(&mut self, lits: &[Lit]) -> Lit {
        lits.iter().fold(Lit::FALSE, |so_far, &lit| self.differ(so_far, lit))
    }

    /// Adds what follows from the parities that have been settled.
    pub fn finish_parities(&mut self) -> Attempt<()> {
        let mut parities = std::mem::take(&mut self.parities);
        parities.iter_mut().flatten().for_each(|lit| *lit = self.settled(*lit));
        parities.retain(|lits| lits.last().is_some_and(|is_odd| unsigned(*is_odd) == Lit::TRUE));
        // The constant comes last among these, so that it is the last to be eliminated.
        let mut lits: Vec<Lit> = parities.iter().flatten().map(|&lit| unsigned(lit)).collect();
        lits.push(Lit::TRUE);
        lits.sort_unstable();
        lits.dedup();
        lits.reverse();
        if lits.len() > MAX_VARIABLES {
            return Ok(());
        }
        let mut equations = Vec::new();
        for parity in parities {
            let mut equation = vec![0; lits.len().div_ceil(64)];
            let mut flip = |index: usize| equation[index / 64] ^= 1 << (index % 64);
            for lit in parity {
                flip(lits.partition_point(|&known| known > unsigned(lit)));
                if lit != unsigned(lit) {
                    flip(lits.len() - 1);
                }
            }
            equations.push(equation);
        }
        let solved = self.eliminate(equations, lits.len())?;
        // The constant may stand beside the variables.
        let longest = if lits.len() - solved.len() <= FEW_FREE { FEW_FREE + 1 } else { 3 };
        for equation in solved.iter().filter(|equation| members(equation).count() <= longest) {
            self.step()?;
            // The free variables come first, so that equations share their gates.
            let mut own = Vec::from_iter(members(equation).map(|index| lits[index]));
            own.reverse();
            let is_odd = self.is_odd(&own);
            self.clause([!is_odd]);
        }
        Ok(())
    }

    /// Equations that say the same, each with a first member that no other has.
    fn eliminate(&self, equations: Vec<ParityEquation>, count: usize) -> Attempt<Vec<ParityEquation>> {
        let mut by_first: Vec<Option<ParityEquation>> = vec![None; count];
        for mut equation in equations {
            while let Some(first) = { members(&equation).next() } {
                self.watch.spend(1 + equation.len() / 16)?;
                let Some(known) = &by_first[first] else {
                    by_first[first] = Some(equation);
                    break;
                };
                add(&mut equation, known);
            }
        }
        for first in (0..count).rev() {
            let Some(mut equation) = by_first[first].take() else { continue };
            for known in Vec::from_iter(members(&equation).filter_map(|member| by_first[member].as_ref())) {
                self.watch.spend(1 + equation.len() / 16)?;
                add(&mut equation, known);
            }
            by_first[first] = Some(equation);
        }
        Ok(by_first.into_iter().flatten().collect())
    }
}
