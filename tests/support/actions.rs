//! Random specs with things and actions, on boards small enough to enumerate.
//!
//! Half are rules made up from the whole grammar. The others are familiar rules with a few changes, since
//! each pruning needs conditions that rules made up at random seldom meet.

use fastrand::Rng;

const GROUND: &str = "'.' floor: pass; '#' wall: block; 'o' target: pass; 'O' hole: absorb";

pub fn case(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    match seed % 6 {
        0 | 1 => familiar(rng),
        2 => made_up(rng, false),
        3 => slabs(rng),
        _ => made_up(rng, true),
    }
}

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

/// One of the options in one case out of `odds`, and otherwise nothing.
fn seldom<'a>(rng: &mut Rng, odds: usize, options: &[&'a str]) -> &'a str {
    if rng.usize(..odds) == 0 { pick(rng, options) } else { "" }
}

/// A board of some ground, with each of `items` written over a cell of its own.
fn board(rng: &mut Rng, [rows, cols]: [usize; 2], ground: &str, items: &str) -> String {
    let mut cells: Vec<char> = items.chars().take(rows * cols).collect();
    cells.resize_with(rows * cols, || rng.choice(ground.as_bytes()).map_or('.', |&byte| byte.into()));
    rng.shuffle(&mut cells);
    cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect()
}

/// Each measure, in a goal of its own. A route is left open, so only its replay is asked for.
fn goals(rng: &mut Rng, number: &str) -> String {
    let mut goals = "goal d: distance; goal f: finishes; goal p: distance prints \"{size(route) * 0}\"\n".to_owned();
    let (highest, finally) = (format!("lowest({number})"), format!("finally({number} * 0)"));
    for question in ["states", "loops", "routes", "best routes", "length", &highest, &finally] {
        if rng.usize(..4) == 0 {
            goals += &format!("goal g{}: {question}\n", goals.len());
        }
    }
    goals
}

fn familiar(rng: &mut Rng) -> (String, String) {
    const EXTRA: &[&str] = &[
        "box player empty -> empty box player",
        "player box box empty -> empty player box box",
        "player box -> box player cost 2",
        "player wall empty -> empty wall player",
        "player empty+ wall -> empty+ player wall cost 0",
        "player box empty+ (not empty) -> player empty+ box (not empty)",
        "player box target -> empty player empty cost 3",
        "player empty -> empty player heading down cost 0",
        "player _ / _ empty -> _ _ / _ player cost 0",
        "player empty -> player box if fuel < 1 then fuel += 1",
        "player (box) empty -> empty (box) player if count(box: target) > 0",
        "player coin -> player _",
        "player (not coin and empty) -> empty player cost 0",
        "box empty -> empty box heading left",
        "box empty+ box -> empty+ box box",
    ];
    const FINISHES: &[&str] = &[
        "all(target: box)",
        "count(box: target) >= 1",
        "all(box: target) and any(player: row == 1)",
        "no(box: col == 2) and no(coin)",
        "sum(box: row) <= count(box)",
        "connected(box) and any(box: target)",
    ];
    let mut spec = format!(
        "input {{ grid of chars }}; thing player, box; mark coin; register fuel: 0..1
        cells {{ {GROUND}; '@' floor: holds player; '$' floor: holds box; '*' target: holds box; 'c' floor: holds coin{} }}
        action walk: player empty -> empty player cost {}
        action push: player box empty -> empty player box{}\n",
        seldom(rng, 4, &["; rim: wrap", "; rim: wrap", "; rim: absorb"]),
        pick(rng, &["0", "0", "1", "2"]),
        seldom(rng, 4, &[" cost row", " cost 0", " heading right, down, up", " if not coin"]),
    );
    for _ in 0..rng.usize(..3) {
        spec += &format!("action: {}\n", pick(rng, EXTRA));
    }
    spec += &format!("finish if {}\n", if rng.bool() { "all(box: target)" } else { pick(rng, FINISHES) });
    let items = pick(rng, &["@$o", "@$$oo", "@$*o", "@$*oc", "@$$ooo", "@$**o", "@$oO", "@@$o"]);
    let size = [rng.usize(3..=4), rng.usize(3..=if items.len() > 4 { 4 } else { 5 })];
    (spec + &goals(rng, "sum(box: col)"), board(rng, size, ".........#", items))
}

