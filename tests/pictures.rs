//! Pictures of pencil puzzles, of regions, distances, jumps and wrapping, and of things that move.

mod support;

use std::fs;
use std::path::Path;

use puzzler::{Answer, Options, Result, Spec};
use serde_json::{Value, json};
use support::{parse, puzzler, rows, seeds};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// One form of the answer to the first goal.
fn first(spec: &Spec, grid: &str, form: impl Fn(&Answer) -> Result<String>) -> String {
    let mut options = Options::default();
    (options.witness, options.goal) = (true, spec.goals().next().map(str::to_owned));
    // Which of several routes is taken is fixed only for one method.
    options.method = spec.has_actions().then(|| "reference".to_owned());
    let mut forms = Vec::new();
    spec.run(grid, &options, |answer| form(answer).map(|text| forms.push(text))).unwrap();
    forms.remove(0)
}

fn bundled(name: &str, form: impl Fn(&Answer) -> Result<String>) -> String {
    first(&Spec::bundled(name).unwrap(), &read(&format!("tests/grids/{name}/small.txt")), form)
}

fn witness(spec: &Spec, grid: &str) -> Value {
    serde_json::from_str::<Value>(&first(spec, grid, |answer| answer.json())).unwrap()["witness"].take()
}

fn blank_svg(spec: &Spec, grid: &str) -> String {
    let mut drawn = String::new();
    spec.blanks(grid, &Options::default(), |blank| {
        drawn.push_str(&blank.svg());
        Ok(())
    })
    .unwrap();
    drawn
}

/// What one pen draws.
fn path<'a>(svg: &'a str, pen: &str) -> &'a str {
    svg.split(&format!("<path class=\"{pen}\" d=\"")).nth(1).and_then(|rest| rest.split('"').next()).unwrap_or("")
}

/// What one pen writes, in reading order.
fn texts<'a>(svg: &'a str, pen: &str) -> Vec<&'a str> {
    let board = svg.split("text-anchor=\"middle\" font-weight").nth(1).unwrap_or("").split("</g>").next().unwrap();
    let opening = format!("<text class=\"{pen}\"");
    board.split(&opening).skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap()).collect()
}

#[test]
fn every_form_of_output_works_for_every_bundled_spec() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, html] = ["out.svg", "out.html"].map(|file| folder.path().join(file).to_str().unwrap().to_owned());
    for (name, _) in Spec::catalogue() {
        let grid = format!("tests/grids/{name}/small.txt");
        let run = |command, flags: &[&str]| {
            let ran = puzzler(&[&[command, name, &grid], flags].concat(), "");
            assert!(ran.status == 0 && !ran.stdout.is_empty(), "{name} {flags:?}: {}", ran.stderr);
            ran.stdout
        };
        let take = |file: &str| (fs::read_to_string(file).unwrap(), fs::remove_file(file).unwrap()).0;
        run("run", &["--show", "--svg", &svg, "--html", &html]);
        assert!(take(&html).contains("\"planes\""), "{name}");
        let solved = take(&svg);
        run("run", &["--blank", "--show", "--svg", &svg, "--window", "2..9,2..9"]);
        for picture in [solved, take(&svg)] {
            assert!(picture.ends_with("</svg>\n") && !picture.contains("NaN") && !picture.contains("inf "), "{name}");
        }
        for line in run("run", &["--json"]).lines() {
            assert_ne!(serde_json::from_str::<Value>(line).unwrap()["status"], "error", "{name}");
        }
        assert!(run("explain", &[]).contains("goal "), "{name}");
    }
}

#[test]
fn random_specs_are_drawn_wherever_they_are_solved() {
    let mut options = Options::default();
    (options.witness, options.max_solutions) = (true, Some(2));
    let mut drawn = 0;
    for case in [support::travels::case, support::expressions::case, support::chosen::case] {
        for (text, grid) in seeds(50).map(case) {
            let Ok(spec) = Spec::parse("test.puz", &text) else { continue };
            let _ = spec.blanks(grid.as_str(), &options, |blank| {
                assert!(!blank.picture().is_empty() && blank.svg().contains("<svg"));
                Ok(())
            });
            let _ = spec.run(grid.as_str(), &options, |answer| {
                let (_, svg, _) = (answer.picture()?, answer.svg()?, answer.json()?);
                assert!(!svg.contains("NaN"), "{text}\n{grid}");
                drawn += 1;
                Ok(())
            });
        }
    }
    assert!(drawn > 2 * seeds(50).count(), "only {drawn} were drawn");
}

