//! What the conditions say of every region, read off their structure.
//!
//! All of this could be left to the general lowering, which would give each cell labels for the whole
//! board. Knowing a region's size, or that it holds only one of some cells, keeps the labels near.

use super::{Lowering, ahead_of_need};
use crate::algorithms::sat::{Lit, MemberGraph};
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::engines::constraint::circuit::Term;
use crate::language::rules::{Aggregate, Arithmetic, Atom, Comparison, Expr, Fold, Range, Value};
use crate::meaning::At;

/// `all(A: count(same R) == N and ...)`, or another comparison.
pub struct SizeRule<'e> {
    among: Expr,
    region: Expr,
    comparison: Comparison,
    size: &'e Expr,
    number: &'e Expr,
    /// The rest of what is demanded of each cell.
    others: Vec<&'e Expr>,
}

/// A comparison, and the same with its sides swapped.
fn both_ways(condition: &Expr) -> Vec<(Comparison, &Expr, &Expr)> {
    let Expr::Compare(comparison, sides) = condition else { return Vec::new() };
    vec![(*comparison, &sides[0], &sides[1]), (comparison.mirrored(), &sides[1], &sides[0])]
}

/// The function and the bound of `count(...) == K` or `count(...) <= K`.
fn bounded_count(condition: &Expr) -> Option<(&Aggregate, usize)> {
    both_ways(condition).into_iter().find_map(|sides| match sides {
        (Comparison::Equal | Comparison::AtMost, Expr::Aggregate(count), Expr::Constant(bound))
            if count.fold == Fold::Count =>
        {
            Some((&**count, usize::try_from(bound.to_int()?).ok()?))
        }
        _ => None,
    })
}

/// The sizes that compare so with a number, if they are a range.
fn sizes_of(comparison: Comparison, number: &Term) -> Option<[usize; 2]> {
    let number = usize::try_from(number.to_int()?).ok()?;
    match comparison {
        Comparison::Equal => Some([number, number]),
        Comparison::AtMost => Some([0, number]),
        Comparison::Less => Some([0, number.checked_sub(1)?]),
        Comparison::AtLeast => Some([number, usize::MAX]),
        Comparison::Greater => Some([number + 1, usize::MAX]),
        Comparison::Unequal => None,
    }
}

