//! The server's state. Each of the other modules adds the methods for one kind of message.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::{Diagnostic, SemanticTokens, Uri};

use super::capabilities::Capabilities;
use super::outbox::{Outbox, Progress};
use super::worker::Worker;
use crate::base::config::Language;
use crate::base::db::{Database, File};
use crate::base::system::{Watched, lock};
use crate::embed::Finder;
use crate::ide::compiler::Run;
use crate::ide::search::Workspace;
use crate::languages::registry;

pub struct Session {
    pub db: Database,
    pub capabilities: Capabilities,
    pub outbox: Outbox,
    pub worker: Worker<Self>,
    /// The one that was changed last comes first.
    pub documents: Vec<Document>,
    pub folders: Vec<PathBuf>,
    /// The host files in the workspace that name a shader.
    pub marked_hosts: Vec<File>,
    /// Takes the folders in which to look for them again.
    pub host_searches: Option<Sender<Vec<PathBuf>>>,
    pub publisher: Publisher,
    pub indexing: Arc<Mutex<Option<Progress>>>,
}

pub struct Document {
    pub uri: Uri,
    pub file: File,
    /// The language that the editor gave it.
    pub told_language: Option<Language>,
    /// How many of the editor's buffers have this URI. With several, we cannot tell which one a message is about.
    pub buffers: usize,
    pub is_ambiguous: bool,
    pub version: i32,
    /// The client's text starts with a byte order mark. Ours has spaces of the same width, so that positions agree.
    pub has_mark: bool,
    /// What the client was last told, and for which version.
    pub diagnostics: Option<(i32, Vec<Diagnostic>)>,
    /// Whether anything has changed since then.
    pub is_stale: bool,
    pub tokens: SemanticTokens,
    pub finder: Finder,
    /// What the user's compiler last made of it, and of which version.
    pub compiled: Option<(i32, Run)>,
}

#[derive(Default)]
pub struct Publisher {
    /// The mistakes that were pushed for each `shaderlens.toml` that is not open.
    pub configurations: FxHashMap<File, Vec<Diagnostic>>,
    pub are_configurations_stale: bool,
    pub is_refresh_due: bool,
    /// The document that was typed in since the others were last refreshed.
    pub edited: Option<File>,
}

impl Session {
    pub fn new(outbox: Outbox, worker: Worker<Self>) -> Self {
        Self {
            db: Database::new(registry::grammar, Arc::new(watch_disk(worker.clone()))),
            capabilities: Capabilities::default(),
            outbox,
            worker,
            documents: Vec::new(),
            folders: Vec::new(),
            marked_hosts: Vec::new(),
            host_searches: None,
            publisher: Publisher::default(),
            indexing: Arc::default(),
        }
    }

    /// Runs a request, which stops between two files or bodies once it `is_abandoned`.
    pub fn until<R>(&mut self, is_abandoned: Arc<AtomicBool>, request: impl FnOnce(&mut Self) -> R) -> R {
        self.db.stop_on(Some(is_abandoned));
        let outcome = catch_unwind(AssertUnwindSafe(|| request(self)));
        self.db.stop_on(None);
        outcome.unwrap_or_else(|cause| resume_unwind(cause))
    }

    pub fn workspace(&self) -> Workspace {
        Workspace { folders: self.folders.clone(), open: self.documents.iter().map(|document| document.file).collect() }
    }
}

/// Not every client offers to watch files, so the server always does.
fn watch_disk(worker: Worker<Session>) -> Watched {
    // Gathered, so that a checkout of many files is one refresh.
    let gathered = Arc::new(Mutex::new(Vec::new()));
    Watched::new(move |paths| {
        let mut changed = lock(&gathered);
        if changed.is_empty() {
            let gathered = gathered.clone();
            worker.post(move |session| {
                let paths = std::mem::take(&mut *lock(&gathered));
                session.refresh(&paths);
            });
        }
        changed.extend(paths);
    })
}
