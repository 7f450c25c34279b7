//! What remains of the requirement around a cell, as the cells of its window are filled.
//!
//! A *residual* is the requirement's term with the values that are known put in. Equal ones share a number, so they
//! are the states of an automaton that reads a window cell by cell. It is worked out only as far as the board leads it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::palette::CellPalette;
use super::window::{and, as_variable, folded, offset_of};
use crate::base::bits::ones;
use crate::base::watch::Watch;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Expr, Value};

pub type ResidualId = u16;

/// In the table of steps, one that has not been worked out.
pub const UNASKED: ResidualId = 0;
/// Nothing remains to be met.
pub const MET: ResidualId = 1;
/// The bit that a set of looks has in the table of those allowed, once it has been worked out.
pub const IS_KNOWN: u64 = 1 << 63;

/// The sizes of window for which there is a quick loop: a cell with its four neighbours, and with its eight.
pub const CROSS: usize = 5;
pub const BOX: usize = 9;

const TOO_VARIED: Decline = Decline::because("the cells of a window can be filled in too many ways");

#[derive(PartialEq, Hash, Clone)]
struct SharedTerm(Rc<Expr>);

impl Eq for SharedTerm {}

struct ResidualFacts {
    term: SharedTerm,
    /// A bit for each position that the term reads.
    positions: u64,
    can_be_met: Option<bool>,
}

pub struct Residuals<'a> {
    palette: &'a CellPalette<'a>,
    watch: &'a Watch,
    /// The positions that the requirement reads. An index into these is a *slot*.
    slots: Vec<usize>,
    /// The requirement itself.
    pub first: ResidualId,
    facts: Vec<ResidualFacts>,
    numbers: FxHashMap<SharedTerm, ResidualId>,
    /// By residual, slot and look, the residual once the cell in that slot has that look.
    pub steps: Vec<ResidualId>,
    /// By residual and slot, a bit for each look on offer after which the residual can still be met.
    pub allowed: Vec<u64>,
    /// How many more parts of terms may be visited.
    allowance: usize,
}

/// A term with the facets of one position put in, where a look has values for them. Counts the parts that it visits.
pub fn substituted(term: &Expr, position: usize, look: &[Option<Expr>], parts: &mut usize) -> Expr {
    *parts += 1;
    if let Some((own, facet)) = as_variable(term) {
        return look[facet].as_ref().filter(|_| own == position).unwrap_or(term).clone();
    }
    // Most of a requirement is for other cells than this one, and is dropped without being copied.
    if let Expr::And(both) = term {
        let first = substituted(&both[0], position, look, parts);
        let is_false = matches!(first, Expr::Constant(Value::Bool(false)));
        return if is_false { first } else { and(first, substituted(&both[1], position, look, parts)) };
    }
    folded(term.with_parts(&mut |part| substituted(part, position, look, parts)))
}

fn positions_of(term: &Expr) -> u64 {
    let own = as_variable(term).map_or(0, |(position, _)| 1 << position);
    term.operands().iter().fold(own, |all, part| all | positions_of(part))
}

impl<'a> Residuals<'a> {
    pub fn new(requirement: &Expr, palette: &'a CellPalette, watch: &'a Watch, allowance: usize) -> Attempt<Self> {
        // A smaller window is padded with positions that the requirement does not read.
        let read = positions_of(requirement);
        let size = read.count_ones() as usize;
        let padding = [CROSS, BOX].into_iter().find_map(|full| full.checked_sub(size)).unwrap_or(0);
        let slots = ones(read).chain(ones(!read).take(padding)).collect();
        let (facts, numbers, steps, allowed) = Default::default();
        let mut residuals = Self { palette, watch, slots, first: MET, facts, numbers, steps, allowed, allowance };
        // No step leads to the first of these, whose number stands for one that is not known.
        for term in [Expr::Constant(Value::Nothing), Expr::TRUE, requirement.clone()] {
            residuals.first = residuals.number(term)?;
        }
        residuals.facts[usize::from(MET)].can_be_met = Some(true);
        Ok(residuals)
    }

    /// By slot, the rows down and the columns right of the centre.
    pub fn offsets(&self) -> impl Iterator<Item = (isize, isize)> {
        self.slots.iter().copied().map(offset_of)
    }

    fn spend(&mut self, parts: usize) -> Attempt<()> {
        self.allowance = self.allowance.checked_sub(parts).ok_or(TOO_VARIED)?;
        Ok(self.watch.spend(parts)?)
    }

    fn number(&mut self, term: Expr) -> Attempt<ResidualId> {
        let term = SharedTerm(Rc::new(term));
        if let Some(&known) = self.numbers.get(&term) {
            return Ok(known);
        }
        let number = self.facts.len().try_into().map_err(|_| TOO_VARIED)?;
        self.spend(self.slots.len() * self.palette.looks.len() / 16)?;
        self.numbers.insert(term.clone(), number);
        self.facts.push(ResidualFacts { positions: positions_of(&term.0), term, can_be_met: None });
        self.allowed.resize(self.facts.len() * self.slots.len(), 0);
        self.steps.resize(self.allowed.len() * self.palette.looks.len(), UNASKED);
        Ok(number)
    }

    /// The residual once the cell in a slot has a look.
    #[inline]
    pub fn after(&mut self, residual: ResidualId, slot: usize, look: usize) -> Attempt<ResidualId> {
        let index = (usize::from(residual) * self.slots.len() + slot) * self.palette.looks.len() + look;
        if self.steps[index] == UNASKED {
            self.steps[index] = self.work_out(residual, self.slots[slot], look)?;
        }
        Ok(self.steps[index])
    }

    #[cold]
    fn work_out(&mut self, residual: ResidualId, position: usize, look: usize) -> Attempt<ResidualId> {
        let (facts, mut parts) = (&self.facts[usize::from(residual)], 0);
        if facts.positions >> position & 1 == 0 {
            return Ok(residual);
        }
        let term = substituted(&facts.term.0, position, &self.palette.looks[look], &mut parts);
        self.spend(parts)?;
        self.number(term)
    }

    /// Whether some looks for the open cells would meet a residual, whichever of them those cells have on offer.
    pub fn can_be_met(&mut self, residual: ResidualId) -> Attempt<bool> {
        let facts = &self.facts[usize::from(residual)];
        if let Some(known) = facts.can_be_met {
            return Ok(known);
        }
        let (positions, mut is_possible) = (facts.positions, false);
        if let Some(slot) = self.slots.iter().position(|position| positions >> position & 1 == 1) {
            for look in 0..self.palette.offered_looks {
                let next = self.after(residual, slot, look)?;
                is_possible = self.can_be_met(next)?;
                if is_possible {
                    break;
                }
            }
        }
        self.facts[usize::from(residual)].can_be_met = Some(is_possible);
        Ok(is_possible)
    }

    /// An entry of [`Residuals::allowed`], which is worked out with its steps if need be.
    pub fn allowed_looks(&mut self, residual: ResidualId, slot: usize) -> Attempt<u64> {
        let index = usize::from(residual) * self.slots.len() + slot;
        if self.allowed[index] == 0 {
            let mut looks = IS_KNOWN;
            for look in 0..self.palette.offered_looks {
                let next = self.after(residual, slot, look)?;
                looks |= u64::from(self.can_be_met(next)?) << look;
            }
            self.allowed[index] = looks;
        }
        Ok(self.allowed[index])
    }
}
