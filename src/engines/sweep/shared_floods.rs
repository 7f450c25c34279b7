//! What each of many starts reaches, when their floods overlap.
//!
//! A small flood is simply run and taken back. When one grows large, one of its beams usually has a
//! large flood of its own: call that beam the *trunk*. Flooding backwards from the trunk finds the starts
//! that lead to it. Each of those reaches all that the trunk does, so with the trunk's trails left in
//! place, its flood has only to cover what the trunk misses. The readings are exact whichever beam is taken.
//!
//! Flooding backwards is the dearest part, and a goal that only wants the most cells can do without it. Any start's flood
//! on top of the trunk's bounds its count from above, so just the starts with the highest bounds need an exact count.

use std::cmp::Reverse;

use num_traits::ToPrimitive;

use super::cell_sums::{WeightedCells, gains_by_visiting};
use super::inputs::{GoalInputs, INFINITE};
use super::starts::Starts;
use crate::algorithms::kernels::beams::{Flood, LaidCells, PathCount, PathCounter, Pose, PoseGraph, UndoLog};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings};
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Atom, Measure, Mover, TileId};
use crate::meaning::Scene;

/// How many of a large flood's beams are tried as a trunk.
const TRIES: usize = 8;
/// The most strokes that a flood may make and still count as small.
const MAX_SMALL: usize = 1 << 20;
/// When this many of the starts with the highest bounds have had large floods, the backward flood is the quicker way.
const MAX_LARGE_CONTENDERS: usize = 3;
/// On a board of this many places, the backward flood is worth a thread.
const WORTH_A_THREAD: usize = 1 << 19;

/// What is known of every start that leads to some beams.
struct Baseline {
    readings: Vec<i64>,
    /// What each cell that the beams miss would add, as planes and then as the flood lays them out.
    weighted_cells: Vec<WeightedCells>,
    laid_cells: Vec<LaidCells>,
    has_finished: bool,
    paths: Option<PathCount>,
}

pub struct SharedFloods<'a> {
    scene: &'a Scene<'a>,
    graph: &'a PoseGraph<'a>,
    inputs: &'a GoalInputs<'a>,
    starts: &'a Starts,
    flood: Flood<'a>,
    backward: Option<Flood<'a>>,
    /// For the loops and the routes of a traveller that forks.
    path_counter: Option<PathCounter<'a>>,
    undo_log: UndoLog,
}

impl<'a> SharedFloods<'a> {
    pub fn new(
        scene: &'a Scene<'a>,
        graph: &'a PoseGraph<'a>,
        inputs: &'a GoalInputs<'a>,
        starts: &'a Starts,
    ) -> Result<Self> {
        let reads = |atom| graph.table.forks && inputs.index_of(atom).is_some();
        let flood = Flood::new(graph, reads(Atom::Measure(Measure::Finishes)))?;
        let path_counter = (reads(Atom::Measure(Measure::Loops)) || reads(Atom::Measure(Measure::Routes)))
            .then(|| PathCounter::new(graph))
            .transpose()?;
        let undo_log = UndoLog::new(graph.shape.rows, 16 + graph.tiles.len() / 1024);
        Ok(Self { scene, graph, inputs, starts, flood, backward: None, path_counter, undo_log })
    }

    /// Fills in, for each pick in turn, the inputs that count cells, and `finishes`, `loops` and `routes` if the
    /// traveller forks. If just the first pick with the highest count matters, the others may read too high.
    pub fn read_all(mut self, readings: &mut [i64], only_highest_matters: bool) -> Attempt<()> {
        let empty_board = self.empty_board()?;
        let only_gains = empty_board.weighted_cells.iter().all(|weighted| weighted.weight > 0);
        let mut may_bound = only_highest_matters && only_gains && self.graph.table.forks;
        let mut rows: Vec<_> = readings.chunks_mut(self.inputs.list.len()).map(Some).collect();
        for pick in 0..rows.len() {
            self.graph.watch.tick()?;
            if self.try_small(pick, &empty_board, &mut rows)? {
                continue;
            }
            let mut served = 0;
            if let Some(trunk) = self.find_trunk()? {
                if std::mem::take(&mut may_bound) && self.find_highest(trunk, &empty_board, &mut rows)? {
                    break;
                }
                served = self.serve_from(trunk, &empty_board, &mut rows)?;
            }
            if let Some(readings) = rows[pick].take() {
                self.read_in_full(pick, &empty_board, readings)?;
            }
            if served <= 2 {
                self.undo_log.limit = MAX_SMALL.min(2 * self.undo_log.limit);
            }
        }
        Ok(())
    }

