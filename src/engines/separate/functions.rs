//! A function over pairs of cells, as a combination of functions that each take one pass.
//!
//! Every function here is a sum or a least value. `count`, `no` and `all` are sums of 1, and `max` is the least of the
//! negations. Unlike `max`, those two have a value over no cells that combines with any other.

use super::terms::{EitherNumber, factors, negated, product, terms, total};
use super::{PlainTie, Separator, are_confining, ties, with};
use crate::engines::cell_range::{CellRange, reads_outer, reads_own_cell};
use crate::language::rules::{
    Aggregate, Arguments, Arithmetic, Comparison, Expr, Fold, Function, Needs, Origin, Range, Type,
};

/// The most steps that are taken. A queen's lines take about a third of them.
const MOST_STEPS: usize = 300;
/// On a smaller board, visiting every pair is as fast.
const FEWEST_CELLS: usize = 100;

pub enum Separated {
    /// A function that needs no pairs.
    Function(Expr),
    /// A number that reads the enclosing cell as `outer`, and no cell visited.
    OfOuter(Expr),
    Both(Combination, Box<[Self; 2]>),
}

#[derive(Clone, Copy)]
pub enum Combination {
    Arithmetic(Arithmetic),
    Least,
}

const PLUS: Combination = Combination::Arithmetic(Arithmetic::Add);
const MINUS: Combination = Combination::Arithmetic(Arithmetic::Subtract);
const TIMES: Combination = Combination::Arithmetic(Arithmetic::Multiply);

impl Separated {
    fn combined(self, combination: Combination, other: Self) -> Self {
        Self::Both(combination, Box::new([self, other]))
    }
}

/// How a function's value follows from the sum or the least that stands for it.
#[derive(Clone, Copy)]
pub enum Conclusion {
    Same,
    /// Or 0, if it is infinite.
    Negated,
    IsZero,
    IsPositive,
}

/// `None` if a function needs no pairs as it stands, or if some part of it still would.
pub fn separated<'a>(
    separator: Separator<'a>,
    aggregate: &'a Aggregate,
    cells: usize,
) -> Option<(Separated, Conclusion)> {
    let has_plain_range = match &aggregate.range {
        // The part of `adjacent or ...` that is about neighbours gives them a heading.
        Range::Board => !aggregate.visits_rim && !aggregate.inner_needs().any(Needs::HEADING),
        Range::Sight { stop, .. } => !aggregate.visits_rim && !reads_outer(stop),
        Range::Neighbours | Range::Route => false,
    };
    (cells >= FEWEST_CELLS && has_plain_range && aggregate.each.is_none()).then_some(())?;
    let body = aggregate.body.clone();
    let (fold, filter, operand, conclusion) = match aggregate.fold {
        Fold::Count => (Fold::Sum, body, Expr::ONE, Conclusion::Same),
        Fold::No => (Fold::Sum, body, Expr::ONE, Conclusion::IsZero),
        Fold::All => (Fold::Sum, !body, Expr::ONE, Conclusion::IsZero),
        Fold::Sum => (Fold::Sum, Expr::TRUE, body, Conclusion::Same),
        Fold::Min => (Fold::Min, body.is_had(), body, Conclusion::Same),
        Fold::Max => (Fold::Min, body.is_had(), negated(&body), Conclusion::Negated),
        Fold::Product | Fold::Distinct | Fold::List | Fold::Runs => return None,
    };
    let conditions = with(&[], &aggregate.among.clone().and(filter));
    let mut splitter = FunctionSplitter { separator, fold, written: aggregate, steps_left: MOST_STEPS };
    (!splitter.needs_no_pairs(&conditions, &operand)).then_some(())?;
    let least_gap = matches!(conclusion, Conclusion::IsZero).then(|| splitter.least_gap(&conditions)).flatten();
    let parts = match least_gap {
        Some(gap) => (gap, Conclusion::IsPositive),
        None => (splitter.split_anew(fold, &conditions, &operand)?, conclusion),
    };
    aggregate.about_visited().all(splitter.separator.is_safe).then_some(parts)
}

struct FunctionSplitter<'a> {
    separator: Separator<'a>,
    /// [`Fold::Sum`] or [`Fold::Min`].
    fold: Fold,
    written: &'a Aggregate,
    steps_left: usize,
}

