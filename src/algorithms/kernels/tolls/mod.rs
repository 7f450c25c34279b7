//! Routes on a board where each move has a cost of its own on each cell, as among heights or prices.
//!
//! A *node* is a place and a mode. Every node of one mode has the same few moves, so the graph is just an array of costs.
//! [`folds`] takes all routes at once where none can come round again, and [`cheapest`] is Dijkstra's algorithm.

mod cheapest;
mod folds;

pub use self::cheapest::TollWeight;
pub use self::folds::RouteFold;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;

/// The most places times modes, or times moves.
pub const MAX_TOLLS: usize = 1 << 27;

#[derive(Clone, Copy)]
pub struct TolledMove {
    /// The modes before and after.
    pub modes: [usize; 2],
    /// What it adds to a place's index.
    pub offset: isize,
}

pub struct TollGraph<'a> {
    shape: Shape,
    watch: &'a Watch,
    /// A node is its mode, below a place's index shifted by this much.
    mode_bits: u32,
    /// By move, what it adds to a node.
    steps: Vec<u32>,
    /// By mode, its first move, and lastly where they all end.
    first_moves: Vec<usize>,
    /// By place and move, one more than the cost, or 0 where the move cannot be made.
    tolls: Buffer<u32>,
    /// A bit for each node that finishes. None of those has a move.
    finishes: Vec<u64>,
    /// Each with its cost.
    starts: Vec<(u32, u32)>,
    /// Whether a node that has no move finishes.
    pub finishes_if_stuck: bool,
}

impl<'a> TollGraph<'a> {
    /// The moves are in order of the mode before. `tolls` is by place and move: one more than the cost, or 0.
    pub fn new(shape: Shape, modes: usize, moves: &[TolledMove], tolls: Buffer<u32>, watch: &'a Watch) -> Self {
        let mode_bits = modes.next_power_of_two().ilog2();
        let step =
            |one: &TolledMove| ((one.offset << mode_bits) + one.modes[1] as isize - one.modes[0] as isize) as u32;
        Self {
            shape,
            watch,
            mode_bits,
            steps: moves.iter().map(step).collect(),
            first_moves: (0..=1 << mode_bits).map(|mode| moves.partition_point(|one| one.modes[0] < mode)).collect(),
            tolls,
            finishes: vec![0; (shape.place_count() << mode_bits).div_ceil(64)],
            starts: Vec::new(),
            finishes_if_stuck: false,
        }
    }

    pub fn add_start(&mut self, place: Place, mode: usize, cost: u32) {
        self.starts.push((self.node(place, mode), cost));
    }

    pub fn add_finish(&mut self, place: Place, mode: usize) {
        let (node, row) = (self.node(place, mode) as usize, place.index() * self.steps.len());
        self.finishes[node / 64] |= 1 << (node % 64);
        self.tolls[row + self.first_moves[mode]..row + self.first_moves[mode + 1]].fill(0);
    }

    fn node(&self, place: Place, mode: usize) -> u32 {
        place.0 << self.mode_bits | mode as u32
    }

    fn place(&self, node: u32) -> Place {
        Place(node >> self.mode_bits)
    }

    /// A zero for each node.
    fn by_node<T: bytemuck::Pod>(&self) -> Result<Buffer<T>> {
        let nodes = self.shape.place_count() << self.mode_bits;
        self.watch.afford(nodes * size_of::<T>())?;
        Buffer::zeroed(nodes)
    }

    /// Each move of a node's mode, as the node that it leads to and its toll. With a toll of 0, that may be no node at all.
    #[inline(always)]
    fn moves(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        let mode = (node & ((1 << self.mode_bits) - 1)) as usize;
        let own = self.first_moves[mode]..self.first_moves[mode + 1];
        let tolls = &self.tolls[self.place(node).index() * self.steps.len() + own.start..][..own.len()];
        self.steps[own].iter().zip(tolls).map(move |(&step, &toll)| (node.wrapping_add(step), toll))
    }

    #[inline(always)]
    fn is_finish(&self, node: u32) -> bool {
        match self.finishes_if_stuck {
            true => self.moves(node).fold(0, |all, (_, toll)| all | toll) == 0,
            false => self.finishes[node as usize / 64] >> (node % 64) & 1 == 1,
        }
    }
}
