//! Finding a cheapest route that prints what an output says.
//!
//! Headings alone do not name a route: there may be several starts, and several moves that end in one
//! heading. So the moves are searched, depth first, and each cheapest route that turns up is put through
//! the template. A hole that lists the route *guides* the search: a move is tried only if the output goes
//! on with its item, so `{route}` is replayed in linear time. With no guide, each cheapest route is tried.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::freedom::route_uses;
use super::movers::{Player, Traveller};
use super::output::{Output, OutputCursor};
use super::pattern::{OutputPattern, TemplateSlot};
use super::reasons::{Flaw, Reason};
use crate::answers::solve::fill;
use crate::base::error::{Diagnostic, Result};
use crate::language::rules::{Aggregate, Atom, Expr, Fold, Measure, Needs, Range, Type, Value};
use crate::meaning::{Config, Reading, Scene};

/// Each step that may follow, with its cost.
type NextSteps<S> = Vec<(S, i64)>;

/// What makes moves: the traveller, or the actions.
pub trait MoveMaker {
    /// A state, with whatever has to be kept of the move that led to it.
    type Step: Clone;
    type State: Clone + Eq + Hash;

    fn starts(&self) -> Result<Vec<Self::Step>>;
    fn state(step: &Self::Step) -> Self::State;
    /// The moves, with their costs, of a route that has cost so much. `None` if it finishes.
    fn moves(&self, step: &Self::Step, spent: u128) -> Result<Option<NextSteps<Self::Step>>>;
    /// What the guide prints for a step, if anything.
    fn item(&self, step: &Self::Step, is_start: bool) -> Result<Option<String>>;
    /// Where a step has led, as words that follow a verb.
    fn whereabouts(&self, step: &Self::Step) -> String;
    /// Makes a route the one that a scene prints.
    fn show(&self, scene: &Scene, route: &[Self::Step]) -> Result<()>;
}

/// The search of one solution's routes for one output.
pub struct RouteCheck<'a> {
    pattern: &'a OutputPattern<'a>,
    config: &'a Config,
    output: Output<'a>,
    /// Where the goal's text may begin.
    starts: &'a [OutputCursor],
    /// Where it may end.
    pub ends: Vec<OutputCursor>,
    /// The failure that got furthest into the output.
    failure: Option<(usize, Reason)>,
}

/// A route so far.
struct PartialRoute<S> {
    step: S,
    matched: GuideMatch,
    spent: u128,
    moves: usize,
}

/// How far the guide has matched the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GuideMatch {
    cursor: OutputCursor,
    /// Whether it has printed an item, so that a gap comes before the next.
    has_item: bool,
}

impl OutputPattern<'_> {
    /// The first slot that lists the route, item by item.
    pub fn guide(&self) -> Option<usize> {
        let lists_route =
            |expr: &Expr| *expr == Expr::Atom(Atom::Measure(Measure::Route)) || listed_cells(expr).is_some();
        self.slots
            .iter()
            .position(|slot| matches!(slot, TemplateSlot::Hole(hole, None) if lists_route(&self.holes[*hole].expr)))
    }
}

/// The function, if an expression is `list(along route ...)` and each state settles its own item.
fn listed_cells(expr: &Expr) -> Option<&Aggregate> {
    let Expr::Aggregate(list) = expr else { return None };
    let is_plain = list.each.is_none() && !list.inner_needs().any(Needs::TRAVELLER);
    (list.fold == Fold::List && list.range == Range::Route && is_plain).then_some(list)
}

impl<'a> RouteCheck<'a> {
    /// `guided` has the cursors at which the pattern's guide may begin.
    pub fn run(
        pattern: &'a OutputPattern<'a>,
        config: &'a Config,
        output: Output<'a>,
        starts: &'a [OutputCursor],
        guided: &[OutputCursor],
    ) -> Result<Self> {
        let mut replay = Self { pattern, config, output, starts, ends: Vec::new(), failure: None };
        let scene = replay.scene();
        let distance = pattern.freedom.shows_route.then(|| scene.measured(Measure::Distance)).transpose()?;
        let Some(distance) = distance.and_then(|distance| distance.to_int()) else {
            return replay.compare(&scene, 0).map(|()| replay);
        };
        let guide = pattern.guide().map(|slot| &pattern.slots[slot]);
        let guide = if let Some(&TemplateSlot::Hole(hole, _)) = guide { Some(&pattern.holes[hole]) } else { None };
        let list = guide.and_then(|hole| listed_cells(&hole.expr));
        let sort = list.map_or(Type::Heading, |list| pattern.problem.puzzle.sort_of(&list.body));
        let gaps = guide.map_or(&[""][..], |hole| pattern.gaps(hole, sort));
        let guided = if guide.is_some() { guided } else { &starts[..1] };
        if pattern.problem.rules.actions.is_none() {
            replay.search(&Traveller::new(&scene, guide.is_some(), list)?, distance, gaps, guided)?;
        } else if route_uses(pattern.template) == 0 {
            for last in scene.situations(Measure::BestFinishes)? {
                let ended = replay.scene();
                ended.record(Measure::LastState, Reading::Situations(vec![last.clone()]));
                replay.compare(&ended, 0)?;
            }
        } else {
            replay.search(&Player::new(&scene, guide.is_some(), false)?, distance, gaps, guided)?;
            if guide.is_some_and(|hole| !hole.is_lines) {
                replay.search(&Player::new(&scene, true, true)?, distance, &["\n"], guided)?;
            }
        }
        Ok(replay)
    }

