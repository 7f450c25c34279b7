//! A state that changes in place, at a cost that does not grow with the board.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::geometry::Place;
use crate::language::rules::{ThingId, ThingSet};
use crate::meaning::Registers;
use crate::meaning::things::ThingPlanes;

/// A thing is listed until there are more of it than this.
const MOST_LISTED: usize = 64;

pub struct LiveBoard {
    pub planes: Arc<ThingPlanes>,
    /// By thing.
    counts: Vec<usize>,
    lists: Vec<Vec<Place>>,
    listed: ThingSet,
    /// Of how the things differ from those of the first state.
    hash: u64,
    /// What each change replaced, for as long as there is a bookmark.
    journal: Vec<(ThingId, Place, Option<i64>)>,
    bookmarks: Rc<()>,
}

pub struct Bookmark {
    changes: usize,
    hash: u64,
    registers: Registers,
    _counted: Rc<()>,
}

impl LiveBoard {
    pub fn new(planes: Arc<ThingPlanes>) -> Self {
        let counts: Vec<usize> = planes.cells.iter().map(|cells| cells.count()).collect();
        let listed =
            counts.iter().enumerate().fold(0, |set, (thing, &count)| set | u64::from(count <= MOST_LISTED) << thing);
        let lists = planes.cells.iter().map(|cells| cells.iter().take(MOST_LISTED).collect()).collect();
        Self { planes, counts, lists, listed: ThingSet(listed), hash: 0, journal: Vec::new(), bookmarks: Rc::default() }
    }

    pub fn count(&self, things: ThingSet) -> usize {
        things.iter().map(|thing| self.counts[thing.index()]).sum()
    }

    pub fn is_listed(&self, things: ThingSet) -> bool {
        things.0 & !self.listed.0 == 0
    }

    /// Adds the cells of some things to a list, in no particular order.
    pub fn list(&self, things: ThingSet, cells: &mut Vec<Place>) {
        for thing in things.iter() {
            match self.listed.contains(thing) {
                true => cells.extend(&self.lists[thing.index()]),
                false => cells.extend(self.planes.cells[thing.index()].iter()),
            }
        }
    }

    pub fn hash(&self) -> u64 {
        self.hash ^ self.planes.registers.0
    }

    pub fn set_registers(&mut self, registers: Registers) {
        if registers != self.planes.registers {
            Arc::make_mut(&mut self.planes).registers = registers;
        }
    }

    pub fn set(&mut self, thing: ThingId, cell: Place, value: Option<i64>) {
        let old = self.replace(thing, cell, value);
        if old != value && Rc::strong_count(&self.bookmarks) > 1 {
            self.journal.push((thing, cell, old));
        }
    }

    fn replace(&mut self, thing: ThingId, cell: Place, value: Option<i64>) -> Option<i64> {
        let old = self.planes.get(thing, cell);
        Arc::make_mut(&mut self.planes).set(thing, cell, value);
        // One round of this hash is nearly linear, so that the changes of a step would often cancel.
        let hash = |value: i64| FxBuildHasher.hash_one(FxBuildHasher.hash_one((thing, cell, value)));
        self.hash ^= old.map_or(0, hash) ^ value.map_or(0, hash);
        let (count, list) = (&mut self.counts[thing.index()], &mut self.lists[thing.index()]);
        *count = *count + usize::from(value.is_some()) - usize::from(old.is_some());
        if *count > MOST_LISTED {
            self.listed.0 &= !ThingSet::only(thing).0;
        }
        match (old, value) {
            _ if !self.listed.contains(thing) => {}
            (None, Some(_)) => list.push(cell),
            (Some(_), None) => list.retain(|&other| other != cell),
            (None, None) | (Some(_), Some(_)) => {}
        }
        old
    }

    pub fn bookmark(&mut self) -> Bookmark {
        if Rc::strong_count(&self.bookmarks) == 1 {
            self.journal.clear();
        }
        let (changes, registers) = (self.journal.len(), self.planes.registers);
        Bookmark { changes, hash: self.hash, registers, _counted: Rc::clone(&self.bookmarks) }
    }

    pub fn is_as_at(&self, bookmark: &Bookmark) -> bool {
        let (mut seen, changes) = (FxHashSet::default(), &self.journal[bookmark.changes..]);
        (self.hash, self.planes.registers) == (bookmark.hash, bookmark.registers)
            && changes
                .iter()
                .all(|&(thing, cell, old)| !seen.insert((thing, cell)) || self.planes.get(thing, cell) == old)
    }

    pub fn go_back(&mut self, bookmark: &Bookmark) {
        while self.journal.len() > bookmark.changes
            && let Some((thing, cell, old)) = self.journal.pop()
        {
            self.replace(thing, cell, old);
        }
        self.set_registers(bookmark.registers);
    }
}
