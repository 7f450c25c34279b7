//! A goal's requirements, written out once for the cells around any one cell.
//!
//! A *facet* is a part of a requirement that is about one cell alone, such as `wall` or `colour`. A *term* is an
//! expression of just operators, constants and variables, each of which is one facet of one cell of the window. So
//! `no(lamp: right.lamp)` becomes `not (lamp here and not rim to the right and lamp to the right)`.

use crate::base::error::Span;
use crate::base::geometry::Heading;
use crate::engines::{Attempt, Decline, Halt, speculate};
use crate::language::rules::{
    Aggregate, Arithmetic, Atom, Comparison, Elsewhere, Expr, Fold, Locator, Needs, Origin, Range, Value,
};
use crate::meaning::Scene;

/// How many rows and columns a window may reach from its centre.
pub const MAX_REACH: usize = 3;
const SIDE: usize = 2 * MAX_REACH + 1;
/// The positions in a window are numbered in reading order, and are the bits of a word.
const POSITIONS: usize = SIDE * SIDE;
pub const CENTRE: usize = POSITIONS / 2;
/// Nested functions multiply the size of a term.
const MAX_PARTS: usize = 1 << 12;

/// A term that never comes to a constant, so that no solution depends on it. It stands for an error, or for a value
/// that differs from one place off the board to another.
pub const UNKNOWN: Expr = Expr::Atom(Atom::Answer);

pub struct LocalGoal {
    pub facets: Vec<Expr>,
    /// The term that has to hold around every cell.
    pub requirement: Expr,
    /// The term for what the centre adds to the objective, if there is one. In it, `price` is the centre's own.
    pub share: Option<Expr>,
    /// Whether some function visits the rim, which has values of its own then.
    pub visits_rim: bool,
}

/// Where a part of a requirement is evaluated. It is [`crate::meaning::At`], relative to the centre.
#[derive(Clone, Copy, Default)]
struct WindowSpot<'a> {
    offset: (isize, isize),
    heading: Option<Heading>,
    enclosing: Option<&'a WindowSpot<'a>>,
}

/// The rows down and the columns right of the centre at which a position lies.
pub fn offset_of(position: usize) -> (isize, isize) {
    let from_centre = |line: usize| line as isize - MAX_REACH as isize;
    (from_centre(position / SIDE), from_centre(position % SIDE))
}

/// A term reads no register, so its variables borrow their atom.
fn variable(position: usize, facet: usize) -> Expr {
    Expr::Atom(Atom::Register(facet * POSITIONS + position))
}

/// The position and the facet of a variable.
pub fn as_variable(term: &Expr) -> Option<(usize, usize)> {
    let &Expr::Atom(Atom::Register(index)) = term else { return None };
    Some((index % POSITIONS, index / POSITIONS))
}

/// A term with its topmost operator worked out, if enough is known. Only what evaluation would skip is dropped, and
/// an operator that fails is left as it is. So a term comes to `true` only if its expression does, with no error.
pub fn folded(term: Expr) -> Expr {
    let truth = |part: &Expr| if let Expr::Constant(value) = part { Some(value.is_true()) } else { None };
    let keep = |both: Box<[Expr; 2]>, second: bool| {
        let [one, other] = *both;
        if second { other } else { one }
    };
    match term {
        Expr::And(both) if truth(&both[0]).is_some() || truth(&both[1]) == Some(true) => {
            let second = truth(&both[0]) == Some(true);
            keep(both, second)
        }
        Expr::Or(both) if truth(&both[0]).is_some() || truth(&both[1]) == Some(false) => {
            let second = truth(&both[0]) == Some(false);
            keep(both, second)
        }
        Expr::If(parts) if truth(&parts[0]).is_some() => {
            let [condition, then, otherwise] = *parts;
            if condition == Expr::TRUE { then } else { otherwise }
        }
        _ if !term.operands().is_empty() && term.operands().iter().all(|part| truth(part).is_some()) => {
            let no_atom = |_| unreachable!("every operand is a constant");
            term.evaluate(&no_atom).map_or(UNKNOWN, Expr::Constant)
        }
        _ => term,
    }
}

fn not(term: Expr) -> Expr {
    folded(Expr::Not(Box::new(term)))
}

pub fn and(first: Expr, second: Expr) -> Expr {
    folded(Expr::And(Box::new([first, second])))
}

fn either(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    folded(Expr::If(Box::new([condition, then, otherwise])))
}

