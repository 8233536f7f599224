//! The host files whose comments may name an open shader.

use std::path::PathBuf;

use super::session::Session;
use crate::base::config::Family;
use crate::base::db::{Db, File};
use crate::host;
use crate::ide::diagnostics::{self, Diagnostic};

impl Session {
    /// Reading a project's host code takes long, so it is done once, and beside the worker.
    pub fn look_for_hosts(&self) {
        let (folders, resolver, worker) = (self.folders.clone(), self.db.resolver().clone(), self.worker.clone());
        let search = move || {
            let found: Vec<_> = folders.iter().flat_map(|folder| host::find_marked(folder, &resolver)).collect();
            if !found.is_empty() {
                worker.post(move |session| {
                    session.add_hosts(&found);
                    session.invalidate(None);
                });
            }
        };
        if let Err(error) = std::thread::Builder::new().spawn(search) {
            tracing::warn!("cannot look for host structs: {error}");
        }
    }

    /// Returns whether any was new.
    pub fn add_hosts<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> bool {
        let known = self.hosts.len();
        for path in paths.into_iter().filter(|path| host::is_source(path)) {
            let file = self.db.file(path, Family::Plain);
            if !self.hosts.contains(&file) {
                self.hosts.push(file);
            }
        }
        self.hosts.len() > known
    }

    pub fn host_diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        diagnostics::sift(db, host::live(db, file, &self.hosts))
    }
}
