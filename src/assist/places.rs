//! Places as editors count them: in lines and UTF-16 units of the text as it was typed, from 0.

use crate::diagnostic::{Location, SourceFile};
use crate::file::{Loaded, encoding};
use crate::host::{Host, PathKind};
use crate::limits;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use unicode_normalization::char::decompose_canonical;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TextPosition {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TextRange {
    pub start: TextPosition,
    pub end: TextPosition,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum EditedFile {
    /// A file that the host has.
    Stored { path: PathBuf },
    /// A built-in kind, or a file that is folded into another.
    ReadOnly { name: String, text: String },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FileRange {
    pub file: EditedFile,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FileEdit {
    pub place: FileRange,
    pub text: String,
}

/// One place in both forms of a text. Up to the next landmark, the two have the same characters.
#[derive(Clone, Copy, Default)]
struct Landmark {
    offset: usize,
    position: TextPosition,
}

/// A text as the loader sees it, and the way back to what was typed. The loader drops a byte-order mark,
/// unifies line ends and composes accented letters.
pub struct EditorText {
    tidy: String,
    /// In rising order. There is one at the start of each line, and one after each change.
    landmarks: Vec<Landmark>,
}

/// How many characters it decomposes into, which composing does not change.
fn parts(character: char) -> isize {
    let mut count = 0;
    decompose_canonical(character, |_| count += 1);
    count
}

impl EditorText {
    pub fn new(typed: &str) -> Self {
        let tidy = encoding::tidy(typed.into());
        let mut rest = typed.trim_start_matches('\u{feff}');
        let marks = (typed.len() - rest.len()) / '\u{feff}'.len_utf8();
        let mut here = Landmark { offset: 0, position: TextPosition { line: 0, character: marks } };
        let mut landmarks = vec![here];
        // How many more parts of letters have been passed in the typed text than in the tidy one.
        let mut lead = 0;
        while let (Some(written), Some(kept)) = (rest.chars().next(), tidy[here.offset..].chars().next()) {
            if lead == 0 && kept == '\n' {
                let lines = if rest.starts_with("\r\r\n") { 2 } else { 1 };
                let length =
                    if rest[lines - 1..].starts_with("\r\n") { lines + 1 } else { written.len_utf8() };
                rest = &rest[length..];
                let position = TextPosition { line: here.position.line + lines, character: 0 };
                here = Landmark { offset: here.offset + 1, position };
                landmarks.push(here);
                continue;
            }
            let is_same = lead == 0 && written == kept;
            let takes_written = lead <= 0;
            if takes_written {
                rest = &rest[written.len_utf8()..];
                here.position.character += written.len_utf16();
            }
            if is_same || !takes_written {
                here.offset += kept.len_utf8();
            }
            if !is_same {
                lead += if takes_written { parts(written) } else { -parts(kept) };
                landmarks.extend((lead == 0).then_some(here));
            }
        }
        // The last letter may have more parts in one text than in the other.
        if lead != 0 {
            here.position.character += rest.trim_end_matches('\u{1a}').encode_utf16().count();
            landmarks.push(Landmark { offset: tidy.len(), ..here });
        }
        EditorText { tidy, landmarks }
    }

    pub fn tidy(&self) -> &str {
        &self.tidy
    }

    fn position(&self, offset: usize) -> TextPosition {
        let offset = self.tidy.floor_char_boundary(offset);
        let last = self.landmarks[self.landmarks.partition_point(|mark| mark.offset <= offset) - 1];
        let units = self.tidy[last.offset..offset].encode_utf16().count();
        TextPosition { character: last.position.character + units, ..last.position }
    }

    pub fn range(&self, bytes: &Range<usize>) -> TextRange {
        TextRange { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A position past the end of its line stands for that end, and likewise for the text.
    pub fn offset(&self, position: TextPosition) -> usize {
        let after = self.landmarks.partition_point(|mark| mark.position <= position);
        let last = self.landmarks[after.saturating_sub(1)];
        let mut units = match last.position.line == position.line {
            true => position.character.saturating_sub(last.position.character),
            false => usize::MAX,
        };
        for (at, character) in self.tidy[last.offset..].char_indices() {
            if character == '\n' || units < character.len_utf16() {
                return last.offset + at;
            }
            units -= character.len_utf16();
        }
        self.tidy.len()
    }
}

/// Finds the editor's places for those in any file of a puzzle.
pub struct Placer<'a> {
    loaded: &'a Loaded,
    own: &'a EditorText,
    host: &'a dyn Host,
    /// By the offset at which each file starts.
    others: FxHashMap<u32, (EditedFile, EditorText)>,
}

impl<'a> Placer<'a> {
    pub fn new(loaded: &'a Loaded, own: &'a EditorText, host: &'a dyn Host) -> Self {
        Placer { loaded, own, host, others: FxHashMap::default() }
    }

    /// The range, if the place is in the file that is being edited.
    pub fn own_range(&self, at: &Location) -> Option<TextRange> {
        let is_own = self.loaded.own().file.as_ref().is_some_and(|own| own.base == at.file.base);
        is_own.then(|| self.own.range(&at.range))
    }

    /// Where to show what has no place of its own: at the kind, or else on the first line that says something.
    pub fn anchor(&self) -> TextRange {
        let kind = self.loaded.own().kinds.first().and_then(|&(_, span)| self.loaded.sources.locate(span));
        if let Some(range) = kind.and_then(|at| self.own_range(&at)) {
            return range;
        }
        let mut start = 0;
        for line in self.own.tidy.split_inclusive('\n') {
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                return self.own.range(&(start..start + line.trim_end().len()));
            }
            start += line.len();
        }
        TextRange::default()
    }

    pub fn place(&mut self, at: &Location) -> FileRange {
        if let Some(range) = self.own_range(at) {
            return FileRange { file: EditedFile::Stored { path: at.file.name.clone().into() }, range };
        }
        let (file, text) = self.others.entry(at.file.base).or_insert_with(|| as_typed(&at.file, self.host));
        FileRange { file: file.clone(), range: text.range(&at.range) }
    }
}

fn as_typed(file: &SourceFile, host: &dyn Host) -> (EditedFile, EditorText) {
    let path = Path::new(&file.name);
    if file.built_in || !host.path_kind(path).is_ok_and(|kind| kind == PathKind::File) {
        let read_only = EditedFile::ReadOnly { name: file.name.clone(), text: file.text.clone() };
        return (read_only, EditorText::new(&file.text));
    }
    let mut typed = String::new();
    let read = host.open(path).and_then(|opened| opened.take(limits::FILE_BYTES).read_to_string(&mut typed));
    // An editor does not show the byte-order mark of a file, and decodes other encodings as the loader does.
    let text = EditorText::new(if read.is_ok() { typed.trim_start_matches('\u{feff}') } else { &file.text });
    (EditedFile::Stored { path: path.into() }, text)
}
