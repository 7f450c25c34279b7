//! The moves of the traveller and of the actions, as a printed route is replayed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::route::MoveMaker;
use crate::base::error::Result;
use crate::base::geometry::Heading;
use crate::language::rules::{Aggregate, Fingerprint, Measure, RIM, Value};
use crate::meaning::reference::each_best_move;
use crate::meaning::things::{Play, Referee, Replayed, Situation};
use crate::meaning::{At, Reading, Scene, State};

pub struct Traveller<'a> {
    scene: &'a Scene<'a>,
    is_guided: bool,
    /// The guide, unless that is `route` itself.
    list: Option<&'a Aggregate>,
    /// The moves of the cheapest routes. `route` names each move, so it needs no such help.
    best_moves: Option<FxHashSet<(State, State)>>,
}

impl<'a> Traveller<'a> {
    pub fn new(scene: &'a Scene<'a>, is_guided: bool, list: Option<&'a Aggregate>) -> Result<Self> {
        let mut best_moves = (!is_guided || list.is_some()).then(FxHashSet::default);
        if let Some(moves) = &mut best_moves {
            each_best_move(scene, |from, to| _ = moves.insert((from, to)))?;
        }
        Ok(Self { scene, is_guided, list, best_moves })
    }
}

impl MoveMaker for Traveller<'_> {
    type Step = State;
    type State = State;

    fn starts(&self) -> Result<Vec<State>> {
        Ok(self.scene.start_states().collect())
    }

    fn state(step: &State) -> State {
        *step
    }

    fn moves(&self, &state: &State, spent: u128) -> Result<Option<Vec<(State, i64)>>> {
        let mut moves = Vec::new();
        let finishes = self.scene.transitions(state, |one| {
            let may_be_best = self.best_moves.as_ref().is_none_or(|best| best.contains(&(state, one.to)));
            moves.extend((may_be_best && one.is_in_time(spent)).then_some((one.to, one.cost)));
        })?;
        // Of two moves to one state, a route makes the cheaper.
        moves.sort_unstable();
        moves.dedup_by_key(|(next, _)| *next);
        Ok((!finishes).then_some(moves))
    }

    fn item(&self, state: &State, is_start: bool) -> Result<Option<String>> {
        let (scene, puzzle) = (self.scene, self.scene.problem.puzzle);
        let Some(list) = self.list else {
            return Ok((self.is_guided && !is_start).then(|| puzzle.spell(&Value::Heading(state.heading))));
        };
        let at = At::NOWHERE.enclose(scene.at(state.place).heading(state.heading));
        let is_listed = (at.tile != RIM || list.visits_rim)
            && scene.holds_at(&list.among, at)?
            && scene.holds_at(&list.body.is_had(), at)?;
        is_listed.then(|| Ok(puzzle.spell(&scene.value_at(&list.body, at)?))).transpose()
    }

    fn whereabouts(&self, state: &State) -> String {
        format!(" at {:?}", self.scene.problem.shape.coordinates(state.place))
    }

    fn show(&self, scene: &Scene, route: &[State]) -> Result<()> {
        scene.record(Measure::Route, headings(route[1..].iter().map(|state| state.heading)));
        scene.record(Measure::BestRoute, Reading::Route(route.to_vec()));
        Ok(())
    }
}

pub struct Player<'a> {
    referee: Referee<'a>,
    is_guided: bool,
    /// Whether each move is written on a line of its own, rather than as its heading.
    has_lines: bool,
}

impl<'a> Player<'a> {
    pub fn new(scene: &'a Scene<'a>, is_guided: bool, has_lines: bool) -> Result<Self> {
        Ok(Self { referee: Referee::of(scene)?, is_guided, has_lines })
    }
}

impl MoveMaker for Player<'_> {
    /// With whether every move in its heading leads to the same state.
    type Step = (Play, bool);
    type State = Arc<Situation>;

    fn starts(&self) -> Result<Vec<(Play, bool)>> {
        let after = Arc::clone(self.referee.scene.situation()?);
        Ok(vec![(Play::begun(0, Heading::UP, after, 0), true)])
    }

    fn state((play, _): &(Play, bool)) -> Arc<Situation> {
        Arc::clone(&play.after)
    }

    fn moves(&self, (play, _): &(Play, bool), _: u128) -> Result<Option<Vec<((Play, bool), i64)>>> {
        Ok(self.referee.moves(&play.after)?.map(|plays| {
            let is_told =
                |play: &Play| plays.iter().all(|other| other.heading != play.heading || other.after == play.after);
            plays.iter().map(|play| ((play.clone(), is_told(play)), play.cost)).collect()
        }))
    }

    fn item(&self, (play, _): &(Play, bool), is_start: bool) -> Result<Option<String>> {
        let scene = self.referee.scene;
        Ok((self.is_guided && !is_start).then(|| match self.has_lines {
            true => play.described(scene),
            false => scene.problem.puzzle.spell(&Value::Heading(play.heading)),
        }))
    }

    fn whereabouts(&self, _: &(Play, bool)) -> String {
        String::new()
    }

    fn show(&self, scene: &Scene, route: &[(Play, bool)]) -> Result<()> {
        let situations: Vec<_> = route.iter().map(Self::state).collect();
        let plays: Vec<Play> = route[1..].iter().map(|(play, _)| play.clone()).collect();
        scene.record(Measure::Route, headings(plays.iter().map(|play| play.heading)));
        scene.record(Measure::LastState, Reading::Situations(situations[plays.len()..].to_vec()));
        scene.record(Measure::BestPlay, Reading::Situations(situations));
        // Lines say all that headings do, so they are taken even where headings would have done.
        let is_told_by_headings = !self.has_lines && route.iter().all(|(_, is_told)| *is_told);
        scene.keep(Fingerprint::default(), || Ok(Replayed { plays, is_told_by_headings })).map(drop)
    }
}

fn headings(all: impl Iterator<Item = Heading>) -> Reading {
    Reading::Value(Value::list(all.map(Value::Heading).collect()))
}
