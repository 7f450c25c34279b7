//! Every way to read an output as a goal's template.
//!
//! A template becomes a row of slots: text that all the right outputs have alike, and holes that
//! they may fill differently. One pass finds every cursor at which each slot can begin, so nothing is
//! guessed, even where a number runs into a board. A reading is a path back through those cursors.
//!
//! A slot may accept more than any solution prints, and its claim may ask for less. Neither can make a
//! verdict wrong, because an output is accepted only once some solution has printed it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::drawing::DrawnBoards;
use super::freedom::Freedom;
use super::hole::Hole;
use super::output::{Output, OutputCursor};
use crate::answers::solve::board_gap;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Expr, Glyphs, Template, TemplatePart, Value};
use crate::meaning::{Config, Problem, Scene};

pub enum TemplateSlot {
    Text(Cow<'static, str>),
    /// One cell of `{board}`.
    Cell(Place),
    /// The hole with this index, and in `{board: E}` its cell.
    Hole(usize, Option<Place>),
}

pub struct OutputPattern<'a> {
    pub problem: &'a Problem<'a>,
    pub template: &'a Template,
    pub freedom: Freedom,
    /// The best answer.
    pub answer: &'a Value,
    /// One of the best solutions. It supplies whatever they all print alike.
    pub scene: Scene<'a>,
    /// On a board with links, the width of the widest cell.
    pub width: Option<usize>,
    pub slots: Vec<TemplateSlot>,
    pub holes: Vec<Hole>,
    symbols: OnceCell<Vec<String>>,
}

impl<'a> OutputPattern<'a> {
    /// A pattern for each way to lay the template out.
    pub fn all(
        problem: &'a Problem<'a>,
        template: &'a Template,
        freedom: Freedom,
        answer: &'a Value,
        winner: &Config,
    ) -> Result<Vec<Self>> {
        let empty = |width| {
            let (scene, slots, holes) = (problem.scene(winner), Vec::new(), Vec::new());
            Self { problem, template, freedom, answer, scene, width, slots, holes, symbols: OnceCell::new() }
        };
        let widths = if template.draws_board() { empty(None).widths() } else { vec![None] };
        widths.into_iter().map(|width| template.parts.iter().try_fold(empty(width), Self::with_part)).collect()
    }

    fn with_part(mut self, part: &TemplatePart) -> Result<Self> {
        let format = &self.problem.puzzle.format;
        match part {
            TemplatePart::Text(text) => self.add_text(text),
            TemplatePart::Value(expr) | TemplatePart::Lines(expr) => {
                self.holes.push(Hole::new(expr, self.answer, matches!(part, TemplatePart::Lines(_))));
                self.add_hole(None)?;
            }
            TemplatePart::Cells { expr, is_spaced } => {
                self.holes.push(Hole::new(expr, self.answer, false));
                let gap = if *is_spaced { " " } else { "" };
                self.add_rows([gap, format.row_end(gap)], |pattern, cell| pattern.add_hole(Some(cell)))?;
            }
            TemplatePart::Board => {
                let gap = board_gap(self.problem);
                let gaps = if self.width.is_some() { ["", "\n"] } else { [gap, format.row_end(gap)] };
                self.add_rows(gaps, |pattern, cell| {
                    pattern.slots.push(TemplateSlot::Cell(cell));
                    Ok(())
                })?;
            }
        }
        Ok(self)
    }

    fn add_text(&mut self, text: &str) {
        match (self.slots.last_mut(), text) {
            (_, "") => {}
            (Some(TemplateSlot::Text(before)), _) => before.to_mut().push_str(text),
            // A board has a gap for each cell, so those are not allocated.
            (_, " ") => self.slots.push(TemplateSlot::Text(" ".into())),
            (_, "\n") => self.slots.push(TemplateSlot::Text("\n".into())),
            _ => self.slots.push(TemplateSlot::Text(text.to_owned().into())),
        }
    }

    /// Adds the latest hole.
    fn add_hole(&mut self, cell: Option<Place>) -> Result<()> {
        let index = self.holes.len() - 1;
        match self.fixed_text(&self.holes[index], cell)? {
            Some(text) => self.add_text(&text),
            None => self.slots.push(TemplateSlot::Hole(index, cell)),
        }
        Ok(())
    }

    /// Adds each cell, with the first of the gaps between two cells, and the second between two rows.
    fn add_rows(&mut self, gaps: [&str; 2], add: impl Fn(&mut Self, Place) -> Result<()>) -> Result<()> {
        let shape = self.problem.shape;
        for (index, cell) in shape.cells().enumerate() {
            self.problem.watch.tick()?;
            self.add_text(if index > 0 { gaps[usize::from(index % shape.cols == 0)] } else { "" });
            add(self, cell)?;
        }
        Ok(())
    }

    /// Every symbol that the template could print, but for the members of a wide range that the board lacks.
    pub fn symbols(&self) -> &[String] {
        self.symbols.get_or_init(|| {
            let Problem { puzzle, board, rules, shape, .. } = self.problem;
            let mut all = BTreeSet::from(["?".to_owned()]);
            for (_, symbol) in puzzle.legend.cell_symbols() {
                all.extend((!matches!(symbol.text, Glyphs::Pattern(_))).then(|| symbol.text.text(0).into_owned()));
            }
            if puzzle.legend.has_wide_symbol() {
                all.extend(shape.cells().map(|cell| board.text(&puzzle.legend, cell).into_owned()));
            }
            all.extend(rules.pieces.iter().filter_map(|piece| piece.shown.clone()));
            all.extend(rules.things.iter().filter_map(|thing| thing.shown.clone()));
            for hole in &self.holes {
                hole.expr.walk(&mut |part| {
                    let Expr::Constant(value) = part else { return };
                    let items = value.items().unwrap_or(std::slice::from_ref(value)).iter();
                    all.extend(items.filter(|item| matches!(item, Value::Symbol(_))).map(|item| puzzle.spell(item)));
                });
            }
            all.into_iter().collect()
        })
    }

