//! The value of an expression in a scene.

use super::{At, Problem, Reading, Scene, reference};
use crate::base::error::{Error, Result};
use crate::base::geometry::Place;
use crate::base::topology::Topology;
use crate::language::rules::{
    Arithmetic, AtFinish, Atom, Condition, Connected, Connection, Context, Elsewhere, End, EndPart, Expr, Fingerprint,
    FinishPick, Measure, Needs, RIM, Type, Value,
};

impl Scene<'_> {
    pub fn value(&self, expr: &Expr) -> Result<Value> {
        self.value_at(expr, At::NOWHERE)
    }

    pub fn value_at(&self, expr: &Expr, at: At) -> Result<Value> {
        self.problem.watch.tick()?;
        expr.evaluate(&Viewpoint { scene: self, at })
    }

    /// Gives an expression's value at any cell, for a caller that will ask about them all.
    pub fn cell_values<'s>(&'s self, expr: &'s Expr) -> Result<impl Fn(Place) -> Result<Value> + 's> {
        let known = self.instruments.number_cells(self, expr)?;
        Ok(move |cell| match &known {
            Some(numbers) => Ok(numbers.get(cell).map_or(Value::Infinite, Value::Int)),
            None => self.value_at(expr, self.at(cell)),
        })
    }

    pub fn holds_at(&self, condition: &Expr, at: At) -> Result<bool> {
        Ok(self.value_at(condition, at)?.is_true())
    }

    /// Drops an error on a cell that one of some conditions rules out. A method that tests that one first never meets it.
    #[cold]
    pub(super) fn excuse(&self, error: Error, conditions: &[&Expr], at: At) -> Result<()> {
        let rules_out = |condition: &&Expr| matches!(self.holds_at(condition, at), Ok(false));
        if matches!(error, Error::Invalid(_)) && conditions.iter().any(rules_out) { Ok(()) } else { Err(error) }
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

    /// Whether a place has something that can be missing.
    pub fn has(&self, expr: &Expr, at: At) -> Result<bool> {
        match expr {
            Expr::Atom(atom) => Ok(self.atom(*atom, at)?.is_some()),
            Expr::Elsewhere(elsewhere) => {
                self.locate(elsewhere, &at)?.map_or(Ok(false), |there| self.has(&elsewhere.inner, there))
            }
            // Regions are numbered from 1, and a missing one reads 0.
            _ => Ok(self.value_at(expr, at)? != Value::Int(0)),
        }
    }

    /// `None` where the atom is missing.
    fn atom(&self, atom: Atom, at: At) -> Result<Option<Value>> {
        let Problem { puzzle, rules, board, topology, registers, .. } = self.problem;
        let coordinate = |number| if number == Topology::FAR { Value::Infinite } else { Value::Int(number) };
        Ok(Some(match atom {
            Atom::Header(_) | Atom::Rows | Atom::Cols | Atom::Case => board.header_value(atom),
            Atom::Answer | Atom::Solvable => {
                self.answer.clone().ok_or_else(|| Error::Fault("the answer was read too early".into()))?
            }
            Atom::Total(_) => return Err(Error::Fault("a total was asked of one board".into())),
            Atom::Register(register) => Value::Int(registers[register].get(at.registers)),
            Atom::Kind(kind) => {
                let symbol = usize::from(rules.tile(at.tile).symbol);
                Value::Bool(puzzle.legend.symbols[symbol].kind == Some(kind))
            }
            Atom::Piece(name) => Value::Bool(rules.piece(at.tile).names.contains(&name)),
            Atom::Rim => Value::Bool(at.tile == RIM),
            Atom::Row => coordinate(self.position_of(at).0),
            Atom::Col => coordinate(self.position_of(at).1),
            Atom::Value { .. } => self.cell_value(at),
            Atom::Symbol { by_place } => match usize::from(rules.tile(at.tile).symbol) {
                _ if at.tile == RIM => Value::Nothing,
                _ if by_place => Value::symbol(board.text(&puzzle.legend, at.place)),
                symbol => Value::symbol(puzzle.legend.symbols[symbol].text.text(0)),
            },
            Atom::Field(field) => return Ok(self.place_of(at).and_then(|place| board.fields.value(field, place))),
            Atom::Adjacent => Value::Bool(at.enclosing.is_some_and(|centre| {
                let (here, centre) = (self.position_of(at), self.position_of(*centre));
                let is_finite = here.0 != Topology::FAR && here.1 != Topology::FAR;
                is_finite && topology.compass.iter().any(|heading| topology.ahead(centre, heading) == here)
            })),
            Atom::Chosen(field) => return Ok(self.chosen_number(field, at).map(Value::Int)),
            Atom::Link(field) => Value::Bool(self.is_linked(field, at)),
            Atom::Heading => at.heading.map_or(Value::Nothing, Value::Heading),
            Atom::Thing(atom) => return self.thing_atom(atom, at),
            Atom::Price => self.price()?,
            Atom::Measure(measure) => match self.read(measure)? {
                Reading::Value(value) => value.clone(),
                Reading::Cells(cells) => Value::Bool(at.tile != RIM && cells.contains(at.place)),
                Reading::Numbers(numbers) => {
                    numbers.get(at.place).filter(|_| at.tile != RIM).map_or(Value::Infinite, Value::Int)
                }
                Reading::Route(_) | Reading::States(_) | Reading::Situations(_) | Reading::Planes(..) => {
                    return Err(Error::Fault("states were read as a value".into()));
                }
            },
            Atom::End(end, part) => self.end_part(end, part)?,
        }))
    }

    pub fn cell_value(&self, At { place, tile, off_board, .. }: At) -> Value {
        let Problem { puzzle, rules, board, shape, .. } = self.problem;
        match rules.tile(tile).symbol {
            RIM if off_board.is_some() => Value::Int(0),
            RIM => shape.rim_number(place, puzzle.compass).into(),
            symbol => Value::Int(puzzle.legend.symbols[usize::from(symbol)].text.value(board.offset(place))),
        }
    }

    fn end_part(&self, end: End, part: EndPart) -> Result<Value> {
        Ok(self.route_end(end)?.map_or(Value::Infinite, |state| match part {
            EndPart::Row => self.problem.shape.coordinates(state.place).0.into(),
            EndPart::Col => self.problem.shape.coordinates(state.place).1.into(),
            EndPart::Value => self.cell_value(self.at(state.place)),
            EndPart::Heading => Value::Heading(state.heading),
        }))
    }

    fn elsewhere(&self, elsewhere: &Elsewhere, at: At) -> Result<Value> {
        match self.locate(elsewhere, &at)? {
            Some(there) if there.tile == RIM && elsewhere.is_false_off_board() => Ok(Value::Bool(false)),
            Some(there) => self.value_at(&elsewhere.inner, there),
            None if elsewhere.sort == Type::Condition => Ok(Value::Bool(false)),
            None => Ok(Value::Infinite),
        }
    }

    fn connection(&self, connection: &Connection, at: At) -> Result<Value> {
        let numbered = self.keep(connection.id, || reference::connect(self, connection))?;
        let here = || numbered.numbers.get(self.place_of(at)?);
        Ok(match connection.kind {
            Connected::Region => Value::Int(here().unwrap_or(0)),
            Connected::IsOne => Value::Bool(numbered.greatest <= 1),
            Connected::Steps => here().map_or(Value::Infinite, Value::Int),
        })
    }

    fn at_finish(&self, AtFinish { pick, inner, .. }: &AtFinish) -> Result<Value> {
        let states = self.states(Measure::FinishingStates)?.iter();
        let values: Vec<Value> =
            states.map(|&state| self.value_at(inner, self.at_state(state))).collect::<Result<_>>()?;
        let picked = match pick {
            FinishPick::Highest => values.into_iter().max(),
            FinishPick::Lowest | FinishPick::Finally => values.into_iter().min(),
        };
        Ok(picked.unwrap_or(Value::Infinite))
    }

    /// The value of a function over cells or a connection, by the instruments' shortcut if they have one.
    fn by_instruments(&self, expr: &Expr, at: At, plainly: impl FnOnce() -> Result<Value>) -> Result<Value> {
        self.instruments.evaluate(self, expr, at).unwrap_or_else(plainly)
    }

    /// Works a value out once, if it is the same from every place.
    fn once(
        &self,
        id: impl FnOnce() -> Fingerprint,
        needs: Needs,
        work: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        if needs.any(Needs::VIEWPOINT) { work() } else { Ok(Value::clone(&*self.keep(id(), work)?)) }
    }
}

