//! Renaming. It either keeps the meaning of the puzzle, or is refused with a reason.

use super::Assistant;
use super::locals::{EntryNames, LocalSort, WrittenLocal};
use super::outline::TomlOutline;
use super::symbols::{Pointed, Referent};
use crate::diagnostic::Location;
use crate::file::document::Document;
use crate::file::keys::{ExpectKey, InputKey, Keyword, LinkKey, SolveKey, TableKey};
use crate::file::{Binding, Loader, Origin};
use crate::lang::{self, Builtin};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

/// The error is a sentence for the writer.
pub type Renaming<T> = Result<T, String>;

pub struct NameEdit {
    pub at: Location,
    pub text: String,
}

/// The edits in order, and each once. TOML wants quotes around a key that is not ASCII.
pub fn name_edits(places: &[Location], new_name: &str) -> Vec<NameEdit> {
    let ordered: BTreeMap<_, _> = places.iter().map(|at| ((at.file.base, at.range.start), at)).collect();
    let ordered = Vec::from_iter(ordered.into_values());
    let mut edits = Vec::new();
    for of_file in ordered.chunk_by(|one, next| one.file.base == next.file.base) {
        let keys = TomlOutline::of(&of_file[0].file.text).keys.into_iter();
        let bare_keys: FxHashSet<_> =
            keys.filter(|key| key.range == key.inside).map(|key| key.range).collect();
        for &at in of_file {
            let needs_quotes = !new_name.is_ascii() && bare_keys.contains(&at.range);
            let text = if needs_quotes { format!("\"{new_name}\"") } else { new_name.into() };
            edits.push(NameEdit { at: at.clone(), text });
        }
    }
    edits
}

fn is_same_place(one: &Location, other: &Location) -> bool {
    one.file.name == other.file.name && one.range == other.range
}

fn taken(name: &str) -> String {
    format!("`{name}` already means something here.")
}

