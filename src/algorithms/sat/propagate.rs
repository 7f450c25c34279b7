//! Unit propagation, for simplifying a model and for walking through its solutions.

use super::lists::Lists;
use super::literal::{Lit, Solution};
use super::model::Model;
use super::sums::Sums;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// Probing may make this many trial assignments for each literal of the model.
const PROBES_PER_LITERAL: usize = 3;

struct AssignedLiterals {
    /// By literal.
    holds: Vec<bool>,
    /// The first `len` are the true literals, in order. There is always room for one more.
    lits: Vec<Lit>,
    len: usize,
}

impl AssignedLiterals {
    fn is_false(&self, lit: Lit) -> bool {
        self.holds[(!lit).index()]
    }

    /// False if the literal is false already. It does not branch: the outcome is hard to predict.
    fn force(&mut self, lit: Lit) -> bool {
        let is_possible = !self.is_false(lit);
        let holds = &mut self.holds[lit.index()];
        self.lits[self.len] = lit;
        self.len += usize::from(is_possible & !*holds);
        *holds = is_possible;
        is_possible
    }

    /// Keeps two literals that are not false at the front of a clause, or forces the last one.
    fn support(&mut self, clause: &mut [Lit]) -> bool {
        for front in [0, 1] {
            if self.is_false(clause[front]) && !self.holds[clause[1 - front].index()] {
                match clause[2..].iter().rposition(|&lit| !self.is_false(lit)) {
                    Some(spare) => clause.swap(front, 2 + spare),
                    None => return self.force(clause[1 - front]),
                }
            }
        }
        true
    }
}

/// A partial assignment, closed under unit propagation, that can be extended and undone.
pub struct Propagator {
    trail: AssignedLiterals,
    /// How much of the trail has been propagated.
    done: usize,
    /// Those of more than two literals.
    clauses: Lists<Lit>,
    exclusions: Lists<Lit>,
    sums: Sums,
    tight_sums: Vec<usize>,
    /// By literal: those it implies, the clauses it shortens and the exclusions it fills.
    implied: Lists<Lit>,
    shortened: Lists<u32>,
    filled: Lists<u32>,
}

impl Propagator {
    /// What the constraints force by themselves, or `None` if they conflict.
    pub fn new(model: &Model) -> Option<Self> {
        let (mut clauses, mut exclusions) = (Lists::default(), model.exclusions.clone());
        model.wide_groups().for_each(|options| exclusions.push(options.iter().copied()));
        let written = model.clauses.iter().chain(model.wide_groups());
        written.clone().filter(|lits| lits.len() > 2).for_each(|lits| clauses.push(lits.iter().copied()));
        model.gates.iter().for_each(|gate| clauses.push([!gate[0]].into_iter().chain(gate[1..].iter().copied())));

        let pairs = written
            .filter(|lits| lits.len() <= 2)
            .map(|lits| [lits.first(), lits.last()].map(|lit| lit.copied().unwrap_or(Lit::FALSE)));
        // A clause of one literal is that literal or false, which the constant then sets off.
        let pairs = pairs.map(|[one, other]| [one, if one == other { Lit::FALSE } else { other }]);
        let feeds = model.gates.iter().flat_map(|gate| gate[1..].iter().map(|&input| [!input, gate[0]]));
        let implications =
            pairs.chain(feeds).flat_map(|[one, other]| [((!one).index(), other), ((!other).index(), one)]);

        let literals = 2 * model.variables;
        let sums = Sums::new(model.variables, &model.sums);
        let mut propagator = Self {
            trail: AssignedLiterals {
                holds: vec![false; literals],
                lits: vec![Lit::TRUE; model.variables + 1],
                len: 0,
            },
            done: 0,
            implied: Lists::collect(literals, implications),
            shortened: clauses.inverse(literals, |lit| (!lit).index()),
            filled: exclusions.inverse(literals, Lit::index),
            tight_sums: (0..sums.len()).collect(),
            clauses,
            exclusions,
            sums,
        };
        propagator.assume(Lit::TRUE).then_some(propagator)
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.trail.holds[lit.index()]
    }

