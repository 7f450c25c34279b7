//! The items of `input`: layers, sides, lists, points, patterns, cases and comments.

mod support;

use puzzler::{Options, Spec};
use support::parse;

const DOTS: &str = "'.' floor: pass; '#' wall: block";

fn spec(format: &str, legend: &str, shown: &str) -> String {
    format!(
        "input {{ {format} }}\nspell up '^', right '>', down 'v', left '<'\ncells {{ {legend} }}\ngoal g: find prints \"{shown}\""
    )
}

/// What a spec prints, or else its error.
fn output(spec: &Spec, input: &str, bare: bool) -> String {
    let (mut options, mut text) = (Options::default(), String::new());
    options.bare = bare;
    let ran = spec.run(input, &options, |answer| {
        text += answer.text();
        Ok(())
    });
    text + &ran.err().map_or(String::new(), |error| error.to_string())
}

fn read(format: &str, legend: &str, shown: &str, input: &str) -> String {
    output(&parse(&spec(format, legend, shown)), input, false)
}

fn read_bare(format: &str, legend: &str, shown: &str, input: &str) -> String {
    output(&parse(&spec(format, legend, shown)), input, true)
}

/// Asserts what an input prints, however it is saved.
#[track_caller]
fn prints(format: &str, legend: &str, shown: &str, input: &str, expected: &str) {
    let saved = [
        input.to_owned(),
        input.replace('\n', "\r\n"),
        input.replace('\n', " \t\n"),
        input.replace('\n', "\n  "),
        input.replace(' ', "\t"),
        input.replace(' ', "\u{a0}"),
        input.replace(' ', "  "),
        input.trim_end().to_owned(),
        format!("\u{feff}\n \n{input}\n\n"),
    ];
    for text in saved {
        assert_eq!(read(format, legend, shown, &text), expected, "{text:?}");
    }
}

const FIELD: &str = "{board: if has x then x else '?'}";

#[test]
fn a_layer_numbers_its_labels_above_its_numbers() {
    let words = "grid 2 by 3 of chars; layer x of words";
    prints(words, DOTS, FIELD, "...\n...\nb 07 -\n-3 방 b\n", "8 7 ?\n-3 9 8\n");
    prints(words, DOTS, FIELD, "...\n...\n\nb,a,b\n\nc;a;-\n", "1 2 1\n3 2 ?\n");
    prints(words, DOTS, FIELD, "...\n...\n112\n3-2\n", "1 1 2\n3 ? 2\n");
    prints(words, DOTS, FIELD, "...\n...\n5000000000 1 a\n0 0 0\n", "5000000000 1 5000000001\n0 0 0\n");
    prints("grid of chars; layer x of chars", DOTS, FIELD, "...\n...\n\nb5-\n벽 b 1\n", "6 5 ?\n7 6 1\n");
    prints("grid 2 by 1 of chars; layer x of words", DOTS, FIELD, ".\n.\n12\n345\n", "12\n345\n");
}

#[test]
fn sides_are_read_rightwards_and_downwards() {
    let shown = "{list(row == 0: x)}|{list(col == 0: x)}|{list(row > rows: x)}|{list(col > cols: x)}|{sum(x)}";
    let before = "read rows, cols; read x at top, bottom, left, right; grid rows by cols of chars";
    // The rim is visited anticlockwise.
    prints(before, DOTS, shown, "2 3\n1 - 3\nb C 0\n10 20\n- -7\n...\n...\n", "3 1|10 20|2 3 0|-7|32\n");
    let around = "read x at top; grid 1 by 2 of chars; read x at right, bottom";
    prints(around, DOTS, shown, "12\n..\n34\n5 6\n", "2 1||5 6|34|48\n");
    prints("grid of chars; read heading x at left", DOTS, "{list(x)}", ".\n.\n.\n\n> - v\n", ">v\n");
}

