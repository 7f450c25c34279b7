//! Playing a puzzle with actions, one move at a time.

mod standing;

use std::sync::Arc;

use super::solve::{Options, Spec, check_expectations, drawn_with_things};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::base::watch::{Budget, Watch};
use crate::engines::plan::Plan;
use crate::language::rules::{Measure, Value};
use crate::meaning::board::{Board, Input, Reader};
use crate::meaning::things::{Play, Referee, Situation, replay};
use crate::meaning::{Config, Problem, Scene};

/// A row and a column, each from 1.
type Coordinates = (usize, usize);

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

/// One cell in one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameCell {
    /// What `{board}` would draw.
    pub drawn: String,
    /// The kind of its ground.
    pub kind: String,
    /// Whether its ground is a `block`.
    pub blocks: bool,
    /// Whether light enters it, or it emits.
    pub is_lit: bool,
    /// Its thing, if it has one, and then its marks.
    pub things: Vec<GameThing>,
}

/// A mark, or one cell of a thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameThing {
    /// The name that it was declared by.
    pub name: String,
    /// Its value, as a hole would print it.
    pub value: String,
    /// Whether it is a mark.
    pub is_mark: bool,
    /// The names of the headings in which it is joined to the next cell.
    pub joined: Vec<&'static str>,
}

/// A move that the rules allow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameMove {
    /// The action's name, if it has one.
    pub action: Option<String>,
    /// The name of its heading, such as `up`.
    pub heading: &'static str,
    /// The move as a line of `{route}`, such as `drive (3, 1) right 4`.
    pub text: String,
    /// What it adds to `distance`.
    pub cost: i64,
    /// Each match that was chosen, and the first that an `every` applied of each rule, in order.
    pub rules: Vec<FiredRule>,
    /// For each mark, and each cell of a thing, that ends elsewhere: where it was, and where it is.
    pub shifts: Vec<(Coordinates, Coordinates)>,
    /// The state that it leads to.
    pub after: GameState,
}

/// A rule that a move applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FiredRule {
    /// The rule as it is written.
    pub text: String,
    /// Its bytes in the spec.
    pub span: std::ops::Range<usize>,
    /// The places that its pattern covers, row by row. One on the rim is not a cell.
    pub places: Vec<Coordinates>,
    /// Whether the match was a choice, and not one of an `every`.
    pub is_chosen: bool,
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
            let (shape, emits) =
                (self.board.shape, scene.problem.rules.pieces.iter().any(|piece| !piece.emits.is_empty()));
            let lit = emits.then(|| scene.marked(Measure::Lit)).transpose()?;
            let cell = |place| cell(scene, &state.situation, place, lit.is_some_and(|lit| lit.contains(place)));
            Ok((1..=shape.rows).map(|row| shape.row(row).map(Place::from_index).map(cell).collect()).collect())
        })
    }

    /// The name of each register, and its value or its members.
    pub fn registers(&self, state: &GameState) -> Result<Vec<(String, Vec<i64>)>> {
        self.with_scene(Some(state), None, |scene| {
            let (Problem { rules, registers, .. }, held) = (scene.problem, state.situation.registers);
            let values = registers.iter().map(|slot| match slot.is_set {
                true => (slot.low..=slot.high).filter(|&member| slot.contains(held, &Value::Int(member))).collect(),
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

    fn described(&self, scene: &Scene, play: &Play) -> GameMove {
        let Problem { puzzle, rules, shape, .. } = scene.problem;
        let rewrites = rules.actions.iter().flat_map(|actions| actions.rewrites()).collect::<Vec<_>>();
        let fired = play.firings.iter().map(|firing| FiredRule {
            text: puzzle.quote(rewrites[firing.rewrite].span).to_owned(),
            span: rewrites[firing.rewrite].span.range(),
            places: firing.places.iter().map(|&place| shape.coordinates(place)).collect(),
            is_chosen: firing.is_chosen,
        });
        GameMove {
            action: rules.actions.as_ref().and_then(|all| all.actions[play.action].name.clone()),
            heading: play.heading.name(),
            text: play.described(scene),
            cost: play.cost,
            rules: fired.collect(),
            shifts: play.shifts().map(|(from, to)| (shape.coordinates(from), shape.coordinates(to))).collect(),
            after: self.state(&play.after),
        }
    }
}

fn cell(scene: &Scene, situation: &Situation, place: Place, is_lit: bool) -> GameCell {
    let Problem { puzzle, rules, board, .. } = scene.problem;
    let kind = puzzle.legend.symbols[usize::from(board.symbols()[place.index()])].kind;
    let things = situation.items_at(place).map(|item| {
        let thing = &rules.things[item.thing.index()];
        GameThing {
            name: thing.name.clone(),
            value: puzzle.spell(&thing.carries.value(item.value)),
            is_mark: thing.is_mark,
            joined: crate::base::geometry::Headings(item.bonds).iter().map(|heading| heading.name()).collect(),
        }
    });
    GameCell {
        drawn: drawn_with_things(scene, situation, place).into_owned(),
        kind: kind.map(|kind| puzzle.legend.kinds[kind.0].clone()).unwrap_or_default(),
        blocks: rules.piece(scene.tiles[place.index()]).blocks(),
        is_lit,
        things: things.collect(),
    }
}
