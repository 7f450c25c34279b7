//! Any expression as a term: atoms, operators, and values at another place.

use super::{Lowering, ahead_of_need};
use crate::algorithms::sat::Lit;
use crate::base::geometry::Place;
use crate::engines::constraint::board::NumberVariables;
use crate::engines::constraint::circuit::{NO_CIRCUIT, Term, Total};
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Atom, Elsewhere, Expr, Locator, Measure, RIM, Type, Value};
use crate::meaning::At;

const CHEAPEST_ROUTE: Decline = Decline::because("constraints do not follow the cheapest route");

impl Lowering<'_> {
    pub(super) fn term(&mut self, expr: &Expr, at: At) -> Attempt<Term> {
        match expr {
            Expr::Constant(value) => Ok(Term::Known(value.clone())),
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(..) | Expr::Has(_) => {
                Ok(self.literal(expr, at)?.into())
            }
            Expr::Arithmetic(operator, both, origin) => {
                let both = [self.term(&both[0], at)?, self.term(&both[1], at)?];
                self.draft.arithmetic(*operator, both, origin.0)
            }
            Expr::If(parts) => {
                let test = self.literal(&parts[0], at)?;
                let branches =
                    [(test, &parts[1]), (!test, &parts[2])].into_iter().filter(|(taken, _)| *taken != Lit::FALSE);
                let items =
                    branches.map(|(taken, branch)| Ok((taken, self.term(branch, at)?))).collect::<Attempt<_>>()?;
                self.draft.select(items)
            }
            _ if self.planner.is_fixed(expr) => self.fixed(expr, at).map(Term::Known),
            Expr::Call(function, arguments, origin) => {
                let arguments: Vec<Term> =
                    arguments.iter().map(|argument| self.term(argument, at)).collect::<Attempt<_>>()?;
                self.draft.call(*function, &arguments, origin.0)
            }
            Expr::Atom(atom) => self.atom(expr, *atom, at),
            Expr::Elsewhere(elsewhere) => self.elsewhere(elsewhere, at, &|lowering, there| match there {
                Some(there) if there.tile == RIM && elsewhere.is_false_off_board() => Ok(Lit::FALSE.into()),
                Some(there) => lowering.term(&elsewhere.inner, there),
                None if elsewhere.sort == Type::Condition => Ok(Lit::FALSE.into()),
                None => Ok(Term::Known(Value::Infinite)),
            }),
            Expr::Aggregate(aggregate) => self.aggregate(aggregate, at),
            Expr::Connection(connection) => self.connection(expr, connection, at),
            Expr::Member(..) => Err(Decline::because("a choice decides which member of a set is asked for").into()),
            Expr::AtFinish(_) => Err(CHEAPEST_ROUTE.into()),
        }
    }

    /// An atom that a choice can change.
    fn atom(&mut self, expr: &Expr, atom: Atom, at: At) -> Attempt<Term> {
        let cell = (at.tile != RIM).then_some(at.place);
        Ok(match atom {
            Atom::Chosen(_) if self.planner.is_region(expr, &self.scene) => self.region_number(expr, at)?,
            Atom::Chosen(field) => cell.map_or(Term::int(0), |cell| self.number(field, cell)),
            Atom::Link(field) => match (at.enclosing.filter(|centre| centre.tile != RIM), cell) {
                (Some(centre), Some(cell)) => {
                    self.draft.settled(self.choices.fields.link(self.problem, field, centre.place, cell)).into()
                }
                _ => Lit::FALSE.into(),
            },
            Atom::Piece(_) if cell.is_none() => Term::Known(self.fixed(expr, at)?),
            Atom::Piece(_) => self.literal(expr, at)?.into(),
            Atom::Measure(mark) if mark.is_set_of_cells() => self.literal(expr, at)?.into(),
            Atom::Measure(measure @ (Measure::Finishes | Measure::Loops | Measure::Distance)) => {
                self.measure_traveller(measure)?
            }
            Atom::Price => self.price()?,
            _ => return Err(CHEAPEST_ROUTE.into()),
        })
    }

    /// A cell's number in a chosen field, or 0 if it has none.
    fn number(&mut self, field: usize, cell: Place) -> Term {
        if self.numbers[field].is_empty() {
            self.numbers[field] = vec![None; self.problem.shape.place_count()];
        }
        let variables = self.choices.fields.number(field, cell);
        if let Some(NumberVariables::Options { options, is_capped }) = variables {
            let exact = &options[..options.len() - usize::from(*is_capped)];
            if let Some(&(number, _)) = exact.iter().find(|option| self.draft.settled(option.1) == Lit::TRUE) {
                return Term::int(number);
            }
        }
        let made = || match variables {
            Some(NumberVariables::Options { options, is_capped }) if !options.is_empty() => {
                let cases =
                    self.draft.new_cases(options.iter().map(|&(number, lit)| (Value::Int(number), lit)).collect());
                if *is_capped { Term::Capped(cases) } else { Term::Cases(cases) }
            }
            Some(NumberVariables::Bits { low, bits }) => {
                Total { constant: *low, terms: bits.clone(), ..Total::default() }.into()
            }
            _ => Term::int(0),
        };
        self.numbers[field][cell.index()].get_or_insert_with(made).clone()
    }

    fn price(&mut self) -> Attempt<Term> {
        let mut total = Total::default();
        for place in self.problem.shape.cells() {
            self.draft.step()?;
            for &(tile, taken) in self.choices.options(place) {
                let price = self.fixed(&self.problem.rules.piece(tile).price, At { place, ..At::tile(tile) })?;
                self.draft.add_to(&mut total, 1, taken, &Term::Known(price))?;
            }
        }
        Ok(total.into())
    }

    /// Holds when a place has something that can be missing.
    pub(super) fn has(&mut self, expr: &Expr, at: At) -> Attempt<Lit> {
        match expr {
            _ if self.planner.is_fixed(expr) => Ok(ahead_of_need(self.scene.has(expr, at))?.into()),
            Expr::Atom(Atom::Chosen(field)) => {
                Ok((at.tile != RIM && self.problem.open_fields[*field].cells.contains(at.place)).into())
            }
            Expr::Elsewhere(elsewhere) => {
                let read = |lowering: &mut Self, there: Option<At>| {
                    there.map_or(Ok(Lit::FALSE), |there| lowering.has(&elsewhere.inner, there)).map(Term::from)
                };
                Ok(self.elsewhere(elsewhere, at, &read)?.truth())
            }
            Expr::Connection(_) => {
                let regions = self.regions_of(expr)?;
                Ok(self.scene.place_of(at).map_or(Lit::FALSE, |place| self.regions[regions].members[place.index()]))
            }
            _ => Err(NO_CIRCUIT.into()),
        }
    }

    /// Whether no choice affects where the P of a `P.X` is.
    pub(super) fn is_fixed_place(&self, place: &Locator) -> bool {
        match place {
            Locator::Outer => true,
            Locator::Step { heading, .. } => self.planner.is_fixed(heading),
            Locator::Pair(both) => both.iter().all(|part| self.planner.is_fixed(part)),
            Locator::End(_) => false,
        }
    }

    /// Reads something at the P of a `P.X`. If a choice affects where that is, it is read at each place that it may be.
    fn elsewhere(
        &mut self,
        elsewhere: &Elsewhere,
        at: At,
        read: &dyn Fn(&mut Self, Option<At>) -> Attempt<Term>,
    ) -> Attempt<Term> {
        if self.is_fixed_place(&elsewhere.place) {
            return read(self, ahead_of_need(self.scene.locate(elsewhere, &at))?);
        }
        let mut places = Vec::new();
        match &elsewhere.place {
            &Locator::Step { ref heading, keeps_heading } => {
                for (heading, taken) in self.options_of(heading, at)? {
                    places.push((taken, Locator::Step { heading, keeps_heading }));
                }
            }
            Locator::Pair([row, col]) => {
                let cols = self.options_of(col, at)?;
                for (row, in_row) in self.options_of(row, at)? {
                    self.draft.check()?;
                    let pairs = cols.iter().map(|(col, in_col)| {
                        (self.draft.and([in_row, *in_col]), Locator::Pair([row.clone(), col.clone()]))
                    });
                    places.extend(pairs);
                }
            }
            Locator::Outer | Locator::End(_) => return Err(CHEAPEST_ROUTE.into()),
        }
        let mut items = Vec::new();
        for (taken, place) in places {
            self.draft.step()?;
            let there = ahead_of_need(self.scene.locate(&Elsewhere::new(place, Expr::TRUE, Type::Condition), &at))?;
            items.push((taken, read(self, there)?));
        }
        self.draft.select(items)
    }

    /// Each value that an expression may have, as a constant, with the literal that says it does.
    fn options_of(&mut self, expr: &Expr, at: At) -> Attempt<Vec<(Expr, Lit)>> {
        let term = self.term(expr, at)?;
        Ok(self.draft.cases(&term)?.options.iter().map(|(value, lit)| (Expr::Constant(value.clone()), *lit)).collect())
    }

    /// Holds when an expression has a value. The branches of an `if` may differ in type.
    pub fn has_value(&mut self, expr: &Expr, value: &Value, at: At) -> Attempt<Lit> {
        if let Expr::If(parts) = expr {
            let test = self.literal(&parts[0], at)?;
            let mut ways = Vec::new();
            for (taken, branch) in
                [(test, &parts[1]), (!test, &parts[2])].into_iter().filter(|(taken, _)| *taken != Lit::FALSE)
            {
                let has_value = self.has_value(branch, value, at)?;
                ways.push(self.draft.and([taken, has_value]));
            }
            return Ok(self.draft.or(ways));
        }
        let is_alike = match (self.problem.puzzle.sort_of(expr), value) {
            (Type::List(item), Value::List(items)) => {
                items.iter().all(|one| one.sort() == *item || *item == Type::Heading)
            }
            (sort, value) => sort == value.sort() || sort == Type::Heading && matches!(value, Value::Nothing),
        };
        let term = self.term(expr, at)?;
        if is_alike { self.draft.equal(&term, &Term::Known(value.clone())) } else { Ok(Lit::FALSE) }
    }
}
