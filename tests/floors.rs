//! The source is built in floors, and an import never climbs. docs/architecture.md lists them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each folder of `src`, and the others that it may use.
const FLOORS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("language", &["base"]),
    ("algorithms", &["base"]),
    ("meaning", &["base", "language"]),
    ("engines", &["base", "language", "algorithms", "meaning"]),
    ("answers", &["base", "language", "algorithms", "meaning", "engines"]),
    ("cli", &["base", "answers"]),
    ("playground", &["base", "answers"]),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The floors that some code names and may not use. Comments may point anywhere.
fn climbs(floor: &str, code: &str) -> Vec<&'static str> {
    let allowed = FLOORS.iter().find(|(name, _)| *name == floor).unwrap().1;
    let lines = || code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let is_named = |other: &str| lines().any(|line| line.contains(&format!("crate::{other}")));
    let others = FLOORS.iter().map(|(name, _)| *name).filter(|name| *name != floor && !allowed.contains(name));
    others.filter(|other| is_named(other)).collect()
}

#[test]
fn no_import_climbs() {
    let mut climbing = Vec::new();
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let folder = folder.unwrap().path();
        let floor = folder.file_name().unwrap().to_str().unwrap();
        for file in if folder.is_dir() { sources(&folder) } else { Vec::new() } {
            let code = fs::read_to_string(&file).unwrap();
            climbing.extend(climbs(floor, &code).into_iter().map(|other| format!("{} uses {other}", file.display())));
        }
    }
    assert!(climbing.is_empty(), "{climbing:#?}");
}

#[test]
fn only_the_command_line_touches_files_and_processes() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library =
        FLOORS.iter().filter(|(floor, _)| *floor != "cli").flat_map(|(floor, _)| sources(&source.join(floor)));
    for file in library {
        let code = fs::read_to_string(&file).unwrap();
        let outside_tests = code.split("#[cfg(test)]").next().unwrap();
        // The standard clock compiles for a browser, and panics there. `web_time` has one that works.
        for name in ["std::fs", "std::process", "std::env", "std::time::Instant", "Instant}"] {
            let is_test = file.iter().any(|part| part == "tests" || part == "tests.rs");
            assert!(is_test || !outside_tests.contains(name), "{} uses {name}", file.display());
        }
    }
}

#[test]
fn the_front_ends_do_not_reach_into_a_spec_or_an_answer() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in ["cli", "playground"].iter().flat_map(|floor| sources(&source.join(floor))) {
        let code = fs::read_to_string(&file).unwrap();
        for field in ["spec.puzzle", "answer.problem", "answer.outcome", "answer.plan"] {
            assert!(!code.contains(field), "{} reads {field}", file.display());
        }
    }
}

#[test]
fn a_type_name_has_one_meaning() {
    let mut homes: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let is_test = file.iter().any(|part| part == "tests" || part == "tests.rs");
        let code = if is_test { String::new() } else { fs::read_to_string(&file).unwrap() };
        for line in code.lines() {
            let mut words =
                line.split([' ', '<', '(', ':', ';']).skip_while(|word| ["pub", "crate)", "super)"].contains(word));
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
                homes.entry(name.to_owned()).or_default().push(file.clone());
            }
        }
    }
    assert!(homes.contains_key("Spec") && homes.contains_key("Scene"));
    homes.retain(|_, files| files.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn a_kernel_cannot_name_the_rules() {
    assert_eq!(climbs("algorithms", "use crate::language::rules::Rules;\nuse crate::base::bits;"), ["language"]);
}
