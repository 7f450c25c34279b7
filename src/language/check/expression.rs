//! Checking expressions: their types, and what they may read where they stand.

use super::Checker;
use super::names::{BUILT_IN, Binding, PREDEFINED};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Heading;
use crate::base::limits::MAX_EXPRESSION_DEPTH;
use crate::language::rules::{
    Aggregate, Arithmetic, Atom, Comparison, Expr, Field, Fold, Mark, NameId, Needs, Origin, Value,
};
use crate::language::syntax::tree::{Expression, ExpressionKind as Kind, Operator, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Condition,
    Heading,
}

impl Type {
    fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Condition,
            Value::Heading(_) => Self::Heading,
            _ => Self::Number,
        }
    }

    fn described(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Condition => "a condition",
            Self::Heading => "a heading",
        }
    }
}

/// Where an expression stands, and so what it may read.
#[derive(Clone, Copy)]
pub struct Site {
    /// Follows "cannot be used in".
    pub name: &'static str,
    pub allows: Needs,
    /// No choice may affect the value.
    pub is_fixed: bool,
    /// The type of `answer`, in a template that has one.
    pub answer: Option<Type>,
}

const BOARD: Needs = Needs::HEADER.with(Needs::BOARD).with(Needs::PIECES);
const CELL: Needs = Needs::TILE.with(Needs::PLACE);

impl Site {
    pub const FORMAT: Self = Self::fixed("`input`", Needs::HEADER);
    pub const EXPECT: Self = Self::fixed("`expect`, which sees the input alone", BOARD);
    pub const LIMIT: Self = Self::fixed("`limit`, which sees the input alone", Self::TOTAL.allows.with(Needs::TOTALS));
    pub const TOTAL: Self = Self::fixed("`total`, which sees the input of one case", BOARD.with(Needs::ANSWER));
    pub const SIZE: Self = Self::fixed("a range, a count or a coordinate", BOARD);
    pub const PLACES: Self = Self::fixed("a condition that picks places", BOARD.with(CELL).with(Needs::LIGHT));
    pub const PRICE: Self = Self::fixed("a price", Needs::HEADER.with(Needs::BOARD).with(CELL));
    pub const TERMS: Self =
        Self::free("the terms of a move", BOARD.with(CELL).with(Needs::LIGHT).with(Needs::REGISTERS));
    pub const GOAL: Self = Self::free("a goal", BOARD.with(Needs::LIGHT).with(Needs::TRAVELLER));
    pub const ANYWHERE: Self =
        Self::free("", Self::TERMS.allows.with(Needs::TRAVELLER).with(Needs::ADJACENT).with(Needs::TOTALS));

    const fn fixed(name: &'static str, allows: Needs) -> Self {
        Self { name, allows, is_fixed: true, answer: None }
    }

    const fn free(name: &'static str, allows: Needs) -> Self {
        Self { is_fixed: false, ..Self::fixed(name, allows) }
    }

    /// The site of an aggregate's arguments: they are about a cell, which this site's cell encloses.
    fn inside(self) -> Self {
        let adjacent = if self.allows.any(Needs::PLACE) { Needs::ADJACENT } else { Needs::NOTHING };
        Self { allows: self.allows | CELL | adjacent, ..self }
    }
}

type Typed = (Expr, Type);

fn constant(value: Value) -> Typed {
    let sort = Type::of(&value);
    (Expr::Constant(value), sort)
}

/// An operator applied to constants is a constant. One that fails is left to fail if it is reached.
fn folded(expr: Expr) -> Expr {
    let is_constant = expr.parts().all(|part| matches!(part, Expr::Constant(_)));
    let value = is_constant.then(|| expr.evaluate(&|_| unreachable!("there are no atoms")).ok());
    value.flatten().map_or(expr, Expr::Constant)
}

