//! The flood: every state that beams can reach, a straight run at a time.
//!
//! A beam is a pose that is about to be entered. One *hop* finds the next stop in its line with a
//! bit scan, adds the run to the trail of its heading, and looks up what leaves the stop. A trail
//! holds exactly the states that were reached, so a beam that meets its own heading's trail has
//! nothing to add, and each state is expanded once.
//!
//! Beams advance in rounds and a hop has no branch that depends on the board, so the processor
//! overlaps the hops of a round. What a table of two exits cannot say (wider forks, bumps that have
//! an `else`, finishes) is set aside and done after the round.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::course::{Course, Pose, Shift};
use super::lines::{Lane, Lines, STOPS, Word};
use super::table::{slot, slots};
use crate::bits::{Plane, accelerated};
use crate::error::Result;
use crate::geometry::{Heading, Headings};
use crate::rules::{Mover, RIM, TileId};

/// New beams join while a round has fewer than this. More would only crowd the cache.
const ROUND: usize = 64;
/// With fewer beams than this, little overlaps, and it pays to branch on an empty word.
const FEW: usize = 4;

/// What leaves a stop.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub steps: Headings,
    pub pivots: Headings,
    /// The tile does not tell: the course has to be asked.
    pub asks: bool,
}

/// [`Exits`], ready for a hop.
#[derive(Clone, Copy, Default)]
struct Turn {
    shifts: [Shift; 2],
    count: u8,
    is_set_aside: bool,
    exits: Exits,
}

/// Is told what a flood adds to the trails.
pub trait Journal {
    /// The bits that a beam has added to its trail, in the word with this index.
    fn record(&mut self, beam: Pose, word: usize, added: u64);

    /// Whether the flood should pause.
    fn is_full(&self) -> bool;
}

impl Journal for () {
    #[inline(always)]
    fn record(&mut self, _: Pose, _: usize, _: u64) {}

    fn is_full(&self) -> bool {
        false
    }
}

pub struct Flood<'a> {
    course: &'a Course<'a>,
    /// The course's tiles, with one more that stands for every cell that holds a finish.
    tiles: Cow<'a, [TileId]>,
    /// By slot.
    turns: Vec<Turn>,
    pub lines: Lines,
    /// The beams of the next round. They are left here when a flood pauses.
    pub beams: Vec<Pose>,
    successors: Vec<Pose>,
    set_aside: Vec<Pose>,
    /// Whether a state that finishes was reached. Exact only if the flood seeks finishes.
    pub has_finished: bool,
}

impl<'a> Flood<'a> {
    /// A flood that follows the course. Seeking finishes makes it slower.
    pub fn new(course: &'a Course<'a>, seeks_finishes: bool) -> Result<Self> {
        let table = &course.table;
        // A careful flood asks the course wherever a beam does not simply pass. Then the only beams
        // that bump are those that were passing, and the state that they came from is known.
        let is_careful = table.mover == Mover::Traveller && (table.has_else || seeks_finishes);
        Self::with_exits(course, |tile, heading| {
            let (steps, pivots) = table.first_moves(tile, heading);
            let asks = match is_careful {
                true => !table.passes(tile, heading),
                false => table.branches(tile, heading).iter().any(|branch| branch.is_else),
            };
            Exits { steps, pivots, asks }
        })
    }

    /// A flood that goes against a traveller's course. If it reaches a place in some heading, then a
    /// step from there in the opposite heading leads to where the flood began. It may miss some that
    /// do, through an `else` or a cell that holds a finish.
    pub fn reversed(course: &'a Course<'a>, sure_steps: impl Fn(TileId, Heading) -> Headings) -> Result<Self> {
        let mut flood = Self::with_exits(course, |tile, heading| {
            let leads_here = |arrival: &Heading| sure_steps(tile, *arrival).contains(heading.opposite());
            Exits {
                steps: course.compass.iter().filter(leads_here).map(Heading::opposite).collect(),
                ..Exits::default()
            }
        })?;
        flood.turns[8 * course.table.tile_count()..].fill(Turn::default());
        Ok(flood)
    }

    fn with_exits(course: &'a Course<'a>, exits: impl Fn(TileId, Heading) -> Exits) -> Result<Self> {
        let finish_tile = course.table.tile_count();
        let mut tiles = Cow::Borrowed(course.tiles);
        for &cell in course.finish_cells.iter().filter(|&&cell| !course.table.blockers.contains(course.tile(cell))) {
            tiles.to_mut()[cell.index()] = finish_tile as TileId;
        }
        let turn = |(tile, heading)| match course.compass.contains(heading) {
            false => Turn::default(),
            true if usize::from(tile) == finish_tile => {
                Turn::new(course, heading, Exits { asks: true, ..Exits::default() })
            }
            true => Turn::new(course, heading, exits(tile, heading)),
        };
        let turns: Vec<Turn> = slots(finish_tile + 1).map(turn).collect();
        let passes = |tile, heading| {
            let exits = turns[slot(tile, heading)].exits;
            exits.steps == Headings::only(heading) && exits.pivots.is_empty() && !exits.asks
        };
        let stops = |axis: Heading| {
            (0..=finish_tile as TileId).filter(|&tile| !(passes(tile, axis) && passes(tile, axis.opposite()))).collect()
        };
        course.watch.afford(tiles.len() / 5 * course.compass.len())?;
        let lines = Lines::new(course.shape, course.compass, &tiles, stops)?;
        let (beams, successors, set_aside) = Default::default();
        Ok(Self { course, tiles, turns, lines, beams, successors, set_aside, has_finished: false })
    }

