//! Showing an answer: in the terminal, as a picture, as a page, as JSON, and in words.
//!
//! A [`Figure`] is one configuration of a board with all that is worth seeing on it, and each
//! medium draws figures. Nothing here knows a puzzle: a piece looks like what its table does, and
//! every beam is traced by asking the scene for its moves.

mod art;
mod blank;
mod borders;
mod decal;
mod explain;
mod figure;
mod forced;
mod frontier;
mod glyph;
mod ground;
mod inscription;
pub mod json;
mod legend;
mod overview;
pub mod page;
mod pencil;
mod rivals;
mod sprite;
mod story;
mod subject;
pub mod svg;
mod terminal;
mod tracing;
mod trail;
mod wash;
mod why;
mod window;

use std::path::Path;

pub use blank::Blank;
pub use explain::explain;
pub use figure::Figure;
pub use terminal::Screen;
pub use why::explain_why;
pub use window::Window;

use crate::answers::optional;
use crate::answers::solve::Answer;
use crate::answers::wording::cropped;
use crate::base::error::Result;
use crate::language::rules::Puzzle;

/// By heading.
const ARROWS: [&str; 8] = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"];

/// Each of these shows the solution only if [`crate::Options::witness`] kept it.
impl Answer<'_> {
    /// The solved board and its legend, drawn in plain text at most 120 columns wide.
    pub fn picture(&self) -> Result<String> {
        Ok(Screen::default().draw(&Figure::first_of(self)?, Window::WHOLE))
    }

    /// The solved board as an SVG document.
    pub fn svg(&self) -> Result<String> {
        Ok(svg::of_figure(&Figure::first_of(self)?))
    }

    /// A page that plays the solution step by step, as `puzzler run --html` writes it.
    pub fn html(&self) -> Result<String> {
        let view = |figure| Ok(page::View::of_answer(self, figure)?.json());
        let views: Vec<String> = Figure::all_of(self, page::MOST_STEPS)?.iter().map(view).collect::<Result<_>>()?;
        Ok(page::document(self.problem.puzzle, &views, &[]))
    }

    /// The answer and its witness as one line of JSON, in the form of `puzzler run --json`.
    pub fn json(&self) -> Result<String> {
        let mut record = json::Record::new(self, None);
        record.add_witnesses()?;
        Ok(record.line())
    }
}

/// A puzzle's title, or else its file's name. The folder is nobody's business who is shown a picture.
fn title(puzzle: &Puzzle) -> String {
    let file = Path::new(&puzzle.source.name).file_name().unwrap_or_default().to_string_lossy();
    excerpt(puzzle.title.as_deref().unwrap_or(&file))
}

/// Text of the spec on one line, cut short if it is long.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 72;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    cropped(&line, LONGEST).into_owned()
}

/// A sentence in lines of at most so many characters, broken between the items of its list where it can be.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some((end, _)) = rest.char_indices().nth(width.max(1)) {
        let end = rest[..end].rfind("; ").map(|at| at + 1).or(rest[..end].rfind(", ").map(|at| at + 1)).unwrap_or(end);
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines.push(rest.to_owned());
    lines
}