    pub fn is_open(&self, lit: Lit) -> bool {
        !self.holds(lit) && !self.holds(!lit)
    }

    /// The assignment so far, with open variables false.
    pub fn solution(&self) -> Solution {
        Solution(self.trail.holds.iter().step_by(2).copied().collect())
    }

    /// How many variables have values: a point that [`Self::undo`] can return to.
    pub fn mark(&self) -> usize {
        self.trail.len
    }

    /// Makes `lit` true, with all that follows. After a conflict, which gives false, undo it.
    pub fn assume(&mut self, lit: Lit) -> bool {
        self.assume_all(&[lit])
    }

    /// [`Self::assume`] for several at once, which is quicker.
    pub fn assume_all(&mut self, lits: &[Lit]) -> bool {
        let mut is_consistent = lits.iter().all(|&lit| self.trail.force(lit));
        while is_consistent && self.done < self.trail.len {
            let next = self.trail.lits[self.done];
            self.done += 1;
            is_consistent = (self.sums.len() == 0 || self.follow_sums(next)) && self.follow(next);
        }
        is_consistent
    }

    fn follow(&mut self, lit: Lit) -> bool {
        let trail = &mut self.trail;
        let mut is_consistent = true;
        for &exclusion in &self.filled[lit.index()] {
            let members = self.exclusions[exclusion as usize].iter();
            is_consistent &= members.filter(|&&member| !trail.force(!member)).count() == 1;
        }
        for &implied in &self.implied[lit.index()] {
            is_consistent &= trail.force(implied);
        }
        for &clause in &self.shortened[lit.index()] {
            is_consistent &= trail.support(&mut self.clauses[clause as usize]);
        }
        is_consistent
    }

    fn follow_sums(&mut self, lit: Lit) -> bool {
        self.sums.apply(lit, &mut self.tight_sums);
        while let Some(sum) = self.tight_sums.pop() {
            if self.sums.is_violated(sum) {
                self.tight_sums.clear();
                return false;
            }
            // One that is false already has been paid for, or will violate the sum in its turn.
            self.sums.needed(sum).for_each(|lit| _ = self.trail.force(lit));
        }
        true
    }

    pub fn undo(&mut self, mark: usize) {
        if self.sums.len() > 0 {
            self.trail.lits[mark..self.done].iter().for_each(|&lit| self.sums.revert(lit));
        }
        self.done = mark;
        for lit in &self.trail.lits[mark..self.trail.len] {
            self.trail.holds[lit.index()] = false;
        }
        self.trail.len = mark;
    }

    /// Takes the first option that propagation allows in each group, and never backs up. That may be a solution.
    pub fn dive(model: &Model, watch: &Watch) -> Result<Option<Solution>> {
        let Some(mut known) = Self::new(model) else {
            return Ok(None);
        };
        for options in model.groups.iter() {
            watch.tick()?;
            let mark = known.mark();
            let mut fits = |&option: &Lit| {
                known.undo(mark);
                known.assume(option)
            };
            if !options.iter().any(&mut fits) {
                return Ok(None);
            }
        }
        Ok((known.mark() == model.variables).then(|| known.solution()))
    }

    /// Rules out each option that leads straight to a conflict. False if that leaves no solution.
    ///
    /// On a large, loosely knit model this does in one sweep what clause learning would do with
    /// a restart for each option.
    pub fn probe(&mut self, model: &Model, watch: &Watch) -> Result<bool> {
        let mut budget = PROBES_PER_LITERAL * model.size();
        loop {
            let before = self.mark();
            for &option in model.groups.items().iter() {
                watch.tick()?;
                if budget > 0 && option.is_positive() && self.is_open(option) {
                    let mark = self.mark();
                    let is_possible = self.assume(option);
                    budget = budget.saturating_sub(self.mark() - mark);
                    watch.spend(self.mark() - mark)?;
                    self.undo(mark);
                    if !is_possible && !self.assume(!option) {
                        return Ok(false);
                    }
                }
            }
            budget = budget.saturating_sub(model.groups.len() / 8);
            if self.mark() == before {
                return Ok(true);
            }
        }
    }
}
