//! `judge` against enumeration: it accepts just what some best solution prints, with any cheapest route.

mod scratch;
mod support;

use std::collections::BTreeSet;

use puzzler::Options;
use scratch::Scratch;
use support::parse;

/// The outputs that `judge` accepts. `test` puts them all to it in one process.
fn accepted(spec: &str, grid: &str, outputs: &BTreeSet<String>, options: &[&str]) -> BTreeSet<String> {
    let mut files = vec![("spec.puz".to_owned(), spec)];
    for (number, output) in outputs.iter().enumerate() {
        files.extend([(format!("{number}.in"), grid), (format!("{number}.out"), output.as_str())]);
    }
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    let ran = Scratch::with(&files).puzzler(&[&["test", "spec.puz", "."], options].concat());
    assert!(ran.status <= 1, "{spec}\n{ran:?}");
    let passed: Vec<usize> =
        ran.stdout.lines().filter_map(|line| line.strip_prefix("ok ")?.trim().parse().ok()).collect();
    (0..).zip(outputs).filter(|(number, _)| passed.contains(number)).map(|(_, output)| output.clone()).collect()
}

/// Holds `judge` to every configuration of some rules, and to slips of one character.
fn agrees_with_enumeration(rules: &str, grid: &str, objective: &str, condition: &str, template: &str) {
    let listing = parse(&format!("{rules}\ngoal g: find all prints \"{{{condition}}}@{{{objective}}}@{template}@\""));
    let (mut options, mut printed) = (Options::default(), Vec::new());
    options.method = Some("reference".into());
    let listed = listing.run(grid, &options, |answer| {
        if let [holds, score, text, ..] = answer.text().split('@').collect::<Vec<_>>()[..] {
            printed.push((score.parse::<i64>().ok().filter(|_| holds == "yes"), text.trim_end().to_owned() + "\n"));
        }
        Ok(())
    });
    listed.unwrap();
    let best = printed.iter().filter_map(|(score, _)| *score).min();
    let right: BTreeSet<String> =
        printed.iter().filter(|(score, _)| *score == best).map(|(_, text)| text.clone()).collect();
    assert!(best.is_some() && right.len() > 1, "{template}: {right:?}");

    let mut random = fastrand::Rng::with_seed(1);
    let mut outputs: BTreeSet<String> = random.choose_multiple(right.iter().cloned(), 8).into_iter().collect();
    outputs.extend(random.choose_multiple(printed.into_iter().map(|(_, text)| text), 16));
    for text in outputs.clone().iter().take(8) {
        let mut letters: Vec<char> = text.chars().collect();
        let [one, other] = [(); 2].map(|()| random.usize(..letters.len()));
        if !letters[one].is_whitespace() && !letters[other].is_whitespace() {
            letters[one] = letters[other];
        }
        outputs.insert(letters.into_iter().collect());
    }
    let spec = format!("{rules}\ngoal g: minimize {objective} where {condition} prints \"{template}\"");
    assert_eq!(accepted(&spec, grid, &outputs, &[]), &outputs & &right, "{spec}");
}

const FLOOR: &str = "input { grid of chars }\ncells { '.' floor: pass; '#' wall: block; '1'..'3' clue: pass }";

#[test]
fn holes_of_every_type_are_judged_by_meaning() {
    let rules = format!(
        "{FLOOR}\nspell up '^', right '>', down 'v', left '<'\npiece star = pass shown '*'\nplace 2 star on not wall"
    );
    for template in [
        "{board: if star then '*' else symbol}",
        "{board: count(adjacent: star) * 7}",
        "{board: star}",
        "{board: if star then row else '.'}",
        "{board: if wall then '#' else list(adjacent and star: heading)}",
        "{board: if star then 6 / (col - 4) else if col == 1 then 'a' else 'ab'}",
        "{list(star: col)}",
        "{list(star: 11 * col)}{list(star: row)}",
        "{lines(list(star: 10 * row + col))}\\nend",
        "{list(star: symbol)} {runs(star)}",
        "{if (1, 1).star then 'y' else 'n'}{list(star and row == 9: row)}!{board}",
        "{list(row == 1: star)}",
    ] {
        agrees_with_enumeration(
            &rules,
            "1.2\n.#.\n",
            "count(star and row == 2)",
            "no(star and any(adjacent: wall) and col == 3)",
            template,
        );
    }
}

