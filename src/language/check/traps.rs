//! Warnings for what is valid, and yet cannot mean what it seems to say.

use super::Checker;
use super::names::Binding;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{
    Aggregate, Arithmetic, Atom, Behaviour, Comparison, Expr, Fold, Goal, Locator, Measure, Needs, Piece, Question,
    Range, Rules, Tile,
};
use crate::language::syntax::tree::{self, Expression, ExpressionKind as Kind};

const ONE_CELL: &str = "`row`, `col` and `value` are always the innermost cell's, even through a definition. \
    For the enclosing cell's, write `outer.value`; `same row` compares the two";

fn reads_cell(expr: &Expr) -> bool {
    expr.needs().any(Needs::TILE | Needs::PLACE)
}

/// An expression without what is added to it or taken from it that is the same for every cell.
fn without_offsets(expr: &Expr) -> &Expr {
    match expr {
        Expr::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, both, _) if !reads_cell(&both[1]) => {
            without_offsets(&both[0])
        }
        Expr::Arithmetic(Arithmetic::Add, both, _) if !reads_cell(&both[0]) => without_offsets(&both[1]),
        _ => expr,
    }
}

/// Whether an expression is `distance`, give or take a number that the route does not change.
fn is_least_distance(expr: &Expr) -> bool {
    let is_fixed = |part: &Expr| !part.needs().any(Needs::TRAVELLER);
    match expr {
        Expr::Arithmetic(_, both, _) if is_fixed(&both[1]) => is_least_distance(&both[0]),
        Expr::Arithmetic(Arithmetic::Add | Arithmetic::Multiply, both, _) => {
            is_fixed(&both[0]) && is_least_distance(&both[1])
        }
        _ => *expr == Expr::Atom(Atom::Measure(Measure::Distance)),
    }
}

/// The name of a measure of the whole board, and what to use for one cell.
fn whole_board_measure(atom: Atom) -> Option<(&'static str, &'static str)> {
    const ROUTE: &str = "of one cell, ask `arrival` for its distance from the start, or `visited`, or `on best route`";
    Some(match atom {
        Atom::Measure(measure) if !atom.needs().any(Needs::PLACE) => (measure.name(), ROUTE),
        Atom::Solvable => ("finishes", ROUTE),
        Atom::Price => ("price", "to price some cells, count their pieces by name, as in `2 * count(row == 1: slash)`"),
        _ => return None,
    })
}

/// The first atom that `pick` takes, outside any inner function.
fn find_own<T>(expr: &Expr, pick: &impl Fn(Atom) -> Option<T>) -> Option<T> {
    match expr {
        Expr::Atom(atom) => pick(*atom),
        _ => expr.operands().iter().find_map(|part| find_own(part, pick)),
    }
}

/// A measure of the whole board that a cell condition tests without setting it against the cell.
fn tested_alone(condition: &Expr) -> Option<(&'static str, &'static str)> {
    match condition {
        Expr::And(_) | Expr::Or(_) | Expr::Not(_) => condition.parts().find_map(tested_alone),
        _ => find_own(condition, &whole_board_measure).filter(|_| !reads_cell(condition)),
    }
}

/// Whether a condition compares something with the same thing at the enclosing cell.
fn compares_with_outer(condition: &Expr, wanted: Comparison) -> bool {
    let Expr::Compare(comparison, both) = condition else { return false };
    let is_outer =
        matches!(&both[1], Expr::Elsewhere(there) if there.place == Locator::Outer && there.inner == both[0]);
    *comparison == wanted && is_outer
}

/// The names in an expression, outside any function.
fn names<'t>(written: &'t Expression, found: &mut Vec<&'t str>) {
    match &written.kind {
        Kind::Name(name) => found.push(name),
        Kind::Not(inner) | Kind::Negate(inner) => names(inner, found),
        Kind::Binary(_, both) => both.iter().for_each(|operand| names(operand, found)),
        _ => {}
    }
}

