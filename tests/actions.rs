//! The methods for things and actions, against the reference.

mod scratch;
mod support;

use std::time::{Duration, Instant};

use puzzler::{Error, Options, Spec};
use scratch::Scratch;
use support::{actions, parse, seeds, solve_by};

const METHODS: [&str; 2] = ["actions-grounded", "actions-stepwise"];

/// Whether a case has few enough states to enumerate quickly. Rules made up at random may fill a board in every way.
fn is_small(text: &str, grid: &str) -> bool {
    let (mut options, mut states) = (Options::default(), None);
    options.goal = Some("how_many".to_owned());
    options.budget.deadline = Some(Instant::now() + Duration::from_millis(300));
    let counted = parse(&format!("{text}goal how_many: states")).run(grid, &options, |answer| {
        states = answer.value().and_then(|count| count.parse::<usize>().ok());
        Ok(())
    });
    counted.is_err_and(|error| matches!(error, Error::Invalid(_))) || states.is_some_and(|count| count <= 500)
}

#[test]
fn random_rules() {
    let (mut used, mut tried) = ([0; 2], 0);
    for seed in seeds(240) {
        let (text, grid) = actions::case(seed);
        let spec = parse(&text);
        let expected = is_small(&text, &grid).then(|| solve_by(&spec, &grid, Some("reference"), false));
        // An endless `repeat` is an error, which a method need not meet.
        let Some(Ok((expected, _))) = expected else { continue };
        tried += 1;
        for (method, used) in METHODS.into_iter().zip(&mut used) {
            let (output, methods) = solve_by(&spec, &grid, Some(method), false)
                .unwrap_or_else(|error| panic!("seed {seed}, {method}: {error}\n{text}\n{grid}"));
            assert_eq!(output, expected, "seed {seed}: {method} (left) on\n{text}\n{grid}");
            *used += usize::from(methods.contains(&method));
        }
    }
    assert!(3 * used[0] > tried && 10 * used[1] > 9 * tried, "{used:?} of {tried}");
}

/// A board of sliding tiles, after a walk of the hole. `-` is a wall.
fn scrambled(rng: &mut fastrand::Rng, mut cells: Vec<String>, cols: usize, steps: usize) -> String {
    for _ in 0..steps {
        let hole = cells.iter().position(|cell| cell == "0").unwrap();
        let is_next =
            |&cell: &usize| cell.abs_diff(hole) == cols || cell.abs_diff(hole) == 1 && cell / cols == hole / cols;
        let next: Vec<usize> = (0..cells.len()).filter(is_next).filter(|&cell| cells[cell] != "-").collect();
        cells.swap(hole, rng.choice(next).unwrap());
    }
    cells.chunks(cols).map(|row| row.join(" ") + "\n").collect()
}

fn tiles(rim: &str) -> Spec {
    parse(&format!(
        "input {{ grid of words }}; thing tile
        cells {{ '0' slot: pass; '-' wall: block; '1'..'99' slot: holds tile[value]; rim: {rim} }}
        action: tile empty -> empty tile cost 3
        finish if all(tile: tile.value == (row - 1) * cols + col)
        goal g: distance prints \"{{answer}} {{size(route)}}\""
    ))
}

#[test]
fn pattern_databases() {
    for seed in seeds(24) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (rows, cols) = rng.choice([(2, 5), (3, 4), (4, 4), (5, 5), (2, 7), (3, 5), (6, 6)]).unwrap();
        let mut cells: Vec<String> = (1..=rows * cols).map(|tile| (tile % (rows * cols)).to_string()).collect();
        if rng.bool() {
            cells[rng.usize(..rows * cols - cols - 1)] = "-".to_owned();
        }
        let (spec, steps) = (tiles(if seed % 4 == 0 { "wrap" } else { "block" }), if seed % 4 == 0 { 6 } else { 14 });
        let grid = scrambled(rng, cells, cols, steps);
        let [fast, plain] = METHODS.map(|method| solve_by(&spec, &grid, Some(method), false).unwrap().0);
        assert_eq!(fast, plain, "seed {seed}\n{grid}");
    }
}

