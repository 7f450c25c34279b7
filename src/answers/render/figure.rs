//! One configuration of a board, with all that is worth seeing on it.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::borders::Borders;
use super::glyph::{Glyph, glyphs};
use super::legend::{self, Sample};
use super::pencil::{self, Pencil};
use super::trail::Trail;
use super::wash::Wash;
use super::{Window, ground, subject};
use crate::answers::solve::{Answer, Status, drawn_cell};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::language::rules::{Expr, TileId, Value};
use crate::meaning::things::{Situation, Track};
use crate::meaning::{Config, Problem, Scene};

/// More finishes than this would clutter a figure, so only the one that is reached is marked.
const MOST_FINISHES: usize = 16;

/// Something that a figure says of a place. Each is a bit of [`Figure::badges`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    Counted = 1,
    Start = 2,
    Finish = 4,
    Flagged = 8,
}

impl Badge {
    pub const ALL: [Self; 4] = [Self::Counted, Self::Start, Self::Finish, Self::Flagged];
}

/// What the highlighted cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// Just those that the light's lines pass.
    Lit,
    /// Just those that the traveller's lines pass.
    Travelled,
    /// Chosen pieces, which stand out already.
    Chosen,
    /// Cells that nothing else would tell apart.
    Own,
}

pub struct Figure<'a> {
    pub scene: Scene<'a>,
    /// The goal and what it came to.
    pub caption: String,
    /// By tile.
    pub glyphs: Vec<Glyph>,
    /// By place, a bit for each [`Badge`].
    pub badges: Vec<u8>,
    pub highlight: Highlight,
    pub light: Option<Trail>,
    pub traveller: Option<Trail>,
    /// Whether the traveller's trail is one route, and not everywhere that it can go.
    pub is_route: bool,
    pub pencil: Option<Pencil>,
    pub borders: Borders,
    pub wash: Option<Wash>,
    /// By field, the heading in which its clues look.
    pub aims: Vec<Option<Heading>>,
    /// The E of a `{board: E}`, if there is a solution to evaluate it in.
    pub printed: Option<&'a Expr>,
    pub things: Option<Arc<Situation>>,
    /// The ways by which the things came to be where they are.
    pub tracks: Vec<Track>,
    /// Where the things end, and what to call that state. This figure is then of the first.
    pub sequel: Option<(Box<Self>, String)>,
    /// In a figure of what is forced, the cells in which the solutions differ.
    pub(super) open: Option<&'a Plane>,
    /// Sentences to go under the board.
    pub notes: Vec<String>,
    /// Whether it is the puzzle as it is set, for someone to solve.
    pub is_blank: bool,
    /// Whether the pieces are those of a solution, and not just each cell's first option.
    pub(super) is_settled: bool,
    /// Whether what happens on the board has been worked out.
    pub is_traced: bool,
    /// The legend, beyond the pieces.
    pub(super) keys: Vec<(Sample, String)>,
}

impl<'a> Figure<'a> {
    /// The figure of an answer. Each trail keeps up to `most_steps` of its steps.
    pub fn of(answer: &'a Answer, most_steps: usize) -> Result<Self> {
        Self::of_solution(answer, answer.outcome.winner.as_ref(), most_steps)
    }

    /// The figure of one of an answer's solutions, or else of its board as read.
    pub(super) fn of_solution(answer: &'a Answer, config: Option<&Config>, most_steps: usize) -> Result<Self> {
        let mut figure = Self::untraced(answer.problem, config, legend::caption(answer));
        // A search that was stopped has no time left for tracing.
        if answer.status != Status::Stopped && (config.is_some() || !answer.problem.has_choices()) {
            let has_answer = !matches!(answer.outcome.answer, None | Some(Value::Infinite));
            figure.printed = subject::printed_cells(answer.problem.goal).filter(|_| has_answer);
            figure.trace(config, most_steps)?;
        }
        Ok(figure)
    }

    /// The pieces and the ends of a route, and nothing that moves.
    pub(super) fn untraced(problem: &'a Problem, config: Option<&Config>, caption: String) -> Self {
        let scene = config.map_or_else(|| problem.as_read(), |config| problem.scene(config));
        Self::of_scene(scene, config.is_some(), false, caption)
    }

    pub(super) fn blank(problem: &'a Problem) -> Self {
        Self::of_scene(problem.as_read(), false, true, String::new())
    }

    pub(super) fn of_scene(scene: Scene<'a>, is_settled: bool, is_blank: bool, caption: String) -> Self {
        let problem = scene.problem;
        let starts = scene.start.place.map_or_else(|| problem.starts.places.clone(), |chosen| vec![chosen]);
        let (mut glyphs, mut borders) = (glyphs(problem, is_settled), Borders::default());
        ground::restyle(&scene, &mut glyphs);
        // If time has run out, or a thing's value is in error, the board is drawn without what that would give.
        let pencil =
            Pencil::suits(problem, is_blank).then(|| Pencil::read(&scene, is_settled, &mut glyphs, &mut borders).ok());
        let things = (!problem.rules.things.is_empty()).then(|| scene.situation().ok().cloned()).flatten();
        let mut figure = Self {
            scene,
            caption,
            glyphs,
            badges: vec![0; problem.shape.place_count()],
            highlight: Highlight::Own,
            light: None,
            traveller: None,
            is_route: false,
            notes: legend::header_values(problem).filter(|_| pencil.is_some()).into_iter().collect(),
            pencil: pencil.flatten(),
            borders,
            wash: None,
            aims: pencil::aims(problem),
            printed: None,
            things,
            tracks: Vec::new(),
            sequel: None,
            open: None,
            is_blank,
            is_settled,
            is_traced: false,
            keys: Vec::new(),
        };
        figure.award(Badge::Start, starts, "start");
        let finishes = problem.finishes.iter().filter(|ends| ends.places.len() <= MOST_FINISHES);
        figure.award(Badge::Finish, finishes.flat_map(|ends| ends.places.iter().copied()), "finish");
        figure
    }

