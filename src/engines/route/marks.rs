//! What a search remembers about each node.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Node};
use super::dominance::Dominance;
use crate::algorithms::search::{Id, Numbering};
use crate::base::error::Result;
use crate::meaning::{Problem, count_state};

/// Past this many bytes, the modes are many and so most likely sparse.
const MAX_DENSE_BYTES: usize = 1 << 29;

/// Lists of numbers that start as zeros. The first lists to be written are arrays, and the rest share a hash map.
struct ZeroedLists<'a> {
    problem: &'a Problem<'a>,
    length: usize,
    /// Each is empty until it is written.
    dense: Vec<Vec<u32>>,
    dense_bytes: usize,
    sparse: FxHashMap<(u32, u32), u32>,
}

impl<'a> ZeroedLists<'a> {
    fn new(problem: &'a Problem<'a>, length: usize) -> Self {
        Self { problem, length, dense: Vec::new(), dense_bytes: 0, sparse: FxHashMap::default() }
    }

    #[inline(always)]
    fn get(&self, list: usize, index: usize) -> u32 {
        match self.dense.get(list).and_then(|numbers| numbers.get(index)) {
            Some(&number) => number,
            None => self.get_sparse(list, index),
        }
    }

    #[inline(never)]
    fn get_sparse(&self, list: usize, index: usize) -> u32 {
        self.sparse.get(&(list as u32, index as u32)).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn entry(&mut self, list: usize, index: usize) -> Result<&mut u32> {
        match self.dense.get(list).is_none_or(Vec::is_empty) {
            true => self.new_entry(list, index),
            false => Ok(&mut self.dense[list][index]),
        }
    }

    #[inline(never)]
    fn new_entry(&mut self, list: usize, index: usize) -> Result<&mut u32> {
        if self.dense_bytes > MAX_DENSE_BYTES {
            return Ok(self.sparse.entry((list as u32, index as u32)).or_default());
        }
        let bytes = self.length * size_of::<u32>();
        self.problem.watch.afford(bytes)?;
        self.dense_bytes += bytes + size_of::<[Vec<u32>; 8]>();
        self.dense.resize_with(self.dense.len().max(list + 1), Vec::new);
        self.dense[list] = vec![0; self.length];
        Ok(&mut self.dense[list][index])
    }
}

/// The settled nodes: a bit for each, or else the best settled value of a register that dominates.
pub struct Settled<'a> {
    lists: ZeroedLists<'a>,
    pub dominance: Option<Dominance>,
    /// With dominance: a number for each value of the other registers but 0, which is its own.
    others: FxHashMap<u64, usize>,
}

impl<'a> Settled<'a> {
    pub fn new(problem: &'a Problem<'a>, dominance: Option<Dominance>) -> Self {
        let length = problem.shape.place_count().div_ceil(if dominance.is_some() { 1 } else { 32 });
        Self { lists: ZeroedLists::new(problem, length), dominance, others: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn contains(&self, automaton: &Automaton, node @ Node { place, mode }: Node) -> bool {
        match self.dominance {
            Some(dominance) => {
                self.best_merit(dominance, automaton, node) >= dominance.merit(automaton.registers(mode))
            }
            None => self.lists.get(mode.index(), place.index() / 32) >> (place.0 % 32) & 1 == 1,
        }
    }

    /// Whether a better node than this one is settled.
    #[inline(always)]
    pub fn outdoes(&self, automaton: &Automaton, node: Node) -> bool {
        let merit = |dominance: Dominance| dominance.merit(automaton.registers(node.mode));
        self.dominance.is_some_and(|dominance| self.best_merit(dominance, automaton, node) > merit(dominance))
    }

    /// Of the settled nodes that differ from one only in the register that dominates. It is 0 if there is none.
    #[inline(always)]
    fn best_merit(&self, dominance: Dominance, automaton: &Automaton, Node { place, mode }: Node) -> u32 {
        let group = match dominance.others(automaton.registers(mode)) {
            0 => Some(0),
            others => self.others.get(&others).copied(),
        };
        group.map_or(0, |group| self.lists.get(8 * group + mode.index() % 8, place.index()))
    }

    /// Where the only register dominates: by heading, each place's best merit. A heading with no node has no list yet.
    pub fn merits(&mut self) -> [&mut [u32]; 8] {
        let mut lists = self.lists.dense.iter_mut();
        std::array::from_fn(|_| lists.next().map_or(&mut [][..], |list| list))
    }

    #[inline(always)]
    pub fn insert(&mut self, automaton: &Automaton, Node { place, mode }: Node) -> Result<()> {
        let Some(dominance) = self.dominance else {
            *self.lists.entry(mode.index(), place.index() / 32)? |= 1 << (place.0 % 32);
            return Ok(());
        };
        let (registers, next) = (automaton.registers(mode), self.others.len() + 1);
        let group = match dominance.others(registers) {
            0 => 0,
            others => *self.others.entry(others).or_insert(next),
        };
        let best = self.lists.entry(8 * group + mode.index() % 8, place.index())?;
        *best = dominance.merit(registers).max(*best);
        Ok(())
    }
}

/// Numbers nodes from 0, in the order that they are met.
pub struct NodeNumbers<'a> {
    /// By mode and place, one more than the node's number.
    lists: ZeroedLists<'a>,
    nodes: Vec<Node>,
}

impl<'a> NodeNumbers<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self { lists: ZeroedLists::new(problem, problem.shape.place_count()), nodes: Vec::new() }
    }

    pub fn get(&self, node: Node) -> Option<Id> {
        self.lists.get(node.mode.index(), node.place.index()).checked_sub(1)
    }
}

impl Numbering<Node> for NodeNumbers<'_> {
    #[inline(always)]
    fn number(&mut self, node: Node) -> Result<Id> {
        let problem = self.lists.problem;
        let number = self.lists.entry(node.mode.index(), node.place.index())?;
        if *number == 0 {
            count_state(problem, &mut self.nodes.len())?;
            self.nodes.push(node);
            *number = self.nodes.len() as u32;
        }
        Ok(*number - 1)
    }

    #[inline(always)]
    fn state(&self, id: Id) -> Node {
        self.nodes[id as usize]
    }
}
