//! The searches for the cheapest configuration that finishes, held to enumeration.

mod support;

use fastrand::Rng;
use puzzler::Options;
use support::{agrees, parse, rows, seeds, solve_by};

const TILES: &str = "priced-tiles";
const SIDES: &str = "priced-sides";
const BRANCH: &str = "priced-branch";

const MOUNT: &str = "choose pass | slash price 1 | backslash price 1";
const ONE_SIDED: &str = "{ right -> up; down -> left; left, up -> absorb }";

/// A spec in which the traveller leaves `S` in all headings or `>` to the right, and seeks `T`.
fn trap_spec(board: &str, extra_symbols: &str) -> String {
    let heading = if board.contains('>') { "right" } else { "all" };
    let (register, demand) = if board.contains('+') { ("register flag: 0..1", "if flag == 1") } else { ("", "") };
    format!(
        "input {{ grid of chars }}
         cells {{
           '.' floor: pass; '/' mirror: slash; '\\' mirror: backslash; '*' wall: block
           'S', '>' source: pass; 'T' target: pass; '!' mount: {MOUNT}
           {extra_symbols}
         }}
         {register}
         start at source heading {heading}
         finish at target {demand}
         goal g: minimize price where finishes else \"none\""
    )
}

/// Asserts the answer of enumeration and of the default method, and which method that is.
#[track_caller]
fn check(board: &str, extra_symbols: &str, answer: &str, method: &str) {
    let (spec, grid) = (parse(&trap_spec(board, extra_symbols)), rows(board));
    assert_eq!(solve_by(&spec, &grid, Some("reference"), false).unwrap().0.trim(), answer);
    let (output, methods) = solve_by(&spec, &grid, None, false).unwrap();
    assert_eq!((output.trim(), &methods[..]), (answer, &[method][..]));
}

#[test]
fn a_cell_is_not_both_empty_and_a_mirror() {
    check(r"T>!\ ..\/", "", "none", BRANCH);
}

#[test]
fn mirrors_met_twice_are_paid_once() {
    check("T>! u.!", "'u' reverser: { back }", "2", BRANCH);
}

#[test]
fn a_cell_that_must_be_a_mirror_is_one_mirror() {
    check(r"TmS /m\ \./", "'m' either: choose slash | backslash", "none", BRANCH);
}

#[test]
fn one_slant_on_offer_is_not_also_empty() {
    check(r"Ts\ //s S\/", "'s' slant: choose pass | slash price 1", "none", BRANCH);
}

/// Of the three conditions on junctions, only the one against paying twice refuses this table.
#[test]
fn a_gate_crossed_twice_is_paid_once() {
    check(r"./\ Tp/ .S.", "'p' gate: choose block | pass price 1", "1", BRANCH);
}

/// Of the three conditions on junctions, only the one against a clash refuses this table.
#[test]
fn a_cell_that_passes_one_axis_does_not_pass_both() {
    check(r"./\ Tz/ .S.", "'z' slot: choose { up, down -> absorb } | { left, right -> absorb }", "none", BRANCH);
}

#[test]
fn a_one_sided_mirror_faces_one_way() {
    check(r"TOS /O\ \./", &format!("'O' sided: choose rotations of {ONE_SIDED}"), "none", BRANCH);
}

/// Of the three conditions on junctions, only the one against turning back refuses this table.
#[test]
fn a_route_does_not_turn_back_at_a_half_silvered_mirror() {
    let half = "'Y' half: { straight; right <-> up; left <-> down }";
    check(r"TY!\ .S\/", half, "none", BRANCH);
}

#[test]
fn a_register_does_not_let_one_cell_be_two_pieces() {
    check(r"TS+!\ ...\/", "'+' switch: pass then flag = 1", "none", BRANCH);
}

#[test]
fn a_price_off_the_route_is_paid() {
    check("STM", "'M' either: choose slash price 1 | backslash price 1", "1", SIDES);
    check("STM", "'M' dear: choose pass price 3 | slash price 4 | backslash price 4", "3", TILES);
}

