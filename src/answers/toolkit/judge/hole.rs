//! What a hole may print, and what its text claims about a solution.
//!
//! An `if` is taken apart first. Each branch is then either the same text in every right output, or a
//! value that is read from the output by its type. So `{board: if star then '*' else '.'}` comes down to
//! a claim, for each cell, that it is a star or that it is none.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::output::{Output, OutputCursor};
use super::pattern::OutputPattern;
use crate::answers::solve::{as_lines, with_answer};
use crate::base::error::{Error, Result};
use crate::base::geometry::Place;
use crate::language::rules::{Atom, Comparison, Elsewhere, Expr, Locator, Measure, Needs, Type, Value};
use crate::meaning::At;

/// Digits in a number of 64 bits.
const PLAIN_DIGITS: usize = 19;

pub struct Hole {
    /// It has the answer written in.
    pub expr: Expr,
    /// Whether it is `{lines(L)}`.
    pub is_lines: bool,
    /// The answer is read like any value, so that a board can be told what it falls short of.
    reads_answer: bool,
    /// How long a number in it may be.
    digits: usize,
}

/// One branch of a hole: the conditions that lead to it, each with the way it goes, and what it prints.
struct HoleBranch<'a> {
    guards: Vec<(&'a Expr, bool)>,
    printed: Printed<'a>,
}

enum Printed<'a> {
    Fixed(String),
    Open(&'a Expr),
}

/// An item of a list that an output may go on with.
struct ListItem {
    value: Value,
    end: OutputCursor,
    /// The index of the item before it.
    previous: Option<usize>,
}

impl Hole {
    pub fn new(expr: &Expr, answer: &Value, is_lines: bool) -> Self {
        let reads_answer = expr.needs().any(Needs::ANSWER);
        let expr = with_answer(expr, answer);
        let digits = if is_unbounded(&expr) { usize::MAX } else { PLAIN_DIGITS };
        Self { expr, is_lines, reads_answer, digits }
    }
}