impl Assistant<'_> {
    /// The name at the cursor, if it can be renamed.
    pub fn renamable(&self, cursor: usize) -> Renaming<Range<usize>> {
        self.to_rename(cursor).map(|pointed| pointed.range)
    }

    fn to_rename(&self, cursor: usize) -> Renaming<Pointed> {
        let pointed = self.pointed_at(cursor).ok_or("There is no name here.")?;
        match &pointed.referent {
            Referent::File(_) => return Err("This is the name of a file.".into()),
            Referent::Local(local) if local.sort == LocalSort::GeneratorOption => {
                return Err("An option of `gordian generate` is also used on the command line.".into());
            }
            Referent::Local(_) => self.require_whole()?,
            Referent::Global(binding) => _ = self.places_of(*binding)?,
        }
        Ok(pointed)
    }

    fn require_whole(&self) -> Renaming<()> {
        match self.program.loaded.incomplete {
            true => {
                Err(format!("Mend the errors in {} first: they may hide a use of the name.", self.file.name))
            }
            false => Ok(()),
        }
    }

    /// Every place that has to change when the name at the cursor does.
    pub fn rename(&self, cursor: usize, new_name: &str) -> Renaming<Vec<Location>> {
        let Pointed { referent, range } = self.to_rename(cursor)?;
        if !lang::is_name(new_name) {
            return Err(format!("`{new_name}` cannot be a name."));
        }
        if &self.text[range] == new_name {
            return Ok(Vec::new());
        }
        match referent {
            Referent::Global(binding) => self.rename_global(binding, new_name),
            Referent::Local(local) => self.rename_local(&local, new_name),
            Referent::File(_) => Ok(Vec::new()),
        }
    }

    /// The further places in this puzzle, if it shares a file with the one in which `renamed` were found.
    pub fn rename_likewise(&self, renamed: &[Location], new_name: &str) -> Renaming<Vec<Location>> {
        let Some(old_name) = renamed.first().map(|at| &at.file.text[at.range.clone()]) else {
            return Ok(Vec::new());
        };
        let mut places = Vec::new();
        for binding in self.declared().filter(|&binding| self.name_of(binding) == Some(old_name)) {
            let known = [self.declarations(binding), self.mentions(binding)].concat();
            if known.iter().any(|at| renamed.iter().any(|other| is_same_place(at, other))) {
                places.extend(self.rename_global(binding, new_name)?);
            }
        }
        Ok(places)
    }

    fn rename_local(&self, local: &WrittenLocal, new_name: &str) -> Renaming<Vec<Location>> {
        let names = self.names_around(local.range.start);
        if names.words.iter().any(|word| &self.text[word.clone()] == new_name) {
            return Err(taken(new_name));
        }
        let uses = self.uses(&names, &self.text[local.range.clone()], Some(local))?;
        let places: Vec<_> = uses.into_iter().filter_map(|range| self.own_location(range)).collect();
        self.check_mentions_stay(self.program.loaded.own(), &places, new_name)?;
        Ok(places)
    }

    /// The words of an entry that have a name and stand for `local`, or for no local name at all.
    fn uses(
        &self,
        names: &EntryNames,
        name: &str,
        local: Option<&WrittenLocal>,
    ) -> Renaming<Vec<Range<usize>>> {
        let mut uses = Vec::new();
        for word in names.words.iter().filter(|&word| &self.text[word.clone()] == name) {
            self.poll()?;
            if names.local_of(self.text, word).map(|it| &it.range) == local.map(|it| &it.range) {
                uses.push(word.clone());
            }
        }
        Ok(uses)
    }

    fn poll(&self) -> Renaming<()> {
        self.budget.poll().map_err(|_| "The name is used too often to be renamed in time.".into())
    }

    /// The declarations and mentions of something that is the writer's own.
    fn places_of(&self, binding: Binding) -> Renaming<Vec<Location>> {
        let name = self.name_of(binding).ok_or("This name is built in.")?;
        let places = [self.declarations(binding), self.mentions(binding)].concat();
        let is_stored = |at: &Location| {
            self.is_own(at)
                || !at.file.built_in && self.budget.host().path_kind(at.file.name.as_ref()).is_ok()
        };
        if let Some(fixed) = places.iter().find(|at| !is_stored(at)) {
            return Err(format!("`{name}` is used in {}, which cannot be changed.", fixed.file.name));
        }
        if places.iter().any(|at| &at.file.text[at.range.clone()] != name) {
            return Err(format!("`{name}` is written with escapes somewhere."));
        }
        self.require_whole()?;
        Ok(places)
    }

    fn rename_global(&self, binding: Binding, new_name: &str) -> Renaming<Vec<Location>> {
        let mut places = self.places_of(binding)?;
        let old_name = self.name_of(binding).unwrap_or_default();
        let documents = &self.program.loaded.documents;
        let is_mentioned = documents.iter().any(|it| it.names.keys().any(|(name, _)| &**name == new_name));
        let is_declared = self.declared().any(|other| self.name_of(other) == Some(new_name));
        // A value may share its name with a built-in function.
        let is_function = matches!(binding, Binding::Move(_))
            || matches!(binding, Binding::Definition(at) if self.program.definitions[at].item.parameters.is_some());
        if is_declared || is_mentioned && (is_function || Builtin::named(new_name).is_none()) {
            return Err(taken(new_name));
        }
        self.check_privacy(binding, &places, new_name)?;
        for document in documents {
            let Some(file) = document.file.as_ref().filter(|file| !file.built_in) else { continue };
            let view = Assistant::within(&file.text, file, self.program, self.budget);
            for at in places.iter().filter(|at| at.file.base == file.base) {
                view.check_capture(at.range.start, new_name)?;
            }
            let echoes = view.echoes(binding, old_name)?;
            places.extend(echoes.into_iter().map(|range| Location { file: file.clone(), range }));
            self.check_mentions_stay(document, &places, new_name)?;
        }
        Ok(places)
    }

    /// A name that starts with `_` is private to its file, and an unknown with such a name is a helper.
    fn check_privacy(&self, binding: Binding, places: &[Location], new_name: &str) -> Renaming<()> {
        let was_private = self.name_of(binding).is_some_and(|name| name.starts_with('_'));
        let is_shared = places.windows(2).any(|pair| pair[0].file.base != pair[1].file.base);
        match binding {
            _ if was_private == new_name.starts_with('_') => Ok(()),
            Binding::Variable(_) => Err("A `_` in front decides whether an unknown is only a helper.".into()),
            Binding::Definition(_) if is_shared => {
                Err("A name that starts with `_` is private, and another file uses this one.".into())
            }
            _ => Ok(()),
        }
    }

    /// Asks the reader itself whether a name has become local, or has ceased to be. Some keys have local names
    /// that are written nowhere, such as the `region` of a generator.
    fn check_mentions_stay(&self, document: &Document, places: &[Location], new_name: &str) -> Renaming<()> {
        let Some(file) = &document.file else { return Ok(()) };
        let (mut text, mut copied) = (String::new(), 0);
        for edit in name_edits(places, new_name).iter().filter(|edit| edit.at.file.base == file.base) {
            text.extend([&file.text[copied..edit.at.range.start], &edit.text]);
            copied = edit.at.range.end;
        }
        text += &file.text[copied..];
        let origin = Origin::Text { name: file.name.clone(), text, folder: PathBuf::new() };
        let changed = Loader::default().load(&origin, &[], self.budget);
        self.poll()?;
        let mentions = |document: &Document| document.names.values().map(|it| it.spans.len()).sum::<usize>();
        if mentions(changed.own()) == mentions(document) { Ok(()) } else { Err(taken(new_name)) }
    }

    fn check_capture(&self, cursor: usize, new_name: &str) -> Renaming<()> {
        self.poll()?;
        let names = self.names_around(cursor);
        let is_captured = names.in_reach(cursor).any(|local| &self.text[local.range.clone()] == new_name);
        if is_captured { Err(taken(new_name)) } else { Ok(()) }
    }

    /// The places that repeat a name without the reader's linking them to it.
    fn echoes(&self, binding: Binding, name: &str) -> Renaming<Vec<Range<usize>>> {
        let mut places = Vec::new();
        match binding {
            Binding::Given(_) => {
                let named_under = |key: LinkKey| {
                    let table = [TableKey::Link.name(), key.name()];
                    let keys = self.outline.keys_in(&table).filter(|key| key.name == name);
                    Vec::from_iter(keys.map(|key| key.inside.clone()))
                };
                if !named_under(LinkKey::Parts).is_empty() {
                    return Err(format!("`{name}` is also a part of the kind's [link]."));
                }
                places.extend([LinkKey::Read, LinkKey::Compare].into_iter().flat_map(named_under));
                // In an input's `read`, its name stands for the value as it was given.
                for read in self.outline.strings_at(&[TableKey::Inputs.name(), name, InputKey::Read.name()]) {
                    let uses = self.uses(&self.names_around(read.inside.start), name, None)?;
                    let is_call = |word: &Range<usize>| self.text[word.end..].trim_start().starts_with('(');
                    places.extend(
                        uses.into_iter().filter(|it| read.inside.contains(&it.start) && !is_call(it)),
                    );
                }
            }
            // Without [show], the unknowns are shown under their own names.
            Binding::Variable(_) if self.program.show.is_empty() => {
                let expected = [TableKey::Expect.name(), ExpectKey::Solution.name()];
                let shown = [TableKey::Solve.name(), SolveKey::Show.name()];
                places.extend(self.outline.keys_in(&expected).map(|key| key.inside.clone()));
                places.extend(self.outline.strings_at(&shown).map(|string| string.inside.clone()));
                places.retain(|place| &self.text[place.clone()] == name);
            }
            _ => {}
        }
        // A table may be named in several headers and dotted keys, of which the reader keeps one.
        let declarations = self.declarations(binding);
        for at in declarations.iter().filter(|at| self.is_own(at)) {
            let table = self.outline.key_at(at.range.start).map(|key| self.outline.keys[key].parent);
            let table = self.outline.path(table.flatten());
            places.extend(
                self.outline.keys_in(&table).filter(|key| key.name == name).map(|key| key.inside.clone()),
            );
        }
        Ok(places)
    }
}
