//! A puzzle file as it stands in an editor.

use super::{LoadedPuzzle, Printable, Puzzle, Query, Report, Run, Style, Verdict, Want};
use crate::assist::{self, Assistant, EditorText, Placer};
use crate::diagnostic::{Faults, Location};
use crate::file::{Loaded, Origin, Program, SolveKey};
use crate::render::svg;
use crate::value::Value;
use std::path::{Path, PathBuf};

pub use crate::assist::{
    Annotation, Completion, CompletionSort, Completions, EditedFile, FileEdit, FileRange, Hover, Renaming,
    Severity, TextPosition, TextRange,
};

/// The writer waits for the answer to a request, so a longer file gets only its errors and its verdict.
const MOST_ASSISTED_BYTES: usize = 1 << 20;
const MOST_DRAWN_STATES: usize = 100;

/// A text that need not be saved, finished or right. Its kinds and data files come from the run's host.
pub struct Manuscript {
    path: PathBuf,
    text: EditorText,
}

impl Manuscript {
    /// Kinds and data files are looked for beside `path`, which need not exist.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        Manuscript { path: path.into(), text: EditorText::new(text) }
    }

    /// The puzzle, for any question.
    pub fn load(&self, run: &Run) -> LoadedPuzzle {
        self.load_text(self.text.tidy().into(), run)
    }

    fn load_text(&self, text: String, run: &Run) -> LoadedPuzzle {
        let folder = self.path.parent().unwrap_or(Path::new("")).into();
        Puzzle::from_origin(Origin::Text { name: self.path.display().to_string(), text, folder }).load(run)
    }

    /// The marks for errors, warnings and clashing clues. `puzzle` is what `load` gave.
    pub fn annotations(&self, puzzle: &LoadedPuzzle, verdict: &Verdict, run: &Run) -> Vec<Annotation> {
        self.placing(&puzzle.loaded, run, |placer| assist::annotations(verdict, placer))
    }

    /// The mark that says how a search ended.
    pub fn summary(&self, puzzle: &LoadedPuzzle, report: &Report, run: &Run) -> Option<Annotation> {
        let sentence = report.text(Style::default());
        self.placing(&puzzle.loaded, run, |placer| assist::summary(report.verdict(), &sentence, placer))
    }

    /// What could be typed at a position.
    pub fn completions(&self, position: TextPosition, run: &Run) -> Option<Completions> {
        let cursor = self.text.offset(position);
        let mut loaded = self.load_if_short(run)?;
        if loaded.own().gaps.is_whole {
            loaded = self.load_text(assist::without_lines_at(self.text.tidy(), cursor), run).loaded;
        }
        self.assisted(&loaded, run, |assistant| assistant.completions(cursor, &self.text))?
    }

    /// What the name or the key at a position is.
    pub fn hover(&self, position: TextPosition, run: &Run) -> Option<Hover> {
        let cursor = self.text.offset(position);
        self.assisted(&self.load_if_short(run)?, run, |assistant| assistant.hover(cursor, &self.text))?
    }

    /// Where the name or the file at a position is defined.
    pub fn definition(&self, position: TextPosition, run: &Run) -> Option<FileRange> {
        let loaded = self.load_if_short(run)?;
        let at =
            self.assisted(&loaded, run, |assistant| assistant.definition(self.text.offset(position)))??;
        Some(self.placing(&loaded, run, |placer| placer.place(&at)))
    }

    /// The name at a position, if it can be renamed.
    pub fn renamable(&self, position: TextPosition, run: &Run) -> Renaming<TextRange> {
        let cursor = self.text.offset(position);
        let loaded = self.load_if_short(run).ok_or_else(|| self.too_long())?;
        let range = self.assisted(&loaded, run, |assistant| assistant.renamable(cursor));
        Ok(self.text.range(&range.ok_or_else(|| self.too_long())??))
    }

    /// The edits that give a new name, in order. `others` is called with the old name, and gives further files
    /// that may be built on the same kinds.
    pub fn rename(
        &self,
        position: TextPosition,
        new_name: &str,
        others: impl FnOnce(&str) -> Vec<Manuscript>,
        run: &Run,
    ) -> Renaming<Vec<FileEdit>> {
        let (cursor, mut edits) = (self.text.offset(position), Vec::new());
        let found =
            self.add_edits(new_name, &mut edits, run, |assistant| assistant.rename(cursor, new_name))?;
        let Some(first) = found.first() else { return Ok(edits) };
        for other in others(&first.file.text[first.range.clone()]) {
            other.add_edits(new_name, &mut edits, run, |assistant| {
                assistant.rename_likewise(&found, new_name)
            })?;
        }
        edits.sort_unstable();
        edits.dedup();
        Ok(edits)
    }

    /// Adds an edit for each place that `find` gives, and gives those places.
    fn add_edits(
        &self,
        new_name: &str,
        edits: &mut Vec<FileEdit>,
        run: &Run,
        find: impl FnOnce(&Assistant) -> Renaming<Vec<Location>>,
    ) -> Renaming<Vec<Location>> {
        let puzzle = self.load(run);
        let found = self.assisted(&puzzle.loaded, run, find).filter(|_| !puzzle.is_cut_short());
        let found = found.ok_or_else(|| self.too_long())??;
        self.placing(&puzzle.loaded, run, |placer| {
            for edit in assist::name_edits(&found, new_name) {
                edits.push(FileEdit { place: placer.place(&edit.at), text: edit.text });
            }
        });
        Ok(found)
    }

    fn too_long(&self) -> String {
        format!("{} is too long to rename in.", self.path.display())
    }

    fn load_if_short(&self, run: &Run) -> Option<Loaded> {
        (self.text.tidy().len() <= MOST_ASSISTED_BYTES).then(|| self.load(run).loaded)
    }

    fn assisted<T>(&self, loaded: &Loaded, run: &Run, work: impl FnOnce(&Assistant) -> T) -> Option<T> {
        let (program, budget) = (Program::new(loaded, &[], &mut Faults::default()), run.budget());
        Assistant::new(self.text.tidy(), &program, &budget).as_ref().map(work)
    }

    fn placing<T>(&self, loaded: &Loaded, run: &Run, work: impl FnOnce(&mut Placer) -> T) -> T {
        work(&mut Placer::new(loaded, &self.text, run.budget().host()))
    }

    /// The picture of a drawn report. Of a long plan it has only some states.
    pub fn picture(report: &Report) -> Option<String> {
        if report.pictures.is_empty() {
            return report.svg();
        }
        Some(svg::page(&svg::abridged(&report.pictures, MOST_DRAWN_STATES), false))
    }

    /// The options of the puzzle's generator, each with its default as it is written.
    pub fn generator_options(puzzle: &LoadedPuzzle) -> Vec<(String, String)> {
        let options = puzzle.loaded.documents.iter().flat_map(|document| &document.generate.options);
        options.map(|it| (it.name.to_string(), puzzle.loaded.sources.text(it.item.span).into())).collect()
    }

    /// What a writer wants to know at a glance: whether there is just one solution. For a best solution or a
    /// plan that costs much more than finding one, so it is asked only if the file does.
    pub fn question(puzzle: &LoadedPuzzle) -> Query {
        let program = Program::new(&puzzle.loaded, &[], &mut Faults::default());
        let own = program.plain_setting(SolveKey::Want).and_then(Value::as_str).and_then(Want::named);
        let is_costly = program.is_plan || program.objective().is_some();
        Query::new().want(if is_costly && own != Some(Want::Unique) { Want::One } else { Want::Unique })
    }
}
