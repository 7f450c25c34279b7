//! Every spec in `specs/`, on each of its grids in `tests/grids/`. Adding a puzzle takes no Rust.
//!
//! Which pieces win a tie is left open, so a grid whose answer shows a board must have one solution.

mod support;

use std::fs;
use std::path::Path;

use puzzler::Spec;

#[test]
fn every_spec_has_a_small_grid_a_title_and_no_warnings() {
    let grids = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grids");
    for (name, text) in Spec::catalogue() {
        let spec = support::parse(text);
        assert!(grids.join(name).join("small.txt").is_file(), "{name} has no small.txt");
        assert!(
            text.lines().take(2).any(|line| line.starts_with("# ")) && spec.title().is_some(),
            "{name} does not introduce itself"
        );
        assert!(spec.warnings().is_empty(), "{name}: {:?}", spec.warnings());
    }
}

#[test]
fn answers() {
    insta::glob!("grids/*/*.txt", |path| {
        let name = path.parent().and_then(Path::file_name).unwrap().to_str().unwrap();
        let spec = Spec::bundled(name).unwrap_or_else(|| panic!("{} has no spec", path.display()));
        let grid = fs::read_to_string(path).unwrap();
        let solve = |method| support::solve_by(&spec, &grid, method, false).unwrap().0;
        let answer = solve(None);
        if ["chosen numbers", "chosen links", "chosen parts"].iter().any(|field| spec.features().contains(field)) {
            // Even a tiny Sudoku is too much to enumerate. Its solution has been replayed, and is the only one.
            assert_eq!(support::solve_by(&spec, &grid, None, true).unwrap().0, format!("{answer}unique: true\n"));
        } else if spec.features().contains(&"route") && answer != solve(Some("reference")) {
            // Which cheapest route is printed is left open, so the judge compares them by meaning.
            let judged = support::puzzler(&["judge", name, path.to_str().unwrap(), "-"], &answer);
            assert_eq!(judged.stdout, "accepted\n", "{}", judged.stderr);
        } else {
            assert_eq!(answer, solve(Some("reference")), "the default methods (left) disagree with enumeration");
        }
        // Snapshots ignore white space at the end, and judges may not.
        assert_eq!(answer, format!("{}\n", answer.trim_end()));
        let case = format!("{name}.{}", path.file_stem().unwrap().display());
        insta::with_settings!({ snapshot_path => "snapshots/catalogue", snapshot_suffix => "", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(case, answer);
        });
    });
}

#[test]
fn list_groups_the_specs_and_searches_them() {
    let list = |words: &[&str]| support::puzzler(&[&["list"], words].concat(), "");
    let names = |words: &[&str]| -> Vec<String> {
        let listed = list(words).stdout;
        listed.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split(' ').next()?.to_owned())).collect()
    };
    assert_eq!(names(&[]).len(), Spec::catalogue().count());
    assert!(list(&[]).stdout.contains("\nMoving things\n  "));
    assert_eq!(names(&["2151"]), ["mirror-install"]);
    assert_eq!(names(&["2024 day 12"]), ["garden-fences"]);
    assert_eq!(names(&["Day", "12", "2024"]), ["garden-fences"]);
    assert!(!names(&["2024", "day", "1"]).contains(&"garden-fences".to_owned()));
    assert!(list(&["tomatoes"]).stdout.starts_with("puzzle \"Tomatoes\""));
    let missing = list(&["tomatos"]);
    assert!(missing.status == 2 && missing.stderr.contains("`tomatoes`"), "{missing:?}");
}