    /// What holds with no trail on the board.
    fn empty_board(&self) -> Attempt<Baseline> {
        let (readings, weighted_cells) = gains_by_visiting(self.scene, self.inputs)?;
        Ok(Baseline {
            readings,
            laid_cells: self.lay(&weighted_cells),
            weighted_cells,
            has_finished: false,
            paths: None,
        })
    }

    fn lay(&self, weighted_cells: &[WeightedCells]) -> Vec<LaidCells> {
        weighted_cells.iter().map(|weighted| weighted.laid(&self.flood)).collect()
    }

    /// What holds with the trails that are on the board now.
    fn share(&mut self, empty_board: &Baseline, trunk: Option<Pose>) -> Attempt<Baseline> {
        let (covered, mut readings) = (self.flood.covered(false), empty_board.readings.clone());
        let rest = |weighted: &WeightedCells| {
            let cells = weighted.cells.clone().difference(&covered);
            readings[weighted.input] += weighted.weight * (weighted.cells.count() - cells.count()) as i64;
            WeightedCells { cells, input: weighted.input, weight: weighted.weight }
        };
        let weighted_cells: Vec<_> = empty_board.weighted_cells.iter().map(rest).collect();
        let paths = trunk.map(|trunk| self.count_paths(&[trunk], false)).transpose()?.flatten();
        Ok(Baseline {
            readings,
            laid_cells: self.lay(&weighted_cells),
            weighted_cells,
            has_finished: self.flood.has_finished,
            paths,
        })
    }