impl<'t> Checker<'t> {
    /// A definition is checked wherever it is used, and warned of once.
    pub(super) fn warn(&mut self, message: impl Into<String>, span: Span, label: &str, hint: &str) {
        const MOST_WARNINGS: usize = 200;
        let is_within = |other: &Diagnostic| span.start <= other.labels[0].0.start && other.labels[0].0.end <= span.end;
        let warning = Diagnostic::warning(message).label(span, label).hint(hint);
        if self.traps.len() < MOST_WARNINGS
            && !self.traps.iter().any(|other| other.hint == warning.hint && is_within(other))
        {
            self.traps.push(warning);
        }
    }

    /// A question that chooses among configurations, where there is only one.
    pub(super) fn warn_of_no_choice(&mut self, goal: &Goal, written: &tree::WrittenGoal) {
        const ADD_A_CHOICE: &str = "leave the word out, or add a choice with `choose`, `place` or `start at any`";
        const OTHER_COUNTS: &str =
            "`routes` counts routes, and `count(...)` counts cells; `choose`, `place` and `start at any` add choices";
        if goal.rules.has_choices() {
            return;
        }
        let is_route = |expr: &Expr| expr.needs().any(Needs::TRAVELLER);
        let (word, hint) = match &goal.question {
            // The least distance is what this gives.
            Question::Minimize(expr) if is_least_distance(expr) => return,
            Question::Maximize(expr) if is_route(expr) => (
                "maximize",
                "a route is not a choice: `distance` is always the cheapest route's cost, and `visited` covers every route. \
                 Ask for `longest`, or add a choice with `start at any`, `choose` or `place`",
            ),
            Question::Minimize(expr) if is_route(expr) => (
                "minimize",
                "a route is not a choice: give its moves a `cost`, and ask for `distance`. \
                 Or add a choice with `start at any`, `choose` or `place`",
            ),
            Question::Maximize(_) => ("maximize", ADD_A_CHOICE),
            Question::Minimize(_) => ("minimize", ADD_A_CHOICE),
            Question::Count => ("count solutions", OTHER_COUNTS),
            Question::FindAll => ("find all", OTHER_COUNTS),
            Question::Value(_) | Question::Find => return,
        };
        let span = match &written.question {
            tree::WrittenQuestion::Minimize(objective) | tree::WrittenQuestion::Maximize(objective) => objective.span,
            tree::WrittenQuestion::Value(_)
            | tree::WrittenQuestion::Count
            | tree::WrittenQuestion::Find
            | tree::WrittenQuestion::FindAll => written.name.span,
        };
        self.warn(
            format!("this goal has no choices, so `{word}` has nothing to choose among"),
            span,
            "there is one configuration",
            hint,
        );
    }

    /// A function over cells that asks each of them for something that only the board has.
    pub(super) fn warn_of_aggregate(&mut self, aggregate: &Aggregate) {
        let in_body = match aggregate.fold {
            Fold::Sum => find_own(&aggregate.body, &whole_board_measure),
            _ => tested_alone(&aggregate.body),
        };
        if let Some((name, hint)) = tested_alone(&aggregate.among).or(in_body) {
            let message = format!("`{name}` measures the whole board, not one cell");
            self.warn(message, aggregate.span, "every cell gets the same value here", hint);
        }
        let is_unequal = |part: &Expr| match part {
            Expr::Not(inner) => inner.conjuncts().into_iter().any(|part| compares_with_outer(part, Comparison::Equal)),
            _ => compares_with_outer(part, Comparison::Unequal),
        };
        let counts_neighbours = aggregate.fold == Fold::Count && aggregate.among == Expr::Atom(Atom::Adjacent);
        if counts_neighbours && !aggregate.visits_rim && !self.wraps && is_unequal(&aggregate.body) {
            let hint =
                "to count the sides on the board's edge too, write `rim or ...`; to leave them out, `not rim and ...`";
            self.warn("this leaves out the rim", aggregate.span, "a cell at the edge has fewer neighbours", hint);
        }
    }

