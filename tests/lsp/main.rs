//! `puzzler lsp`: the protocol's corners by hand, and a whole session in a real editor.

#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

const URI: &str = "untitled:새 spec";

/// The exit status, and all that the server says in answer to some messages.
fn converse(messages: &[Value]) -> (i32, Vec<Value>) {
    let frame = |message: &Value| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    let ran = support::puzzler(&["lsp", "--stdio"], messages.iter().map(frame).collect::<String>());
    let bodies = ran.stdout.split("Content-Length: ").skip(1).map(|framed| framed.split_once("\r\n\r\n").unwrap().1);
    (ran.status, bodies.map(|body| serde_json::from_str(body).unwrap()).collect())
}

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

fn notify(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

fn open(text: &str) -> Value {
    notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": URI, "languageId": "puz", "version": 1, "text": text } }),
    )
}

fn hover(line: u32, character: u32) -> Value {
    let position = json!({ "line": line, "character": character });
    request("textDocument/hover", json!({ "textDocument": { "uri": URI }, "position": position }))
}

#[test]
fn a_bad_request_is_refused_and_the_server_goes_on() {
    let (status, replies) = converse(&[
        hover(0, 0),
        request("initialize", json!({})),
        hover(0, 0),
        request("textDocument/hover", json!(3)),
        request("textDocument/formatting", json!([])),
        request("no/such", Value::Null),
        notify("textDocument/didOpen", json!({})),
        notify("$/cancelRequest", json!({ "id": 1 })),
        request("shutdown", Value::Null),
        hover(0, 0),
        notify("exit", Value::Null),
    ]);
    let codes: Vec<i64> = replies.iter().map(|reply| reply["error"]["code"].as_i64().unwrap_or(0)).collect();
    assert_eq!((status, codes), (0, vec![-32002, 0, -32602, -32602, -32602, -32601, 0, -32600]));
}

#[test]
fn the_server_ends_with_its_input() {
    assert_eq!(converse(&[request("initialize", json!({}))]).0, 1);
    let ran = support::puzzler(&["lsp"], "hello\n");
    assert!(ran.status == 2 && ran.stderr.contains("cannot read the editor's message"), "{ran:?}");
}

#[test]
fn diagnostics_follow_a_document_from_opening_to_closing() {
    let at = |line, character| json!({ "line": line, "character": character });
    let change = json!({ "range": { "start": at(1, 24), "end": at(1, 25) }, "text": "y" });
    let (_, replies) = converse(&[
        request("initialize", json!({})),
        open("input { grid of chars }; x = 1\r\ncells { '🧱' a: pass }; x = 2\r\ngoal g: x + y"),
        notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [change] }),
        ),
        hover(99, 99),
        notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } })),
    ]);
    let twice = &replies[1]["params"]["diagnostics"][0];
    assert_eq!(twice["range"], json!({ "start": at(1, 24), "end": at(1, 25) }));
    assert_eq!(twice["relatedInformation"][0]["location"]["range"]["start"], at(0, 25));
    assert_eq!(replies[2]["params"], json!({ "uri": URI, "version": 2, "diagnostics": [] }));
    assert_eq!(replies[3]["result"]["contents"], json!({ "kind": "plaintext", "value": "y = 2\na definition" }));
    assert_eq!(replies[4]["params"], json!({ "uri": URI, "diagnostics": [] }));
}

#[test]
fn a_specs_text_stays_inside_its_fence() {
    let capabilities = json!({ "capabilities": { "textDocument": { "hover": { "contentFormat": ["markdown"] } } } });
    let (_, replies) = converse(&[request("initialize", capabilities), open("x = 1 # ``` *b*"), hover(0, 0)]);
    assert_eq!(replies[2]["result"]["contents"]["value"], "````puz\nx = 1 # ``` *b*\n````\na definition");
}

#[test]
#[ignore = "needs Neovim"]
fn a_spec_is_mended_in_neovim() {
    let written = "input{grid of words}\ncells { '.' floor: pass\n'🧱' 벽:block\n}\nrequire  no(벽) and\n\
        goal g: count(symbol=='🧱' or 벽 or flor) prints \"🧱{count(벽)}\"\n\n\n";
    let mended = "input { grid of words }\ncells { '.' floor: pass\n  '🧱' 𠀀wall: block\n}\nrequire no(𠀀wall)\n\
        goal g: count(symbol == '🧱' or 𠀀wall or floor) prints \"🧱{count(𠀀wall)}\"\n";
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let installed = Path::new(env!("CARGO_BIN_EXE_puzzler")).parent().unwrap().to_owned();
    let path = env::join_paths([installed].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    for ending in ["\n", "\r\n"] {
        let folder = tempfile::tempdir().unwrap();
        let spec = folder.path().join("나의 spec.puz");
        fs::write(&spec, written.replace('\n', ending)).unwrap();
        let mut neovim = Command::new("nvim");
        neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(root.join("editors/neovim/puz.lua"));
        neovim.arg("-S").arg(root.join("tests/lsp/neovim.lua")).current_dir(&folder).env("PATH", &path);
        let ran = support::run(neovim.env("XDG_CACHE_HOME", folder.path()).env("XDG_STATE_HOME", folder.path()), "");
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        assert_eq!(fs::read_to_string(spec).unwrap(), mended.replace('\n', ending));
    }
}
