//! Finds and reads a puzzle's file, its kinds and its data files. Kinds are kept for the next puzzle.

use super::document::{Document, Gaps, Given};
use super::encoding::{self, Decoded, Unreadable};
use super::link::KindLinks;
use super::read::read_document;
use super::{kinds, tree};
use crate::diagnostic::{Code, Fault, Faults, Faulty, SourceFile, Sources, Span, closest};
use crate::host::{Host, PathKind, lexical};
use crate::limits::{self, Budget};
use crate::value::Lattice;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Where a puzzle's own text comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    Path(PathBuf),
    /// Kinds and data files are looked for in `folder`.
    Text {
        name: String,
        text: String,
        folder: PathBuf,
    },
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Origin::Path(path) => path.display().to_string(),
            Origin::Text { name, .. } => name.clone(),
        }
    }

    /// A puzzle that is nothing but a kind.
    pub fn kind(name: &str) -> Origin {
        Origin::Text {
            name: name.into(),
            text: format!("kind = {}\n", serde_json::Value::from(name)),
            folder: PathBuf::new(),
        }
    }
}

/// A puzzle's files in the order of merging, its own last.
#[derive(Clone, Default)]
pub struct Loaded {
    pub documents: Vec<Rc<Document>>,
    /// For each document that is not built in, its path from the puzzle's folder.
    pub paths: Vec<Option<PathBuf>>,
    pub uses: Vec<SharedUse>,
    /// The values of `--set`, each as a little file.
    pub settings: Vec<(String, Arc<SourceFile>)>,
    pub sources: Sources,
    pub faults: Faults,
    /// Some part could not be read; `gaps` says more.
    pub incomplete: bool,
    pub gaps: Gaps,
    pub carryover: Rc<Carryover>,
}

/// One document names another under `use`. Both are positions in `Loaded::documents`.
#[derive(Clone, Copy)]
pub struct SharedUse {
    pub user: usize,
    pub shared: usize,
}

/// Work on one puzzle that may serve the next from the same loader. Whoever takes something from here
/// checks that it applies.
#[derive(Default)]
pub struct Carryover {
    pub(super) links: RefCell<Option<KindLinks>>,
    /// Its type belongs to the compiler, which is a higher layer.
    compiled: RefCell<Option<Box<dyn Any>>>,
}

impl Carryover {
    /// Lends what the compiler has left here.
    pub fn with_compiled<Kept: Any + Default, T>(&self, work: impl FnOnce(&mut Kept) -> T) -> T {
        let mut kept: Box<Kept> =
            self.compiled.take().and_then(|kept| kept.downcast().ok()).unwrap_or_default();
        let result = work(&mut kept);
        self.compiled.replace(Some(kept));
        result
    }
}

impl Loaded {
    /// A puzzle that could not even be read.
    pub fn failed(fault: Box<Fault>, sources: Sources) -> Self {
        let mut loaded = Loaded {
            documents: vec![Rc::default()],
            paths: vec![None],
            sources,
            incomplete: true,
            gaps: Gaps::whole(),
            ..Loaded::default()
        };
        loaded.faults.push(fault);
        loaded
    }

    pub fn own(&self) -> &Document {
        &self.documents[self.documents.len() - 1]
    }

    /// The shape of the cells, as the last file to name one has it.
    pub fn lattice(&self) -> Lattice {
        self.documents.iter().rev().find_map(|document| document.lattice).unwrap_or_default()
    }

    pub fn is_shared(&self, document: usize) -> bool {
        self.uses.iter().any(|it| it.shared == document)
    }

    /// The documents whose names `document` sees, nearest first: itself, those that it uses, and the kinds
    /// before it. A shared file sees no kind, so it means the same wherever it is used.
    pub fn in_sight_of(&self, document: usize) -> impl Iterator<Item = usize> {
        let used = self.uses.iter().rev().filter(move |it| it.user == document).map(|it| it.shared);
        let kinds = if self.is_shared(document) { 0 } else { document };
        [document].into_iter().chain(used).chain((0..kinds).rev().filter(|&at| !self.is_shared(at)))
    }

