//! What changes the session besides typing: settings, folders and the disk.

use std::path::PathBuf;

use serde_json::Value;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request::{InlayHintRefreshRequest, SemanticTokensRefresh};
use tower_lsp_server::ls_types::*;

use super::capabilities::Capabilities;
use super::protocol::path_of;
use super::session::Session;
use crate::base::config::Options;
use crate::base::db::Db;
use crate::base::system::lock;
use crate::languages::registry;

/// Tells the client that the answers to our own requests may differ now.
enum RefreshViews {}

impl Notification for RefreshViews {
    type Params = ();
    const METHOD: &str = "shaderlens/refresh";
}

impl Session {
    pub fn initialize(&mut self, params: InitializeParams) -> Result<InitializeResult> {
        self.capabilities = Capabilities::new(&params.capabilities);
        #[expect(deprecated, reason = "a client without workspace folders sends only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.map(|folders| folders.into_iter().map(|folder| folder.uri).collect());
        self.folders = folders
            .filter(|folders: &Vec<_>| !folders.is_empty())
            .unwrap_or(Vec::from_iter(root))
            .iter()
            .filter_map(path_of)
            .collect();
        self.db.resolver().set_folders(self.folders.clone());
        if let Some(options) = params.initialization_options {
            self.set_options(options.get("shaderlens").unwrap_or(&options).clone());
        }
        params.process_id.into_iter().for_each(super::lifetime::end_with);
        self.look_for_hosts();
        if self.capabilities.progress {
            let (outbox, indexing) = (self.outbox.clone(), self.indexing.clone());
            self.db.observe_listings(move |root| {
                let title = format!("Indexing {}", root.file_name().unwrap_or_default().display());
                lock(&indexing).get_or_insert_with(|| outbox.progress(title));
            });
        }
        let info = ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: self.capabilities.offer(), server_info: Some(info), ..Default::default() })
    }

    /// The empty path stands for everything.
    pub fn refresh(&mut self, paths: &[PathBuf]) {
        let refreshed = self.db.refresh(paths);
        if refreshed.is_reconfigured || paths.iter().any(|path| self.may_bring_hosts(path)) {
            self.look_for_hosts();
        }
        let has_new_language = (refreshed.is_reconfigured || refreshed.has_changed) && self.renew_languages();
        if refreshed.has_changed || has_new_language {
            self.changed_everything();
        }
    }

    fn reconfigure(&mut self) {
        self.db.reconfigure();
        self.renew_languages();
        self.look_for_hosts();
        self.changed_everything();
    }

    pub fn did_change_watched_files(&mut self, params: DidChangeWatchedFilesParams) {
        self.refresh(&params.changes.iter().filter_map(|change| path_of(&change.uri)).collect::<Vec<_>>());
    }

    pub fn did_save(&mut self, params: DidSaveTextDocumentParams) {
        self.refresh(path_of(&params.text_document.uri).as_slice());
        self.compile(&params.text_document.uri);
    }

    pub fn did_change_configuration(&mut self, mut params: DidChangeConfigurationParams) {
        if let Some(options) = params.settings.get_mut("shaderlens") {
            self.set_options(options.take());
            self.reconfigure();
        } else {
            self.ask_for_settings();
        }
    }

    /// Some clients give their settings only when they are asked.
    pub fn ask_for_settings(&self) {
        if !self.capabilities.gives_settings {
            return;
        }
        let worker = self.worker.clone();
        self.outbox.settings("shaderlens", move |mut options| {
            remove_unset(&mut options);
            // A client without such settings must not wipe those of `initialize`.
            if !options.is_null() {
                worker.post(|session| {
                    session.set_options(options);
                    session.reconfigure();
                });
            }
        });
    }

    fn set_options(&mut self, mut options: Value) {
        remove_unset(&mut options);
        match serde_json::from_value::<Option<Options>>(options) {
            Ok(options) => self.db.resolver().set_top_layer(options.unwrap_or_default(), None),
            Err(error) => self.outbox.warn(format!("The settings for shaderlens are not applied: {error}")),
        }
    }

    pub fn did_change_workspace_folders(&mut self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[WorkspaceFolder]| folders.iter().filter_map(|it| path_of(&it.uri)).collect::<Vec<_>>();
        let removed = paths(&params.event.removed);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(paths(&params.event.added));
        self.db.resolver().set_folders(self.folders.clone());
        self.reconfigure();
    }

    /// After a change that the client did not type, and so will not ask about by itself.
    pub fn changed_everything(&mut self) {
        self.invalidate(None);
        self.ask_to_refresh();
    }

    fn ask_to_refresh(&self) {
        if self.capabilities.refreshes_views {
            self.outbox.notify::<RefreshViews>(());
        }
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
        // The client asks again by itself only about the document that was typed in.
        let can_refresh = self.capabilities.refreshes_hints || self.capabilities.refreshes_tokens;
        if let Some(edited) = self.publisher.edited.take().filter(|_| can_refresh) {
            let others = self.documents.iter().map(|document| document.file).filter(|file| *file != edited);
            let linked = others.flat_map(|file| registry::linked_files(&self.db, file)).collect();
            if registry::reachable(&self.db, linked).contains(&edited) {
                self.ask_to_refresh();
            }
        }
        lock(&self.indexing).take();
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