fn slabs(rng: &mut Rng) -> (String, String) {
    const RULES: &[&str] = &[
        "slab empty -> empty slab",
        "slab[x] slab[x] empty+ -> empty+ slab slab",
        "slab _ -> _ slab cost col",
        "slab[x] empty -> empty slab[(x + 1) % 2]",
        "slab slab _ -> _ slab slab",
        "slab slab -> slab empty",
        "slab _ / _ _ -> _ _ / _ slab",
        "every slab _ -> _ slab",
        "repeat 3 every slab empty -> empty slab",
    ];
    let rim = seldom(rng, 3, &["; rim: absorb", "; rim: wrap"]);
    let mut spec = format!(
        "input {{ grid of chars }}; thing slab; cells {{ {GROUND}; 'A'..'C' floor: holds joined slab[value]{rim} }}\n"
    );
    for _ in 0..rng.usize(1..=2) {
        spec += &format!("action: {}\n", pick(rng, RULES));
    }
    spec += pick(
        rng,
        &["finish if any(slab[1]: col == cols)\n", "finish if no(slab: row == 1)\n", "finish if count(slab) < 3\n", ""],
    );
    let shapes = ["AAB.\n..B.\n.C..\n", "AA..\nA.#.\n.BB.\n", "AAA.\n.B.O\n.B..\n", ".A.\n.AB\nC.B\n", "AA.A\n....\n"];
    (spec + &goals(rng, "sum(slab: row)"), pick(rng, &shapes).to_owned())
}

const TESTS: &[&str] = &[
    "empty",
    "empty",
    "empty",
    "_",
    "floor",
    "wall",
    "(a)",
    "(not b)",
    "(m)",
    "(rim or a)",
    "(row > 1)",
    "(a.value < 2)",
];
const CONDITIONS: &[&str] = &[
    "col != 2",
    "not m",
    "right.empty",
    "not back.b",
    "count(adjacent: a or b) < 2",
    "any(along straight: either)",
    "not lit",
    "r < 2",
    "sum(a: abs(row - outer.row)) < 2",
    "steps(b) > 1",
    "heading != up",
    "not m[1]",
    "min(a: col) < col",
];

fn rule(rng: &mut Rng, has_values: bool, may_cost: bool) -> String {
    let (mut left, mut right, mut bound) = (Vec::new(), Vec::new(), "1");
    for index in 0..rng.usize(1..=3) {
        let name = if index == 0 && rng.usize(..8) > 0 || rng.usize(..4) == 0 {
            pick(rng, &["a", "a", "b", "either", "m"])
        } else {
            ""
        };
        let binds = has_values && !name.is_empty() && rng.usize(..3) == 0;
        left.push(if name.is_empty() {
            pick(rng, TESTS).to_owned()
        } else {
            format!("{name}{}", if binds { "[x]" } else { "" })
        });
        bound = if binds { "x" } else { bound };
        right.push(match name {
            _ if rng.usize(..12) == 0 => pick(rng, &["_", "_", "b", "m"]).to_owned(),
            "" => "_".to_owned(),
            _ if has_values && rng.usize(..4) == 0 => format!("{name}[({bound} + col) % 2]"),
            _ => name.to_owned(),
        });
    }
    rng.shuffle(&mut right);
    match rng.usize(..8) {
        0 | 1 => {
            let run = pick(rng, &["empty+", "empty*", "(a)*", "_+", "(a.value != BOUND)+"]).replace("BOUND", bound);
            left.insert(rng.usize(..=left.len()), run);
            right.insert(rng.usize(..=right.len()), "_*".to_owned());
        }
        2 if left.len() > 1 => {
            let at = rng.usize(1..left.len());
            left.insert(at, "/".to_owned());
            right.insert(at, "/".to_owned());
        }
        _ => {}
    }
    let headings = seldom(rng, 5, &[" heading left, up", " heading all", " heading back"]);
    let condition = if rng.usize(..4) == 0 { format!(" if {}", pick(rng, CONDITIONS)) } else { String::new() };
    let cost = if may_cost { pick(rng, &[" cost 0", " cost 2", " cost row", " cost 1", " cost count(b)"]) } else { "" };
    let updates = seldom(rng, 8, &[" then r += 1", " then r = col - 1", " then r -= 1"]);
    format!("{} -> {}{headings}{condition}{cost}{updates}", left.join(" "), right.join(" "))
}

