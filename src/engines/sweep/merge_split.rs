//! `place 1` of a piece that puts its cell into the regions that the goal is about, or takes it out.
//!
//! [`CutCells`] says which regions each candidate merges or splits. A [`RegionFold`] is then its value on the board as
//! read, less the shares of the regions that have gone, and with those of the new ones.

use super::cell_sums::{WeightedCells, require_local, weighted_cells};
use super::inputs::{GoalInput, GoalInputs, INFINITE};
use super::placing::{ExactPlacement, OwnCellInputs};
use super::region_folds::{RegionFold, chosen_regions};
use super::scorer::{Candidate, Scorer};
use crate::algorithms::kernels::cut_cells::{CutCells, RegionChange, WeightedBoard};
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::order::sort_by_numbers;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::{Expr, Fold, Needs};
use crate::meaning::{Outcome, Problem, Request, Scene, StartPick};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = ExactPlacement::of(problem, 1..=1)?;
    let inputs = GoalInputs::among(problem.goal.expressions().collect(), Needs::CONFIGURATION);
    let inputs = inputs.map_err(|_| Halt::Unrelated)?;
    let (mut folds, mut local) = (Vec::new(), Vec::new());
    for (index, &input) in inputs.list.iter().enumerate() {
        match input {
            GoalInput::Connected(regions) => folds.push((index, RegionFold::counting(regions)?)),
            GoalInput::Cells(aggregate) => match chosen_regions(aggregate.about_visited().collect()) {
                Some(regions) => folds.push((index, RegionFold::new(aggregate, regions)?)),
                None => local.push((index, aggregate)),
            },
            GoalInput::Atom(_) => {}
        }
    }
    if folds.is_empty() {
        return Err(Halt::Unrelated);
    }
    if inputs.concern_traveller(problem.rules) {
        return Err(Decline::because("the goal concerns the traveller as well as the regions").into());
    }
    local.iter().try_for_each(|(_, aggregate)| require_local(aggregate, Needs::CONFIGURATION, &[]))?;
    Ok(Box::new(move || {
        let (scene, picks) = (problem.as_read(), [StartPick::default()]);
        let own_cell = OwnCellInputs::new(&scene, &inputs, &local, &placing)?;
        let mut of_regions = Vec::new();
        for (input, fold) in &mut folds {
            of_regions.push((*input, readings_of(fold, &scene, &placing)?.into_iter()));
        }
        let (mut scorer, mut readings) = (Scorer::new(&scene, &inputs, request, &picks), own_cell.as_read.clone());
        for option in 0..placing.options {
            for cell in placing.cells.iter() {
                let tile = placing.tile(scene.tiles[cell.index()], option);
                readings.copy_from_slice(&own_cell.as_read);
                own_cell.add(cell, option, tile, &mut readings)?;
                for (input, own) in &mut of_regions {
                    readings[*input] = own.next().expect("each candidate has a reading");
                }
                scorer.offer(Candidate { pick: 0, placed: &[(cell, tile)] }, &readings)?;
            }
        }
        Ok(scorer.outcome()?)
    }))
}

/// The members of a scene's regions, and what each cell adds to each sum.
fn weigh(fold: &RegionFold, scene: &Scene) -> Attempt<(Plane, Vec<WeightedCells>)> {
    let members = speculate(scene.instruments.select(scene, &fold.regions.among))?;
    Ok((members, weighted_cells(scene, fold.sums.iter().enumerate())?))
}

/// By place, the neighbours to which the `step` holds both ways. Only some cells need be asked about.
fn joins(scene: &Scene, step: &Expr, cells: &Plane) -> Attempt<Vec<Headings>> {
    let (shape, compass) = (scene.problem.shape, scene.problem.puzzle.compass);
    if *step == Expr::TRUE {
        return Ok(vec![compass; shape.place_count()]);
    }
    let allows = |from: Place, heading: Heading, to: Place| {
        speculate(scene.holds_at(step, scene.at(from).enclose(scene.at(to).heading(heading))))
    };
    let mut joins = vec![Headings::NONE; shape.place_count()];
    for cell in cells.iter() {
        scene.problem.watch.tick()?;
        for (heading, next) in compass.iter().map(|heading| (heading, shape.step(cell, heading))) {
            if next > cell
                && cells.contains(next)
                && allows(cell, heading, next)? & allows(next, heading.opposite(), cell)?
            {
                joins[cell.index()].insert(heading);
                joins[next.index()].insert(heading.opposite());
            }
        }
    }
    Ok(joins)
}

