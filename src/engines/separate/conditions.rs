//! A condition that ties two cells, restated in keys and orders.

use super::terms::{ScaledTerm, negated, terms, total};
use super::{PlainTie, Separator, are_confining, ties, with};
use crate::engines::cell_range::reads_own_cell;
use crate::language::rules::{Comparison, Expr, Function, Type};

const MOST_ALTERNATIVES: usize = 16;

/// Conditions of which one holds exactly where this one does, if each of them has a key or confines its cells.
pub fn alternatives(separator: &mut Separator, condition: &Expr) -> Option<Vec<Expr>> {
    let has_key = |conditions: &[Expr]| {
        conditions.iter().any(|condition| ties(condition) && PlainTie::of(condition).is_some_and(|tie| tie.is_key()))
    };
    alternatives_such_that(separator, condition, &has_key).or_else(|| {
        alternatives_such_that(separator, condition, &|conditions| has_key(conditions) || are_confining(conditions))
    })
}

fn alternatives_such_that(
    separator: &mut Separator,
    condition: &Expr,
    is_narrow: &dyn Fn(&[Expr]) -> bool,
) -> Option<Vec<Expr>> {
    let (mut waiting, mut found) = (vec![with(&[], condition)], Vec::new());
    while let Some(mut conditions) = waiting.pop() {
        (waiting.len() + found.len() < MOST_ALTERNATIVES).then_some(())?;
        if is_narrow(&conditions) {
            found.push(Expr::all_of(&conditions));
            continue;
        }
        let (index, restated) = conditions.iter().enumerate().find_map(|(index, condition)| {
            (ties(condition) && (separator.is_safe)(condition)).then_some(())?;
            Some((index, if let Expr::Or(_) = condition { condition.clone() } else { separator.restated(condition)? }))
        })?;
        conditions.remove(index);
        let options = if let Expr::Or(both) = &restated { &both[..] } else { std::slice::from_ref(&restated) };
        waiting.extend(options.iter().rev().map(|option| with(&conditions, option)));
    }
    Some(found)
}

impl Separator<'_> {
    /// The same condition, one step nearer to being plain ties joined by `and` and `or`.
    pub(super) fn restated(&mut self, condition: &Expr) -> Option<Expr> {
        match (condition, condition.operands()) {
            (Expr::Not(_), [inner]) => match (inner, inner.operands()) {
                (Expr::Not(_), [twice]) => Some(twice.clone()),
                (Expr::And(_), [one, other]) => Some((!one.clone()).or(!other.clone())),
                (Expr::Or(_), [one, other]) => Some((!one.clone()).and(!other.clone())),
                (Expr::Compare(comparison, both), _) => Some(Expr::Compare(comparison.negated(), both.clone())),
                _ => None,
            },
            (Expr::Compare(comparison, _), [left, right])
                if self.puzzle.sort_of(left) == Type::Number && PlainTie::of(condition).is_none() =>
            {
                ((self.is_safe)(left) && (self.is_safe)(right)).then_some(())?;
                let restated = without_abs(left, *comparison, right)
                    .or_else(|| without_abs(right, comparison.mirrored(), left))
                    .or_else(|| rearranged(left, *comparison, right))?;
                (self.is_safe)(&restated).then_some(restated)
            }
            _ => None,
        }
    }
}

/// `abs(X) <= N` is `X <= N and -X <= N`, and likewise for the other comparisons.
fn without_abs(size: &Expr, comparison: Comparison, limit: &Expr) -> Option<Expr> {
    let signed = |size: &Expr| match size {
        Expr::Call(Function::Abs, inner, _) if ties(size) => Some(inner[0].clone()),
        _ => None,
    };
    let inner = signed(size)?;
    let both_signs = |limit: &Expr| [inner.clone(), negated(&inner)].map(|own| own.compare(comparison, limit.clone()));
    let [plus, minus] = both_signs(limit);
    Some(match comparison {
        Comparison::Less | Comparison::AtMost => plus.and(minus),
        Comparison::Greater | Comparison::AtLeast => plus.or(minus),
        Comparison::Equal if let Some([plus, minus]) = signed(limit).map(|limit| both_signs(&limit)) => plus.or(minus),
        Comparison::Equal => limit.clone().compare(Comparison::AtLeast, Expr::ZERO).and(plus.or(minus)),
        Comparison::Unequal => return None,
    })
}

/// Moves the terms about the cell visited to the left, with the first of them positive, and the others to the right.
fn rearranged(left: &Expr, comparison: Comparison, right: &Expr) -> Option<Expr> {
    let all = [terms(1, left), terms(-1, right)].concat();
    all.iter().all(|(_, term)| !ties(term)).then_some(())?;
    let is_mirrored = all.iter().find(|(_, term)| reads_own_cell(term))?.0 < 0;
    let side = |is_own: bool| {
        let on_side = all.iter().filter(|(_, term)| reads_own_cell(term) == is_own);
        let sign = if is_own == is_mirrored { -1 } else { 1 };
        let signed = on_side.map(|(scale, term)| Some((scale.checked_mul(sign)?, term.clone())));
        Some(total(&signed.collect::<Option<Vec<ScaledTerm>>>()?))
    };
    Some(side(true)?.compare(if is_mirrored { comparison.mirrored() } else { comparison }, side(false)?))
}
