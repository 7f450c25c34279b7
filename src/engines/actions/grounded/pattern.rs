//! A rule's tests, sorted by when they can be decided.

use smallvec::SmallVec;

use crate::base::geometry::Heading;
use crate::engines::actions::local::{ItemLayer, Reads, reads_bound_names};
use crate::engines::{Attempt, Decline};
use crate::language::rules::actions::{Rewrite, Stage};
use crate::language::rules::{Atom, Comparison, Expr, Rules, ThingAtom};
use crate::meaning::things::Schedule;

/// The conditions that `and` joins in one test.
#[derive(Default)]
pub struct Tests<'a> {
    /// Decided by the place.
    pub fixed: Vec<&'a Expr>,
    /// Decided by the place and the bound names.
    pub named: Vec<&'a Expr>,
    /// Whether one is `empty`.
    pub is_empty: bool,
    /// Decided by what is on the cell.
    pub local: Vec<(&'a Expr, ItemLayer)>,
    /// Decided only in a state.
    pub rest: Vec<&'a Expr>,
}

pub struct GroundPattern<'a> {
    pub rewrite: &'a Rewrite,
    pub headings: SmallVec<[Heading; 8]>,
    /// What a match costs if the rule does not say.
    pub plain_cost: u32,
    /// By spot.
    pub tests: Vec<Tests<'a>>,
    pub run: Tests<'a>,
    /// The rule's `if`, which is about the first cell.
    pub condition: Tests<'a>,
    /// The pairs of spots whose takes must have one value.
    pub equal_values: Vec<[usize; 2]>,
}

impl<'a> Tests<'a> {
    fn of(rules: &Rules, test: Option<&'a Expr>) -> Self {
        let mut tests = Self::default();
        for part in test.into_iter().flat_map(Expr::conjuncts).filter(|part| **part != Expr::TRUE) {
            match Reads::of(rules, part) {
                _ if *part == ThingAtom::Empty.into() => tests.is_empty = true,
                Reads::Nothing if reads_bound_names(part) => tests.named.push(part),
                Reads::Nothing => tests.fixed.push(part),
                Reads::OwnCell(layer) => tests.local.push((part, layer)),
                Reads::More => tests.rest.push(part),
            }
        }
        tests
    }
}

/// Every rule of the actions, unless one cannot be written out.
pub fn patterns<'a>(rules: &Rules, schedule: &Schedule<'a>) -> Attempt<Vec<GroundPattern<'a>>> {
    let mut patterns = Vec::new();
    for (index, action) in schedule.actions.actions.iter().enumerate() {
        let mut stage = &action.stage;
        while let Stage::Sequence(stages) = stage
            && let [only] = &stages[..]
        {
            stage = only;
        }
        let Stage::Choice(rewrites) = stage else {
            return Err(Decline::at(action.span, "an action has several steps").into());
        };
        for rewrite in rewrites {
            let amounts = rewrite.puts.iter().filter_map(|put| put.value.as_ref()).chain(&rewrite.terms.cost);
            if amounts.into_iter().any(|amount| Reads::of(rules, amount) != Reads::Nothing) {
                return Err(Decline::at(rewrite.span, "a cost or a value depends on the state").into());
            }
            let mut headings = SmallVec::new();
            for &of_move in schedule.action_headings(index) {
                headings.extend(schedule.rule_headings(rewrite, of_move)?);
            }
            headings.sort_unstable();
            headings.dedup();
            let mut pattern = GroundPattern {
                rewrite,
                headings,
                plain_cost: (!action.has_cost).into(),
                tests: rewrite.spots.iter().map(|spot| Tests::of(rules, Some(&spot.test))).collect(),
                run: Tests::of(rules, rewrite.run.as_ref().map(|run| &run.test)),
                condition: Tests::of(rules, rewrite.terms.condition.as_ref()),
                equal_values: Vec::new(),
            };
            for tests in &mut pattern.tests {
                tests.named.retain(|test| equated(rewrite, test).map(|pair| pattern.equal_values.push(pair)).is_none());
            }
            patterns.push(pattern);
        }
    }
    Ok(patterns)
}

/// The two spots whose values a test says are equal, if that is all that it says.
fn equated(rewrite: &Rewrite, test: &Expr) -> Option<[usize; 2]> {
    let Expr::Compare(Comparison::Equal, both) = test else { return None };
    let spot = |side: &Expr| {
        let &Expr::Atom(Atom::Thing(ThingAtom::Bound(number, _))) = side else { return None };
        rewrite.spots.iter().position(|spot| spot.take.is_some_and(|take| take.binds == Some(number)))
    };
    Some([spot(&both[0])?, spot(&both[1])?])
}
