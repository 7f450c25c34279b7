//! Checking the `input` statement.

use super::Checker;
use super::names::Binding;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{
    Atom, Cases, Expr, FieldSort, Glyphs, HeaderField, InputStep, Layout, SymbolPart, TileId, Type,
};
use crate::language::syntax::tree::{
    CaseCount, Expression, GridContents, InputItem, InputKind, StatementKind as Kind, Word,
};

/// What the items so far have held.
#[derive(Default)]
struct ItemsSoFar {
    grid: Option<Span>,
    /// The first side that is read before the grid, and how many header values are known there.
    early_side: Option<(Span, usize)>,
}

impl<'t> Checker<'t> {
    pub(super) fn read_format(&mut self) {
        let input = self.only("input", |kind| match kind {
            Kind::Input(items) => Some(items),
            _ => None,
        });
        let Some((span, items)) = input else {
            return self.missing("input", "say what a grid file holds, such as `input { grid of chars }`");
        };
        let mut seen = ItemsSoFar::default();
        let is_cases = |item: &InputItem| matches!(item.kind, InputKind::Cases(..));
        let (before, from_cases) = items.split_at(items.iter().position(is_cases).unwrap_or(items.len()));
        self.format.steps = self.steps(before, &mut seen);
        if let [InputItem { kind: InputKind::Cases(count, items), .. }, after @ ..] = from_cases {
            let first_side = seen.early_side.take().map(|(span, _)| span);
            if let Some(stray) = first_side.or(seen.grid).or(after.first().map(|item| item.span)) {
                let error =
                    Diagnostic::error("only header values and `comments` can come before `cases`, and nothing after");
                self.report(
                    error.label(stray, "this is outside the cases").hint("move it between the braces of `cases`"),
                );
            }
            self.format.preamble = std::mem::take(&mut self.format.steps);
            self.read_cases(count, items, from_cases[0].span, &mut seen);
        }
        if seen.grid.is_none() && self.excused.is_empty() {
            let error = Diagnostic::error("the input has no grid").label(span, "nothing here makes a board");
            self.report(error.hint("add `grid of chars`"));
        }
    }

    fn read_cases(&mut self, count: &'t CaseCount, items: &'t [InputItem], span: Span, seen: &mut ItemsSoFar) {
        self.format.cases = match count {
            CaseCount::Counted(count) => self.size(count, false).map_or(Cases::One, Cases::Counted),
            CaseCount::Until(end) => Cases::Until(end.text.split_whitespace().map(str::to_owned).collect()),
            CaseCount::ToEnd => Cases::ToEnd,
        };
        self.format.steps = self.steps(items, seen);
        let reads_nothing = matches!(self.format.steps[..], [InputStep::Grid { layout: Layout::Filled(..), .. }]);
        if reads_nothing && !matches!(count, CaseCount::Counted(_)) && self.errors.is_empty() {
            let error = Diagnostic::error("these cases would never end").label(span, "a case reads nothing");
            self.report(error.hint("read the grid's size in each case, or count them, as in `cases N { ... }`"));
        }
    }

    fn steps(&mut self, items: &'t [InputItem], seen: &mut ItemsSoFar) -> Vec<InputStep> {
        items.iter().filter_map(|item| self.step(item, seen)).collect()
    }

