//! `routes % m`, in machine words.
//!
//! Where every move goes the same way across the board, the [`PathSums`] kernel takes the count. The traveller's
//! headings and registers become its layers, and those that have the same moves share one.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::even::MIN_CELLS;
use super::offsets::{self, Offset};
use crate::algorithms::kernels::path_sums::{Inflow, MAX_MODULUS, PathSums, Sweep};
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, Job, speculate};
use crate::language::rules::{Arithmetic, Atom, Expr, Measure, Mover, Needs, RIM, TileId, Value};
use crate::meaning::{At, Effect, Reading, Registers, Scene, State};

const MAX_MODES: usize = 64;
/// The kernel keeps as many lines as a move can cross.
const MAX_REACH: i64 = 16;

/// A number such that the goal cannot tell two counts apart that differ by a multiple of it. That is so where
/// every use of the count is under a `%`, with only `+`, `-` and `*` between.
pub fn modulus(scene: &Scene, count: Measure) -> Option<u64> {
    let goal = scene.problem.goal;
    let mut expressions = goal.evaluated();
    let mut common = None;
    expressions.try_for_each(|expr| gather_moduli(scene, expr, count, None, &mut common))?;
    common
}

/// `divisor` is that of the `%` which the expression is under, if any.
fn gather_moduli(
    scene: &Scene,
    expr: &Expr,
    count: Measure,
    divisor: Option<&Expr>,
    common: &mut Option<u64>,
) -> Option<()> {
    let mut gather = |part, divisor| gather_moduli(scene, part, count, divisor, common);
    match expr {
        Expr::Atom(Atom::Measure(measure)) if *measure == count => {
            let divisor = divisor.filter(|divisor| divisor.needs().within(Needs::HEADER))?;
            let own = u128::from(scene.value(divisor).ok()?.to_int()?.unsigned_abs());
            let multiple = own.lcm(&common.unwrap_or(1).into());
            *common = Some((1..1 << 63).contains(&multiple).then_some(multiple as u64)?);
            Some(())
        }
        Expr::Arithmetic(Arithmetic::Remainder, both, _) => {
            gather(&both[0], Some(&both[1])).and(gather(&both[1], None))
        }
        Expr::Arithmetic(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply, both, _) => {
            both.iter().try_for_each(|operand| gather(operand, divisor))
        }
        _ => expr.parts().try_for_each(|part| gather(part, None)),
    }
}

/// The places where routes finish, if those are cells and the board is worth a sweep.
pub fn finishes_to_count_at<'a>(scene: &Scene<'a>, forced: bool) -> Attempt<&'a [Place]> {
    let problem = scene.problem;
    let decline = |reason| Err(Decline::because(reason).into());
    let Some(ends) = &problem.finishes else { return decline("routes end wherever the traveller is stuck") };
    if !forced && problem.shape.cell_count() < MIN_CELLS {
        return decline("the board is small");
    }
    if ends.places.iter().any(|place| scene.tiles[place.index()] == RIM) {
        return decline("a route may finish on the rim");
    }
    Ok(&ends.places)
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let problem = scene.problem;
    let decline = |reason| Err(Decline::because(reason).into());
    let Some(modulus) = modulus(scene, measure).filter(|&modulus| modulus <= MAX_MODULUS) else {
        return decline("the goal needs more than the count's remainder by a 31-bit number");
    };
    let finishes = finishes_to_count_at(scene, forced)?;
    if problem.rules.terms().any(|terms| terms.needs().any(Needs::PLACE | Needs::ENCLOSING)) {
        return decline("some terms read more than the tile and the registers");
    }
    let modes = Modes::explore(scene)?;
    let offsets = modes.moves.iter().flat_map(|moves| moves.keys()).map(|&(offset, _)| offset);
    let sweep = Sweep::along(offsets).ok_or(Decline::because("the moves do not all go one way across the board"))?;
    Ok(Box::new(move || {
        let sums = modes.into_layers(scene, finishes, modulus as u32)?;
        Ok(Reading::Value(Value::big(sums.count(sweep)?)))
    }))
}

/// By a move's offset and the mode after it, the tiles that it can enter.
type MovesByOffset = BTreeMap<(Offset, usize), Vec<TileId>>;

/// The headings and registers that the traveller can have, numbered, with moves that are the same on all the ground.
struct Modes {
    keys: Vec<(Heading, Registers)>,
    moves: Vec<MovesByOffset>,
    starts: Vec<(Place, usize)>,
}

