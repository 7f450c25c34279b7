//! A step, compiled.

use std::rc::Rc;

use super::guesses::{Guessed, Guesses, Surprise};
use super::lowering::TOO_LARGE;
use super::state::{BitState, NumberLayers, range_of};
use crate::algorithms::automata::{Gates, LayerId, SightPass};
use crate::base::bits::Plane;
use crate::base::geometry::Heading;
use crate::engines::select::select;
use crate::engines::{Attempt, Decline, planes, speculate};
use crate::language::rules::{Carries, Change, Expr, Fingerprint, Needs, RIM, Type, Value};
use crate::meaning::{At, Scene};

const OUT_OF_RANGE: Decline = Decline::because("a register may keep some matches from fitting");

#[derive(Default)]
pub struct Passes {
    /// In order. The last one gives the next state.
    pub all: Vec<BitPass>,
    /// Layers that stay clear unless something unforeseen happens.
    pub alarms: Vec<(LayerId, Surprise)>,
    pub charges: Vec<Charge>,
    /// If they were asked for, by pattern, the first cells of the matches that are applied.
    pub applied: Vec<LayerId>,
}

pub enum BitPass {
    Gates(Gates),
    /// These are run until their one output, which they also read, stays the same.
    Fixpoint(Gates, LayerId),
    Sight(SightPass),
    Borrowed(Borrowed),
}

/// An expression that circuits do not reach, which the planes engine works out in each state.
pub struct Borrowed {
    pub expr: Expr,
    pub heading: Option<Heading>,
    pub value: NumberLayers,
    /// If the value is the same on every cell, a layer that has them all.
    pub everywhere: Option<LayerId>,
}

/// So much for each cell of a layer, which is not negative unless it is assigned.
pub struct Charge {
    pub account: Account,
    pub amount: i64,
    pub cells: LayerId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Account {
    Cost,
    Register(usize, Change),
}

/// Every cell of a scene.
pub fn all_cells(scene: &Scene) -> Plane {
    Plane::matching(&scene.tiles, &scene.present_tiles().filter(|&tile| tile != RIM).collect())
}

/// The number that stands for a value in a circuit.
pub fn code(value: &Value) -> Option<i64> {
    if let Value::Bool(holds) = value { Some((*holds).into()) } else { Carries::held(value) }
}

impl Passes {
    /// Applies the step, and gives its cost.
    pub fn run(&mut self, scene: &Scene, state: &mut BitState, guesses: &mut Guesses) -> Attempt<u128> {
        let watch = scene.problem.watch;
        state.catch_up()?;
        for pass in &mut self.all {
            match pass {
                BitPass::Gates(gates) => gates.run(&mut state.layers, watch)?,
                BitPass::Sight(sight) => sight.run(&mut state.layers, watch)?,
                BitPass::Borrowed(borrowed) => borrowed.run(scene, state, guesses)?,
                BitPass::Fixpoint(gates, output) => loop {
                    let before = Rc::clone(&state.layers[*output]);
                    gates.run(&mut state.layers, watch)?;
                    if before == state.layers[*output] {
                        break;
                    }
                },
            }
        }
        state.forget_planes();
        match self.alarms.iter().find(|&&(layer, _)| !state.layers[layer].is_untouched()) {
            Some(&(_, surprise)) => Err(guesses.learn(surprise).into()),
            None if self.charges.is_empty() => Ok(0),
            None => self.settle_accounts(scene, state),
        }
    }

    /// The order of the matches does not matter if a register has room for all that is added, and for all that is taken.
    fn settle_accounts(&self, scene: &Scene, state: &mut BitState) -> Attempt<u128> {
        let counts: Vec<u64> = self.charges.iter().map(|charge| state.layers.count(charge.cells)).collect();
        let due = |account| {
            let charges = self
                .charges
                .iter()
                .zip(&counts)
                .filter(move |&(charge, &count)| charge.account == account && count > 0);
            charges.map(|(charge, &count)| (charge.amount, count))
        };
        let total = |account| due(account).map(|(amount, count)| i128::from(amount) * i128::from(count)).sum::<i128>();
        for (index, slot) in scene.problem.registers.iter().enumerate() {
            let [added, taken] = [Change::Add, Change::Subtract].map(|change| total(Account::Register(index, change)));
            let (old, range) = (i128::from(slot.get(state.registers)), i128::from(slot.low)..=i128::from(slot.high));
            let mut assigned = due(Account::Register(index, Change::Assign)).map(|(amount, _)| amount);
            let new = match assigned.next() {
                Some(first) if added + taken == 0 && assigned.all(|other| other == first) => first,
                None if range.contains(&(old + added)) && range.contains(&(old - taken)) => {
                    (old + added - taken) as i64
                }
                _ => return Err(OUT_OF_RANGE.into()),
            };
            state.registers = slot.changed(state.registers, Change::Assign, &Value::Int(new)).ok_or(OUT_OF_RANGE)?;
        }
        Ok(total(Account::Cost) as u128)
    }
}

impl Borrowed {
    pub fn guessed(expr: &Expr) -> Guessed {
        Guessed::Expression(Fingerprint::of(expr))
    }

    fn run(&self, scene: &Scene, state: &mut BitState, guesses: &mut Guesses) -> Attempt<()> {
        let Self { expr, heading, value, everywhere } = self;
        let (view, at) =
            (scene.in_planes(state.planes_for(expr)), At { heading: *heading, ..At::NOWHERE.holding(state.registers) });
        let mut check = |(low, high): (i64, i64)| match (low < value.low, high > value.high) {
            (true, _) => Err(guesses.learn(Surprise::Below(Self::guessed(expr)))),
            (_, true) => Err(guesses.learn(Surprise::Above(Self::guessed(expr)))),
            (false, false) => Ok(()),
        };
        if let Some(everywhere) = *everywhere {
            let number = code(&speculate(view.value_at(expr, at))?).ok_or(TOO_LARGE)?;
            check((number, number))?;
            for (digit, &layer) in value.digits.iter().enumerate() {
                let source = if (number - value.low) >> digit & 1 == 1 { everywhere } else { LayerId::CLEAR };
                state.layers.put(layer, Rc::clone(&state.layers[source]));
            }
        } else if is_selectable(scene, expr) {
            state.layers.fill(value.digits[0], &speculate(select(&view, expr))?)?;
        } else {
            let numbers = planes::tabulate(&view, expr, at)?;
            check(range_of(&numbers))?;
            value.fill(&mut state.layers, &all_cells(scene), &numbers)?;
        }
        Ok(())
    }
}

/// Whether an expression is a condition that reads nothing of the match.
pub fn is_selectable(scene: &Scene, expr: &Expr) -> bool {
    scene.problem.puzzle.sort_of(expr) == Type::Condition && !expr.needs().any(Needs::HEADING | Needs::REGISTERS)
}
