//! A board in characters with lines between its cells, and its clues round it.
//!
//! Lines that run right across the board, as those of a Sudoku do, take a row or a column each. If any stops short,
//! every two cells have room for one between them.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::contents::CellText;
use super::{ANSWER, BadgeMarks, FAINT, PLAIN, STRONG, Spans, marked_badge, span, width};
use crate::answers::render::borders::Border;
use crate::answers::render::figure::Figure;
use crate::answers::render::inscription::side_clues;
use crate::answers::render::window::Window;
use crate::answers::wording::visible;
use crate::base::geometry::{Heading, Headings, Place};

/// By a digit in base 3 for each of up, right, down and left, from the lowest: no line, a light one or a heavy one.
const JOINTS: &str = " ╵╹╶└┖╺┕┗╷│╿┌├┞┍┝┡╻╽┃┎┟┠┏┢┣╴┘┚─┴┸╼┶┺┐┤┦┬┼╀┮┾╄┒┧┨┰╁╂┲╆╊╸┙┛╾┵┹━┷┻┑┥┩┭┽╃┯┿╇┓┪┫┱╅╉┳╈╋";

/// The line on one side of a cell.
#[derive(Clone, Copy, PartialEq)]
struct RuledSide {
    /// 0, 1 or 2.
    weight: usize,
    style: Style,
}

const NO_RULE: RuledSide = RuledSide { weight: 0, style: FAINT };

pub struct Ruled<'a> {
    figure: &'a Figure<'a>,
    window: &'a Window,
    /// In reading order.
    contents: Vec<CellText>,
    /// The width of the widest text.
    inner: usize,
    /// Whether a cell has a pad on its right, as well as on its left.
    is_padded: bool,
    /// Whether there is room for a line above each row and below the last, and likewise for the columns.
    across: Vec<bool>,
    down: Vec<bool>,
}

impl<'a> Ruled<'a> {
    /// Whether a figure is better drawn so. The lines of light and of a traveller need the other grid.
    pub fn suits(figure: &Figure) -> bool {
        let has_sides = figure.scene.problem.puzzle.format.place_fields.iter().any(|(_, field)| field.is_at_sides);
        let is_joined = figure.things.iter().flat_map(|state| &state.things).any(|item| item.bonds != 0);
        figure.trails().next().is_none()
            && (has_sides || is_joined || figure.pencil.is_some() || !figure.borders.is_empty())
    }

    /// The lines of text, unless they would be too wide.
    pub fn draw(figure: &'a Figure<'a>, window: &'a Window, columns: usize) -> Option<Vec<Spans>> {
        let shape = figure.shape();
        let contents: Vec<_> = window.places(shape).map(|(.., cell)| CellText::of(figure, cell)).collect();
        let widths = contents.iter().map(|one| one.text.width().max(one.corner.width().saturating_sub(2)));
        let ends = window.cols.clone().flat_map(|col| [0, shape.rows + 1].map(|row| shape.place(row, col)));
        let clues = ends.flat_map(|place| side_clues(figure, place)).map(|clue| clue.width().saturating_sub(1));
        let inner = widths.chain(clues).fold(1, usize::max);
        let (across, down) = (Vec::new(), Vec::new());
        let mut ruled = Self { figure, window, contents, inner, is_padded: true, across, down };
        ruled.make_room();
        [true, false].into_iter().find_map(|is_padded| {
            ruled.is_padded = is_padded;
            Some(ruled.lines()).filter(|lines| lines.iter().all(|line| width(line) <= columns))
        })
    }

    fn make_room(&mut self) {
        let (rows, cols) = (&self.window.rows, &self.window.cols);
        let above = |row| cols.clone().filter(|&col| self.rule(row, col, Heading::UP).weight > 0).count();
        let before = |col| rows.clone().filter(|&row| self.rule(row, col, Heading::LEFT).weight > 0).count();
        let across: Vec<_> = (*rows.start()..=rows.end() + 1).map(above).collect();
        let down: Vec<_> = (*cols.start()..=cols.end() + 1).map(before).collect();
        let stops_short = |counts: &[usize], whole: usize| counts.iter().any(|&count| count % whole > 0);
        let is_spread = stops_short(&across, self.window.width())
            || stops_short(&down, self.window.height())
            || self.contents.iter().any(|one| !one.corner.is_empty())
            || self.figure.things.is_some()
            || self.figure.pencil.as_ref().is_some_and(|pencil| pencil.has_loop || pencil.has_lines);
        [self.across, self.down] =
            [across, down].map(|counts| counts.iter().map(|&count| is_spread || count > 0).collect());
    }

