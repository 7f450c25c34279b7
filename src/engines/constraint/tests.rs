//! What the public interface does not reach: restrictions, reasons, and networks left uneliminated.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::circuit::{Draft, Network, ROOT, flood};
use super::why_unsolvable;
use crate::algorithms::sat::{Lit, ModelSearch, Solution};
use crate::base::geometry::Place;
use crate::base::watch::Watch;
use crate::meaning::Problem;
use crate::{Options, Spec};

fn with_problem(spec: &Spec, grid: &str, mut check: impl FnMut(&Problem)) {
    let outcome = spec.run(grid, &Options::default(), |answer| {
        check(answer.problem);
        Ok(())
    });
    outcome.unwrap();
}

/// Each clash as its text and its cells.
fn why(name: &str, grid: &str) -> Option<Vec<String>> {
    let mut reasons = None;
    with_problem(&Spec::bundled(name).unwrap(), grid, |problem| {
        let describe = |clash: super::Clash| {
            let cells: Vec<_> = clash.cells.iter().map(|&cell| problem.shape.coordinates(cell)).collect();
            format!("{} {cells:?}", problem.puzzle.quote(clash.span))
        };
        reasons = why_unsolvable(problem).unwrap().map(|clashes| clashes.into_iter().map(describe).collect());
    });
    reasons
}

#[test]
fn only_the_demands_that_clash_are_named() {
    assert_eq!(why("light-up", "..1\n#..\n"), None);
    assert_eq!(why("light-up", ".0#..\n0##.1\n").unwrap()[0], "all(white: lit) [(1, 1)]");
    assert_eq!(why("light-up", "1.0\n#.#\n").unwrap(), ["all(clue: count(adjacent: bulb) == value) [(1, 1), (1, 3)]"]);
    assert_eq!(why("hide-from-teachers", "2\nT X\nX S\n").unwrap(), ["place 3 block on floor []"]);
}

#[test]
fn restrictions_leave_the_solutions_that_enumeration_finds() {
    let text = "input { grid of chars }
        piece lamp = emit all shown '*'
        cells { '.' floor: pass; 'm' mirror: choose slash shown '/' | backslash shown 'z' | block shown '#' }
        place any lamp on floor
        goal every: find all where no(lamp: hit) and count(lit) > 3";
    let (spec, mut solvable) = (Spec::parse("test.puz", text).unwrap(), 0);
    let mut is_first = true;
    with_problem(&spec, "..m\nm..\n.m.\n", |problem| {
        for seed in (0..60).filter(|_| is_first) {
            let allows = |cell: Place, choice| {
                let crate::meaning::Choice::Tile(tile) = choice else { return true };
                Rng::with_seed(seed << 32 | u64::from(cell.0) << 8 | u64::from(tile)).f64() < 0.8
            };
            let list = |method: &str| {
                let (options, mut text) =
                    (Options { method: Some(method.into()), ..Options::default() }, String::new());
                let outcome =
                    spec.answer(problem.goal, problem.board, &options, Some(&allows), problem.watch, &mut |answer| {
                        text += answer.text();
                        Ok(())
                    });
                outcome.map(|()| text).unwrap()
            };
            let expected = list("reference");
            assert_eq!(list("constraint"), expected, "seed {seed}");
            solvable += usize::from(expected.contains('*'));
        }
        is_first = false;
    });
    assert!(solvable >= 20);
}

#[test]
fn a_network_reaches_the_same_nodes_however_many_are_eliminated() {
    const SWITCHES: usize = 5;
    let (watch, mut lazy_models) = (Watch::default(), 0);
    for seed in 0..200 {
        let (mut rng, mut draft, mut network) =
            (Rng::with_seed(seed / 2), Draft::new(&watch, seed as usize % 2 * 10_000), Network::new());
        let mut guards: Vec<Lit> = (0..SWITCHES).flat_map(|_| draft.model.group(2).options()).collect();
        guards.extend([Lit::TRUE; 2]);
        network.link(ROOT, 0, guards[0], 0).unwrap();
        while let Some((node, _)) = network.unexplored() {
            for _ in 0..rng.u8(1..5) {
                network.link(node, rng.u8(..12), guards[rng.usize(..guards.len())], 0).unwrap();
            }
        }
        let (reach, mut solutions) = (network.reach(&mut draft).unwrap(), 0);
        lazy_models += draft.lazy.cycles.len();
        let cuts = |candidate: &Solution| draft.lazy.cuts(candidate);
        let search = ModelSearch { lazy: Some(&cuts), ..ModelSearch::new(&draft.model, &watch) };
        let listing = search.for_each(|solution| {
            let open = network.edges.iter().filter(|edge| solution.holds(edge.guard));
            let mut expected = vec![false; reach.reached.len()];
            flood(vec![ROOT], &mut expected, |node| {
                open.clone().filter(move |edge| edge.from == node).map(|edge| edge.to)
            });
            assert!(reach.reached.iter().map(|&lit| solution.holds(lit)).eq(expected), "seed {seed}");
            solutions += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((listing.is_ok(), solutions), (true, 1 << SWITCHES), "seed {seed}");
    }
    assert!(lazy_models >= 30);
}
