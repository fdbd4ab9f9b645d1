//! What the cursor is on, and where that is declared and used.

use super::code::{is_name_part, name_around};
use super::locals::WrittenLocal;
use super::{Assistant, touches};
use crate::diagnostic::{Location, Span};
use crate::file::document::{Document, Entry};
use crate::file::{Binding, kinds};
use crate::host::lexical;
use crate::lang::Builtin;
use std::ops::Range;
use std::path::Path;

pub enum Referent {
    Global(Binding),
    Local(WrittenLocal),
    /// A kind, a file of shared definitions or a data file.
    File(Location),
}

pub struct Pointed {
    pub referent: Referent,
    /// The word at the cursor.
    pub range: Range<usize>,
}

fn spans_named<'a, T>(entries: &'a [Entry<T>], name: &'a str) -> impl Iterator<Item = Span> {
    entries.iter().filter(move |entry| &*entry.name == name).map(|entry| entry.span)
}

impl<'p> Assistant<'p> {
    /// The name of something that a file declares.
    pub(super) fn name_of(&self, binding: Binding) -> Option<&'p str> {
        match binding {
            Binding::Given(at) => self.program.data.get_index(at).map(|(&name, _)| name),
            Binding::Definition(at) => Some(self.program.definitions[at].name),
            Binding::Variable(at) => Some(self.program.variables[at].name),
            Binding::Move(at) => Some(self.program.moves[at].name),
            _ => None,
        }
    }

    /// All that the puzzle's files declare. Of two with one name, the later hides the earlier.
    pub(super) fn declared(&self) -> impl DoubleEndedIterator<Item = Binding> + use<> {
        let program = self.program;
        let givens = (0..program.data.len()).map(Binding::Given);
        let moves = (0..program.moves.len()).map(Binding::Move);
        let definitions = (0..program.definitions.len()).map(Binding::Definition);
        givens.chain(moves).chain(definitions).chain((0..program.variables.len()).map(Binding::Variable))
    }

    /// Whether the file that is being edited can name it.
    pub(super) fn is_visible(&self, binding: Binding) -> bool {
        let (name, document) = match binding {
            Binding::Definition(at) => {
                (self.program.definitions[at].name, self.program.definitions[at].document)
            }
            Binding::Variable(at) => (self.program.variables[at].name, self.program.variables[at].document),
            _ => return true,
        };
        let is_in_sight = self.program.loaded.in_sight_of(self.own_document()).any(|at| at == document);
        is_in_sight && (!name.starts_with('_') || document == self.own_document())
    }

    pub(super) fn visible_named(&self, name: &str) -> Option<Binding> {
        self.declared().rfind(|&it| self.name_of(it) == Some(name) && self.is_visible(it))
    }

    /// The name itself, in a span that may also have quotes, brackets or parameters.
    fn narrowed(&self, span: Span, name: &str) -> Option<Location> {
        let Location { file, range } = self.program.loaded.sources.locate(span)?;
        let written = &file.text[range.clone()];
        let is_whole = |&at: &usize| {
            !written[..at].ends_with(is_name_part) && !written[at + name.len()..].starts_with(is_name_part)
        };
        let found = written.match_indices(name).map(|(at, _)| at).find(is_whole);
        let range = found.map_or(range.clone(), |at| range.start + at..range.start + at + name.len());
        Some(Location { file, range })
    }

    /// The keys that declare it, the most basic first: an input comes before the givens that fill it.
    pub(super) fn declarations(&self, binding: Binding) -> Vec<Location> {
        let Some(name) = self.name_of(binding) else { return Vec::new() };
        let documents = || self.program.loaded.documents.iter();
        let spans: Vec<Span> = match binding {
            Binding::Definition(at) => vec![self.program.definitions[at].span],
            Binding::Variable(at) => vec![self.program.variables[at].span],
            Binding::Move(_) => documents().flat_map(|it| spans_named(&it.moves, name)).collect(),
            _ => {
                let inputs = documents().flat_map(|it| spans_named(&it.inputs, name));
                let givens = documents().flat_map(|it| spans_named(&it.givens, name));
                inputs
                    .chain(givens)
                    .chain(documents().flat_map(|it| spans_named(&it.generate.givens, name)))
                    .collect()
            }
        };
        spans.into_iter().filter_map(|span| self.narrowed(span, name)).collect()
    }

    /// Where the expressions of all the puzzle's files use it.
    pub(super) fn mentions(&self, binding: Binding) -> Vec<Location> {
        let mut places = Vec::new();
        for (document, links) in self.program.loaded.documents.iter().zip(&self.program.links) {
            for (((name, _), mention), _) in
                document.names.iter().zip(links).filter(|(_, it)| **it == binding)
            {
                places.extend(mention.spans.iter().filter_map(|&span| self.narrowed(span, name)));
            }
        }
        places
    }

    pub(super) fn own_location(&self, range: Range<usize>) -> Option<Location> {
        Some(Location { file: self.program.loaded.own().file.clone()?, range })
    }

    pub(super) fn is_own(&self, at: &Location) -> bool {
        at.file.base == self.file.base
    }

    pub(super) fn pointed_at(&self, cursor: usize) -> Option<Pointed> {
        if let Some(file) = self.file_named_at(cursor) {
            return Some(file);
        }
        let range = name_around(self.text, cursor);
        let name = &self.text[range.clone()];
        let global = self.mentioned_at(name, &range).or_else(|| self.declared_at(name, &range));
        if let Some(binding) = global {
            return Some(Pointed { referent: Referent::Global(binding), range });
        }
        let names = self.names_around(cursor);
        names.words.iter().find(|&word| *word == range)?;
        let referent = match names.local_of(self.text, &range) {
            Some(local) => Referent::Local(local.clone()),
            // The reader has not linked it, since its expression is broken.
            None => {
                Referent::Global(self.visible_named(name).or(Builtin::named(name).map(Binding::Builtin))?)
            }
        };
        Some(Pointed { referent, range })
    }

    fn mentioned_at(&self, name: &str, word: &Range<usize>) -> Option<Binding> {
        let linked = self.program.loaded.own().names.iter().zip(self.program.links.last()?);
        let mut namesakes = linked.filter(|(((mentioned, _), _), _)| &**mentioned == name);
        let covers = |&span: &Span| self.file.range(span).contains(&word.start);
        let (_, &binding) = namesakes.find(|((_, mention), _)| mention.spans.iter().any(covers))?;
        (binding != Binding::Missing).then_some(binding)
    }

    fn declared_at(&self, name: &str, word: &Range<usize>) -> Option<Binding> {
        let is_here = |at: &Location| self.is_own(at) && at.range == *word;
        let mut namesakes = self.declared().filter(|&binding| self.name_of(binding) == Some(name));
        namesakes.find(|&binding| self.declarations(binding).iter().any(is_here))
    }

    fn file_named_at(&self, cursor: usize) -> Option<Pointed> {
        let range = self.outline.string_at(cursor)?.inside.clone();
        let (name, loaded) = (&self.text[range.clone()], self.program.loaded);
        let mut named_files = loaded.own().kinds.iter().chain(&loaded.own().uses);
        let is_document = named_files.any(|&(_, span)| touches(&self.file.range(span), cursor));
        let file = match loaded.own().data_files.iter().find(|(path, _)| path == name) {
            _ if is_document => self.document_named(name)?.file.clone()?,
            Some((_, file)) => file.clone(),
            None => return None,
        };
        Some(Pointed { referent: Referent::File(Location { file, range: 0..0 }), range })
    }

    fn document_named(&self, name: &str) -> Option<&'p Document> {
        let loaded = self.program.loaded;
        let built_in = kinds::find(name).map(|(_, text)| text);
        let (document, _) =
            loaded.documents.iter().zip(&loaded.paths).find(|(document, path)| match path {
                Some(path) => lexical(path) == lexical(Path::new(name)),
                None => document.file.as_ref().map(|file| file.text.as_str()) == built_in,
            })?;
        Some(document)
    }

    /// Where the thing at the cursor is defined.
    pub fn definition(&self, cursor: usize) -> Option<Location> {
        let Pointed { referent, range } = self.pointed_at(cursor)?;
        match referent {
            Referent::File(start) => Some(start),
            Referent::Local(local) => self.own_location(local.range),
            Referent::Global(binding) => {
                let declarations = self.declarations(binding);
                // A use leads to the value that this file gives, and that leads on to the kind's input.
                let own = declarations.iter().find(|at| self.is_own(at)).filter(|at| at.range != range);
                own.or(declarations.first()).cloned()
            }
        }
    }
}
