//! The measures of a spec with actions, and the replay of a route.

use std::rc::Rc;
use std::sync::Arc;

use super::explore::{Explored, SettledState};
use super::line::OnlyRoute;
use super::{Play, Referee};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::limits::MAX_ROUTE_MOVES;
use crate::base::until::Until;
use crate::language::rules::{Fingerprint, Measure, Value};
use crate::meaning::{Reading, Scene};

/// Takes a measure of the routes from the state of a scene.
pub fn measure(scene: &Scene, measure: Measure) -> Result<Reading> {
    if measure == Measure::Route {
        let headings = replay(scene)?.plays.iter().map(|play| Value::Heading(play.heading)).collect();
        return Ok(Reading::Value(Value::list(headings)));
    }
    match &*scene.keep(Fingerprint::default(), || OnlyRoute::follow(scene))? {
        Some(line) if measure != Measure::BestPlay || line.finish.is_none() => of_line(scene, line, measure),
        Some(line) if line.moves > MAX_ROUTE_MOVES as u64 => Err(too_long_to_show(scene, line.moves)),
        _ => of_graph(scene, measure),
    }
}

fn too_long_to_show(scene: &Scene, moves: u64) -> Error {
    Diagnostic::error("the route is too long to show")
        .label(scene.problem.goal.span, format!("it has {moves} moves, and {MAX_ROUTE_MOVES} is the most"))
        .hint("`{board}` and `finally(E)` show where it ends")
        .into()
}

fn not_of_things(measure: Measure) -> Error {
    Error::Fault(format!("{measure:?} was asked of a spec with actions"))
}

fn of_line(scene: &Scene, OnlyRoute { moves, cost, finish }: &OnlyRoute, measure: Measure) -> Result<Reading> {
    match measure {
        Measure::Finishes => Ok(Reading::Value(Value::Bool(finish.is_some()))),
        Measure::Distance => scene.number_reading(finish.as_ref().map(|_| *cost)),
        Measure::Length => scene.number_reading(finish.as_ref().map(|_| *moves)),
        Measure::States => scene.number_reading(Some(moves + 1)),
        Measure::Routes | Measure::BestRoutes => Ok(Reading::Value(Value::big(u8::from(finish.is_some())))),
        Measure::Loops => Ok(Reading::Value(Value::Bool(false))),
        Measure::FinishingStates | Measure::BestFinishes | Measure::LastState | Measure::BestPlay => {
            Ok(Reading::Situations(finish.iter().cloned().collect()))
        }
        _ => Err(not_of_things(measure)),
    }
}

fn of_graph(scene: &Scene, measure: Measure) -> Result<Reading> {
    let until = match measure {
        Measure::LastState => {
            return Ok(Reading::Situations(scene.situations(Measure::BestPlay)?.last().into_iter().cloned().collect()));
        }
        Measure::Finishes | Measure::Distance | Measure::Length | Measure::BestPlay => Until::FirstFinish,
        Measure::BestRoutes | Measure::BestFinishes => Until::CheapestFinishes,
        _ => Until::Exhausted,
    };
    let graph = scene.keep(Fingerprint::of(until as u8), || Explored::search(scene, until))?;
    let (best, situation) = (graph.finishes().next(), |node: &SettledState| Arc::clone(&node.situation));
    match measure {
        Measure::Finishes => Ok(Reading::Value(Value::Bool(best.is_some()))),
        Measure::Distance => scene.number_reading(best.map(|node| node.cost)),
        Measure::Length => scene.number_reading(best.map(|node| node.moves)),
        Measure::States => scene.number_reading(Some(graph.nodes.len())),
        Measure::Routes | Measure::BestRoutes => {
            graph.count_routes(measure == Measure::BestRoutes, scene.problem.watch).map(Reading::Value)
        }
        Measure::Loops => Ok(Reading::Value(Value::Bool(graph.loops()))),
        Measure::FinishingStates | Measure::BestFinishes => {
            Ok(Reading::Situations(graph.finishes().map(situation).collect()))
        }
        Measure::BestPlay => {
            let backwards = std::iter::successors(best, |node| node.parent.map(|parent| &graph.nodes[parent]));
            let mut route: Vec<_> = backwards.map(situation).collect();
            route.reverse();
            Ok(Reading::Situations(route))
        }
        _ => Err(not_of_things(measure)),
    }
}

