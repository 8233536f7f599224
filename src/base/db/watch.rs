//! Notices when something that the database has read changes on the disk.
//!
//! Each folder is watched alone, so that a build's output and `node_modules` cost nothing.

use std::path::{Path, PathBuf};

use notify::{EventKindMask, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::{Database, File, walk};
use crate::base::config::Resolver;

/// The system limits the watches of all of a user's programs together.
const MAX_WATCHED_FOLDERS: usize = 8000;

pub struct Watcher {
    inner: notify::RecommendedWatcher,
    watched: FxHashSet<PathBuf>,
    trees: FxHashSet<PathBuf>,
    followed_inputs: usize,
    /// Folders that were read before they were watched, and may have changed in between.
    unsettled: Vec<PathBuf>,
}

impl Watcher {
    /// `changed` runs on another thread. Hand its paths to [`Self::renew`] and [`Database::refresh`].
    pub fn new(changed: impl Fn(Vec<PathBuf>) + Send + 'static) -> notify::Result<Self> {
        let handler = move |event: notify::Result<notify::Event>| match event {
            // Events were lost. Every path starts with the empty one.
            Ok(event) if event.need_rescan() => changed(vec![PathBuf::new()]),
            Ok(event) => changed(event.paths),
            Err(error) => tracing::warn!("watching files: {error}"),
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let inner = notify::RecommendedWatcher::new(handler, config)?;
        Ok(Self {
            inner,
            watched: FxHashSet::default(),
            trees: FxHashSet::default(),
            followed_inputs: 0,
            unsettled: Vec::new(),
        })
    }

    /// A folder that does not exist yet will appear in the nearest one that does.
    fn watch(&mut self, folder: &Path) {
        let Some(folder) = folder.ancestors().find(|above| self.watched.contains(*above) || above.is_dir()) else {
            return;
        };
        if self.watched.len() < MAX_WATCHED_FOLDERS && self.watched.insert(folder.into()) {
            match self.inner.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => self.unsettled.push(folder.into()),
                Err(error) => tracing::warn!("cannot watch {}: {error}", folder.display()),
            }
        }
    }

    /// The folders to refresh once, because their watch began after they were read.
    pub fn take_unsettled(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.unsettled)
    }

    pub fn watch_tree(&mut self, root: &Path, db: &Database) {
        if self.trees.insert(root.into()) {
            let folders = walk(root, db.resolver()).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
            folders.take(MAX_WATCHED_FOLDERS).for_each(|folder| self.watch(folder.path()));
        }
    }

    /// Starts to watch what has been read since the last call.
    pub fn follow(&mut self, db: &Database) {
        if std::mem::replace(&mut self.followed_inputs, db.input_count()) == db.input_count() {
            return;
        }
        let (folders, roots) = db.listed_folders();
        let mut folders: FxHashSet<_> = folders.into_iter().collect();
        for file in db.files() {
            let root = &file.settings(db).root;
            let mut above = file.path(db).ancestors().skip(1);
            folders.extend(above.next().map(Path::to_owned));
            // A `shaderlens.toml` may appear in any of these.
            folders.extend(above.take_while(|folder| folder.starts_with(root)).map(Path::to_owned));
            folders.insert(root.join(".vscode"));
        }
        folders.iter().for_each(|folder| self.watch(folder));
        roots.iter().for_each(|root| self.watch_tree(root, db));
    }

    /// Watches the folders among `changed` anew: a watch ends with its folder, even if another takes the name.
    pub fn renew(&mut self, db: &Database, changed: &[PathBuf]) {
        for folder in changed {
            if !folder.is_dir() && !self.watched.contains(folder) {
                continue;
            }
            self.watched.retain(|watched| !watched.starts_with(folder));
            self.trees.retain(|root| !root.starts_with(folder) && !folder.starts_with(root));
            self.followed_inputs = 0;
        }
        self.follow(db);
    }
}

impl Database {
    /// Reads again whatever lies at or under `changed`, but for the files that `is_open` in an editor. Returns
    /// whether anything may differ now.
    pub fn refresh(&mut self, changed: &[PathBuf], is_open: impl Fn(File) -> bool) -> bool {
        let changed: FxHashSet<&Path> = changed.iter().map(PathBuf::as_path).collect();
        let is_everything = changed.contains(Path::new(""));
        let is_touched = |path: &Path| is_everything || path.ancestors().any(|above| changed.contains(above));
        let may_configure = is_everything || changed.iter().any(|path| Resolver::reads(path) || path.is_dir());
        let mut differs = may_configure && self.reconfigure();
        for file in self.files() {
            if is_touched(file.path(self)) && !is_open(file) {
                differs |= self.reload(file);
            }
        }
        differs | self.relist(|folder| is_touched(folder) || changed.iter().any(|path| path.starts_with(folder)))
    }
}
