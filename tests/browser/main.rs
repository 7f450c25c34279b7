//! The page of `run --html`, worked in a real browser: `cargo test --test browser -- --ignored`.

#![cfg(unix)]

mod chromium;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use chromium::Browser;
use serde_json::json;

/// The title and a symbol would run as script, or load something, if they were not kept as text.
const SPEC: &str = r#"puzzle "</script><script>document.title = 1</script>"
input { read t; cases t { read rows, cols; grid rows by cols of words } }
register coins: 0..2
cells {
  '.' floor: pass
  '<b>' bank: pass then coins += 1
  'M' mirror: { right -> down }
  'L' lamp: emit up
}
start at (1, 1) heading right
goal walk: distance
goal glow: count(lit)
"#;
const CASES: &str = "2\n3 3\n. <b> M\n. . .\nL . .\n1 2\n. L\n";

fn open(browser: &mut Browser, name: &str, spec: &str, grid: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [spec_file, page] = ["puz", "html"].map(|ending| folder.join(format!("{name}.{ending}")));
    std::fs::write(&spec_file, spec).unwrap();
    let ran = support::run(support::command().arg("run").arg(spec_file).arg("--html").arg(&page), grid);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    browser.open(&page);
}

fn drawing(browser: &mut Browser) -> serde_json::Value {
    browser.evaluate("document.getElementById('board').toDataURL()")
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_plays_its_trace() {
    let browser = &mut Browser::start();
    open(browser, "page", SPEC, CASES);
    browser.wait_for("#caption", "walk = 5");
    assert_eq!(browser.text("title"), "</script><script>document.title = 1</script>");
    assert_eq!(browser.text("b"), "");
    steps_and_plays(browser);
    points_at_cells(browser);
    zooms_and_pans(browser);
    switches_goal_and_case(browser);
    draws_a_large_board(browser);
    assert_eq!(browser.complaints, [] as [serde_json::Value; 0]);
}

fn steps_and_plays(browser: &mut Browser) {
    // The light takes frames 0 to 3, and the traveller the rest.
    browser.wait_for("#position", "step 9 of 9");
    let whole = drawing(browser);
    browser.press(&["Home"]);
    assert_eq!(browser.text("#facts li"), "Light is emitted at (3, 1), heading up");
    assert_eq!(browser.text(".acted"), "  'L' lamp: emit up");
    browser.press(&["."; 8]);
    browser.press(&[","]);
    assert_eq!(browser.text("#facts li"), "The traveller arrives at (2, 3), heading down: cost 3, coins = 1");
    assert_eq!(browser.text(".acted"), "  'M' mirror: { right -> down }");
    assert_ne!(drawing(browser), whole);
    browser.screenshot("page-step");

    browser.press(&["Home", " ", " "]);
    assert_eq!(browser.text("#play"), "Play");
    browser.press(&[" "]);
    browser.wait_for("#position", "step 9 of 9");
    assert_eq!(drawing(browser), whole);
    browser.click("#scrub");
    assert!(["step 4 of 9", "step 5 of 9"].contains(&browser.text("#position").as_str()));
    browser.click("#play");
    browser.wait_for("#position", "step 9 of 9");
}

fn points_at_cells(browser: &mut Browser) {
    browser.press(&["ArrowRight", "ArrowRight", "ArrowRight"]);
    assert_eq!(browser.text("#subject"), "(1, 3) 'M' mirror");
    assert_eq!(browser.text("#facts li"), "The traveller arrives at step 6, heading right: cost 2, coins = 1");
    assert_eq!(browser.text(".acted"), "  'M' mirror: { right -> down }");
    let dark = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
    browser.call("Emulation.setEmulatedMedia", dark);
    browser.screenshot("page-dark");
    browser.call("Emulation.setEmulatedMedia", json!({ "features": [] }));

    let centre = browser.centre_of("#board");
    browser.mouse("mouseMoved", centre, false);
    assert_eq!(browser.text("#subject"), "(2, 2) '.' floor");
    assert_eq!(browser.text(".declared"), "  '.' floor: pass");
    browser.press(&["Escape"]);
}

fn zooms_and_pans(browser: &mut Browser) {
    let fitted = drawing(browser);
    for key in ["+", "-", "Shift+ArrowLeft"] {
        browser.press(&[key]);
        assert_ne!(drawing(browser), fitted, "{key}");
        browser.press(&["0"]);
        assert_eq!(drawing(browser), fitted, "{key}");
    }
    // A drag of a cell's width brings the cell on the left to the centre.
    let (x, y) = browser.centre_of("#board");
    browser.mouse("mouseMoved", (x, y), false);
    browser.mouse("mousePressed", (x, y), true);
    browser.mouse("mouseMoved", (x + 72.0, y), true);
    browser.mouse("mouseReleased", (x + 72.0, y), true);
    browser.mouse("mouseMoved", (x, y), false);
    assert_eq!(browser.text("#subject"), "(2, 1) '.' floor");
}

fn switches_goal_and_case(browser: &mut Browser) {
    for (key, caption) in [("g", "glow = 3"), ("]", "glow = 1"), ("g", "walk = 2"), ("[", "walk = 5")] {
        browser.press(&[key]);
        browser.wait_for("#caption", caption);
    }
}

fn draws_a_large_board(browser: &mut Browser) {
    let spec = "input { grid of chars }
        cells { '.' floor: pass; '/' mirror: slash; '\\' mirror: backslash; 'L' lamp: emit all }
        goal glow: count(lamp and lit)";
    let mut random = fastrand::Rng::with_seed(1);
    let mut cell =
        |at| if at % 100_003 == 50_000 { 'L' } else { ['/', '\\'].get(random.usize(..80)).copied().unwrap_or('.') };
    let grid: String = (0..600 * 601).map(|at| if at % 601 == 600 { '\n' } else { cell(at) }).collect();
    open(browser, "large", spec, &grid);
    browser.wait_for("#caption", "glow = 4");
    let whole = drawing(browser);
    browser.screenshot("page-large");
    browser.press(&["+"; 8]);
    assert_ne!(drawing(browser), whole);
    browser.screenshot("page-large-near");
}
