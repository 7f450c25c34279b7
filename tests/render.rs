//! Pictures and JSON: each witness achieves its answer, and users' text stays text.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use puzzler::{Answer, Options, Result, Spec};
use serde_json::{Value, json};
use support::{parse, puzzler, random, rows, seeds};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn small_grid(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/tests/grids/{name}/small.txt")).unwrap()
}

/// One form of every answer. Which pieces win a tie is fixed only for the `reference` method.
fn each(spec: &Spec, grid: &str, method: Option<&str>, form: impl Fn(&Answer) -> Result<String>) -> Vec<String> {
    let mut options = Options::default();
    (options.witness, options.method) = (true, method.map(str::to_owned));
    let mut forms = Vec::new();
    spec.run(grid, &options, |answer| form(answer).map(|text| forms.push(text))).unwrap();
    forms
}

fn records(name: &str) -> Vec<Value> {
    let lines = each(&Spec::bundled(name).unwrap(), &small_grid(name), None, |answer| answer.json());
    lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn pictures(spec: &str, grid: &str) -> String {
    each(&parse(spec), grid, Some("reference"), |answer| answer.picture()).join("\n")
}

fn place(of: &Value) -> (i64, i64) {
    (of["row"].as_i64().unwrap(), of["col"].as_i64().unwrap())
}

fn ahead((row, col): (i64, i64), heading: &Value) -> (i64, i64) {
    let (down, right) = match heading.as_str().unwrap() {
        "up" => (-1, 0),
        "down" => (1, 0),
        "left" => (0, -1),
        _ => (0, 1),
    };
    (row + down, col + right)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The cells at which rows of text hold a character.
fn cells_with(rows: &Value, wanted: char) -> BTreeSet<(i64, i64)> {
    let row = |(row, text): (i64, &Value)| {
        let cells = (1..).zip(text.as_str().unwrap().replace(' ', "").chars().collect::<Vec<_>>());
        cells.filter(|&(_, letter)| letter == wanted).map(move |(col, _)| (row, col))
    };
    (1..).zip(list(rows)).flat_map(row).collect()
}

#[test]
fn counted_cells_add_up_to_the_answer() {
    for name in ["air-conditioner", "surveillance", "lava-floor", "lamp", "fire-net"] {
        for record in records(name) {
            assert_eq!(json!(cells_with(&record["witness"]["counted"], '1').len()), record["answer"], "{name}");
        }
    }
}

#[test]
fn a_route_is_unbroken_and_costs_the_answer() {
    for name in ["crucible", "key-maze", "voyager", "reindeer-maze"] {
        let record = &records(name)[0];
        let route = list(&record["witness"]["route"]);
        for pair in route.windows(2) {
            let from = place(&pair[0]);
            assert!([from, ahead(from, &pair[1]["heading"])].contains(&place(&pair[1])), "{name}: {pair:?}");
        }
        assert_eq!(route.last().unwrap()["cost"], record["answer"], "{name}");
    }
}

#[test]
fn the_mirrors_of_a_witness_lead_from_door_to_door() {
    let record = &records("mirror-install")[0];
    let (board, mirrors) = (&record["witness"]["board"], list(&record["witness"]["pieces"]));
    assert_eq!(json!(mirrors.len()), record["answer"]);
    let (doors, walls, first) = (cells_with(board, '#'), cells_with(board, '*'), &record["witness"]["route"][0]);
    let (mut at, mut heading) = (place(first), &first["heading"]);
    assert_eq!(Some(&at), doors.first());
    for _ in 1..list(&record["witness"]["route"]).len() {
        if let Some(mirror) = mirrors.iter().find(|mirror| place(mirror) == at) {
            assert_eq!(cells_with(board, '!').get(&at), Some(&at));
            heading = &mirror["sends"][heading.as_str().unwrap()][0];
        }
        at = ahead(at, heading);
        assert!(!walls.contains(&at));
    }
    assert_eq!(Some(&at), doors.last());
}

#[test]
fn the_cameras_of_a_witness_leave_the_counted_cells_blind() {
    let grid = "4 5\n0 0 3 0 0\n1 6 0 0 0\n0 0 0 2 0\n0 4 0 0 6\n";
    let line = &each(&Spec::bundled("surveillance").unwrap(), grid, None, |answer| answer.json())[0];
    let record: Value = serde_json::from_str(line).unwrap();
    let (board, walls) = (&record["witness"]["board"], cells_with(&record["witness"]["board"], '6'));
    let mut blind = cells_with(board, '0');
    for camera in list(&record["witness"]["pieces"]) {
        for heading in list(&camera["emits"]) {
            let sight = std::iter::successors(Some(place(camera)), |&at| Some(ahead(at, heading))).take(5);
            sight.take_while(|at| !walls.contains(at)).for_each(|at| _ = blind.remove(&at));
        }
    }
    assert_eq!(json!(blind.len()), record["answer"]);
    assert_eq!(blind, cells_with(&record["witness"]["counted"], '1'));
}

#[test]
fn a_count_comes_with_one_of_its_solutions() {
    let record = &records("queens")[0];
    let queens: Vec<_> = list(&record["witness"]["pieces"]).iter().map(place).collect();
    assert_eq!(queens.len(), list(&record["witness"]["board"]).len());
    for line in [|(row, _)| row, |(_, col)| col, |(row, col)| row + col, |(row, col)| row - col] {
        assert_eq!(queens.iter().copied().map(line).collect::<BTreeSet<i64>>().len(), queens.len());
    }
}

fn every_form(answer: &Answer) -> Result<String> {
    let (picture, svg) = (answer.picture()?, answer.svg()?);
    let record: Value = serde_json::from_str(&answer.json()?).unwrap();
    assert!(picture.starts_with(answer.goal()) && record["goal"] == answer.goal());
    assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN"));
    Ok(picture)
}

#[test]
fn random_specs_are_drawn() {
    let mut options = Options::default();
    (options.witness, options.max_solutions) = (true, Some(2));
    let is_drawn = |&seed: &u64| {
        let (spec, grid) = random::case(seed);
        parse(&spec).run(grid.as_str(), &options, |answer| every_form(answer).map(drop)).is_ok()
    };
    assert!(seeds(300).filter(is_drawn).count() > seeds(300).count() / 2);
}

#[test]
fn glyphs_come_from_the_tables() {
    let spec = "input { grid of chars }
        cells {
          '.' floor: pass;  '#' wall: block;  'o' pit: absorb
          'a' rising: { right <-> up; left <-> down };  'b' falling: { right <-> down; left <-> up }
          'c' fork: { left, right -> up, down };  'd' shield: { up <-> down }
          'e' lamp: emit right;  'f' corner: emit up, left
        }
        goal dark: count(floor and not lit)";
    insta::assert_snapshot!(pictures(spec, &rows(".a.b..d. e.....c. ea.o..f# ...#..d.")));
}

#[test]
fn routes_show_their_direction_and_their_ends() {
    let spec = "input { grid of chars }
        cells { '.' floor: pass; '#' wall: block; '1'..'9' toll: pass cost value; '!' mount: choose pass | slash price 1 }
        start at (3, 0) heading right; finish at (0, 4)
        goal mirrors: minimize price where finishes";
    insta::assert_snapshot!(pictures(spec, &rows("#..3. !#... .5!!#")));
}

#[test]
fn a_board_with_no_solution_is_drawn_as_read() {
    let spec = Spec::bundled("beaming-with-joy").unwrap();
    let picture = &each(&spec, "1\n1 3\n-.|\n", None, |answer| answer.picture())[0];
    assert_eq!(picture.lines().take(3).collect::<Vec<_>>(), ["aim: no solution", "   1  2  3", "1  -  ·  |"]);
}

#[test]
fn wide_characters_stay_in_their_columns() {
    let spec = "input { grid of chars } ; cells { '.' floor: pass; '벽' wall: block; '문' door: pass; 'x' mark: pass }
        start at first door heading right; goal seen: count(mark and visited)";
    insta::assert_snapshot!(pictures(spec, &rows("문.x벽 .문.x")));
}

const BEAM: &str = "input { grid of chars } ; cells { '.' floor: pass; '#' wall: block; 'L' lamp: emit all }
    goal glow: count(lit)";

/// A board of floor with a wall on its diagonal and a lamp near its middle.
fn large(height: usize, width: usize) -> String {
    let cell = |row, col| match (row, col) {
        _ if (row, col) == (height / 3, width / 2) => 'L',
        _ if row == col => '#',
        _ => '.',
    };
    (0..height).flat_map(|row| (0..width).map(move |col| cell(row, col)).chain(['\n'])).collect()
}

#[test]
fn a_board_of_any_shape_fits() {
    for (height, width) in [(1, 1), (30, 100), (700, 700), (1, 5000), (5000, 1)] {
        let (spec, grid) = (parse(BEAM), large(height, width));
        let picture = &each(&spec, &grid, None, every_form)[0];
        assert!(picture.lines().count() <= 60 && picture.lines().all(|line| line.chars().count() <= 120), "{picture}");
        assert!(each(&spec, &grid, None, |answer| answer.svg())[0].len() < 200_000);
    }
    insta::assert_snapshot!(pictures(BEAM, &large(60, 400)));
}

#[test]
fn a_window_picks_a_region() {
    let ran = puzzler(
        &["run", "air-conditioner", "--bare", "--show", "--window", "2..3,3..99"],
        "0 0 0 0\n9 0 4 0\n0 0 0 0\n",
    );
    insta::assert_snapshot!(ran.stdout);
    assert_eq!(puzzler(&["run", "lamp", "--window", "3..2,1..1"], "").status, 2);
}

#[test]
fn users_text_stays_text() {
    let spec = "puzzle \"<script>&\u{1b}[2J\u{ffff}\"\ninput { grid of words }
        cells { '.' floor: pass; '<i>\u{7}' tag: pass } ; goal tags: count(tag)";
    let form = |answer: &Answer| Ok(answer.svg()? + &answer.picture()?.replace("<i>", ""));
    let drawn = &each(&parse(spec), ". <i>\u{7}\n", None, form)[0];
    assert!(drawn.contains("&lt;script&gt;&amp;␛[2J") && drawn.contains(">&lt;i&gt;␇</text>"));
    assert!(!drawn.contains(['\u{1b}', '\u{7}', '\u{ffff}']) && !drawn.contains("<script") && !drawn.contains("<i>"));
}

#[test]
fn a_number_too_large_for_a_double_is_a_string() {
    let spec = parse(
        "input { grid of chars } ; cells { '.' floor: pass } ; goal a: 9007199254740991; goal b: 9007199254740992",
    );
    let answer = |line: &String| serde_json::from_str::<Value>(line).unwrap()["answer"].take();
    let answers: Vec<Value> = each(&spec, ".", None, |answer| answer.json()).iter().map(answer).collect();
    assert_eq!(answers, [json!(9_007_199_254_740_991_u64), json!("9007199254740992")]);
}

/// `PUZZLER_UPDATE_PICTURES=1 cargo test --test render` draws them anew.
#[test]
fn the_pictures_in_the_docs_are_current() {
    for name in ["air-conditioner", "mirror-install", "surveillance"] {
        let drawn = each(&Spec::bundled(name).unwrap(), &small_grid(name), Some("reference"), |answer| answer.svg());
        let path = Path::new(ROOT).join(format!("docs/pictures/{name}.svg"));
        if std::env::var_os("PUZZLER_UPDATE_PICTURES").is_some() {
            fs::write(&path, &drawn[0]).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap().lines().eq(drawn[0].lines());
        assert!(is_current, "{} is out of date; set PUZZLER_UPDATE_PICTURES=1 to draw it anew", path.display());
    }
}
