//! What is left of a model under a partial assignment, as independent parts.
//!
//! Only met constraints and unused gates are dropped, so the solutions of the model are exactly
//! the combinations of the parts' solutions: this is sound for counting and for uniqueness.

use super::literal::{Lit, Solution};
use super::model::Model;
use super::partition::Partition;
use super::propagate::Propagator;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A model that shares no variable with its siblings.
pub struct Part {
    pub model: Model,
    /// The whole model's variable behind each of this one's, in increasing order.
    variables: Vec<u32>,
}

impl Part {
    pub fn write(&self, local: &Solution, whole: &mut Solution) {
        for (&variable, &value) in self.variables.iter().zip(&local.0) {
            whole.0[variable as usize] = value;
        }
    }

    pub fn read(&self, whole: &Solution) -> Solution {
        let mut local = Solution(self.variables.iter().map(|&variable| whole.0[variable as usize]).collect());
        // The part may have gained gates since it was split off.
        local.0.resize(self.model.variables, false);
        self.model.evaluate_gates(&mut local);
        local
    }

    /// The whole model's name for a variable that this part had when it was split off.
    pub fn in_whole(&self, variable: usize) -> usize {
        self.variables[variable] as usize
    }

    /// This part's name for a literal of the whole model, if it has one.
    pub fn local(&self, lit: Lit) -> Option<Lit> {
        let variable = self.variables.binary_search(&(lit.variable() as u32));
        variable.ok().map(|variable| lit.renamed(variable))
    }
}

pub struct Split {
    /// The values that belong to no part.
    pub fixed: Solution,
    /// The cost that belongs to no part.
    pub base_cost: i64,
    pub parts: Vec<Part>,
}

/// Whether soft clauses are kept. They join parts that are otherwise independent.
#[derive(Clone, Copy, PartialEq)]
pub enum SoftClauses {
    Kept,
    Dropped,
}

impl Split {
    /// Probes and splits. `None` if that shows there is no solution.
    pub fn of(model: &Model, mut known: Propagator, costs: SoftClauses, watch: &Watch) -> Result<Option<Self>> {
        Ok(known.probe(model, watch)?.then(|| Self::under(model, &known, costs)))
    }

    pub fn under(model: &Model, known: &Propagator, costs: SoftClauses) -> Self {
        let rest = remainder(model, known, costs);
        Self { fixed: known.solution(), base_cost: rest.base_cost, parts: parts(&rest) }
    }

    /// By part, the watched literals that it has, in its own terms and with the signs that they have in a solution.
    pub fn shares(&self, watched: &[Lit], solution: &Solution) -> Vec<Vec<Lit>> {
        let mut is_watched = vec![false; solution.0.len()];
        watched.iter().for_each(|lit| is_watched[lit.variable()] = true);
        let share = |part: &Part| {
            let variables = part.variables.iter().map(|&variable| variable as usize).enumerate().skip(1);
            let signed = |(local, variable): (usize, usize)| {
                if solution.0[variable] { Lit::positive(local) } else { !Lit::positive(local) }
            };
            variables.filter(|&(_, variable)| is_watched[variable]).map(signed).collect()
        };
        self.parts.iter().map(share).collect()
    }

    /// Joins a solution of each part into one of the whole model.
    pub fn join<'a>(&self, model: &Model, locals: impl IntoIterator<Item = &'a Solution>) -> Solution {
        let mut whole = self.fixed.clone();
        for (part, local) in self.parts.iter().zip(locals) {
            part.write(local, &mut whole);
        }
        model.evaluate_gates(&mut whole);
        whole
    }
}

