//! What each of many starts reaches, when every step can be taken back.
//!
//! If the traveller ignores its heading and can undo each step, the cells that it can leave fall into
//! regions, and all the starts in one region reach the same cells. So each region is filled only once.

use super::cell_sums::gains_by_visiting;
use super::inputs::GoalInputs;
use crate::algorithms::kernels::beams::PoseGraph;
use crate::base::bits::{Buffer, ByteSet};
use crate::base::geometry::{Headings, Place};
use crate::engines::Attempt;
use crate::engines::flood::fill::common_steps;
use crate::language::rules::{Atom, End, RIM};
use crate::meaning::{Scene, StartPick};

pub struct TwoWaySteps {
    steps: Headings,
    /// The tiles that can be left. Any other that does not block is visited from each region beside it.
    hubs: ByteSet,
}

impl TwoWaySteps {
    /// The steps, if the goal counts only visited cells and each pick starts on one cell.
    pub fn of(scene: &Scene, graph: &PoseGraph, inputs: &GoalInputs) -> Option<Self> {
        let problem = scene.problem;
        let (steps, hubs) = common_steps(scene, &graph.table)?;
        let is_apt = steps == steps.turned(2)
            && problem.finishes.is_none()
            && inputs.atoms().all(|(_, atom)| matches!(atom, Atom::End(End::Start, _)))
            && problem.rules.start.as_ref()?.chooses_place
            && problem.starts.places.iter().all(|&place| graph.tile(place) != RIM);
        is_apt.then_some(Self { steps, hubs })
    }

    /// Fills in, for each pick in turn, the inputs that count cells.
    pub fn read_all(
        &self,
        scene: &Scene,
        graph: &PoseGraph,
        inputs: &GoalInputs,
        picks: &[StartPick],
        readings: &mut [i64],
    ) -> Attempt<()> {
        let (unvisited, gains) = gains_by_visiting(scene, inputs)?;
        let (width, mut queue) = (unvisited.len(), Vec::new());
        graph.watch.afford(4 * graph.tiles.len())?;
        // By place, one more than the latest pick whose fill came there. No fill comes after a wall's.
        let reached_by = &mut Buffer::<u32>::zeroed(graph.tiles.len())?[..];
        let unreached: [u32; 256] = std::array::from_fn(|tile| {
            if tile as u8 == RIM || graph.table.blockers.contains(tile as u8) { u32::MAX } else { 0 }
        });
        reached_by.iter_mut().zip(graph.tiles).for_each(|(stamp, &tile)| *stamp = unreached[usize::from(tile)]);
        let offsets: Vec<i32> = self.steps.iter().map(|step| graph.offset(step) as i32).collect();
        let (starts, shape) = (&scene.problem.starts, scene.problem.shape);
        let is_start = |&place: &Place| {
            !scene.blocks(place) && starts.has_heading(shape, place) && starts.registers_at(place).is_some()
        };
        for (pick, start) in picks.iter().map(|pick| pick.place.filter(is_start)).enumerate() {
            let earlier = start
                .filter(|&start| self.hubs.contains(graph.tile(start)))
                .map_or(0, |start| reached_by[start.index()] as usize);
            if earlier > 0 {
                (0..width).for_each(|input| readings[width * pick + input] = readings[width * (earlier - 1) + input]);
                continue;
            }
            let (own, stamp) = (&mut readings[width * pick..][..width], pick as u32 + 1);
            own.copy_from_slice(&unvisited);
            let Some(start) = start else { continue };
            reached_by[start.index()] = stamp;
            // A neighbour is written to the queue before it is known to be new, which saves a branch on the board.
            let (mut cell, mut head, mut tail) = (start, 0, 0);
            loop {
                gains.iter().for_each(|gain| gain.add_cell(cell, own));
                if queue.len() < tail + offsets.len() {
                    queue.resize(2 * tail + offsets.len(), start);
                }
                for &offset in if self.hubs.contains(graph.tile(cell)) { &offsets[..] } else { &[] } {
                    let next = Place(cell.0.wrapping_add_signed(offset));
                    let known = reached_by[next.index()];
                    (reached_by[next.index()], queue[tail]) = (known.max(stamp), next);
                    tail += usize::from(known < stamp);
                }
                graph.watch.tick()?;
                if head == tail {
                    break;
                }
                (cell, head) = (queue[head], head + 1);
            }
        }
        Ok(())
    }
}
