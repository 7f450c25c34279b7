//! Bucket elimination, for parts of small treewidth that have only groups and soft clauses.
//!
//! Groups are removed one at a time, those with the smallest neighbourhood first. Removing one
//! leaves a table of its least cost under each setting of its neighbours, which joins the costs
//! of whichever neighbour goes next. Walking back through the tables gives the options.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::progress::Incumbent;
use super::views::{Mask, Views, all_of, members};
use crate::algorithms::sat::lists::Lists;
use crate::algorithms::sat::literal::Solution;
use crate::algorithms::sat::model::Model;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// Table entries allowed for each literal of the model: past this, other methods are quicker.
const ENTRIES_PER_LITERAL: usize = 200;
const MAX_TABLE: usize = 1 << 18;

/// Makes `best` an optimum, unless the model has another shape or is too tangled.
pub fn minimise(model: &Model, best: &mut Incumbent, watch: &Watch) -> Result<()> {
    let views = Views::new(model);
    let over_options = model.softs.items().iter().all(|&lit| views.of(lit).is_some());
    if model.constraint_count() > 0 || !model.lazy_scope.is_empty() || !over_options {
        return Ok(());
    }
    let Some(scopes) = order(model, &views) else {
        return Ok(());
    };
    let mut tables = Tables::new(model, &views, &scopes);
    for step in 0..scopes.len() {
        watch.spend(64)?;
        tables.eliminate(step);
    }
    let optimum = tables.read_back();
    best.offer(model.cost(&optimum), optimum);
    best.raise_bound(best.cost());
    Ok(())
}

/// For each step, the group removed and then its neighbours.
fn order(model: &Model, views: &Views) -> Option<Lists<u32>> {
    let mut neighbours = vec![Vec::new(); model.groups.len()];
    let mut scope = Vec::new();
    let mut budget = ENTRIES_PER_LITERAL * model.size();
    for lits in model.softs.iter() {
        scope.clear();
        scope.extend(lits.iter().filter_map(|&lit| views.of(lit)).map(|view| view.group));
        scope.dedup();
        table_size(model, &scope)?;
        connect(&scope, &mut neighbours);
    }
    let size = |neighbours: &[u32]| table_size(model, neighbours).unwrap_or(MAX_TABLE);
    let mut sizes: Vec<usize> = neighbours.iter().map(|list| size(list)).collect();
    let mut heap: BinaryHeap<_> = sizes.iter().zip(0..).map(|(&size, group)| Reverse((size, group))).collect();
    let mut scopes = Lists::default();
    while let Some(Reverse((listed_size, group))) = heap.pop() {
        if listed_size != sizes[group as usize] {
            continue;
        }
        sizes[group as usize] = 0;
        let around = std::mem::take(&mut neighbours[group as usize]);
        scopes.push([group].into_iter().chain(around.iter().copied()));
        budget = budget.checked_sub(table_size(model, &scopes[scopes.len() - 1])?)?;
        connect(&around, &mut neighbours);
        for other in around {
            neighbours[other as usize].retain(|&next| next != group);
            sizes[other as usize] = size(&neighbours[other as usize]);
            heap.push(Reverse((sizes[other as usize], other)));
        }
    }
    Some(scopes)
}

fn connect(groups: &[u32], neighbours: &mut [Vec<u32>]) {
    for &group in groups {
        let list = &mut neighbours[group as usize];
        for &other in groups {
            if other != group && !list.contains(&other) {
                list.push(other);
            }
        }
    }
}

fn table_size(model: &Model, scope: &[u32]) -> Option<usize> {
    let grow =
        |size: usize, &group: &u32| Some(size * model.groups[group as usize].len()).filter(|&size| size <= MAX_TABLE);
    scope.iter().try_fold(1, grow)
}

/// In a table, the first group of the scope varies fastest.
struct Tables<'a> {
    model: &'a Model,
    views: &'a Views,
    scopes: &'a Lists<u32>,
    /// For each step: the soft clauses and the earlier steps whose first group to go is its own.
    clauses: Lists<u32>,
    children: Lists<u32>,
    /// For each step and each setting of its neighbours: the least cost, and the option with it.
    least: Lists<i64>,
    choices: Lists<u8>,
    costs: Vec<i64>,
    indices: Vec<usize>,
}

