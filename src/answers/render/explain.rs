//! In plain words: how large a problem is, which methods take it on, and why it has no solution.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::figure::{Badge, Figure};
use super::magnitude::Magnitude;
use super::subject::measures;
use super::window::Window;
use super::{Screen, counted, excerpt};
use crate::answers::report::visible;
use crate::base::error::{Result, Span};
use crate::engines::Halt;
use crate::engines::constraint::{Clash, why_unsolvable};
use crate::engines::plan::{ENUMERATE, Plan, Verdict};
use crate::language::rules::{Cases, Goal, Question, Value};
use crate::meaning::{Config, Problem, Quota, Request};

/// The cells of a clash that are named; the rest are counted.
const MOST_NAMED_CELLS: usize = 12;

/// Lines under headings.
#[derive(Default)]
struct Report(String);

impl Report {
    fn line(&mut self, heading: &str, text: &str) {
        let _ = writeln!(self.0, "  {heading:<9}{}", visible(text));
    }

    fn quote(&mut self, problem: &Problem, heading: &str, span: Span) {
        let (line, _) = problem.puzzle.source.position(span.start);
        self.line(heading, &format!("  line {line}: {}", excerpt(problem.puzzle.quote(span))));
    }

    /// The method that accepts, which comes last, and then those that were asked before it.
    fn verdicts(&mut self, problem: &Problem, heading: &str, subject: &str, verdicts: &[Verdict]) {
        for verdict in verdicts.iter().filter(|verdict| verdict.decline.is_none()) {
            self.line(heading, &format!("{subject}`{}`: {}", verdict.name, verdict.summary));
        }
        for (name, decline) in verdicts.iter().filter_map(|verdict| Some((verdict.name, verdict.decline?))) {
            self.line("", &format!("`{name}` declined, because {decline}"));
            decline
                .span
                .into_iter()
                .filter(|span| span.end > span.start)
                .for_each(|span| self.quote(problem, "", span));
        }
    }
}

/// Makes the request that a run would, for a `find all` that stops at its first solution.
fn with_request<T>(goal: &Goal, unique: bool, ask: impl FnOnce(&Request) -> T) -> T {
    let witness = unique || goal.prints.needs_solution() || goal.fallback.iter().any(|text| text.needs_solution());
    let rival = unique && !matches!(goal.question, Question::Count | Question::FindAll);
    let each = |_: &Config| Ok(ControlFlow::Break(()));
    ask(&Request { witness, rival, forced: false, each: &each, incumbent: &Mutex::default() })
}

/// What `puzzler explain` prints for one goal on one board. Nothing is solved.
pub fn explain(problem: &Problem, plan: &Plan, unique: bool) -> Result<String> {
    let Problem { puzzle, goal, shape, .. } = problem;
    let case = if matches!(puzzle.format.cases, Cases::One) {
        String::new()
    } else {
        format!("case {}, ", problem.board.case)
    };
    let mut report = Report(format!("{case}{}\n", visible(&excerpt(puzzle.quote(goal.span)))));
    report.line("board", &format!("{} by {}", counted(shape.rows, "row"), counted(shape.cols, "column")));
    report.line("states", &states(problem));
    report.line("choices", &choices(problem));

    let searches = match problem.has_choices() {
        true => with_request(goal, unique, |request| plan.review_searches(problem, request))?,
        false => Vec::new(),
    };
    report.verdicts(problem, "search", "", &searches);
    if searches.last().is_none_or(|search| search.name == ENUMERATE) {
        for measure in measures(problem.goal) {
            let name = measure.name();
            report.verdicts(
                problem,
                "tracing",
                &format!("{name} by "),
                &plan.review_tracers(&problem.as_read(), measure)?,
            );
        }
    }
    report.line(
        "time",
        match (searches.last(), &goal.question) {
            (Some(search), _) if search.name == ENUMERATE => {
                "grows with the configurations, which may be exponentially many"
            }
            (Some(search), _) if search.may_be_exponential => {
                "may be exponential in the choices; --time-limit bounds it"
            }
            (Some(_), Question::FindAll) => "grows with the solutions, which may be exponentially many",
            _ if problem.rules.actions.is_some() => "may be exponential in the things; --time-limit bounds it",
            _ => "polynomial in the states: there is no exponential search",
        },
    );
    Ok(report.0)
}

fn states(problem: &Problem) -> String {
    if problem.rules.actions.is_some() {
        return "one for each arrangement of the things that the actions can reach".to_owned();
    }
    let (cells, headings) = (problem.shape.cell_count(), problem.puzzle.compass.len());
    let mut total = Magnitude::of(cells * headings);
    let mut factors = format!("{} x {headings} headings", counted(cells, "cell"));
    for (register, slot) in problem.rules.registers.iter().zip(&problem.registers) {
        let size = slot.high.abs_diff(slot.low) as usize + 1;
        let values = if slot.is_set { Magnitude::power(2, size) } else { Magnitude::of(size) };
        total = total.times(values);
        let _ = write!(factors, " x {values} values of `{}`", register.name);
    }
    format!("{total}: {factors}")
}

fn choices(problem: &Problem) -> String {
    let (rules, counts) = (problem.rules, &problem.board.counts);
    let chosen = || rules.options.iter().zip(counts).filter(|(options, _)| options.len() > 1);
    let ways = chosen().map(|(options, &cells)| Magnitude::power(options.len(), cells));
    let mut total = ways.fold(Magnitude::ONE, Magnitude::times);
    let choosing = chosen().map(|(_, cells)| cells).sum();
    let mut parts = Vec::from_iter((choosing > 0).then(|| format!("{} with options", counted(choosing, "cell"))));
    for (index, (placement, region)) in rules.placements.iter().zip(&problem.regions).enumerate() {
        let (cells, pieces) = (region.count(), placement.tiles.iter().map(Vec::len).max().unwrap_or(1));
        let is_exact = |quota: &&Quota| quota.placement == index && quota.cells == *region && quota.least == quota.most;
        let taken = problem.quotas.iter().find(is_exact).map(|quota| quota.least);
        total = total.times(match taken {
            Some(taken) => Magnitude::binomial(cells, taken).times(Magnitude::power(pieces, taken.min(cells))),
            None => Magnitude::power(pieces + 1, cells),
        });
        let placed = taken.map_or("any number of pieces".to_owned(), |taken| counted(taken, "piece"));
        parts.push(format!("{placed} to place on {}", counted(cells, "cell")));
    }
    if rules.chooses_start() {
        let starts = problem.start_picks().len();
        total = total.times(Magnitude::of(starts));
        parts.push(counted(starts, "start"));
    }
    let statements: usize = rules.placements.iter().map(|placement| placement.demands.len()).sum();
    let bound = if statements > 1 { "at most " } else { "" };
    let plural = if total == Magnitude::ONE { "" } else { "s" };
    if parts.is_empty() {
        "none".to_owned()
    } else {
        format!("{}: {bound}{total} configuration{plural}", parts.join(", "))
    }
}

/// What `--why` adds: conditions that cannot hold together, and their cells on the board.
pub fn explain_why(problem: &Problem, plan: &Plan, screen: Screen) -> Result<String> {
    let mut report = Report::default();
    let (clashes, verdict) = match why_unsolvable(problem) {
        Ok(clashes) => (clashes, "no solution: these cannot hold together, and none can be spared"),
        Err(Halt::Failed(error)) => return Err(error),
        Err(_) => (every_demand(problem, plan)?, "no solution: these cannot hold together"),
    };
    let Some(clashes) = clashes else {
        report.line("why", "there is a solution, so no conditions clash");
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
