//! Actions that each choose one match, on a small board.
//!
//! [`ground`] writes every match out as an operator over facts. A [`study`] of those finds which prunings hold: dead
//! placements and a lower bound ([`bounds`]), dead [`pairs`] and [`trios`], [`frozen`] things, a [`walker`], and a
//! search from both ends. The [`encoding`] packs a state into a few words, and the operators become masks ([`moves`]).

mod bounds;
mod encoding;
mod finish;
mod flood;
mod frozen;
mod ground;
mod model;
mod moves;
mod operator;
mod pairs;
mod pattern;
mod pebbles;
mod picked;
mod search;
mod space;
mod study;
mod trios;
mod walker;

use encoding::StateEncoding;
use finish::FinishFacts;
use pebbles::PebbleStudy;
use study::Study;

use super::routes::{self, Arena};
use crate::algorithms::search::Id;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::Measure;
use crate::meaning::things::{Schedule, Situation};
use crate::meaning::{Reading, Scene};

const MOST_CELLS: usize = 1 << 12;
/// Keys and sets of cells have at most this many words.
const MOST_WORDS: usize = 8;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, is_forced: bool) -> Attempt<Job<'a, Reading>> {
    if !super::is_of_things(scene, measure) {
        return Err(Halt::Unrelated);
    }
    if scene.problem.shape.cell_count() > MOST_CELLS {
        return Err(Decline::because("the board is too large to write out every match").into());
    }
    let schedule = speculate(Schedule::of(scene.problem))?;
    let model = ground::ground(scene, &schedule)?;
    let target = FinishFacts::of(scene, &model, schedule.condition_at(0))?;
    let mut study = Study::of(scene, model, target, measure)?;
    study.is_eager = is_forced;
    if study.is_hopeless {
        return Ok(Box::new(move || routes::measure(scene, &mut Stuck, measure)));
    }
    let mut encoding = StateEncoding::of(&study);
    if flood::walker_steps(&study, &encoding).any(|(_, stride)| stride >= 64) || encoding.cell_count > 64 * MOST_WORDS {
        study.forget_walker();
        encoding = StateEncoding::of(&study);
    }
    let (key, cells) = (encoding.key_words(), encoding.cell_count.div_ceil(64));
    let search = match (key, cells, study.walker.is_some()) {
        _ if key.max(cells) > MOST_WORDS => return Err(Decline::because("a state takes too many bits").into()),
        (..=1, ..=1, false) => search::measure::<1, 1, 0>,
        (..=1, ..=4, false) => search::measure::<1, 4, 0>,
        (..=2, ..=2, false) => search::measure::<2, 2, 0>,
        (..=4, ..=4, false) => search::measure::<4, 4, 0>,
        (_, _, false) => search::measure::<8, 8, 0>,
        (..=1, ..=1, true) => search::measure::<1, 1, 1>,
        (..=1, ..=2, true) => search::measure::<1, 2, 2>,
        (..=2, ..=2, true) => search::measure::<2, 2, 2>,
        (..=2, ..=4, true) => search::measure::<2, 4, 4>,
        (_, _, true) => search::measure::<8, 8, 8>,
    };
    Ok(Box::new(move || {
        let by_table = |most_states| search(&study, &encoding, measure, most_states);
        match PebbleStudy::of(&study, &encoding) {
            Some(pebbles) => pebbles.measure(measure, by_table),
            None => by_table(usize::MAX)?.ok_or(Decline::because("a route costs too much").into()),
        }
    }))
}

/// A first state that is known to lie on no route.
struct Stuck;

impl Arena for Stuck {
    fn expand(&mut self, _: Id, _: &mut Vec<(Id, u64)>) -> Attempt<bool> {
        Ok(false)
    }

    fn situation(&mut self, _: Id) -> Situation {
        Situation::default()
    }
}