    /// Where to report a fault that has no place of its own in the user's file.
    pub fn fallback(&self) -> Span {
        let start = self.own().file.as_ref().map_or(Span::NONE, |file| file.span(0..0));
        self.own().kinds.first().map_or(start, |&(_, span)| span)
    }

    /// Changes when the puzzle, one of its kinds or data files, or a setting does.
    pub fn fingerprint(&self) -> String {
        let files = self.documents.iter().flat_map(|document| document.files());
        let settings = self.settings.iter().flat_map(|(name, value)| [name, &value.text]);
        fingerprint(files.map(|file| &file.text).chain(settings).map(String::as_bytes))
    }
}

/// 128-bit FNV-1a, which stays the same in every release, as stored results need.
pub fn fingerprint<'a>(parts: impl Iterator<Item = &'a [u8]>) -> String {
    let bytes = parts.flat_map(|part| part.iter().chain(&[0xff]));
    let hash = bytes.fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58du128, |hash, &byte| {
        (hash ^ u128::from(byte)).wrapping_mul(0x0100_0000_0000_0000_0000_013b)
    });
    format!("{hash:032x}")
}

impl Document {
    /// Its own file and its data files.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.file.iter().chain(self.data_files.iter().map(|(_, file)| file))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    BuiltIn(&'static str),
    Disk(PathBuf),
    Packed(PathBuf),
}

#[derive(Default)]
pub struct Loader {
    sources: Sources,
    kinds: FxHashMap<Identity, Rc<Document>>,
    carryover: Rc<Carryover>,
}

pub fn unreadable(why: Unreadable, name: &str, span: Span) -> Box<Fault> {
    let because = |why: &str, help_for_argument: &str| {
        let help = match span.is_none() {
            true => help_for_argument,
            false => "a path is counted from the folder of the file that names it",
        };
        Fault::new(Code::UnreadableFile, span, format!("cannot read {name}: {why}")).help(help)
    };
    match why {
        Unreadable::TooLarge => {
            let message = format!("{name} is past the limit of {} MB for a file", limits::FILE_BYTES >> 20);
            Fault::new(Code::SizeLimit, span, message).help("split it into several puzzles")
        }
        Unreadable::Folder => {
            because("it is a folder", "name a file in it; `gordian batch` and `gordian check` take folders")
        }
        Unreadable::Because(why) => because(&why, "check the path"),
    }
}

/// For a file that is not there, suggests a neighbour with nearly its name. Only folders in or below
/// `within` are listed.
fn with_neighbor(host: &dyn Host, fault: Box<Fault>, path: &Path, within: &Path) -> Box<Fault> {
    let real = |path: &Path| host.real_path(path).ok();
    let near = || {
        let (folder, within) = (real(path.parent()?)?, real(within)?);
        let mut names = folder.starts_with(within).then(|| host.names_in(&folder, 5_000))?;
        names.sort_unstable();
        let name = path.file_name()?.to_str()?;
        // An ending that all share would make any two short names look alike.
        let is_near = |other: &&str| {
            let stem = |name: &str| name.split('.').next().unwrap_or(name).to_string();
            stem(other) == stem(name) || closest(&stem(name), [&*stem(other)]).is_some()
        };
        closest(name, names.iter().map(String::as_str).filter(is_near)).map(String::from)
    };
    match host.path_kind(path).is_err().then(near).flatten() {
        Some(name) => fault.help(format!("that folder has a file called {name}")),
        None => fault,
    }
}

/// The work of loading one puzzle.
struct Loading<'a> {
    loader: &'a mut Loader,
    budget: &'a Budget,
    /// The folder of the puzzle's own file.
    root: PathBuf,
    packed: Vec<(String, String)>,
    open: Vec<Identity>,
    merged: Vec<Identity>,
    /// The shared files so far, with their positions among the documents.
    shared: FxHashMap<Identity, usize>,
    /// The kinds and shared files that have been read.
    files: usize,
    bytes: u64,
    loaded: Loaded,
}