    /// The beam that puts a traveller in a start state, if it can leave the rim.
    pub fn beam_from(course: &Course, start: Pose) -> Option<Pose> {
        if course.tile(start.place()) != RIM {
            return Some(start);
        }
        course.targets(start.place(), course.moves(start).steps, Headings::NONE).next()
    }

    /// The places that beams have entered or bumped, the rim included.
    pub fn into_covered(self) -> Plane {
        self.lines.covered()
    }

    /// Forgets all that has been reached.
    pub fn clear(&mut self) {
        self.lines.words.iter_mut().for_each(|word| *word = [word[STOPS], 0, 0]);
        self.beams.clear();
        self.has_finished = false;
    }

    /// Follows some beams and all that comes of them. False if it paused, as the journal was full.
    pub fn spread(&mut self, seeds: impl IntoIterator<Item = Pose>, journal: &mut impl Journal) -> Result<bool> {
        let (mut seeds, mut hops) = (seeds.into_iter().fuse(), 0);
        accelerated(
            #[inline(always)]
            || loop {
                while self.beams.len() < ROUND {
                    let Some(seed) = seeds.next() else { break };
                    self.beams.push(seed);
                }
                if self.beams.is_empty() || journal.is_full() {
                    return Ok(self.beams.is_empty());
                }
                hops += self.beams.len();
                if hops >= 1 << 16 {
                    self.course.watch.check()?;
                    hops = 0;
                }
                self.round(journal);
            },
        )
    }

    #[inline(always)]
    fn round(&mut self, journal: &mut impl Journal) {
        if self.successors.len() < 2 * self.beams.len() {
            self.successors.resize(2 * self.beams.len(), Pose::default());
        }
        let (words, lanes) = (&mut self.lines.words[..], &self.lines.lanes);
        let (tiles, turns, successors) = (&self.tiles[..], &self.turns[..], &mut self.successors[..]);
        let (are_few, mut count) = (self.beams.len() < FEW, 0);
        for &beam in &self.beams {
            let lane = &lanes[beam.heading().index()];
            let (stop, is_new) = hop(words, lane, beam, are_few, journal);
            let turn = &turns[slot(tiles[stop.place().index()], stop.heading())];
            if turn.is_set_aside && is_new {
                self.set_aside.push(stop);
            }
            successors[count..count + 2].copy_from_slice(&turn.shifts.map(|shift| stop.shifted(shift)));
            count += select_unpredictable(is_new, usize::from(turn.count), 0);
        }
        self.beams.clear();
        match successors[..count] {
            [only] => self.beams.push(only),
            ref many => self.beams.extend_from_slice(many),
        }
        while let Some(stop) = self.set_aside.pop() {
            self.leave(stop);
        }
    }

    /// Adds the beams that leave a stop that was set aside.
    fn leave(&mut self, mut stop: Pose) {
        let course = self.course;
        let mut exits = self.turns[slot(self.tiles[stop.place().index()], stop.heading())].exits;
        if exits.asks {
            if course.table.blockers.contains(course.tile(stop.place())) {
                stop = Pose::new(course.stepped(stop.place(), stop.heading().opposite()).place(), stop.heading());
            }
            let moves = course.moves(stop);
            self.has_finished |= moves.finishes;
            // Light hits what it bumps.
            exits.steps = if course.table.mover == Mover::Light { moves.tried } else { moves.steps };
            exits.pivots = moves.pivots;
        }
        let targets = course.targets(stop.place(), exits.steps, exits.pivots);
        self.beams.extend(targets.filter(|beam| !self.lines.has_trail(beam.place(), beam.heading())));
    }
}

impl Turn {
    fn new(course: &Course, heading: Heading, exits: Exits) -> Self {
        let count = exits.steps.len() + exits.pivots.len();
        let mut turn = Self { exits, is_set_aside: exits.asks || count > 2, ..Self::default() };
        if !turn.is_set_aside {
            let steps = exits.steps.iter().map(|exit| Shift::new(course.offset(exit), heading, exit));
            let pivots = exits.pivots.iter().map(|exit| Shift::new(0, heading, exit));
            turn.shifts.iter_mut().zip(steps.chain(pivots)).for_each(|(shift, own)| *shift = own);
            turn.count = count as u8;
        }
        turn
    }
}

/// Takes a beam to its next stop, or to the end of a word, and says whether that state is new.
#[inline(always)]
fn hop(words: &mut [Word], lane: &Lane, mut beam: Pose, skips: bool, journal: &mut impl Journal) -> (Pose, bool) {
    let mut position = lane.position(beam.place());
    loop {
        let (word, bit) = (&mut words[position / 64], position as u32 % 64);
        let ahead = ((word[STOPS] | 1 << 63) >> bit).trailing_zeros();
        let behind = ((word[STOPS] | 1) << (63 - bit)).leading_zeros();
        let (length, lowest) = select_unpredictable(lane.is_backward, (behind, bit - behind), (ahead, bit));
        let run = u64::MAX >> (63 - length) << lowest;
        let trail = word[lane.trail()];
        word[lane.trail()] = trail | run;
        journal.record(beam, position / 64, run & !trail);
        if !skips || run & (word[STOPS] | trail) != 0 {
            return (beam.shifted(lane.shift.times(length)), run & trail == 0);
        }
        beam = beam.shifted(lane.shift.times(length + 1));
        position = if lane.is_backward { (position & !63) - 1 } else { (position | 63) + 1 };
    }
}
