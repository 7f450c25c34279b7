//! `routes % m` for any traveller whose moves follow from the tiles, and all lead on in one order of reading.
//!
//! That order is then a topological one, so no move is stored. Each cell hands its counts on, one for each mode, to
//! the next cell and the next row. Unlike the kernel of `route-sums`, it allows each tile its own moves.

use super::automaton::{Automaton, Mode};
use super::counting::{finishes_to_count_at, modulus};
use super::exits::Exit;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Job, speculate};
use crate::language::rules::{Measure, TileId, Value};
use crate::meaning::{Reading, Scene, State};

/// Every cell makes the moves of every mode, whether or not it has a count there.
const MAX_MODES: usize = 255;
/// Stands for a move that cannot be made. Its counts are never read.
const NOWHERE: u8 = 0;

/// A step from one mode.
struct CountedStep {
    exit: Exit,
    /// Modes count from 1.
    mode: usize,
    /// By the tile that is left, all ones if it has this step.
    leaves: [u64; 256],
    /// By the tile that is entered, the next mode.
    enters: [u8; 256],
}

struct RouteScan<'a> {
    automaton: Automaton<'a>,
    modes: Vec<Mode>,
    steps: Vec<CountedStep>,
    /// Each with its mode.
    starts: Vec<(Place, usize)>,
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let decline = |reason| Err(Decline::because(reason).into());
    let Some(modulus) = modulus(scene, measure) else {
        return decline("the goal needs more than the count's remainder");
    };
    let finishes = finishes_to_count_at(scene, forced)?;
    let scan = RouteScan::tabulate(scene)?;
    let leads_on = |&(down, right): &(isize, isize)| {
        scan.steps
            .iter()
            .map(|step| step.exit.by.heading.delta())
            .all(|(rows, cols)| (rows * down, cols * right) > (0, 0))
    };
    let Some(order) = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().find(leads_on) else {
        return decline("the moves do not all lead on in one order of reading");
    };
    Ok(Box::new(move || Ok(Reading::Value(Value::big(scan.count(order, finishes, modulus)?)))))
}

#[inline(always)]
fn add(first: u64, second: u64, modulus: u64) -> u64 {
    let sum = first + second;
    sum.min(sum.wrapping_sub(modulus))
}

impl<'a> RouteScan<'a> {
    /// Headings that nothing tells apart share a mode. Two steps in different headings still lead to different cells, so
    /// no two routes are taken for one.
    fn tabulate(scene: &'a Scene<'a>) -> Attempt<Self> {
        const UNTABULATED: Decline = Decline::because("the moves are not just steps that follow from the tiles");
        let mut scan =
            Self { automaton: Automaton::merged(scene), modes: Vec::new(), steps: Vec::new(), starts: Vec::new() };
        super::each_first_state(scene, |State { place, heading, registers }, _| {
            let mode = scan.automaton.mode(heading, registers);
            let mode = scan.number(mode)?;
            scan.starts.push((place, mode.into()));
            Ok(())
        })?;
        let ground: Vec<TileId> = scene.ground_tiles().collect();
        let mut done = 0;
        while let Some(&mode) = scan.modes.get(done) {
            let first = scan.steps.len();
            done += 1;
            for &tile in &ground {
                scan.automaton.tabulate(mode, tile);
                let mut made: Vec<usize> = Vec::new();
                for exit in scan.automaton.tables().exits(mode, tile).ok_or(UNTABULATED)?.to_vec() {
                    let is_step =
                        !exit.by.is_pivot && exit.offset as isize == scene.problem.shape.offset(exit.by.heading);
                    is_step.then_some(()).ok_or(UNTABULATED)?;
                    let mut enters = [NOWHERE; 256];
                    for &ahead in &ground {
                        let Some(outcome) = scan.automaton.tables().outcome(exit, ahead) else { continue };
                        let next = scan.number(outcome.mode)?;
                        // Two moves to one state make one route.
                        let mut earlier = made.iter().map(|&index| &scan.steps[index]);
                        if !earlier
                            .any(|step| step.exit.offset == exit.offset && step.enters[usize::from(ahead)] == next)
                        {
                            enters[usize::from(ahead)] = next;
                        }
                    }
                    let is_same = |step: &CountedStep| step.exit.offset == exit.offset && step.enters == enters;
                    let index = scan.steps[first..].iter().position(is_same).map_or(scan.steps.len(), |at| first + at);
                    if index == scan.steps.len() {
                        scan.steps.push(CountedStep { exit, mode: done, leaves: [0; 256], enters });
                    }
                    scan.steps[index].leaves[usize::from(tile)] = u64::MAX;
                    made.push(index);
                }
            }
        }
        Ok(scan)
    }

