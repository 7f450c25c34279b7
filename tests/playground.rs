//! What the playground asks of the library. `playground/tests` works the page itself in a browser.

use std::sync::{Arc, Mutex};

use puzzler::Spec;
use puzzler::playground::{Listener, respond};
use serde_json::{Value, json};

/// The reply, and the events before it.
fn ask(request: &Value, spec: &str, grid: &str) -> (Value, Vec<Value>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&events);
    let listener: Listener = Arc::new(move |event| heard.lock().unwrap().push(serde_json::from_str(event).unwrap()));
    let reply = serde_json::from_str(&respond(&request.to_string(), spec.into(), grid.into(), &listener)).unwrap();
    let events = events.lock().unwrap().clone();
    (reply, events)
}

fn views(spec: &str, grid: &str) -> Vec<Value> {
    let (reply, events) = ask(&json!({ "job": "solve" }), spec, grid);
    assert_eq!(reply, json!({ "value": [] }), "{spec}");
    let pictures = events.iter().filter_map(|event| event["pictures"].as_array()).flatten();
    pictures.map(|picture| picture["view"].clone()).collect()
}

/// The grid after painting the second cell of the second row, or the message that refuses that.
fn painted(input: &str, grid: &str, case: usize, symbol: &str) -> String {
    let spec = format!("input {{ {input} }}; cells {{ '.', ' ', '🧱' a: pass; '#' b: block }}; goal g: count(b)");
    let spec = if input.contains("words") { spec.replace("' '", "'10'") } else { spec };
    let (reply, _) = ask(&json!({ "job": "paint", "case": case, "row": 2, "col": 2, "symbol": symbol }), &spec, grid);
    let Some(insert) = reply["value"]["insert"].as_str() else {
        return reply["problems"][0]["message"].as_str().unwrap().to_owned();
    };
    let [from, to] = ["from", "to"].map(|end| reply["value"][end].as_u64().unwrap() as usize);
    let mut units: Vec<u16> = grid.encode_utf16().collect();
    units.splice(from..to, insert.encode_utf16());
    String::from_utf16(&units).unwrap()
}

#[test]
fn painting_changes_only_the_text_of_one_cell() {
    assert_eq!(painted("grid of chars", "🧱.\n🧱.\n", 1, "#"), "🧱.\n🧱#\n");
    assert_eq!(painted("grid of chars", "###\n#\n###\n", 1, "."), "###\n#.\n###\n");
    assert_eq!(painted("read n; grid n by n of words", "2\n.  .\n10\t10 \n", 1, "#"), "2\n.  .\n10\t# \n");
    assert_eq!(painted("grid of words", ".,.\n.,.\n", 1, "10"), ".,.\n.,10\n");
    assert_eq!(painted("grid 2 by 3 of chars on one line", "......\n", 1, "#"), "....#.\n");
    assert_eq!(painted("cases { grid of chars }", "..\n..\n\n..\n..\n", 2, "#"), "..\n..\n\n..\n.#\n");
}

#[test]
fn a_cell_that_is_not_written_in_the_rows_is_not_painted() {
    let refused = painted("grid 2 by 2 of chars; points 1 of '#'", "..\n..\n2 2\n", 1, "🧱");
    assert_eq!(refused, "(2, 2) cannot be painted with '🧱'");
    assert_eq!(painted("grid of chars", ".\n", 1, "#"), "the board has no cell (2, 2)");
}

#[test]
fn a_mistake_in_the_grid_is_placed_as_a_browser_counts() {
    let spec = "input { grid of chars }; cells { '🧱' a: pass }; goal g: count(a)";
    let (reply, _) = ask(&json!({ "job": "solve" }), spec, "🧱🧱\n🧱?\n");
    let at = &reply["value"][0]["at"];
    assert_eq!([&at["file"], &at["line"], &at["from"], &at["to"]], [&json!("grid"), &json!(2), &json!(7), &json!(8)]);
}

