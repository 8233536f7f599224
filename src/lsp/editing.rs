//! Requests that help to write: hover, completion, signatures, actions, rename and formatting.

use serde_json::json;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::convert::{documentation, markup_content, refusal};
use super::session::Session;
use crate::base::config::Family;
use crate::base::db::File;
use crate::base::diagnostic::Fix;
use crate::base::text::{Encoding, difference};
use crate::ide::format::{Refusal, format};
use crate::ide::listing::Listings;
use crate::ide::{actions, completion, hover, rename};
use crate::languages::registry;
use crate::languages::{self, Completion, Signature};

const MAX_INDENT: u32 = 16;

impl Session {
    pub fn hover(&self, params: HoverParams) -> Option<Hover> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let hover = hover::hover(&self.db, file, offset, self.capabilities.markdown_hover)?;
        let contents = HoverContents::Markup(markup_content(hover.text, self.capabilities.markdown_hover));
        Some(Hover { contents, range: hover.range.map(|range| self.range(file, range)) })
    }

    pub fn completion(&self, params: CompletionParams) -> Option<CompletionResponse> {
        let (file, offset) = self.point(&params.text_document_position)?;
        let is_spirv = file.family(&self.db) == Family::Spirv;
        // Elsewhere it is the remainder operator.
        if !is_spirv && params.context.and_then(|context| context.trigger_character).as_deref() == Some("%") {
            return None;
        }
        let found = completion::complete(&self.db, file, offset)?;
        let rest = file.text(&self.db)[offset.into()..].trim_start_matches(char::is_alphanumeric);
        let source = file.source(&self.db);
        let is_import = source.text()[source.line(source.line_of(offset))]
            .trim_start()
            .trim_start_matches('#')
            .starts_with("import");
        let adds_parentheses = self.capabilities.snippets && !is_spirv && !is_import && !rest.starts_with(['(', '<']);
        let typed = self.range(file, found.typed);
        let convert = |(index, item): (usize, Completion)| {
            let is_call = adds_parentheses
                && matches!(item.kind, languages::SymbolKind::Function | languages::SymbolKind::Method);
            let text = if is_call { format!("{}($0)", item.label.replace('$', "\\$")) } else { item.label.to_string() };
            let import = item.import.and_then(|(span, text)| Some(vec![self.text_edit(span.locate(&self.db)?, &text)]));
            CompletionItem {
                label: item.label.into(),
                kind: Some(self.completion_kind(item.kind)),
                detail: item.detail,
                documentation: item.docs.map(|docs| documentation(&docs, self.capabilities.markdown_completion)),
                sort_text: Some(format!("{index:04}")),
                text_edit: Some(TextEdit::new(typed, text).into()),
                insert_text_format: is_call.then_some(InsertTextFormat::SNIPPET),
                additional_text_edits: import,
                ..CompletionItem::default()
            }
        };
        let items = found.items.into_iter().enumerate().map(convert).collect();
        Some(CompletionList { is_incomplete: found.is_incomplete, items }.into())
    }

    fn signature(&self, file: File, signature: Signature) -> SignatureInformation {
        let (opener, separator, closer) =
            if file.family(&self.db) == Family::Spirv { (" ", " ", "") } else { ("(", ", ", ")") };
        let mut label = signature.name + opener;
        let mut parameters = Vec::new();
        for parameter in signature.parameters {
            label += if parameters.is_empty() { "" } else { separator };
            // These count UTF-16 units whatever the positions do.
            let start = Encoding::Utf16.width(&label);
            label += &parameter;
            let label = match self.capabilities.label_offsets {
                true => ParameterLabel::LabelOffsets([start, Encoding::Utf16.width(&label)]),
                false => ParameterLabel::Simple(parameter),
            };
            parameters.push(ParameterInformation { label, documentation: None });
        }
        SignatureInformation {
            label: label + closer + &signature.suffix,
            documentation: signature.docs.map(|docs| documentation(&docs, self.capabilities.markdown_signature)),
            parameters: Some(parameters),
            active_parameter: None,
        }
    }

    pub fn signature_help(&self, params: SignatureHelpParams) -> Option<SignatureHelp> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let call = registry::of_file(&self.db, file)?.signatures(&self.db, file, offset)?;
        Some(SignatureHelp {
            signatures: call.overloads.into_iter().map(|signature| self.signature(file, signature)).collect(),
            active_signature: Some(call.active_overload as u32),
            active_parameter: Some(call.active_parameter as u32),
        })
    }

    fn action(&self, fix: Fix<crate::base::db::Location>, kind: CodeActionKind) -> CodeAction {
        let edit = self.workspace_edit(fix.edits.iter().map(|(place, text)| (*place, text.as_str())));
        CodeAction { title: fix.title, kind: Some(kind), edit, ..CodeAction::default() }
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
        if is_wanted(&CodeActionKind::QUICKFIX) {
            let (diagnostics, listings) = (self.shown_diagnostics(&self.db, file), Listings::new(&self.db));
            for (diagnostic, fix, is_preferred) in actions::quick_fixes(&self.db, &diagnostics, range) {
                let (diagnostics, is_preferred) =
                    (Some(vec![self.to_protocol(&listings, diagnostic)]), Some(is_preferred));
                offered.push(CodeAction { diagnostics, is_preferred, ..self.action(fix, CodeActionKind::QUICKFIX) });
            }
        }
        if is_wanted(&CodeActionKind::REFACTOR_REWRITE) {
            let structs = actions::structs_at(&self.db, file, range.start(), None);
            let reordering = actions::reorder_members(&self.db, &self.workspace(), file, range.start(), &structs);
            offered.extend(reordering.map(|fix| self.action(fix, CodeActionKind::REFACTOR_REWRITE)));
            if let Some(info) =
                structs.first().filter(|_| self.capabilities.copy_as && is_wanted(&CodeActionKind::REFACTOR))
            {
                let title = format!("Copy `{}` as…", info.name);
                let arguments = vec![json!(params.text_document.uri), json!(params.range.start)];
                let command = Some(Command::new(title.clone(), "shaderlens.copyAs".into(), Some(arguments)));
                offered.push(CodeAction {
                    title,
                    kind: Some(CodeActionKind::REFACTOR),
                    command,
                    ..CodeAction::default()
                });
            }
        }
        Some(offered.into_iter().map(Into::into).collect())
    }

    pub fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let Some((file, offset)) = self.point(&params) else { return Ok(None) };
        let name = rename::prepare(&self.db, &self.workspace(), file, offset).map_err(refusal)?;
        Ok(Some(PrepareRenameResponse::Range(self.range(file, name.place.range))))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some((file, offset)) = self.point(&params.text_document_position) else { return Ok(None) };
        let (places, new) =
            rename::rename(&self.db, &self.workspace(), file, offset, &params.new_name).map_err(refusal)?;
        Ok(self.workspace_edit(places.into_iter().map(|place| (place, new.as_str()))))
    }

    pub fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let Some(file) = self.text_file(&params.text_document) else { return Ok(None) };
        let FormattingOptions { insert_spaces, tab_size, .. } = params.options;
        let indent = if insert_spaces { " ".repeat(tab_size.clamp(1, MAX_INDENT) as usize) } else { "\t".into() };
        match format(&self.db, file, &indent) {
            Ok(text) if text == file.text(&self.db) => Ok(Some(Vec::new())),
            Ok(text) => {
                let (range, new) = difference(file.text(&self.db), &text);
                Ok(Some(vec![TextEdit::new(self.range(file, range), new.into())]))
            }
            // Saving a half-typed file should not raise a message.
            Err(Refusal::Input(_)) => Ok(None),
            Err(Refusal::Tool(reason)) => Err(refusal(reason)),
        }
    }
}
