//! Places in files. All files of a puzzle share one range of offsets, so a place is six bytes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C, packed(2))]
pub struct Span {
    start: u32,
    len: u16,
}

impl Span {
    pub const NONE: Span = Span { start: 0, len: 0 };

    pub fn new(start: u32, end: u32) -> Self {
        Span { start, len: end.saturating_sub(start).min(u16::MAX.into()) as u16 }
    }

    pub fn start(self) -> u32 {
        self.start
    }

    pub fn end(self) -> u32 {
        self.start + u32::from(self.len)
    }

    pub fn is_none(self) -> bool {
        self.start == 0
    }

    pub fn or(self, other: Span) -> Span {
        if self.is_none() { other } else { self }
    }

    pub fn overlaps(self, other: Span) -> bool {
        self == other || self.start() < other.end() && other.start() < self.end()
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        if self.is_none() || other.is_none() { self.or(other) } else { Span::new(self.start, other.end()) }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub base: u32,
    pub built_in: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.base + range.start as u32, self.base + range.end as u32)
    }

    /// The file without the blanks at its ends. Its spans are still those of the whole file.
    pub fn trimmed(&self) -> SourceFile {
        let skipped = self.text.len() - self.text.trim_start().len();
        SourceFile {
            name: self.name.clone(),
            text: self.text.trim().into(),
            base: self.base + skipped as u32,
            built_in: self.built_in,
            line_starts: OnceLock::new(),
        }
    }

    /// The file with another text of the same length, so that its spans still hold.
    pub fn with_text(&self, text: String) -> SourceFile {
        debug_assert_eq!(text.len(), self.text.len());
        SourceFile { name: self.name.clone(), text, line_starts: OnceLock::new(), ..*self }
    }

    /// The bytes of this file that `span` covers, on character boundaries.
    pub fn range(&self, span: Span) -> Range<usize> {
        let boundary = |offset: u32| {
            let offset = (offset.saturating_sub(self.base) as usize).min(self.text.len());
            (0..=offset).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
        };
        boundary(span.start())..boundary(span.end())
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
        })
    }

    /// The line that holds a byte, from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line, without its line break.
    pub fn line(&self, line: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        let end = starts.get(line + 1).map_or(self.text.len(), |&next| next as usize - 1);
        Some(*starts.get(line)? as usize..end)
    }
}

/// A span together with its file.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub range: Range<usize>,
}

impl Location {
    pub fn line(&self) -> usize {
        self.file.line_of(self.range.start) + 1
    }

    pub fn column(&self) -> usize {
        let start = self.file.line(self.line() - 1).map_or(0, |line| line.start);
        self.file.text[start..self.range.start].chars().count() + 1
    }
}

#[derive(Clone, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
}

impl Sources {
    /// The first offset that no file uses.
    pub fn end(&self) -> u64 {
        self.files.last().map_or(1, |last| u64::from(last.base) + last.text.len() as u64 + 1)
    }

    pub fn add(&mut self, name: String, text: String, built_in: bool) -> Arc<SourceFile> {
        let base = self.end() as u32;
        let file = Arc::new(SourceFile { name, text, base, built_in, line_starts: OnceLock::new() });
        self.files.push(file.clone());
        file
    }

    pub fn retain(&mut self, keep: impl Fn(&Arc<SourceFile>) -> bool) {
        self.files.retain(keep);
    }

    pub fn file(&self, span: Span) -> Option<&Arc<SourceFile>> {
        self.files[..self.files.partition_point(|file| file.base <= span.start())].last()
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        self.file(span).map(|file| Location { file: file.clone(), range: file.range(span) })
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span).map_or("", |file| &file.text[file.range(span)])
    }

    pub fn is_users(&self, span: Span) -> bool {
        self.file(span).is_some_and(|file| !file.built_in)
    }
}
