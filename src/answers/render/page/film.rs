//! Things in motion: each state of a route, as what has changed since the one before.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::lines::SpecLines;
use super::replay::held_in_words;
use super::shown;
use crate::answers::render::sprite::Sprite;
use crate::base::error::{Result, Span};
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::engines::{RecordedMove, has_one_course, recorded_course};
use crate::language::rules::Measure;
use crate::meaning::Scene;
use crate::meaning::things::{Item, Play, Referee, Situation, Track, replay};

/// Where there is only one way to go, it is filmed for at most so many moves, and so many cells in all.
const MOST_FORCED_MOVES: usize = 2000;
const MOST_CELLS_FILMED: usize = 400_000;

#[derive(Default, Serialize)]
pub struct Film {
    sprites: Vec<Sprite>,
    /// The first is the state before any move.
    shots: Vec<Shot>,
}

/// Each item is a place and a sprite.
#[derive(Serialize)]
struct Shot {
    text: String,
    lines: Vec<usize>,
    gone: Vec<(u32, usize)>,
    come: Vec<(u32, usize)>,
    /// Where an item was, where it is, and its sprite before the move.
    shifts: Vec<(u32, u32, usize)>,
}

impl Film {
    /// These moves, from the first state.
    pub fn of_moves(scene: &Scene, plays: &[Play]) -> Result<Self> {
        let mut recorder = Recorder::new(scene)?;
        plays.iter().try_for_each(|play| recorder.add_play(play, play.described(scene)))?;
        Ok(recorder.film)
    }

    /// A cheapest route. One with no choices may be far too long to list, and then its middle is left out.
    pub fn of_route(scene: &Scene, plan: &Plan) -> Result<Self> {
        let (referee, mut recorder) = (Referee::of(scene)?, Recorder::new(scene)?);
        let most = (MOST_CELLS_FILMED / scene.problem.shape.cell_count()).min(MOST_FORCED_MOVES);
        let worth_trying = if has_one_course(scene) { 1 } else { usize::MAX };
        let mut recorded = recorded_course(scene, plan, most)?.map(Vec::into_iter);
        let name = |action: usize| referee.schedule.actions.actions[action].name.as_deref().unwrap_or("A move");
        for _ in 0..most {
            let tries: Vec<_> = referee.tries(recorder.state.clock).collect();
            // If every heading does the same, none is worth naming.
            if let Some(recorded) = &mut recorded {
                let Some((made, &(action, heading))) = recorded.next().zip(tries.first()) else {
                    return Ok(recorder.film);
                };
                let bare = Play::begun(action, heading, Arc::clone(&made.after), made.cost);
                let described = if tries.len() > 1 { name(action).to_owned() } else { bare.described(scene) };
                recorder.add_move(action, &made, described)?;
                continue;
            }
            let plays = referee.moves_among(&recorder.state, tries.iter().copied().take(worth_trying))?;
            let plays = plays.unwrap_or_default();
            let Some(cheapest) = plays.iter().min_by_key(|play| play.cost) else { return Ok(recorder.film) };
            if plays.iter().any(|play| play.after != cheapest.after) {
                return Self::of_moves(scene, &replay(scene)?.plays);
            }
            let is_one_of_many = plays.len() > 1 || tries.len() > worth_trying;
            let described = if is_one_of_many { name(cheapest.action).to_owned() } else { cheapest.described(scene) };
            recorder.add_play(cheapest, described)?;
        }
        if let Some(last) = scene.situations(Measure::LastState)?.first().filter(|last| **last != recorder.state) {
            recorder.add_state(last, "The last state. The moves before it are too many to show.", Vec::new())?;
        }
        Ok(recorder.film)
    }
}

/// What a sorted list has and another lacks.
fn lacking(own: &[(u32, usize)], mut others: &[(u32, usize)]) -> Vec<(u32, usize)> {
    let is_lacking = |item: &&(u32, usize)| {
        others = &others[others.iter().take_while(|other| other < item).count()..];
        others.first() != Some(item)
    };
    own.iter().filter(is_lacking).copied().collect()
}

