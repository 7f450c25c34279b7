//! The cells that a function visits, each with the literal that says it does.

use rustc_hash::FxHashMap;

use super::{Lowering, ValueScope, ahead_of_need};
use crate::algorithms::sat::Lit;
use crate::base::geometry::{Heading, Place};
use crate::engines::constraint::board::{Narrowing, PlacesByValue, Residual, VisitPlan};
use crate::engines::constraint::circuit::Term;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Aggregate, Expr, Needs, RIM, Range, Type, Value};
use crate::meaning::At;

/// Takes the literal that says a cell is visited, what is left to ask of the cell, and the cell.
pub type MemberVisitor<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Lit, &Residual, At) -> Attempt<()>;

/// The values that `each` has met so far.
#[derive(Default)]
struct ValuesMet {
    /// By value, whether a member has had it.
    values: FxHashMap<Value, Lit>,
    /// The members, where values have no cases.
    lists: Vec<(Lit, Term)>,
    places: Vec<(Lit, Place)>,
}

impl<'a> Lowering<'a> {
    /// Visits, in order, the places that may take part in a function evaluated at `outer`.
    ///
    /// If only whether a count is below `enough` matters, some members of a line may be left out.
    pub(super) fn for_each_member(
        &mut self,
        aggregate: &Aggregate,
        outer: At,
        enough: Option<usize>,
        visit: MemberVisitor<'_, 'a>,
    ) -> Attempt<()> {
        let plan = &*self.plan(aggregate);
        let (topology, symbols) = (self.problem.topology, self.problem.board.symbols());
        let mut seen = ValuesMet::default();
        let mut offer = |lowering: &mut Self, mut guard: Lit, place: Place, heading: Option<Heading>| {
            let tile = symbols[place.index()];
            let residual = plan.residual(tile);
            if residual.is_absent() && plan.each.is_none() || tile == RIM && !aggregate.visits_rim {
                return Ok(());
            }
            lowering.draft.step()?;
            let at = outer.enclose(At { place, heading, ..At::tile(tile) });
            if plan.each.is_some() {
                guard = lowering.is_first(plan, guard, at, &mut seen)?;
            }
            if guard == Lit::FALSE || residual.is_absent() { Ok(()) } else { visit(lowering, guard, residual, at) }
        };
        match (&aggregate.range, &plan.narrowing) {
            // Where every place takes part, the first of each group stands for it.
            (Range::Board, Narrowing::None)
                if plan.among == Expr::TRUE
                    && let Some((_, Some(grouping))) = &plan.each =>
            {
                grouping.groups.iter().try_for_each(|places| offer(self, Lit::TRUE, places[0], None))
            }
            (Range::Board, Narrowing::None) => {
                topology.shape.cells().try_for_each(|cell| offer(self, Lit::TRUE, cell, None))?;
                topology
                    .rim()
                    .filter(|_| aggregate.visits_rim)
                    .try_for_each(|place| offer(self, Lit::TRUE, place, None))
            }
            (Range::Board, Narrowing::Window(window)) => {
                window.cells(&self.scene, outer).try_for_each(|cell| offer(self, Lit::TRUE, cell, None))
            }
            (Range::Board, Narrowing::Group { key, grouping }) => {
                let places =
                    self.group_of(key, grouping, outer)?.map_or(&[][..], |group| &grouping.groups[group as usize]);
                places.iter().try_for_each(|&place| offer(self, Lit::TRUE, place, None))
            }
            (Range::Board, Narrowing::Region { region, candidates }) => {
                let places = self.region_around(aggregate, region, candidates.as_deref(), outer)?;
                places.into_iter().try_for_each(|(place, joined)| offer(self, joined, place, None))
            }
            (Range::Neighbours, _)
                if outer.tile != RIM && !topology.wraps && !aggregate.fold.is_ordered() && plan.each.is_none() =>
            {
                topology.compass.iter().try_for_each(|heading| {
                    offer(self, Lit::TRUE, topology.shape.step(outer.place, heading), Some(heading))
                })
            }
            (Range::Neighbours, _) => {
                let mut neighbours: Vec<_> = topology.neighbours(self.scene.position_of(outer)).collect();
                neighbours.sort_by_cached_key(|&(_, place)| self.problem.place_order(place));
                neighbours.into_iter().try_for_each(|(heading, place)| offer(self, Lit::TRUE, place, Some(heading)))
            }
            (Range::Sight { .. }, _) => {
                let sights = self.in_sight(aggregate, plan, outer, enough)?;
                sights.into_iter().try_for_each(|(place, heading, seen)| offer(self, seen, place, Some(heading)))
            }
            (Range::Route, _) => Err(Decline::because("constraints do not follow the cheapest route").into()),
        }
    }

