//! Files as people save them give the same answers as clean ones.

mod support;

use std::io::{ErrorKind, Read, Write};
use std::process::Stdio;

use puzzler::{Input, Spec};
use support::{command, parse, run};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

/// The ways to save any text.
fn saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    vec![
        ("UTF-16, little end first", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16, big end first", utf16(text, u16::to_be_bytes)),
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", windows.into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("indented", format!("  {}", text.replace('\n', "\n\t")).into()),
        ("blank lines around", format!("\n \n{text}\n\n").into()),
    ]
}

/// The output with every goal's board, so that a misread cell shows.
fn boards(legend: &str, format: &str, bytes: &[u8]) -> String {
    let spec = parse(&format!("input {{ {format} }}\ncells {{ {legend} cell: pass }}\ngoal g: find"));
    spec.solve(Input::new("grid.txt", bytes)).unwrap_or_else(|error| error.to_string())
}

#[test]
fn specs_read_the_same_however_they_are_saved() {
    let text = "# 미로\npuzzle \"미로 ☃\"\ninput { grid of chars }\ncells {\n  '.' 바닥: pass\n  '▓' wall: block\n}\ngoal g: count(바닥)\n  prints \"{answer}칸\"\n";
    let respaced = [("tabs", "\t"), ("non-breaking spaces", "\u{a0} ")]
        .map(|(how, space)| (how, text.replace(' ', space).into_bytes()));
    for (how, bytes) in saved(text).into_iter().chain(respaced) {
        let spec = Spec::read("maze.puz", &bytes[..], &[]).unwrap_or_else(|error| panic!("{how}: {error}"));
        assert_eq!(spec.solve(".▓.\n").unwrap(), "2칸\n", "{how}");
    }
}

#[test]
fn a_mistake_in_a_spec_is_placed_alike_whatever_ends_its_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "input { grid of chars }\ncells { '.' floor: pass }\ngoal g: count(flor)\n".replace('\n', end);
        let error = Spec::parse("s.puz", &text).unwrap_err();
        assert_eq!(error.to_string(), "s.puz:3:15: unknown name `flor`", "{end:?}");
        let analysis = puzzler::analysis::Analysis::named("s.puz", &text);
        assert_eq!(analysis.diagnostics()[0].location(), Some(("s.puz", 3, 15)), "{end:?}");
        assert_eq!(analysis.formatted().unwrap(), text);
    }
}

#[test]
fn grids_read_the_same_however_they_are_saved() {
    for (legend, cells) in
        [("'.', '#'", [".", "#"]), ("'.', '벽'", [".", "벽"]), ("'0'..'9'", ["0", "7"]), ("'·', '❤️'", ["·", "❤️"])]
    {
        // Wide enough for the vector code, and narrow enough to go without it.
        for cols in [1, 2, 3, 70] {
            let grid = |gap: &str| -> String {
                (0..3)
                    .map(|row| (0..cols).map(|col| cells[(row + col / 2) % 2]).collect::<Vec<_>>().join(gap) + "\n")
                    .collect()
            };
            for gap in ["", " ", "\t", ",", ";", ", ", "   ", "\u{a0}"] {
                let header = format!("3{}{cols}\n", if gap.is_empty() { " " } else { gap });
                let sized = "read rows, cols; grid rows by cols of chars";
                for (how, bytes) in saved(&(header.clone() + &grid(gap))) {
                    assert_eq!(boards(legend, sized, &bytes), grid(""), "{how}, {gap:?}");
                }
                for (how, bytes) in saved(&grid(gap)) {
                    assert_eq!(boards(legend, "grid of chars", &bytes), grid(""), "{how}, {gap:?}");
                }
                let spread = (header + &grid(gap)).replace('\n', "\n\n");
                assert_eq!(boards(legend, sized, spread.as_bytes()), grid(""), "blank lines between, {gap:?}");
            }
        }
    }
}

#[test]
fn uneven_spacing_and_stray_bytes() {
    let legend = "'.', '·', '벽', '🧱'";
    assert_eq!(boards(legend, "grid of chars", "\u{a0}.·  벽\u{3000}🧱\n🧱 벽·.".as_bytes()), ".·벽🧱\n🧱벽·.\n");
    assert_eq!(boards("'.', '#'", "grid of chars", "\u{a0}.#  #\t.\u{a0}\n#,, #..".as_bytes()), ".##.\n##..\n");
    assert!(boards("'.', '#'", "grid 1 by 2 of chars", b".\xa0\xc2.").contains("unknown symbol"));
    for stray in [&b".\xa0."[..], b".\xc2", b"\xff\xff\xff\xff.", b"\xc2\xb7\xb7."] {
        assert!(boards(legend, "grid 1 by 2 of chars", stray).contains("unknown symbol"), "{stray:?}");
    }
}

