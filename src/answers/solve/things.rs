//! How `{board}` and `{route}` print things.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chosen::{drawn_choice, drawn_scene};
use super::print::{drawn_board, tile_likeness};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Atom, Carries, Expr, Glyphs, Measure, Needs, ThingId, TileId, Value};
use crate::meaning::things::{Situation, replay};
use crate::meaning::{At, Scene};

/// The things and marks on a cell, with their values, sorted.
type CellItems = Vec<(ThingId, i64)>;

/// Stands for any contents that were met after the numbers had run out.
const RARE_CONTENTS: u8 = u8::MAX;

/// What `{board}` prints: with actions, the last state of the route, or the first if there is no route.
pub fn drawn_at_last(scene: &Scene) -> Result<String> {
    Ok(match last_situation(scene)? {
        Some(situation) => drawn_situation(scene, situation),
        None => drawn_scene(scene),
    })
}

/// A whole board in one state of its things.
pub fn drawn_situation(scene: &Scene, situation: &Situation) -> String {
    let (rules, draw) = (scene.problem.rules, |cell| drawn_with_things(scene, situation, cell));
    let mut values = rules.pieces.iter().flat_map(|piece| &piece.holds).filter_map(|held| held.value.as_ref());
    if !rules.chosen.is_empty() || values.any(|value| !value.needs().within(Needs::TABULATED)) {
        return drawn_board(scene.problem, |_| None, &draw);
    }
    let contents = numbered_contents(scene, situation);
    let likeness = |cell: Place| match contents[cell.index()] {
        RARE_CONTENTS => None,
        common => Some(tile_likeness(scene, cell)? + usize::from(common) * rules.tiles.len()),
    };
    drawn_board(scene.problem, likeness, &draw)
}

/// By place, a number that is the same just where the contents are, or else [`RARE_CONTENTS`]. An empty cell has 0.
fn numbered_contents(scene: &Scene, situation: &Situation) -> Vec<u8> {
    let (mut contents, mut numbers) = (vec![0; scene.tiles.len()], FxHashMap::default());
    for item in situation.things.iter().chain(&situation.marks) {
        let so_far = &mut contents[item.place.index()];
        let key = (*so_far, item.thing, item.value);
        *so_far = match numbers.len() + 1 {
            next if next < usize::from(RARE_CONTENTS) => *numbers.entry(key).or_insert(next as u8),
            _ => numbers.get(&key).copied().unwrap_or(RARE_CONTENTS),
        };
    }
    contents
}

/// The state that `{board}` draws: the last of the route, or else the first. `None` in a spec with no things.
pub fn last_situation<'s>(scene: &'s Scene) -> Result<Option<&'s Arc<Situation>>> {
    if scene.problem.rules.things.is_empty() {
        return Ok(None);
    }
    let last: Option<&Arc<Situation>> = match scene.problem.rules.actions {
        Some(_) => scene.situations(Measure::LastState)?.first(),
        None => None,
    };
    last.map_or_else(|| scene.situation(), Ok).map(Some)
}

/// How `{board}` draws one cell in a state.
pub fn drawn_with_things<'a>(scene: &Scene<'a>, situation: &Situation, cell: Place) -> Cow<'a, str> {
    let (problem, tile) = (scene.problem, scene.tiles[cell.index()]);
    let (legend, rules) = (&problem.puzzle.legend, problem.rules);
    let mut contents: CellItems = situation.items_at(cell).map(|item| (item.thing, item.value)).collect();
    contents.sort_unstable();
    let (own, offset) = (rules.tile(tile).symbol, problem.board.offset(cell));
    let holds_same = |tile, offset| held_by(scene, cell, tile, offset).is_some_and(|held| held == contents);
    if (tile == own || rules.piece(tile).shown.is_some()) && holds_same(tile, offset) {
        return drawn_choice(scene, cell);
    }
    if holds_same(own, offset) {
        return problem.board.text(legend, cell);
    }
    let kind = legend.symbols[usize::from(own)].kind;
    for (id, symbol) in legend.cell_symbols().filter(|(_, symbol)| symbol.kind == kind) {
        // Of a large range, only the first member and those with one of these values are tried.
        let is_range = !matches!(symbol.text, Glyphs::One(_));
        let by_value =
            contents.iter().filter(|_| is_range).filter_map(|(_, value)| symbol.text.find(&value.to_string()));
        if let Some(offset) = std::iter::once(0).chain(by_value).find(|&offset| holds_same(id, offset)) {
            return symbol.text.text(offset);
        }
    }
    let shown = situation.thing_at(cell).and_then(|item| rules.things[item.thing.index()].shown.as_deref());
    shown.unwrap_or("?").into()
}

/// What a tile would hold on a cell, as the member of its symbol at an offset. `None` if a value is in error.
fn held_by(scene: &Scene, cell: Place, tile: TileId, offset: u32) -> Option<CellItems> {
    let rules = scene.problem.rules;
    let glyphs = &scene.problem.puzzle.legend.symbols[usize::from(rules.tile(tile).symbol)].text;
    let of_member = |atom| match atom {
        Atom::Value { by_place: true } => Some(Expr::Constant(Value::Int(glyphs.value(offset)))),
        Atom::Symbol { by_place: true } => Some(Expr::Constant(Value::symbol(glyphs.text(offset)))),
        _ => None,
    };
    let held = rules.piece(tile).holds.iter().map(|held| {
        let Some(value) = &held.value else { return Some((held.thing, 0)) };
        let value = at_this_cell(value, &of_member);
        Some((held.thing, Carries::held(&scene.value_at(&value, At { tile, ..scene.at(cell) }).ok()?)?))
    });
    let mut held: CellItems = held.collect::<Option<_>>()?;
    held.sort_unstable();
    held.dedup();
    Some(held)
}

/// Replaces the atoms that are about the current cell, and not those inside functions over other cells.
fn at_this_cell(expr: &Expr, replacement: &impl Fn(Atom) -> Option<Expr>) -> Expr {
    match expr {
        Expr::Atom(atom) => replacement(*atom).unwrap_or_else(|| expr.clone()),
        _ if expr.operands().is_empty() => expr.clone(),
        _ => expr.with_parts(&mut |part| at_this_cell(part, replacement)),
    }
}

/// What `{route}` prints in a spec with actions.
pub fn printed_route(scene: &Scene) -> Result<String> {
    let replayed = replay(scene)?;
    if replayed.is_told_by_headings {
        return Ok(scene.problem.puzzle.spell(&scene.measured(Measure::Route)?));
    }
    Ok(replayed.plays.iter().map(|play| play.described(scene)).collect::<Vec<_>>().join("\n"))
}
