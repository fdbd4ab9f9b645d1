//! Faults as `FILE:LINE:COLUMN: message`, which editors and CI services can follow.

use crate::batch::record::Record;
use crate::batch::standing::Standing;
use crate::diagnostic::harmless;
use serde_json::Value as Json;

/// A line for each error and warning of the puzzle called `name`.
pub fn faults(name: &str, record: &Record) -> String {
    let result: Json = serde_json::from_str(&record.line).unwrap_or_default();
    let mut lines = Vec::new();
    for (key, severity) in [("errors", "error"), ("warnings", "warning")] {
        for fault in result[key].as_array().into_iter().flatten() {
            let text = |key: &str| fault[key].as_str();
            // A fault of the whole file stands at its start.
            let number = |key: &str| fault[key].as_u64().unwrap_or(1);
            let place = format!("{}:{}:{}", text("file").unwrap_or(name), number("line"), number("column"));
            let words: Vec<&str> = text("message").into_iter().chain(text("help")).collect();
            lines.push(format!("{place}: {severity}: {} [{}]", words.join("; "), text("code").unwrap_or("")));
        }
    }
    if record.standing == Standing::Stopped {
        lines.push(format!("{name}:1:1: warning: not checked to its end. {}", record.note));
    }
    lines.iter().map(|line| harmless(line).replace('\n', " ") + "\n").collect()
}
