//! The automaton that applies all the matches of a step at once, to planes of bits.
//!
//! Each thing has a layer, and one more for each binary digit of its values. A step is compiled to a few passes
//! over those. How many digits the values need is guessed; where a guess proves wrong, the course starts again
//! with a better one.

mod expressions;
mod functions;
mod guesses;
mod journal;
mod lowering;
mod passes;
mod rules;
mod state;

use std::rc::Rc;
use std::sync::Arc;

pub use guesses::Guesses;

use super::course::Stepper;
use super::pattern::TurnedRule;
use super::script::Script;
use super::{Attempt, Decline, speculate};
use crate::algorithms::automata::{Layer, REACH, roll};
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::{Behaviour, Expr, RIM, ThingId, ThingSet, TileId};
use crate::meaning::things::{Situation, ThingPlanes};
use crate::meaning::{At, Registers, Scene};
use journal::MoveJournal;
use lowering::{BitLowering, Fixed};
use passes::Passes;
use state::BitState;

pub struct BitAutomaton<'a> {
    scene: &'a Scene<'a>,
    state: BitState,
    fixed: Fixed,
    /// By step. A slide is compiled only when it is first applied, since a roll may do without.
    passes: Vec<Option<Passes>>,
    patterns: Vec<Vec<TurnedRule<'a>>>,
    slides: Vec<Option<(ThingId, Heading)>>,
    guesses: Guesses,
    /// If it keeps one, it takes no shortcuts.
    journal: Option<MoveJournal>,
}

impl<'a> BitAutomaton<'a> {
    pub fn new(scene: &'a Scene<'a>, script: &Script<'a>, mut guesses: Guesses, keeps_journal: bool) -> Attempt<Self> {
        let topology = scene.problem.topology;
        if topology.wraps && topology.shape.rows.min(topology.shape.cols) <= 2 * REACH {
            return Err(Decline::because("the board wraps, and is so narrow that a pattern may meet itself").into());
        }
        let patterns: Vec<_> = script.steps.iter().map(|step| step.patterns.clone()).collect();
        let is_rim_open = !scene.problem.rules.piece(RIM).blocks();
        let slides = patterns.iter().map(|all| as_roll(all, is_rim_open)).collect();
        let (state, passes) = (BitState::new(scene, &mut guesses)?, patterns.iter().map(|_| None).collect());
        let journal = keeps_journal.then(MoveJournal::default);
        let mut automaton = Self { scene, state, fixed: Fixed::default(), passes, patterns, slides, guesses, journal };
        for step in 0..script.steps.len() {
            if automaton.slides[step].is_none() {
                automaton.passes[step] = Some(automaton.compile(step)?);
            }
        }
        Ok(automaton)
    }

    fn compile(&mut self, step: usize) -> Attempt<Passes> {
        let lowering = BitLowering::new(self.scene, &mut self.state, &mut self.fixed, &mut self.guesses);
        lowering.step(&self.patterns[step], self.journal.is_some())
    }

    /// One to start again with, if this one declined because of a guess.
    pub fn with_better_guesses(&mut self, script: &Script<'a>) -> Option<Attempt<Self>> {
        Some(Self::new(self.scene, script, self.guesses.take_if_improved()?, self.journal.is_some()))
    }

    pub fn situation(&mut self, clock: u64) -> Situation {
        Situation { clock, ..self.state.planes().listed(self.scene.problem.rules) }
    }

