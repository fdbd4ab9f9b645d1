//! Takes a text apart, keeping the place of each part.

use crate::eval::Valued;
use crate::eval::meter::Metered;
use crate::value::{Text, Value, within_limit};
use std::rc::Rc;

/// `parts` must be slices of `text`, which is the text of `whole`.
pub fn pieces<'t>(
    work: &mut Metered,
    whole: &Value,
    text: &'t Text,
    parts: impl Iterator<Item = &'t str>,
) -> Valued {
    let mut pieces = Vec::new();
    for part in parts {
        work.spend(4)?;
        within_limit(pieces.len() as u128)?;
        let range = text.range_of(part);
        pieces.push(Value::Text(Rc::new(text.slice(range.clone())), text.span(range).or(whole.place())));
    }
    Ok(Value::list(pieces))
}

pub fn characters(work: &mut Metered, value: &Value) -> Valued {
    let Value::Text(text, _) = value else { return Err(value.is_not("a text").into()) };
    pieces(work, value, text, text.string.split_inclusive(|_| true))
}