/// Far enough from home for the groups to grow. The search from both ends, which knows no databases, is made to run
/// by a rule that never shortens a route.
#[test]
fn larger_pattern_databases() {
    let spec = |more: &str| {
        parse(&format!(
            "input {{ grid of words }}; thing tile; cells {{ '0' slot: pass; '1'..'99' slot: holds tile[value] }}
            action: tile empty -> empty tile; {more}
            finish if all(tile: tile.value == (row - 1) * cols + col); goal g: distance prints \"{{size(route)}}\""
        ))
    };
    for (seed, (rows, cols)) in seeds(4).zip([(3, 4), (2, 6), (4, 3), (6, 2)].into_iter().cycle()) {
        let cells = (1..=rows * cols).map(|tile| (tile % (rows * cols)).to_string()).collect();
        let grid = scrambled(&mut fastrand::Rng::with_seed(seed), cells, cols, 400);
        let [fast, plain] =
            ["", "action: tile empty -> empty tile cost 2"].map(|more| spec(more).solve(grid.as_str()).unwrap());
        assert_eq!(fast, plain, "seed {seed}\n{grid}");
    }
}

/// A level with three or four boxes that have been pulled from their targets, so that it mostly has a route.
fn pulled_level(rng: &mut fastrand::Rng) -> String {
    let (side, boxes) = (7, rng.usize(3..=4));
    let is_frame = |at: usize| [at / side, at % side].iter().any(|line| line % (side - 1) == 0);
    let is_wall: Vec<bool> = (0..side * side).map(|at| is_frame(at) || rng.usize(..5) == 0).collect();
    let mut targets: Vec<usize> = (0..side * side).filter(|&at| !is_wall[at]).collect();
    rng.shuffle(&mut targets);
    let mut player = targets[boxes];
    targets.truncate(boxes);
    let mut boxes = targets.clone();
    for _ in 0..300 {
        let step = rng.choice([1, -1, side as isize, -(side as isize)]).unwrap();
        let (ahead, behind) = (player.wrapping_add_signed(step), player.wrapping_add_signed(-step));
        if !is_wall[ahead] && !boxes.contains(&ahead) {
            boxes.iter_mut().filter(|own| **own == behind).for_each(|own| *own = player);
            player = ahead;
        }
    }
    let symbol = |at: usize| {
        let symbols = if targets.contains(&at) { ['+', '*', '.'] } else { ['@', '$', '-'] };
        if is_wall[at] { '#' } else { symbols[if at == player { 0 } else { 2 - usize::from(boxes.contains(&at)) }] }
    };
    (0..side).map(|row| (0..side).map(|col| symbol(row * side + col)).collect::<String>() + "\n").collect()
}

/// These are too large for the reference, but not for the method that prunes nothing.
#[test]
fn trios_and_handicaps() {
    const EXTRA: [&str; 6] = [
        "",
        "action: player box box empty -> empty player box box",
        "action: box player empty -> empty box player heading left cost 2",
        "action: player box empty empty -> player empty empty box cost 1",
        "action: player (box) empty -> empty (box) player cost 1",
        "action: player box -> box player heading up cost 3",
    ];
    let mut solved = 0;
    for seed in seeds(36) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        // With a register the moves cannot be turned round, so the search has one end.
        let update = rng.choice(["", " then pushed = 1"]).unwrap();
        let spec = parse(&format!(
            "input {{ grid of chars }}; thing player, box; register pushed: 0..1
            cells {{ '#' wall: block; '-' floor: pass; '$' floor: holds box; '@' floor: holds player
              '.' target: pass; '*' target: holds box; '+' target: holds player }}
            action: player empty -> empty player cost {}
            action: player box empty -> empty player box cost {}{update}; {}
            finish if all(box: target); goal g: distance prints \"{{answer}} {{size(route) * 0}}\"",
            u8::from(rng.u8(..4) == 0),
            rng.choice(["1", "1", "row"]).unwrap(),
            EXTRA[seed as usize % EXTRA.len()],
        ));
        let grid = pulled_level(rng);
        let [fast, plain] = METHODS.map(|method| solve_by(&spec, &grid, Some(method), false).unwrap().0);
        assert_eq!(fast, plain, "seed {seed}\n{grid}");
        solved += usize::from(!fast.starts_with(['i', '0']));
    }
    assert!(solved >= 18, "only {solved} have a route");
}

