//! One figure, as the viewer reads it. `viewer/types.d.ts` is the other side of these types.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::film::Film;
use super::lines::SpecLines;
use super::overlay::Overlay;
use super::replay::{Replay, TrailKind};
use super::{MOST_STEPS, shown};
use crate::answers::render::art::{self, Pen, Stamp};
use crate::answers::render::figure::{Badge, Figure, Highlight};
use crate::answers::render::legend::Sample;
use crate::answers::render::trail::Trail;
use crate::answers::render::{excerpt, optional, subject};
use crate::answers::solve::{Answer, Status};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Atom, Expr, Glyphs, Measure, RIM, TileId, Value};
use crate::meaning::things::Play;
use crate::meaning::{Config, Problem, Scene};

/// The traveller's place among a view's trails, and the first trail's among its planes.
const TRAVELLER: usize = 1;
const FIRST_TRAIL_PLANE: usize = 2;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    file: String,
    case: usize,
    goal: String,
    caption: String,
    rows: usize,
    cols: usize,
    /// A byte for each place, compressed: the tiles, the badges, and where each trail leaves.
    planes: [String; 4],
    /// By tile.
    pieces: Vec<Option<PieceView>>,
    /// By place, if a tile does not say what its cell's text is.
    words: Option<Vec<String>>,
    /// By place, what its piece costs, unless that is nothing.
    prices: BTreeMap<u32, i64>,
    overlay: Overlay,
    /// If the spec has things.
    film: Option<Film>,
    badges: [(u8, Vec<Stamp>); 4],
    /// Which trail the highlight follows as it is played, if it follows one.
    highlight_follows: Option<usize>,
    /// The light's, and the traveller's.
    trails: [Option<Replay>; 2],
    legend: Vec<LegendKey>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PieceView {
    /// What it is called, after the cell's text if `is_called_by_text`.
    label: String,
    is_called_by_text: bool,
    text: String,
    stamps: Vec<Stamp>,
    lettering: Option<(Pen, usize)>,
    blocks: bool,
    has_arrows: bool,
    /// The lines of the spec that declare it.
    lines: Vec<usize>,
}

#[derive(Serialize)]
struct LegendKey {
    label: String,
    stamps: Vec<Stamp>,
    /// The cell whose text it shows.
    cell: Option<u32>,
    /// The badge that it explains.
    badge: Option<u8>,
}

impl View {
    /// One of the figures of an answer.
    pub fn of_answer(answer: &Answer, figure: &Figure) -> Result<Self> {
        let mut view = Self::of_figure(figure);
        if answer.open_cells.is_some() {
            return Ok(Self { film: first_state(&figure.scene), ..view });
        }
        if let Some(caption) = fallback_caption(answer) {
            view.caption = shown(&caption);
        }
        if answer.outcome.winner.is_some() {
            view.prices = prices(&figure.scene);
        }
        if answer.problem.rules.actions.is_some() && figure.is_traced {
            view.film = optional(Film::of_route(&figure.scene, answer.plan))?.or_else(|| first_state(&figure.scene));
            return Ok(view);
        }
        view.film = first_state(&figure.scene);
        let course = if figure.is_route { TrailKind::Route } else { TrailKind::EveryMove };
        view.trails =
            [view.replay(figure, &figure.light, TrailKind::Light)?, view.replay(figure, &figure.traveller, course)?];
        if figure.is_traced && figure.traveller.is_none() && subject::travels(answer.problem.goal) {
            optional(view.add_cheapest_ways(figure))?;
        }
        Ok(view)
    }

    fn replay(&self, figure: &Figure, trail: &Option<Trail>, course: TrailKind) -> Result<Option<Replay>> {
        let Some(trail) = trail else { return Ok(None) };
        optional(Replay::new(&figure.scene, trail, course, &self.prices))
    }

    /// A still picture shows only which cells a traveller that forks can reach. Here there is room to show how.
    fn add_cheapest_ways(&mut self, figure: &Figure) -> Result<()> {
        let ways = Trail::cheapest_ways(&figure.scene, MOST_STEPS)?;
        self.trails[TRAVELLER] = Some(Replay::new(&figure.scene, &ways, TrailKind::CheapestWays, &self.prices)?);
        if figure.printed.is_none() {
            self.planes[FIRST_TRAIL_PLANE + TRAVELLER] = leaves(Some(&ways));
            self.legend.push(LegendKey::new(figure, Sample::Traveller, "the cheapest way to each cell"));
        }
        let counted = subject::counted_cells(&figure.scene)?;
        if counted.is_none_or(|counted| counted.condition == Expr::Atom(Atom::Measure(Measure::Visited))) {
            self.highlight_follows = Some(TRAVELLER);
        }
        Ok(())
    }

    /// A board as it was read, before anything is solved.
    pub fn of_board(problem: &Problem) -> Self {
        let figure = Figure::untraced(problem, None, "not solved".to_owned());
        Self { film: first_state(&figure.scene), ..Self::of_figure(&figure) }
    }

    /// The moves that a player has made.
    pub fn of_moves(problem: &Problem, config: &Config, plays: &[Play], caption: String) -> Result<Self> {
        let figure = Figure::untraced(problem, Some(config), caption);
        Ok(Self { film: Some(Film::of_moves(&figure.scene, plays)?), ..Self::of_figure(&figure) })
    }

