//! The server's state, and what changes it besides typing: settings, folders and the disk.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::request::{InlayHintRefreshRequest, SemanticTokensRefresh};
use tower_lsp_server::ls_types::*;

use super::capabilities::Capabilities;
use super::convert::path_of;
use super::diagnostics::Publisher;
use super::documents::Document;
use super::outbox::{Outbox, Progress};
use super::worker::Worker;
use crate::base::config::Options;
use crate::base::db::{Database, File, Watcher};
use crate::ide::search::Workspace;
use crate::languages::registry;

pub struct Session {
    pub db: Database,
    pub capabilities: Capabilities,
    pub outbox: Outbox,
    pub worker: Worker,
    /// The one that was changed last comes first.
    pub documents: Vec<Document>,
    pub folders: Vec<PathBuf>,
    /// Host files that name a shader, or have been open and so may come to.
    pub hosts: Vec<File>,
    pub publisher: Publisher,
    watcher: Option<Watcher>,
    /// Gathered, so that a checkout of many files is one refresh.
    changed_on_disk: Arc<Mutex<Vec<PathBuf>>>,
    indexing: Arc<Mutex<Option<Progress>>>,
}

impl Session {
    pub fn new(outbox: Outbox, worker: Worker) -> Self {
        Self {
            db: Database::new(registry::grammar),
            capabilities: Capabilities::default(),
            outbox,
            worker,
            documents: Vec::new(),
            folders: Vec::new(),
            hosts: Vec::new(),
            publisher: Publisher::default(),
            watcher: None,
            changed_on_disk: Arc::default(),
            indexing: Arc::default(),
        }
    }

    pub fn initialize(&mut self, params: InitializeParams) -> Result<InitializeResult> {
        self.capabilities = Capabilities::new(&params.capabilities);
        #[expect(deprecated, reason = "a client without workspace folders sends only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.map(|folders| folders.into_iter().map(|folder| folder.uri).collect());
        self.folders = folders.unwrap_or(Vec::from_iter(root)).iter().filter_map(path_of).collect();
        self.db.resolver().set_folders(self.folders.clone());
        if let Some(options) = params.initialization_options {
            self.set_options(options.get("shaderlens").unwrap_or(&options).clone());
        }
        self.watch_disk();
        self.look_for_hosts();
        if self.capabilities.progress {
            let (outbox, indexing) = (self.outbox.clone(), self.indexing.clone());
            self.db.observe_listings(move |root| {
                let title = format!("Indexing {}", root.file_name().unwrap_or_default().display());
                indexing.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| outbox.progress(title));
            });
        }
        let info = ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: self.capabilities.offer(), server_info: Some(info), ..Default::default() })
    }

    /// Not every client offers to watch files, so the server always does.
    fn watch_disk(&mut self) {
        let (worker, changed) = (self.worker.clone(), self.changed_on_disk.clone());
        let take_changes = |session: &mut Self| {
            let paths = std::mem::take(&mut *session.changed_on_disk.lock().unwrap_or_else(PoisonError::into_inner));
            session.refresh(&paths);
        };
        let watcher = Watcher::new(move |paths| {
            let mut changed = changed.lock().unwrap_or_else(PoisonError::into_inner);
            if changed.is_empty() {
                worker.post(take_changes);
            }
            changed.extend(paths);
        });
        self.watcher = watcher.inspect_err(|error| tracing::warn!("cannot watch files: {error}")).ok();
    }

    fn refresh(&mut self, paths: &[PathBuf]) {
        self.watcher.iter_mut().for_each(|watcher| watcher.renew(&self.db, paths));
        self.read_again(paths);
    }

    fn read_again(&mut self, paths: &[PathBuf]) {
        let has_new_host = self.add_hosts(paths.iter().filter(|path| crate::host::is_marked(path)));
        let is_open = |file| self.documents.iter().any(|document| document.file == file);
        if self.db.refresh(paths, is_open) || has_new_host {
            self.changed_everything();
        }
    }

    pub fn did_change_watched_files(&mut self, params: DidChangeWatchedFilesParams) {
        self.refresh(&params.changes.iter().filter_map(|change| path_of(&change.uri)).collect::<Vec<_>>());
    }

    pub fn did_save(&mut self, params: DidSaveTextDocumentParams) {
        self.refresh(path_of(&params.text_document.uri).as_slice());
    }

    pub fn did_change_configuration(&mut self, mut params: DidChangeConfigurationParams) {
        if let Some(options) = params.settings.get_mut("shaderlens") {
            self.set_options(options.take());
            self.db.reconfigure();
            self.changed_everything();
        }
    }

    fn set_options(&mut self, mut options: Value) {
        remove_unset(&mut options);
        match serde_json::from_value::<Option<Options>>(options) {
            Ok(options) => self.db.resolver().set_top_layer(options.unwrap_or_default()),
            Err(error) => self.outbox.warn(format!("The settings for shaderlens are not applied: {error}")),
        }
    }

    pub fn did_change_workspace_folders(&mut self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[WorkspaceFolder]| folders.iter().filter_map(|it| path_of(&it.uri)).collect::<Vec<_>>();
        let removed = paths(&params.event.removed);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(paths(&params.event.added));
        self.db.resolver().set_folders(self.folders.clone());
        self.look_for_hosts();
        self.db.reconfigure();
        self.changed_everything();
    }

    /// After a change that the client did not type, and so will not ask about by itself.
    fn changed_everything(&mut self) {
        self.invalidate(None);
        if self.capabilities.refreshes_hints {
            self.outbox.refresh::<InlayHintRefreshRequest>();
        }
        if self.capabilities.refreshes_tokens {
            self.outbox.refresh::<SemanticTokensRefresh>();
        }
    }

    /// Runs whenever no message waits.
    pub fn catch_up(&mut self) {
        self.publish();
        self.indexing.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(watcher) = &mut self.watcher else { return };
        watcher.follow(&self.db);
        let unsettled = watcher.take_unsettled();
        if !unsettled.is_empty() {
            self.worker.post(move |session| session.read_again(&unsettled));
        }
    }

    pub fn workspace(&self) -> Workspace {
        Workspace { folders: self.folders.clone(), open: self.documents.iter().map(|document| document.file).collect() }
    }
}

/// Editors send `null` for a setting that the user has not given, and Lua cannot tell an empty table from an empty list.
fn remove_unset(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            remove_unset(field);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(remove_unset),
        _ => {}
    }
    if value.as_object().is_some_and(|it| it.is_empty()) || value.as_array().is_some_and(Vec::is_empty) {
        *value = Value::Null;
    }
}
