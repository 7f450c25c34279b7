//! The fewest turns where nothing stops a run: breadth-first search over whole rows and columns.
//!
//! The turning cells are a bit matrix, of which only the words that are not zero are kept. A row
//! reaches its columns a word at a time. The new columns of one word reach their rows in one pass
//! over the rows that have that word and have not been reached.

use super::RunThrough;
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::{ByteSet, ones};
use crate::base::error::Result;
use crate::base::geometry::Shape;

/// Some of 64 neighbouring columns.
#[derive(Clone, Copy)]
struct Columns {
    word: usize,
    bits: u64,
}

/// The turning cells.
struct TurningCells {
    /// Row after row.
    words: Vec<Columns>,
    /// By row, where its words begin.
    first_word: Vec<u32>,
    /// By word of columns, each row that has it and that row's bits.
    rows_by_word: Vec<Vec<(usize, u64)>>,
}

/// Which lines have been reached, and which of them are new. Both kinds count from 0.
struct ReachedLines {
    rows: Vec<bool>,
    columns: Vec<u64>,
    new_rows: Vec<usize>,
    /// The words of `fresh` that are not zero.
    new_words: Vec<usize>,
    fresh: Vec<u64>,
}

/// By axis, the fewest turns from the first runs to each column and to each row, as far as the search went.
pub struct LineLevels {
    shape: Shape,
    by_axis: [Vec<Option<u32>>; 2],
    /// The fewest turns to one of the last runs, if there is a way.
    pub turns: Option<i64>,
}

impl LineLevels {
    /// The fewest turns to the run through a cell.
    pub fn of(&self, (cell, axis): RunThrough) -> Option<u64> {
        let (row, col) = self.shape.coordinates(cell);
        self.by_axis[axis][[col, row][axis] - 1].map(u64::from)
    }
}

pub fn line_levels(grid: TileGrid, turning: &ByteSet, ends: [Vec<RunThrough>; 2]) -> Result<LineLevels> {
    let shape = grid.shape;
    let mut matrix = TurningCells::new(grid, turning)?;
    let [mut reach, goal] = ends.map(|runs| ReachedLines::of(shape, &runs));
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    let mut levels = LineLevels { shape, by_axis: [vec![None; shape.cols], vec![None; shape.rows]], turns: None };
    for level in 0.. {
        grid.watch.tick()?;
        rows.append(&mut reach.new_rows);
        columns.extend(
            reach.new_words.drain(..).map(|word| Columns { word, bits: std::mem::take(&mut reach.fresh[word]) }),
        );
        rows.iter().for_each(|&row| levels.by_axis[1][row] = Some(level));
        for &Columns { word, bits } in &columns {
            ones(bits).for_each(|bit| levels.by_axis[0][64 * word + bit] = Some(level));
        }
        if rows.iter().any(|&row| goal.rows[row]) || columns.iter().any(|new| goal.columns[new.word] & new.bits != 0) {
            return Ok(LineLevels { turns: Some(level.into()), ..levels });
        } else if rows.is_empty() && columns.is_empty() {
            break;
        }
        for row in rows.drain(..) {
            let words = matrix.first_word[row] as usize..matrix.first_word[row + 1] as usize;
            matrix.words[words].iter().for_each(|&crossed| reach.add_columns(crossed));
        }
        for new in columns.drain(..) {
            matrix.rows_by_word[new.word].retain(|&(row, bits)| {
                if bits & new.bits != 0 {
                    reach.add_row(row);
                }
                !reach.rows[row]
            });
        }
    }
    Ok(levels)
}

impl TurningCells {
    fn new(grid: TileGrid, turning: &ByteSet) -> Result<Self> {
        let shape = grid.shape;
        let mut line = vec![0; shape.cols.div_ceil(64)];
        let mut matrix = Self { words: Vec::new(), first_word: vec![0], rows_by_word: vec![Vec::new(); line.len()] };
        for row in 0..shape.rows {
            grid.watch.tick()?;
            turning.mark(&grid.tiles[shape.row(row + 1)], &mut line);
            for (word, &bits) in line.iter().enumerate().filter(|(_, bits)| **bits != 0) {
                matrix.words.push(Columns { word, bits });
                matrix.rows_by_word[word].push((row, bits));
            }
            matrix.first_word.push(matrix.words.len() as u32);
        }
        Ok(matrix)
    }
}

impl ReachedLines {
    fn of(shape: Shape, runs: &[RunThrough]) -> Self {
        let words = shape.cols.div_ceil(64);
        let mut reach = Self {
            rows: vec![false; shape.rows],
            columns: vec![0; words],
            new_rows: Vec::new(),
            new_words: Vec::new(),
            fresh: vec![0; words],
        };
        for &(cell, axis) in runs {
            let (row, col) = shape.coordinates(cell);
            match axis {
                0 => reach.add_columns(Columns { word: (col - 1) / 64, bits: 1 << ((col - 1) % 64) }),
                _ => reach.add_row(row - 1),
            }
        }
        reach
    }

    fn add_row(&mut self, row: usize) {
        if !std::mem::replace(&mut self.rows[row], true) {
            self.new_rows.push(row);
        }
    }

    fn add_columns(&mut self, Columns { word, bits }: Columns) {
        let fresh = bits & !self.columns[word];
        if fresh != 0 && self.fresh[word] == 0 {
            self.new_words.push(word);
        }
        self.columns[word] |= fresh;
        self.fresh[word] |= fresh;
    }
}