fn one_if(condition: Expr) -> Expr {
    either(condition, Expr::Constant(Value::Int(1)), Expr::ZERO)
}

impl LocalGoal {
    pub fn of(scene: &Scene) -> Attempt<Self> {
        let goal = scene.problem.goal;
        let mut writer = TermWriter { scene, facets: Vec::new(), visits_rim: false, parts: 0, span: goal.span };
        let share = goal.question.objective().map(|objective| writer.share(objective)).transpose()?;
        let mut requirement = Expr::TRUE;
        for condition in &goal.conditions {
            writer.span = condition.span;
            let whole = writer.over_board(&condition.expr, [Fold::All, Fold::No])?;
            let (among, body) = (writer.term(&whole.among, &WindowSpot::default())?, &whole.body);
            let body = writer.term(body, &WindowSpot::default())?;
            requirement = and(requirement, not(and(among, if whole.fold == Fold::All { not(body) } else { body })));
        }
        Ok(Self { facets: writer.facets, requirement, share, visits_rim: writer.visits_rim })
    }
}

struct TermWriter<'a> {
    scene: &'a Scene<'a>,
    facets: Vec<Expr>,
    visits_rim: bool,
    /// How many parts have been written.
    parts: usize,
    /// The condition that is being written.
    span: Span,
}

