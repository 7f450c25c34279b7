//! Small random models, each with its solutions found by brute force from a separate record.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::algorithms::sat::{Group, Lit, Model, Solution};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Every kind of constraint.
    Mixed,
    /// The same, with clauses that are revealed only when broken.
    Lazy,
    /// Soft clauses over options, and little else.
    Covering,
    /// Rewards under two families of exclusions.
    Packing,
    /// One long count, beside exclusions and gates.
    Counted,
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Mixed, Self::Lazy, Self::Covering, Self::Packing, Self::Counted];
}

/// The weights of the true literals reach the bound.
struct Test(Vec<(i64, Lit)>, i64);

impl Test {
    fn any(lits: &[Lit]) -> Self {
        Self(lits.iter().map(|&lit| (1, lit)).collect(), 1)
    }

    fn passes(&self, values: &Solution) -> bool {
        self.0.iter().filter(|term| values.holds(term.1)).map(|term| term.0).sum::<i64>() >= self.1
    }
}

#[derive(Default)]
pub struct Case {
    pub model: Model,
    pub groups: Vec<Group>,
    /// The cost of each solution, by its options.
    pub solutions: BTreeMap<Vec<usize>, i64>,
    lits: Vec<Lit>,
    definitions: Vec<(Lit, Test)>,
    requirements: Vec<Test>,
    penalties: Vec<(Test, i64)>,
    lazy_clauses: Vec<Vec<Lit>>,
}

impl Case {
    pub fn new(shape: Shape, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Self::default();
        match shape {
            Shape::Mixed | Shape::Lazy => case.mix(shape == Shape::Lazy, rng),
            Shape::Covering => case.cover(rng),
            Shape::Packing => case.pack(rng),
            Shape::Counted => case.tally(rng),
        }
        case.try_everything();
        case
    }

    pub fn choices(&self, solution: &Solution) -> Vec<usize> {
        self.groups.iter().map(|&group| solution.choice(group)).collect()
    }

    /// Checks a solution in full and returns its cost.
    pub fn cost_of(&self, solution: &Solution) -> i64 {
        let choices = self.choices(solution);
        assert_eq!(*solution, self.values(&choices));
        assert_eq!(self.model.cost(solution), self.solutions[&choices]);
        self.solutions[&choices]
    }

    pub fn has_lazy_clauses(&self) -> bool {
        !self.lazy_clauses.is_empty()
    }

    pub fn broken_lazy_clauses(&self, candidate: &Solution) -> Vec<Vec<Lit>> {
        self.lazy_clauses.iter().filter(|lits| !candidate.any(lits)).take(1).cloned().collect()
    }

    fn mix(&mut self, is_lazy: bool, rng: &mut Rng) {
        (0..rng.usize(1..7)).for_each(|_| self.group(rng.usize(1..5)));
        for _ in 0..rng.usize(0..16) {
            let lits = self.some(0..6, 0.4, rng);
            let terms: Vec<_> = lits.iter().map(|&lit| (rng.i64(-3..6), lit)).collect();
            let bound = rng.i64(-3..5);
            match rng.usize(0..12) {
                0 => self.clause(&lits),
                1 => self.at_most_one(&lits),
                2 => self.at_least(terms, bound - 1),
                3 | 4 => drop(self.or(&lits)),
                5 | 6 => {
                    let output = self.model.reaches(&terms, bound);
                    self.define(output, Test(terms, bound));
                }
                7 | 8 if is_lazy && !lits.is_empty() => {
                    self.model.expose(lits.iter().copied());
                    self.lazy_clauses.push(lits);
                }
                _ => self.soft_clause(&lits, rng.i64(-4..9)),
            }
        }
    }

    fn cover(&mut self, rng: &mut Rng) {
        (0..rng.usize(2..8)).for_each(|_| self.group(rng.usize(2..5)));
        for _ in 0..rng.usize(0..50) {
            let lits = self.some(1..4, 0.05, rng);
            match rng.usize(0..60) {
                0 => self.clause(&lits),
                1 | 2 => drop(self.or(&lits)),
                _ => self.soft_clause(&lits, rng.i64(1..5)),
            }
        }
    }

    fn pack(&mut self, rng: &mut Rng) {
        let taken = self.switches(rng.usize(2..11));
        for _ in 0..rng.usize(1..4) {
            lines(&taken, rng).iter().for_each(|line| self.at_most_one(line));
        }
        let most = rng.i64(1..3);
        taken.iter().for_each(|&lit| self.soft_clause(&[lit], rng.i64(1..=most)));
    }

