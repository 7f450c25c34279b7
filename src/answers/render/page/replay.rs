//! The steps of a trail, each with the lines of the spec that made it and what the traveller holds.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::lines::SpecLines;
use super::shown;
use crate::answers::render::trail::{Trail, TrailStep};
use crate::base::error::{Result, Span};
use crate::language::rules::{Atom, Behaviour, Expr, Glyphs, Row, Update, apply};
use crate::meaning::{Problem, Registers, Scene};

/// What a trail shows.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrailKind {
    Light,
    Route,
    EveryMove,
    CheapestWays,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Gait {
    Start,
    Step,
    Jump,
    Pivot,
    Stay,
}

/// The steps of a trail, a column for each field.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Replay {
    course: TrailKind,
    from: Vec<u32>,
    to: Vec<u32>,
    heading: Vec<usize>,
    gait: Vec<Gait>,
    tick: Vec<usize>,
    /// The lines that made the step: first the one that sent it on its way.
    lines: Vec<Vec<usize>>,
    /// The traveller's cost so far, the price that a route has paid, and the registers.
    holds: Vec<String>,
    is_cut_short: bool,
}

impl Replay {
    pub fn new(scene: &Scene, trail: &Trail, course: TrailKind, prices: &BTreeMap<u32, i64>) -> Result<Self> {
        let lines = &SpecLines::new(scene.problem);
        let steps = || trail.steps.iter();
        let causes = |step| match course {
            TrailKind::Light => Ok(lines.of_all(causes_of_light(scene, step, lines))),
            TrailKind::Route | TrailKind::EveryMove | TrailKind::CheapestWays => {
                Ok(lines.of_all(causes_of_travel(scene, step, lines)?))
            }
        };
        let gait = |step: &TrailStep| match step.tick {
            0 => Gait::Start,
            _ if is_pivot(step) => Gait::Pivot,
            _ if step.from.place == step.to.place => Gait::Stay,
            _ if trail.is_jump(step) => Gait::Jump,
            _ => Gait::Step,
        };
        let (mut paid, mut paid_for) = (0_i64, FxHashSet::default());
        let holds = |step: &TrailStep| {
            let mut holds = format!("cost {}", step.cost);
            if course == TrailKind::Route && !prices.is_empty() {
                let price = prices.get(&step.to.place.0).filter(|_| paid_for.insert(step.to.place));
                paid = paid.saturating_add(price.copied().unwrap_or(0));
                holds += &format!(", price {paid}");
            }
            shown(&(holds + &held_in_words(scene.problem, step.to.registers)))
        };
        Ok(Self {
            course,
            from: steps().map(|step| step.from.place.0).collect(),
            to: steps().map(|step| step.to.place.0).collect(),
            heading: steps().map(|step| step.to.heading.index()).collect(),
            gait: steps().map(gait).collect(),
            tick: steps().map(|step| step.tick).collect(),
            lines: steps().map(causes).collect::<Result<_>>()?,
            holds: steps().filter(|_| course != TrailKind::Light).map(holds).collect(),
            is_cut_short: trail.length > trail.steps.len(),
        })
    }
}

fn is_pivot(TrailStep { from, to, .. }: &TrailStep) -> bool {
    from.place == to.place && from.heading != to.heading
}

/// The piece that a step enters, if that ends its way.
fn stopper(scene: &Scene, step: &TrailStep, lines: &SpecLines) -> Option<Span> {
    let entered = scene.tiles[step.to.place.index()];
    let stops = matches!(scene.problem.rules.piece(entered).behaviour, Behaviour::Block | Behaviour::Absorb);
    stops.then(|| lines.piece(entered))
}

/// The row that made a step, or else the piece that let it pass.
fn sender(scene: &Scene, step: &TrailStep, row: Option<&Row>, lines: &SpecLines) -> Span {
    lines.part(scene.tiles[step.from.place.index()], row.map_or(Span::default(), |row| row.origin.0))
}