#[test]
fn lists_at_sides_drop_their_zeros() {
    let format = "read rows, cols; read list x at top, left; grid rows by cols filled '.'";
    let shown = "{(0, 1).x}|{(0, 2).x}|{(1, 0).x}|{(0, 2).(has x)}|{(2, 0).(has x)}|{(1, 1).(has x)}";
    prints(format, DOTS, shown, "2 2\n1 0 2\n0\n\n3\n-\n", "1 2||3|yes|no|no\n");
}

#[test]
fn points_give_symbols_and_fields() {
    let format = "read k; grid 2 by 3 filled '.'; points k of '#' as col, x, row from 0";
    let shown = format!("{{board}}\\n{FIELD}");
    prints(format, DOTS, &shown, "3\n2 5 0\n0 -1 1\n2 6 0\n", "..#\n#..\n? ? 6\n-1 ? ?\n");
    let format = "grid 1 by 2 of chars; points 1 as row, col, x; points 1 as heading way, x, row, col";
    prints(format, DOTS, "{board} {list(x)} {list(way)}", "#.\n1 1 4\nv 9 1 2\n", "#. 4 9 v\n");
}

#[test]
fn patterns_share_their_fields() {
    let legend = r#"'0' blank: pass; '-', "{x},{y}", "{x},", ",{y}" wall: block; "{y}{heading way}" arrow: pass"#;
    let shown = format!("{{board}}\\n{FIELD}\\n{{list(y)}} {{list(way)}} {{sum(value)}} {{count(each symbol)}}");
    prints(
        "grid of words",
        legend,
        &shown,
        "- 14, ,-2\n7,10 3> 14,\n",
        "- 14, ,-2\n7,10 3> 14,\n? 14 ?\n7 ? 14\n-2 10 3 > 0 5\n",
    );
    // Plain symbols come first, wherever they are written.
    let legend = r#""{x}" other: pass; '5' five: pass"#;
    prints("grid of words", legend, &format!("{FIELD} {{sum(value)}}"), "5 55 -5\n", "? 55 -5 5\n");
    prints("grid of chars", legend, &format!("{FIELD} {{sum(value)}}"), "545\n", "? 4 ? 10\n");
}

#[test]
fn patterns_of_one_character_are_read_in_bulk() {
    let legend = r#"'.' path: pass; "{heading way}" slope: pass"#;
    for gap in ["", " ", ", "] {
        let row = [">", ".", "v", "<"].repeat(30);
        let printed = read("grid of chars", legend, "{board}\\n{list(way)}", &row.join(gap));
        assert_eq!(printed, format!("{}\n{}\n", row.concat(), ">v<".repeat(30)));
    }
}

#[test]
fn lists_are_header_values() {
    prints("read list xs; read k; grid of chars", DOTS, "{xs[-1]} {size(xs)} {k}", "4 0 -2\n7\n.\n", "-2 3 7\n");
    prints("read k; read list xs; grid of chars", DOTS, "{xs}", "2 [5,6]\n.\n", "5 6\n");
    prints("grid of chars; read headings hs", DOTS, "{hs}", "..\n\n<^\nv > >\n", "<^v>>\n");
    prints("read headings hs; grid of chars", DOTS, "{hs} {cols}", "<^\n...\n", "<^ 3\n");
    prints("grid of chars; read headings hs", DOTS, "{size(hs)}", "..\n", "0\n");
    prints("cases { grid of chars; read headings hs }", DOTS, "{hs}", ".\n\n<\n^\n\n..\n\nv\n", "<^\nv\n");
    let words = "input { read headings hs; grid of chars }\nheadings 8\ncells { '.' a: pass }\ngoal g: hs";
    assert_eq!(support::solve(words, "upright up,downleft\n\n.\n"), "upright up downleft\n");
}

