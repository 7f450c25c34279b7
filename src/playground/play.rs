//! Playing a puzzle with actions. The page keeps the moves, and they are made again for each request.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Sketch;
use super::problems::refusal;
use crate::answers::game::Game;
use crate::answers::solve::Options;
use crate::base::error::Result;
use crate::base::watch::Budget;

#[derive(Deserialize)]
pub struct Turn {
    case: usize,
    goal: Option<String>,
    /// Each move so far, by its index among those of its state.
    path: Vec<usize>,
    /// Whether to go on from there by a cheapest route.
    #[serde(default)]
    solve: bool,
}

pub fn play(draft: &Sketch, turn: &Turn, budget: Budget) -> Result<Json> {
    let options = Options { goal: turn.goal.clone(), bare: draft.bare, budget, ..Options::default() };
    let games = Game::read(&Arc::new(draft.spec()?), draft.input(), &options)?;
    let game = turn.case.checked_sub(1).and_then(|index| games.get(index));
    let game = game.ok_or_else(|| refusal(format!("the grid has no case {}", turn.case), "choose another"))?;
    Ok(json!(game.standing(&turn.path, turn.solve, &options.budget)?))
}
