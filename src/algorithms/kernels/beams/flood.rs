//! The flood: every state that beams can reach, a straight run at a time.
//!
//! For each heading a *trail* of bits marks the places that have been entered in it. A beam that comes
//! to its own heading's trail has nothing to add, so each state is expanded once. All beams advance in
//! rounds, each to the next cell that does not simply pass it. A small table says what leaves most such
//! cells; the rest (wide forks, bumps that have an `else`, finishes) are dealt with after the round.

use std::borrow::Cow;

use super::graph::PoseGraph;
use super::hops::{BATCH, FAN, Fanout, Hopper, TrailLog};
use super::lines::BitLines;
use super::pose::{Pose, PoseShift};
use super::table::{slot, slots};
use crate::base::bits::{ByteSet, Plane, accelerated};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, RIM};

/// The hops between two looks at the watch.
const HOPS_PER_CHECK: usize = 1 << 16;

/// What leaves a stop.
#[derive(Clone, Copy, Default)]
struct Exits {
    steps: Headings,
    pivots: Headings,
    /// The tile does not tell: the graph has to be asked.
    asks: bool,
}

pub struct Flood<'a> {
    graph: &'a PoseGraph<'a>,
    /// The graph's tiles, with one more that stands for every cell that holds a finish.
    tiles: Cow<'a, [u8]>,
    /// By slot.
    exits: Vec<Exits>,
    hopper: Hopper,
    pub lines: BitLines,
    /// The beams of the next round come first. The rest is room to write in.
    beams: Vec<Pose>,
    beam_count: usize,
    successors: Vec<Pose>,
    /// Whether a state that finishes was reached. Exact only if the flood seeks finishes.
    pub has_finished: bool,
}

impl<'a> Flood<'a> {
    /// A flood that follows the graph. Seeking finishes makes it slower.
    pub fn new(graph: &'a PoseGraph<'a>, seeks_finishes: bool) -> Result<Self> {
        let table = &graph.table;
        // A careful flood asks the graph wherever a beam does not simply pass. Then the only beams
        // that bump are those that were passing, and the state that they came from is known.
        let is_careful = !table.is_light && (table.has_else || seeks_finishes);
        let exits = |tile, heading| {
            let (steps, pivots) = table.first_moves(tile, heading);
            let asks = match is_careful {
                true => !table.passes(tile, heading),
                false => table.branches(tile, heading).iter().any(|branch| branch.is_else),
            };
            Exits { steps, pivots, asks }
        };
        Self::with_exits(graph, exits, Exits { asks: true, ..Exits::default() }, 2)
    }

    /// A flood of light that covers the lit cells, emitters aside, and goes along each path once. It
    /// takes emitters that emit in every heading, and other tiles that are reversible.
    ///
    /// Then paths neither fork nor merge, and each runs from an emitter to an emitter or a dead end.
    /// A beam that meets another head on can stop, as that one has come along the rest of the path. So both
    /// directions share one trail.
    pub fn one_way(graph: &'a PoseGraph<'a>, emitters: &ByteSet) -> Result<Self> {
        let exits = |tile, heading| match emitters.contains(tile) {
            true => Exits::default(),
            false => Exits { steps: graph.table.first_moves(tile, heading).0, ..Exits::default() },
        };
        let mut flood = Self::with_exits(graph, exits, Exits::default(), 1)?;
        flood.hopper.blind_at_stops = u64::MAX;
        Ok(flood)
    }

    /// A flood that follows a traveller's moves backwards. If it reaches a place in some heading, then a
    /// step from there in the opposite heading leads to where the flood began. It may miss some that
    /// do, through a step that is not sure or a cell that holds a finish.
    pub fn reversed(graph: &'a PoseGraph<'a>, sure_steps: impl Fn(u8, Heading) -> Headings) -> Result<Self> {
        let exits = |tile, heading: Heading| {
            let leads_here = |arrival: &Heading| sure_steps(tile, *arrival).contains(heading.opposite());
            Exits {
                steps: graph.compass.iter().filter(leads_here).map(Heading::opposite).collect(),
                ..Exits::default()
            }
        };
        Self::with_exits(graph, exits, Exits::default(), 2)
    }

    fn with_exits(
        graph: &'a PoseGraph<'a>,
        exits: impl Fn(u8, Heading) -> Exits,
        at_finish: Exits,
        trails: usize,
    ) -> Result<Self> {
        let finish_tile = graph.table.tile_count() as u8;
        let mut tiles = Cow::Borrowed(graph.tiles);
        for &cell in graph.finish_cells.iter().filter(|&&cell| !graph.table.blockers.contains(graph.tile(cell))) {
            tiles.to_mut()[cell.index()] = finish_tile;
        }
        let slots = || slots(graph.table.tile_count() + 1);
        let exits_of = |(tile, heading)| match graph.compass.contains(heading) {
            true if tile == finish_tile => at_finish,
            true => exits(tile, heading),
            false => Exits::default(),
        };
        let exits: Vec<Exits> = slots().map(exits_of).collect();
        let turns = slots().zip(&exits).map(|((_, heading), &exits)| fanout(graph, heading, exits)).collect();
        let passes = |tile, heading| {
            let exits = exits[slot(tile, heading)];
            exits.steps == Headings::only(heading) && exits.pivots.is_empty() && !exits.asks
        };
        let stops = |axis: Heading| {
            (0..=finish_tile).filter(|&tile| !(passes(tile, axis) && passes(tile, axis.opposite()))).collect()
        };
        graph.watch.afford(tiles.len() / 5 * graph.compass.len())?;
        let lines = BitLines::new(graph.shape, graph.compass, &tiles, trails, stops)?;
        let (hopper, beams, successors) = (Hopper::new(turns), Vec::new(), Vec::new());
        Ok(Self { graph, tiles, exits, hopper, lines, beams, beam_count: 0, successors, has_finished: false })
    }

