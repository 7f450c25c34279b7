//! The value of an expression in a scene.

use super::{Measure, Problem, Registers, Scene};
use crate::base::error::{Error, Result};
use crate::base::geometry::Place;
use crate::language::rules::{
    Aggregate, Arithmetic, Atom, Condition, Context, End, Expr, Field, Fold, Needs, RIM, TileId, Value,
};

/// Where an expression is evaluated.
#[derive(Clone, Copy, Debug)]
pub struct At {
    pub place: Place,
    pub tile: TileId,
    pub registers: Registers,
    /// The cell that `adjacent` refers to.
    pub enclosing: Option<Place>,
}

impl At {
    /// For an expression that is about no cell.
    pub const NOWHERE: Self = Self::tile(RIM);

    /// Any cell that holds a tile, for an expression within [`Needs::TABULATED`].
    pub const fn tile(tile: TileId) -> Self {
        Self { place: Place(0), tile, registers: Registers(0), enclosing: None }
    }

    pub const fn holding(self, registers: Registers) -> Self {
        Self { registers, ..self }
    }
}

impl Scene<'_> {
    pub fn at(&self, place: Place) -> At {
        At { place, ..At::tile(self.tiles[place.index()]) }
    }

    pub fn value(&self, expr: &Expr) -> Result<Value> {
        self.value_at(expr, At::NOWHERE)
    }

    pub fn value_at(&self, expr: &Expr, at: At) -> Result<Value> {
        self.problem.watch.tick()?;
        expr.evaluate(&Viewpoint { scene: self, at })
    }

    pub fn holds_at(&self, condition: &Expr, at: At) -> Result<bool> {
        Ok(self.value_at(condition, at)?.is_true())
    }

    /// The first of the goal's conditions that does not hold. A solution has none.
    pub fn broken_condition(&self) -> Result<Option<&Condition>> {
        for condition in &self.problem.goal.conditions {
            if !self.holds_at(&condition.expr, At::NOWHERE)? {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }

    /// What this configuration answers, if it is a solution: its objective, or else true.
    pub fn score(&self) -> Result<Option<Value>> {
        if self.broken_condition()?.is_some() {
            return Ok(None);
        }
        self.value(self.problem.goal.question.objective().unwrap_or(&Expr::TRUE)).map(Some)
    }

    fn price(&self) -> Result<Value> {
        let mut total = Value::Int(0);
        for tile in self.present_tiles() {
            let piece = self.problem.rules.piece(tile);
            let span = piece.origin.0;
            if piece.price.needs().any(Needs::PLACE) {
                for cell in self.problem.shape.cells().filter(|cell| self.tiles[cell.index()] == tile) {
                    total = total.apply(Arithmetic::Add, &self.value_at(&piece.price, self.at(cell))?, span)?;
                }
            } else {
                let each = self.value_at(&piece.price, At::tile(tile))?;
                let all = each.apply(Arithmetic::Multiply, &self.counts[usize::from(tile)].into(), span)?;
                total = total.apply(Arithmetic::Add, &all, span)?;
            }
        }
        Ok(total)
    }

    fn cell_value(&self, At { place, tile, .. }: At) -> Value {
        let Problem { puzzle, rules, board, shape, .. } = self.problem;
        match rules.tile(tile).symbol {
            RIM => shape.rim_number(place, puzzle.compass).into(),
            symbol => Value::Int(puzzle.legend.symbols[usize::from(symbol)].text.value(board.offset(place))),
        }
    }

    fn end_field(&self, end: End, field: Field) -> Result<Value> {
        let lone_start = || {
            let mut starts = self.start_states();
            starts.next().filter(|_| starts.next().is_none())
        };
        let state = match (end, lone_start()) {
            (End::Start, Some(lone)) => Some(lone),
            (End::Start, None) => self.best_route()?.first().copied(),
            (End::Finish, _) => self.best_route()?.last().copied(),
        };
        Ok(state.map_or(Value::Infinite, |state| match field {
            Field::Row => self.problem.shape.coordinates(state.place).0.into(),
            Field::Col => self.problem.shape.coordinates(state.place).1.into(),
            Field::Value => self.cell_value(self.at(state.place)),
            Field::Heading => Value::Heading(state.heading),
        }))
    }

    /// Folds an aggregate over some cells, in reading order.
    fn fold(&self, aggregate: &Aggregate, outer: At, cells: impl Iterator<Item = Place>) -> Result<Value> {
        let (mut among, mut meeting, mut sum) = (0, 0, Value::Int(0));
        for cell in cells {
            let at = At { enclosing: Some(outer.place), ..self.at(cell).holding(outer.registers) };
            if !self.holds_at(&aggregate.among, at)? {
                continue;
            }
            let value = self.value_at(&aggregate.body, at)?;
            among += 1;
            meeting += usize::from(value.is_true());
            if aggregate.fold == Fold::Sum {
                sum = sum.apply(Arithmetic::Add, &value, aggregate.span)?;
            }
        }
        Ok(if aggregate.fold == Fold::Sum { sum } else { verdict(aggregate.fold, (among, meeting)) })
    }
}

fn verdict(fold: Fold, (among, meeting): (usize, usize)) -> Value {
    match fold {
        Fold::All => Value::Bool(meeting == among),
        Fold::No => Value::Bool(meeting == 0),
        Fold::Count | Fold::Sum => meeting.into(),
    }
}

struct Viewpoint<'a> {
    scene: &'a Scene<'a>,
    at: At,
}

