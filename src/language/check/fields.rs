//! Checking the fields that an input gives to places: at sides, by points and by patterns.

use super::names::Binding;
use super::{Checker, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_FIELDS;
use crate::language::rules::{
    FieldSort, InputStep, PointPart, Points, ReadField, Side, Spellings, SymbolPart, SymbolPattern,
};
use crate::language::syntax::tree::{self, InputKind, Word};

/// Where the fields so far are read. Several sides may share a field, and so may several `points`.
#[derive(Default)]
pub struct FieldSources {
    sides: Vec<(ReadField, Side, Span)>,
    of_points: Vec<ReadField>,
}

pub fn too_many_fields(span: Span, who: &str) -> Diagnostic {
    let error = Diagnostic::error("too many fields").label(span, format!("{who} at most {MAX_FIELDS}"));
    error.hint("each field takes memory for every cell; let one number stand for several")
}

impl<'t> Checker<'t> {
    /// Declares a field, unless there is one of that name and sort that `may_share` it.
    pub(super) fn place_field(
        &mut self,
        name: &'t Word,
        sort: FieldSort,
        is_at_sides: bool,
        may_share: impl Fn(&FieldSources, ReadField) -> bool,
    ) -> Option<ReadField> {
        if let Some(&(_, Binding::Field(field))) = self.names.get(name.text.as_str())
            && (field.sort, field.is_at_sides) == (sort, is_at_sides)
            && may_share(&self.sources, field)
        {
            return Some(field);
        }
        let field = ReadField { index: self.format.place_fields.len(), sort, is_at_sides };
        if field.index == MAX_FIELDS {
            self.report(too_many_fields(name.span, "a spec reads"));
        }
        self.format.place_fields.push((name.text.clone(), field));
        self.declare(name, Binding::Field(field));
        (field.index < MAX_FIELDS).then_some(field)
    }

    pub(super) fn sides(&mut self, read: &'t InputKind, names: &[Word], span: Span) -> Option<InputStep> {
        let (name, sort) = match read {
            InputKind::Read(names) if let [(name, is_heading)] = &names[..] => (name, FieldSort::of_word(*is_heading)),
            InputKind::ReadList(name, false) => (name, FieldSort::List),
            _ => {
                let error = Diagnostic::error("a side holds one number, heading or list of numbers at each place");
                let hint = "write `read NAME at top, left` or `read list NAME at top, left`, once for each field";
                return self.fail(error.label(span, "this asks for more").hint(hint));
            }
        };
        let field = self.place_field(name, sort, true, |_, _| true)?;
        let sides = names.iter().map(|name| {
            let Some(side) = Side::ALL.into_iter().find(|side| side.name() == name.text) else {
                let known = Side::ALL.map(Side::name);
                let error = Diagnostic::error(format!("unknown side `{}`", name.text)).label(name.span, "not a side");
                return self.fail(error.hint(format!("the sides are {}", known.join(", "))).suggest(&name.text, known));
            };
            if let Some(&(.., first)) = self.sources.sides.iter().find(|read| (read.0, read.1) == (field, side)) {
                self.repeated("this side", [first, name.span], "name each side once for each field");
            }
            self.sources.sides.push((field, side, name.span));
            Some(side)
        });
        Some(InputStep::Sides(field, every(sides)?))
    }

    /// Whether the board wraps is known only once the legend's pieces have been checked.
    pub(super) fn check_sides_have_rim(&mut self) {
        if let Some(&(.., span)) = self.sources.sides.first().filter(|_| self.wraps) {
            let error =
                Diagnostic::error("a board that wraps has no sides").label(span, "there is no rim to hold this");
            self.report(error.hint("remove `rim: wrap`, or read the line with `read list NAME`"));
        }
    }

    pub(super) fn points(&mut self, written: &'t tree::WrittenPoints, span: Span) -> Option<Points> {
        let count = self.size(&written.count, true);
        let symbol = optional(written.symbol.as_ref(), |symbol| self.symbol(symbol));
        if let Some(beneath) = &written.beneath {
            let pair = symbol.flatten().zip(self.symbol(beneath));
            self.format.beneath_points.extend(pair.map(<[_; 2]>::from));
        }
        let first = match written.first.as_ref().map(|first| (first, first.text.as_str())) {
            None | Some((_, "1")) => Some(1),
            Some((_, "0")) => Some(0),
            Some((other, _)) => {
                let error = Diagnostic::error("rows and columns count from 0 or from 1").label(other.span, "neither");
                self.fail(error.hint("write `from 0`, or leave it out"))
            }
        };
        let parts = self.point_parts(&written.parts, span)?;
        Some(Points { count: count?, symbol: symbol?, parts, first: first? })
    }

    fn point_parts(&mut self, names: &'t [(Word, bool)], span: Span) -> Option<Vec<PointPart>> {
        if names.is_empty() {
            return Some(vec![PointPart::Row, PointPart::Col]);
        }
        let mut parts = Vec::new();
        for (name, is_heading) in names {
            let part = match (name.text.as_str(), is_heading) {
                ("row", false) => PointPart::Row,
                ("col", false) => PointPart::Col,
                _ => {
                    let is_of_points = |sources: &FieldSources, field| sources.of_points.contains(&field);
                    let field = self.place_field(name, FieldSort::of_word(*is_heading), false, is_of_points)?;
                    self.sources.of_points.push(field);
                    PointPart::Field(field)
                }
            };
            if let Some(first) = parts.iter().position(|other| *other == part) {
                self.repeated(
                    &format!("`{}`", name.text),
                    [names[first].0.span, name.span],
                    "name each number of a point once",
                );
            }
            parts.push(part);
        }
        if !parts.contains(&PointPart::Row) || !parts.contains(&PointPart::Col) {
            let error = Diagnostic::error("a point needs its `row` and its `col`").label(span, "one is not named here");
            return self.fail(error.hint("name every number of a point in order, as in `as col, row, gold`"));
        }
        Some(parts)
    }

    pub(super) fn symbol_pattern(
        &mut self,
        written: &'t [tree::WrittenSymbolPart],
        span: Span,
    ) -> Option<SymbolPattern> {
        let mut pattern = SymbolPattern { written: String::new(), parts: Vec::new() };
        let mut names: Vec<&Word> = Vec::new();
        for part in written {
            let part = match part {
                tree::WrittenSymbolPart::Text(text) => {
                    pattern.written += text;
                    SymbolPart::Text(text.clone())
                }
                tree::WrittenSymbolPart::Hole(name, is_heading) => {
                    pattern.written += &format!("{{{}}}", name.text);
                    let is_new = names.iter().all(|other| other.text != name.text);
                    names.push(name);
                    // The legend is checked first, so any field so far belongs to a pattern.
                    let field = self.place_field(name, FieldSort::of_word(*is_heading), false, |_, _| is_new)?.index;
                    match is_heading {
                        true => SymbolPart::Heading(field, Spellings::new(self.compass, &self.spelling)),
                        false => SymbolPart::Number(field),
                    }
                }
            };
            pattern.parts.push(part);
        }
        let is_numeral = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
        let runs_on = pattern.parts.windows(2).any(|pair| match pair {
            [SymbolPart::Number(_), SymbolPart::Number(_)] => true,
            [SymbolPart::Number(_), SymbolPart::Text(text)] => is_numeral(text),
            [SymbolPart::Number(_), SymbolPart::Heading(_, spellings)] => {
                spellings.iter().any(|(text, _)| is_numeral(text))
            }
            _ => false,
        });
        if runs_on {
            let error =
                Diagnostic::error("a number in this pattern has no clear end").label(span, "digits follow a hole");
            return self.fail(error.hint("put something between them, as in \"{below},{across}\""));
        }
        Some(pattern)
    }
}