    fn step(&mut self, item: &'t InputItem, seen: &mut ItemsSoFar) -> Option<InputStep> {
        let has_grid = seen.grid.is_some() || !self.excused.is_empty();
        match &item.kind {
            InputKind::Read(names) => {
                let read = |(name, is_heading): &'t (Word, bool)| {
                    self.header_value(name, FieldSort::of_word(*is_heading).into())
                };
                Some(InputStep::Read(names.iter().map(read).collect()))
            }
            InputKind::ReadList(name, true) => {
                Some(InputStep::List(self.header_value(name, Type::List(&Type::Heading))))
            }
            InputKind::ReadList(name, false) => {
                Some(InputStep::List(self.header_value(name, Type::List(&Type::Number))))
            }
            InputKind::AtSides(read, sides) => {
                if !has_grid {
                    seen.early_side.get_or_insert((item.span, self.format.fields.len()));
                }
                self.sides(read, sides, item.span)
            }
            InputKind::Grid { size, contents, is_on_one_line } => {
                if let Some(first) = seen.grid.replace(item.span) {
                    let hint = "an input has one grid; for several boards in a file, put it in `cases N { ... }`; \
                        for a second grid of one board, write `layer NAME of words`";
                    self.repeated("the grid", [first, item.span], hint);
                }
                self.format.is_on_one_line = *is_on_one_line;
                self.grid(size.as_ref(), contents, item.span, seen)
            }
            InputKind::Layer(name, contents) => {
                let field = self.place_field(name, FieldSort::Number, false, |_, _| false)?;
                if !has_grid {
                    let error = Diagnostic::error("`layer` comes after the grid");
                    let error = error.label(item.span, "there is no grid to take its size from yet");
                    return self.fail(error.hint("make the first of the two the `grid`, and the second the layer"));
                }
                let layout = if matches!(contents, GridContents::Words) { Layout::Words } else { Layout::Chars };
                Some(InputStep::Layer(field, layout))
            }
            InputKind::Points(points) => {
                let points = self.points(points, item.span);
                if !has_grid {
                    let error = Diagnostic::error("`points` comes after the grid")
                        .label(item.span, "there is no grid to write on yet");
                    return self.fail(error.hint("put `grid ROWS by COLS filled '.'` before it"));
                }
                points.map(InputStep::Points)
            }
            InputKind::Comments(opening) if opening.text.is_empty() || opening.text.contains('\n') => {
                let error =
                    Diagnostic::error("no line opens with this").label(opening.span, "not the start of a comment");
                self.fail(error.hint("give the text that opens a comment, as in `comments \";\"`"))
            }
            InputKind::Comments(opening) => {
                self.format.comments.push(opening.text.clone());
                None
            }
            InputKind::Cases(..) => {
                let error = Diagnostic::error("cases do not nest").label(item.span, "this is inside other cases");
                self.fail(error.hint("keep one `cases`"))
            }
        }
    }

    fn grid(
        &mut self,
        size: Option<&'t [Expression; 2]>,
        contents: &GridContents,
        span: Span,
        seen: &ItemsSoFar,
    ) -> Option<InputStep> {
        let size = size.map(|size| size.each_ref().map(|side| self.size(side, false)));
        let layout = self.layout(contents)?;
        let size = match size {
            Some([rows, cols]) => Some([rows?, cols?]),
            None if matches!(layout, Layout::Filled(..)) => {
                let error = Diagnostic::error("a filled grid needs a size").label(span, "no size here");
                return self.fail(error.hint("write `grid ROWS by COLS filled '.'`"));
            }
            None if self.format.is_on_one_line => {
                let error = Diagnostic::error("a grid on one line needs a size").label(span, "no size here");
                return self.fail(error.hint("write it like `grid 9 by 9 of chars on one line`"));
            }
            None => None,
        };
        if let Some((side, known)) = seen.early_side {
            let is_late =
                |side: &Expr| side.any_atom(&mut |atom| matches!(atom, Atom::Header(field) if field >= known));
            if size.as_ref().is_none_or(|size| size.iter().any(is_late)) {
                let error = Diagnostic::error("a side that comes before the grid needs the grid's size");
                let error = error.label(side, "its length is not known here").label(span, "the grid");
                self.report(error.hint("read the size first, and write `grid ROWS by COLS`"));
            }
        }
        Some(InputStep::Grid { size, layout })
    }

    fn header_value(&mut self, name: &'t Word, sort: Type) -> usize {
        let index = self.format.fields.len();
        self.format.fields.push(HeaderField { name: name.text.clone(), sort, matters: false, supplied: None });
        self.declare(name, Binding::Header(index));
        self.format.fields[index].supplied = self.setting(&name.text);
        index
    }

    /// A number that the reader works out, before or after it has seen the grid.
    pub(super) fn size(&mut self, written: &'t Expression, knows_grid: bool) -> Option<Expr> {
        let size = self.typed(written, Type::Number, Site::FORMAT)?;
        if !knows_grid && size.any_atom(&mut |atom| matches!(atom, Atom::Rows | Atom::Cols)) {
            let error = Diagnostic::error("the board's size is not known yet")
                .label(written.span, "this comes before the grid");
            return self.fail(error.hint("if the file starts with the size, put `read rows, cols` first"));
        }
        Some(size)
    }

    pub(super) fn symbol(&mut self, symbol: &Word) -> Option<(TileId, u32)> {
        self.legend.find(&symbol.text).or_else(|| {
            let error = Diagnostic::error(format!("the symbol '{}' is not in the legend", symbol.text));
            let error = error.label(symbol.span, "unknown symbol").hint("add it to `cells`");
            if self.excused.is_empty() { self.fail(error) } else { None }
        })
    }

    /// The grid's layout, which every symbol has to suit.
    fn layout(&mut self, contents: &GridContents) -> Option<Layout> {
        let (layout, problem, hint) = match contents {
            GridContents::Filled(symbol) => {
                return self.symbol(symbol).map(|(tile, offset)| Layout::Filled(tile, offset));
            }
            GridContents::Chars => (
                Layout::Chars,
                "a symbol in a grid of chars is one character",
                "read the grid `of words`; a backslash is written '\\', with no escape",
            ),
            GridContents::Words => {
                (Layout::Words, "a symbol in a grid of words has no space in it", "read the grid `of chars`")
            }
        };
        let fits = if layout == Layout::Words { is_one_word } else { may_be_one_character };
        let unfit = self.legend.cell_symbols().filter(|(_, symbol)| !fits(&symbol.text));
        let spans: Vec<Span> = unfit.map(|(_, symbol)| symbol.span).collect();
        for span in spans {
            self.report(Diagnostic::error(problem).label(span, "this could never be read").hint(hint));
        }
        Some(layout)
    }
}

fn may_be_one_character(glyphs: &Glyphs) -> bool {
    match glyphs {
        // What looks like one character may be several code points, as many emoji are.
        Glyphs::One(text) => !text.is_ascii() || glyphs.is_single(),
        Glyphs::Pattern(pattern) => matches!(pattern.parts[..], [SymbolPart::Number(_)]) || pattern.is_single(),
        Glyphs::Letters(_) | Glyphs::Numbers(_) => glyphs.is_single(),
    }
}

fn is_one_word(glyphs: &Glyphs) -> bool {
    match glyphs {
        Glyphs::One(text) => !text.contains(char::is_whitespace),
        Glyphs::Pattern(pattern) => !pattern.holds_character(char::is_whitespace),
        Glyphs::Letters(_) | Glyphs::Numbers(_) => true,
    }
}