impl Modes {
    fn explore(scene: &Scene) -> Attempt<Self> {
        let ground: Vec<TileId> = scene.ground_tiles().collect();
        let mut modes = Self { keys: Vec::new(), moves: Vec::new(), starts: Vec::new() };
        super::each_first_state(scene, |State { place, heading, registers }, _| {
            let mode = modes.number((heading, registers))?;
            modes.starts.push((place, mode));
            Ok(())
        })?;
        while let Some(&(heading, registers)) = modes.keys.get(modes.moves.len()) {
            let from = |tile| departures(scene, At::tile(tile).heading(heading).holding(registers));
            let (usual, mut moves) = (from(ground[0])?, MovesByOffset::new());
            for &tile in &ground {
                if from(tile)? != usual {
                    return Err(Decline::because("the moves differ from cell to cell").into());
                }
                for &(offset, heading, leaving) in &usual {
                    if let Some(entering) = speculate(scene.enter(leaving, Some(At::tile(tile).heading(heading))))? {
                        let tiles = moves.entry((offset, modes.number((heading, entering.registers))?)).or_default();
                        tiles.extend((tiles.last() != Some(&tile)).then_some(tile));
                    }
                }
            }
            modes.moves.push(moves);
        }
        Ok(modes)
    }

    fn number(&mut self, key: (Heading, Registers)) -> Attempt<usize> {
        let number = self.keys.iter().position(|&known| known == key).unwrap_or(self.keys.len());
        self.keys.extend((number == self.keys.len()).then_some(key));
        Ok((number < MAX_MODES).then_some(number).ok_or(Decline::because("the registers take many values"))?)
    }

    /// Modes share a layer if they have the same moves and finish on the same cells.
    fn into_layers<'a>(self, scene: &Scene<'a>, ends: &[Place], modulus: u32) -> Attempt<PathSums<'a>> {
        let (mut layers, mut layer_of) = (Vec::new(), Vec::new());
        for (moves, &(heading, registers)) in self.moves.iter().zip(&self.keys) {
            let mut finishes = Vec::new();
            for &place in ends.iter().filter(|&&place| !scene.blocks(place)) {
                finishes
                    .extend(speculate(scene.is_named_finish(State { place, heading, registers }))?.then_some(place));
            }
            let layer = (moves, finishes);
            layer_of.push(layers.iter().position(|known| *known == layer).unwrap_or(layers.len()));
            layers.extend((layer_of.last() == Some(&layers.len())).then_some(layer));
        }
        let (mut inflows, mut finishes) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (layer, (moves, cells)) in layers.iter().enumerate() {
            finishes.extend(cells.iter().map(|&cell| (cell, layer)));
            for (&(offset, mode), tiles) in *moves {
                inflows.entry((layer_of[mode], tiles)).or_default().push((layer, offset));
            }
        }
        let open = |tiles: &[TileId]| Plane::matching(&scene.tiles, &tiles.iter().copied().collect());
        Ok(PathSums {
            shape: scene.problem.shape,
            watch: scene.problem.watch,
            modulus,
            layers: layers.len(),
            inflows: inflows
                .into_iter()
                .map(|((layer, tiles), moves)| Inflow { layer, open: open(tiles), moves })
                .collect(),
            starts: self.starts.iter().map(|&(cell, mode)| (cell, layer_of[mode])).collect(),
            finishes,
        })
    }
}

/// The moves that the terms for leaving a tile allow, each with the heading after it.
fn departures(scene: &Scene, from: At) -> Attempt<Vec<(Offset, Heading, Effect)>> {
    const UNEVEN: Decline = Decline::because("the moves are not just steps and short jumps, with no `else`");
    let (arriving, mut departures) = (from.heading.unwrap_or(Heading::UP), Vec::new());
    for row in scene.problem.rules.rows(Mover::Traveller, from.tile, arriving) {
        let [branch] = &row.branches[..] else { return Err(UNEVEN.into()) };
        for (offset, heading) in offsets::of_whole_branch(scene, branch).ok_or(UNEVEN)? {
            let heading = heading.unwrap_or(arriving);
            (offset.0.abs().max(offset.1.abs()) <= MAX_REACH).then_some(()).ok_or(UNEVEN)?;
            let leaving = speculate(scene.effect(&branch.terms, from.heading(heading)))?;
            departures.extend(leaving.map(|leaving| (offset, heading, Effect::none(leaving.registers))));
        }
    }
    Ok(departures)
}
