//! Numbering the values of a key from 1, so that each has a slot. Slot 0 is for a value that was never met.

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::graph::{NodeId, OpGraph};
use super::source::{ByIdentity, PlaneSource};

#[derive(Clone)]
pub enum KeySlots {
    /// The key is the slot, as the number of a region is.
    Labels,
    /// A slot for every value within some bounds.
    Dense(Bounds),
    Sparse(ByIdentity<FxHashMap<i64, u32>>),
}

pub struct KeyNumbering {
    bounds: Bounds,
    /// `None` where the bounds are close enough for a slot to be an offset.
    met: Option<FxHashMap<i64, u32>>,
}

impl KeyNumbering {
    /// For the keys of so many places.
    pub fn new(bounds: Bounds, places: usize) -> Self {
        let is_dense = bounds.size().is_some_and(|size| size <= 2 * places as i64 + 512);
        Self { bounds, met: (!is_dense).then(FxHashMap::default) }
    }

    /// How many slots there are so far, with slot 0.
    pub fn count(&self) -> usize {
        1 + self.met.as_ref().map_or_else(|| (self.bounds.high - self.bounds.low + 1) as usize, FxHashMap::len)
    }

    #[inline]
    pub fn slot(&mut self, key: i64) -> usize {
        match &mut self.met {
            None => (key - self.bounds.low) as usize + 1,
            Some(met) => {
                let next = met.len() as u32 + 1;
                *met.entry(key).or_insert(next) as usize
            }
        }
    }

    pub fn finish(self) -> KeySlots {
        self.met.map_or(KeySlots::Dense(self.bounds), |met| KeySlots::Sparse(ByIdentity::new(met)))
    }
}

impl KeySlots {
    pub fn of(&self, key: NodeId, graph: &mut OpGraph) -> NodeId {
        match self {
            Self::Labels => key,
            Self::Sparse(met) => graph.gather(PlaneSource::Map(met.clone()), key, Bounds::finite(0, met.len() as i64)),
            Self::Dense(bounds) => {
                let (is_within, offset) = offset_within(key, *bounds, graph);
                let slot = graph.plus(offset, 1);
                graph.only_if(is_within, slot, 0)
            }
        }
    }
}

/// Whether a number is within finite bounds, and how far above the low one it then is.
pub fn offset_within(number: NodeId, bounds: Bounds, graph: &mut OpGraph) -> (NodeId, NodeId) {
    let near = graph.clamp(number, bounds);
    (graph.equal(near, number), graph.with_constant(near, crate::language::rules::Arithmetic::Subtract, bounds.low))
}
