//! Unit propagation, for simplifying a model and for walking through its solutions.
//!
//! A clause is kept as just the number of its literals that are not false, and their sum. When one is left, the sum
//! names it. So no clause is ever scanned, and a visit needs no branch, which would be hard to predict.

use super::literal::{Lit, Solution};
use super::model::Model;
use super::sums::Sums;
use crate::base::error::Result;
use crate::base::lists::{Lists, ListsBuilder};
use crate::base::watch::Watch;

/// Probing may make this many trial assignments for each literal of the model.
const PROBES_PER_LITERAL: usize = 3;
/// Stands among a literal's exclusions if it weighs on some sum.
const IN_SUM: u32 = u32::MAX;

/// What a literal adds to a clause: 1 to the count in the low half, and itself to the sum in the high half.
fn share(lit: Lit) -> u64 {
    (lit.index() as u64) << 32 | 1
}

/// The trail, borrowed so that its length can stay in a register.
struct AssignedLiterals<'a> {
    holds: &'a mut [bool],
    lits: &'a mut [Lit],
    len: usize,
}

impl AssignedLiterals<'_> {
    /// False if the literal is false already.
    #[inline]
    fn force(&mut self, lit: Lit) -> bool {
        let is_possible = !self.holds[(!lit).index()];
        let holds = &mut self.holds[lit.index()];
        self.lits[self.len] = lit;
        self.len += usize::from(is_possible & !*holds);
        *holds = is_possible;
        is_possible
    }
}

/// A partial assignment, closed under unit propagation, that can be extended and undone.
pub struct Propagator {
    /// By literal.
    holds: Vec<bool>,
    /// The first `assigned` are the true literals, in order. There is always room for one more.
    trail: Vec<Lit>,
    assigned: usize,
    /// How much of the trail has been propagated.
    done: usize,
    /// By clause, the shares of the literals that have not been found false.
    clauses: Vec<u64>,
    exclusions: Lists<Lit>,
    sums: Sums,
    tight_sums: Vec<usize>,
    /// The places on the trail of the literals that the sums have been told of.
    summed: Vec<u32>,
    /// By literal: the clauses it shortens and the exclusions it fills.
    shortened: Lists<u32>,
    filled: Lists<u32>,
}

/// Calls `visit` with each clause of a model, as one literal and the rest.
#[inline]
fn for_each_clause(model: &Model, mut visit: impl FnMut(Lit, &[Lit])) {
    model.clauses.iter().chain(model.wide_groups()).for_each(|lits| match *lits {
        [first, ref rest @ ..] if rest.iter().any(|&lit| lit != first) => visit(first, rest),
        // The constant then sets it off.
        _ => visit(lits.first().copied().unwrap_or(Lit::FALSE), &[Lit::FALSE]),
    });
    for gate in model.gates.iter() {
        visit(!gate[0], if gate.len() > 1 { &gate[1..] } else { &[Lit::FALSE] });
        gate[1..].iter().for_each(|&input| visit(gate[0], &[!input]));
    }
}

impl Propagator {
    /// What the constraints force by themselves, or `None` if they conflict.
    pub fn new(model: &Model) -> Option<Self> {
        let literals = 2 * model.variables;
        let mut clauses = Vec::with_capacity(model.clauses.len() + model.groups.len() + model.gates.items().len());
        let mut shortened = ListsBuilder::new(literals);
        for_each_clause(model, |first, rest| {
            shortened.expect((!first).index());
            rest.iter().for_each(|&lit| shortened.expect((!lit).index()));
        });
        let mut shortened = shortened.reserve();
        for_each_clause(model, |first, rest| {
            let (clause, mut shares) = (clauses.len() as u32, share(first));
            shortened.put((!first).index(), clause);
            for &lit in rest {
                shortened.put((!lit).index(), clause);
                shares = shares.wrapping_add(share(lit));
            }
            clauses.push(shares);
        });

        let mut exclusions = model.exclusions.clone();
        model.wide_groups().for_each(|options| exclusions.push(options.iter().copied()));
        let sums = Sums::new(model.variables, &model.sums);
        let mut losses: Vec<Lit> = model.sums.iter().flat_map(|sum| sum.lits().map(|lit| !lit)).collect();
        losses.sort_unstable();
        losses.dedup();
        let mut filled = ListsBuilder::new(literals);
        exclusions.items().iter().chain(&losses).for_each(|lit| filled.expect(lit.index()));
        let mut filled = filled.reserve();
        for (members, exclusion) in exclusions.iter().zip(0..) {
            members.iter().for_each(|member| filled.put(member.index(), exclusion));
        }
        losses.iter().for_each(|lit| filled.put(lit.index(), IN_SUM));

        let mut propagator = Self {
            holds: vec![false; literals],
            trail: vec![Lit::TRUE; model.variables + 1],
            assigned: 0,
            done: 0,
            clauses,
            exclusions,
            tight_sums: (0..sums.len()).collect(),
            sums,
            summed: Vec::new(),
            shortened: shortened.finish(),
            filled: filled.finish(),
        };
        let mut trail = AssignedLiterals { holds: &mut propagator.holds, lits: &mut propagator.trail, len: 0 };
        let is_possible = trail.force(Lit::TRUE) && settle(&propagator.sums, &mut propagator.tight_sums, &mut trail);
        propagator.assigned = trail.len;
        (is_possible && propagator.assume_all(&[])).then_some(propagator)
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.holds[lit.index()]
    }

