//! Restates the cost with the prices of a linear relaxation, so that little is left to prove.
//!
//! A clause with n true literals has an excess of n - 1. For any price y, the cost is unchanged by
//! taking y off each of its literals and adding y, and y times the excess. With the relaxation's
//! prices the constant comes close to the optimum, and no other term is ever negative. The
//! restatement is done in integers and is exact whatever the prices are.

use super::cuts::Cuts;
use super::linear::{LinearProgram, LinearRow};
use super::objective::Objective;
use super::views::Views;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::{Model, Sum};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// Prices are rounded to multiples of one over this.
const SCALE: i64 = 1 << 16;
/// Keeps scaled sums over the largest model within 64 bits.
const MAX_PRICE: i64 = 1 << 18;
/// Steps between restarts, each of which also looks for cuts.
const STEPS_PER_ROUND: usize = 40;
const ROUNDS_BEFORE_CUTS: usize = 2;
/// Prices below this share of the cost's grain are mostly the noise of an unfinished solve.
const NOISE: f64 = 0.05;

/// What a row of the relaxation stands for.
#[derive(Clone, Copy)]
enum RowSource {
    Soft(i64),
    Clause,
    /// The inputs and then the negated output.
    Gate,
    /// The negated members.
    Exclusion,
    /// Exactly so many hold.
    Count(i64),
}

pub struct Relaxation<'a> {
    model: &'a Model,
    program: LinearProgram,
    origins: Vec<RowSource>,
    cuts: Cuts<'a>,
    rounds: usize,
}

impl<'a> Relaxation<'a> {
    /// Whether the relaxation sees enough of a model to be worth solving: of a deep circuit it
    /// sees next to nothing.
    pub fn suits(model: &Model) -> bool {
        let views = Views::new(model);
        let mut inputs = model.gates.iter().flat_map(|gate| &gate[1..]);
        !model.softs.is_empty()
            && model.lazy_scope.is_empty()
            && inputs.all(|&input| views.of(input).is_some())
            && model.penalties.iter().all(|&penalty| penalty <= MAX_PRICE)
    }

    pub fn new(model: &'a Model) -> Self {
        let mut costs = vec![0.0; model.variables];
        for (lit, penalty) in unit_softs(model) {
            costs[lit.variable()] += if lit.is_positive() { -penalty } else { penalty } as f32;
        }
        let typical = model.penalties.iter().sum::<i64>() as f32 / model.penalties.len() as f32;
        let program = LinearProgram::new(costs, typical);
        let mut relaxation = Self { model, program, origins: Vec::new(), cuts: Cuts::new(model), rounds: 0 };
        relaxation.add_rows(rows(model));
        relaxation
    }

    fn add_rows(&mut self, mut rows: Vec<(RowSource, Vec<Lit>)>) {
        // Rows of one length in a run spare the inner loops their mispredicted branches.
        rows.sort_by_cached_key(|row| row.1.len());
        let hard = LinearRow { need: 1.0, lowest: 0.0, highest: MAX_PRICE as f32 };
        for (origin, lits) in rows {
            let row = match origin {
                RowSource::Soft(penalty) => LinearRow { highest: penalty as f32, ..hard },
                RowSource::Clause | RowSource::Gate => hard,
                RowSource::Exclusion => LinearRow { need: (lits.len() - 1) as f32, ..hard },
                RowSource::Count(count) => LinearRow { need: count as f32, lowest: -hard.highest, ..hard },
            };
            self.program.add_row(lits, row);
            self.origins.push(origin);
        }
    }

    /// Adds cuts and takes some steps. Gives the bound, less a constant.
    pub fn round(&mut self, watch: &Watch) -> Result<f64> {
        self.rounds += 1;
        if self.rounds > ROUNDS_BEFORE_CUTS {
            let cuts = self.cuts.broken_by(|lit| self.program.value(lit));
            self.add_rows(cuts.into_iter().map(|cut| (RowSource::Clause, cut)).collect());
        }
        self.program.run(STEPS_PER_ROUND, watch)?;
        Ok(self.program.bound())
    }

