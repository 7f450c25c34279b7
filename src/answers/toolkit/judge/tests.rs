//! The checker against enumeration: of all that the configurations print, it accepts what the best print.

use std::collections::BTreeSet;

use super::{Likeness, Text};
use crate::answers::toolkit::Toolkit;
use crate::base::watch::Watch;
use crate::{Options, Spec};

/// Rules, an objective to minimize, a condition, and a measure that ties may change.
const PUZZLES: [[&str; 4]; 5] = [
    ["piece p = emit all shown 'G'; place any p on floor", "count(p)", "all(floor: lit)", "sum(p: col * row * 3)"],
    ["piece p = emit all shown '1'; place 1 p on floor", "0 - count(lit)", "rows > 0", "sum(p: 6 * col - 7)"],
    ["piece p = emit up shown 'g'; place any p | emit left shown 'G' on floor", "0", "all(floor: lit)", "count(p)"],
    ["piece p = emit left shown ' '; place any p | emit up on floor", "count(hit)", "all(floor: lit)", "count(p) > 1"],
    [
        "piece p = block shown '..'; place 1 p on floor; moves { all }; start at first floor; finish at last floor",
        "0 - count(visited)",
        "rows > 0",
        "distance",
    ],
];
const TEMPLATES: [&str; 6] = ["{M} {board}", "{M}{board}", "{M}{M}", "{board}\\n{M}\\n", "{A}\\n{M}", "{board}{board}"];

fn parse(layout: &str, rules: &str, goal: &str) -> Spec {
    let text = format!("input {{ grid of {layout} }}; cells {{ '.' floor: pass; '#' wall: block }}\n{rules}\n{goal}");
    Spec::parse("test.puz", &text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn normalised(likeness: Likeness, text: &str) -> String {
    match likeness {
        Likeness::Lines => text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"),
        Likeness::Tokens => text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

#[test]
fn an_output_is_accepted_exactly_if_a_best_solution_prints_it() {
    let (watch, mut verdicts) = (Watch::default(), [0; 2]);
    for seed in 0..240 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [rules, objective, condition, measure] = PUZZLES[seed as usize % PUZZLES.len()];
        let template = rng.choice(TEMPLATES).unwrap().replace('M', measure);
        let (layout, gap) = rng.choice([("chars", ""), ("words", " ")]).unwrap();
        let (rows, cols) = (rng.usize(1..=2), rng.usize(2..=3));
        let mut cell = |col| if col > 0 && rng.u8(..4) == 0 { "#" } else { "." };
        let grid: String = (0..rows).map(|_| (0..cols).map(&mut cell).collect::<Vec<_>>().join(gap) + "\n").collect();

        let listed = template.replace('A', objective);
        let listing =
            parse(layout, rules, &format!("goal g: find all prints \"{{{condition}}}@{{{objective}}}@{listed}@\""));
        let mut printed = Vec::new();
        let options = Options { method: Some("reference".into()), ..Options::default() };
        let each = listing.run(grid.as_str(), &options, |answer| {
            if let [holds, score, text, ..] = answer.text().split('@').collect::<Vec<_>>()[..] {
                printed.push((score.parse::<i64>().ok().filter(|_| holds == "yes"), text.trim_end().to_owned() + "\n"));
            }
            Ok(())
        });
        each.unwrap();
        let Some(best) = printed.iter().filter_map(|(score, _)| *score).min() else { continue };

        // Two goals, so that one has to end where the other begins.
        let question = format!("minimize {objective} where {condition} prints \"{}\"", template.replace('A', "answer"));
        let spec = parse(layout, rules, &format!("goal g: {question}\ngoal h: minimize 7"));
        let likeness = rng.choice([Likeness::Lines, Likeness::Tokens]).unwrap();
        let toolkit = Toolkit { likeness, ..Toolkit::new(&spec, None, &watch).unwrap() };
        let winners = printed.iter().filter(|(score, _)| *score == Some(best));
        let right: BTreeSet<String> = winners.map(|(_, text)| normalised(likeness, &format!("{text}7"))).collect();
        for _ in 0..24 {
            let mut text = format!("{}7\n", printed[rng.usize(..printed.len())].1);
            if rng.u8(..3) == 0 {
                text.insert(rng.usize(..text.len()), rng.choice([' ', '\n', '1', '0', '.']).unwrap());
            }
            let [mistake] = toolkit.judge(grid.as_str().into(), [Text { name: "output", text: &text }]).unwrap();
            let is_right = right.contains(&normalised(likeness, &text));
            assert_eq!(mistake.is_none(), is_right, "{likeness:?}\n{rules}\n{question}\n{grid}\n{text:?}");
            verdicts[usize::from(is_right)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}