#[test]
fn pencil_puzzles_in_the_terminal() {
    let names =
        ["sudoku", "killer-sudoku", "kakuro", "nonogram", "slitherlink", "masyu", "hashi", "shikaku", "star-battle"];
    insta::assert_snapshot!(names.map(|name| bundled(name, |answer| answer.picture())).join("\n"));
}

#[test]
fn regions_distances_jumps_and_things_in_the_terminal() {
    let names = ["garden-fences", "tomatoes", "toboggan", "rush-hour", "laser-push", "life"];
    insta::assert_snapshot!(names.map(|name| bundled(name, |answer| answer.picture())).join("\n"));
}

#[test]
fn a_blank_has_the_clues_and_nothing_of_the_solution() {
    let (spec, grid) = (Spec::bundled("sudoku").unwrap(), "1 . . .\n. . 1 2\n. 1 4 .\n4 . . 1\n");
    let (blank, solved) = (blank_svg(&spec, grid), first(&spec, grid, |answer| answer.svg()));
    for svg in [&blank, &solved] {
        assert_eq!(texts(svg, "letter"), ["1", "1", "2", "1", "4", "4", "1"]);
        // The frame has 16 sides of cells, and the boxes 8 more.
        assert_eq!(path(svg, "room").matches('M').count(), 24);
    }
    assert_eq!((texts(&blank, "answer").len(), texts(&solved, "answer").len()), (0, 9));
}

#[test]
fn rooms_come_from_the_rules_and_diagonals_are_not_rooms() {
    let borders = |key: &str| {
        let spec = format!(
            "input {{ grid of chars }} ; piece dot = pass ; cells {{ '.' blank: pass }} ; place any dot on blank
             band = {key} ; require all(each band: count(same band: dot) <= 1) ; goal solve: find"
        );
        path(&blank_svg(&parse(&spec), &rows(".... .... .... ....")), "room").matches('M').count() - 16
    };
    assert_eq!(["(row - 1) / 2", "row - col", "(row + col) % 2", "row"].map(borders), [4, 0, 0, 0]);
}

#[test]
fn two_solutions_show_where_their_fields_differ() {
    let differences = |name, grid| {
        let ran = puzzler(&["run", name, "--unique"], grid);
        assert_eq!(ran.status, 1);
        let told = ran.stderr.lines().filter_map(|line| line.strip_prefix("  (")?.split_once("): "));
        let sorted = told.map(|(cell, both)| {
            let mut both: Vec<_> = both.split(", or ").collect();
            both.sort_unstable();
            format!("{cell}: {}", both.join(" | "))
        });
        (sorted.collect::<Vec<_>>(), ran.stderr.matches('{').count())
    };
    let (digits, braces) = differences("sudoku", ". . 3 4\n3 4 1 2\n. . 4 3\n4 3 2 1\n");
    assert_eq!(digits, ["1, 1", "1, 2", "3, 1", "3, 2"].map(|cell| format!("{cell}: digit = 1 | digit = 2")));
    // Each picture has one more in its legend.
    assert_eq!(braces, 2 * 5);
    let (parts, _) = differences("shikaku", "2 3\n2 - 2\n- 2 -\n");
    assert_eq!((parts.len(), parts[0].as_str()), (4, "1, 2: patch goes down | patch goes right"));
}

/// The longest line that a pen draws, across or down, in cells.
fn longest_line(svg: &str, pen: &str) -> f64 {
    let lines = path(svg, pen).split('l').skip(1);
    let numbers = lines.flat_map(|rest| rest.split(['M', 'm']).next().unwrap().split(' '));
    numbers.map(|number| number.parse::<f64>().unwrap().abs() / 32.0).fold(0.0, f64::max)
}

