//! Actions as they are written, and building them.

use pest::iterators::Pair;

use super::tree::{Expression, Trait, Word};
use super::{Builder, Parts, Rule, span};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_NESTING;

/// One item of a `holds`.
#[derive(Debug)]
pub struct WrittenHeld {
    pub name: Word,
    pub value: Option<Expression>,
    pub is_joined: bool,
}

#[derive(Debug)]
pub struct WrittenAction {
    pub name: Option<Word>,
    /// Empty if none are written.
    pub headings: Vec<Word>,
    pub stage: WrittenStage,
}

/// What the manual calls a step of an action.
#[derive(Debug)]
pub struct WrittenStage {
    pub kind: StageKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StageKind {
    Choice(Vec<WrittenRewrite>),
    Every(Vec<WrittenRewrite>),
    Repeat(Option<Expression>, Box<WrittenStage>),
    If(Expression),
    Sequence(Vec<WrittenStage>),
}

/// `PATTERN -> PATTERN`, with its clauses.
#[derive(Debug)]
pub struct WrittenRewrite {
    pub left: WrittenPattern,
    pub right: WrittenPattern,
    pub headings: Vec<Word>,
    /// Only `if`, `cost` and `then`.
    pub terms: Vec<Trait>,
    pub span: Span,
}

#[derive(Debug)]
pub struct WrittenPattern {
    pub rows: Vec<Vec<WrittenSpot>>,
    pub span: Span,
}

/// A term of a pattern.
#[derive(Debug)]
pub struct WrittenSpot {
    /// A name, or what stood in round brackets.
    pub subject: Expression,
    pub is_bracketed: bool,
    /// What stands in square brackets.
    pub value: Option<Expression>,
    /// Whether that opens with a round bracket, and so binds no name.
    pub is_value_bracketed: bool,
    /// The least length, if this is a run.
    pub run: Option<usize>,
    pub span: Span,
}

impl WrittenStage {
    /// The rules in this stage, at any depth, as written.
    pub fn rewrites(&self) -> Vec<&WrittenRewrite> {
        match &self.kind {
            StageKind::Choice(rewrites) | StageKind::Every(rewrites) => rewrites.iter().collect(),
            StageKind::Repeat(_, inner) => inner.rewrites(),
            StageKind::If(_) => Vec::new(),
            StageKind::Sequence(stages) => stages.iter().flat_map(Self::rewrites).collect(),
        }
    }
}

impl Builder<'_> {
    pub(super) fn held(&mut self, pair: Pair<Rule>) -> Option<WrittenHeld> {
        let mut parts = Parts::of(pair);
        let value = self.clause(&mut parts, Rule::index);
        Some(WrittenHeld { name: parts.word(Rule::name)?, value, is_joined: parts.has(Rule::kw_joined) })
    }

    pub(super) fn action(&mut self, mut parts: Parts) -> Option<WrittenAction> {
        let body = parts.take(Rule::stage).or_else(|| parts.take(Rule::stages))?;
        Some(WrittenAction { name: parts.word(Rule::name), headings: facing(&mut parts), stage: self.stage(body, 0)? })
    }

    fn stage(&mut self, pair: Pair<Rule>, depth: usize) -> Option<WrittenStage> {
        let (rule, whole) = (pair.as_rule(), span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::stage => return self.repeated_stage(parts, whole, depth),
            Rule::stages => {
                let stages = parts.all(Rule::stage).into_iter().map(|pair| self.stage(pair, depth));
                StageKind::Sequence(stages.collect::<Option<_>>()?)
            }
            Rule::every => StageKind::Every(self.each(Parts::of(parts.take(Rule::rewrites)?), Self::rewrite)),
            Rule::condition => StageKind::If(self.next_expression(&mut parts)?),
            _ => StageKind::Choice(self.each(parts, Self::rewrite)),
        };
        Some(WrittenStage { kind, span: whole })
    }

    /// A stage, after any number of `repeat`s.
    fn repeated_stage(&mut self, mut parts: Parts, whole: Span, depth: usize) -> Option<WrittenStage> {
        let rounds = parts.all(Rule::rounds);
        if depth + rounds.len() > MAX_NESTING {
            let error = Diagnostic::error("`repeat` is nested too deeply");
            self.errors.push(error.label(whole, format!("more than {MAX_NESTING} are open here")));
            return None;
        }
        let inner = self.stage(parts.0.pop()?, depth + rounds.len())?;
        Some(rounds.into_iter().rfold(inner, |inner, pair| {
            let span = span(&pair).to(whole);
            let count = pair.into_inner().nth(1).map(|count| self.operand(count));
            WrittenStage { kind: StageKind::Repeat(count, Box::new(inner)), span }
        }))
    }

    fn rewrite(&mut self, pair: Pair<Rule>) -> Option<WrittenRewrite> {
        let (span, mut parts) = (span(&pair), Parts::of(pair));
        let (left, right) = (self.pattern(parts.take(Rule::pattern)?), self.pattern(parts.take(Rule::pattern)?));
        Some(WrittenRewrite {
            left,
            right,
            headings: facing(&mut parts),
            terms: self.each(parts, Self::piece_trait),
            span,
        })
    }

    fn pattern(&mut self, pair: Pair<Rule>) -> WrittenPattern {
        let (span, mut rows, mut row) = (span(&pair), Vec::new(), Vec::new());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::divide => rows.push(std::mem::take(&mut row)),
                _ => row.extend(self.spot(part)),
            }
        }
        rows.push(row);
        WrittenPattern { rows, span }
    }

    fn spot(&mut self, pair: Pair<Rule>) -> Option<WrittenSpot> {
        let (span, mut parts) = (span(&pair), Parts::of(pair));
        let index = parts.take(Rule::index);
        Some(WrittenSpot {
            is_bracketed: parts.has(Rule::group),
            subject: self.operand(parts.take(Rule::group).or_else(|| parts.take(Rule::name))?),
            is_value_bracketed: index.as_ref().is_some_and(|index| index.as_str()[1..].trim_start().starts_with('(')),
            value: index.and_then(|index| self.next_expression(&mut Parts::of(index))),
            run: parts.which(&[(Rule::times, 0), (Rule::plus, 1)]),
            span,
        })
    }
}

fn facing(parts: &mut Parts) -> Vec<Word> {
    parts.take(Rule::facing).map(|facing| Parts::of(facing).words(Rule::name)).unwrap_or_default()
}
