//! `lit` and `hit`, line by line.
//!
//! A *stretch* is a longest line of clear cells along one axis. Its literals are stored
//! once, in this order:
//!
//! ```text
//! its emitters sending backward | light entering at either end | its emitters sending forward
//! ```
//!
//! A cell gets light from the later emitters of the first part, the whole middle, and the earlier
//! emitters of the last part. That is one window of the list, which slides as the cell moves on,
//! so a stretch costs no more than its length. A long window is replaced by two gates from chains that
//! grow outward from the middle.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::choices::Choices;
use super::optics::Optics;
use crate::algorithms::sat::{Lit, Model};
use crate::base::bits::ByteSet;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::engines::Attempt;
use crate::engines::constraint::circuit::Draft;
use crate::language::rules::Measure;
use crate::meaning::Problem;

/// The longest window that is written out in a clause.
const MAX_FLAT: usize = 48;

/// Some of [`Light::lits`], as their disjunction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct LitRange {
    start: u32,
    end: u32,
}

impl LitRange {
    const ALWAYS: Self = Self { start: 0, end: 1 };

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    all: LitRange,
    entering: LitRange,
    /// Divides the light that goes backward from the light that goes forward.
    middle: u32,
    /// Whatever an emitter sends one way it sends the other way too.
    is_symmetric: bool,
}

/// One emitter of a stretch, or the cells between two.
#[derive(Clone, Copy, Default)]
struct StretchPart {
    stretch: u32,
    /// With what the cell itself emits along the axis.
    lit: LitRange,
    hit: LitRange,
    /// Where its own literals for sending backward begin. They end where `hit` begins.
    own: u32,
}

struct LightAxis {
    forward: Heading,
    /// What a step forward adds to a place's index.
    stride: usize,
    /// By place. The first spot is that of the junctions, and of stretches that no light can reach.
    spots: Vec<u32>,
}

pub struct Light {
    shape: Shape,
    optics: Optics,
    axes: Vec<LightAxis>,
    stretches: Vec<Stretch>,
    spots: Vec<StretchPart>,
    lits: Vec<Lit>,
    /// By stretch, for each of its literals, the disjunction from there to the middle.
    chains: FxHashMap<u32, Vec<Lit>>,
}

/// A cell of a stretch that may emit along it, and where its literals end in each direction.
struct Emitter {
    cell: Place,
    backward: u32,
    forward: u32,
}

impl Light {
    pub fn new(problem: &Problem, choices: &Choices, draft: &mut Draft) -> Attempt<Self> {
        let mut sight = Self {
            shape: problem.shape,
            optics: Optics::new(problem, choices, draft)?,
            axes: Vec::new(),
            stretches: vec![Stretch::default()],
            spots: vec![StretchPart::default()],
            lits: vec![Lit::TRUE],
            chains: FxHashMap::default(),
        };
        let mut senders = sight.optics.emitters.clone();
        senders.extend(sight.optics.relayed.keys().map(|&(junction, _)| junction));
        sight.spots.reserve(senders.len() * problem.puzzle.compass.len());
        sight.stretches.reserve(senders.len());
        sight.lits.reserve(senders.len() * (problem.puzzle.compass.len() + 1));
        let mut scratch = (Vec::new(), Vec::new());
        let forwards = (Heading::RIGHT.index()..Heading::LEFT.index()).map(Heading::from_index);
        for forward in forwards.filter(|&heading| problem.puzzle.compass.contains(heading)) {
            let stride = sight.shape.offset(forward) as usize;
            let mut axis = LightAxis { forward, stride, spots: vec![0; sight.shape.place_count()] };
            for &sender in &senders {
                let beside = [forward.opposite(), forward].map(|heading| sight.shape.step(sender, heading));
                let seeds = if sight.optics.is_clear(sender) { &[sender][..] } else { &beside };
                for &seed in seeds {
                    if axis.spots[seed.index()] == 0 && sight.optics.is_clear(seed) {
                        draft.step()?;
                        sight.add_stretch(&mut axis, seed, choices, &mut draft.model, &mut scratch);
                    }
                }
            }
            sight.axes.push(axis);
        }
        Ok(sight)
    }

