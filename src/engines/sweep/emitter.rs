//! `place 1` of a piece that adds light, and otherwise leaves the light as it was.
//!
//! Rays from one cell do not cross while they are straight, so what they add is a sum over the
//! headings, and one pass along each heading gives that sum for every cell. A cell with a ray that
//! meets a turning piece is flooded instead, on top of the light that is there already.

use super::judge::{Candidate, Gauges, Judge};
use super::placing::{Placing, Price};
use super::tally::{Term, add_all, cells_with, change, require_local, supposing, terms};
use super::trial::{LaidTerm, Trial};
use crate::base::bits::{Buffer, Plane, accelerated, scan};
use crate::base::error::Result;
use crate::base::geometry::Headings;
use crate::engines::flood::beams::Flood;
use crate::engines::flood::course::Course;
use crate::engines::flood::light::{emitted, emitting_tiles};
use crate::engines::flood::table::Table;
use crate::engines::select::cells_holding;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Atom, Measure, Mover, Needs, TileId};
use crate::meaning::{Outcome, Problem, Request, Scene, StartPick};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = Placing::of(problem)?;
    let gauges = Gauges::of(problem.goal, Needs::CONFIGURATION);
    if !gauges.aggregates().any(|(_, aggregate)| aggregate.needs.any(Needs::LIGHT)) {
        return Err(Halt::Unrelated);
    }
    if problem.rules.chooses_start() || gauges.atoms().any(|(_, atom)| atom != Atom::Price) {
        return Err(Decline::because("the goal concerns the traveller as well as the light").into());
    }
    for (_, aggregate) in gauges.aggregates() {
        require_local(aggregate, Needs::CONFIGURATION, &[Measure::Lit, Measure::Hit])?;
    }
    let scene = problem.as_read();
    let table = Table::of(&scene, Mover::Light)?;
    require_only_emits(&scene, &table, &placing)?;
    Ok(Box::new(move || {
        let picks = [StartPick::default()];
        let (course, mut judge) = (Course::new(&scene, table)?, Judge::new(&scene, &gauges, request, &picks));
        let sweep = Sweep::new(&scene, &course, &gauges, &placing)?;
        for option in 0..placing.options {
            sweep.offer_each(option, &mut judge)?;
        }
        Ok(judge.outcome()?)
    }))
}

/// Whether a tile does anything to light but pass it or stop it.
fn turns(scene: &Scene, table: &Table, tile: TileId) -> bool {
    scene.problem.puzzle.compass.iter().any(|heading| match table.branches(tile, heading) {
        [] => false,
        [_] => !table.passes(tile, heading),
        _ => true,
    })
}

/// Declines unless the light of each candidate is the board's own, and the flood of the placed
/// piece's rays over the board as read. So it is if no light can come to the cell, or if what would
/// leave it differs only in headings that the piece emits anyway.
fn require_only_emits(scene: &Scene, table: &Table, placing: &Placing) -> Result<(), Decline> {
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

struct Sweep<'a> {
    scene: &'a Scene<'a>,
    course: &'a Course<'a>,
    gauges: &'a Gauges<'a>,
    placing: &'a Placing<'a>,
    /// What each cell adds on the board as read, and once new light has come to it.
    unreached: Vec<Term>,
    reached: Vec<Term>,
    /// The cells that turn light, and those that pass it.
    turning: Plane,
    clear: Plane,
}

impl<'a> Sweep<'a> {
    fn new(
        scene: &'a Scene<'a>,
        course: &'a Course<'a>,
        gauges: &'a Gauges<'a>,
        placing: &'a Placing<'a>,
    ) -> Attempt<Self> {
        let lit = cells_with(scene, |piece| !piece.blocks() || !piece.emits.is_empty());
        let all_reached =
            supposing(scene.problem.as_read(), [(Measure::Lit, lit), (Measure::Hit, cells_with(scene, |_| true))]);
        let (unreached, reached) = (terms(scene, gauges.aggregates())?, terms(&all_reached, gauges.aggregates())?);
        let cells_where = |test: &dyn Fn(&TileId) -> bool| {
            Plane::matching(&scene.tiles, &scene.present_tiles().filter(test).collect())
        };
        let turning = cells_where(&|&tile| turns(scene, &course.table, tile));
        let clear = cells_where(&|&tile| course.compass.iter().all(|heading| course.table.passes(tile, heading)));
        Ok(Self { scene, course, gauges, placing, unreached, reached, turning, clear })
    }

