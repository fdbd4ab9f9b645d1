//! Functions on known text.

use crate::eval::{Eval, Valued};
use crate::lang::Builtin;
use crate::limits;
use crate::value::{Ratio, Text, Value, grid, text_too_long};
use std::rc::Rc;

fn text_argument(value: &Value) -> Valued<&Text> {
    match value {
        Value::Text(text, _) => Ok(text),
        _ => Err(value.is_not("a text").into()),
    }
}

impl Eval<'_> {
    /// Parts of a text, each with its place.
    fn pieces<'t>(&mut self, whole: &Value, text: &'t Text, parts: impl Iterator<Item = &'t str>) -> Valued {
        let mut pieces = Vec::new();
        for part in parts {
            self.spend(4)?;
            crate::value::within_limit(pieces.len() as u128)?;
            let range = text.range_of(part);
            pieces.push(Value::Text(Rc::new(text.slice(range.clone())), text.span(range).or(whole.place())));
        }
        Ok(Value::list(pieces))
    }

    pub(in crate::eval) fn characters(&mut self, value: &Value) -> Valued {
        let text = text_argument(value)?;
        self.pieces(value, text, text.string.split_inclusive(|_| true))
    }

    pub(super) fn text_function(&mut self, builtin: Builtin, values: &[Value]) -> Valued {
        let first = &values[0];
        let bytes = first.as_str().map_or(0, str::len);
        let builds_grid = matches!(builtin, Builtin::Grid | Builtin::SquareGrid | Builtin::CharGrid);
        self.make_room(if builds_grid { bytes / 2 } else { bytes / 16 } as u128)?;
        Ok(match builtin {
            Builtin::Grid => grid::read(first, &mut self.faults)?,
            Builtin::SquareGrid => grid::read_square(first, &mut self.faults)?,
            Builtin::CharGrid => grid::read_drawing::<crate::eval::Stop>(first, &values[1], self.budget)?,
            Builtin::Chars => self.characters(first)?,
            Builtin::Str if first.as_str().is_some() => first.clone(),
            Builtin::Str => self.joined(&Value::list(vec![first.clone()]), "")?.placed(first.place()),
            Builtin::Join => self.joined(first, &text_argument(&values[1])?.string)?,
            Builtin::Split => {
                let text = text_argument(first)?;
                match values.get(1) {
                    None => self.pieces(first, text, text.string.split_whitespace())?,
                    Some(separator) => match &*text_argument(separator)?.string {
                        "" => {
                            return Err(separator
                                .is_not("a separator that is not empty")
                                .help("`chars(text)` gives the characters")
                                .into());
                        }
                        separator => self.pieces(first, text, text.string.split(separator))?,
                    },
                }
            }
            Builtin::Replace => {
                let [text, old, new] = [first, &values[1], &values[2]].map(text_argument);
                let (text, old, new) = (&text?.string, &*old?.string, &new?.string);
                let grown = text.matches(old).count().saturating_mul(new.len());
                if grown > limits::TEXT_BYTES || text.len() + grown > 2 * limits::TEXT_BYTES {
                    return Err(text_too_long().into());
                }
                self.make_room(grown as u128 / 16)?;
                Value::text(text.replace(old, new)).placed(first.place())
            }
            Builtin::Upper => match first.as_str().filter(|text| text.contains(char::is_lowercase)) {
                Some(text) => Value::text(text.to_uppercase()).placed(first.place()),
                None => first.clone(),
            },
            Builtin::Ord => {
                let mut characters = text_argument(first)?.string.chars();
                let only = characters.next().filter(|_| characters.next().is_none());
                Value::int(u32::from(only.ok_or_else(|| first.is_not("one character"))?).into())
            }
            Builtin::Chr => {
                let character = first.as_i64().and_then(|code| char::from_u32(code.try_into().ok()?));
                Value::text(character.ok_or_else(|| first.is_not("the code of a character"))?.to_string())
            }
            _ => {
                let digits = first.as_str().map(str::trim).filter(|text| !text.contains(['.', 'e', 'E']));
                let number =
                    digits.and_then(Ratio::parse).transpose()?.or(first.as_whole().map(Ratio::whole));
                let help = "`int` reads digits such as '42'; to round a number down, write `x // 1`";
                Value::from(number.ok_or_else(|| first.is_not("the digits of a whole number").help(help))?)
                    .placed(first.place())
            }
        })
    }

    fn joined(&mut self, list: &Value, separator: &str) -> Valued {
        let (array, mut text) = (self.array(list, "`join`")?, String::new());
        array.size()?;
        for (at, item) in array.iter().enumerate() {
            let before = text.len();
            text += if at == 0 { "" } else { separator };
            item.append_to(&mut text)?;
            self.spend(1 + (text.len() - before) / 16)?;
            if text.len() > limits::TEXT_BYTES {
                return Err(text_too_long().into());
            }
        }
        Ok(Value::text(text))
    }
}
