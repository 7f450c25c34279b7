//! A problem as variables, constraints and costs.

use std::fmt;

use num_integer::Integer;

use super::graph::MemberGraph;
use super::literal::{Group, Lit, Solution};
use crate::base::lists::Lists;

/// The most variables and literal occurrences, together, that a model may hold.
pub const MAX_MODEL_SIZE: usize = 50_000_000;

/// The most that the weights of one sum, or all penalties together, may add up to.
pub const MAX_TOTAL_WEIGHT: i64 = 1 << 60;

/// Why a model cannot be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    Size,
    Weights,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Size => write!(out, "the constraints need more than {MAX_MODEL_SIZE} literals"),
            Self::Weights => write!(out, "the weights add up to more than {MAX_TOTAL_WEIGHT}"),
        }
    }
}

/// The weights of the true literals must reach `bound`. Weights are positive and variables distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    pub terms: Vec<(i64, Lit)>,
    pub bound: i64,
}

impl Sum {
    pub fn lits(&self) -> impl Iterator<Item = Lit> {
        self.terms.iter().map(|term| term.1)
    }

    pub fn is_count(&self) -> bool {
        self.terms.iter().all(|term| term.0 == 1)
    }
}

/// Groups of options, constraints over them, and a cost to minimise.
///
/// Two solutions differ only if some group takes another option. Every method accepts constants
/// and repeated literals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Model {
    pub(super) variables: usize,
    pub(super) groups: Lists<Lit>,
    pub(super) clauses: Lists<Lit>,
    /// At most one literal of each list holds.
    pub(super) exclusions: Lists<Lit>,
    /// The first literal is the disjunction of the rest, which are all older.
    pub(super) gates: Lists<Lit>,
    pub(super) sums: Vec<Sum>,
    pub(super) graphs: Vec<MemberGraph>,
    /// What the graphs and the lazy constraints may read and mention.
    pub(super) lazy_scope: Vec<Lit>,
    /// Each costs its penalty, which is positive, unless one of its literals holds.
    pub(super) softs: Lists<Lit>,
    pub(super) penalties: Vec<i64>,
    pub(super) base_cost: i64,
    sum_terms: usize,
    total_cost: u64,
    overweight: bool,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            variables: 1,
            groups: Lists::default(),
            clauses: Lists::default(),
            exclusions: Lists::default(),
            gates: Lists::default(),
            sums: Vec::new(),
            graphs: Vec::new(),
            lazy_scope: Vec::new(),
            softs: Lists::default(),
            penalties: Vec::new(),
            base_cost: 0,
            sum_terms: 0,
            total_cost: 0,
            overweight: false,
        }
    }
}

impl Model {
    /// Makes room for the constraints that so many groups usually bring. Lists that grow are copied to fresh pages.
    pub fn expect_groups(&mut self, groups: usize) {
        self.groups.reserve(groups, 2 * groups);
        self.clauses.reserve(4 * groups, 8 * groups);
        self.exclusions.reserve(groups, 2 * groups);
        self.gates.reserve(groups, 3 * groups);
    }

    /// A helper variable: solutions that differ only in such variables count as one.
    pub fn variable(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }

    /// A new decision among `size` options. Solutions are listed in the order of these calls.
    pub fn group(&mut self, size: usize) -> Group {
        let group = Group { first_variable: self.variables as u32, size: size as u32 };
        self.variables += if size <= 2 { size / 2 } else { size };
        match size {
            0 => self.clause([]),
            1 => {}
            _ => self.groups.push(group.options()),
        }
        group
    }

