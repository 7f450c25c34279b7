//! From an expression to a circuit. A condition is a number that is 0 or 1, and a heading is the number that a
//! thing holds for it.
//!
//! What is the same in every state is worked out once. What has no circuit is borrowed from the planes engine.

use super::lowering::{BitLowering, Shift, TOO_LARGE};
use super::passes::code;
use crate::algorithms::automata::{Bit, Sliced};
use crate::base::error::{Error, Result};
use crate::base::geometry::Heading;
use crate::engines::automata::is_fixed;
use crate::engines::{Attempt, Decline, Halt, speculate};
use crate::language::rules::{
    Arithmetic, Atom, Behaviour, Carries, Comparison, Context, Elsewhere, Expr, Fold, Function, Locator, Needs, RIM,
    ThingAtom, ThingSet, Type, Value,
};
use crate::meaning::{At, Scene};

pub const NO_CIRCUIT: Decline = Decline::because("an expression has no circuit");
const MOST_NODES: usize = 20_000;
/// Any function of this many digits is made from a table of its values.
const MOST_TABLE_DIGITS: usize = 10;

/// Where an expression is evaluated, for every match at once. Off the board its value may be anything.
#[derive(Clone, Copy, Default)]
pub struct MatchScope<'s> {
    /// From the first cell of the match.
    pub shift: Shift,
    pub heading: Option<Heading>,
    pub outer: Option<&'s MatchScope<'s>>,
    pub is_adjacent: bool,
    /// Whether this is within a condition that could be borrowed whole, which is cheaper than borrowing a number.
    pub is_in_borrowable: bool,
}

impl<'s> MatchScope<'s> {
    /// The place one step on, which this one encloses.
    pub fn step(&'s self, heading: Heading) -> Self {
        let (down, right) = heading.delta();
        let shift = [self.shift[0] + down, self.shift[1] + right];
        Self { shift, heading: Some(heading), outer: Some(self), is_adjacent: true, ..*self }
    }
}

/// Whether an expression reads neither an enclosing cell nor a name that a pattern binds.
pub fn stands_alone(expr: &Expr) -> bool {
    !expr.needs().any(Needs::ENCLOSING) && !expr.any_atom(&mut |atom| matches!(atom, Atom::Thing(ThingAtom::Bound(..))))
}

impl BitLowering<'_, '_> {
    pub fn condition(&mut self, expr: &Expr, scope: MatchScope) -> Attempt<Bit> {
        let number = self.number(expr, scope)?;
        Ok(self.circuit.at_least(&number, 1))
    }

    pub fn number(&mut self, expr: &Expr, scope: MatchScope) -> Attempt<Sliced> {
        let (scene, needs, is_alone) = (self.scene, expr.needs(), stands_alone(expr));
        scene.problem.watch.tick()?;
        let sort = scene.problem.puzzle.sort_of(expr);
        if !matches!(sort, Type::Number | Type::Condition | Type::Heading) || self.circuit.size() > MOST_NODES {
            return Err(NO_CIRCUIT.into());
        }
        let (heading, is_uniform) = (scope.heading.filter(|_| needs.any(Needs::HEADING)), !needs.any(Needs::CELL));
        let number = if !is_alone || !is_fixed(scene, expr) {
            let is_in_borrowable = scope.is_in_borrowable || is_alone && sort == Type::Condition;
            match self.by_parts(expr, MatchScope { is_in_borrowable, ..scope }) {
                Err(Halt::Declined(_))
                    if is_alone && (sort == Type::Condition || is_uniform || !scope.is_in_borrowable) =>
                {
                    let own = self.borrowed_value(expr, heading)?;
                    if is_uniform { own } else { self.shifted_number(&own, scope.shift) }
                }
                built => built?,
            }
        } else if is_uniform {
            Sliced::constant(code(&speculate(scene.value_at(expr, At { heading, ..At::NOWHERE }))?).ok_or(TOO_LARGE)?)
        } else {
            let own = self.fixed_value(expr, heading)?;
            self.shifted_number(&own, scope.shift)
        };
        if number.is_small() { Ok(number) } else { Err(TOO_LARGE.into()) }
    }

