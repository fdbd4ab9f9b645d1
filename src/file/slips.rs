//! Explains TOML syntax errors by the slip that most likely caused them.

use crate::diagnostic::{Code, Fault, Faults, SourceFile, shortened};
use crate::value::Ratio;
use std::ops::Range;
use toml_parser::lexer::TokenKind;

const MOST_REPORTED: usize = 10;
const BLOCK: &str = "a text of several lines goes between ''' and '''";

pub fn start_of(error: &toml::de::Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

pub fn report(file: &SourceFile, errors: Vec<toml::de::Error>, faults: &mut Faults) {
    SlipReporter::default().report(file, errors, faults);
}

/// Reports the errors of one file, which may come in several goes, from top to bottom.
#[derive(Default)]
pub struct SlipReporter {
    /// The line and the help of the last one.
    previous: Option<(usize, Option<String>)>,
}

impl SlipReporter {
    pub fn report(&mut self, file: &SourceFile, mut errors: Vec<toml::de::Error>, faults: &mut Faults) {
        errors.sort_by_key(start_of);
        // One slip often trips the parser several times on the same line.
        errors.dedup_by_key(|error| file.line_of(start_of(error)));
        for error in errors.iter().take(MOST_REPORTED) {
            let scene = Scene::new(file, error);
            if let Some(fault) = scene.unfinished() {
                // Whatever follows is misread.
                return faults.push(fault);
            }
            let (line, fault) = (file.line_of(start_of(error)), scene.slip());
            // The rows of a grid all have the same fault.
            let is_echo = self.previous.take().is_some_and(|(at, help)| at + 1 == line && help == fault.help);
            self.previous = Some((line, fault.help.clone()));
            if !is_echo || scene.equals.is_some() {
                faults.push(fault);
            }
        }
    }
}

/// If the error comes from a text, a list or a value that never ends: where that starts.
pub fn unfinished_from(file: &SourceFile, error: &toml::de::Error) -> Option<usize> {
    Scene::new(file, error).unfinished().map(|fault| file.range(fault.span).start)
}

/// What the `toml` crate complains of. It tells that only in words, which are read here and nowhere else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Complaint {
    DuplicateKey,
    TooDeep,
    /// A dotted key runs into something that cannot take more keys.
    CannotExtend,
    List,
    InlineTable,
    Other,
}

impl Complaint {
    fn of(message: &str) -> Complaint {
        let signs = [
            ("duplicate", Complaint::DuplicateKey),
            ("recurs", Complaint::TooDeep),
            ("extend", Complaint::CannotExtend),
            ("comma", Complaint::List),
            ("array", Complaint::List),
            ("inline table", Complaint::InlineTable),
        ];
        signs
            .into_iter()
            .find(|(word, _)| message.contains(word))
            .map_or(Complaint::Other, |(_, complaint)| complaint)
    }
}

/// An error, and what stands around it. All offsets are in the file.
struct Scene<'f> {
    file: &'f SourceFile,
    message: &'f str,
    at: Range<usize>,
    /// The line, without its indentation and its comment.
    line: Range<usize>,
    /// The parts of the line that are not in quotes.
    bare: Vec<Range<usize>>,
    /// The `=` after the line's key.
    equals: Option<usize>,
    /// The quoted text that the error lies in.
    string: Option<Range<usize>>,
    /// The innermost bracket that is open when the line starts.
    bracket: Option<usize>,
}

