//! What the right outputs of one goal may differ in.

use crate::language::rules::{Atom, Expr, Goal, Locator, Measure, Needs, Question, Range, Template};

#[derive(Clone, Copy)]
pub struct Freedom {
    /// Several solutions may be as good as the best.
    pub has_choices: bool,
    /// The template shows one cheapest route, or the state that it ends in.
    pub shows_route: bool,
}

impl Freedom {
    /// `None` if only one text is right.
    pub fn of(goal: &Goal, template: &Template) -> Option<Self> {
        let rules = &goal.rules;
        let freedom = Self {
            has_choices: (rules.chooses_pieces() || !rules.chosen.is_empty()) && template.needs_solution(),
            shows_route: route_uses(template) > 0 || rules.actions.is_some() && template.draws_board(),
        };
        let picks_one = !matches!(goal.question, Question::Count | Question::FindAll);
        (picks_one && (freedom.has_choices || freedom.shows_route)).then_some(freedom)
    }

    /// Whether an expression has one value in all the right outputs.
    pub fn fixes(self, expr: &Expr) -> bool {
        let is_chosen =
            || expr.needs().any(Needs::CONFIGURATION) || expr.any_atom(&mut |atom| matches!(atom, Atom::Thing(_)));
        !(self.has_choices && is_chosen() || self.follows_route(expr))
    }

    /// Whether an expression depends on which cheapest route is shown. Its ends then go with it.
    pub fn follows_route(self, expr: &Expr) -> bool {
        let mut follows = false;
        if self.shows_route {
            expr.walk(&mut |part| {
                follows |= reads_route(part)
                    || matches!(part, Expr::Atom(Atom::End(..)))
                    || matches!(part, Expr::Elsewhere(elsewhere) if matches!(elsewhere.place, Locator::End(_)));
            });
        }
        follows
    }
}

/// How many times a template says `route`.
pub fn route_uses(template: &Template) -> usize {
    let mut uses = 0;
    template.holes().for_each(|hole| hole.walk(&mut |part| uses += usize::from(reads_route(part))));
    uses
}

fn reads_route(expr: &Expr) -> bool {
    matches!(expr, Expr::Atom(Atom::Measure(Measure::Route)))
        || matches!(expr, Expr::Aggregate(aggregate) if aggregate.range == Range::Route)
}
