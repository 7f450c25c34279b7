//! Scores the candidates of a sweep from their readings.
//!
//! Evaluating the goal is slow beside working out a reading, and readings repeat. So the scorer
//! remembers what became of the readings that it has seen.

use super::inputs::{GoalInputs, Readings};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::order::sort_by_numbers;
use crate::engines::best::Best;
use crate::language::rules::{Expr, Goal, Question, TileId};
use crate::meaning::{Config, Outcome, Request, Scene, StartPick};

/// The most readings that are remembered.
const MEMORY: usize = 1 << 13;

/// What to do with a candidate whose readings have been seen before.
const EVALUATE: i64 = 0;
const IGNORE: i64 = 1;
const COUNT: i64 = 2;

/// One configuration of a sweep.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// An index into the start picks.
    pub pick: usize,
    /// In any order. For `find all` there may be only one.
    pub placed: &'a [(Place, TileId)],
}

pub struct Scorer<'a> {
    scene: &'a Scene<'a>,
    inputs: &'a GoalInputs<'a>,
    request: &'a Request<'a>,
    picks: &'a [StartPick],
    /// A hash table. Each slot holds some readings, and then what to do on meeting them again.
    memory: Vec<i64>,
    slot_mask: usize,
    best: Best<'a>,
    /// The solutions of `count solutions`, and those of `find all`.
    count: usize,
    listed: Vec<(usize, Option<(Place, TileId)>)>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        scene: &'a Scene<'a>,
        inputs: &'a GoalInputs<'a>,
        request: &'a Request<'a>,
        picks: &'a [StartPick],
    ) -> Self {
        let slots = (scene.tiles.len() / 16).next_power_of_two().min(MEMORY);
        let (memory, best) = (vec![EVALUATE; slots * (inputs.list.len() + 1)], Best::new(scene.problem, request));
        Self { scene, inputs, request, picks, memory, slot_mask: slots - 1, best, count: 0, listed: Vec::new() }
    }

    /// Takes a candidate. They must come in the order of their picks.
    #[inline(always)]
    pub fn offer(&mut self, candidate: Candidate, readings: &[i64]) -> Result<()> {
        self.scene.problem.watch.tick()?;
        let hash = readings.iter().fold(0_i64, |hash, &reading| hash.wrapping_mul(0x9e37_79b1) ^ reading);
        let start = (hash as usize & self.slot_mask) * (readings.len() + 1);
        let slot = &self.memory[start..=start + readings.len()];
        let mut action = slot[readings.len()];
        if action == EVALUATE || readings.iter().zip(slot).any(|(own, known)| own != known) {
            action = self.evaluate(candidate, readings)?;
            self.memory[start..start + readings.len()].copy_from_slice(readings);
            self.memory[start + readings.len()] = action;
        }
        self.count += usize::from(action == COUNT);
        Ok(())
    }

    /// Evaluates the goal for a candidate, and says what to do with others that read the same.
    fn evaluate(&mut self, candidate: Candidate, readings: &[i64]) -> Result<i64> {
        let (problem, picks) = (self.scene.problem, self.picks);
        let Goal { question, conditions, .. } = problem.goal;
        if self.best.is_final() {
            return Ok(IGNORE);
        }
        let context = Readings { scene: self.scene, inputs: self.inputs, readings };
        for condition in conditions {
            if !condition.expr.evaluate(&context)?.is_true() {
                return Ok(IGNORE);
            }
        }
        Ok(match question {
            Question::Count => COUNT,
            Question::FindAll => {
                self.listed.push((candidate.pick, candidate.placed.first().copied()));
                EVALUATE
            }
            Question::Value(_) | Question::Minimize(_) | Question::Maximize(_) | Question::Find => {
                let score = question.objective().unwrap_or(&Expr::TRUE).evaluate(&context)?;
                let config = || {
                    let mut placed = candidate.placed.to_vec();
                    placed.sort_by_cached_key(|(cell, _)| cell.index());
                    problem.config(placed, picks[candidate.pick])
                };
                if self.best.offer(score, config) { EVALUATE } else { IGNORE }
            }
        })
    }

    /// Whether no other candidate can change the outcome.
    pub fn is_final(&self) -> bool {
        self.best.is_final()
    }

    pub fn outcome(mut self) -> Result<Outcome> {
        // Each cell tries its own piece first, so the last cell is the first to be taken.
        sort_by_numbers(&mut self.listed, |&(pick, placed)| {
            (pick as u64, placed.map_or(u64::MAX, |(cell, _)| u64::from(!cell.0)))
        });
        for &(pick, placed) in &self.listed {
            let config: Config = self.scene.problem.config(placed, self.picks[pick]);
            if (self.request.each)(&config)?.is_break() {
                break;
            }
        }
        self.best.count(self.count);
        Ok(self.best.outcome())
    }
}
