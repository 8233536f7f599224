//! The store behind [`Db`], and every way to change it.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rowan::{GreenNode, SyntaxKind};
use rustc_hash::FxBuildHasher;
use salsa::{Durability, Setter};

use super::cut::Pieces;
use super::folder::{Folder, Listing, list_project, read_entries};
use super::{Content, Db, Document, Entry, File, normalize};
use crate::base::config::{Family, Language, Resolver};
use crate::base::syntax::{Grammar, reparse};
use crate::base::text::{MAX_FILE_BYTES, Source, TextRange, TextSize, decode, read_bytes, too_large};

/// How the layers below the languages reach their grammars.
pub type Grammars = fn(Family) -> Option<&'static dyn Grammar>;

/// Each value is made once, and outside the map's lock.
type Registry<Key, Input> = DashMap<Key, Arc<OnceLock<Input>>, FxBuildHasher>;

#[derive(Default)]
struct Inputs {
    files: Registry<(PathBuf, Family), File>,
    folders: Registry<PathBuf, Folder>,
    listings: Registry<(PathBuf, Family), Listing>,
    on_listing: OnceLock<ListingObserver>,
}

type ListingObserver = Box<dyn Fn(&Path) + Send + Sync>;

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    grammars: Grammars,
    inputs: Arc<Inputs>,
    resolver: Arc<Resolver>,
    /// How many messages wait, for a handle that gives way to them.
    waiting: Option<Arc<AtomicUsize>>,
}

#[salsa::db]
impl salsa::Database for Database {}

fn slot<Key: std::hash::Hash + Eq, Input>(registry: &Registry<Key, Input>, key: Key) -> Arc<OnceLock<Input>> {
    registry.entry(key).or_default().clone()
}

fn filled<Key: std::hash::Hash + Eq + Clone, Input: Copy>(registry: &Registry<Key, Input>) -> Vec<(Key, Input)> {
    registry.iter().filter_map(|slot| Some((slot.key().clone(), *slot.value().get()?))).collect()
}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path, family: Family) -> File {
        let path = normalize(path);
        *slot(&self.inputs.files, (path.clone(), family)).get_or_init(|| {
            let (content, text) = read(&path, family);
            self.create(path, family, content, text)
        })
    }

    fn entries(&self, folder: &Path) -> &[Entry] {
        let list = || Folder::builder(read_entries(folder)).durability(Durability::MEDIUM).new(self);
        slot(&self.inputs.folders, normalize(folder)).get_or_init(list).entries(self)
    }

    fn project_files(&self, root: &Path, family: Family) -> &[PathBuf] {
        let root = normalize(root);
        let list = || {
            self.inputs.on_listing.get().inspect(|observer| observer(&root));
            Listing::builder(list_project(&root, family, &self.resolver)).durability(Durability::MEDIUM).new(self)
        };
        slot(&self.inputs.listings, (root.clone(), family)).get_or_init(list).paths(self)
    }

    fn fork(&self) -> Box<dyn Db> {
        Box::new(self.clone())
    }

    fn is_superseded(&self) -> bool {
        self.waiting.as_ref().is_some_and(|waiting| waiting.load(Ordering::Relaxed) > 0)
    }
}

fn read(path: &Path, family: Family) -> (Content, String) {
    match read_bytes(path) {
        Ok(bytes) => interpret(path, family, bytes),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            (Content::Missing, String::new())
        }
        Err(error) => (Content::Refused(error.to_string()), String::new()),
    }
}

fn interpret(path: &Path, family: Family, bytes: Vec<u8>) -> (Content, String) {
    const MAGIC: u32 = 0x0723_0203;
    let has_magic = bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes());
    let is_named_binary = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"));
    if family == Family::Spirv && (has_magic || is_named_binary) {
        (Content::Binary(bytes.into()), String::new())
    } else {
        (Content::Text, decode(&bytes))
    }
}

impl Database {
    pub fn new(grammars: Grammars) -> Self {
        Self::observed(grammars, None)
    }

    pub fn observed(grammars: Grammars, observer: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>) -> Self {
        Self {
            storage: salsa::Storage::new(observer),
            grammars,
            inputs: Arc::default(),
            resolver: Arc::default(),
            waiting: None,
        }
    }

    /// An empty database with the same configuration, in which to try a change out.
    pub fn scratch(&self) -> Self {
        Self { resolver: self.resolver.clone(), ..Self::new(self.grammars) }
    }

    /// A handle whose work stops while `waiting` is above zero. Drop it before any change.
    pub fn giving_way_to(&self, waiting: &Arc<AtomicUsize>) -> Self {
        Self { waiting: Some(waiting.clone()), ..self.clone() }
    }

    /// `observer` hears of each root that is about to be searched for the first time.
    pub fn observe_listings(&self, observer: impl Fn(&Path) + Send + Sync + 'static) {
        _ = self.inputs.on_listing.set(Box::new(observer));
    }

    /// After a change to it, call [`Self::reconfigure`].
    pub fn resolver(&self) -> &Arc<Resolver> {
        &self.resolver
    }

    fn parse(&self, family: Family, text: &str) -> GreenNode {
        (self.grammars)(family).map_or_else(|| GreenNode::new(SyntaxKind(0), []), |grammar| grammar.parse(text))
    }

