//! Breadth-first search of up to 64 values of the registers at once, a bit for each.
//!
//! A tile is a function on those bits, and most tiles just mask them. Routes that hold different
//! values often come to a cell together, and then go on as one word.

use super::TileGrid;
use crate::base::bits::{Buffer, Plane, ones};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};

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

/// A traveller that starts with value 0, and takes the same steps everywhere.
pub struct LayeredWalk<'a> {
    pub grid: TileGrid<'a>,
    /// By tile.
    pub gates: &'a [Gate],
    pub steps: Headings,
    pub starts: &'a [Place],
    /// The places where `is_finish` is worth asking.
    pub finishes: &'a Plane,
    pub is_finish: &'a dyn Fn(Place, usize) -> Result<bool>,
}

/// Places, each with the values that came there by the latest step.
type ValueLayer = [(Place, u64)];

impl LayeredWalk<'_> {
    pub fn fewest_steps(&self) -> Result<Option<u64>> {
        let mut steps = 0;
        Ok(self.search(|_| steps += 1)?.map(|_| steps))
    }

    /// The steps of a shortest route to the first finish, which it enters in the first heading that it can.
    /// Each is the place entered, the heading and the value there.
    pub fn route(&self) -> Result<Option<Vec<(Place, Heading, usize)>>> {
        let mut layers: Vec<Box<ValueLayer>> = Vec::new();
        let Some((mut place, mut wanted)) = self.search(|layer| layers.push(layer.into()))? else { return Ok(None) };
        let (shape, mut route) = (self.grid.shape, Vec::new());
        for layer in layers.iter().rev() {
            let gate = &self.gates[usize::from(self.grid.tiles[place.index()])];
            let near = layer.iter().filter(|(from, _)| from.index().abs_diff(place.index()) <= shape.stride() + 1);
            let ways = near.filter_map(|&(from, values)| {
                let heading = self.steps.iter().find(|&heading| shape.step(from, heading) == place)?;
                Some((heading, from, ones(values).find(|value| gate.pass(1 << value) & wanted != 0)?))
            });
            let (heading, from, value) = ways.min().expect("each value came from the layer before");
            route.push((place, heading, gate.pass(1 << value).trailing_zeros() as usize));
            (place, wanted) = (from, 1 << value);
        }
        route.reverse();
        Ok(Some(route))
    }

    /// The first of the nearest finishes, and the values that finish there. `leave` sees each layer before that.
    fn search(&self, mut leave: impl FnMut(&ValueLayer)) -> Result<Option<(Place, u64)>> {
        let (TileGrid { tiles, shape, watch }, gates) = (self.grid, self.gates);
        let offsets: Vec<i32> = self.steps.iter().map(|heading| shape.offset(heading) as i32).collect();
        watch.afford(tiles.len() * size_of::<[u64; 2]>())?;
        // By place, the values that have been there, and those of them that came by the latest step.
        let marks: &mut [[u64; 2]] = &mut Buffer::zeroed(tiles.len())?;
        let mut front: Vec<(Place, u64)> = self.starts.iter().map(|&start| (start, 1)).collect();
        let mut reached = Vec::new();
        while !front.is_empty() {
            leave(&front);
            watch.spend(front.len())?;
            reached.resize(reached.len().max(front.len() * offsets.len()), Place(0));
            let mut count = 0;
            for (from, values) in front.drain(..) {
                for &offset in &offsets {
                    let place = Place(from.0.wrapping_add_signed(offset));
                    let [seen, latest] = &mut marks[place.index()];
                    let new = gates[usize::from(tiles[place.index()])].pass(values) & !*seen;
                    reached[count] = place;
                    count += usize::from((new != 0) & (*latest == 0));
                    (*seen, *latest) = (*seen | new, *latest | new);
                }
            }
            front.extend(reached[..count].iter().map(|&place| (place, std::mem::take(&mut marks[place.index()][1]))));
            if let Some(finish) = self.first_finish(&front)? {
                return Ok(Some(finish));
            }
        }
        Ok(None)
    }

    fn first_finish(&self, layer: &ValueLayer) -> Result<Option<(Place, u64)>> {
        let mut found = Vec::new();
        for &(place, values) in layer.iter().filter(|(place, _)| self.finishes.contains(*place)) {
            let mut finishing = 0;
            for value in ones(values) {
                finishing |= u64::from((self.is_finish)(place, value)?) << value;
            }
            found.extend((finishing != 0).then_some((place, finishing)));
        }
        Ok(found.into_iter().min())
    }
}
