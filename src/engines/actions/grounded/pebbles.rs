//! Recognises distinct things that step into the one free cell, and searches those with [`Pebbles`].

use std::sync::Arc;

use super::encoding::StateEncoding;
use super::model::FactId;
use super::study::Study;
use crate::algorithms::pebbles::Pebbles;
use crate::algorithms::search::Deepened;
use crate::base::bits::ones;
use crate::engines::Attempt;
use crate::engines::actions::report_least_cost;
use crate::engines::actions::routes::of_one_route;
use crate::language::rules::Measure;
use crate::meaning::Reading;
use crate::meaning::things::Situation;

/// With fewer cells, all the states fit in a small table.
const FEWEST_CELLS: usize = 10;
/// The search that stores its states gets one for this many of IDA*'s, up to a limit.
const STATES_PER_STORED: u64 = 256;
const MOST_STORED: u64 = 1 << 23;

pub struct PebbleStudy<'s> {
    study: &'s Study<'s>,
    pebbles: Pebbles,
    /// By thing and cell.
    facts: Vec<[FactId; 64]>,
    step_cost: u64,
}

impl<'s> PebbleStudy<'s> {
    /// `None` unless every operator is a step of one cost, which every thing can take in both directions.
    pub fn of(study: &'s Study<'s>, encoding: &StateEncoding) -> Option<Self> {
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
        let (mut steps, mut facts) =
            (vec![vec![0_u64; cell_count]; model.sorts.len()], vec![[0; 64]; model.sorts.len()]);
        for operator in &model.operators {
            let (from, to) = operator
                .as_plain_step()
                .filter(|&(_, to)| operator.cost == step_cost && model.solid_cells(to) == &operator.free[..])?;
            steps[model.sort_of(from)][cell(from)?] |= 1 << cell(to)?;
            facts[model.sort_of(to)][cell(to)?] = to;
        }
        let neighbours = steps.pop().filter(|last| steps.iter().all(|own| own == last))?;
        let is_two_way = (0..cell_count)
            .all(|from| neighbours[from] != 0 && ones(neighbours[from]).all(|to| neighbours[to] >> from & 1 == 1));
        let cells = |state: &[FactId]| {
            (0..model.sorts.len())
                .map(|sort| cell(*state.iter().find(|&&fact| model.sort_of(fact) == sort)?))
                .collect::<Option<_>>()
        };
        let (starts, homes) = (cells(&model.first)?, cells(finish)?);
        let mut pebbles = Pebbles { neighbours, mirror: (0..cell_count).collect(), starts, homes };
        if let Some(mirror) = transposition(study, encoding, &pebbles) {
            pebbles.mirror = mirror;
        }
        is_two_way.then_some(Self { study, pebbles, facts, step_cost: step_cost.into() })
    }

    /// Larger groups take longer to tabulate and prune more, so they grow whenever the search has cost about as much
    /// as the next databases would. IDA* cannot prove that there is no route, so `by_table`, which stores up to so
    /// many states, takes short turns beside it.
    pub fn measure(&self, measure: Measure, by_table: impl Fn(usize) -> Attempt<Option<Reading>>) -> Attempt<Reading> {
        let (scene, pebbles) = (self.study.scene, &self.pebbles);
        let (mut size, mut least, mut most_states) = (*pebbles.group_sizes().start(), 0, 1_u64 << 16);
        loop {
            let can_grow = size < *pebbles.group_sizes().end();
            most_states = if can_grow { pebbles.placements(size + 1) } else { most_states.saturating_mul(16) };
            match pebbles.search(size, least, most_states, scene.problem.watch)? {
                Deepened::Route(steps, holes) => {
                    return of_one_route(scene, measure, Some(steps * self.step_cost), || Ok(self.situations(&holes)));
                }
                Deepened::NoRoute => return of_one_route(scene, measure, None, || Ok(Vec::new())),
                Deepened::GaveUp(steps) => least = steps,
            }
            if let Some(reading) = by_table((most_states / STATES_PER_STORED).min(MOST_STORED) as usize)? {
                return Ok(reading);
            }
            report_least_cost(scene, (least * self.step_cost) as i64);
            size += usize::from(can_grow);
        }
    }

    /// The states of a route on which the hole takes these cells.
    fn situations(&self, holes: &[usize]) -> Vec<Arc<Situation>> {
        let (model, mut cells) = (&self.study.model, self.pebbles.starts.clone());
        let mut left = holes[0];
        let step = |&hole: &usize| {
            cells.iter_mut().filter(|cell| **cell == hole).for_each(|cell| *cell = left);
            left = hole;
            let facts: Vec<FactId> = cells.iter().zip(&self.facts).map(|(&cell, facts)| facts[cell]).collect();
            Arc::new(model.situation(&facts, model.first_registers))
        };
        holes.iter().map(step).collect()
    }
}

/// The cells with rows and columns exchanged, if that is a symmetry. A board and its image are equally far from home.
fn transposition(study: &Study, encoding: &StateEncoding, pebbles: &Pebbles) -> Option<Vec<usize>> {
    let (shape, mut image) = (study.scene.problem.shape, vec![0; encoding.cell_count]);
    for cell in shape.cells() {
        let ((row, col), Some(bit)) = (shape.coordinates(cell), encoding.cell_bits[cell.index()]) else { continue };
        image[bit] = encoding.cell_bits[shape.checked_place(col as i64, row as i64)?.index()]?;
    }
    let keeps_steps = |cell: usize| {
        ones(pebbles.neighbours[cell]).map(|next| 1 << image[next]).sum::<u64>() == pebbles.neighbours[image[cell]]
    };
    let home = pebbles.hole(&pebbles.homes);
    ((0..image.len()).all(keeps_steps) && image[home] == home).then_some(image)
}
