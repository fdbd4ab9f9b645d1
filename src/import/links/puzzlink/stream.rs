//! The codecs that write one token after another: a token for each value, and one for each stretch of empty places.

use super::body::{Body, Damage, digit_of, is_blank, is_spelt_alike};
use crate::file::keys::Codec;
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The longest code in a table of tokens.
pub const LONGEST_CODE: usize = 8;

/// How pzpr writes the larger numbers: a mark, and then hexadecimal digits that count from an offset.
struct NumberForm {
    mark: &'static str,
    digits: usize,
    offset: i64,
    /// The least number that is written in the next form.
    end: i64,
}

const NUMBER_FORMS: [NumberForm; 8] = [
    NumberForm { mark: "-", digits: 2, offset: 0, end: 256 },
    NumberForm { mark: "+", digits: 3, offset: 0, end: 4_096 },
    NumberForm { mark: "=", digits: 3, offset: 4_096, end: 8_192 },
    NumberForm { mark: "@", digits: 3, offset: 8_192, end: 12_240 },
    NumberForm { mark: "%", digits: 3, offset: 8_192, end: 12_240 },
    NumberForm { mark: "*", digits: 4, offset: 12_240, end: 77_776 },
    NumberForm { mark: "$", digits: 5, offset: 77_776, end: 1_126_352 },
    NumberForm { mark: "", digits: 1, offset: 0, end: 16 },
];

#[derive(Clone)]
pub struct StreamToken {
    pub code: String,
    pub value: Value,
    /// The empty places that it stands for, after its value.
    pub blanks: usize,
}

pub struct TokenStream {
    codec: Codec,
    /// They go before the codec's own forms. No code is the start of another.
    tokens: Vec<StreamToken>,
    gaps: Option<RangeInclusive<u32>>,
}

impl TokenStream {
    pub fn new(codec: Codec, mut tokens: Vec<StreamToken>, gaps: Option<RangeInclusive<u32>>) -> Self {
        if codec == Codec::Digits {
            for code in 0..15 {
                let (value, blanks) = (Value::from(code % 5), code / 5);
                tokens.push(StreamToken { code: format!("{code:x}"), value, blanks });
            }
        }
        if matches!(codec, Codec::Digits | Codec::Numbers) {
            tokens.push(StreamToken { code: ".".into(), value: Value::text("?"), blanks: 0 });
        }
        let usual_gaps = match codec {
            Codec::Numbers | Codec::Digits => Some(16..=35),
            Codec::Arrows => Some(10..=35),
            _ => None,
        };
        TokenStream { codec, tokens, gaps: gaps.or(usual_gaps) }
    }

    /// Reads `count` places. The last token may stand for empty places beyond them.
    pub fn read(&self, body: &mut Body, count: usize) -> Result<Vec<Value>, Damage> {
        let by_code: FxHashMap<&str, &StreamToken> =
            self.tokens.iter().rev().map(|token| (&*token.code, token)).collect();
        let blank = Value::text(".");
        let mut values = Vec::with_capacity(count);
        while values.len() < count {
            let rest = body.rest();
            let mut blanks = 0;
            if let Some(token) = (1..=LONGEST_CODE).find_map(|len| by_code.get(rest.get(..len)?)) {
                body.skip(token.code.len());
                values.push(token.value.clone());
                blanks = token.blanks;
            } else if let Some(gap) = self.gap_at(rest) {
                body.skip(1);
                blanks = gap;
            } else if self.tokens.iter().any(|token| token.code.starts_with(rest)) {
                return Err(Damage::CutOff);
            } else {
                values.push(match self.codec {
                    Codec::Numbers => Value::int(read_number(body)?),
                    Codec::Arrows => read_arrow(body)?,
                    _ => return Err(body.damage()),
                });
            }
            values.resize((values.len() + blanks).min(count), blank.clone());
        }
        Ok(values)
    }

    fn gap_at(&self, text: &str) -> Option<usize> {
        let gaps = self.gaps.as_ref()?;
        let digit = text.chars().next().filter(|c| !c.is_ascii_uppercase())?.to_digit(36)?;
        gaps.contains(&digit).then(|| (digit - gaps.start() + 1) as usize)
    }