#[test]
fn every_step_of_every_bundled_spec_has_a_line() {
    let mut steps = 0;
    for (name, spec) in Spec::catalogue() {
        let grid = std::fs::read_to_string(format!("{}/tests/grids/{name}/small.txt", env!("CARGO_MANIFEST_DIR")));
        for view in views(spec, &grid.unwrap()) {
            let trails = view["trails"].as_array().unwrap().iter();
            for lines in trails.filter_map(|trail| trail["lines"].as_array()).flatten() {
                assert_ne!(*lines, json!([]), "{name}");
                steps += 1;
            }
        }
    }
    assert!(steps > 500);
}

#[test]
fn equal_pieces_keep_their_own_lines() {
    let spec = "input { grid of chars }\ncells {\n'.' a: pass cost 2\n',' b: pass cost 2\n}
        start at (1, 1) heading right; goal g: distance\nfinish at (1, 4)";
    assert_eq!(views(spec, ".,,.")[0]["trails"][1]["lines"], json!([[6], [3, 4], [4], [4, 3, 7]]));
}

const BOXES: &str = "input { grid of chars }; thing player, box
    cells { '-' floor: pass; '$' floor: holds box; '@' floor: holds player; '.' target: pass }
    action walk: player empty -> empty player
    action push: player box empty -> empty player box
    finish if all(box: target); goal moves: distance else -1";

#[test]
fn the_witness_of_a_puzzle_with_actions_lists_its_moves() {
    let moves = |grid: &str| {
        let (mut options, mut record) = (puzzler::Options::default(), Value::Null);
        options.witness = true;
        let keep = |answer: &puzzler::Answer| answer.json().map(|line| record = serde_json::from_str(&line).unwrap());
        Spec::parse("boxes", BOXES).unwrap().run(grid, &options, keep).unwrap();
        record["witness"]["moves"].clone()
    };
    let push = json!({
        "action": "push", "heading": "right", "cost": 2,
        "rules": [{ "line": 4, "row": 1, "col": 2, "heading": "right" }],
        "shifts": [[[1, 2], [1, 3]], [[1, 3], [1, 4]]],
    });
    assert_eq!(moves("@-$.")[1], push);
    assert_eq!(moves("$@."), Value::Null);
}

#[test]
fn a_game_is_solved_from_where_it_stands_and_refuses_a_move_that_is_not_there() {
    let turn =
        |path: Value, solve| ask(&json!({ "job": "play", "case": 1, "path": path, "solve": solve }), BOXES, "-@$.").0;
    let offers = &turn(json!([]), false)["value"]["offers"];
    assert_eq!([&offers[0]["text"], &offers[1]["text"]], ["walk (1, 2) left", "push (1, 2) right"]);
    assert_eq!(turn(json!([0]), true)["value"]["view"]["caption"], "Finished in 3 moves");
    assert_eq!(turn(json!([2]), false)["problems"][0]["message"], "the rules do not allow that move");
}

#[test]
fn a_route_with_no_choices_and_no_end_in_sight_is_cut_to_its_last_state() {
    let spec = "input { grid of chars }; thing ball; cells { '.' a: pass; 'o' a: holds ball; rim: wrap }
        action heading right: every ball empty -> empty ball
        finish after 1000000000; goal g: finally(sum(ball: col))";
    let view = &views(spec, "o..")[0];
    let shots = view["film"]["shots"].as_array().unwrap();
    assert_eq!(view["caption"], "g = 2");
    assert_eq!(shots.len(), 2002);
    // The second cell of the first row is place 7.
    assert_eq!(shots[2001]["come"], json!([[7, 0]]));
}

#[test]
fn the_picture_of_what_is_forced_leaves_out_what_is_not() {
    let spec =
        "input { grid of chars }; cells { '.' a: pass }; choose n: 1..2; require all(col == 1: n == 2); goal g: find";
    let (_, events) = ask(&json!({ "job": "solve", "forced": true }), spec, "..");
    let answer = events.iter().find(|event| event["event"] == "answer").unwrap();
    assert_eq!(answer["text"], "2?\n");
    // The two cells are places 5 and 6.
    let overlay = &answer["pictures"][0]["view"]["overlay"];
    assert_eq!([&overlay["5"]["facts"], &overlay["6"]["facts"]], [&json!(["n = 2"]), &json!([])]);
    assert_eq!(overlay["6"]["labels"], json!([]));
}