    /// The beam that puts a traveller in a start state, if it can leave the rim.
    pub fn beam_from(graph: &PoseGraph, start: Pose) -> Option<Pose> {
        if graph.tile(start.place()) != RIM {
            return Some(start);
        }
        graph.targets(start.place(), graph.moves(start).steps, Headings::NONE).next()
    }

    /// The cells that beams have entered, and those that they have bumped if that is wanted.
    pub fn covered(&self, with_bumps: bool) -> Plane {
        let is_kept = |&tile: &u8| tile != RIM && (with_bumps || !self.graph.table.blockers.contains(tile));
        let tiles = (0..self.graph.table.tile_count()).map(|tile| tile as u8);
        self.lines.covered(self.graph.tiles, &tiles.filter(is_kept).collect())
    }

    /// Forgets all that has been reached.
    pub fn clear(&mut self) {
        self.lines.words.clear_trails();
        self.has_finished = false;
    }

    /// The beams that were under way when the flood last paused.
    pub fn paused_beams(&self) -> &[Pose] {
        &self.beams[..self.beam_count]
    }

    /// Follows some beams and all that comes of them. False if it paused, as the log was full.
    pub fn spread(&mut self, seeds: impl IntoIterator<Item = Pose>, log: &mut impl TrailLog) -> Result<bool> {
        self.spread_from(&mut seeds.into_iter(), log)
    }

    fn spread_from(&mut self, seeds: &mut dyn Iterator<Item = Pose>, log: &mut impl TrailLog) -> Result<bool> {
        let (mut has_seeds, mut hops) = (true, 0);
        self.beam_count = 0;
        accelerated(
            #[inline(always)]
            || loop {
                // Seeds join a few at a time: more beams than a batch would only crowd the cache.
                while has_seeds && self.beam_count < BATCH {
                    has_seeds = seeds.next().map(|seed| self.add(seed)).is_some();
                }
                if self.beam_count == 0 || log.is_full() {
                    return Ok(self.beam_count == 0);
                }
                hops += self.beam_count;
                if hops >= HOPS_PER_CHECK {
                    self.graph.watch.check()?;
                    hops = 0;
                }
                self.round(log);
            },
        )
    }

    fn add(&mut self, beam: Pose) {
        match self.beams.get_mut(self.beam_count) {
            Some(room) => *room = beam,
            None => self.beams.push(beam),
        }
        self.beam_count += 1;
    }

    #[inline(always)]
    fn round(&mut self, log: &mut impl TrailLog) {
        if self.successors.len() < FAN * self.beam_count {
            self.successors.resize(FAN * self.beam_count, Pose::default());
        }
        let mut count = 0;
        for batch in self.beams[..self.beam_count].chunks(BATCH) {
            count += self.hopper.hop(&mut self.lines, &self.tiles, batch, &mut self.successors[count..], log);
        }
        std::mem::swap(&mut self.beams, &mut self.successors);
        self.beam_count = count;
        while let Some(stop) = self.hopper.set_aside.pop() {
            self.leave(stop);
        }
    }

    /// Adds the beams that leave a stop that was set aside.
    fn leave(&mut self, mut stop: Pose) {
        let graph = self.graph;
        let mut exits = self.exits[slot(self.tiles[stop.place().index()], stop.heading())];
        if exits.asks {
            if graph.table.blockers.contains(graph.tile(stop.place())) {
                stop = Pose::new(graph.stepped(stop.place(), stop.heading().opposite()).place(), stop.heading());
            }
            let moves = graph.moves(stop);
            self.has_finished |= moves.finishes;
            // Light hits what it bumps.
            exits.steps = if graph.table.is_light { moves.tried } else { moves.steps };
            exits.pivots = moves.pivots;
        }
        graph.targets(stop.place(), exits.steps, exits.pivots).for_each(|beam| self.add(beam));
    }
}

fn fanout(graph: &PoseGraph, heading: Heading, exits: Exits) -> Fanout {
    let count = exits.steps.len() + exits.pivots.len();
    let mut turn = Fanout { is_set_aside: exits.asks || count > FAN, ..Fanout::default() };
    if !turn.is_set_aside {
        let steps = exits.steps.iter().map(|exit| PoseShift::new(graph.offset(exit), heading, exit));
        let pivots = exits.pivots.iter().map(|exit| PoseShift::new(0, heading, exit));
        turn.shifts.iter_mut().zip(steps.chain(pivots)).for_each(|(shift, own)| *shift = own);
        turn.count = count as u8;
    }
    turn
}