fn rules(rng: &mut Rng, has_values: bool) -> String {
    let may_cost = rng.usize(..3) == 0;
    (0..rng.usize(1..=2)).map(|_| rule(rng, has_values, may_cost)).collect::<Vec<_>>().join(" | ")
}

fn step(rng: &mut Rng, has_values: bool) -> String {
    match rng.usize(..9) {
        0 | 1 => rules(rng, has_values),
        2 => format!("repeat every {}", rules(rng, has_values)),
        3 => format!("repeat {} every {}", pick(rng, &["2", "40"]), rules(rng, has_values)),
        4 => format!("repeat 2 {}", rule(rng, has_values, false)),
        5 => format!("repeat every {0} empty -> empty {0}", pick(rng, &["a", "either"])),
        6 => format!("if {}", pick(rng, &["count(a) > 0", "no(a: m)", "r < 2", "heading != left"])),
        _ => format!("every {}", rules(rng, has_values)),
    }
}

fn made_up(rng: &mut Rng, has_steps: bool) -> (String, String) {
    let has_values = rng.bool();
    let mut spec = format!(
        "input {{ grid of chars }}; thing a{}; thing b{}; mark m; either = a or b; register r: 0..2{}
        cells {{ {GROUND}; 'a' floor: holds a; '1' floor: holds a[value]; 'b' floor: holds b; 'm' floor: holds m
          '>' lamp: emit right{} }}\n{}",
        seldom(rng, 5, &[" = block", " = slash"]),
        seldom(rng, 8, &[" = emit down"]),
        seldom(rng, 4, &[" = 1"]),
        seldom(rng, 3, &["; rim: wrap", "; rim: absorb"]),
        seldom(rng, 8, &["headings 8\n"]),
    );
    for _ in 0..rng.usize(1..=2) {
        let steps: Vec<String> = match has_steps {
            true => (0..rng.usize(1..=3)).map(|_| step(rng, has_values)).collect(),
            false => vec![rules(rng, has_values)],
        };
        spec +=
            &format!("action{} {{ {} }}\n", seldom(rng, 4, &[" heading right", " heading up, left"]), steps.join("; "));
    }
    let finish = pick(
        rng,
        &[
            "no(a: row == 1)",
            "any(a: col == cols) and r < 2",
            "count(either) != 2",
            "all(m: a)",
            "any(b: lit)",
            "no(m)",
        ],
    );
    spec += &match rng.usize(..if has_steps { 7 } else { 3 }) {
        0 => String::new(),
        3 => format!("finish after {}\n", rng.usize(..4)),
        4 => format!("follow right, down, left\nfinish after 3 if {finish}\n"),
        5 => format!("follow up, right\nfinish if {finish}\n"),
        _ => format!("finish if {finish}\n"),
    };
    let (size, items) =
        ([rng.usize(1..=2), rng.usize(2..=3)], pick(rng, &["a", "ab", "a1", "am", "abm", "1am>", "aab"]));
    let size = if spec.len() % 2 == 0 { size } else { [size[1], size[0]] };
    (spec + &goals(rng, "count(a) + r"), board(rng, size, "........#O", items))
}
