//! An editor, as far as the protocol goes. In its texts, `‸` stands for the cursor.

use crate::support::Folder;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: Folder,
    child: Child,
    messages: mpsc::Receiver<Json>,
    /// Notifications that came while an answer was awaited.
    pending: Vec<Json>,
    texts: BTreeMap<String, String>,
    /// Numbers both requests and versions.
    counter: u64,
    version: u64,
    /// The file that was written last, and the cursor in it.
    uri: String,
    position: Json,
}

/// The byte at a position of the protocol.
fn offset(text: &str, position: &Json) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn covered<'t>(text: &'t str, range: &Json) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

fn applied(text: &str, edits: &[Json]) -> String {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| std::cmp::Reverse(offset(text, &edit["range"]["start"])));
    let mut changed = text.to_string();
    for edit in edits {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        changed.replace_range(range, edit["newText"].as_str().unwrap());
    }
    changed
}

fn read_message(pipe: &mut impl BufRead) -> Option<Json> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        pipe.read_line(&mut header).ok().filter(|&read| read > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(pipe.take(length)).ok()
}

impl Editor {
    pub fn launch(options: &[&str]) -> Editor {
        let folder = Folder::new();
        let mut command = folder.command(&[&["lsp"], options].concat());
        command.env("XDG_CACHE_HOME", folder.path(".cache")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut pipe = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut pipe)).try_for_each(|it| sender.send(it))
        });
        let (pending, texts, uri, position) = Default::default();
        Editor { folder, child, messages, pending, texts, counter: 0, version: 0, uri, position }
    }

    pub fn with(options: &[&str]) -> Editor {
        let mut editor = Editor::launch(options);
        let capabilities = json!({"window": {"workDoneProgress": true}});
        editor.request("initialize", json!({"rootUri": editor.uri_of(""), "capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    /// Its searches have all the time that a busy machine may need.
    pub fn new() -> Editor {
        Editor::with(&["--time-limit", "100s"])
    }

    pub fn uri_of(&self, name: &str) -> String {
        format!("file://{}", self.folder.path(name).display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    pub fn send_bytes(&mut self, body: &str) {
        write!(self.child.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Json) {
        self.send_bytes(&json!({"jsonrpc": "2.0", "method": method, "params": parameters}).to_string());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, parameters: Json) -> Json {
        self.counter += 1;
        let id = self.counter;
        self.send_bytes(
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": parameters}).to_string(),
        );
        self.await_message(|message| message["id"] == id)
    }

    pub fn await_message(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            if let Some(at) = self.pending.iter().position(&is_wanted) {
                return self.pending.remove(at);
            }
            let Ok(message) = self.messages.recv_timeout(PATIENCE) else {
                panic!("only {:#?}", self.pending)
            };
            self.pending.push(message);
        }
    }

    /// Opens a file, or replaces its text, without saving it.
    pub fn write(&mut self, name: &str, text: &str) -> &mut Self {
        let before = text.split('‸').next().unwrap();
        let line = before.rsplit('\n').next().unwrap();
        self.position =
            json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()});
        self.uri = self.uri_of(name);
        self.version += 1;
        let text = text.replace('‸', "");
        let mut document = json!({"uri": self.uri, "version": self.version});
        if self.texts.insert(self.uri.clone(), text.clone()).is_some() {
            self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            );
        } else {
            document["text"] = text.into();
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
        self
    }

    pub fn type_in(&mut self, text: &str) -> &mut Self {
        self.write("puzzle.toml", text)
    }

    pub fn text_of(&self, uri: &str) -> String {
        let on_disk = || std::fs::read_to_string(uri.strip_prefix("file://").unwrap()).unwrap();
        self.texts.get(uri).cloned().unwrap_or_else(on_disk)
    }

    /// The first marks of the latest text that have one with this code.
    pub fn marks_with(&mut self, code: &str) -> Vec<Json> {
        let (uri, version) = (self.uri.clone(), self.version);
        let message = self.await_message(|message| {
            let marks = message["params"]["diagnostics"].as_array();
            message["params"]["uri"] == uri
                && message["params"]["version"] == version
                && marks.is_some_and(|marks| marks.iter().any(|mark| mark["code"] == code))
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The texts under the marks that have a code.
    pub fn underlined(&mut self, code: &str) -> Vec<String> {
        let (marks, text) = (self.marks_with(code), self.text_of(&self.uri));
        marks
            .iter()
            .filter(|mark| mark["code"] == code)
            .map(|mark| covered(&text, &mark["range"]).into())
            .collect()
    }

    pub fn message(&mut self, code: &str) -> String {
        let marks = self.marks_with(code);
        marks.iter().find(|mark| mark["code"] == code).unwrap()["message"].as_str().unwrap().into()
    }

    pub fn ask(&mut self, method: &str, mut parameters: Json) -> Json {
        parameters["textDocument"] = json!({"uri": self.uri});
        parameters["position"] = self.position.clone();
        self.request(&format!("textDocument/{method}"), parameters)
    }

    fn result(&mut self, method: &str) -> Json {
        let mut response = self.ask(method, json!({}));
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// The text after the quick fix of the first mark with a code.
    pub fn fixed(&mut self, code: &str) -> Option<String> {
        let mark = self.marks_with(code).into_iter().find(|mark| mark["code"] == code).unwrap();
        let actions =
            self.ask("codeAction", json!({"range": mark["range"], "context": {"diagnostics": [mark]}}));
        Some(applied(
            &self.text_of(&self.uri),
            actions["result"][0]["edit"]["changes"][&self.uri].as_array()?,
        ))
    }

    pub fn offers(&mut self) -> Vec<String> {
        let items = self.result("completion");
        items.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    /// The text after choosing a completion.
    pub fn completed(&mut self, label: &str) -> String {
        let items = self.result("completion");
        let item = items.as_array().into_iter().flatten().find(|item| item["label"] == label);
        applied(
            &self.text_of(&self.uri),
            &[item.unwrap_or_else(|| panic!("no {label} in {items}"))["textEdit"].clone()],
        )
    }

    pub fn hover(&mut self) -> String {
        self.result("hover")["contents"]["value"].as_str().unwrap_or("").into()
    }

    /// The name of the file, and the line from the place on.
    pub fn definition(&mut self) -> String {
        let place = self.result("definition");
        let Some(uri) = place["uri"].as_str() else { return String::new() };
        let text = self.text_of(uri);
        let line = text[offset(&text, &place["range"]["start"])..].lines().next().unwrap();
        format!("{}: {line}", uri.rsplit('/').next().unwrap())
    }

    /// The new text of each changed file by its name, or the reason for refusing.
    pub fn renamed(&mut self, new_name: &str) -> Result<BTreeMap<String, String>, String> {
        let response = self.ask("rename", json!({"newName": new_name}));
        let changes = response["result"]["changes"].as_object();
        let changes = changes.ok_or_else(|| response["error"]["message"].as_str().unwrap().to_string())?;
        let changed = |(uri, edits): (&String, &Json)| {
            (uri.rsplit('/').next().unwrap().into(), applied(&self.text_of(uri), edits.as_array().unwrap()))
        };
        Ok(changes.iter().map(changed).collect())
    }

    pub fn exit_status(mut self) -> i32 {
        self.notify("exit", Json::Null);
        self.child.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