#[test]
fn a_step_round_the_edge_draws_no_line_over_the_board() {
    let cells = "input { grid of chars } ; cells { '.' floor: pass; '#' wall: block; 'L' lamp: emit left; rim: wrap }";
    let light = parse(&format!("{cells} ; goal glow: count(lit)"));
    let route = parse(&format!("{cells} ; start at (1, 2); finish at (1, 5); moves {{ all }} ; goal way: distance"));
    for (spec, grid, pen, line) in
        [(light, "L.#..\n", "light", "1 ─◄  · ███─←──←─"), (route, "..#..\n", "route", "1 ─←─(←)███ · <←>")]
    {
        let svg = first(&spec, grid, |answer| answer.svg());
        assert_eq!(longest_line(&svg, pen), 1.0);
        // It comes in again from the right edge of the last cell.
        assert!(path(&svg, pen).contains("M144 16l14 0"), "{svg}");
        assert_eq!(first(&spec, grid, |answer| answer.picture()).lines().nth(2), Some(line));
    }
}

#[test]
fn each_jump_of_a_route_is_an_arc() {
    let spec = parse(
        "input { grid of chars } ; cells { '.' floor: pass } ; start at (1, 1); finish at (3, 5)
         moves { jump (1, 2), jump (2, 1) } ; goal way: distance",
    );
    let svg = first(&spec, &rows("..... ..... ....."), |answer| answer.svg());
    assert_eq!(path(&svg, "route").matches('q').count(), 2);
}

#[test]
fn json_has_fields_values_and_the_last_state() {
    let pairs = parse(
        "input { grid of chars } ; cells { '.' blank: pass; 'x' gap: pass } ; choose tie: link on blank
         choose n: 1..2 on blank ; require all(blank: count(tie) == 1 and n == col)
         goal solve: find prints \"{board: list(tie: n)}\"",
    );
    let found = witness(&pairs, "..x\n");
    assert_eq!(found["fields"], json!({ "n": [[1, 2, null]], "tie": [[["right"], ["left"], null]] }));
    assert_eq!(found["cells"], json!([[[2], [1], []]]));

    let land = "input { grid of chars } ; cells { '.' land: pass; '#' sea: block }";
    let measured = |goal| witness(&parse(&format!("{land} ; goal g: {goal}")), "..#.\n");
    assert_eq!(measured("count(each region(land))")["regions"], json!([[1, 1, null, 2]]));
    assert_eq!(measured("count(steps(col == 1) < 5)")["distances"], json!([[0, 1, null, null]]));

    let pushed = witness(&Spec::bundled("sokoban").unwrap(), "#####\n#@$.#\n#####\n");
    assert_eq!(pushed["last"], json!(["#####", "# @*#", "#####"]));
}

#[test]
fn the_last_state_is_the_one_that_gives_the_answer() {
    // The first finish to be reached leaves two pegs.
    let spec = parse(
        "input { grid of chars } ; thing peg ; cells { '.' hole: pass; 'o' hole: holds peg }
         action leap: peg peg empty -> empty empty peg ; goal fewest: lowest(count(peg))",
    );
    assert_eq!(witness(&spec, ".oo.o\n")["last"], json!(["..o.."]));
}

#[test]
fn a_large_board_of_regions_is_drawn_small() {
    let spec =
        parse("input { grid of chars } ; cells { '.' sea: pass; '#' land: pass } ; goal g: count(each region(land))");
    let grid = ("##.".repeat(100) + "\n" + &".".repeat(300) + "\n").repeat(150);
    assert!(first(&spec, &grid, |answer| answer.svg()).len() < 100_000);
    let picture = first(&spec, &grid, |answer| answer.picture());
    assert!(picture.lines().count() <= 60 && picture.contains("abcdefgh region(land): 15000 regions"), "{picture}");
}

