//! A traveller whose every move winds a clock, as among blizzards or patrolling guards.
//!
//! After n moves the clock reads the same wherever the traveller is. So all the cells that it can be in are one
//! swarm, which advances a tick at a time, a word of cells at once. The other registers, such as the legs of a
//! journey that are done, are its *stage*, and each stage has a swarm of its own.
//!
//! This file proves the facts, [`guard`] applies conditions to a swarm, [`search`] runs the clock,
//! [`legs`] aims that search at its end, and [`retrace`] reads a route back.

mod guard;
mod legs;
mod retrace;
mod search;

use self::guard::Guard;
use self::search::ClockSearch;
use super::even::EvenMoves;
use super::formula::CompiledTerms;
use super::{offsets, reading};
use crate::algorithms::kernels::strips::{Neighbourhood, Strips};
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Atom, Change, Comparison, Expr, Measure, Needs, Terms, Update};
use crate::meaning::{Reading, Registers, Scene, State};

/// Each finish is looked at in every tick.
const MAX_FINISHES: usize = 1 << 12;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    if scene.problem.rules.branches().all(|branch| branch.terms.updates.is_empty()) {
        return Err(Halt::Unrelated);
    }
    let even = EvenMoves::prove(scene, forced)?;
    let clock = Clock::prove(scene, &even, forced)?;
    let is_as_first =
        |start: &State| (start.place, start.registers) == (clock.starts[0].place, clock.starts[0].registers);
    if measure == Measure::BestRoute && !clock.starts.iter().all(is_as_first) {
        return Err(Decline::because("there are several starts to tell apart").into());
    }
    Ok(Box::new(move || {
        let floor = Floor::new(scene, &even)?;
        let search = ClockSearch::new(&clock, &floor)?;
        let by_legs = if search.remembers() { None } else { legs::fewest_ticks(search.clone())? };
        let ticks = if by_legs.is_some() { by_legs } else { search.fewest_ticks()? };
        if measure == Measure::BestRoute {
            let route = ticks.map(|ticks| retrace::route(&clock, &floor, ticks as usize)).transpose()?;
            return Ok(Reading::Route(route.unwrap_or_default()));
        }
        Ok(reading(measure, ticks.map(|ticks| ticks * even.cost)))
    }))
}

/// The facts that license the method.
struct Clock<'a> {
    scene: &'a Scene<'a>,
    /// The terms of every move. They read and change nothing but the clock.
    tick: CompiledTerms<'a>,
    /// The bits of the registers that are the clock.
    mask: u64,
    moves: Neighbourhood,
    /// They agree on the clock.
    starts: Vec<State>,
    finishes: &'a [Place],
    /// Whether the finish has a condition that reads the clock.
    finishes_by_time: bool,
    forced: bool,
}

/// The bits of the registers that an expression reads.
fn bits_read(scene: &Scene, expr: &Expr) -> u64 {
    let mut bits = 0;
    expr.walk(&mut |part| {
        if let Expr::Atom(Atom::Register(register)) | Expr::Member(_, register) = part {
            bits |= scene.problem.registers[*register].mask();
        }
    });
    bits
}

