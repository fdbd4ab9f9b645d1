//! Renaming. It either keeps the meaning of the puzzle, or is refused with a reason.

use super::Assistant;
use super::locals::{EntryNames, LocalSort, WrittenLocal};
use super::symbols::{Pointed, Referent};
use crate::diagnostic::Location;
use crate::file::Binding;
use crate::file::keys::{ExpectKey, InputKey, Keyword, SolveKey, TableKey};
use crate::lang::{self, Builtin};
use std::ops::Range;

/// The error is a sentence for the writer.
pub type Renaming<T> = Result<T, String>;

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
        Ok(uses.into_iter().filter_map(|range| self.own_location(range)).collect())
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
        for file in documents.iter().filter_map(|document| document.file.as_ref()).filter(|it| !it.built_in) {
            let view = Assistant::within(&file.text, file, self.program, self.budget);
            for at in places.iter().filter(|at| at.file.base == file.base) {
                view.check_capture(at.range.start, new_name)?;
            }
            let echoes = view.echoes(binding, old_name)?;
            places.extend(echoes.into_iter().map(|range| Location { file: file.clone(), range }));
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
            // In an input's `read`, its name stands for the value as it was given.
            Binding::Given(_) => {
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
