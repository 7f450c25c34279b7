//! Where the moves of a table lead. Light and the traveller share this; only the traveller has terms.

use super::{At, Scene};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Branch, Move, Needs, Pick, Places, apply};

/// Where a move leads. It may yet be a bump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub place: Place,
    pub heading: Heading,
    /// False for a pivot, which meets neither the piece's `block` nor its terms.
    pub enters: bool,
}

/// One of a branch's lists of far cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FarList {
    /// What follows `from`.
    Origins,
    /// The places of the jump with this index.
    OfJump(usize),
}

/// Works out the expressions in a branch. The scene walks them; an engine may have compiled them.
pub trait BranchReader {
    fn branch(&self) -> &Branch;

    /// One of a jump's numbers, both by index, unless it is infinite.
    fn number(&self, jump: usize, number: usize, from: &At) -> Result<Option<i64>>;

    /// Calls `visit` with the cells of a list, but the one that is left.
    fn far_cells(&self, list: FarList, from: &At, visit: impl FnMut(Place) -> Result<()>) -> Result<()>;
}

/// A branch whose expressions the scene evaluates.
struct WrittenBranch<'a> {
    scene: &'a Scene<'a>,
    branch: &'a Branch,
}

impl BranchReader for WrittenBranch<'_> {
    fn branch(&self) -> &Branch {
        self.branch
    }

    fn number(&self, jump: usize, number: usize, from: &At) -> Result<Option<i64>> {
        Ok(self.scene.value_at(&self.branch.jumps[jump].numbers()[number], *from)?.to_int())
    }

    fn far_cells(&self, list: FarList, from: &At, visit: impl FnMut(Place) -> Result<()>) -> Result<()> {
        let items = match list {
            FarList::Origins => &self.branch.origins,
            FarList::OfJump(jump) => self.branch.jumps[jump].places(),
        };
        self.scene.far_cells(items, from)?.into_iter().try_for_each(visit)
    }
}

impl Scene<'_> {
    #[inline]
    pub fn blocks(&self, place: Place) -> bool {
        self.problem.rules.piece(self.tiles[place.index()]).blocks()
    }

    /// Calls `visit` with where each move of a branch leads from a state.
    pub fn landings(&self, branch: &Branch, from: &At, visit: &mut impl FnMut(Landing) -> Result<()>) -> Result<()> {
        self.landings_by(&WrittenBranch { scene: self, branch }, from, visit)
    }

    /// [`Scene::landings`], however the branch's expressions are worked out.
    #[inline(always)]
    pub fn landings_by(
        &self,
        reader: &impl BranchReader,
        from: &At,
        visit: &mut impl FnMut(Landing) -> Result<()>,
    ) -> Result<()> {
        if reader.branch().origins.is_empty() {
            return self.landings_as_if(reader, from, false, visit);
        }
        // This case is rare, so it is not worth a second inlined copy of `visit`.
        let mut visit: &mut dyn FnMut(_) -> _ = visit;
        reader.far_cells(FarList::Origins, from, |origin| {
            let as_if = At { heading: from.heading, ..self.at(origin).holding(from.registers) };
            self.landings_as_if(reader, &as_if, true, &mut visit)
        })
    }

    /// Where a branch's moves lead from one cell. If the mover `is_elsewhere`, even a pivot enters that cell.
    #[inline(always)]
    fn landings_as_if(
        &self,
        reader: &impl BranchReader,
        from: &At,
        is_elsewhere: bool,
        visit: &mut impl FnMut(Landing) -> Result<()>,
    ) -> Result<()> {
        let (branch, topology) = (reader.branch(), self.problem.topology);
        for one in branch.moves() {
            let place = one.target(topology, from.place);
            visit(Landing { place, heading: one.heading, enters: is_elsewhere || !one.is_pivot })?;
        }
        for (index, jump) in branch.jumps.iter().enumerate() {
            let heading = from.heading.unwrap_or(Heading::UP);
            let mut land = |place| visit(Landing { place, heading, enters: true });
            if let Some(place) = jump.landing(topology, from.place, |number| reader.number(index, number, from))? {
                land(place)?;
            }
            if !jump.places().is_empty() {
                reader.far_cells(FarList::OfJump(index), from, land)?;
            }
        }
        Ok(())
    }

    /// The cells that follow `jump to` or `from`, but the one that is left.
    fn far_cells(&self, items: &[Places], from: &At) -> Result<Vec<Place>> {
        let mut all = Vec::new();
        for item in items {
            all.extend(self.instruments.far_cells(self, item, from)?);
        }
        all.retain(|&cell| cell != from.place);
        Ok(all)
    }

    /// [`super::Instruments::far_cells`], by a look at every cell.
    pub fn scan_for(&self, item: &Places, from: &At) -> Result<Vec<Place>> {
        let topology = self.problem.topology;
        match item {
            Places::At([row, col]) => {
                // Both `row` and `outer.row` are the cell left's.
                let number = |expr| self.value_at(expr, from.enclose(*from)).map(|value| value.to_int());
                let place = number(row)?.zip(number(col)?).and_then(|position| topology.place_at(position));
                Ok(Vec::from_iter(place.filter(|&place| topology.shape.is_cell(place))))
            }
            Places::Matching(pick, condition) => {
                let mut cells = Vec::new();
                for cell in topology.shape.cells() {
                    let at = from.enclose(At { heading: from.heading, ..self.at(cell) });
                    match self.holds_at(condition, at) {
                        Ok(holds) => cells.extend(holds.then_some(cell)),
                        Err(error) => self.excuse(error, &condition.conjuncts(), at)?,
                    }
                }
                Ok(picked(*pick, &cells).to_vec())
            }
        }
    }

    /// Calls `next` with each move of light that has arrived in a cell, and the place that the move
    /// leads to. A bump is reported too, unless it is a jump off the board.
    pub fn light_moves(&self, cell: Place, heading: Heading, mut next: impl FnMut(Move, Place)) -> Result<()> {
        let from = self.at(cell).heading(heading);
        apply(self.piece_for_light(cell)?.rows(heading, &self.problem.rules.straight), |branch| {
            if branch.whereabouts().any(|expr| expr.needs().any(Needs::REGISTERS)) {
                return Err(self.light_has_no_registers(cell));
            }
            let mut moved = false;
            self.landings(branch, &from, &mut |Landing { place, heading, enters }| {
                next(Move { heading, is_pivot: !enters }, place);
                moved |= !self.piece_for_light(place)?.blocks();
                Ok(())
            })?;
            Ok(moved)
        })
    }

    fn light_has_no_registers(&self, cell: Place) -> Error {
        let (row, col) = self.problem.shape.coordinates(cell);
        let piece = self.problem.rules.piece(self.tiles[cell.index()]);
        Diagnostic::error("light has reached a jump that reads a register")
            .label(piece.origin.0, format!("it enters this piece at ({row}, {col})"))
            .hint("only the traveller has registers; put the jump in `moves`, which light does not follow")
            .into()
    }
}

/// All of some places, or the first or the last.
pub fn picked(pick: Pick, places: &[Place]) -> &[Place] {
    match pick {
        Pick::Every => places,
        Pick::First => &places[..places.len().min(1)],
        Pick::Last => &places[places.len().saturating_sub(1)..],
    }
}
