//! The order of a sweep's decisions, and what each option does to the open constraints.
//!
//! Every constraint is read as a sum that has to reach a bound. A state holds what it still needs, less the least that
//! it could need by then. That is 0 before it opens and after it closes, so its bits can then serve another.

use rustc_hash::FxHashSet;

use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

pub type FrontierState = [u64; 4];

/// A group, or a variable that is in none.
pub struct Decision {
    /// By option, what it does.
    options: Vec<Vec<NeedChange>>,
    /// Solutions that differ only in a helper count as one.
    pub is_helper: bool,
}

pub struct DecisionOrder {
    pub decisions: Vec<Decision>,
    /// The bits that are in use after each decision, added up.
    pub open_bits: usize,
}

/// Some bits of one word of a state.
#[derive(Clone, Copy, Default)]
struct BitField {
    first: usize,
    width: u32,
}

/// The need becomes the field plus `change`, but at least 0. If that is in the range, the field keeps what it has above
/// the range's start. If not, there is no solution this way.
struct NeedChange {
    field: BitField,
    change: i64,
    allowed: [i64; 2],
}

/// The weights of the true terms must reach the bound. With an output, that says instead whether they do.
pub struct OpenSum {
    terms: Vec<(i64, Lit)>,
    bound: i64,
    output: Option<Lit>,
}

/// A tally, as the decisions go by.
struct OpenTally {
    field: Option<BitField>,
    /// The least that it can need so far, and the most that the decisions to come can give.
    least_need: i64,
    to_come: i64,
    last_decision: usize,
}

impl Decision {
    /// The state after each option that can be taken.
    #[inline]
    pub fn successors(&self, state: FrontierState) -> impl Iterator<Item = FrontierState> {
        self.options.iter().filter_map(move |changes| {
            let mut next = state;
            for &NeedChange { field, change, allowed: [least, most] } in changes {
                let (word, shift, mask) = (field.first / 64 % 4, field.first % 64, (1 << field.width) - 1);
                let held = next[word] >> shift & mask;
                let need = (held as i64 + change).max(0);
                (least..=most).contains(&need).then_some(())?;
                next[word] ^= (held ^ (need - least) as u64) << shift;
            }
            Some(next)
        })
    }
}

/// The constraints, and the gates that they depend on.
pub fn tallies(model: &Model) -> Vec<OpenSum> {
    let count = |lits: &mut dyn Iterator<Item = Lit>, bound, output| OpenSum {
        terms: lits.map(|lit| (1, lit)).collect(),
        bound,
        output,
    };
    // A rule about neighbours often gives each clause twice, and each would take a bit of the state.
    let mut met = FxHashSet::default();
    let clauses = model.clauses.iter().filter(|&lits| met.insert(lits));
    let mut all: Vec<OpenSum> = clauses.map(|lits| count(&mut lits.iter().copied(), 1, None)).collect();
    all.extend(
        model.exclusions.iter().map(|lits| count(&mut lits.iter().map(|&lit| !lit), lits.len() as i64 - 1, None)),
    );
    all.extend(model.sums.iter().map(|sum| OpenSum { terms: sum.terms.clone(), bound: sum.bound, output: None }));
    let mut is_read = vec![false; model.variables];
    all.iter().flat_map(|tally| &tally.terms).for_each(|(_, lit)| is_read[lit.variable()] = true);
    for gate in model.gates.iter().rev() {
        if is_read[gate[0].variable()] {
            gate.iter().for_each(|lit| is_read[lit.variable()] = true);
            all.push(count(&mut gate[1..].iter().copied(), 1, Some(gate[0])));
        }
    }
    // A constraint with no terms is then met by the first decision, which is that of the constant.
    all.iter_mut().filter(|tally| tally.terms.is_empty()).for_each(|tally| tally.terms.push((1, Lit::FALSE)));
    all
}

/// The options of each decision, in order, and whether it is a helper. A helper comes just after the older variables
/// that may define it: a gate's inputs, or else those of each constraint in which it is the newest.
fn decisions(model: &Model, order: &[Lit], tallies: &[OpenSum]) -> Vec<(Vec<Lit>, bool)> {
    let (mut listed, mut ranks) = (vec![0; model.variables], vec![None; model.variables]);
    order.iter().zip(1..).filter(|(lit, _)| lit.variable() > 0).for_each(|(lit, rank)| listed[lit.variable()] = rank);
    let mut ranked = vec![(0, vec![Lit::TRUE], false)];
    ranks[0] = Some(0);
    for options in model.groups.iter() {
        let rank = options.iter().map(|lit| listed[lit.variable()]).max().unwrap_or(0_usize);
        options.iter().for_each(|lit| ranks[lit.variable()] = Some(rank));
        ranked.push((rank, options.to_vec(), false));
    }
    let (mut definers, mut is_read) = (vec![Vec::new(); model.variables], vec![false; model.variables]);
    for tally in tallies {
        let variables = || tally.terms.iter().map(|term| term.1).chain(tally.output).map(Lit::variable);
        variables().for_each(|variable| is_read[variable] = true);
        definers[variables().max().unwrap_or(0)].push(tally);
    }
    for helper in (0..model.variables).filter(|&variable| is_read[variable]) {
        if ranks[helper].is_none() {
            let is_gate = definers[helper].iter().any(|tally| tally.output.is_some());
            let own = definers[helper].iter().filter(|tally| tally.output.is_some() == is_gate);
            let rank =
                own.flat_map(|tally| &tally.terms).filter_map(|(_, lit)| ranks[lit.variable()]).max().unwrap_or(0);
            ranks[helper] = Some(rank);
            ranked.push((rank, vec![Lit::positive(helper), !Lit::positive(helper)], true));
        }
    }
    ranked.sort_by_cached_key(|&(rank, ..)| rank);
    ranked.into_iter().map(|(_, options, is_helper)| (options, is_helper)).collect()
}

