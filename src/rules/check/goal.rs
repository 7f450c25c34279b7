//! Checking a goal, and assembling the rules that it sees.

use super::expression::{Site, Type};
use super::piece::Tiles;
use super::{Checker, every};
use crate::error::{Diagnostic, Span};
use crate::limits::MAX_SHARED_PLACEMENTS;
use crate::rules::{
    Atom, Condition, Demand, Expr, Goal, Memo, Needs, Origin, Piece, Placement, Question, RIM, Rules, Table, Template,
    TemplatePart, Terms,
};
use crate::syntax::tree::{self, Expression, ExpressionKind, Operator, Statement, StatementKind as Kind};

impl<'t> Checker<'t> {
    pub(super) fn goal(&mut self, written: &'t tree::Goal, span: Span) -> Option<Goal> {
        self.declare_locals(&written.with);
        let rules = self.rules(&written.with);
        let question = self.question(&written.question);

        let required = self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Require(condition) => Some(condition),
            _ => None,
        });
        let conjuncts = required.chain(&written.condition).flat_map(conjuncts);
        let conditions: Vec<Option<Condition>> =
            conjuncts.map(|condition| self.condition(condition, Site::GOAL)).collect();

        let site = Site { answer: Some(question.as_ref().map_or(Type::Number, |(_, sort)| *sort)), ..Site::GOAL };
        let [prints, fallback] = [&written.prints, &written.fallback]
            .map(|output| output.as_ref().map(|output| self.template(output, site)));
        self.check_measures(rules.as_ref());

        let (rules, (question, _)) = (rules?, question?);
        let goal = Goal {
            name: written.name.text.clone(),
            span,
            conditions: conditions.into_iter().collect::<Option<_>>()?,
            prints: prints.unwrap_or_else(|| Some(default_template(&question, span)))?,
            fallback: fallback.map_or(Some(None), |checked| checked.map(Some))?,
            rules: rules.into(),
            question,
        };
        self.check_question(&goal, &written.question)?;
        Some(goal)
    }

    /// The question, and the type of its answer.
    fn question(&mut self, written: &'t tree::Question) -> Option<(Question, Type)> {
        Some(match written {
            tree::Question::Value(value) => {
                let (value, sort) = self.expression(value, Site::GOAL)?;
                (Question::Value(value), sort)
            }
            tree::Question::Minimize(value) => {
                (Question::Minimize(self.typed(value, Type::Number, Site::GOAL)?), Type::Number)
            }
            tree::Question::Maximize(value) => {
                (Question::Maximize(self.typed(value, Type::Number, Site::GOAL)?), Type::Number)
            }
            tree::Question::Count => (Question::Count, Type::Number),
            tree::Question::Find => (Question::Find, Type::Condition),
            tree::Question::FindAll => (Question::FindAll, Type::Number),
        })
    }

    fn check_question(&mut self, goal: &Goal, written: &tree::Question) -> Option<()> {
        match written {
            tree::Question::Value(value) if goal.rules.chooses_pieces() || goal.rules.chooses_start() => {
                let error = Diagnostic::error("this goal has choices, so a bare expression has no single value");
                let error = error.label(value.span, "for which configuration?");
                self.fail(error.hint("write `minimize` or `maximize` before it, or ask `find where ...`"))
            }
            tree::Question::Count if goal.prints.needs_solution() => {
                let error = Diagnostic::error("`count solutions` has no one solution to print");
                self.fail(
                    error.label(goal.prints.span, "this shows or measures a solution").hint("use `find` or `find all`"),
                )
            }
            _ => Some(()),
        }
    }

    pub(super) fn template(&mut self, written: &'t tree::Template, site: Site) -> Option<Template> {
        let parts = written.parts.iter().map(|part| match part {
            tree::TemplatePart::Text(text) => Some(TemplatePart::Text(text.clone())),
            tree::TemplatePart::Hole(hole) => match &hole.kind {
                // These three mean the same in every template, whatever the spec defines.
                ExpressionKind::Name(name) if name == "board" && site.answer.is_some() => Some(TemplatePart::Board),
                ExpressionKind::Name(name) if name == "answer" && site.answer.is_some() => {
                    Some(TemplatePart::Value(Expr::Atom(Atom::Answer)))
                }
                ExpressionKind::Name(name) if name == "case" => Some(TemplatePart::Value(Expr::Atom(Atom::Case))),
                _ => Some(TemplatePart::Value(self.expression(hole, site)?.0)),
            },
        });
        Some(Template { parts: every(parts)?, span: written.span })
    }

    pub(super) fn rules(&mut self, with: &'t [Statement]) -> Option<Rules> {
        let mut tiles = self.legend_tiles();
        let placements = self.placements(with, &mut tiles);
        let (moves, registers) = (self.moves(), self.registers());
        let pieces = tiles.iter().flat_map(|tiles| &tiles.pieces);
        let tables: Vec<&Table> = pieces.filter_map(Piece::table).chain(&moves).collect();
        let (start, finish) = (self.start(with, &tables), self.finish(with));

        let Tiles { pieces, tiles, options } = tiles?;
        let mut rules = Rules {
            pieces,
            tiles,
            options,
            placements: placements?,
            straight: Table::from_fn(Origin::default(), Some),
            moves: moves?,
            registers: registers?,
            start: start?,
            finish: finish?,
            needs: Needs::NOTHING,
            header_atoms: Vec::new(),
            memo: Memo::default(),
        };
        (rules.needs, rules.header_atoms) = dependencies(&rules);
        Some(rules)
    }

    /// The outer `place` statements and the goal's own, grouped by the pieces that they offer.
    fn placements(&mut self, with: &'t [Statement], tiles: &mut Option<Tiles>) -> Option<Vec<Placement>> {
        let written = self.statements.iter().chain(with).filter_map(|statement| match &statement.kind {
            Kind::Place { count, options, on } => Some((statement.span, count, options, on)),
            _ => None,
        });
        // What can be placed has to be known before a condition can be called fixed.
        let offers: Vec<Option<Vec<Piece>>> = written.clone().map(|(_, _, options, _)| self.options(options)).collect();
        self.chosen_names.extend(offers.iter().flatten().flatten().flat_map(|piece| &piece.names));
        self.chooses_pieces =
            !offers.is_empty() || tiles.as_ref().is_some_and(|tiles| tiles.tiles.len() > tiles.options.len());
        let demands = written.map(|(span, count, _, on)| {
            let count = count.as_ref().map(|count| self.typed(count, Type::Number, Site::SIZE));
            let on = self.typed(on, Type::Condition, Site::PLACES)?;
            Some(Demand { count: count.map_or(Some(None), |checked| checked.map(Some))?, on, span })
        });
        let demands: Vec<Option<Demand>> = demands.collect();

        let tiles = tiles.as_mut()?;
        let mut groups: Vec<(Vec<usize>, Placement)> = Vec::new();
        for (offer, demand) in offers.into_iter().zip(demands) {
            let (pieces, demand) = (tiles.intern(offer?), demand?);
            match groups.iter_mut().find(|(offered, _)| offered.iter().any(|piece| pieces.contains(piece))) {
                Some((offered, group)) if *offered == pieces && group.demands.len() < MAX_SHARED_PLACEMENTS => {
                    group.demands.push(demand)
                }
                Some((_, group)) => {
                    let error = Diagnostic::error("these `place` statements overlap in a way that is not supported");
                    let error = error
                        .label(demand.span, "this offers a piece")
                        .label(group.demands[0].span, "that this offers too");
                    return self.fail(error.hint(format!(
                        "at most {MAX_SHARED_PLACEMENTS} statements may share pieces, and they must list the same ones"
                    )));
                }
                None => {
                    let placement =
                        Placement { tiles: self.placed_tiles(tiles, &pieces, groups.len())?, demands: vec![demand] };
                    groups.push((pieces, placement));
                }
            }
        }
        Some(groups.into_iter().map(|(_, placement)| placement).collect())
    }

    fn placed_tiles(&mut self, tiles: &mut Tiles, pieces: &[usize], placement: usize) -> Option<Vec<Vec<u8>>> {
        let by_symbol = (0..tiles.options.len()).map(|symbol| {
            match symbol == usize::from(RIM) || tiles.options[symbol].len() > 1 {
                true => Some(Vec::new()),
                false => self.add_tiles(tiles, symbol, pieces, Some(placement)),
            }
        });
        by_symbol.collect()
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

fn default_template(question: &Question, span: Span) -> Template {
    let parts = match question {
        Question::Find => vec![TemplatePart::Board],
        Question::FindAll => vec![TemplatePart::Board, TemplatePart::Text("\n\n".to_owned())],
        _ => vec![TemplatePart::Value(Expr::Atom(Atom::Answer))],
    };
    Template { parts, span }
}

/// What the tables read, and which header values are among that.
fn dependencies(rules: &Rules) -> (Needs, Vec<Atom>) {
    let expressions = rules
        .terms()
        .flat_map(Terms::expressions)
        .chain(rules.pieces.iter().map(|piece| &piece.price))
        .chain(rules.registers.iter().flat_map(|register| &register.range))
        .chain(rules.finish.iter().flat_map(|finish| &finish.condition));
    let (mut needs, mut header) = (Needs::NOTHING, Vec::new());
    for expr in expressions {
        needs = needs | expr.needs();
        expr.mentions(&mut |atom| {
            if atom.needs() == Needs::HEADER && !header.contains(&atom) {
                header.push(atom);
            }
            false
        });
    }
    (needs, header)
}