    fn end(&self) -> u32 {
        self.lits.len() as u32
    }

    /// Adds the stretch through a cell.
    fn add_stretch(
        &mut self,
        axis: &mut LightAxis,
        seed: Place,
        choices: &Choices,
        model: &mut Model,
        scratch: &mut (Vec<Emitter>, Vec<Lit>),
    ) {
        let (forward, backward, (emitters, ahead)) = (axis.forward, axis.forward.opposite(), scratch);
        let before = self.optics.next_stop(seed, backward, Headings::NONE);
        let (start, mut is_symmetric) = (self.end(), true);
        let either_way = Headings::only(forward) | Headings::only(backward);
        let mut cell = self.optics.next_stop(before, forward, either_way);
        emitters.clear();
        while self.optics.is_clear(cell) {
            is_symmetric &= self.optics.push_both_ways(cell, forward, choices, [&mut self.lits, ahead]);
            emitters.push(Emitter { cell, backward: self.end(), forward: ahead.len() as u32 });
            cell = self.optics.next_stop(cell, forward, either_way);
        }
        let entering = self.end();
        self.optics.push_leaving(cell, backward, choices, &mut self.lits);
        let middle = self.end();
        self.optics.push_leaving(before, forward, choices, &mut self.lits);
        let entering = LitRange { start: entering, end: self.end() };
        self.lits.append(ahead);
        let stretch = Stretch { all: LitRange { start, end: self.end() }, entering, middle, is_symmetric };

        // On a symmetric stretch every cell is lit alike. One gate pays if many cells would repeat many literals.
        let is_full = before.index() + (emitters.len() + 1) * axis.stride == cell.index();
        let mut shared = is_symmetric.then_some(LitRange { start, end: entering.end });
        if let Some(window) = shared.filter(|window| is_full || window.range().len() > MAX_FLAT) {
            self.lits.push(model.or(self.lits[window.range()].iter().copied()));
            shared = Some(LitRange { start: stretch.all.end, end: self.end() });
        }
        self.add_spots(axis, stretch, [before, cell], emitters, shared);
    }

    /// Slides the window along a stretch between two junctions.
    fn add_spots(
        &mut self,
        axis: &mut LightAxis,
        stretch: Stretch,
        [before, after]: [Place; 2],
        emitters: &[Emitter],
        shared: Option<LitRange>,
    ) {
        let is_true = |&index: &u32| self.lits[index as usize] == Lit::TRUE;
        let true_before = (stretch.all.start..stretch.middle).rfind(is_true).map_or(0, |index| index + 1);
        let true_after = (stretch.middle..stretch.all.end).find(is_true).unwrap_or(u32::MAX);
        let has_true = |window: LitRange| window.start < true_before || window.end > true_after;
        let stride = axis.stride;
        let mut add = |cells: Range<usize>, lit: LitRange, hit: LitRange| {
            if !cells.is_empty() {
                let (spot, mut index) = (self.spots.len() as u32, cells.start);
                while index < cells.end {
                    axis.spots[index] = spot;
                    index += stride;
                }
                let (own, lit) = (lit.start, if has_true(lit) { LitRange::ALWAYS } else { shared.unwrap_or(lit) });
                self.spots.push(StretchPart { stretch: self.stretches.len() as u32, lit, hit, own });
            }
        };
        let (mut next, mut gap) =
            (before.index() + stride, LitRange { start: stretch.all.start, end: stretch.entering.end });
        for emitter in emitters {
            let (cell, beyond) = (
                emitter.cell.index(),
                LitRange { start: emitter.backward, end: stretch.entering.end + emitter.forward },
            );
            add(next..cell, gap, gap);
            add(cell..cell + 1, LitRange { end: beyond.end, ..gap }, LitRange { end: gap.end, ..beyond });
            (next, gap) = (cell + stride, beyond);
        }
        add(next..after.index(), gap, gap);
        self.stretches.push(stretch);
    }

    #[inline]
    fn spot(&self, axis: usize, place: Place) -> StretchPart {
        self.spots[self.axes[axis].spots[place.index()] as usize]
    }

