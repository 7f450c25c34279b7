//! Where the items that a move puts down have come from.

use rustc_hash::FxHashMap;

use crate::base::geometry::Place;
use crate::base::order::sort_by_numbers;
use crate::language::rules::ThingId;

/// For each item that was put down, by its latest cell and its thing, the cell where it began the move unless
/// it is new. An entry may be for an item that has since gone.
#[derive(Clone, Debug, Default)]
pub struct Origins(FxHashMap<(Place, ThingId), Option<Place>>);

/// A way that some thing went in one move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Track {
    pub from: Place,
    pub to: Place,
    pub thing: ThingId,
}

impl Origins {
    /// Adds what one step has put down, each with the cell that it left unless it is new.
    pub fn add_step(&mut self, mut arrivals: Vec<((Place, ThingId), Option<Place>)>) {
        for ((_, thing), from) in &mut arrivals {
            *from = from.and_then(|left| self.0.remove(&(left, *thing)).unwrap_or(Some(left)));
        }
        self.0.extend(arrivals);
    }

    /// The items that have come from elsewhere, in the order of where they are.
    pub fn tracks(&self) -> Vec<Track> {
        let moved = self.0.iter().filter_map(|(&(to, thing), &from)| Some(Track { from: from?, to, thing }));
        let mut tracks: Vec<Track> = moved.filter(|track| track.from != track.to).collect();
        sort_by_numbers(&mut tracks, |track| (track.to.0.into(), track.thing.index() as u64));
        tracks
    }
}
