//! Finds the kind that reads a genre.

use super::table_of;
use crate::diagnostic::{Diagnostic, Faults, closest, listing};
use crate::file::{Loaded, Loader, Origin, Program, kinds};
use crate::host::Host;
use crate::limits::Budget;
use std::sync::Arc;
use std::time::Duration;

/// A kind that has a `[link]`.
pub struct LinkedKind {
    /// As a puzzle file names it.
    pub name: String,
    pub loaded: Loaded,
}

impl LinkedKind {
    fn genres(&self) -> &[String] {
        table_of(&self.loaded).map_or(&[], |table| &table.item.genres)
    }
}

/// The kinds that links are read with. A built-in one is loaded when its genre is first met.
pub struct Genres {
    kinds: Vec<LinkedKind>,
    /// Whether the one kind is the user's choice.
    is_chosen: bool,
    pub(super) budget: Budget,
}

/// Built-in kinds need no files, and their work on a link is bounded by the size of the board.
struct NoSystem;

impl Host for NoSystem {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Genres {
    pub fn built_in() -> Self {
        Genres { kinds: Vec::new(), is_chosen: false, budget: Budget::on(Arc::new(NoSystem), None, None) }
    }

    /// Only this kind, which may be a file of the user's.
    pub fn of_kind(name: &str, budget: Budget) -> Result<Self, Box<Diagnostic>> {
        let loaded = Loader::default().load(&Origin::kind(name), &[], &budget);
        let mut faults: Faults = loaded.faults.clone();
        Program::new(&loaded, &[], &mut faults);
        match faults.resolve(&loaded.sources, loaded.fallback()).into_iter().find(|it| !it.is_warning()) {
            Some(error) => Err(error.into()),
            None => {
                Ok(Genres { kinds: vec![LinkedKind { name: name.into(), loaded }], is_chosen: true, budget })
            }
        }
    }

    /// Loads the built-in kinds with a `[link]` whose text has `piece` in it.
    fn load_those_with(&mut self, piece: &str) {
        for (name, text) in kinds::names().into_iter().filter_map(kinds::find) {
            let is_new = self.kinds.iter().all(|kind| kind.name != name);
            if is_new && text.split_once("\n[link]").is_some_and(|(_, table)| table.contains(piece)) {
                let loaded = Loader::default().load(&Origin::kind(name), &[], &self.budget);
                self.kinds.push(LinkedKind { name: name.into(), loaded });
            }
        }
    }

    /// `genre` is in lower case.
    pub(super) fn load(&mut self, genre: &str) {
        if !self.is_chosen && self.kind(genre).is_none() {
            self.load_those_with(&format!("\"{genre}\""));
        }
    }

    pub(super) fn kind(&self, genre: &str) -> Option<&LinkedKind> {
        self.kinds.iter().find(|kind| kind.genres().iter().any(|own| own.eq_ignore_ascii_case(genre)))
    }

    /// The message and the help for a genre that no kind reads.
    pub(super) fn refusal(&mut self, genre: &str) -> (String, String) {
        if let (true, [kind]) = (self.is_chosen, &self.kinds[..]) {
            let help = match kind.genres() {
                [] => "give it a [link] table".into(),
                genres => format!("its [link] names {}", listing(genres, "and")),
            };
            return (format!("the kind {} does not read the genre `{genre}`", kind.name), help);
        }
        self.load_those_with("");
        let spellings = self.kinds.iter().flat_map(LinkedKind::genres).map(String::as_str);
        let own = "a kind of your own with a [link] table reads it through `gordian import --kind`";
        let help = match closest(genre, spellings) {
            Some(near) => format!("`{near}` is the nearest genre that it has; {own}"),
            None => {
                let genres = self.kinds.iter().filter_map(|kind| kind.genres().first());
                format!("it reads {}; {own}", Vec::from_iter(genres.map(String::as_str)).join(", "))
            }
        };
        (format!("Gordian has no kind for the genre `{genre}`"), help)
    }
}
