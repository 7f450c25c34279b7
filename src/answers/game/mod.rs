//! Playing a puzzle with actions, one move at a time.

mod described;
mod standing;

use std::sync::Arc;

pub use described::{FiredRule, GameCell, GameMove, GameThing};

use super::solve::{Options, Spec, check_expectations};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::base::watch::{Budget, Watch};
use crate::engines::plan::Plan;
use crate::language::rules::Measure;
use crate::meaning::board::{Board, Input, Reader};
use crate::meaning::things::{Referee, Situation, replay};
use crate::meaning::{Config, Problem, Scene};
use described::{Coordinates, cell};

/// One board of a spec with actions, under one of its goals.
///
/// ```
/// use puzzler::{Budget, Game, Options, Spec};
///
/// let spec = Spec::bundled("sokoban").unwrap().into();
/// let game = &Game::read(&spec, "######\n#@ $.#\n######\n", &Options::default())?[0];
/// let first = game.first_state()?;
/// let walk = &game.moves(&first)?[0];
/// assert_eq!(walk.text, "walk (2, 2) right");
/// assert_eq!(game.cells(&walk.after)?[1][2].drawn, "@");
///
/// let rest = game.solve(&walk.after, &Budget::default())?.unwrap();
/// assert_eq!(rest[0].rules[0].text, "player box empty -> empty player box");
/// assert!(game.is_finished(&rest[0].after)?);
/// # Ok::<(), puzzler::Error>(())
/// ```
pub struct Game {
    spec: Arc<Spec>,
    goal: usize,
    board: Board,
    config: Config,
    options: Options,
    /// Marks the states that are this game's.
    token: Arc<()>,
}

/// A state of a [`Game`]. Two ways to the same state give equal values.
#[derive(Clone, Debug)]
pub struct GameState {
    situation: Arc<Situation>,
    token: Arc<()>,
}

impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        self.situation == other.situation
    }
}

impl Eq for GameState {}

impl std::hash::Hash for GameState {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.situation.hash(state);
    }
}

impl Spec {
    /// Whether the spec has actions, so that it can be played as a [`Game`].
    pub fn has_actions(&self) -> bool {
        self.puzzle.goals[0].rules.actions.is_some()
    }
}

