//! Any bytes as a grid file. The first byte picks the format and the legend.

#![no_main]

use std::sync::LazyLock;

use puzzler::Spec;

const FORMATS: [&str; 10] = [
    "comments \";\"; cases { grid 2 by 3 of chars on one line }",
    "read rows, cols; read clue at top, left; grid rows by cols of words; layer room of words",
    "read rows, cols; read list clue at left; grid rows by cols of chars; read headings orders",
    "read list sizes; grid of words; read n; points n of '0' as col, row, gold from 0",
    "grid of chars",
    "grid of words",
    "read rows, cols; grid rows by cols of words; read heading d",
    "read t; cases t { read n; grid n by 2 * n - 1 of chars; points t - 1 of '1' }",
    "cases until \"0 0\" { grid of chars; read n }",
    "cases until \"end\" { read h; grid h % 9 by 3 filled '1'; read n; points n of '0' }",
];
const LEGENDS: [&str; 5] =
    ["'0'..'9'", "'0', '1', ' '", "'0'..'999'", "'0', '1', ',', '·', '❤️'", "'0', '1', '가'..'힣'"];

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let text = |format, legend| {
        format!("input {{ {format} }}\ncells {{ {legend} a: pass }}\nexpect no(value == 7)\ngoal g: find")
    };
    let texts = FORMATS.iter().flat_map(|format| LEGENDS.map(|legend| text(format, legend)));
    texts.filter_map(|text| Spec::parse("fuzz.puz", &text).ok()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, grid)) = bytes.split_first() {
        puzzler_fuzz::run(&SPECS[usize::from(choice) % SPECS.len()], grid, choice >= 200);
    }
});
