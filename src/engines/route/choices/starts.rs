//! A chosen start. One search from all starts at once finds the nearest; for any other goal, one
//! search back from the finishes gives the distance of every start.

use rustc_hash::FxHashMap;

use super::{minimizes_distance, nearest, require_distance_goal, require_forks};
use crate::algorithms::search::MoveGraph;
use crate::base::geometry::Place;
use crate::base::order::sort_by_numbers;
use crate::engines::best::Best;
use crate::engines::route::automaton::Automaton;
use crate::engines::route::breadth::Breadth;
use crate::engines::route::compiled::Sharing;
use crate::engines::route::marks::NodeNumbers;
use crate::engines::route::moves::NodeMoves;
use crate::engines::route::{checked_cost, reading};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Measure;
use crate::meaning::{Config, Outcome, Problem, Request, Scene, StartPick};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let start = problem.rules.start.as_ref().filter(|start| start.chooses_place).ok_or(Halt::Unrelated)?;
    require_distance_goal(problem)?;
    if problem.rules.chooses_pieces() {
        return Err(Decline::because("pieces are chosen too").into());
    }
    require_forks(problem, request)?;
    Ok(Box::new(move || {
        let scene = problem.as_read();
        if minimizes_distance(problem)
            && let Some(first) = scene.best_route()?.first()
        {
            let pick = StartPick { place: Some(first.place), heading: start.chooses_heading.then_some(first.heading) };
            match nearest(problem, request, starting(pick)) {
                Err(Halt::Declined(_)) => {}
                outcome => return outcome,
            }
        }
        score_every_start(&scene, request)
    }))
}

fn starting(start: StartPick) -> Config {
    Config { start, ..Config::default() }
}

fn score_every_start(scene: &Scene, request: &Request) -> Attempt<Outcome> {
    let problem = scene.problem;
    let breadth = problem.registers.is_empty().then(|| Breadth::prove(scene, true, request.forced)?.costs_to_finish());
    match breadth {
        Some(Ok(costs)) => {
            // The heading makes no difference here, and a cell that blocks has no cost.
            let has_heading = |&place: &Place| problem.starts.has_heading(problem.shape, place);
            return score(scene, request, |pick| Some(costs.get(pick.place.filter(has_heading)?)?.cast_unsigned()));
        }
        Some(Err(Halt::Failed(error))) => return Err(error.into()),
        Some(Err(Halt::Declined(_) | Halt::Unrelated)) | None => {}
    }
    let (mut moves, mut numbers) =
        (NodeMoves::new(Automaton::merged(scene), Sharing::Never), NodeNumbers::new(problem));
    let starts = moves.starts();
    let reversed = MoveGraph::explore(&mut moves, &mut numbers, starts, problem.watch)?.reversed();
    let costs = reversed.cheapest(problem.watch)?;
    score(scene, request, |pick| {
        scene.start_states_of(pick).filter_map(|start| costs.cost(numbers.get(moves.node(start))?)).min()
    })
}

/// Starts with the same distance have the same score, so only the first of them is scored.
fn score(
    scene: &Scene,
    request: &Request,
    mut distance_from: impl FnMut(&StartPick) -> Option<u64>,
) -> Attempt<Outcome> {
    let (problem, mut by_distance) = (scene.problem, FxHashMap::default());
    let picks = problem.start_picks();
    for (rank, pick) in picks.iter().enumerate() {
        problem.watch.tick()?;
        let distance = distance_from(pick);
        match by_distance.get_mut(&distance) {
            Some((_, count)) => *count += 1,
            None => _ = by_distance.insert(distance, (rank, 1_usize)),
        }
    }
    let mut groups: Vec<_> = by_distance.into_iter().collect();
    sort_by_numbers(&mut groups, |&(_, (first, _))| (first as u64, 0));
    let mut best = Best::new(problem, request);
    for (distance, (first, count)) in groups {
        let (picked, distance) = (problem.scene(&starting(picks[first])), distance.map(checked_cost).transpose()?);
        for measure in [Measure::Distance, Measure::Finishes] {
            picked.record(measure, reading(measure, distance));
        }
        if let Some(score) = picked.score()? {
            best.add(score, count.into(), || starting(picks[first]));
        }
    }
    Ok(best.outcome())
}