    /// All but what moves.
    fn of_figure(figure: &Figure) -> Self {
        let (scene, problem, shape) = (&figure.scene, figure.scene.problem, figure.shape());
        let lines = SpecLines::new(problem);
        let words = || (0..shape.place_count()).map(|index| shown(&figure.text(Place::from_index(index))));
        let piece = |tile| PieceView::new(figure, tile as TileId, &lines);
        // The figure's light and its highlight are those of the first state only.
        let is_still = problem.rules.actions.is_none();
        let [light, traveller] = [&figure.light, &figure.traveller].map(|trail| trail.as_ref().filter(|_| is_still));
        let lasting = if is_still { u8::MAX } else { !(Badge::Counted as u8) };
        let badges: Vec<u8> = figure.badges.iter().map(|bits| bits & lasting).collect();
        let key = |(sample, label): (Sample, String)| match sample {
            Sample::Light | Sample::Badge(Badge::Counted) if !is_still => None,
            Sample::Thing(_) => None,
            _ => Some(LegendKey::new(figure, sample, &label)),
        };
        Self {
            file: shown(&problem.board.file),
            case: problem.board.case,
            goal: shown(&problem.goal.name),
            caption: shown(&figure.caption),
            rows: shape.rows,
            cols: shape.cols,
            planes: [packed(&scene.tiles), packed(&badges), leaves(light), leaves(traveller)],
            pieces: (0..problem.rules.tiles.len()).map(piece).collect(),
            words: problem.puzzle.legend.has_wide_symbol().then(|| words().collect()),
            prices: BTreeMap::new(),
            overlay: Overlay::of(figure),
            film: None,
            badges: Badge::ALL.map(|badge| (badge as u8, art::badge(badge, figure.highlight))),
            highlight_follows: [Highlight::Lit, Highlight::Travelled].iter().position(|&one| one == figure.highlight),
            trails: [None, None],
            legend: figure.legend().into_iter().filter_map(key).collect(),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string or a number")
    }
}

impl PieceView {
    /// `None` if no cell holds the tile.
    fn new(figure: &Figure, tile: TileId, lines: &SpecLines) -> Option<Self> {
        let Problem { puzzle, rules, .. } = figure.scene.problem;
        let (cell, rule) = (figure.cell_with(tile)?, rules.piece(tile));
        let (glyph, symbol) = (figure.glyph(cell), &puzzle.legend.symbols[usize::from(rules.tile(tile).symbol)]);
        // The legend calls a door `'A'..'F' door`, but one cell holds only `'B' door`.
        let kind = glyph.label.strip_prefix(&excerpt(puzzle.quote(symbol.span)));
        let (label, is_called_by_text) = match (kind, &symbol.text) {
            _ if tile == RIM => ("the rim".to_owned(), false),
            (Some(kind), Glyphs::One(text)) => (format!("'{text}'{kind}"), false),
            (Some(kind), _) => (kind.trim_start().to_owned(), true),
            (None, _) => (glyph.label.clone(), false),
        };
        Some(Self {
            label: shown(&label),
            is_called_by_text,
            text: shown(&figure.text(cell)),
            stamps: if tile == RIM { Vec::new() } else { art::piece(glyph) },
            lettering: art::lettering(glyph).filter(|_| tile != RIM),
            blocks: rule.blocks(),
            has_arrows: glyph.has_arrows(),
            lines: lines.of_all([symbol.span, lines.piece(tile)]),
        })
    }
}

impl LegendKey {
    fn new(figure: &Figure, sample: Sample, label: &str) -> Self {
        let (stamps, cell) = art::sample(figure, sample);
        let badge = if let Sample::Badge(badge) = sample { Some(badge as u8) } else { None };
        Self { label: shown(label), stamps, cell: cell.map(|cell| cell.0), badge }
    }
}

/// `None` if there are no things, or the value of one is in error. Solving reports that.
fn first_state(scene: &Scene) -> Option<Film> {
    (!scene.problem.rules.things.is_empty()).then(|| Film::of_moves(scene, &[]).ok())?
}

/// What the command prints in place of an answer, if the goal's `else` gave that.
fn fallback_caption(answer: &Answer) -> Option<String> {
    let reason = match (answer.status, &answer.outcome.answer) {
        (Status::NoSolution, _) => ", with no solution",
        (Status::Solved, Some(Value::Infinite)) => "",
        _ => return None,
    };
    answer.problem.goal.fallback.as_ref().map(|_| format!("{} = {}{reason}", answer.goal(), excerpt(answer.text())))
}

fn prices(scene: &Scene) -> BTreeMap<u32, i64> {
    let price = |cell: Place| {
        let written = Some(&scene.problem.rules.piece(scene.tiles[cell.index()]).price);
        let price = scene.value_at(written.filter(|price| **price != Expr::ZERO)?, scene.at(cell)).ok()?.to_int()?;
        (price != 0).then_some((cell.0, price))
    };
    scene.problem.shape.cells().filter_map(price).collect()
}

fn leaves(trail: Option<&Trail>) -> String {
    packed(&trail.iter().flat_map(|trail| &trail.leaves).map(|headings| headings.0).collect::<Vec<_>>())
}

fn packed(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1))
}
