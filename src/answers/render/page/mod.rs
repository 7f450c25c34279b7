//! Figures as one self-contained page that plays them step by step.
//!
//! The page is given the steps that were traced here, each with the line of the spec that made it,
//! and the stamps to draw them with. It knows no rule of the language.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::json;

use super::art::{self, INKS, Pen, Stamp};
use super::figure::{Badge, Figure, Highlight, Sample};
use super::json::Held;
use super::svg::escaped;
use super::trail::{Step, Trail};
use crate::answers::report::visible;
use crate::base::error::Span;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Mover, Puzzle, RIM, Row, Terms, TileId};
use crate::meaning::{Scene, State};

/// The steps of each trail that can be played. The last frame shows the whole trail all the same.
pub const MOST_STEPS: usize = 100_000;

/// One figure, as the page's script reads it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    file: String,
    case: usize,
    goal: String,
    caption: String,
    rows: usize,
    cols: usize,
    /// A byte for each place, compressed: the tiles, the badges, and where each trail leaves.
    planes: [String; 4],
    /// By tile.
    pieces: Vec<Option<Piece>>,
    /// By place, if a tile does not say what its cell's text is.
    words: Option<Vec<String>>,
    badges: [(u8, Vec<Stamp>); 4],
    /// Which trail the highlight follows as it is played, if it follows one.
    highlight_follows: Option<usize>,
    trails: [Option<Replay>; 2],
    legend: Vec<Key>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    label: String,
    text: String,
    stamps: Vec<Stamp>,
    lettering: Option<(Pen, usize)>,
    blocks: bool,
    has_arrows: bool,
    /// The lines of the spec that declare it.
    lines: Vec<usize>,
}

#[derive(Serialize)]
struct Key {
    label: String,
    stamps: Vec<Stamp>,
    /// The cell whose text it shows.
    cell: Option<u32>,
    /// The badge that it explains.
    badge: Option<u8>,
}

/// The steps of a trail, a column for each field.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replay {
    from: Vec<u32>,
    to: Vec<u32>,
    heading: Vec<usize>,
    tick: Vec<usize>,
    /// The line that made the step; 0 if it went straight for want of any.
    line: Vec<usize>,
    /// The traveller's cost so far and its registers.
    holds: Vec<String>,
    is_cut_short: bool,
}

/// Finds the line of a span quickly.
struct Lines(Vec<usize>);

impl Lines {
    fn new(puzzle: &Puzzle) -> Self {
        Self(memchr::memchr_iter(b'\n', puzzle.source.text.as_bytes()).collect())
    }

    /// From 1; 0 for what the spec leaves unsaid.
    fn of(&self, span: Span) -> usize {
        if span == Span::default() { 0 } else { 1 + self.0.partition_point(|&end| end < span.start) }
    }
}

fn packed(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1))
}

fn shown(text: &str) -> String {
    visible(text).into_owned()
}

/// A figure as JSON for [`document`].
pub fn view(figure: &Figure) -> String {
    let (scene, problem, shape) = (&figure.scene, figure.scene.problem, figure.shape());
    let lines = Lines::new(problem.puzzle);
    let piece = |tile: TileId| {
        let (cell, rule) = (figure.cell_with(tile)?, problem.rules.piece(tile));
        let (glyph, symbol) = (figure.glyph(cell), usize::from(problem.rules.tile(tile).symbol));
        Some(Piece {
            label: shown(if tile == RIM { "the rim" } else { &glyph.label }),
            text: shown(&figure.text(cell)),
            stamps: if tile == RIM { Vec::new() } else { art::piece(glyph) },
            lettering: art::lettering(glyph).filter(|_| tile != RIM),
            blocks: rule.blocks(),
            has_arrows: glyph.has_arrows(),
            lines: vec![lines.of(problem.puzzle.legend.symbols[symbol].span), lines.of(rule.origin.0)],
        })
    };
    let key = |(sample, label): (_, String)| {
        let (stamps, cell) = art::sample(figure, sample);
        let badge = if let Sample::Badge(badge) = sample { Some(badge as u8) } else { None };
        Key { label: shown(&label), stamps, cell: cell.map(|cell| cell.0), badge }
    };
    let leaves = |trail: &Option<Trail>| {
        packed(&trail.iter().flat_map(|trail| &trail.leaves).map(|headings| headings.0).collect::<Vec<_>>())
    };
    let replay = |trail: &Option<Trail>, mover| trail.as_ref().map(|trail| replay(scene, trail, mover, &lines));
    let words = || (0..shape.place_count()).map(|index| shown(&figure.text(Place::from_index(index))));
    let view = View {
        file: shown(&problem.board.file),
        case: problem.board.case,
        goal: shown(&problem.goal.name),
        caption: shown(&figure.caption),
        rows: shape.rows,
        cols: shape.cols,
        planes: [packed(&scene.tiles), packed(&figure.badges), leaves(&figure.light), leaves(&figure.traveller)],
        pieces: (0..problem.rules.tiles.len()).map(|tile| piece(tile as TileId)).collect(),
        words: problem.puzzle.legend.has_wide_symbol().then(|| words().collect()),
        badges: Badge::ALL.map(|badge| (badge as u8, art::badge(badge, figure.highlight))),
        highlight_follows: [Highlight::Lit, Highlight::Travelled].iter().position(|&one| one == figure.highlight),
        trails: [replay(&figure.light, Mover::Light), replay(&figure.traveller, Mover::Traveller)],
        legend: figure.legend().into_iter().map(key).collect(),
    };
    serde_json::to_string(&view).expect("every key is a string")
}

