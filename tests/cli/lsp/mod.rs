//! `gordian lsp`, through the protocol.

mod client;
mod marks;
mod neovim;
mod requests;

use crate::support::{Folder, files_in};
use client::Editor;
use serde_json::{Value as Json, json};

#[test]
fn the_server_keeps_to_the_order_of_the_protocol() {
    let mut editor = Editor::launch(&["--stdio"]);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(editor.request("initialize", json!({}))["result"]["capabilities"]["hoverProvider"], true);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({"position": 3}))["error"]["code"], -32602);
    editor.send_bytes("{ not json");
    assert_eq!(editor.await_message(|message| message["id"].is_null())["error"]["code"], -32700);
    editor.notify("textDocument/didChange", json!([]));
    assert_eq!(editor.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit_status(), 0);
    assert_eq!(Editor::new().exit_status(), 1);
    assert_eq!(Folder::new().run(&["lsp"]).status, 1, "the end of the input ends it");
}

#[test]
fn every_request_is_answered_anywhere_in_a_damaged_file() {
    let pieces =
        ["\"", "'", "'''", "{", "}", "[", "]", "\\", "\r", "\n", "e\u{301}", "😀", " for ", ".", "=", "#"];
    let (kinds, mut random) = (files_in("puzzles/kinds", "toml"), fastrand::Rng::with_seed(1));
    let mut editor = Editor::with(&["--no-search"]);
    for _ in 0..150 {
        let mut text = std::fs::read_to_string(random.choice(&kinds).unwrap()).unwrap();
        let mut at = text.floor_char_boundary(random.usize(..text.len()));
        text.insert(at, '‸');
        for _ in 0..random.usize(..4) {
            at = text.floor_char_boundary((at + random.usize(..12)).saturating_sub(6));
            text.insert_str(at, random.choice(pieces).unwrap());
        }
        editor.type_in(&text);
        for method in ["completion", "hover", "definition", "rename"] {
            let response = editor.ask(method, json!({"newName": "fresh"}));
            assert!(response.get("result").is_some() || response["error"]["code"] == -32803, "{text}");
        }
    }
    assert_eq!(editor.type_in("find.x = '1..y'").underlined("unknown-name"), ["y"]);
}
