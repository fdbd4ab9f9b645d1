//! The help, in the shapes that the protocol gives it.

use super::files::OpenFiles;
use super::wire::RpcError;
use crate::api::manuscript::{
    Annotation, Completion, CompletionSort, Completions, EditedFile, FileEdit, FileRange, Hover, Severity,
    TextRange,
};
use serde_json::{Map, Value as Json, json};

/// The protocol's number for sending the whole text after each change.
const FULL_SYNC: u8 = 1;

pub fn capabilities() -> Json {
    json!({
        "serverInfo": {"name": "gordian", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": FULL_SYNC, "save": true},
            "completionProvider": {"triggerCharacters": ["\"", "[", "."]},
            "hoverProvider": true,
            "definitionProvider": true,
            "renameProvider": {"prepareProvider": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        },
    })
}

/// Descriptions quote the writer's text, which must not be taken for Markdown.
fn plain(text: &str) -> Json {
    json!({"kind": "plaintext", "value": text})
}

pub fn hover(hover: &Hover) -> Json {
    json!({"range": hover.range, "contents": plain(format!("{}\n\n{}", hover.code, hover.text).trim())})
}

pub fn completions(completions: &Completions) -> Json {
    let item = |(rank, item): (usize, &Completion)| {
        let kind = match item.sort {
            CompletionSort::Function => 3,
            CompletionSort::Unknown => 6,
            CompletionSort::Kind => 9,
            CompletionSort::Key => 10,
            CompletionSort::Reserved => 14,
            CompletionSort::Choice => 20,
            CompletionSort::Known => 21,
        };
        json!({
            "label": item.label,
            "kind": kind,
            "detail": item.detail,
            "documentation": plain(&item.about),
            "sortText": format!("{rank:04}"),
            "textEdit": {"range": completions.range, "newText": item.insert},
        })
    };
    completions.items.iter().enumerate().map(item).collect()
}

pub fn location(place: &FileRange, files: &OpenFiles) -> Option<Json> {
    Some(json!({"uri": files.uri_of(&place.file)?, "range": place.range}))
}

pub fn diagnostic(annotation: &Annotation, files: &OpenFiles) -> Json {
    let severity = match annotation.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Info => 3,
    };
    // Nothing is written to the cache unless the writer asks to go there.
    let related = annotation.related.iter().filter(|it| matches!(it.place.file, EditedFile::Stored { .. }));
    let related = related.map(|it| json!({"location": location(&it.place, files), "message": it.message}));
    json!({
        "range": annotation.range,
        "severity": severity,
        "code": annotation.code,
        "source": "gordian",
        "message": annotation.message,
        "relatedInformation": Json::from_iter(related),
    })
}

/// The fixes on the lines of `range`.
pub fn quick_fixes(uri: &str, range: TextRange, annotations: &[Annotation], files: &OpenFiles) -> Json {
    let is_near =
        |it: &&Annotation| it.range.start.line <= range.end.line && range.start.line <= it.range.end.line;
    let action = |annotation: &Annotation| {
        let fix = annotation.fix.as_ref()?;
        Some(json!({
            "title": format!("Change to `{}`", fix.text),
            "kind": "quickfix",
            "isPreferred": true,
            "diagnostics": [diagnostic(annotation, files)],
            "edit": {"changes": {uri: [{"range": fix.range, "newText": fix.text}]}},
        }))
    };
    annotations.iter().filter(is_near).filter_map(action).collect()
}

/// `edits` are in order, so those of one file stand together.
pub fn renaming(edits: &[FileEdit], files: &OpenFiles) -> Result<Json, RpcError> {
    let mut changes = Map::new();
    for of_file in edits.chunk_by(|one, next| one.place.file == next.place.file) {
        let uri = files
            .uri_of(&of_file[0].place.file)
            .ok_or(RpcError::failed("A file cannot be changed.".into()))?;
        changes.insert(
            uri,
            of_file.iter().map(|edit| json!({"range": edit.place.range, "newText": edit.text})).collect(),
        );
    }
    Ok(json!({"changes": changes}))
}
