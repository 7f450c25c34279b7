//! A cheapest route, read back from the swarms.
//!
//! Keeping the swarm of every tick would take too much memory. So the search is copied now and then, and the ticks
//! between two copies are run again, the latest stretch first. Any cell of a swarm that has a move to the route will do.

use super::search::ClockSearch;
use super::{Clock, Floor};
use crate::algorithms::kernels::strips::{Swarm, Target};
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, speculate};
use crate::meaning::{Registers, Scene, State};

const LOST: Decline = Decline::because("the route cannot be read back");

/// Where the traveller can be at one tick: a swarm for each value of the registers.
type Moment = Vec<(Registers, Swarm)>;

/// The states of a route that finishes after so many ticks, which are the fewest. The starts differ only in heading.
pub(super) fn route(clock: &Clock, floor: &Floor, ticks: usize) -> Attempt<Vec<State>> {
    let (scene, stretch) = (clock.scene, ticks.isqrt() + 1);
    if ticks == 0 {
        return Ok(Vec::from_iter(clock.starts.iter().copied().min_by_key(|&start| scene.finish_order(start))));
    }
    // Cells that are too far from every finish are dropped, unless the search counts on meeting them only once.
    let target = Target::around(scene.problem.shape, clock.finishes, clock.moves);
    let advance = |search: &mut ClockSearch, done: usize| {
        search.tick((!search.remembers()).then_some((&target, ticks - done - 1)))
    };
    let mut copies = vec![ClockSearch::new(clock, floor)?];
    for first in (0..ticks / stretch).map(|count| count * stretch) {
        let mut search = copies[copies.len() - 1].clone();
        (first..first + stretch).try_for_each(|done| advance(&mut search, done).map(drop))?;
        copies.push(search);
    }

    let mut backwards: Vec<State> = Vec::new();
    let mut finishes = Vec::new();
    while let Some(mut search) = copies.pop() {
        let mut moments = vec![search.moment()];
        let first = copies.len() * stretch;
        for done in first..ticks.min(first + stretch - 1) {
            advance(&mut search, done)?;
            moments.push(search.moment());
        }
        for moment in moments.iter().rev() {
            if let Some(&next) = backwards.last() {
                backwards.push(ways_into(scene, moment, next, 1)?.first().ok_or(LOST)?.0);
            } else if finishes.is_empty() {
                finishes = Some(finishes_in(clock, moment)?).filter(|found| !found.is_empty()).ok_or(LOST)?;
            } else {
                backwards.extend(last_move(scene, moment, &finishes)?);
            }
        }
    }

    // Headings play no part in the search, so they are settled last, from the start onwards.
    let mut route = vec![clock.starts[0]];
    for &next in backwards.iter().rev().skip(1) {
        let made = moves_between(scene, route[route.len() - 1], next)?;
        route.push(made.into_iter().min().ok_or(LOST)?);
    }
    Ok(route)
}

fn unheaded(place: Place, registers: Registers) -> State {
    State { place, heading: Heading::UP, registers }
}

fn finishes_in(clock: &Clock, moment: &Moment) -> Attempt<Vec<State>> {
    let mut finishes = Vec::new();
    for (registers, swarm) in moment {
        for &place in clock.finishes.iter().filter(|&&place| swarm.contains(place)) {
            let state = unheaded(place, *registers);
            finishes.extend(speculate(clock.scene.is_named_finish(state))?.then_some(state));
        }
    }
    Ok(finishes)
}

/// The finish that wins the tie, and the state before it.
fn last_move(scene: &Scene, moment: &Moment, finishes: &[State]) -> Attempt<[State; 2]> {
    let mut ways = Vec::new();
    for &finish in finishes {
        ways.extend(ways_into(scene, moment, finish, usize::MAX)?);
    }
    let (before, finish) = ways.into_iter().min_by_key(|&(_, finish)| scene.finish_order(finish)).ok_or(LOST)?;
    // A jump keeps the heading, and then the tie would turn on earlier moves.
    if ends_by_jump(scene, moment, finishes, finish.place)? {
        return Err(Decline::because("a route may end with a jump").into());
    }
    Ok([finish, before])
}

/// Whether some move into a finish on this place keeps whatever heading it is made with.
fn ends_by_jump(scene: &Scene, moment: &Moment, finishes: &[State], place: Place) -> Attempt<bool> {
    for &finish in finishes.iter().filter(|finish| finish.place == place) {
        for (before, _) in ways_into(scene, moment, finish, usize::MAX)? {
            let turned = State { heading: Heading::DOWN, ..before };
            if moves_between(scene, before, finish)? != moves_between(scene, turned, finish)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Each state of a moment that has a move to the place and the registers of `next`, with the state that it leads to.
/// It stops looking once it has `enough`.
fn ways_into(scene: &Scene, moment: &Moment, next: State, enough: usize) -> Attempt<Vec<(State, State)>> {
    let offsets = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
    let mut ways = Vec::new();
    for place in offsets.filter_map(|offset| scene.problem.topology.jump(next.place, offset)) {
        for (registers, _) in moment.iter().filter(|(_, swarm)| swarm.contains(place)) {
            let before = unheaded(place, *registers);
            ways.extend(moves_between(scene, before, next)?.into_iter().map(|after| (before, after)));
            if ways.len() >= enough {
                return Ok(ways);
            }
        }
    }
    Ok(ways)
}

/// The states with the place and the registers of `next` that one move leads to. No table has an `else`, so the moves
/// to other places need not be tried.
fn moves_between(scene: &Scene, from: State, next: State) -> Attempt<Vec<State>> {
    let (at, mut found) = (scene.at_state(from), Vec::new());
    for branch in scene.rows_at(from).iter().flat_map(|row| &row.branches) {
        speculate(scene.landings(branch, &at, &mut |landing| {
            if landing.place == next.place {
                let made = scene.attempt(&at, &branch.terms, landing)?.map(|made| made.to);
                found.extend(made.filter(|to| to.registers == next.registers));
            }
            Ok(())
        }))?;
    }
    Ok(found)
}
