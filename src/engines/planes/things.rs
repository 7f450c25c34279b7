//! Things, marks and their values as lanes, in the scene's own state or in the last.

use super::codes::encode;
use super::compile::Compiler;
use super::graph::NodeId;
use super::pass::{Pass, PassPlaces};
use super::scope::{Scope, Standing};
use super::source::{ByIdentity, PlaneSource};
use super::{Attempt, NO_LANE, speculate};
use crate::language::rules::{AtFinish, Atom, Expr, NameId, Needs, ThingAtom, ThingId, ThingSet, Type};
use crate::meaning::{At, Scene};

impl Compiler<'_> {
    pub fn thing(&mut self, atom: ThingAtom, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        match atom {
            ThingAtom::Is(things) => self.is_there(things, scope),
            // A heading is held as its code.
            ThingAtom::Value(things, _) => {
                let mut value = self.graph.constant(0);
                for thing in things.iter() {
                    let (is_there, own) = (self.is_there(ThingSet::only(thing), scope)?, self.held(thing, scope)?);
                    value = if thing == things.first() { own } else { self.graph.select(is_there, own, value) };
                }
                Ok(value)
            }
            ThingAtom::Empty => {
                let is_filled = self.is_there(self.scene.problem.rules.solid_things(), scope)?;
                let blocks = self.value(&Expr::Atom(Atom::Piece(NameId::BLOCK)), scope, needed)?;
                let is_taken = self.graph.or(is_filled, blocks);
                Ok(self.graph.not(is_taken))
            }
            ThingAtom::Values(..) | ThingAtom::Bound(..) => Err(NO_LANE.into()),
        }
    }

    pub fn is_there(&mut self, things: ThingSet, scope: &Scope) -> Attempt<NodeId> {
        let mut is_there = self.graph.constant(0);
        for thing in things.iter() {
            let own = self.plane(PlaneSource::Thing(thing), scope)?;
            is_there = self.graph.or(is_there, own);
        }
        Ok(is_there)
    }

    fn held(&mut self, thing: ThingId, scope: &Scope) -> Attempt<NodeId> {
        match speculate(self.scene.thing_planes())?.values[thing.index()].is_empty() {
            true => Ok(self.graph.constant(0)),
            false => self.plane(PlaneSource::ThingValues(thing), scope),
        }
    }

    /// `NAME[E]` of a mark that has one value to a cell.
    pub fn has_mark(&mut self, list: &Expr, wanted: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let &Expr::Atom(Atom::Thing(ThingAtom::Values(mark, carries))) = list else { return Err(NO_LANE.into()) };
        if speculate(self.scene.thing_planes())?.stacked.contains(mark) {
            return Err(NO_LANE.into());
        }
        let (marks, wanted) = (ThingSet::only(mark), self.value(wanted, scope, needed)?);
        let (is_there, own) =
            (self.is_there(marks, scope)?, self.thing(ThingAtom::Value(marks, carries), scope, needed)?);
        let is_equal = self.graph.equal(own, wanted);
        Ok(self.graph.and(is_there, is_equal))
    }

    /// `finally(E)` where E is about the cell. It is worked out for the whole of the last state at once.
    pub fn at_last(&mut self, at_finish: &AtFinish, scope: &Scope) -> Attempt<NodeId> {
        let AtFinish { inner, is_of_things, .. } = at_finish;
        let is_of_cell = !inner.needs().any(Needs::HEADING | Needs::ENCLOSING) && scope.standing == Standing::Cell;
        // The code of a symbol may mean something only in the scene that made it.
        let is_plain =
            matches!(self.scene.problem.puzzle.sort_of(inner), Type::Number | Type::Condition | Type::Heading);
        if !is_of_things || !is_of_cell || !is_plain {
            return Err(NO_LANE.into());
        }
        let last = speculate(self.scene.last_planes(at_finish.pick))?.ok_or(NO_LANE)?;
        let values = tabulate(&self.scene.in_planes(last.clone()), inner, At::NOWHERE.holding(last.registers))?;
        self.plane(PlaneSource::Table(ByIdentity::new(values)), scope)
    }
}

/// By place, the code of an expression's value on each cell, and 0 on the rim. `at` gives the heading and the registers.
pub fn tabulate(scene: &Scene, expr: &Expr, at: At) -> Attempt<Vec<i64>> {
    let shape = scene.problem.shape;
    let known = |atom| match atom {
        Atom::Register(_) => scene.value_at(&Expr::Atom(atom), at).ok().map(Expr::Constant),
        _ => None,
    };
    let mut pass = Pass::new(scene, PassPlaces::Cells);
    let heading = encode(scene, &speculate(scene.value_at(&Expr::Atom(Atom::Heading), at))?)?;
    let scope = Scope { heading: pass.compiler.graph.constant(heading), ..pass.scope.clone() };
    let value = pass.compiler.value(&expr.replacing(&known), &scope, pass.always)?;
    scene.problem.watch.afford(size_of::<i64>() * shape.place_count())?;
    let mut values = vec![0; shape.place_count()];
    pass.run(&[value], &mut |machine, batch| {
        let output = machine.output(0);
        (0..batch.lanes()).for_each(|lane| values[batch.place(shape, lane).index()] = output.get(lane));
        Ok(())
    })?;
    Ok(values)
}
