//! A state of the frontier, as fields of a few bits.

use crate::algorithms::search::Words;

pub type FrontierState = Words<4>;

/// Some bits of one word of a state. With none, it always reads 0.
#[derive(Clone, Copy, Default)]
pub struct BitField {
    word: u8,
    shift: u8,
    mask: u64,
}

impl BitField {
    #[inline(always)]
    pub fn get(self, state: &FrontierState) -> u64 {
        state.0[usize::from(self.word) % 4] >> self.shift & self.mask
    }

    /// The bits of `value` that do not fit are left out.
    #[inline(always)]
    pub fn set(self, state: &mut FrontierState, value: u64) {
        state.0[usize::from(self.word) % 4] ^= ((self.get(state) ^ value) & self.mask) << self.shift;
    }
}

/// Hands out the bits of a state.
pub struct FieldPool {
    taken: FrontierState,
}

impl FieldPool {
    pub const EMPTY: Self = Self { taken: Words::NONE };

    /// A field for the numbers up to `largest`, if there is room for one.
    pub fn take(&mut self, largest: u64) -> Option<BitField> {
        let Some(top) = largest.checked_ilog2() else { return Some(BitField::default()) };
        let mask = u64::MAX >> (63 - top);
        let mut fields = (0..4).flat_map(|word| {
            let first = self.taken.0[usize::from(word)].trailing_ones() as u8;
            (first..64 - top as u8).map(move |shift| BitField { word, shift, mask })
        });
        let field = fields.find(|field| field.get(&self.taken) == 0)?;
        field.set(&mut self.taken, mask);
        Some(field)
    }

    /// The field has to be 0 in every state by now.
    pub fn give_back(&mut self, field: BitField) {
        field.set(&mut self.taken, 0);
    }

    pub fn bits_in_use(&self) -> usize {
        self.taken.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}
