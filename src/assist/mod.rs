//! Help for someone who is typing a puzzle, shared by the language server and the playground.
//!
//! What a name stands for comes from the real reader, and the fixed keys and functions from their own lists.
//! Only the shape of the text is worked out here, since a file is mostly broken at the cursor. Offsets are
//! bytes of the text as the loader has tidied it; `places` turns them into an editor's positions.

mod annotations;
mod code;
mod complete;
mod describe;
mod locals;
mod outline;
mod places;
mod reference;
mod rename;
mod symbols;

pub use annotations::{Annotation, Severity, annotations, summary};
pub use complete::{Completion, CompletionSort, Completions, without_lines_at};
pub use describe::Hover;
pub use places::{EditedFile, EditorText, FileEdit, FileRange, Placer, TextPosition, TextRange};
pub use rename::{Renaming, name_edits};

use crate::diagnostic::SourceFile;
use crate::file::Program;
use crate::limits::Budget;
use outline::TomlOutline;

/// A file with what is known of it, for the time of one request.
pub struct Assistant<'p> {
    /// The tidied text that the cursor is in. What was loaded may lack some lines of it, but has the same offsets.
    text: &'p str,
    outline: TomlOutline,
    file: &'p SourceFile,
    program: &'p Program<'p>,
    budget: &'p Budget,
}

impl<'p> Assistant<'p> {
    pub fn new(text: &'p str, program: &'p Program<'p>, budget: &'p Budget) -> Option<Self> {
        Some(Assistant::within(text, program.loaded.own().file.as_ref()?, program, budget))
    }

    /// For the text of any of the puzzle's files.
    fn within(text: &'p str, file: &'p SourceFile, program: &'p Program<'p>, budget: &'p Budget) -> Self {
        Assistant { text, outline: TomlOutline::of(text), file, program, budget }
    }

    /// The index of the puzzle's own file among its documents.
    fn own_document(&self) -> usize {
        self.program.loaded.documents.len() - 1
    }
}

/// Whether a cursor is in a range, or at one of its ends.
fn touches(range: &std::ops::Range<usize>, cursor: usize) -> bool {
    range.start <= cursor && cursor <= range.end
}