/// The reading of each candidate, option by option.
fn readings_of(fold: &mut RegionFold, scene: &Scene, placing: &ExactPlacement) -> Attempt<Vec<i64>> {
    let (shape, width, watch) = (scene.problem.shape, fold.sums.len(), scene.problem.watch);
    watch.afford(shape.place_count() * (16 * width + 32))?;
    let ((members, weighted), mut weights) = (weigh(fold, scene)?, vec![0; shape.place_count() * width]);
    for WeightedCells { input, weight, cells } in &weighted {
        cells.iter().for_each(|cell| weights[cell.index() * width + input] += weight);
    }
    let joins = joins(scene, &fold.regions.step, &members.clone().union(placing.cells))?;
    let board = WeightedBoard { shape, members, joins, width, weights };
    let cuts = CutCells::new(&board, watch)?;
    let mut shares = Vec::with_capacity(cuts.region_count());
    for region in 0..cuts.region_count() {
        shares.push(fold.share(scene, cuts.sums_of(region))?);
    }
    let as_read = FoldedShares::new(fold.fold, shares);
    // The cells that are visited but in no region are like one more, in which every other sum is 0.
    let strays = weighted[0].cells.clone().difference(&board.members).count() as i64;

    let (mut readings, mut change, mut shares) = (Vec::new(), RegionChange::default(), Vec::new());
    let (mut own, mut outside) = (vec![0; width], vec![0; width]);
    for option in 0..placing.options {
        let (members, weighted) = weigh(fold, &placing.everywhere(option))?;
        for cell in placing.cells.iter() {
            watch.tick()?;
            own.fill(0);
            weighted.iter().for_each(|weighted| weighted.add_cell(cell, &mut own));
            cuts.change(cell, members.contains(cell).then_some(&own), &mut change);
            let was_stray = if board.members.contains(cell) { 0 } else { board.weights_of(cell)[0] };
            outside[0] = strays - was_stray + if members.contains(cell) { 0 } else { own[0] };
            shares.clear();
            for sums in change.made.chunks(width).chain((!fold.is_each).then_some(&outside[..])) {
                shares.extend(fold.share(scene, sums)?);
            }
            readings.push(as_read.changed(&change.gone, &shares));
        }
    }
    Ok(readings)
}

/// The shares of the regions of the board as read.
struct FoldedShares {
    fold: Fold,
    /// By region.
    shares: Vec<Option<i64>>,
    total: i64,
    /// The regions that take part in a `min` or a `max`, from the most extreme.
    ranked: Vec<usize>,
}

impl FoldedShares {
    fn new(fold: Fold, shares: Vec<Option<i64>>) -> Self {
        let is_ranked = |&region: &usize| matches!(fold, Fold::Min | Fold::Max) && shares[region].is_some();
        let mut ranked: Vec<usize> = (0..shares.len()).filter(is_ranked).collect();
        sort_by_numbers(&mut ranked, |&region| (shares[region].unwrap_or(0).abs_diff(i64::MIN), 0));
        if fold == Fold::Max {
            ranked.reverse();
        }
        Self { fold, total: shares.iter().flatten().sum(), shares, ranked }
    }

    /// The reading once some regions have gone, and others with these shares have been made.
    fn changed(&self, gone: &[usize], made: &[i64]) -> i64 {
        let left = self.ranked.iter().find(|region| !gone.contains(region)).and_then(|&region| self.shares[region]);
        let offers = made.iter().copied().chain(left);
        match self.fold {
            Fold::Min => offers.min().unwrap_or(INFINITE),
            Fold::Max => offers.max().unwrap_or(0),
            _ => self.total - gone.iter().filter_map(|&region| self.shares[region]).sum::<i64>() + offers.sum::<i64>(),
        }
    }
}
