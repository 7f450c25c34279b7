//! Making a failing input smaller, one edit at a time, until no edit keeps it failing.
//!
//! Each edit removes cases, rows or columns, or makes cells, fields or a header value plainer, so it ends.
//! Large edits are tried before small ones.

use std::ops::Range;

use super::case::{Case, CellSymbol, ground};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::language::rules::{Puzzle, Value};

/// Past this many lines a square board loses only a row and a column with the same number.
const MOST_PAIRED_LINES: usize = 16;

/// `fails` is given each smaller input. It says whether that is valid and still fails, and may refit its header.
pub fn shrink(puzzle: &Puzzle, cases: Vec<Case>, fails: impl FnMut(&mut [Case]) -> Result<bool>) -> Result<()> {
    let mut shrinker = Shrinker { puzzle, cases, fails, edits: 0 };
    loop {
        let edits = shrinker.edits;
        shrinker.remove_cases()?;
        for case in 0..shrinker.cases.len() {
            while shrinker.remove_lines(case)? {}
            shrinker.clear_cells(case)?;
            shrinker.shorten_lists(case)?;
            shrinker.clear_fields(case)?;
        }
        if shrinker.edits == edits {
            (0..shrinker.cases.len()).try_for_each(|case| shrinker.lower_values(case))?;
        }
        if shrinker.edits == edits {
            return Ok(());
        }
    }
}

struct Shrinker<'a, F> {
    puzzle: &'a Puzzle,
    cases: Vec<Case>,
    fails: F,
    edits: usize,
}

impl<F: FnMut(&mut [Case]) -> Result<bool>> Shrinker<'_, F> {
    /// Makes an edit, and keeps it if the input still fails.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Case>)) -> Result<bool> {
        let mut cases = self.cases.clone();
        edit(&mut cases);
        // Refitting the header may undo an edit of it.
        let is_kept = (self.fails)(&mut cases)? && cases != self.cases;
        if is_kept {
            (self.cases, self.edits) = (cases, self.edits + 1);
        }
        Ok(is_kept)
    }

    fn remove_cases(&mut self) -> Result<()> {
        for span in spans(self.cases.len()) {
            if span.end <= self.cases.len() && span.len() < self.cases.len() {
                self.attempt(|cases| drop(cases.drain(span)))?;
            }
        }
        Ok(())
    }

    /// Removes some rows, some columns, or as many of each, which keeps a square board square.
    fn remove_lines(&mut self, case: usize) -> Result<bool> {
        let Shape { rows, cols } = self.cases[case].shape;
        let mut cuts: Vec<_> =
            spans(rows).map(|span| (span, 0..0)).chain(spans(cols).map(|span| (0..0, span))).collect();
        for across in spans(rows) {
            let is_paired =
                |down: &Range<usize>| *down == across || down.len() == across.len() && rows <= MOST_PAIRED_LINES;
            cuts.extend(spans(cols).filter(is_paired).map(|down| (across.clone(), down)));
        }
        cuts.retain(|(across, down)| across.len() < rows && down.len() < cols);
        cuts.sort_by_cached_key(|(across, down)| (rows - across.len()) * (cols - down.len()));
        for (across, down) in cuts {
            if self.attempt(|cases| cut(&mut cases[case], &across, &down))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn clear_cells(&mut self, case: usize) -> Result<()> {
        let (ground, cells) = (ground(self.puzzle), &self.cases[case].cells);
        let filled: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] != ground).collect();
        for span in spans(filled.len()) {
            let part = &filled[span];
            if part.iter().any(|&at| self.cases[case].cells[at] != ground) {
                self.attempt(|cases| part.iter().for_each(|&at| cases[case].cells[at] = ground))?;
            }
        }
        Ok(())
    }

    fn shorten_lists(&mut self, case: usize) -> Result<()> {
        for (field, _) in self.puzzle.format.fields.iter().enumerate().filter(|(_, about)| about.supplied.is_none()) {
            for span in spans(self.cases[case].header[field].items().map_or(0, <[Value]>::len)) {
                let mut items = self.cases[case].header[field].items().unwrap_or_default().to_vec();
                if span.end <= items.len() && span.len() < items.len() {
                    items.drain(span);
                    self.attempt(|cases| cases[case].header[field] = Value::list(items))?;
                }
            }
        }
        Ok(())
    }

    fn clear_fields(&mut self, case: usize) -> Result<()> {
        for field in 0..self.cases[case].fields.len() {
            let values = &self.cases[case].fields[field];
            let filled: Vec<usize> = (0..values.len()).filter(|&at| values[at].is_some()).collect();
            for part in spans(filled.len()).map(|span| &filled[span]) {
                if part.iter().any(|&at| self.cases[case].fields[field][at].is_some()) {
                    self.attempt(|cases| part.iter().for_each(|&at| cases[case].fields[field][at] = None))?;
                }
            }
        }
        Ok(())
    }

    /// Puts the first plainer value with which the input still fails in the place of one.
    fn lower(&mut self, case: usize, value: impl Fn(&mut Case) -> Option<&mut Value>) -> Result<()> {
        for plainer in value(&mut self.cases[case]).map_or(Vec::new(), |value| plainer_values(value)) {
            if self.attempt(|cases| value(&mut cases[case]).into_iter().for_each(|value| *value = plainer.clone()))? {
                break;
            }
        }
        Ok(())
    }

    /// Replaces each cell with an earlier symbol of its kind, and each other value with a smaller one.
    fn lower_values(&mut self, case: usize) -> Result<()> {
        for at in 0..self.cases[case].cells.len() {
            for glyph in plainer(self.puzzle, self.cases[case].cells[at]) {
                if self.attempt(|cases| cases[case].cells[at] = glyph)? {
                    break;
                }
            }
        }
        for field in (0..self.puzzle.format.fields.len()).filter(|&at| self.puzzle.format.fields[at].supplied.is_none())
        {
            self.lower(case, |case| Some(&mut case.header[field]))?;
        }
        for field in 0..self.cases[case].fields.len() {
            for at in 0..self.cases[case].fields[field].len() {
                self.lower(case, |case| case.fields[field][at].as_mut())?;
            }
        }
        Ok(())
    }
}

