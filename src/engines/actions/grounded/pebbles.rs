//! Distinct things that step into the one free cell: IDA* with additive pattern databases.
//!
//! The things are split into groups. A group's database holds, for each placement of its things, the fewest
//! steps that bring them home with all the other things dropped. A step moves a thing of one group, so those
//! numbers add up to a lower bound. Larger groups take longer to tabulate and prune more, so the groups grow
//! whenever the search has taken longer than the next tables would.

use std::sync::Arc;

use super::encoding::Encoding;
use super::model::FactId;
use super::study::Study;
use crate::algorithms::search::{Deepened, Descent, deepen};
use crate::base::bits::{Buffer, ones};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::engines::Attempt;
use crate::engines::actions::report_least_cost;
use crate::engines::actions::routes::of_one_route;
use crate::language::rules::Measure;
use crate::meaning::Reading;

/// With fewer cells, all the states fit in a small table.
const FEWEST_CELLS: usize = 10;
const MOST_INDEX_BITS: u32 = 25;
const UNREACHED: u8 = u8::MAX;

pub struct Pebbles<'s> {
    study: &'s Study<'s>,
    /// By cell, the cells that any thing can step to, and back from.
    neighbours: [u64; 64],
    cell_count: usize,
    /// By thing, its cell at first and at the finish.
    starts: Vec<usize>,
    homes: Vec<usize>,
    /// By thing and cell.
    facts: Vec<[FactId; 64]>,
    step_cost: u64,
    /// No route has fewer steps.
    least: u32,
}

impl<'s> Pebbles<'s> {
    /// `None` unless every operator is a step of one cost, which every thing can take in both directions.
    pub fn of(study: &'s Study<'s>, encoding: &Encoding) -> Option<Self> {
        let (model, cell_count) = (&study.model, encoding.cell_count);
        let [finish] = &study.finishes.as_ref()?[..] else { return None };
        let are_distinct = model.sorts.iter().all(|sort| sort.count == 1 && sort.shape.len() == 1);
        if !are_distinct
            || study.walker.is_some()
            || !(FEWEST_CELLS..=64).contains(&cell_count)
            || model.sorts.len() + 1 != cell_count
        {
            return None;
        }
        let cell = |fact| encoding.cell_bits[model.solid_cells(fact).first()?.index()];
        let step_cost = model.operators.first()?.cost;
        let (mut steps, mut facts) = (vec![[0_u64; 64]; model.sorts.len()], vec![[0; 64]; model.sorts.len()]);
        for operator in &model.operators {
            let (from, to) = operator
                .as_plain_step()
                .filter(|&(_, to)| operator.cost == step_cost && model.solid_cells(to) == &operator.free[..])?;
            steps[model.sort_of(from)][cell(from)?] |= 1 << cell(to)?;
            facts[model.sort_of(to)][cell(to)?] = to;
        }
        let neighbours = steps[0];
        let is_two_way = (0..cell_count)
            .all(|from| neighbours[from] != 0 && ones(neighbours[from]).all(|to| neighbours[to] >> from & 1 == 1));
        let cells = |state: &[FactId]| {
            (0..model.sorts.len())
                .map(|sort| cell(*state.iter().find(|&&fact| model.sort_of(fact) == sort)?))
                .collect::<Option<_>>()
        };
        let (starts, homes) = (cells(&model.first)?, cells(finish)?);
        let pebbles =
            Self { study, neighbours, cell_count, starts, homes, facts, step_cost: step_cost.into(), least: 0 };
        (is_two_way && steps.iter().all(|own| *own == neighbours)).then_some(pebbles)
    }

    fn hole(&self, cells: &[usize]) -> usize {
        (0..self.cell_count).find(|cell| !cells.contains(cell)).unwrap_or(0)
    }