    /// Pushes literals of which one holds exactly when a place is lit, or hit.
    pub fn push_mark(&mut self, mark: Measure, place: Place, choices: &Choices, model: &mut Model, out: &mut Vec<Lit>) {
        if mark == Measure::Lit && self.optics.is_clear(place) {
            for axis in 0..self.axes.len() {
                let spot = self.spot(axis, place);
                self.push_window(spot.stretch, spot.lit, model, out);
            }
        } else if self.shape.is_cell(place) {
            let start = out.len();
            (0..self.axes.len()).for_each(|axis| self.push_hits(axis, place, choices, model, out));
            if mark == Measure::Lit {
                let passable = choices.passable(place, model);
                if passable != Lit::TRUE {
                    let hit = model.or(out.drain(start..));
                    out.push(model.and([hit, passable]));
                }
                self.optics.push_emitting(place, Headings::EIGHT, choices, out);
            }
        }
    }

    /// Pushes the light that comes to a cell along one axis.
    fn push_hits(&mut self, axis: usize, cell: Place, choices: &Choices, model: &mut Model, out: &mut Vec<Lit>) {
        let forward = self.axes[axis].forward;
        if self.optics.is_clear(cell) {
            let spot = self.spot(axis, cell);
            return self.push_window(spot.stretch, spot.hit, model, out);
        }
        for heading in [forward, forward.opposite()] {
            let from = self.shape.step(cell, heading.opposite());
            if self.optics.is_clear(from) {
                let stretch = self.spot(axis, from).stretch;
                let Stretch { all, middle, .. } = self.stretches[stretch as usize];
                let half = if heading == forward {
                    LitRange { start: middle, ..all }
                } else {
                    LitRange { end: middle, ..all }
                };
                self.push_window(stretch, half, model, out);
            } else {
                self.optics.push_leaving(from, heading, choices, out);
            }
        }
    }

    #[inline]
    fn push_window(&mut self, stretch: u32, window: LitRange, model: &mut Model, out: &mut Vec<Lit>) {
        match &self.lits[window.range()] {
            [only] => out.push(*only),
            lits if lits.len() <= MAX_FLAT => out.extend_from_slice(lits),
            _ => self.push_chains(stretch, window, model, out),
        }
    }

    fn push_chains(&mut self, stretch: u32, window: LitRange, model: &mut Model, out: &mut Vec<Lit>) {
        let Stretch { all, middle, .. } = self.stretches[stretch as usize];
        let chain = self.chains.entry(stretch).or_insert_with(|| {
            let mut chain = self.lits[all.range()].to_vec();
            let (backward, forward) = chain.split_at_mut((middle - all.start) as usize);
            accumulate(backward.iter_mut().rev(), model);
            accumulate(forward.iter_mut(), model);
            chain
        });
        out.extend((window.start < middle).then(|| chain[(window.start - all.start) as usize]));
        out.extend((window.end > middle).then(|| chain[(window.end - 1 - all.start) as usize]));
    }

