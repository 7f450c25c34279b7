//! A solution as JSON, with what happens on it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::moves::{self, MoveEntry};
use super::number;
use super::values::{CellValues, chosen_fields};
use crate::answers::render::glyph::{exits, glyphs};
use crate::answers::render::trail::{costs_along, emitting_tiles};
use crate::answers::render::{optional, subject};
use crate::answers::solve::{Answer, Status, drawn_scene};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::language::rules::{Measure, TileId};
use crate::meaning::{Config, Problem, Registers, Scene, State};

#[derive(Serialize)]
pub struct Witness<'a> {
    board: Vec<String>,
    pieces: Pieces<'a>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    fields: Map<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<StartRecord>,
    #[serde(flatten)]
    traced: Option<Traced<'a>>,
}

#[derive(Serialize)]
struct StartRecord {
    row: Option<usize>,
    col: Option<usize>,
    heading: Option<&'static str>,
}

impl<'a> Witness<'a> {
    pub fn new(answer: &'a Answer<'a>, config: &Config) -> Result<Self> {
        let problem = answer.problem;
        let scene = problem.scene(config);
        let board = drawn_scene(&scene);
        let (row, col) = config.start.place.map(|place| problem.shape.coordinates(place)).unzip();
        let heading = config.start.heading.map(Heading::name);
        Ok(Self {
            board: board.split('\n').map(str::to_owned).collect(),
            pieces: Pieces::new(problem, &scene),
            fields: chosen_fields(&scene)?,
            start: problem.rules.chooses_start().then_some(StartRecord { row, col, heading }),
            // A search that was stopped has no time left for tracing.
            traced: (answer.status != Status::Stopped).then(|| Traced::new(problem, &scene)).transpose()?,
        })
    }
}

#[derive(Serialize)]
struct Traced<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<Route<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveEntry<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lit: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visited: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counted: Option<Vec<String>>,
    #[serde(flatten)]
    values: CellValues,
}

impl<'a> Traced<'a> {
    fn new(problem: &'a Problem<'a>, scene: &Scene) -> Result<Self> {
        let marked = |is_wanted: bool, measure| match is_wanted {
            true => optional(scene.marked(measure).map(|cells| digit_rows(problem.shape, cells))),
            false => Ok(None),
        };
        let route = optional(Route::of(problem, scene))?.flatten();
        let counted = optional(subject::counted_cells(scene))?.flatten();
        Ok(Self {
            moves: optional(moves::route(problem, scene))?.flatten(),
            lit: marked(emitting_tiles(scene).next().is_some(), Measure::Lit)?,
            visited: marked(route.is_none() && subject::travels(problem.goal), Measure::Visited)?,
            values: CellValues::new(scene)?,
            counted: counted.map(|counted| digit_rows(problem.shape, &counted.cells)),
            route,
        })
    }
}

/// A string for each row, with `1` for each of some cells and `0` for the others.
fn digit_rows(shape: Shape, cells: &Plane) -> Vec<String> {
    let digit = |index| if cells.contains(Place::from_index(index)) { b'1' } else { b'0' };
    let row = |row| String::from_utf8(shape.row(row).map(digit).collect()).expect("digits are text");
    (1..=shape.rows).map(row).collect()
}

/// Written out a state at a time, as it may have millions.
struct Route<'a> {
    problem: &'a Problem<'a>,
    states: Vec<State>,
    costs: Vec<i64>,
}

impl<'a> Route<'a> {
    /// `None` unless the goal is about a route, and there is one.
    fn of(problem: &'a Problem<'a>, scene: &Scene) -> Result<Option<Self>> {
        let states = subject::route(scene)?.to_vec();
        let costs = costs_along(scene, &states)?;
        Ok((!states.is_empty()).then_some(Self { problem, states, costs }))
    }
}

impl Serialize for Route<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct StepRecord<'a> {
            row: usize,
            col: usize,
            heading: &'static str,
            cost: Json,
            #[serde(skip_serializing_if = "RegisterValues::is_empty")]
            registers: RegisterValues<'a>,
        }
        serializer.collect_seq(self.states.iter().zip(&self.costs).map(|(state, &cost)| {
            let (row, col) = self.problem.shape.coordinates(state.place);
            StepRecord {
                row,
                col,
                heading: state.heading.name(),
                cost: number(cost),
                registers: RegisterValues(self.problem, state.registers),
            }
        }))
    }
}

/// The cells whose piece was chosen, or is not their first option.
struct Pieces<'a> {
    shape: Shape,
    cells: Vec<(Place, TileId)>,
    by_tile: Vec<Described<'a>>,
}

impl<'a> Pieces<'a> {
    fn new(problem: &'a Problem<'a>, scene: &Scene) -> Self {
        let glyphs = glyphs(problem, true);
        let is_listed = |&tile: &TileId| glyphs[usize::from(tile)].is_chosen || problem.rules.tile(tile).symbol != tile;
        let cells = Plane::matching(&scene.tiles, &scene.present_tiles().filter(is_listed).collect());
        Self {
            shape: problem.shape,
            cells: cells.iter().map(|cell| (cell, scene.tiles[cell.index()])).collect(),
            by_tile: (0..glyphs.len()).map(|tile| Described::new(problem, tile as TileId)).collect(),
        }
    }
}

impl Serialize for Pieces<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct PieceRecord<'a> {
            row: usize,
            col: usize,
            #[serde(flatten)]
            piece: &'a Described<'a>,
        }
        serializer.collect_seq(self.cells.iter().map(|&(cell, tile)| {
            let (row, col) = self.shape.coordinates(cell);
            PieceRecord { row, col, piece: &self.by_tile[usize::from(tile)] }
        }))
    }
}

/// What a piece is called and what it does.
#[derive(Serialize)]
struct Described<'a> {
    names: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    emits: Vec<&'static str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    sends: BTreeMap<&'static str, Vec<&'static str>>,
}

impl<'a> Described<'a> {
    fn new(problem: &'a Problem, tile: TileId) -> Self {
        let piece = problem.rules.piece(tile);
        let names = |headings: Headings| headings.iter().map(Heading::name).collect();
        let sends = piece.table().into_iter().flat_map(|table| {
            let listed = Headings::EIGHT.iter().filter(|&heading| !table.rows(heading).is_empty());
            listed.map(|heading| (heading.name(), names(exits(table, heading))))
        });
        Self {
            names: piece.names.iter().map(|name| problem.puzzle.piece_names[name.0].as_str()).collect(),
            emits: names(piece.emits),
            sends: sends.collect(),
        }
    }
}

/// The contents of the registers, by name.
pub struct RegisterValues<'a>(pub &'a Problem<'a>, pub Registers);

impl RegisterValues<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.registers.is_empty()
    }

    fn values(&self) -> impl Iterator<Item = (&str, Json)> {
        let Self(problem, held) = *self;
        problem.rules.registers.iter().zip(&problem.registers).map(move |(register, slot)| {
            let value = if slot.is_set { slot.members(held).map(number).collect() } else { number(slot.get(held)) };
            (register.name.as_str(), value)
        })
    }
}

impl Serialize for RegisterValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.values())
    }
}
