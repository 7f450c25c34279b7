//! What tells one thing from another, in the picture and on the page.

use serde::Serialize;

use crate::answers::wording::visible;
use crate::language::rules::{Glyphs, Rules, ThingId, Value};
use crate::meaning::Scene;
use crate::meaning::things::Item;

/// The hues, in order.
pub const HUES: [&str; 6] = ["blue", "orange", "green", "purple", "red", "grey"];

/// How a mark, one cell of a thing, or the light on a cell is drawn.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Sprite {
    pub sort: &'static str,
    /// Which shape and hue it has.
    pub index: usize,
    pub name: String,
    pub text: String,
    pub heading: Option<usize>,
    pub bonds: u8,
}

impl Sprite {
    pub fn of(scene: &Scene, item: Item) -> Self {
        let (puzzle, rules) = (scene.problem.puzzle, scene.problem.rules);
        let thing = &rules.things[item.thing.index()];
        let value = thing.carries.value(item.value);
        // A car whose value is 1 was read as an `A`, and a mirror that can be pushed as a `/`.
        let symbol = puzzle.legend.cell_symbols().find_map(|(tile, symbol)| {
            let Glyphs::One(text) = &symbol.text else { return None };
            let held = rules.piece(tile).holds.iter().find(|held| held.thing == item.thing)?;
            let is_telling =
                if held.value.is_some() { symbol.text.value(0) == item.value } else { thing.piece.is_some() };
            is_telling.then(|| text.clone())
        });
        let number = (item.value != 0).then(|| puzzle.spell(&value));
        let name = number.as_ref().map_or_else(|| thing.name.clone(), |number| format!("{}[{number}]", thing.name));
        let text = thing.shown.clone().or(symbol).or(number).unwrap_or_default();
        Self {
            sort: if thing.is_mark { "mark" } else { "thing" },
            index: look(rules, item.thing),
            name: visible(&name).into_owned(),
            text: visible(&text).into_owned(),
            heading: if let Value::Heading(heading) = value { Some(heading.index()) } else { None },
            bonds: item.bonds,
        }
    }
}

/// Things take the looks in turn, but one that is called after a hue has that one.
pub fn look(rules: &Rules, thing: ThingId) -> usize {
    let named = |index: usize| HUES.iter().position(|hue| *hue == rules.things[index].name);
    let turn = (0..thing.index()).filter(|&earlier| named(earlier).is_none()).count();
    let mut free = (0..).filter(|&look| (0..rules.things.len()).all(|other| named(other) != Some(look)));
    named(thing.index()).or_else(|| free.nth(turn)).unwrap_or(turn)
}
