//! In plain words: how large a problem is, and which methods take it on.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::excerpt;
use super::subject::measures;
use crate::answers::solve::prints_solution;
use crate::answers::wording::{counted, visible};
use crate::base::error::{Result, Span};
use crate::base::magnitude::Magnitude;
use crate::engines::SearchEffort;
use crate::engines::automata::TRACERS;
use crate::engines::estimate::{self, STEPS_PER_MINUTE, WorkKind};
use crate::engines::plan::{ENUMERATE, Plan, Reply, allowance};
use crate::language::rules::{Domain, Goal, Question};
use crate::meaning::{Config, Problem, Request};

/// Lines under headings.
#[derive(Default)]
pub(super) struct Explainer(pub String);

impl Explainer {
    pub fn line(&mut self, heading: &str, text: &str) {
        let _ = writeln!(self.0, "  {heading:<9}{}", visible(text));
    }

    pub fn quote(&mut self, problem: &Problem, heading: &str, span: Span) {
        let (line, _) = problem.puzzle.source.position(span.start);
        self.line(heading, &format!("  line {line}: {}", excerpt(problem.puzzle.quote(span))));
    }

    /// The methods that accept, and then those that were asked before them.
    fn replies(&mut self, problem: &Problem, heading: &str, subject: &str, replies: &[Reply]) {
        for reply in replies.iter().filter(|reply| reply.decline.is_none()) {
            self.line(heading, &format!("{subject}`{}`: {}", reply.name, reply.summary));
        }
        for (name, decline) in replies.iter().filter_map(|reply| Some((reply.name, reply.decline?))) {
            self.line("", &format!("`{name}` declined, because {decline}"));
            if let Some(span) = decline.span.filter(|span| span.end > span.start) {
                self.quote(problem, "", span);
            }
        }
    }
}

/// Makes the request that a run would, for a `find all` that stops at its first solution.
pub(super) fn with_request<T>(goal: &Goal, unique: bool, ask: impl FnOnce(&Request) -> T) -> T {
    let witness = unique || prints_solution(goal);
    let rival = unique && !matches!(goal.question, Question::Count | Question::FindAll);
    let each = |_: &Config| Ok(ControlFlow::Break(()));
    ask(&Request { witness, rival, forced: false, each: &each, incumbent: &Mutex::default() })
}

/// What `puzzler explain` prints for one goal on one board. Nothing is solved.
pub fn explain(problem: &Problem, plan: &Plan, unique: bool) -> Result<String> {
    let Problem { puzzle, goal, shape, .. } = problem;
    let case = if puzzle.format.has_cases() { format!("case {}, ", problem.board.case) } else { String::new() };
    let mut report = Explainer(format!("{case}{}\n", visible(&excerpt(puzzle.quote(goal.span)))));
    report.line("board", &format!("{} by {}", counted(shape.rows, "row"), counted(shape.cols, "column")));
    report.line("states", &states(problem));
    report.line("choices", &choices(problem));
    with_request(goal, unique, |request| {
        plan.in_normal_form(problem, request, |problem| explain_methods(&mut report, problem, plan, request))
    })?;
    Ok(report.0)
}

fn explain_methods(report: &mut Explainer, problem: &Problem, plan: &Plan, request: &Request) -> Result<()> {
    let searches = if problem.has_choices() { plan.review_searches(problem, request)? } else { Vec::new() };
    report.replies(problem, "search", "", &searches);
    let mut has_one_course = !problem.has_choices();
    if searches.last().is_none_or(|search| search.name == ENUMERATE) {
        for measure in measures(problem.goal) {
            let replies = plan.review_tracers(&problem.as_read(), measure)?;
            has_one_course &= replies.last().is_some_and(|reply| TRACERS.iter().any(|own| own.name == reply.name));
            report.replies(problem, "tracing", &format!("{} by ", measure.name()), &replies);
        }
        for work in estimate::work_of(problem, problem.goal.evaluated()) {
            if let Some(words) = described(work.pass) {
                report.line("work", &format!("{words}: {}", steps(Magnitude::near(work.steps))));
                report.quote(problem, "", work.span);
            }
        }
    }
    match has_one_course && problem.rules.actions.is_some() {
        true => {
            report.line("time", "grows with the moves, until the state finishes or repeats; --time-limit bounds it")
        }
        false => explain_time(report, problem, searches.last()),
    }
    Ok(())
}