    /// The line above a place, or to its left.
    fn rule(&self, row: usize, col: usize, side: Heading) -> RuledSide {
        let (figure, shape) = (self.figure, self.figure.shape());
        let place = shape.place(row, col);
        let faces = [(place, side), (shape.step(place, side), side.opposite())];
        let of_cells = faces.into_iter().flat_map(|(place, side)| {
            let thing = figure.things.as_ref().and_then(|state| state.thing_at(place));
            let outline = thing.map(|item| (Border::Region, Headings(!item.bonds)));
            figure.borders.at(place).chain(outline).filter(move |(_, sides)| sides.contains(side))
        });
        match of_cells.map(|(border, _)| border).max() {
            None => NO_RULE,
            Some(Border::Region | Border::Cage) => RuledSide { weight: 1, style: PLAIN },
            // Rooms keep the heavy lines to themselves.
            Some(Border::Chosen) if figure.pencil.as_ref().is_some_and(|pencil| pencil.has_rooms) => {
                RuledSide { weight: 1, style: ANSWER }
            }
            Some(Border::Chosen) => RuledSide { weight: 2, style: ANSWER },
            Some(Border::Room) => RuledSide { weight: 2, style: PLAIN },
        }
    }

    fn contents(&self, row: usize, col: usize) -> Option<&CellText> {
        let Window { rows, cols } = self.window;
        let index = || (row - rows.start()) * self.window.width() + col - cols.start();
        (rows.contains(&row) && cols.contains(&col)).then(|| &self.contents[index()])
    }

    fn cell_width(&self) -> usize {
        self.inner + 1 + usize::from(self.is_padded)
    }

    /// A line of the board, from what stands on each column and what stands between two.
    fn line(&self, between: impl Fn(usize) -> (Style, String), on: impl Fn(usize) -> Spans) -> Spans {
        let mut line = Spans::new();
        for (col, &has_room) in (*self.window.cols.start()..).zip(&self.down) {
            line.extend(has_room.then(|| between(col)));
            line.extend(self.window.cols.contains(&col).then(|| on(col)).into_iter().flatten());
        }
        line
    }

    /// A text in the middle of a cell. Pads that are lines or fills run up to it, and brackets stand beside it.
    fn padded(&self, text: (Style, String), style: Style, [left, right]: [&str; 2]) -> Spans {
        let slack = self.inner.saturating_sub(text.1.width());
        let filler =
            |pad: &str, count| (if ["─", "━", "═", "█", "░"].contains(&pad) { pad } else { " " }).repeat(count);
        let after = if self.is_padded { right } else { "" }.to_owned() + &filler(right, slack / 2);
        vec![(style, filler(left, slack.div_ceil(2)) + left), text, (style, after)]
    }

    fn cell(&self, place: Place, contents: &CellText) -> Spans {
        let text = (contents.style, contents.text.clone());
        match marked_badge(self.figure, place).map(BadgeMarks::of) {
            Some(marks) => self.padded(text, marks.style, marks.pads),
            None => self.padded(text, contents.pad_style, contents.pads),
        }
    }

    fn row(&self, row: usize) -> Spans {
        let between = |col: usize| {
            let line = |col, side| self.contents(row, col).and_then(|one| one.line(side));
            match (line(col, Heading::LEFT).or(line(col - 1, Heading::RIGHT)), self.rule(row, col, Heading::LEFT)) {
                (Some(line), _) => span(ANSWER, line),
                (None, rule) => span(rule.style, [" ", "│", "┃"][rule.weight]),
            }
        };
        let place = |col| self.figure.shape().place(row, col);
        self.line(between, |col| self.contents(row, col).map(|one| self.cell(place(col), one)).unwrap_or_default())
    }