    /// What the cell that takes an option adds: if new light does not come back to it, and if it does.
    fn own_terms(&self, option: usize) -> Attempt<[Vec<Term>; 2]> {
        let all = cells_with(self.scene, |_| true);
        let own = |hit: &Plane, ordinary| -> Attempt<_> {
            let placed =
                supposing(self.placing.everywhere(option), [(Measure::Lit, all.clone()), (Measure::Hit, hit.clone())]);
            Ok(change(ordinary, &terms(&placed, self.gauges.aggregates())?))
        };
        let may_come_back = self.turning.iter().next().is_some();
        Ok([
            own(self.scene.marked(Measure::Hit)?, &self.unreached)?,
            if may_come_back { own(&all, &self.reached)? } else { Vec::new() },
        ])
    }

    fn offer_each(&self, option: usize, judge: &mut Judge) -> Attempt<()> {
        let Self { scene, course, placing, .. } = *self;
        let emits = scene.problem.rules.piece(placing.tile(placing.symbols[0], option)).emits;
        let (gains, own, price) =
            (change(&self.unreached, &self.reached), self.own_terms(option)?, Price::of(scene, self.gauges)?);
        let in_sight = gains.iter().map(|term| self.count_in_sight(&term.cells, emits)).collect::<Result<Vec<_>>>()?;
        let mut bent = None;
        if self.turning.iter().next().is_some() {
            let mut flood = Flood::new(course, false)?;
            flood
                .spread(emitted(scene.problem.rules, course, &cells_holding(scene, &emitting_tiles(scene))), &mut ())?;
            let laid: Vec<_> = gains.iter().map(|term| LaidTerm::new(term, &flood.lines)).collect();
            bent = Some((
                self.count_in_sight(&self.turning, emits)?,
                flood,
                Trial::new(course.shape.rows, usize::MAX),
                laid,
            ));
        }
        let mut as_read = vec![0; self.gauges.list.len()];
        add_all(&self.unreached, &mut as_read);
        let mut readings = as_read.clone();
        for cell in placing.cells.iter() {
            readings.iter_mut().zip(&as_read).for_each(|(reading, &start)| *reading = start);
            let mut comes_back = false;
            if let Some((turns, flood, trial, laid)) = &mut bent
                && turns[cell.index()] > 0
            {
                flood.spread(emits.iter().map(|heading| course.stepped(cell, heading)), trial)?;
                comes_back = course.compass.iter().any(|heading| flood.lines.has_trail(cell, heading));
                trial.undo(&mut flood.lines, laid, &mut readings);
            } else {
                for (term, counts) in gains.iter().zip(&in_sight) {
                    readings[term.gauge] += term.weight * i64::from(counts[cell.index()]);
                }
            }
            own[usize::from(comes_back)].iter().for_each(|term| term.add_cell(cell, &mut readings));
            let tile = placing.tile(course.tile(cell), option);
            if let Some(price) = &price {
                price.read(cell, tile, &mut readings)?;
            }
            judge.offer(Candidate { pick: 0, placed: Some((cell, tile)) }, &readings)?;
        }
        Ok(())
    }

    /// By place, how many of some cells the straight rays from there enter or bump.
    fn count_in_sight(&self, cells: &Plane, headings: Headings) -> Result<Buffer<u32>> {
        let (course, places) = (self.course, self.course.tiles.len());
        course.watch.afford(5 * places)?;
        let (mut counts, mut codes) = (Buffer::<u32>::zeroed(places)?, Buffer::<u8>::zeroed(places)?);
        // A code's low bit says that a place counts, and the next that a ray goes on through it.
        accelerated(
            #[inline(always)]
            || {
                for (block, (&counted, &clear)) in
                    codes.chunks_mut(64).zip(cells.words().iter().zip(self.clear.words()))
                {
                    for (bit, code) in block.iter_mut().enumerate() {
                        *code = (counted >> bit & 1 | (clear >> bit & 1) << 1) as u8;
                    }
                }
            },
        );
        for heading in headings.iter() {
            scan(&mut counts, &codes, course.offset(heading), |ahead, count, code| {
                *count += ahead;
                u32::from(code & 1) + (ahead & u32::from(code >> 1).wrapping_neg())
            });
        }
        course.watch.check()?;
        Ok(counts)
    }
}
