//! Checking a rule: what its left side takes and tests, and what its right side puts down.

use super::names::{BUILT_IN, Binding};
use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Heading;
use crate::base::limits::{MAX_PATTERN_TERMS, MAX_REWRITES};
use crate::language::rules::actions::{Put, PutSource, Rewrite, Run, Spot, Take, TermOffset};
use crate::language::rules::{Comparison, Expr, Needs, Terms, ThingAtom, ThingSet, Type};
use crate::language::syntax::tree::{self, ExpressionKind as Kind, WrittenPattern};

const RULE: Site = Site { name: "a rule", ..Site::TERMS };

/// A name that a pattern binds, and where. Its place in the list is its number.
pub type BoundName<'t> = (&'t str, Span);

/// The left side so far.
#[derive(Default)]
struct Left<'t> {
    spots: Vec<Spot>,
    /// By spot, as written.
    written: Vec<&'t tree::WrittenSpot>,
    run: Option<Run>,
    bound_count: usize,
}

fn name_of(spot: &tree::WrittenSpot) -> Option<&str> {
    match &spot.subject.kind {
        Kind::Name(name) if !spot.is_bracketed => Some(name),
        _ => None,
    }
}

/// The x of `NAME[x]`, if that is a name that stands alone and is no word of the language.
fn lone_value(spot: &tree::WrittenSpot) -> Option<(&str, Span)> {
    let value = spot.value.as_ref().filter(|_| !spot.is_value_bracketed)?;
    let Kind::Name(name) = &value.kind else { return None };
    (!BUILT_IN.contains(&name.as_str())).then_some((name, value.span))
}

/// Each term, with where it lies.
fn laid_out(pattern: &WrittenPattern) -> impl Iterator<Item = (TermOffset, &tree::WrittenSpot)> {
    pattern.rows.iter().enumerate().flat_map(|(row, spots)| {
        let run = spots.iter().position(|spot| spot.run.is_some());
        spots.iter().enumerate().map(move |(at, spot)| {
            let is_after_run = run.is_some_and(|run| at > run);
            (TermOffset { row, col: at - usize::from(is_after_run), is_after_run }, spot)
        })
    })
}

impl<'t> Checker<'t> {
    pub(super) fn rewrite(&mut self, written: &'t tree::WrittenRewrite) -> Option<Rewrite> {
        let number = self.inventory.rewrites;
        self.inventory.rewrites += 1;
        if number >= MAX_REWRITES {
            if number == MAX_REWRITES {
                let error = Diagnostic::error("too many rules");
                self.report(error.label(written.span, format!("a spec has at most {MAX_REWRITES}")));
            }
            return None;
        }
        self.check_shapes(written)?;
        let site = Site { name: "the headings of a rule", ..Site::SIZE.with(Needs::HEADING) };
        let headings = self.heading_list(&written.headings, site);

        let bound = self.bind_names(&written.left);
        let left = self.left_side(&written.left, &bound);
        let puts = left.as_ref().and_then(|left| self.right_side(written, left));
        let mut terms = Terms::default();
        let has_terms = every(written.terms.iter().map(|term| self.add_term(&mut terms, term, RULE)));
        self.unbind_names(&bound);
        if terms.before.is_some() {
            let error = Diagnostic::error("`before` is a term of the traveller").label(terms.origin.0, "not of a rule");
            return self.fail(error.hint("count the moves in a register, or write `finish after N`"));
        }

        let (left, puts, _) = (left?, puts?, has_terms?);
        self.warn_of_pattern(&left, &puts, &bound, written);
        let Left { spots, run, bound_count, .. } = left;
        Some(Rewrite { number, spots, run, puts, headings: headings?, terms, bound_count, span: written.span })
    }