fn causes_of_light(scene: &Scene, step: &TrailStep, lines: &SpecLines) -> Vec<Span> {
    let from = scene.at(step.from.place).heading(step.from.heading);
    let leads_there = |branch| {
        let mut is_found = false;
        let looked = scene.landings(branch, &from, &mut |landing| {
            is_found |= (landing.place, landing.heading) == (step.to.place, step.to.heading);
            Ok(())
        });
        looked.is_ok() && is_found
    };
    // The first two ticks are the emitter's.
    let table = scene.problem.rules.piece(from.tile).table().filter(|_| step.tick > 1);
    let rows = table.map_or(&[][..], |table| table.rows(step.from.heading));
    let row = rows.iter().find(|row| row.branches.iter().any(leads_there));
    let stopper = stopper(scene, step, lines).filter(|_| step.tick > 0);
    std::iter::once(sender(scene, step, row, lines)).chain(stopper).collect()
}

fn causes_of_travel(scene: &Scene, step: &TrailStep, lines: &SpecLines) -> Result<Vec<Span>> {
    let (rules, entered) = (scene.problem.rules, scene.tiles[step.to.place.index()]);
    let mut causes = Vec::new();
    if step.tick == 0 || !scene.problem.shape.is_cell(step.from.place) {
        causes.extend(rules.start.as_ref().map(|start| start.span));
    } else {
        causes.push(sender(scene, step, cheapest_row(scene, step)?, lines));
    }
    if step.tick > 0 && !is_pivot(step) {
        let terms = &rules.piece(entered).terms;
        causes.extend((!terms.is_empty()).then(|| lines.part(entered, terms.origin.0)));
        causes.extend(stopper(scene, step, lines));
    }
    if scene.is_named_finish(step.to)? {
        causes.extend(rules.finish.as_ref().map(|finish| finish.span));
    }
    Ok(causes)
}

/// Of the rows that allow a traveller's step, the one that makes it for least.
fn cheapest_row<'a>(scene: &'a Scene, step: &TrailStep) -> Result<Option<&'a Row>> {
    let (from, mut cheapest) = (scene.at_state(step.from), None);
    for row in scene.rows_at(step.from) {
        apply(std::slice::from_ref(row), |branch| -> Result<bool> {
            let mut is_made = false;
            scene.landings(branch, &from, &mut |landing| {
                let made = scene.attempt(&from, &branch.terms, landing)?;
                is_made |= made.is_some();
                if let Some(made) = made.filter(|made| made.to == step.to)
                    && cheapest.is_none_or(|(least, _)| made.cost < least)
                {
                    cheapest = Some((made.cost, row));
                }
                Ok(())
            })?;
            Ok(is_made)
        })?;
    }
    Ok(cheapest.map(|(_, row)| row))
}

/// Each register after a comma, as in `, fuel = 3, keys = {a, b}`.
pub fn held_in_words(problem: &Problem, registers: Registers) -> String {
    let mut words = String::new();
    for (index, (register, slot)) in problem.rules.registers.iter().zip(&problem.registers).enumerate() {
        let member = |member: i64| symbol_of(problem, index, member).unwrap_or_else(|| member.to_string());
        let value = match slot.is_set {
            true => format!("{{{}}}", slot.members(registers).map(member).collect::<Vec<_>>().join(", ")),
            false => slot.get(registers).to_string(),
        };
        words += &format!(", {} = {value}", register.name);
    }
    words
}

/// The symbol that puts a member into a set as its own `value`.
fn symbol_of(problem: &Problem, register: usize, member: i64) -> Option<String> {
    let gives_value =
        |update: &Update| update.register == register && matches!(update.amount, Expr::Atom(Atom::Value { .. }));
    problem.puzzle.legend.cell_symbols().find_map(|(tile, symbol)| {
        let Glyphs::One(text) = &symbol.text else { return None };
        let is_giver = problem.rules.piece(tile).terms.updates.iter().any(gives_value);
        (is_giver && symbol.text.value(0) == member).then(|| text.clone())
    })
}
