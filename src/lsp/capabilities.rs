//! What the client can do, and what the server offers it.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ClientCapabilities, ServerCapabilities};

use super::legend;
use crate::base::text::Encoding;

#[derive(Default)]
pub struct Capabilities {
    pub counts_bytes: bool,
    pub pulls_diagnostics: bool,
    pub gives_settings: bool,
    pub versioned_edits: bool,
    pub related_information: bool,
    pub diagnostic_tags: bool,
    pub markdown_hover: bool,
    pub markdown_completion: bool,
    pub markdown_signature: bool,
    pub snippets: bool,
    pub label_offsets: bool,
    pub nested_symbols: bool,
    /// Whether it knows the kinds of symbol, or of completion, that the first version of the protocol lacked.
    pub newer_symbol_kinds: bool,
    pub newer_completion_kinds: bool,
    pub code_actions: bool,
    /// Whether it asks for the edits of an action only once the user has chosen it.
    pub resolves_actions: bool,
    pub shows_disabled_actions: bool,
    pub prepares_rename: bool,
    pub most_folds: Option<usize>,
    pub progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    pub refreshes_views: bool,
    pub copy_as: bool,
    pub expands: bool,
}

impl Capabilities {
    pub fn new(capabilities: &ClientCapabilities) -> Self {
        let all = json!(capabilities);
        let at = |path: &str| all.pointer(path).unwrap_or(&Value::Null);
        let text = |path: &str| at(&format!("/textDocument/{path}"));
        let refreshes = |what: &str| at(&format!("/workspace/{what}/refreshSupport")) == true;
        // The list is in the client's order of preference.
        let is_markdown = |path: &str| text(path)[0] == "markdown";
        Self {
            counts_bytes: at("/general/positionEncodings").as_array().is_some_and(|it| it.contains(&json!("utf-8"))),
            // One that cannot be asked to pull again would never hear of a change on the disk, so it is pushed to.
            pulls_diagnostics: text("diagnostic").is_object() && refreshes("diagnostics"),
            gives_settings: at("/workspace/configuration") == true,
            versioned_edits: at("/workspace/workspaceEdit/documentChanges") == true,
            related_information: ["publishDiagnostics", "diagnostic"]
                .iter()
                .any(|it| text(it)["relatedInformation"] == true),
            diagnostic_tags: ["publishDiagnostics", "diagnostic"].iter().any(|it| text(it)["tagSupport"].is_object()),
            markdown_hover: is_markdown("hover/contentFormat"),
            markdown_completion: is_markdown("completion/completionItem/documentationFormat"),
            markdown_signature: is_markdown("signatureHelp/signatureInformation/documentationFormat"),
            snippets: text("completion/completionItem/snippetSupport") == true,
            label_offsets: text("signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport") == true,
            nested_symbols: text("documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            newer_symbol_kinds: text("documentSymbol/symbolKind/valueSet").is_array(),
            newer_completion_kinds: text("completion/completionItemKind/valueSet").is_array(),
            code_actions: text("codeAction/codeActionLiteralSupport").is_object(),
            resolves_actions: text("codeAction/dataSupport") == true
                && text("codeAction/resolveSupport/properties")
                    .as_array()
                    .is_some_and(|it| it.contains(&json!("edit"))),
            shows_disabled_actions: text("codeAction/disabledSupport") == true,
            prepares_rename: text("rename").is_null() || text("rename/prepareSupport") == true,
            most_folds: text("foldingRange/rangeLimit").as_u64().map(|limit| limit as usize),
            progress: at("/window/workDoneProgress") == true,
            refreshes_hints: refreshes("inlayHint"),
            refreshes_tokens: refreshes("semanticTokens"),
            refreshes_views: at("/experimental/shaderlensRefresh") == true,
            copy_as: at("/experimental/shaderlensCopyAs") == true,
            expands: at("/experimental/shaderlensExpand") == true,
        }
    }

    pub fn encoding(&self) -> Encoding {
        if self.counts_bytes { Encoding::Utf8 } else { Encoding::Utf16 }
    }

    pub fn offer(&self) -> ServerCapabilities {
        const INCREMENTAL: u8 = 2;
        let pulled =
            json!({ "identifier": "shaderlens", "interFileDependencies": true, "workspaceDiagnostics": false });
        let kinds = json!({ "codeActionKinds": ["quickfix", "refactor.rewrite", "refactor"], "resolveProvider": true });
        let offer = json!({
            "positionEncoding": if self.counts_bytes { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "diagnosticProvider": self.pulls_diagnostics.then_some(pulled),
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": [".", ":", "@", "%"] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "definitionProvider": true,
            "typeDefinitionProvider": true,
            "implementationProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentLinkProvider": {},
            "callHierarchyProvider": true,
            "renameProvider": if self.prepares_rename { json!({ "prepareProvider": true }) } else { json!(true) },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "foldingRangeProvider": true,
            "selectionRangeProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": self.code_actions.then_some(kinds),
            "documentFormattingProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": legend::TYPES, "tokenModifiers": legend::MODIFIERS },
                "range": true,
                "full": { "delta": true },
            },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        });
        serde_json::from_value(offer).expect("the offer has the protocol's shape")
    }
}