    pub fn is_open(&self, lit: Lit) -> bool {
        !self.holds(lit) && !self.holds(!lit)
    }

    /// The assignment so far, with open variables false.
    pub fn solution(&self) -> Solution {
        Solution(self.holds.iter().step_by(2).copied().collect())
    }

    /// How many variables have values: a point that [`Self::undo`] can return to.
    pub fn mark(&self) -> usize {
        self.assigned
    }

    /// Makes `lit` true, with all that follows. After a conflict, which gives false, undo it.
    pub fn assume(&mut self, lit: Lit) -> bool {
        self.assume_all(&[lit])
    }

    /// [`Self::assume`] for several at once, which is quicker.
    pub fn assume_all(&mut self, lits: &[Lit]) -> bool {
        let mut trail = AssignedLiterals { holds: &mut self.holds, lits: &mut self.trail, len: self.assigned };
        let (clauses, mut done) = (&mut self.clauses[..], self.done);
        let mut is_consistent = lits.iter().all(|&lit| trail.force(lit));
        while is_consistent && done < trail.len {
            let lit = trail.lits[done];
            for &clause in &self.shortened[lit.index()] {
                let left = clauses[clause as usize].wrapping_sub(share(!lit));
                clauses[clause as usize] = left;
                let last = Lit::from_index((left >> 32) as u32);
                is_consistent &= trail.force(std::hint::select_unpredictable(left as u32 == 1, last, Lit::TRUE));
            }
            for &exclusion in &self.filled[lit.index()] {
                if exclusion == IN_SUM {
                    self.summed.push(done as u32);
                    self.sums.apply(lit, &mut self.tight_sums);
                    is_consistent &= settle(&self.sums, &mut self.tight_sums, &mut trail);
                } else {
                    let members = self.exclusions[exclusion as usize].iter();
                    is_consistent &= members.filter(|&&member| !trail.force(!member)).count() == 1;
                }
            }
            done += 1;
        }
        (self.assigned, self.done) = (trail.len, done);
        is_consistent
    }

    pub fn undo(&mut self, mark: usize) {
        while let Some(place) = self.summed.pop_if(|place| *place as usize >= mark) {
            self.sums.revert(self.trail[place as usize]);
        }
        for &lit in &self.trail[mark..self.done] {
            for &clause in &self.shortened[lit.index()] {
                self.clauses[clause as usize] = self.clauses[clause as usize].wrapping_add(share(!lit));
            }
        }
        self.trail[mark..self.assigned].iter().for_each(|lit| self.holds[lit.index()] = false);
        (self.assigned, self.done) = (mark, mark);
    }

    /// Takes the first option that propagation allows in each group, and never backs up. If that is no solution, it is undone.
    pub fn dive(&mut self, model: &Model, watch: &Watch) -> Result<Option<Solution>> {
        let (start, mut has_room) = (self.mark(), true);
        for options in model.groups.iter() {
            watch.tick()?;
            let mark = self.mark();
            has_room = options.iter().any(|&option| {
                self.undo(mark);
                self.assume(option)
            });
            if !has_room {
                break;
            }
        }
        if has_room && self.mark() == model.variables {
            return Ok(Some(self.solution()));
        }
        self.undo(start);
        Ok(None)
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

/// Forces what the tight sums need. False if one cannot be met.
#[inline]
fn settle(sums: &Sums, tight: &mut Vec<usize>, trail: &mut AssignedLiterals) -> bool {
    while let Some(sum) = tight.pop() {
        if sums.is_violated(sum) {
            tight.clear();
            return false;
        }
        // One that is false already has been paid for, or will violate the sum in its turn.
        sums.needed(sum).for_each(|lit| _ = trail.force(lit));
    }
    true
}
