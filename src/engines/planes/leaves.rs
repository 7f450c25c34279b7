//! What a cell holds, as lanes: its tile, its fields and its measures.

use super::bounds::{Bounds, INFINITE};
use super::codes::{SYMBOLS, encode};
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::lanes::{Lane, Width};
use super::scope::{Scope, Standing, Whereabouts};
use super::source::{ByIdentity, PlaneSlice, PlaneSource};
use super::{Attempt, NO_LANE};
use crate::base::bits::{ByteSet, accelerated};
use crate::base::topology::Topology;
use crate::language::rules::{
    Arithmetic, Atom, Connected, Expr, FieldSort, Glyphs, Needs, RIM, ReadField, ThingAtom, TileId,
};
use crate::meaning::At;

impl Compiler<'_> {
    /// An expression that reads nothing but the tile, evaluated once for each.
    pub fn by_tile(&mut self, expr: &Expr, needs: Needs, scope: &Scope) -> Option<NodeId> {
        let is_value = &mut |atom| matches!(atom, Atom::Value { .. });
        if !needs.within(Needs::TILE | Needs::PIECES | Needs::HEADER)
            || scope.standing == Standing::Visited && expr.any_atom(is_value)
        {
            return None;
        }
        let scene = self.scene;
        let code = |tile| {
            let off_board = (tile == RIM).then_some((Topology::FAR, Topology::FAR));
            encode(scene, &scene.value_at(expr, At { off_board, ..At::tile(tile) }).ok()?).ok()
        };
        self.tile_table(scope, code)
    }

    /// A number for each tile that a scope may stand on.
    fn tile_table(&mut self, scope: &Scope, number: impl Fn(TileId) -> Option<i64>) -> Option<NodeId> {
        let cells: Vec<(TileId, i64)> =
            self.scene.present_tiles().map(|tile| Some((tile, number(tile)?))).collect::<Option<_>>()?;
        let off_board = if scope.standing == Standing::Cell { cells[0].1 } else { number(RIM)? };
        let (tile, is_cell) = (self.tile(scope), self.is_cell(scope));
        let bounds = Bounds::of(cells.iter().map(|&(_, number)| number));
        let shift = |&(tile, number): &(TileId, i64)| {
            number.checked_sub(tile.into()).filter(|_| bounds.width() < Width::Long && number != INFINITE)
        };
        let is_shuffled =
            self.graph.bounds(tile).high < 32 && bounds.union(Bounds::of([off_board])).width() == Width::Byte;

        let on_cells = if cells.iter().all(|&(_, number)| number == cells[0].1) {
            self.graph.constant(cells[0].1)
        } else if let Some(by) = shift(&cells[0]).filter(|&by| cells.iter().all(|cell| shift(cell) == Some(by)))
            // A condition must stay 0 or 1 in every lane. Off the board, one shuffle beats a sum and a choice.
            && bounds != Bounds::CONDITION
            && (scope.standing == Standing::Cell || off_board == by || !is_shuffled)
        {
            let shifted = self.graph.plus(tile, by);
            if off_board == by {
                return Some(shifted);
            }
            shifted
        } else {
            let mut table = vec![off_board; usize::from(cells[cells.len() - 1].0) + 1];
            cells.iter().for_each(|&(tile, number)| table[usize::from(tile)] = number);
            return Some(self.look_up(table, tile));
        };
        Some(self.graph.only_if(is_cell, on_cells, off_board))
    }

    pub fn holds_one_of(&mut self, tiles: &ByteSet, scope: &Scope) -> NodeId {
        let tile = self.tile(scope);
        self.look_up((0..=TileId::MAX).map(|tile| tiles.contains(tile).into()).collect(), tile)
    }

    /// An item of a table that has one for every index that may be given.
    pub fn look_up(&mut self, table: Vec<i64>, index: NodeId) -> NodeId {
        let Bounds { low, high, may_be_infinite } = self.graph.bounds(index);
        let possible = table.get(low as usize..=high as usize).filter(|_| !may_be_infinite);
        if let Some(&[only]) = possible {
            return self.graph.constant(only);
        }
        let bounds = possible
            .map_or_else(|| Bounds::of(table.iter().copied().chain([0])), |items| Bounds::of(items.iter().copied()));
        if possible.is_some() && high < 32 && bounds.width() == Width::Byte {
            let item = |index| table.get(index).map_or(0, |&item| i8::narrow(item) as u8);
            return self.graph.node(Op::Shuffle(std::array::from_fn(item)), &[index], bounds);
        }
        self.graph.gather(PlaneSource::Table(ByIdentity::new(table)), index, bounds)
    }

    /// A source that is by place, with the bounds that its items show.
    pub fn plane(&mut self, source: PlaneSource, scope: &Scope) -> Attempt<NodeId> {
        let bounds = match self.known_bounds.get(&source) {
            Some(&known) => known,
            None => match source.view(self.scene)? {
                PlaneSlice::Bits(_) => Bounds::CONDITION,
                PlaneSlice::Shorts(shorts) => {
                    Bounds::finite(0, accelerated(|| shorts.iter().copied().fold(0, u16::max)).into())
                }
                PlaneSlice::Words(words) => {
                    Bounds::finite(0, accelerated(|| words.iter().copied().fold(0, u32::max)).into())
                }
                PlaneSlice::Longs(longs) => Bounds::of(longs.iter().copied().chain([0])),
                PlaneSlice::Bytes(_)
                | PlaneSlice::Regions(..)
                | PlaneSlice::Steps(_)
                | PlaneSlice::Sight(..)
                | PlaneSlice::Map(_) => {
                    return Err(NO_LANE.into());
                }
            },
        };
        self.known_bounds.insert(source.clone(), bounds);
        Ok(self.read(source, bounds, scope))
    }

    /// A number that is stored plus one, with 0 where it is `missing`.
    pub fn unstored(&mut self, stored: NodeId, missing: i64) -> NodeId {
        let (is_had, number) = (self.graph.differs(stored, 0), self.graph.plus(stored, -1));
        let zero = self.graph.constant(0);
        let number = self.graph.extreme(Op::Max, number, zero);
        if missing == 0 { number } else { self.graph.only_if(is_had, number, missing) }
    }

    pub fn atom(&mut self, atom: Atom, scope: &Scope) -> Attempt<NodeId> {
        Ok(match atom {
            Atom::Row => self.position(scope)[0],
            Atom::Col => self.position(scope)[1],
            Atom::Heading => scope.heading,
            Atom::Adjacent => self.adjacent(scope)?,
            Atom::Value { by_place: true } if scope.standing != Standing::Visited => self.wide_value(scope)?,
            Atom::Symbol { by_place: true } => {
                let rules = self.scene.problem.rules;
                let symbol = self.tile_table(scope, |tile| Some(rules.tile(tile).symbol.into())).ok_or(NO_LANE)?;
                self.with_offset(symbol, SYMBOLS, scope)?
            }
            Atom::Measure(measure) if measure.is_set_of_cells() => self.plane(PlaneSource::Atom(atom), scope)?,
            Atom::Measure(_) => {
                let (stored, is_cell) = (self.plane(PlaneSource::Atom(atom), scope)?, self.is_cell(scope));
                let stored = self.graph.only_if(is_cell, stored, 0);
                self.unstored(stored, INFINITE)
            }
            // A heading is stored as its index plus one, which is its code.
            Atom::Field(ReadField { sort: FieldSort::Heading, .. }) => self.plane(PlaneSource::Atom(atom), scope)?,
            Atom::Chosen(_) | Atom::Field(ReadField { sort: FieldSort::Number, .. }) => {
                let stored = self.plane(PlaneSource::Atom(atom), scope)?;
                self.unstored(stored, 0)
            }
            Atom::Link(_) => {
                let back = scope.step.ok_or(NO_LANE)?.opposite();
                let stored = self.plane(PlaneSource::Atom(atom), scope)?;
                let links = self.unstored(stored, 0);
                // Two cells that are diagonal neighbours share a side too, on a narrow board that wraps.
                let topology = self.scene.problem.topology;
                if topology.distinct_headings() != topology.compass {
                    return Err(NO_LANE.into());
                }
                self.look_up((0..256).map(|links| links >> back.index() & 1).collect(), links)
            }
            _ => return Err(NO_LANE.into()),
        })
    }

    /// Whether a place has something that can be missing.
    pub fn has(&mut self, inner: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let stored = match inner {
            Expr::Atom(Atom::Thing(ThingAtom::Value(things, _))) => return self.is_there(*things, scope),
            Expr::Atom(atom) => self.plane(PlaneSource::Atom(*atom), scope)?,
            Expr::Connection(region)
                if region.kind == Connected::Region && matches!(scope.spot, Whereabouts::Offset(_)) =>
            {
                return self.has_region(region, scope);
            }
            Expr::Connection(connection) => self.connection(connection, scope)?,
            Expr::Elsewhere(elsewhere) => {
                let there = self.locate(elsewhere, scope, needed)?;
                return self.has(&elsewhere.inner, &there, needed);
            }
            _ => return Err(NO_LANE.into()),
        };
        Ok(self.graph.differs(stored, 0))
    }

    fn adjacent(&mut self, scope: &Scope) -> Attempt<NodeId> {
        let outer = scope.outer.as_deref().ok_or(NO_LANE)?;
        let (here, centre) = (self.position(scope), self.position(outer));
        if here.iter().chain(&centre).any(|&number| self.graph.bounds(number).may_be_infinite) {
            return Err(NO_LANE.into());
        }
        let mut is_adjacent = self.graph.constant(scope.step.is_some().into());
        for heading in self.scene.problem.topology.compass.iter().filter(|_| scope.step.is_none()) {
            let neighbour = self.step(outer, heading, Standing::Anywhere);
            let [row, col] = self.position(&neighbour);
            let (same_row, same_col) = (self.graph.equal(row, here[0]), self.graph.equal(col, here[1]));
            let is_here = self.graph.and(same_row, same_col);
            is_adjacent = self.graph.or(is_adjacent, is_here);
        }
        Ok(is_adjacent)
    }

    /// The `value` of a cell whose symbol may be a whole range of numbers.
    fn wide_value(&mut self, scope: &Scope) -> Attempt<NodeId> {
        let (rules, legend) = (self.scene.problem.rules, &self.scene.problem.puzzle.legend);
        let first = |tile| match &legend.symbols[usize::from(rules.tile(tile).symbol)].text {
            _ if tile == RIM => Some(0),
            glyphs @ (Glyphs::One(_) | Glyphs::Numbers(_)) => Some(glyphs.value(0)).filter(|&value| value != INFINITE),
            Glyphs::Letters(_) | Glyphs::Pattern(_) => None,
        };
        let first = self.tile_table(scope, first).ok_or(NO_LANE)?;
        self.with_offset(first, 1, scope)
    }

    /// A number, plus so many times the offset of the cell's text in its symbol.
    fn with_offset(&mut self, number: NodeId, times: i64, scope: &Scope) -> Attempt<NodeId> {
        let offset = self.plane(PlaneSource::Offsets, scope)?;
        let (scaled, always) = (self.graph.with_constant(offset, Arithmetic::Multiply, times), self.graph.constant(1));
        Ok(self.graph.arithmetic(number, Arithmetic::Add, scaled, always))
    }
}