impl Loader {
    pub fn load(&mut self, origin: &Origin, settings: &[(String, String)], budget: &Budget) -> Loaded {
        if self.sources.end() > 1 << 30 || self.kinds.len() > 1_000 {
            *self = Loader::default();
        }
        self.kinds.retain(|identity, _| !matches!(identity, Identity::Packed(_)));
        let kinds = &self.kinds;
        self.sources
            .retain(|file| kinds.values().flat_map(|kind| kind.files()).any(|kept| Arc::ptr_eq(kept, file)));
        let host = budget.host();
        let (root, read) = match origin {
            Origin::Path(path) => (path.parent().unwrap_or(path).into(), encoding::read_any(host, path)),
            Origin::Text { text, folder, .. } => {
                (folder.clone(), Ok(Decoded { text: encoding::tidy(text.clone()), guessed: false }))
            }
        };
        let (packed, open, merged, shared, loaded) = Default::default();
        let mut loading =
            Loading { loader: self, budget, root, packed, open, merged, shared, files: 0, bytes: 0, loaded };
        let own = match read {
            Ok(decoded) => loading.parse(origin.name(), decoded, Some(Path::new(""))),
            Err(why) => {
                let mut document = Document { incomplete: true, gaps: Gaps::whole(), ..Document::default() };
                let fault = unreadable(why, &origin.name(), Span::NONE);
                document.faults.push(with_neighbor(host, fault, origin.name().as_ref(), &loading.root));
                document
            }
        };
        // Only a puzzle that names a kind by its path can be reached again.
        if let Origin::Path(path) = origin
            && own.kinds.iter().chain(&own.uses).any(|(name, _)| name.contains('.'))
        {
            loading.open.extend(host.real_path(path).map(Identity::Disk));
        }
        loading.merge(Rc::new(own), Some(PathBuf::from("puzzle.toml")));
        let mut loaded = loading.loaded;
        for (name, value) in settings {
            loaded.settings.push((
                name.clone(),
                self.sources.add(format!("--set {name}"), encoding::tidy(value.clone()), false),
            ));
        }
        Loaded { sources: self.sources.clone(), carryover: self.carryover.clone(), ..loaded }
    }
}

