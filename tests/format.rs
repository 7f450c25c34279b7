//! `puzzler fmt`, and the formatter behind it.

#[path = "support/editing.rs"]
mod editing;
mod scratch;
mod support;

use std::fs;

use puzzler::Spec;
use puzzler::analysis::{Analysis, Edit};
use scratch::Scratch;

const SLOPPY: &str = "input{grid of chars}\ncells{'.' floor:pass}\ngoal g:count( floor )";
const TIDY: &str = "input { grid of chars }\ncells { '.' floor: pass }\ngoal g: count(floor)\n";

/// Formats a text, and asserts that the result is settled and that an editor's edits give the same.
#[track_caller]
fn formatted(text: &str) -> String {
    let analysis = Analysis::new(text);
    let once = analysis.formatted().unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(Analysis::new(&once).formatted().unwrap(), once, "a second pass changes it");
    assert_eq!(Edit::apply(text, &analysis.formatting()), once);
    once
}

#[test]
fn every_bundled_spec_is_formatted() {
    for (name, text) in Spec::catalogue() {
        assert_eq!(formatted(text), text, "{name}");
    }
}

#[test]
fn a_sloppy_spec_comes_out_tidy() {
    let sloppy = "\n\n  puzzle   \"A  {title\"# it's mine  \ninput{read n ,m;grid n by m of chars}\n\n\n\
        cells{\n\n'.'   floor :pass\n\t# walls\n      '0' .. '9' 벽:{left<->right;up->down}\n'?' spot:choose pass\n\
        |slash price 1\n\n   }\nx=-1- -n*( m+1 );     y = sorted( list(value) ) [ -1 ]\n\
        goal g with k=1:\ncount (not(floor):up . value>=x)\n# unless\n          where y<k\nprints\"{ x+1 }  '\"else-1";
    let tidy = "\
puzzle \"A  {title\"  # it's mine
input { read n, m; grid n by m of chars }

cells {
  '.' floor:   pass
  # walls
  '0'..'9' 벽: { left <-> right; up -> down }
  '?' spot:    choose pass
    | slash price 1
}
x = -1 - -n * (m + 1);  y = sorted(list(value))[-1]
goal g with k = 1:
  count(not (floor): up.value >= x)
  # unless
  where y < k
  prints \"{ x+1 }  '\" else -1
";
    assert_eq!(formatted(sloppy), tidy);
}

#[test]
fn patterns_keep_their_runs_and_their_separate_terms() {
    let sloppy = "action a{\nrepeat(n)every box [ v ] (box) * empty +->_ ( box )*box/wall\n|box->_ cost v*2\n}";
    let tidy =
        "action a {\n  repeat (n) every box[v] (box)* empty+ -> _ (box)* box / wall\n    | box -> _ cost v * 2\n}\n";
    assert_eq!(formatted(sloppy), tidy);
}

#[test]
fn an_authors_columns_are_kept_and_stray_spaces_are_not() {
    assert_eq!(
        formatted("a       =1+2   # one\nlonger  =3     # two\n"),
        "a      = 1 + 2  # one\nlonger = 3      # two\n"
    );
    assert_eq!(formatted("a   = 1\nlonger = 2\n"), "a = 1\nlonger = 2\n");
    let under = "a = 1  # a comment\n       # that goes on\n";
    assert_eq!(formatted(under), under);
}

#[test]
fn a_legend_is_not_aligned_across_a_great_distance_or_with_shared_lines() {
    let wide = "cells {\n  '#' wall: block\n  'a', 'b', 'c', 'd', 'e', 'f' floor: pass\n}\n";
    let shared = "cells {\n  '#' wall: block;  '.' floor: pass\n  'a', 'b' letter: pass\n}\n";
    assert_eq!([formatted(wide), formatted(shared)], [wide, shared]);
}

#[test]
fn respacing_a_random_spec_changes_no_answer() {
    for seed in support::seeds(60) {
        let ((spec, grid), mut random) = (support::random::case(seed), fastrand::Rng::with_seed(seed));
        // Text in quotes is left alone.
        let respace = |line: &str| {
            let (code, text) = line.split_at(line.find(['"', '\'']).unwrap_or(line.len()));
            let words = code.split_inclusive(' ').flat_map(|word| [["", " ", "\t", "    "][random.usize(..4)], word]);
            words.collect::<String>() + text
        };
        let tidy = formatted(&spec.split_inclusive('\n').map(respace).collect::<String>());
        let answer = |spec| Spec::parse("spec.puz", spec).and_then(|spec| spec.solve(&grid[..])).ok();
        assert_eq!(answer(&tidy), answer(&spec), "{spec}\n{tidy}");
    }
}

#[test]
fn damaged_specs_keep_their_text_and_settle_in_one_pass() {
    const SPACES: &[&str] = &[" ", "  ", "   ", "      ", "\t", "\u{3000}"];
    const SCRAPS: &[&str] =
        &["\n", "\r", "\r\n", "\n\n", ";", "#", " # 벽\n", "{", "}", "(", "'", "\"", "-", "|", ":", "", "", ""];
    let specs: Vec<&str> = Spec::catalogue().map(|(_, text)| text).collect();
    for seed in support::seeds(100) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = specs[random.usize(..specs.len())].to_owned();
        for (supply, count) in [(SPACES, random.usize(..60)), (SCRAPS, random.usize(..4))] {
            for _ in 0..count {
                let from = text.floor_char_boundary(random.usize(..text.len()));
                let space = text[from..].find([' ', '\n']).map_or(from, |at| from + at);
                let replaced = usize::from(text[space..].starts_with(' '));
                text.replace_range(space..space + replaced, supply[random.usize(..supply.len())]);
            }
        }
        editing::check(&text, random.usize(..text.len()));
    }
}

