//! Literals seen as sets of one group's options.

use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

/// One bit for each option of a group.
pub type Mask = u64;

/// The options of `group` under which a literal holds.
#[derive(Clone, Copy, Default)]
pub struct OptionSet {
    pub group: u32,
    pub mask: Mask,
}

pub struct Views(Vec<Option<OptionSet>>);

impl Views {
    pub fn new(model: &Model) -> Self {
        let mut views = vec![None; 2 * model.variables];
        for (group, options) in (0..).zip(model.groups.iter()) {
            if options.len() <= Mask::BITS as usize {
                for (bit, &lit) in options.iter().enumerate() {
                    views[lit.index()] = Some(OptionSet { group, mask: 1 << bit });
                    views[(!lit).index()] = Some(OptionSet { group, mask: all_of(options) ^ 1 << bit });
                }
            }
        }
        Self(views)
    }

    /// `None` for a helper variable, and in a group with too many options for a mask.
    pub fn of(&self, lit: Lit) -> Option<OptionSet> {
        self.0[lit.index()]
    }
}

pub fn all_of(options: &[Lit]) -> Mask {
    Mask::MAX >> Mask::BITS.saturating_sub(options.len() as u32)
}

/// The options in a mask, in order.
pub fn members(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let option = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        option
    })
}