impl<'t> Checker<'t> {
    pub(super) fn typed(&mut self, written: &'t Expression, wanted: Type, site: Site) -> Option<Expr> {
        self.typed_or_hint(written, wanted, site, None)
    }

    /// `hint` is for a number where a condition is wanted, or the other way round, if the usual would mislead.
    fn typed_or_hint(&mut self, written: &'t Expression, wanted: Type, site: Site, hint: Option<&str>) -> Option<Expr> {
        let (expr, found) = self.expression(written, site)?;
        if found == wanted {
            return Some(expr);
        }
        let hint = match (wanted, found, hint) {
            (Type::Number, Type::Condition, Some(hint)) | (Type::Condition, Type::Number, Some(hint)) => hint,
            (Type::Number, Type::Condition, _) => "`count(...)` gives the number of cells that meet a condition",
            (Type::Condition, Type::Number, _) => "compare it with something, as in `... > 0`",
            _ => "headings can only be compared with `==` and `!=`, printed, or given to `start` and `finish`",
        };
        let (wanted, found) = (wanted.described(), found.described());
        let error = Diagnostic::error(format!("expected {wanted}, but this is {found}"));
        self.fail(error.label(written.span, found).hint(hint))
    }

    pub(super) fn expression(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        self.spend(1, written.span)?;
        if self.depth > MAX_EXPRESSION_DEPTH {
            let span = self.expanding.first().map_or(written.span, |(_, usage)| *usage);
            return self.fail(crate::language::syntax::too_deep(span));
        }
        self.depth += 1;
        let typed = self.expression_within_limits(written, site);
        self.depth -= 1;
        typed
    }

    fn expression_within_limits(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let span = written.span;
        match &written.kind {
            Kind::Invalid => None,
            Kind::Number(number) => Some(constant(Value::Int(*number))),
            Kind::Name(name) => self.name(name, span, site),
            Kind::OnBestRoute => self.atom(Atom::Mark(Mark::OnBestRoute), "on best route", span, site),
            Kind::Field(end, field) => {
                const FIELDS: [(&str, Field); 4] =
                    [("row", Field::Row), ("col", Field::Col), ("value", Field::Value), ("heading", Field::Heading)];
                match FIELDS.iter().find(|(name, _)| *name == field.text) {
                    Some(&(name, field)) => {
                        self.atom(Atom::End(*end, field), &format!("{}.{name}", end.name()), span, site)
                    }
                    None => self.unknown(
                        "field",
                        &field.text,
                        field.span,
                        &FIELDS.map(|(name, _)| name),
                        "a route's ends have a `row`, `col`, `value` and `heading`",
                    ),
                }
            }
            Kind::Pair(_) => {
                let error =
                    Diagnostic::error("a place is not a value").label(span, "only `start` and `finish` take a place");
                self.fail(error.hint("to test a cell, write `row == 1 and col == 2`"))
            }
            Kind::Call(name, term, second) if name.text == "total" => {
                Some((self.total(term, second.as_deref(), span, site)?, Type::Number))
            }
            Kind::Call(name, among, body) => self.aggregate(name, among, body.as_deref(), span, site),
            Kind::Not(inner) => {
                Some((folded(Expr::Not(Box::new(self.typed(inner, Type::Condition, site)?))), Type::Condition))
            }
            Kind::Negate(inner) => {
                let both = Box::new([Expr::ZERO, self.typed(inner, Type::Number, site)?]);
                Some((folded(Expr::Arithmetic(Arithmetic::Subtract, both, Origin(span))), Type::Number))
            }
            Kind::Binary(operator, both) => self.binary(*operator, both, span, site),
        }
    }

    /// Checks both operands, even if the first is wrong.
    pub(super) fn both(&mut self, both: &'t [Expression; 2], wanted: Type, site: Site) -> Option<[Expr; 2]> {
        let [left, right] = both.each_ref().map(|operand| self.typed(operand, wanted, site));
        Some([left?, right?])
    }

