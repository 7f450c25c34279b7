//! The viewer, and one self-contained page that holds it.
//!
//! The viewer is given a [`View`] of each figure: the steps that were traced here, each with the lines
//! of the spec that made it, and the stamps to draw them with. It knows no rule of the language.
//!
//! Its scripts are plain modules. The playground imports them as they are, and the page holds them
//! one after another, so building puzzler needs no Node.

mod film;
mod lines;
mod overlay;
mod replay;
mod unsolved;
mod view;

use serde_json::{Value as Json, json};

pub use view::View;

use super::art::{self, INKS};
use super::svg::escaped;
use crate::answers::solve::Spec;
use crate::answers::wording::visible;
use crate::base::geometry::Heading;
use crate::language::rules::Puzzle;

/// The steps of each trail that can be played. The last frame shows the whole trail all the same.
pub const MOST_STEPS: usize = 100_000;

/// Each module comes after those that it imports.
const MODULES: &[&str] = &[
    include_str!("viewer/dom.js"),
    include_str!("viewer/sheet.js"),
    include_str!("viewer/film.js"),
    include_str!("viewer/sprites.js"),
    include_str!("viewer/replay.js"),
    include_str!("viewer/camera.js"),
    include_str!("viewer/overview.js"),
    include_str!("viewer/painter.js"),
    include_str!("viewer/gestures.js"),
    include_str!("viewer/facts.js"),
    include_str!("viewer/player.js"),
    include_str!("viewer/readout.js"),
    include_str!("viewer/menus.js"),
    include_str!("viewer/viewer.js"),
    include_str!("page.js"),
];

fn shown(text: &str) -> String {
    visible(text).into_owned()
}

/// What the viewer draws every view with.
pub fn art() -> Json {
    json!({
        "inks": INKS,
        "strokes": art::strokes(),
        "backing": art::letter_backing(),
        "headings": Heading::NAMES,
        "deltas": std::array::from_fn::<_, 8, _>(|index| Heading::from_index(index).delta()),
    })
}

/// A whole HTML file. Each view is in JSON.
pub fn of_spec(spec: &Spec, views: &[String], omissions: &[String]) -> String {
    document(&spec.puzzle, views, omissions)
}

pub(super) fn document(puzzle: &Puzzle, views: &[String], omissions: &[String]) -> String {
    let omission = |reason: &String| format!("  <p class=\"omission\">Not shown: {}</p>\n", escaped(reason));
    let spec: Json = puzzle.source.text.lines().map(|line| shown(&line.replace('\t', "  "))).collect();
    // With no `<` in it, nothing in the data can end its element.
    let data = format!(r#"{{"art":{},"spec":{spec},"views":[{}]}}"#, art(), views.join(",")).replace('<', "\\u003c");
    let script = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    format!(
        include_str!("page.html"),
        title = escaped(&super::title(puzzle)),
        omissions = omissions.iter().map(omission).collect::<String>(),
        data = data,
        style = concat!(include_str!("viewer/viewer.css"), include_str!("page.css")),
        script = script.filter(|line| !line.starts_with("import ")).collect::<String>(),
    )
}
