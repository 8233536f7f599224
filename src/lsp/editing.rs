//! Requests that help to write: hover, completion, signatures, rename and formatting.

use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::protocol::{documentation, markup_content, refusal};
use super::session::Session;
use crate::base::db::File;
use crate::base::text::{Encoding, TextSize};
use crate::ide::format::format;
use crate::ide::{completion, hover, rename};
use crate::languages::{self, CallPunctuation, Completion, FormatError, Notation, Signature, registry};

const MAX_INDENT: u32 = 16;

/// A call with a placeholder for each parameter, where they are known.
fn call_snippet(notation: &Notation, item: &Completion) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let Some(parameters) = item.detail.as_deref().and_then(|detail| notation.declared(detail).parameters) else {
        return format!("{}($0)", escaped(&item.label));
    };
    let placeholder = |(number, parameter)| format!("${{{number}:{}}}", escaped(notation.declared(parameter).name));
    let placeholders: Vec<_> = (1..).zip(parameters).map(placeholder).collect();
    format!("{}({})$0", escaped(&item.label), placeholders.join(", "))
}

impl Session {
    pub fn hover(&self, params: HoverParams) -> Option<Hover> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let hover = hover::hover(&self.db, file, offset, self.capabilities.markdown_hover)?;
        let contents = HoverContents::Markup(markup_content(hover.text, self.capabilities.markdown_hover));
        Some(Hover { contents, range: hover.range.map(|range| self.range(file, range)) })
    }

    pub fn completion(&self, params: CompletionParams) -> Option<CompletionResponse> {
        let (file, offset) = self.point(&params.text_document_position)?;
        let notation = registry::of_file(&self.db, file)?.notation();
        let trigger = params.context.and_then(|context| context.trigger_character);
        // Where it starts no name, it is the remainder operator.
        if trigger.as_deref() == Some("%") && notation.sigil != Some('%') {
            return None;
        }
        let found = completion::complete(&self.db, file, offset)?;
        let rest = file.text(&self.db)[offset.into()..].trim_start_matches(char::is_alphanumeric);
        let source = file.source(&self.db);
        let is_import = source.text()[source.line(source.line_of(offset))]
            .trim_start()
            .trim_start_matches('#')
            .starts_with("import");
        let adds_parentheses =
            self.capabilities.snippets && notation.call.opener == "(" && !is_import && !rest.starts_with(['(', '<']);
        let typed = self.range(file, found.typed);
        let convert = |(index, item): (usize, Completion)| {
            let is_call = adds_parentheses
                && matches!(item.kind, languages::SymbolKind::Function | languages::SymbolKind::Method);
            let text = if is_call { call_snippet(notation, &item) } else { item.label.to_string() };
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

    fn signature(&self, punctuation: &CallPunctuation, signature: Signature) -> SignatureInformation {
        let CallPunctuation { opener, separator, closer } = *punctuation;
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
        let front_end = registry::of_file(&self.db, file)?;
        let (call, punctuation) = (front_end.signatures(&self.db, file, offset)?, &front_end.notation().call);
        Some(SignatureHelp {
            signatures: call.overloads.into_iter().map(|signature| self.signature(punctuation, signature)).collect(),
            active_signature: Some(call.active_overload as u32),
            active_parameter: Some(call.active_parameter as u32),
        })
    }

    /// Outside its shaders, a host file is its own server's to rename in.
    fn shader_point(&self, params: &TextDocumentPositionParams) -> Option<(File, TextSize)> {
        self.point(params).filter(|(file, _)| registry::of_file(&self.db, *file).is_some())
    }

    pub fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let Some((file, offset)) = self.shader_point(&params) else { return Ok(None) };
        let name = rename::prepare(&self.db, &self.workspace(), file, offset).map_err(refusal)?;
        Ok(Some(PrepareRenameResponse::Range(self.range(file, name.place.range))))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some((file, offset)) = self.shader_point(&params.text_document_position) else { return Ok(None) };
        let edits = rename::rename(&self.db, &self.workspace(), file, offset, &params.new_name).map_err(refusal)?;
        Ok(self.workspace_edit(edits))
    }

    pub fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let Some(file) = self.text_file(&params.text_document) else { return Ok(None) };
        let FormattingOptions { insert_spaces, tab_size, .. } = params.options;
        let indent = if insert_spaces { " ".repeat(tab_size.clamp(1, MAX_INDENT) as usize) } else { "\t".into() };
        match format(&self.db, file, &indent) {
            Ok(formatted) => {
                let convert = |(range, text)| TextEdit::new(self.range(file, range), text);
                Ok(Some(formatted.edits.into_iter().map(convert).collect()))
            }
            // Saving a half-typed file should not raise a message.
            Err(FormatError::Input(_)) => Ok(None),
            Err(FormatError::Tool(reason)) => Err(refusal(reason)),
        }
    }
}