    fn tally(&mut self, rng: &mut Rng) {
        let taken = self.switches(12);
        let (count, is_packed) = (rng.i64(1..5), rng.bool());
        let mut gates = Vec::new();
        for line in [lines(&taken, rng), lines(&taken, rng)].concat() {
            if is_packed { self.at_most_one(&line) } else { gates.push(self.or(&line)) }
        }
        if !is_packed && rng.bool() {
            self.at_most_one(&lines(&taken, rng)[0]);
        }
        for _ in 0..gates.len() {
            self.clause(&[0, 1].map(|_| gates[rng.usize(..gates.len())]));
        }
        let sign = if is_packed { 1 } else { -1 };
        for sign in [sign, -sign].into_iter().take(rng.usize(0..3)) {
            self.at_least(taken.iter().map(|&lit| (sign, lit)).collect(), sign * count);
        }
        taken.iter().for_each(|&lit| self.soft_clause(&[!lit], 2));
        if rng.usize(..3) == 0 {
            for _ in 0..20 {
                self.soft_clause(&self.some(1..4, 0.0, rng), 3);
            }
        }
    }

    fn group(&mut self, size: usize) {
        let group = self.model.group(size);
        self.lits.extend(group.options());
        self.groups.push(group);
    }

    fn switches(&mut self, count: usize) -> Vec<Lit> {
        (0..count).for_each(|_| self.group(2));
        self.groups.iter().map(|group| group.option(1)).collect()
    }

    fn some(&self, count: std::ops::Range<usize>, negated: f64, rng: &mut Rng) -> Vec<Lit> {
        let count = rng.usize(count);
        let mut pick = || (self.lits[rng.usize(..self.lits.len())], rng.f64() < negated);
        (0..count).map(|_| pick()).map(|(lit, negate)| if negate { !lit } else { lit }).collect()
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.model.clause(lits.iter().copied());
        self.requirements.push(Test::any(lits));
    }

    fn at_most_one(&mut self, lits: &[Lit]) {
        self.model.at_most_one(lits.iter().copied());
        self.requirements.push(Test(lits.iter().map(|&lit| (-1, lit)).collect(), -1));
    }

    fn at_least(&mut self, terms: Vec<(i64, Lit)>, bound: i64) {
        self.model.at_least(&terms, bound);
        self.requirements.push(Test(terms, bound));
    }

    fn or(&mut self, lits: &[Lit]) -> Lit {
        let output = self.model.or(lits.iter().copied());
        self.define(output, Test::any(lits));
        output
    }

    fn define(&mut self, output: Lit, test: Test) {
        self.lits.push(output);
        self.definitions.push((output, test));
    }

    fn soft_clause(&mut self, lits: &[Lit], penalty: i64) {
        let variables = self.model.variables;
        self.model.soft_clause(lits.iter().copied(), penalty);
        if self.model.variables > variables {
            self.definitions.push((Lit::positive(variables), Test::any(lits)));
        }
        self.penalties.push((Test::any(lits), penalty));
    }

    pub fn values(&self, choices: &[usize]) -> Solution {
        let mut values = Solution::blank(self.model.variables);
        for (group, &choice) in self.groups.iter().zip(choices) {
            values.set(group.option(choice));
        }
        for (output, test) in &self.definitions {
            values.set(if test.passes(&values) { *output } else { !*output });
        }
        values
    }

    fn try_everything(&mut self) {
        let sizes: Vec<usize> = self.groups.iter().map(|group| group.options().len()).collect();
        for mut code in 0..sizes.iter().product() {
            let digit = |&size: &usize| {
                let digit: usize = code % size;
                code /= size;
                digit
            };
            let choices: Vec<usize> = sizes.iter().map(digit).collect();
            let values = self.values(&choices);
            if self.requirements.iter().all(|test| test.passes(&values)) && self.broken_lazy_clauses(&values).is_empty()
            {
                let unmet = self.penalties.iter().filter(|(test, _)| !test.passes(&values));
                self.solutions.insert(choices, unmet.map(|(_, penalty)| penalty).sum());
            }
        }
    }
}

/// Deals the literals into a few disjoint lists.
fn lines(lits: &[Lit], rng: &mut Rng) -> Vec<Vec<Lit>> {
    let mut lines = vec![Vec::new(); rng.usize(2..6)];
    for &lit in lits {
        let line = rng.usize(..lines.len());
        lines[line].push(lit);
    }
    lines
}
