//! What happens in a spec with actions: the state where it ends, and the moves that lead there.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::excerpt;
use crate::answers::wording::counted;
use crate::base::error::Result;
use crate::language::rules::actions::Stage;
use crate::language::rules::{AtFinish, Expr, FinishPick, Measure, Needs};
use crate::meaning::things::{Play, Referee, Situation, Track, replay};
use crate::meaning::{At, Scene};

/// Moves that involve no choice of a match are replayed only up to so many, on a board of up to so many cells.
const MOST_FORCED_MOVES: u64 = 200;
const MOST_CELLS_REPLAYED: usize = 1024;
/// More moves than this are counted, and not written out.
const MOST_MOVES_TOLD: usize = 300;
/// More tracks than this would hide the board, and so would moves that each shift more than a few things.
const MOST_TRACKS: usize = 1000;
const MOST_SHIFTS_A_MOVE: usize = 4;

pub struct Story {
    pub last: Arc<Situation>,
    /// `None` if they are not replayed.
    plays: Option<Vec<Play>>,
    is_told_by_headings: bool,
    /// What the last state is.
    pub ending: String,
}

impl Story {
    /// `None` if there are no actions, the goal is not about them, or nothing finishes.
    pub fn of(scene: &Scene) -> Result<Option<Self>> {
        let goal = scene.problem.goal;
        let is_about_moves = goal.evaluated().any(|expr| expr.needs().any(Needs::TRAVELLER));
        if goal.rules.actions.is_none() || !(is_about_moves || goal.prints.draws_board()) {
            return Ok(None);
        }
        if let Some(extreme) = goal.question.objective().and_then(first_extreme) {
            return Self::of_extreme(scene, extreme);
        }
        if !is_worth_replaying(scene)? {
            let last = scene.situations(Measure::LastState)?.first();
            return Ok(last.map(|last| Self::without_moves(last, "last state".to_owned())));
        }
        let Some(last) = scene.situations(Measure::BestPlay)?.last() else { return Ok(None) };
        let replayed = replay(scene)?;
        Ok(Some(Self {
            last: Arc::clone(last),
            plays: Some(replayed.plays.clone()),
            is_told_by_headings: replayed.is_told_by_headings,
            ending: format!("after {}", counted(replayed.plays.len(), "move")),
        }))
    }

    fn without_moves(last: &Arc<Situation>, ending: String) -> Self {
        Self { last: Arc::clone(last), plays: None, is_told_by_headings: false, ending }
    }

    /// The state that gives `highest` or `lowest` its value need not be where a cheapest route ends.
    fn of_extreme(scene: &Scene, AtFinish { pick, inner, origin, .. }: &AtFinish) -> Result<Option<Self>> {
        let mut scored = Vec::new();
        for last in scene.situations(Measure::FinishingStates)? {
            let then = scene.in_situation(Arc::clone(last), scene.instruments);
            scored.push((then.value_at(inner, At::NOWHERE.holding(last.registers))?, &last.things, &last.marks, last));
        }
        // The things break ties, so that every method shows the same state.
        let order = |one: &&(_, _, _, _), other: &&(_, _, _, _)| {
            Ord::cmp(&(&one.0, one.1, one.2), &(&other.0, other.1, other.2))
        };
        let best = if *pick == FinishPick::Highest { scored.iter().max_by(order) } else { scored.iter().min_by(order) };
        let ending = format!("a last state with {}", excerpt(scene.problem.puzzle.quote(origin.0)));
        Ok(best.map(|(.., last)| Self::without_moves(last, ending)))
    }

    /// The moves in words. Where headings say it all, they are arrows, after the name of each run of one action.
    pub fn told(&self, scene: &Scene) -> Option<String> {
        let actions = scene.problem.rules.actions.as_ref()?;
        let plays = self.plays.as_ref().filter(|plays| !plays.is_empty())?;
        let first = &plays[..plays.len().min(MOST_MOVES_TOLD)];
        let run = |run: &[Play]| {
            let name = actions.actions[run[0].action].name.iter().map(|name| format!("{name} "));
            name.chain(run.iter().map(|play| super::ARROWS[play.heading.index()].to_owned())).collect::<String>()
        };
        let mut items: Vec<_> = match self.is_told_by_headings {
            true => first.chunk_by(|one, next| one.action == next.action).map(run).collect(),
            false => first.iter().map(|play| play.described(scene)).collect(),
        };
        items.extend((plays.len() > first.len()).then(|| format!("and {} more", plays.len() - first.len())));
        Some(format!("moves: {}", items.join("; ")))
    }

    /// Each way that a thing went, once. Joined things leave none, as each of their cells would have its own.
    pub fn tracks(&self) -> Vec<Track> {
        let (mut tracks, mut seen) = (Vec::new(), FxHashSet::default());
        let is_joined = self.last.things.iter().any(|item| item.bonds != 0);
        for play in self.plays.iter().flatten().filter(|_| !is_joined) {
            let moved = play.tracks();
            if moved.len() > MOST_SHIFTS_A_MOVE || tracks.len() > MOST_TRACKS {
                return Vec::new();
            }
            tracks.extend(moved.into_iter().filter(|&track| seen.insert(track)));
        }
        tracks
    }
}

fn first_extreme(expr: &Expr) -> Option<&AtFinish> {
    let Expr::AtFinish(at_finish) = expr else { return expr.operands().iter().find_map(first_extreme) };
    (at_finish.pick != FinishPick::Finally).then_some(at_finish)
}

/// A replay takes the reference's time for each move, which is too long for many ticks of a large automaton.
fn is_worth_replaying(scene: &Scene) -> Result<bool> {
    let referee = Referee::of(scene)?;
    let schedule = &referee.schedule;
    let mut has_choice = false;
    for action in &schedule.actions.actions {
        action.stage.walk(&mut |stage| has_choice |= matches!(stage, Stage::Choice(_)));
    }
    let listed = schedule.orders.as_ref().filter(|_| schedule.is_list).map(|orders| orders.len() as u64);
    let is_short = schedule.after.or(listed).is_none_or(|moves| moves <= MOST_FORCED_MOVES);
    if !is_short || has_choice {
        return Ok(is_short);
    }
    if scene.problem.shape.cell_count() > MOST_CELLS_REPLAYED {
        return Ok(false);
    }
    // If every heading does the same, a move is only a tick of the clock.
    let offered = referee.moves(scene.situation()?)?.unwrap_or_default();
    Ok(offered.len() <= 1 || offered.iter().any(|play| play.after != offered[0].after))
}