#[test]
fn each_kernel_takes_only_the_tables_that_license_it() {
    let board = |symbol: &str| format!("S.! {symbol}.T");
    check(&board("."), "", "1", TILES);
    check(&board("*"), "", "1", TILES);
    check(&board("x"), "'x' pit: absorb", "1", TILES);
    check(&board("x"), "'x' prism: choose pass | { all -> all } price 1", "1", TILES);
    check(&board("\\"), "", "0", SIDES);
    check(&board("x"), "'x' dearer: choose pass | slash price 2 | backslash price 2", "1", SIDES);
    check(&board("x"), "'x' uneven: choose pass | slash price 1 | backslash price 2", "1", SIDES);
    check(&board("x"), "'x' slant: choose pass | slash price 1", "1", SIDES);
    check(&board("x"), "'x' gate: choose block | pass price 1", "1", BRANCH);
    check(&board("x"), "'x' slat: { left <-> right }", "1", SIDES);
    check(&board("x"), "'x' splitter: { up, down -> left, right }", "0", SIDES);
    check(&board("x"), &format!("'x' sided: choose pass | rotations of {ONE_SIDED} price 1"), "1", TILES);
}

/// Pieces that a plain search takes.
const TAME: &[&str] = &[
    "block",
    "block",
    "absorb",
    "slash",
    "backslash",
    "{ back }",
    "{ left, right -> up, down }",
    "{ left <-> right }",
    "pass price 2",
    ONE_SIDED,
    "choose pass | { all -> all } price 1",
    "choose pass price 1 | slash price 1 | backslash",
    "choose slash price 3 | backslash price 2 | pass price -1",
    "choose pass | rotations of { right -> up; down -> left; left, up -> absorb } price 2",
];

const WILD: &[&str] = &[
    "choose slash | backslash",
    "choose pass | slash price 1",
    "choose block | pass price 1",
    "choose pass | block price 1",
    "choose pass | { back } price value",
    "choose absorb | { turn left } price row | { pivot right } price 1",
    "choose rotations of { right -> up; down -> left; left, up -> absorb }",
    "choose { up, down -> absorb } | { left, right -> absorb }",
    "{ straight; right <-> up; left <-> down }",
    "{ straight else turn left, turn right else back }",
    "pass then n += 1",
    "choose pass if n > 0 | slash price 1 then n = 1 | backslash price 2",
];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// A table with any moves at all.
fn random_table(rng: &mut Rng) -> String {
    let headings = ["up", "right", "down", "left"];
    let rows = headings.map(|heading| match rng.u8(..4) {
        0 => format!("{heading} -> absorb"),
        1 => format!("{heading} -> {}, {}", pick(rng, &headings), pick(rng, &headings)),
        _ => format!("{heading} -> {}", pick(rng, &headings)),
    });
    format!("{{ {} }}", rows.join("; "))
}

/// A spec of the engine's shape, and a board with few enough choices to enumerate.
fn random_case(seed: u64, is_wild: bool) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let mut piece = || match rng.u8(..10) {
        0 => format!("choose {} | {} price {}", random_table(rng), random_table(rng), rng.u8(..3)),
        1 => random_table(rng),
        2..6 if is_wild => pick(rng, WILD).into(),
        _ => pick(rng, TAME).into(),
    };
    let pieces = ["pass".into(), MOUNT.into(), piece(), piece()];
    let mut spec = String::from("input { grid of chars }\npiece rock = block price 1\ncells {\n");
    (0..).zip(&pieces).for_each(|(kind, piece)| spec += &format!("'{kind}' k{kind}: {piece}\n"));
    spec += "}\n";
    let mut add = |lines: &[&str], usual: usize| {
        spec += &format!("{}\n", pick(rng, &lines[..if is_wild { lines.len() } else { usual }]))
    };
    add(
        &[
            "start at (1, 1) heading all",
            "start at first (k0 or row == rows) heading all",
            "start at (1, 0) heading right",
            "start at (1, 1), (rows, 1) heading inward",
            "start at any rim heading inward",
            "start at any k0 or col == 1 heading any of left, down",
            "start at last col == 1 or k2 heading right",
        ],
        5,
    );
    add(
        &[
            "finish at (rows, cols)",
            "finish at (rows, cols + 1)",
            "finish at last k0",
            "finish at k3",
            "finish at rim",
            "finish at (rows, cols) heading down, left",
            "",
        ],
        5,
    );
    add(
        &[
            "",
            "",
            "",
            "moves { straight else pivot right }",
            "moves { straight else turn left, turn right }",
            "headings 8\nmoves { straight; right -> downright }",
        ],
        1,
    );
    add(&["", "", "", "", "place any rock on k0 and row == 2 and col < 4"], 1);
    add(
        &[
            "goal g: minimize price where finishes",
            "goal g: minimize 3 * price + rows where finishes",
            "goal g: minimize count(slash or backslash) where finishes",
            "goal g: maximize 9 - price - count(k1 and slash) where finishes",
            "goal g: find where finishes prints \"found\"",
            "goal g: minimize price where finishes and price < 2",
            "goal g: find where rows - 1 >= price and finishes prints \"found\"",
            "goal g: find where finishes and count(slash) > 1 prints \"found\"",
            "goal g: minimize sum(slash: col) + price where finishes",
        ],
        8,
    );
    if spec.contains("n +") || spec.contains("n =") {
        spec += "register n: 0..2\n";
    }

    let (height, width) = (rng.usize(1..=4), rng.usize(1..=5));
    let mut choices = if spec.contains("place any") { 3 } else { 5 };
    let mut cells: Vec<char> = (0..height * width)
        .map(|_| {
            let kind = rng.usize(..pieces.len());
            let is_choice = pieces[kind].starts_with("choose");
            choices -= i32::from(is_choice);
            if is_choice && choices < 0 { '0' } else { char::from(b'0' + kind as u8) }
        })
        .collect();
    rng.shuffle(&mut cells);
    (spec, cells.chunks(width).map(|row| String::from_iter(row) + "\n").collect())
}