    /// Hands over the cursor after each text that a slot may print and that the output goes on with.
    fn each_end(
        &self,
        slot: usize,
        output: Output,
        from: OutputCursor,
        mut take: impl FnMut(OutputCursor),
    ) -> Result<()> {
        match &self.slots[slot] {
            TemplateSlot::Text(text) => output.after(from, text).into_iter().for_each(take),
            TemplateSlot::Cell(cell) => self.each_drawing(*cell, output, from, |_, end| take(end)),
            TemplateSlot::Hole(hole, cell) => self.each_hole_end(&self.holes[*hole], *cell, output, from, take)?,
        }
        Ok(())
    }

    /// Matches an output, from each of some cursors, against this many of the slots.
    pub fn read(&'a self, output: Output<'a>, starts: &[OutputCursor], slots: usize) -> Result<Lattice<'a>> {
        let (mut cursors, mut bounds, mut ends) = (starts.to_vec(), vec![0, starts.len()], Vec::new());
        for slot in 0..slots {
            let next = cursors.len();
            for &before in &cursors[bounds[slot]..next] {
                self.problem.watch.tick()?;
                self.each_end(slot, output, before, |end| ends.push(end))?;
            }
            ends.sort_unstable();
            ends.dedup();
            cursors.append(&mut ends);
            if cursors.len() == next {
                break;
            }
            bounds.push(cursors.len());
        }
        Ok(Lattice { pattern: self, output, cursors, bounds })
    }
}

/// For each slot that the output reaches, the cursors at which it may begin; then those after the last.
pub struct Lattice<'a> {
    pub pattern: &'a OutputPattern<'a>,
    output: Output<'a>,
    cursors: Vec<OutputCursor>,
    bounds: Vec<usize>,
}

impl<'a> Lattice<'a> {
    pub fn layer(&self, slot: usize) -> &[OutputCursor] {
        self.bounds.get(slot..slot + 2).map_or(&[], |bounds| &self.cursors[bounds[0]..bounds[1]])
    }

    /// Where the whole pattern may end.
    pub fn ends(&self) -> &[OutputCursor] {
        self.layer(self.pattern.slots.len())
    }

    /// The last slot that is reached, which may be one past them all, and its furthest cursor.
    pub fn furthest(&self) -> (usize, OutputCursor) {
        let slot = self.bounds.len() - 2;
        let cursor = self.layer(slot).iter().max();
        (slot, *cursor.expect("every layer has a cursor"))
    }

    /// Visits each reading that ends at a cursor, until one breaks off.
    pub fn each_reading(
        &self,
        end: OutputCursor,
        mut visit: impl FnMut(&Interpretation) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let (pattern, output) = (self.pattern, self.output);
        let mut reading = Interpretation { pattern, output, path: vec![end; pattern.slots.len() + 1] };
        let mut pending = vec![(pattern.slots.len(), end)];
        while let Some((slot, cursor)) = pending.pop() {
            pattern.problem.watch.tick()?;
            reading.path[slot] = cursor;
            if slot == 0 {
                if visit(&reading)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                continue;
            }
            for &before in self.layer(slot - 1) {
                let mut leads_here = false;
                pattern.each_end(slot - 1, output, before, |end| leads_here |= end == cursor)?;
                pending.extend(leads_here.then_some((slot - 1, before)));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// One way to share an output out among the slots, and so a claim about a solution.
pub struct Interpretation<'a> {
    pub pattern: &'a OutputPattern<'a>,
    pub output: Output<'a>,
    /// Where each slot begins, and then where the last ends.
    pub path: Vec<OutputCursor>,
}

impl<'a> Interpretation<'a> {
    pub fn start(&self) -> OutputCursor {
        self.path[0]
    }

    /// How the output draws each cell, if it has a `{board}` that shows choices.
    pub fn picture(&self) -> Option<DrawnBoards<'a>> {
        let mut all = Vec::new();
        for (index, slot) in self.pattern.slots.iter().enumerate() {
            let &TemplateSlot::Cell(cell) = slot else { continue };
            self.pattern.each_drawing(cell, self.output, self.path[index], |drawn, end| {
                all.extend((end == self.path[index + 1]).then_some((cell, index, drawn)));
            });
        }
        let problem = self.pattern.problem;
        (!all.is_empty() && problem.rules.things.is_empty()).then(|| DrawnBoards::new(problem, all))
    }

    /// Where the output first draws a cell.
    pub fn bytes_of(&self, cell: Place) -> std::ops::Range<usize> {
        let draws = |slot: &TemplateSlot| matches!(slot, TemplateSlot::Cell(own) if *own == cell);
        let slot = self.pattern.slots.iter().position(draws).unwrap_or(0);
        let start = self.path[slot].position();
        start..self.path[slot + 1].solid.max(start)
    }

    /// For each hole, the condition that it prints what the output has there.
    pub fn claims(&self) -> Result<Vec<Expr>> {
        let mut claims = Vec::new();
        for (slot, &cursors) in self.pattern.slots.iter().zip(self.path.array_windows()) {
            if let &TemplateSlot::Hole(hole, cell) = slot {
                let claim = self.pattern.claim(&self.pattern.holes[hole], cell, self.output, cursors)?;
                claims.extend((claim != Expr::TRUE).then_some(claim));
            }
        }
        Ok(claims)
    }
}
