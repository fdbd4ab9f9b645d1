//! Another tool's file. Readers work on slices of its text, and a slice knows its place.

use crate::diagnostic::{Code, Diagnostic, Fault, Faulty, SourceFile, Sources, Span, grouped, shortened};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

pub struct Foreign {
    pub sources: Sources,
    source: Arc<SourceFile>,
}

impl Foreign {
    pub fn new(name: &str, mut text: String) -> Self {
        // Text pasted from a web page has blanks that only look like blanks.
        if !text.is_ascii() {
            text = text.replace(['\u{a0}', '\u{202f}'], " ").replace(['\u{200b}', '\u{feff}'], "");
        }
        // Text pasted from Markdown brings its fences along.
        if text.contains("```") {
            let unfenced = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
            text = unfenced.collect::<Vec<_>>().join("\n");
        }
        let mut sources = Sources::default();
        let source = sources.add(name.into(), text, false);
        Foreign { sources, source }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.source.name)
    }

    /// In lower case; empty when there is none.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The name without its folder and its extension. In `myciel.3`, the number is no extension.
    pub fn stem(&self) -> String {
        let has_extension = self.extension().starts_with(char::is_alphabetic);
        let stem = if has_extension { self.path().file_stem() } else { self.path().file_name() };
        stem.filter(|stem| *stem != "-").map_or("puzzle".into(), |stem| stem.to_string_lossy().into())
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.text().lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// Like `lines`, without comments.
    pub fn data_lines(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.lines().filter(|line| !is_comment(line))
    }

    /// Where to report a fault of the whole file.
    pub fn start(&self) -> &str {
        self.lines().next().unwrap_or(&self.text()[..0])
    }

    /// Where to report that the file stops too soon.
    pub fn end(&self) -> &str {
        self.lines().next_back().unwrap_or(&self.text()[..0])
    }

    pub fn span(&self, part: &str) -> Span {
        let offset = part.as_ptr().addr().checked_sub(self.text().as_ptr().addr());
        let inside = offset.filter(|offset| offset + part.len() <= self.text().len());
        inside.map_or(Span::NONE, |offset| self.source.span(offset..offset + part.len()))
    }

    /// The rest of the text from the start of `part`, which is a slice of it.
    pub fn text_from(&self, part: &str) -> &str {
        &self.text()[part.as_ptr().addr() - self.text().as_ptr().addr()..]
    }

    /// A fault at `part`, which is a slice of the text.
    pub fn fault<M: Into<String>, H: Into<String>>(&self, part: &str, message: M, help: H) -> Box<Fault> {
        Fault::new(Code::BadImport, self.span(part), message).help(help)
    }

    pub fn diagnostic(&self, fault: Box<Fault>) -> Box<Diagnostic> {
        Diagnostic::alone(fault, &self.sources).into()
    }

    /// A fault at `part`, which stands where `wanted` should.
    pub fn unexpected(&self, part: &str, wanted: &str, help: &str) -> Box<Fault> {
        let found = if part.is_empty() { "nothing".into() } else { format!("`{}`", shortened(part, 30)) };
        self.fault(part, format!("expected {wanted}, but found {found}"), help)
    }

    /// Reads `word` as `what`, a whole number in a range.
    pub fn number(&self, word: &str, what: &str, range: RangeInclusive<usize>) -> Faulty<usize> {
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let help = format!("write a whole number from {} to {}", range.start(), grouped(range.end()));
            self.unexpected(word, what, &help)
        })
    }
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//")
}

pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a line has a word in it, as a title has and a row of a board has not.
pub fn is_prose(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() >= 3 && word.chars().any(|c| !word.starts_with(c)))
}

/// Like `is_prose`, but letters in the thick of a board's `marks` are damage to a row, and no title.
pub fn is_prose_among(line: &str, marks: &str) -> bool {
    let line = line.trim();
    let is_mark = |c: char| marks.contains(c);
    let touch = |(a, b): (char, char)| is_mark(a) && b.is_alphabetic() || a.is_alphabetic() && is_mark(b);
    let is_row = || {
        line.starts_with(is_mark)
            && line.ends_with(is_mark)
            && line.chars().zip(line.chars().skip(1)).any(touch)
            && line.matches(is_mark).count() > line.matches(char::is_alphabetic).count()
    };
    is_prose(line) && !is_row()
}

/// Each character as a slice, so that a fault can point at it.
pub fn characters(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.char_indices().map(|(at, c)| &text[at..at + c.len_utf8()])
}

/// The parts of a line between blanks, commas and semicolons, without quotes.
pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty())
}

/// A line's first word, and the rest.
pub fn keyword(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim())
}

/// The length that most rows have, so that the odd row takes the blame even when it comes first.
pub fn usual_length(lengths: impl Iterator<Item = usize>) -> usize {
    let first: Vec<usize> = lengths.take(25).collect();
    let frequency = |length: &usize| first.iter().filter(|other| *other == length).count();
    first.iter().rev().copied().max_by_key(frequency).unwrap_or(0)
}
