//! A system with files in memory, one core, no clock and no other programs.

use std::collections::BTreeMap;
use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use super::{Entry, Filter, Kind, MAX_FILE_BYTES, System, is_a_folder, lock, too_large};

/// A folder exists as long as it holds a file.
#[derive(Default)]
pub struct InMemory {
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
}

impl InMemory {
    pub fn write(&self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        lock(&self.files).insert(path.into(), bytes.into());
    }
}

impl System for InMemory {
    fn kind(&self, path: &Path) -> Option<Kind> {
        let files = lock(&self.files);
        let (first, _) = files.range(path.to_owned()..).next().filter(|(first, _)| first.starts_with(path))?;
        Some(if first == path { Kind::File } else { Kind::Folder })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        if self.kind(path) == Some(Kind::Folder) {
            return Err(is_a_folder());
        }
        match lock(&self.files).get(path) {
            Some(bytes) if bytes.len() > MAX_FILE_BYTES => Err(too_large()),
            Some(bytes) => Ok(bytes.clone()),
            None => Err(ErrorKind::NotFound.into()),
        }
    }

    fn entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        let files = lock(&self.files);
        let inside = files.range(folder.to_owned()..).map_while(|(path, _)| path.strip_prefix(folder).ok());
        let entry = |inner: &Path| {
            let mut parts = inner.iter();
            let name = parts.next()?.to_str()?.to_owned();
            Some(Entry { name, kind: if parts.next().is_some() { Kind::Folder } else { Kind::File }, is_link: false })
        };
        let mut entries: Vec<_> = inside.filter_map(entry).collect();
        entries.dedup();
        if entries.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        path.into()
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.read(path).map(|_| self.write(path, bytes))
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if self.kind(path).is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.write(path, bytes);
        Ok(())
    }

    fn home_folder(&self) -> Option<PathBuf> {
        None
    }

    fn folder_variable(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn filter(&self, _: &Filter<'_>, _: &str) -> Result<String> {
        Err(Error::from(ErrorKind::NotFound))
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn has_idle_core(&self) -> bool {
        false
    }

    fn share(&self, _: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}