impl Game {
    /// A game for each board of an input, under [`Options::goal`] or else the first goal. If that goal has
    /// choices, they are settled as its solution has them.
    pub fn read<'a>(spec: &Arc<Spec>, input: impl Into<Input<'a>>, options: &Options) -> Result<Vec<Self>> {
        let puzzle = &spec.puzzle;
        if !spec.has_actions() {
            return Err(Diagnostic::error(format!("{} has no actions to play", puzzle.source.name)).into());
        }
        let chosen = &spec.chosen_goals(options.goal.as_deref())?[0];
        let goal = puzzle.goals.iter().position(|goal| goal.name == chosen.name).unwrap_or(0);
        let (watch, mut games) = (Watch::new(options.budget.clone()), Vec::new());
        let mut reader = Reader::new(puzzle, input.into(), options.bare, &watch);
        let mut read_all = || {
            while let Some(board) = reader.next_board()? {
                check_expectations(puzzle, &board, &watch)?;
                let mut config = Config::default();
                if chosen.rules.has_choices() {
                    let options = Options { witness: true, max_solutions: Some(1), ..options.clone() };
                    spec.answer(chosen, &board, &options, None, &watch, &mut |answer| {
                        config = answer.outcome.winner.clone().unwrap_or_default();
                        Ok(())
                    })?;
                }
                games.push(Self {
                    spec: Arc::clone(spec),
                    goal,
                    board,
                    config,
                    options: options.clone(),
                    token: Arc::new(()),
                });
            }
            Ok(())
        };
        read_all().map_err(|error: crate::Error| error.within(&puzzle.source))?;
        Ok(games)
    }

    /// The rows and the columns of the board.
    pub fn size(&self) -> Coordinates {
        (self.board.shape.rows, self.board.shape.cols)
    }

    /// The state that the board was read in.
    pub fn first_state(&self) -> Result<GameState> {
        self.with_scene(None, None, |scene| Ok(self.state(scene.situation()?)))
    }

    /// The cells in a state, row by row.
    pub fn cells(&self, state: &GameState) -> Result<Vec<Vec<GameCell>>> {
        self.with_scene(Some(state), None, |scene| {
            let Problem { shape, rules, .. } = scene.problem;
            let lit = rules.has_emitters().then(|| scene.marked(Measure::Lit)).transpose()?;
            let cell = |place| cell(scene, &state.situation, place, lit.is_some_and(|lit| lit.contains(place)));
            Ok((1..=shape.rows).map(|row| shape.row(row).map(Place::from_index).map(cell).collect()).collect())
        })
    }

    /// The name of each register, and its value or its members.
    pub fn registers(&self, state: &GameState) -> Result<Vec<(String, Vec<i64>)>> {
        self.with_scene(Some(state), None, |scene| {
            let (Problem { rules, registers, .. }, held) = (scene.problem, state.situation.registers);
            let values = registers.iter().map(|slot| match slot.is_set {
                true => slot.members(held).collect(),
                false => vec![slot.get(held)],
            });
            Ok(rules.registers.iter().map(|register| register.name.clone()).zip(values).collect())
        })
    }

    /// Whether a state finishes. No move leaves such a state.
    pub fn is_finished(&self, state: &GameState) -> Result<bool> {
        self.with_scene(Some(state), None, |scene| Ok(Referee::of(scene)?.moves(&state.situation)?.is_none()))
    }

    /// Every move from a state, by action and then by heading. Several may lead to one state.
    pub fn moves(&self, state: &GameState) -> Result<Vec<GameMove>> {
        self.with_scene(Some(state), None, |scene| {
            let plays = Referee::of(scene)?.moves(&state.situation)?.unwrap_or_default();
            Ok(plays.iter().map(|play| self.described(scene, play)).collect())
        })
    }

    /// The moves of one cheapest route from a state to a finish, or `None` if it is proven that there is none.
    pub fn solve(&self, state: &GameState, budget: &Budget) -> Result<Option<Vec<GameMove>>> {
        self.with_scene(Some(state), Some(budget), |scene| {
            let moves = replay(scene)?.plays.iter().map(|play| self.described(scene, play)).collect();
            Ok((!scene.situations(Measure::BestPlay)?.is_empty()).then_some(moves))
        })
    }

    fn state(&self, situation: &Arc<Situation>) -> GameState {
        GameState { situation: Arc::clone(situation), token: Arc::clone(&self.token) }
    }

    /// A game outlives the deadline that it was read under, so only `solve` has one.
    fn with_scene<T>(
        &self,
        state: Option<&GameState>,
        budget: Option<&Budget>,
        work: impl FnOnce(&Scene) -> Result<T>,
    ) -> Result<T> {
        if state.is_some_and(|state| !Arc::ptr_eq(&state.token, &self.token)) {
            return Err(Diagnostic::error("this state belongs to another game").into());
        }
        let puzzle = &self.spec.puzzle;
        let budget = budget.cloned().unwrap_or_else(|| Budget { deadline: None, ..self.options.budget.clone() });
        let (watch, plan) = (Watch::new(budget), Plan::new(self.options.method.as_deref())?);
        let bound = Problem::of_input(puzzle, &puzzle.goals[self.goal], &self.board, &watch, &plan).bind();
        let worked = bound.and_then(|problem| {
            let first = problem.scene(&self.config);
            match state {
                Some(state) => work(&first.in_situation(Arc::clone(&state.situation), &plan)),
                None => work(&first),
            }
        });
        worked.map_err(|error| error.within(&puzzle.source))
    }
}
