//! Chosen numbers, links and parts, as the groups of a model.

use std::sync::Arc;

use crate::algorithms::sat::{Lit, Model, Solution};
use crate::base::bits::Numbers;
use crate::base::geometry::{Headings, Place};
use crate::engines::constraint::circuit::{TOO_LARGE, product};
use crate::engines::{Attempt, Decline};
use crate::language::rules::Domain;
use crate::meaning::{Choice, Problem};

/// A number with more values than this is written in binary.
const MAX_OPTIONS: i64 = 1024;
/// A restriction is asked about each value of a range, so the range may be no wider than this.
const MAX_RESTRICTED: i64 = 1 << 16;

/// One cell's number.
pub enum NumberVariables {
    /// Each value with its literal. If it is capped, the last stands for that value and all above it.
    Options { options: Vec<(i64, Lit)>, is_capped: bool },
    /// The lowest value, and the bits that add to it.
    Bits { low: i64, bits: Vec<(i64, Lit)> },
}

/// One `choose` statement. It has numbers or sides, in the order of its [`crate::meaning::OpenField`].
#[derive(Default)]
struct FieldVariables {
    numbers: Vec<NumberVariables>,
    /// By place, the index of its number plus one, or 0.
    number_at: Vec<u32>,
    sides: Vec<Lit>,
    /// By place and quarter turn, the side that way.
    sides_at: Vec<[Lit; 4]>,
}

pub struct ChosenVariables {
    fields: Vec<FieldVariables>,
    /// The options that stand for more than one value.
    pub capped: Vec<Lit>,
}

impl ChosenVariables {
    pub fn new(problem: &Problem, cap: Option<i64>, model: &mut Model) -> Attempt<Self> {
        let (mut fields, mut capped) = (Vec::new(), Vec::new());
        for (field, open) in problem.open_fields.iter().enumerate() {
            let mut made = FieldVariables::default();
            match problem.rules.chosen[field].domain {
                Domain::Numbers(_) => made.number_at = vec![0; problem.shape.place_count()],
                Domain::Links | Domain::Parts => made.sides_at = vec![[Lit::FALSE; 4]; problem.shape.place_count()],
            }
            for &(cell, range) in &open.ranges {
                problem.watch.tick()?;
                model.check_size().map_err(|_| TOO_LARGE)?;
                let number = number_variables(problem, field, cell, range, cap, model)?;
                if let NumberVariables::Options { options, is_capped: true } = &number {
                    capped.extend(options.last().map(|option| option.1));
                }
                made.numbers.push(number);
                made.number_at[cell.index()] = made.numbers.len() as u32;
            }
            for &side in &open.sides {
                problem.watch.tick()?;
                let joined = match [false, true].map(|is_joined| problem.allows_join(field, side, is_joined)) {
                    [true, true] => model.group(2).option(1),
                    [may_part, may_join] => {
                        model.clause([(may_part || may_join).into()]);
                        may_join.into()
                    }
                };
                made.sides.push(joined);
                for [from, to] in [side.cells, [side.cells[1], side.cells[0]]] {
                    let towards = Headings::FOUR.iter().filter(|&heading| problem.topology.step(from, heading) == to);
                    towards.for_each(|heading| made.sides_at[from.index()][heading.quarter()] = joined);
                }
            }
            fields.push(made);
        }
        Ok(Self { fields, capped })
    }

    pub fn number(&self, field: usize, place: Place) -> Option<&NumberVariables> {
        let field = &self.fields[field];
        field.numbers.get(field.number_at[place.index()].checked_sub(1)? as usize)
    }

    pub fn sides(&self, field: usize) -> &[Lit] {
        &self.fields[field].sides
    }

    /// Holds when two cells are linked.
    pub fn link(&self, problem: &Problem, field: usize, from: Place, to: Place) -> Lit {
        let towards = Headings::FOUR.iter().find(|&heading| problem.topology.step(from, heading) == to);
        towards.map_or(Lit::FALSE, |heading| self.fields[field].sides_at[from.index()][heading.quarter()])
    }

    /// Every option of a field's groups.
    pub fn options(&self, field: usize) -> Vec<Lit> {
        let FieldVariables { numbers, sides, .. } = &self.fields[field];
        let mut lits: Vec<Lit> = sides.iter().flat_map(|&side| [side, !side]).collect();
        for number in numbers {
            match number {
                NumberVariables::Options { options, .. } => lits.extend(options.iter().map(|option| option.1)),
                NumberVariables::Bits { bits, .. } => lits.extend(bits.iter().flat_map(|bit| [bit.1, !bit.1])),
            }
        }
        lits
    }

    pub fn filled(&self, problem: &Problem, solution: &Solution) -> Arc<[Numbers]> {
        let taken =
            |weighted: &[(i64, Lit)]| weighted.iter().filter(|one| solution.holds(one.1)).map(|one| one.0).sum::<i64>();
        let value = |number: &NumberVariables| match number {
            NumberVariables::Options { options, .. } => taken(options),
            NumberVariables::Bits { low, bits } => low + taken(bits),
        };
        let filled =
            self.fields.iter().enumerate().map(|(field, variables)| match problem.rules.chosen[field].domain {
                Domain::Numbers(_) => problem.field_of_numbers(field, variables.numbers.iter().map(value)),
                Domain::Links | Domain::Parts => {
                    problem.field_of_joins(field, variables.sides.iter().map(|&side| solution.holds(side)))
                }
            });
        filled.collect()
    }
}

fn number_variables(
    problem: &Problem,
    field: usize,
    cell: Place,
    [low, high]: [i64; 2],
    cap: Option<i64>,
    model: &mut Model,
) -> Attempt<NumberVariables> {
    let width = product(high, 1)? - product(low, 1)?;
    let cap = cap.filter(|&cap| low <= cap && cap - low < MAX_OPTIONS && high > 2 * cap);
    if problem.restriction.is_some() && width > MAX_RESTRICTED {
        return Err(Decline::because("it cannot hold so wide a range to given numbers").into());
    }
    if problem.restriction.is_none() && cap.is_none() && width >= MAX_OPTIONS {
        // The highest bit comes first, so that solutions are listed in rising order.
        let places = (0..i64::BITS - width.leading_zeros()).rev();
        let bits: Vec<(i64, Lit)> = places.map(|place| (1 << place, model.group(2).option(1))).collect();
        model.at_most(&bits, width);
        return Ok(NumberVariables::Bits { low, bits });
    }
    let allowed = |number: &i64| problem.allows(cell, Choice::Number { field, number: *number });
    let mut options = Vec::with_capacity(width.clamp(0, cap.map_or(width, |cap| cap - low).max(0)) as usize + 2);
    options.extend((low..=cap.unwrap_or(high)).filter(allowed).map(|number| (number, Lit::FALSE)));
    let beyond = cap.filter(|cap| (cap + 1..=high).any(|number| allowed(&number)));
    options.extend(beyond.map(|cap| (cap + 1, Lit::FALSE)));
    let group = model.group(options.len());
    options.iter_mut().zip(group.options()).for_each(|(option, lit)| option.1 = lit);
    Ok(NumberVariables::Options { options, is_capped: beyond.is_some() })
}
