//! A state of things as layers for the circuits, and as planes for everything else. Each is made from the other
//! only when it is needed.

use std::rc::Rc;
use std::sync::Arc;

use super::guesses::{Guessed, Guesses};
use super::lowering::TOO_LARGE;
use crate::algorithms::automata::{Layer, LayerId, Layers, Sliced};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::language::rules::{Atom, Carries, Expr, ThingAtom, ThingId, ThingSet};
use crate::meaning::things::ThingPlanes;
use crate::meaning::{Registers, Scene};

/// A number for each cell: `low` more than what the digits spell, and at most `high`.
#[derive(Clone)]
pub struct NumberLayers {
    pub low: i64,
    pub high: i64,
    pub digits: Vec<LayerId>,
}

#[derive(Clone)]
pub struct ThingLayers {
    pub cells: LayerId,
    /// The digits are clear where the thing is not.
    pub value: NumberLayers,
}

pub struct BitState {
    pub layers: Layers,
    pub things: Vec<ThingLayers>,
    pub registers: Registers,
    /// `None` once the layers have moved on.
    planes: Option<Arc<ThingPlanes>>,
    /// The things whose layers lag behind the planes.
    lagging: ThingSet,
}

impl NumberLayers {
    pub fn new(layers: &mut Layers, (low, high): (i64, i64)) -> Attempt<Self> {
        if low < -Sliced::LARGEST || high > Sliced::LARGEST {
            return Err(TOO_LARGE.into());
        }
        Ok(Self { low, high, digits: (0..Sliced::width(low, high)).map(|_| layers.add()).collect() })
    }

    /// Gives some cells the numbers that a list has by place, which are in range. The others get `low`.
    pub fn fill(&self, layers: &mut Layers, cells: &Plane, numbers: &[i64]) -> Result<()> {
        for (digit, &layer) in self.digits.iter().enumerate() {
            let mut plane = cells.clone();
            for (at, word) in plane.words_mut().iter_mut().enumerate().filter(|(_, word)| **word != 0) {
                let digit_of = |number: i64| ((number - self.low) >> digit & 1) as u64;
                *word &= match numbers.get(64 * at..) {
                    Some(own @ [_, ..]) => {
                        own.iter().take(64).enumerate().fold(0, |bits, (bit, &one)| bits | digit_of(one) << bit)
                    }
                    _ => digit_of(0).wrapping_neg(),
                };
            }
            layers.fill(layer, &plane)?;
        }
        Ok(())
    }

    /// By place, the numbers of some cells.
    fn numbers(&self, layers: &Layers, cells: &Plane) -> Vec<i64> {
        let mut numbers = vec![0; if self.digits.is_empty() { 0 } else { 64 * cells.words().len() }];
        let mut add = |amount: i64, cells: &Plane| cells.iter().for_each(|cell: Place| numbers[cell.index()] += amount);
        if self.low != 0 {
            add(self.low, cells);
        }
        self.digits.iter().enumerate().for_each(|(digit, &layer)| add(1 << digit, &layers.plane(layer)));
        numbers
    }
}

/// The least and the greatest of some numbers and 0.
pub fn range_of(numbers: &[i64]) -> (i64, i64) {
    numbers.iter().fold((0, 0), |(low, high), &number| (low.min(number), high.max(number)))
}

impl BitState {
    pub fn new(scene: &Scene, guesses: &mut Guesses) -> Attempt<Self> {
        let (topology, first) = (scene.problem.topology, scene.thing_planes()?);
        let (mut layers, mut things, mut lagging) = (Layers::new(topology.shape, topology.wraps)?, Vec::new(), 0);
        for (index, thing) in scene.problem.rules.things.iter().enumerate() {
            let at_first = || if thing.carries == Carries::Heading { (0, 8) } else { range_of(&first.values[index]) };
            let range = guesses.range(Guessed::ValueOf(ThingId(index as u8)), at_first);
            things.push(ThingLayers { cells: layers.add(), value: NumberLayers::new(&mut layers, range)? });
            lagging |= 1 << index;
        }
        let (registers, planes) = (first.registers, Some(Arc::clone(first)));
        Ok(Self { layers, things, registers, planes, lagging: ThingSet(lagging) })
    }

    pub fn has_values(&self, thing: ThingId) -> bool {
        !self.things[thing.index()].value.digits.is_empty()
    }

    /// Brings the layers up to date.
    pub fn catch_up(&mut self) -> Result<()> {
        let Some(planes) = &self.planes else { return Ok(()) };
        for thing in std::mem::take(&mut self.lagging).iter().map(ThingId::index) {
            let (ThingLayers { cells, value }, own) = (&self.things[thing], &planes.cells[thing]);
            self.layers.fill(*cells, own)?;
            value.fill(&mut self.layers, own, &planes.values[thing])?;
        }
        Ok(())
    }

    /// To be called once the layers have changed.
    pub fn forget_planes(&mut self) {
        self.planes = None;
    }

    fn own_ids(&self) -> impl Iterator<Item = LayerId> {
        self.things.iter().flat_map(|thing| std::iter::once(&thing.cells).chain(&thing.value.digits)).copied()
    }

    /// The layers that hold the state.
    pub fn own_layers(&mut self) -> Result<Vec<Rc<Layer>>> {
        self.catch_up()?;
        Ok(self.own_ids().map(|id| Rc::clone(&self.layers[id])).collect())
    }

    /// Goes back to earlier layers. The passes may have moved on from those, so none may run afterwards.
    pub fn restore(&mut self, registers: Registers, layers: &[Rc<Layer>]) {
        let ids: Vec<LayerId> = self.own_ids().collect();
        ids.into_iter().zip(layers).for_each(|(id, layer)| self.layers.put(id, Rc::clone(layer)));
        (self.registers, self.planes, self.lagging) = (registers, None, ThingSet(0));
    }

    pub fn planes(&mut self) -> &Arc<ThingPlanes> {
        let planes = self.planes.take().unwrap_or_else(|| self.made_planes(true));
        self.planes.insert(planes)
    }

    pub fn take_planes(&mut self) -> Arc<ThingPlanes> {
        self.planes.take().unwrap_or_else(|| self.made_planes(true))
    }

    /// Planes that may lack what an expression does not read.
    pub fn planes_for(&mut self, expr: &Expr) -> Arc<ThingPlanes> {
        let is_value = &mut |atom| matches!(atom, Atom::Thing(ThingAtom::Value(..) | ThingAtom::Values(..)));
        let has_no_values = self.things.iter().all(|thing| thing.value.digits.is_empty());
        match self.planes.is_some() || has_no_values || expr.any_atom(is_value) {
            true => Arc::clone(self.planes()),
            false => self.made_planes(false),
        }
    }

    fn made_planes(&self, with_values: bool) -> Arc<ThingPlanes> {
        let cells: Vec<Plane> = self.things.iter().map(|thing| self.layers.plane(thing.cells)).collect();
        let values = |(thing, cells): (&ThingLayers, _)| {
            if with_values { thing.value.numbers(&self.layers, cells) } else { Vec::new() }
        };
        let values = self.things.iter().zip(&cells).map(values).collect();
        Arc::new(ThingPlanes { cells, values, registers: self.registers, clock: 0, stacked: ThingSet(0) })
    }

    /// Puts a thing that has no values on other cells.
    pub fn replace(&mut self, thing: ThingId, cells: Plane) {
        let mut planes = self.take_planes();
        Arc::make_mut(&mut planes).cells[thing.index()] = cells;
        (self.planes, self.lagging.0) = (Some(planes), self.lagging.0 | ThingSet::only(thing).0);
    }
}
