//! A traveller with no registers, whose moves all cost the same: a breadth-first search, 64 cells at a time.
//!
//! The moves of the commonest tile are made by the [`Wave`] kernel. It hands back the few cells where
//! anything else happens: finishes, teleporters, other tables, and the edges of a board that wraps.

mod retrace;

use super::compiled::{CompiledRules, Hubs, Sharing};
use super::even::EvenMoves;
use super::offsets::{self, Offset};
use super::reading;
use crate::algorithms::kernels::wavefront::{Extent, MAX_REACH, Orders, Rival, Wave, Ways};
use crate::base::bits::{Buffer, ByteSet, Numbers, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::engines::select::tiles_meeting;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::{Arithmetic, Connected, Expr, Measure, Needs, RIM, TileId};
use crate::meaning::{Landing, Reading, Registers, Scene, State};

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let to_finish = matches!(measure, Measure::Distance | Measure::Finishes | Measure::OnBestRoute);
    let breadth = Breadth::prove(scene, to_finish, forced)?;
    if measure == Measure::OnBestRoute {
        return retrace::prepare(breadth);
    }
    Ok(Box::new(move || {
        let (least, extent) = breadth.search(to_finish, !to_finish, &mut |_, _| ())?;
        if to_finish {
            return Ok(reading(measure, least.map(|level| level * breadth.even.cost)));
        }
        let levels = breadth.marks(extent)?;
        if measure == Measure::Arrival {
            return Ok(Reading::Numbers(breadth.costs(levels)));
        }
        let mut cells = Plane::empty(scene.problem.shape);
        for (word, levels) in cells.words_mut().iter_mut().zip(levels.chunks(64)) {
            *word = levels.iter().rfold(0, |word, &level| word << 1 | u64::from(level != 0));
        }
        Ok(Reading::Cells(cells))
    }))
}

/// How the moves from a tile differ from the usual ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Departure {
    Usual,
    /// It has those, and jumps to cells that are the same for the whole tile. They are worth making only once.
    UsualAndFar,
    Other,
}

pub struct Breadth<'a> {
    scene: &'a Scene<'a>,
    even: EvenMoves<'a>,
    compiled: CompiledRules<'a>,
    usual_moves: Vec<Offset>,
    /// By tile.
    departures: Vec<Departure>,
    rival: Option<Rival>,
}

impl<'a> Breadth<'a> {
    /// A search `to_finish` ends at the first finish, and any other goes everywhere.
    pub fn prove(scene: &'a Scene<'a>, to_finish: bool, forced: bool) -> Attempt<Self> {
        let problem = scene.problem;
        let even = EvenMoves::prove(scene, forced)?;
        if to_finish && problem.finishes.is_none() {
            return Err(Decline::because("routes end wherever the traveller is stuck").into());
        }
        let mut leaving = even.ground.iter().flat_map(|&tile| even.branches(tile)).map(|branch| &branch.terms);
        if let Some(terms) = leaving.find(|terms| terms.condition.is_some() || terms.before.is_some()) {
            return Err(Decline::at(terms.origin.0, "a move has a condition of its own").into());
        }
        let near_moves = |tile| {
            let all: Option<Vec<_>> = even.branches(tile).map(|branch| offsets::of_branch(scene, branch)).collect();
            let mut moves: Vec<Offset> = all?.concat().into_iter().map(|(offset, _)| offset).collect();
            moves.retain(|&offset| offset != (0, 0));
            moves.sort_unstable();
            moves.dedup();
            moves.iter().all(|&(down, right)| down.abs().max(right.abs()) <= MAX_REACH).then_some(moves)
        };
        let commonest = even.ground.iter().copied().max_by_key(|&tile| scene.counts[usize::from(tile)]);
        let usual_moves =
            commonest.and_then(near_moves).ok_or(Decline::because("most cells have no fixed, short moves"))?;

        let (compiled, mut departures) = (CompiledRules::new(scene), vec![Departure::Usual; scene.counts.len()]);
        for &tile in &even.ground {
            let mut far = compiled.rows(tile, Heading::UP).iter().flatten().flat_map(|branch| branch.targets());
            departures[usize::from(tile)] = if near_moves(tile).as_ref() != Some(&usual_moves) {
                Departure::Other
            } else if far.clone().next().is_none() {
                Departure::Usual
            } else if far.all(|cells| cells.follows_from_tile()) {
                Departure::UsualAndFar
            } else {
                Departure::Other
            };
        }
        let mut breadth = Self { scene, even, compiled, usual_moves, departures, rival: None };
        if problem.rules.has_deadlines() {
            const TIMED: Decline = Decline::because("the deadline is not a wave that moves as the traveller does");
            breadth.rival = Some(breadth.prove_rival(to_finish).ok_or(TIMED)?);
        }
        Ok(breadth)
    }

