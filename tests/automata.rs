//! The methods for things that have one course, against the reference evaluator and one another.

mod support;

use support::{automata, parse, seeds, solve_by};

const BITS: &str = "automata-bits";
const MATCHES: &str = "automata-matches";

/// The output by one method, and whether that did the tracing.
#[track_caller]
fn by(method: &str, spec: &str, grid: &str) -> (String, bool) {
    let (output, used) = solve_by(&parse(spec), grid, Some(method), false)
        .unwrap_or_else(|error| panic!("{method}: {error}\n{spec}\n{grid}"));
    (output, used.contains(&method) && (method == "reference" || !used.contains(&"reference")))
}

fn random_grid(seed: u64, rows: usize, cols: usize, symbols: &str) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut symbol = || char::from(*rng.choice(symbols.as_bytes()).unwrap());
    (0..rows).map(|_| (0..cols).map(|_| symbol()).collect::<String>() + "\n").collect()
}

#[test]
fn random_rules() {
    let (mut valid, mut taken) = (0, [0, 0]);
    for seed in seeds(300) {
        let (text, grid) = automata::case(seed);
        let Ok(spec) = puzzler::Spec::parse("test.puz", &text) else { continue };
        let Ok((expected, _)) = solve_by(&spec, &grid, Some("reference"), false) else { continue };
        for (method, taken) in [BITS, MATCHES].into_iter().zip(&mut taken) {
            let (output, is_taken) = by(method, &text, &grid);
            assert_eq!(output, expected, "seed {seed}: `{method}` (left) on\n{text}\n{grid}");
            *taken += usize::from(is_taken);
        }
        valid += 1;
    }
    let tried = seeds(300).count();
    assert!(
        valid > tried * 3 / 4 && taken[0] > valid * 2 / 5 && taken[1] > valid * 3 / 4,
        "{valid} valid, {taken:?} taken"
    );
}

/// The reference is too slow for boards of several tiles, and the other method shares none of their code.
#[test]
fn random_rules_on_large_boards() {
    let mut compared = 0;
    for seed in seeds(24) {
        let (text, grid) = automata::large_case(seed);
        let text = &text[..text.find("goal h").unwrap()];
        let Ok(spec) = puzzler::Spec::parse("test.puz", text) else { continue };
        let Ok((expected, used)) = solve_by(&spec, &grid, Some(MATCHES), false) else { continue };
        // By default the bits come first, and what they decline goes to the other method.
        let (output, chosen) = solve_by(&spec, &grid, None, false).unwrap();
        assert_eq!(output, expected, "seed {seed} on\n{text}\n{grid}");
        if used.contains(&MATCHES) && chosen.contains(&BITS) {
            compared += 1;
        }
    }
    assert!(compared >= 8, "only {compared} were compared");
}

/// Most tiles are skipped, and what changes crosses their edges.
#[test]
fn a_few_changes_on_a_large_board() {
    let spec = |rim: &str, rules: &str| {
        format!(
            "input {{ grid of chars }}; headings 8; thing a; mark m
             cells {{ '.' floor: pass; '_' seat: pass; 'a' seat: holds a; {rim} }}
             action heading downright {{ {rules} }}
             finish after 90
             goal g: finally(sum(a: row * 1000 + col) + sum(m: row * row + col))"
        )
    };
    let blank = |rows, cols| (".".repeat(cols) + "\n").repeat(rows);
    let grid = random_grid(1, 2, 140, ".........._a") + &blank(120, 140) + &random_grid(2, 2, 140, "..........._a");
    for (rim, rules) in [
        ("rim: wrap", "every a empty -> m a; every m (m) -> _ _ heading left"),
        ("", "every a _ -> _ a heading down, left"),
        ("", "every a empty -> empty a; every (a) -> m if count(along upleft, right until seat or a: a) > 0"),
        (
            "",
            "every a empty -> empty a heading up; every (a) -> m if any(along downright, downleft, left, down: m or a)",
        ),
    ] {
        let [by_bits, by_matches] = [BITS, MATCHES].map(|method| by(method, &spec(rim, rules), &grid));
        assert_eq!(by_bits, (by_matches.0, true), "{rules}");
    }
}

/// The ground has a few exceptions, so most tiles take a shorter program. At first, nearly every tile changes.
#[test]
fn rare_ground_on_a_restless_board() {
    let mut grid = random_grid(5, 310, 250, "..a");
    for (row, col, symbol) in [(0, 0, "+"), (59, 59, "-"), (60, 60, "+"), (61, 59, "-"), (309, 249, "+")] {
        grid.replace_range(row * 251 + col..=row * 251 + col, symbol);
    }
    for (rim, alive, rules) in [
        ("", "a or lamp", "a -> empty if not near in 2..3 | empty -> a if near == 3"),
        ("rim: wrap", "a and not shade or lamp", "a -> empty if near > 3 | empty -> a if near in 2..3"),
        ("", "a and not shade", "a -> empty if near < 4 and not lamp | empty -> a if near > 3 or left.shade"),
    ] {
        let spec = format!(
            "input {{ grid of chars }}; headings 8; thing a; alive = {alive}; near = count(adjacent: alive)
             cells {{ '.' floor: pass; 'a' floor: holds a; '+' lamp: pass; '-' shade: holds a; {rim} }}
             action: every {rules}
             finish after 36; goal g: finally(sum(a: row * 1000 + col))"
        );
        let [by_bits, by_matches] = [BITS, MATCHES].map(|method| by(method, &spec, &grid));
        assert_eq!(by_bits, (by_matches.0, true), "{rules}");
    }
}

