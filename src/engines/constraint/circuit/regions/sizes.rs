//! Requirements on the size and the shape of regions that need few labels, or none.

use std::collections::BTreeMap;

use super::layout::RegionLayout;
use crate::algorithms::sat::{Lit, MemberGraph};
use crate::base::geometry::Shape;
use crate::engines::Attempt;
use crate::engines::constraint::circuit::draft::Draft;
use crate::engines::constraint::circuit::limits::NEEDS_WHOLE_RANGE;
use crate::engines::constraint::circuit::term::Term;

impl RegionLayout {
    /// Requires that the size of every region is within some bounds.
    pub fn require_sizes(&mut self, sizes: [usize; 2], draft: &mut Draft) {
        self.largest = self.largest.min(sizes[1]);
        draft.model.graph(&MemberGraph { sizes, is_division: self.is_division, ..self.graph(self.members.clone()) });
    }

    /// Requires that each member's number is the size of its region. There is a number for each node that may be one.
    ///
    /// The members with one number make up a graph of their own, all of whose components have that size.
    pub fn require_own_sizes(&mut self, numbers: &[Option<Term>], draft: &mut Draft) -> Attempt<()> {
        let mut classes: BTreeMap<[usize; 2], Vec<Lit>> = BTreeMap::new();
        for (node, number) in numbers.iter().enumerate() {
            draft.step()?;
            let cases = match number {
                None => continue,
                Some(Term::Capped(cases)) => cases.clone(),
                Some(number) => draft.cases(number)?,
            };
            for (index, (value, lit)) in cases.options.iter().enumerate() {
                let member = draft.and([self.members[node], *lit]);
                let is_capped = matches!(number, Some(Term::Capped(_))) && index + 1 == cases.options.len();
                match value.to_int().and_then(|size| usize::try_from(size).ok()).filter(|&size| size > 0) {
                    Some(size) if member != Lit::FALSE => {
                        let sizes = [size, if is_capped { usize::MAX } else { size }];
                        classes.entry(sizes).or_insert_with(|| vec![Lit::FALSE; numbers.len()])[node] = member;
                    }
                    _ => draft.clause([!member]),
                }
            }
        }
        let least_capped = classes.keys().find(|sizes| sizes[1] == usize::MAX).map(|sizes| sizes[0]);
        if classes.keys().any(|sizes| least_capped.is_some_and(|cap| sizes[1] != usize::MAX && sizes[0] >= cap)) {
            return Err(NEEDS_WHOLE_RANGE.into());
        }
        // The edges that are open exactly where the numbers are equal are always open within a class.
        let mut exact_edges = Vec::new();
        for (one, other, step) in self.edges() {
            let (Some(number), Some(next)) = (&numbers[one], &numbers[other]) else { continue };
            let equal = draft.equal(number, next)?;
            draft.clause([!step, !self.members[one], !self.members[other], equal]);
            exact_edges.push((
                one as u32,
                other as u32,
                if draft.settled(equal) == draft.settled(step) { Lit::TRUE } else { step },
            ));
        }
        self.largest = self.largest.min(classes.keys().map(|sizes| sizes[1]).max().unwrap_or(0));
        for (sizes, members) in classes {
            draft.check()?;
            let graph = if sizes[1] == usize::MAX {
                self.graph(members)
            } else {
                MemberGraph::new(members, exact_edges.clone())
            };
            draft.model.graph(&MemberGraph { sizes, ..graph });
        }
        Ok(())
    }

    /// Makes a member a source, and requires that its region is a rectangle, perhaps with a given area.
    /// Nodes are the places of a board.
    pub fn add_rectangle(
        &mut self,
        source: usize,
        area: Option<usize>,
        shape: Shape,
        draft: &mut Draft,
    ) -> Attempt<()> {
        let (row, col) = (source / shape.stride(), source % shape.stride());
        // Each node of each rectangle.
        let mut covers: Vec<(usize, Lit)> = Vec::new();
        let mut rectangles = Vec::new();
        let widths = |height: usize| match area {
            Some(area) => area.div_ceil(height)..=shape.cols.min(area / height),
            None => 1..=shape.cols,
        };
        for (height, width) in (1..=shape.rows).flat_map(|height| widths(height).map(move |width| (height, width))) {
            for top in (row + 1).saturating_sub(height).max(1)..=row.min(shape.rows + 1 - height) {
                for left in (col + 1).saturating_sub(width).max(1)..=col.min(shape.cols + 1 - width) {
                    draft.step()?;
                    let nodes = (top..top + height)
                        .flat_map(|row| (left..left + width).map(move |col| shape.place(row, col).index()));
                    if nodes.clone().all(|node| self.admits(source, node, draft)) {
                        let taken = draft.model.variable();
                        rectangles.push(taken);
                        nodes.for_each(|node| covers.push((node, taken)));
                    }
                }
            }
        }
        draft.clause(rectangles.iter().copied());
        draft.at_most_one(&mut rectangles);
        covers.sort_unstable();
        let label = |covering: &[(usize, Lit)]| {
            let is_certain = covering.len() == rectangles.len();
            (covering[0].0, if is_certain { Lit::TRUE } else { draft.or(covering.iter().map(|cover| cover.1)) })
        };
        let mut labels: Vec<(usize, Lit)> = covers.chunk_by(|one, other| one.0 == other.0).map(label).collect();
        labels.extend(rectangles.is_empty().then_some((source, Lit::TRUE)));
        labels.iter().for_each(|&(node, label)| draft.clause([!label, self.members[node]]));
        self.spread(&labels, draft)?;
        if !self.is_division {
            self.connect(source, &labels, MemberGraph::ANY_SIZE, draft);
        }
        self.register(source, labels.into());
        Ok(())
    }
}
