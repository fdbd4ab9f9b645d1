//! `gordian lsp`: the Language Server Protocol over standard input and output.
//!
//! This thread reads messages and answers requests, each under a short limit. Checks and searches can take
//! long, so they run on the reviewer's thread, and every edit calls them off.

mod files;
mod protocol;
mod rename;
mod reviewer;
mod wire;

use crate::api::Run;
use crate::api::manuscript::{Manuscript, TextPosition, TextRange};
use crate::host::with_deep_stack;
use files::OpenFiles;
use reviewer::Reviewer;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use wire::{Incoming, RpcError, RpcErrorCode};

/// A request is bounded by its work. This is for what work does not measure, such as a huge data file.
const REQUEST_TIME: Duration = Duration::from_secs(2);
const RENAME_TIME: Duration = Duration::from_secs(10);

pub struct ServerOptions {
    /// For each check and each search.
    pub time_limit: Duration,
    pub searches: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ServerStage {
    Starting,
    Serving,
    ShutDown,
}

struct LanguageServer<'r> {
    stage: ServerStage,
    files: Arc<OpenFiles>,
    reviewer: &'r Reviewer,
    /// The folders that the editor has open.
    roots: Vec<PathBuf>,
}

/// Serves until the editor says `exit` or goes away, and gives the exit status.
pub fn serve(options: ServerOptions) -> u8 {
    crate::process::live_on_after_halts();
    let files = Arc::new(OpenFiles::default());
    let reviewer = Arc::new(Reviewer::new(files.clone(), options));
    let working = reviewer.clone();
    // It is not waited for at the end, since it may be in the middle of a huge file.
    std::thread::spawn(move || with_deep_stack(|| working.work()));
    let mut server =
        LanguageServer { stage: ServerStage::Starting, files, reviewer: &reviewer, roots: Vec::new() };
    let mut input = io::stdin().lock();
    while let Some(message) = wire::receive(&mut input) {
        match message {
            Incoming::Request { id, method, parameters } => {
                wire::reply(&id, server.answer(&method, &parameters))
            }
            Incoming::Notification { method, .. } if method == "exit" => break,
            Incoming::Notification { method, parameters } => _ = server.note(&method, &parameters),
            Incoming::Response => {}
            Incoming::Malformed(error) => wire::reply(&Json::Null, Err(error)),
        }
    }
    u8::from(server.stage != ServerStage::ShutDown)
}

/// The part of a message's parameters at a JSON pointer.
fn part<T: DeserializeOwned>(parameters: &Json, pointer: &str) -> Result<T, RpcError> {
    let found = parameters.pointer(pointer).and_then(|value| T::deserialize(value).ok());
    found.ok_or_else(|| {
        RpcError::new(RpcErrorCode::InvalidParameters, format!("{pointer} is missing or wrong"))
    })
}

impl LanguageServer<'_> {
    fn answer(&mut self, method: &str, parameters: &Json) -> Result<Json, RpcError> {
        match (self.stage, method) {
            (ServerStage::Starting, "initialize") => Ok(self.initialize(parameters)),
            (ServerStage::Starting, _) => {
                Err(RpcError::new(RpcErrorCode::NotInitialized, "send `initialize` first"))
            }
            (ServerStage::ShutDown, _) | (_, "initialize") => {
                Err(RpcError::new(RpcErrorCode::InvalidRequest, "it is too late for this request"))
            }
            (_, "shutdown") => {
                self.stage = ServerStage::ShutDown;
                self.reviewer.stop();
                Ok(Json::Null)
            }
            (_, "textDocument/completion") => self.at_cursor(parameters, |manuscript, position, run| {
                Ok(manuscript.completions(position, run).map_or(Json::Null, |it| protocol::completions(&it)))
            }),
            (_, "textDocument/hover") => self.at_cursor(parameters, |manuscript, position, run| {
                Ok(manuscript.hover(position, run).map_or(Json::Null, |it| protocol::hover(&it)))
            }),
            (_, "textDocument/definition") => self.at_cursor(parameters, |manuscript, position, run| {
                let place = manuscript.definition(position, run);
                Ok(place.and_then(|place| protocol::location(&place, &self.files)).unwrap_or_default())
            }),
            (_, "textDocument/prepareRename") => self.at_cursor(parameters, |manuscript, position, run| {
                Ok(json!(manuscript.renamable(position, run).map_err(RpcError::failed)?))
            }),
            (_, "textDocument/rename") => self.at_cursor(parameters, |manuscript, position, _| {
                let (new_name, run) = (part::<String>(parameters, "/newName")?, self.run(RENAME_TIME));
                let own = files::path_of(&part::<String>(parameters, "/textDocument/uri")?);
                let others = |name: &str| rename::files_that_may_use(name, &own, &self.roots, &self.files);
                let edits = manuscript.rename(position, &new_name, others, &run).map_err(RpcError::failed)?;
                protocol::renaming(&edits, &self.files)
            }),
            (_, "textDocument/codeAction") => {
                let (uri, range): (String, TextRange) =
                    (part(parameters, "/textDocument/uri")?, part(parameters, "/range")?);
                Ok(protocol::quick_fixes(&uri, range, &self.reviewer.annotations(&uri), &self.files))
            }
            _ => Err(RpcError::new(RpcErrorCode::UnknownMethod, format!("there is no method {method}"))),
        }
    }

    fn initialize(&mut self, parameters: &Json) -> Json {
        self.stage = ServerStage::Serving;
        let folders = parameters["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        self.roots =
            folders.chain([&parameters["rootUri"]]).filter_map(Json::as_str).map(files::path_of).collect();
        self.roots.dedup();
        self.reviewer.show_progress(parameters["capabilities"]["window"]["workDoneProgress"] == true);
        protocol::capabilities()
    }

    fn run(&self, time_limit: Duration) -> Run {
        Run::on(self.files.clone()).time_limit(time_limit)
    }

    fn at_cursor(
        &self,
        parameters: &Json,
        answer: impl FnOnce(&Manuscript, TextPosition, &Run) -> Result<Json, RpcError>,
    ) -> Result<Json, RpcError> {
        let (uri, position): (String, _) =
            (part(parameters, "/textDocument/uri")?, part(parameters, "/position")?);
        let Some(file) = self.files.get(&uri) else { return Ok(Json::Null) };
        answer(&file.manuscript(), position, &self.run(REQUEST_TIME))
    }

    /// A notification gets no answer, so one that is faulty is dropped.
    fn note(&mut self, method: &str, parameters: &Json) -> Result<(), RpcError> {
        let uri = || part::<String>(parameters, "/textDocument/uri");
        let version = || parameters["textDocument"]["version"].as_i64();
        match method {
            _ if self.stage != ServerStage::Serving => return Ok(()),
            "textDocument/didOpen" => {
                self.files.set(uri()?, version(), part(parameters, "/textDocument/text")?)
            }
            "textDocument/didChange" => {
                // The server has asked for whole texts, so the last change is all that counts.
                let last = parameters["contentChanges"].as_array().and_then(|changes| changes.last());
                self.files.set(uri()?, version(), part(last.unwrap_or(&Json::Null), "/text")?);
            }
            "textDocument/didClose" => self.files.close(&uri()?),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            "window/workDoneProgress/cancel" => {
                self.reviewer.cancel_search(&parameters["token"]);
                return Ok(());
            }
            _ => return Ok(()),
        }
        self.reviewer.note_change();
        Ok(())
    }
}