struct Viewpoint<'a> {
    scene: &'a Scene<'a>,
    at: At<'a>,
}

impl Context for Viewpoint<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        Ok(self.scene.atom(atom, self.at)?.unwrap_or_else(|| atom.sort().missing()))
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        let Self { scene, at } = *self;
        match expr {
            Expr::Member(number, set) => {
                Ok(Value::Bool(scene.problem.registers[*set].contains(at.registers, &number.evaluate(self)?)))
            }
            Expr::Has(inner) => scene.has(inner, at).map(Value::Bool),
            Expr::Elsewhere(elsewhere) => scene.elsewhere(elsewhere, at),
            Expr::Aggregate(aggregate) => scene.once(
                || aggregate.id,
                aggregate.needs,
                || scene.by_instruments(expr, at, || reference::fold(scene, aggregate, at)),
            ),
            Expr::Connection(connection) => scene.by_instruments(expr, at, || scene.connection(connection, at)),
            Expr::AtFinish(at_finish) if at_finish.is_of_things => scene.once(
                || Fingerprint::of(expr),
                expr.needs(),
                || scene.by_instruments(expr, at, || scene.at_last_states(at_finish, at)),
            ),
            Expr::AtFinish(at_finish) => {
                scene.once(|| Fingerprint::of(expr), expr.needs(), || scene.at_finish(at_finish))
            }
            Expr::Constant(_) | Expr::Atom(_) | Expr::Not(_) | Expr::And(_) | Expr::Or(_) => expr.evaluate(self),
            Expr::Compare(..) | Expr::Arithmetic(..) | Expr::If(_) | Expr::Call(..) => expr.evaluate(self),
        }
    }
}
