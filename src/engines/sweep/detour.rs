//! `place 1` in the way of a traveller that never forks.
//!
//! A new piece changes the moves of only a few states: those on its cell, and those that try to step
//! there. Between them the traveller follows its old paths, and the [`Forest`] says in constant time
//! which of them comes next. Meeting one twice is a loop. So each candidate takes a few steps, however
//! long its path, and a cell that the traveller never came to takes none.

use super::judge::{Candidate, Gauges, Judge};
use super::placing::{Placing, Price};
use super::starts::Starts;
use super::tally::{add_all, change, require_local, terms};
use crate::base::geometry::{Headings, Place};
use crate::engines::flood::course::{Course, Pose, Step};
use crate::engines::flood::forest::{Forest, Spot};
use crate::engines::flood::table::{Table, slot, slots};
use crate::engines::flood::walk::{Fate, Journeys};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, Needs, RIM, TileId};
use crate::meaning::{Config, Outcome, Problem, Request};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = Placing::of(problem)?;
    let gauges = Gauges::of(problem.goal, Needs::CONFIGURATION);
    if !gauges.atoms().any(|(_, atom)| atom.needs().any(Needs::TRAVELLER)) {
        return Err(Halt::Unrelated);
    }
    for (_, aggregate) in gauges.aggregates() {
        require_local(aggregate, Needs::CONFIGURATION, &[])?;
    }
    if let Some(finish) = &problem.rules.finish
        && finish.condition.as_ref().is_some_and(|condition| condition.needs().any(Needs::CONFIGURATION))
    {
        return Err(Decline::at(finish.span, "the placed piece may change where the traveller finishes").into());
    }
    let table = Table::of(&problem.as_read(), Mover::Traveller)?;
    if table.forks {
        return Err(Decline::because("the traveller may fork").into());
    }
    let is_dropped = |&start: &Place| {
        placing.cells.contains(start) && table.blockers.contains(problem.board.symbols()[start.index()])
    };
    if problem.starts.places.iter().any(is_dropped) {
        return Err(Decline::because("the placed piece may open a start that is blocked").into());
    }
    Ok(Box::new(move || {
        let (scene, picks) = (problem.as_read(), problem.start_picks());
        let course = Course::new(&scene, table)?;
        let starts = Starts::new(problem.as_read(), &picks)?;
        let (mut detours, mut judge) = (Detours::new(&course)?, Judge::new(&scene, &gauges, request, &picks));
        let (ordinary, price) = (terms(&scene, gauges.aggregates())?, Price::of(&scene, &gauges)?);
        let mut as_read = vec![0; gauges.list.len()];
        add_all(&ordinary, &mut as_read);
        let own_terms = |option| -> Attempt<_> {
            Ok(if ordinary.is_empty() {
                Vec::new()
            } else {
                change(&ordinary, &terms(&placing.everywhere(option), gauges.aggregates())?)
            })
        };
        let own = (0..placing.options).map(own_terms).collect::<Attempt<Vec<_>>>()?;
        let mut readings = as_read.clone();
        for (pick, &start) in picks.iter().enumerate() {
            let unchanged = problem.scene(&Config { start, ..Config::default() });
            let visited = unchanged.marked(Measure::Visited)?;
            gauges.read_journeys(&detours.journeys(starts.of(pick), None), &mut as_read);
            for (option, own) in own.iter().enumerate() {
                for cell in placing.cells.iter() {
                    let tile = placing.tile(course.tile(cell), option);
                    readings.iter_mut().zip(&as_read).for_each(|(reading, &start)| *reading = start);
                    if visited.contains(cell) || course.table.blockers.contains(course.tile(cell)) {
                        gauges.read_journeys(&detours.journeys(starts.of(pick), Some((cell, tile))), &mut readings);
                    }
                    own.iter().for_each(|term| term.add_cell(cell, &mut readings));
                    if let Some(price) = &price {
                        price.read(cell, tile, &mut readings)?;
                    }
                    judge.offer(Candidate { pick, placed: Some((cell, tile)) }, &readings)?;
                }
            }
        }
        Ok(judge.outcome()?)
    }))
}

struct Detours<'a> {
    course: &'a Course<'a>,
    forest: Forest,
    /// By the slot of a tile and a step, the arriving headings that may try that step.
    triers: Vec<Headings>,
    /// The states that may try to step to the changed cell.
    spots: Vec<Spot>,
}

impl<'a> Detours<'a> {
    fn new(course: &'a Course<'a>) -> Attempt<Self> {
        let triers = |(tile, step)| {
            let tries =
                |&arrival: &_| course.table.branches(tile, arrival).iter().any(|branch| branch.steps.contains(step));
            if tile == RIM { Headings::only(step) } else { course.compass.iter().filter(tries).collect() }
        };
        let triers = slots(course.table.tile_count()).map(triers).collect();
        Ok(Self { course, forest: Forest::new(course)?, triers, spots: Vec::new() })
    }

    /// The journeys from some starts with one cell changed, or none.
    #[inline]
    fn journeys(&mut self, starts: &[Pose], change: Option<(Place, TileId)>) -> Journeys {
        let course = self.course;
        let tile_at = |place| change.filter(|&(cell, _)| cell == place).map_or(course.tile(place), |(_, tile)| tile);
        self.spots.clear();
        if let Some((cell, _)) = change {
            for step in course.compass.iter() {
                let behind = course.stepped(cell, step.opposite()).place();
                for arrival in self.triers[slot(course.tile(behind), step)].iter() {
                    self.spots.push(self.forest.locate(Pose::new(behind, arrival)));
                }
            }
        }
        let mut journeys = Journeys::default();
        for &start in starts {
            let tile = tile_at(start.place());
            if tile == RIM || !course.table.blockers.contains(tile) {
                journeys.add(start, self.fate(start, change.map(|(cell, _)| cell), tile_at));
            }
        }
        journeys
    }

    #[inline(always)]
    fn fate(&self, mut pose: Pose, changed: Option<Place>, tile_at: impl Fn(Place) -> TileId) -> Fate {
        // One bit for each heading on the changed cell, then one for each spot.
        let (mut met, mut spent) = (0_u128, 0);
        loop {
            let mut index = pose.heading().index();
            if Some(pose.place()) != changed {
                match self.forest.first_met(pose, &self.spots) {
                    Ok((spot, cost)) => (index, pose, spent) = (8 + spot, self.spots[spot].pose, spent + cost),
                    Err(Fate::Finishes(last, cost)) => return Fate::Finishes(last, spent + cost),
                    Err(fate) => return fate,
                }
            }
            if met >> index & 1 == 1 {
                return Fate::Loops;
            }
            met |= 1 << index;
            match self.course.step_among(pose, &tile_at) {
                Step::To(next, cost) => (pose, spent) = (next, spent + cost),
                Step::Finish => return Fate::Finishes(pose, spent),
                Step::Stuck => return Fate::Stuck,
            }
        }
    }
}
