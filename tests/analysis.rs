//! What an editor is told about a spec. In each text, `‸` marks the cursor.

mod support;

use puzzler::analysis::{Analysis, Edit, Position, Positions};
use puzzler::{Error, Spec};

const HEAD: &str = "input { read n; grid n by n of chars }\ncells { '.' floor: pass; '#' wall: block }\n";

fn at_cursor(marked: &str) -> (String, Analysis, usize) {
    let text = marked.replace('‸', "");
    (text.clone(), Analysis::new(&text), marked.find('‸').unwrap())
}

/// Asserts which words are offered, and which are not.
#[track_caller]
fn offers(marked: &str, wanted: &str, unwanted: &str) {
    let (_, analysis, offset) = at_cursor(marked);
    let items = analysis.completions(offset).items;
    let labels: Vec<&str> = items.iter().map(|item| item.label.as_str()).collect();
    assert!(wanted.split_whitespace().all(|word| labels.contains(&word)), "{labels:?} lacks one of: {wanted}");
    assert!(!unwanted.split_whitespace().any(|word| labels.contains(&word)), "{labels:?} has one of: {unwanted}");
    assert_eq!(wanted.is_empty(), labels.is_empty(), "{labels:?}");
}

fn hover(marked: &str) -> Vec<String> {
    let (_, analysis, offset) = at_cursor(marked);
    let entries = analysis.hover(offset).map_or(Vec::new(), |hover| hover.entries);
    entries.iter().map(|entry| format!("{} / {}", entry.form, entry.meaning)).collect()
}

/// The lines, from 1, on which the name is declared.
fn definition(marked: &str) -> Vec<usize> {
    let (text, analysis, offset) = at_cursor(marked);
    analysis.definition(offset).iter().map(|range| Positions::new(&text).position(range.start).line + 1).collect()
}

fn rename(marked: &str, name: &str) -> String {
    let (text, analysis, offset) = at_cursor(marked);
    analysis.rename(offset, name).map_or_else(|error| error.to_string(), |edits| Edit::apply(&text, &edits))
}

#[test]
fn a_diagnostic_has_whole_spans_with_labels_and_a_hint() {
    let text = format!("{HEAD}벽 = 1\n벽 = n\ngoal g: 벽");
    let analysis = Analysis::new(&text);
    let [error] = analysis.diagnostics() else { panic!("{:?}", analysis.diagnostics()) };
    let labels: Vec<_> = error.labels().map(|label| (label.message, label.quoted, label.start, label.end)).collect();
    assert_eq!(labels, [("defined again here", "벽", (4, 1), (4, 2)), ("first defined here", "벽", (3, 1), (3, 2))]);
    assert_eq!(error.labels().next().unwrap().range, HEAD.len() + 8..HEAD.len() + 11);
    assert_eq!((error.is_warning(), error.advice()), (false, Some("remove or rename one of the two")));

    let unused = Analysis::new(&format!("\u{feff}{HEAD}spare = 1\ngoal g: n"));
    let label = unused.diagnostics()[0].labels().next().unwrap();
    assert!(unused.diagnostics()[0].is_warning());
    assert_eq!((label.quoted, label.range.start), ("spare", HEAD.len() + 3));
}

#[test]
fn an_error_in_an_input_has_a_whole_span_too() {
    let spec = Spec::parse("spec.puz", &format!("{HEAD}goal g: n")).unwrap();
    let Err(Error::Invalid(errors)) = spec.solve("3\n...\n...\n.é.\n") else { panic!() };
    let label = errors[0].labels().next().unwrap();
    assert_eq!((label.quoted, label.start, label.end), ("é", (4, 2), (4, 3)));
}

#[test]
fn positions_count_utf16_under_every_line_ending() {
    let text = "a🧱\r\n벽b\rc\n";
    let positions = Positions::new(text);
    for (offset, line, column, index) in [(0, 0, 0, 0), (5, 0, 3, 3), (10, 1, 1, 6), (12, 2, 0, 8), (14, 3, 0, 10)] {
        assert_eq!(positions.position(offset), Position { line, column });
        assert_eq!(positions.offset(Position { line, column }), offset);
        assert_eq!((positions.to_utf16(offset), positions.from_utf16(index)), (index, offset));
    }
    let offset = |line, column| positions.offset(Position { line, column });
    assert_eq!([offset(0, 2), offset(0, usize::MAX), offset(9, 0)], [1, 5, 14]);
}

