//! Puts the goal's question to the model, and reads the answer in the goal's terms.

use std::ops::ControlFlow;

use super::choices::Choices;
use super::lowering::{Draft, Lowering, Objective};
use crate::algorithms::sat::{Lit, Solution, Unproven};
use crate::base::error::Result;
use crate::base::watch::{Progress, Watch};
use crate::engines::{Attempt, Outcome, Request};
use crate::language::rules::{Question, Value};
use crate::meaning::Problem;

pub fn answer(problem: &Problem, request: &Request) -> Attempt<Outcome> {
    let (objective, choices, draft) = {
        let mut lowering = Lowering::new(problem)?;
        (lowering.goal()?, lowering.choices, lowering.draft)
    };
    let asker = Asker { choices, draft, request, watch: problem.watch };
    Ok(match (&problem.goal.question, objective) {
        (Question::Count, _) => asker.count()?,
        (Question::FindAll, _) => asker.list()?,
        (_, Some(objective)) => asker.optimise(objective)?,
        (_, None) => asker.best(Lit::TRUE, Ranking::Tied(Value::Bool(true)))?.unwrap_or_default(),
    })
}

struct Asker<'a> {
    choices: Choices<'a>,
    draft: Draft,
    request: &'a Request<'a>,
    watch: &'a Watch,
}

/// What the solutions of a search answer.
enum Ranking {
    /// All the same.
    Tied(Value),
    /// Their cost times `sign`.
    ByCost { sign: i64 },
}

impl Asker<'_> {
    fn count(&self) -> Result<Outcome> {
        let count = self.draft.ask(self.watch, &[], |search| search.count())?;
        Ok(Outcome { answer: Some(Value::big(count)), ..Outcome::default() })
    }

    fn list(&self) -> Result<Outcome> {
        let mut failure = None;
        let visit = |solution: &Solution| {
            (self.request.each)(&self.choices.config(solution)).unwrap_or_else(|error| {
                failure = Some(error);
                ControlFlow::Break(())
            })
        };
        self.draft.ask(self.watch, &[], |search| search.for_each(visit))?;
        failure.map_or(Ok(Outcome::default()), Err)
    }

    /// An infinite value is better than every finite one or else worse, so they are searched apart.
    fn optimise(&self, Objective { sign, infinite }: Objective) -> Result<Outcome> {
        let mut classes = [(!infinite, Ranking::ByCost { sign }), (infinite, Ranking::Tied(Value::Infinite))];
        if sign < 0 {
            classes.reverse();
        }
        let mut possible = classes.into_iter().filter(|(class, _)| *class != Lit::FALSE);
        Ok(possible.find_map(|(class, ranking)| self.best(class, ranking).transpose()).transpose()?.unwrap_or_default())
    }

    /// The winner among the solutions in which `class` holds, if there are any.
    fn best(&self, class: Lit, ranking: Ranking) -> Result<Option<Outcome>> {
        let class = [vec![class]];
        let Some(winner) = self.solve(&class, &ranking, true)? else {
            return Ok(None);
        };
        let answer = self.value(&winner, &ranking);
        if self.request.rival || winner.choice(self.choices.start) > 0 {
            // What follows may take long, and be stopped.
            self.request.keep(self.choices.config(&winner));
        }
        let winner = self.with_first_start(winner, &class[0], &ranking)?;
        let rival = self.request.rival.then(|| {
            self.draft.ask(self.watch, &class, |search| match ranking {
                Ranking::Tied(_) => search.another(&winner),
                Ranking::ByCost { .. } => search.another_optimum(&winner),
            })
        });
        let rival = rival.transpose()?.flatten().map(|rival| self.choices.config(&rival));
        Ok(Some(Outcome { answer: Some(answer), winner: Some(self.choices.config(&winner)), rival }))
    }

    /// Finds by bisection the first start that has a solution as good as `winner`.
    fn with_first_start(&self, mut winner: Solution, class: &[Lit], ranking: &Ranking) -> Result<Solution> {
        let (start, mut first) = (self.choices.start, 0);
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

    fn solve(&self, narrowing: &[Vec<Lit>], ranking: &Ranking, is_watched: bool) -> Result<Option<Solution>> {
        let &Ranking::ByCost { sign } = ranking else {
            return self.draft.ask(self.watch, narrowing, |search| search.find());
        };
        let watch = self.watch;
        let report = |cost: Option<i64>, bound: i64| {
            if is_watched {
                watch.report(Progress { best: cost.map(|cost| sign * cost), bound: Some(sign * bound) });
            }
        };
        let outcome =
            self.draft.ask(watch, narrowing, |search| search.minimise(&|cost, bound| report(Some(cost), bound)));
        outcome.map_err(|Unproven { stop, best, bound }| {
            report(best.as_ref().map(|best| self.draft.model.cost(best)), bound);
            best.iter().filter(|_| is_watched).for_each(|best| self.request.keep(self.choices.config(best)));
            stop
        })
    }

    fn value(&self, solution: &Solution, ranking: &Ranking) -> Value {
        match ranking {
            Ranking::Tied(value) => value.clone(),
            Ranking::ByCost { sign } => Value::Int(sign * self.draft.model.cost(solution)),
        }
    }
}
