//! Breadth-first search of up to 64 values of the registers at once, a bit for each.
//!
//! A tile is a function on those bits, and most tiles just mask them. Routes that hold different
//! values often come to a cell together, and then go on as one word.

use super::TileGrid;
use crate::base::bits::{Buffer, Plane, ones};
use crate::base::error::Result;
use crate::base::geometry::Place;

pub const MAX_VALUES: usize = 64;

/// What entering a tile does to a set of values. Those in neither mask are refused.
#[derive(Clone)]
pub struct Gate {
    kept: u64,
    changed: u64,
    successors: [u8; MAX_VALUES],
}

impl Gate {
    pub const CLOSED: Self = Self { kept: 0, changed: 0, successors: [0; MAX_VALUES] };

    /// Lets one value in, which then becomes another.
    pub fn admit(&mut self, value: usize, successor: usize) {
        *if successor == value { &mut self.kept } else { &mut self.changed } |= 1 << value;
        self.successors[value] = successor as u8;
    }

    #[inline]
    fn pass(&self, values: u64) -> u64 {
        ones(values & self.changed).fold(values & self.kept, |passed, value| passed | 1 << self.successors[value])
    }
}

/// The fewest steps from a start, which holds value 0, to one of the `finishes` with a value that
/// `is_finish` accepts there. `gates` is by tile, and `offsets` says what each step adds to a place.
pub fn fewest_steps(
    TileGrid { tiles, watch, .. }: TileGrid,
    gates: &[Gate],
    offsets: &[i32],
    starts: &[Place],
    finishes: &Plane,
    is_finish: impl Fn(Place, usize) -> Result<bool>,
) -> Result<Option<u64>> {
    watch.afford(tiles.len() * size_of::<[u64; 2]>())?;
    // By place, the values that have been there, and those of them that came by the latest step.
    let marks: &mut [[u64; 2]] = &mut Buffer::zeroed(tiles.len())?;
    let mut front: Vec<(Place, u64)> = starts.iter().map(|&start| (start, 1)).collect();
    let mut reached = Vec::new();
    for steps in 1.. {
        reached.resize(reached.len().max(front.len() * offsets.len()), Place(0));
        let mut count = 0;
        for (from, values) in front.drain(..) {
            watch.tick()?;
            for &offset in offsets {
                let place = Place(from.0.wrapping_add_signed(offset));
                let [seen, latest] = &mut marks[place.index()];
                let new = gates[usize::from(tiles[place.index()])].pass(values) & !*seen;
                reached[count] = place;
                count += usize::from((new != 0) & (*latest == 0));
                (*seen, *latest) = (*seen | new, *latest | new);
            }
        }
        front.extend(reached[..count].iter().map(|&place| (place, std::mem::take(&mut marks[place.index()][1]))));
        for &(place, values) in front.iter().filter(|(place, _)| finishes.contains(*place)) {
            for value in ones(values) {
                if is_finish(place, value)? {
                    return Ok(Some(steps));
                }
            }
        }
        if front.is_empty() {
            break;
        }
    }
    Ok(None)
}