    fn number(&mut self, mode: Mode) -> Result<u8, Decline> {
        let index = self.modes.iter().position(|&known| known == mode).unwrap_or(self.modes.len());
        self.modes.extend((index == self.modes.len()).then_some(mode));
        (index < MAX_MODES)
            .then(|| index as u8 + 1)
            .ok_or(Decline::because("the headings and the registers take too many values"))
    }

    /// Reads the rows and the columns each in rising order if its number is 1, and in falling order if that is -1.
    fn count(&self, (down, right): (isize, isize), ends: &[Place], modulus: u64) -> Attempt<u64> {
        let (scene, shape, width) = (self.automaton.scene, self.automaton.scene.problem.shape, self.modes.len() + 1);
        let turn = |place: Place| {
            let (row, col) = shape.coordinates(place);
            (row as isize * down, col as isize * right)
        };
        let (mut starts, mut ends) = (self.starts.clone(), ends.to_vec());
        starts.sort_unstable_by_key(|&(place, _)| std::cmp::Reverse(turn(place)));
        ends.sort_unstable_by_key(|&place| std::cmp::Reverse(turn(place)));
        // By column and mode, the counts of a row.
        let row_length = shape.stride() * width;
        scene.problem.watch.afford(2 * row_length * size_of::<u64>())?;
        let (mut counts, mut next_counts, mut total) = (vec![0; row_length], vec![0; row_length], 0);
        let (along, across): (Vec<&CountedStep>, Vec<_>) =
            self.steps.iter().partition(|step| step.exit.by.heading.delta().0 == 0);
        for row in (1..=shape.rows).map(|row| if down > 0 { row } else { shape.rows + 1 - row }) {
            scene.problem.watch.spend(row_length)?;
            let (cells, mut col) = (shape.row(row), if right > 0 { 1 } else { shape.cols });
            while let Some((start, mode)) = starts.pop_if(|(start, _)| cells.contains(&start.index())) {
                let count = &mut counts[shape.coordinates(start).1 * width + mode];
                *count = add(*count, 1 % modulus, modulus);
            }
            while let Some(end) = ends.pop_if(|end| cells.contains(&end.index())) {
                let end_col = shape.coordinates(end).1;
                self.hand_along(&along, &mut counts, (row, col), col.abs_diff(end_col), modulus);
                col = end_col;
                for (&mode, count) in self.modes.iter().zip(&mut counts[col * width + 1..]) {
                    let state =
                        State { place: end, heading: mode.heading(), registers: self.automaton.registers(mode) };
                    if *count != 0 && speculate(scene.is_named_finish(state))? {
                        total = add(total, std::mem::take(count), modulus);
                    }
                }
            }
            self.hand_along(
                &along,
                &mut counts,
                (row, col),
                if right > 0 { shape.cols - col } else { col - 1 },
                modulus,
            );
            across.iter().for_each(|step| self.hand_across(step, row, &counts, &mut next_counts, modulus));
            std::mem::swap(&mut counts, &mut next_counts);
            next_counts.fill(0);
        }
        Ok(total)
    }

    /// Makes the steps along a row, which all go the same way, from so many cells in turn.
    #[inline(never)]
    fn hand_along(
        &self,
        steps: &[&CountedStep],
        counts: &mut [u64],
        (row, first): (usize, usize),
        cells: usize,
        modulus: u64,
    ) {
        let (scene, width) = (self.automaton.scene, self.modes.len() + 1);
        let Some(right) = steps.first().map(|step| step.exit.offset as isize) else { return };
        let (tiles, mut col) = (&scene.tiles[scene.problem.shape.place(row, 0).index()..], first);
        for _ in 0..cells {
            let next = col.wrapping_add_signed(right);
            let (tile, ahead) = (usize::from(tiles[col]), usize::from(tiles[next]));
            for step in steps {
                let (count, to) = (
                    counts[col * width + step.mode] & step.leaves[tile],
                    next * width + usize::from(step.enters[ahead]),
                );
                counts[to] = add(counts[to], count, modulus);
            }
            col = next;
        }
    }

    /// Makes one step into the next row from every cell of a row.
    #[inline(never)]
    fn hand_across(&self, step: &CountedStep, row: usize, counts: &[u64], next_counts: &mut [u64], modulus: u64) {
        let (scene, width) = (self.automaton.scene, self.modes.len() + 1);
        let cells = scene.problem.shape.row(row);
        let aheads = &scene.tiles[cells.start.wrapping_add_signed(step.exit.offset as isize)..][..cells.len()];
        let (mut from, mut to) = (width + step.mode, (1 + step.exit.by.heading.delta().1) as usize * width);
        for (&tile, &ahead) in scene.tiles[cells].iter().zip(aheads) {
            let count = &mut next_counts[to + usize::from(step.enters[usize::from(ahead)])];
            *count = add(*count, counts[from] & step.leaves[usize::from(tile)], modulus);
            (from, to) = (from + width, to + width);
        }
    }
}