#[test]
fn boards_with_numbers_links_and_parts_are_judged_by_meaning() {
    for (choices, grid, objective, condition) in [
        ("choose n: 1..3 on floor", "..\n#.\n", "0", "distinct(n)"),
        ("choose n: 8..11 on floor", "..\n#1\n", "sum(n) % 3", "rows > 0"),
        ("choose n: 0 - 1..1 on floor; choose m: 0..1 on floor", "..\n", "sum(m)", "all(n * n == 1 or m == 1)"),
        ("piece p = shown '2'; place any p on floor; choose n: 1..2", "..\n", "count(p)", "sum(n) == 3"),
        ("choose line: link on not wall", "...\n.#.\n", "0", "all(count(line) < 2) and sum(count(line)) == 4"),
        ("choose line: link", "1.\n2.\n", "0", "connected(true: line)"),
        ("choose line: link; choose other: link", "1\n2\n.\n", "0", "sum(count(line) + count(other)) == 4"),
        ("choose n: 9..10 on floor; choose line: link", "..\n.1\n", "sum(n) % 2", "sum(count(line)) == 4"),
        ("choose room: part", "...\n...\n", "0", "all(count(same room) == 2)"),
        (
            "piece p = shown 'p'; place 1 p on floor; choose room: part on not wall",
            "..\n.#\n",
            "0",
            "count(each room) == 2",
        ),
    ] {
        agrees_with_enumeration(&format!("{FLOOR}\n{choices}"), grid, objective, condition, "{board}");
    }
    let line = "input { grid 2 by 2 of chars on one line }\ncells { '.' floor: pass }\nchoose n: 1..2";
    agrees_with_enumeration(line, "....\n", "0", "all(no(adjacent: same n))", "{board} {board: n}");
}

fn outputs<const N: usize>(texts: [&str; N]) -> BTreeSet<String> {
    texts.into_iter().map(|text| format!("{text}\n")).collect()
}

/// Asserts that of two lists of outputs, just the first is accepted.
#[track_caller]
fn tells_apart<const R: usize, const W: usize>(spec: &str, grid: &str, right: [&str; R], wrong: [&str; W]) {
    assert_eq!(accepted(spec, grid, &(&outputs(right) | &outputs(wrong)), &[]), outputs(right));
}

const MAZE: &str = "input { grid of chars }
    spell up 'U', right 'R', down 'D', left 'L'
    cells { '.' floor: pass; '#' wall: block; 'A' home: pass; 'B' target: pass; 'a'..'z' letter: pass; '~' mud: cost 3 }
    start at home;  finish at target\n";

#[test]
fn just_the_cheapest_routes_are_accepted() {
    let spec = format!("{MAZE}moves {{ all }}\ngoal g: distance prints \"{{route}}\"");
    let words = (0..4_usize.pow(4))
        .map(|code| (0..4).map(|at| ["U", "R", "D", "L"][code >> (2 * at) & 3]).collect::<String>() + "\n");
    let mut all: BTreeSet<String> = words.filter(|word| word.starts_with(['R', 'D'])).collect();
    all.extend(outputs(["", "RRD", "RRDDD", "RLRRDD"]));
    assert_eq!(accepted(&spec, "A..\n...\n~.B\n", &all, &[]), outputs(["RRDD", "RDRD", "RDDR", "DRRD", "DRDR"]));
}

#[test]
fn the_other_holes_follow_the_printed_route() {
    let goal = |template: &str| format!("{MAZE}moves {{ all }}\ngoal g: distance prints \"{template}\" else \"NO\"");
    tells_apart(
        &goal("{answer} {route} {finish.col}"),
        "B.A.B\n",
        ["2 LL 1", "2 RR 5"],
        ["2 RR 1", "4 RLRR 5", "2 R 4", "NO"],
    );
    tells_apart(&goal("{start.col}{route}"), "A.B.A\n", ["1RR", "5LL"], ["5RR"]);
    tells_apart(&goal("{size(route)}\\n{lines(route)}"), "A.\n.B\n", ["2\nR\nD", "2\nD\nR"], ["2\nRD", "1\nR\nD"]);
    tells_apart(
        &goal("{list(along route and letter: symbol)}"),
        "Aab\ncd.\n~eB\n",
        ["ab", "ad", "ade", "cd", "cde"],
        ["ce", "a", "adb"],
    );
    tells_apart(&goal("{count(along route and letter)}"), "Aa\n.B\n", ["0", "1"], ["2"]);
    let drawn = goal("{board: if any(along route and same row and same col) then '*' else symbol}");
    tells_apart(&drawn, "A.\n.B\n", ["**\n.*", "*.\n**"], ["**\n**", "*.\n.*"]);
    tells_apart(&goal("{route}"), "A#B\n", ["NO"], ["RR", ""]);
}

#[test]
fn a_route_is_replayed_through_jumps_deadlines_and_choices() {
    let jumps =
        format!("{MAZE}moves {{ all, jump (0, 2) }}\ngoal g: distance prints \"{{route}} {{list(along route: col)}}\"");
    tells_apart(&jumps, "A..B\n", ["RR 1 2 4", "UR 1 3 4"], ["RU 1 2 4", "RRR 1 2 3 4"]);
    let late = format!(
        "{MAZE}moves {{ all before (if row == 1 and col == 2 then 2 else 9) }}\ngoal g: distance prints \"{{route}}\""
    );
    tells_apart(&late, "A.\n.B\n", ["DR"], ["RD"]);
    let rules = format!(
        "{MAZE}moves {{ all }}\npiece rock = block shown 'O'\nplace 1 rock on floor\ngoal g: minimize distance"
    );
    let right = ["RD\nA.\nOB", "DR\nAO\n.B"];
    tells_apart(&format!("{rules} prints \"{{route}}\\n{{board}}\""), "A.\n.B\n", right, ["RD\nAO\n.B"]);
    tells_apart(&format!("{rules} prints \"{{route}}\""), "A.\n.B\n", ["RD", "DR"], ["RR", "RLDR"]);
}

