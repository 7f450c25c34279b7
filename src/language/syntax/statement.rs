//! Building statements. `None` means a pair that is punctuation, or junk that has been reported.

use pest::iterators::Pair;

use super::tree::{
    Endpoint, Expression, LegendLine, MoveWord, PieceOption, Statement, StatementKind as Kind, TableBranch, TableJump,
    TableRow, Trait, TraitKind, Word, WrittenGoal, WrittenQuestion, WrittenTemplate, WrittenTemplatePart,
};
use super::{Builder, Change, Parts, Pick, Rule, span, word};

impl Builder<'_> {
    pub(super) fn statement(&mut self, pair: Pair<Rule>) -> Option<Statement> {
        let (rule, span) = (pair.as_rule(), span(&pair));
        if rule == Rule::junk_statement {
            return self.junk(&pair, Rule::lone_statement);
        }
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::definition => Kind::Definition(parts.word(Rule::name)?, self.next_expression(&mut parts)?),
            Rule::title => Kind::Title(parts.word(Rule::string)?),
            Rule::input => Kind::Input(self.each(parts, Self::input_item)),
            Rule::cells => Kind::Cells(self.each(parts, Self::entry)),
            Rule::piece => Kind::Piece(parts.word(Rule::name)?, self.each(parts, Self::piece_trait)),
            Rule::headings => Kind::Headings(parts.word(Rule::number)?),
            Rule::spell => Kind::Spell(parts.words(Rule::name).into_iter().zip(parts.words(Rule::symbol)).collect()),
            Rule::moves => Kind::Moves(self.each(Parts::of(parts.take(Rule::table)?), Self::row)),
            Rule::register => Kind::Register {
                name: parts.word(Rule::name)?,
                is_set: parts.has(Rule::kw_set),
                range: self.next_expression(&mut parts)?,
                first: self.next_expression(&mut parts),
            },
            Rule::expect => {
                let message = parts.take(Rule::template).map(|pair| self.template(pair));
                Kind::Expect(self.next_expression(&mut parts)?, message)
            }
            Rule::limit => Kind::Limit(self.next_expression(&mut parts)?),
            Rule::require => Kind::Require(self.next_expression(&mut parts)?),
            Rule::start => Kind::Start(self.endpoint(parts)),
            Rule::finish => Kind::Finish(self.endpoint(parts)),
            Rule::place => {
                let count = [Rule::number, Rule::name, Rule::group].into_iter().find_map(|rule| parts.take(rule));
                Kind::Place {
                    count: count.map(|pair| self.operand(pair)),
                    on: self.next_expression(&mut parts)?,
                    options: self.each(parts, Self::option),
                }
            }
            Rule::choose => Kind::Choose {
                name: parts.word(Rule::name)?,
                domain: self.next_expression(&mut parts)?,
                on: self.next_expression(&mut parts),
            },
            Rule::goal => Kind::Goal(Box::new(self.goal(parts)?)),
            Rule::things => {
                Kind::Things(parts.words(Rule::name), parts.take(Rule::option).and_then(|pair| self.option(pair)))
            }
            Rule::marks => Kind::Marks(parts.words(Rule::name)),
            Rule::action => Kind::Action(Box::new(self.action(parts)?)),
            Rule::follow => Kind::Follow(parts.words(Rule::name)),
            Rule::ending => Kind::Ending {
                after: self.next_expression(&mut parts),
                condition: self.clause(&mut parts, Rule::condition),
            },
            _ => return None,
        };
        Some(Statement { kind, span })
    }

    pub(super) fn each<T>(&mut self, parts: Parts, build: fn(&mut Self, Pair<Rule>) -> Option<T>) -> Vec<T> {
        parts.0.into_iter().filter_map(|pair| build(self, pair)).collect()
    }

    fn entry(&mut self, pair: Pair<Rule>) -> Option<LegendLine> {
        if pair.as_rule() == Rule::junk_entry {
            return self.junk(&pair, Rule::lone_entry);
        }
        let span = span(&pair);
        let mut parts = Parts::of(pair);
        let kind = parts.word(Rule::name).or_else(|| parts.word(Rule::kw_rim))?;
        let symbols = parts.all(Rule::symbols).into_iter().filter_map(super::input::symbols);
        let (symbols, chooses) = (symbols.collect(), parts.has(Rule::kw_choose));
        Some(LegendLine { symbols, kind, chooses, options: self.each(parts, Self::option), span })
    }

    fn option(&mut self, pair: Pair<Rule>) -> Option<PieceOption> {
        (pair.as_rule() == Rule::option).then(|| {
            let (span, parts) = (span(&pair), Parts::of(pair));
            PieceOption { rotations: parts.has(Rule::kw_rotations), traits: self.each(parts, Self::piece_trait), span }
        })
    }

    pub(super) fn piece_trait(&mut self, pair: Pair<Rule>) -> Option<Trait> {
        let (rule, span) = (pair.as_rule(), span(&pair));
        if rule == Rule::name {
            return Some(Trait { kind: TraitKind::Named(word(pair)), span });
        }
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::table => TraitKind::Table(self.each(parts, Self::row)),
            Rule::emit => TraitKind::Emit(parts.words(Rule::name)),
            Rule::price => TraitKind::Price(self.next_expression(&mut parts)?),
            Rule::shown => TraitKind::Shown(parts.word(Rule::symbol)?),
            Rule::holds => TraitKind::Holds(self.each(parts, Self::held)),
            Rule::condition => TraitKind::If(self.next_expression(&mut parts)?),
            Rule::cost => TraitKind::Cost(self.next_expression(&mut parts)?),
            Rule::deadline => TraitKind::Before(self.next_expression(&mut parts)?),
            Rule::updates => TraitKind::Then(self.each(parts, Self::update)),
            _ => return None,
        };
        Some(Trait { kind, span })
    }

    fn update(&mut self, pair: Pair<Rule>) -> Option<(Word, Change, Expression)> {
        let mut parts = Parts::of(pair);
        let change = parts.which(&[(Rule::increase, Change::Add), (Rule::decrease, Change::Subtract)]);
        Some((parts.word(Rule::name)?, change.unwrap_or(Change::Assign), self.next_expression(&mut parts)?))
    }

    fn row(&mut self, pair: Pair<Rule>) -> Option<TableRow> {
        (pair.as_rule() == Rule::row).then(|| {
            let (span, mut parts) = (span(&pair), Parts::of(pair));
            let (headings, both_ways) = (parts.words(Rule::name), parts.has(Rule::both_ways));
            TableRow { headings, both_ways, branches: self.each(parts, Self::branch), span }
        })
    }

    fn branch(&mut self, pair: Pair<Rule>) -> Option<TableBranch> {
        (pair.as_rule() == Rule::branch).then(|| {
            let mut parts = Parts::of(pair);
            let moves = parts.all(Rule::step).into_iter().map(Parts::of).filter_map(|mut step| {
                let gait = step.which(&[(Rule::kw_turn, MoveWord::Turn), (Rule::kw_pivot, MoveWord::Pivot)]);
                Some((gait.unwrap_or(MoveWord::Plain), step.word(Rule::name)?))
            });
            let moves = moves.collect();
            let jumps = parts.0.extract_if(.., |pair| matches!(pair.as_rule(), Rule::jump_by | Rule::jump_to));
            let jumps = jumps.filter_map(|pair| self.jump(Parts::of(pair))).collect();
            let origins = parts.take(Rule::origins).map(|pair| self.places(&mut Parts::of(pair))).unwrap_or_default();
            TableBranch { moves, jumps, origins, terms: self.each(parts, Self::piece_trait) }
        })
    }

    fn jump(&mut self, mut parts: Parts) -> Option<TableJump> {
        Some(match parts.has(Rule::kw_to) {
            true => TableJump::To(self.places(&mut parts)),
            false => {
                let offset = self.operand(parts.take(Rule::group)?);
                TableJump::By { rotations: parts.has(Rule::kw_rotations), offset }
            }
        })
    }

    fn places(&mut self, parts: &mut Parts) -> Vec<(Pick, Expression)> {
        let places = parts.all(Rule::location).into_iter().map(Parts::of).filter_map(|mut location| {
            let pick = location.which(&[(Rule::kw_first, Pick::First), (Rule::kw_last, Pick::Last)]);
            Some((pick.unwrap_or(Pick::Every), self.next_expression(&mut location)?))
        });
        places.collect()
    }

    fn endpoint(&mut self, mut parts: Parts) -> Endpoint {
        Endpoint {
            places: self.places(&mut parts),
            any_place: parts.has(Rule::kw_any),
            any_heading: parts.has(Rule::any_of),
            headings: parts.words(Rule::name),
            condition: self.next_expression(&mut parts),
        }
    }

    fn goal(&mut self, mut parts: Parts) -> Option<WrittenGoal> {
        let with = parts.take(Rule::with).map(|with| self.each(Parts::of(with), Self::statement));
        let mut asked = Parts::of(parts.take(Rule::question)?);
        let question = match self.next_expression(&mut asked) {
            Some(objective) if asked.has(Rule::kw_minimize) => WrittenQuestion::Minimize(objective),
            Some(objective) if asked.has(Rule::kw_maximize) => WrittenQuestion::Maximize(objective),
            Some(value) => WrittenQuestion::Value(value),
            None if asked.has(Rule::kw_count) => WrittenQuestion::Count,
            None if asked.has(Rule::kw_all) => WrittenQuestion::FindAll,
            None => WrittenQuestion::Find,
        };
        Some(WrittenGoal {
            name: parts.word(Rule::name)?,
            with: with.unwrap_or_default(),
            question,
            condition: self.clause(&mut parts, Rule::filter),
            prints: parts.take(Rule::prints).and_then(|clause| self.output(clause)),
            fallback: parts.take(Rule::fallback).and_then(|clause| self.output(clause)),
        })
    }

    /// A `prints` or an `else`. A bare expression is a template of one hole.
    fn output(&mut self, clause: Pair<Rule>) -> Option<WrittenTemplate> {
        let mut parts = Parts::of(clause);
        match self.next_expression(&mut parts) {
            Some(value) => Some(WrittenTemplate { span: value.span, parts: vec![WrittenTemplatePart::Hole(value)] }),
            None => parts.take(Rule::template).map(|pair| self.template(pair)),
        }
    }
}