    /// Both sides have to cover the same places.
    fn check_shapes(&mut self, tree::WrittenRewrite { left, right, .. }: &tree::WrittenRewrite) -> Option<()> {
        let lengths = |side: &WrittenPattern| side.rows.iter().map(Vec::len).collect::<Vec<_>>();
        let runs = |side: &'_ WrittenPattern| {
            side.rows.iter().flatten().filter(|spot| spot.run.is_some()).map(|spot| spot.span).collect::<Vec<_>>()
        };
        let described = |side| lengths(side).iter().map(usize::to_string).collect::<Vec<_>>().join(" / ");
        let (left_runs, right_runs) = (runs(left), runs(right));
        let error = if lengths(left).iter().sum::<usize>() > MAX_PATTERN_TERMS {
            Diagnostic::error("this pattern is too large")
                .label(left.span, format!("it has more than {MAX_PATTERN_TERMS} terms"))
                .hint("a run, such as `empty+`, stands for any number of cells")
        } else if lengths(left) != lengths(right) {
            Diagnostic::error("the two sides of this rule differ in shape")
                .label(right.span, format!("terms on the right: {}", described(right)))
                .label(left.span, format!("terms on the left: {}", described(left)))
                .hint("each row has as many terms on both sides; write `_` where nothing changes")
        } else if let Some(&second) = left_runs.get(1).or(right_runs.get(1)) {
            Diagnostic::error("a pattern has at most one run")
                .label(second, "this is a second one")
                .hint("split the rule into two steps, or look further with `along` in an `if`")
        } else if let Some(&run) = left_runs.first().filter(|_| left.rows.len() > 1) {
            Diagnostic::error("a pattern of several rows cannot have a run")
                .label(run, "a run")
                .hint("test the other row with `if`, or write a rule for each length")
        } else if let ([run], []) | ([], [run]) = (&left_runs[..], &right_runs[..]) {
            Diagnostic::error("only one side of this rule has a run")
                .label(*run, "the other side has nothing this long")
                .hint("write the run on both sides, as in `robot empty+ -> empty+ robot`")
        } else {
            return Some(());
        };
        self.fail(error)
    }

    /// Brings the new names of a left side into scope.
    pub(super) fn bind_names(&mut self, left: &'t WrittenPattern) -> Vec<BoundName<'t>> {
        let mut bound = Vec::new();
        for spot in left.rows.iter().flatten().take(MAX_PATTERN_TERMS) {
            let Some(((name, span), things)) = lone_value(spot).zip(self.things_named(&spot.subject)) else { continue };
            let is_word = Heading::named(name).is_some() || matches!(name, "heading" | "case" | "true" | "false");
            if !is_word && self.declaration(name).is_none() {
                let carries = self.inventory.declared[things.first().index()].carries;
                self.locals.insert(name, (span, Binding::Bound(bound.len() as u8, carries)));
                bound.push((name, span));
            }
        }
        bound
    }

    pub(super) fn unbind_names(&mut self, bound: &[BoundName]) {
        self.locals.retain(|name, _| bound.iter().all(|(other, _)| name != other));
    }

    fn left_side(&mut self, pattern: &'t WrittenPattern, bound: &[BoundName]) -> Option<Left<'t>> {
        let mut left = Left { bound_count: bound.len(), ..Left::default() };
        let added = laid_out(pattern).map(|(offset, written)| {
            let (take, test) = match self.taken(written)? {
                Some(things) => self.take(things, written, bound, &mut left.bound_count)?,
                None => (None, self.test(written)?),
            };
            match written.run {
                Some(least) => left.run = Some(Run { col: offset.col, least, test }),
                None => {
                    left.spots.push(Spot { offset, take, test });
                    left.written.push(written);
                }
            }
            Some(())
        });
        every(added).map(|_| left)
    }

    /// The things that a term names, unless it only tests.
    fn taken(&mut self, spot: &'t tree::WrittenSpot) -> Option<Option<ThingSet>> {
        let Some((name, things)) = name_of(spot).zip(self.things_named(&spot.subject)) else {
            let Some(value) = &spot.value else { return Some(None) };
            self.expression(&spot.subject, RULE)?;
            let error = Diagnostic::error("only a thing or a mark takes a value").label(value.span, "a value");
            return self.fail(error.hint("test the ground's in brackets, as in `(floor and value == 3)`"));
        };
        self.expression(&spot.subject, RULE)?;
        if spot.run.is_some() {
            let error = Diagnostic::error("a run only tests, and cannot take or put things").label(spot.span, "a run");
            return self.fail(error.hint(format!("write `({name})+` or `({name})*` to test for a row of them")));
        }
        Some(Some(things))
    }

    fn test(&mut self, spot: &'t tree::WrittenSpot) -> Option<Expr> {
        if name_of(spot) == Some("_") { Some(Expr::TRUE) } else { self.typed(&spot.subject, Type::Condition, RULE) }
    }

    /// A take, and the test of its value.
    fn take(
        &mut self,
        things: ThingSet,
        spot: &'t tree::WrittenSpot,
        bound: &[BoundName],
        bound_count: &mut usize,
    ) -> Option<(Option<Take>, Expr)> {
        let is_mark = self.inventory.declared[things.first().index()].is_mark;
        let take = |binds: Option<usize>| Some(Take { things, is_mark, binds: binds.map(|number| number as u8) });
        let Some(value) = &spot.value else { return Some((take(None), Expr::TRUE)) };
        let carries = self.carried(things, spot.span)?;
        if let Some(number) = bound.iter().position(|(_, span)| *span == value.span) {
            return Some((take(Some(number)), Expr::TRUE));
        }
        if let Some((name, span)) = lone_value(spot)
            && let Some((declared, binding)) = self.look_up(name)
            && !matches!(binding, Binding::Bound(..))
        {
            let error = Diagnostic::error(format!("`{name}` could be a new name or the spec's own"));
            let error = error.label(span, "a lone name here is bound to the value").label(declared, "defined here");
            return self.fail(error.hint(format!("to compare, write `[({name})]`; to bind, choose another name")));
        }
        let wanted = self.typed(value, carries.sort(), RULE)?;
        // The value is bound under a number of its own, so that the test can read it.
        let number = *bound_count;
        *bound_count += 1;
        let both = Box::new([ThingAtom::Bound(number as u8, carries).into(), wanted]);
        Some((take(Some(number)), Expr::Compare(Comparison::Equal, both)))
    }

    fn right_side(&mut self, rewrite: &'t tree::WrittenRewrite, left: &Left<'t>) -> Option<Vec<Put>> {
        let mut puts: Vec<Put> = Vec::new();
        let opposite = rewrite.left.rows.iter().flatten();
        let added = laid_out(&rewrite.right).zip(opposite).map(|((offset, written), opposite)| {
            let Some(things) = self.taken(written)? else { return self.check_idle(written, opposite, left) };
            let is_unused = |&at: &usize| puts.iter().all(|put| put.source != PutSource::Spot(at));
            let mut under_name = (0..left.spots.len()).filter(|&at| name_of(left.written[at]) == name_of(written));
            let source = match (under_name.find(is_unused), self.look_up(name_of(written)?)?) {
                (Some(at), _) => PutSource::Spot(at),
                (None, (_, Binding::Thing(thing))) => PutSource::New(thing),
                (None, _) => {
                    let error = Diagnostic::error("a definition cannot create a thing");
                    let error = error.label(written.span, "the left side takes no more under this name");
                    return self.fail(error.hint("name the thing itself, or use the same name on both sides"));
                }
            };
            let value = match &written.value {
                Some(value) => {
                    let sort = self.carried(things, written.span)?.sort();
                    Some(self.typed(value, sort, RULE)?)
                }
                None => None,
            };
            puts.push(Put { offset, source, value });
            Some(())
        });
        every(added).map(|_| puts)
    }

    /// A term of the right side that puts nothing down must not look as if it changed the ground.
    fn check_idle(&mut self, spot: &'t tree::WrittenSpot, opposite: &tree::WrittenSpot, left: &Left) -> Option<()> {
        let test = self.test(spot)?;
        let is_opposite = |at: usize| std::ptr::eq(left.written[at], opposite) && left.spots[at].take.is_none();
        let is_repeated = (0..left.spots.len()).any(|at| is_opposite(at) && left.spots[at].test == test)
            || left.run.as_ref().is_some_and(|run| run.test == test && (spot.run.or(opposite.run)).is_some());
        if is_repeated || matches!(name_of(spot), Some("_")) || test == ThingAtom::Empty.into() {
            return Some(());
        }
        let error = Diagnostic::error("a rule cannot change the ground")
            .label(spot.span, "this puts nothing down")
            .label(opposite.span, "and is not what the left side tests there");
        self.fail(error.hint("write `_`, `empty` or the left side's test; make what changes a `thing` or a `mark`"))
    }

    fn warn_of_pattern(&mut self, left: &Left, puts: &[Put], bound: &[BoundName], written: &tree::WrittenRewrite) {
        for &(name, span) in bound {
            if !self.used.contains(&span) && !name.starts_with('_') {
                let hint = "a new name in square brackets is bound to any value; leave it out, or check its spelling";
                self.warn(format!("`{name}` is bound and never used"), span, "this matches every value", hint);
            }
        }
        for (at, spot) in left.spots.iter().enumerate() {
            let Some(take) = spot.take.filter(|take| take.is_mark) else { continue };
            // Only a thing that moves onto a mark may remove it by mistake. A `then` is taken to collect it.
            let is_put = puts.iter().any(|put| put.source == PutSource::Spot(at));
            let is_covered =
                puts.iter().any(|put| put.offset == spot.offset && matches!(put.source, PutSource::Spot(_)));
            let is_counted = written.terms.iter().any(|term| matches!(term.kind, tree::TraitKind::Then(_)));
            if !is_put && is_covered && !is_counted {
                let name = &self.inventory.declared[take.things.first().index()].name.text;
                let hint =
                    format!("to leave it there, test for it with `({name})`; to remove it, use a rule of its own");
                let message = format!("the mark `{name}` is taken and not put back");
                self.warn(message, left.written[at].span, "this removes it", &hint);
            }
        }
    }
}