    /// Requires one of the literals.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clauses.push(lits);
        keep_unless_true(&mut self.clauses);
    }

    /// Forbids any two of the literals together.
    pub fn at_most_one(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.exclusions.push(lits);
        if without_false(&mut self.exclusions).len() < 2 {
            self.exclusions.pop();
        }
    }

    /// A literal that holds exactly when one of `lits` does. It costs nothing if left unused.
    pub fn or(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        self.gates.push([Lit::positive(self.variables)].into_iter().chain(lits));
        self.finish_gate()
    }

    fn finish_gate(&mut self) -> Lit {
        if !keep_unless_true(&mut self.gates) {
            return Lit::TRUE;
        }
        let same = match self.gates[self.gates.len() - 1] {
            [_] => Lit::FALSE,
            [_, only] => only,
            _ => return self.variable(),
        };
        self.gates.pop();
        same
    }

    /// A literal that holds exactly when all of `lits` do.
    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.or(lits.into_iter().map(|lit| !lit))
    }

    /// Requires the weights of the true literals to add up to at least `bound`.
    pub fn at_least(&mut self, terms: &[(i64, Lit)], bound: i64) {
        self.add_sum(Lit::TRUE, terms, 1, bound.into());
    }

    /// Requires the weights of the true literals to add up to at most `bound`.
    pub fn at_most(&mut self, terms: &[(i64, Lit)], bound: i64) {
        self.add_sum(Lit::TRUE, terms, -1, -i128::from(bound));
    }

    /// [`Self::at_least`], in the solutions where `condition` holds.
    pub fn at_least_if(&mut self, condition: Lit, terms: &[(i64, Lit)], bound: i64) {
        self.add_sum(condition, terms, 1, bound.into());
    }

    /// [`Self::at_most`], in the solutions where `condition` holds.
    pub fn at_most_if(&mut self, condition: Lit, terms: &[(i64, Lit)], bound: i64) {
        self.add_sum(condition, terms, -1, -i128::from(bound));
    }

    /// Requires what a graph says of its components.
    pub fn graph(&mut self, graph: &MemberGraph) {
        let graph = graph.renamed(|lit| lit);
        self.expose(graph.lits());
        self.graphs.push(graph);
    }

    /// A literal that holds exactly when the weights of the true literals reach `bound`.
    pub fn reaches(&mut self, terms: &[(i64, Lit)], bound: i64) -> Lit {
        let output = self.variable();
        self.add_sum(output, terms, 1, bound.into());
        self.add_sum(!output, terms, -1, 1 - i128::from(bound));
        output
    }

    /// Adds `penalty`, of either sign, to the cost unless one of the literals holds.
    pub fn soft_clause(&mut self, lits: impl IntoIterator<Item = Lit>, penalty: i64) {
        if penalty < 0 {
            let any = self.or(lits);
            self.add_cost(penalty);
            self.soft_clause([!any], penalty.saturating_neg());
        } else if penalty > 0 {
            self.softs.push(lits);
            self.finish_soft_clause(penalty);
        }
    }

    fn finish_soft_clause(&mut self, penalty: i64) {
        if keep_unless_true(&mut self.softs) {
            if self.softs.span(self.softs.len() - 1).is_empty() {
                self.softs.pop();
                self.add_cost(penalty);
            } else {
                self.penalties.push(penalty);
                self.total_cost = self.total_cost.saturating_add(penalty as u64);
            }
        }
    }

    /// Adds a constant to the cost.
    pub fn add_cost(&mut self, cost: i64) {
        self.base_cost = self.base_cost.saturating_add(cost);
        self.total_cost = self.total_cost.saturating_add(cost.unsigned_abs());
    }

    /// Lets the lazy constraints of a search read and mention these literals, and no others.
    pub fn expose(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.lazy_scope.extend(lits.into_iter().filter(|lit| lit.variable() > 0));
    }

    /// Whether the model is within its limits. Cheap enough to ask while building.
    pub fn check_size(&self) -> Result<(), TooLarge> {
        if self.overweight || self.total_cost > MAX_TOTAL_WEIGHT as u64 {
            Err(TooLarge::Weights)
        } else if self.size() > MAX_MODEL_SIZE {
            Err(TooLarge::Size)
        } else {
            Ok(())
        }
    }

    /// How many variables and literal occurrences there are.
    pub fn size(&self) -> usize {
        let lists = [&self.groups, &self.clauses, &self.exclusions, &self.gates, &self.softs];
        let literals: usize = lists.iter().map(|lists| lists.items().len()).sum();
        self.variables + literals + self.sum_terms + self.lazy_scope.len()
    }

    pub fn variable_count(&self) -> usize {
        self.variables - 1
    }

    pub fn constraint_count(&self) -> usize {
        self.clauses.len() + self.exclusions.len() + self.gates.len() + self.sums.len() + self.graphs.len()
    }

    pub fn has_graphs(&self) -> bool {
        !self.graphs.is_empty()
    }

    /// The literals that must hold, if nothing else is required.
    pub fn facts(&self) -> Option<&[Lit]> {
        let are_all = self.constraint_count() == self.clauses.len() && self.clauses.iter().all(|lits| lits.len() == 1);
        are_all.then(|| self.clauses.items())
    }

    /// What a solution costs.
    pub fn cost(&self, solution: &Solution) -> i64 {
        let unmet = self.soft_clauses().filter(|(lits, _)| !solution.any(lits));
        self.base_cost + unmet.map(|(_, penalty)| penalty).sum::<i64>()
    }

    pub(super) fn soft_clauses(&self) -> impl Iterator<Item = (&[Lit], i64)> + Clone {
        self.softs.iter().zip(self.penalties.iter().copied())
    }

    /// The groups that need constraining: the options of the rest are a literal and its negation.
    pub(super) fn wide_groups(&self) -> impl Iterator<Item = &[Lit]> + Clone {
        self.groups.iter().filter(|options| options[0] != !options[1])
    }

    /// The soft clauses' literals, if every variable that is not a gate is a two-option group
    /// with one such clause, all have one penalty, and no constraint is lazy.
    pub(super) fn equal_wishes(&self) -> Option<&[Lit]> {
        let (wishes, count) = (self.softs.items(), self.groups.len());
        let fits = [wishes.len(), self.softs.len(), self.variable_count() - self.gates.len()] == [count; 3]
            && self.lazy_scope.is_empty()
            && self.penalties.iter().all(|&penalty| penalty == self.penalties[0]);
        let mut wished: Vec<usize> = wishes.iter().filter(|_| fits).map(|lit| lit.variable()).collect();
        wished.sort_unstable();
        let decided = self.groups.iter().map(|options| options[0].variable());
        (fits && wished.into_iter().eq(decided)).then_some(wishes)
    }

    /// The largest number that divides every cost.
    pub(super) fn grain(&self) -> i64 {
        let gcd = |grain: i64, penalty: &i64| if grain == 1 { 1 } else { grain.gcd(penalty) };
        self.penalties.iter().fold(self.base_cost, gcd).abs().max(1)
    }

    /// A copy with no clauses, hard or soft.
    pub(super) fn without_clauses(&self) -> Self {
        Self {
            groups: self.groups.clone(),
            clauses: Lists::default(),
            exclusions: self.exclusions.clone(),
            gates: self.gates.clone(),
            sums: self.sums.clone(),
            graphs: self.graphs.clone(),
            lazy_scope: self.lazy_scope.clone(),
            softs: Lists::default(),
            penalties: Vec::new(),
            ..*self
        }
    }

    /// The assignment that takes these options, one for each group, with helper variables false.
    pub(super) fn taking(&self, choices: impl IntoIterator<Item = usize>) -> Solution {
        let mut solution = Solution::blank(self.variables);
        for (options, choice) in self.groups.iter().zip(choices) {
            options.iter().for_each(|&option| solution.set(!option));
            solution.set(options[choice]);
        }
        solution
    }

    /// Gives every gate the value that its inputs define.
    pub(super) fn evaluate_gates(&self, solution: &mut Solution) {
        for gate in self.gates.iter() {
            solution.set(if solution.any(&gate[1..]) { gate[0] } else { !gate[0] });
        }
    }

    /// The clause that rules out exactly the options of `solution`.
    pub(super) fn blocking_clause(&self, solution: &Solution) -> Vec<Lit> {
        let taken = self.groups.items().iter().filter(|&&lit| solution.holds(lit));
        taken.map(|&lit| !lit).collect()
    }

    /// Requires `sign * terms >= bound` whenever `condition` holds.
    fn add_sum(&mut self, condition: Lit, terms: &[(i64, Lit)], sign: i128, bound: i128) {
        let (mut terms, bound) = with_positive_weights(terms, sign, bound);
        if bound <= 0 || condition == Lit::FALSE {
            return;
        }
        terms.iter_mut().for_each(|term| term.0 = bound.min(term.0));
        let total: i128 = terms.iter().map(|term| term.0).sum();
        let lightest = terms.iter().map(|term| term.0).min().unwrap_or(0);
        let lits = terms.iter().map(|term| term.1);
        if total < bound {
            self.clause([!condition]);
        } else if lightest == bound {
            self.clause(lits.chain([!condition]));
        } else if total - lightest < bound {
            lits.for_each(|lit| self.clause([!condition, lit]));
        } else if total > MAX_TOTAL_WEIGHT.into() {
            self.overweight = true;
        } else if condition == Lit::TRUE
            && total - 2 * lightest < bound
            && terms.iter().all(|term| total - term.0 >= bound)
        {
            self.at_most_one(lits.map(|lit| !lit));
        } else if terms.iter().any(|term| term.1.variable() == condition.variable()) {
            // The variables of a sum are distinct, so its condition has to be merged with that term.
            let merged: Vec<_> =
                terms.iter().chain(&[(bound, !condition)]).map(|&(weight, lit)| (weight as i64, lit)).collect();
            self.add_sum(Lit::TRUE, &merged, 1, bound);
        } else {
            let excuse = (condition != Lit::TRUE).then_some((bound, !condition));
            let terms = terms.into_iter().chain(excuse);
            let terms = terms.map(|(weight, lit)| (weight as i64, lit)).collect();
            self.push_sum(Sum { terms, bound: bound as i64 });
        }
    }

    fn push_sum(&mut self, sum: Sum) {
        self.sum_terms += sum.terms.len();
        self.sums.push(sum);
    }
}

