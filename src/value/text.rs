//! Text that remembers where each of its characters was written.

use crate::diagnostic::Span;
use std::cell::OnceCell;
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Text {
    pub string: Box<str>,
    /// Pairs of an offset in `string` and its offset in the sources, one for each stretch that was
    /// copied unchanged. Empty for computed text.
    origin: Box<[(u32, u32)]>,
    /// Where each character starts, and the last one ends. Empty for ASCII, where that is plain.
    starts: OnceCell<Box<[u32]>>,
}

impl Text {
    pub fn new(string: impl Into<Box<str>>) -> Self {
        Text { string: string.into(), ..Text::default() }
    }

    pub fn written(string: impl Into<Box<str>>, origin: Vec<(u32, u32)>) -> Self {
        Text { string: string.into(), origin: origin.into(), starts: OnceCell::new() }
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            if self.string.is_ascii() {
                return Box::default();
            }
            let starts = self.string.char_indices().map(|(start, _)| start);
            starts.chain([self.string.len()]).map(|start| start as u32).collect()
        })
    }

    pub fn has_escapes(&self) -> bool {
        self.origin.len() > 1
    }

    pub fn char_count(&self) -> usize {
        self.starts().len().checked_sub(1).unwrap_or(self.string.len())
    }

    /// The offset after `count` characters, if it has so many.
    pub fn offset_after(&self, count: usize) -> Option<usize> {
        match self.starts() {
            [] => Some(count).filter(|&count| count <= self.string.len()),
            starts => starts.get(count).map(|&start| start as usize),
        }
    }

    /// Where `range` was written; `Span::NONE` for computed text.
    pub fn span(&self, range: Range<usize>) -> Span {
        let offset = |at: usize, stretches: usize| {
            self.origin[..stretches].last().map_or(0, |&(inside, outside)| outside + (at as u32 - inside))
        };
        let start =
            offset(range.start, self.origin.partition_point(|&(inside, _)| inside as usize <= range.start));
        let end = offset(range.end, self.origin.partition_point(|&(inside, _)| inside as usize <= range.end));
        Span::new(start, end)
    }

    /// The offset of `part`, which must be a slice of this text.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.string.as_ptr() as usize;
        start..start + part.len()
    }

    pub fn slice(&self, range: Range<usize>) -> Text {
        if self.origin.is_empty() {
            return Text::new(&self.string[range]);
        }
        let first = self.origin.partition_point(|&(inside, _)| inside as usize <= range.start);
        let inner = self.origin[first..].iter().take_while(|&&(inside, _)| inside as usize <= range.end);
        let mut origin = vec![(0, self.span(range.clone()).start())];
        origin.extend(inner.map(|&(inside, outside)| (inside - range.start as u32, outside)));
        Text::written(&self.string[range], origin)
    }
}
