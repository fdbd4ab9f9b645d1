//! Reads the value of a `--set`: as TOML where that fits, and else as a text.

use super::merge::Datum;
use super::tree;
use crate::diagnostic::{Code, Fault, Faults, SourceFile};
use crate::value::Value;

/// `datum` is what the files say about `name`. Gives nothing after noting an error.
pub fn read(name: &str, file: &SourceFile, datum: &Datum, faults: &mut Faults) -> Option<Value> {
    let accepts = |value: &Value| datum.input.is_none_or(|input| input.item.accepts(value));
    let takes_text = accepts(&Value::text(""));
    let mut warnings = Faults::default();
    match tree::toml_value(file, &mut warnings) {
        Some(Ok(value)) if !takes_text || accepts(&value) => {
            faults.extend(&warnings);
            return Some(value);
        }
        Some(Err(fault)) if !takes_text => return faults.keep(Err(fault)),
        // A text that the input does not take gets an error of its own.
        _ if !takes_text => {}
        Some(Ok(_)) => {}
        Some(Err(_)) | None => {
            if let Some(meant) = likely_meaning(file.text.trim(), datum) {
                faults.push(taken_as_text(name, file, meant));
            }
        }
    }
    Some(tree::whole_text(file))
}

/// What something that is no TOML value was probably meant to be.
#[derive(Clone, Copy)]
enum Meant {
    List,
    Table,
    QuotedText,
    Number,
    Boolean,
}

fn likely_meaning(text: &str, datum: &Datum) -> Option<Meant> {
    let input = datum.input.map(|input| input.item);
    let accepts = |value: Value| input.is_none_or(|input| input.accepts(&value));
    let table = Value::map([(Value::text("key"), Value::None)]);
    match text.chars().next() {
        Some('[') if accepts(Value::list(Vec::new())) => return Some(Meant::List),
        Some('{') if accepts(table) => return Some(Meant::Table),
        Some('"' | '\'' | '“' | '‘') => return Some(Meant::QuotedText),
        _ => {}
    }
    // An input that declares its types has asked for text. Otherwise the old value shows what is expected.
    if input.is_some_and(|input| !input.types.is_empty()) {
        return None;
    }
    match datum.value.as_ref().or(input.and_then(|input| input.default.as_ref()))? {
        Value::Bool(..) => Some(Meant::Boolean),
        Value::Int(..) | Value::Ratio(..) => Some(Meant::Number),
        Value::Array(array, _) if array.is_table() => Some(Meant::Table),
        Value::Array(..) => Some(Meant::List),
        _ => None,
    }
}

fn taken_as_text(name: &str, file: &SourceFile, meant: Meant) -> Box<Fault> {
    let (what, example) = match meant {
        Meant::List => ("a list", r#"[1, 2, "a"]"#),
        Meant::Table => ("a table", r#"{ a = 1, b = "x" }"#),
        Meant::QuotedText => ("a text in quotes", r#""some words""#),
        Meant::Number => ("a number", "12.5"),
        Meant::Boolean => ("true or false", "true"),
    };
    let message = format!("`{name}` is set to a text, since this cannot be read as {what}");
    let help = match meant {
        Meant::QuotedText => format!("its quotes are now part of the text; write --set '{name}={example}'"),
        _ => format!(
            "write it as in TOML: --set '{name}={example}'; if a text is meant, put it in double quotes"
        ),
    };
    Fault::new(Code::SettingAsText, file.span(0..file.text.len()), message).help(help).warning()
}
