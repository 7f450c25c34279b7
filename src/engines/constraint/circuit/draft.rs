//! A model under construction, which folds constants and builds no small gate twice.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cases::ValueCases;
use super::distance::Distance;
use super::edges::Cycles;
use super::limits::{TOO_HEAVY, TOO_LARGE};
use super::regions::Routing;
use crate::algorithms::sat::{Lit, Model, Solution, TooLarge};
use crate::base::watch::Watch;
use crate::engines::Attempt;
use crate::language::rules::Value;

const STEPS_PER_CHECK: usize = 1024;
/// Gates with up to this many inputs are shared.
const SHARED_INPUTS: usize = 4;

/// A literal that has been defined, by what it says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Definition {
    Or([Lit; SHARED_INPUTS]),
    Differ([Lit; 2]),
    /// Of the cases with these ids.
    Equal([usize; 2]),
    Less([usize; 2]),
}

/// The constraints that are added only when a candidate breaks them.
#[derive(Default)]
pub struct LazyConstraints {
    pub cycles: Vec<Cycles>,
    pub distance: Option<Distance>,
}

impl LazyConstraints {
    pub fn is_empty(&self) -> bool {
        self.cycles.is_empty() && self.distance.is_none()
    }

    pub fn cuts(&self, candidate: &Solution) -> Vec<Vec<Lit>> {
        let mut cuts = Vec::new();
        self.cycles.iter().for_each(|cycles| cycles.cut(candidate, &mut cuts));
        self.distance.iter().for_each(|distance| distance.cut(candidate, &mut cuts));
        cuts
    }
}

pub struct Draft<'a> {
    pub model: Model,
    pub lazy: LazyConstraints,
    /// Sets of paths that every solution has.
    pub routings: Vec<Routing>,
    pub watch: &'a Watch,
    /// The most pairs of edges that eliminating a network may join.
    pub max_pairs: usize,
    /// What is demanded need not hold where one of these does. Definitions hold regardless.
    pub excuses: Vec<Lit>,
    /// Numbers, each with the total that they must have. They wait until it is known which numbers must differ.
    pub(super) waiting_sums: Vec<(Vec<Rc<ValueCases>>, i64)>,
    /// Lists of literals of which an even number hold. The last of each says whether the others are odd.
    pub(super) parities: Vec<Vec<Lit>>,
    pub(super) definitions: FxHashMap<Definition, Lit>,
    /// By literal, whether a clause of one literal has made it true.
    facts: Vec<bool>,
    ids: usize,
    steps: usize,
    /// The gates and clauses that have been asked for since the last check. Each is about a step of the watch.
    unchecked: Cell<usize>,
    buffer: Vec<Lit>,
}

impl<'a> Draft<'a> {
    pub fn new(watch: &'a Watch, max_pairs: usize) -> Self {
        Self {
            model: Model::default(),
            lazy: LazyConstraints::default(),
            routings: Vec::new(),
            watch,
            max_pairs,
            excuses: Vec::new(),
            waiting_sums: Vec::new(),
            parities: Vec::new(),
            definitions: FxHashMap::default(),
            facts: Vec::new(),
            ids: 0,
            steps: 0,
            unchecked: Cell::new(0),
            buffer: Vec::new(),
        }
    }

