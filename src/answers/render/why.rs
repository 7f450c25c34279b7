//! In plain words: why a problem has no solution.

use std::fmt::Write;
use std::ops::ControlFlow;

use super::Screen;
use super::explain::{Explainer, with_request};
use super::figure::{Badge, Figure};
use super::window::Window;
use crate::base::error::Result;
use crate::engines::Halt;
use crate::engines::constraint::{Clash, why_unsolvable};
use crate::engines::plan::Plan;
use crate::language::rules::{Atom, Expr, Measure, Question, Value};
use crate::meaning::{At, Config, Problem, Request};

/// The cells of a clash that are named; the rest are counted.
const MOST_NAMED_CELLS: usize = 12;

/// What `--why` adds: conditions that cannot hold together, and their cells on the board.
pub fn explain_why(problem: &Problem, plan: &Plan, screen: Screen) -> Result<String> {
    let mut report = Explainer::default();
    let (clashes, verdict) = match why_unsolvable(problem) {
        Ok(clashes) => (clashes, "no solution: these cannot hold together, and none can be spared"),
        Err(Halt::Failed(error)) => return Err(error),
        Err(_) => (every_demand(problem, plan)?, "no solution: these cannot hold together"),
    };
    let Some(clashes) = clashes else {
        let has_no_route = problem.rules.finish.is_some()
            && !problem.has_choices()
            && !problem.as_read().holds_at(&Expr::Atom(Atom::Measure(Measure::Finishes)), At::NOWHERE)?;
        match has_no_route {
            true => report.line("why", "no route finishes, and there is no choice that could open one"),
            false => report.line("why", "there is a solution, so no conditions clash"),
        }
        return Ok(report.0);
    };
    report.line("why", if clashes.len() == 1 { "no solution: this cannot hold" } else { verdict });
    for Clash { span, cells } in &clashes {
        report.quote(problem, "", *span);
        let mut named: Vec<String> =
            cells.iter().take(MOST_NAMED_CELLS).map(|&cell| format!("{:?}", problem.shape.coordinates(cell))).collect();
        named.extend((cells.len() > MOST_NAMED_CELLS).then(|| format!("and {} more", cells.len() - MOST_NAMED_CELLS)));
        if !named.is_empty() {
            report.line("", &format!("    at {}", named.join(", ")));
        }
    }
    let cells: Vec<_> = clashes.iter().flat_map(|clash| &clash.cells).copied().collect();
    if !cells.is_empty() {
        let mut figure = Figure::untraced(problem, None, format!("{}: no solution", problem.goal.name));
        let window = Window::around(&cells, problem.shape);
        figure.award(Badge::Flagged, cells, "in the clash");
        let _ = write!(report.0, "\n{}", screen.draw(&figure, window));
    }
    Ok(report.0)
}

/// For a goal whose conditions cannot be taken apart: all that it asks, unless it has a solution.
fn every_demand(problem: &Problem, plan: &Plan) -> Result<Option<Vec<Clash>>> {
    let is_listed = std::cell::Cell::new(false);
    let each = |_: &Config| {
        is_listed.set(true);
        Ok(ControlFlow::Break(()))
    };
    let answer =
        with_request(problem.goal, false, |request| plan.solve(problem, &Request { each: &each, ..*request }))?.answer;
    let is_none_counted = matches!(problem.goal.question, Question::Count) && answer == Some(Value::Int(0));
    if is_listed.get() || (answer.is_some() && !is_none_counted) {
        return Ok(None);
    }
    let places = problem.rules.placements.iter().flat_map(|placement| &placement.demands).map(|demand| demand.span);
    let spans = places.chain(problem.goal.conditions.iter().map(|condition| condition.span));
    Ok(Some(spans.map(|span| Clash { span, cells: Vec::new() }).collect()))
}
