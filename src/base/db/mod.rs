//! The salsa database: files, their pieces, and the folders around them.
//!
//! A file's tree is cut into pieces, each an input of its own. Queries read pieces and never the whole document, so
//! an edit disturbs only the queries of the piece that it falls in.

mod cut;
mod database;
mod file;
mod folder;
mod parallel;
mod span;
mod watch;

use std::path::{Path, PathBuf};

pub use database::Database;
pub use file::{Content, Document, File, Piece};
pub use folder::{Entry, normalize, walk};
pub use parallel::{STACK_BYTES, Superseded, map_on_all_cores, par_map};
pub use span::{Location, Locator, Span};
pub use watch::Watcher;

use crate::base::config::Family;

pub type Diagnostic<Place = Span> = crate::base::diagnostic::Diagnostic<Place>;

#[salsa::db]
pub trait Db: salsa::Database {
    /// The file at an absolute path, read on first use. It may not exist: see [`File::content`].
    fn file(&self, path: &Path, family: Family) -> File;

    /// What is directly in a folder, sorted by name. Empty if there is no such folder.
    fn entries(&self, folder: &Path) -> &[Entry];

    /// The family's source files at any depth under `root` that are neither ignored nor excluded, sorted.
    /// [`Family::Plain`] lists the manifests: `wesl.toml`, `Cargo.toml` and `package.json`.
    fn project_files(&self, root: &Path, family: Family) -> &[PathBuf];

    /// Another handle on the same data, for another thread.
    fn fork(&self) -> Box<dyn Db>;

    /// Whether newer input waits, and the work on this handle should give way to it.
    fn is_superseded(&self) -> bool;
}
