//! Values as text and as JSON.

use super::{Array, Sort, Value};
use crate::diagnostic::{Code, Fault, Faulty, shortened};
use crate::limits;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value as Json};
use std::fmt::{self, Write};

/// Refuses text past a length, which ends the visit of a huge value early.
struct Capped<'a> {
    out: &'a mut String,
    most_bytes: usize,
}

impl Write for Capped<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.most_bytes.saturating_sub(self.out.len());
        if text.len() > room {
            self.out.extend(text.chars().take(room.min(200)));
            return Err(fmt::Error);
        }
        self.out.push_str(text);
        Ok(())
    }
}

pub fn text_too_long() -> Box<Fault> {
    Fault::unplaced(
        Code::SizeLimit,
        format!("this text is past the limit of {} MB", limits::TEXT_BYTES >> 20),
    )
    .help("build a shorter text")
}

impl Value {
    fn write(&self, out: &mut impl Write, quoted: bool) -> fmt::Result {
        match self {
            Value::None => out.write_str("none"),
            Value::Bool(truth, _) => write!(out, "{truth}"),
            Value::Int(number, _) => write!(out, "{number}"),
            Value::Ratio(ratio, _) => write!(out, "{ratio}"),
            Value::Text(text, _) if quoted => {
                write!(out, "'{}'", shortened(&text.string, 60).replace('\n', "\\n"))
            }
            Value::Text(text, _) => out.write_str(&text.string),
            Value::Pair(row, column, _) => write!(out, "[{row}, {column}]"),
            Value::Open(_) => out.write_str("?"),
            Value::Array(array, _) => {
                let sequence = self.as_sequence();
                out.write_str(if sequence.is_some() { "[" } else { "{" })?;
                for (item, at) in sequence.as_ref().unwrap_or(array).iter().zip(0..) {
                    out.write_str(if at == 0 { "" } else { ", " })?;
                    if sequence.is_none() {
                        array.key(at).write(out, quoted)?;
                        out.write_str(": ")?;
                    }
                    item.write(out, quoted)?;
                }
                out.write_str(if sequence.is_some() { "]" } else { "}" })
            }
        }
    }

    /// Appends the value as the language writes it into text.
    pub fn append_to(&self, out: &mut String) -> Faulty<()> {
        self.check_weight()?;
        self.write(&mut Capped { out, most_bytes: limits::TEXT_BYTES }, false).map_err(|_| text_too_long())
    }

    /// The value as it would be typed, cut short for a message.
    pub fn quoted(&self) -> String {
        let mut out = String::new();
        match self.write(&mut Capped { out: &mut out, most_bytes: 70 }, true) {
            Ok(()) => out,
            Err(_) => out + "...",
        }
    }

    /// Such as "the text 'red'".
    pub fn described(&self) -> String {
        let name = self.type_name();
        match self {
            Value::None | Value::Bool(..) => format!("`{}`", self.quoted()),
            Value::Open(_) if self.sort() == Sort::Bool => "a condition".into(),
            Value::Open(_) => format!("an unknown {name}"),
            _ if self.is_open() => format!("a {name} of unknowns"),
            _ => format!("the {name} {}", self.quoted()),
        }
    }

    /// The caller has checked the weight.
    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// The value in the shape that its JSON has, for comparing with what a file or an answer wrote.
    pub fn as_written(&self) -> Value {
        match self {
            Value::Ratio(ratio, _) if ratio.decimal().is_none() => Value::text(ratio.to_string()),
            Value::Array(array, _) => match self.as_sequence() {
                Some(sequence) => Value::list(sequence.iter().map(|item| item.as_written()).collect()),
                None if array.is_table() => {
                    Array::stored(array.keys.clone(), array.iter().map(|item| item.as_written()).collect())
                        .into()
                }
                None => {
                    let pair =
                        |(key, item): (Value, Value)| Value::list(vec![key.as_written(), item.as_written()]);
                    Value::list(array.entries().map(pair).collect())
                }
            },
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(out, false)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None | Value::Open(_) => out.serialize_none(),
            Value::Bool(truth, _) => out.serialize_bool(*truth),
            Value::Int(number, _) => out.serialize_i64(*number),
            Value::Ratio(ratio, _) => {
                match ratio.decimal().and_then(|digits| digits.parse::<Number>().ok()) {
                    Some(number) => number.serialize(out),
                    None => out.collect_str(ratio),
                }
            }
            Value::Text(text, _) => out.serialize_str(&text.string),
            Value::Pair(row, column, _) => [row, column].serialize(out),
            Value::Array(array, _) => match self.as_sequence() {
                Some(sequence) => out.collect_seq(sequence.iter()),
                None if array.is_table() => out.collect_map(array.entries()),
                None => out.collect_seq(array.entries()),
            },
        }
    }
}
