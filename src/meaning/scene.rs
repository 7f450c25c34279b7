//! A problem under one configuration, with whatever has been measured on it.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::things::{Holdings, Situation, ThingPlanes};
use super::{At, Config, Problem, StartPick, State};
use crate::base::bits::{Numbers, Plane};
use crate::base::error::{Error, Result};
use crate::language::rules::{Expr, Fingerprint, Measure, Places, TileId, Value, overflow};

/// What a measure comes to. Its row's subject says which of these it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Never a place on the rim.
    Cells(Plane),
    /// A cell with no number reads `infinite`.
    Numbers(Numbers),
    /// A count of routes is always [`Value::Big`] or infinite.
    Value(Value),
    /// Every state of a cheapest route; empty if there is none. Of all cheapest routes it has the
    /// first start ([`Scene::start_states`]), and of those the first finish (by
    /// [`Problem::place_order`], then heading). The way between them is left open.
    Route(Vec<State>),
    /// In no particular order.
    States(Vec<State>),
    /// In a spec with actions. A route's are in order, and others in no particular one.
    Situations(Vec<Arc<Situation>>),
    /// One state of things, and its list once that has been asked for.
    Planes(Arc<ThingPlanes>, OnceLock<Arc<Situation>>),
}

/// Where a long text may go piece by piece while the rest is being made, once only a stop can cut it short.
pub type EarlyText<'a> = Option<&'a dyn Fn(String) -> Result<()>>;

/// What takes a scene's measurements.
pub trait Instruments: Sync {
    fn measure(&self, scene: &Scene, measure: Measure) -> Result<Reading>;

    /// The cells that meet a condition, which needs no register and no enclosing cell.
    fn select(&self, scene: &Scene, condition: &Expr) -> Result<Plane>;

    /// [`Instruments::select`], in reading order.
    fn list(&self, scene: &Scene, condition: &Expr) -> Result<Vec<crate::base::geometry::Place>> {
        Ok(self.select(scene, condition)?.iter().collect())
    }

    /// The cells of one item after `jump to` or `from`, perhaps with the one that is left.
    fn far_cells(&self, scene: &Scene, item: &Places, from: &At) -> Result<Vec<crate::base::geometry::Place>> {
        scene.scan_for(item, from)
    }

    /// A shortcut to the value of a function over cells, or of a connection.
    fn evaluate(&self, _scene: &Scene, _expr: &Expr, _at: At) -> Option<Result<Value>> {
        None
    }

    /// A shortcut to what `{board: E}` prints, with this gap between the cells of a row.
    /// It may hand the first of the text to `early`, and then gives only the rest.
    fn print_cells(&self, _scene: &Scene, _expr: &Expr, _gap: &str, _early: EarlyText) -> Result<Option<String>> {
        Ok(None)
    }

    /// A shortcut to the value of a number at every cell. Where it is infinite, the cell has none.
    fn number_cells(&self, _scene: &Scene, _expr: &Expr) -> Result<Option<Numbers>> {
        Ok(None)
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
    /// As in [`Config::chosen`].
    pub chosen: Arc<[Numbers]>,
    /// What `{answer}` stands for, or in a `limit`, whether there is a solution.
    pub answer: Option<Value>,
    pub holdings: Holdings,
    readings: [OnceCell<Reading>; Measure::ALL.len()],
    kept: RefCell<FxHashMap<(TypeId, Fingerprint), Rc<dyn Any>>>,
}

impl<'a> Scene<'a> {
    pub fn new(problem: &'a Problem<'a>, config: &Config, instruments: &'a dyn Instruments) -> Self {
        let mut tiles = Cow::Borrowed(problem.board.symbols());
        let mut counts = vec![0; problem.rules.tiles.len()];
        counts[..problem.board.counts.len()].copy_from_slice(&problem.board.counts);
        let changed = if config.changes.is_empty() { &mut [] } else { &mut tiles.to_mut()[..] };
        for &(cell, tile) in &config.changes {
            let replaced = std::mem::replace(&mut changed[cell.index()], tile);
            counts[usize::from(replaced)] -= 1;
            counts[usize::from(tile)] += 1;
        }
        Self {
            problem,
            instruments,
            tiles,
            counts,
            start: config.start,
            chosen: Arc::clone(&config.chosen),
            answer: None,
            holdings: Holdings::default(),
            readings: Default::default(),
            kept: RefCell::default(),
        }
    }

    /// This configuration, in another state of its things.
    pub fn in_situation(&'a self, situation: Arc<Situation>, instruments: &'a dyn Instruments) -> Self {
        self.with_holdings(Holdings::of(situation), instruments)
    }

    /// [`Scene::in_situation`], for a state with no joined thing and no stacked mark.
    pub fn in_planes(&'a self, planes: Arc<ThingPlanes>) -> Self {
        self.with_holdings(Holdings::of_planes(planes), self.instruments)
    }

    fn with_holdings(&'a self, holdings: Holdings, instruments: &'a dyn Instruments) -> Self {
        Self {
            problem: self.problem,
            instruments,
            tiles: Cow::Borrowed(&self.tiles),
            counts: self.counts.clone(),
            start: self.start,
            chosen: Arc::clone(&self.chosen),
            answer: self.answer.clone(),
            holdings,
            readings: Default::default(),
            kept: RefCell::default(),
        }
    }

    /// The tiles that some cell holds.
    pub fn present_tiles(&self) -> impl Iterator<Item = TileId> {
        self.counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(tile, _)| tile as TileId)
    }

    /// Those of the [`Scene::present_tiles`] that do not block.
    pub fn ground_tiles(&self) -> impl Iterator<Item = TileId> {
        self.present_tiles().filter(|&tile| !self.problem.rules.piece(tile).blocks())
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

    /// A reading that has been taken already.
    pub fn known(&self, measure: Measure) -> Option<&Reading> {
        self.readings[measure as usize].get()
    }

    /// Keeps a reading that came as a by-product of another.
    pub fn record(&self, measure: Measure, reading: Reading) {
        self.readings[measure as usize].get_or_init(|| reading);
    }

    /// Works something out once for this scene. There is one `T` for each fingerprint.
    pub fn keep<T: Any>(&self, id: Fingerprint, work: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        let key = (TypeId::of::<T>(), id);
        let known = self.kept.borrow().get(&key).cloned();
        if let Some(Ok(known)) = known.map(Rc::downcast) {
            return Ok(known);
        }
        let made = Rc::new(work()?);
        self.kept.borrow_mut().insert(key, made.clone());
        Ok(made)
    }

    /// The reading of a measure that is a number. `None` is infinite, and a number beyond 64 bits is an error.
    pub(super) fn number_reading(&self, number: Option<impl TryInto<i64>>) -> Result<Reading> {
        let Some(number) = number else { return Ok(Reading::Value(Value::Infinite)) };
        let number = number.try_into().map_err(|_| overflow(self.problem.goal.span))?;
        Ok(Reading::Value(Value::Int(number)))
    }

    pub fn marked(&self, measure: Measure) -> Result<&Plane> {
        match self.read(measure)? {
            Reading::Cells(cells) => Ok(cells),
            _ => Err(misread(measure)),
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
        self.states(Measure::BestRoute)
    }

    pub fn states(&self, measure: Measure) -> Result<&[State]> {
        match self.read(measure)? {
            Reading::Route(states) | Reading::States(states) => Ok(states),
            _ => Err(misread(measure)),
        }
    }
}

fn misread(measure: Measure) -> Error {
    Error::Fault(format!("{measure:?} was read as something else"))
}