/// The output with uniqueness or a replayed witness asked for, and whether `method` did the work.
fn solve_with_witness(spec: &str, grid: &str, method: &str, unique: bool) -> (String, bool) {
    let mut options = Options::default();
    (options.method, options.witness, options.unique) = (Some(method.into()), true, unique);
    let mut result = Default::default();
    let ran = parse(spec).run(grid, &options, |answer| {
        result = (format!("{} {:?}", answer.text(), answer.is_unique()), answer.methods().contains(&method));
        Ok(())
    });
    ran.unwrap_or_else(|error| panic!("{error}\n{spec}\n{grid}"));
    result
}

#[test]
fn plain_searches_agree_with_enumeration() {
    let mut accepted = [0; 2];
    for seed in seeds(1000) {
        let (spec, grid) = random_case(seed, false);
        let (expected, _) = solve_with_witness(&spec, &grid, "reference", false);
        for method in [TILES, SIDES] {
            assert_eq!(solve_with_witness(&spec, &grid, method, false).0, expected, "{method}\n{spec}\n{grid}");
        }
        for (count, method) in accepted.iter_mut().zip([TILES, SIDES]) {
            let (output, methods) = solve_by(&parse(&spec), &grid, Some(method), false).unwrap();
            assert_eq!(format!("{output} None"), expected, "{method}\n{spec}\n{grid}");
            *count += u64::from(methods.contains(&method));
        }
    }
    let tried = seeds(1000).count() as u64;
    assert!(accepted[0] > tried / 15 && accepted[1] > tried / 4, "{accepted:?}");
}

#[test]
fn branch_and_bound_agrees_with_enumeration_on_answers_starts_and_uniqueness() {
    for seed in seeds(1000) {
        let (mut spec, grid) = random_case(seed, true);
        if spec.contains("any k0") {
            spec = spec.replace(
                "where finishes\n",
                "where finishes prints \"{answer} {start.row} {start.col} {start.heading}\"\n",
            );
        }
        let (expected, _) = solve_with_witness(&spec, &grid, "reference", true);
        let is_for_cheapest = !spec.contains("find where") || spec.contains("find where finishes prints");
        assert_eq!(solve_with_witness(&spec, &grid, BRANCH, true), (expected, is_for_cheapest), "\n{spec}\n{grid}");
    }
}

