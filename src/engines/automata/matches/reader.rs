//! Expressions on a live board. What is about one cell or a few things is read directly, and the rest by a scene.

use std::cell::OnceCell;
use std::sync::Arc;

use super::board::LiveBoard;
use crate::base::error::Result;
use crate::engines::automata::is_fixed;
use crate::language::builtins::Folding;
use crate::language::rules::{Aggregate, Atom, Context, Expr, Fold, RIM, ThingAtom, ThingSet, Value};
use crate::meaning::{At, Scene};

/// Reads one state.
pub struct StateReader<'a> {
    /// It has the ground, and keeps what is the same in every state.
    pub scene: &'a Scene<'a>,
    pub board: &'a LiveBoard,
    pub solids: ThingSet,
    view: OnceCell<Box<Scene<'a>>>,
}

struct MatchViewpoint<'v, 'a> {
    reader: &'v StateReader<'a>,
    at: At<'v>,
    bound: &'v [i64],
}

impl<'a> StateReader<'a> {
    pub fn new(scene: &'a Scene<'a>, board: &'a LiveBoard) -> Self {
        Self { scene, board, solids: scene.problem.rules.solid_things(), view: OnceCell::new() }
    }

    /// `bound` has the values of the names that a pattern binds.
    pub fn value(&self, expr: &Expr, at: At, bound: &[i64]) -> Result<Value> {
        expr.evaluate(&MatchViewpoint { reader: self, at, bound })
    }

    /// A scene in this state, which is made only if it is needed.
    fn view(&self) -> &Scene<'a> {
        self.view.get_or_init(|| Box::new(self.scene.in_planes(Arc::clone(&self.board.planes))))
    }
}

impl MatchViewpoint<'_, '_> {
    fn value_of(&self, things: ThingSet) -> Option<i64> {
        (self.at.tile != RIM)
            .then(|| self.reader.board.planes.find(things, self.at.place))
            .flatten()
            .map(|(_, value)| value)
    }

    fn by_scene(&self, expr: &Expr) -> Result<Value> {
        if is_fixed(self.reader.scene, expr) {
            return self.reader.scene.value_at(expr, self.at);
        }
        let view = self.reader.view();
        view.holdings.bind(self.bound);
        view.value_at(expr, self.at)
    }

    /// A function whose A begins with things that are counted or listed.
    fn over_things(&self, aggregate: &Aggregate) -> Result<Option<Value>> {
        let mut first = &aggregate.among;
        while let Expr::And(both) = first {
            first = &both[0];
        }
        let (&Expr::Atom(Atom::Thing(ThingAtom::Is(things))), true) = (first, aggregate.is_over_board()) else {
            return Ok(None);
        };
        match (aggregate.fold, *first == aggregate.among && aggregate.body == Expr::TRUE) {
            (Fold::Count, true) => return Ok(Some(self.reader.board.count(things).into())),
            (Fold::No, true) => return Ok(Some(Value::Bool(self.reader.board.count(things) == 0))),
            _ if !self.reader.board.is_listed(things) => return Ok(None),
            _ => {}
        }
        let (mut cells, mut folding) = (Vec::new(), Folding::new(aggregate.fold, aggregate.span));
        self.reader.board.list(things, &mut cells);
        cells.sort_unstable();
        let has_operand = if aggregate.fold.row().skips_missing { aggregate.body.is_had() } else { Expr::TRUE };
        for cell in cells {
            let there = MatchViewpoint { at: self.at.enclose(self.reader.scene.at(cell)), ..*self };
            if aggregate.among.evaluate(&there)?.is_true() && has_operand.evaluate(&there)?.is_true() {
                folding.add(aggregate.body.evaluate(&there)?)?;
            }
        }
        Ok(Some(folding.finish()))
    }
}

impl Context for MatchViewpoint<'_, '_> {
    #[inline]
    fn atom(&self, atom: Atom) -> Result<Value> {
        let Atom::Thing(of_things) = atom else {
            return match atom {
                Atom::Measure(_) => self.by_scene(&Expr::Atom(atom)),
                _ => self.reader.scene.value_at(&Expr::Atom(atom), self.at),
            };
        };
        Ok(match of_things {
            ThingAtom::Is(things) => Value::Bool(self.value_of(things).is_some()),
            ThingAtom::Value(things, carries) => carries.value(self.value_of(things).unwrap_or(0)),
            ThingAtom::Values(mark, carries) => {
                Value::list(self.value_of(ThingSet::only(mark)).map(|held| carries.value(held)).into_iter().collect())
            }
            ThingAtom::Empty => Value::Bool(
                self.value_of(self.reader.solids).is_none()
                    && !self.reader.scene.problem.rules.piece(self.at.tile).blocks(),
            ),
            ThingAtom::Bound(number, carries) => carries.value(self.bound[usize::from(number)]),
        })
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Aggregate(aggregate) => self.over_things(aggregate)?.map_or_else(|| self.by_scene(expr), Ok),
            _ => self.by_scene(expr),
        }
    }
}
