//! Checking a goal, and assembling the rules that it sees.

use std::sync::OnceLock;

use super::piece::Tiles;
use super::site::Site;
use super::template::default_template;
use super::{Checker, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{Atom, Expr, Goal, Memo, Needs, Origin, Question, Rules, Table, Terms, Type};
use crate::language::syntax::tree::{self, Expression, ExpressionKind, Operator, Statement, StatementKind as Kind};

impl<'t> Checker<'t> {
    pub(super) fn goal(&mut self, written: &'t tree::WrittenGoal, span: Span) -> Option<Goal> {
        self.declare_locals(&written.with);
        let rules = self.rules(&written.with);
        let question = self.question(&written.question);

        let required = self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Require(condition) => Some(condition),
            _ => None,
        });
        let conjuncts = required.chain(&written.condition).flat_map(conjuncts);
        let conditions = every(conjuncts.map(|condition| self.condition(condition, Site::GOAL)));

        let site = Site { answer: Some(question.as_ref().map_or(Type::Number, |(_, sort)| *sort)), ..Site::GOAL };
        let prints = optional(written.prints.as_ref(), |prints| self.template(prints, site));
        let fallback = optional(written.fallback.as_ref(), |fallback| self.template(fallback, site));
        self.check_measures(rules.as_ref());

        let (rules, (question, _)) = (rules?, question?);
        let goal = Goal {
            name: written.name.text.clone(),
            span,
            conditions: conditions?,
            prints: prints?.unwrap_or_else(|| default_template(&question, span)),
            fallback: fallback?,
            rules: rules.into(),
            question,
        };
        self.check_question(&goal, &written.question)?;
        self.warn_of_no_choice(&goal, written);
        self.warn_of_unseen(&goal);
        Some(goal)
    }

    /// The first goal, with its pieces and things as they would be if its `with` replaced no definition and placed
    /// nothing. `None` if that makes no difference to any `expect` or `limit`, or if they then have no meaning.
    pub(super) fn input_goal(&mut self, first: &Goal) -> Option<Goal> {
        let reads_input = |statement: &Statement| matches!(statement.kind, Kind::Expect(..) | Kind::Limit(_));
        if !self.statements.iter().any(reads_input) || self.written_goals().all(|(_, goal)| goal.with.is_empty()) {
            return None;
        }
        let (_, written) = self.written_goals().next()?;
        let chosen_names = std::mem::take(&mut self.chosen_names);
        let checked = self.on_trial(|checker| {
            checker.declare_locals(&written.with);
            checker.locals.retain(|name, _| !checker.names.contains_key(name));
            let mut tiles = checker.legend_tiles();
            let (placements, things) = (checker.placements(&[], &mut tiles), checker.things(&mut tiles));
            Some((tiles?, placements?, things?))
        });
        self.locals.clear();
        self.chosen_names = chosen_names;

        let (Tiles { pieces, tiles, options }, placements, things) = checked?;
        let mut rules = Rules { pieces, tiles, options, placements, things, ..Rules::clone(&first.rules) };
        (rules.needs, rules.header_atoms) = dependencies(&rules);
        Some(Goal { rules: rules.into(), ..first.clone() })
    }

    /// The question, and the type of its answer.
    fn question(&mut self, written: &'t tree::WrittenQuestion) -> Option<(Question, Type)> {
        Some(match written {
            tree::WrittenQuestion::Value(value) => {
                let (value, sort) = self.expression(value, Site::GOAL)?;
                (Question::Value(value), sort)
            }
            tree::WrittenQuestion::Minimize(value) => {
                (Question::Minimize(self.typed(value, Type::Number, Site::GOAL)?), Type::Number)
            }
            tree::WrittenQuestion::Maximize(value) => {
                (Question::Maximize(self.typed(value, Type::Number, Site::GOAL)?), Type::Number)
            }
            tree::WrittenQuestion::Count => (Question::Count, Type::Number),
            tree::WrittenQuestion::Find => (Question::Find, Type::Condition),
            tree::WrittenQuestion::FindAll => (Question::FindAll, Type::Number),
        })
    }

    fn check_question(&mut self, goal: &Goal, written: &tree::WrittenQuestion) -> Option<()> {
        match written {
            tree::WrittenQuestion::Value(value) if goal.rules.has_choices() => {
                let error = Diagnostic::error("this goal has choices, so a bare expression has no single value");
                let error = error.label(value.span, "for which configuration?");
                self.fail(error.hint("write `minimize` or `maximize` before it, or ask `find where ...`"))
            }
            tree::WrittenQuestion::Count if goal.prints.needs_solution() => {
                let error = Diagnostic::error("`count solutions` has no one solution to print");
                self.fail(
                    error.label(goal.prints.span, "this shows or measures a solution").hint("use `find` or `find all`"),
                )
            }
            _ => Some(()),
        }
    }

    pub(super) fn rules(&mut self, with: &'t [Statement]) -> Option<Rules> {
        let mut tiles = self.legend_tiles();
        let placements = self.placements(with, &mut tiles);
        let chosen = self.chosen_fields(with);
        let (moves, registers) = (self.moves(), self.registers());
        let start = self.start(with, tiles.as_ref().zip(moves.as_ref()));
        let finish = self.finish(with);
        let (things, actions) = (self.things(&mut tiles), self.actions(with));

        let Tiles { pieces, tiles, options } = tiles?;
        let mut rules = Rules {
            pieces,
            tiles,
            options,
            placements: placements?,
            chosen: chosen?,
            straight: Table::from_fn(Origin::default(), Some),
            moves: moves?,
            registers: registers?,
            start: start?,
            finish: finish?,
            things: things?,
            actions: actions?,
            needs: Needs::NOTHING,
            header_atoms: Vec::new(),
            memo: Memo::default(),
            uses: OnceLock::new(),
        };
        (rules.needs, rules.header_atoms) = dependencies(&rules);
        Some(rules)
    }
}

fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    let (mut pending, mut found) = (vec![condition], Vec::new());
    while let Some(condition) = pending.pop() {
        match &condition.kind {
            ExpressionKind::Binary(Operator::And, both) => pending.extend(both.iter().rev()),
            _ => found.push(condition),
        }
    }
    found
}

/// What the tables read, and which header values are among that.
fn dependencies(rules: &Rules) -> (Needs, Vec<Atom>) {
    let expressions = rules
        .terms()
        .flat_map(Terms::expressions)
        .chain(rules.branches().flat_map(|branch| branch.whereabouts()))
        .chain(rules.pieces.iter().map(|piece| &piece.price))
        .chain(rules.registers.iter().flat_map(|register| &register.range))
        .chain(rules.finish.iter().flat_map(|finish| &finish.condition));
    let (mut needs, mut header) = (Needs::NOTHING, Vec::new());
    for expr in expressions {
        needs = needs | expr.needs();
        expr.walk(&mut |part| {
            if let Expr::Atom(atom) = part
                && atom.needs() == Needs::HEADER
                && !header.contains(atom)
            {
                header.push(*atom);
            }
        });
    }
    (needs, header)
}
