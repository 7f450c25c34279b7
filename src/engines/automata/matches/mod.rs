//! The automaton that applies matches one at a time, to a board that it changes in place.
//!
//! It keeps lists of where the rare things are, and looks for matches only there. So a move of one robot or one
//! ant takes the same time on any board.

mod board;
mod reader;
mod step;

use std::sync::Arc;

use super::course::Stepper;
use super::script::Script;
use super::{Attempt, STACKED, speculate};
use crate::base::cycle::CycleFinder;
use crate::base::geometry::Heading;
use crate::language::rules::Expr;
use crate::meaning::things::ThingPlanes;
use crate::meaning::{At, Scene};
use board::{Bookmark, LiveBoard};
use reader::StateReader;
use step::{AnchoredRule, Edits};

pub struct MatchAutomaton<'a> {
    scene: &'a Scene<'a>,
    /// By step, its rules and whether it is a choice.
    steps: Vec<(Vec<AnchoredRule<'a>>, bool)>,
    board: LiveBoard,
    edits: Edits,
    /// Until the hashes of the snapshots go round a cycle they are only numbered, which spares copying the board.
    hashes: Option<CycleFinder<u64, ()>>,
    snapshots: u64,
}

impl<'a> MatchAutomaton<'a> {
    pub fn new(scene: &'a Scene<'a>, script: &Script<'a>) -> Attempt<Self> {
        let steps =
            script.steps.iter().map(|step| (step.patterns.iter().map(AnchoredRule::new).collect(), step.is_choice));
        let board = LiveBoard::new(Arc::clone(scene.thing_planes()?));
        Ok(Self {
            scene,
            steps: steps.collect(),
            board,
            edits: Edits::default(),
            hashes: Some(CycleFinder::default()),
            snapshots: 0,
        })
    }
}

impl Stepper for MatchAutomaton<'_> {
    type Bookmark = Bookmark;
    type Snapshot = (u64, Option<Arc<ThingPlanes>>);

    fn apply(&mut self, step: usize) -> Attempt<Option<u128>> {
        let ((rules, is_choice), edits) = (&self.steps[step], &mut self.edits);
        let applied = edits.gather(&StateReader::new(self.scene, &self.board), rules, *is_choice)?;
        edits.taken.iter().for_each(|&(thing, cell)| self.board.set(thing, cell, None));
        for &(thing, cell, value) in &edits.put {
            if self.board.planes.get(thing, cell).is_some_and(|other| other != value) {
                return Err(STACKED.into());
            }
            self.board.set(thing, cell, Some(value));
        }
        self.board.set_registers(edits.registers);
        Ok((applied > 0 || !is_choice).then_some(edits.cost))
    }

    fn settle_at_once(&mut self, _: &[usize], _: u64) -> Attempt<bool> {
        Ok(false)
    }

    fn holds(&mut self, condition: &Expr, heading: Option<Heading>) -> Attempt<bool> {
        let at = At { heading, ..At::NOWHERE.holding(self.board.planes.registers) };
        Ok(speculate(StateReader::new(self.scene, &self.board).value(condition, at, &[]))?.is_true())
    }

    fn bookmark(&mut self) -> Attempt<Bookmark> {
        Ok(self.board.bookmark())
    }

    fn is_as_at(&mut self, bookmark: &Bookmark) -> Attempt<bool> {
        Ok(self.board.is_as_at(bookmark))
    }

    fn go_back(&mut self, bookmark: &Bookmark) {
        self.board.go_back(bookmark);
    }

    fn snapshot(&mut self) -> Attempt<Self::Snapshot> {
        let hash = self.board.hash();
        self.hashes.take_if(|hashes| hashes.visit(&hash, ()).is_some());
        self.snapshots += 1;
        Ok(if self.hashes.is_some() { (self.snapshots, None) } else { (hash, Some(Arc::clone(&self.board.planes))) })
    }

    fn take_planes(&mut self) -> Arc<ThingPlanes> {
        Arc::clone(&self.board.planes)
    }
}
