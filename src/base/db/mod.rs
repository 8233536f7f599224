//! The salsa database: files, their pieces, and the folders around them.
//!
//! A file's tree is cut into pieces, each an input of its own. Queries read pieces and never the whole document, so
//! an edit disturbs only the queries of the piece that it falls in.

mod cut;
mod database;
mod embedding;
mod file;
mod folder;
mod journal;
mod parallel;
mod refresh;
mod shortcut;
mod span;
mod walk;

use std::path::{Path, PathBuf};

pub use database::Database;
pub use embedding::{Embedding, Region};
pub use file::{Content, Document, File, Piece};
pub use folder::Selection;
pub use journal::{Journal, Latest, Since, amended};
pub use parallel::{Superseded, par_map, par_map_at_once};
pub use shortcut::{Observation, Observed, Successor, Survey, functions_to_ask, last_survey};
pub use span::{Location, Locator, Span};
pub use walk::Walk;

use crate::base::config::{Family, Resolver};
use crate::base::system::{Entry, System};

pub type Diagnostic<Place = Span> = crate::base::diagnostic::Diagnostic<Place>;

#[salsa::db]
pub trait Db: salsa::Database {
    /// The file at an absolute path, read on first use. It may not exist: see [`File::content`].
    fn file(&self, path: &Path, family: Family) -> File;

    /// What is directly in a folder, sorted by name. Empty if there is no such folder.
    fn entries(&self, folder: &Path) -> &[Entry];

    /// The selected files at any depth under `root` that are neither ignored nor excluded, sorted.
    fn project_files(&self, root: &Path, selection: Selection) -> &[PathBuf];

    /// The file at `path`, as text with no tree: a manifest, a configuration or host code.
    fn plain_file(&self, path: &Path) -> File {
        self.file(path, Family::Plain)
    }

    /// What is read through these is no input, so a query must use them for nothing but its threads and environment.
    fn resolver(&self) -> &Resolver;

    fn system(&self) -> &dyn System {
        self.resolver().system()
    }

    /// The virtual files inside `host`. Not for queries.
    fn regions(&self, host: File) -> Vec<File>;

    /// `None` unless the file is virtual. Not for queries.
    fn embedding(&self, file: File) -> Option<std::sync::Arc<Embedding>>;

    fn journal(&self) -> &Journal;

    /// Another handle on the same data, for another thread.
    fn fork(&self) -> Box<dyn Db>;

    /// Whether newer input waits, and the work on this handle should give way to it.
    fn is_superseded(&self) -> bool;
}
