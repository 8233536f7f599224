//! The store behind [`Db`], and every way to change it.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rowan::{GreenNode, SyntaxKind};
use rustc_hash::FxBuildHasher;
use salsa::{Durability, Setter};

use super::cut::Pieces;
use super::folder::{Folder, Listing};
use super::{Content, Db, Document, Embedding, File, Journal, Selection};
use crate::base::config::{Family, Language, Resolver};
use crate::base::syntax::{Grammar, reparse};
use crate::base::system::{Entry, MAX_FILE_BYTES, System, normalize, too_large};
use crate::base::text::{Source, TextRange, TextSize, decode};

/// How the layers below the languages reach their grammars.
pub type Grammars = fn(Family) -> Option<&'static dyn Grammar>;

/// Each value is made once, and outside the map's lock.
type Registry<Key, Input> = DashMap<Key, Arc<OnceLock<Input>>, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Inputs {
    files: Registry<(PathBuf, Family), File>,
    pub folders: Registry<PathBuf, Folder>,
    pub listings: Registry<(PathBuf, Selection), Listing>,
    /// By real path: the files that are one text.
    twins: DashMap<PathBuf, Vec<File>, FxBuildHasher>,
    /// By real path: the files with texts of their own. The last stands in for the disk's in every other twin.
    opened: DashMap<PathBuf, Vec<File>, FxBuildHasher>,
    /// The languages that an editor or a flag gave, and not the name.
    pub stated_languages: DashMap<File, Language, FxBuildHasher>,
    pub regions: DashMap<File, Vec<File>, FxBuildHasher>,
    pub embeddings: DashMap<File, Arc<Embedding>, FxBuildHasher>,
    journal: Journal,
    on_listing: OnceLock<ListingObserver>,
}

type ListingObserver = Box<dyn Fn(&Path) + Send + Sync>;

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    grammars: Grammars,
    pub(super) inputs: Arc<Inputs>,
    resolver: Arc<Resolver>,
    /// How many messages wait, for a handle that gives way to them.
    waiting: Option<Arc<AtomicUsize>>,
    is_abandoned: Option<Arc<AtomicBool>>,
}

#[salsa::db]
impl salsa::Database for Database {}

fn slot<Key: std::hash::Hash + Eq, Input>(registry: &Registry<Key, Input>, key: Key) -> Arc<OnceLock<Input>> {
    registry.entry(key).or_default().clone()
}

