//! The guard against a wrong method: each solution is traced again, on its own, before anyone sees it.

use super::estimate;
use super::plan::Plan;
use crate::base::error::{Error, Result};
use crate::language::rules::Value;
use crate::meaning::{Config, Outcome, Problem, Request, Scene};

/// The reference evaluator takes a hundred times as long as the tracers. Past this many steps it would be most of a run.
const MAX_REFERENCE_STEPS: f64 = 1e5;

/// Runs a search, and replays every solution that it lists or returns.
pub fn replayed(
    problem: &Problem,
    request: &Request,
    search: impl FnOnce(&Request) -> Result<Outcome>,
) -> Result<Outcome> {
    let each = |config: &Config| {
        replay(problem, config, &Value::Bool(true))?;
        (request.each)(config)
    };
    let outcome = search(&Request { each: &each, ..*request })?;
    if let Some(answer) = &outcome.answer {
        outcome.winner.iter().chain(&outcome.rival).try_for_each(|config| replay(problem, config, answer))?;
    }
    Ok(outcome)
}

/// Fails unless tracing finds that a configuration is a solution with this answer.
fn replay(problem: &Problem, config: &Config, answer: &Value) -> Result<()> {
    if !problem.offers(config) {
        return Err(Error::Fault(format!("a solution of `{}` makes a choice that is not on offer", problem.goal.name)));
    }
    let plan = if estimate::tracing(problem) > MAX_REFERENCE_STEPS { Plan::default() } else { Plan::for_replay() };
    match Scene::new(problem, config, &plan).score()? {
        Some(score) if score == *answer => Ok(()),
        score => {
            let found =
                score.map_or("is no solution".to_owned(), |score| format!("gives {}", problem.puzzle.spell(&score)));
            let (goal, answer) = (&problem.goal.name, problem.puzzle.spell(answer));
            Err(Error::Fault(format!("a solution of `{goal}` should give {answer}, but when replayed it {found}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::sync::Mutex;

    use super::*;
    use crate::{Options, Spec};

    /// What the guard says to a search on `S!` over `.T`, which is given the true solution to spoil.
    fn guard(search: impl Fn(&Request, Config) -> Result<Outcome>) -> Result<()> {
        let spec = "input { grid of chars }
            cells { '.' floor: pass; 'S' source: pass; 'T' target: pass; '!' mount: choose pass | backslash price 1 }
            start at source heading right; finish at target
            goal g: minimize price where finishes";
        let options = Options { witness: true, ..Options::default() };
        Spec::parse("test.puz", spec)?.run("S!\n.T\n", &options, |answer| {
            let each = |_: &Config| Ok(ControlFlow::Continue(()));
            let request =
                Request { witness: true, rival: true, forced: false, each: &each, incumbent: &Mutex::default() };
            replayed(answer.problem, &request, |request| search(request, answer.outcome.winner.clone().unwrap()))
                .map(drop)
        })
    }

    fn claim(answer: i64, winner: Config, rival: Option<Config>) -> Result<Outcome> {
        Ok(Outcome { answer: Some(Value::Int(answer)), winner: Some(winner), rival })
    }

    #[track_caller]
    fn assert_fault(result: Result<()>, words: &str) {
        assert!(matches!(&result, Err(Error::Fault(fault)) if fault.contains(words)), "{result:?}");
    }

    #[test]
    fn only_a_true_solution_with_its_true_answer_passes() {
        guard(|_, solution| claim(1, solution, None)).unwrap();
        assert_fault(guard(|_, solution| claim(0, solution, None)), "should give 0, but when replayed it gives 1");
        assert_fault(guard(|_, _| claim(1, Config::default(), None)), "is no solution");
        assert_fault(guard(|_, solution| claim(1, solution, Some(Config::default()))), "is no solution");
        assert_fault(
            guard(|request, _| (request.each)(&Config::default()).map(|_| Outcome::default())),
            "is no solution",
        );
        let misplaced = |_: &Request, mut solution: Config| {
            solution.changes[0].0.0 -= 1;
            claim(1, solution, None)
        };
        assert_fault(guard(misplaced), "not on offer");
    }
}