    fn by_parts(&mut self, expr: &Expr, scope: MatchScope) -> Attempt<Sliced> {
        match expr {
            Expr::Atom(Atom::Thing(atom)) => self.thing(*atom, scope.shift),
            Expr::Atom(Atom::Adjacent) if scope.is_adjacent => Ok(Sliced::constant(1)),
            Expr::Has(inner) => match **inner {
                Expr::Atom(Atom::Thing(ThingAtom::Value(things, _))) => self.thing(ThingAtom::Is(things), scope.shift),
                _ => Err(NO_CIRCUIT.into()),
            },
            Expr::Not(inner) => self.conditional([inner, &Expr::FALSE, &Expr::TRUE], scope),
            Expr::And(both) => self.conditional([&both[0], &both[1], &Expr::FALSE], scope),
            Expr::Or(both) => self.conditional([&both[0], &Expr::TRUE, &both[1]], scope),
            Expr::If(parts) => self.conditional(parts.each_ref(), scope),
            Expr::Compare(comparison, both) => self.compare(*comparison, both, scope).map(Sliced::of),
            Expr::Arithmetic(operator, both, _) => {
                let (left, right) = (self.number(&both[0], scope)?, self.number(&both[1], scope)?);
                match (operator, left.as_constant(), right.as_constant()) {
                    (Arithmetic::Add, ..) => Ok(self.circuit.sum(&[(1, &left), (1, &right)])),
                    (Arithmetic::Subtract, ..) => Ok(self.circuit.sum(&[(1, &left), (-1, &right)])),
                    (Arithmetic::Multiply, Some(factor), _) => Ok(self.circuit.sum(&[(factor, &right)])),
                    (Arithmetic::Multiply, _, Some(factor)) => Ok(self.circuit.sum(&[(factor, &left)])),
                    (Arithmetic::Multiply, ..) => Ok(self.circuit.product(&left, &right).ok_or(TOO_LARGE)?),
                    (Arithmetic::Divide | Arithmetic::Remainder, _, Some(divisor @ 1..)) => {
                        let [quotient, remainder] = self.circuit.divided(&left, divisor);
                        Ok(if *operator == Arithmetic::Divide { quotient } else { remainder })
                    }
                    _ => self.by_table(expr, &[Some(left), Some(right)]),
                }
            }
            Expr::Call(function, arguments, _) => self.call(expr, *function, arguments, scope),
            Expr::Elsewhere(elsewhere) => self.elsewhere(elsewhere, scope),
            Expr::Aggregate(aggregate) => self.aggregate(aggregate, scope, true),
            Expr::Constant(_) | Expr::Atom(_) | Expr::Member(..) | Expr::Connection(_) | Expr::AtFinish(_) => {
                Err(NO_CIRCUIT.into())
            }
        }
    }

    pub fn thing(&mut self, atom: ThingAtom, shift: Shift) -> Attempt<Sliced> {
        let own = match atom {
            ThingAtom::Is(things) => Sliced::of(self.is_there(things)),
            ThingAtom::Value(things, _) => things.iter().fold(Sliced::constant(0), |others, thing| {
                let (is_there, value) = (self.is_there(ThingSet::only(thing)), self.value_of(thing));
                // The digits are clear where the thing is not.
                if value.low == 0 && others.as_constant() == Some(0) {
                    value
                } else {
                    self.circuit.choose(is_there, &value, &others)
                }
            }),
            ThingAtom::Empty => {
                let is_open = self.ground(|ground| *ground != Behaviour::Block)?;
                let is_filled = self.is_there(self.scene.problem.rules.solid_things());
                Sliced::of(self.circuit.and_not(is_open, is_filled))
            }
            ThingAtom::Bound(name, _) => return Ok(self.bound[usize::from(name)].clone()),
            ThingAtom::Values(..) => return Err(NO_CIRCUIT.into()),
        };
        Ok(self.shifted_number(&own, shift))
    }

