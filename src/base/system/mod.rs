//! The disk, the clock, other programs and threads, behind one trait. Nothing else touches `std::fs`.

#[cfg(target_family = "wasm")]
mod hosted;
mod memory;
#[cfg(not(target_family = "wasm"))]
mod native;
mod paths;
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
mod watched;

use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(target_family = "wasm")]
pub use hosted::{Native, Watched, ask, current_dir, spawn, stderr, stdin, stdout, temp_dir};
pub use memory::InMemory;
#[cfg(not(target_family = "wasm"))]
pub use native::{Native, current_dir, spawn, stderr, stdin, stdout, temp_dir};
pub use paths::{normalize, plain_windows_path};
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
pub use watched::Watched;

use super::text::decode;

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Enough for input at every documented limit, in an optimised build.
pub const MIN_STACK_BYTES: usize = 64 << 20;

/// A limit on recursion. In WebAssembly, input at the limit must fit the 500 kB that a browser's worker has for calls.
pub const fn depth_limit(native: u32, in_webassembly: u32) -> u32 {
    if cfg!(target_family = "wasm") { in_webassembly } else { native }
}

/// What a path leads to, through any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    File,
    Folder,
    /// A device, a pipe, or a link to nothing.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub is_link: bool,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }
}

/// A program that turns one text into another.
pub struct Filter<'a> {
    /// A path, or a name to look up on `PATH`.
    pub program: &'a Path,
    pub arguments: Vec<std::ffi::OsString>,
    /// Its messages count as output, whatever its exit status, and the files that it writes are thrown away.
    pub is_compiler: bool,
    /// It is killed after this long.
    pub time_limit: Duration,
}

/// Paths are absolute.
pub trait System: Send + Sync {
    /// `None` if nothing is there.
    fn kind(&self, path: &Path) -> Option<Kind>;

    /// Refuses all but a regular file of at most [`MAX_FILE_BYTES`]: reading a device or a pipe may never end.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// Sorted by name.
    fn entries(&self, folder: &Path) -> Result<Vec<Entry>>;

    /// The path without links. Where nothing exists, the path as it is.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// Gives a file new content, all of it or none. Its permissions stay, and a link stays a link.
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    /// Fails with [`ErrorKind::AlreadyExists`] if anything is there.
    fn create(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    fn home_folder(&self) -> Option<PathBuf>;

    /// An environment variable that names a folder.
    fn folder_variable(&self, name: &str) -> Option<PathBuf>;

    /// Fails with [`ErrorKind::NotFound`] if the program is not installed, and [`ErrorKind::TimedOut`] if it is killed.
    fn filter(&self, filter: &Filter<'_>, input: &str) -> Result<String>;

    /// The time since some moment in the past.
    fn now(&self) -> Duration;

    fn has_idle_core(&self) -> bool;

    /// Runs `work` on this thread and on up to `helpers` idle cores at once, and waits for all. A panic is passed on.
    fn share(&self, helpers: usize, work: &(dyn Fn() + Sync));
}

impl dyn System + '_ {
    pub fn read_text(&self, path: &Path) -> Result<String> {
        Ok(decode(&self.read(path)?))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    /// Whether it is a folder with anything in it. A new and empty one is watched from here on, like any that is listed.
    pub fn has_entries(&self, path: &Path) -> bool {
        self.is_folder(path) && self.entries(path).is_ok_and(|entries| !entries.is_empty())
    }

    /// Maps `items` in order, on every idle core. Each thread first makes its own `state`.
    pub fn map<T: Sync, S, R: Send>(
        &self,
        items: &[T],
        state: impl Fn() -> S + Sync,
        work: impl Fn(&S, &T) -> R + Sync,
    ) -> Vec<R> {
        use std::sync::atomic::{AtomicUsize, Ordering};
        // Neighbours mostly read the same memory, so a thread takes a run of them.
        let run = (items.len() / 128).clamp(1, 32);
        let (next, done) = (AtomicUsize::new(0), std::sync::Mutex::new(Vec::with_capacity(items.len())));
        self.share(items.len().saturating_sub(1), &|| {
            let state = state();
            let starts = std::iter::repeat_with(|| next.fetch_add(run, Ordering::Relaxed));
            let indices = starts.flat_map(|start| start..start + run);
            let own: Vec<_> = indices.map_while(|index| Some((index, work(&state, items.get(index)?)))).collect();
            lock(&done).extend(own);
        });
        let mut results = std::mem::take(&mut *lock(&done));
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// A panic ends only its own job, so a poisoned lock is still good.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub fn too_large() -> Error {
    Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

fn is_a_folder() -> Error {
    Error::new(ErrorKind::IsADirectory, "it is a folder")
}

fn is_no_regular_file() -> Error {
    Error::other("it is a device or a pipe, not a regular file")
}