/// Crowded boards of mirrors, on which paths often come back to a cell.
#[test]
fn pieces_that_serve_once_agree_with_enumeration() {
    const PIECES: &[&str] = &[
        "choose pass | slash price 1 | backslash price 5",
        "choose pass | slash price 1",
        "choose slash | backslash price 2",
        "choose block | pass price 2 | slash price 1",
        "choose pass price 1 | backslash",
        "choose absorb | { right -> up; down -> left; left, up -> absorb } price 1",
        "choose pass | { back } price 1",
    ];
    let (mut accepted, mut solved) = (0, 0);
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let mut cells: Vec<char> = r"Taaabbb///\\\..".chars().chain(rng.choice(['S', '>'])).collect();
        rng.shuffle(&mut cells);
        let grid: String = cells.chunks(4).map(|row| String::from_iter(row) + "\n").collect();
        let spec = trap_spec(&grid, &format!("'a' one: {}; 'b' other: {}", pick(rng, PIECES), pick(rng, PIECES)));
        let (expected, _) = solve_with_witness(&spec, &grid, "reference", true);
        assert_eq!(solve_with_witness(&spec, &grid, BRANCH, true).0, expected, "\n{spec}\n{grid}");
        let (output, did_the_work) = solve_with_witness(&spec, &grid, SIDES, false);
        assert_eq!(output.lines().next(), expected.lines().next(), "\n{spec}\n{grid}");
        accepted += u64::from(did_the_work);
        solved += u64::from(did_the_work && !output.starts_with("none"));
    }
    let tried = seeds(600).count() as u64;
    assert!(accepted > tried / 4 && solved > tried / 10, "{accepted} {solved}");
}

/// The fewest turns are also a `distance`, which the reference evaluator finds on boards far too
/// large to enumerate.
#[test]
fn kernels_count_turns_at_the_edges_of_squares_and_words() {
    const LENGTHS: [usize; 12] = [1, 2, 7, 8, 9, 15, 16, 17, 63, 64, 65, 129];
    let spec = |mount: &str, goal: &str| {
        parse(&format!(
            "input {{ grid of chars }}
             cells {{ '.' floor: pass; '*' wall: block; 'S' source: pass; 'T' target: pass; '!' mount: {mount} }}
             moves {{ straight cost 0 }}
             start at source heading all; finish at target
             goal g: {goal} else -1"
        ))
    };
    let priced = spec(MOUNT, "minimize price where finishes");
    let walked = spec("{ straight cost 0; turn left, turn right cost 1 }", "distance");
    let mut long_routes = 0;
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let [height, width] = [(); 2].map(|()| rng.choice(LENGTHS).unwrap());
        let (walls, mounts) =
            (rng.choice([0.0, 0.0, 0.02, 0.2, 0.35]).unwrap(), rng.choice([0.02, 0.05, 0.3, 1.0]).unwrap());
        let mut cell = || {
            if rng.f64() < walls {
                '*'
            } else if rng.f64() < mounts {
                '!'
            } else {
                '.'
            }
        };
        let mut cells: Vec<char> = (0..height * width).map(|_| cell()).collect();
        for end in &['T', 'S', 'T', 'S'][rng.usize(..3)..] {
            cells[rng.usize(..height * width)] = *end;
        }
        let grid: String = cells.chunks(width).map(|row| String::from_iter(row) + "\n").collect();
        let (expected, _) = solve_by(&walked, &grid, Some("reference"), false).unwrap();
        long_routes += u64::from(expected.trim().parse::<i64>().unwrap() > 2);
        for method in [TILES, SIDES] {
            assert_eq!(
                solve_by(&priced, &grid, Some(method), false).unwrap(),
                (expected.clone(), vec![method]),
                "\n{grid}"
            );
        }
    }
    assert!(long_routes >= 20, "{long_routes}");
}

#[test]
fn only_a_budget_on_what_is_sought_is_taken() {
    let accepts = |goal: &str| {
        let spec = trap_spec("S", "").replace("minimize price where finishes", goal);
        [TILES, SIDES, BRANCH].map(|method| agrees(method, &spec, &rows("S!! .*! T!!")))
    };
    for budget in ["price <= 0", "price < 0", "2 > price"] {
        assert_eq!(accepts(&format!("minimize price where finishes and {budget}")), [true; 3]);
    }
    for other in ["price >= 2", "price == 2", "count(slash) < 2", "price < 5 and price < 3", "price < count(slash)"] {
        assert_eq!(accepts(&format!("minimize price where finishes and {other}")), [false; 3], "{other}");
    }
}

#[test]
fn a_placed_piece_is_counted() {
    let spec = "input { grid of chars }
        piece prism = { all -> all }
        cells { '.' floor: pass; '*' wall: block; ',' lawn: pass }
        place any prism on floor
        start at (1, 0) heading right; finish at (rows, cols)
        goal g: minimize count(prism) where finishes";
    for method in [TILES, SIDES, BRANCH] {
        assert!(agrees(method, spec, &rows("..* *.. ,*,")));
    }
    assert_eq!(support::solve(spec, &rows("..* *.. ,*,")), "3\n");
}