impl Lowering<'_> {
    /// The A and the parts of the B of `all(A: B)`, if it asks each cell that meets A.
    fn for_all<'e>(&mut self, condition: &'e Expr) -> Option<(Expr, Vec<&'e Expr>)> {
        let Expr::Aggregate(aggregate) = condition else { return None };
        let plan = self.plan(aggregate);
        let is_plain = aggregate.fold == Fold::All
            && aggregate.range == Range::Board
            && !aggregate.visits_rim
            && plan.each.is_none();
        is_plain.then(|| (plan.among.clone(), aggregate.body.conjuncts()))
    }

    /// The R of `count(same R)`, or with a key, of `count(each KEY in same R)`.
    fn counted_region(&mut self, expr: &Expr, key: Option<Atom>) -> Option<Expr> {
        let Expr::Aggregate(aggregate) = expr else { return None };
        let plan = self.plan(aggregate);
        let has_key = plan.each.as_ref().map(|each| &each.0) == key.map(Expr::Atom).as_ref();
        let is_plain =
            aggregate.fold == Fold::Count && has_key && plan.among == Expr::TRUE && plan.general.test == Expr::TRUE;
        plan.region()
            .filter(|region| {
                is_plain && !matches!(region, Expr::Connection(connection) if connection.among.mentions_rim())
            })
            .cloned()
    }

    /// Notes the cells of `all(each R: count(same R: CLUE) == 1)`, no two of which share a region.
    pub(super) fn note_solitary_cells(&mut self, condition: &Expr) -> Attempt<()> {
        let Some((among, parts)) = self.for_all(condition) else { return Ok(()) };
        for (count, _) in parts.into_iter().filter_map(bounded_count).filter(|(_, most)| *most == 1) {
            let plan = self.plan(count);
            let Some(region) = plan.region().filter(|region| among == Expr::TRUE || among == region.is_had()) else {
                continue;
            };
            let index = self.regions_of(region)?;
            let has_rim = self.regions[index].members.len() > self.problem.shape.place_count();
            if plan.each.is_none()
                && !has_rim
                && self.planner.is_of_place_alone(&plan.general.test)
                && !self.regions[index].is_solitary.contains(&true)
            {
                for cell in self.problem.shape.cells() {
                    self.regions[index].is_solitary[cell.index()] =
                        self.fixed(&plan.general.test, self.scene.at(cell))?.is_true();
                }
            }
        }
        Ok(())
    }

    /// `all(A: sum(each R in adjacent: count(same R)) == N)` bounds the region of each neighbour of those cells.
    pub(super) fn bound_summed_regions(&mut self, condition: &Expr) -> Attempt<()> {
        let Some((among, parts)) = self.for_all(condition).filter(|(among, _)| self.planner.is_fixed(among)) else {
            return Ok(());
        };
        for sides in parts.into_iter().flat_map(both_ways) {
            let (Comparison::Equal | Comparison::AtMost, Expr::Aggregate(sum), number) = sides else { continue };
            let Some(region) = self.counted_region(&sum.body, None) else { continue };
            let takes_every_region =
                sum.among == Expr::Atom(Atom::Adjacent) && sum.each.as_ref().is_none_or(|key| *key == region);
            if sum.fold != Fold::Sum
                || sum.range != Range::Neighbours
                || !takes_every_region
                || !self.planner.is_fixed(number)
            {
                continue;
            }
            let (topology, index) = (self.problem.topology, self.regions_of(&region)?);
            let mut bounds = vec![usize::MAX; topology.shape.place_count()];
            for cell in ahead_of_need(self.scene.instruments.list(&self.scene, &among))? {
                let most =
                    self.fixed(number, self.scene.at(cell))?.to_int().and_then(|most| usize::try_from(most).ok());
                for ((_, next), most) in topology.neighbours(topology.position(cell)).zip(most.into_iter().cycle()) {
                    bounds[next.index()] = most.min(bounds[next.index()]);
                }
            }
            for (node, most) in bounds.into_iter().enumerate().filter(|(_, most)| *most < usize::MAX) {
                let regions = &mut self.regions[index];
                if regions.members[node] != Lit::FALSE && !regions.is_source(node) {
                    regions.add_source(node, [0, most], &mut self.draft)?;
                }
            }
        }
        Ok(())
    }

    /// Notes the bounds of `all(A: count(LINK) == K)`.
    pub(super) fn note_most_links(&mut self, condition: &Expr) {
        let Some((among, parts)) = self.for_all(condition).filter(|(among, _)| self.planner.is_fixed(among)) else {
            return;
        };
        for (count, most) in parts
            .into_iter()
            .filter_map(bounded_count)
            .filter(|(count, _)| count.each.is_none() && count.body == Expr::TRUE)
        {
            let (Expr::Atom(Atom::Link(field)), Range::Neighbours) = (&count.among, &count.range) else { continue };
            let bounds =
                self.most_links.entry(*field).or_insert_with(|| vec![usize::MAX; self.problem.shape.place_count()]);
            for cell in self.scene.instruments.list(&self.scene, &among).into_iter().flatten() {
                bounds[cell.index()] = most.min(bounds[cell.index()]);
            }
        }
    }

    pub(super) fn size_rule<'e>(&mut self, condition: &'e Expr) -> Option<SizeRule<'e>> {
        let (among, mut others) = self.for_all(condition)?;
        for index in 0..others.len() {
            for (comparison, size, number) in both_ways(others[index]) {
                if let Some(region) = self.counted_region(size, None) {
                    others.remove(index);
                    return Some(SizeRule { among, region, comparison, size, number, others });
                }
            }
        }
        None
    }

    /// Whether a condition says that a region has as many cells as its rows times its columns. It is then a rectangle.
    fn fills_its_box(&mut self, condition: &Expr, rule: &SizeRule) -> bool {
        both_ways(condition).into_iter().any(|sides| {
            let (Comparison::Equal, Expr::Arithmetic(Arithmetic::Multiply, factors, _), area) = sides else {
                return false;
            };
            let mut spans =
                |factor: &Expr, atom| self.counted_region(factor, Some(atom)).as_ref() == Some(&rule.region);
            let is_box = [[Atom::Row, Atom::Col], [Atom::Col, Atom::Row]]
                .into_iter()
                .any(|[one, other]| spans(&factors[0], one) && spans(&factors[1], other));
            is_box && (area == rule.number || area == rule.size)
        })
    }

    /// Requires a condition, if it is a [`SizeRule`], and says whether it is.
    pub(super) fn require_by_size(&mut self, condition: &Expr) -> Attempt<bool> {
        let Some(rule) = self.size_rule(condition) else { return Ok(false) };
        let index = self.regions_of(&rule.region)?;
        if self.require_any_rectangles(&rule, index)? {
            return Ok(true);
        }
        let (root, mut cells) = (At::NOWHERE, Vec::new());
        for cell in self.problem.shape.cells() {
            let at = root.enclose(self.scene.at(cell));
            let guard = self.literal(&rule.among, at)?;
            if guard != Lit::FALSE {
                cells.push((cell, guard, self.term(rule.number, at)?));
            }
        }
        let is_flat = !self.problem.topology.wraps && rule.comparison == Comparison::Equal;
        let box_rule = rule.others.iter().position(|other| is_flat && self.fills_its_box(other, &rule));
        let is_all_done = box_rule.is_none() && self.require_of_every_region(index, rule.comparison, &cells)?;

        // The regions that can be listed as rectangles, or bounded, get their labels before any other is asked for.
        let mut rectangles = vec![false; cells.len()];
        let mut is_sized = vec![is_all_done; cells.len()];
        for (order, (cell, guard, number)) in cells.iter().enumerate().filter(|_| !is_all_done) {
            let (regions, node) = (&mut self.regions[index], cell.index());
            let is_asked = *guard == Lit::TRUE || *guard == regions.members[node];
            let Some(sizes) = sizes_of(rule.comparison, number).filter(|_| is_asked && !regions.is_source(node)) else {
                continue;
            };
            is_sized[order] = true;
            rectangles[order] = box_rule.is_some() && *guard == Lit::TRUE && sizes[0] > 0;
            match rectangles[order] {
                true => regions.add_rectangle(node, Some(sizes[0]), self.problem.shape, &mut self.draft)?,
                false if sizes == MemberGraph::ANY_SIZE => {}
                false => drop(regions.add_source(node, sizes, &mut self.draft)?),
            }
        }
        for (order, (cell, guard, number)) in cells.iter().enumerate() {
            let at = root.enclose(self.scene.at(*cell));
            // A cell that is no member counts no cells.
            let (size, excuse) = match is_sized[order] {
                true => (Term::Known(Value::Int(0)), self.regions[index].members[cell.index()]),
                false => (self.term(rule.size, at)?, Lit::FALSE),
            };
            if excuse != Lit::TRUE {
                self.draft.excuses = [!*guard, excuse].into_iter().filter(|&lit| lit != Lit::FALSE).collect();
                self.draft.demand_comparison(rule.comparison, &size, number)?;
                self.draft.excuses.clear();
            }
            for (_, other) in
                rule.others.iter().enumerate().filter(|&(other, _)| !(rectangles[order] && Some(other) == box_rule))
            {
                self.require_where(*guard, other, true, at)?;
            }
        }
        Ok(true)
    }

    /// Requires a rule that asks some members for rectangles of any area, and says whether it is one.
    fn require_any_rectangles(&mut self, rule: &SizeRule, index: usize) -> Attempt<bool> {
        let whole = Expr::Compare(rule.comparison, Box::new([rule.size.clone(), rule.number.clone()]));
        let is_apt = rule.others.is_empty() && !self.problem.topology.wraps && self.planner.is_fixed(&rule.among);
        if !is_apt || !self.fills_its_box(&whole, rule) {
            return Ok(false);
        }
        let cells = ahead_of_need(self.scene.instruments.list(&self.scene, &rule.among))?;
        let regions = &mut self.regions[index];
        let are_fresh = |cell: &Place| regions.members[cell.index()] == Lit::TRUE && !regions.is_source(cell.index());
        if !cells.iter().all(are_fresh) {
            return Ok(false);
        }
        for cell in cells {
            regions.add_rectangle(cell.index(), None, self.problem.shape, &mut self.draft)?;
        }
        Ok(true)
    }

    /// If every member is asked, and for one size or for its own number, no labels are needed. Says whether that is so.
    fn require_of_every_region(
        &mut self,
        index: usize,
        comparison: Comparison,
        cells: &[(Place, Lit, Term)],
    ) -> Attempt<bool> {
        let regions = &mut self.regions[index];
        let mut numbers = vec![None; regions.members.len()];
        for (cell, _, number) in
            cells.iter().filter(|(cell, guard, _)| [Lit::TRUE, regions.members[cell.index()]].contains(guard))
        {
            numbers[cell.index()] = Some(number.clone());
        }
        let asked = numbers.iter().flatten().count();
        if asked < cells.len()
            || regions.members.iter().zip(&numbers).any(|(&member, number)| member != Lit::FALSE && number.is_none())
        {
            return Ok(false);
        }
        let sizes = cells.first().and_then(|(_, _, number)| sizes_of(comparison, number));
        match sizes.filter(|&sizes| cells.iter().all(|(_, _, number)| sizes_of(comparison, number) == Some(sizes))) {
            Some(sizes) => regions.require_sizes(sizes, &mut self.draft),
            None if comparison == Comparison::Equal => regions.require_own_sizes(&numbers, &mut self.draft)?,
            None => return Ok(false),
        }
        Ok(true)
    }
}