impl Loading<'_> {
    fn add(
        &mut self,
        name: String,
        decoded: Decoded,
        built_in: bool,
        faults: &mut Faults,
    ) -> Arc<SourceFile> {
        self.bytes += decoded.text.len() as u64;
        let file = self.loader.sources.add(name, decoded.text, built_in);
        if decoded.guessed
            && let Some((at, first)) = file.text.char_indices().find(|(_, c)| !c.is_ascii())
        {
            let fault = Fault::new(
                Code::Encoding,
                file.span(at..at + first.len_utf8()),
                "this file is not UTF-8, so it was read as Windows-1252",
            );
            faults.push(fault.label("check this character").help("save the file as UTF-8").warning());
        }
        file
    }

    /// `folder` is counted from the puzzle's own; built-in kinds have none.
    fn parse(&mut self, name: String, decoded: Decoded, folder: Option<&Path>) -> Document {
        let mut faults = Faults::default();
        let file = self.add(name, decoded, folder.is_none(), &mut faults);
        let mut document = read_document(&file, self.budget);
        let folder = folder.unwrap_or(Path::new(""));
        let packed = document
            .packed
            .iter()
            .map(|(path, text)| (lexical(&folder.join(path)).to_string_lossy().into(), text.clone()));
        self.packed.extend(packed);
        for given in &mut document.givens {
            if let Given::File(path, span) = &given.item {
                let read = self.data_file(folder, path, *span, document.data_files.len());
                let file =
                    faults.keep(read).map(|(name, decoded)| self.add(name, decoded, false, &mut faults));
                document.data_files.extend(file.iter().map(|file| (path.clone(), file.clone())));
                given.item = file.map_or(Given::Broken, |file| Given::Value(tree::whole_text(&file)));
            }
        }
        document.faults.extend(&faults);
        document
    }

    fn packed_text(&self, path: &Path) -> Option<Decoded> {
        let (_, text) = self.packed.iter().find(|(name, _)| Path::new(name) == lexical(path))?;
        Some(Decoded { text: text.clone(), guessed: false })
    }

    fn check_total(&self, files: usize, span: Span) -> Faulty<()> {
        if files < limits::FILES && self.bytes <= 4 * limits::FILE_BYTES {
            return Ok(());
        }
        let message = format!(
            "a puzzle may read at most {} files and {} MB; this is past the limit",
            limits::FILES,
            limits::FILE_BYTES >> 18
        );
        Err(Fault::new(Code::SizeLimit, span, message).help("join some of the files"))
    }

    fn data_file(&self, folder: &Path, path: &str, span: Span, files: usize) -> Faulty<(String, Decoded)> {
        self.check_total(files, span)?;
        let outside = || {
            Fault::new(Code::OutsideFolder, span, format!("{path} lies outside the folder of this file"))
                .help("a puzzle reads data only from its own folder or below, links included; copy the file there")
        };
        let relative = path.replace('\\', "/");
        if !matches!(lexical(Path::new(&relative)).components().next(), Some(Component::Normal(_)) | None) {
            return Err(outside());
        }
        if let Some(decoded) = self.packed_text(&folder.join(&relative)) {
            return Ok((format!("[files] {path}"), decoded));
        }
        let folder = self.root.join(folder);
        let host = self.budget.host();
        let real =
            |path: PathBuf| host.real_path(&path).map_err(|error| unreadable(error.into(), &relative, span));
        let file = real(folder.join(&relative))
            .map_err(|fault| with_neighbor(host, fault, &folder.join(&relative), &folder))?;
        if !file.starts_with(real(folder.clone())?) {
            return Err(outside());
        }
        let decoded = encoding::read_file(host, &file).map_err(|why| unreadable(why, path, span))?;
        Ok((lexical(&folder.join(relative)).display().to_string(), decoded))
    }

    fn merge(&mut self, document: Rc<Document>, path: Option<PathBuf>) {
        let folder = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        for (name, span) in &document.kinds {
            if let Err(fault) = self.kind(name, *span, folder) {
                self.loaded.gaps.is_whole = true;
                self.loaded.faults.push(fault);
                if self.loaded.faults.is_full() {
                    break;
                }
            }
        }
        let mut used = indexmap::IndexSet::new();
        for (name, span) in document.uses.iter() {
            if self.loaded.faults.is_full() {
                break;
            }
            let shared = self.shared_file(name, *span, folder);
            self.loaded.gaps.is_whole |= shared.is_err();
            used.extend(self.loaded.faults.keep(shared));
        }
        let user = self.loaded.documents.len();
        self.loaded.uses.extend(used.into_iter().map(|shared| SharedUse { user, shared }));
        self.loaded.faults.extend(&document.faults);
        self.loaded.gaps.extend(&document.gaps);
        self.loaded.incomplete = !self.loaded.gaps.is_empty();
        self.loaded.documents.push(document);
        self.loaded.paths.push(path);
    }

    fn unknown_kind(&self, name: &str, span: Span, path: &Path) -> Box<Fault> {
        let fault =
            Fault::new(Code::UnknownKind, span, format!("there is no built-in kind called \"{name}\""));
        let as_file = self.budget.host().path_kind(&self.root.join(path).with_extension("toml"));
        if as_file.is_ok_and(|kind| kind == PathKind::File) {
            let file = Path::new(name).with_extension("toml");
            return fault.help(format!("name a kind of your own with its ending: \"{}\"", file.display()));
        }
        let lower = name.to_lowercase();
        let otherwise = match kinds::names().into_iter().find(|kind| lower.contains(kind)) {
            Some(kind) => format!("did you mean `{kind}`? `gordian kinds {kind}` shows what it can do"),
            None => "`gordian kinds` lists them; a kind of your own is a path that ends in .toml".into(),
        };
        fault.suggest(name, kinds::names(), otherwise)
    }

    fn identify(&self, name: &str, span: Span, path: &Path) -> Faulty<Identity> {
        if !name.ends_with(".toml") {
            let found = kinds::find(name).map(|(name, _)| Identity::BuiltIn(name));
            return found.ok_or_else(|| self.unknown_kind(name, span, path));
        }
        if self.packed_text(path).is_some() {
            return Ok(Identity::Packed(lexical(path)));
        }
        let refuse = |why: &str| {
            Fault::new(Code::OutsideFolder, span, format!("the kind {name} {why}"))
                .help("name a .toml file by its path from this file's folder, such as \"../rules/mine.toml\"")
        };
        if Path::new(name).has_root() {
            return Err(refuse("has an absolute path"));
        }
        let host = self.budget.host();
        let real = host.real_path(&self.root.join(path)).map_err(|error| {
            with_neighbor(host, unreadable(error.into(), name, span), &self.root.join(path), &self.root)
        })?;
        if real.extension().is_none_or(|extension| extension != "toml") {
            return Err(refuse("is a link to something that is not a .toml file"));
        }
        Ok(Identity::Disk(real))
    }

    fn kind(&mut self, name: &str, span: Span, folder: &Path) -> Faulty<()> {
        let path = folder.join(name.replace('\\', "/"));
        let identity = self.identify(name, span, &path)?;
        if self.open.contains(&identity) {
            let fault = Fault::new(Code::KindCycle, span, format!("{name} is built on itself"));
            return Err(fault.help("a kind cannot name itself, directly or through other kinds"));
        }
        if self.merged.contains(&identity) {
            return Ok(());
        }
        self.merged.push(identity.clone());
        let path = Some(path).filter(|_| !matches!(identity, Identity::BuiltIn(_)));
        let document = self.document(&identity, name, span, path.as_deref())?;
        self.open.push(identity);
        self.merge(document, path);
        self.open.pop();
        Ok(())
    }

    /// Loads a file that is named under `use`, and gives its position among the documents.
    fn shared_file(&mut self, name: &str, span: Span, folder: &Path) -> Faulty<usize> {
        if !name.ends_with(".toml") {
            let fault =
                Fault::new(Code::BadValue, span, format!("\"{name}\" is not the path of a .toml file"));
            return Err(fault.help("write a path such as \"shared.toml\"; a built-in kind goes under `kind`"));
        }
        let path = folder.join(name.replace('\\', "/"));
        let identity = self.identify(name, span, &path)?;
        if self.open.contains(&identity) {
            let fault = Fault::new(Code::KindCycle, span, format!("{name} uses itself"));
            return Err(fault.help("a file cannot use itself, directly or through other files"));
        }
        if let Some(&at) = self.shared.get(&identity) {
            return Ok(at);
        }
        let document = self.document(&identity, name, span, Some(&path))?;
        if !document.beyond_definitions.is_none() {
            let fault = Fault::new(Code::PuzzleShape, span, format!("{name} has more than definitions"));
            let help = "a file under `use` has only [let]; name it under `kind` to take its other tables too";
            return Err(fault.also(document.beyond_definitions, "this is no definition").help(help));
        }
        self.open.push(identity.clone());
        self.merge(document, Some(path));
        self.open.pop();
        self.shared.insert(identity, self.loaded.documents.len() - 1);
        Ok(self.loaded.documents.len() - 1)
    }

    /// Reads a kind or a shared file, unless an earlier puzzle has. A built-in kind has no `path`.
    fn document(
        &mut self,
        identity: &Identity,
        name: &str,
        span: Span,
        path: Option<&Path>,
    ) -> Faulty<Rc<Document>> {
        self.check_total(self.files, span)?;
        self.files += 1;
        let kept = self.loader.kinds.get(identity).filter(|kind| kind.packed.is_empty() && !kind.incomplete);
        if let Some(document) = kept {
            return Ok(document.clone());
        }
        let (name, decoded) = match (identity, path) {
            (Identity::Disk(real), Some(path)) => (
                lexical(&self.root.join(path)).display().to_string(),
                encoding::read_file(self.budget.host(), real).map_err(|why| unreadable(why, name, span))?,
            ),
            (_, Some(path)) => {
                (format!("[files] {name}"), self.packed_text(path).unwrap_or(encoding::decode(Vec::new())))
            }
            (_, None) => {
                let (name, text) = kinds::find(name).unwrap_or_default();
                (format!("built-in {name}.toml"), Decoded { text: text.into(), guessed: false })
            }
        };
        let document = Rc::new(self.parse(name, decoded, path.and_then(Path::parent)));
        self.loader.kinds.insert(identity.clone(), document.clone());
        Ok(document)
    }
}
