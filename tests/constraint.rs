//! The constraint search: boards on which an obvious encoding is wrong, and random specs.

mod support;

use fastrand::Rng;
use puzzler::{Budget, Error, Options, Status};
use support::{parse, random, rows, seeds, solve_by};

const METHOD: &str = "constraint";

/// The output of the constraint search, which must not decline.
#[track_caller]
fn forced(spec: &str, grid: &str) -> String {
    let (output, methods) = solve_by(&parse(spec), grid, Some(METHOD), false).unwrap();
    assert!(methods.contains(&METHOD), "declined:\n{spec}");
    output.trim_end().to_owned()
}

/// A spec with fixed mirrors, sources and a target, and some more symbols.
fn optics(more: &str, rest: &str) -> String {
    format!(
        "input {{ grid of chars }}
        cells {{
          '.' floor: pass; '/' mirror: slash; '\\' mirror: backslash
          'S' source: emit all; '>' source: emit right; 'T' target: pass
          '!' mount: choose pass | slash price 1 | backslash price 1
          {more}
        }}
        {rest}"
    )
}

/// Compares the search with enumeration, uniqueness included, and says whether it did the work.
#[track_caller]
fn agrees(seed: u64, text: &str, grid: &str) -> bool {
    let spec = parse(text);
    let solve = |method| {
        solve_by(&spec, grid, Some(method), seed.is_multiple_of(2))
            .unwrap_or_else(|error| panic!("seed {seed}, {method}: {error}\n{text}\n{grid}"))
    };
    let ((expected, _), (output, methods)) = (solve("reference"), solve(METHOD));
    assert_eq!(output, expected, "seed {seed}: the search (left) disagrees with enumeration on\n{text}\n{grid}");
    methods.contains(&METHOD)
}

#[test]
fn a_function_visits_only_its_window() {
    let conditions = [
        "abs(down_by * right_by) == 2",
        "down_by * down_by + right_by * right_by < 3 * 2 and down_by != 0",
        "down_by * right_by == 1",
        "down_by * down_by + right_by * right_by <= outer.value * outer.value and right_by < 0",
        "row > outer.row and col <= outer.(col + count(adjacent: p))",
        "row < outer.row - 9 or col == outer.col + 1",
        "col >= outer.col + 2 and row <= outer.steps(value == 7)",
    ];
    for (seed, condition) in (0..).zip(conditions) {
        let text = format!(
            "input {{ grid of chars }}; cells {{ '0'..'2' floor: pass }}; piece p = shown '*'; place any p on floor
            down_by = row - outer.row; right_by = col - outer.col
            goal a: count solutions where no(p and any({condition}: p))
            goal b: maximize sum(p: 2 - count({condition}: p)) where all(value == 2: all({condition} and value == 1: p))"
        );
        assert!(agrees(seed, &text, &rows("0212 1102 2011")), "{condition}");
    }
}

/// Lights Out, with some lamps that are not asked about.
fn lights_out(pressed: &str, goals: &str) -> String {
    format!(
        "input {{ grid of chars }}; cells {{ '0'..'1' lamp: pass; '.' gap: pass }}; piece p = shown '*'; place any p on true
        require all(lamp: (value + {pressed}) % 2 == 0)\n{goals}"
    )
}

#[test]
fn parities_are_solved_together() {
    let near = "count(adjacent: p) + (if p then 1 else 0)";
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let pressed =
            rng.choice([near, "count(adjacent: not p)", "3 * count(same row: p) - count(same col: p) + 2 * count(p)"]);
        let mut line =
            |_| (0..3).map(|_| rng.choice(['0', '0', '1', '1', '.']).unwrap()).chain(['\n']).collect::<String>();
        let grid: String = (0..3).map(&mut line).collect();
        let goals = "goal a: count solutions\ngoal b: minimize count(p) where count(row == 1: p) % 2 == 1 or (2, 2).p";
        assert!(agrees(seed, &lights_out(pressed.unwrap(), goals), &grid));
    }
    // The presses that change no lamp of a 17 by 17 board are a space of 2 dimensions, and there are none at 20 by 20.
    for (side, ways) in [(17, "4"), (20, "1")] {
        let grid = format!("{}\n", "1".repeat(side)).repeat(side);
        assert_eq!(forced(&lights_out(near, "goal a: count solutions"), &grid), ways);
    }
}

#[test]
fn a_lamp_that_blocks_shades_the_cells_behind_it() {
    let spec = optics("'k' spot: choose pass | block emit down", "goal most: maximize count(lit)");
    assert_eq!(forced(&spec, &rows(">k. ...")), "3");
}

#[test]
fn mirrors_are_not_tried_one_at_a_time() {
    let spec = optics("'m' pivot: choose slash | backslash", "goal most: maximize count(lit)");
    assert_eq!(forced(&spec, &rows(".>m m.m")), "6");
}

