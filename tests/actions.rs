//! The methods for things and actions, against the reference.

mod support;

use std::time::{Duration, Instant};

use puzzler::{Error, Options, Spec};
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
    for seed in seeds(16) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (rows, cols) = rng.choice([(2, 5), (3, 4), (4, 4), (5, 5), (2, 7)]).unwrap();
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
