//! Routes each message to the session's method of the same name.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::future::{FutureExt, pending, select};
use tokio::io::AsyncWrite;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::request::{GotoImplementationParams, GotoImplementationResponse};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService, Server};

use super::extensions::{DisassembleParams, EmitParams, ExpandParams, InDocument, LayoutParams};
use super::input::{Guarded, REFUSE_METHOD};
use super::outbox::Outbox;
use super::session::Session;
use super::worker::{Queue, Worker};

pub struct Service {
    worker: Worker<Session>,
    was_shut_down: Arc<AtomicBool>,
}

/// Handlers that wait for the worker must never hold up the posting of later messages.
const HANDLERS_AT_ONCE: usize = 1 << 16;

/// What a session is made of, and the jobs that it is to do.
pub struct Parts {
    pub outbox: Outbox,
    pub worker: Worker<Session>,
    pub queue: Queue<Session>,
}

/// The future carries messages until the client leaves, and tells whether it asked for a shutdown first.
pub fn connect(input: Guarded, output: impl AsyncWrite) -> (impl Future<Output = bool>, Parts) {
    let ((worker, queue), was_shut_down) = (Worker::new(), Arc::new(AtomicBool::new(false)));
    let mut client = None;
    let (service, socket) = build(|given| {
        client = Some(given);
        Service { worker: worker.clone(), was_shut_down: was_shut_down.clone() }
    });
    let (outbox, delivery) = Outbox::new(client.expect("the service has been built"));
    let transport = async move {
        let serving = Server::new(input, output, socket).concurrency_level(HANDLERS_AT_ONCE).serve(service);
        select(pin!(serving), pin!(delivery.then(|()| pending::<()>()))).await;
        was_shut_down.load(Ordering::Relaxed)
    };
    (transport, Parts { outbox, worker, queue })
}

fn build(service: impl FnOnce(Client) -> Service) -> (LspService<Service>, ClientSocket) {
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
    builder.finish()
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