#[test]
fn a_loop_does_not_light_itself() {
    let spec = optics("'m' pivot: choose slash | backslash", "goal most: maximize count(lit)");
    assert_eq!(forced(&spec, &rows("/\\ \\/")), "0");
    assert_eq!(forced(&spec, &rows("mm mm")), "0");
    // The beam can enter the ring of four only by breaking it.
    assert_eq!(forced(&spec, &rows(">m.\\ ./.\\ .\\./")), "4");
}

#[test]
fn equal_rotations_count_once_and_equal_effects_do_not() {
    let count = "goal ways: count solutions where all(floor: lit)";
    assert_eq!(forced(&optics("'2' camera: choose rotations of emit up, down", count), ".2.\n"), "1");
    assert_eq!(forced(&optics("'1' camera: choose rotations of emit up", count), "1\n"), "4");
}

#[test]
fn cells_that_no_beam_needs_still_multiply() {
    let by_light = optics("", "goal ways: count solutions where all(target: lit)");
    let by_route =
        optics("", "start at source heading all; finish at target\ngoal ways: count solutions where finishes");
    for spec in [by_light, by_route] {
        assert_eq!(forced(&spec, "ST!\n"), "3");
        assert_eq!(forced(&spec, &format!("ST{}\n", "!".repeat(40))), "12157665459056928801");
    }
}

#[test]
fn a_count_of_routes_is_left_to_enumeration() {
    let traveller = "start at source heading right; finish at target\ngoal most: maximize routes";
    let spec = parse(&optics("'Y' half: choose pass | { all -> straight; right <-> up; left <-> down }", traveller));
    let (output, methods) = solve_by(&spec, &rows(".T. >Y\\ .\\/"), Some(METHOD), false).unwrap();
    assert_eq!((output.as_str(), methods.contains(&METHOD)), ("infinite\n", false));
}

#[test]
fn the_cheapest_configuration_pays_for_each_cell_once() {
    let traps = [
        ("", "T>!\\ ..\\/", "none"),
        ("'u' wall: { back }", "T>! u.!", "2"),
        ("'m' pivot: choose slash | backslash", "TmS /m\\ \\./", "none"),
        ("'s' slot: choose pass | slash price 1", "Ts\\ //s S\\/", "none"),
        ("'p' gate: choose block | pass price 1", "./\\ Tp/ .S.", "1"),
        ("'z' slit: choose rotations of { up, down -> absorb }", "./\\ Tz/ .S.", "none"),
        ("'M' pivot: choose slash price 1 | backslash price 1", "STM", "1"),
    ];
    for (more, board, expected) in traps {
        let spec = optics(more, "goal least: minimize price where all(target: lit) else \"none\"");
        assert_eq!(forced(&spec, &rows(board)), expected, "{board}");
    }
}

#[test]
fn a_guarded_division_by_zero_is_no_error() {
    let goal = "goal most: maximize count(lit and (count(source) > 5 or col == 1 or 4 / (col - 1) == 2))";
    assert_eq!(forced(&optics("", goal), ">!.\n"), "2");
}

#[test]
fn a_traveller_with_few_configurations_is_left_to_enumeration() {
    let spec = parse(&optics("", "start at source heading right\ngoal most: maximize count(visited)"));
    let is_lowered = |grid| solve_by(&spec, grid, None, false).unwrap().1.contains(&METHOD);
    assert!(!is_lowered(">!!\n"));
    assert!(is_lowered(">!!!!\n!!!!!\n"));
}

#[test]
fn queens_match_the_known_counts() {
    let spec = include_str!("../specs/queens.puz");
    for (side, expected) in [(1, "1\n1"), (3, "0\n1"), (6, "4\n3"), (8, "92\n5")] {
        assert_eq!(forced(spec, &format!("{side}\n")), expected);
    }
}

#[test]
fn a_search_out_of_time_stops_while_lowering() {
    let mut options = Options::default();
    options.budget = Budget { deadline: Some(std::time::Instant::now()), ..Budget::default() };
    let grid = format!("{}\n", ".".repeat(200)).repeat(200);
    let outcome = parse(include_str!("../specs/light-up.puz")).run(grid.as_str(), &options, |answer| {
        assert!(matches!(answer.status(), Status::Stopped));
        Ok(())
    });
    assert!(matches!(outcome, Err(Error::Stopped(_))));
}

