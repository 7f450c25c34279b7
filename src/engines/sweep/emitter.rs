//! `place 1` of a piece that adds light, and otherwise leaves the light as it was.
//!
//! Rays from one cell do not cross while they are straight, so what they add is a sum over the
//! headings, and one pass along each heading gives that sum for every cell. A cell with a ray that
//! meets a turning piece is flooded instead, on top of the light that is there already.

use super::cell_sums::{WeightedCells, add_all, cells_with, change, require_local, supposing, weighted_cells};
use super::inputs::GoalInputs;
use super::placing::{ExactPlacement, PriceInput};
use super::scorer::{Candidate, Scorer};
use crate::algorithms::kernels::beams::{Flood, MoveTable, PoseGraph, UndoLog, count_in_sight};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::engines::flood::light::{emitted, emitting_tiles};
use crate::engines::flood::tables::{move_table, pose_graph};
use crate::engines::select::cells_holding;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, Needs, TileId};
use crate::meaning::{Outcome, Problem, Request, Scene, StartPick};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = ExactPlacement::of(problem, 1..=1)?;
    let inputs = GoalInputs::of(problem.goal, Needs::CONFIGURATION)?;
    if !inputs.aggregates().any(|(_, aggregate)| aggregate.needs.any(Needs::LIGHT)) {
        return Err(Halt::Unrelated);
    }
    if inputs.concern_traveller(problem.rules) {
        return Err(Decline::because("the goal concerns the traveller as well as the light").into());
    }
    for (_, aggregate) in inputs.aggregates() {
        require_local(aggregate, Needs::CONFIGURATION, &[Measure::Lit, Measure::Hit])?;
    }
    let scene = problem.as_read();
    let table = move_table(&scene, Mover::Light)?;
    require_only_emits(&scene, &table, &placing)?;
    Ok(Box::new(move || {
        let picks = [StartPick::default()];
        let (graph, mut scorer) = (pose_graph(&scene, table)?, Scorer::new(&scene, &inputs, request, &picks));
        let sweep = EmitterSweep::new(&scene, &graph, &inputs, &placing)?;
        for option in 0..placing.options {
            sweep.offer_each(option, &mut scorer)?;
        }
        Ok(scorer.outcome()?)
    }))
}

/// Whether a tile does anything to light but pass it or stop it.
fn turns(scene: &Scene, table: &MoveTable, tile: TileId) -> bool {
    scene.problem.puzzle.compass.iter().any(|heading| match table.branches(tile, heading) {
        [] => false,
        [_] => !table.passes(tile, heading),
        _ => true,
    })
}

/// Declines unless the light of each candidate is the board's own, and the flood of the placed
/// piece's rays over the board as read. So it is if no light can come to the cell, or if what would
/// leave it differs only in headings that the piece emits anyway.
fn require_only_emits(scene: &Scene, table: &MoveTable, placing: &ExactPlacement) -> Result<(), Decline> {
    let (rules, compass) = (scene.problem.rules, scene.problem.puzzle.compass);
    let may_arrive = scene.present_tiles().any(|tile| !rules.piece(tile).emits.is_empty() || turns(scene, table, tile));
    for (&symbol, option) in
        placing.symbols.iter().flat_map(|symbol| (0..placing.options).map(move |option| (symbol, option)))
    {
        let placed = placing.tile(symbol, option);
        let (old, new) = (rules.piece(symbol), rules.piece(placed));
        let leaving = |tile, heading| rules.exits(Mover::Light, tile, heading).ok().map(|exits| exits | new.emits);
        let acts_alike = compass
            .iter()
            .all(|heading| leaving(symbol, heading).is_some_and(|exits| Some(exits) == leaving(placed, heading)));
        let bumps_alike = !table.has_else || old.blocks() == new.blocks();
        if new.emits.is_empty() || old.emits | new.emits != new.emits || may_arrive && !(acts_alike && bumps_alike) {
            return Err(Decline::at(new.origin.0, "the placed piece does more than add light"));
        }
    }
    Ok(())
}

struct EmitterSweep<'a> {
    scene: &'a Scene<'a>,
    graph: &'a PoseGraph<'a>,
    inputs: &'a GoalInputs<'a>,
    placing: &'a ExactPlacement<'a>,
    /// What each cell adds on the board as read, and once new light has come to it.
    unreached: Vec<WeightedCells>,
    reached: Vec<WeightedCells>,
    /// The cells that turn light, and those that pass it.
    turning: Plane,
    clear: Plane,
}