/// The last list, once it has been rid of its false constants.
fn without_false(lists: &mut Lists<Lit>) -> &[Lit] {
    lists.thin_last(|lit| lit != Lit::FALSE)
}

/// Rids the last disjunction of its false constants. Drops it if it has a true constant.
fn keep_unless_true(lists: &mut Lists<Lit>) -> bool {
    let is_true = without_false(lists).contains(&Lit::TRUE);
    if is_true {
        lists.pop();
    }
    !is_true
}

/// Restates `sign * terms >= bound` with positive weights, distinct variables and no constants.
fn with_positive_weights(terms: &[(i64, Lit)], sign: i128, mut bound: i128) -> (Vec<(i128, Lit)>, i128) {
    let mut merged: Vec<_> = terms.iter().map(|&(weight, lit)| (sign * i128::from(weight), lit)).collect();
    let mut flip = |term: &mut (i128, Lit)| {
        bound -= term.0;
        *term = (-term.0, !term.1);
    };
    merged.iter_mut().filter(|term| !term.1.is_positive()).for_each(&mut flip);
    merged.sort_unstable_by_key(|term| term.1);
    merged.dedup_by(|next, kept| {
        let same = next.1 == kept.1;
        kept.0 += if same { next.0 } else { 0 };
        same
    });
    merged.iter_mut().filter(|term| term.0 < 0 || term.1 == Lit::TRUE).for_each(flip);
    merged.retain(|&(weight, lit)| weight != 0 && lit != Lit::FALSE);
    (merged, bound)
}