/// What a kind of work does, unless it is too plain to mention.
fn described(pass: WorkKind) -> Option<&'static str> {
    Some(match pass {
        WorkKind::Cells | WorkKind::Neighbours | WorkKind::Route => return None,
        WorkKind::Groups => "sorts the cells into groups",
        WorkKind::Pairs => "looks at the whole board from each cell",
        WorkKind::Sight => "follows the lines of sight",
        WorkKind::Regions => "labels the regions",
        WorkKind::Steps => "counts the steps by a breadth-first search",
    })
}

/// A number of steps, to two digits.
fn steps(count: Magnitude) -> String {
    format!("{} steps", count.roughly())
}

fn explain_time(report: &mut Explainer, problem: &Problem, search: Option<&Reply>) {
    if problem.rules.actions.is_some() {
        return report.line("time", "may be exponential in the things; --time-limit bounds it");
    }
    let one = Magnitude::near(estimate::one_configuration(problem));
    let all = estimate::enumeration(problem);
    let (text, expected) = match search {
        Some(search) if search.name == ENUMERATE => (format!("up to {}, to try every configuration", steps(all)), all),
        Some(search) if search.effort == SearchEffort::Exponential => {
            let bound = match allowance(problem) {
                Some(_) => format!("after {}, `{ENUMERATE}` takes over and needs as many", steps(all)),
                None => "--time-limit bounds it".to_owned(),
            };
            (format!("may be exponential in the choices; {bound}"), one)
        }
        Some(_) if matches!(problem.goal.question, Question::FindAll) => {
            (format!("grows with the solutions: up to {} for each", steps(one)), one)
        }
        Some(_) => (format!("polynomial: a few passes, each of up to {}", steps(one)), one),
        None => (format!("polynomial: up to {}", steps(one)), one),
    };
    report.line("time", &text);
    let minutes = expected.to_f64() / STEPS_PER_MINUTE;
    let spans = [(1.0, "minutes"), (120.0, "hours"), (3000.0, "days or more")];
    if let Some((_, span)) = spans.iter().rfind(|(least, _)| minutes >= *least) {
        report.line("warning", &format!("that may take {span}; --time-limit bounds it"));
    }
}

fn states(problem: &Problem) -> String {
    if problem.rules.actions.is_some() {
        return "one for each arrangement of the things that the actions can reach".to_owned();
    }
    let (cells, headings) = (problem.shape.cell_count(), problem.puzzle.compass.len());
    let mut factors = format!("{} x {headings} headings", counted(cells, "cell"));
    for (register, slot) in problem.rules.registers.iter().zip(&problem.registers) {
        let _ = write!(factors, " x {} values of `{}`", estimate::values_of(slot), register.name);
    }
    format!("{}: {factors}", estimate::states(problem))
}

fn choices(problem: &Problem) -> String {
    let (rules, counts) = (problem.rules, &problem.board.counts);
    let choosing =
        rules.options.iter().zip(counts).filter(|(options, _)| options.len() > 1).map(|(_, cells)| cells).sum();
    let mut parts = Vec::from_iter((choosing > 0).then(|| format!("{} with options", counted(choosing, "cell"))));
    for (index, region) in problem.regions.iter().enumerate() {
        let taken = estimate::cells_taken(problem, index);
        let placed = taken.map_or("any number of pieces".to_owned(), |taken| counted(taken, "piece"));
        parts.push(format!("{placed} to place on {}", counted(region.count(), "cell")));
    }
    for (field, open) in rules.chosen.iter().zip(&problem.open_fields) {
        parts.push(format!("`{}` on {}", field.name, counted(open.cells.count(), "cell")));
    }
    if rules.chooses_start() {
        parts.push(counted(problem.start_picks().len(), "start"));
    }
    let total = estimate::configurations(problem);
    let statements: usize = rules.placements.iter().map(|placement| placement.demands.len()).sum();
    let is_overcounted = statements > 1 || rules.chosen.iter().any(|field| matches!(field.domain, Domain::Parts));
    let bound = if is_overcounted { "at most " } else { "" };
    let plural = if total == Magnitude::ONE { "" } else { "s" };
    if parts.is_empty() {
        "none".to_owned()
    } else {
        format!("{}: {bound}{total} configuration{plural}", parts.join(", "))
    }
}
