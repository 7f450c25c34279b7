//! Goals in which only the start is chosen.

use super::cell_sums::require_local;
use super::inputs::{GoalInputs, INFINITE};
use super::regions::TwoWaySteps;
use super::scorer::{Candidate, Scorer};
use super::shared_floods::SharedFloods;
use crate::algorithms::kernels::beams::{Pose, Walker};
use crate::base::bits::Buffer;
use crate::engines::flood::tables::{move_table, pose_graph};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Atom, End, Expr, Measure, Mover, Needs, Question};
use crate::meaning::{Outcome, Problem, Request, Scene, StartPick};

/// The start states of each pick.
pub struct Starts {
    poses: Vec<Pose>,
    bounds: Vec<usize>,
}

impl Starts {
    /// A start on a cell that blocks in this scene is dropped.
    pub fn new(scene: &Scene, picks: &[StartPick]) -> Attempt<Self> {
        let mut starts = Self { poses: Vec::with_capacity(picks.len()), bounds: Vec::with_capacity(picks.len() + 1) };
        starts.bounds.push(0);
        for pick in picks {
            scene.problem.watch.tick()?;
            scene.start_states_of(pick).for_each(|state| starts.poses.push(state.into()));
            starts.bounds.push(starts.poses.len());
        }
        Ok(starts)
    }

    pub fn of(&self, pick: usize) -> &[Pose] {
        &self.poses[self.bounds[pick]..self.bounds[pick + 1]]
    }
}

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    if !problem.rules.chooses_start() || !problem.rules.placements.is_empty() || super::has_options(problem) {
        return Err(Halt::Unrelated);
    }
    let inputs = GoalInputs::of(problem.goal, Needs::TRAVELLER)?;
    for (_, aggregate) in inputs.aggregates() {
        require_local(aggregate, Needs::TRAVELLER, &[Measure::Visited])?;
    }
    let table = move_table(&problem.as_read(), Mover::Traveller)?;
    let needs_best_route = Decline::because("the traveller may fork, and the goal reads its best route");
    if table.forks
        && inputs.atoms().any(|(_, atom)| matches!(atom, Atom::Measure(Measure::Distance) | Atom::End(End::Finish, _)))
    {
        return Err(needs_best_route.into());
    }
    Ok(Box::new(move || {
        let (scene, picks, width) = (problem.as_read(), problem.start_picks(), inputs.list.len());
        let graph = pose_graph(&scene, table)?;
        let two_way = inputs.aggregates().next().and_then(|_| TwoWaySteps::of(&scene, &graph, &inputs));
        let needs_poses = two_way.is_none() || !graph.table.forks || inputs.atoms().next().is_some();
        let starts = Starts::new(&scene, if needs_poses { &picks } else { &[] })?;
        let is_of_start = |atom| matches!(atom, Atom::End(End::Start, _));
        let reads_beyond_start = inputs.atoms().any(|(_, atom)| !is_of_start(atom));
        problem.watch.afford(8 * width * picks.len())?;
        let mut readings = Buffer::zeroed(width * picks.len())?;
        let only_highest_matters = matches!(problem.goal.question, Question::Maximize(Expr::Aggregate(_)))
            && width == 1
            && problem.goal.conditions.is_empty()
            && !request.rival;
        if inputs.aggregates().next().is_some() || graph.table.forks && reads_beyond_start {
            match two_way {
                Some(steps) => steps.read_all(&scene, &graph, &inputs, &picks, &mut readings)?,
                None => SharedFloods::new(&scene, &graph, &inputs, &starts)?
                    .read_all(&mut readings, only_highest_matters)?,
            }
        }
        let (mut walker, mut scorer) = (Walker::new(&graph), Scorer::new(&scene, &inputs, request, &picks));
        for pick in 0..picks.len() {
            let (own, readings) =
                (if needs_poses { starts.of(pick) } else { &[] }, &mut readings[width * pick..][..width]);
            if !graph.table.forks && (reads_beyond_start || own.len() != 1) {
                inputs.read_journeys(&walker.journeys(own.iter().copied())?, readings);
            } else {
                for (input, _) in inputs.atoms().filter(|&(_, atom)| is_of_start(atom)) {
                    readings[input] = match own {
                        [] => INFINITE,
                        [lone] => lone.0.into(),
                        _ => return Err(needs_best_route.into()),
                    };
                }
            }
            scorer.offer(Candidate { pick, placed: &[] }, readings)?;
        }
        Ok(scorer.outcome()?)
    }))
}
