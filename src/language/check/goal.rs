//! Checking a goal, and assembling the rules that it sees.

use std::sync::OnceLock;

use super::piece::Tiles;
use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_SHARED_PLACEMENTS;
use crate::language::rules::Type;
use crate::language::rules::{
    Atom, Condition, Demand, Expr, Goal, Layout, Memo, Needs, Origin, Piece, Placement, Question, RIM, Rules, Table,
    Template, TemplatePart, Terms,
};
use crate::language::syntax::tree::{self, Expression, ExpressionKind, Operator, Statement, StatementKind as Kind};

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
        self.warn_of_no_choice(&goal, written);
        self.warn_of_unseen(&goal);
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
            tree::Question::Value(value) if goal.rules.has_choices() => {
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
                ExpressionKind::Call(call) if call.name.text == "lines" => {
                    let list = self.arguments(call, 1, hole.span)?[0];
                    let (expr, sort) = self.expression(list, site)?;
                    let wanted = if matches!(sort, Type::List(_)) { sort } else { Type::List(&Type::Number) };
                    Some(TemplatePart::Lines(self.expect_type((expr, sort), wanted, list.span, None)?))
                }
                _ => Some(TemplatePart::Value(self.expression(hole, site)?.0)),
            },
            tree::TemplatePart::Cells(hole) => {
                let (expr, sort) = self.expression(hole, site.inside())?;
                let is_spaced = self.format.layout() == Layout::Words || !self.is_glyph(sort);
                Some(TemplatePart::Cells { expr, is_spaced })
            }
        });
        Some(Template { parts: every(parts)?, span: written.span })
    }

    pub(super) fn rules(&mut self, with: &'t [Statement]) -> Option<Rules> {
        let mut tiles = self.legend_tiles();
        let placements = self.placements(with, &mut tiles);
        let chosen = self.chosen_fields(with);
        let (moves, registers) = (self.moves(), self.registers());
        let (start, finish) = (self.start(with, tiles.as_ref().zip(moves.as_ref())), self.finish(with));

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
        self.chooses_sight = tiles.as_ref().is_some_and(|tiles| changes(tiles, &offers, |piece| &piece.behaviour));
        self.inventory.is_chosen = tiles.as_ref().is_some_and(|tiles| changes(tiles, &offers, |piece| &piece.holds));
        self.chooses_sight |= self.inventory.is_chosen;
        let demands = written.map(|(span, count, _, on)| {
            let count = count.as_ref().map(|count| self.typed(count, Type::Number, Site::SIZE));
            let on = self.typed(on, Type::Condition, Site::PLACES)?;
            Some(Demand { count: count.map_or(Some(None), |checked| checked.map(Some))?, on, span })
        });
        let demands: Vec<Option<Demand>> = demands.collect();

        let tiles = tiles.as_mut()?;
        let offered = offers.into_iter().zip(demands).map(|(offer, demand)| Some((tiles.intern(offer?), demand?)));
        let offered: Vec<(Vec<usize>, Demand)> = offered.collect::<Option<_>>()?;
        let mut groups: Vec<(Vec<usize>, Placement)> = Vec::new();
        for (pieces, demand) in without_needless_overlaps(&offered) {
            match groups.iter_mut().find(|(offered, _)| shared(offered, &pieces) > 0) {
                Some((offered, group)) if !are_same(offered, &pieces) => {
                    let error = Diagnostic::error("these `place` statements share some of their pieces, but not all");
                    let error = error
                        .label(demand.span, "this offers a piece")
                        .label(group.demands[0].span, "that this offers too");
                    return self.fail(error.hint(
                        "a `place N` with several pieces shares all of them or none; \
                         write `place any` for each piece, and give the numbers in a `require count(...) == N`",
                    ));
                }
                Some((_, group)) if group.demands.len() == MAX_SHARED_PLACEMENTS => {
                    let error = Diagnostic::error("too many `place` statements offer the same piece");
                    let error = error.label(demand.span, format!("at most {MAX_SHARED_PLACEMENTS} may"));
                    return self
                        .fail(error.hint("write one `place any`, and give the numbers in `require` statements"));
                }
                Some((_, group)) => group.demands.push(demand),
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

/// Whether some option, or some placed piece, may differ in a trait from the piece that it replaces.
fn changes<T: PartialEq>(tiles: &Tiles, offers: &[Option<Vec<Piece>>], trait_of: fn(&Piece) -> &T) -> bool {
    let of_tile = |tile: usize| trait_of(&tiles.pieces[tiles.tiles[tile].piece]);
    let is_option = (0..tiles.tiles.len()).any(|tile| of_tile(tile) != of_tile(tiles.tiles[tile].symbol.into()));
    let differs = |placed: &Piece| (1..tiles.options.len()).any(|symbol| of_tile(symbol) != trait_of(placed));
    is_option || offers.iter().flatten().flatten().any(differs)
}

fn shared(pieces: &[usize], others: &[usize]) -> usize {
    pieces.iter().filter(|piece| others.contains(piece)).count()
}

fn are_same(pieces: &[usize], others: &[usize]) -> bool {
    shared(pieces, others) == pieces.len().max(others.len())
}

/// `place any a | b` says the same as one statement for each piece, and is split so where another
/// statement offers only some of them.
fn without_needless_overlaps(offered: &[(Vec<usize>, Demand)]) -> Vec<(Vec<usize>, Demand)> {
    let split = |(pieces, demand): &(Vec<usize>, Demand)| {
        let overlaps = || offered.iter().any(|(others, _)| shared(pieces, others) > 0 && !are_same(pieces, others));
        let size = if demand.count.is_none() && pieces.len() > 1 && overlaps() { 1 } else { pieces.len() };
        pieces.chunks(size).map(|part| (part.to_vec(), demand.clone())).collect::<Vec<_>>()
    };
    offered.iter().flat_map(split).collect()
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
        .chain(rules.branches().flat_map(|branch| branch.whereabouts()))
        .chain(rules.pieces.iter().map(|piece| &piece.price))
        .chain(rules.registers.iter().flat_map(|register| &register.range))
        .chain(rules.finish.iter().flat_map(|finish| &finish.condition));
    let (mut needs, mut header) = (Needs::NOTHING, Vec::new());
    for expr in expressions {
        needs = needs | expr.needs();
        expr.any_atom(&mut |atom| {
            if atom.needs() == Needs::HEADER && !header.contains(&atom) {
                header.push(atom);
            }
            false
        });
    }
    (needs, header)
}