impl OutputPattern<'_> {
    fn branches<'h>(&self, hole: &'h Hole, cell: Option<Place>) -> Result<Vec<HoleBranch<'h>>> {
        let at = cell.map_or(At::NOWHERE, |cell| self.scene.at(cell));
        let is_read = hole.reads_answer && self.freedom.has_choices;
        let (mut branches, mut pending) = (Vec::new(), vec![(&hole.expr, Vec::new())]);
        while let Some((expr, guards)) = pending.pop() {
            let decisive = if let Expr::If(parts) = expr { &parts[0] } else { expr };
            let fixed = match self.freedom.fixes(decisive).then(|| self.scene.value_at(decisive, at)).transpose() {
                // No solution prints a branch that is an error.
                Err(Error::Invalid(_)) => continue,
                fixed => fixed?,
            };
            match (expr, fixed) {
                (Expr::If(parts), Some(holds)) => pending.push((branch_of(parts, holds.is_true()), guards)),
                (Expr::If(parts), None) => {
                    for holds in [false, true] {
                        pending.push((branch_of(parts, holds), [&guards[..], &[(decisive, holds)]].concat()));
                    }
                }
                (_, Some(value)) if !is_read => {
                    branches.push(HoleBranch { guards, printed: Printed::Fixed(self.spell(hole, &value)) })
                }
                _ => branches.push(HoleBranch { guards, printed: Printed::Open(expr) }),
            }
        }
        Ok(branches)
    }

    fn spell(&self, hole: &Hole, value: &Value) -> String {
        let puzzle = self.problem.puzzle;
        if hole.is_lines { as_lines(puzzle, value) } else { puzzle.spell(value) }
    }

    /// What a hole prints, if every right output has the same there.
    pub fn fixed_text(&self, hole: &Hole, cell: Option<Place>) -> Result<Option<String>> {
        Ok(match <[HoleBranch; 1]>::try_from(self.branches(hole, cell)?) {
            Ok([HoleBranch { printed: Printed::Fixed(text), .. }]) => Some(text),
            _ => None,
        })
    }

    /// Hands over the cursor after each text that a hole may print and that the output goes on with.
    pub fn each_hole_end(
        &self,
        hole: &Hole,
        cell: Option<Place>,
        output: Output,
        from: OutputCursor,
        mut take: impl FnMut(OutputCursor),
    ) -> Result<()> {
        for branch in self.branches(hole, cell)? {
            match branch.printed {
                Printed::Fixed(text) => output.after(from, &text).into_iter().for_each(&mut take),
                // Moves that are written a line each can be told only by replaying them.
                Printed::Open(Expr::Atom(Atom::Measure(Measure::Route))) if self.problem.rules.actions.is_some() => {
                    output.each_later_cursor(from).for_each(&mut take);
                }
                Printed::Open(expr) => {
                    let sort = self.problem.puzzle.sort_of(expr);
                    self.each_word(hole, sort, output, from, &mut |end, _| take(end));
                    for item_sort in item_sorts(sort) {
                        take(from);
                        self.items(hole, item_sort, output, from)?.0.iter().for_each(|item| take(item.end));
                    }
                }
            }
        }
        Ok(())
    }

    /// A condition that a solution has to meet if a hole is to print the text between two cursors.
    pub fn claim(
        &self,
        hole: &Hole,
        cell: Option<Place>,
        output: Output,
        [from, to]: [OutputCursor; 2],
    ) -> Result<Expr> {
        let mut ways = Vec::new();
        for HoleBranch { guards, printed } in self.branches(hole, cell)? {
            let claim = match printed {
                Printed::Fixed(text) => (output.after(from, &text) == Some(to)).then_some(Expr::TRUE),
                Printed::Open(expr) => self.value_claim(hole, expr, output, [from, to])?,
            };
            let guards = guards.into_iter().filter(|(guard, _)| !self.freedom.follows_route(guard));
            let guards =
                guards.map(|(guard, holds)| if holds { guard.clone() } else { Expr::Not(Box::new(guard.clone())) });
            ways.extend(claim.map(|claim| guards.fold(Expr::TRUE, Expr::and).and(claim)));
        }
        let claim = either(ways).unwrap_or(Expr::FALSE);
        let Some(cell) = cell.filter(|_| !matches!(claim, Expr::Constant(_))) else { return Ok(claim) };
        let (row, col) = self.problem.shape.coordinates(cell);
        let place = Locator::Pair([row, col].map(|number| Expr::Constant(number.into())));
        Ok(Elsewhere::new(place, claim, Type::Condition).into())
    }

    /// `None` if the text is no value of the expression's type.
    fn value_claim(
        &self,
        hole: &Hole,
        expr: &Expr,
        output: Output,
        [from, to]: [OutputCursor; 2],
    ) -> Result<Option<Expr>> {
        let sort = self.problem.puzzle.sort_of(expr);
        if self.freedom.follows_route(expr) || matches!(sort, Type::Mixed { .. }) {
            return Ok(Some(Expr::TRUE));
        }
        let mut values = Vec::new();
        self.each_word(hole, sort, output, from, &mut |end, value| values.extend((end == to).then_some(value)));
        for item_sort in item_sorts(sort) {
            let (items, is_ambiguous) = self.items(hole, item_sort, output, from)?;
            if is_ambiguous {
                return Ok(Some(Expr::TRUE));
            }
            let last = items.iter().find(|item| item.end == to);
            let backwards = std::iter::successors(last, |item| item.previous.map(|previous| &items[previous]));
            let mut list: Vec<Value> = backwards.map(|item| item.value.clone()).collect();
            list.reverse();
            values.extend((last.is_some() || from == to).then(|| Value::list(list)));
        }
        let equals = |value| Expr::Compare(Comparison::Equal, Box::new([expr.clone(), Expr::Constant(value)]));
        Ok(either(values.into_iter().map(equals)))
    }

    /// Hands over each value of a type, lists aside, that the output goes on with.
    fn each_word(
        &self,
        hole: &Hole,
        sort: Type,
        output: Output,
        from: OutputCursor,
        take: &mut dyn FnMut(OutputCursor, Value),
    ) {
        let puzzle = self.problem.puzzle;
        let may_be = |other| sort == other || matches!(sort, Type::Mixed { .. });
        let mut offer = |value: Value| {
            output.after(from, &puzzle.spell(&value)).into_iter().for_each(|end| take(end, value.clone()))
        };
        if may_be(Type::Condition) {
            [true, false].map(Value::Bool).into_iter().for_each(&mut offer);
        }
        if may_be(Type::Heading) {
            puzzle.compass.iter().map(Value::Heading).for_each(&mut offer);
        }
        if may_be(Type::Symbol) {
            self.symbols().iter().map(Value::symbol).for_each(&mut offer);
        }
        if may_be(Type::Heading) || may_be(Type::Symbol) {
            offer(Value::Nothing);
        }
        if sort != Type::Condition {
            offer(Value::Infinite);
        }
        for (end, digits) in output.numbers(from, hole.digits).filter(|_| may_be(Type::Number)) {
            let number: BigInt = digits.parse().unwrap_or_default();
            take(end, number.to_i64().map_or_else(|| Value::big(number), Value::Int));
        }
    }

    /// Each item of each list that the output goes on with, and whether two of those lists end together.
    fn items(&self, hole: &Hole, sort: Type, output: Output, from: OutputCursor) -> Result<(Vec<ListItem>, bool)> {
        let (mut items, mut ends) = (Vec::<ListItem>::new(), FxHashMap::from_iter([(from, 1)]));
        let mut add = |items: &mut Vec<ListItem>, start, previous| {
            self.each_word(hole, sort, output, start, &mut |end, value| {
                let ways = ends.entry(end).or_insert(0);
                *ways += 1;
                items.extend((*ways == 1).then_some(ListItem { value, end, previous }));
            });
        };
        add(&mut items, from, None);
        let mut done = 0;
        while let Some(end) = items.get(done).map(|item| item.end) {
            self.problem.watch.tick()?;
            for start in self.gaps(hole, sort).iter().filter_map(|gap| output.after(end, gap)) {
                add(&mut items, start, Some(done));
            }
            done += 1;
        }
        Ok((items, ends.values().any(|&ways| ways > 1)))
    }

    /// What may stand between two items of a list.
    pub fn gaps(&self, hole: &Hole, sort: Type) -> &'static [&'static str] {
        let puzzle = self.problem.puzzle;
        let singles = || puzzle.compass.iter().filter(|heading| puzzle.spelling[heading.index()].chars().count() == 1);
        match sort {
            _ if hole.is_lines => &["\n"],
            Type::Symbol => &[""],
            Type::Heading if singles().count() == puzzle.compass.len() => &[""],
            Type::Heading if singles().count() > 0 => &["", " "],
            Type::Heading | Type::Number | Type::Condition | Type::List(_) | Type::Mixed { .. } => &[" "],
        }
    }

    /// What a hole may print, in words.
    pub fn described(&self, hole: &Hole, cell: Option<Place>) -> Result<String> {
        let mut phrases = Vec::new();
        for branch in self.branches(hole, cell)? {
            let phrase = match branch.printed {
                Printed::Fixed(text) => format!("`{text}`"),
                Printed::Open(expr) => match self.problem.puzzle.sort_of(expr) {
                    Type::Condition => "`yes` or `no`".to_owned(),
                    Type::Mixed { .. } => "a value".to_owned(),
                    sort @ (Type::Number | Type::Heading | Type::Symbol | Type::List(_)) => sort.described().to_owned(),
                },
            };
            phrases.extend((!phrases.contains(&phrase)).then_some(phrase));
        }
        Ok(phrases.join(" or "))
    }
}

/// The `then` or the `else` of an `if`, by whether its condition holds.
fn branch_of([_, then, otherwise]: &[Expr; 3], holds: bool) -> &Expr {
    if holds { then } else { otherwise }
}

/// The type of the items, for each list that a value of this type may be.
fn item_sorts(sort: Type) -> impl Iterator<Item = Type> {
    let all = [Type::Number, Type::Condition, Type::Heading, Type::Symbol].into_iter();
    all.filter(move |item| item.list() == Some(sort) || matches!(sort, Type::Mixed { .. }))
}

fn either(conditions: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|one, other| Expr::Or(Box::new([one, other])))
}

/// Whether an expression is computed from a count, which may have any size.
fn is_unbounded(expr: &Expr) -> bool {
    matches!(expr, Expr::Atom(Atom::Measure(Measure::Routes | Measure::BestRoutes)) | Expr::Constant(Value::Big(_)))
        || expr.parts().any(is_unbounded)
}