impl TermWriter<'_> {
    fn not_local(&self) -> Halt {
        Decline::at(self.span, "this is about more than each cell and those near it").into()
    }

    /// An expression as one of these functions over the whole board.
    fn over_board<'e>(&self, expr: &'e Expr, folds: [Fold; 2]) -> Attempt<&'e Aggregate> {
        let Expr::Aggregate(whole) = expr else { return Err(self.not_local()) };
        if whole.is_over_board() && folds.contains(&whole.fold) { Ok(whole) } else { Err(self.not_local()) }
    }

    fn share(&mut self, objective: &Expr) -> Attempt<Expr> {
        let mut prices = self.scene.problem.rules.pieces.iter().map(|piece| piece.price.needs());
        if *objective == Expr::Atom(Atom::Price) && prices.all(|needs| needs.within(Needs::TABULATED)) {
            return self.facet(objective, &WindowSpot::default());
        }
        let whole = self.over_board(objective, [Fold::Count, Fold::Sum])?;
        match whole.inner_needs().any(Needs::BOARD) {
            true => Err(Decline::at(whole.span, "what a cell adds to the objective depends on other cells").into()),
            false => self.addend(whole, Expr::TRUE, &WindowSpot::default()),
        }
    }

    fn facet(&mut self, expr: &Expr, spot: &WindowSpot) -> Attempt<Expr> {
        let position = (0..POSITIONS).find(|&position| offset_of(position) == spot.offset);
        let facet = self.facets.iter().position(|known| known == expr).unwrap_or(self.facets.len());
        self.facets.extend((facet == self.facets.len()).then(|| expr.clone()));
        Ok(variable(position.ok_or_else(|| self.not_local())?, facet))
    }

    fn is_off_board(&mut self, spot: &WindowSpot) -> Attempt<Expr> {
        if spot.offset == (0, 0) { Ok(Expr::FALSE) } else { self.facet(&Expr::Atom(Atom::Rim), spot) }
    }

    fn term(&mut self, expr: &Expr, spot: &WindowSpot) -> Attempt<Expr> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(Decline::at(self.span, "the requirements are long").into());
        }
        let needs = expr.needs();
        if !needs.any(Needs::VIEWPOINT | Needs::CONFIGURATION) {
            return Ok(Expr::Constant(speculate(self.scene.value(expr))?));
        }
        if needs.within(Needs::TABULATED) || needs.within(Needs::CELL | Needs::HEADER) {
            return self.facet(expr, spot);
        }
        match expr {
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::If(_) => self.operator(expr, spot),
            Expr::Compare(..) | Expr::Arithmetic(..) | Expr::Call(..) => self.operator(expr, spot),
            Expr::Atom(Atom::Chosen(_)) => self.facet(expr, spot),
            Expr::Atom(Atom::Heading) => Ok(Expr::Constant(spot.heading.map_or(Value::Nothing, Value::Heading))),
            Expr::Atom(Atom::Adjacent) => {
                let (compass, from) = (self.scene.problem.puzzle.compass, spot.enclosing.ok_or(self.not_local())?);
                Ok(Expr::Constant(Value::Bool(compass.iter().any(|way| from.step(way).offset == spot.offset))))
            }
            Expr::Has(had) if matches!(**had, Expr::Atom(Atom::Chosen(_))) => self.facet(expr, spot),
            Expr::Has(had) if let Expr::Elsewhere(there) = &**had => {
                let spot = self.locate(there, spot)?;
                self.term(&there.inner.is_had(), &spot)
            }
            Expr::Elsewhere(there) if matches!(there.place, Locator::Outer | Locator::Step { .. }) => {
                let spot = self.locate(there, spot)?;
                let is_asked = if there.is_false_off_board() { not(self.is_off_board(&spot)?) } else { Expr::TRUE };
                Ok(and(is_asked, self.term(&there.inner, &spot)?))
            }
            Expr::Aggregate(around) if around.range == Range::Neighbours && around.each.is_none() => {
                self.over_neighbours(around, spot)
            }
            // However far it looks, what no choice affects is a fact about the cell.
            _ if needs.within(Needs::CELL | Needs::HEADER | Needs::BOARD) => self.facet(expr, spot),
            _ => Err(self.not_local()),
        }
    }

    fn operator(&mut self, expr: &Expr, spot: &WindowSpot) -> Attempt<Expr> {
        let operands: Vec<Expr> = expr.operands().iter().map(|part| self.term(part, spot)).collect::<Attempt<_>>()?;
        let mut operands = operands.into_iter();
        Ok(folded(expr.with_parts(&mut |_| operands.next().unwrap_or(UNKNOWN))))
    }

    fn locate<'s>(&mut self, there: &Elsewhere, from: &'s WindowSpot<'s>) -> Attempt<WindowSpot<'s>> {
        let spot = match &there.place {
            Locator::Outer => from.enclosing.copied(),
            Locator::Step { heading, keeps_heading } => match self.term(heading, from)? {
                Expr::Constant(Value::Heading(way)) if *keeps_heading => {
                    Some(WindowSpot { heading: from.heading, ..from.step(way) })
                }
                Expr::Constant(Value::Heading(way)) => Some(from.step(way)),
                _ => None,
            },
            Locator::Pair(_) | Locator::End(_) => None,
        };
        spot.ok_or_else(|| self.not_local())
    }

    fn over_neighbours(&mut self, around: &Aggregate, centre: &WindowSpot) -> Attempt<Expr> {
        if ![Fold::Count, Fold::Sum, Fold::All, Fold::No].contains(&around.fold) {
            return Err(Decline::at(around.span, "it only counts and adds up a cell's neighbours").into());
        }
        // In reading order, the part of the sum that is known is always one constant.
        let compass = self.scene.problem.puzzle.compass;
        let ways = [7, 0, 1, 6, 2, 5, 4, 3].map(Heading::from_index).into_iter().filter(|&way| compass.contains(way));
        let mut total = Expr::ZERO;
        for spot in ways.map(|way| centre.step(way)) {
            let is_visited = if around.visits_rim { Expr::TRUE } else { not(self.is_off_board(&spot)?) };
            let both = [total, self.addend(around, is_visited, &spot)?];
            total = folded(Expr::Arithmetic(Arithmetic::Add, Box::new(both), Origin(around.span)));
        }
        if around.visits_rim {
            // Not every place beside the rim is visited.
            (self.visits_rim, total) = (true, either(self.is_off_board(centre)?, UNKNOWN, total));
        }
        Ok(match matches!(around.fold, Fold::All | Fold::No) {
            true => folded(Expr::Compare(Comparison::Equal, Box::new([total, Expr::ZERO]))),
            false => total,
        })
    }

    /// What one cell adds to a sum or a count. `all` counts the cells that fail it, and `no` those that meet it.
    fn addend(&mut self, function: &Aggregate, is_visited: Expr, spot: &WindowSpot) -> Attempt<Expr> {
        let (is_member, body) = (and(is_visited, self.term(&function.among, spot)?), self.term(&function.body, spot)?);
        Ok(match function.fold == Fold::Sum {
            true => either(is_member, body, Expr::ZERO),
            false => one_if(and(is_member, if function.fold == Fold::All { not(body) } else { body })),
        })
    }
}

impl WindowSpot<'_> {
    fn step(&self, heading: Heading) -> WindowSpot<'_> {
        let (down, right) = heading.delta();
        WindowSpot {
            offset: (self.offset.0 + down, self.offset.1 + right),
            heading: Some(heading),
            enclosing: Some(self),
        }
    }
}
