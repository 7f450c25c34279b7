//! Trying every configuration, in the order of `find all`.

use std::ops::ControlFlow;

use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::watch::Progress;
use crate::language::rules::{Domain, Question, Value};
use crate::meaning::{Choice, Config, Outcome, Problem, Request, Slots};

/// Answers any goal, measuring each configuration with the problem's instruments.
pub fn search(problem: &Problem, request: &Request) -> Result<Outcome> {
    search_among(problem, request, |visit| each_config(problem, visit))
}

/// Takes a configuration, and says whether to go on.
type ConfigVisitor<'a> = &'a mut dyn FnMut(Config) -> Result<ControlFlow<()>>;

/// [`search`], over the configurations that `each` hands out. They must be all that there are, in order.
pub fn search_among(
    problem: &Problem,
    request: &Request,
    each: impl FnOnce(ConfigVisitor) -> Result<()>,
) -> Result<Outcome> {
    let question = &problem.goal.question;
    let mut outcome = Outcome::default();
    let mut count: i64 = 0;
    each(&mut |config| {
        problem.watch.check()?;
        let Some(score) = problem.scene(&config).score()? else {
            return Ok(ControlFlow::Continue(()));
        };
        count += 1;
        match (question, &outcome.answer) {
            (Question::FindAll, _) => return (request.each)(&config),
            (Question::Count, _) => problem.watch.report(Progress { best: Some(count), bound: None }),
            (_, Some(best)) if !question.prefers(&score, best) => {
                if request.rival && score == *best {
                    outcome.rival.get_or_insert(config);
                }
            }
            _ => {
                problem.watch.report(Progress { best: score.to_int(), bound: None });
                request.keep(config.clone());
                outcome = Outcome { answer: Some(score), winner: Some(config), rival: None };
            }
        }
        let is_settled = matches!(question, Question::Find) && (!request.rival || outcome.rival.is_some());
        Ok(if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    if matches!(question, Question::Count) {
        outcome.answer = Some(Value::big(count));
    }
    Ok(outcome)
}

fn each_config(problem: &Problem, visit: ConfigVisitor) -> Result<()> {
    if !problem.has_choices() {
        return visit(Config::default()).map(drop);
    }
    let slots = problem.slots()?;
    for start in problem.start_picks() {
        let mut odometer = Odometer::new(problem, &slots);
        while odometer.advance()? {
            let tiles = slots.iter().zip(&odometer.picks).map(|((cell, options), &pick)| (cell, options[pick]));
            if each_filling(problem, &problem.config(tiles, start), &mut Vec::new(), visit)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Visits each way to fill the chosen fields that follow those already `filled`.
fn each_filling(
    problem: &Problem,
    pieces: &Config,
    filled: &mut Vec<Numbers>,
    visit: ConfigVisitor,
) -> Result<ControlFlow<()>> {
    let field = filled.len();
    let Some(open) = problem.open_fields.get(field) else {
        return visit(Config { chosen: filled.as_slice().into(), ..pieces.clone() });
    };
    // A field has ranges or sides. A side counts 0 for no and 1 for yes.
    let ranges = open.ranges.iter().map(|&(_, range)| range).chain(open.sides.iter().map(|_| [0, 1]));
    let ranges: Vec<[i64; 2]> = ranges.collect();
    let allows = |index: usize, number| match open.ranges.get(index) {
        Some(&(cell, _)) => problem.allows(cell, Choice::Number { field, number }),
        None => problem.allows_join(field, open.sides[index], number == 1),
    };
    each_tuple(problem, &ranges, allows, |picks| {
        let joins = picks.iter().map(|&pick| pick == 1);
        let numbers = match problem.rules.chosen[field].domain {
            Domain::Numbers(_) => problem.field_of_numbers(field, picks.iter().copied()),
            Domain::Links | Domain::Parts => problem.field_of_joins(field, joins.clone()),
        };
        // A no inside a part would give the same division a second time.
        if !open.sides.is_empty() && !problem.joins(field, &numbers).eq(joins) {
            return Ok(ControlFlow::Continue(()));
        }
        filled.push(numbers);
        let flow = each_filling(problem, pieces, filled, visit);
        filled.pop();
        flow
    })
}

/// Visits each way to pick an allowed number from every range, with the last changing fastest.
fn each_tuple(
    problem: &Problem,
    ranges: &[[i64; 2]],
    allows: impl Fn(usize, i64) -> bool,
    mut visit: impl FnMut(&[i64]) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    if ranges.iter().any(|[low, high]| low > high) {
        return Ok(ControlFlow::Continue(()));
    }
    let mut picks = Vec::new();
    let mut untried = Vec::new();
    loop {
        match ranges.get(picks.len()) {
            Some(&[low, high]) => untried.push(low..=high),
            None if visit(&picks)?.is_break() => return Ok(ControlFlow::Break(())),
            None => {}
        }
        while let Some(numbers) = untried.last_mut() {
            problem.watch.tick()?;
            match numbers.next() {
                Some(number) if allows(untried.len() - 1, number) => {
                    picks.truncate(untried.len() - 1);
                    picks.push(number);
                    break;
                }
                Some(_) => {}
                None => drop(untried.pop()),
            }
        }
        if untried.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
    }
}

/// Steps through the ways to fill the slots, skipping those that can no longer meet a quota.
struct Odometer<'a> {
    problem: &'a Problem<'a>,
    slots: &'a Slots,
    /// The option in each of the first slots.
    picks: Vec<usize>,
    /// By quota, how many of its cells are taken, and how many are not yet ruled out.
    tallies: Vec<(usize, usize)>,
    has_started: bool,
}

impl<'a> Odometer<'a> {
    fn new(problem: &'a Problem<'a>, slots: &'a Slots) -> Self {
        let tallies = problem.quotas.iter().map(|quota| (0, quota.cells.count())).collect();
        Self { problem, slots, picks: Vec::new(), tallies, has_started: false }
    }

    /// Moves to the next way that fills every slot.
    fn advance(&mut self) -> Result<bool> {
        let mut must_change = std::mem::replace(&mut self.has_started, true);
        loop {
            self.problem.watch.tick()?;
            let mut quotas = self.problem.quotas.iter().zip(&self.tallies);
            must_change |= quotas.any(|(quota, &(taken, possible))| taken > quota.most || possible < quota.least);
            let next = match must_change {
                false if self.picks.len() == self.slots.places.len() => return Ok(true),
                false => 0,
                true => match self.picks.pop() {
                    Some(last) => {
                        self.tally(last, -1);
                        last + 1
                    }
                    None => break,
                },
            };
            must_change = next >= self.slots.options(self.picks.len()).len();
            if !must_change {
                self.tally(next, 1);
                self.picks.push(next);
            }
        }
        Ok(false)
    }

    /// Adds an option of the first unfilled slot to the tallies, or takes it away again.
    fn tally(&mut self, option: usize, sign: isize) {
        let slot = self.picks.len();
        let tile = self.slots.options(slot)[option];
        for (quota, (taken, possible)) in self.problem.quotas.iter().zip(&mut self.tallies) {
            if !quota.cells.contains(self.slots.places[slot]) {
                continue;
            }
            match self.problem.rules.tile(tile).placement == Some(quota.placement) {
                true => *taken = taken.wrapping_add_signed(sign),
                false => *possible = possible.wrapping_add_signed(-sign),
            }
        }
    }
}