    /// The option of each group that the relaxation favours.
    pub fn favourites(&self) -> impl Iterator<Item = usize> {
        self.model.groups.iter().map(|options| {
            let value = |option: &usize| self.program.value(options[*option]);
            (0..options.len()).max_by(|one, other| value(one).total_cmp(&value(other))).unwrap_or(0)
        })
    }

    pub fn objective(&self) -> Objective {
        let (model, program) = (self.model, &self.program);
        let first_stratum = (NOISE * (SCALE * model.grain()) as f64) as i64;
        let mut objective =
            Objective { scale: SCALE, base: SCALE * model.base_cost, first_stratum, ..Objective::default() };
        // What each literal costs when true.
        let mut costs = vec![0; 2 * model.variables];
        unit_softs(model).for_each(|(lit, penalty)| costs[(!lit).index()] += SCALE * penalty);
        for ((lits, &origin), &price) in program.lits().iter().zip(&self.origins).zip(program.prices()) {
            let price = (price * SCALE as f32).round() as i64;
            lits.iter().for_each(|lit| costs[lit.index()] -= price);
            objective.base += price
                * match origin {
                    RowSource::Exclusion => lits.len() as i64 - 1,
                    RowSource::Count(count) => count,
                    _ => 1,
                };
            match origin {
                RowSource::Soft(penalty) => {
                    objective.want(lits.iter().copied(), SCALE * penalty - price);
                    objective.crowd(lits, price);
                }
                RowSource::Clause => objective.crowd(lits, price),
                RowSource::Gate => objective.crowd(&lits[..lits.len() - 1], price),
                RowSource::Exclusion => objective.want(lits.iter().map(|&lit| !lit), price),
                RowSource::Count(_) => {}
            }
        }
        for options in model.wide_groups() {
            // An option's negation holds under each of the others.
            for &option in options {
                let negated = std::mem::take(&mut costs[(!option).index()]);
                objective.base += negated;
                costs[option.index()] -= negated;
            }
            pay_for_one(options, &mut costs, &mut objective);
        }
        for lit in (0..model.variables).map(Lit::positive) {
            pay_for_one(&[lit, !lit], &mut costs, &mut objective);
        }
        objective
    }
}

/// Moves the costs of literals, of which exactly one holds, into the objective.
fn pay_for_one(lits: &[Lit], costs: &mut [i64], objective: &mut Objective) {
    let least = lits.iter().map(|lit| costs[lit.index()]).min().unwrap_or(0);
    objective.base += least;
    for &lit in lits {
        objective.want([!lit], std::mem::take(&mut costs[lit.index()]) - least);
    }
}

fn unit_softs(model: &Model) -> impl Iterator<Item = (Lit, i64)> {
    let units = model.soft_clauses().filter(|(lits, _)| lits.len() == 1);
    units.map(|(lits, penalty)| (lits[0], penalty))
}

/// Leaves out sums other than exact counts, whose excess would be costly to state.
fn rows(model: &Model) -> Vec<(RowSource, Vec<Lit>)> {
    let softs = model.soft_clauses().filter(|(lits, _)| lits.len() > 1);
    let negated = |lits: &[Lit]| lits.iter().map(|&lit| !lit).collect();
    let counts = model.sums.array_windows().filter(|[one, other]| fix_a_count(one, other));
    softs
        .map(|(lits, penalty)| (RowSource::Soft(penalty), lits.to_vec()))
        .chain(model.clauses.iter().map(|lits| (RowSource::Clause, lits.to_vec())))
        .chain(model.gates.iter().map(|gate| (RowSource::Gate, [&gate[1..], &[!gate[0]]].concat())))
        .chain(model.exclusions.iter().map(|lits| (RowSource::Exclusion, negated(lits))))
        .chain(model.wide_groups().map(|options| (RowSource::Count(1), options.to_vec())))
        .chain(counts.map(|[sum, _]| (RowSource::Count(sum.bound), sum.lits().collect())))
        .collect()
}

fn fix_a_count(one: &Sum, other: &Sum) -> bool {
    one.is_count()
        && other.is_count()
        && one.lits().eq(other.lits().map(|lit| !lit))
        && one.bound + other.bound == one.terms.len() as i64
}
