//! The text of an input, in the judge's exact format.

use super::case::{Case, are_alike, ground, is_point};
use super::glyph::glyph_text;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Cases, FieldSort, InputStep, Layout, PointPart, Points, Puzzle, ReadField, Type, Value};

/// An input of at least one case. The first gives the preamble.
pub fn input_text(puzzle: &Puzzle, cases: &[Case]) -> String {
    let (format, mut writer) = (&puzzle.format, InputWriter::new(puzzle));
    writer.steps(&cases[0], &format.preamble, 0);
    (1..).zip(cases).for_each(|(number, case)| writer.steps(case, &format.steps, number));
    if let Cases::Until(closing) = &format.cases {
        writer.line(closing.iter().cloned(), " ");
    }
    writer.text
}

/// Whether a step runs to a blank line, which then has to stand before whatever follows.
pub fn runs_to_blank_line(puzzle: &Puzzle, step: &InputStep) -> bool {
    matches!(step, InputStep::Grid { size: None, .. })
        || matches!(step, InputStep::List(list) if puzzle.format.fields[*list].sort == Type::List(&Type::Heading))
}

pub fn gap(layout: Layout) -> &'static str {
    if layout == Layout::Words { " " } else { "" }
}

impl Case {
    /// This case alone, with no preamble.
    pub(super) fn text(&self, puzzle: &Puzzle, number: usize) -> String {
        let mut writer = InputWriter::new(puzzle);
        writer.steps(self, &puzzle.format.steps, number);
        writer.text
    }

    /// Whether no line of this case would be taken for a comment, a blank line or the closing one.
    pub(super) fn reads_as_written(&self, puzzle: &Puzzle, number: usize) -> bool {
        let format = &puzzle.format;
        let skips_spaces = matches!(format.cases, Cases::ToEnd) && puzzle.legend.find(" ").is_some();
        if format.comments.is_empty() && !skips_spaces && !matches!(format.cases, Cases::Until(_)) {
            return true;
        }
        let text = self.text(puzzle, number);
        let is_lost = |line: &str| {
            skips_spaces && !line.is_empty() && line.trim().is_empty()
                || format
                    .comments
                    .iter()
                    .any(|opening| line.trim_start().starts_with(opening) || line.starts_with(opening))
        };
        let first_words = text.lines().next().unwrap_or_default().split_whitespace();
        !text.lines().any(is_lost) && !matches!(&format.cases, Cases::Until(closing) if first_words.eq(closing))
    }
}

struct InputWriter<'a> {
    puzzle: &'a Puzzle,
    text: String,
    owes_blank_line: bool,
}

impl<'a> InputWriter<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, text: String::new(), owes_blank_line: false }
    }

    fn line(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>, gap: &str) {
        self.text.extend(std::mem::take(&mut self.owes_blank_line).then_some('\n'));
        for (index, word) in words.into_iter().enumerate() {
            self.text += if index > 0 { gap } else { "" };
            self.text += word.as_ref();
        }
        self.text.push('\n');
    }

    fn steps(&mut self, case: &Case, steps: &[InputStep], number: usize) {
        let (puzzle, shape) = (self.puzzle, case.shape);
        let mut listed: Vec<(&Points, usize)> = Vec::new();
        for step in steps {
            match step {
                InputStep::Read(_) | InputStep::List(_) => {
                    self.line(step.header_values().iter().map(|&field| puzzle.spell(&case.header[field])), " ");
                }
                InputStep::Sides(field, sides) => {
                    for side in sides {
                        let words = side.places(shape).map(|place| field_word(puzzle, case.field(*field, place)));
                        self.line(words, if field.sort == FieldSort::List { "\n" } else { " " });
                    }
                }
                InputStep::Grid { layout: Layout::Filled(..), .. } => {}
                InputStep::Grid { layout, .. } => self.grid(case, *layout),
                InputStep::Layer(field, layout) => self.layer(case, *field, *layout),
                InputStep::Points(points) => {
                    let count = case.amount(&points.count, number).unwrap_or(0);
                    let done =
                        listed.iter().filter(|(other, _)| are_alike(points, other)).map(|(_, count)| count).sum();
                    let cells = case.listed_cells(&puzzle.format, points).into_iter();
                    cells.skip(done).take(count).for_each(|cell| self.point(case, points, cell));
                    listed.push((points, count));
                }
            }
            self.owes_blank_line |= runs_to_blank_line(puzzle, step);
        }
    }

    fn grid(&mut self, case: &Case, layout: Layout) {
        let (Puzzle { format, legend, .. }, ground) = (self.puzzle, ground(self.puzzle));
        let beneath = |&cell: &_| if is_point(format, cell) { format.beneath(cell).unwrap_or(ground) } else { cell };
        for line in case.cells.chunks(if format.is_on_one_line { case.cells.len() } else { case.shape.cols }) {
            self.line(line.iter().map(|cell| glyph_text(legend, beneath(cell))), gap(layout));
        }
    }

    fn layer(&mut self, case: &Case, field: ReadField, layout: Layout) {
        let puzzle = self.puzzle;
        for row in 1..=case.shape.rows {
            let values = case.shape.row(row).map(|index| case.field(field, Place::from_index(index)));
            let words = values.map(|value| match value.and_then(Value::to_int) {
                Some(number) if layout == Layout::Chars && !(0..10).contains(&number) => label(number).to_string(),
                _ => field_word(puzzle, value),
            });
            self.line(words, gap(layout));
        }
    }

    fn point(&mut self, case: &Case, points: &Points, cell: Place) {
        let (puzzle, (row, col)) = (self.puzzle, case.shape.coordinates(cell));
        let words = points.parts.iter().map(|part| match part {
            PointPart::Row => (row as i64 - 1 + points.first).to_string(),
            PointPart::Col => (col as i64 - 1 + points.first).to_string(),
            PointPart::Field(field) => {
                let plain = if field.sort == FieldSort::Heading { Value::Heading(Heading::UP) } else { Value::Int(1) };
                puzzle.spell(case.field(*field, cell).unwrap_or(&plain))
            }
        });
        self.line(words, " ");
    }
}

fn field_word(puzzle: &Puzzle, value: Option<&Value>) -> String {
    match value {
        None => "-".to_owned(),
        Some(list) if list.items().is_some_and(<[Value]>::is_empty) => "0".to_owned(),
        Some(value) => puzzle.spell(value),
    }
}

/// A letter to stand for a number that one character cannot hold.
fn label(number: i64) -> char {
    let index = number.abs_diff(10) as usize;
    let letters = ('a'..='z').chain('A'..='Z').chain('\u{4e00}'..='\u{9fff}');
    letters.cycle().nth(index % 20_000).unwrap_or('a')
}
