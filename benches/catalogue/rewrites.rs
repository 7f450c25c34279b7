//! Other ways to write the bundled specs, which mean the same and so should take the same time.
//!
//! The benchmark times them. `tests/plans.rs` checks that they keep their answers and their methods.

/// A bundled spec, written another way.
pub struct Rewrite {
    pub name: &'static str,
    pub text: String,
    /// The method that should answer it, where that is not the bundled spec's own.
    pub method: Option<&'static str>,
    /// The last cell with the first symbol gets the second.
    redraw: Option<[u8; 2]>,
}

impl Rewrite {
    /// An input of the bundled spec, as this one reads it.
    pub fn input_from(&self, mut input: Vec<u8>) -> Vec<u8> {
        if let Some([old, new]) = self.redraw {
            input.iter_mut().rfind(|byte| **byte == old).into_iter().for_each(|byte| *byte = new);
        }
        input
    }
}

/// A change to one line of a goal or a `require`.
type LineEdit = fn(&str) -> Option<String>;

/// These apply to every spec that has what they change. Each spec has something that one of them changes.
const GENERAL: &[(&str, LineEdit)] = &[
    ("a finite distance", |line| Some(line.replace("where finishes", "where distance < infinite"))),
    ("some routes", |line| Some(line.replace("where finishes", "where not (routes == 0)"))),
    ("a condition that always holds", |line| Some(line.replace(" where ", " where rows > 0 and "))),
    ("a factor from the header", |line| Some(line.replace("minimize ", "minimize (rows + 1 - rows) * "))),
    ("a sum for a count", |line| {
        edit_call(line, "count", |a, b| Some(format!("sum({a}: if {} then 1 else 0)", b.unwrap_or("true"))))
    }),
    ("a count for `no`", |line| edit_call(line, "no", |a, b| Some(format!("(count(({a}) and ({})) == 0)", b?)))),
    ("a complement", |line| edit_call(line, "all", |a, b| Some(format!("no({a}: not ({}))", b?)))),
    ("two counts for `all`", |line| edit_call(line, "all", |a, b| Some(format!("(count({a}: {}) == count({a}))", b?)))),
    ("the objective in a hole", objective_in_hole),
    ("one more hole", one_more_hole),
];

/// A spec, a name, pairs of old and new text, and the method if it changes.
type SpecEdit = (&'static str, &'static str, &'static [(&'static str, &'static str)], Option<&'static str>);

const MOUNT: &str = "choose pass | slash price 1 | backslash price 1";
const REGISTER: &str = "register broken: 0..k";
const BREAK: &str = "pass if broken < k then broken += 1";

const PARTICULAR: &[SpecEdit] = &[
    (
        "mirror-install",
        "`place` for `choose`",
        &[(MOUNT, "pass"), ("expect", "place any slash price 1 | backslash price 1 on mount\nexpect")],
        None,
    ),
    (
        "laser-phones",
        "`place` for `choose`",
        &[(MOUNT, "pass"), ("expect", "place any slash price 1 | backslash price 1 on floor\nexpect")],
        None,
    ),
    (
        "chamber-of-secrets",
        "`place` for `choose`",
        &[
            ("choose pass | magic price 1", "pass"),
            ("start at", "place any magic on column\nstart at"),
            ("minimize price", "minimize count(magic)"),
        ],
        None,
    ),
    ("lamp", "a count for `place 1`", &[("place 1", "require count(lamp) == 1\nplace any")], None),
    (
        "lamp",
        "`choose` for `place`",
        &[("floor: pass", "floor: choose pass | lamp"), ("place 1 lamp on floor", "require count(lamp) == 1")],
        None,
    ),
    (
        "light-up",
        "`choose` for `place`",
        &[("white:     pass", "white: choose pass | bulb"), ("place any bulb on white", "")],
        None,
    ),
    (
        "fire-net",
        "`choose` for `place`",
        &[("street: pass", "street: choose pass | blockhouse"), ("place any blockhouse on street", "")],
        None,
    ),
    (
        "surveillance",
        "the cells that are seen",
        &[("minimize count(floor and not lit)", "minimize count(floor) - count(floor and lit)")],
        None,
    ),
    (
        "wall-breaker",
        "a budget for a register",
        &[
            (REGISTER, "piece hole = pass"),
            (BREAK, "block"),
            (
                "goal length: distance + 1",
                "place any hole on wall\ngoal length: minimize distance + 1 where count(hole) <= k",
            ),
        ],
        Some("route-openings"),
    ),
    (
        "wall-breaker",
        "a price for a register",
        &[
            (REGISTER, ""),
            (BREAK, "choose block | pass price 1"),
            ("goal length: distance + 1", "goal length: minimize distance + 1 where price <= k"),
        ],
        Some("route-openings"),
    ),
];

