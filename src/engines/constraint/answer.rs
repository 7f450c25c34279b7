//! Puts the goal's question to the model, and reads the answer in the goal's terms.

use std::ops::ControlFlow;

use super::lower::{Lowering, blame};
use super::lowered::{Lowered, with_rising_cap};
use super::{pairs, series};
use crate::algorithms::sat::{Lit, Optimiser, Solution, Unproven};
use crate::base::watch::Progress;
use crate::engines::{Attempt, Outcome, Request};
use crate::language::rules::{Arithmetic, Expr, Question, Value};
use crate::meaning::{Config, Problem};

pub fn answer(problem: &Problem, request: &Request, without: Option<Optimiser>) -> Attempt<Outcome> {
    let goal = problem.goal;
    if let Some(found) = series::solutions(problem, 1 + usize::from(request.rival))? {
        return Ok(outcome_of_find(found.into_iter()));
    }
    with_rising_cap(problem, |cap| {
        let mut lowering = Lowering::new(problem, cap)?;
        lowering.require_goal()?;
        let sign = if matches!(goal.question, Question::Maximize(_)) { -1 } else { 1 };
        let charge = |objective| {
            let (charged, divisor) = without_divisor(objective, request);
            let infinite = lowering.charge_objective(charged, sign).map_err(blame(goal.span));
            infinite.map(|infinite| SignedObjective { scale: CostScale { sign, divisor }, infinite })
        };
        let objective = goal.question.objective().map(charge).transpose()?;
        let mut lowered = Lowered::new(lowering)?;
        lowered.without = without;
        Asker { lowered, request }.answer(objective)
    })
}

fn outcome_of_find(mut solutions: impl Iterator<Item = Config>) -> Outcome {
    let winner = solutions.next();
    Outcome { answer: winner.is_some().then_some(Value::Bool(true)), winner, rival: solutions.next() }
}

/// What is best for `X` is best for `X / 2`, and far easier to find. But it may tie with more solutions there.
fn without_divisor<'a>(objective: &'a Expr, request: &Request) -> (&'a Expr, i64) {
    match (objective, objective.operands()) {
        (Expr::Arithmetic(Arithmetic::Divide, ..), [dividend, Expr::Constant(Value::Int(divisor @ 1..))])
            if !request.rival =>
        {
            (dividend, *divisor)
        }
        _ => (objective, 1),
    }
}

/// How the goal's objective follows from the model's cost.
#[derive(Clone, Copy)]
struct CostScale {
    sign: i64,
    divisor: i64,
}

impl CostScale {
    fn objective(self, cost: i64) -> i64 {
        (self.sign * cost).div_euclid(self.divisor)
    }
}

#[derive(Clone, Copy)]
struct SignedObjective {
    scale: CostScale,
    /// It holds in the solutions where the objective is infinite.
    infinite: Lit,
}

struct Asker<'a> {
    lowered: Lowered<'a>,
    request: &'a Request<'a>,
}

/// What the solutions of a search answer.
enum Ranking {
    /// All the same.
    Tied(Value),
    ByCost(CostScale),
}

