//! What a spec asks, and how it prints the answer.

use std::sync::Arc;

use super::{Expr, Needs, Rules, Value};
use crate::base::error::Span;

#[derive(Clone, Debug)]
pub struct Condition {
    pub expr: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub name: String,
    pub span: Span,
    pub rules: Arc<Rules>,
    pub question: Question,
    /// Every `require`, then the `where`, each split at its outermost `and`s.
    pub conditions: Vec<Condition>,
    pub prints: Template,
    pub fallback: Option<Template>,
}

#[derive(Clone, Debug)]
pub enum Question {
    /// A bare expression; the goal has no choices.
    Value(Expr),
    Minimize(Expr),
    Maximize(Expr),
    Count,
    Find,
    FindAll,
}

#[derive(Clone, Debug)]
pub struct Template {
    pub parts: Vec<TemplatePart>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TemplatePart {
    Text(String),
    Board,
    Value(Expr),
    /// `{board: E}`.
    Cells {
        expr: Expr,
        is_spaced: bool,
    },
    /// `{lines(L)}`.
    Lines(Expr),
}

impl Goal {
    /// What decides the answer: the conditions and the objective, each with the span to blame.
    pub fn expressions(&self) -> impl Iterator<Item = (&Expr, Span)> + Clone {
        let conditions = self.conditions.iter().map(|condition| (&condition.expr, condition.span));
        conditions.chain(self.question.objective().map(|objective| (objective, self.span)))
    }

    /// What the holes of its templates evaluate.
    pub fn printed(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.prints).chain(&self.fallback).flat_map(Template::holes)
    }

    /// All that it evaluates, to decide the answer or to print it.
    pub fn evaluated(&self) -> impl Iterator<Item = &Expr> {
        self.expressions().map(|(expr, _)| expr).chain(self.printed())
    }
}

impl Question {
    /// The expression whose value is the answer.
    pub fn objective(&self) -> Option<&Expr> {
        match self {
            Self::Value(expr) | Self::Minimize(expr) | Self::Maximize(expr) => Some(expr),
            Self::Count | Self::Find | Self::FindAll => None,
        }
    }

    /// Whether one value of the objective is strictly better than another.
    pub fn prefers(&self, value: &Value, other: &Value) -> bool {
        match self {
            Self::Minimize(_) => value < other,
            Self::Maximize(_) => value > other,
            Self::Value(_) | Self::Count | Self::Find | Self::FindAll => false,
        }
    }
}

impl Template {
    pub fn holes(&self) -> impl Iterator<Item = &Expr> {
        self.parts.iter().filter_map(|part| match part {
            TemplatePart::Text(_) | TemplatePart::Board => None,
            TemplatePart::Value(expr) | TemplatePart::Cells { expr, .. } | TemplatePart::Lines(expr) => Some(expr),
        })
    }

    pub fn draws_board(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, TemplatePart::Board))
    }

    /// Whether filling this in takes the winning configuration.
    pub fn needs_solution(&self) -> bool {
        self.draws_board() || self.holes().any(|expr| expr.needs().any(Needs::CONFIGURATION))
    }
}
