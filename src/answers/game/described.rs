//! The cells and the moves of a game, as plain data.

use super::{Game, GameState};
use crate::answers::solve::drawn_with_things;
use crate::base::geometry::{Heading, Headings, Place};
use crate::meaning::things::{Play, Situation};
use crate::meaning::{Problem, Scene};

/// A row and a column, each from 1.
pub type Coordinates = (usize, usize);

/// One cell in one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameCell {
    /// What `{board}` would draw.
    pub drawn: String,
    /// The kind of its ground.
    pub kind: String,
    /// Whether its ground is a `block`.
    pub blocks: bool,
    /// Whether light enters it, or it emits.
    pub is_lit: bool,
    /// Its thing, if it has one, and then its marks.
    pub things: Vec<GameThing>,
}

/// A mark, or one cell of a thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameThing {
    /// The name that it was declared by.
    pub name: String,
    /// Its value, as a hole would print it.
    pub value: String,
    /// Whether it is a mark.
    pub is_mark: bool,
    /// The names of the headings in which it is joined to the next cell.
    pub joined: Vec<&'static str>,
}

/// A move that the rules allow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameMove {
    /// The action's name, if it has one.
    pub action: Option<String>,
    /// The name of its heading, such as `up`.
    pub heading: &'static str,
    /// The move as a line of `{route}`, such as `drive (3, 1) right 4`.
    pub text: String,
    /// What it adds to `distance`.
    pub cost: i64,
    /// Each match that was chosen, and the first that an `every` applied of each rule, in order.
    pub rules: Vec<FiredRule>,
    /// For each mark, and each cell of a thing, that ends elsewhere: where it was, and where it is.
    pub shifts: Vec<(Coordinates, Coordinates)>,
    /// The state that it leads to.
    pub after: GameState,
}

/// A rule that a move applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FiredRule {
    /// The rule as it is written.
    pub text: String,
    /// Its bytes in the spec.
    pub span: std::ops::Range<usize>,
    /// The places that its pattern covers, row by row. One on the rim is not a cell.
    pub places: Vec<Coordinates>,
    /// Whether the match was a choice, and not one of an `every`.
    pub is_chosen: bool,
}

impl Game {
    pub(super) fn described(&self, scene: &Scene, play: &Play) -> GameMove {
        let Problem { puzzle, rules, shape, .. } = scene.problem;
        let rewrites = rules.actions.iter().flat_map(|actions| actions.rewrites()).collect::<Vec<_>>();
        let fired = play.firings.iter().map(|firing| FiredRule {
            text: puzzle.quote(rewrites[firing.rewrite].span).to_owned(),
            span: rewrites[firing.rewrite].span.range(),
            places: firing.places.iter().map(|&place| shape.coordinates(place)).collect(),
            is_chosen: firing.is_chosen,
        });
        GameMove {
            action: rules.actions.as_ref().and_then(|all| all.actions[play.action].name.clone()),
            heading: play.heading.name(),
            text: play.described(scene),
            cost: play.cost,
            rules: fired.collect(),
            shifts: play.tracks().iter().map(|one| (shape.coordinates(one.from), shape.coordinates(one.to))).collect(),
            after: self.state(&play.after),
        }
    }
}

pub fn cell(scene: &Scene, situation: &Situation, place: Place, is_lit: bool) -> GameCell {
    let Problem { puzzle, rules, .. } = scene.problem;
    let things = situation.items_at(place).map(|item| {
        let thing = &rules.things[item.thing.index()];
        GameThing {
            name: thing.name.clone(),
            value: puzzle.spell(&thing.carries.value(item.value)),
            is_mark: thing.is_mark,
            joined: Headings(item.bonds).iter().map(Heading::name).collect(),
        }
    });
    GameCell {
        drawn: drawn_with_things(scene, situation, place).into_owned(),
        kind: puzzle.legend.kind_name(scene.problem.symbol_at(place)).unwrap_or_default().to_owned(),
        blocks: rules.piece(scene.tiles[place.index()]).blocks(),
        is_lit,
        things: things.collect(),
    }
}
