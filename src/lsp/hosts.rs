//! The host files that may name an open shader.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use super::session::Session;
use crate::base::config::Resolver;
use crate::base::db::{Db, File, Location};
use crate::base::system::{Native, System};
use crate::base::text::TextSize;
use crate::host;
use crate::ide::diagnostics::{self, Diagnostic};

/// After a search, the next waits so many times as long as it took, so that a build that makes folders costs little.
const REST_PER_SEARCH: u32 = 10;

fn find_marked(folders: &[PathBuf], resolver: &Resolver) -> Vec<PathBuf> {
    folders.iter().flat_map(|folder| host::find_marked(folder, resolver, &Native)).collect()
}

impl Session {
    /// Reading a project's host code takes long, so it is done beside the worker where there are threads.
    pub fn look_for_hosts(&mut self) {
        if cfg!(target_family = "wasm") {
            return self.set_marked_hosts(&find_marked(&self.folders, self.db.resolver()));
        }
        if self.host_searches.is_none() {
            let started = self.start_searching();
            self.host_searches =
                started.inspect_err(|error| tracing::warn!("cannot look for host structs: {error}")).ok();
        }
        if let Some(searches) = &self.host_searches {
            _ = searches.send(self.folders.clone());
        }
    }

    fn start_searching(&self) -> std::io::Result<Sender<Vec<PathBuf>>> {
        let (searches, wanted) = channel::<Vec<PathBuf>>();
        let (resolver, worker) = (self.db.shared_resolver(), self.worker.clone());
        let search = move || {
            while let Ok(first) = wanted.recv() {
                let (folders, start) = (wanted.try_iter().last().unwrap_or(first), Native.now());
                let found = find_marked(&folders, &resolver);
                worker.post(move |session| session.set_marked_hosts(&found));
                std::thread::sleep((Native.now() - start) * REST_PER_SEARCH);
            }
        };
        std::thread::Builder::new().spawn(search).map(|_| searches)
    }

    fn set_marked_hosts(&mut self, paths: &[PathBuf]) {
        let files: Vec<_> = paths.iter().map(|path| self.db.plain_file(path)).collect();
        if files != self.marked_hosts {
            self.marked_hosts = files;
            self.invalidate(None);
        }
    }

    /// Whether a change at `path` may have brought a marked file that we do not know.
    pub fn may_bring_hosts(&self, path: &Path) -> bool {
        let is_known = self.marked_hosts.iter().any(|host| host.path(&self.db) == path);
        path.as_os_str().is_empty() || self.db.system().has_entries(path) || !is_known && host::is_marked(&Native, path)
    }

    /// An open one may have a mark that is not saved yet.
    fn hosts(&self, db: &dyn Db) -> Vec<File> {
        let open = self.documents.iter().map(|document| document.file.path(db)).filter(|path| host::is_source(path));
        let mut hosts = self.marked_hosts.clone();
        hosts.extend(open.map(|path| db.plain_file(path)).filter(|open| !self.marked_hosts.contains(open)));
        hosts
    }

    pub fn host_diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        diagnostics::sift(db, host::live(db, as_host(db, file), &self.hosts(db)))
    }

    pub fn counterparts(&self, file: File, offset: TextSize) -> Vec<Location> {
        host::counterparts(&self.db, as_host(&self.db, file), offset, &self.hosts(&self.db))
    }
}

/// A header that shaders include too is open as a shader.
fn as_host(db: &dyn Db, file: File) -> File {
    if host::is_source(file.path(db)) { db.plain_file(file.path(db)) } else { file }
}