impl FunctionSplitter<'_> {
    fn split_anew(&mut self, fold: Fold, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        (self.fold, self.steps_left) = (fold, MOST_STEPS);
        self.split(conditions, operand)
    }

    /// No cell has `value <= outer.value` exactly if the least `value - outer.value` is positive. That takes no sorting.
    fn least_gap(&mut self, conditions: &[Expr]) -> Option<Separated> {
        let (index, gap) = conditions.iter().enumerate().rev().find_map(|(index, condition)| {
            let (compared, is_negated) =
                if let Expr::Not(inner) = condition { (&**inner, true) } else { (condition, false) };
            let Expr::Compare(comparison, both) = compared else { return None };
            (ties(compared) && self.separator.puzzle.sort_of(&both[0]) == Type::Number).then_some(())?;
            let (less, greater, is_strict) = match if is_negated { comparison.negated() } else { *comparison } {
                own @ (Comparison::Less | Comparison::AtMost) => (&both[0], &both[1], own == Comparison::Less),
                own @ (Comparison::Greater | Comparison::AtLeast) => (&both[1], &both[0], own == Comparison::Greater),
                Comparison::Equal | Comparison::Unequal => return None,
            };
            let gap = less.clone().arithmetic(Arithmetic::Subtract, greater.clone());
            Some((index, if is_strict { gap.arithmetic(Arithmetic::Add, Expr::ONE) } else { gap }))
        })?;
        (self.separator.is_safe)(&gap).then_some(())?;
        self.split_anew(Fold::Min, &[&conditions[..index], &conditions[index + 1..]].concat(), &gap)
    }

    fn is_along_lines(&self) -> bool {
        self.written.range != Range::Board
    }

    /// The fold of an operand, over the cells that meet some conditions.
    fn split(&mut self, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        if self.needs_no_pairs(conditions, operand) {
            return self.function(conditions, operand);
        }
        if self.is_along_lines() && conditions.iter().any(reads_outer) {
            return None;
        }
        let is_knotty = |condition: &Expr| ties(condition) && self.plain_tie(condition).is_none();
        match conditions.iter().position(is_knotty) {
            Some(index) => {
                let mut others = conditions.to_vec();
                self.by_condition(&others.remove(index), &others, operand)
            }
            None if !reads_outer(operand) => self.between_limits(conditions, operand),
            None if self.fold == Fold::Sum => self.by_factor(conditions, operand),
            None => self.by_term(conditions, operand),
        }
    }

    fn split_if(&mut self, condition: &Expr, others: &[Expr], operand: &Expr) -> Option<Separated> {
        self.split(&with(others, condition), operand)
    }

    /// A key, or an order of numbers.
    fn plain_tie<'e>(&self, condition: &'e Expr) -> Option<PlainTie<'e>> {
        let is_number = |tie: &PlainTie| self.separator.puzzle.sort_of(tie.own) == Type::Number;
        PlainTie::of(condition).filter(|tie| tie.is_key() || tie.comparison != Comparison::Unequal && is_number(tie))
    }

    /// Whether a sweep, a window, a table of rectangles, groups or sorted groups serve.
    fn needs_no_pairs(&self, conditions: &[Expr], operand: &Expr) -> bool {
        if self.is_along_lines() {
            return !conditions.iter().chain([operand]).any(reads_outer);
        }
        let is_served = || {
            let plain = conditions.iter().filter(|condition| ties(condition)).map(|tie| self.plain_tie(tie));
            let Some(plain) = plain.collect::<Option<Vec<_>>>() else { return false };
            let orders = plain.iter().filter(|tie| !tie.is_key()).count();
            let is_rectangle = |window: CellRange| orders == plain.len() && !window.rest.iter().any(ties);
            orders <= 1 || CellRange::of(&Expr::all_of(conditions)).is_some_and(is_rectangle)
        };
        !reads_outer(operand) && is_served() || are_confining(conditions)
    }

    fn function(&mut self, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        (self.separator.is_safe)(operand).then_some(())?;
        let (fold, body) = match self.fold {
            Fold::Sum if *operand == Expr::ONE => (Fold::Count, Expr::TRUE),
            // With `0 +` it is no longer a field that may be missing, which `min` would pass over.
            Fold::Min if operand.can_be_missing() => {
                (Fold::Min, Expr::ZERO.arithmetic(Arithmetic::Add, operand.clone()))
            }
            fold => (fold, operand.clone()),
        };
        let arguments =
            Arguments { range: self.written.range.clone(), among: Expr::all_of(conditions), each: None, body };
        Some(Separated::Function(Aggregate::new(fold, arguments, Type::Number, self.written.span).into()))
    }

    fn of_outer(&mut self, number: Expr) -> Option<Separated> {
        (self.separator.is_safe)(&number).then_some(Separated::OfOuter(number))
    }

    fn by_condition(&mut self, condition: &Expr, others: &[Expr], operand: &Expr) -> Option<Separated> {
        let left_out = match condition {
            Expr::Compare(Comparison::Unequal, both) => Some(Expr::Compare(Comparison::Equal, both.clone())),
            Expr::Not(inner) if !matches!(**inner, Expr::Compare(..) | Expr::Not(_)) => Some(Expr::clone(inner)),
            _ => None,
        };
        if let Some(left_out) = left_out.filter(|_| self.fold == Fold::Sum) {
            return Some(self.split(others, operand)?.combined(MINUS, self.split_if(&left_out, others, operand)?));
        }
        let restated = match (condition, condition.operands()) {
            (Expr::Or(_), [one, other]) => {
                let [first, second] = [self.split_if(one, others, operand)?, self.split_if(other, others, operand)?];
                return Some(match self.fold {
                    Fold::Sum => {
                        first.combined(PLUS, second).combined(MINUS, self.split_if(other, &with(others, one), operand)?)
                    }
                    _ => first.combined(Combination::Least, second),
                });
            }
            (Expr::Compare(Comparison::Unequal, both), _) => {
                Expr::Compare(Comparison::Less, both.clone()).or(Expr::Compare(Comparison::Greater, both.clone()))
            }
            _ => self.separator.restated(condition)?,
        };
        self.split_if(&restated, others, operand)
    }

    /// A sum over `LOW <= X <= HIGH` is that over `X <= HIGH`, less that over `X <= min(HIGH, LOW - 1)`.
    fn between_limits(&mut self, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        let is_order = |condition: &Expr| ties(condition) && self.plain_tie(condition).is_some_and(|tie| !tie.is_key());
        let (orders, others): (Vec<Expr>, Vec<Expr>) = conditions.iter().cloned().partition(is_order);
        let ([one, other], Fold::Sum) = (&orders[..], self.fold) else { return None };
        let (one, other) = (PlainTie::of(one)?, PlainTie::of(other)?);
        let is_upper = |tie: &PlainTie| tie.comparison.accepts(std::cmp::Ordering::Less);
        let (lower, upper) = if is_upper(&one) { (other, one) } else { (one, other) };
        (lower.own == upper.own && !is_upper(&lower) && is_upper(&upper)).then_some(())?;
        // The greatest number that is on the lower side of each limit.
        let [below, within] = [&lower, &upper].map(|tie| match tie.comparison {
            Comparison::Less | Comparison::AtLeast => tie.limit.clone().arithmetic(Arithmetic::Subtract, Expr::ONE),
            _ => tie.limit.clone(),
        });
        let below = Expr::Call(Function::Min, [below, within.clone()].into(), Origin::default());
        [lower.limit, upper.limit, &below].into_iter().all(&mut *self.separator.is_safe).then_some(())?;
        let mut up_to = |limit| self.split_if(&lower.own.clone().compare(Comparison::AtMost, limit), &others, operand);
        Some(up_to(within)?.combined(MINUS, up_to(below)?))
    }

    /// A sum, by a factor that reads the enclosing cell.
    fn by_factor(&mut self, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        let mut others = factors(operand);
        let factor = others.remove(others.iter().position(reads_outer)?);
        let replaced_by = |part: &Expr| product(&[&others[..], std::slice::from_ref(part)].concat());
        Some(match &factor {
            _ if !reads_own_cell(&factor) => {
                self.of_outer(factor)?.combined(TIMES, self.split(conditions, &product(&others))?)
            }
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both, _) => {
                let [one, other] = both.each_ref().map(|part| self.split(conditions, &replaced_by(part)));
                one?.combined(Combination::Arithmetic(*operator), other?)
            }
            _ => {
                let EitherNumber { condition, values, .. } = EitherNumber::of(&factor)?;
                let where_holds = self.split_if(&condition, conditions, &replaced_by(&values[0]))?;
                where_holds.combined(PLUS, self.split_if(&!condition, conditions, &replaced_by(&values[1]))?)
            }
        })
    }

    /// A least value, by a term that reads the enclosing cell.
    fn by_term(&mut self, conditions: &[Expr], operand: &Expr) -> Option<Separated> {
        let mut others = terms(1, operand);
        let (scale, term) = others.remove(others.iter().position(|(_, term)| reads_outer(term))?);
        if !reads_own_cell(&term) {
            return Some(
                self.of_outer(total(&[(scale, term)]))?.combined(PLUS, self.split(conditions, &total(&others))?),
            );
        }
        let EitherNumber { condition, values, is_greater } = EitherNumber::of(&term)?;
        let is_order = |condition: &Expr| ties(condition) && PlainTie::of(condition).is_some_and(|tie| !tie.is_key());
        let cases = match is_greater == Some(scale < 0) {
            // Then the term is the less of its two values anyway.
            true => [Expr::TRUE; 2],
            // The nearest cell in each quarter of the board takes longer to find than the nearest of all.
            false if conditions.iter().any(is_order) => return None,
            false => [condition.clone(), !condition],
        };
        let [one, other] = [0, 1].map(|case| {
            let operand = total(&[&others[..], &[(scale, values[case].clone())]].concat());
            self.split_if(&cases[case], conditions, &operand)
        });
        Some(one?.combined(Combination::Least, other?))
    }
}
