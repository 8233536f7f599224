//! Diagnostics, pushed or pulled.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::notification::PublishDiagnostics;
use tower_lsp_server::ls_types::request::WorkspaceDiagnosticRefresh;
use tower_lsp_server::ls_types::*;

use super::protocol;
use super::session::Session;
use crate::base::config::FILE_NAME;
use crate::base::db::{Db, File, Superseded};
use crate::base::diagnostic::Severity;
use crate::ide::diagnostics;
use crate::ide::listing::Listings;

impl Session {
    /// Any document may depend on what changed. A client that pulls will ask about the one it `edited` by itself.
    pub fn invalidate(&mut self, edited: Option<File>) {
        let is_pulled = self.capabilities.pulls_diagnostics;
        self.publisher.are_configurations_stale |= edited.is_none() || self.documents[0].diagnostics.is_none();
        for document in &mut self.documents {
            document.is_stale = !is_pulled || Some(document.file) != edited;
        }
    }

    pub fn shown_diagnostics(&self, db: &dyn Db, file: File) -> Vec<diagnostics::Diagnostic> {
        let mut diagnostics = diagnostics::brought_home(db, file, diagnostics::check(db, file));
        diagnostics.extend(self.host_diagnostics(db, file));
        if let Some(run) = self.current_run(file) {
            run.join(db, file, &mut diagnostics);
        }
        diagnostics
    }

    pub fn to_protocol(&self, listings: &Listings<'_>, diagnostic: &diagnostics::Diagnostic) -> Diagnostic {
        let range = |place| {
            let (start, end) = listings.positions(place, self.capabilities.encoding());
            Range::new(protocol::position(start), protocol::position(end))
        };
        let related = diagnostic.related.iter().filter_map(|(place, message)| {
            let location = Location::new(self.uri(place.file)?, range(*place));
            Some(DiagnosticRelatedInformation { location, message: message.clone() })
        });
        let number = diagnostic.compiler_code.map(|code| format!(" [{code}]")).unwrap_or_default();
        let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let is_faded = diagnostic.rule.severity == Severity::Hint && self.capabilities.diagnostic_tags;
        Diagnostic {
            range: range(diagnostic.place),
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(diagnostic.rule.code.into())),
            source: Some("shaderlens".into()),
            message: format!("{}{number}{help}", diagnostic.message),
            related_information: (self.capabilities.related_information && !diagnostic.related.is_empty())
                .then(|| related.collect()),
            tags: is_faded.then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }

    pub fn diagnostics_of(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let listings = Listings::new(db);
        self.shown_diagnostics(db, file).iter().map(|diagnostic| self.to_protocol(&listings, diagnostic)).collect()
    }

    pub fn diagnostic(&mut self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let uri = &params.text_document.uri;
        let items = self.file(uri).map(|file| self.diagnostics_of(&self.db, file)).unwrap_or_default();
        if let Some(index) = self.document(uri).filter(|_| self.capabilities.pulls_diagnostics) {
            let document = &mut self.documents[index];
            (document.diagnostics, document.is_stale) = (Some((document.version, items.clone())), false);
        }
        let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
        let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    /// Brings the client up to date, until a newer message arrives.
    pub fn publish(&mut self) {
        let is_pulled = self.capabilities.pulls_diagnostics;
        for index in 0..self.documents.len() {
            let document = &self.documents[index];
            if !document.is_stale || is_pulled && document.diagnostics.is_none() {
                continue;
            }
            let db = self.db.giving_way_to(&self.worker.waiting);
            let check = || if document.is_ambiguous { Vec::new() } else { self.diagnostics_of(&db, document.file) };
            let items = match catch_unwind(AssertUnwindSafe(check)) {
                Ok(items) => items,
                Err(cause) if cause.is::<Superseded>() => return,
                Err(_) => Vec::new(),
            };
            let document = &mut self.documents[index];
            let told = document.diagnostics.replace((document.version, items.clone()));
            document.is_stale = false;
            if is_pulled {
                self.publisher.is_refresh_due |= told.is_some_and(|(_, told)| told != items);
            } else if told != document.diagnostics {
                let params = PublishDiagnosticsParams::new(document.uri.clone(), items, Some(document.version));
                self.outbox.notify::<PublishDiagnostics>(params);
            }
        }
        if std::mem::take(&mut self.publisher.is_refresh_due) {
            self.outbox.refresh::<WorkspaceDiagnosticRefresh>();
        }
        if std::mem::take(&mut self.publisher.are_configurations_stale) {
            self.publish_configurations();
        }
    }

    /// A mistake in the configuration affects every shader, so it is shown even if nobody has opened that file.
    fn publish_configurations(&mut self) {
        let in_force = self.documents.iter().map(|open| open.file.settings(&self.db).root.join(FILE_NAME));
        let mut files: Vec<_> = in_force.map(|path| self.db.plain_file(&path)).collect();
        files.extend(self.publisher.configurations.keys());
        for file in files {
            let is_open = self.documents.iter().any(|document| document.file == file);
            let items = if is_open { Vec::new() } else { self.diagnostics_of(&self.db, file) };
            let told = self.publisher.configurations.insert(file, items.clone()).unwrap_or_default();
            // Pushing nothing for an open file would wipe what was just pushed for it.
            if let Some(uri) =
                self.uri(file).filter(|_| told != items && (!is_open || self.capabilities.pulls_diagnostics))
            {
                self.outbox.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, items, None));
            }
        }
    }

    pub fn withdraw(&self, uri: Uri) {
        if !self.capabilities.pulls_diagnostics {
            self.outbox.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        }
    }
}
