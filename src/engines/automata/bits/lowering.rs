//! Building the passes of one step: its circuit, and the layers that the circuit reads.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::guesses::{Guesses, Surprise};
use super::passes::{BitPass, Borrowed, Passes, all_cells, is_selectable};
use super::state::{BitState, NumberLayers, range_of};
use crate::algorithms::automata::{Bit, Circuit, Gates, LayerId, REACH, Sliced};
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::Heading;
use crate::engines::select::{select, tiles_meeting};
use crate::engines::{Attempt, Decline, planes, speculate};
use crate::language::rules::{Behaviour, Expr, Fingerprint, Needs, RIM, ThingId, ThingSet, Type};
use crate::meaning::{At, Scene};

pub const TOO_LARGE: Decline = Decline::because("a number is too large for a circuit");

/// So many rows down and columns right.
pub type Shift = [isize; 2];

/// The layers that are the same in every state, by what they stand for. All the steps share them.
#[derive(Default)]
pub struct Fixed {
    layers: FxHashMap<Fingerprint, NumberLayers>,
    /// For those that are clear nearly everywhere, the tiles that can see them.
    rare: FxHashMap<LayerId, Rc<[bool]>>,
}

pub struct BitLowering<'l, 'a> {
    pub scene: &'a Scene<'a>,
    pub state: &'l mut BitState,
    pub guesses: &'l mut Guesses,
    pub circuit: Circuit,
    pub passes: Passes,
    /// The values of the names that the current rule binds.
    pub bound: Vec<Sliced>,
    /// Each holds where its surprise happens.
    pub alarms: Vec<(Bit, Surprise)>,
    fixed: &'l mut Fixed,
    /// What the passes so far have worked out.
    stored: FxHashMap<Bit, LayerId>,
    worked_out: FxHashMap<Fingerprint, NumberLayers>,
    /// Bits that are false wherever the place so far away is off the board.
    confined: FxHashSet<(Bit, Shift)>,
}

impl<'l, 'a> BitLowering<'l, 'a> {
    pub fn new(scene: &'a Scene<'a>, state: &'l mut BitState, fixed: &'l mut Fixed, guesses: &'l mut Guesses) -> Self {
        let mut circuit = Circuit::default();
        let solids = scene.problem.rules.solid_things();
        let cells: Vec<Bit> = state.things.iter().map(|thing| circuit.load(thing.cells)).collect();
        for (one, other) in solids
            .iter()
            .flat_map(|one| solids.iter().take_while(move |&other| other < one).map(move |other| (one, other)))
        {
            circuit.exclude(cells[one.index()], cells[other.index()]);
        }
        let (passes, bound, alarms, stored, worked_out, confined) = Default::default();
        Self { scene, state, guesses, circuit, passes, bound, alarms, fixed, stored, worked_out, confined }
    }

    /// A layer that has the cells where a bit holds, by the time that the later passes run.
    pub fn store(&mut self, bit: Bit) -> LayerId {
        if let Some(layer) = self.circuit.as_layer(bit).or(self.stored.get(&bit).copied()) {
            return layer;
        }
        let layer = self.state.layers.add();
        self.passes.all.push(BitPass::Gates(Gates::new(&mut self.circuit, &[(layer, bit)])));
        self.stored.insert(bit, layer);
        layer
    }

    /// Whether the place so far away is a cell where a bit holds.
    pub fn shifted(&mut self, bit: Bit, by: Shift) -> Bit {
        if by == [0, 0] || bit == Bit::FALSE {
            return bit;
        }
        let hop = by.map(|far| far.clamp(-(REACH as isize), REACH as isize));
        let beyond = self.shifted(bit, [by[0] - hop[0], by[1] - hop[1]]);
        let on_board = match self.scene.problem.topology.wraps || self.circuit.as_layer(beyond).is_some() {
            true => beyond,
            false => {
                let board = self.circuit.load(LayerId::BOARD);
                self.circuit.and(beyond, board)
            }
        };
        let again = if self.stored.contains_key(&beyond) { None } else { self.circuit.moved(on_board, hop) };
        let moved = again.unwrap_or_else(|| {
            let layer = self.store(beyond);
            let stored = self.circuit.load(layer);
            self.circuit.moved(stored, hop).expect("a layer can be read within reach")
        });
        self.confined.insert((moved, by));
        moved
    }

    /// A number as it is so far away, which may be anything where that is off the board.
    pub fn shifted_number(&mut self, number: &Sliced, by: Shift) -> Sliced {
        Sliced { digits: number.digits.iter().map(|&digit| self.shifted(digit, by)).collect(), ..*number }
    }

    /// A number where the place so far away is a cell, and a constant where it is not.
    pub fn or_off_board(&mut self, number: Sliced, by: Shift, otherwise: i64) -> Sliced {
        if number.low == otherwise && number.digits.iter().all(|&digit| self.confined.contains(&(digit, by))) {
            return number;
        }
        let is_cell = self.shifted(Bit::TRUE, by);
        self.circuit.choose(is_cell, &number, &Sliced::constant(otherwise))
    }