impl<'a> EmitterSweep<'a> {
    fn new(
        scene: &'a Scene<'a>,
        graph: &'a PoseGraph<'a>,
        inputs: &'a GoalInputs<'a>,
        placing: &'a ExactPlacement<'a>,
    ) -> Attempt<Self> {
        let lit = cells_with(scene, |piece| !piece.blocks() || !piece.emits.is_empty());
        let all_reached =
            supposing(scene.problem.as_read(), [(Measure::Lit, lit), (Measure::Hit, cells_with(scene, |_| true))]);
        let (unreached, reached) =
            (weighted_cells(scene, inputs.aggregates())?, weighted_cells(&all_reached, inputs.aggregates())?);
        let cells_where = |test: &dyn Fn(&TileId) -> bool| {
            Plane::matching(&scene.tiles, &scene.present_tiles().filter(test).collect())
        };
        let turning = cells_where(&|&tile| turns(scene, &graph.table, tile));
        let clear = cells_where(&|&tile| graph.compass.iter().all(|heading| graph.table.passes(tile, heading)));
        Ok(Self { scene, graph, inputs, placing, unreached, reached, turning, clear })
    }

    /// What the cell that takes an option adds: if new light does not come back to it, and if it does.
    fn own_cells(&self, option: usize) -> Attempt<[Vec<WeightedCells>; 2]> {
        let all = cells_with(self.scene, |_| true);
        let own = |hit: &Plane, ordinary| -> Attempt<_> {
            let placed =
                supposing(self.placing.everywhere(option), [(Measure::Lit, all.clone()), (Measure::Hit, hit.clone())]);
            Ok(change(ordinary, &weighted_cells(&placed, self.inputs.aggregates())?))
        };
        let may_come_back = self.turning.iter().next().is_some();
        Ok([
            own(self.scene.marked(Measure::Hit)?, &self.unreached)?,
            if may_come_back { own(&all, &self.reached)? } else { Vec::new() },
        ])
    }

    fn offer_each(&self, option: usize, scorer: &mut Scorer) -> Attempt<()> {
        let Self { scene, graph, placing, .. } = *self;
        let emits = scene.problem.rules.piece(placing.tile(placing.symbols[0], option)).emits;
        let (gains, own, price) =
            (change(&self.unreached, &self.reached), self.own_cells(option)?, PriceInput::of(scene, self.inputs)?);
        let in_sight = gains
            .iter()
            .map(|weighted| count_in_sight(graph, &weighted.cells, &self.clear, emits))
            .collect::<Result<Vec<_>>>()?;
        let mut bent = None;
        if self.turning.iter().next().is_some() {
            let mut flood = Flood::new(graph, false)?;
            flood
                .spread(emitted(scene.problem.rules, graph, &cells_holding(scene, &emitting_tiles(scene))), &mut ())?;
            let laid: Vec<_> = gains.iter().map(|weighted| weighted.laid(&flood)).collect();
            bent = Some((
                count_in_sight(graph, &self.turning, &self.clear, emits)?,
                flood,
                UndoLog::new(graph.shape.rows, usize::MAX),
                laid,
            ));
        }
        let mut as_read = vec![0; self.inputs.list.len()];
        add_all(&self.unreached, &mut as_read);
        let mut readings = as_read.clone();
        for cell in placing.cells.iter() {
            readings.iter_mut().zip(&as_read).for_each(|(reading, &start)| *reading = start);
            let mut comes_back = false;
            if let Some((turns, flood, undo_log, laid)) = &mut bent
                && turns[cell.index()] > 0
            {
                flood.spread(emits.iter().map(|heading| graph.stepped(cell, heading)), undo_log)?;
                comes_back = graph.compass.iter().any(|heading| flood.lines.has_trail(cell, heading));
                undo_log.undo(&mut flood.lines, laid, &mut readings);
            } else {
                for (weighted, counts) in gains.iter().zip(&in_sight) {
                    readings[weighted.input] += weighted.weight * i64::from(counts[cell.index()]);
                }
            }
            own[usize::from(comes_back)].iter().for_each(|weighted| weighted.add_cell(cell, &mut readings));
            let tile = placing.tile(graph.tile(cell), option);
            if let Some(price) = &price {
                price.read(cell, tile, &mut readings)?;
            }
            scorer.offer(Candidate { pick: 0, placed: &[(cell, tile)] }, &readings)?;
        }
        Ok(())
    }
}