    fn conditional(&mut self, [condition, then, otherwise]: [&Expr; 3], scope: MatchScope) -> Attempt<Sliced> {
        match self.condition(condition, scope)? {
            Bit::TRUE => self.number(then, scope),
            Bit::FALSE => self.number(otherwise, scope),
            holds => {
                let (then, otherwise) = (self.number(then, scope)?, self.number(otherwise, scope)?);
                Ok(self.circuit.choose(holds, &then, &otherwise))
            }
        }
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: &[Expr; 2], scope: MatchScope) -> Attempt<Bit> {
        let left = match left {
            // Against 0, all that matters of a count is whether there is anything to count.
            Expr::Aggregate(count)
                if count.fold == Fold::Count && *right == Expr::ZERO && !is_fixed(self.scene, left) =>
            {
                self.aggregate(count, scope, false).or_else(|_| self.number(left, scope))?
            }
            _ => self.number(left, scope)?,
        };
        let right = self.number(right, scope)?;
        Ok(self.compared(&left, comparison, &right))
    }

    pub fn compared(&mut self, left: &Sliced, comparison: Comparison, right: &Sliced) -> Bit {
        let excess = self.circuit.sum(&[(1, left), (-1, right)]);
        let holds = match comparison {
            Comparison::Equal | Comparison::Unequal => self.circuit.equals(&excess, 0),
            Comparison::AtLeast | Comparison::Less => self.circuit.at_least(&excess, 0),
            Comparison::Greater | Comparison::AtMost => self.circuit.at_least(&excess, 1),
        };
        let is_opposite = matches!(comparison, Comparison::Unequal | Comparison::Less | Comparison::AtMost);
        if is_opposite { self.circuit.not(holds) } else { holds }
    }

    fn call(&mut self, expr: &Expr, function: Function, arguments: &[Expr], scope: MatchScope) -> Attempt<Sliced> {
        if let (Function::Contains, Expr::Atom(Atom::Thing(ThingAtom::Values(mark, carries)))) =
            (function, &arguments[0])
        {
            let (marks, wanted) = (ThingSet::only(*mark), self.number(&arguments[1], scope)?);
            let own = self.thing(ThingAtom::Value(marks, *carries), scope.shift)?;
            let (is_equal, is_there) =
                (self.compared(&own, Comparison::Equal, &wanted), self.thing(ThingAtom::Is(marks), scope.shift)?);
            return Ok(self.circuit.choose(is_equal, &is_there, &Sliced::constant(0)));
        }
        let mut numbers = Vec::new();
        for argument in arguments {
            let is_list = matches!(self.scene.problem.puzzle.sort_of(argument), Type::List(_));
            let is_constant = !argument.needs().any(Needs::VIEWPOINT) && is_fixed(self.scene, argument);
            numbers.push(if is_list && is_constant { None } else { Some(self.number(argument, scope)?) });
        }
        match (function, &numbers[..]) {
            (Function::Min | Function::Max, [Some(one), Some(other)]) => {
                let wins = if function == Function::Min { Comparison::Less } else { Comparison::Greater };
                let is_first = self.compared(one, wins, other);
                Ok(self.circuit.choose(is_first, one, other))
            }
            _ => self.by_table(expr, &numbers),
        }
    }