#[test]
fn words_of_one_character_need_no_separators() {
    for row in ["101", "1 0 1", "1,0,1", "1  0\t1", "1,0,1,,"] {
        assert_eq!(boards("'0', '1'", "grid of words", row.as_bytes()), "1 0 1\n", "{row}");
    }
    assert_eq!(boards("'0'..'101'", "grid of words", b"101"), "101\n");
}

#[test]
fn a_separator_that_is_a_symbol_is_a_cell() {
    assert_eq!(boards("'.', ','", "grid of chars", b".,.\n, , ,\n"), ".,.\n,,,\n");
    assert_eq!(boards("'#', ' '", "grid 2 by 3 of chars", b" #\r\n#\r\n"), " # \n#\n");
    assert!(boards("'#', ' '", "grid 1 by 3 of chars", b"\t#\n").contains("separated unevenly"));
}

#[test]
fn lines_may_straddle_the_chunks_in_which_a_file_is_read() {
    for cols in [1, 65_534, 65_535, 65_536, 200_001] {
        let clean = format!("{}#\n", ".".repeat(cols - 1)).repeat(400_000 / cols + 1);
        assert!(boards("'.', '#'", "grid of chars", clean.replace('\n', "\r\n").as_bytes()) == clean, "{cols}");
    }
}

#[test]
fn file_names_may_hold_spaces_and_hangul() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("내 퍼즐.puz"),
        "input { grid of chars }\ncells { '.' a: pass }\ngoal g: count(a)",
    )
    .unwrap();
    std::fs::write(folder.path().join("예제 입력 1.txt"), "..\n").unwrap();
    assert_eq!(run(command().current_dir(&folder).args(["run", "내 퍼즐.puz", "예제 입력 1.txt"]), "").stdout, "2\n");
}

/// Bytes that come in two parts, with a pause before each.
struct Paused<'a> {
    parts: [&'a [u8]; 2],
    pause: ErrorKind,
    has_paused: bool,
}

impl Read for Paused<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.has_paused = !self.has_paused;
        match self.parts.iter_mut().find(|part| !part.is_empty()) {
            _ if self.has_paused => Err(self.pause.into()),
            Some(part) => part.read(buffer),
            None => Ok(0),
        }
    }
}

#[test]
fn bytes_may_pause_and_split_anywhere() {
    let text = "input { read n; grid n by 2 of chars }\ncells { '1', '벽', '🧱' a: pass }\ngoal g: find";
    let spec = parse(text);
    let each_split = |text: &str, check: &dyn Fn(Paused, String)| {
        for (how, bytes) in saved(text).into_iter().chain([("clean", text.into())]) {
            for (at, pause) in
                (0..=bytes.len()).flat_map(|at| [(at, ErrorKind::WouldBlock), (at, ErrorKind::Interrupted)])
            {
                let parts = bytes.split_at(at).into();
                check(Paused { parts, pause, has_paused: false }, format!("{how}, split at {at}"));
            }
        }
    };
    each_split("2\n1벽\n🧱1\n", &|bytes, how| {
        assert_eq!(spec.solve(Input::new("grid", bytes)).unwrap(), "1벽\n🧱1\n", "{how}");
    });
    each_split(text, &|bytes, how| {
        assert_eq!(Spec::read("spec", bytes, &[]).unwrap().solve("1 \n벽🧱").unwrap(), "벽🧱\n", "{how}");
    });
}

#[test]
fn a_pipe_may_pause_after_its_first_line() {
    let mut child = command()
        .args(["run", "crucible", "--goal", "part1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(b"9\n").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    pipe.write_all(b"1\n1\n1\n").unwrap();
    drop(pipe);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"3\n");
}

#[test]
fn a_word_with_a_comma_is_named_whole() {
    let error = boards("'0'..'99'", "grid 1 by 3 of words", b"1 14,7 2\n");
    assert_eq!(error, "grid.txt:1:3: unknown symbol '14,7' in row 1");
}
