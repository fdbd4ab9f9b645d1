//! Parses TOML, explains its syntax errors, and turns its values into ours with their places.

use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Span, grouped};
use crate::limits::Budget;
use crate::value::{Ratio, Text, Value, grid::decimal_comma, number};
use std::rc::Rc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::decoder::{Encoding, StringBuilder};

pub type Node<'i> = Spanned<DeValue<'i>>;

/// Parsing cannot be interrupted and takes about this much memory for each token.
const BYTES_PER_TOKEN: usize = 120;
const MOST_TOKENS: usize = 4_000_000;

pub fn parse<'i>(file: &'i SourceFile, budget: &Budget, faults: &mut Faults) -> Option<DeTable<'i>> {
    if file.text.len() > 100_000 {
        let tokens = toml_parser::Source::new(&file.text).lex().take(MOST_TOKENS + 1).count();
        if tokens > MOST_TOKENS {
            let message =
                format!("this file is past the limit of {} TOML words and signs", grouped(MOST_TOKENS));
            faults.push(
                Fault::new(Code::SizeLimit, file.span(0..1), message).help("write large grids as text"),
            );
            return None;
        }
        budget.reserve(tokens * BYTES_PER_TOKEN).ok()?;
    }
    let (table, mut errors) = DeTable::parse_recoverable(&file.text);
    if errors.is_empty() {
        return Some(table.into_inner());
    }
    // One slip often trips the parser several times on the same line.
    errors.sort_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
    errors.dedup_by_key(|error| file.line_of(error.span().map_or(0, |span| span.start)));
    let mut seen = Vec::new();
    for fault in errors.iter().take(50).map(|error| syntax_fault(file, error)) {
        if seen.len() < 5 && !seen.contains(&fault.help) {
            seen.push(fault.help.clone());
            faults.push(fault);
        }
    }
    None
}

fn syntax_fault(file: &SourceFile, error: &toml::de::Error) -> Box<Fault> {
    let range = file.range(file.span(error.span().unwrap_or(0..0)));
    let bounds = file.line(file.line_of(range.start)).unwrap_or(0..0);
    let (line, message) = (&file.text[bounds.clone()], error.message());
    let fault =
        |range, message: &str, help: &str| Fault::new(Code::TomlSyntax, file.span(range), message).help(help);
    let first_of = |set: &[char]| {
        let (at, found) = line.split('#').next()?.char_indices().find(|(_, c)| set.contains(c))?;
        Some(bounds.start + at..bounds.start + at + found.len_utf8())
    };
    if let Some(at) = first_of(&['“', '”', '‘', '’', '„']) {
        return fault(
            at,
            "TOML does not take curly quotes",
            "a word processor may have put them in; write plain \" or '",
        );
    }
    if let Some(at) = first_of(&['\u{a0}', '\u{202f}', '\u{2007}', '\u{200b}', '\u{3000}']) {
        return fault(
            at,
            "this is a no-break space, not a blank",
            "it may come from a web page; type an ordinary blank",
        );
    }
    if let Some(at) = first_of(&['−', '–']) {
        return fault(at, "this is a typographic dash, not a minus sign", "write a plain `-`");
    }
    if line.contains('\0') {
        return fault(range, "this is not a text file", "save the puzzle as plain text, in UTF-8");
    }
    let (key, value) = line.split_once('=').map_or((line, ""), |(key, value)| (key, value.trim()));
    let value = value.split('#').next().unwrap_or("").trim();
    let help = if message.contains("escape") {
        "a backslash starts an escape between double quotes; use ''' around a block, or ' around one line"
            .into()
    } else if message.contains("duplicate") {
        "each key and each table may be written once; remove or rename one of the two".into()
    } else if value.contains(',') && Ratio::parse(&value.replace(',', ".")).is_some() {
        format!("write a decimal point in place of the decimal comma: {}", value.replace(',', "."))
    } else if matches!(value, "True" | "False" | "TRUE" | "FALSE") {
        format!("write `{}`", value.to_lowercase())
    } else if message.contains("comma") {
        "put a comma between the items of a list, and close it with `]`".into()
    } else if range.start < bounds.start + key.len() && !value.is_empty() && !key.contains(['"', '\'']) {
        format!("a name with blanks, accents or signs needs quotes: \"{}\" = ...", key.trim())
    } else if !value.is_empty() && !value.starts_with(['"', '\'', '[', '{']) {
        format!(
            "text and expressions need quotes: {} = \"{}\"",
            key.trim(),
            crate::diagnostic::shortened(value, 60)
        )
    } else if message.contains("string") {
        "close the text with the quotes that opened it; text of several lines goes between ''' and '''".into()
    } else {
        "each line is `name = value`, a [table] heading or a # comment".into()
    };
    fault(range, &format!("this is not valid TOML: {message}"), &help)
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
pub fn data(file: &SourceFile, node: &Node, warnings: &mut Faults) -> Faulty<Value> {
    let span = file.span(node.span());
    let refuse = |what: &str, help: &str| {
        Fault::new(Code::BadValue, span, format!("{what} cannot be used")).help(help)
    };
    let value = match node.get_ref() {
        DeValue::Boolean(truth) => Value::bool(*truth),
        DeValue::Integer(digits) => {
            let parsed = i128::from_str_radix(digits.as_str(), digits.radix()).ok();
            Value::whole(number::bounded(parsed).map_err(|fault| fault.at(span))?)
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

fn warn_of_eaten_backslash(file: &SourceFile, node: &Node, warnings: &mut Faults) {
    let raw = &file.text[node.span()];
    if !raw.starts_with("\"\"\"") {
        return;
    }
    let mut slashes = raw.match_indices('\\').map(|(at, _)| at);
    while let Some(at) = slashes.next() {
        let rest = &raw[at + 1..];
        if rest.starts_with('\\') {
            slashes.next();
        } else if at > 3
            && rest.trim_start_matches([' ', '\t']).starts_with('\n')
            && !raw[..at].ends_with(' ')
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
fn warn_of_decimal_commas(file: &SourceFile, items: &[Node], warnings: &mut Faults) {
    if items.len() < 3 || !items.iter().all(|item| item.get_ref().is_integer()) {
        return;
    }
    let gap = |pair: &[Node]| &file.text[pair[0].span().end..pair[1].span().start];
    let tight = |pair: &[Node]| gap(pair) == ",";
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
    DeValue::parse(&file.text).ok().map(|node| data(file, &node, &mut Faults::default()))
}

pub fn whole_text(file: &SourceFile) -> Value {
    let place: Span = file.span(0..file.text.len());
    Value::Text(Rc::new(Text::written(&*file.text, vec![(0, file.base)])), place)
}