#[test]
fn a_route_ends_where_the_next_case_begins() {
    let spec = MAZE.replace("grid of chars", "cases { grid of chars }").replace("spell", "#");
    let spec = format!("{spec}moves {{ all }}\ngoal g: distance prints \"{{route}}\"");
    let (right, wrong) =
        (["down right\nright", "RIGHT down right", "down\nright right"], ["down right", "right right down"]);
    let verdicts = accepted(&spec, "A.\n.B\n\nAB\n", &(&outputs(right) | &outputs(wrong)), &["--tokens"]);
    assert_eq!(verdicts, outputs(right));
}

const BOXES: &str = "input { grid of chars }
    spell up 'U', right 'R', down 'D', left 'L'
    thing player, box
    cells { '.' floor: pass; '@' floor: holds player; '$' floor: holds box; 'x' target: pass; '*' target: holds box }
    action walk: player empty -> empty player cost stride
    action push: player box empty -> empty player box
    finish if all(box: target)\n";

#[test]
fn the_moves_of_actions_are_replayed() {
    let grid = "@...\n..$x\n";
    let goal =
        |with: &str, template: &str| format!("{BOXES}goal g with stride = {with}: distance prints \"{template}\"");
    let lines = "walk (1, 1) down\nwalk (2, 1) right\npush (2, 2) right".replace("down", "D").replace("right", "R");
    tells_apart(
        &goal("1", "{route}"),
        grid,
        ["RDR", "DRR", &lines],
        ["RRD", "RD", "RLRDR", &lines.replace("push", "walk")],
    );
    tells_apart(&goal("0", "{route}\\n{answer}"), grid, ["RDR\n1", "RLRLDRR\n1"], ["RDR\n3", "RLRL\n0"]);
    let either = BOXES.replace("all(box: target)", "any(player: target)")
        + "goal g with stride = 1: distance prints \"{board}\"";
    tells_apart(
        &either.replace("'*' target: holds box", "'+' target: holds player"),
        "x@x\n",
        ["+.x", "x.+"],
        ["x@x", "+.+"],
    );

    let two = BOXES.replace("all(box: target)", "all(player: row == 2)")
        + "goal g with stride = 1: distance prints \"{route}\"";
    let right = ["walk (1, 1) D\nwalk (1, 2) D", "walk (1, 2) D\nwalk (1, 1) D"];
    tells_apart(&two, "@@\n..\n", right, ["DD", "walk (1, 1) D\nwalk (1, 1) D"]);
}

#[test]
fn a_wrong_output_is_told_why() {
    let maze = format!("{MAZE}moves {{ all }}\ngoal g: distance prints \"{{route}}\" else \"NO\"");
    let latin = format!("{FLOOR}\nchoose n: 1..2\ngoal g: find where all(no(adjacent: same n))");
    let links = format!("{FLOOR}\nchoose line: link\ngoal g: find where connected(true: line)");
    let stars =
        format!("{FLOOR}\nplace 1 block on floor\ngoal g: find prints \"{{board: if block then '*' else '.'}}\"");
    let boxes = format!("{BOXES}goal g with stride = 1: distance prints \"{{route}}\"");
    let cases = [
        (&maze, "A.\n#B\n", "DR"),
        (&maze, "A.\n#B\n", "R"),
        (&maze, "A.\n#B\n", "RLRD"),
        (&maze, "A.\n#B\n", "RDD"),
        (&maze, "A.\n#B\n", "NO"),
        (&boxes, "@$x\n", "L"),
        (&latin, "..\n..\n", "12\n12"),
        (&latin, "..\n..\n", "12\n31"),
        (&links, "..\n..\n", "╶─╴\n╶─╴"),
        (&links, "..\n..\n", "┌─╴\n╶─╴"),
        (&stars, "..\n", "*x"),
        (&stars, "..\n", "**"),
    ];
    let verdicts = cases.map(|(spec, grid, output)| {
        let scratch = Scratch::with(&[("spec.puz", spec), ("grid", grid), ("output", output)]);
        let ran = scratch.puzzler(&["judge", "spec.puz", "grid", "output"]);
        assert_eq!(ran.status, 1, "{output}: {ran:?}");
        ran.stdout + &ran.stderr
    });
    insta::assert_snapshot!(verdicts.concat());
}