struct Recorder<'a> {
    scene: &'a Scene<'a>,
    lines: SpecLines,
    film: Film,
    numbers: FxHashMap<Item, usize>,
    state: Arc<Situation>,
    /// Sorted.
    items: Vec<(u32, usize)>,
    cost: i64,
}

/// The sprite of a lit cell, if anything shines.
const LIGHT: usize = 0;

impl<'a> Recorder<'a> {
    fn new(scene: &'a Scene<'a>) -> Result<Self> {
        let rules = scene.problem.rules;
        let mut film = Film::default();
        if rules.actions.is_some() && rules.has_emitters() {
            film.sprites.push(Sprite { sort: "light", name: "lit".to_owned(), ..Sprite::default() });
        }
        let (lines, state) = (SpecLines::new(scene.problem), Arc::clone(scene.situation()?));
        let mut recorder =
            Self { scene, lines, film, numbers: FxHashMap::default(), state, items: Vec::new(), cost: 0 };
        recorder.add_state(scene.situation()?, "The first state", Vec::new())?;
        Ok(recorder)
    }

    fn add_play(&mut self, play: &Play, described: String) -> Result<()> {
        let rewrites = play.firings.iter().map(|firing| firing.rewrite).collect();
        let made =
            RecordedMove { after: Arc::clone(&play.after), cost: play.cost, rewrites, tracks: play.origins.tracks() };
        self.add_move(play.action, &made, described)
    }

    fn add_move(&mut self, action: usize, made: &RecordedMove, described: String) -> Result<()> {
        let problem = self.scene.problem;
        let Some(actions) = &problem.rules.actions else { return Ok(()) };
        let rewrites = actions.rewrites();
        let mut fired: Vec<Span> = made.rewrites.iter().map(|&number| rewrites[number].span).collect();
        fired.extend(fired.is_empty().then_some(actions.actions[action].span));
        self.cost = self.cost.saturating_add(made.cost);
        let text = format!("{described}: cost {}{}", self.cost, held_in_words(problem, made.after.registers));

        let before = Arc::clone(&self.state);
        let moved = made.tracks.iter().filter_map(|&Track { from, to, thing }| {
            let item = before.items_at(from).find(|item| item.thing == thing)?;
            // Something that leaves by one edge and comes back by the other has not crossed the board.
            let ((row, col), (to_row, to_col)) = (problem.shape.coordinates(item.place), problem.shape.coordinates(to));
            let is_far = 2 * row.abs_diff(to_row) > problem.shape.rows || 2 * col.abs_diff(to_col) > problem.shape.cols;
            (!(problem.topology.wraps && is_far)).then(|| (item.place.0, to.0, self.sprite(item)))
        });
        let shifts = moved.collect();
        self.add_state(&made.after, &text, fired)?;
        self.film.shots.last_mut().expect("a shot has just been added").shifts = shifts;
        Ok(())
    }

    fn add_state(&mut self, state: &Arc<Situation>, text: &str, causes: Vec<Span>) -> Result<()> {
        self.scene.problem.watch.spend(state.things.len() + state.marks.len())?;
        let all = state.things.iter().chain(&state.marks);
        let mut items: Vec<_> = all.map(|&item| (item.place.0, self.sprite(item))).collect();
        if self.film.sprites.first().is_some_and(|sprite| sprite.sort == "light") {
            let then = self.scene.in_situation(Arc::clone(state), self.scene.instruments);
            items.extend(then.marked(Measure::Lit)?.iter().map(|cell| (cell.0, LIGHT)));
        }
        items.sort_unstable();
        self.film.shots.push(Shot {
            text: shown(text),
            lines: self.lines.of_all(causes),
            gone: lacking(&self.items, &items),
            come: lacking(&items, &self.items),
            shifts: Vec::new(),
        });
        (self.state, self.items) = (Arc::clone(state), items);
        Ok(())
    }

    fn sprite(&mut self, item: Item) -> usize {
        let anywhere = Item { place: Place(0), ..item };
        *self.numbers.entry(anywhere).or_insert_with(|| {
            self.film.sprites.push(Sprite::of(self.scene, item));
            self.film.sprites.len() - 1
        })
    }
}