    /// The error is the position of a value that has no token.
    pub fn write(&self, values: &[Value], out: &mut String) -> Result<(), usize> {
        let mut by_value: FxHashMap<&Value, Vec<&StreamToken>> = FxHashMap::default();
        for token in &self.tokens {
            by_value.entry(&token.value).or_default().push(token);
        }
        let blank = Value::text(".");
        // A symbol such as `_` is an empty place, unless it has a token of its own.
        let is_empty = |value: &Value| *value == blank || is_blank(value) && !by_value.contains_key(value);
        let mut at = 0;
        while let Some(value) = values.get(at) {
            let value = if is_empty(value) { &blank } else { value };
            // In pzpr's codecs with gaps, a token may reach past the end, as if more empty places followed.
            let fits = |token: &&StreamToken| {
                (self.gaps.is_some() || at + token.blanks < values.len())
                    && values[at + 1..].iter().take(token.blanks).all(is_empty)
            };
            let longest = |tokens: &mut dyn DoubleEndedIterator<Item = &StreamToken>| {
                tokens.rev().filter(fits).max_by_key(|token| token.blanks).cloned()
            };
            let token = match by_value.get(value) {
                Some(tokens) => longest(&mut tokens.iter().copied()),
                None => longest(&mut self.tokens.iter().filter(|token| is_spelt_alike(&token.value, value))),
            };
            if let Some(token) = token {
                *out += &token.code;
                at += 1 + token.blanks;
            } else if let Some(gaps) = self.gaps.clone().filter(|_| *value == blank) {
                let empty = gaps.clone().zip(&values[at..]).take_while(|(_, value)| is_empty(value)).count();
                out.push(digit_of(*gaps.start() as usize + empty - 1));
                at += empty;
            } else {
                let code = match self.codec {
                    Codec::Numbers => value.as_i64().and_then(number_code),
                    Codec::Arrows => arrow_code(value),
                    _ => None,
                };
                // A token or a gap may have taken over the code.
                let is_taken = |code: &String| {
                    self.gap_at(code).is_some() || self.tokens.iter().any(|it| code.starts_with(&it.code))
                };
                *out += &code.filter(|code| !is_taken(code)).ok_or(at)?;
                at += 1;
            }
        }
        Ok(())
    }
}

fn read_number(body: &mut Body) -> Result<i64, Damage> {
    let form = NUMBER_FORMS.iter().find(|form| body.rest().starts_with(form.mark)).ok_or(body.damage())?;
    body.skip(form.mark.len());
    Ok(form.offset + body.number(form.digits, 16)? as i64)
}

fn number_code(number: i64) -> Option<String> {
    let forms = NUMBER_FORMS.iter().filter(|form| (form.offset..form.end).contains(&number));
    let form = forms.min_by_key(|form| form.digits)?;
    Some(format!("{}{:02$x}", form.mark, number - form.offset, form.digits))
}

/// The signs of the directions, by their codes. The first is for a clue without an arrow.
const ARROWS: [&str; 5] = ["", "^", "v", "<", ">"];

/// A number or `?` with its arrow, such as `2>`.
fn read_arrow(body: &mut Body) -> Result<Value, Damage> {
    let (direction, digits) = if body.take("-") {
        (body.number(1, 5)?, 3)
    } else {
        let first = body.number(1, 10)?;
        (first % 5, first / 5 + 1)
    };
    let is_unknown = digits == 1 && body.take(".");
    let number = if is_unknown { Value::text("?") } else { body.number(digits, 16)?.into() };
    Ok(if direction == 0 { number } else { Value::text(format!("{number}{}", ARROWS[direction])) })
}

fn arrow_code(clue: &Value) -> Option<String> {
    let clue = clue.as_str().map(String::from).or(clue.as_i64().map(|number| number.to_string()))?;
    let direction = ARROWS.iter().rposition(|sign| clue.ends_with(sign))?;
    let number = clue.strip_suffix(ARROWS[direction])?;
    if number == "?" {
        return Some(format!("{direction}."));
    }
    match number.parse::<u32>().ok()? {
        number @ 0..16 => Some(format!("{direction}{number:x}")),
        number @ 16..256 => Some(format!("{}{number:x}", direction + 5)),
        number @ 256..4_096 => Some(format!("-{direction}{number:x}")),
        _ => None,
    }
}
