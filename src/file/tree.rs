//! Parses TOML, explains its syntax errors, and turns its values into ours with their places.

use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Span, grouped};
use crate::limits::{self, Budget};
use crate::value::{Ratio, Text, Value, grid::decimal_comma, number};
use std::rc::Rc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::decoder::{Encoding, StringBuilder};

pub type TomlNode<'i> = Spanned<DeValue<'i>>;

/// Parsing cannot be interrupted and takes about this much memory for each token.
const BYTES_PER_TOKEN: usize = 120;

/// For a file that is of use only if it is valid as a whole.
pub fn parse<'i>(file: &'i SourceFile, budget: &Budget, faults: &mut Faults) -> Option<DeTable<'i>> {
    parse_with_errors(file, budget, faults)?.map_err(|errors| super::slips::report(file, errors, faults)).ok()
}

/// `None` if a limit forbids it.
pub fn parse_with_errors<'i>(
    file: &'i SourceFile,
    budget: &Budget,
    faults: &mut Faults,
) -> Option<Result<DeTable<'i>, Vec<toml::de::Error>>> {
    if file.text.len() > 100_000 {
        let tokens = toml_parser::Source::new(&file.text).lex().take(limits::TOML_TOKENS + 1).count();
        if tokens > limits::TOML_TOKENS {
            let message = format!(
                "this file is past the limit of {} TOML words and signs",
                grouped(limits::TOML_TOKENS)
            );
            faults.push(
                Fault::new(Code::SizeLimit, file.span(0..1), message).help("write large grids as text"),
            );
            return None;
        }
        budget.reserve(tokens * BYTES_PER_TOKEN).and_then(|()| budget.poll()).ok()?;
    }
    let (table, errors) = DeTable::parse_recoverable(&file.text);
    Some(if errors.is_empty() { Ok(table.into_inner()) } else { Err(errors) })
}

/// Decodes a string again, noting where each stretch of it stands in the file.
struct Tracker<'s> {
    raw: &'s str,
    base: u32,
    /// How much of `raw` is accounted for.
    read: usize,
    string: String,
    origin: Vec<(u32, u32)>,
}

impl<'s> StringBuilder<'s> for Tracker<'s> {
    fn clear(&mut self) {
        self.string.clear();
        self.origin.clear();
    }

    fn push_str(&mut self, part: &'s str) -> bool {
        let at = (part.as_ptr() as usize).wrapping_sub(self.raw.as_ptr() as usize);
        if at <= self.raw.len() {
            self.origin.push((self.string.len() as u32, self.base + at as u32));
            self.read = at + part.len();
        }
        self.string += part;
        true
    }

    fn push_char(&mut self, escaped: char) -> bool {
        let start = self.read + self.raw[self.read..].find('\\').unwrap_or(0);
        let len = match self.raw.as_bytes().get(start + 1) {
            Some(b'x') => 4,
            Some(b'u') => 6,
            Some(b'U') => 10,
            _ => 2,
        };
        self.origin.push((self.string.len() as u32, self.base + start as u32));
        self.string.push(escaped);
        self.read = (start..=start + len).rev().find(|&at| self.raw.is_char_boundary(at)).unwrap_or(start);
        self.origin.push((self.string.len() as u32, self.base + self.read as u32));
        true
    }
}

/// A string or a key, with the place of each character.
pub fn text(file: &SourceFile, range: std::ops::Range<usize>, decoded: &str) -> Text {
    let (raw, base) = (&file.text[range.clone()], file.base + range.start as u32);
    if !raw.starts_with('"') || !raw.contains('\\') {
        let quotes =
            if raw.starts_with("'''") || raw.starts_with("\"\"\"") { 3 } else { usize::from(raw != decoded) };
        return Text::written(
            decoded,
            vec![(0, base + raw.len().saturating_sub(quotes + decoded.len()) as u32)],
        );
    }
    let encoding = if raw.starts_with("\"\"\"") { Encoding::MlBasicString } else { Encoding::BasicString };
    let mut tracker = Tracker { raw, base, read: 0, string: String::new(), origin: Vec::new() };
    let span = toml_parser::Span::new_unchecked(0, raw.len());
    let _ = toml_parser::Raw::new_unchecked(raw, Some(encoding), span).decode_scalar(&mut tracker, &mut ());
    if tracker.string == decoded { Text::written(decoded, tracker.origin) } else { Text::new(decoded) }
}

