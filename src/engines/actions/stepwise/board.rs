//! The state that is being worked on.

use std::cell::OnceCell;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::geometry::{Headings, Place};
use crate::engines::{Attempt, Decline};
use crate::language::rules::{ThingId, ThingSet};
use crate::meaning::things::{Item, Situation};
use crate::meaning::{Registers, Scene};

/// An item without its place. From the top: its thing, its value, whether it was put down in this step, and its
/// bonds. So items sort by thing and then by value, and none is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Content(u32);

/// An item. Tokens sort as items do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemToken(u64);

impl Content {
    pub const NONE: Self = Self(0);
    const FRESH: u32 = 1 << 4;
    const ZERO: i64 = 1 << 20;

    pub fn new(thing: ThingId, value: i64, bonds: Headings) -> Attempt<Self> {
        let sides: u32 = bonds.iter().map(|heading| 1 << heading.quarter()).sum();
        Self(u32::from(thing.0) << 26 | sides).with_value(value)
    }

    #[inline]
    pub fn with_value(self, value: i64) -> Attempt<Self> {
        if value.unsigned_abs() >= Self::ZERO as u64 {
            return Err(Decline::because("a thing's value is too large").into());
        }
        Ok(Self(self.0 & !((2 * Self::ZERO as u32 - 1) << 5) | ((value + Self::ZERO) as u32) << 5))
    }

    #[inline]
    pub fn thing(self) -> ThingId {
        ThingId((self.0 >> 26) as u8)
    }

    #[inline]
    pub fn is_among(self, things: ThingSet) -> bool {
        self != Self::NONE && things.contains(self.thing())
    }

    #[inline]
    pub fn value(self) -> i64 {
        i64::from(self.0 << 6 >> 11) - Self::ZERO
    }

    #[inline]
    pub fn is_joined(self) -> bool {
        self.0 & 15 != 0
    }

    pub fn bonds(self) -> Headings {
        Headings::FOUR.iter().filter(|heading| self.0 >> heading.quarter() & 1 == 1).collect()
    }

    /// It equals nothing that a match found.
    #[inline]
    pub fn fresh(self) -> Self {
        Self(self.0 | Self::FRESH)
    }

    #[inline]
    pub fn at(self, place: Place) -> ItemToken {
        ItemToken(u64::from(place.0) << 32 | u64::from(self.0))
    }
}

impl ItemToken {
    #[inline]
    pub fn place(self) -> Place {
        Place((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn content(self) -> Content {
        Content(self.0 as u32)
    }

    fn item(self) -> Item {
        let content = self.content();
        Item { place: self.place(), thing: content.thing(), value: content.value(), bonds: content.bonds().0 }
    }
}

/// A state as it is stored: the registers, the clock with the count of things, the things and the marks.
pub type Snapshot = SmallVec<[u64; 6]>;

/// What is on each cell.
pub enum Occupancy {
    Dense(Vec<u32>),
    /// For a few things on a large board, whose memory is then never touched.
    Few(Vec<ItemToken>),
}

impl Occupancy {
    #[inline(always)]
    pub fn get(&self, place: Place) -> Content {
        match self {
            Self::Dense(all) => Content(all[place.index()]),
            Self::Few(tokens) => {
                tokens.iter().find(|token| token.place() == place).map_or(Content::NONE, |token| token.content())
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: Place, content: Content) {
        match self {
            Self::Dense(all) => all[place.index()] = content.0,
            Self::Few(tokens) => {
                tokens.retain(|token| token.place() != place);
                tokens.extend((content != Content::NONE).then(|| content.at(place)));
            }
        }
    }
}

pub struct TokenBoard<'a> {
    pub scene: &'a Scene<'a>,
    pub cells: Occupancy,
    /// Both are sorted.
    pub things: Vec<ItemToken>,
    pub marks: Vec<ItemToken>,
    pub registers: Registers,
    pub clock: u32,
    /// Rises with each change, so that what was worked out before is known to be stale.
    pub version: u64,
    view: OnceCell<Box<Scene<'a>>>,
}

impl<'a> TokenBoard<'a> {
    /// The state of a scene. `may_grow` says that some rule creates things.
    pub fn of(scene: &'a Scene<'a>, may_grow: bool) -> Attempt<Self> {
        const FEW: usize = 8;
        const LARGE: usize = 1 << 16;
        let (situation, places) = (crate::engines::speculate(scene.situation())?, scene.problem.shape.place_count());
        let tokens = |items: &[Item]| -> Attempt<Vec<ItemToken>> {
            items
                .iter()
                .map(|item| Ok(Content::new(item.thing, item.value, Headings(item.bonds))?.at(item.place)))
                .collect()
        };
        let (things, marks) = (tokens(&situation.things)?, tokens(&situation.marks)?);
        let is_sparse = !may_grow && things.len() <= FEW && places > LARGE;
        scene.problem.watch.afford(if is_sparse { 0 } else { 4 * places })?;
        let mut cells = if is_sparse { Occupancy::Few(Vec::new()) } else { Occupancy::Dense(vec![0; places]) };
        things.iter().for_each(|token| cells.set(token.place(), token.content()));
        let (registers, clock) = (situation.registers, situation.clock as u32);
        Ok(Self { scene, cells, things, marks, registers, clock, version: 1, view: OnceCell::new() })
    }

    /// By mark, and then by value.
    #[inline]
    pub fn marks_at(&self, place: Place) -> &[ItemToken] {
        let rest = &self.marks[self.marks.partition_point(|token| token.place() < place)..];
        &rest[..rest.iter().take_while(|token| token.place() == place).count()]
    }

    #[inline]
    pub fn note_change(&mut self) {
        self.version += 1;
        self.view.take();
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut words = Snapshot::with_capacity(2 + self.things.len() + self.marks.len());
        words.extend_from_slice(&[self.registers.0, u64::from(self.clock) << 32 | self.things.len() as u64]);
        words.extend(self.things.iter().chain(&self.marks).map(|token| token.0));
        words
    }

    pub fn restore(&mut self, words: &[u64]) {
        let (things, marks) = words[2..].split_at(words[1] as u32 as usize);
        self.things.drain(..).for_each(|token| self.cells.set(token.place(), Content::NONE));
        self.things.extend(things.iter().map(|&word| ItemToken(word)));
        self.things.iter().for_each(|token| self.cells.set(token.place(), token.content()));
        self.marks.clear();
        self.marks.extend(marks.iter().map(|&word| ItemToken(word)));
        (self.registers, self.clock) = (Registers(words[0]), (words[1] >> 32) as u32);
        self.note_change();
    }

    pub fn situation(&self) -> Situation {
        let items = |tokens: &[ItemToken]| tokens.iter().map(|token| token.item()).collect();
        Situation {
            things: items(&self.things),
            marks: items(&self.marks),
            registers: self.registers,
            clock: self.clock.into(),
        }
    }

    /// The scene in this state, for what a formula cannot work out.
    pub fn view(&self) -> &Scene<'a> {
        self.view.get_or_init(|| Box::new(self.scene.in_situation(Arc::new(self.situation()), self.scene.instruments)))
    }
}