impl<'f> Scene<'f> {
    fn new(file: &'f SourceFile, error: &'f toml::de::Error) -> Self {
        let at = error.span().unwrap_or(0..0);
        let at = file.range(file.span(at));
        let mut line = file.line(file.line_of(at.start)).unwrap_or(0..0);
        let (mut bare, mut equals, mut string, mut brackets) = (Vec::new(), None, None, Vec::new());
        for token in toml_parser::Source::new(&file.text).lex() {
            let range = token.span().start()..token.span().end();
            match token.kind() {
                _ if range.start >= line.end => break,
                kind if kind.encoding().is_some() => {
                    string = Some(range.clone())
                        .filter(|_| (range.start..=range.end).contains(&at.start))
                        .or(string);
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket if range.start < line.start => {
                    brackets.push(range.start)
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket if range.start < line.start => {
                    _ = brackets.pop()
                }
                _ if range.start < line.start => {}
                TokenKind::Comment => line.end = range.start,
                kind => {
                    equals = equals.or((kind == TokenKind::Equals).then_some(range.start));
                    bare.push(range);
                }
            }
        }
        let text = &file.text[line.clone()];
        let start = line.end - text.trim_start_matches([' ', '\t']).len();
        let line = start..start + text.trim_matches([' ', '\t']).len();
        let is_comparison =
            |&at: &usize| file.text[..at].ends_with(['<', '>', '!']) || file.text[at + 1..].starts_with('=');
        let equals = equals.filter(|at| !is_comparison(at));
        Scene { file, message: error.message(), at, line, bare, equals, string, bracket: brackets.pop() }
    }

    fn complaint(&self) -> Complaint {
        Complaint::of(self.message)
    }

    fn text(&self, range: &Range<usize>) -> &'f str {
        &self.file.text[range.clone()]
    }

    fn fault(&self, at: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Box<Fault> {
        Fault::new(Code::TomlSyntax, self.file.span(at), message).help(help)
    }

    fn find(&self, parts: &[Range<usize>], set: impl Fn(char) -> bool) -> Option<Range<usize>> {
        parts.iter().find_map(|part| {
            let (at, found) = self.text(part).char_indices().find(|&(_, c)| set(c))?;
            Some(part.start + at..part.start + at + found.len_utf8())
        })
    }

    /// Whether the brace at `opener` has a partner.
    fn is_closed(&self, opener: usize) -> bool {
        let mut open = 0;
        toml_parser::Source::new(&self.file.text[opener..]).lex().any(|token| {
            open += i64::from(token.kind() == TokenKind::LeftCurlyBracket);
            open -= i64::from(token.kind() == TokenKind::RightCurlyBracket);
            open == 0
        })
    }

    /// A text, a list or a value that never ends.
    fn unfinished(&self) -> Option<Box<Fault>> {
        if self.text(&self.line).contains('\0') {
            return Some(self.fault(
                self.at.clone(),
                "this is not a text file",
                "save the puzzle as plain text, in UTF-8",
            ));
        }
        if self.odd_character().is_some() {
            return None;
        }
        if let Some(string) = &self.string {
            let text = self.text(string);
            let quotes = &text[..if text.starts_with("'''") || text.starts_with("\"\"\"") { 3 } else { 1 }];
            let opens_value = self.file.text[..string.start].trim_end().ends_with(['=', '[', ',', '{'])
                || string.start == self.line.start;
            if opens_value && !text[quotes.len()..].ends_with(quotes) {
                let help = format!("close it with {quotes}")
                    + &if quotes.len() == 1 { format!("; {BLOCK}") } else { String::new() };
                let opener = string.start..string.start + quotes.len();
                return Some(self.fault(opener, "this text is never closed", help).label("opened here"));
            }
        }
        let opener = self.bracket.filter(|&at| {
            let is_list = self.file.text[at..].starts_with('[');
            let line = self.text(&self.line);
            let is_heading = line
                .strip_prefix('[')
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && !rest.contains(','));
            let is_entry = self.equals.is_some() && !line.starts_with(['{', '[']);
            is_heading || is_entry && (is_list || !self.is_closed(at))
        });
        if let Some(at) = opener {
            let (open, close) = if self.file.text[at..].starts_with('[') { ('[', ']') } else { ('{', '}') };
            let fault = self.fault(
                at..at + 1,
                format!("this `{open}` is never closed"),
                format!("add the missing `{close}`"),
            );
            return Some(fault.label("opened here"));
        }
        let equals = self.equals.filter(|&at| at + 1 == self.line.end)?;
        Some(self.fault(
            equals..equals + 1,
            "no value follows this `=`",
            format!("start the value on the same line; {BLOCK}"),
        ))
    }

    fn slip(&self) -> Box<Fault> {
        let found = self.odd_character().or_else(|| self.backslash()).or_else(|| self.repeat());
        let found = found.or_else(|| match self.equals {
            _ if self.bracket.is_some() => self.bad_item(),
            Some(equals) if self.at.start < equals => self.bad_line().or_else(|| self.bad_key(equals)),
            Some(equals) => self.bad_value(equals).or_else(|| self.bad_item()),
            None => self.bad_line().or_else(|| self.no_key()),
        });
        found.unwrap_or_else(|| {
            let help = match self.complaint() {
                Complaint::List => "put a comma between the items of a list, and close it with `]`",
                Complaint::InlineTable => "write a table as { name = value, other = value }",
                Complaint::TooDeep => "lists and tables may be nested 80 deep; this is past the limit",
                _ => "each line is `name = value`, a [table] heading or a # comment",
            };
            self.fault(self.at.clone(), format!("this is not valid TOML: {}", self.message), help)
        })
    }

    fn odd_character(&self) -> Option<Box<Fault>> {
        let is_curly = |c| "“”‘’„«»".contains(c);
        // A curly quote may also stand where the closing one should.
        let last = self.string.iter().find(|string| self.text(string).trim_end().ends_with(is_curly));
        if let Some(at) =
            self.find(&self.bare, is_curly).or_else(|| self.find(std::slice::from_ref(last?), is_curly))
        {
            return Some(self.fault(
                at,
                "TOML does not take curly quotes",
                "a word processor may have put them in; write plain \" or '",
            ));
        }
        if let Some(at) = self
            .find(&self.bare, |c| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
        {
            return Some(self.fault(
                at,
                "this is a no-break space or an invisible mark, not a blank",
                "it may come from a web page; delete it, and type an ordinary blank",
            ));
        }
        if let Some(at) = self.find(&self.bare, |c| "−–—".contains(c)) {
            return Some(self.fault(at, "this is a typographic dash, not a minus sign", "write a plain `-`"));
        }
        let at =
            self.find(std::slice::from_ref(&self.at), |c| c.is_ascii_control() && c != '\n' && c != '\t')?;
        Some(self.fault(at, "TOML does not take this control character", "delete it"))
    }

    fn backslash(&self) -> Option<Box<Fault>> {
        let string = self
            .string
            .as_ref()
            .filter(|string| self.text(string).starts_with('"') && self.at.start < string.end)?;
        let from = string.start.max(self.line.start).min(self.at.start);
        let at = from + self.text(&(from..self.at.start)).rfind('\\')?;
        let quotes = if self.text(string).starts_with("\"\"\"") { "'''" } else { "'" };
        let help = format!("put the text between {quotes} and {quotes}, where a backslash stands for itself");
        Some(self.fault(
            at..at + 1,
            "between double quotes a backslash starts an escape, and this is not one",
            help,
        ))
    }

    fn repeat(&self) -> Option<Box<Fault>> {
        let name = Some(self.text(&self.at)).filter(|_| self.complaint() == Complaint::DuplicateKey)?;
        let (what, help) = match self.equals {
            Some(_) => {
                (format!("`{name}`"), "a duplicate key is not allowed; remove or rename one of the two")
            }
            None => (
                self.text(&self.line).into(),
                "a duplicate table is not allowed; move these lines up to the first one",
            ),
        };
        let message = format!("{} is written twice", shortened(&what, 60));
        let fault = self.fault(self.at.clone(), message, help).label("the second time");
        Some(match self.first_time() {
            Some(first) => fault.also(self.file.span(first), "the first time"),
            None => fault,
        })
    }

    /// The same name on the nearest earlier line that starts as this one does.
    fn first_time(&self) -> Option<Range<usize>> {
        let start = self.file.text.get(self.line.start..self.at.end).filter(|start| !start.contains('='))?;
        let mut earlier = (0..self.file.line_of(self.at.start)).rev().filter_map(|line| self.file.line(line));
        earlier.find_map(|line| {
            let rest = self.text(&line).trim_start().strip_prefix(start)?;
            let end = line.end - rest.len();
            rest.trim_start().starts_with(['=', ']']).then(|| end.saturating_sub(self.at.len())..end)
        })
    }

    /// A line in another notation.
    fn bad_line(&self) -> Option<Box<Fault>> {
        let line = self.text(&self.line);
        if let Some(mark) = ["//", "/*", "--", ";", "%"].into_iter().find(|mark| line.starts_with(mark)) {
            let at = self.line.start..self.line.start + mark.len();
            return Some(self.fault(at, format!("`{mark}` does not start a comment"), "write `#`"));
        }
        if line.starts_with("```") {
            let message = "this line is a Markdown fence, copied along with the puzzle";
            return Some(self.fault(self.line.clone(), message, "delete it"));
        }
        if line.starts_with('{') {
            let help = "write each entry on a line of its own, as in kind = \"queens\"";
            return Some(self.fault(
                self.line.start..self.line.start + 1,
                "this looks like JSON, and a puzzle is written in TOML",
                help,
            ));
        }
        let colon = self
            .find(&self.bare, |c| c == ':')
            .filter(|at| self.equals.is_none_or(|equals| at.start < equals))?;
        Some(self.fault(
            colon,
            "TOML has `=` between a name and its value, not `:`",
            "write name = \"text\", and a heading as [name]",
        ))
    }

    fn no_key(&self) -> Option<Box<Fault>> {
        let line = Some(self.text(&self.line))
            .filter(|line| !line.is_empty() && self.complaint() != Complaint::TooDeep)?;
        if line.starts_with('[') {
            let help = "write it as [rules] or [moves.step], alone on its line; a name with blanks or accents needs quotes";
            return Some(self.fault(self.line.clone(), "this is not a valid [table] heading", help));
        }
        let help = match line.contains(['<', '>', '=']) {
            true => format!(
                "a rule needs a name and quotes: \"my rule\" = \"{}\"",
                shortened(line.trim_matches('"'), 60)
            ),
            false => format!("write `name = value`, a [table] heading or a # comment; {BLOCK}"),
        };
        Some(self.fault(self.line.clone(), "this line is not of the form `name = value`", help))
    }

    fn bad_key(&self, equals: usize) -> Option<Box<Fault>> {
        let key = self.text(&(self.line.start..equals)).trim_end();
        if key.contains(['"', '\''])
            || key.starts_with('[')
            || matches!(self.complaint(), Complaint::TooDeep | Complaint::CannotExtend)
        {
            return None;
        }
        let (at, help) =
            (self.line.start..self.line.start + key.len(), format!("write \"{}\" = ...", shortened(key, 60)));
        Some(self.fault(at, "a name with blanks, accents or signs needs quotes", help))
    }

    fn bad_value(&self, equals: usize) -> Option<Box<Fault>> {
        let value = self.text(&(equals + 1..self.line.end.max(equals + 1))).trim_start();
        let (whole, shown) = (self.line.end - value.len()..self.line.end, shortened(value, 60));
        if let Some(quote) = value.chars().next().filter(|quote| ['"', '\''].contains(quote)) {
            let other = if quote == '"' { '\'' } else { '"' };
            let help = match value.matches(quote).count() {
                2 => "remove it, or start a comment with `#`; a list goes between [ and ]".into(),
                _ => format!("inside {quote}...{quote}, write a text as {other}red{other}"),
            };
            return Some(self.fault(self.at.clone(), "the quotes have ended before this", help));
        }
        if let Some(inner) = shown
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|inner| inner.contains(','))
        {
            return Some(self.fault(
                whole,
                "a list or a cell goes in square brackets",
                format!("write [{inner}]"),
            ));
        }
        if value.starts_with(['[', '{']) {
            return None;
        }
        let key = shortened(self.text(&(self.line.start..equals)).trim_end(), 60);
        Some(self.bad_word(whole.clone()).unwrap_or_else(|| {
            let list = if value.contains(',') && !value.contains(['(', '[']) {
                ", and a list goes between [ and ]"
            } else {
                ""
            };
            self.fault(whole, "texts and expressions need quotes", format!("write {key} = \"{shown}\"{list}"))
        }))
    }

    /// A number or a boolean as it is written elsewhere.
    fn bad_word(&self, at: Range<usize>) -> Option<Box<Fault>> {
        let word = self.text(&at);
        let is_number = |text: &str| text.len() < 40 && Ratio::parse(text).is_some();
        let (message, help) = match &*word.to_lowercase() {
            truth @ ("true" | "false") => ("TOML writes this in small letters", format!("write `{truth}`")),
            "none" | "null" | "nil" => ("TOML has no value for nothing", "leave it out".into()),
            _ if word.contains(',') && is_number(&word.replace(',', ".")) => (
                "a number has a decimal point, not a decimal comma",
                format!("write {}, and no comma between thousands", word.replace(',', ".")),
            ),
            _ if word.starts_with('.') && is_number(&format!("0{word}")) => {
                ("a number starts with a digit", format!("write 0{word}"))
            }
            _ if word.starts_with('0') && is_number(word) => (
                "a number cannot start with 0",
                "drop the leading zeros, or put quotes around it for a text".into(),
            ),
            _ => return None,
        };
        Some(self.fault(at, message, help))
    }

    /// Something inside `[ ]` or `{ }`.
    fn bad_item(&self) -> Option<Box<Fault>> {
        if let Some(at) = self.find(&self.bare, |c| c == ';') {
            let help = "put commas between the items, and write a decimal point in place of a decimal comma";
            return Some(self.fault(at, "a semicolon does not separate items", help));
        }
        if let Some(at) = self.find(&self.bare, |c| c == ':') {
            return Some(self.fault(
                at,
                "TOML has `=` between a name and its value, not `:`",
                "write a table as { name = value }",
            ));
        }
        if let Some(at) = self.find(&self.bare, |c| c == '(').filter(|at| at.start == self.at.start) {
            return Some(self.fault(
                at,
                "a list or a cell goes in square brackets",
                "write [1, 2]; an expression needs quotes",
            ));
        }
        let is_inside =
            self.line.start <= self.at.start && self.at.start < self.line.end && self.string.is_none();
        let ends_item = |c| ",[]{}=\"'".contains(c);
        let before = self.text(&Some(self.line.start..self.at.start).filter(|_| is_inside)?);
        let start = self.line.start + before.rfind(ends_item).map_or(0, |at| at + 1);
        let rest = self.text(&(start..self.line.end)).trim_start();
        let item = rest[..rest.find(ends_item).unwrap_or(rest.len())].trim_end();
        let at = self.line.end - rest.len()..self.line.end - rest.len() + item.len();
        if item.contains(' ') && item.split_whitespace().all(|word| Ratio::parse(word).is_some()) {
            return Some(self.fault(
                at,
                "a comma is missing between these numbers",
                "put a comma between the items of a list",
            ));
        }
        if item.is_empty()
            || !["must be quoted", "invalid f", "invalid b", "invalid m", "leading zero"]
                .iter()
                .any(|sign| self.message.contains(sign))
        {
            return None;
        }
        Some(self.bad_word(at.clone()).unwrap_or_else(|| {
            let is_in_list = self.file.text[..at.start].trim_end().ends_with('[');
            let advice = if item.contains("..") && is_in_list { ", without [ ] around it" } else { "" };
            self.fault(
                at,
                "texts and expressions need quotes",
                format!("write \"{}\"{advice}", shortened(item, 60)),
            )
        }))
    }
}