    fn binary(&mut self, operator: Operator, both: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        let is_chain = matches!(&both[0].kind, Kind::Binary(Operator::Compare(_), inner) if inner[0].span.start == both[0].span.start);
        let chain_hint = is_chain.then_some("comparisons do not chain: write `a < b and b < c`");
        let expr = match operator {
            Operator::And => Expr::And(Box::new(self.both(both, Type::Condition, site)?)),
            Operator::Or => Expr::Or(Box::new(self.both(both, Type::Condition, site)?)),
            Operator::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)) => {
                let Some((left, sort)) = self.expression(&both[0], site) else {
                    return self.expression(&both[1], site).and(None);
                };
                Expr::Compare(comparison, Box::new([left, self.typed_or_hint(&both[1], sort, site, chain_hint)?]))
            }
            Operator::Compare(comparison) => {
                let left = self.typed_or_hint(&both[0], Type::Number, site, chain_hint);
                let right = self.typed(&both[1], Type::Number, site);
                Expr::Compare(comparison, Box::new([left?, right?]))
            }
            Operator::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)
                if matches!(both[1].kind, Kind::Number(0)) =>
            {
                let error = Diagnostic::error("division by zero").label(span, "the divisor is 0");
                return self.fail(error.hint("write `infinite` for a value above every number"));
            }
            Operator::Arithmetic(operator) => {
                let both = Box::new(self.both(both, Type::Number, site)?);
                if operator == Arithmetic::Subtract {
                    self.warn_of_one_cell(&both, span);
                }
                return Some((folded(Expr::Arithmetic(operator, both, Origin(span))), Type::Number));
            }
            Operator::In => self.membership(both, site)?,
            Operator::Range => {
                let error = Diagnostic::error("a range is not a value").label(span, "a range");
                return self.fail(error.hint("a range follows `in`, as in `value in 1..3`"));
            }
        };
        if matches!(operator, Operator::Compare(_) | Operator::In) {
            for comparison in expr.conjuncts() {
                if let Expr::Compare(_, checked) = comparison {
                    self.warn_of_one_cell(checked, span);
                }
            }
            self.warn_of_alias(both, span);
        }
        Some((if operator == Operator::In { expr } else { folded(expr) }, Type::Condition))
    }

    fn membership(&mut self, [number, set]: &'t [Expression; 2], site: Site) -> Option<Expr> {
        let tested = self.typed(number, Type::Number, site);
        if let Kind::Binary(Operator::Range, ends) = &set.kind {
            let [low, high] = self.both(ends, Type::Number, site)?;
            let at_most = |both| folded(Expr::Compare(Comparison::AtMost, Box::new(both)));
            let (above, below) = (at_most([low, tested?]), at_most([self.typed(number, Type::Number, site)?, high]));
            return Some(folded(Expr::And(Box::new([above, below]))));
        }
        if let Kind::Name(name) = &set.kind {
            match self.look_up(name) {
                Some((_, Binding::Register { index, is_set: true })) => {
                    self.permit(Needs::REGISTERS, name, set.span, site)?;
                    return Some(Expr::Member(Box::new(tested?), index));
                }
                None => return self.name(name, set.span, site).and(None),
                Some(_) => {}
            }
        }
        let error = Diagnostic::error("`in` needs a set register or a range").label(set.span, "neither");
        self.fail(error.hint("write `value in 1..3`, or declare a register with `set of 1..6`"))
    }

    fn aggregate(
        &mut self,
        name: &Word,
        among: &'t Expression,
        body: Option<&'t Expression>,
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        let (fold, wanted, result) = match name.text.as_str() {
            "count" => (Fold::Count, Type::Condition, Type::Number),
            "all" => (Fold::All, Type::Condition, Type::Condition),
            "no" => (Fold::No, Type::Condition, Type::Condition),
            "sum" => (Fold::Sum, Type::Number, Type::Number),
            other => {
                let hint = "the functions are `count`, `all`, `no` and `sum`, and in a limit `total`";
                return self.unknown("function", other, name.span, &["count", "all", "no", "sum", "total"], hint);
            }
        };
        self.permit(Needs::BOARD, &name.text, name.span, site)?;
        let hint = match fold {
            Fold::Sum => Some(
                "`sum` adds numbers; `count(A: B)` counts the cells that meet a condition, and `sum(A and B: value)` adds them up",
            ),
            Fold::Count => Some("compare it with something, as in `... > 0`; to add numbers up, write `sum`"),
            Fold::All | Fold::No => None,
        };
        let (among, body) = match (fold, body) {
            (_, Some(body)) => (
                self.typed(among, Type::Condition, site.inside()),
                self.typed_or_hint(body, wanted, site.inside(), hint),
            ),
            (Fold::Count | Fold::No, None) => (self.typed(among, wanted, site.inside()), Some(Expr::TRUE)),
            (Fold::All | Fold::Sum, None) => (Some(Expr::TRUE), self.typed_or_hint(among, wanted, site.inside(), hint)),
        };
        // Every part has been counted, so the count so far is a number that no other aggregate has.
        self.spend(1, span)?;
        let aggregate = Aggregate::new(self.parts, fold, among?, body?, span);
        self.warn_of_aggregate(&aggregate);
        Some((Expr::Aggregate(Box::new(aggregate)), result))
    }

    pub(super) fn name(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        let atom = match self.look_up(name) {
            Some((declared, Binding::Definition(value))) => return self.definition(name, declared, value, span, site),
            Some((_, Binding::Header(field))) => {
                self.format.fields[field].matters |= site.allows.any(Needs::BOARD) && !site.is_limit();
                Atom::Header(field)
            }
            Some((_, Binding::Kind(kind))) => Atom::Kind(kind),
            Some((_, Binding::Piece(piece, _))) => Atom::Piece(piece),
            Some((_, Binding::Register { index, is_set: false })) => Atom::Register(index),
            Some((_, Binding::Register { .. })) => {
                let error = Diagnostic::error(format!("`{name}` is a set, not a number")).label(span, "a set register");
                return self.fail(error.hint(format!("test a member, as in `value in {name}`")));
            }
            None => return self.built_in(name, span, site),
        };
        self.atom(atom, name, span, site)
    }

    fn definition(
        &mut self,
        name: &str,
        declared: Span,
        value: &'t Expression,
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        let written = self.expand(name, declared, span, |checker| checker.expression(value, site))?;
        match self.setting(name).map(constant) {
            Some((_, sort)) if sort != written.1 => {
                let error = Diagnostic::error(format!("cannot set `{name}` to {}", sort.described()));
                self.fail(
                    error
                        .label(value.span, format!("it is {}", written.1.described()))
                        .hint("give a value of the same type"),
                )
            }
            set => set.or(Some(written)),
        }
    }

    fn built_in(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        let atom = match name {
            "infinite" => return Some(constant(Value::Infinite)),
            "rows" => Atom::Rows,
            "cols" => Atom::Cols,
            "case" => Atom::Case,
            "answer" if site.answer.is_some() => return Some((Expr::Atom(Atom::Answer), site.answer?)),
            "rim" => Atom::Rim,
            "row" => Atom::Row,
            "col" => Atom::Col,
            "value" => Atom::Value { by_place: self.legend.has_wide_symbol() },
            "adjacent" => Atom::Adjacent,
            "lit" => Atom::Mark(Mark::Lit),
            "hit" => Atom::Mark(Mark::Hit),
            "visited" => Atom::Mark(Mark::Visited),
            "price" => Atom::Price,
            "finishes" if site.is_limit() => Atom::Solvable,
            "finishes" => Atom::Finishes,
            "distance" => Atom::Distance,
            "routes" => Atom::Routes,
            "loops" => Atom::Loops,
            _ if Heading::named(name).is_some() => {
                let heading = self.heading(&Word { text: name.to_owned(), span }, &[])?;
                return Some(constant(Value::Heading(heading)));
            }
            _ => match PREDEFINED.iter().position(|known| *known == name) {
                Some(piece) => Atom::Piece(NameId(piece)),
                None => return self.unknown_name(name, span, site),
            },
        };
        self.atom(atom, name, span, site)
    }

    fn unknown_name(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        let mut known = self.names_where(|_| true);
        known.extend(BUILT_IN.iter().chain(&PREDEFINED).chain(&Heading::NAMES));
        known.extend(site.answer.iter().flat_map(|_| ["answer", "board", "case"]));
        let hint = match site.allows.any(Needs::BOARD) {
            true => format!("define it, as in `{name} = 1`, or make it a kind in `cells`"),
            false => format!("`read {name}` before this point, or define it outside any goal"),
        };
        self.unknown("name", name, span, &known, &hint)
    }

    fn atom(&mut self, atom: Atom, name: &str, span: Span, site: Site) -> Option<Typed> {
        self.permit(atom.needs(), name, span, site)?;
        let is_chosen = match atom {
            Atom::Piece(piece) => self.chosen_names.contains(&piece),
            Atom::Price => true,
            _ => atom.needs().any(Needs::LIGHT) && self.chooses_pieces,
        };
        if site.is_fixed && is_chosen {
            let error = Diagnostic::error(format!("`{name}` cannot be used in {}", site.name))
                .label(span, "a choice can change this");
            return self.fail(self.with_usage(error).hint("use a cell's kind, which never changes"));
        }
        self.measures.note(atom, name, span);
        let sort = match atom {
            Atom::Header(field) if self.format.fields[field].is_heading => Type::Heading,
            Atom::End(_, Field::Heading) => Type::Heading,
            _ if atom.is_condition() => Type::Condition,
            _ => Type::Number,
        };
        Some((Expr::Atom(atom), sort))
    }

    /// Fails unless the site offers all that `name` needs.
    fn permit(&mut self, needs: Needs, name: &str, span: Span, site: Site) -> Option<()> {
        let lacks = |these: Needs| needs.any(these) && !site.allows.any(these);
        let (message, label, hint) = if needs.within(site.allows) {
            return Some(());
        } else if lacks(Needs::REGISTERS) {
            (
                format!("`{name}` cannot be used in {}", site.name),
                "a register",
                "only the terms of a move and the `if` of `finish` see registers".to_owned(),
            )
        } else if [Needs::LIGHT, Needs::TRAVELLER, Needs::PIECES].into_iter().any(lacks)
            || !site.allows.any(Needs::BOARD)
        {
            (
                format!("`{name}` cannot be used in {}", site.name),
                "not known yet at this point",
                "move the condition to a `require`, or to a goal's `where`".to_owned(),
            )
        } else if lacks(Needs::ADJACENT) {
            (
                "`adjacent` needs a cell to be adjacent to".to_owned(),
                "no cell encloses this",
                "nest it, as in `all(KIND: count(adjacent: lit) == 1)`".to_owned(),
            )
        } else {
            (
                format!("`{name}` is about one cell, and no cell is meant here"),
                "this needs a cell",
                "use it inside `count(...)`, `all(...)`, `no(...)` or `sum(...)`".to_owned(),
            )
        };
        self.fail(self.with_usage(Diagnostic::error(message).label(span, label)).hint(hint))
    }

    /// Points at the use of the definition that brought something to where it cannot stand.
    pub(super) fn with_usage(&self, error: Diagnostic) -> Diagnostic {
        self.expanding.first().into_iter().fold(error, |error, (_, usage)| error.label(*usage, "used here"))
    }
}

impl Site {
    fn is_limit(self) -> bool {
        self.allows.any(Needs::ANSWER)
    }
}
