//! Turns the rules into the plain tables that the beam kernels take.

use std::sync::Arc;

use crate::algorithms::kernels::beams::{Cost, MoveGroup, MoveTable, Pose, PoseGraph};
use crate::base::bits::ByteSet;
use crate::base::geometry::{Headings, Place};
use crate::engines::{Attempt, Decline, speculate, tile_grid};
use crate::language::rules::{Branch, Mover, Needs, Piece, RIM, Terms, TileId};
use crate::meaning::{At, Registers, Scene, State};

/// With costs below this, the sum over every state of the largest board still fits.
const MAX_COST: i64 = 1 << 28;

struct LightTable(Result<Arc<MoveTable>, Decline>);
struct TravellerTable(Result<Arc<MoveTable>, Decline>);

/// What each tile that the board can hold does to a mover, unless that takes more than the tile to know.
pub fn move_table(scene: &Scene, mover: Mover) -> Result<Arc<MoveTable>, Decline> {
    let tabulate = || tabulate(scene, mover).map(Arc::new);
    match mover {
        Mover::Light => scene.problem.memo(|| LightTable(tabulate())).0.clone(),
        Mover::Traveller => scene.problem.memo(|| TravellerTable(tabulate())).0.clone(),
    }
}

fn tabulate(scene: &Scene, mover: Mover) -> Result<MoveTable, Decline> {
    let (rules, compass, is_light) = (scene.problem.rules, scene.problem.puzzle.compass, mover == Mover::Light);
    let cost = |terms, tile| if is_light { Ok(None) } else { fixed_cost(scene, terms, tile) };
    let (mut table, mut groups) = (MoveTable::new(is_light, compass, rules.tiles.len()), Vec::new());
    for tile in scene.problem.possible_tiles().chain([RIM]) {
        if rules.piece(tile).blocks() {
            table.blockers.insert(tile);
            continue;
        }
        table.tolls[usize::from(tile)] = cost(&rules.piece(tile).terms, tile)?;
        for heading in compass.iter() {
            let branches = rules.rows(mover, tile, heading).iter().flat_map(|row| row.branches.iter().enumerate());
            groups.clear();
            for (rank, Branch { steps, pivots, terms, .. }) in branches {
                groups.push(MoveGroup { steps: *steps, pivots: *pivots, cost: cost(terms, tile)?, is_else: rank > 0 });
            }
            table.set_moves(tile, heading, &groups);
        }
    }
    Ok(table)
}

/// The cost in some terms, if they always allow the move and change no register.
fn fixed_cost(scene: &Scene, terms: &Terms, tile: TileId) -> Result<Cost, Decline> {
    let decline = |reason| Err(Decline::at(terms.origin.0, reason));
    if terms.condition.is_some() || !terms.updates.is_empty() {
        return decline("a move has a condition or changes a register");
    }
    let Some(cost) = &terms.cost else { return Ok(None) };
    if !cost.needs().within(Needs::TABULATED) {
        return decline("a cost depends on more than the tile");
    }
    match scene.effect(terms, At::tile(tile)).ok().flatten().and_then(|effect| effect.cost) {
        Some(cost @ 0..MAX_COST) => Ok(Some(cost as u32)),
        _ => decline("a cost is not a small natural number"),
    }
}

/// A table applied to a scene's board, with the traveller's finishes.
pub fn pose_graph<'a>(scene: &'a Scene, table: Arc<MoveTable>) -> Attempt<PoseGraph<'a>> {
    let (problem, graph) = (scene.problem, PoseGraph::new(tile_grid(scene), table));
    let (Some(finish), Some(ends), false) = (&problem.rules.finish, &problem.finishes, graph.table.is_light) else {
        return Ok(graph);
    };
    let finishing_headings = |&place: &Place| {
        problem.watch.tick()?;
        let Some(condition) = &finish.condition else {
            return Ok((place, ends.headings(problem.shape, place).collect()));
        };
        let mut headings = Headings::NONE;
        for heading in ends.headings(problem.shape, place) {
            if scene.holds_at(condition, scene.at(place).heading(heading))? {
                headings.insert(heading);
            }
        }
        Ok((place, headings))
    };
    speculate(graph.finishing_at(ends.places.iter().map(finishing_headings)))
}

/// The tiles on the board whose piece passes a test.
pub fn tiles_holding(scene: &Scene, test: impl Fn(&Piece) -> bool) -> ByteSet {
    scene.present_tiles().filter(|&tile| test(scene.problem.rules.piece(tile))).collect()
}

impl From<State> for Pose {
    fn from(state: State) -> Self {
        Self::new(state.place, state.heading)
    }
}

impl From<Pose> for State {
    fn from(pose: Pose) -> Self {
        Self { place: pose.place(), heading: pose.heading(), registers: Registers(0) }
    }
}
