//! Runs what the README and the docs show.
//!
//! A fenced block whose info string has `file=NAME` is written to that file. A `puz` block must be a
//! valid spec. In a `console` block each `$` line is run, and the lines after it are what it prints,
//! standard output first; a line of `...` stands for any lines.

mod solution;
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use puzzler::Spec;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let mut paths = files_under(&Path::new(ROOT).join("docs"));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.extend(["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)));
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block's info string and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, String)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').map(|(info, text)| (info, format!("{text}\n"))).unwrap())
}

/// A scratch folder with the specs and the grids where the repository has them, and a user's program.
fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in ["specs", "tests/grids"].iter().flat_map(|copied| files_under(&Path::new(ROOT).join(copied))) {
        let copy = folder.path().join(file.strip_prefix(ROOT).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    fs::copy(&*solution::SOLUTION, folder.path().join("solution")).unwrap();
    folder
}

/// What a command line prints. It is split at spaces, and may use `<`, `>` and `printf '...' |`.
fn printed(line: &str, folder: &Path) -> String {
    let (feeder, line) = line.split_once(" | ").unwrap_or(("", line));
    let fed = feeder.split('\'').nth(1).unwrap_or_default().replace("\\n", "\n");
    let arguments = line.strip_prefix("puzzler ");
    let mut words = arguments.unwrap_or_else(|| panic!("cannot run `{line}`")).split_whitespace();
    let (mut command, mut stdin, mut saved) = (support::command(), fed.into_bytes(), None);
    while let Some(word) = words.next() {
        match word {
            "<" => stdin = fs::read(folder.join(words.next().unwrap())).unwrap(),
            ">" => saved = words.next(),
            _ => drop(command.arg(word)),
        }
    }
    let mut ran = support::run(command.current_dir(folder), stdin);
    if let Some(name) = saved {
        assert!(!ran.stdout.is_empty(), "`{line}` printed nothing");
        fs::write(folder.join(name), std::mem::take(&mut ran.stdout)).unwrap();
    }
    ran.stdout + &ran.stderr
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

#[test]
fn every_spec_is_valid_and_every_command_prints_what_is_shown() {
    fn lines(text: &str) -> Vec<&str> {
        text.trim_end().lines().map(str::trim_end).collect()
    }
    let mut commands = 0;
    for (path, page) in pages() {
        let (folder, name) = (scratch(), path.display());
        for (info, text) in blocks(&page) {
            if let Some((_, file)) = info.split_once("file=") {
                match fs::read_to_string(Path::new(ROOT).join(file)) {
                    Ok(original) => assert!(original.contains(&text), "{name} misquotes {file}"),
                    Err(_) => fs::write(folder.path().join(file), &text).unwrap(),
                }
            }
            if info.starts_with("puz") {
                let spec = Spec::parse("block", &text).unwrap_or_else(|error| panic!("{name}: {error}"));
                assert!(spec.warnings().is_empty(), "{name}: {}", spec.warnings()[0]);
            }
            for step in format!("\n{text}").split("\n$ ").skip(1).filter(|_| info == "console") {
                let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                let actual = printed(line, folder.path());
                assert!(matches(&lines(expected), &lines(&actual)), "{name}: `{line}` printed\n{actual}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|link| link.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.parent().unwrap().join(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn the_docs_list_every_spec_and_every_method() {
    let page = |name| fs::read_to_string(Path::new(ROOT).join("docs").join(name)).unwrap();
    for (name, _) in Spec::catalogue() {
        assert!(page("catalogue.md").contains(&format!("/{name}.puz")), "{name} is not in the catalogue");
    }
    for method in puzzler::methods() {
        assert!(page("architecture.md").contains(&format!("`{method}`")), "{method} is not described");
    }
}

#[test]
fn the_editor_grammar_knows_every_keyword() {
    let read = |name| fs::read_to_string(Path::new(ROOT).join("grammar").join(name)).unwrap();
    let editor = serde_json::from_str::<serde_json::Value>(&read("puz.tmLanguage.json")).unwrap().to_string();
    let editor = editor.replace(r"\\b", " ").replace(r"\\s", " ");
    let words: Vec<&str> = editor.split(|letter: char| !letter.is_alphabetic()).collect();
    for keyword in read("puz.pest").lines().filter_map(|line| line.strip_prefix("kw_")?.split(' ').next()) {
        assert!(words.contains(&keyword), "`{keyword}` is not highlighted");
    }
}

/// `INSTA_UPDATE=always` rewrites the page, as it does a snapshot.
#[test]
fn the_table_of_builtins_comes_from_the_code() {
    let path = Path::new(ROOT).join("docs/language/builtins.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut rows: Vec<_> =
        puzzler::analysis::builtins().map(|(form, meaning)| format!("| `{form}` | {meaning} |\n")).collect();
    rows.sort();
    let expected = page.split_inclusive("|---|---|\n").next().unwrap().to_owned() + &rows.concat();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(path, expected).unwrap();
    } else {
        assert_eq!(page, expected);
    }
}
