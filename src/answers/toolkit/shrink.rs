//! Making a failing input smaller, one edit at a time, until no edit keeps it failing.
//!
//! Each edit removes cases, rows or columns, or makes cells or a header value plainer, so it ends.
//! Large edits are tried before small ones.

use std::ops::Range;

use super::case::{Case, Glyph, ground};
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
        cuts.sort_by_key(|(across, down)| (rows - across.len()) * (cols - down.len()));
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

    /// Replaces each cell with an earlier symbol of its kind, and each header value with a smaller one.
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
            let number = self.cases[case].header[field].to_int().unwrap_or(0);
            for smaller in [0, 1, number / 2, number - 1].into_iter().filter(|smaller| (0..number).contains(smaller)) {
                if self.attempt(|cases| cases[case].header[field] = Value::Int(smaller))? {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// All of `0..length`, then its halves, quarters and so on, each size from the end backwards.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
}

fn cut(case: &mut Case, rows: &Range<usize>, cols: &Range<usize>) {
    let (width, mut at) = (case.shape.cols, 0);
    case.cells.retain(|_| {
        at += 1;
        !rows.contains(&((at - 1) / width)) && !cols.contains(&((at - 1) % width))
    });
    case.shape = Shape { rows: case.shape.rows - rows.len(), cols: width - cols.len() };
}

fn plainer(puzzle: &Puzzle, (symbol, offset): Glyph) -> Vec<Glyph> {
    const MOST_TRIED: usize = 4;
    let kind = puzzle.legend.symbols[usize::from(symbol)].kind;
    let earlier = puzzle.legend.cell_symbols().filter(|(other, about)| *other < symbol && about.kind == kind);
    let nearer = [0, offset / 2].into_iter().filter(|&nearer| nearer < offset).map(|nearer| (symbol, nearer));
    earlier.map(|(other, _)| (other, 0)).take(MOST_TRIED).chain(nearer).collect()
}