    /// Adds `penalty` to the cost for each cell with one of these symbols that is not lit.
    pub fn charge_darkness(
        &mut self,
        problem: &Problem,
        symbols: &ByteSet,
        penalty: i64,
        choices: &Choices,
        draft: &mut Draft,
    ) -> Attempt<()> {
        // A cell's glow adds up its spots': 1 for each that may light it, and more for one that must.
        const CERTAIN: u8 = 8;
        let glow = |spot: &StretchPart| {
            if spot.lit == LitRange::ALWAYS { CERTAIN } else { u8::from(!spot.lit.range().is_empty()) }
        };
        let glows: Vec<u8> = self.spots.iter().map(glow).collect();
        // The cells that only one spot lights share a clause. The first spot gathers those that none does.
        let mut alone = vec![0; self.spots.len()];
        let (mut row_glows, mut lits) = (Vec::new(), Vec::new());
        let left_out: [u8; 256] =
            std::array::from_fn(|symbol| if symbols.contains(symbol as u8) { 0 } else { CERTAIN });
        for row in (1..=self.shape.rows).map(|row| problem.shape.row(row)) {
            draft.check()?;
            row_glows.clear();
            row_glows.extend(problem.board.symbols()[row.clone()].iter().map(|&symbol| left_out[usize::from(symbol)]));
            for axis in &self.axes {
                row_glows
                    .iter_mut()
                    .zip(&axis.spots[row.clone()])
                    .for_each(|(glow, &spot)| *glow += glows[spot as usize]);
            }
            for (index, &glow) in row.zip(&row_glows).filter(|(_, glow)| **glow < CERTAIN) {
                let cell = Place::from_index(index);
                if glow < 2 && self.optics.is_clear(cell) {
                    let spots = self.axes.iter().map(|axis| axis.spots[index] as usize);
                    alone[spots.map(|spot| spot * usize::from(glows[spot])).sum::<usize>()] += penalty;
                } else {
                    self.push_mark(Measure::Lit, cell, choices, &mut draft.model, &mut lits);
                    draft.model.soft_clause(lits.drain(..), penalty);
                }
            }
        }
        for (spot, penalty) in alone.into_iter().enumerate().filter(|(_, penalty)| *penalty > 0) {
            let StretchPart { stretch, lit, .. } = self.spots[spot];
            self.push_window(stretch, lit, &mut draft.model, &mut lits);
            draft.model.soft_clause(lits.drain(..), penalty);
        }
        Ok(())
    }

    /// Requires that no cell is hit while its literal holds.
    ///
    /// Of the options on a symmetric stretch that emit and may not be hit, at most one is taken. Where
    /// that covers all of the stretch's emitters, it says all there is to say about them.
    pub fn forbid_hits(&mut self, unhit: &[(Place, Lit)], choices: &Choices, draft: &mut Draft) -> Attempt<()> {
        if unhit.is_empty() {
            return Ok(());
        }
        let (mut is_unhit, mut are_all_emitters) = (vec![false; self.lits.len()], true);
        for axis in 0..self.axes.len() {
            for &(cell, lit) in unhit {
                match self.own(self.spot(axis, cell), lit) {
                    Some(index) => is_unhit[index] = true,
                    None => are_all_emitters = false,
                }
            }
        }
        let mut is_covered = vec![false; self.stretches.len()];
        for (stretch, is_covered) in
            self.stretches.iter().zip(&mut is_covered).filter(|(stretch, _)| stretch.is_symmetric)
        {
            let emitting = stretch.all.start as usize..stretch.entering.start as usize;
            *is_covered = !is_unhit[emitting.clone()].contains(&false);
            draft.model.at_most_one(emitting.filter(|&index| is_unhit[index]).map(|index| self.lits[index]));
        }
        let mut stretches = self.stretches.iter().zip(&is_covered).skip(1);
        if are_all_emitters && stretches.all(|(stretch, &is_covered)| is_covered && stretch.entering.range().is_empty())
        {
            return Ok(());
        }
        let mut hits = Vec::new();
        for &(cell, lit) in unhit {
            draft.step()?;
            for axis in 0..self.axes.len() {
                let spot = self.spot(axis, cell);
                match is_covered[spot.stretch as usize] && self.own(spot, lit).is_some() {
                    true => hits.extend(&self.lits[self.stretches[spot.stretch as usize].entering.range()]),
                    false => self.push_hits(axis, cell, choices, &mut draft.model, &mut hits),
                }
            }
            hits.drain(..).for_each(|hit| draft.model.clause([!lit, !hit]));
        }
        Ok(())
    }

    /// Where a literal stands among those for a spot's own emission backward, if it is one.
    fn own(&self, spot: StretchPart, lit: Lit) -> Option<usize> {
        (spot.own as usize..spot.hit.start as usize).find(|&index| self.lits[index] == lit)
    }
}

/// Replaces each literal by its disjunction with all before it.
fn accumulate<'a>(lits: impl Iterator<Item = &'a mut Lit>, model: &mut Model) {
    lits.fold(Lit::FALSE, |so_far, lit| {
        *lit = model.or([so_far, *lit]);
        *lit
    });
}