impl Context for Viewpoint<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        let Self { scene, at } = *self;
        let Problem { puzzle, rules, shape, registers, .. } = scene.problem;
        Ok(match atom {
            Atom::Header(_) | Atom::Rows | Atom::Cols | Atom::Case => scene.problem.board.header_value(atom),
            Atom::Answer | Atom::Solvable => {
                scene.answer.clone().ok_or_else(|| Error::Fault("the answer was read too early".into()))?
            }
            Atom::Total(_) => return Err(Error::Fault("a total was asked of one board".into())),
            Atom::Register(register) => Value::Int(registers[register].get(at.registers)),
            Atom::Kind(kind) => {
                let symbol = usize::from(rules.tile(at.tile).symbol);
                Value::Bool(puzzle.legend.symbols[symbol].kind == Some(kind))
            }
            Atom::Piece(name) => Value::Bool(rules.piece(at.tile).names.contains(&name)),
            Atom::Rim => Value::Bool(at.tile == RIM),
            Atom::Row => shape.coordinates(at.place).0.into(),
            Atom::Col => shape.coordinates(at.place).1.into(),
            Atom::Value { .. } => scene.cell_value(at),
            Atom::Adjacent => Value::Bool(
                at.enclosing
                    .is_some_and(|centre| puzzle.compass.iter().any(|heading| shape.step(at.place, heading) == centre)),
            ),
            Atom::Mark(mark) => Value::Bool(scene.marked(mark)?.contains(at.place)),
            Atom::Price => scene.price()?,
            Atom::Finishes => scene.measured(Measure::Finishes)?,
            Atom::Distance => scene.measured(Measure::Distance)?,
            Atom::Routes => scene.measured(Measure::Routes)?,
            Atom::Loops => scene.measured(Measure::Loops)?,
            Atom::End(end, field) => scene.end_field(end, field)?,
        })
    }

    fn is_member(&self, number: &Value, register: usize) -> bool {
        self.scene.problem.registers[register].contains(self.at.registers, number)
    }

    fn aggregate(&self, aggregate: &Aggregate) -> Result<Value> {
        let Self { scene, at } = *self;
        let (shape, compass) = (scene.problem.shape, scene.problem.puzzle.compass);
        if aggregate.over_neighbours {
            let neighbours = compass.iter().filter_map(|heading| shape.cell_ahead(at.place, heading));
            return scene.fold(aggregate, at, neighbours);
        }
        if aggregate.needs.any(Needs::PLACE | Needs::REGISTERS) {
            return scene.fold(aggregate, at, shape.cells());
        }
        if let Some(known) = scene.aggregates.borrow().get(&aggregate.id) {
            return Ok(known.clone());
        }
        let counts = aggregate.fold != Fold::Sum;
        let value = match counts.then(|| scene.instruments.tally(scene, &aggregate.among, &aggregate.body)).flatten() {
            Some(tally) => verdict(aggregate.fold, tally?),
            None => scene.fold(aggregate, at, shape.cells())?,
        };
        scene.aggregates.borrow_mut().insert(aggregate.id, value.clone());
        Ok(value)
    }
}