/// Every rewrite of a bundled spec.
pub fn of(spec: &str, text: &str) -> Vec<Rewrite> {
    let plain = |name, text| Rewrite { name, text, method: None, redraw: None };
    let general = GENERAL.iter().map(|&(name, edit)| plain(name, edit_lines(text, edit)));
    let mut rewrites: Vec<Rewrite> = general.filter(|rewrite| rewrite.text != edit_lines(text, |_| None)).collect();
    rewrites.extend(require_for_where(text).map(|text| plain("`require` for `where`", text)));
    rewrites.extend(where_for_require(text).map(|text| plain("`where` for `require`", text)));
    for &(_, name, edits, method) in PARTICULAR.iter().filter(|edit| edit.0 == spec) {
        rewrites.push(Rewrite { method, ..plain(name, replaced(text, edits)) });
    }
    if spec == "mirror-install" {
        let edits = [
            ("'#' door:  pass", "'#' source: emit all; 'T' target: pass"),
            ("expect count(door) == 2", ""),
            ("start at first door heading all", ""),
            ("finish at last door", ""),
            ("where finishes", "where all(target: lit)"),
            ("limit finishes", ""),
        ];
        rewrites.push(Rewrite { redraw: Some(*b"#T"), ..plain("light for a traveller", replaced(text, &edits)) });
    }
    rewrites
}

pub fn replaced(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the spec no longer holds `{old}`");
        text.replace(old, new)
    })
}

/// Edits the goals and the `require`s, each with its indented lines joined on. Comments are dropped.
fn edit_lines(text: &str, edit: LineEdit) -> String {
    let bare: Vec<&str> = text.lines().map(|line| line.split("  # ").next().unwrap_or(line)).collect();
    let joined = ["prints", "else", "where"]
        .iter()
        .fold(bare.join("\n"), |text, word| text.replace(&format!("\n  {word} "), &format!(" {word} ")));
    let edited = |line: &str| (line.starts_with("goal ") || line.starts_with("require ")).then(|| edit(line)).flatten();
    joined.lines().map(|line| edited(line).unwrap_or(line.to_owned()) + "\n").collect()
}

/// Rewrites the first call of a function, given its A and its B. Groups and lines of sight are left alone.
fn edit_call(line: &str, function: &str, edit: fn(&str, Option<&str>) -> Option<String>) -> Option<String> {
    let (before, rest) = line.split_once(&format!(" {function}("))?;
    let (mut depth, mut colon) = (0, None);
    let (end, _) = rest.char_indices().find(|&(at, character)| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        colon = colon.or((character == ':' && depth == 0).then_some(at));
        depth < 0
    })?;
    let (a, b) = colon.map_or((&rest[..end], None), |colon| (&rest[..colon], Some(rest[colon + 1..end].trim())));
    (!a.starts_with("each ") && !a.starts_with("along ")).then_some(())?;
    Some(format!("{before} {}{}", edit(a, b)?, &rest[end + 1..]))
}

/// Splits a goal's line before the first of some words.
fn split_before<'a>(line: &'a str, words: &[&str]) -> (&'a str, &'a str) {
    line.split_at(words.iter().filter_map(|word| line.find(word)).min().unwrap_or(line.len()))
}

/// Prints the objective's own value for `{answer}`, which takes the winning configuration.
fn objective_in_hole(line: &str) -> Option<String> {
    let (head, fallback) = split_before(line, &[" else "]);
    let (_, sought) = head.split_once("imize ").filter(|_| !line.contains(" prints ") && !line.contains(" then "))?;
    Some(format!("{head} prints \"{{{}}}\"{fallback}", split_before(sought, &[" where "]).0))
}

/// Ends the template with a hole that prints nothing, but has to be filled from the solution.
fn one_more_hole(line: &str) -> Option<String> {
    const HOLE: &str = "{if price < 0 then '?' else ' '}";
    (line.starts_with("goal ") && !line.ends_with(':') && !line.contains("count solutions")).then_some(())?;
    if let Some((head, rest)) = line.split_once(" prints \"") {
        let (template, fallback) = rest.split_once('"')?;
        return Some(format!("{head} prints \"{template}{HOLE}\"{fallback}"));
    }
    let (head, fallback) = split_before(line, if line.contains(" then ") { &[] } else { &[" else "] });
    let shown = if head.contains(": find") { "{board}" } else { "{answer}" };
    Some(format!("{head} prints \"{shown}{HOLE}\"{fallback}"))
}

fn require_for_where(text: &str) -> Option<String> {
    let moved = edit_lines(text, |line| {
        let (head, rest) = line.split_once(" where ").filter(|_| !line.contains(" with "))?;
        let (condition, output) = split_before(rest, &[" prints ", " else "]);
        Some(format!("require {condition}\n{head}{output}"))
    });
    (text.matches("\ngoal ").count() == 1 && moved != edit_lines(text, |_| None)).then_some(moved)
}

/// Moves the first `require` to the goal, if that is the only one and a plain `find`.
fn where_for_require(text: &str) -> Option<String> {
    let text = edit_lines(text, |_| None);
    let (before, rest) = text.split_once("\nrequire ").filter(|_| text.matches("\ngoal ").count() == 1)?;
    let (condition, after) = rest.split_once('\n').filter(|(_, after)| !after.contains(" where "))?;
    let (between, end) = after.split_once(": find")?;
    Some(format!("{before}\n{between}: find where {condition}{end}"))
}
