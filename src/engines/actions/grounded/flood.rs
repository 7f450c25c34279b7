//! The cells that the walker can reach, as a set of bits in which a step is a shift.

use smallvec::SmallVec;

use super::encoding::StateEncoding;
use super::study::Study;
use crate::algorithms::search::Words;

/// For each distance between bits that the walker can step, the lower bit of each such step.
pub struct Strides<const R: usize>(SmallVec<[(u32, Words<R>); 4]>);

/// Each free step of the walker, as the lower of its two bits and the distance to the other.
pub fn walker_steps(study: &Study, encoding: &StateEncoding) -> impl Iterator<Item = (usize, u32)> {
    let bit = |fact| encoding.cell_bits[study.model.solid_cells(fact)[0].index()];
    let steps =
        study.walker.iter().flat_map(|walker| &walker.steps).filter_map(move |&(from, to)| bit(from).zip(bit(to)));
    steps.filter(|(from, to)| from < to).map(|(from, to)| (from, (to - from) as u32))
}

impl<const R: usize> Strides<R> {
    pub fn of(study: &Study, encoding: &StateEncoding) -> Self {
        let mut strides: SmallVec<[(u32, Words<R>); 4]> = SmallVec::new();
        for (low, stride) in walker_steps(study, encoding) {
            match strides.iter_mut().find(|(known, _)| *known == stride) {
                Some((_, lows)) => *lows = *lows | Words::of([low]),
                None => strides.push((stride, Words::of([low]))),
            }
        }
        Self(strides)
    }

    /// Some cells, the free ones that are a step from them, and perhaps more that can be reached.
    #[inline(always)]
    fn spread(&self, cells: Words<R>, free: Words<R>) -> Words<R> {
        match &self.0[..] {
            [along, across] => step(step(cells, along, free), across, free),
            strides => strides.iter().fold(cells, |cells, stride| step(cells, stride, free)),
        }
    }

    /// All the cells that can be reached from some.
    #[inline(always)]
    pub fn flood(&self, mut region: Words<R>, free: Words<R>) -> Words<R> {
        loop {
            let grown = self.spread(region, free);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// [`Strides::flood`] after a move, which has covered few of the cells of the region that there was before.
    ///
    /// Each part that is left of that region lies beside a covered cell. So once the flood has been all round those,
    /// it has the rest without walking there.
    #[inline(always)]
    pub fn flood_again(&self, mut region: Words<R>, free: Words<R>, before: Words<R>) -> Words<R> {
        let left = before & free;
        let beside = self.spread(before & !free, left) & left;
        loop {
            let grown = self.spread(region, free);
            if grown == region {
                return region;
            }
            region = grown;
            if !beside.meets(!region) && region.meets(left) {
                return self.flood(region | left, free);
            }
        }
    }
}

#[inline(always)]
fn step<const R: usize>(cells: Words<R>, &(stride, lows): &(u32, Words<R>), free: Words<R>) -> Words<R> {
    cells | ((cells & lows).raised(stride) | cells.lowered(stride) & lows) & free
}
