//! Between the protocol's places and kinds, and ours.

use std::collections::HashMap;

use tower_lsp_server::ls_types as lsp;

use super::protocol::{position, uri_of};
use super::session::Session;
use crate::base::db::{Db, File, Location};
use crate::base::text::{Position, TextRange, TextSize};
use crate::ide::trial::Edits;
use crate::languages::SymbolKind;

impl Session {
    pub fn offset(&self, file: File, lsp::Position { line, character }: lsp::Position) -> TextSize {
        file.source(&self.db).offset(Position { line, column: character }, self.capabilities.encoding())
    }

    /// A backwards range is turned round.
    pub fn text_range(&self, file: File, range: lsp::Range) -> TextRange {
        TextRange::empty(self.offset(file, range.start)).cover_offset(self.offset(file, range.end))
    }

    /// A document that has text, as a binary has not.
    pub fn text_file(&self, document: &lsp::TextDocumentIdentifier) -> Option<File> {
        self.file(&document.uri).filter(|file| !file.is_binary(&self.db))
    }

    /// In a host file, the shader at that position.
    pub fn point(&self, params: &lsp::TextDocumentPositionParams) -> Option<(File, TextSize)> {
        let file = self.text_file(&params.text_document)?;
        Some(file.shader_at(&self.db, self.offset(file, params.position)))
    }

    /// The shaders of a document, each with the part of it that `range` may touch.
    pub fn shaders_within(&self, file: File, range: TextRange) -> Vec<(File, TextRange)> {
        let within = |shader: File| (shader, if shader == file { range } else { shader.source(&self.db).whole() });
        file.shaders(&self.db).into_iter().map(within).collect()
    }

    pub fn position(&self, file: File, offset: TextSize) -> lsp::Position {
        self.range(file, TextRange::empty(offset)).start
    }

    pub fn range(&self, file: File, range: TextRange) -> lsp::Range {
        let Location { file, range } = Location { file, range }.in_host(&self.db);
        let at = |offset| position(file.source(&self.db).position(offset, self.capabilities.encoding()));
        lsp::Range::new(at(range.start()), at(range.end()))
    }

    pub fn uri(&self, file: File) -> Option<lsp::Uri> {
        let file = self.db.embedding(file).map_or(file, |embedding| embedding.host);
        let open = self.documents.iter().find(|document| document.file == file).map(|document| document.uri.clone());
        open.or_else(|| uri_of(file.path(&self.db)))
    }

    pub fn location(&self, Location { file, range }: Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri(file)?, self.range(file, range)))
    }

    /// New lines end as those of the file that they go into.
    pub fn text_edit(&self, Location { file, range }: Location, text: &str) -> lsp::TextEdit {
        let text = text.replace("\r\n", "\n").replace('\n', file.source(&self.db).line_ending_at(range.start()));
        lsp::TextEdit::new(self.range(file, range), text)
    }

    pub fn workspace_edit(&self, edits: Edits) -> Option<lsp::WorkspaceEdit> {
        let mut by_file: HashMap<File, Vec<_>> = HashMap::new();
        for (place, text) in edits {
            by_file.entry(place.file).or_default().push(self.text_edit(place, &text));
        }
        if self.capabilities.versioned_edits {
            let edit = |(file, edits): (File, Vec<_>)| {
                let version =
                    self.documents.iter().find(|document| document.file == file).map(|document| document.version);
                let text_document = lsp::OptionalVersionedTextDocumentIdentifier { uri: self.uri(file)?, version };
                Some(lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(lsp::OneOf::Left).collect() })
            };
            let edits = lsp::DocumentChanges::Edits(by_file.into_iter().map(edit).collect::<Option<_>>()?);
            return Some(lsp::WorkspaceEdit { document_changes: Some(edits), ..Default::default() });
        }
        let changes = by_file.into_iter().map(|(file, edits)| Some((self.uri(file)?, edits)));
        Some(lsp::WorkspaceEdit::new(changes.collect::<Option<_>>()?))
    }

    pub fn symbol_kind(&self, kind: SymbolKind) -> lsp::SymbolKind {
        use lsp::SymbolKind as To;
        let newer = |kind, older| if self.capabilities.newer_symbol_kinds { kind } else { older };
        match kind {
            SymbolKind::Module => To::NAMESPACE,
            SymbolKind::Struct => newer(To::STRUCT, To::CLASS),
            SymbolKind::Interface => To::INTERFACE,
            SymbolKind::Enum => To::ENUM,
            SymbolKind::EnumMember => newer(To::ENUM_MEMBER, To::CONSTANT),
            SymbolKind::Type => To::CLASS,
            SymbolKind::TypeParameter => newer(To::TYPE_PARAMETER, To::CLASS),
            SymbolKind::Field => To::FIELD,
            SymbolKind::Function => To::FUNCTION,
            SymbolKind::Method => To::METHOD,
            SymbolKind::Parameter | SymbolKind::Local | SymbolKind::Global => To::VARIABLE,
            SymbolKind::Constant | SymbolKind::Macro => To::CONSTANT,
            SymbolKind::Label | SymbolKind::Attribute | SymbolKind::Keyword => newer(To::KEY, To::PROPERTY),
        }
    }

    pub fn completion_kind(&self, kind: SymbolKind) -> lsp::CompletionItemKind {
        use lsp::CompletionItemKind as To;
        let newer = |kind, older| if self.capabilities.newer_completion_kinds { kind } else { older };
        match kind {
            SymbolKind::Module => To::MODULE,
            SymbolKind::Struct => newer(To::STRUCT, To::CLASS),
            SymbolKind::Interface => To::INTERFACE,
            SymbolKind::Enum => To::ENUM,
            SymbolKind::EnumMember => newer(To::ENUM_MEMBER, To::VALUE),
            SymbolKind::Type => To::CLASS,
            SymbolKind::TypeParameter => newer(To::TYPE_PARAMETER, To::CLASS),
            SymbolKind::Field => To::FIELD,
            SymbolKind::Function => To::FUNCTION,
            SymbolKind::Method => To::METHOD,
            SymbolKind::Parameter | SymbolKind::Local | SymbolKind::Global => To::VARIABLE,
            SymbolKind::Constant | SymbolKind::Macro => newer(To::CONSTANT, To::VALUE),
            SymbolKind::Label => To::REFERENCE,
            SymbolKind::Attribute => To::PROPERTY,
            SymbolKind::Keyword => To::KEYWORD,
        }
    }
}
