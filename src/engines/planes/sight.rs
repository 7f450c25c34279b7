//! A function along lines of sight, on a board where nothing turns light.
//!
//! Where it can, one [`super::sight_sweep`] gives every line of a heading. Otherwise the lines of a batch step forward together.

use super::codes::heading_of;
use super::compile::Compiler;
use super::graph::{LaneTask, NodeId};
use super::pairs::{CellPairs, Inner};
use super::scope::{Scope, Standing};
use super::sight_sweep::sweep;
use super::source::{ByIdentity, PlaneSource};
use super::tile_sight::Sight;
use super::totals::{identity, result};
use super::{Attempt, Halt, NO_LANE};
use crate::base::geometry::{Heading, Headings};
use crate::base::topology::RowCol;
use crate::engines::cell_range::CellRange;
use crate::language::rules::{Aggregate, Behaviour, Expr, Facing, Fold, RIM, Range};
use crate::meaning::Scene;

/// Stands for `inward` among the codes of headings.
const INWARD: i64 = -1;

/// What becomes of a line that meets a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Unseen,
    /// The place is visited, and the line ends.
    Last,
    Through,
}

/// By tile.
pub fn passages(scene: &Scene, visits_rim: bool) -> Attempt<Vec<Passage>> {
    let rules = scene.problem.rules;
    let passage = |tile| match rules.piece(tile).behaviour {
        _ if tile == RIM && !visits_rim || tile != RIM && scene.counts[usize::from(tile)] == 0 => Ok(Passage::Unseen),
        Behaviour::Block => Ok(Passage::Unseen),
        Behaviour::Absorb => Ok(Passage::Last),
        Behaviour::Pass => Ok(Passage::Through),
        Behaviour::Table(_) => Err(NO_LANE.into()),
    };
    (0..scene.counts.len()).map(|tile| passage(tile as u8)).collect()
}

impl Compiler<'_> {
    pub fn over_sight(
        &mut self,
        aggregate: &Aggregate,
        facings: &[Facing],
        stop: &Expr,
        origin: &Scope,
        needed: NodeId,
    ) -> Attempt<NodeId> {
        let (passages, mut own) = self.lines(aggregate, facings, origin, needed)?;
        let headings = self.fixed_headings(&own[2..]);
        if let Some(headings) = headings.filter(|_| aggregate.each.is_none() && aggregate.fold != Fold::Distinct) {
            let sight = Sight { aggregate, stop, headings, passages: &passages };
            match self.over_tiles_in_sight(&sight, origin) {
                Err(Halt::Declined(_)) => {}
                swept => return swept,
            }
            if let Some(values) = sweep(self.scene, &sight, origin.standing == Standing::Cell)? {
                // Far off the board a source reads 0, which need not be the value over no cells.
                let values = self.plane(PlaneSource::Table(ByIdentity(values)), origin)?;
                let is_near =
                    if origin.standing == Standing::Anywhere { self.is_place(origin) } else { self.graph.constant(1) };
                return Ok(self.graph.only_if(is_near, values, result(aggregate.fold, identity(aggregate.fold))));
            }
        }

        if let Some(value) = self.over_parts(aggregate, origin, needed)? {
            return Ok(value);
        }

        let standing = if aggregate.visits_rim { Standing::Visited } else { Standing::Cell };
        let inner = self.inner(aggregate, &aggregate.among, stop, standing, origin, needed)?;
        let window = CellRange::of(&Expr::all_of(aggregate.unordered_conditions()));
        let window = window.filter(|_| !aggregate.visits_rim && self.is_safe(stop, origin));
        own.extend(
            window.iter().map(|window| self.edges(window, origin, needed)).next().transpose()?.into_iter().flatten(),
        );
        let (arguments, bounds) = (inner.arguments(&own), inner.bounds);
        let task = OverLines {
            inner,
            passages,
            facings: facings.len(),
            has_stop: *stop != Expr::FALSE,
            has_window: window.is_some(),
        };
        Ok(self.graph.task(task, needed, &arguments, bounds))
    }

    /// Whether a count along lines is 0, if the tiles alone tell.
    pub fn sees_none(&mut self, count: &Aggregate, origin: &Scope, needed: NodeId) -> Attempt<Option<NodeId>> {
        let (Range::Sight { headings, stop }, None) = (&count.range, &count.each) else { return Ok(None) };
        let aggregate = &Aggregate { fold: Fold::No, ..count.clone() };
        let swept = self.lines(count, headings, origin, needed).and_then(|(passages, own)| {
            let headings = self.fixed_headings(&own[2..]).ok_or(NO_LANE)?;
            self.over_tiles_in_sight(&Sight { aggregate, stop, headings, passages: &passages }, origin)
        });
        if let Err(Halt::Declined(_)) = swept { Ok(None) } else { swept.map(Some) }
    }

    /// What each tile does to a line. Then the row and the column of the origin, and the code of each facing.
    fn lines(
        &mut self,
        aggregate: &Aggregate,
        facings: &[Facing],
        origin: &Scope,
        needed: NodeId,
    ) -> Attempt<(Vec<Passage>, Vec<NodeId>)> {
        let problem = self.scene.problem;
        if problem.topology.wraps || problem.rules.things.iter().any(|thing| thing.piece.is_some()) {
            return Err(NO_LANE.into());
        }
        let passages = passages(self.scene, aggregate.visits_rim)?;
        let mut own = self.position(origin).to_vec();
        for facing in facings {
            own.push(match facing {
                Facing::Along(heading) => self.value(heading, origin, needed)?,
                Facing::Inward => self.graph.constant(INWARD),
            });
        }
        Ok((passages, own))
    }

    /// The headings that some codes stand for, if they are the same in every lane.
    fn fixed_headings(&self, codes: &[NodeId]) -> Option<Headings> {
        codes.iter().map(|&code| self.graph.as_constant(code).and_then(heading_of)).collect()
    }

    /// Whether a scope is within the frame of the board.
    fn is_place(&mut self, scope: &Scope) -> NodeId {
        let places = self.scene.problem.shape.place_count() as i64;
        let position = self.position(scope);
        let index = self.graph.node(super::graph::Op::Index, &position, super::bounds::Bounds::finite(0, places));
        self.graph.differs(index, places)
    }
}