fn replay(scene: &Scene, trail: &Trail, mover: Mover, lines: &Lines) -> Replay {
    let steps = || trail.steps.iter();
    let holds = |step: &Step| {
        let held = Held(scene.problem, step.to.registers);
        let registers: String = held.values().map(|(name, value)| format!(", {name} = {value}")).collect();
        shown(&format!("cost {}{registers}", step.cost))
    };
    Replay {
        from: steps().map(|step| step.from.place.0).collect(),
        to: steps().map(|step| step.to.place.0).collect(),
        heading: steps().map(|step| step.to.heading.index()).collect(),
        tick: steps().map(|step| step.tick).collect(),
        line: steps().map(|step| lines.of(cause(scene, step, mover))).collect(),
        holds: steps().filter(|_| mover == Mover::Traveller).map(holds).collect(),
        is_cut_short: trail.length > trail.steps.len(),
    }
}

/// The part of the spec that made a step.
fn cause(scene: &Scene, step: &Step, mover: Mover) -> Span {
    let (rules, State { place, heading, registers }) = (scene.problem.rules, step.from);
    let tile = scene.tiles[place.index()];
    let allows = |terms: &Terms| {
        mover == Mover::Light || matches!(scene.effect(terms, scene.at(place).holding(registers)), Ok(Some(_)))
    };
    let makes = |row: &&Row| {
        row.branches.iter().any(|branch| {
            let moves = if step.to.place == place { branch.pivots } else { branch.steps };
            moves.contains(step.to.heading) && allows(&branch.terms)
        })
    };
    match (mover, step.tick) {
        (Mover::Light, 0 | 1) => rules.piece(tile).origin.0,
        (Mover::Traveller, 0) => rules.start.as_ref().map_or(Span::default(), |start| start.span),
        _ => rules.rows(mover, tile, heading).iter().find(makes).map_or(Span::default(), |row| row.origin.0),
    }
}

/// A whole HTML file.
pub fn document(puzzle: &Puzzle, views: &[String], omissions: &[String]) -> String {
    let omission = |reason: &String| format!("  <p class=\"omission\">Not shown: {}</p>\n", escaped(reason));
    let title = escaped(&super::title(puzzle));
    let spec: Vec<String> = puzzle.source.text.lines().map(|line| shown(&line.replace('\t', "  "))).collect();
    let shared = json!({
        "spec": spec,
        "inks": INKS,
        "strokes": art::strokes(),
        "backing": art::letter_backing(),
        "headings": Heading::NAMES,
        "deltas": std::array::from_fn::<_, 8, _>(|index| Heading::from_index(index).delta()),
    });
    // With no `<` in it, nothing in the data can end its element.
    let data = format!(r#"{{"shared":{shared},"views":[{}]}}"#, views.join(",")).replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        title = title,
        omissions = omissions.iter().map(omission).collect::<String>(),
        data = data,
        style = include_str!("page.css"),
        script = concat!(include_str!("replay.js"), include_str!("painter.js"), include_str!("controls.js")),
    )
}
