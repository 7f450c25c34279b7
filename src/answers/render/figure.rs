//! One configuration of a board, with all that is worth seeing on it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::glyph::{Form, Glyph, glyphs};
use super::subject::{self, Counted};
use super::trail::{Trail, emitting_tiles};
use super::{Window, counted, excerpt};
use crate::answers::solve::{Answer, Status, drawn_cell};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::language::rules::{Atom, Cases, Expr, Measure, Question, Row, TileId};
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

/// What a line of the legend explains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    /// Whatever stands on this cell.
    Cell(Place),
    Light,
    Traveller,
    Badge(Badge),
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
    /// Whether the pieces are those of a solution, and not just each cell's first option.
    is_settled: bool,
    /// The legend, beyond the pieces.
    keys: Vec<(Sample, String)>,
}

impl<'a> Figure<'a> {
    /// The figure of an answer. Each trail keeps up to `most_steps` of its steps.
    pub fn of(answer: &'a Answer, most_steps: usize) -> Result<Self> {
        Self::of_solution(answer, answer.outcome.winner.as_ref(), most_steps)
    }

    /// The figure of one of an answer's solutions, or else of its board as read.
    pub(super) fn of_solution(answer: &'a Answer, config: Option<&Config>, most_steps: usize) -> Result<Self> {
        let mut figure = Self::untraced(answer.problem, config, caption(answer));
        // A search that was stopped has no time left for tracing.
        if answer.status != Status::Stopped && (config.is_some() || !answer.problem.has_choices()) {
            figure.trace_light(most_steps)?;
            figure.trace_traveller(most_steps)?;
            figure.highlight_objective()?;
        }
        Ok(figure)
    }