    /// Pushes literals of which one holds exactly when a member's test has the `wanted` value.
    #[inline]
    pub(super) fn push_test(&mut self, residual: &Residual, wanted: bool, at: At) -> Attempt<()> {
        let Some(passing) = &residual.passing else { return self.push_disjuncts(&residual.test, wanted, at) };
        self.choices.push_taking(at.place, |tile| passing.contains(tile) == wanted, &mut self.stack);
        Ok(())
    }

    /// Holds when a member is visited and passes its test.
    pub(super) fn takes_part(&mut self, guard: Lit, residual: &Residual, at: At) -> Attempt<Lit> {
        let start = self.stack.len();
        let passes = match residual.passing {
            Some(_) => self.push_test(residual, true, at).map(|()| self.draft.or(self.stack.drain(start..)))?,
            None => self.literal(&residual.test, at)?,
        };
        Ok(if guard == Lit::TRUE { self.draft.settled(passes) } else { self.draft.and([guard, passes]) })
    }

    /// Requires that a member fails its test, if it is visited.
    pub(super) fn require_failure(&mut self, guard: Lit, residual: &Residual, at: At) -> Attempt<()> {
        if residual.passing.is_none() {
            return self.require_where(guard, &residual.test, false, at);
        }
        let start = self.stack.len();
        self.stack.push(!guard);
        self.push_test(residual, false, at)?;
        self.draft.demand(self.stack.drain(start..));
        Ok(())
    }

    fn group_of(&self, key: &Expr, grouping: &PlacesByValue, at: At) -> Attempt<Option<u32>> {
        if at.tile != RIM {
            return Ok(grouping.group_at[at.place.index()]);
        }
        let is_had = !key.can_be_missing() || ahead_of_need(self.scene.has(key, at))?;
        Ok(if is_had { grouping.by_value.get(&self.fixed(key, at)?).copied() } else { None })
    }

    /// Holds when a cell is a member, and no earlier member has its value of `each`.
    fn is_first(&mut self, plan: &VisitPlan, guard: Lit, at: At, seen: &mut ValuesMet) -> Attempt<Lit> {
        let among = self.literal(&plan.among, at)?;
        let member = self.draft.and([guard, among]);
        let Some((key, grouping)) = plan.each.as_ref().filter(|_| member != Lit::FALSE) else {
            return Ok(member);
        };
        let mut repeats = Vec::new();
        if let Some(grouping) = grouping {
            let group = Value::Int(grouping.group_at[at.place.index()].map_or(-1, i64::from));
            let earlier = seen.values.entry(group).or_insert(Lit::FALSE);
            let is_first = self.draft.and([member, !*earlier]);
            *earlier = self.draft.or([*earlier, member]);
            return Ok(is_first);
        } else if self.planner.is_region(key, &self.scene) {
            let regions = self.regions_of(key)?;
            for &(earlier, place) in &seen.places {
                let joined = self.regions[regions].joined(place.index(), at.place.index(), &mut self.draft)?;
                repeats.push(self.draft.and([earlier, joined]));
            }
            seen.places.push((member, at.place));
        } else if matches!(self.problem.puzzle.sort_of(key), Type::List(_)) {
            let list = self.term(key, at)?;
            for (earlier, other) in &seen.lists {
                let equal = self.draft.equal(&list, other)?;
                repeats.push(self.draft.and([*earlier, equal]));
            }
            seen.lists.push((member, list));
        } else {
            let key = self.term(key, at)?;
            for (value, lit) in &self.draft.cases(&key)?.options {
                let earlier = seen.values.entry(value.clone()).or_insert(Lit::FALSE);
                repeats.push(self.draft.and([*lit, *earlier]));
                let now = self.draft.and([*lit, member]);
                *earlier = self.draft.or([*earlier, now]);
            }
        }
        let is_repeat = self.draft.or(repeats);
        Ok(self.draft.and([member, !is_repeat]))
    }

    /// The places from which a function has the value that it has at one, if that is worth remembering.
    pub(super) fn scope(&mut self, aggregate: &Aggregate, at: At) -> Option<ValueScope> {
        if !aggregate.needs.any(Needs::VIEWPOINT) {
            return Some(ValueScope::Everywhere);
        }
        if aggregate.range == Range::Neighbours
            || aggregate.needs.any(Needs::ENCLOSING | Needs::REGISTERS)
            || at.off_board.is_some()
        {
            return None;
        }
        let plan = self.plan(aggregate);
        let group = match &plan.narrowing {
            Narrowing::Group { grouping, .. } if plan.is_same_for_group => grouping.group_at[at.place.index()],
            _ => None,
        };
        Some(group.map_or(
            ValueScope::Place(at.place, at.heading.filter(|_| aggregate.needs.any(Needs::HEADING))),
            ValueScope::Group,
        ))
    }
}
