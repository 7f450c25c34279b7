//! A problem under one configuration, with whatever has been measured on it.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::{Config, Problem, StartPick, State};
use crate::base::bits::Plane;
use crate::base::error::{Error, Result};
use crate::language::rules::{Expr, Mark, TileId, Value};

/// Something that takes tracing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Reads as [`Reading::Cells`], like the three after it.
    Lit,
    Hit,
    Visited,
    OnBestRoute,
    /// Reads as [`Reading::Value`], like the three after it.
    Finishes,
    Distance,
    /// Always [`Value::Big`] or infinite.
    Routes,
    Loops,
    /// Reads as [`Reading::Route`].
    BestRoute,
}

const MEASURES: usize = Measure::BestRoute as usize + 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Never a place on the rim.
    Cells(Plane),
    Value(Value),
    /// Every state of a cheapest route; empty if there is none. Of all cheapest routes it has the
    /// first start ([`Scene::start_states`]), and of those the first finish (by
    /// [`Problem::place_order`], then heading). The way between them is left open.
    Route(Vec<State>),
}

/// What takes a scene's measurements.
pub trait Instruments: Sync {
    fn measure(&self, scene: &Scene, measure: Measure) -> Result<Reading>;

    /// The cells that meet a condition, which needs no register and no enclosing cell.
    fn select(&self, scene: &Scene, condition: &Expr) -> Result<Plane>;

    /// [`Instruments::select`], in reading order.
    fn list(&self, scene: &Scene, condition: &Expr) -> Result<Vec<crate::base::geometry::Place>> {
        Ok(self.select(scene, condition)?.iter().collect())
    }

    /// A shortcut to how many cells meet `among`, and how many of those meet `body` too.
    fn tally(&self, _scene: &Scene, _among: &Expr, _body: &Expr) -> Option<Result<(usize, usize)>> {
        None
    }
}

pub struct Scene<'a> {
    pub problem: &'a Problem<'a>,
    pub instruments: &'a dyn Instruments,
    /// The tile at each place.
    pub tiles: Cow<'a, [TileId]>,
    /// By tile, how many cells hold it.
    pub counts: Vec<usize>,
    pub start: StartPick,
    /// What `{answer}` stands for, or in a `limit`, whether there is a solution.
    pub answer: Option<Value>,
    readings: [OnceCell<Reading>; MEASURES],
    pub(super) aggregates: RefCell<FxHashMap<usize, Value>>,
    /// Work that the instruments share between measures.
    pub workings: OnceCell<Box<dyn Any>>,
}

impl<'a> Scene<'a> {
    pub fn new(problem: &'a Problem<'a>, config: &Config, instruments: &'a dyn Instruments) -> Self {
        let mut tiles = Cow::Borrowed(problem.board.symbols());
        let mut counts = vec![0; problem.rules.tiles.len()];
        counts[..problem.board.counts.len()].copy_from_slice(&problem.board.counts);
        for &(cell, tile) in &config.changes {
            let replaced = std::mem::replace(&mut tiles.to_mut()[cell.index()], tile);
            counts[usize::from(replaced)] -= 1;
            counts[usize::from(tile)] += 1;
        }
        Self {
            problem,
            instruments,
            tiles,
            counts,
            start: config.start,
            answer: None,
            readings: Default::default(),
            aggregates: RefCell::default(),
            workings: OnceCell::new(),
        }
    }

    /// The tiles that some cell holds.
    pub fn present_tiles(&self) -> impl Iterator<Item = TileId> {
        self.counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(tile, _)| tile as TileId)
    }

    /// Takes a measurement, once.
    pub fn read(&self, measure: Measure) -> Result<&Reading> {
        let kept = &self.readings[measure as usize];
        if let Some(reading) = kept.get() {
            return Ok(reading);
        }
        let reading = self.instruments.measure(self, measure)?;
        Ok(kept.get_or_init(|| reading))
    }

    /// Keeps a reading that came as a by-product of another.
    pub fn record(&self, measure: Measure, reading: Reading) {
        self.readings[measure as usize].get_or_init(|| reading);
    }

    pub fn marked(&self, mark: Mark) -> Result<&Plane> {
        match self.read(mark.into())? {
            Reading::Cells(cells) => Ok(cells),
            _ => Err(misread(mark.into())),
        }
    }

    pub fn measured(&self, measure: Measure) -> Result<Value> {
        match self.read(measure)? {
            Reading::Value(value) => Ok(value.clone()),
            _ => Err(misread(measure)),
        }
    }

    /// A cheapest route; empty if there is none.
    pub fn best_route(&self) -> Result<&[State]> {
        match self.read(Measure::BestRoute)? {
            Reading::Route(states) => Ok(states),
            _ => Err(misread(Measure::BestRoute)),
        }
    }
}

fn misread(measure: Measure) -> Error {
    Error::Fault(format!("{measure:?} was read as something else"))
}

impl From<Mark> for Measure {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Lit => Self::Lit,
            Mark::Hit => Self::Hit,
            Mark::Visited => Self::Visited,
            Mark::OnBestRoute => Self::OnBestRoute,
        }
    }
}