#[test]
fn tiles_that_cannot_be_sorted() {
    let spec = tiles("block");
    // By parity; then round a ring, where the parity is right and the order is not.
    assert_eq!(spec.solve("2 1 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0\n").unwrap(), "infinite\n");
    assert_eq!(spec.solve("2 3 1 4\n5 - - 8\n9 - - 12\n13 14 15 0\n").unwrap(), "infinite\n");
}

#[test]
fn large_boards_take_longer_keys() {
    let robots = Spec::bundled("ricochet-robots").unwrap();
    let sokoban = Spec::bundled("sokoban").unwrap();
    for seed in seeds(3) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let side = 2 * rng.usize(6..12) + 1;
        let cell = |at: usize| match (at / side, at % side) {
            (row, col) if row % (side - 1) == 0 || col % (side - 1) == 0 || row % 2 + col % 2 == 0 => '#',
            (row, col) if row % 2 + col % 2 == 2 => '.',
            _ => {
                if rng.usize(..8) == 0 {
                    '#'
                } else {
                    ' '
                }
            }
        };
        let mut cells: Vec<char> = (0..side * side).map(cell).collect();
        let target = cells.iter().position(|&cell| cell == '.').unwrap();
        (cells[target], cells[target + 2 * side + 4], cells[target + 4 * side + 2]) = ('T', 'R', 'B');
        cells[target + 6 * side] = 'G';
        let text =
            |cells: &[char], cols| cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect::<String>();
        let grid = text(&cells, side);
        let [fast, plain] = METHODS.map(|method| solve_by(&robots, &grid, Some(method), false).unwrap().0);
        assert_eq!(fast, plain, "seed {seed}\n{grid}");

        let cols = [20, 40, 70][seed as usize % 3];
        let mut cells: Vec<char> = (0..4 * cols).map(|_| if rng.usize(..12) == 0 { '#' } else { '-' }).collect();
        (cells[cols + 3], cells[cols + 5], cells[2 * cols + 9]) = ('@', '$', '.');
        let grid = text(&cells, cols);
        let [fast, plain] = METHODS.map(|method| solve_by(&sokoban, &grid, Some(method), false).unwrap().0);
        assert_eq!(fast, plain, "seed {seed}\n{grid}");
    }
}

/// A short key shares its word with a cost of 16 bits, until the costs outgrow those.
#[test]
fn costs_outgrow_a_narrow_table() {
    let [cheap, dear] = [1, 4000].map(|cost| {
        let spec = parse(&format!(
            "input {{ grid of chars }}; thing a, b; cells {{ '.' floor: pass; 'a' floor: holds a; 'b' floor: holds b }}
             either = a or b; action: either empty -> empty either cost {cost}
             finish if any(a: any(adjacent: b)) and any(a: col == cols); goal g: distance"
        ));
        let row = |first| format!("{first}{}\n", ".".repeat(20));
        let (output, methods) = solve_by(&spec, &(row('a') + &row('b')), Some(METHODS[0]), false).unwrap();
        assert!(methods.contains(&METHODS[0]), "{methods:?}");
        output
    });
    assert_eq!((&cheap[..], &dear[..]), ("40\n", "160000\n"));
}

#[test]
fn a_stopped_search_says_how_far_it_got() {
    let spec = parse(
        "input { grid of chars }; thing a; cells { '.' floor: pass; '1'..'9' floor: holds a[value] }
        action: a empty -> empty a; finish if sum(a: a.value * row) % 1000 == 999; goal g: distance",
    );
    for method in METHODS {
        let (mut options, mut bound) = (Options::default(), None);
        (options.method, options.budget.memory) = (Some(method.to_owned()), 8 << 20);
        let stopped = spec.run("123456\n......\n......\n......\n......\n...789\n", &options, |answer| {
            bound = answer.progress().bound;
            Ok(())
        });
        assert!(
            matches!(stopped, Err(Error::Stopped(puzzler::Stop::Memory))) && bound > Some(1),
            "{method}: {bound:?}"
        );
    }
}

