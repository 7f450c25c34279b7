//! A function over the regions of a board, as one that sees only a few sums over each region.
//!
//! In `max(each island: count(same island) - sum(same island: value))` those are the two inner functions. One more sum
//! always comes first: how many of the region's cells the outer function visits.

use rustc_hash::FxHashMap;

use super::cell_sums::require_local;
use super::inputs::{GoalInput, GoalInputs, INFINITE, Readings};
use crate::base::error::Span;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Aggregate, Arguments, Connected, Connection, Expr, Fold, Needs, Range, Type};
use crate::meaning::Scene;

const NOT_OF_SUMS: &str = "a function of regions reads more than sums over each";

pub struct RegionFold<'a> {
    pub regions: &'a Connection,
    /// The sums, each as a function over the board that reads one cell at a time.
    pub sums: Vec<Aggregate>,
    pub fold: Fold,
    /// Whether a region takes part once, and not once for each cell that is visited.
    pub is_each: bool,
    /// What a region has to meet to take part.
    filters: Vec<&'a Expr>,
    body: &'a Expr,
    /// The sums but the first, as they are written.
    inputs: GoalInputs<'a>,
    /// What each list of sums has come to.
    shares: FxHashMap<Vec<i64>, Option<i64>>,
}

/// The first `region` in an expression that a choice affects.
pub fn chosen_regions(parts: Vec<&Expr>) -> Option<&Connection> {
    let mut found = None;
    for part in parts {
        part.walk(&mut |inner| match inner {
            Expr::Connection(regions) if regions.kind == Connected::Region && inner.needs().any(Needs::PIECES) => {
                found = found.or(Some(&**regions));
            }
            _ => {}
        });
    }
    found
}

fn over_board(fold: Fold, among: Expr, body: Expr, span: Span) -> Result<Aggregate, Decline> {
    let sum = Aggregate::new(fold, Arguments { range: Range::Board, among, each: None, body }, Type::Number, span);
    require_local(&sum, Needs::CONFIGURATION, &[])?;
    if sum.needs.any(Needs::VIEWPOINT) { Err(Decline::at(span, NOT_OF_SUMS)) } else { Ok(sum) }
}

/// The conditions that pick the cells of a function, and what it then asks of each.
fn conditions_and_body(aggregate: &Aggregate) -> (Vec<&Expr>, &Expr) {
    let mut conditions = aggregate.among.conjuncts();
    if !aggregate.has_filter() {
        return (conditions, &aggregate.body);
    }
    conditions.extend(aggregate.body.conjuncts());
    (conditions, &Expr::TRUE)
}

/// A function of the cells that are `same` as the enclosing one in a region, less that condition.
fn sum_over(region: &Expr, aggregate: &Aggregate) -> Result<Aggregate, Decline> {
    let ((mut conditions, body), is_had) = (conditions_and_body(aggregate), region.is_had());
    let is_same = |part: &&Expr| part.compared_with_outer() == Some(region);
    let needs_member = conditions.contains(&&is_had) && conditions.iter().any(|part| part.at_outer() == Some(&is_had));
    if !aggregate.is_over_board() || !needs_member || !conditions.iter().any(is_same) {
        return Err(Decline::at(aggregate.span, NOT_OF_SUMS));
    }
    conditions.retain(|part| !is_same(part) && *part.at_outer().unwrap_or(part) != is_had);
    over_board(aggregate.fold, Expr::all_of(conditions), body.clone(), aggregate.span)
}

impl<'a> RegionFold<'a> {
    /// The number of regions.
    pub fn counting(regions: &'a Connection) -> Result<Self, Decline> {
        if regions.step.needs().any(Needs::CONFIGURATION) {
            return Err(Decline::at(regions.span, "the placed piece changes which cells are joined"));
        }
        Ok(Self {
            regions,
            sums: vec![over_board(Fold::Count, regions.among.clone(), Expr::TRUE, regions.span)?],
            fold: Fold::Count,
            is_each: true,
            filters: Vec::new(),
            body: &Expr::TRUE,
            inputs: GoalInputs { list: Vec::new() },
            shares: FxHashMap::default(),
        })
    }

    pub fn new(aggregate: &'a Aggregate, regions: &'a Connection) -> Result<Self, Decline> {
        let Aggregate { fold, span, .. } = *aggregate;
        let (region, not_of_sums) = (Expr::from(regions.clone()), Decline::at(span, NOT_OF_SUMS));
        let is_known = matches!(fold, Fold::Count | Fold::All | Fold::No | Fold::Sum | Fold::Min | Fold::Max);
        let is_by_region = aggregate.each.as_ref().is_none_or(|each| *each == region);
        if !is_known || !is_by_region || aggregate.range != Range::Board || aggregate.visits_rim {
            return Err(not_of_sums);
        }
        let ((conditions, body), is_had) = (conditions_and_body(aggregate), region.is_had());
        let (mut visited, mut filters) = (Vec::new(), Vec::new());
        for condition in conditions {
            match chosen_regions(vec![condition]) {
                Some(_) if *condition == is_had => visited.push(&regions.among),
                Some(_) => filters.push(condition),
                None => visited.push(condition),
            }
        }
        let parts = filters.iter().chain([&body]).map(|&part| (part, span));
        let inputs = GoalInputs::among(parts.collect(), Needs::CONFIGURATION | Needs::VIEWPOINT)?;
        let mut sums = vec![over_board(Fold::Count, Expr::all_of(visited), Expr::TRUE, span)?];
        for input in &inputs.list {
            let GoalInput::Cells(inner) = input else { return Err(not_of_sums) };
            sums.push(sum_over(&region, inner)?);
        }
        let is_each = aggregate.each.is_some();
        Ok(Self { sums, fold, is_each, filters, body, inputs, ..Self::counting(regions)? })
    }

    /// What a region with these sums adds to the reading, or offers as its extreme. `None` if it takes no part.
    pub fn share(&mut self, scene: &Scene, sums: &[i64]) -> Attempt<Option<i64>> {
        if let Some(&known) = self.shares.get(sums) {
            return Ok(known);
        }
        let share = self.evaluate(scene, sums)?;
        self.shares.insert(sums.to_vec(), share);
        Ok(share)
    }

    fn evaluate(&self, scene: &Scene, sums: &[i64]) -> Attempt<Option<i64>> {
        let context = Readings { scene, inputs: &self.inputs, readings: &sums[1..] };
        for filter in &self.filters {
            if !speculate(filter.evaluate(&context))?.is_true() {
                return Ok(None);
            }
        }
        if sums[0] == 0 {
            return Ok(None);
        }
        let value = speculate(self.body.evaluate(&context))?;
        // No sum of such numbers over the board can overflow.
        let is_modest = |number: &i64| number.unsigned_abs() < INFINITE as u64 / 2 / scene.tiles.len() as u64;
        let number = match self.fold {
            Fold::Count | Fold::No => value.is_true().into(),
            Fold::All => (!value.is_true()).into(),
            _ => value.to_int().filter(is_modest).ok_or(Decline::because("a number of a region is too large"))?,
        };
        let is_once = self.is_each || matches!(self.fold, Fold::Min | Fold::Max);
        Ok(Some(if is_once { number } else { number * sums[0] }))
    }
}