    pub fn reason(self) -> Option<Reason> {
        self.failure.map(|(_, reason)| reason)
    }

    fn scene(&self) -> Scene<'a> {
        let mut scene = self.pattern.problem.scene(self.config);
        scene.answer = Some(self.pattern.answer.clone());
        scene
    }

    /// Holds the output to what a scene prints. The guide has matched up to a byte.
    fn compare(&mut self, scene: &Scene, matched: usize) -> Result<()> {
        let text = fill(self.pattern.template, scene)?.trim_end().to_owned() + "\n";
        let ends: Vec<OutputCursor> =
            self.starts.iter().filter_map(|&start| self.output.after_text(start, &text)).collect();
        if ends.is_empty() {
            let (output, start) = (self.output, self.starts[0]);
            self.fail(matched + 1, || (Flaw::Meaning, output.difference(start, &text, false).1));
        }
        self.ends.extend(ends);
        Ok(())
    }

    fn fail(&mut self, matched: usize, reason: impl FnOnce() -> Reason) {
        if self.failure.as_ref().is_none_or(|(furthest, _)| matched > *furthest) {
            self.failure = Some((matched, reason()));
        }
    }

    fn search<M: MoveMaker>(&mut self, mover: &M, distance: i64, gaps: &[&str], guided: &[OutputCursor]) -> Result<()> {
        let (output, is_guided) = (self.output, self.pattern.guide().is_some());
        let advance = |step: &M::Step, is_start, matched: GuideMatch| -> Result<Vec<GuideMatch>> {
            let Some(item) = mover.item(step, is_start)? else { return Ok(vec![matched]) };
            let gaps = if matched.has_item { gaps } else { &[""] };
            let ends = gaps.iter().filter_map(|gap| output.after(output.after(matched.cursor, gap)?, &item));
            Ok(ends.map(|cursor| GuideMatch { cursor, has_item: true }).collect())
        };
        // Two ways to one state and cursor print alike, unless another hole looks at the way.
        let merges = is_guided && route_uses(self.pattern.template) == 1;
        let starts = mover.starts()?;
        for (start, &cursor) in starts.iter().flat_map(|start| guided.iter().map(move |cursor| (start, cursor))) {
            let firsts = advance(start, true, GuideMatch { cursor, has_item: false })?.into_iter();
            let mut pending: Vec<_> =
                firsts.map(|matched| PartialRoute { step: start.clone(), matched, spent: 0, moves: 0 }).collect();
            let (mut route, mut keys, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
            while let Some(PartialRoute { step, matched, spent, moves }) = pending.pop() {
                self.pattern.problem.watch.tick()?;
                route.truncate(moves);
                // Where ways do not merge, only the states of the current route are barred.
                for left in keys.drain(moves..).filter(|_| !merges) {
                    seen.remove(&left);
                }
                let key = (M::state(&step), matched, spent);
                if !is_guided && spent > distance as u128 || !seen.insert(key.clone()) {
                    continue;
                }
                keys.push(key);
                route.push(step.clone());
                let Some(onward) = mover.moves(&step, spent)? else {
                    self.finish(mover, &route, matched.cursor, spent, distance)?;
                    if spent == distance as u128 && !merges && !self.ends.is_empty() {
                        return Ok(());
                    }
                    continue;
                };
                let before = pending.len();
                for (next, cost) in &onward {
                    let spent = spent + *cost as u128;
                    let node = |matched| PartialRoute { step: next.clone(), matched, spent, moves: moves + 1 };
                    pending.extend(advance(next, false, matched)?.into_iter().map(node));
                }
                if is_guided && pending.len() == before {
                    let at = matched.cursor;
                    self.fail(at.solid, || output.stuck(at, gaps[0], moves, &mover.whereabouts(&step)));
                }
            }
        }
        Ok(())
    }

    /// Judges a route that has finished, with the guide matched up to a cursor.
    fn finish<M: MoveMaker>(
        &mut self,
        mover: &M,
        route: &[M::Step],
        at: OutputCursor,
        spent: u128,
        distance: i64,
    ) -> Result<()> {
        if spent != distance as u128 {
            let file = self.output.file;
            let error = Diagnostic::error(format!("this route costs {spent}, but the cheapest costs {distance}"));
            self.fail(at.solid + 1, || (Flaw::Meaning, file.point(error, at.solid..at.solid, "it finishes here")));
            return Ok(());
        }
        let scene = self.scene();
        scene.record(Measure::Distance, Reading::Value(Value::Int(distance)));
        mover.show(&scene, route)?;
        self.compare(&scene, at.solid)
    }
}