#[test]
fn the_command_says_how_far_it_got_when_memory_runs_out() {
    let scratch = Scratch::with(&[
        (
            "vast.puz",
            "input { grid of chars }; thing a; cells { '.' floor: pass; '1'..'9' floor: holds a[value] }
            action: a empty -> empty a; finish if sum(a: a.value * row) == 269 - count(a: row == 6)
            goal d: distance; goal f: finishes; goal s: states; goal r: best routes",
        ),
        ("vast.txt", "123456\n......\n......\n......\n......\n...789\n"),
    ]);
    for (method, goal) in METHODS.into_iter().flat_map(|method| ["d", "f", "s", "r"].map(|goal| (method, goal))) {
        let options = ["--goal", goal, "--engine", method, "--memory-limit", "12M"];
        let ran = scratch.puzzler(&[&["run", "vast.puz", "vast.txt"][..], &options].concat());
        let states = ran.stderr.split_once(", after ").and_then(|(_, rest)| rest.split_once(" states")?.0.parse().ok());
        assert!(ran.status == 3 && states > Some(10_000) && ran.stdout.is_empty(), "{method} {goal}: {ran:?}");
        assert_eq!(ran.stderr.contains("unproven: bound "), goal == "d", "{method} {goal}: {ran:?}");
    }
}

/// Every form of output takes the one route that the search found. To search again for its length would need all the
/// states that are nearer than the finish.
#[test]
fn every_output_shows_the_route_of_a_deep_search() {
    let cells = (1..=16).map(|tile| (tile % 16).to_string()).collect();
    let scratch = Scratch::with(&[("deep.txt", &scrambled(&mut fastrand::Rng::with_seed(1), cells, 4, 300))]);
    let run = |form: &[&str]| {
        let ran = scratch.puzzler(&[&["run", "sliding-tiles", "deep.txt", "--memory-limit", "100M"], form].concat());
        assert_eq!(ran.status, 0, "{form:?}: {ran:?}");
        ran.stdout
    };
    let moves: usize = run(&[]).trim().parse().unwrap();
    let json: serde_json::Value = serde_json::from_str(&run(&["--json"])).unwrap();
    assert!(moves > 35, "{moves}");
    assert_eq!(json["witness"]["moves"].as_array().map(Vec::len), Some(moves));
    let ending = format!("after {moves} moves");
    assert!(run(&["--show"]).contains(&ending));
    run(&["--svg", "route.svg", "--html", "route.html"]);
    assert!(scratch.read("route.svg").contains(&ending));
    assert!(scratch.read("route.html").matches("slide").count() >= moves);
}

#[test]
fn a_few_things_slide_on_a_large_board() {
    let spec = Spec::bundled("marbles").unwrap();
    for seed in seeds(8) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut room: Vec<char> = (0..30).map(|_| if rng.usize(..6) == 0 { '#' } else { '.' }).collect();
        room[..3].copy_from_slice(&['R', 'B', 'O']);
        rng.shuffle(&mut room);
        // The same room, alone and in the corner of a board of walls.
        let [small, large] = [6, 300].map(|side| {
            let cell = |row: usize, col: usize| if row < 5 && col < 6 { room[6 * row + col] } else { '#' };
            let rows = (0..side).map(|row| (0..side).map(|col| cell(row, col)).collect::<String>() + "\n");
            format!("{side} {side}\n{}", rows.collect::<String>())
        });
        let by = |grid, method| solve_by(&spec, grid, Some(method), false).unwrap().0;
        assert_eq!(by(&large, "actions-stepwise"), by(&small, "reference"), "seed {seed}");
    }
}

#[test]
fn a_thing_that_is_drawn_backwards_stops_at_a_rim_that_absorbs() {
    for (rule, board) in [("empty ball -> ball empty", "oo..O..\n"), ("ball empty -> empty ball", "....O..\n")] {
        let spec = parse(&format!(
            "input {{ grid of chars }}; thing ball
             cells {{ '.' floor: pass; 'o' floor: holds ball; 'O' pit: absorb; rim: absorb }}
             action {{ repeat every {rule} }}; follow right; finish after 1
             goal g: find prints \"{{board}}\""
        ));
        for method in [None, Some("reference"), Some("actions-stepwise")] {
            assert_eq!(solve_by(&spec, ".o.oO.o", method, false).unwrap().0, board, "{rule}, {method:?}");
        }
    }
}
