//! Routes each message to the session's method of the same name.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::request::{GotoImplementationParams, GotoImplementationResponse};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};

use super::extensions::{DisassembleParams, EmitParams, ExpandParams, InDocument, LayoutParams};
use super::input::REFUSE_METHOD;
use super::outbox::Outbox;
use super::session::Session;
use super::worker::Worker;

pub struct Service {
    worker: Worker<Session>,
    was_shut_down: Arc<AtomicBool>,
}

pub fn build(was_shut_down: Arc<AtomicBool>) -> std::io::Result<(LspService<Service>, ClientSocket)> {
    // The library gives out the client only in a callback that cannot fail, and starting a thread can.
    let (hand_over, outbox) = std::sync::mpsc::channel();
    let make = move |worker| Session::new(outbox.recv().expect("the service is built next"), worker);
    let worker = Worker::start(make, Session::catch_up)?;
    let service = |client| {
        _ = hand_over.send(Outbox::new(client));
        Service { worker, was_shut_down }
    };
    let builder = LspService::build(service)
        .custom_method(REFUSE_METHOD, Service::refuse)
        .custom_method("shaderlens/layout", Service::layout)
        .custom_method("shaderlens/bindings", Service::bindings)
        .custom_method("shaderlens/emit", Service::emit)
        .custom_method("shaderlens/compilation", Service::compilation)
        .custom_method("shaderlens/compilerOutput", Service::compiler_output)
        .custom_method("shaderlens/expand", Service::expand)
        .custom_method("shaderlens/variants", Service::variants)
        .custom_method("shaderlens/disassemble", Service::disassemble);
    Ok(builder.finish())
}

macro_rules! notifications {
    ($($method:ident($params:ty);)*) => {$(
        async fn $method(&self, params: $params) {
            self.worker.post(|session| session.$method(params));
        }
    )*};
}

/// Requests that are refused with a reason, or never.
macro_rules! requests {
    ($($method:ident($params:ty) -> $result:ty;)*) => {$(
        async fn $method(&self, params: $params) -> Result<$result> {
            self.worker.ask(|session, is_abandoned| session.until(is_abandoned, |session| session.$method(params))).await
        }
    )*};
}

/// Requests whose answer is `null` where there is nothing to say.
macro_rules! lookups {
    ($($method:ident($params:ty) -> $result:ty;)*) => {$(
        async fn $method(&self, params: $params) -> Result<Option<$result>> {
            self.worker.ask(|session, is_abandoned| session.until(is_abandoned, |session| Ok(session.$method(params)))).await
        }
    )*};
}

impl Service {
    async fn refuse(&self, error: Error) -> Result<()> {
        Err(error)
    }

    requests! {
        layout(LayoutParams) -> LSPAny;
        bindings(InDocument) -> LSPAny;
        emit(EmitParams) -> LSPAny;
        compilation(InDocument) -> LSPAny;
        compiler_output(InDocument) -> LSPAny;
        expand(ExpandParams) -> LSPAny;
        variants(InDocument) -> LSPAny;
        disassemble(DisassembleParams) -> LSPAny;
    }
}

impl LanguageServer for Service {
    async fn shutdown(&self) -> Result<()> {
        self.was_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn initialized(&self, _: InitializedParams) {
        self.worker.post(|session| session.ask_for_settings());
    }

    notifications! {
        did_open(DidOpenTextDocumentParams);
        did_change(DidChangeTextDocumentParams);
        did_save(DidSaveTextDocumentParams);
        did_close(DidCloseTextDocumentParams);
        did_change_configuration(DidChangeConfigurationParams);
        did_change_workspace_folders(DidChangeWorkspaceFoldersParams);
        did_change_watched_files(DidChangeWatchedFilesParams);
    }

    requests! {
        initialize(InitializeParams) -> InitializeResult;
        diagnostic(DocumentDiagnosticParams) -> DocumentDiagnosticReportResult;
        code_action_resolve(CodeAction) -> CodeAction;
        prepare_rename(TextDocumentPositionParams) -> Option<PrepareRenameResponse>;
        rename(RenameParams) -> Option<WorkspaceEdit>;
        formatting(DocumentFormattingParams) -> Option<Vec<TextEdit>>;
    }

    lookups! {
        hover(HoverParams) -> Hover;
        completion(CompletionParams) -> CompletionResponse;
        signature_help(SignatureHelpParams) -> SignatureHelp;
        code_action(CodeActionParams) -> CodeActionResponse;
        goto_definition(GotoDefinitionParams) -> GotoDefinitionResponse;
        goto_type_definition(GotoDefinitionParams) -> GotoDefinitionResponse;
        goto_implementation(GotoImplementationParams) -> GotoImplementationResponse;
        references(ReferenceParams) -> Vec<Location>;
        document_highlight(DocumentHighlightParams) -> Vec<DocumentHighlight>;
        document_link(DocumentLinkParams) -> Vec<DocumentLink>;
        prepare_call_hierarchy(CallHierarchyPrepareParams) -> Vec<CallHierarchyItem>;
        incoming_calls(CallHierarchyIncomingCallsParams) -> Vec<CallHierarchyIncomingCall>;
        outgoing_calls(CallHierarchyOutgoingCallsParams) -> Vec<CallHierarchyOutgoingCall>;
        document_symbol(DocumentSymbolParams) -> DocumentSymbolResponse;
        symbol(WorkspaceSymbolParams) -> WorkspaceSymbolResponse;
        folding_range(FoldingRangeParams) -> Vec<FoldingRange>;
        selection_range(SelectionRangeParams) -> Vec<SelectionRange>;
        inlay_hint(InlayHintParams) -> Vec<InlayHint>;
        semantic_tokens_full(SemanticTokensParams) -> SemanticTokensResult;
        semantic_tokens_full_delta(SemanticTokensDeltaParams) -> SemanticTokensFullDeltaResult;
        semantic_tokens_range(SemanticTokensRangeParams) -> SemanticTokensRangeResult;
    }
}