/// Half of the rules hold for just one pair of counts, and so are applied as the count is made.
#[test]
fn rules_of_a_cell_and_its_count() {
    for seed in seeds(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let counts = if rng.bool() { 0..9 } else { seed % 5 * 2..seed % 5 * 2 + 2 };
        let [stays, is_born] = [(); 2].map(|()| {
            let chosen = counts.clone().filter(|_| rng.u8(..3) > 0);
            chosen.fold("false".to_owned(), |others, count| format!("{others} or near == {count}"))
        });
        let spec = format!(
            "input {{ grid of chars }}; headings 8; thing a; near = count(adjacent: a)
             cells {{ '.' floor: pass; 'a' floor: holds a; {} }}
             action: every a -> empty if not ({stays}) | empty -> a if {is_born}
             finish after 2; goal g: find prints \"{{board}}\"",
            if rng.bool() { "rim: wrap" } else { "" }
        );
        let grid = random_grid(seed, 9, 70, ["..a", ".a", ".aaa"][rng.usize(..3)]);
        assert_eq!(by(BITS, &spec, &grid), by("reference", &spec, &grid), "seed {seed}\n{spec}");
    }
}

#[test]
fn ground_that_goes_by_rows_and_columns() {
    for stuck in [
        "(row == 1 or row == rows) and (col == 1 or col == cols)",
        "row > 2 and col <= 65 and row != 5 and col % 3 == 0",
        "row < 3 or col >= cols - 1",
        "row > 1 and 12 / (row - 1) > 2 and (col == 1 or 12 / (col - 1) > 2)",
        "2 == row and col < infinite",
    ] {
        let spec = format!(
            "input {{ grid of chars }}; thing a; cells {{ '.' floor: pass; 'a' floor: holds a }}; stuck = {stuck}
             action: every a -> empty if not stuck; finish after 1
             goal g: find prints \"{{count(a or stuck)}} {{board}}\""
        );
        let grid = random_grid(1, 8, 70, ".aaa");
        assert_eq!(by(BITS, &spec, &grid), by("reference", &spec, &grid), "{stuck}");
    }
}

/// A change in one tile is seen from tiles that are far away, in every heading.
#[test]
fn long_lines_of_sight() {
    let spec = "input { grid of chars }; headings 8; thing a; cells { '.' floor: pass; 'L' seat: pass }
        near = count(along all until seat: a)
        action: every seat -> a if near == 0 | a -> empty if near >= 4
        finish after 12; goal g: finally(sum(a: row * 1000 + col))";
    for seed in seeds(2) {
        let grid = random_grid(seed, 150, 200, &(".".repeat(70) + "L"));
        assert_eq!(by(BITS, spec, &grid), by("reference", spec, &grid), "seed {seed}");
    }
}

/// The shots of the first goal's film, and whether the method found its answer.
fn film(method: &str, spec: &puzzler::Spec, grid: &str) -> Option<(Vec<serde_json::Value>, bool)> {
    let (mut options, mut films) = (puzzler::Options::default(), Vec::new());
    options.method = Some(method.to_owned());
    let shoot = |answer: &puzzler::Answer| {
        let (is_taken, page) = (answer.methods().contains(&method), answer.html()?);
        let data = page.split("application/json\">").nth(1).and_then(|rest| rest.split("</script>").next());
        let data: serde_json::Value = serde_json::from_str(data.unwrap()).unwrap();
        films.extend(data["views"][0]["film"]["shots"].as_array().map(|shots| (shots.clone(), is_taken)));
        Ok(())
    };
    spec.run(grid, &options, shoot).ok()?;
    films.pop()
}

#[test]
fn the_bits_film_a_course_as_the_reference_does() {
    let rocks = "input { grid of chars }; thing rock; cells { '#' cube: block; '.' dish: pass; 'O' dish: holds rock }
        action tilt: repeat every rock empty -> empty rock; follow up, left, down, right; finish after 9\n";
    let random =
        seeds(120).map(automata::case).map(|(text, grid)| (text[..text.find("goal g").unwrap()].to_owned(), grid));
    let (mut compared, mut with_shifts) = (0, 0);
    for (rules, grid) in random.chain([(rocks.to_owned(), random_grid(1, 40, 70, "....OO#"))]) {
        let Ok(spec) = puzzler::Spec::parse("test.puz", &format!("{rules}goal g: distance")) else { continue };
        let Some((shots, true)) = film(BITS, &spec, &grid) else { continue };
        let Some((expected, _)) = film("reference", &spec, &grid) else { continue };
        assert_eq!(shots.len(), expected.len(), "\n{rules}\n{grid}");
        // The last round of a `repeat` may apply matches that change nothing, which only the reference forgets.
        let is_exact = !rules.contains("repeat") || rules == rocks;
        for (shot, expected) in shots.iter().zip(&expected) {
            for part in &["text", "gone", "come", "lines", "shifts"][..if is_exact { 5 } else { 3 }] {
                assert_eq!(shot[part], expected[part], "{part} of {}\n{rules}\n{grid}", shot["text"]);
            }
        }
        compared += 1;
        with_shifts += usize::from(is_exact && shots.iter().any(|shot| shot["shifts"][0].is_array()));
    }
    assert!(compared > 20 && with_shifts > 3, "{compared} compared, {with_shifts} with shifts");
}