    /// An operator or a function, from a table of its values. An operand that has no number is a constant.
    fn by_table(&mut self, expr: &Expr, operands: &[Option<Sliced>]) -> Attempt<Sliced> {
        let scene = self.scene;
        let digits: Vec<Bit> = operands.iter().flatten().flat_map(|number| number.digits.iter().copied()).collect();
        if digits.len() > MOST_TABLE_DIGITS {
            return Err(TOO_LARGE.into());
        }
        let mut table = Vec::new();
        for mut row in 0..1_i64 << digits.len() {
            let (mut operands, mut is_possible) = (operands.iter(), true);
            let filled = expr.with_parts(&mut |part| {
                let Some(Some(number)) = operands.next() else { return part.clone() };
                let held = number.low + row % (1 << number.digits.len());
                (row, is_possible) = (row >> number.digits.len(), is_possible && held <= number.high);
                Expr::Constant(match scene.problem.puzzle.sort_of(part) {
                    Type::Heading => Carries::Heading.value(held),
                    Type::Condition => Value::Bool(held == 1),
                    _ => Value::Int(held),
                })
            });
            let small = |value| code(&value).filter(|&number| Sliced::constant(number).is_small()).ok_or(TOO_LARGE);
            table.push(if is_possible { Some(small(speculate(scene.value(&filled))?)?) } else { None });
        }
        Ok(self.circuit.look_up(&digits, &table))
    }

    fn elsewhere(&mut self, elsewhere: &Elsewhere, scope: MatchScope) -> Attempt<Sliced> {
        let (heading, keeps_heading) = match &elsewhere.place {
            Locator::Outer => {
                let outer = MatchScope { is_in_borrowable: scope.is_in_borrowable, ..*scope.outer.ok_or(NO_CIRCUIT)? };
                return self.number(&elsewhere.inner, outer);
            }
            Locator::Step { heading, keeps_heading } => (self.number(heading, scope)?.as_constant(), *keeps_heading),
            Locator::Pair(_) | Locator::End(_) => return Err(NO_CIRCUIT.into()),
        };
        let heading = heading.and_then(|held| Carries::Heading.value(held).to_heading()).ok_or(NO_CIRCUIT)?;
        let is_adjacent = self.scene.problem.topology.compass.contains(heading);
        let there = MatchScope {
            heading: if keeps_heading { scope.heading } else { Some(heading) },
            is_adjacent,
            ..scope.step(heading)
        };
        let off_board = if elsewhere.is_false_off_board() { 0 } else { self.off_board(&elsewhere.inner, there)? };
        let inner = self.number(&elsewhere.inner, there)?;
        Ok(self.or_off_board(inner, there.shift, off_board))
    }

    /// The value of an expression off the board, if that is the same everywhere there.
    pub fn off_board(&self, expr: &Expr, scope: MatchScope) -> Attempt<i64> {
        if self.scene.problem.topology.wraps {
            return Ok(0);
        }
        let value = expr.evaluate(&OffBoard { scene: self.scene, scope }).ok();
        Ok(value.as_ref().and_then(code).filter(|&number| Sliced::constant(number).is_small()).ok_or(NO_CIRCUIT)?)
    }
}

/// Fails on whatever differs from place to place.
struct OffBoard<'a> {
    scene: &'a Scene<'a>,
    scope: MatchScope<'a>,
}

impl Context for OffBoard<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        match atom {
            Atom::Thing(ThingAtom::Empty) => Ok(Value::Bool(!self.scene.problem.rules.piece(RIM).blocks())),
            Atom::Thing(ThingAtom::Is(_) | ThingAtom::Value(..) | ThingAtom::Values(..)) => Ok(atom.sort().missing()),
            Atom::Adjacent if self.scope.is_adjacent => Ok(Value::Bool(true)),
            Atom::Kind(_) | Atom::Piece(_) | Atom::Rim | Atom::Heading | Atom::Header(_) | Atom::Rows | Atom::Cols => {
                self.scene.value_at(&Expr::Atom(atom), At { heading: self.scope.heading, ..At::NOWHERE })
            }
            _ => self.compound(&Expr::Atom(atom)),
        }
    }

    fn compound(&self, _: &Expr) -> Result<Value> {
        Err(Error::Fault(NO_CIRCUIT.reason.into()))
    }
}