    /// Whether parity rules a route out. Each step swaps the hole with a thing. If the cells take two colours, it
    /// changes the hole's colour too, so the parity of the swaps that sort the board is that of the hole's way.
    fn has_wrong_parity(&self) -> bool {
        let (mut layer, mut colours) = (1_u64 << self.hole(&self.starts), [0_u64; 2]);
        for colour in (0..2).cycle().take(2 * self.cell_count) {
            colours[colour] |= layer;
            layer = ones(layer).fold(0, |next, cell| next | self.neighbours[cell]);
        }
        let mut bound_for: Vec<usize> = vec![self.hole(&self.homes); self.cell_count];
        self.starts.iter().zip(&self.homes).for_each(|(&start, &home)| bound_for[start] = home);
        let inversions = (0..self.cell_count).flat_map(|late| (0..late).map(move |early| (early, late)));
        let parity = inversions.filter(|&(early, late)| bound_for[early] > bound_for[late]).count() % 2;
        colours[parity] >> self.hole(&self.homes) & 1 == 0
    }

    fn bits(&self) -> u32 {
        self.cell_count.next_power_of_two().ilog2()
    }

    /// Searches with groups of this size, unless that takes longer than larger tables would.
    pub fn search(&mut self, measure: Measure, size: u32, most_nodes: u64) -> Attempt<Option<Reading>> {
        let (scene, size) = (self.study.scene, size.min(MOST_INDEX_BITS / self.bits()));
        let mut walk =
            if self.has_wrong_parity() { None } else { Walk::new(self, size as usize, scene.problem.watch)? };
        let found = match &mut walk {
            Some((walk, root)) => deepen(walk, *root, self.least, most_nodes, scene.problem.watch)?,
            None => Deepened::NoRoute,
        };
        let (steps, nodes) = match found {
            Deepened::Route(steps, nodes) => (Some(u64::from(steps) * self.step_cost), nodes),
            Deepened::NoRoute => return of_one_route(scene, measure, None, || Ok(Vec::new())).map(Some),
            Deepened::GaveUp(least) => {
                self.least = least;
                report_least_cost(scene, i64::from(least) * self.step_cost as i64);
                return Ok(None);
            }
        };
        let model = &self.study.model;
        let situation = |cells: &[usize]| {
            Arc::new(
                model.situation(cells.iter().zip(&self.facts).map(|(&cell, facts)| facts[cell]), model.first_registers),
            )
        };
        let route = || {
            let (mut cells, mut route) = (self.starts.clone(), vec![situation(&self.starts)]);
            for node in &nodes {
                cells
                    .iter_mut()
                    .filter(|cell| **cell == usize::from(node.hole))
                    .for_each(|cell| *cell = node.before.into());
                route.push(situation(&cells));
            }
            Ok(route)
        };
        of_one_route(scene, measure, steps, route).map(Some)
    }

    /// How many placements the tables for groups of a size hold, or `None` if they would be too large.
    pub fn table_size(&self, size: u32) -> Option<u64> {
        let placements: u64 = (0..size.into()).map(|placed| self.cell_count as u64 - placed).product();
        (size * self.bits() <= MOST_INDEX_BITS).then_some(placements * (self.homes.len() as u64 / u64::from(size)))
    }

    /// Groups of things whose homes lie close together, since those get in one another's way.
    fn groups(&self, size: usize) -> Vec<Vec<usize>> {
        let (mut left, mut groups): (Vec<usize>, _) = ((0..self.homes.len()).collect(), Vec::new());
        left.sort_by_key(|&thing| self.homes[thing]);
        while !left.is_empty() {
            let mut group = vec![left.remove(0)];
            while group.len() < size && !left.is_empty() {
                let touches =
                    |thing: usize, member: &usize| self.neighbours[self.homes[thing]] >> self.homes[*member] & 1 == 1;
                let remoteness = |&at: &usize| {
                    let touched = group.iter().filter(|member| touches(left[at], member)).count();
                    (std::cmp::Reverse(touched), group.iter().position(|member| touches(left[at], member)))
                };
                let nearest = (0..left.len()).min_by_key(remoteness).unwrap_or(0);
                group.push(left.remove(nearest));
            }
            groups.push(group);
        }
        groups
    }