/// Its own arguments are the row and the column of each origin, the code of each facing, and the edges of any window.
struct OverLines {
    inner: Inner,
    passages: Vec<Passage>,
    facings: usize,
    has_stop: bool,
    has_window: bool,
}

/// A line that is being followed, at the latest place that it has entered.
#[derive(Clone, Copy)]
struct SightLine {
    lane: usize,
    position: RowCol,
    heading: Heading,
}

impl SightLine {
    /// Whether it is past an edge of its lane's window, and will never come back.
    fn has_left(&self, edges: &[Vec<i64>]) -> bool {
        let (down, right) = self.heading.delta();
        let is_past = |axis: usize, place: i64, step: isize| {
            step <= 0 && place < edges[2 * axis][self.lane] || step >= 0 && place > edges[2 * axis + 1][self.lane]
        };
        is_past(0, self.position.0, down) || is_past(1, self.position.1, right)
    }
}

impl LaneTask for OverLines {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>> {
        let topology = scene.problem.topology;
        let longest = topology.shape.rows.max(topology.shape.cols) + 1;
        let mut pairs = CellPairs::new(
            &self.inner,
            scene,
            arguments,
            lanes,
            if self.has_stop { lanes } else { lanes * longest * 8 },
        )?;
        let mut taken = vec![Headings::NONE; lanes];
        for facing in &arguments[2..2 + self.facings] {
            // A corner has several headings `inward`, which take a round each.
            loop {
                let mut lines = Vec::new();
                for (lane, taken) in taken.iter_mut().enumerate() {
                    let position = (arguments[0][lane], arguments[1][lane]);
                    let headings = match facing[lane] {
                        INWARD => {
                            topology.place_at(position).map_or(Headings::NONE, |place| topology.shape.inward(place))
                        }
                        code => heading_of(code).into_iter().collect(),
                    };
                    lines.extend(headings.iter().find(|&heading| taken.insert(heading)).map(|heading| SightLine {
                        lane,
                        position,
                        heading,
                    }));
                }
                if lines.is_empty() {
                    break;
                }
                lines.retain(|line| {
                    topology.is_cell(line.position) || topology.is_cell(topology.ahead(line.position, line.heading))
                });
                self.follow(scene, lines, self.has_window.then(|| &arguments[2 + self.facings..]), &mut pairs)?;
            }
        }
        pairs.results()
    }
}

impl OverLines {
    fn follow(
        &self,
        scene: &Scene,
        mut lines: Vec<SightLine>,
        edges: Option<&[Vec<i64>]>,
        pairs: &mut CellPairs,
    ) -> Attempt<()> {
        let shape = scene.problem.shape;
        let passage = |line: &SightLine| {
            let place = shape.place(line.position.0 as usize, line.position.1 as usize);
            self.passages[usize::from(scene.tiles[place.index()])]
        };
        loop {
            lines.retain_mut(|line| {
                let (down, right) = line.heading.delta();
                line.position = (line.position.0 + down as i64, line.position.1 + right as i64);
                passage(line) != Passage::Unseen && !edges.is_some_and(|edges| line.has_left(edges))
            });
            if lines.is_empty() {
                return Ok(());
            }
            lines.iter().try_for_each(|line| pairs.push(line.lane, line.position, Some(line.heading)))?;
            let stops = self.has_stop.then(|| pairs.flush()).transpose()?;
            let mut pair = 0..;
            lines.retain(|line| {
                let is_stopped = pair.next().zip(stops).is_some_and(|(pair, stops)| stops.get(pair) == 1);
                !is_stopped && passage(line) == Passage::Through
            });
        }
    }
}