/// `PUZZLER_UPDATE_PICTURES=1 cargo test --test pictures` draws them anew.
#[test]
fn the_pictures_in_the_docs_are_current() {
    let board = |name| (Spec::bundled(name).unwrap(), read(&format!("docs/pictures/{name}.txt")));
    let solved = ["killer-sudoku", "slitherlink", "sokoban"].map(|name| {
        let (spec, grid) = board(name);
        (name, first(&spec, &grid, |answer| answer.svg()))
    });
    let (spec, grid) = board("killer-sudoku");
    for (name, drawn) in solved.into_iter().chain([("killer-sudoku-blank", blank_svg(&spec, &grid))]) {
        let path = Path::new(ROOT).join(format!("docs/pictures/{name}.svg"));
        if std::env::var_os("PUZZLER_UPDATE_PICTURES").is_some() {
            fs::write(&path, &drawn).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap().lines().eq(drawn.lines());
        assert!(is_current, "{} is out of date; set PUZZLER_UPDATE_PICTURES=1 to draw it anew", path.display());
    }
}

#[test]
fn what_a_goal_guards_against_evaluating_is_left_out_of_every_form() {
    let board = "input { grid of chars };  thing p;  cells { '.' floor: pass;  '1' floor: holds p }";
    let bare = "input { grid of chars };  cells { '.' floor: pass;  '1' coin: pass }";
    let ends = "start at (1, 1);  finish at (1, 3)";
    let action = "action walk: p empty -> empty p if 1 / (col - 2) > 0\nfinish if any(p: col == 3)";
    let specs = [
        format!("{bare}\ngoal g: (if rows > 5 then count(6 / value > 1) else 1)"),
        format!("{bare}\nmoves {{ all cost value - 1 }};  {ends}\ngoal g: (if rows > 5 then distance else 1)"),
        format!("{bare}\nmoves {{ all if 1 / value > 0 }};  {ends}\ngoal g: (if rows > 5 then count(visited) else 1)"),
        format!("{board}\n{action}\ngoal g: count(p)"),
        format!("{board}\n{action}\ngoal g: (if rows > 5 then distance else 1)"),
    ];
    for text in specs {
        let spec = parse(&text);
        let every_form = |answer: &Answer| Ok(answer.picture()? + &answer.svg()? + &answer.html()?);
        assert!(first(&spec, ".1.\n", every_form).starts_with("g = 1\n"), "{text}");
        assert!(first(&spec, ".1.\n", |answer| answer.json()).contains(r#""answer":1,"#), "{text}");
    }

    let guarded = parse(&format!("{bare}\nexpect (if rows > 5 then count(6 / value > 1) else 0) > 0\ngoal g: 1"));
    assert!(guarded.solve(".1.\n").unwrap_err().to_string().contains("the board does not meet"));
}

fn forced(spec: &Spec, grid: &str, form: impl Fn(&Answer) -> Result<String>) -> String {
    let mut options = Options::default();
    options.forced = true;
    let mut text = String::new();
    spec.run(grid, &options, |answer| form(answer).map(|one| text += &one)).unwrap();
    text
}

#[test]
fn a_forced_loop_has_no_side_that_is_in_doubt() {
    // The first two cells are inside the loop and the third may be, so the side between those is open.
    let (spec, grid) = (Spec::bundled("slitherlink").unwrap(), "1 3\n3 - -\n");
    assert_eq!(forced(&spec, grid, |answer| Ok(answer.text().to_owned())), "# # ?\n");
    assert_eq!(path(&forced(&spec, grid, |answer| answer.svg()), "division").matches('M').count(), 5);
}

#[test]
fn an_open_cell_does_not_show_its_first_option() {
    let legend = "input { grid of chars };  cells { '.' floor: pass;  'L' lamp: emit right;  'm' mount: choose slash | backslash }";
    let spec = parse(&format!("{legend}\ngoal g: find"));
    let picture = forced(&spec, "Lm.\n", |answer| answer.picture());
    assert!(picture.contains("░?░") && !picture.contains('/'), "{picture}");
    let svg = forced(&spec, "Lm.\n", |answer| answer.svg());
    assert_eq!((path(&svg, "thick"), texts(&svg, "answer")), ("", vec!["?"]));
}

#[test]
fn a_forced_board_of_things_is_their_last_state() {
    let spec = parse(
        r#"input { grid of chars };  thing p;  cells { '.' floor: pass;  'P' floor: holds p }
        action walk: p empty -> empty p
        finish if any(p: row == 1 and col == 3)
        place 1 block shown 'x' on row == 2 and col > 1
        goal g: minimize distance prints "{answer}\n{board}""#,
    );
    assert_eq!(forced(&spec, "P..\n...\n", |answer| Ok(answer.text().to_owned())), "2\n..P\n.??\n");
}