    /// Fills a group's database, by a breadth-first search from its homes. Steps beyond 254 count as 254.
    fn tabulate(&self, group: &[usize], table: &mut [u8], watch: &Watch) -> Result<()> {
        let (bits, mask) = (self.bits(), (1 << self.bits()) - 1);
        let shifts = || (0..group.len() as u32).map(|member| member * bits);
        let home: usize = group.iter().zip(shifts()).map(|(&thing, shift)| self.homes[thing] << shift).sum();
        table.fill(UNREACHED);
        table[home] = 0;
        let (mut queue, mut len, mut done) = (Buffer::<u32>::zeroed(table.len() + 1)?, 1, 0);
        queue[0] = home as u32;
        while done < len {
            watch.tick()?;
            let index = queue[done] as usize;
            let steps = (table[index] + 1).min(UNREACHED - 1);
            let occupied = shifts().fold(0, |all, shift| all | 1_u64 << (index >> shift & mask));
            for shift in shifts() {
                let from = index >> shift & mask;
                for to in ones(self.neighbours[from % 64] & !occupied) {
                    let next = index ^ (from ^ to) << shift;
                    queue[len] = next as u32;
                    len += usize::from(table[next] == UNREACHED);
                    table[next] = table[next].min(steps);
                }
            }
            done += 1;
        }
        Ok(())
    }
}

/// The board as the search has it now.
struct Walk {
    neighbours: [u64; 64],
    /// By cell, its thing's group, and the shift of that thing's cell in the group's index.
    occupants: [(u8, u8); 64],
    /// By group, where its placement is in `tables`, and what is there.
    entries: [(u32, u32); 64],
    tables: Buffer<u8>,
}

#[derive(Clone, Copy)]
struct Node {
    hole: u8,
    /// Where the hole was a step ago.
    before: u8,
    estimate: u32,
}

impl Walk {
    /// `None` if some group cannot get home even alone.
    fn new(pebbles: &Pebbles, size: usize, watch: &Watch) -> Result<Option<(Self, Node)>> {
        let (groups, bits) = (pebbles.groups(size), pebbles.bits() as usize);
        let span = 1 << (size * bits);
        watch.afford(span * (groups.len() + 4))?;
        let tables = Buffer::zeroed(span * groups.len())?;
        let mut walk = Self { neighbours: pebbles.neighbours, occupants: [(0, 0); 64], entries: [(0, 0); 64], tables };
        for (number, group) in groups.iter().enumerate() {
            pebbles.tabulate(group, &mut walk.tables[number * span..][..1 << (group.len() * bits)], watch)?;
            let mut index = number * span;
            for (member, &thing) in group.iter().enumerate() {
                walk.occupants[pebbles.starts[thing]] = (number as u8, (member * bits) as u8);
                index += pebbles.starts[thing] << (member * bits);
            }
            walk.entries[number] = (index as u32, walk.tables[index].into());
        }
        let (hole, estimate): (u8, u32) =
            (pebbles.hole(&pebbles.starts) as u8, walk.entries.iter().map(|entry| entry.1).sum());
        let can_get_home = walk.entries.iter().all(|entry| entry.1 != u32::from(UNREACHED));
        Ok(can_get_home.then_some((walk, Node { hole, before: hole, estimate })))
    }
}

impl Descent for Walk {
    type Node = Node;

    #[inline(always)]
    fn estimate(node: Node) -> u32 {
        node.estimate
    }

    #[inline(always)]
    fn each_move(
        &mut self,
        node: Node,
        allowance: u32,
        mut visit: impl FnMut(&mut Self, Node, u32) -> bool,
    ) -> Option<u32> {
        let (hole, mut excess) = (usize::from(node.hole) % 64, u32::MAX);
        for from in ones(self.neighbours[hole] & !(1 << node.before)) {
            let occupant @ (group, shift) = self.occupants[from % 64];
            let entry @ (index, steps) = self.entries[usize::from(group) % 64];
            let next = index ^ ((from ^ hole) as u32) << shift;
            let left = u32::from(self.tables[next as usize]);
            let estimate = node.estimate - steps + left;
            if estimate >= allowance {
                excess = excess.min(estimate + 1 - allowance);
                continue;
            }
            (self.occupants[hole], self.entries[usize::from(group) % 64]) = (occupant, (next, left));
            if visit(self, Node { hole: from as u8, before: node.hole, estimate }, 1) {
                return None;
            }
            (self.occupants[from % 64], self.entries[usize::from(group) % 64]) = (occupant, entry);
        }
        Some(excess)
    }
}