    /// `before steps(FROM)` on all the ground is a second wave, which closes the cells that it enters first.
    /// It need not enter those that the traveller did: from there it could only follow, and never catch up.
    fn prove_rival(&self, to_finish: bool) -> Option<Rival> {
        let (scene, problem, ground) = (self.scene, self.scene.problem, &self.even.ground);
        let terms = |tile| &problem.rules.piece(tile).terms;
        let deadline = ground.iter().find_map(|&tile| terms(tile).before.as_ref())?;
        let (steps, delay) = match deadline {
            Expr::Arithmetic(Arithmetic::Add, both, _) if !both[1].needs().any(Needs::VIEWPOINT) => {
                (&both[0], scene.value(&both[1]).ok()?.to_int()?.try_into().ok()?)
            }
            _ => (deadline, 0),
        };
        let Expr::Connection(steps) = steps else { return None };
        let starts_on = |tile| problem.starts.places.iter().filter(|start| scene.tiles[start.index()] == tile).count();
        let is_timed =
            |tile| terms(tile).before.as_ref() == Some(deadline) || starts_on(tile) == scene.counts[usize::from(tile)];
        let is_alike = |&tile: &TileId| {
            is_timed(tile) && terms(tile).condition.is_none() && self.departures[usize::from(tile)] != Departure::Other
        };
        let compass = problem.puzzle.compass;
        let stops_on_cells =
            problem.finishes.iter().flat_map(|ends| &ends.places).any(|&place| problem.shape.is_cell(place));
        let moves_alike = steps.kind == Connected::Steps
            && self.even.cost == 1
            && ground.iter().all(is_alike)
            && (to_finish || !stops_on_cells)
            && !problem.topology.wraps
            && !steps.among.mentions_rim()
            && self.usual_moves.len() == compass.len()
            && compass.iter().all(|heading| self.usual_moves.contains(&offsets::of_step(heading)))
            && tiles_meeting(scene, &steps.step)? == ground.iter().copied().collect();
        moves_alike.then_some(Rival { cells: scene.instruments.list(scene, &steps.among).ok()?, delay })
    }

    /// The board for the kernel, with the cells closed that their piece's `if` forbids.
    fn ways(&self) -> Attempt<Ways> {
        let (scene, rules, ground) = (self.scene, self.scene.problem.rules, &self.even.ground);
        let is_unusual = |&tile: &TileId| self.departures[usize::from(tile)] != Departure::Usual;
        let unusual: ByteSet = ground.iter().copied().filter(is_unusual).collect();
        let notable = (unusual != ByteSet::default()).then(|| Plane::matching(&scene.tiles, &unusual));
        let mut open = Plane::matching(&scene.tiles, &ground.iter().copied().collect());
        for (index, piece) in rules.pieces.iter().enumerate() {
            let mut tiles = ground.iter().copied().filter(|&tile| rules.tile(tile).piece == index).peekable();
            if let Some(condition) = piece.terms.condition.as_ref().filter(|_| tiles.peek().is_some()) {
                let meeting = speculate(scene.instruments.select(scene, condition))?;
                let closed = Plane::matching(&scene.tiles, &tiles.collect()).difference(&meeting);
                open = open.difference(&closed);
            }
        }
        Ok(Ways { open, by_heading: Vec::new(), notable })
    }

    /// The cells where the traveller finishes, in reading order.
    fn finishes(&self) -> Attempt<Vec<Place>> {
        let (scene, mut cells) = (self.scene, Vec::new());
        for &place in scene.problem.finishes.iter().flat_map(|ends| &ends.places) {
            let is_ground = scene.tiles[place.index()] != RIM && !scene.blocks(place);
            if is_ground
                && speculate(scene.is_named_finish(State { place, heading: Heading::UP, registers: Registers(0) }))?
            {
                cells.push(place);
            }
        }
        Ok(cells)
    }

    /// The cells from which a usual move may leave the board, if that can lead anywhere. They are in reading order.
    fn edges(&self) -> Vec<Place> {
        let (problem, shape) = (self.scene.problem, self.scene.problem.shape);
        let mut places = problem.finishes.iter().flat_map(|ends| &ends.places);
        let reach = match problem.topology.wraps {
            true => {
                self.usual_moves.iter().map(|&(down, right)| down.abs().max(right.abs()) as usize).max().unwrap_or(0)
            }
            false => places.any(|place| self.scene.tiles[place.index()] == RIM).into(),
        };
        let mut edges = Vec::new();
        for row in (1..=shape.rows).filter(|_| reach > 0) {
            let cells = shape.row(row);
            let is_whole = row <= reach || row + reach > shape.rows || 2 * reach >= shape.cols;
            let inner = if is_whole { cells.end..cells.end } else { cells.start + reach..cells.end - reach };
            edges.extend((cells.start..inner.start).chain(inner.end..cells.end).map(Place::from_index));
        }
        edges
    }