/// Numbers nearer to 0, or a list with one such number in it.
fn plainer_values(value: &Value) -> Vec<Value> {
    const MOST_ITEMS_TRIED: usize = 32;
    if let Some(items) = value.items() {
        let replaced = |(at, item)| {
            plainer_values(item).into_iter().map(move |item| [&items[..at], &[item], &items[at + 1..]].concat())
        };
        return items.iter().enumerate().take(MOST_ITEMS_TRIED).flat_map(replaced).map(Value::list).collect();
    }
    let number = value.to_int().unwrap_or(0);
    let nearer = [0, 1, number / 2, number - number.signum()].into_iter();
    nearer.filter(|nearer| nearer.unsigned_abs() < number.unsigned_abs()).map(Value::Int).collect()
}

/// All of `0..length`, then its halves, quarters and so on, each size from the end backwards.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
}

fn cut(case: &mut Case, rows: &Range<usize>, cols: &Range<usize>) {
    let Shape { rows: height, cols: width } = case.shape;
    cut_table(&mut case.cells, width, [rows.clone(), cols.clone()]);
    for values in &mut case.fields {
        cut_table(values, width + 2, [rows, cols].map(|lines| lines.start + 1..lines.end + 1));
    }
    case.shape = Shape { rows: height - rows.len(), cols: width - cols.len() };
}

fn cut_table<T>(table: &mut Vec<T>, width: usize, [rows, cols]: [Range<usize>; 2]) {
    let mut indices = 0..;
    table.retain(|_| indices.next().is_some_and(|at| !rows.contains(&(at / width)) && !cols.contains(&(at % width))));
}

fn plainer(puzzle: &Puzzle, (symbol, offset): CellSymbol) -> Vec<CellSymbol> {
    const MOST_TRIED: usize = 4;
    let kind = puzzle.legend.symbols[usize::from(symbol)].kind;
    let earlier = puzzle.legend.cell_symbols().filter(|(other, about)| *other < symbol && about.kind == kind);
    let nearer = [0, offset / 2].into_iter().filter(|&nearer| nearer < offset).map(|nearer| (symbol, nearer));
    earlier.map(|(other, _)| (other, 0)).take(MOST_TRIED).chain(nearer).collect()
}
