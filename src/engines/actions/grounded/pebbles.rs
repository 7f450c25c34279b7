//! Distinct things that step into the one free cell: IDA* with additive pattern databases.
//!
//! The things are split into groups. A group's database holds, for each placement of its things, the fewest
//! steps that bring them home with all the other things dropped. A step moves a thing of one group, so those
//! numbers add up to a lower bound. Larger groups take longer to tabulate and prune more, so the groups grow
//! whenever the search has taken longer than the next tables would.

use std::sync::Arc;

use super::databases::Walk;
use super::encoding::Encoding;
use super::model::FactId;
use super::study::Study;
use crate::algorithms::search::{Deepened, deepen};
use crate::base::bits::ones;
use crate::engines::Attempt;
use crate::engines::actions::report_least_cost;
use crate::engines::actions::routes::of_one_route;
use crate::language::rules::Measure;
use crate::meaning::Reading;

/// With fewer cells, all the states fit in a small table.
const FEWEST_CELLS: usize = 10;
const MOST_INDEX_BITS: u32 = 25;

pub struct Pebbles<'s> {
    study: &'s Study<'s>,
    /// By cell, the cells that any thing can step to, and back from.
    pub neighbours: [u64; 64],
    cell_count: usize,
    /// By cell, its image under a symmetry of the steps that keeps the hole's home. It may leave every cell as it is.
    pub mirror: [u8; 64],
    /// By thing, its cell at first and at the finish.
    pub starts: Vec<usize>,
    pub homes: Vec<usize>,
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
        let mirror = std::array::from_fn(|cell| cell as u8);
        let mut pebbles =
            Self { study, mirror, neighbours, cell_count, starts, homes, facts, step_cost: step_cost.into(), least: 0 };
        pebbles.mirror = pebbles.transposition(encoding).unwrap_or(mirror);
        (is_two_way && steps.iter().all(|own| *own == neighbours)).then_some(pebbles)
    }

    /// The cells with rows and columns exchanged, if that is a symmetry. A board and its image are equally far from home.
    fn transposition(&self, encoding: &Encoding) -> Option<[u8; 64]> {
        let (shape, mut image) = (self.study.scene.problem.shape, [0; 64]);
        for cell in shape.cells() {
            let ((row, col), Some(bit)) = (shape.coordinates(cell), encoding.cell_bits[cell.index()]) else { continue };
            image[bit] = encoding.cell_bits[shape.checked_place(col as i64, row as i64)?.index()]? as u8;
        }
        let keeps_steps = |cell: usize| {
            ones(self.neighbours[cell]).map(|next| 1 << image[next]).sum::<u64>()
                == self.neighbours[usize::from(image[cell])]
        };
        let home = self.hole(&self.homes);
        ((0..self.cell_count).all(keeps_steps) && usize::from(image[home]) == home).then_some(image)
    }

    pub fn hole(&self, cells: &[usize]) -> usize {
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

    pub fn bits(&self) -> u32 {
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
}
