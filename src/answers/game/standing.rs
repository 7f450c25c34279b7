//! A game after some moves, as the viewer shows it.

use std::sync::Arc;

use serde::Serialize;

use super::Game;
use crate::answers::render::page::View;
use crate::answers::wording::counted;
use crate::base::error::{Diagnostic, Result};
use crate::base::order::sort_by_numbers;
use crate::base::watch::Budget;
use crate::language::rules::Measure;
use crate::meaning::Scene;
use crate::meaning::things::{Play, Referee, Situation, replay};

#[derive(Serialize)]
pub struct PlayedGame {
    view: View,
    /// Each move so far, by its index among those of its state.
    path: Vec<usize>,
    offers: Vec<OfferedMove>,
}

/// A move that can be made next.
#[derive(Serialize)]
struct OfferedMove {
    index: usize,
    heading: usize,
    text: String,
    /// The places that its chosen pattern covers.
    places: Vec<u32>,
    /// Where each item that it moves was, and where that will be.
    shifts: Vec<(u32, u32)>,
}

struct MovesMade<'a> {
    referee: Referee<'a>,
    state: Arc<Situation>,
    plays: Vec<Play>,
    path: Vec<usize>,
}

impl MovesMade<'_> {
    fn take(&mut self, pick: impl FnOnce(&[Play]) -> Option<usize>) -> Result<()> {
        let mut plays = self.referee.moves(&self.state)?.unwrap_or_default();
        let index = pick(&plays).filter(|&index| index < plays.len());
        let index = index.ok_or_else(|| Diagnostic::error("the rules do not allow that move").hint("start again"))?;
        self.state = Arc::clone(&plays[index].after);
        self.plays.push(plays.swap_remove(index));
        self.path.push(index);
        Ok(())
    }

    /// Says whether there is a way to finish.
    fn finish(&mut self, scene: &Scene) -> Result<bool> {
        let here = scene.in_situation(Arc::clone(&self.state), scene.instruments);
        for next in &replay(&here)?.plays {
            let is_same = |play: &Play| (&play.after, play.cost) == (&next.after, next.cost);
            self.take(|plays| plays.iter().position(is_same))?;
        }
        Ok(!here.situations(Measure::BestPlay)?.is_empty())
    }
}

impl Game {
    /// Makes the moves of a path from the first state. With `solve`, it goes on from there by a cheapest route.
    pub(crate) fn standing(&self, path: &[usize], solve: bool, budget: &Budget) -> Result<PlayedGame> {
        self.with_scene(None, Some(budget), |scene| {
            let (referee, state) = (Referee::of(scene)?, Arc::clone(scene.situation()?));
            let mut walk = MovesMade { referee, state, plays: Vec::new(), path: Vec::new() };
            path.iter().try_for_each(|&index| walk.take(|_| Some(index)))?;
            let is_lost = solve && !walk.finish(scene)?;

            let (next, made) = (walk.referee.moves(&walk.state)?, counted(walk.plays.len(), "move"));
            let caption = match &next {
                None => format!("Finished in {made}"),
                Some(plays) if is_lost || plays.is_empty() => format!("No way to finish after {made}"),
                Some(_) if walk.plays.is_empty() => "Your move".to_owned(),
                Some(_) => made,
            };
            let view = View::of_moves(scene.problem, &self.config, &walk.plays, caption)?;
            Ok(PlayedGame { view, path: walk.path, offers: offers(scene, &next.unwrap_or_default()) })
        })
    }
}

/// Of the moves in one heading that lead to one state, only the cheapest is offered.
fn offers(scene: &Scene, plays: &[Play]) -> Vec<OfferedMove> {
    let heading = |play: &Play| play.first_chosen().map_or(play.heading, |firing| firing.heading);
    let mut cheapest_first: Vec<_> = plays.iter().enumerate().collect();
    sort_by_numbers(&mut cheapest_first, |(_, play)| (play.cost.abs_diff(i64::MIN), 0));
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = cheapest_first.into_iter().filter(|(_, play)| seen.insert((heading(play), &play.after)));
    let offer = |(index, play): (usize, &Play)| OfferedMove {
        index,
        heading: heading(play).index(),
        text: play.described(scene),
        places: play.first_chosen().iter().flat_map(|firing| &firing.places).map(|place| place.0).collect(),
        shifts: play.tracks().iter().map(|track| (track.from.0, track.to.0)).collect(),
    };
    distinct.map(offer).collect()
}