#[test]
fn completion_follows_the_grammar() {
    offers("‸", "input cells goal piece start", "emit count up by");
    offers(&format!("{HEAD}go‸"), "goal require", "wall count");
    offers(&format!("{HEAD}goal g: ‸"), "minimize find count wall n distance", "input emit by answer");
    offers(&format!("{HEAD}goal g:\n  ‸"), "minimize wall", "input");
    offers(&format!("{HEAD}goal g: count(wa‸"), "wall floor adjacent each not", "minimize goal");
    offers(&format!("{HEAD}goal g: count(wall) ‸"), "where prints else and", "wall count");
    offers(&format!("{HEAD}goal g: count(wall)\n  where ‸"), "wall count", "goal");
    offers(&format!("{HEAD}goal g: n\n# next\n‸"), "goal prints", "wall");
    offers(&format!("{HEAD}goal g with a = 1; b = ‸"), "wall a", "goal");
    offers(&format!("{HEAD}goal g: n prints \"{{‸}}\""), "answer board wall", "goal");
    offers(&format!("{HEAD}goal g: n prints \"x\" ‸"), "else", "wall");
    offers(&format!("{HEAD}goal g: count(up.‸)"), "wall value", "goal");
    offers(&format!("{HEAD}start at (1, 1) heading up, ‸"), "down left", "wall count");
    offers(&format!("{HEAD}moves {{ ‸ }}"), "straight turn pivot up", "wall count");
    offers("input { ‸ }", "read grid cases", "goal count");
    offers("input {\n  read n\n  grid n by n of ‸\n}", "chars words", "goal n");
    offers("piece lamp = emit all\ncells {\n  '.' floor: pass\n  '*' bulb: ‸", "lamp block emit choose", "floor count");
}

#[test]
fn completion_knows_things_fields_and_sides() {
    let things = format!("{HEAD}thing box\n");
    offers(&format!("{things}action push: box ‸"), "box empty wall", "count distance");
    offers(&format!("{things}action push {{\n  box[v] empty -> empty box[‸"), "v n", "push");
    offers(&format!("{things}action push:\n  ‸"), "every repeat box", "goal");
    offers("thing box\ncells { 'o' floor: holds ‸ }", "box", "pass");
    offers("input { grid of chars; points 1 as col, ‸ }", "row", "count");
    offers("spell up 'U', ‸", "down", "count");
    offers("start at rim heading any of up, ‸", "down", "count");
    offers("goal g with a = count(up: 1); b = 2: ‸", "a minimize", "goal");
    offers("input { read clue at top, ‸ }", "bottom left", "up");
    offers(&format!("{HEAD}choose digit: ‸"), "link part n", "goal");
}

/// Where each word of a spec starts, outside quotes and comments, and the word.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let code = text.lines().map(|line| line.split(['"', '#']).next().unwrap());
    let words = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_'".contains(letter)));
    let words = words.filter(|word| word.starts_with(char::is_alphabetic) && !word.contains('\''));
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