    fn create(&self, path: PathBuf, family: Family, content: Content, text: String) -> File {
        let owner = Arc::new(OnceLock::new());
        let pieces = Pieces::new(self, (self.grammars)(family), owner.clone(), self.parse(family, &text));
        let language = self.resolver.language(&path).filter(|language| language.family() == family);
        let (settings, root) = (self.resolver.settings(&path), pieces.root.piece);
        let document = Document { source: Source::new(text), pieces: Some(pieces), is_torn: false };
        // Queries read the text of a manifest, and must not be rechecked at each keystroke in a shader.
        let durability = if family == Family::Plain { Durability::MEDIUM } else { Durability::LOW };
        let builder = File::builder(path, family, language, settings, content, root, document);
        *owner.get_or_init(|| builder.durability(Durability::MEDIUM).document_durability(durability).new(self))
    }

    /// Gives a file this text, whatever is on the disk.
    pub fn open(&mut self, path: &Path, family: Family, text: String) -> File {
        let (content, text) = if text.len() > MAX_FILE_BYTES {
            (Content::Refused(too_large().to_string()), String::new())
        } else {
            (Content::Text, text)
        };
        self.open_as(path, family, content, text)
    }

    pub fn overwrite(&mut self, file: File, text: String) {
        let path = file.path(self).to_owned();
        self.open(&path, file.family(self), text);
    }

    /// Gives a file these bytes, as if they were on the disk.
    pub fn open_bytes(&mut self, path: &Path, family: Family, bytes: Vec<u8>) -> File {
        let (content, text) = interpret(path, family, bytes);
        self.open_as(path, family, content, text)
    }

    fn open_as(&mut self, path: &Path, family: Family, content: Content, text: String) -> File {
        let path = normalize(path);
        let slot = slot(&self.inputs.files, (path.clone(), family));
        let Some(&file) = slot.get() else { return *slot.get_or_init(|| self.create(path, family, content, text)) };
        self.set_content(file, content, &text);
        file
    }

    pub fn set_language(&mut self, file: File, language: Language) {
        if file.language(self) != Some(language) {
            file.set_language(self).to(Some(language));
        }
    }

    /// Reads the file from the disk again. Returns whether it had changed.
    pub fn reload(&mut self, file: File) -> bool {
        let (content, text) = read(file.path(self), file.family(self));
        self.set_content(file, content, &text)
    }

    /// A whole new text becomes the one edit that spans its differences.
    fn set_content(&mut self, file: File, content: Content, new: &str) -> bool {
        let is_new_content = *file.content(self) != content;
        if is_new_content {
            file.set_content(self).to(content);
        }
        let old = file.text(self);
        if old == new {
            return is_new_content;
        }
        let (range, replacement) = crate::base::text::difference(old, new);
        self.edit(file, range, replacement);
        true
    }

    pub fn edit(&mut self, file: File, range: TextRange, new: &str) {
        let grammar = (self.grammars)(file.family(self));
        let mut document = file.set_document(self).to(Document::default());
        document.source.replace(range, new);
        let patch = || {
            let (Some(grammar), Some(pieces)) = (grammar, &mut document.pieces) else { return };
            let text = document.source.text();
            let tree =
                if document.is_torn { grammar.parse(text) } else { reparse(grammar, &pieces.root.whole, range, text) };
            debug_assert_eq!(tree.text_len(), TextSize::of(text));
            pieces.update(self, tree);
        };
        // Whatever goes wrong, the user's text must survive it.
        let outcome = catch_unwind(AssertUnwindSafe(patch));
        document.is_torn = outcome.is_err();
        file.set_document(self).to(document);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }

    /// Every file that has been asked for, found or not.
    pub fn files(&self) -> Vec<File> {
        filled(&self.inputs.files).into_iter().map(|(_, file)| file).collect()
    }

    /// The folders that have been listed, and the roots of the projects that have been.
    pub fn listed_folders(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let folders = filled(&self.inputs.folders).into_iter().map(|(path, _)| path).collect();
        (folders, filled(&self.inputs.listings).into_iter().map(|((root, _), _)| root).collect())
    }

    /// Grows whenever something new is read from the disk.
    pub fn input_count(&self) -> usize {
        self.inputs.files.len() + self.inputs.folders.len() + self.inputs.listings.len()
    }

    /// Lists again the folders and projects that `is_stale` picks. Returns whether any had changed.
    pub fn relist(&mut self, is_stale: impl Fn(&Path) -> bool) -> bool {
        let mut changed = false;
        for (path, folder) in filled(&self.inputs.folders).into_iter().filter(|(path, _)| is_stale(path)) {
            let entries = read_entries(&path);
            if entries != folder.entries(self) {
                folder.set_entries(self).to(entries);
                changed = true;
            }
        }
        for ((root, family), listing) in filled(&self.inputs.listings).into_iter().filter(|(key, _)| is_stale(&key.0)) {
            let paths = list_project(&root, family, &self.resolver);
            if paths != listing.paths(self) {
                listing.set_paths(self).to(paths);
                changed = true;
            }
        }
        changed
    }

    /// Reads the configuration again, and gives each file its new settings. Returns whether anything changed.
    pub fn reconfigure(&mut self) -> bool {
        self.resolver.forget_files();
        let mut changed = false;
        for file in self.files() {
            let settings = self.resolver.settings(file.path(self));
            if settings != *file.settings(self) {
                file.set_settings(self).to(settings);
                changed = true;
            }
        }
        changed | self.relist(|_| true)
    }
}