impl<'a> Tables<'a> {
    fn new(model: &'a Model, views: &'a Views, scopes: &'a Lists<u32>) -> Self {
        let mut step_of = vec![0; scopes.len()];
        scopes.iter().enumerate().for_each(|(step, scope)| step_of[scope[0] as usize] = step);
        let clauses = model.softs.iter().zip(0..).filter_map(|(lits, clause)| {
            let steps = lits.iter().filter_map(|&lit| views.of(lit)).map(|view| step_of[view.group as usize]);
            Some((steps.min()?, clause))
        });
        let children = scopes
            .iter()
            .zip(0..)
            .filter_map(|(scope, step)| Some((scope[1..].iter().map(|&group| step_of[group as usize]).min()?, step)));
        Self {
            model,
            views,
            scopes,
            clauses: Lists::collect(scopes.len(), clauses),
            children: Lists::collect(scopes.len(), children),
            least: Lists::default(),
            choices: Lists::default(),
            costs: Vec::new(),
            indices: Vec::new(),
        }
    }

    fn eliminate(&mut self, step: usize) {
        let (model, scope) = (self.model, &self.scopes[step]);
        let options = |group: u32| &model.groups[group as usize];
        let stride = |scope: &[u32], group: u32| {
            let faster = &scope[..scope.iter().position(|&other| other == group)?];
            table_size(model, faster)
        };
        self.costs.clear();
        self.costs.resize(table_size(model, scope).expect("the order was checked"), 0);
        for &clause in &self.clauses[step] {
            let views = model.softs[clause as usize].iter().filter_map(|&lit| self.views.of(lit));
            let missing = |group: u32| {
                let own = views.clone().filter(|view| view.group == group);
                own.fold(all_of(options(group)), |missing, view| missing & !view.mask)
            };
            let axes = scope.iter().map(|&group| (missing(group), stride(scope, group).unwrap_or(0)));
            spread(&mut self.indices, axes);
            self.indices.iter().for_each(|&index| self.costs[index] += model.penalties[clause as usize]);
        }
        for &child in &self.children[step] {
            let (inner, least) = (&self.scopes[child as usize][1..], &self.least[child as usize]);
            let axes = scope.iter().map(|&group| (all_of(options(group)), stride(inner, group).unwrap_or(0)));
            spread(&mut self.indices, axes);
            self.costs.iter_mut().zip(&self.indices).for_each(|(cost, &index)| *cost += least[index]);
        }
        let best = |costs: &[i64]| costs.iter().copied().zip(0..).min().expect("a group has options");
        let settings = self.costs.chunks_exact(options(scope[0]).len());
        self.least.push(settings.clone().map(|costs| best(costs).0));
        self.choices.push(settings.map(|costs| best(costs).1));
    }

    fn read_back(&self) -> Solution {
        let groups = &self.model.groups;
        let mut taken = vec![0; groups.len()];
        for (scope, choices) in self.scopes.iter().zip(self.choices.iter()).rev() {
            let digit = |index: usize, &group: &u32| index * groups[group as usize].len() + taken[group as usize];
            taken[scope[0] as usize] = choices[scope[1..].iter().rev().fold(0, digit)].into();
        }
        self.model.taking(taken)
    }
}

/// Every sum of one option times its stride from each axis, the first axis varying fastest.
fn spread(indices: &mut Vec<usize>, axes: impl Iterator<Item = (Mask, usize)>) {
    indices.clear();
    indices.push(0);
    for (mask, stride) in axes {
        let block = indices.len();
        indices.resize(block * mask.count_ones() as usize, 0);
        let Some((first, others)) = indices.split_at_mut_checked(block).filter(|_| block > 0) else {
            return;
        };
        let mut offsets = members(mask).map(|option| option * stride);
        let own = offsets.next().unwrap_or(0);
        for (copy, offset) in others.chunks_exact_mut(block).zip(offsets) {
            copy.iter_mut().zip(&*first).for_each(|(index, base)| *index = base + offset);
        }
        first.iter_mut().for_each(|index| *index += own);
    }
}