#[test]
fn the_words_of_the_bundled_specs_are_offered_where_they_stand() {
    let all: Vec<_> = Spec::catalogue().flat_map(|(_, text)| words(text).map(move |word| (text, word))).collect();
    let mut missed = Vec::new();
    for seed in support::seeds(100) {
        let (text, (offset, word)) = all[fastrand::Rng::with_seed(seed).usize(..all.len())];
        let analysis = Analysis::new(text);
        let is_offered = analysis.completions(offset + 1).items.iter().any(|item| item.label == word);
        if !is_offered && !analysis.definition(offset).contains(&(offset..offset + word.len())) {
            missed.push(text[..offset + word.len()].lines().next_back());
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn nothing_is_offered_in_comments_symbols_or_text() {
    for tail in [
        "# co‸",
        "goal g: symbol == 'a‸'",
        "goal g: n prints \"a ‸\"",
        "goal g: n prints \"{n}‸\"",
        "puzzle \"‸\"",
        "goal ‸",
    ] {
        offers(&format!("{HEAD}{tail}"), "", "");
    }
}

#[test]
fn completion_replaces_what_has_been_typed() {
    let (text, analysis, offset) = at_cursor("벽돌 = 1\ngoal g: 2 * 벽‸");
    let completions = analysis.completions(offset);
    assert_eq!((&text[completions.range], completions.items[0].label.as_str()), ("벽", "벽돌"));
}

#[test]
fn hover_gives_the_meaning_that_a_word_has_where_it_stands() {
    let first = |tail: &str| hover(&format!("{HEAD}{tail}"))[0].clone();
    assert_eq!(first("goal g: co‸unt(wall)"), "count(A: B) / how many cells meet both A and B");
    assert_eq!(first("goal g: co‸unt solutions"), "count solutions / how many solutions there are");
    assert!(first("goal g: count(on best rou‸te)").starts_with("on best route / "));
    assert!(first("goal g: st‸art.value").starts_with("start.X / "));
    assert!(first("st‸art at wall").starts_with("start at PLACES"));
    assert!(first("goal g: dis‸tance +").starts_with("distance / "));
    assert_eq!(first("goal g: count(wall‸)"), "'#' wall: block / a kind");
    assert_eq!(first("twice = 2 * n  # both ways\ngoal g: ‸twice"), "twice = 2 * n  # both ways / a definition");
    assert_eq!(first("heading = 3\ngoal g: hea‸ding"), "heading = 3 / a definition");
    assert!(hover(&format!("{HEAD}# co‸unt")).is_empty());
}

#[test]
fn every_word_of_every_bundled_spec_is_explained() {
    for (name, text) in Spec::catalogue() {
        let analysis = Analysis::new(text);
        let unexplained: Vec<_> = words(text).filter(|(offset, _)| analysis.hover(*offset).is_none()).collect();
        assert!(unexplained.is_empty(), "{name}: {unexplained:?}");
    }
}

#[test]
fn a_definition_is_found_in_its_scope_and_among_errors() {
    let spec = format!("{HEAD}k = 1\ngoal a with k = 2: k\ngoal b: k\n");
    assert_eq!(definition(&spec.replace("2: k", "2: ‸k")), [4]);
    assert_eq!(definition(&spec.replace("b: k", "b: ‸k")), [3]);
    assert_eq!(definition(&format!("{HEAD}x = ‸k\ngoal a with k = 1: x\ngoal b with k = 2: x")), [4, 5]);
    assert_eq!(definition(&format!("{HEAD}near = count(\ngoal g: ne‸ar")), [3]);
    assert_eq!(definition("goal g: count(wa‸ll)\ncells {\n  '#' wall: block\n"), [3]);
    assert_eq!(definition(&format!("{HEAD}goal g: ‸rows")), [0; 0]);
}

#[test]
fn rename_reaches_templates_and_broken_lines_but_not_namesakes() {
    let spec = |name: &str| {
        format!(
            "puzzle \"{{wall}}\"  # wall\ninput {{ grid of words }}\ncells {{ 'wall' {name}: block; '#' {name}: pass }}\n\
             require count({name}) +\ngoal wall: count({name}) prints \"wall {{count({name})}}\"\n"
        )
    };
    assert_eq!(rename(&spec("wall").replace("'#' w", "'#' ‸w"), "벽"), spec("벽"));
    assert_eq!(rename(&spec("wall").replace("goal w", "goal ‸w"), "g"), spec("wall").replace("goal wall", "goal g"));
}

#[test]
fn rename_leaves_the_built_ins_that_share_a_name() {
    for (old, template) in [
        ("block", "cells { '#' @: block }\ngoal g: count(@)"),
        ("start", "cells { 'S' @: pass }\nstart at @ heading up\nfinish at rim\ngoal g: start.row + count(@)"),
        ("up", "@ = 1\ncells { '*' lamp: emit up }\ngoal g: count(lit) + @"),
        ("up", "@ = down\ncells { '.' floor: emit up }\ngoal g: sum(count(along @: lit))"),
        ("slash", "thing box\ncells { '/' @: slash; 'o' @: holds box }\naction a: box @ -> _ box\ngoal g: states"),
        ("count", "@ = 1\ncells { '.' floor: pass }\ngoal g: count(floor) + @"),
        ("board", "@ = 1\ncells { '.' floor: pass }\ngoal g: find prints \"{board} {@ + 1}\""),
    ] {
        let spec = format!("input {{ grid of chars }}\n{template}");
        Spec::parse("spec.puz", &spec.replace('@', old)).unwrap();
        assert_eq!(rename(&spec.replacen('@', "‸@", 1).replace('@', old), "own"), spec.replace('@', "own"));
    }
}

#[test]
fn a_name_that_a_pattern_binds_belongs_to_its_rule() {
    let spec = "input { grid of chars }\nthing tile\ncells { '1'..'9' slot: holds tile[value] }\n\
        action a: tile[@] tile[@] -> empty tile[2 * @]\n  | tile[a] empty -> empty tile if a > 1\ngoal g: states";
    assert_eq!(rename(&spec.replace("* @", "* ‸@").replace('@', "a"), "b"), spec.replace('@', "b"));
    assert_eq!(definition(&spec.replace("if a", "if ‸a").replace('@', "a")), [5]);
}

#[test]
fn rename_reaches_the_fields_of_a_symbols_pattern() {
    let spec =
        "input { grid of words; read side at top }\ncells { \"{@},{top}\", \"{@}\" clue: pass }\ngoal g: sum(@ + top)";
    assert_eq!(rename(&spec.replace("(@", "(‸@").replace('@', "a"), "b"), spec.replace('@', "b"));
    let spec = spec.replace('@', "a");
    assert_eq!(rename(&spec.replace("{top", "{‸top"), "t"), spec.replace("{top", "{t").replace("+ top", "+ t"));
}

#[test]
fn rename_refuses_what_would_change_the_meaning() {
    let spec = format!("{HEAD}‸k = 1\ngoal g: k + count(true)");
    assert_eq!(rename(&spec, "wall"), "`wall` already has a meaning in this spec");
    assert_eq!(rename(&spec, "true"), "`true` already has a meaning in this spec");
    assert_eq!(rename(&spec, "lit"), "that name would break the spec: `lit` already has a meaning");
    for name in ["", "2x", "a b", "and", "a=1;b"] {
        assert_eq!(rename(&spec, name), format!("`{name}` cannot be a name"));
    }
    assert_eq!(rename(&format!("{HEAD}goal g: ‸price"), "p"), "`price` is not a name that this spec declares");
}

#[test]
fn renaming_any_name_of_a_bundled_spec_keeps_it_valid() {
    let mut renamed = 0;
    for (name, text) in Spec::catalogue() {
        let analysis = Analysis::new(text);
        let declared = (0..text.len()).filter(|&at| analysis.definition(at).iter().any(|range| range.start == at));
        for offset in declared.filter(|&offset| analysis.renamable(offset).is_ok()) {
            let edits = analysis.rename(offset, "이름").unwrap_or_else(|error| panic!("{name} at {offset}: {error}"));
            let after = Analysis::new(&Edit::apply(text, &edits));
            assert!(after.diagnostics().is_empty(), "{name} at {offset}: {}", after.diagnostics()[0]);
            renamed += 1;
        }
    }
    assert!(renamed > 100);
}

#[test]
fn any_offset_in_any_text_is_safe() {
    let deep = format!("x = {}", "(".repeat(100_000));
    let large = "# comment\n".repeat(30_000);
    for text in ["", "\u{feff}", "\"", "é'🧱\"{é\r", "}}{ = ;", "= goal", "goal", &deep, &large] {
        let analysis = Analysis::new(text);
        assert!(!analysis.diagnostics().is_empty());
        for offset in (0..14).chain([text.len(), usize::MAX]) {
            assert!(text.is_char_boundary(analysis.completions(offset).range.start));
            let _ = (analysis.hover(offset), analysis.definition(offset), analysis.rename(offset, "y"));
        }
        Edit::apply(text, &analysis.formatting());
    }
}
