//! Where the compiler stands: what [`crate::meaning::At`] is to the reference evaluator, for all lanes at once.

use std::rc::Rc;

use super::bounds::Bounds;
use super::codes::{NOTHING, heading_code};
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::source::PlaneSource;
use crate::base::geometry::Heading;
use crate::language::rules::Arithmetic;

#[derive(Clone)]
pub struct Scope {
    pub spot: Whereabouts,
    pub standing: Standing,
    /// The code of the heading by which the place was reached.
    pub heading: NodeId,
    /// The step that leads here from the enclosing cell, if it is the same in every lane.
    pub step: Option<Heading>,
    pub outer: Option<Rc<Scope>>,
}

#[derive(Clone, Copy)]
pub enum Whereabouts {
    /// So far down and right from each cell of a stretch, which makes reading a source a plain copy.
    Offset([i64; 2]),
    /// A row and a column. They have been brought onto the board, if that wraps.
    Computed([NodeId; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// On a cell, in every lane that is needed.
    Cell,
    /// On a cell or the rim, which shows its own `value`.
    Visited,
    /// Wherever a step or a pair led.
    Anywhere,
}

impl Scope {
    /// A place that this one encloses.
    pub fn enclose(&self, inner: Self) -> Self {
        Self { outer: Some(Rc::new(self.clone())), ..inner }
    }
}

impl Compiler<'_> {
    /// The cells of a stretch.
    pub fn stretch_scope(&mut self) -> Scope {
        let heading = self.graph.constant(NOTHING);
        Scope { spot: Whereabouts::Offset([0, 0]), standing: Standing::Cell, heading, step: None, outer: None }
    }

    /// The places whose rows and columns are the inputs from `first` on. Their headings are the next, if they have any.
    pub fn input_scope(&mut self, first: usize, standing: Standing, has_heading: bool) -> Scope {
        let shape = self.scene.problem.shape;
        let mut input = |index, high: usize| {
            self.graph.node(Op::Input { depth: self.depth, index }, &[], Bounds::finite(0, high as i64))
        };
        let spot = Whereabouts::Computed([input(first, shape.rows + 1), input(first + 1, shape.cols + 1)]);
        let heading = if has_heading { input(first + 2, 8) } else { self.graph.constant(NOTHING) };
        Scope { spot, standing, heading, step: None, outer: None }
    }

    /// One step from a scope, which encloses it.
    pub fn step(&mut self, from: &Scope, heading: Heading, standing: Standing) -> Scope {
        let (down, right) = heading.delta();
        Scope { step: Some(heading), ..self.shifted(from, [down as i64, right as i64], heading, standing) }
    }

    /// So many rows down and columns right of a scope, which encloses it.
    pub fn shifted(&mut self, from: &Scope, [down, right]: [i64; 2], heading: Heading, standing: Standing) -> Scope {
        let spot = match from.spot {
            Whereabouts::Offset([rows, cols]) => Whereabouts::Offset([rows + down, cols + right]),
            Whereabouts::Computed([row, col]) => {
                let position = [self.graph.plus(row, down), self.graph.plus(col, right)];
                Whereabouts::Computed(self.wrapped(position))
            }
        };
        let standing = if self.scene.problem.topology.wraps { Standing::Cell } else { standing };
        from.enclose(Scope {
            spot,
            standing,
            heading: self.graph.constant(heading_code(heading)),
            step: None,
            outer: None,
        })
    }

    /// The row and the column must be finite.
    pub fn wrapped(&mut self, [row, col]: [NodeId; 2]) -> [NodeId; 2] {
        let topology = self.scene.problem.topology;
        [(row, topology.shape.rows), (col, topology.shape.cols)].map(|(number, size)| {
            if !topology.wraps {
                return number;
            }
            let from_zero = self.graph.plus(number, -1);
            let within = self.graph.with_constant(from_zero, Arithmetic::Remainder, size as i64);
            self.graph.plus(within, 1)
        })
    }

    /// The row and the column of a scope.
    pub fn position(&mut self, scope: &Scope) -> [NodeId; 2] {
        let shape = self.scene.problem.shape;
        match scope.spot {
            Whereabouts::Computed(position) => position,
            Whereabouts::Offset([down, right]) => {
                let row = self.graph.node(Op::Row, &[], Bounds::finite(1, shape.rows as i64));
                let col = self.graph.node(Op::Col, &[], Bounds::finite(1, shape.cols as i64));
                let position = [self.graph.plus(row, down), self.graph.plus(col, right)];
                if [down, right] == [0, 0] { position } else { self.wrapped(position) }
            }
        }
    }

    /// What a source that is by place holds at a scope.
    pub fn read(&mut self, source: PlaneSource, bounds: Bounds, scope: &Scope) -> NodeId {
        match scope.spot {
            Whereabouts::Offset(offset) => {
                let source = self.graph.source(source);
                self.graph.node(Op::Load(source, offset), &[], bounds)
            }
            Whereabouts::Computed(position)
                if let Some((given, at, value)) = &self.given
                    && (given, at) == (&source, &position) =>
            {
                *value
            }
            Whereabouts::Computed(position) => {
                let places = Bounds::finite(0, self.scene.problem.shape.place_count() as i64);
                let index = self.graph.node(Op::Index, &position, places);
                self.graph.gather(source, index, bounds)
            }
        }
    }

    pub fn tile(&mut self, scope: &Scope) -> NodeId {
        let highest = self.scene.present_tiles().last().unwrap_or(0);
        self.read(PlaneSource::Tiles, Bounds::finite(0, highest.into()), scope)
    }

    pub fn is_cell(&mut self, scope: &Scope) -> NodeId {
        if scope.standing == Standing::Cell {
            return self.graph.constant(1);
        }
        let tile = self.tile(scope);
        self.graph.differs(tile, 0)
    }
}
