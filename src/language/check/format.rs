//! Checking the `input` statement.

use super::Checker;
use super::names::Binding;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::Type;
use crate::language::rules::{Atom, Cases, Expr, Glyphs, HeaderField, Layout, Step, TileId};
use crate::language::syntax::tree::{Expression, GridContents, InputItem, InputKind, StatementKind as Kind, Word};

impl<'t> Checker<'t> {
    pub(super) fn read_format(&mut self) {
        let input = self.only("input", |kind| match kind {
            Kind::Input(items) => Some(items),
            _ => None,
        });
        let Some((span, items)) = input else {
            return self.missing("input", "say what a grid file holds, such as `input { grid of chars }`");
        };
        let mut grid = None;
        let is_cases = |item: &InputItem| matches!(item.kind, InputKind::Cases(..) | InputKind::CasesUntil(..));
        let (before, from_cases) = items.split_at(items.iter().position(is_cases).unwrap_or(items.len()));
        self.format.steps = self.steps(before, &mut grid);
        if let Some((cases, after)) = from_cases.split_first() {
            if let Some(stray) = grid.or(after.first().map(|item| item.span)) {
                let error = Diagnostic::error("only `read` can come before `cases`, and nothing after");
                self.report(
                    error.label(stray, "this is outside the cases").hint("move it between the braces of `cases`"),
                );
            }
            self.format.preamble = std::mem::take(&mut self.format.steps);
            self.read_cases(cases, &mut grid);
        }
        if grid.is_none() && self.excused.is_empty() {
            let error = Diagnostic::error("the input has no grid").label(span, "nothing here makes a board");
            self.report(error.hint("add `grid of chars`"));
        }
    }

    fn read_cases(&mut self, cases: &'t InputItem, grid: &mut Option<Span>) {
        let items = match &cases.kind {
            InputKind::Cases(count, items) => {
                self.format.cases = self.size(count, false).map_or(Cases::One, Cases::Counted);
                items
            }
            InputKind::CasesUntil(end, items) => {
                self.format.cases = Cases::Until(end.text.split_whitespace().map(str::to_owned).collect());
                items
            }
            _ => return,
        };
        self.format.steps = self.steps(items, grid);
    }

    fn steps(&mut self, items: &'t [InputItem], grid: &mut Option<Span>) -> Vec<Step> {
        items.iter().filter_map(|item| self.step(item, grid)).collect()
    }

    fn step(&mut self, item: &'t InputItem, grid: &mut Option<Span>) -> Option<Step> {
        match &item.kind {
            InputKind::Read(names) => {
                Some(Step::Read(names.iter().map(|(name, is_heading)| self.field(name, *is_heading)).collect()))
            }
            InputKind::Grid(size, contents) => {
                if let Some(first) = grid.replace(item.span) {
                    let hint = "an input has one grid; for several boards in a file, put it in `cases N { ... }`";
                    self.repeated("the grid", [first, item.span], hint);
                }
                let size = size.as_ref().map(|size| size.each_ref().map(|side| self.size(side, false)));
                let layout = self.layout(contents)?;
                match size {
                    Some([rows, cols]) => Some(Step::Grid { size: Some([rows?, cols?]), layout }),
                    None if matches!(layout, Layout::Filled(..)) => {
                        let error = Diagnostic::error("a filled grid needs a size").label(item.span, "no size here");
                        self.fail(error.hint("write `grid ROWS by COLS filled '.'`"))
                    }
                    None => Some(Step::Grid { size: None, layout }),
                }
            }
            InputKind::Points(..) if grid.is_none() && self.excused.is_empty() => {
                let error = Diagnostic::error("`points` comes after the grid")
                    .label(item.span, "there is no grid to write on yet");
                self.fail(error.hint("put `grid ROWS by COLS filled '.'` before it"))
            }
            InputKind::Points(count, symbol, beneath) => {
                let (count, symbol) = (self.size(count, true), self.symbol(symbol));
                if let Some(beneath) = beneath {
                    let pair = symbol.zip(self.symbol(beneath));
                    self.format.beneath_points.extend(pair.map(<[_; 2]>::from));
                }
                Some(Step::Points { count: count?, symbol: symbol? })
            }
            InputKind::Cases(..) | InputKind::CasesUntil(..) => {
                let error = Diagnostic::error("cases do not nest").label(item.span, "this is inside other cases");
                self.fail(error.hint("keep one `cases`"))
            }
        }
    }

    fn field(&mut self, name: &'t Word, is_heading: bool) -> usize {
        let index = self.format.fields.len();
        self.format.fields.push(HeaderField { name: name.text.clone(), is_heading, matters: false, supplied: None });
        self.declare(name, Binding::Header(index));
        self.format.fields[index].supplied = self.setting(&name.text);
        index
    }

    /// A number that the reader works out, before or after it has seen the grid.
    fn size(&mut self, written: &'t Expression, knows_grid: bool) -> Option<Expr> {
        let size = self.typed(written, Type::Number, Site::FORMAT)?;
        if !knows_grid && size.any_atom(&mut |atom| matches!(atom, Atom::Rows | Atom::Cols)) {
            let error = Diagnostic::error("the board's size is not known yet")
                .label(written.span, "this comes before the grid");
            return self.fail(error.hint("if the file starts with the size, put `read rows, cols` first"));
        }
        Some(size)
    }

    fn symbol(&mut self, symbol: &Word) -> Option<(TileId, u32)> {
        self.legend.find(&symbol.text).or_else(|| {
            let error = Diagnostic::error(format!("the symbol '{}' is not in the legend", symbol.text));
            let error = error.label(symbol.span, "unknown symbol").hint("add it to `cells`");
            if self.excused.is_empty() { self.fail(error) } else { None }
        })
    }

    /// The grid's layout, which every symbol has to suit.
    fn layout(&mut self, contents: &GridContents) -> Option<Layout> {
        type Unfit = fn(&Glyphs) -> bool;
        let (layout, is_unfit, problem, hint): (_, Unfit, _, _) = match contents {
            GridContents::Filled(symbol) => {
                return self.symbol(symbol).map(|(tile, offset)| Layout::Filled(tile, offset));
            }
            GridContents::Chars => (
                Layout::Chars,
                // What looks like one character may be several code points, as many emoji are.
                |text| !text.is_single() && !matches!(text, Glyphs::One(text) if !text.is_ascii()),
                "a symbol in a grid of chars is one character",
                "read the grid `of words`; a backslash is written '\\', with no escape",
            ),
            GridContents::Words => (
                Layout::Words,
                |text| matches!(text, Glyphs::One(text) if text.contains(char::is_whitespace)),
                "a symbol in a grid of words has no space in it",
                "read the grid `of chars`",
            ),
        };
        let unfit: Vec<Span> = self
            .legend
            .cell_symbols()
            .filter(|(_, symbol)| is_unfit(&symbol.text))
            .map(|(_, symbol)| symbol.span)
            .collect();
        for span in unfit {
            self.report(Diagnostic::error(problem).label(span, "this could never be read").hint(hint));
        }
        Some(layout)
    }
}
