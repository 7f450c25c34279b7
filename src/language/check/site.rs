//! Where an expression stands, and what it may read there.

use super::Checker;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{Needs, Type};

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

const BOARD: Needs = Needs::HEADER.with(Needs::BOARD).with(Needs::PIECES).with(Needs::CHOSEN);
const CELL: Needs = Needs::CELL;
/// The traveller's state, and the light around it.
const STATE: Needs = BOARD.with(CELL).with(Needs::HEADING).with(Needs::REGISTERS).with(Needs::LIGHT);

impl Site {
    pub const FORMAT: Self = Self::fixed("`input`", Needs::HEADER);
    pub const EXPECT: Self = Self::fixed("`expect`, which sees the input alone", BOARD);
    pub const LIMIT: Self = Self::fixed("`limit`, which sees the input alone", Self::TOTAL.allows.with(Needs::TOTALS));
    pub const TOTAL: Self = Self::fixed("`total`, which sees the input of one case", BOARD.with(Needs::ANSWER));
    pub const SIZE: Self = Self::fixed("a range, a count or a coordinate", BOARD);
    pub const PLACES: Self = Self::fixed("a condition that picks places", BOARD.with(CELL).with(Needs::LIGHT));
    pub const FIRST_VALUE: Self = Self::fixed("what a register starts at", BOARD.with(CELL));
    pub const PRICE: Self = Self::fixed("a price", Needs::HEADER.with(Needs::BOARD).with(CELL));
    pub const TERMS: Self = Self::free("the terms of a move", STATE);
    /// The terms for entering a piece, where `outer` is the cell left.
    pub const ENTERING: Self = Self::free(Self::TERMS.name, STATE.with(Needs::OUTER).with(Needs::OUTER_HEADING));
    /// The numbers of a jump.
    pub const JUMP: Self = Self::free("a jump", STATE.without(Needs::LIGHT));
    /// The places after `jump to` and `from`, where `outer` is the cell left.
    pub const FAR_PLACES: Self = Self::free("the places of a move", Self::ENTERING.allows.without(Needs::LIGHT));
    pub const GOAL: Self = Self::free("a goal", BOARD.with(Needs::LIGHT).with(Needs::TRAVELLER));
    /// For what is checked apart from any use. It alone has no name.
    pub const ANYWHERE: Self = Self::free("", Self::GOAL.allows.with(Needs::VIEWPOINT).with(Needs::TOTALS));

    const fn fixed(name: &'static str, allows: Needs) -> Self {
        Self { name, allows, is_fixed: true, answer: None }
    }

    const fn free(name: &'static str, allows: Needs) -> Self {
        Self { is_fixed: false, ..Self::fixed(name, allows) }
    }

    /// The site of another cell, which this site's cell encloses.
    pub fn inside(self) -> Self {
        Self { allows: self.allows.seen_from_within() | CELL, ..self }
    }

    /// The site of the enclosing cell.
    pub fn outside(self) -> Self {
        let allows = self.allows.seen_from_without();
        Self { allows: allows | allows.implies(Needs::PLACE, CELL), ..self }
    }

    /// The site of a cell that nothing encloses, and that sees no register.
    pub fn apart(self) -> Self {
        Self { allows: self.allows.without(Needs::VIEWPOINT) | CELL, ..self }
    }

    pub fn with(self, needs: Needs) -> Self {
        Self { allows: self.allows | needs, ..self }
    }

    /// Only a `limit` may read the answer, as `finishes`.
    pub fn is_limit(self) -> bool {
        self.allows.any(Needs::ANSWER)
    }

    /// Whether this is a template, or a definition that nothing uses.
    pub fn may_be_printed(self) -> bool {
        self.answer.is_some() || self.name.is_empty()
    }
}

pub const HEADING_HINT: &str =
    "a heading comes with `adjacent`, `along`, a STEP, a step such as `up.X`, or the traveller's state";

impl Checker<'_> {
    /// Fails unless the site offers all that `name` needs.
    pub(super) fn permit(&mut self, needs: Needs, name: &str, span: Span, site: Site) -> Option<()> {
        let needs = if site.answer.is_some() { needs.without(Needs::ANSWER) } else { needs };
        let lacks = |these: Needs| needs.without(site.allows).any(these);
        let cannot = |label, hint| (format!("`{name}` cannot be used in {}", site.name), label, hint);
        let (message, label, hint) = if needs.within(site.allows) {
            return Some(());
        } else if lacks(Needs::REGISTERS) {
            cannot("a register", "only terms, the `if` of `finish`, `highest` and `lowest` see registers")
        } else if lacks(Needs::CONFIGURATION) || !site.allows.any(Needs::BOARD) {
            cannot("not known yet at this point", "move the condition to a `require`, or to a goal's `where`")
        } else if lacks(Needs::OUTER) && name == "adjacent" {
            let hint = "nest it, as in `all(KIND: count(adjacent: lit) == 1)`";
            ("`adjacent` needs a cell to be adjacent to".to_owned(), "no cell encloses this", hint)
        } else if lacks(Needs::OUTER) {
            let hint = "nest it, as in `all(each row: count(same row: lit) == 1)`; `region` and `steps` start afresh";
            (format!("`{name}` needs an enclosing cell"), "no cell encloses this", hint)
        } else if lacks(Needs::CELL) {
            let hint = "use it inside `count(...)`, `all(...)`, `no(...)` or `sum(...)`";
            (format!("`{name}` is about one cell, and no cell is meant here"), "this needs a cell", hint)
        } else {
            (
                format!("`{name}` needs a heading, and there is none here"),
                "this cell was not reached by a step",
                HEADING_HINT,
            )
        };
        self.fail(self.with_usage(Diagnostic::error(message).label(span, label)).hint(hint))
    }

    /// Fails where a choice would change something that has to be fixed.
    pub(super) fn permit_choice(&mut self, is_chosen: bool, name: &str, span: Span, site: Site) -> Option<()> {
        if !(site.is_fixed && is_chosen) {
            return Some(());
        }
        let error = Diagnostic::error(format!("`{name}` cannot be used in {}", site.name));
        let error = self.with_usage(error.label(span, "a choice can change this"));
        self.fail(error.hint("use a cell's kind, which never changes"))
    }

    /// Points at the use of the definition that brought something to where it cannot stand.
    pub(super) fn with_usage(&self, error: Diagnostic) -> Diagnostic {
        match self.outermost_use() {
            Some(usage) => error.label(usage, "used here"),
            None => error,
        }
    }
}