    /// Counts a step of work, and now and then fails if the work must stop or the model is too large.
    #[inline]
    pub fn step(&mut self) -> Attempt<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_CHECK) { self.check() } else { Ok(()) }
    }

    pub fn check(&self) -> Attempt<()> {
        self.watch.check_counting(self.unchecked.take())?;
        self.model.check_size().map_err(|excess| match excess {
            TooLarge::Size => TOO_LARGE.into(),
            TooLarge::Weights => TOO_HEAVY.into(),
        })
    }

    pub(super) fn fresh_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    /// The options must be in rising order of value, and exactly one must hold.
    pub fn new_cases(&mut self, options: Vec<(Value, Lit)>) -> Rc<ValueCases> {
        Rc::new(ValueCases {
            id: self.fresh_id(),
            options,
            ladder: Default::default(),
            distinct_sets: Default::default(),
        })
    }

    /// A constant, if the literal has been settled.
    #[inline]
    pub fn settled(&self, lit: Lit) -> Lit {
        match (self.facts.get(lit.index()), self.facts.get((!lit).index())) {
            (Some(true), _) => Lit::TRUE,
            (_, Some(true)) => Lit::FALSE,
            _ => lit,
        }
    }

    /// Sorts the disjunction in the buffer, and drops its false inputs. Says whether it is always true.
    #[inline]
    fn tidy(&mut self) -> bool {
        let mut kept = 0;
        *self.unchecked.get_mut() += 1;
        for index in 0..self.buffer.len() {
            let lit = self.settled(self.buffer[index]);
            if lit == Lit::TRUE {
                return true;
            }
            self.buffer[kept] = lit;
            kept += usize::from(lit != Lit::FALSE);
        }
        self.buffer.truncate(kept);
        if let [one, other] = &mut self.buffer[..] {
            (*one, *other) = ((*one).min(*other), (*one).max(*other));
        }
        if self.buffer.is_sorted_by(|one, other| one.index() | 1 < other.index()) {
            return false;
        }
        self.buffer.sort_unstable();
        self.buffer.dedup();
        self.buffer.windows(2).any(|pair| pair[0] == !pair[1])
    }

    /// This is all that the generic methods do by themselves, so that the rest is compiled once.
    fn gather(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(lits);
    }

    /// Requires one of the literals, whatever the excuses.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.gather(lits);
        self.require_gathered();
    }

    /// Requires one of the literals, or one of the excuses.
    pub fn demand(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.gather(lits);
        self.demand_gathered();
    }

    fn demand_gathered(&mut self) {
        for &excuse in &self.excuses {
            self.buffer.push(excuse);
        }
        self.require_gathered();
    }

    fn require_gathered(&mut self) {
        if self.tidy() {
            return;
        }
        if let [only] = self.buffer[..] {
            self.facts.resize(self.facts.len().max(only.index() + 1), false);
            self.facts[only.index()] = true;
        }
        self.model.clause(self.buffer.iter().copied());
    }

    /// Forbids any two of the literals together, whatever the excuses.
    pub fn at_most_one(&mut self, lits: &mut [Lit]) {
        lits.sort_unstable();
        let is_plain =
            lits.is_sorted_by(|&one, &other| one != other && one != !other) && lits.first() > Some(&Lit::FALSE);
        match is_plain {
            true => self.model.at_most_one(lits.iter().copied()),
            false => self.model.at_most(&lits.iter().map(|&lit| (1, lit)).collect::<Vec<_>>(), 1),
        }
    }

    /// Holds where no excuse does.
    pub fn unexcused(&mut self) -> Lit {
        let excuses = std::mem::take(&mut self.excuses);
        let excused = self.or(excuses.iter().copied());
        self.excuses = excuses;
        !excused
    }

    pub fn or(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.gather(lits);
        self.any_gathered()
    }

    fn any_gathered(&mut self) -> Lit {
        if self.tidy() {
            return Lit::TRUE;
        }
        let inputs = &self.buffer;
        match inputs[..] {
            [] => Lit::FALSE,
            [only] => only,
            _ if inputs.len() > SHARED_INPUTS => self.model.or(inputs.iter().copied()),
            _ => {
                let padded = std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(Lit::FALSE));
                *self.definitions.entry(Definition::Or(padded)).or_insert_with(|| self.model.or(inputs.iter().copied()))
            }
        }
    }

    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.gather(lits);
        self.all_gathered()
    }

    fn all_gathered(&mut self) -> Lit {
        self.buffer.iter_mut().for_each(|lit| *lit = !*lit);
        !self.any_gathered()
    }

    /// Holds when exactly one of the two does.
    pub fn differ(&mut self, one: Lit, other: Lit) -> Lit {
        let mut both = [self.settled(one), self.settled(other)];
        let is_flipped = both.iter().filter(|&&lit| lit > !lit).count() == 1;
        both = both.map(|lit| lit.min(!lit));
        both = [both[0].min(both[1]), both[0].max(both[1])];
        let differs = match both {
            [one, other] if one == other => Lit::FALSE,
            [Lit::TRUE, other] => !other,
            [one, other] => self.define(Definition::Differ(both), |draft, differs| {
                for [one, other] in [[one, other], [!one, !other]] {
                    draft.model.clause([!differs, one, other]);
                    draft.model.clause([differs, one, !other]);
                }
            }),
        };
        if is_flipped { !differs } else { differs }
    }

    /// The literal with a definition. If it is new, `tie` adds the clauses that give it its meaning.
    pub(super) fn define(&mut self, definition: Definition, tie: impl FnOnce(&mut Self, Lit)) -> Lit {
        if let Some(&known) = self.definitions.get(&definition) {
            return known;
        }
        let defined = self.model.variable();
        tie(self, defined);
        self.definitions.insert(definition, defined);
        defined
    }
}
