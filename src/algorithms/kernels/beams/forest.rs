//! The paths from all states at once, for a traveller that never forks.
//!
//! Each state has at most one successor. Cut one move of each cycle, and the states form a forest
//! in which a path leads to the root. Numbered in preorder, one state lies on the path from another
//! exactly when its subtree's range holds the other's number: a test that takes constant time.
//!
//! A node stands for a *run*: states in a straight line, each a move of cost 1 from the next. Runs
//! are cut wherever another path joins, so a path through a run takes in the rest of it.

use std::hint::select_unpredictable;

use super::graph::{NextMove, PoseGraph};
use super::pose::Pose;
use super::table::total;
use super::walk::Fate;
use crate::base::bits::{Buffer, ByteSet, Plane, scan};
use crate::base::error::Result;
use crate::base::geometry::{Heading, RIM};

/// A run, as a node of the forest.
#[derive(Clone, Copy, Default)]
struct Segment {
    last: Pose,
    /// The preorder numbers of its subtree start at `number`, its own.
    number: u32,
    size: u32,
    /// An index into [`PathForest::roots`].
    root: u32,
    /// The cost from its last state to the last state of its root.
    depth: u64,
}

/// The last state of a root, and the move from there.
type Root = (Pose, NextMove);

pub struct PathForest {
    /// By heading and place, the run that holds a state. Run 0 is a placeholder.
    run_at: [Buffer<u32>; 8],
    runs: Vec<Segment>,
    roots: Vec<Root>,
    /// By heading, the distance between the places of two states of a run.
    strides: [u32; 8],
}

/// A state, located in the forest.
#[derive(Clone, Copy)]
pub struct ForestSpot {
    pub pose: Pose,
    /// The high half is its run's number, and the low half its distance from that run's end. So keys fall along a path.
    key: u64,
    /// The states that lead here have keys from `key` up to, but not including, this.
    limit: u64,
    run: u32,
}

impl PathForest {
    pub fn new(graph: &PoseGraph) -> Result<Self> {
        graph.watch.afford(4 * graph.tiles.len() * graph.compass.len())?;
        let ends = run_ends(graph)?;
        let run_count = 1 + ends.iter().map(|(_, plane)| plane.count()).sum::<usize>();
        graph.watch.afford(40 * run_count)?;
        let mut forest = Self {
            run_at: std::array::from_fn(|_| Buffer::modest(0)),
            runs: Vec::with_capacity(run_count),
            roots: Vec::new(),
            strides: std::array::from_fn(|index| graph.offset(Heading::from_index(index)).unsigned_abs() as u32),
        };
        forest.runs.push(Segment::default());
        for (heading, plane) in ends {
            graph.watch.check()?;
            let mut run_at = Buffer::zeroed(graph.tiles.len())?;
            for place in plane.iter() {
                run_at[place.index()] = forest.runs.len() as u32;
                forest.runs.push(Segment { last: Pose::new(place, heading), size: 1, ..Segment::default() });
            }
            // A state that does not end a run has the run of the state ahead.
            scan(&mut run_at, graph.tiles, graph.offset(heading), |ahead, own, _| {
                *own = select_unpredictable(*own == 0, ahead, *own);
                *own
            });
            forest.run_at[heading.index()] = run_at;
        }
        forest.number(graph)?;
        Ok(forest)
    }

    /// Links the runs, and numbers them.
    fn number(&mut self, graph: &PoseGraph) -> Result<()> {
        let mut parents = vec![0; self.runs.len()];
        for (run, parent) in parents.iter_mut().enumerate().skip(1) {
            graph.watch.tick()?;
            if let NextMove::To(next, cost) = graph.step(self.runs[run].last) {
                let next = self.locate(next);
                *parent = next.run;
                self.runs[run].depth = cost + self.rest_of_run(next);
            }
        }
        let order = leaves_first(&mut parents);
        for &run in &order {
            self.runs[parents[run as usize] as usize].size += self.runs[run as usize].size;
        }
        // By run, the first number that none of its children has taken.
        let mut free = vec![1; self.runs.len()];
        for run in order.into_iter().rev().map(|run| run as usize) {
            let (parent, own) = (parents[run] as usize, self.runs[run]);
            let (root, depth) = if parent == 0 {
                self.roots.push((own.last, graph.step(own.last)));
                (self.roots.len() as u32 - 1, 0)
            } else {
                (self.runs[parent].root, self.runs[parent].depth + own.depth)
            };
            self.runs[run] = Segment { number: free[parent], root, depth, ..own };
            free[run] = free[parent] + 1;
            free[parent] += own.size;
        }
        Ok(())
    }

    /// Finds a state, which must not be on a blocking cell.
    #[inline(always)]
    pub fn locate(&self, pose: Pose) -> ForestSpot {
        let index = self.run_at[pose.heading().index()][pose.place().index()];
        let run = &self.runs[index as usize];
        let key = u64::from(run.number) << 32 | u64::from(run.last.place().0.abs_diff(pose.place().0));
        ForestSpot { pose, key, limit: u64::from(run.number + run.size) << 32, run: index }
    }

