//! Bundled specs with a few random edits. These lie on both sides of the facts that license the
//! special methods, where specs from the whole grammar seldom fall.

use fastrand::Rng;
use puzzler::Spec;

/// Some text, and what may take its place.
const EDITS: &[(&str, &[&str])] = &[
    (
        "pass",
        &[
            "absorb",
            "block",
            "slash",
            "pass cost 2",
            "pass cost 0",
            "pass price 1",
            "{ back }",
            "{ all }",
            "pass if row != 2",
        ],
    ),
    ("block", &["absorb", "pass", "backslash", "pass cost 3", "{ left, right -> up, down }"]),
    (
        " slash",
        &[" backslash", " block", " { right <-> up }", " { right <-> up; left, down -> absorb }", " { turn left }"],
    ),
    ("price 1", &["price 2", "price 0", "price -1", "price col"]),
    ("cost 1000", &["cost 1", "cost 0", "cost 2"]),
    ("cost 1;", &["cost 0;", "cost 3;"]),
    ("cost value", &["cost value % 3", "cost 1", "cost value + row"]),
    ("heading all", &["heading right", "heading up, down", "heading any of all"]),
    ("heading right", &["heading all", "heading down", "heading any of left, down"]),
    ("heading up", &["heading all", "heading left", "heading any of all"]),
    ("start at ", &["start at any ", "start at (rows, 1), ", "start at rim and col == 0, "]),
    ("finish at ", &["finish at rim, ", "finish at (1, cols), ", "finish at (rows + 1, 1) #", "# "]),
    ("turn left, ", &["", "back, turn left, "]),
    ("pivot left, ", &["", "turn left, "]),
    ("pivot right", &["pivot left", "turn right", "back"]),
    ("moves { all }", &["moves { right, down }", "moves { all cost 2 }", "moves { up, down cost 2; left, right }"]),
    ("+= 1", &["+= 2", "= 1", "-= 1"]),
    ("emit all", &["emit up, left", "block emit all", "slash emit all"]),
    (">=", &[">", "==", "<="]),
    (" < ", &[" <= ", " != "]),
    ("least = 4; most = 10", &["least = 2; most = 3", "least = 2; most = 2", "least = 0; most = 5"]),
    ("minimize", &["maximize"]),
    ("maximize", &["minimize"]),
    ("place 1", &["place 2", "place 0"]),
    ("cells {", &["headings 8\ncells {", "cells {\n  rim: block\n"]),
    ("rim:", &["# "]),
    ("visited", &["on best route", "not visited", "visited and col > 1"]),
    ("lit", &["hit", "lit and row > 1"]),
    ("loops", &["finishes", "distance > 6"]),
    ("distance", &["routes", "count(visited)", "count(on best route)", "finish.col + 10 * start.row"]),
    (
        "goal ",
        &[
            "goal few with place 1 block on row == 2: minimize distance\ngoal ",
            "goal most with place 2 pass on col == 2: minimize distance\ngoal ",
            "goal open with place any pass on block: minimize count(block) where no(block: right.block)\ngoal ",
        ],
    ),
];

/// A spec and a grid for it, unless the edits leave no valid spec.
pub fn case(seed: u64) -> Option<(String, String)> {
    let mut rng = Rng::with_seed(seed);
    // Which of several equally good boards or routes is printed is left open. A random board of things is too much to enumerate.
    let left_out = ["find", "filled", "{route}", "\naction "];
    let specs = Spec::catalogue().filter(|(_, text)| !left_out.iter().any(|word| text.contains(word)));
    let (name, text) = rng.choice(specs.collect::<Vec<_>>())?;
    let is_kept = |line: &&str| !["#", "input", "expect", "limit"].iter().any(|word| line.starts_with(word));
    let mut text: String = text.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect();
    // The header that gave the side of a square board is gone.
    text = text.replace("(n, n)", "(rows, cols)");
    text += &format!("input {{ grid of chars }}\nk = {}\n", rng.u8(..4));
    for _ in 0..rng.u8(..3) {
        let sites =
            EDITS.iter().flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at..at + old.len(), new)));
        let (site, new) = rng.choice(sites.collect::<Vec<_>>())?;
        text.replace_range(site, rng.choice(*new)?);
    }
    Spec::parse(name, &text).ok()?;

    let sample =
        std::fs::read_to_string(format!("{}/tests/grids/{name}/small.txt", env!("CARGO_MANIFEST_DIR"))).ok()?;
    let lengths = sample.lines().map(|line| line.len());
    let rows = sample.lines().filter(|line| Some(line.len()) == lengths.clone().max());
    let mut symbols: Vec<char> = rows.flat_map(str::chars).filter(|letter| *letter != ' ').collect();
    symbols.extend(text.contains("'P'").then_some('P'));
    let cells = match () {
        () if text.contains("choose") => 7,
        () if text.contains("place any") || text.contains("place 2") => 10,
        () if text.contains("place 1") || text.contains("any") => 64,
        () => 400,
    };
    let rows = rng.usize(1..=usize::isqrt(cells) + 1);
    let cols = rng.usize(cells / rows / 2..=cells / rows).max(1);
    let mut board: Vec<char> = (0..rows * cols).filter_map(|_| rng.choice(&symbols).copied()).collect();
    // A symbol that the sample has once or twice is likely to be a start or a finish.
    for &symbol in symbols.iter().filter(|&symbol| symbols.iter().filter(|other| *other == symbol).count() <= 2) {
        let at = rng.usize(..board.len());
        board[at] = symbol;
    }
    Some((text, board.chunks(cols).flat_map(|row| row.iter().chain(&['\n'])).collect()))
}