#[test]
fn lists_can_be_set() {
    let text = spec("read list xs; grid of chars; read headings hs", DOTS, "{xs} {hs}");
    let settings = [("xs".to_owned(), "3,4".to_owned()), ("hs".to_owned(), "<<v".to_owned())];
    assert_eq!(output(&Spec::read("spec", text.as_bytes(), &settings).unwrap(), "..\n", true), "3 4 <<v\n");
}

#[test]
fn a_grid_on_one_line_prints_on_one_line() {
    let format = "cases { grid 2 by 3 of chars on one line }";
    let shown = "{board} {board: row}";
    prints(format, DOTS, shown, "..#.#.\n\n######\n", "..#.#. 1 1 1 2 2 2\n###### 1 1 1 2 2 2\n");
    prints(format, DOTS, "{board}", "..#\n.#.\n", "..#.#.\n");
    prints(
        "grid 2 by 2 of words on one line",
        "'0'..'999' a: pass",
        "{board} {(2, 1).value}",
        "1 20 300 4\n",
        "1 20 300 4 300\n",
    );
    assert_eq!(read(format, DOTS, "{board}", "..#.#\n"), "<input>:1:6: case 1: this line has 5 cells, not 6");
}

#[test]
fn comments_and_lines_of_spaces_part_cases() {
    let (format, legend) =
        (r#"comments ";"; comments "'"; cases { grid of chars }"#, "'#' wall: block; ' ' floor: pass");
    let levels = "; all\n \n'first'\n ##\n#\n; second\n###\n  \n# #\n  ; done\n";
    assert_eq!(read(format, legend, "{rows}x{cols}:{count(wall)}", levels), "2x3:3\n1x3:3\n1x3:2\n");
    prints(
        r##"comments "//"; read n; grid n by 1 of chars"##,
        DOTS,
        "{board}",
        "// size\n2\n.\n// wall\n#\n",
        ".\n#\n",
    );
    assert!(read(format, legend, "{rows}", "; nothing\n").contains("the input holds no board"));
}

const DIGITS: &str = "'.', '0', '-' blank: pass; '1'..'16' given: pass";

#[test]
fn words_with_no_separators_are_characters() {
    for format in ["grid of words", "grid 2 by 2 of words"] {
        prints(format, DIGITS, "{board}", "12\n.1\n", "1 2\n. 1\n");
    }
    prints("grid of words", DIGITS, "{board}", "12\n11\n", "12\n11\n");
    prints("grid 2 by 2 of words", DIGITS, "{board}", "12\n11\n", "1 2\n1 1\n");
    prints("cases { grid of words }", DIGITS, "{board}", "5.3\n\n12 3\n", "5 . 3\n12 3\n");
    assert!(read("grid of words", DIGITS, "{board}", "123\n4 5 6\n").contains("unknown symbol '123'"));
}

#[test]
fn a_sudoku_reads_as_it_is_pasted() {
    let pasted = [
        "1.|.4\n..|2.\n--+--\n.3|..\n4.|.1\n",
        "1 . | . 4\n. . | 2 .\n----+----\n. 3 | . .\n4 . | . 1\n",
        "1. | .4\n.. | 2.\n---|---\n.3 | ..\n4. | .1\n",
        "1..4\n..2.\n====\n.3..\n4..1\n",
        "1 . . 4\n. . 2 .\n- - + - -\n. 3 . .\n4 . . 1\n",
        "+-----+-----+\n| 1 . | . 4 |\n| . . | 2 . |\n+-----+-----+\n| . 3 | . . |\n| 4 . | . 1 |\n+-----+-----+\n",
        "-------------\n| 1 . | . 4 |\n| . . | 2 . |\n-------------\n| . 3 | . . |\n| 4 . | . 1 |\n-------------\n",
        "┌────┬────┐\n│1 . │. 4 │\n│. . │2 . │\n├────┼────┤\n│. 3 │. . │\n│4 . │. 1 │\n└────┴────┘\n",
    ];
    for text in pasted {
        for format in ["grid of words", "grid 4 by 4 of words"] {
            prints(format, DIGITS, "{board}", text, "1 . . 4\n. . 2 .\n. 3 . .\n4 . . 1\n");
        }
        let (format, legend) = ("cases { grid 4 by 4 of chars on one line }", "'.' blank: pass; '1'..'4' given: pass");
        prints(format, legend, "{board}", &text.repeat(2), &"1..4..2..3..4..1\n".repeat(2));
    }
    prints("grid of words", DIGITS, "{rows}", "1..|...\n---|---\n...|..2\n", "2\n");
    prints("grid of words", DIGITS, "{rows}", "1--|---\n---|---\n---|--2\n", "3\n");
}

#[test]
fn a_slip_is_never_taken_for_a_bar_or_a_rule() {
    assert!(read("grid of words", DIGITS, "{board}", "1 - -\n- + -\n").contains("unknown symbol '+' in row 2"));
    assert!(read("grid of words", DIGITS, "{board}", "1 - -\n- -\n").contains("row 2 has 2 cells"));
    assert!(read("grid of chars", DOTS, "{board}", ".|.\n..\n").contains("unknown symbol '|' in row 1"));
    prints("grid of chars", "'.', '|', '-', '+' a: pass", "{board}", "-+-\n.|.\n", "-+-\n.|.\n");
}

#[test]
fn a_grid_may_be_a_json_array() {
    let legend = "'-1'..'999' a: pass";
    for text in ["[[1,0],[-1,500]]\n", "[\n [\"1\", \"0\"],\n\n [-1, 500]\n]\n", "Input: grid = [[1,0],[-1,500]]\n"] {
        for format in ["grid of words", "grid 2 by 2 of words"] {
            assert_eq!(read(format, legend, "{board}", text), "1 0\n-1 500\n");
        }
        assert_eq!(read_bare("read rows, cols; grid rows by cols of words", legend, "{board}", text), "1 0\n-1 500\n");
    }
    assert_eq!(read("grid of chars", DOTS, "{board}", r##"[".#","#."]"##), ".#\n#.\n");
    assert_eq!(read("grid of chars", "'[', ']' a: pass", "{board}", "[[]]\n"), "[[]]\n");
    assert_eq!(read("grid of chars", "'[', ']' a: pass", "{board}", r#"["]]","[]"]"#), "]]\n[]\n");
    assert_eq!(read("cases { grid of words }", legend, "{sum(value)}", "[[1,2]]\n[[3],[4]]\n"), "3\n7\n");
}

#[test]
fn a_bare_input_keeps_what_its_own_lines_can_size() {
    let sized = "read rows, cols; read y at top, left; grid rows by cols of chars; layer x of words; read headings hs";
    let printed = read_bare(sized, DOTS, "{list(y)} {list(x)} {hs} {cols}", "1 2\n3\n.#\n\n4 5\n<>\n");
    assert_eq!(printed, "3 2 1 4 5 <> 2\n");
    let lists = "read rows, cols; read list x at top, left; grid rows by cols filled '.'";
    assert_eq!(read_bare(lists, DOTS, "{board} {(1, 0).x}", "1\n0\n1\n\n1 1\n"), "... 1 1\n");
    assert_eq!(read_bare("read n; grid n by n of chars on one line", DOTS, "{n} {board}", "..#.\n"), "2 ..#.\n");
    assert_eq!(read_bare("cases { grid 2 by 3 of chars on one line }", DOTS, "{(2, 1).wall}", "...#..\n"), "yes\n");
}

#[test]
fn long_rows_of_short_words_read_as_written() {
    let (mut random, words) = (fastrand::Rng::with_seed(2), ["0", "1", "-", "-1", "10", "1-"]);
    let legend = "'0', '1', '10' a: pass; '-', '-1', '1-' b: pass";
    for cols in [17, 31, 32, 64, 200] {
        let mut row = || (0..cols).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ") + "\n";
        let grid = row() + &row() + &row();
        let dashes = grid.matches('-').count();
        prints("grid of words", legend, "{board}\\n{count(b)}", &grid, &format!("{grid}{dashes}\n"));
        for stray in ["11", "01", "-10", "--", "2", "é"] {
            let printed =
                read("grid of words", legend, "{board}", &format!("{grid}{}{stray}\n", "1 ".repeat(cols - 1)));
            assert!(printed.contains(&format!("unknown symbol '{stray}' in row 4")), "{printed}");
        }
    }
}

#[test]
fn many_narrow_rows_read_as_written() {
    let mut random = fastrand::Rng::with_seed(3);
    for (cols, gap) in [(1, ""), (2, ""), (3, " "), (32, "")] {
        let mut row = |_| (0..cols).map(|_| [".", "#"][random.usize(..2)]).collect::<Vec<_>>().join(gap) + "\n";
        let mut rows: Vec<String> = (0..3000).map(&mut row).collect();
        let grid = rows.concat();
        let expected = format!("{}{}\n", grid.replace(' ', ""), grid.matches('#').count());
        prints("grid of chars", DOTS, "{board}\\n{count(wall)}", &grid, &expected);
        let format = "cases { read rows, cols; grid rows by cols of chars }";
        let twice = format!("3000 {cols}\n{grid}").repeat(2);
        assert_eq!(read(format, DOTS, "{board}\\n{count(wall)}", &twice), expected.repeat(2));

        rows[2499].replace_range(..1, "x");
        let printed = read("grid of chars", DOTS, "{board}", &rows.concat());
        assert!(printed.contains("unknown symbol 'x' in row 2500") && printed.contains(":2500:1"), "{printed}");
    }
}

#[test]
fn long_rows_of_words_read_as_written() {
    let mut random = fastrand::Rng::with_seed(1);
    let ranges = [
        (-1, 1),
        (0, 99),
        (-2_000_000_000, 2_000_000_000),
        (-999, 999),
        (99_999_990, 100_000_300),
        (1 << 53, (1 << 53) + 999),
        (1 << 62, (1 << 62) + 999),
    ];
    for (low, high) in ranges {
        let legend = format!("'{low}'..'{high}' number: pass; '-', 'wall', 'a-rather-long-word' other: pass");
        for cols in [2, 31, 64, 200] {
            let mut word = |is_other: bool| match is_other && random.u8(..8) == 0 {
                true => ["-", "wall", "a-rather-long-word"][random.usize(..2 + usize::from(cols < 64))].to_owned(),
                false => random.i64(low..=high).to_string(),
            };
            let mut grid = |is_other| -> String {
                (0..3).map(|_| (0..cols).map(|_| word(is_other)).collect::<Vec<_>>().join(" ") + "\n").collect()
            };
            let (cells, layer) = (grid(true), grid(false));
            let others = cells.split_whitespace().filter(|word| word.parse::<i64>().is_err()).count();
            let printed = read(
                "grid of words; layer x of words",
                &legend,
                "{board}\\n{board: x}\\n{count(other)}",
                &format!("{cells}\n{layer}"),
            );
            assert_eq!(printed, format!("{cells}{layer}{others}\n"));
        }
    }
    for word in ["01", "-0", "+1", "1x", "--1", "1000", "1\0", "1:", "12345678:"] {
        let printed = read("grid 1 by 2 of words", "'-999'..'999' a: pass", "{board}", &format!("1 {word}\n"));
        assert!(printed.contains("unknown symbol"), "{word}: {printed}");
    }
}

#[test]
fn mistakes_name_their_place_and_cause() {
    let sides = "read x at top; grid 1 by 3 of chars";
    let layer = "grid of chars; layer x of words";
    let cases = [
        (sides, "1 2\n...\n", false),
        (sides, "1 . 2\n...\n", false),
        (sides, "1 2x 2\n...\n", false),
        ("read n; read x at top; grid n by n of chars", "1 2\n...\n", true),
        ("read list x at top; grid 1 by 2 filled '.'", "1 2\n", false),
        ("read list x at top; grid 1 by 1 filled '.'", "1 two\n", false),
        (layer, "..\n..\n", false),
        (layer, "..\n\n1 2 3\n", false),
        (layer, "..\n\n1 99999999999999999999\n", false),
        (layer, "..\n\n1 -9223372036854775808\n", false),
        (layer, "..\n\na 9223372036854775807\n", false),
        ("grid 2 by 3 filled '.'; points 1 as col, row, x from 0", "3 0 5\n", false),
        ("grid 2 by 3 filled '.'; points 1 as col, row, x from 0", "0 0\n", false),
        ("grid 2 by 3 filled '.'; points 1 as col, row, x from 0", "...\n", true),
        ("grid of chars; read headings x", ".\n\n<>x\n", false),
        ("grid of chars; read list x", ".\n", true),
        ("read x; grid x by x of chars on one line", ".....\n", true),
        ("read x; grid of chars", "1\n[[\".\",],]\n", false),
        ("read x; grid of chars", "1\n[[\".\"],\n[\".\"\n", false),
        ("read x; grid of chars", "1\n[[\".\"],[\".\",\".\"]]\n", false),
        ("read x; grid of chars", "1\n[[\".\"],[null]]\n", false),
        ("read x; grid of chars", "1\n[1,2]\n", false),
        ("read x; grid of chars", "1\n[[]]\n", false),
        ("read x; grid of chars", "[\"..\"]\n", false),
        ("read x; grid x by x of chars", "2\n[\"..\"]\n", false),
    ];
    let shown = cases.map(|(format, input, bare)| {
        let shown = if format.contains("at top") || format.contains("layer") || format.contains("points") {
            "{count(has x)}"
        } else {
            "{x}"
        };
        let mut options = Options::default();
        options.bare = bare;
        let error = parse(&spec(format, DOTS, shown)).run(input, &options, |_| Ok(())).unwrap_err();
        let puzzler::Error::Invalid(errors) = &error else { panic!("{error}") };
        format!("{format} {input:?}\n  {error}\n  {}\n", errors[0].advice().unwrap_or_default())
    });
    insta::assert_snapshot!(shown.concat());
}

/// The hint of the error for an input.
#[track_caller]
fn advice(format: &str, legend: &str, input: &str) -> String {
    match parse(&spec(format, legend, "{board}")).solve(input) {
        Err(puzzler::Error::Invalid(errors)) => errors[0].advice().unwrap_or_default().to_owned(),
        other => panic!("{input:?} gives {other:?}"),
    }
}

#[test]
fn a_dressed_up_number_is_never_taken_for_a_label() {
    for (row, hint) in [
        ("\"5\",\"7\"", "double quotes"),
        ("[5, 7]", "square brackets"),
        ("5.0 7.0", "no `.0`"),
        ("5 –", "typographic dash"),
        ("5 −7", "typographic dash"),
        ("５ ７", "full-width"),
        ("a–", "typographic dash"),
    ] {
        let advice = advice("grid 1 by 2 of chars; layer x of words", DOTS, &format!("..\n{row}\n"));
        assert!(advice.contains(hint), "{row}: {advice}");
    }
    assert_eq!(read("grid 1 by 3 of chars; layer x of words", DOTS, FIELD, "...\n1.5 [ a'\n"), "1 2 3\n");
}

#[test]
fn empty_fields_never_make_a_grid_narrower() {
    for (format, input) in [
        ("grid of chars", "#,,.\n,#,.\n"),
        ("grid of chars", ";#;.\n#;.;\n"),
        ("grid 1 by 3 of chars", "#,,.\n"),
        ("grid 1 by 3 of chars", "#\t\t.\n"),
    ] {
        assert!(advice(format, DOTS, input).contains("an empty field"), "{input:?}");
    }
    // A column that is empty throughout is a margin.
    assert_eq!(read("grid of chars", DOTS, "{board}", ",#,,.,\n,.,,#,\n"), "#.\n.#\n");
}

#[test]
fn the_habits_of_other_programs_are_named() {
    let digits = "'.', '-' blank: pass; '1'..'16' given: pass";
    for (format, legend, input, hint) in [
        ("grid of words", digits, "\"1\",\".\"\n", "double quotes"),
        ("grid of words", digits, "[[1.0,2.0]]\n", "no `.0`"),
        ("grid of chars", DOTS, "#…\n", "three dots"),
        ("grid of words", digits, ".-----.\n| 1 . |\n", "a frame"),
        ("cases { grid of chars }", DOTS, "#.\nTitle: One\n", "a title"),
        ("grid of chars", "'#', ' ' any: pass", "\t##\n", "each tab"),
        ("read list x; grid of chars", DOTS, "[[1,2],[3]]\n.\n", "a line of its own"),
        ("grid of chars; read headings x", DOTS, ".\n\n^^\n\nvv\n", "a blank line ends them"),
    ] {
        let advice = advice(format, legend, input);
        assert!(advice.contains(hint), "{input:?}: {advice}");
    }
}

#[test]
fn an_array_may_start_on_the_line_after_its_name() {
    let pasted = "Input: board = \n[[\"#\",\".\"]\n,[\".\",\"#\"]]\n";
    assert_eq!(read("grid of chars", DOTS, "{board}", pasted), "#.\n.#\n");
}

#[test]
fn a_sokoban_collection_may_name_its_levels() {
    let collection = "Level 1\n#####\n#@$.#\n#####\nTitle: One\nAuthor: A\n\nLevel 2\n######\n#@ $.#\n######\n";
    assert_eq!(parse(include_str!("../specs/sokoban.puz")).solve(collection).unwrap(), "1\n1\n2\n1\n");
}

#[test]
fn rows_and_cols_are_read_only_as_numbers() {
    for format in ["read list rows; grid of chars", "read heading cols; grid of chars"] {
        let error = Spec::parse("test.puz", &spec(format, DOTS, "{board}")).err().unwrap();
        assert!(error.to_string().contains("already has a meaning"), "{error}");
    }
}

#[test]
fn a_case_that_reads_nothing_does_not_come_again() {
    for cases in ["cases", "cases until \"0\""] {
        for item in ["points 0", "read headings x"] {
            let printed = read(&format!("{cases} {{ grid 1 by 1 filled '.'; {item} }}"), DOTS, "{case}", " x\n");
            assert_eq!(printed, "<input>:1:2: the input goes on after its last board");
        }
    }
}

#[test]
fn the_line_that_closes_the_cases_may_hold_commas() {
    let format = "cases until \"0,0\" { read rows, cols; grid rows by cols of chars }";
    for closing in ["0,0", "0 0"] {
        assert_eq!(read(format, DOTS, "{board}", &format!("1,1\n#\n{closing}\n")), "#\n");
    }
}

#[test]
fn a_condition_can_be_set_as_it_is_written_or_printed() {
    let text = "input { grid of chars }; cells { '.' a: pass }; is_on = true; goal g: is_on";
    for value in ["false", "no"] {
        let spec = Spec::read("test.puz", text.as_bytes(), &[("is_on".to_owned(), value.to_owned())]).unwrap();
        assert_eq!(spec.solve(".\n").unwrap(), "no\n");
    }
}

#[test]
fn a_point_on_a_bad_row_leaves_the_row_to_be_blamed() {
    let spec = "input { read t; cases t { grid 1 by 2 of chars; points 1 of 'P' } }
        cells { '.' floor: pass; 'P' probe: pass }\ngoal g: count(probe)";
    let error = support::parse(spec).solve("2\n?\n1 2\n..\n1 1\n").unwrap_err().to_string();
    assert!(error.contains('?'), "{error}");
}