#[test]
fn agrees_on_specs_from_the_whole_grammar() {
    let cases = seeds(1500).map(|seed| (seed, random::case(seed + (1 << 32))));
    let with_choices = cases.filter(|(_, (text, _))| !text.contains("{answer} {"));
    let accepted: Vec<bool> = with_choices.map(|(seed, (text, grid))| agrees(seed, &text, &grid)).collect();
    let share = accepted.iter().filter(|&&accepted| accepted).count() * 100 / accepted.len();
    assert!(share >= 70, "accepted {share}%");
}

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// A board of `filler` with `rare` strewn over it.
fn board(rng: &mut Rng, (height, width): (usize, usize), filler: &str, rare: &str) -> String {
    let mut cells: Vec<u8> = (0..height * width).map(|_| filler.as_bytes()[rng.usize(..filler.len())]).collect();
    for symbol in rare.bytes() {
        cells[rng.usize(..height * width)] = symbol;
    }
    cells.chunks(width).map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

fn question(rng: &mut Rng, numbers: &[&str], conditions: &[&str]) -> String {
    let (number, condition) = (pick(rng, numbers), pick(rng, conditions));
    let filter = if rng.bool() { format!(" where {condition}") } else { String::new() };
    match rng.u8(..6) {
        0 => format!("minimize {number}{filter}"),
        1 => format!("{} ({number} - 4) / 3{filter}", pick(rng, &["minimize", "maximize"])),
        2 => format!("maximize {number}{filter}"),
        3 => format!("find where {condition} and {number} >= {} prints \"found\"", rng.u8(..9)),
        4 => format!("find all where {condition}"),
        _ => format!("count solutions where {condition}"),
    }
}

const LIGHT_NUMBERS: &[&str] = &[
    "count(lit)",
    "count(floor and not lit)",
    "count(hit) - 2 * count(lamp)",
    "count(lamp) * count(hit) - price",
    "(count(lit) - 7) / 3",
    "count(hit) % -4",
    "sum(lit: row + count(adjacent: lamp))",
];

const LIGHT_CONDITIONS: &[&str] = &[
    "no(lamp: hit)",
    "all(lamp: not hit) and all(floor: lit)",
    "no(lamp: hit) and no(beacon: hit)",
    "no(hit and (lamp or beacon))",
    "no(wall: hit)",
    "count(lamp: hit) == 0 and count(floor and not lit) == 0",
    "all(wall: count(adjacent: lamp) == 1)",
    "all(floor: lit == hit) or not no(lamp: hit)",
    "count(lit) != count(hit) + 1",
    "count(lit) % 2 == 0",
];

fn light_spec(rng: &mut Rng, placing: &str) -> String {
    format!(
        "input {{ grid of chars }}
        {}
        piece lamp = {} shown '*'
        piece beacon = emit {} price 2 shown 'B'
        cells {{
          '.' floor: pass; '#' wall: block; '/' mirror: slash; '-' splitter: {{ up, down -> left, right }}
          '>' torch: emit right; 'L' light: lamp; 'b' light: beacon
          'c' camera: choose rotations of emit up, right
          'o' socket: choose pass | lamp | beacon
          'm' mirror: choose slash shown 's' | backslash shown 'z'
          'e' mirror: {{ straight else turn left else pivot right }}
        }}
        {placing}
        goal g: {}",
        pick(rng, &["", "", "headings 8"]),
        pick(rng, &["emit all", "emit all", "emit left, right", "emit left, down", "block emit all"]),
        pick(rng, &["all", "left, right", "left"]),
        question(rng, LIGHT_NUMBERS, LIGHT_CONDITIONS),
    )
}

#[test]
fn agrees_on_placed_lights() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let placing = format!("place {} lamp on floor", pick(rng, &["any", "any", "2"]));
        let (spec, size) = (light_spec(rng, &placing), (rng.usize(1..=3), rng.usize(2..=3)));
        let rare = pick(rng, &["", "#", "#/", "L", ">b", "oo", "c-", "mm", "e#"]);
        assert!(agrees(seed, &spec, &board(rng, size, ".", rare)));
    }
}

/// Lines with so many emitters that they are encoded as chains.
#[test]
fn agrees_on_long_lines() {
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (spec, filler) = (light_spec(rng, ""), pick(rng, &[".>", ".b", "Lb"]));
        let rare = pick(rng, &["cco", "oom", "ooo/"]);
        assert!(agrees(seed, &spec, &board(rng, (2, 130), filler, rare)));
    }
}

const WALKER_NUMBERS: &[&str] = &["distance", "count(visited)", "price + distance", "price - count(visited)"];
const WALKER_CONDITIONS: &[&str] = &[
    "finishes",
    "not finishes",
    "distance <= 40",
    "distance > 36",
    "distance % 4 == 0",
    "no(prize: visited) or price > 2",
];

/// Networks too tangled to be eliminated, whose loops are cut lazily.
#[test]
fn agrees_on_large_networks() {
    for seed in seeds(24) {
        let rng = &mut Rng::with_seed(seed);
        let spec = format!(
            "input {{ grid of chars }}
            cells {{
              '.' floor: pass; '#' wall: block; 'g' prize: pass; 'w' swamp: pass cost 2
              'd' door: choose block | pass price 1 shown 'o'
              'c' camera: choose rotations of emit up
            }}
            moves {{ all if not lit and no(prize: lit) }}
            start at (1, 1); finish at (rows, cols)
            goal g: {}",
            question(rng, WALKER_NUMBERS, WALKER_CONDITIONS),
        );
        let mut grid = board(rng, (18, 18), ".......w#", "gcc").into_bytes();
        for (row, line) in grid.chunks_mut(19).enumerate() {
            line[12] = if row % 6 == 2 { b'd' } else { b'#' };
        }
        assert!(agrees(seed, &spec, &String::from_utf8(grid).unwrap()));
    }
}
