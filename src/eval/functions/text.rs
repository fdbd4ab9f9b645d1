//! Functions on known text. Sixteen bytes of text count as one step.

use super::arrays::known_array;
use crate::diagnostic::Faulty;
use crate::eval::Valued;
use crate::eval::meter::Metered;
use crate::eval::operations::pieces;
use crate::limits;
use crate::value::{Array, Ratio, Text, Value, text_too_long};

fn text_argument(value: &Value) -> Faulty<&Text> {
    match value {
        Value::Text(text, _) => Ok(text),
        _ => Err(value.is_not("a text")),
    }
}

fn spend_on_reading(work: &mut Metered, value: &Value) -> Valued<()> {
    work.make_room(value.as_str().map_or(0, str::len) as u128 / 16).map(drop)
}

pub fn split(work: &mut Metered, value: &Value, separator: Option<&Value>) -> Valued {
    spend_on_reading(work, value)?;
    let text = text_argument(value)?;
    let Some(separator) = separator else { return pieces(work, value, text, text.string.split_whitespace()) };
    let sign = &*text_argument(separator)?.string;
    if sign.is_empty() {
        let fault = separator.is_not("a separator that is not empty");
        return Err(fault.help("`chars(text)` gives the characters").into());
    }
    pieces(work, value, text, text.string.split(sign))
}

pub fn join(work: &mut Metered, list: &Value, separator: &Value) -> Valued {
    let separator = &text_argument(separator)?.string;
    joined(work, &*known_array(list, "`join`")?, separator)
}

fn joined(work: &mut Metered, array: &Array, separator: &str) -> Valued {
    array.size()?;
    let mut text = String::new();
    for (at, item) in array.iter().enumerate() {
        let before = text.len();
        text += if at == 0 { "" } else { separator };
        item.append_to(&mut text)?;
        work.spend(1 + (text.len() - before) / 16)?;
        if text.len() > limits::TEXT_BYTES {
            return Err(text_too_long().into());
        }
    }
    Ok(Value::text(text))
}

pub fn replace(work: &mut Metered, value: &Value, old: &Value, new: &Value) -> Valued {
    spend_on_reading(work, value)?;
    let text = &text_argument(value)?.string;
    let (old, new) = (&*text_argument(old)?.string, &text_argument(new)?.string);
    let grown = text.matches(old).count().saturating_mul(new.len());
    if grown > limits::TEXT_BYTES || text.len() + grown > 2 * limits::TEXT_BYTES {
        return Err(text_too_long().into());
    }
    work.make_room(grown as u128 / 16)?;
    Ok(Value::text(text.replace(old, new)).placed(value.place()))
}

/// Anything that is no text stays as it is, so that this can be applied to every cell of a grid.
pub fn upper(work: &mut Metered, value: &Value) -> Valued {
    spend_on_reading(work, value)?;
    Ok(match value.as_str().filter(|text| text.contains(char::is_lowercase)) {
        Some(text) => Value::text(text.to_uppercase()).placed(value.place()),
        None => value.clone(),
    })
}

/// `str(value)`.
pub fn to_text(work: &mut Metered, value: &Value) -> Valued {
    if value.as_str().is_some() {
        return Ok(value.clone());
    }
    let mut text = String::new();
    value.append_to(&mut text)?;
    work.spend(1 + text.len() / 16)?;
    Ok(Value::text(text).placed(value.place()))
}

/// `int(value)`.
pub fn to_whole(work: &mut Metered, value: &Value) -> Valued {
    spend_on_reading(work, value)?;
    let digits = value.as_str().map(str::trim).filter(|text| !text.contains(['.', 'e', 'E']));
    let number = digits.and_then(Ratio::parse).transpose()?.or(value.as_whole().map(Ratio::whole));
    let help = "`int` reads digits such as '42'; to round a number down, write `x // 1`";
    let number = number.ok_or_else(|| value.is_not("the digits of a whole number").help(help))?;
    Ok(Value::from(number).placed(value.place()))
}

/// `ord(value)`.
pub fn code_of(value: &Value) -> Valued {
    let mut characters = text_argument(value)?.string.chars();
    let only = characters.next().filter(|_| characters.next().is_none());
    Ok(Value::int(u32::from(only.ok_or_else(|| value.is_not("one character"))?).into()))
}

/// `chr(value)`.
pub fn from_code(value: &Value) -> Valued {
    let character = value.as_i64().and_then(|code| char::from_u32(code.try_into().ok()?));
    Ok(Value::text(character.ok_or_else(|| value.is_not("the code of a character"))?.to_string()))
}