impl<'a> Clock<'a> {
    fn prove(scene: &'a Scene<'a>, even: &EvenMoves<'a>, forced: bool) -> Result<Self, Decline> {
        const UNEVEN: Decline = Decline::because("the moves are not steps and `stay`, alike on all the ground");
        let (problem, rules) = (scene.problem, scene.problem.rules);
        let usual = even.branches(*even.ground.first().ok_or(UNEVEN)?);
        let tick = &usual.clone().next().ok_or(UNEVEN)?.terms;
        let is_alike = even.ground.iter().all(|&tile| even.branches(tile).eq(usual.clone()));
        let mut moves = Neighbourhood::default();
        for branch in usual {
            let offsets = offsets::of_whole_branch(scene, branch).filter(|_| is_alike && branch.terms == *tick);
            for ((down, right), _) in offsets.ok_or(UNEVEN)? {
                (down.abs().max(right.abs()) <= 1).then_some(()).ok_or(UNEVEN)?;
                moves[(down + 1) as usize][(right + 1) as usize] = true;
            }
        }

        let written = |update: &Update| problem.registers[update.register].mask();
        let mask = tick.updates.iter().map(written).fold(0, |all, own| all | own);
        let mut entering = even.ground.iter().flat_map(|&tile| &rules.piece(tile).terms.updates);
        let starts: Vec<State> = scene.start_states().collect();
        let is_clock = mask != 0
            && tick.expressions().all(|expr| !expr.needs().any(Needs::CELL) && bits_read(scene, expr) & !mask == 0)
            && entering.all(|update| (written(update) | bits_read(scene, &update.amount)) & mask == 0)
            && starts.iter().all(|start| (start.registers.0 ^ starts[0].registers.0) & mask == 0);
        if !is_clock {
            return Err(Decline::at(tick.origin.0, "no register follows from the number of moves alone"));
        }
        let finishes = problem.finishes.as_ref().map(|ends| &ends.places[..]);
        let finishes =
            finishes.filter(|all| all.len() <= MAX_FINISHES && all.iter().all(|&place| problem.shape.is_cell(place)));
        let mut condition = rules.finish.iter().flat_map(|finish| &finish.condition);
        Ok(Self {
            scene,
            tick: CompiledTerms::new(scene, tick),
            mask,
            moves,
            starts,
            finishes: finishes.ok_or(Decline::because("routes do not finish on just a few cells"))?,
            finishes_by_time: condition.any(|condition| bits_read(scene, condition) & mask != 0),
            forced,
        })
    }
}

/// What the pieces do to a traveller that enters them.
struct Floor<'a> {
    /// The cells that can be entered at some time.
    open: Strips,
    guards: Vec<Guard<'a>>,
    switches: Vec<StageSwitch<'a>>,
}

/// A piece that may change the stage.
struct StageSwitch<'a> {
    cells: Strips,
    /// Passes the cells where it does.
    changes: Guard<'a>,
    /// Only the updates.
    terms: Terms,
}

impl<'a> Floor<'a> {
    fn new(scene: &'a Scene<'a>, even: &EvenMoves) -> Attempt<Self> {
        let (rules, shape) = (scene.problem.rules, scene.problem.shape);
        // Pieces that differ only in their names are one group.
        let mut groups: Vec<(&Terms, ByteSet)> = Vec::new();
        for &tile in &even.ground {
            let terms = &rules.piece(tile).terms;
            match groups.iter_mut().find(|(known, _)| *known == terms) {
                Some((_, tiles)) => tiles.insert(tile),
                None => groups.push((terms, [tile].into_iter().collect())),
            }
        }
        let (mut open, mut guards, mut switches) = (Plane::empty(shape), Vec::new(), Vec::new());
        for (terms, tiles) in &groups {
            let mut cells = Plane::matching(&scene.tiles, tiles);
            if let Some(condition) = &terms.condition {
                guards.push(Guard::new(scene, condition, &mut cells, groups.len() == 1)?);
            }
            open = open.union(&cells);
            let changes = terms.updates.iter().map(|update| changes_register(scene, update));
            if let Some(condition) = changes.reduce(|first, second| Expr::Or(Box::new([first, second]))) {
                let changes = Guard::new(scene, &condition, &mut cells, true)?;
                let terms = Terms { updates: terms.updates.clone(), ..Terms::default() };
                switches.push(StageSwitch { cells: Strips::of(shape, &cells), changes, terms });
            }
        }
        Ok(Self { open: Strips::of(shape, &open), guards, switches })
    }

    /// The cells that [`Guard::sift`] would remove.
    fn sifted_out(&self, scene: &Scene, registers: Registers) -> Attempt<Strips> {
        let mut all = Plane::empty(scene.problem.shape);
        for guard in &self.guards {
            all = guard.sifted_out(registers)?.iter().fold(all, Plane::union);
        }
        Ok(Strips::of(scene.problem.shape, &all))
    }
}

/// A condition that holds at least wherever an update changes its register, or forbids the move.
fn changes_register(scene: &Scene, Update { register, change, amount }: &Update) -> Expr {
    let unchanged = match change {
        _ if scene.problem.registers[*register].is_set => return Expr::TRUE,
        Change::Assign => Expr::Atom(Atom::Register(*register)),
        Change::Add | Change::Subtract => Expr::ZERO,
    };
    Expr::Compare(Comparison::Unequal, Box::new([amount.clone(), unchanged]))
}