    /// Gives places a badge, and the legend a line for it.
    pub(super) fn award(&mut self, badge: Badge, places: impl IntoIterator<Item = Place>, label: &str) {
        let awarded = places.into_iter().map(|place| self.badges[place.index()] |= badge as u8).count();
        if awarded > 0 && self.label(badge).is_none() {
            self.keys.push((Sample::Badge(badge), label.to_owned()));
        }
    }

    /// What the legend calls a badge, if it has a line for it.
    pub fn label(&self, badge: Badge) -> Option<&str> {
        self.keys.iter().find(|(sample, _)| *sample == Sample::Badge(badge)).map(|(_, label)| label.as_str())
    }

    pub fn shape(&self) -> Shape {
        self.scene.problem.shape
    }

    /// The puzzle's title, and the case if the input has several.
    pub fn title(&self) -> String {
        let Problem { puzzle, board, .. } = self.scene.problem;
        let title = super::title(puzzle);
        if puzzle.format.has_cases() { format!("{title}, case {}", board.case) } else { title }
    }

    pub fn glyph(&self, place: Place) -> &Glyph {
        &self.glyphs[usize::from(self.scene.tiles[place.index()])]
    }

    /// A cell as `{board}` draws it.
    pub fn text(&self, place: Place) -> Cow<'a, str> {
        let problem = self.scene.problem;
        match self.is_settled {
            true => drawn_cell(problem, place, self.scene.tiles[place.index()]),
            false => problem.board.text(&problem.puzzle.legend, place),
        }
    }

    pub fn has(&self, badge: Badge, place: Place) -> bool {
        self.badges[place.index()] & badge as u8 != 0
    }

    pub fn trails(&self) -> impl Iterator<Item = &Trail> {
        self.light.iter().chain(&self.traveller)
    }

    /// Whether light or the traveller leaves a place, by a step or a jump.
    pub fn is_crossed(&self, place: Place) -> bool {
        let jumps = |trail: &Trail| trail.jumps.range((place, Place(0))..).next().is_some_and(|jump| jump.0 == place);
        self.trails().any(|trail| !trail.leaves[place.index()].is_empty() || jumps(trail))
    }

    /// The place one step on, which from the rim there may not be.
    pub fn ahead(&self, place: Place, heading: Heading) -> Option<Place> {
        let topology = self.scene.problem.topology;
        let (row, col) = topology.ahead(topology.position(place), heading);
        self.shape().checked_place(row, col).filter(|_| !topology.wraps || self.shape().is_cell(place))
    }

    /// This figure and its sequel, each with what it is of if there are two.
    pub fn frames(&self) -> Vec<(&Self, &str)> {
        match &self.sequel {
            Some((last, ending)) => vec![(self, "first state"), (last, ending)],
            None => vec![(self, "")],
        }
    }

    /// Whether rows and columns are numbered. Round a pencil puzzle the numbers would pass for clues, so it has
    /// them only where its cells are spoken of.
    pub fn has_rulers(&self, window: &Window) -> bool {
        self.pencil.is_none() || self.label(Badge::Flagged).is_some() || window.describe(self.shape()).is_some()
    }

    /// The first cell that holds a tile.
    pub fn cell_with(&self, tile: TileId) -> Option<Place> {
        memchr::memchr(tile, &self.scene.tiles).map(Place::from_index)
    }

    /// A window with the rim on each side where it reaches the edge and something happens there.
    pub fn with_rim(&self, Window { rows, cols }: &Window) -> Window {
        let shape = self.shape();
        let is_used = |row, col| {
            let place = shape.place(row, col);
            let arrives = |heading: Heading, trail: &Trail| {
                self.ahead(place, heading.opposite()).is_some_and(|from| trail.leaves[from.index()].contains(heading))
            };
            let mut compass = self.scene.problem.puzzle.compass.iter();
            self.badges[place.index()] != 0
                || compass.any(|heading| self.traveller.iter().any(|one| arrives(heading, one)))
        };
        let widen = |range: &RangeInclusive<usize>, size, is_used: &dyn Fn(usize) -> bool| {
            let (first, last) = (*range.start(), *range.end());
            first - usize::from(first == 1 && is_used(0))..=last + usize::from(last == size && is_used(size + 1))
        };
        let around = |range: &RangeInclusive<usize>| range.start() - 1..=range.end() + 1;
        Window {
            rows: widen(rows, shape.rows, &|row| around(cols).any(|col| is_used(row, col))),
            cols: widen(cols, shape.cols, &|col| around(rows).any(|row| is_used(row, col))),
        }
    }
}