/// The moves of one cheapest route; none if there is no route.
pub struct Replayed {
    pub plays: Vec<Play>,
    /// Whether, at each move, every move in that heading leads to the same state.
    pub is_told_by_headings: bool,
}

/// Finds a move for each step of the route that a method gave, and fails unless that is a route of the least cost.
pub fn replay(scene: &Scene) -> Result<Rc<Replayed>> {
    scene.keep(Fingerprint::default(), || {
        let (route, referee) = (scene.situations(Measure::BestPlay)?, Referee::of(scene)?);
        let fault = |what: &str| Error::Fault(format!("the route of `{}` {what}", scene.problem.goal.name));
        let mut replayed = Replayed { plays: Vec::new(), is_told_by_headings: true };
        let Some((first, last)) = route.first().zip(route.last()) else {
            let has_none = scene.measured(Measure::Finishes)? == Value::Bool(false);
            return if has_none { Ok(replayed) } else { Err(fault("is missing")) };
        };
        for step in route.windows(2) {
            let moves = referee.moves_towards(&step[0], &step[1])?;
            let made = moves.iter().filter(|play| play.after == step[1]).min_by_key(|play| play.cost);
            let made = made.ok_or_else(|| fault("makes a move that the rules do not allow"))?;
            replayed.is_told_by_headings &=
                moves.iter().all(|play| play.heading != made.heading || play.after == made.after);
            replayed.plays.push(made.clone());
        }
        let cost: i128 = replayed.plays.iter().map(|play| i128::from(play.cost)).sum();
        if first != scene.situation()? || referee.moves(last)?.is_some() {
            return Err(fault("does not lead from the first state to a finish"));
        }
        if Value::big(cost) != scene.measured(Measure::Distance)? {
            return Err(fault(&format!("costs {cost} when it is replayed, which is not the distance")));
        }
        Ok(replayed)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::meaning::Config;
    use crate::meaning::things::Situation;
    use crate::{Options, Spec};

    /// What the replay says if a method spoils the true route of two steps along a row, and claims some distance.
    fn replay_of(spoil: impl Fn(&mut Vec<Arc<Situation>>), distance: i64) -> Result<()> {
        let spec = "input { grid of chars }; thing a; cells { '.' floor: pass; 'a' floor: holds a }
            action: a empty -> empty a; finish if any(a: col == cols); goal g: distance";
        Spec::parse("test.puz", spec)?.run("a..\n", &Options::default(), |answer| {
            let [honest, spoilt] = [(); 2].map(|()| answer.problem.scene(&Config::default()));
            let mut route = honest.situations(Measure::BestPlay)?.to_vec();
            spoil(&mut route);
            spoilt.record(Measure::BestPlay, Reading::Situations(route));
            spoilt.record(Measure::Distance, Reading::Value(Value::Int(distance)));
            replay(&spoilt).map(drop)
        })
    }

    #[track_caller]
    fn assert_fault(result: Result<()>, words: &str) {
        assert!(matches!(&result, Err(Error::Fault(fault)) if fault.contains(words)), "{result:?}");
    }

    #[test]
    fn only_a_whole_route_of_the_claimed_cost_passes() {
        replay_of(|_| {}, 2).unwrap();
        assert_fault(replay_of(|_| {}, 1), "costs 2 when it is replayed");
        assert_fault(replay_of(|route| drop(route.remove(1)), 1), "a move that the rules do not allow");
        assert_fault(replay_of(|route| drop(route.remove(0)), 1), "does not lead from the first state");
        assert_fault(replay_of(|route| route.truncate(2), 1), "to a finish");
        assert_fault(replay_of(Vec::clear, 2), "is missing");
    }
}