    #[inline(always)]
    fn rest_of_run(&self, spot: ForestSpot) -> u64 {
        u64::from(spot.key as u32 / self.strides[spot.pose.heading().index()])
    }

    #[inline(always)]
    fn depth(&self, spot: ForestSpot) -> u64 {
        self.runs[spot.run as usize].depth + self.rest_of_run(spot)
    }

    pub fn fate(&self, pose: Pose) -> Fate {
        let Err(fate) = self.first_met(pose, &[]) else { unreachable!("there is nothing to meet") };
        fate
    }

    /// The index of the first of some states on the path from `pose`, and the cost of getting there.
    /// If none is on it, how the path ends.
    #[inline(always)]
    pub fn first_met(&self, mut pose: Pose, spots: &[ForestSpot]) -> Result<(usize, u64), Fate> {
        let mut spent = 0;
        // The second climb starts beyond the move that was cut, and covers the rest of the cycle.
        for _ in 0..2 {
            let (from, mut first, mut highest) = (self.locate(pose), 0, 0);
            for (at, spot) in spots.iter().enumerate() {
                let is_earlier = (spot.key <= from.key) & (from.key < spot.limit) & (spot.key > highest);
                (first, highest) = select_unpredictable(is_earlier, (at, spot.key), (first, highest));
            }
            spent += self.depth(from);
            if highest > 0 {
                return Ok((first, spent - self.depth(spots[first])));
            }
            match self.roots[self.runs[from.run as usize].root as usize] {
                (last, NextMove::Finish) => return Err(Fate::Finishes(last, spent)),
                (_, NextMove::Stuck) => return Err(Fate::Stuck),
                (_, NextMove::To(next, cost)) => (pose, spent) = (next, spent + cost),
            }
        }
        Err(Fate::Loops)
    }
}

/// By heading, the places of the states that end a run.
fn run_ends(graph: &PoseGraph) -> Result<Vec<(Heading, Plane)>> {
    let table = &graph.table;
    let tiles_where = |test: &dyn Fn(u8) -> bool| {
        let tiles: ByteSet = (0..table.tile_count()).map(|tile| tile as u8).filter(|&tile| test(tile)).collect();
        Plane::matching(graph.tiles, &tiles)
    };
    let open = tiles_where(&|tile| !table.blockers.contains(tile));
    let free = tiles_where(&|tile| !table.blockers.contains(tile) && table.tolls[usize::from(tile)].is_none());
    let (cells, rim) = (tiles_where(&|tile| tile != RIM), tiles_where(&|tile| tile == RIM));
    let ends_along = |heading| {
        let glides = |tile| table.passes(tile, heading) && total(table.branches(tile, heading)[0].cost, None) == 1;
        let mut inner = tiles_where(&glides).intersection(&free.pulled(graph.offset(heading)));
        graph.finish_cells.iter().for_each(|&cell| inner.remove(cell));
        // The states on the rim are those that face a cell or have come from one.
        let offset = graph.offset(heading);
        let rim = cells.pulled(offset).union(&cells.pulled(-offset)).intersection(&rim);
        (heading, open.clone().intersection(&cells).union(&rim).difference(&inner))
    };
    let turning: Vec<(Heading, Plane)> = graph.compass.iter().map(ends_along).collect();
    let mut ends = turning.clone();
    let poses = turning.iter().flat_map(|(heading, plane)| plane.iter().map(|place| Pose::new(place, *heading)));
    for pose in poses {
        graph.watch.tick()?;
        if let NextMove::To(joining, _) = graph.step(pose) {
            // Behind a cell lies a place; behind the rim, the cell that the step came from.
            let behind = graph.stepped(joining.place(), joining.heading().opposite()).place();
            if open.contains(behind) {
                ends[joining.heading().index() * graph.compass.len() / 8].1.insert(behind);
            }
        }
    }
    Ok(ends)
}

/// The runs but the placeholder, each before its parent. One run of each cycle loses its parent.
fn leaves_first(parents: &mut [u32]) -> Vec<u32> {
    const DONE: u8 = u8::MAX;
    let (mut children, mut order) = (vec![0_u8; parents.len()], Vec::with_capacity(parents.len()));
    parents.iter().filter(|&&parent| parent != 0).for_each(|&parent| children[parent as usize] += 1);
    for cuts_cycles in [false, true] {
        for first in 1..parents.len() {
            let mut run = first;
            if cuts_cycles && children[first] != DONE {
                run = std::mem::take(&mut parents[first]) as usize;
                children[run] -= 1;
            }
            while run != 0 && children[run] == 0 {
                children[run] = DONE;
                order.push(run as u32);
                run = parents[run] as usize;
                children[run] = children[run].wrapping_sub(1);
            }
        }
    }
    order
}