/// Hands out the bits of a state.
#[derive(Default)]
struct FieldPool {
    taken: FrontierState,
}

impl FieldPool {
    fn take(&mut self, largest: i64) -> Option<BitField> {
        let width = largest.max(1).ilog2() + 1;
        let fields =
            (self.taken[0].trailing_ones() as usize..64 * self.taken.len()).map(|first| BitField { first, width });
        let field =
            fields.filter(|field| field.first % 64 + width as usize <= 64).find(|&field| self.is_free(field))?;
        self.toggle(field);
        Some(field)
    }

    fn is_free(&self, field: BitField) -> bool {
        (self.taken[field.first / 64] >> (field.first % 64)).trailing_zeros() >= field.width
    }

    fn toggle(&mut self, field: BitField) {
        self.taken[field.first / 64] ^= ((1 << field.width) - 1) << (field.first % 64);
    }
}

impl DecisionOrder {
    /// `None` if the open constraints do not fit in a state.
    pub fn new(model: &Model, tallies: &[OpenSum], order: &[Lit]) -> Option<Self> {
        let choices = decisions(model, order, tallies);
        // By variable, its decision and the option that makes it true.
        let mut homes = vec![(0, 0); model.variables];
        for (decision, (options, _)) in choices.iter().enumerate() {
            for (option, lit) in options.iter().enumerate().filter(|(_, lit)| lit.is_positive()) {
                homes[lit.variable()] = (decision, option);
            }
        }
        // By decision, each tally that it adds to, and by option how much.
        let (mut gains, mut open) = (vec![Vec::<(usize, Vec<i64>)>::new(); choices.len()], Vec::new());
        for (index, OpenSum { terms, bound, output }) in tallies.iter().enumerate() {
            let mut touched = Vec::new();
            for &(weight, lit) in terms {
                let (decision, own) = homes[lit.variable()];
                if gains[decision].last().is_none_or(|last| last.0 != index) {
                    gains[decision].push((index, vec![0; choices[decision].0.len()]));
                    touched.push(decision);
                }
                let by_option = gains[decision].last_mut()?.1.iter_mut().enumerate();
                by_option
                    .filter(|&(option, _)| (option == own) == lit.is_positive())
                    .for_each(|(_, gain)| *gain += weight);
            }
            let to_come = touched.iter().filter_map(|&decision| gains[decision].last()?.1.iter().max()).sum();
            let last_decision = output.map_or(*touched.iter().max()?, |output| homes[output.variable()].0);
            gains[last_decision].extend(output.map(|_| (index, Vec::new())));
            open.push(OpenTally { field: None, least_need: *bound, to_come, last_decision });
        }

        let (mut schedule, mut pool) = (Self { decisions: Vec::new(), open_bits: 0 }, FieldPool::default());
        for (index, ((lits, is_helper), gains)) in choices.iter().zip(gains).enumerate() {
            let mut options: Vec<Vec<NeedChange>> = lits.iter().map(|_| Vec::new()).collect();
            for (tally, by_option) in &gains {
                open[*tally].advance(&tallies[*tally], by_option, &mut pool, &mut options)?;
            }
            let closed = gains.iter().map(|&(tally, _)| &open[tally]).filter(|tally| tally.last_decision == index);
            closed.filter_map(|tally| tally.field).for_each(|field| pool.toggle(field));
            schedule.open_bits += pool.taken.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            schedule.decisions.push(Decision { options, is_helper: *is_helper });
        }
        Some(schedule)
    }
}

impl OpenTally {
    /// Adds to each option of a decision what it does here. With no gains, the decision is that of the tally's output.
    fn advance(
        &mut self,
        tally: &OpenSum,
        gains: &[i64],
        pool: &mut FieldPool,
        options: &mut [Vec<NeedChange>],
    ) -> Option<()> {
        let largest = if tally.output.is_some() { 1 } else { tally.bound.min(self.to_come - tally.bound) };
        let field = *self.field.insert(self.field.or_else(|| pool.take(largest))?);
        let Some(&best) = gains.iter().max() else {
            // The output is true in the first option, where nothing may be needed, and false in the second.
            for (changes, need) in options.iter_mut().zip([0, 1]) {
                changes.push(NeedChange { field, change: self.least_need, allowed: [need, need] });
            }
            return Some(());
        };
        let before = self.least_need;
        (self.least_need, self.to_come) = ((before - best).max(0), self.to_come - best);
        let allowed = [self.least_need, if tally.output.is_some() { 1 } else { self.to_come }];
        for (changes, gain) in options.iter_mut().zip(gains) {
            changes.push(NeedChange { field, change: before - gain, allowed });
        }
        Some(())
    }
}
