//! Checking templates.

use super::site::Site;
use super::{Checker, every};
use crate::base::error::Span;
use crate::language::rules::{Atom, Expr, Layout, Question, Template, TemplatePart};
use crate::language::syntax::tree::{self, Expression, ExpressionKind};

impl<'t> Checker<'t> {
    pub(super) fn template(&mut self, written: &'t tree::WrittenTemplate, site: Site) -> Option<Template> {
        let parts = written.parts.iter().map(|part| match part {
            tree::WrittenTemplatePart::Text(text) => Some(TemplatePart::Text(text.clone())),
            tree::WrittenTemplatePart::Hole(hole) => self.hole(hole, site),
            tree::WrittenTemplatePart::Cells(hole) => {
                let (expr, sort) = self.expression(hole, site.inside())?;
                let is_spaced = self.format.layout() == Layout::Words || !self.is_glyph(sort);
                Some(TemplatePart::Cells { expr, is_spaced })
            }
        });
        Some(Template { parts: every(parts)?, span: written.span })
    }

    fn hole(&mut self, hole: &'t Expression, site: Site) -> Option<TemplatePart> {
        let is_of_goal = site.answer.is_some();
        Some(match &hole.kind {
            // These three mean the same in every template, whatever the spec defines.
            ExpressionKind::Name(name) if name == "board" && is_of_goal => TemplatePart::Board,
            ExpressionKind::Name(name) if name == "answer" && is_of_goal => {
                TemplatePart::Value(Expr::Atom(Atom::Answer))
            }
            ExpressionKind::Name(name) if name == "case" => TemplatePart::Value(Expr::Atom(Atom::Case)),
            ExpressionKind::Call(call) if call.name.text == "lines" => {
                let list = self.arguments(call, 1, hole.span)?[0];
                TemplatePart::Lines(self.any_list(list, site)?.0)
            }
            _ => TemplatePart::Value(self.expression(hole, site)?.0),
        })
    }
}

/// What a goal with no `prints` prints.
pub fn default_template(question: &Question, span: Span) -> Template {
    let parts = match question {
        Question::Find => vec![TemplatePart::Board],
        Question::FindAll => vec![TemplatePart::Board, TemplatePart::Text("\n\n".to_owned())],
        Question::Value(_) | Question::Minimize(_) | Question::Maximize(_) | Question::Count => {
            vec![TemplatePart::Value(Expr::Atom(Atom::Answer))]
        }
    };
    Template { parts, span }
}