#[test]
fn rolls() {
    let turns = ["up, left, down, right", "up", "right, left", "down, right, right, up, left", "left, down"];
    for seed in seeds(40) {
        let (rows, cols) = if seed % 8 == 0 {
            (3, 70)
        } else if seed % 8 == 1 {
            (70, 3)
        } else {
            (9, 8)
        };
        let after = if rows == 9 { [1, 7, 130, 999_999_999][seed as usize / 2 % 4] } else { 3 };
        let spec = format!(
            "input {{ grid of chars }}; thing rock, post
             cells {{ '#' cube: block; '.' dish: pass; 'O' dish: holds rock; 'I' dish: holds post }}
             action: repeat every rock empty -> empty rock
             follow {}; finish after {after}
             goal g: distance prints \"{{answer}}\\n{{board}}\"",
            turns[seed as usize % turns.len()]
        );
        let grid = random_grid(seed, rows, cols, ["....OO#I", "......OOO", "..OOOO#"][seed as usize % 3]);
        assert_eq!(by(BITS, &spec, &grid), by("reference", &spec, &grid), "seed {seed}\n{spec}\n{grid}");
    }
}

#[test]
fn values_outgrow_the_first_guess() {
    let spec = "input { grid of chars }; thing t; cells { '0'..'9' c: holds t[value] }
                action: every t[x] -> t[3 * x - sum(adjacent: t.value) - 1]
                finish after 7; goal g: find prints \"{board: finally(t.value)}\"";
    let grid = random_grid(3, 5, 6, "0123456789");
    assert_eq!(by(BITS, spec, &grid), by("reference", spec, &grid));
}

#[test]
fn products_and_quotients_of_many_digits() {
    for (seed, value) in [
        "v - v / 5 * count(adjacent) + sum(adjacent: d.value / 5) + 900",
        "(v - 3000) / 7 + (v - 5000) % 1000",
        "(v - 700) * (up.d.value % 50 - row * 4) % 4099 - 2000",
        "v * v / 1024 % 997 + v / 100000 + v % 1",
    ]
    .into_iter()
    .enumerate()
    {
        let spec = format!(
            "input {{ grid of chars }}
             thing d
             cells {{ '0'..'9' floor: holds d[value * 333] }}
             action spread heading up: every d[v] -> d[{value}]
             finish after 4
             goal g: find prints \"{{board: finally(d.value)}}\""
        );
        let grid = random_grid(seed as u64, 9, 11, "0123456789");
        assert_eq!(by(BITS, &spec, &grid), by("reference", &spec, &grid), "{value}");
    }
}

#[test]
fn the_last_state_prints_symbols_that_no_cell_has() {
    let spec = "input { grid of chars }; thing a; cells { '.' c: pass; 'a' c: holds a }
                action heading right: every a empty -> empty a
                finish after 1; goal g: find prints \"{board: finally(if a then 'x' else 'y')}\"";
    let grid = "a....\n".repeat(6);
    assert_eq!(solve_by(&parse(spec), &grid, None, false).unwrap().0, "yxyyy\n".repeat(6));
}

#[test]
fn a_repeat_that_never_ends_is_an_error() {
    let spec = parse(
        "input { grid of chars }; thing a, b; cells { 'a' c: holds a }
         action: repeat every a -> b | b -> a
         goal g: distance",
    );
    for method in [BITS, MATCHES] {
        let error = solve_by(&spec, "aa\n", Some(method), false).unwrap_err();
        assert!(error.to_string().contains("comes back to an earlier state"), "{error}");
    }
}

#[test]
fn the_planner_suits_the_method_to_the_board() {
    let methods = |name: &str, grid: &str| {
        let spec = parse(&std::fs::read_to_string(format!("{}/specs/{name}.puz", env!("CARGO_MANIFEST_DIR"))).unwrap());
        solve_by(&spec, grid, None, false).unwrap().1
    };
    assert!(methods("life", &random_grid(4, 20, 20, ".#")).contains(&BITS));
    assert!(methods("warehouse", &("@".to_owned() + &".O".repeat(40) + "\n\n>>><\n")).contains(&MATCHES));
    assert!(!methods("sokoban", "#######\n# @$ .#\n#######\n").iter().any(|method| method.starts_with("automata")));
}