    /// Adds passes only the first time that it is given a key.
    pub fn once(&mut self, key: Fingerprint, add: impl FnOnce(&mut Self) -> Attempt<NumberLayers>) -> Attempt<Sliced> {
        let layers = match self.worked_out.get(&key) {
            Some(known) => known.clone(),
            None => add(self)?,
        };
        self.worked_out.insert(key, layers.clone());
        Ok(self.load(&layers))
    }

    fn load(&mut self, NumberLayers { low, high, digits }: &NumberLayers) -> Sliced {
        Sliced { low: *low, high: *high, digits: digits.iter().map(|&layer| self.circuit.load(layer)).collect() }
    }

    pub fn is_there(&mut self, things: ThingSet) -> Bit {
        things.iter().fold(Bit::FALSE, |any, thing| {
            let own = self.circuit.load(self.state.things[thing.index()].cells);
            self.circuit.or(any, own)
        })
    }

    /// It means nothing where the thing is not.
    pub fn value_of(&mut self, thing: ThingId) -> Sliced {
        self.load(&self.state.things[thing.index()].value.clone())
    }

    fn fixed_layer(&mut self, key: Fingerprint, cells: impl FnOnce() -> Attempt<Plane>) -> Attempt<LayerId> {
        if !self.fixed.layers.contains_key(&key) {
            let layers = NumberLayers::new(&mut self.state.layers, (0, 1))?;
            self.state.layers.fill(layers.digits[0], &cells()?)?;
            let near = self.state.layers.tiles_near_if_rare(layers.digits[0]);
            self.fixed.rare.extend(near.map(|tiles| (layers.digits[0], tiles)));
            self.fixed.layers.insert(key, layers);
        }
        let layer = self.fixed.layers[&key].digits[0];
        self.fixed.rare.get(&layer).into_iter().for_each(|tiles| self.circuit.mark_as_rare(layer, Rc::clone(tiles)));
        Ok(layer)
    }

    fn tiles(&mut self, tiles: ByteSet) -> Attempt<Bit> {
        let scene = self.scene;
        let present = || scene.present_tiles().filter(|&tile| tile != RIM);
        let tiles: ByteSet = present().filter(|&tile| tiles.contains(tile)).collect();
        if tiles == ByteSet::default() || tiles == present().collect() {
            return Ok(Bit::constant(tiles != ByteSet::default()));
        }
        let layer = self.fixed_layer(Fingerprint::of(tiles), || Ok(Plane::matching(&scene.tiles, &tiles)))?;
        Ok(self.circuit.load(layer))
    }

    /// The cells whose ground behaves in some way.
    pub fn ground(&mut self, is_wanted: impl Fn(&Behaviour) -> bool) -> Attempt<Bit> {
        let rules = self.scene.problem.rules;
        self.tiles(self.scene.present_tiles().filter(|&tile| is_wanted(&rules.piece(tile).behaviour)).collect())
    }

    /// Whether the place so far away, which is within reach, is on the rim.
    pub fn is_rim(&mut self, by: Shift) -> Attempt<Bit> {
        let topology = self.scene.problem.topology;
        let rim = || Ok(Plane::of(topology.shape, &topology.rim().collect::<Vec<_>>()));
        let layer = self.fixed_layer(Fingerprint::of("rim"), rim)?;
        let own = self.circuit.load(layer);
        Ok(self.circuit.moved(own, by).ok_or(TOO_LARGE)?)
    }

    /// An expression about the cell that is the same in every state.
    pub fn fixed_value(&mut self, expr: &Expr, heading: Option<Heading>) -> Attempt<Sliced> {
        let (scene, key) = (self.scene, Fingerprint::of((expr, heading)));
        if is_selectable(scene, expr) {
            if let Some(tiles) = tiles_meeting(scene, expr) {
                return self.tiles(tiles).map(Sliced::of);
            }
            self.fixed_layer(key, || speculate(select(scene, expr)))?;
        } else if !self.fixed.layers.contains_key(&key) {
            let numbers = planes::tabulate(scene, expr, At { heading, ..At::NOWHERE })?;
            let layers = NumberLayers::new(&mut self.state.layers, range_of(&numbers))?;
            layers.fill(&mut self.state.layers, &all_cells(scene), &numbers)?;
            self.fixed.layers.insert(key, layers);
        }
        Ok(self.load(&self.fixed.layers[&key].clone()))
    }

    /// An expression that the planes engine works out afresh in each state.
    pub fn borrowed_value(&mut self, expr: &Expr, heading: Option<Heading>) -> Attempt<Sliced> {
        let scene = self.scene;
        self.once(Fingerprint::of((expr, heading)), |this| {
            let range = match scene.problem.puzzle.sort_of(expr) {
                Type::Condition => (0, 1),
                Type::Heading => (0, 8),
                _ => this.guesses.range(Borrowed::guessed(expr), || (0, 15)),
            };
            let value = NumberLayers::new(&mut this.state.layers, range)?;
            let everywhere = || this.fixed_layer(Fingerprint::of("cells"), || Ok(all_cells(scene)));
            let everywhere = (!expr.needs().any(Needs::CELL)).then(everywhere).transpose()?;
            this.passes.all.push(BitPass::Borrowed(Borrowed {
                expr: expr.clone(),
                heading,
                value: value.clone(),
                everywhere,
            }));
            Ok(value)
        })
    }
}
