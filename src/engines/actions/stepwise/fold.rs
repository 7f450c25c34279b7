//! Functions over cells in a formula. They visit only the cells that could count.

use std::cell::Cell;

use super::formula::{FormulaInputs, FormulaNode, INFINITE, applied};
use crate::base::geometry::{Heading, Place};
use crate::engines::actions::local::Reads;
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fold, Needs, RIM, Range, ThingAtom, ThingSet};
use crate::meaning::{At, Scene};

pub struct Folded<'a> {
    fold: Fold,
    visits: Visits,
    among: FormulaNode<'a>,
    body: FormulaNode<'a>,
    /// If it is the same from every place: the board's version when it was last worked out, and its value then.
    kept: Option<Cell<(u64, i64)>>,
}

/// The cells that a function has to look at, in any order.
enum Visits {
    Things(ThingSet),
    Marks(ThingSet),
    Listed(Vec<Place>),
    Neighbours,
}

/// The things that a condition asks for, if it is nothing but a thing or several joined by `or`.
fn things_asked(expr: &Expr) -> Option<ThingSet> {
    match expr {
        Expr::Atom(Atom::Thing(ThingAtom::Is(things))) => Some(*things),
        Expr::Or(both) => Some(ThingSet(things_asked(&both[0])?.0 | things_asked(&both[1])?.0)),
        _ => None,
    }
}

impl<'a> Folded<'a> {
    pub fn of(scene: &Scene, aggregate: &'a Aggregate) -> Option<Self> {
        let Aggregate { fold, range, among, body, needs, .. } = aggregate;
        let rules = scene.problem.rules;
        let is_mark = |things: ThingSet| things.iter().any(|thing| rules.things[thing.index()].is_mark);
        let mut required = among.conjuncts();
        match (fold, body) {
            _ if aggregate.each.is_some() || aggregate.visits_rim => return None,
            (Fold::Count | Fold::No, _) => required.extend(body.conjuncts()),
            (Fold::All | Fold::Sum, _) => {}
            (Fold::Min | Fold::Max, _) if !body.can_be_missing() => {}
            _ => return None,
        }
        let asked = required
            .iter()
            .filter_map(|part| things_asked(part))
            .find(|&things| !is_mark(things) || things.0.is_power_of_two());
        let is_fixed = |part: &&Expr| {
            Reads::of(rules, part) == Reads::Nothing && !part.needs().any(Needs::VIEWPOINT.without(Needs::CELL))
        };
        let visits = match (range, asked) {
            (Range::Neighbours, _) => Visits::Neighbours,
            (Range::Board, Some(things)) => {
                if is_mark(things) {
                    Visits::Marks(things)
                } else {
                    Visits::Things(things)
                }
            }
            (Range::Board, None) => Visits::Listed(
                scene.instruments.list(scene, required.into_iter().find(is_fixed).unwrap_or(&Expr::TRUE)).ok()?,
            ),
            (Range::Sight { .. } | Range::Route, _) => return None,
        };
        // The neighbours are visited as such, so `adjacent` holds of each.
        let others = among
            .conjuncts()
            .into_iter()
            .filter(|part| **part != Expr::Atom(Atom::Adjacent) || *range != Range::Neighbours);
        let among = others
            .map(|part| FormulaNode::of(scene, part))
            .reduce(|all, next| FormulaNode::If(Box::new([all, next, FormulaNode::Constant(0)])));
        let kept = (!needs.any(Needs::VIEWPOINT)).then(Cell::default);
        Some(Self {
            fold: *fold,
            visits,
            among: among.unwrap_or(FormulaNode::Constant(1)),
            body: FormulaNode::of(scene, body),
            kept,
        })
    }

    pub fn value(&self, reader: FormulaInputs, outer: &At) -> Option<i64> {
        let (board, scene) = (reader.board, reader.board.scene);
        if let Some((_, value)) = self.kept.as_ref().map(Cell::get).filter(|(version, _)| *version == board.version) {
            return Some(value);
        }
        let mut total: Option<i64> = None;
        let mut visit = |place: Place, heading: Option<Heading>| {
            let at = outer.enclose(At { heading, ..scene.at(place) });
            if at.tile != RIM && self.among.value(reader, &at)? == 1 {
                let item = self.body.value(reader, &at)?;
                total = Some(match (self.fold, total) {
                    (_, None) => item,
                    (Fold::Min | Fold::All, Some(least)) => least.min(item),
                    (Fold::Max, Some(greatest)) => greatest.max(item),
                    (_, Some(sum)) => {
                        applied(sum, Arithmetic::Add, item).filter(|_| sum != INFINITE && item != INFINITE)?
                    }
                });
            }
            Some(())
        };
        match &self.visits {
            Visits::Things(things) => {
                board
                    .things
                    .iter()
                    .filter(|token| token.content().is_among(*things))
                    .try_for_each(|token| visit(token.place(), None))?;
            }
            Visits::Marks(mark) => {
                let mut cells = board.marks.chunk_by(|one, other| one.place() == other.place());
                cells.try_for_each(|here| {
                    if here.iter().any(|token| token.content().is_among(*mark)) {
                        visit(here[0].place(), None)
                    } else {
                        Some(())
                    }
                })?;
            }
            Visits::Listed(cells) => cells.iter().try_for_each(|&cell| visit(cell, None))?,
            Visits::Neighbours if outer.tile == RIM => return None,
            Visits::Neighbours => {
                let topology = scene.problem.topology;
                topology
                    .distinct_headings()
                    .iter()
                    .try_for_each(|heading| visit(topology.step(outer.place, heading), Some(heading)))?;
            }
        }
        let value = match self.fold {
            Fold::No => (total.unwrap_or(0) == 0).into(),
            Fold::All => total.unwrap_or(1),
            Fold::Min => total.unwrap_or(INFINITE),
            _ => total.unwrap_or(0),
        };
        self.kept.iter().for_each(|kept| kept.set((board.version, value)));
        Some(value)
    }
}