/// Routes that must pass a switch go over the same ground twice, so the bound is loose and the probe
/// and the tree both have work to do. Transposing the board gives them different work and one answer.
#[test]
fn registers_on_boards_too_large_to_enumerate() {
    const SIDE: usize = 30;
    let spec = parse(&trap_spec("S+", "'+' switch: pass then flag = 1"));
    let mut options = Options::default();
    options.witness = true;
    let mut dear_routes = 0;
    // No more seeds: a few such boards in a thousand take seconds.
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut cells: Vec<char> =
            (0..SIDE * SIDE).map(|_| rng.choice("......!!*".chars().collect::<Vec<_>>()).unwrap()).collect();
        cells[..3].copy_from_slice(&['S', '+', 'T']);
        rng.shuffle(&mut cells);
        let [answer, transposed] = [[SIDE, 1], [1, SIDE]].map(|[down, across]| {
            let line = |row| (0..SIDE).map(|col| cells[row * down + col * across]).chain(['\n']).collect::<String>();
            let mut text = String::new();
            let ran = spec.run((0..SIDE).map(line).collect::<String>().as_str(), &options, |answer| {
                assert_eq!(answer.methods(), [BRANCH]);
                text += answer.text().trim();
                Ok(())
            });
            ran.map(|_| text).unwrap()
        });
        assert_eq!(answer, transposed, "seed {seed}");
        dear_routes += usize::from(answer.parse().is_ok_and(|price: i64| price >= 7));
    }
    assert!(dear_routes >= 4, "{dear_routes}");
}

/// A few cells make this board impossible. Splitting on the others first would never end.
#[test]
fn an_impossible_board_is_told_among_many_mounts() {
    let spec = parse(&trap_spec("S+", "'+' switch: pass then flag = 1"));
    for method in [BRANCH, "constraint"] {
        let solved = solve_by(&spec, include_str!("support/impossible-switch.txt"), Some(method), false).unwrap();
        assert_eq!(solved, ("none\n".into(), vec![method]));
    }
}

/// Small crowded boards on which a switch must be passed twice, which takes real reuse of mirrors.
#[test]
fn pieces_used_twice_agree_with_enumeration() {
    let spec = trap_spec("S+", "'+' switch: pass then flag += 1; 'u' reverser: { back }")
        .replace("0..1", "0..2")
        .replace("== 1", "== 2");
    let mut solved = 0;
    for seed in seeds(150) {
        let mut cells: Vec<char> = "ST++!!!!!!uu".chars().collect();
        Rng::with_seed(seed).shuffle(&mut cells);
        let grid: String = cells.chunks(4).map(|row| String::from_iter(row) + "\n").collect();
        let (expected, _) = solve_with_witness(&spec, &grid, "reference", true);
        solved += usize::from(!expected.starts_with("none"));
        assert_eq!(solve_with_witness(&spec, &grid, BRANCH, true), (expected, true), "\n{grid}");
    }
    assert!(solved >= 30, "{solved}");
}

/// The search by squares, which forcing asks for, against branch and bound on boards of several squares.
#[test]
fn squares_agree_with_branch_and_bound_on_larger_boards() {
    const PIECES: &[&str] =
        &[MOUNT, "choose pass | slash price 1 | backslash price 2", "choose pass price 1 | slash | backslash price 1"];
    let mut accepted = 0;
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (height, width) = (rng.usize(7..26), rng.usize(7..26));
        let finish = pick(rng, &["(rows, cols)", "(rows, cols + 1)", "(0, cols)", "(rows, 0)", "(rows + 1, cols)"]);
        let spec = format!(
            "input {{ grid of chars }}; cells {{ '.' floor: pass; '*' wall: block; '/' fixed: slash; 'a' mount: {} }}
             start at (1, 0) heading right; finish at {finish}; goal g: minimize price where finishes else -1",
            pick(rng, PIECES)
        );
        let mut cell = || pick(rng, &[".", ".", ".", "a", "a", "a", "a", "a", "/", "*"]);
        let grid: String = (0..height).map(|_| (0..width).map(|_| cell()).collect::<String>() + "\n").collect();
        let (output, did_the_work) = solve_with_witness(&spec, &grid, SIDES, false);
        assert_eq!(output, solve_with_witness(&spec, &grid, BRANCH, false).0, "\n{spec}\n{grid}");
        accepted += u64::from(did_the_work);
    }
    assert!(accepted > 40, "{accepted}");
}