/// The constraints that are not met yet, over the open variables.
fn remainder(model: &Model, known: &Propagator, costs: SoftClauses) -> Model {
    fn open(lits: &[Lit], known: &Propagator) -> impl Iterator<Item = Lit> {
        lits.iter().copied().filter(|&lit| known.is_open(lit))
    }
    let unmet = |lits: &[Lit]| !lits.iter().any(|&lit| known.holds(lit));
    let mut rest = Model::default();
    rest.variables = model.variables;
    rest.expose(open(&model.lazy_scope, known));
    for options in model.groups.iter().filter(|options| unmet(options)) {
        rest.groups.push(open(options, known));
    }
    let required = model.gates.iter().filter(|gate| known.holds(gate[0])).map(|gate| &gate[1..]);
    for lits in model.clauses.iter().chain(required).filter(|lits| unmet(lits)) {
        rest.clause(open(lits, known));
    }
    for lits in model.exclusions.iter() {
        rest.at_most_one(open(lits, known));
    }
    for sum in &model.sums {
        let gained: i64 = sum.terms.iter().filter(|term| known.holds(term.1)).map(|term| term.0).sum();
        if gained < sum.bound {
            let terms: Vec<_> = sum.terms.iter().copied().filter(|term| known.is_open(term.1)).collect();
            rest.at_least(&terms, sum.bound - gained);
        }
    }
    let settled = |lit: Lit| if known.is_open(lit) { lit } else { known.holds(lit).into() };
    rest.graphs = model.graphs.iter().map(|graph| graph.renamed(settled)).collect();
    if costs == SoftClauses::Kept {
        rest.base_cost = model.base_cost;
        for (lits, penalty) in model.soft_clauses().filter(|(lits, _)| unmet(lits)) {
            rest.soft_clause(open(lits, known), penalty);
        }
    }
    let mut used = used_variables(&rest);
    for gate in model.gates.iter().rev().filter(|gate| known.is_open(gate[0])) {
        if used[gate[0].variable()] {
            gate.iter().for_each(|lit| used[lit.variable()] = true);
        }
    }
    for gate in model.gates.iter() {
        if known.is_open(gate[0]) && used[gate[0].variable()] {
            rest.gates.push(open(gate, known));
        }
    }
    rest
}

/// Calls `link` with each literal of each constraint, after the first literal of that constraint.
fn for_each_link(model: &Model, mut link: impl FnMut(Lit, Lit)) {
    let lists = [&model.groups, &model.clauses, &model.exclusions, &model.gates, &model.softs];
    for lits in lists.iter().flat_map(|lists| lists.iter()).chain([&model.lazy_scope[..]]) {
        lits.iter().for_each(|&lit| link(lits[0], lit));
    }
    for sum in &model.sums {
        sum.terms.iter().for_each(|term| link(sum.terms[0].1, term.1));
    }
}

fn used_variables(model: &Model) -> Vec<bool> {
    let mut used = vec![false; model.variables];
    for_each_link(model, |_, lit| used[lit.variable()] = true);
    used
}

fn parts(model: &Model) -> Vec<Part> {
    let mut partition = Partition::new(model.variables);
    for_each_link(model, |first, lit| partition.join(first.variable(), lit.variable()));
    let used = used_variables(model);

    let mut parts: Vec<Part> = Vec::new();
    // For each variable: its part, and its number there.
    let mut homes = vec![(0, 0); model.variables];
    for variable in (0..model.variables).filter(|&variable| used[variable]) {
        let least = partition.least(variable);
        let part = if least == variable { parts.len() } else { homes[least].0 as usize };
        if least == variable {
            parts.push(Part { model: Model::default(), variables: vec![0] });
        }
        homes[variable] = (part as u32, parts[part].model.variable().variable() as u32);
        parts[part].variables.push(variable as u32);
    }

    let part = |lit: Lit| homes[lit.variable()].0 as usize;
    let local = |lit: &Lit| lit.renamed(homes[lit.variable()].1 as usize);
    for lits in model.groups.iter() {
        parts[part(lits[0])].model.groups.push(lits.iter().map(local));
    }
    for lits in model.clauses.iter() {
        parts[part(lits[0])].model.clauses.push(lits.iter().map(local));
    }
    for lits in model.exclusions.iter() {
        parts[part(lits[0])].model.exclusions.push(lits.iter().map(local));
    }
    for lits in model.gates.iter() {
        parts[part(lits[0])].model.gates.push(lits.iter().map(local));
    }
    for sum in &model.sums {
        let terms: Vec<_> = sum.terms.iter().map(|(weight, lit)| (*weight, local(lit))).collect();
        parts[part(sum.terms[0].1)].model.at_least(&terms, sum.bound);
    }
    for (lits, penalty) in model.soft_clauses() {
        parts[part(lits[0])].model.soft_clause(lits.iter().map(local), penalty);
    }
    for lit in &model.lazy_scope {
        parts[part(*lit)].model.expose([local(lit)]);
    }
    if !model.graphs.is_empty() {
        // Graphs with no open literal have still to be checked.
        let home = model.lazy_scope.first().map_or(parts.len(), |&lit| part(lit));
        parts.extend((home == parts.len()).then(|| Part { model: Model::default(), variables: vec![0] }));
        parts[home].model.graphs = model.graphs.iter().map(|graph| graph.renamed(|lit| local(&lit))).collect();
    }
    parts
}