    fn beams_of(&self, pick: usize) -> impl Iterator<Item = Pose> + use<'a> {
        let graph = self.graph;
        self.starts.of(pick).iter().filter_map(move |&start| Flood::beam_from(graph, start))
    }

    /// Reads a pick, unless it has been read or its flood is large. True if it is read now.
    fn try_small(&mut self, pick: usize, shared: &Baseline, rows: &mut [Option<&mut [i64]>]) -> Attempt<bool> {
        let is_read = rows[pick].as_mut().map_or(Ok(true), |readings| self.read_if_small(pick, shared, readings))?;
        rows[pick].take_if(|_| is_read);
        Ok(is_read)
    }

    /// Reads a pick on a board with no trails.
    fn read_in_full(&mut self, pick: usize, empty_board: &Baseline, readings: &mut [i64]) -> Attempt<()> {
        self.flood.spread(self.beams_of(pick), &mut ())?;
        let all = self.share(empty_board, None)?;
        readings.copy_from_slice(&all.readings);
        self.read_forks(pick, &all, readings)?;
        self.flood.clear();
        Ok(())
    }

    fn read_if_small(&mut self, pick: usize, shared: &Baseline, readings: &mut [i64]) -> Attempt<bool> {
        self.flood.has_finished = shared.has_finished;
        if !self.flood.spread(self.beams_of(pick), &mut self.undo_log)? {
            self.undo_log.undo(&mut self.flood.lines, &[], &mut []);
            return Ok(false);
        }
        readings.copy_from_slice(&shared.readings);
        self.undo_log.undo(&mut self.flood.lines, &shared.laid_cells, readings);
        self.read_forks(pick, shared, readings)?;
        Ok(true)
    }

    fn read_forks(&mut self, pick: usize, shared: &Baseline, readings: &mut [i64]) -> Attempt<()> {
        if let Some(input) = self.inputs.index_of(Atom::Measure(Measure::Finishes)) {
            readings[input] = self.flood.has_finished.into();
        }
        // A start has the trunk's cycles, and so its infinitely many routes.
        let routes = self.inputs.index_of(Atom::Measure(Measure::Routes));
        let settles = |trunk: &PathCount| trunk.loops && (routes.is_none() || trunk.routes.is_none());
        let paths = match shared.paths.clone().filter(settles) {
            None => self.count_paths(self.starts.of(pick), routes.is_some())?,
            of_trunk => of_trunk,
        };
        let Some(paths) = paths else { return Ok(()) };
        if let Some(input) = self.inputs.index_of(Atom::Measure(Measure::Loops)) {
            readings[input] = paths.loops.into();
        }
        if let Some(input) = routes {
            let reading =
                paths.routes.map_or(Some(INFINITE), |count| count.to_i64().filter(|&count| count != INFINITE));
            readings[input] = reading.ok_or(Decline::because("a start has too many routes to count in a word"))?;
        }
        Ok(())
    }

    fn count_paths(&mut self, starts: &[Pose], counts_routes: bool) -> Result<Option<PathCount>> {
        let Some(path_counter) = &mut self.path_counter else { return Ok(None) };
        let paths = path_counter.count(starts, counts_routes)?;
        path_counter.forget(starts)?;
        Ok(Some(paths))
    }

    /// One of the beams of a flood that has paused, whose own flood is large too.
    fn find_trunk(&mut self) -> Result<Option<Pose>> {
        // A beam that is about to bump is no state, and the backward flood cannot tell what leads to it.
        let is_state = |beam: &Pose| !self.graph.table.blockers.contains(self.graph.tile(beam.place()));
        let (beams, mut trunk): (Vec<_>, _) =
            (self.flood.paused_beams().iter().copied().filter(is_state).collect(), None);
        for &beam in beams.iter().step_by(beams.len().div_ceil(TRIES).max(1)) {
            let is_small = self.flood.spread([beam], &mut self.undo_log)?;
            self.undo_log.undo(&mut self.flood.lines, &[], &mut []);
            if !is_small {
                trunk = Some(beam);
                break;
            }
        }
        self.flood.has_finished = false;
        Ok(trunk)
    }

    /// Gives each unread pick a bound for its one count, and makes the counts exact from the highest down until none can
    /// overtake. False if that would take too many large floods.
    fn find_highest(&mut self, trunk: Pose, empty_board: &Baseline, rows: &mut [Option<&mut [i64]>]) -> Attempt<bool> {
        self.flood.spread([trunk], &mut ())?;
        let (shared, mut bounds, mut are_small) = (self.share(empty_board, None)?, Vec::new(), true);
        for (pick, readings) in rows.iter_mut().enumerate().filter_map(|(pick, row)| Some((pick, row.as_mut()?))) {
            self.graph.watch.tick()?;
            are_small = are_small && self.read_if_small(pick, &shared, readings)?;
            bounds.push((readings[0], Reverse(pick), readings));
        }
        self.flood.clear();
        bounds.sort_unstable_by_key(|&(bound, rank, _)| Reverse((bound, rank)));
        let (mut best, mut large) = (None, 0);
        for (bound, Reverse(pick), readings) in bounds.into_iter().filter(|_| are_small) {
            self.graph.watch.tick()?;
            if best > Some((bound, Reverse(pick))) {
                break;
            } else if !self.read_if_small(pick, empty_board, readings)? {
                if large == MAX_LARGE_CONTENDERS {
                    return Ok(false);
                }
                self.read_in_full(pick, empty_board, readings)?;
                large += 1;
            }
            best = best.max(Some((readings[0], Reverse(pick))));
        }
        Ok(are_small)
    }

    /// Reads the picks that lead to a trunk, and says how many they were.
    fn serve_from(&mut self, trunk: Pose, empty_board: &Baseline, rows: &mut [Option<&mut [i64]>]) -> Attempt<usize> {
        let (graph, rules) = (self.graph, self.scene.problem.rules);
        let sure_steps =
            |tile: TileId, heading: Heading| rules.exits(Mover::Traveller, tile, heading).unwrap_or(Headings::NONE);
        let kept = self.backward.take();
        let flood_backward = move || -> Result<Flood> {
            let mut backward = kept.map_or_else(|| Flood::reversed(graph, sure_steps), Ok)?;
            backward.spread([graph.stepped(trunk.place(), trunk.heading().opposite())], &mut ())?;
            Ok(backward)
        };
        let (backward, shared) = graph.join(WORTH_A_THREAD, flood_backward, || {
            self.flood.spread([trunk], &mut ())?;
            self.share(empty_board, Some(trunk))
        });
        let (mut backward, shared, mut served) = (backward?, shared?, 0);
        let limit = self.undo_log.limit;
        self.undo_log.limit *= 4;
        for pick in 0..rows.len() {
            graph.watch.tick()?;
            let leads_to_trunk = |&start: &Pose| {
                graph.moves(start).steps.iter().any(|step| backward.lines.has_trail(start.place(), step.opposite()))
            };
            if rows[pick].is_some() && self.starts.of(pick).iter().any(leads_to_trunk) {
                served += usize::from(self.try_small(pick, &shared, rows)?);
            }
        }
        self.undo_log.limit = limit;
        self.flood.clear();
        backward.clear();
        self.backward = Some(backward);
        Ok(served)
    }
}