    /// The pieces and the ends of a route, and nothing that moves.
    pub(super) fn untraced(problem: &'a Problem, config: Option<&Config>, caption: String) -> Self {
        let scene = config.map_or_else(|| problem.as_read(), |config| problem.scene(config));
        let starts = scene.start.place.map_or_else(|| problem.starts.places.clone(), |chosen| vec![chosen]);
        let mut figure = Self {
            scene,
            caption,
            glyphs: glyphs(problem, config.is_some()),
            badges: vec![0; problem.shape.place_count()],
            highlight: Highlight::Own,
            light: None,
            traveller: None,
            is_route: false,
            is_settled: config.is_some(),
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

    fn trace_light(&mut self, most_steps: usize) -> Result<()> {
        if emitting_tiles(&self.scene).next().is_some() {
            self.light = Some(Trail::light(&self.scene, most_steps)?);
            self.keys.push((Sample::Light, "light".to_owned()));
        }
        Ok(())
    }

    /// Shows the best route if the goal is about one and there is one, and else all that is reached.
    fn trace_traveller(&mut self, most_steps: usize) -> Result<()> {
        let Problem { goal, rules, .. } = self.scene.problem;
        if !subject::travels(goal) {
            return Ok(());
        }
        let route = subject::route(&self.scene)?;
        // Lines for a traveller that forks on open floor would be a mesh, not a picture.
        let ways = |row: &Row| row.branches[0].moves().count() + row.branches[0].jumps.len();
        let forks = |rows: &Vec<Row>| rows.iter().map(ways).sum::<usize>() > 1;
        if let Some(&last) = route.last() {
            (self.traveller, self.is_route) = (Some(Trail::route(&self.scene, route, most_steps)?), true);
            self.award(Badge::Finish, rules.finish.as_ref().map(|_| last.place), "finish");
            self.keys.push((Sample::Traveller, "best route".to_owned()));
        } else if !rules.moves.0.iter().any(forks) {
            self.traveller = Some(Trail::flood(&self.scene, most_steps)?);
            self.keys.push((Sample::Traveller, "traveller".to_owned()));
        } else if subject::counted_cells(&self.scene)?.is_none() {
            let visited = self.scene.marked(Measure::Visited)?.clone();
            self.highlight_cells(&visited, "visited");
        }
        Ok(())
    }

    fn highlight_objective(&mut self) -> Result<()> {
        let problem = self.scene.problem;
        let Some(Counted { condition, cells, span }) = subject::counted_cells(&self.scene)? else {
            return Ok(());
        };
        self.highlight = match condition {
            Expr::Atom(Atom::Measure(Measure::Lit)) => Highlight::Lit,
            Expr::Atom(Atom::Measure(Measure::Visited)) if self.traveller.is_some() && !self.is_route => {
                Highlight::Travelled
            }
            _ if cells.iter().all(|cell| self.glyph(cell).is_chosen) => Highlight::Chosen,
            _ => Highlight::Own,
        };
        self.highlight_cells(&cells, &excerpt(problem.puzzle.quote(span)));
        if self.highlight == Highlight::Chosen {
            self.keys.retain(|(sample, _)| *sample != Sample::Badge(Badge::Counted));
        }
        Ok(())
    }

    fn highlight_cells(&mut self, cells: &Plane, what: &str) {
        self.award(Badge::Counted, cells.iter(), &format!("{what}: {}", counted(cells.count(), "cell")));
    }

    pub fn shape(&self) -> Shape {
        self.scene.problem.shape
    }

    /// The puzzle's title, and the case if the input has several.
    pub fn title(&self) -> String {
        let Problem { puzzle, board, .. } = self.scene.problem;
        let title = super::title(puzzle);
        if matches!(puzzle.format.cases, Cases::One) { title } else { format!("{title}, case {}", board.case) }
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

    /// The place one step on, which from the rim there may not be.
    pub fn ahead(&self, place: Place, heading: Heading) -> Option<Place> {
        let ((row, col), (down, right)) = (self.shape().coordinates(place), heading.delta());
        self.shape().checked_place(row as i64 + down as i64, col as i64 + right as i64)
    }

    /// The first cell that holds a tile.
    pub fn cell_with(&self, tile: TileId) -> Option<Place> {
        memchr::memchr(tile, &self.scene.tiles).map(Place::from_index)
    }

    /// A line for each sort of piece but the floor, then for each trail and badge.
    pub fn legend(&self) -> Vec<(Sample, String)> {
        let mut tiles: Vec<TileId> = self.scene.present_tiles().collect();
        tiles.sort_by_key(|&tile| self.scene.problem.rules.tile(tile).symbol);
        let mut labels = FxHashSet::default();
        let is_new = |&cell: &Place| self.glyph(cell).form != Form::Floor && labels.insert(&self.glyph(cell).label);
        let line = |cell| {
            let Glyph { label, is_lettered, emits, .. } = self.glyph(cell);
            // A sample that is its symbol need not be told it again.
            let rest = label.strip_prefix(&format!("'{}' ", self.text(cell)));
            (Sample::Cell(cell), rest.filter(|_| *is_lettered && emits.is_empty()).unwrap_or(label).to_owned())
        };
        let pieces = tiles.into_iter().filter_map(|tile| self.cell_with(tile)).filter(is_new).map(line);
        pieces.chain(self.keys.iter().cloned()).collect()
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

fn caption(answer: &Answer) -> String {
    let (goal, value) = (answer.goal(), excerpt(&answer.value().unwrap_or_default()));
    let has_solution = answer.outcome.winner.is_some();
    match (answer.status, &answer.problem.goal.question) {
        (Status::Stopped, _) if has_solution => format!("{goal}: the best so far, unproven"),
        (Status::Stopped, _) => format!("{goal}: stopped"),
        (Status::NoSolution, _) => format!("{goal}: no solution"),
        (Status::Listed, _) => format!("{goal}: solution {value}"),
        (_, Question::Find) => format!("{goal}: solved"),
        (_, Question::Count | Question::FindAll) if has_solution && value != "1" => {
            format!("{goal} = {value}, of which this is one")
        }
        _ => format!("{goal} = {value}"),
    }
}