    /// What a line of sight or `steps` takes no notice of, under a goal's rules.
    pub(super) fn warn_of_unseen(&mut self, goal: &Goal) {
        let rules = &goal.rules;
        let is_in_the_way = |piece: &&Piece| {
            !matches!(piece.behaviour, Behaviour::Pass | Behaviour::Block) || piece.terms.condition.is_some()
        };
        // The first piece is the rim's.
        let obstacle = rules.tiles.iter().skip(1).map(|tile| &rules.pieces[tile.piece]).find(is_in_the_way);
        if let Some(span) = self.measures.plain_steps.take().filter(|_| obstacle.is_some()) {
            let hint = "only `block` stops it. Say which cells it may enter, as in `steps(FROM: floor)`, or use the traveller's `arrival`";
            self.warn("`steps` walks through an `absorb`, a table or an `if`", span, "this has no STEP", hint);
        }

        let mut lines = Vec::new();
        for expr in goal.evaluated() {
            expr.walk(&mut |part| lines.extend(if let Expr::Aggregate(line) = part { Some(line) } else { None }));
        }
        for line in lines.into_iter().filter(|line| matches!(line.range, Range::Sight { .. })) {
            let mut wanted = line.among.conjuncts().into_iter().chain(line.body.conjuncts());
            if wanted.any(|part| self.only_blocks_meet(part, rules)) {
                let hint = "a line stops before a `block`. Ask about the next cell, as in `straight.X`, or let the piece pass and write `until`";
                self.warn("`along` never sees a piece that blocks", line.span, "this looks for one", hint);
            }
        }
    }

    fn only_blocks_meet(&self, condition: &Expr, rules: &Rules) -> bool {
        let meets = |tile: &&Tile| match condition {
            Expr::Atom(Atom::Kind(kind)) => self.legend.symbols[usize::from(tile.symbol)].kind == Some(*kind),
            Expr::Atom(Atom::Piece(name)) => rules.pieces[tile.piece].names.contains(name),
            _ => false,
        };
        let mut meeting = rules.tiles.iter().filter(meets).peekable();
        meeting.peek().is_some() && meeting.all(|tile| rules.pieces[tile.piece].blocks())
    }

    /// A comparison, or an `in` that has been written out as two.
    pub(super) fn warn_of_comparison(&mut self, checked: &Expr, written: &'t [Expression; 2], span: Span) {
        for part in checked.conjuncts() {
            if let Expr::Compare(_, operands) = part {
                self.warn_of_one_cell(operands, span);
            }
        }
        self.warn_of_alias(written, span);
    }

    /// Two operands that are compared, or subtracted, as if they were about two cells.
    pub(super) fn warn_of_one_cell(&mut self, checked: &[Expr; 2], span: Span) {
        if reads_cell(&checked[0]) && without_offsets(&checked[0]) == without_offsets(&checked[1]) {
            self.warn("both sides are about the same cell", span, "no cell can change this", ONE_CELL);
        }
    }

    /// A comparison that has both `value` and a name for `value`, say, as if that were another cell's.
    fn warn_of_alias(&mut self, written: &'t [Expression; 2], span: Span) {
        let mut found = Vec::new();
        written.iter().for_each(|operand| names(operand, &mut found));
        let is_alias = |name: &&str| match self.declaration(name) {
            Some((_, Binding::Definition(Expression { kind: Kind::Name(meaning), .. }))) => {
                matches!(meaning.as_str(), "row" | "col" | "value") && found.contains(&meaning.as_str())
            }
            _ => false,
        };
        if let Some(alias) = found.iter().copied().find(is_alias) {
            self.warn("both sides are about the same cell", span, &format!("`{alias}` is this cell's too"), ONE_CELL);
        }
    }
}
