//! The user's own compiler, which runs beside the worker when a file is saved.

use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::Uri;

use super::extensions::InDocument;
use super::protocol::refusal;
use super::session::Session;
use crate::base::db::File;
use crate::base::system::{self, Native};
use crate::ide::compiler::{Invocation, Run};

impl Session {
    pub fn compile(&self, uri: &Uri) {
        let Some(document) = self.document(uri).map(|index| &self.documents[index]) else { return };
        let Some(invocation) = Invocation::of(&self.db, document.file) else { return };
        let (worker, file, version) = (self.worker.clone(), document.file, document.version);
        let started = system::spawn(move || {
            let outcome = invocation.run(&Native);
            worker.post(move |session| match outcome {
                Ok(run) => session.take_run(file, version, run),
                Err(reason) => session.outbox.warn(reason),
            });
        });
        if let Err(error) = started {
            self.outbox.warn(format!("The compiler cannot be started: {error}"));
        }
    }

    /// A run on an older text than the last one's is dropped.
    fn take_run(&mut self, file: File, version: i32, run: Run) {
        let Some(document) = self.documents.iter_mut().find(|document| document.file == file) else { return };
        if document.compiled.as_ref().is_none_or(|(last, _)| *last <= version) {
            document.compiled = Some((version, run));
            self.invalidate(None);
        }
    }

    /// The last run, unless an edit has since moved the lines that it names.
    pub fn current_run(&self, file: File) -> Option<&Run> {
        let document = self.documents.iter().find(|document| document.file == file)?;
        document.compiled.as_ref().filter(|(version, _)| *version == document.version).map(|(_, run)| run)
    }

    pub fn compiler_output(&self, params: InDocument) -> Result<Value> {
        let document = self.document(&params.text_document.uri).map(|index| &self.documents[index]);
        let (_, run) = document.and_then(|document| document.compiled.as_ref()).ok_or_else(|| {
            refusal("No compiler has run on this file. Name one in the setting `compile-on-save`, and save the file.")
        })?;
        Ok(json!({ "text": run.transcript() }))
    }
}