    fn above(&self, row: usize) -> Spans {
        let Window { rows, cols } = self.window;
        let has_dots = self.figure.pencil.as_ref().is_some_and(|pencil| pencil.has_loop);
        let joint = |col: usize| {
            let upright = |row| if rows.contains(&row) { self.rule(row, col, Heading::LEFT) } else { NO_RULE };
            let level = |col| if cols.contains(&col) { self.rule(row, col, Heading::UP) } else { NO_RULE };
            let arms = [level(col - 1), upright(row), level(col), upright(row - 1)];
            let joint = JOINTS.chars().nth(arms.iter().fold(0, |index, arm| 3 * index + arm.weight)).unwrap_or(' ');
            let style = arms.iter().max_by_key(|arm| (arm.weight, arm.style == PLAIN)).map_or(FAINT, |arm| arm.style);
            (style, if joint == ' ' && has_dots { '·' } else { joint }.to_string())
        };
        self.line(joint, |col| {
            let rule = self.rule(row, col, Heading::UP);
            let stroke = [" ", "─", "━"][rule.weight];
            let line = |row, side| self.contents(row, col).and_then(|one| one.line(side));
            let corner = self.contents(row, col).map_or("", |one| &one.corner);
            match line(row, Heading::UP).or(line(row - 1, Heading::DOWN)).filter(|_| corner.is_empty()) {
                Some(line) => self.padded(span(ANSWER, line), rule.style, [stroke; 2]),
                None => vec![
                    span(STRONG, corner),
                    (rule.style, stroke.repeat(self.cell_width().saturating_sub(corner.width()))),
                ],
            }
        })
    }

    /// The clues that stand at a place, if that is on the rim.
    fn clues(&self, row: usize, col: usize) -> Vec<String> {
        let clues = side_clues(self.figure, self.figure.shape().place(row, col));
        clues.iter().map(|clue| visible(clue).into_owned()).collect()
    }

    /// A line of texts, one over each column.
    fn heading(&self, style: Style, text: impl Fn(usize) -> String) -> Spans {
        let on = |col| match text(col) {
            wide if wide.width() > self.inner => vec![(style, format!("{wide:<0$}", self.cell_width()))],
            text => self.padded((style, text), PLAIN, [" ", " "]),
        };
        self.line(|_| span(PLAIN, " "), on)
    }

    /// The lines of the clues in a row of the rim, from the board outwards.
    fn column_clues(&self, row: usize) -> Vec<Spans> {
        let clues: Vec<_> = self.window.cols.clone().map(|col| self.clues(row, col)).collect();
        let clue =
            |col: usize, depth: usize| clues[col - self.window.cols.start()].get(depth).cloned().unwrap_or_default();
        let depths = 0..clues.iter().map(Vec::len).max().unwrap_or(0);
        depths.map(|depth| self.heading(STRONG, |col| clue(col, depth))).collect()
    }

    fn lines(&self) -> Vec<Spans> {
        let (rows, shape) = (&self.window.rows, self.figure.shape());
        let has_rulers = self.figure.has_rulers(self.window);
        let left = |row| self.clues(row, 0).iter().rev().map(|clue| format!("{clue} ")).collect::<String>();
        let clue_width = rows.clone().map(|row| left(row).width()).max().unwrap_or(0);
        let ruler_width = if has_rulers { rows.end().to_string().len() + 1 } else { 0 };
        let indented = |line: Spans| [(PLAIN, " ".repeat(ruler_width + clue_width))].into_iter().chain(line).collect();

        let number = |col: usize| Some(col.to_string()).filter(|text| text.len() <= self.inner + 1).unwrap_or_default();
        let ruler = has_rulers.then(|| self.heading(FAINT, number));
        let mut lines: Vec<Spans> =
            ruler.into_iter().chain(self.column_clues(0).into_iter().rev()).map(indented).collect();
        for (row, &has_room) in (*rows.start()..).zip(&self.across) {
            lines.extend(has_room.then(|| indented(self.above(row))));
            if rows.contains(&row) {
                let number = if has_rulers { format!("{row:>0$} ", ruler_width - 1) } else { String::new() };
                let right = self.clues(row, shape.cols + 1).iter().map(|clue| format!(" {clue}")).collect();
                let margin = [(FAINT, number), (STRONG, format!("{:>clue_width$}", left(row)))];
                lines.push(margin.into_iter().chain(self.row(row)).chain([(STRONG, right)]).collect());
            }
        }
        lines.extend(self.column_clues(shape.rows + 1).into_iter().map(indented));
        lines
    }
}
