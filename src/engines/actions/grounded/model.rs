//! A puzzle with every match written out: facts, and the operators that change them.

use smallvec::SmallVec;

use crate::base::geometry::Place;
use crate::base::topology::RowCol;
use crate::engines::actions::local::ItemLayer;
use crate::language::rules::{Expr, Terms, ThingId};
use crate::meaning::things::{Item, Situation};
use crate::meaning::{At, Registers};

/// An index into [`GroundModel::facts`].
pub type FactId = u32;
pub type Facts = SmallVec<[FactId; 4]>;
pub type CoveredCells = SmallVec<[Place; 4]>;

/// Things that are interchangeable: they have one name, value and shape.
pub struct Sort {
    pub thing: ThingId,
    pub layer: ItemLayer,
    pub value: i64,
    /// Each cell, from the first, with its bonds.
    pub shape: SmallVec<[(RowCol, u8); 3]>,
    /// How many the first state has.
    pub count: usize,
    /// By the place of the first cell, the fact plus one, or 0.
    pub fact_at: Vec<FactId>,
}

/// That a thing of some sort is in some place. A state is a set of these, and the registers.
pub struct Fact {
    pub sort: usize,
    pub cells: CoveredCells,
}

/// One match, with all that it asks of a state.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroundOperator {
    pub needs: Facts,
    /// What each thing was and what it becomes. All that it was is among the needs.
    pub changes: SmallVec<[(Option<FactId>, Option<FactId>); 2]>,
    /// The cells that must have no thing, and those that must have some. No needed fact covers any.
    pub free: CoveredCells,
    pub filled: CoveredCells,
    pub absent: Facts,
    pub cost: u32,
    /// An index into [`GroundModel::residues`].
    pub residue: Option<u32>,
}

/// What is left of a match to be evaluated in each state. It can only forbid the match, and change registers.
pub struct Residue<'a> {
    pub conditions: Vec<(&'a Expr, At<'static>)>,
    pub terms: &'a Terms,
    pub first_cell: At<'static>,
    pub bound: Vec<i64>,
    pub reads_things: bool,
}

#[derive(Default)]
pub struct GroundModel<'a> {
    pub sorts: Vec<Sort>,
    pub facts: Vec<Fact>,
    pub operators: Vec<GroundOperator>,
    pub residues: Vec<Residue<'a>>,
    pub first: Vec<FactId>,
    pub first_registers: Registers,
}

impl GroundOperator {
    pub fn removed(&self) -> impl Iterator<Item = FactId> + Clone {
        self.changes.iter().filter_map(|(from, _)| *from)
    }

    pub fn added(&self) -> impl Iterator<Item = FactId> + Clone {
        self.changes.iter().filter_map(|(_, to)| *to)
    }

    /// The facts that are known to hold afterwards.
    pub fn results(&self) -> impl Iterator<Item = FactId> + Clone {
        self.needs.iter().copied().filter(|&need| self.removed().all(|gone| gone != need)).chain(self.added())
    }

    /// The one thing that this moves, if it asks nothing else than that the thing's new cell be free.
    pub fn as_plain_step(&self) -> Option<(FactId, FactId)> {
        let ([(Some(from), Some(to))], [_], [_]) = (&self.changes[..], &self.needs[..], &self.free[..]) else {
            return None;
        };
        (self.filled.is_empty() && self.absent.is_empty() && self.residue.is_none()).then_some((*from, *to))
    }
}

impl GroundModel<'_> {
    pub fn sort_of(&self, fact: FactId) -> usize {
        self.facts[fact as usize].sort
    }

    /// The cells that a fact keeps other things from: none, for a mark.
    pub fn solid_cells(&self, fact: FactId) -> &[Place] {
        let Fact { sort, cells } = &self.facts[fact as usize];
        if self.sorts[*sort].layer == ItemLayer::Solid { cells } else { &[] }
    }

    /// By sort, whether its things are only ever moved. Two marks could merge.
    pub fn conserved(&self) -> Vec<bool> {
        let mut conserved: Vec<bool> =
            self.sorts.iter().map(|sort| sort.layer == ItemLayer::Solid || sort.count <= 1).collect();
        for &(from, to) in self.operators.iter().flat_map(|operator| &operator.changes) {
            if from.map(|fact| self.sort_of(fact)) != to.map(|fact| self.sort_of(fact)) {
                from.into_iter().chain(to).for_each(|fact| conserved[self.sort_of(fact)] = false);
            }
        }
        conserved
    }

    /// For each operator, the one that leads back from each state that it leads to. That is exact if every sort is
    /// conserved and there is no residue.
    pub fn inverses(&self) -> Vec<GroundOperator> {
        self.operators.iter().map(|operator| self.inverse(operator)).collect()
    }

    pub fn inverse(&self, operator: &GroundOperator) -> GroundOperator {
        let is_covered = |cell: &Place| operator.added().any(|fact| self.solid_cells(fact).contains(cell));
        let left = operator.removed().flat_map(|fact| self.solid_cells(fact)).chain(&operator.free);
        GroundOperator {
            needs: operator.results().collect(),
            changes: operator.changes.iter().map(|&(from, to)| (to, from)).collect(),
            free: left.copied().filter(|cell| !is_covered(cell)).collect(),
            absent: operator.absent.iter().copied().filter(|&fact| operator.added().all(|new| new != fact)).collect(),
            ..operator.clone()
        }
    }

    pub fn situation(&self, facts: &[FactId], registers: Registers) -> Situation {
        let mut situation = Situation { registers, ..Situation::default() };
        for Fact { sort, cells } in facts.iter().map(|&fact| &self.facts[fact as usize]) {
            let Sort { thing, layer, value, shape, .. } = &self.sorts[*sort];
            let items = cells.iter().zip(shape).map(|(&place, &(_, bonds))| Item {
                place,
                thing: *thing,
                value: *value,
                bonds,
            });
            if *layer == ItemLayer::Solid { &mut situation.things } else { &mut situation.marks }.extend(items);
        }
        situation.things.sort_unstable();
        situation.marks.sort_unstable();
        situation
    }
}