#[test]
fn chance_columns_settle_in_one_pass() {
    const LINES: [&[&str]; 2] = [
        &[
            "N = N",
            "N = N ; N = N",
            "N = N #c",
            "#c",
            "",
            "goal N : N\n where N",
            "N = N\n or N #c",
            "spell N 'x' , N 'y'",
        ],
        &[
            "'x' N : N",
            "'x' , 'y' N : N | N #c",
            "'x' N : N ; 'y' N : N",
            "'x' N : N\n | N",
            "'x' N : {\n N -> N\n }",
            " #c",
            "",
        ],
    ];
    for seed in support::seeds(150) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lines = |supply: &[&'static str]| {
            (0..random.usize(..6)).map(|_| supply[random.usize(..supply.len())]).collect::<Vec<_>>().join("\n")
        };
        let outline = format!("{}\ncells {{\n{}\n}}", lines(LINES[0]), lines(LINES[1]));
        let filled = outline.chars().map(|letter| match letter {
            'N' => ["a", "bb", "벽a"][random.usize(..3)].to_owned(),
            ' ' => " ".repeat(random.usize(1..4)),
            _ => letter.to_string(),
        });
        formatted(&filled.collect::<String>());
    }
}

#[test]
fn an_editor_can_format_around_a_syntax_error() {
    let text = "x=1\n  y =  ( 2 +\ncells {\n'.' floor:pass\n'#'  wall block\n}\n";
    let tidied = Edit::apply(text, &Analysis::new(text).formatting());
    assert_eq!(tidied, "x = 1\n  y =  ( 2 +\ncells {\n  '.' floor: pass\n'#'  wall block\n}\n");
    assert!(Analysis::new("x=1\ncells {\n").formatting().is_empty());
}

#[test]
fn files_keep_their_line_endings_and_their_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}# 벽\n{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}# 🧱\n{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let scratch = Scratch::with(&[]);
        let path = scratch.0.path().join("a.puz");
        fs::write(&path, encode(SLOPPY)).unwrap();
        assert_eq!(scratch.puzzler(&["fmt", "a.puz"]).status, 0);
        assert_eq!(fs::read(&path).unwrap(), encode(TIDY));
        assert_eq!(scratch.puzzler(&["fmt", "--check", "a.puz"]).status, 0);
        assert_eq!(scratch.names(), ["a.puz"]);
    }
}

#[test]
fn a_file_that_cannot_be_formatted_is_untouched_and_the_others_are_done() {
    let scratch = Scratch::with(&[("broken.puz", "x=1\ny = (\n"), ("locked.puz", SLOPPY), ("good.puz", SLOPPY)]);
    let (latin, locked) = (scratch.0.path().join("latin.puz"), scratch.0.path().join("locked.puz"));
    fs::write(&latin, b"x=1 # caf\xe9\n").unwrap();
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let ran = scratch.puzzler(&["fmt", "broken.puz", "latin.puz", "locked.puz", "absent.puz", ".", "good.puz"]);
    assert_eq!(ran.status, 2);
    for cause in
        ["broken.puz:2:6", "latin.puz is not UTF-8", "locked.puz is read-only", "open absent.puz", "is a folder"]
    {
        assert!(ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
    }
    assert_eq!(["broken.puz", "locked.puz", "good.puz"].map(|name| scratch.read(name)), ["x=1\ny = (\n", SLOPPY, TIDY]);
    assert_eq!(fs::read(latin).unwrap(), b"x=1 # caf\xe9\n");
}

#[test]
fn check_shows_the_changes_and_makes_none() {
    let scratch = Scratch::with(&[("a.puz", "x=1\ny = 2\n"), ("b.puz", TIDY)]);
    let ran = scratch.puzzler(&["fmt", "--check", "a.puz", "b.puz"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "a.puz is not formatted:\n@@ -1 +1 @@\n-x=1\n+x = 1\n"));
    assert_eq!(scratch.read("a.puz"), "x=1\ny = 2\n");
}

#[test]
fn standard_input_goes_to_standard_output() {
    assert_eq!(support::puzzler(&["fmt", "-"], SLOPPY).stdout, TIDY);
    assert_eq!(support::puzzler(&["fmt"], SLOPPY).stdout, TIDY);
    assert_eq!(support::puzzler(&["fmt", "--check", "-"], SLOPPY).status, 1);
    let broken = support::puzzler(&["fmt", "-"], "x = (");
    assert_eq!((broken.status, broken.stdout.as_str()), (2, ""));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let scratch = Scratch::with(&[("real.puz", SLOPPY)]);
    let link = scratch.0.path().join("link.puz");
    std::os::unix::fs::symlink("real.puz", &link).unwrap();
    assert_eq!(scratch.puzzler(&["fmt", "link.puz"]).status, 0);
    assert!(link.is_symlink());
    assert_eq!(scratch.read("real.puz"), TIDY);
}
