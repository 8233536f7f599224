//! Code actions. Each is proved before its edits go out: when the user chooses it, if the client can ask then.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;

use super::protocol::refusal;
use super::session::Session;
use crate::base::db::{self, File};
use crate::base::diagnostic::Fix;
use crate::base::text::{TextRange, TextSize};
use crate::ide::listing::Listings;
use crate::ide::reorder::Reordering;
use crate::ide::{actions, navigation};
use crate::languages::{Role, SymbolKind};

enum Change {
    Fix(Fix<db::Location>),
    Reorder(Box<Reordering>),
}

/// An action without its edits.
struct Offer {
    action: CodeAction,
    change: Change,
}

/// Enough to find an offer again.
#[derive(Serialize, Deserialize)]
struct Origin {
    document: TextDocumentIdentifier,
    range: Range,
    /// Among the offers of its kind.
    index: usize,
}

impl Session {
    fn offers(&self, file: File, range: TextRange, kind: &CodeActionKind) -> Vec<Offer> {
        let titled =
            |title: &str| CodeAction { title: title.into(), kind: Some(kind.clone()), ..CodeAction::default() };
        if *kind != CodeActionKind::QUICKFIX {
            let offer = |it: Reordering| Offer { action: titled(&it.title), change: Change::Reorder(Box::new(it)) };
            return Vec::from_iter(Reordering::at(&self.db, file, range.start()).map(offer));
        }
        let (diagnostics, listings) = (self.shown_diagnostics(&self.db, file), Listings::new(&self.db));
        let offer = |quick: actions::QuickFix<'_>| {
            let diagnostics = Some(vec![self.to_protocol(&listings, quick.diagnostic)]);
            let action = CodeAction { diagnostics, is_preferred: Some(quick.is_likeliest), ..titled(&quick.fix.title) };
            Offer { action, change: Change::Fix(quick.fix) }
        };
        actions::quick_fixes(&self.db, &diagnostics, range).into_iter().map(offer).collect()
    }

    /// The edits, or a sentence that says why there are none.
    fn prove(&self, change: &Change) -> std::result::Result<Option<WorkspaceEdit>, String> {
        let edits = match change {
            Change::Fix(fix) => actions::prove_fix(&self.db, &self.workspace(), fix),
            Change::Reorder(reordering) => reordering.prove(&self.db, &self.workspace()),
        };
        edits.map(|edits| self.workspace_edit(edits)).map_err(|reason| format!("This is not safe: {reason}."))
    }

    fn finish(&self, Offer { action, change }: Offer, origin: Origin) -> Option<CodeAction> {
        if self.capabilities.resolves_actions {
            return Some(CodeAction { data: Some(json!(origin)), ..action });
        }
        match self.prove(&change) {
            Ok(edit) => Some(CodeAction { edit, ..action }),
            Err(_) if !self.capabilities.shows_disabled_actions => None,
            Err(reason) => Some(CodeAction { disabled: Some(CodeActionDisabled { reason }), ..action }),
        }
    }

    /// The actions that the client carries out itself, with a request of ours.
    fn commands(&self, params: &CodeActionParams, file: File, offset: TextSize) -> Vec<CodeAction> {
        let action = |title: String, command: &str| {
            let arguments = vec![json!(params.text_document.uri), json!(params.range.start)];
            let command = Some(Command::new(title.clone(), command.into(), Some(arguments)));
            CodeAction { title, kind: Some(CodeActionKind::REFACTOR), command, ..CodeAction::default() }
        };
        let mut found = Vec::new();
        if self.capabilities.copy_as {
            let structs = actions::structs_at(&self.db, file, offset, None);
            found.extend(structs.first().map(|info| action(format!("Copy `{}` as…", info.name), "shaderlens.copyAs")));
        }
        if self.capabilities.expands {
            let (shader, offset) = file.shader_at(&self.db, offset);
            let name = navigation::name_at(&self.db, shader, offset);
            let used = name.filter(|name| name.symbol.kind == SymbolKind::Macro && name.role != Role::Declaration);
            found.extend(
                used.map(|name| action(format!("Show what `{}` expands to", name.symbol.name), "shaderlens.expand")),
            );
        }
        found
    }

    pub fn code_action(&self, params: CodeActionParams) -> Option<CodeActionResponse> {
        let file = self.text_file(&params.text_document)?;
        let range = self.text_range(file, params.range);
        let is_wanted = |kind: &CodeActionKind| {
            let holds =
                |wanted: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()));
            params.context.only.as_ref().is_none_or(|only| only.iter().any(holds))
        };
        let mut offered = Vec::new();
        for kind in [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE].into_iter().filter(is_wanted) {
            for (index, offer) in self.offers(file, range, &kind).into_iter().enumerate() {
                offered.extend(
                    self.finish(offer, Origin { document: params.text_document.clone(), range: params.range, index }),
                );
            }
        }
        if is_wanted(&CodeActionKind::REFACTOR) {
            offered.extend(self.commands(&params, file, range.start()));
        }
        Some(offered.into_iter().map(Into::into).collect())
    }

    pub fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let (Some(data), Some(kind)) = (&action.data, &action.kind) else { return Ok(action) };
        let origin = Origin::deserialize(data).map_err(|error| Error::invalid_params(error.to_string()))?;
        let offers =
            self.text_file(&origin.document).map(|file| self.offers(file, self.text_range(file, origin.range), kind));
        let offer = offers.into_iter().flatten().nth(origin.index).filter(|offer| offer.action.title == action.title);
        let offer = offer.ok_or_else(|| refusal("The code has changed since this was offered."))?;
        Ok(CodeAction { edit: self.prove(&offer.change).map_err(refusal)?, ..action })
    }
}