pub(super) fn filled<Key: std::hash::Hash + Eq + Clone, Input: Copy>(
    registry: &Registry<Key, Input>,
) -> Vec<(Key, Input)> {
    registry.iter().filter_map(|slot| Some((slot.key().clone(), *slot.value().get()?))).collect()
}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path, family: Family) -> File {
        let path = normalize(path);
        *slot(&self.inputs.files, (path.clone(), family)).get_or_init(|| {
            let loaded = self.load(&path, family);
            self.create(path, family, loaded)
        })
    }

    fn entries(&self, folder: &Path) -> &[Entry] {
        let entries = || self.system().entries(&normalize(folder)).unwrap_or_default();
        let list = || Folder::builder(entries()).durability(Durability::MEDIUM).new(self);
        slot(&self.inputs.folders, normalize(folder)).get_or_init(list).entries(self)
    }

    fn project_files(&self, root: &Path, selection: Selection) -> &[PathBuf] {
        let root = normalize(root);
        let list = || {
            self.inputs.on_listing.get().inspect(|observer| observer(&root));
            let paths = selection.list(&self.resolver, &root);
            let is_too_large = paths.is_none();
            Listing::builder(paths.unwrap_or_default(), is_too_large).durability(Durability::MEDIUM).new(self)
        };
        slot(&self.inputs.listings, (root.clone(), selection)).get_or_init(list).paths(self)
    }

    fn resolver(&self) -> &Resolver {
        &self.resolver
    }

    fn regions(&self, host: File) -> Vec<File> {
        self.inputs.regions.get(&host).map(|regions| regions.clone()).unwrap_or_default()
    }

    fn embedding(&self, file: File) -> Option<Arc<Embedding>> {
        self.inputs.embeddings.get(&file).map(|embedding| embedding.clone())
    }

    fn journal(&self) -> &Journal {
        &self.inputs.journal
    }

    fn fork(&self) -> Box<dyn Db> {
        Box::new(self.clone())
    }

    fn is_superseded(&self) -> bool {
        self.waiting.as_ref().is_some_and(|waiting| waiting.load(Ordering::Relaxed) > 0)
            || self.is_abandoned.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// What is found at a path.
struct Loaded {
    real_path: PathBuf,
    content: Content,
    text: String,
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
    pub fn new(grammars: Grammars, system: Arc<dyn System>) -> Self {
        Self::observed(grammars, Arc::new(Resolver::new(system)), None)
    }

    pub fn observed(
        grammars: Grammars,
        resolver: Arc<Resolver>,
        observer: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>,
    ) -> Self {
        Self {
            storage: salsa::Storage::new(observer),
            grammars,
            inputs: Arc::default(),
            resolver,
            waiting: None,
            is_abandoned: None,
        }
    }

    /// Another database with the same configuration and the same unsaved texts, in which to try a change out.
    pub fn scratch(&self) -> Self {
        let mut scratch = Self::observed(self.grammars, self.resolver.clone(), None);
        scratch.stop_on(self.is_abandoned.clone());
        for file in self.inputs.opened.iter().flat_map(|opened| opened.clone()).filter(|file| !file.is_binary(self)) {
            scratch.open(file.path(self), file.family(self), file.text(self).into());
        }
        for stated in &self.inputs.stated_languages {
            let twin = scratch.file(stated.key().path(self), stated.key().family(self));
            scratch.set_language(twin, Some(*stated.value()));
        }
        scratch
    }

    /// A handle whose work stops while `waiting` is above zero. Drop it before any change.
    pub fn giving_way_to(&self, waiting: &Arc<AtomicUsize>) -> Self {
        Self { waiting: Some(waiting.clone()), ..self.clone() }
    }

    /// Work on this handle, and on those made from it, stops once the flag is set.
    pub fn stop_on(&mut self, is_abandoned: Option<Arc<AtomicBool>>) {
        self.is_abandoned = is_abandoned;
    }

    /// `observer` hears of each root that is about to be searched for the first time.
    pub fn observe_listings(&self, observer: impl Fn(&Path) + Send + Sync + 'static) {
        _ = self.inputs.on_listing.set(Box::new(observer));
    }

    /// For work on another thread. After a change to it, call [`Self::reconfigure`].
    pub fn shared_resolver(&self) -> Arc<Resolver> {
        self.resolver.clone()
    }

    fn parse(&self, family: Family, text: &str) -> GreenNode {
        let no_tree = || GreenNode::new(SyntaxKind(0), []);
        (self.grammars)(family).map_or_else(no_tree, |grammar| grammar.parse_on_all_cores(self.system(), text))
    }

    /// An unsaved text wins over the disk, by whichever path it was opened.
    fn load(&self, path: &Path, family: Family) -> Loaded {
        let bytes = self.system().read(path);
        let is_missing =
            bytes.as_ref().is_err_and(|it| matches!(it.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory));
        let real_path = if is_missing { path.into() } else { self.system().real_path(path) };
        let opened = self.inputs.opened.get(&real_path).and_then(|opened| opened.last().copied());
        let (content, text) = match (opened, bytes) {
            (Some(opened), _) => (opened.content(self).clone(), opened.text(self).into()),
            (None, Ok(bytes)) => interpret(path, family, bytes),
            (None, Err(_)) if is_missing => (Content::Missing, String::new()),
            (None, Err(error)) => (Content::Refused(error.to_string()), String::new()),
        };
        Loaded { real_path, content, text }
    }

    fn create(&self, path: PathBuf, family: Family, Loaded { real_path, content, text }: Loaded) -> File {
        let owner = Arc::new(OnceLock::new());
        let pieces = Pieces::new(self, (self.grammars)(family), owner.clone(), self.parse(family, &text));
        let language = self.resolver.language(&path).filter(|language| language.family() == family);
        let (settings, root) = (self.resolver.settings(&path), pieces.root.piece);
        let document = Document { source: Source::new(text), pieces: Some(pieces), is_torn: false };
        // Queries read the text of a manifest, and must not be rechecked at each keystroke in a shader.
        let durability = if family == Family::Plain { Durability::MEDIUM } else { Durability::LOW };
        let builder = File::builder(path, real_path.clone(), family, language, settings, content, root, document);
        let file =
            *owner.get_or_init(|| builder.durability(Durability::MEDIUM).document_durability(durability).new(self));
        self.inputs.twins.entry(real_path).or_default().push(file);
        file
    }

    /// Gives a file this text, whatever is on the disk, until it is closed.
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
        let file = match slot.get() {
            Some(&file) => {
                self.set_content(file, content, &text);
                file
            }
            None => {
                let loaded = Loaded { real_path: self.system().real_path(&path), content, text };
                *slot.get_or_init(|| self.create(path, family, loaded))
            }
        };
        self.stand_in(file);
        file
    }

    /// Makes the file open, and its text that of each twin that is not.
    fn stand_in(&mut self, file: File) {
        {
            let mut opened = self.inputs.opened.entry(file.real_path(self).into()).or_default();
            opened.retain(|other| *other != file);
            opened.push(file);
        }
        let followers: Vec<_> = self.twins(file).into_iter().filter(|twin| !self.has_own_text(*twin)).collect();
        for twin in followers {
            let (content, text) = (file.content(self).clone(), file.text(self).to_owned());
            self.set_content(twin, content, &text);
        }
    }

    fn has_own_text(&self, file: File) -> bool {
        self.inputs.opened.get(file.real_path(self)).is_some_and(|opened| opened.contains(&file))
    }

    /// Goes back to the text on the disk.
    pub fn close(&mut self, file: File) {
        self.inputs.opened.remove_if_mut(file.real_path(self), |_, opened| {
            opened.retain(|other| *other != file);
            opened.is_empty()
        });
        self.set_language(file, None);
        self.twins(file).into_iter().for_each(|twin| _ = self.reload(twin));
    }

    pub fn is_open(&self, file: File) -> bool {
        self.inputs.opened.contains_key(file.real_path(self))
    }

    /// The files read so far that have this one's real path, itself included.
    pub fn twins(&self, file: File) -> Vec<File> {
        self.inputs.twins.get(file.real_path(self)).map(|twins| twins.clone()).unwrap_or_default()
    }

    /// Overrules what the file's name says, or with `None` goes back to that.
    pub fn set_language(&mut self, file: File, language: Option<Language>) {
        match language {
            Some(language) => _ = self.inputs.stated_languages.insert(file, language),
            None => _ = self.inputs.stated_languages.remove(&file),
        }
        self.renew_language(file);
    }

    /// Returns whether it had changed.
    pub(super) fn renew_language(&mut self, file: File) -> bool {
        let named = || self.resolver.language(file.path(self)).filter(|named| named.family() == file.family(self));
        let language = self.inputs.stated_languages.get(&file).map(|stated| *stated).or_else(named);
        let is_new = file.language(self) != language;
        if is_new {
            self.journal().note_other_change();
            file.set_language(self).to(language);
        }
        is_new
    }

    /// Reads the file from the disk again, unless it is open. Returns whether it had changed.
    pub fn reload(&mut self, file: File) -> bool {
        if self.has_own_text(file) {
            return false;
        }
        let Loaded { real_path, content, text } = self.load(file.path(self), file.family(self));
        let has_moved = real_path != file.real_path(self);
        if has_moved {
            self.inputs.twins.entry(file.real_path(self).into()).or_default().retain(|twin| *twin != file);
            self.inputs.twins.entry(real_path.clone()).or_default().push(file);
            self.journal().note_other_change();
            file.set_real_path(self).to(real_path);
        }
        self.set_content(file, content, &text) || has_moved
    }

    /// A whole new text becomes the one edit that spans its differences.
    fn set_content(&mut self, file: File, content: Content, new: &str) -> bool {
        let is_new_content = *file.content(self) != content;
        if is_new_content {
            self.journal().note_other_change();
            file.set_content(self).to(content);
        }
        let old = file.text(self);
        if old == new {
            return is_new_content;
        }
        let (range, replacement) = crate::base::text::difference(old, new);
        self.edit_alone(file, range, replacement);
        true
    }

    /// Edits the file and its twins. It is open from then on.
    pub fn edit(&mut self, file: File, range: TextRange, new: &str) {
        self.edit_alone(file, range, new);
        self.stand_in(file);
    }

    fn edit_alone(&mut self, file: File, range: TextRange, new: &str) {
        let grammar = (self.grammars)(file.family(self));
        if grammar.is_none() {
            self.journal().note_other_change();
        }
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
}