/// A TOML value as plain data.
pub fn data(file: &SourceFile, node: &TomlNode, warnings: &mut Faults) -> Faulty<Value> {
    let span = file.span(node.span());
    let refuse = |what: &str, help: &str| {
        Fault::new(Code::BadValue, span, format!("{what} cannot be used")).help(help)
    };
    let value = match node.get_ref() {
        DeValue::Boolean(truth) => Value::bool(*truth),
        DeValue::Integer(digits) => {
            let parsed = i128::from_str_radix(digits.as_str(), digits.radix()).ok();
            let help =
                "numbers must stay within 10 ** 30; if these digits are a text or a grid, put them in quotes";
            Value::whole(number::bounded(parsed).map_err(|fault| fault.at(span).help(help))?)
        }
        DeValue::Float(digits) => match Ratio::parse(&digits.as_str().replace('_', "")) {
            Some(number) => number.map_err(|fault| fault.at(span))?.into(),
            None => return Err(refuse("`inf` and `nan`", "numbers are exact; write one with digits")),
        },
        DeValue::Datetime(_) => return Err(refuse("a date or a time", "put it in quotes to make it a text")),
        DeValue::String(string) => {
            warn_of_eaten_backslash(file, node, warnings);
            Value::Text(Rc::new(text(file, node.span(), string)), span)
        }
        DeValue::Array(items) => {
            warn_of_decimal_commas(file, items, warnings);
            Value::list(items.iter().map(|item| data(file, item, warnings)).collect::<Faulty<_>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, item)| {
                Ok((Value::text(&**key.get_ref()).placed(file.span(key.span())), data(file, item, warnings)?))
            });
            Value::map(entries.collect::<Faulty<Vec<_>>>()?)
        }
    };
    Ok(value.placed(span))
}

fn warn_of_eaten_backslash(file: &SourceFile, node: &TomlNode, warnings: &mut Faults) {
    let raw = &file.text[node.span()];
    if !raw.starts_with("\"\"\"") {
        return;
    }
    // A long sentence is broken after a blank, and has no line breaks of its own.
    let has_rows =
        raw[3..raw.len() - 3].trim().lines().rev().skip(1).any(|line| !line.trim_end().ends_with('\\'))
            || raw[3..].starts_with('\n') && raw.ends_with("\n\"\"\"");
    let mut slashes = raw.match_indices('\\').map(|(at, _)| at);
    while let Some(at) = slashes.next() {
        let rest = &raw[at + 1..];
        if rest.starts_with('\\') {
            slashes.next();
        } else if at > 3
            && rest.trim_start_matches([' ', '\t']).starts_with('\n')
            && (!raw[..at].ends_with(' ') || has_rows)
        {
            let at = node.span().start + at;
            let fault =
                Fault::new(Code::EatenBackslash, file.span(at..at + 1), "this backslash joins two lines");
            let help = "between \"\"\" TOML drops it together with the line break; use ''' around the block to keep both";
            return warnings.push(fault.label("dropped").help(help).warning());
        }
    }
}

/// `[12,5, 30, 7,25]` has blanks after the commas that part numbers, and none after the others.
fn warn_of_decimal_commas(file: &SourceFile, items: &[TomlNode], warnings: &mut Faults) {
    if items.len() < 3 || !items.iter().all(|item| item.get_ref().is_integer()) {
        return;
    }
    let gap = |pair: &[TomlNode]| &file.text[pair[0].span().end..pair[1].span().start];
    let tight = |pair: &[TomlNode]| gap(pair) == ",";
    if let Some(pair) = items.windows(2).find(|pair| tight(pair))
        && items.windows(2).any(|pair| gap(pair) == ", ")
        && !items.windows(3).any(|three| tight(&three[..2]) && tight(&three[1..]))
    {
        let range = pair[0].span().start..pair[1].span().end;
        warnings.push(decimal_comma(&file.text[range.clone()], file.span(range), "numbers"));
    }
}

/// One TOML value that fills a whole file, such as the value of `--set`.
pub fn lone_value(file: &SourceFile) -> Option<Faulty<Value>> {
    toml_value(file, &mut Faults::default())
}

/// Like `lone_value`, with its warnings. Blanks around the value do not matter.
pub fn toml_value(file: &SourceFile, warnings: &mut Faults) -> Option<Faulty<Value>> {
    let file = file.trimmed();
    DeValue::parse(&file.text).ok().map(|node| data(&file, &node, warnings))
}

pub fn whole_text(file: &SourceFile) -> Value {
    let place: Span = file.span(0..file.text.len());
    Value::Text(Rc::new(Text::written(&*file.text, vec![(0, file.base)])), place)
}