    /// One more than the level of each place, from a search that noted them.
    fn marks(&self, extent: Extent) -> Result<Buffer<u32>> {
        extent.levels.expect("they were to be noted").into_marks(self.scene.problem.watch)
    }

    /// The cost of each cell, from one more than its level.
    fn costs(&self, levels: Buffer<u32>) -> Numbers {
        let levels = Numbers::Narrow(levels);
        if self.even.cost == 1 {
            return levels;
        }
        let mut costs = Numbers::empty(self.scene.problem.shape);
        for cell in self.scene.problem.shape.cells() {
            levels.get(cell).into_iter().for_each(|level| costs.set(cell, level * self.even.cost as i64));
        }
        costs
    }

    /// The level of the first finish, where the search ends if it goes only `to_finish`. `meet` hears of each finish and
    /// each cell with moves of its own, with its level.
    fn search(
        &self,
        to_finish: bool,
        notes_levels: bool,
        meet: &mut dyn FnMut(Place, u64),
    ) -> Attempt<(Option<u64>, Extent)> {
        let (scene, shape, mut ways) = (self.scene, self.scene.problem.shape, self.ways()?);
        let (finishes, edges) = (self.finishes()?, self.edges());
        for &cell in finishes.iter().chain(&edges) {
            ways.notable.get_or_insert_with(|| Plane::empty(shape)).insert(cell);
        }

        let (mut departures, mut hubs) = (self.departures.clone(), Hubs::new(Sharing::Always));
        let mut least = None::<u64>;
        let mut visit = |cell: Place, level: u64, orders: &mut Orders| {
            meet(cell, level);
            let departure = &mut departures[usize::from(scene.tiles[cell.index()])];
            let mut finish = finishes.binary_search(&cell).is_ok().then_some(level);
            let spreads = finish.is_none() && *departure != Departure::Other;
            if finish.is_none() && (*departure != Departure::Usual || edges.binary_search(&cell).is_ok()) {
                finish = self.leave(cell, &mut hubs, &mut orders.cells)?.then_some(level + 1);
                *departure = if spreads { Departure::Usual } else { Departure::Other };
            }
            least = least.into_iter().chain(finish).min();
            orders.stop = to_finish && least.is_some();
            Ok(spreads)
        };
        let starts: Vec<Place> = scene.start_states().map(|start| start.place).collect();
        let wave = Wave { starts: &starts, moves: &self.usual_moves, rival: self.rival.as_ref(), notes_levels };
        let extent = wave.run(shape, ways, scene.problem.watch, &mut visit)?;
        Ok((least, extent))
    }

    /// Adds the cells that the moves from one cell lead to, and says whether one of them finishes on the rim.
    fn leave(&self, cell: Place, hubs: &mut Hubs, cells: &mut Vec<Place>) -> Result<bool> {
        let (scene, mut finishes) = (self.scene, false);
        let from = scene.at(cell).heading(Heading::UP);
        for branch in self.compiled.rows(from.tile, Heading::UP).iter().flatten() {
            branch.landings(&from, hubs, &mut |Landing { place, heading, .. }| {
                if scene.tiles[place.index()] != RIM {
                    cells.push(place);
                } else if !scene.blocks(place) {
                    finishes |= scene.is_named_finish(State { place, heading, registers: Registers(0) })?;
                }
                Ok(())
            })?;
        }
        Ok(finishes)
    }

    /// By cell, the least cost of going on to a finish: one search from the finishes with every move turned round.
    pub fn costs_to_finish(&self) -> Attempt<Numbers> {
        let rules = self.scene.problem.rules;
        let is_plain = |&tile: &TileId| {
            self.departures[usize::from(tile)] == Departure::Usual && rules.piece(tile).terms.condition.is_none()
        };
        if !self.even.ground.iter().all(is_plain) || self.rival.is_some() || !self.edges().is_empty() {
            return Err(Halt::Unrelated);
        }
        let moves: Vec<Offset> = self.usual_moves.iter().map(|&(down, right)| (-down, -right)).collect();
        let wave = Wave { starts: &self.finishes()?, moves: &moves, rival: None, notes_levels: true };
        let problem = self.scene.problem;
        let extent = wave.run(problem.shape, self.ways()?, problem.watch, &mut |_, _, _| Ok(true))?;
        Ok(self.costs(self.marks(extent)?))
    }
}
