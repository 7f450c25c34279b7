//! The questions that a maker of puzzles asks. A wide range of numbers stays cut short for both.

use std::ops::ControlFlow;

use super::lower::Lowering;
use super::lowered::{Lowered, with_rising_cap};
use super::scope::admit_goal;
use crate::algorithms::sat::Solution;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::meaning::{Choice, Config, Problem};

fn lower<'a>(problem: &'a Problem<'a>) -> Attempt<Lowered<'a>> {
    admit_goal(problem)?;
    with_rising_cap(problem, |cap| {
        let mut lowering = Lowering::new(problem, cap)?;
        lowering.require_goal()?;
        Lowered::new(lowering).map(Some)
    })
}

/// A solution that makes many of the choices that have a rank. Where some clash, the lower ranks win.
pub fn nearest(problem: &Problem, mut rank: impl FnMut(Place, Choice) -> Option<u32>) -> Attempt<Option<Config>> {
    let mut lowered = lower(problem)?;
    lowered.keep_within_cap();
    let options = lowered.choices.named_options().into_iter();
    let mut wishes: Vec<_> = options.filter_map(|(cell, choice, lit)| Some((rank(cell, choice)?, lit))).collect();
    wishes.sort_unstable();
    let solution = lowered.ask(&[], |search| search.nearest(wishes.iter().map(|wish| wish.1).collect()))??;
    Ok(solution.map(|solution| lowered.choices.config(&solution)))
}

/// How far a solution is from being the only one. Each rival comes with the cells at which it takes an option that
/// neither the solution nor an earlier rival does, once for each. It stops when there are more than `most` of those.
pub fn rivals(problem: &Problem, solution: &Config, most: usize) -> Attempt<Vec<(Config, Vec<Place>)>> {
    let lowered = lower(problem)?;
    let mut untaken = lowered.choices.named_options();
    let watched: Vec<_> = untaken.iter().map(|option| option.2).collect();
    untaken.retain(|&(cell, choice, _)| !problem.makes(solution, cell, choice));
    let (mut rivals, mut count) = (Vec::new(), 0);
    let visit = |rival: &Solution| {
        let cells: Vec<Place> = untaken.extract_if(.., |option| rival.holds(option.2)).map(|option| option.0).collect();
        count += cells.len();
        rivals.extend((!cells.is_empty()).then(|| (lowered.choices.config(rival), cells)));
        if count > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    lowered.ask(&[], |search| search.vary(&watched, visit))??;
    Ok(rivals)
}