    /// What has been done since the journal was last taken.
    pub fn take_journal(&mut self) -> MoveJournal {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The cells over which a thing can roll, unless it might do more than stop at their end.
    fn floor_for(&mut self, thing: ThingId) -> Option<Plane> {
        let (scene, rules) = (self.scene, self.scene.problem.rules);
        let absorbs = |tile: TileId| rules.piece(tile).behaviour == Behaviour::Absorb;
        if scene.problem.topology.wraps
            || scene.present_tiles().chain([RIM]).any(absorbs)
            || self.state.has_values(thing)
        {
            return None;
        }
        let open = scene.present_tiles().filter(|&tile| tile != RIM && !rules.piece(tile).blocks()).collect();
        let (planes, others) = (self.state.planes(), ThingSet(rules.solid_things().0 & !ThingSet::only(thing).0));
        let floor = others
            .iter()
            .fold(Plane::matching(&scene.tiles, &open), |floor, other| floor.difference(&planes.cells[other.index()]));
        let strays = planes.cells[thing.index()]
            .words()
            .iter()
            .zip(floor.words())
            .fold(0, |any, (own, floor)| any | own & !floor);
        (strays == 0).then_some(floor)
    }
}

/// The one kind of thing that a step slides, and its heading, if that is along a row or a column.
fn as_roll(patterns: &[TurnedRule], is_rim_open: bool) -> Option<(ThingId, Heading)> {
    let [TurnedRule { rewrite, heading, .. }] = patterns else { return None };
    let (things, heading) = rewrite.as_slide(*heading, is_rim_open)?;
    (things.iter().count() == 1 && Headings::FOUR.contains(heading)).then_some((things.first(), heading))
}

impl Stepper for BitAutomaton<'_> {
    type Bookmark = Self::Snapshot;
    type Snapshot = (Registers, Vec<Rc<Layer>>);

    fn apply(&mut self, step: usize) -> Attempt<Option<u128>> {
        let passes = self.passes[step].take().map_or_else(|| self.compile(step), Ok)?;
        let before = self.journal.is_some().then(|| Arc::clone(self.state.planes()));
        let passes = self.passes[step].insert(passes);
        let cost = passes.run(self.scene, &mut self.state, &mut self.guesses)?;
        if let Some((journal, before)) = self.journal.as_mut().zip(before) {
            let applied: Vec<Plane> = passes.applied.iter().map(|&layer| self.state.layers.plane(layer)).collect();
            journal.add_step(self.scene, &before, &self.patterns[step], &applied);
        }
        Ok(Some(cost))
    }

    fn settle_at_once(&mut self, steps: &[usize], rounds: u64) -> Attempt<bool> {
        if self.journal.is_some() {
            return Ok(false);
        }
        let slides: Option<Vec<_>> = steps.iter().map(|&step| self.slides[step]).collect();
        let (things, headings): (Vec<ThingId>, Vec<Heading>) = slides.unwrap_or_default().into_iter().unzip();
        let thing = things.first().copied().filter(|first| things.iter().all(|thing| thing == first));
        let Some((thing, floor)) = thing.and_then(|thing| Some((thing, self.floor_for(thing)?))) else {
            return Ok(false);
        };
        let problem = self.scene.problem;
        let rolled =
            roll(&self.state.planes().cells[thing.index()], &floor, problem.shape, &headings, rounds, problem.watch)?;
        self.state.replace(thing, rolled);
        Ok(true)
    }

    fn holds(&mut self, condition: &Expr, heading: Option<Heading>) -> Attempt<bool> {
        let at = At { heading, ..At::NOWHERE.holding(self.state.registers) };
        speculate(self.scene.in_planes(self.state.planes_for(condition)).holds_at(condition, at))
    }

    fn bookmark(&mut self) -> Attempt<Self::Bookmark> {
        self.snapshot()
    }

    fn is_as_at(&mut self, bookmark: &Self::Bookmark) -> Attempt<bool> {
        Ok(self.snapshot()? == *bookmark)
    }

    fn go_back(&mut self, (registers, layers): &Self::Bookmark) {
        self.state.restore(*registers, layers);
    }

    fn snapshot(&mut self) -> Attempt<Self::Snapshot> {
        Ok((self.state.registers, self.state.own_layers()?))
    }

    fn take_planes(&mut self) -> Arc<ThingPlanes> {
        self.state.take_planes()
    }
}