impl Asker<'_> {
    /// `None` if the answer may lie beyond the cap on chosen numbers.
    fn answer(mut self, objective: Option<SignedObjective>) -> Attempt<Option<Outcome>> {
        let question = &self.lowered.problem.goal.question;
        if matches!(question, Question::Find) && self.lowered.choices.picks.len() == 1 {
            return self.find();
        }
        if self.lowered.may_pass_cap()? {
            return Ok(None);
        }
        self.lowered.keep_within_cap();
        Ok(Some(match (question, objective) {
            (Question::Count, _) => self.count()?,
            (Question::FindAll, _) => self.list()?,
            (_, Some(objective)) => self.optimise(objective)?,
            (_, None) => self.best(Lit::TRUE, Ranking::Tied(Value::Bool(true)))?.unwrap_or_default(),
        }))
    }

    fn find(&mut self) -> Attempt<Option<Outcome>> {
        let wanted = 1 + usize::from(self.request.rival);
        let mut found = self.first_solutions(wanted)?;
        if found.iter().any(|solution| self.lowered.is_capped(solution)) {
            self.lowered.keep_within_cap();
            found = self.first_solutions(wanted)?;
            if found.len() < wanted {
                return Ok(None);
            }
        }
        Ok(Some(outcome_of_find(found.iter().map(|solution| self.lowered.choices.config(solution)))))
    }

    /// One solution or two. Where the goal has paths between pairs of ends, taut ones are tried first.
    fn first_solutions(&self, wanted: usize) -> Attempt<Vec<Solution>> {
        let watch = self.lowered.problem.watch;
        for routing in &self.lowered.draft.routings {
            let judge = |narrowing: &[Vec<Lit>], wanted| self.solutions_within(narrowing, wanted);
            if let Some(found) = pairs::solutions(routing, wanted, &judge, watch)? {
                return Ok(found);
            }
        }
        self.solutions_within(&[], wanted)
    }

    /// The search for a second solution starts with all that the first has taught the solver.
    fn solutions_within(&self, narrowing: &[Vec<Lit>], wanted: usize) -> Attempt<Vec<Solution>> {
        if wanted == 1 {
            return Ok(self.lowered.ask(narrowing, |search| search.find())??.into_iter().collect());
        }
        let mut found = Vec::new();
        let visit = |solution: &Solution| {
            found.push(solution.clone());
            if found.len() == wanted || self.lowered.is_capped(solution) {
                return ControlFlow::Break(());
            }
            // What follows may take long, and be stopped.
            self.request.keep(self.lowered.choices.config(solution));
            ControlFlow::Continue(())
        };
        self.lowered.ask(narrowing, |search| search.vary(&self.lowered.choices.all_options(), visit))??;
        Ok(found)
    }

    fn count(&self) -> Attempt<Outcome> {
        let count = super::counting::count_solutions(&self.lowered)?;
        Ok(Outcome { answer: Some(Value::big(count)), ..Outcome::default() })
    }

    fn list(&self) -> Attempt<Outcome> {
        let mut failure = None;
        let visit = |solution: &Solution| {
            (self.request.each)(&self.lowered.choices.config(solution)).unwrap_or_else(|error| {
                failure = Some(error);
                ControlFlow::Break(())
            })
        };
        self.lowered.ask(&[], |search| search.for_each(visit))??;
        failure.map_or(Ok(Outcome::default()), |error| Err(error.into()))
    }

    /// An infinite value is better than every finite one or else worse, so they are searched apart.
    fn optimise(&self, SignedObjective { scale, infinite }: SignedObjective) -> Attempt<Outcome> {
        let mut classes = [(!infinite, Ranking::ByCost(scale)), (infinite, Ranking::Tied(Value::Infinite))];
        if scale.sign < 0 {
            classes.reverse();
        }
        let mut possible = classes.into_iter().filter(|(class, _)| *class != Lit::FALSE);
        Ok(possible.find_map(|(class, ranking)| self.best(class, ranking).transpose()).transpose()?.unwrap_or_default())
    }

    /// The winner among the solutions in which `class` holds, if there are any.
    fn best(&self, class: Lit, ranking: Ranking) -> Attempt<Option<Outcome>> {
        let (class, choices) = ([vec![class]], &self.lowered.choices);
        let Some(winner) = self.solve(&class, &ranking, true)? else {
            return Ok(None);
        };
        let answer = self.value(&winner, &ranking);
        if self.request.rival || winner.choice(choices.start) > 0 {
            // What follows may take long, and be stopped.
            self.request.keep(choices.config(&winner));
        }
        let winner = self.with_first_start(winner, &class[0], &ranking)?;
        let rival = match ranking {
            _ if !self.request.rival => None,
            Ranking::Tied(_) => self.lowered.ask(&class, |search| search.another(&winner))??,
            Ranking::ByCost(_) => self.lowered.ask(&class, |search| search.another_optimum(&winner))??,
        };
        Ok(Some(Outcome {
            answer: Some(answer),
            winner: Some(choices.config(&winner)),
            rival: rival.map(|rival| choices.config(&rival)),
        }))
    }

    /// Finds by bisection the first start that has a solution as good as `winner`.
    fn with_first_start(&self, mut winner: Solution, class: &[Lit], ranking: &Ranking) -> Attempt<Solution> {
        let (start, mut first) = (self.lowered.choices.start, 0);
        while first < winner.choice(start) {
            let end = first + (winner.choice(start) - first).div_ceil(2);
            let earlier = (first..end).map(|pick| start.option(pick)).collect();
            match self.solve(&[class.to_vec(), earlier], ranking, false)? {
                Some(other) if self.value(&other, ranking) == self.value(&winner, ranking) => winner = other,
                _ => first = end,
            }
        }
        Ok(winner)
    }

    fn solve(&self, narrowing: &[Vec<Lit>], ranking: &Ranking, is_watched: bool) -> Attempt<Option<Solution>> {
        let &Ranking::ByCost(scale) = ranking else {
            return Ok(self.lowered.ask(narrowing, |search| search.find())??);
        };
        let watch = self.lowered.problem.watch;
        let report = |cost: Option<i64>, bound: i64| {
            if is_watched {
                watch.report(Progress {
                    best: cost.map(|cost| scale.objective(cost)),
                    bound: Some(scale.objective(bound)),
                });
            }
        };
        let outcome =
            self.lowered.ask(narrowing, |search| search.minimise(&|cost, bound| report(Some(cost), bound)))?;
        outcome.map_err(|Unproven { stop, best, bound }| {
            report(best.as_ref().map(|best| self.lowered.draft.model.cost(best)), bound);
            best.iter().filter(|_| is_watched).for_each(|best| self.request.keep(self.lowered.choices.config(best)));
            stop.into()
        })
    }

    fn value(&self, solution: &Solution, ranking: &Ranking) -> Value {
        match ranking {
            Ranking::Tied(value) => value.clone(),
            Ranking::ByCost(scale) => Value::Int(scale.objective(self.lowered.draft.model.cost(solution))),
        }
    }
}
