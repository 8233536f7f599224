//! The documents that are open in the editor.

use std::path::PathBuf;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tower_lsp_server::ls_types::*;

use super::convert::path_of;
use super::session::Session;
use crate::base::config::{Family, Language};
use crate::base::db::{Content, Db, File};
use crate::base::text::{MAX_FILE_BYTES, TextRange, TextSize};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    pub uri: Uri,
    pub file: File,
    pub version: i32,
    /// The client's text starts with a byte order mark. Ours has spaces of the same width, so that positions agree.
    has_mark: bool,
    /// What the client was last told, and for which version.
    pub diagnostics: Option<(i32, Vec<Diagnostic>)>,
    /// Whether anything has changed since then.
    pub is_stale: bool,
    pub tokens: SemanticTokens,
}

fn language_of(identifier: &str) -> Option<Language> {
    Some(match identifier {
        "wgsl" | "wgsl_bevy" => Language::Wgsl,
        "wesl" => Language::Wesl,
        "slang" | "shaderslang" => Language::Slang,
        "hlsl" => Language::Hlsl,
        "spirv" | "spvasm" => Language::Spirv,
        _ => return None,
    })
}

impl Session {
    pub fn document(&self, uri: &Uri) -> Option<usize> {
        self.documents.iter().position(|document| document.uri == *uri)
    }

    /// An open document, else a shader on the disk.
    pub fn file(&self, uri: &Uri) -> Option<File> {
        let on_disk = || {
            let path = path_of(uri)?;
            let file = self.db.file(&path, self.db.resolver().language(&path)?.family());
            matches!(file.content(&self.db), Content::Text | Content::Binary(_)).then_some(file)
        };
        self.document(uri).map(|index| self.documents[index].file).or_else(on_disk)
    }

    /// A document that is no file, such as a new one, stands in the first folder of the workspace.
    fn path_for(&self, uri: &Uri) -> PathBuf {
        let name = || utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string();
        path_of(uri).unwrap_or_else(|| self.folders.first().cloned().unwrap_or_else(std::env::temp_dir).join(name()))
    }

    pub fn did_open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let path = self.path_for(&uri);
        // The name knows WESL from WGSL and HLSL from Slang better than an editor with one file type for both.
        let language = match (self.db.resolver().language(&path), language_of(&language_id)) {
            (Some(named), Some(told)) if named.family() != told.family() => Some(told),
            (named, told) => named.or(told),
        };
        let file = self.db.open(&path, language.map_or(Family::Plain, Language::family), text);
        language.into_iter().for_each(|language| self.db.set_language(file, language));
        self.add_hosts([&path]);
        self.documents.retain(|document| document.uri != uri);
        let tokens = SemanticTokens::default();
        self.documents
            .insert(0, Document { uri, file, version, has_mark: false, diagnostics: None, is_stale: true, tokens });
        self.hide_mark();
        self.invalidate(Some(file));
    }

    pub fn did_change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(index) = self.document(&params.text_document.uri) else { return };
        self.documents[..=index].rotate_right(1);
        self.documents[0].version = params.text_document.version;
        let file = self.documents[0].file;
        self.invalidate(Some(file));
        for TextDocumentContentChangeEvent { range, text, .. } in params.content_changes {
            match range {
                Some(range) => self.replace(file, range, &text),
                None => {
                    self.documents[0].has_mark = false;
                    self.db.overwrite(file, text);
                }
            }
            self.hide_mark();
        }
    }

    fn replace(&mut self, file: File, range: Range, new: &str) {
        // The text of a file that was too large is not kept, so there is nothing to patch.
        if *file.content(&self.db) != Content::Text {
            return;
        }
        if range.start.line.min(range.end.line) == 0 && std::mem::take(&mut self.documents[0].has_mark) {
            self.db.edit(file, TextRange::up_to(self.mark_width()), BYTE_ORDER_MARK);
        }
        let range = self.text_range(file, range);
        if file.text(&self.db).len() - usize::from(range.len()) + new.len() > MAX_FILE_BYTES {
            let text = [file.text(&self.db), new].concat();
            self.db.overwrite(file, text);
        } else {
            self.db.edit(file, range, new);
        }
    }

    fn mark_width(&self) -> TextSize {
        self.capabilities.encoding().width(BYTE_ORDER_MARK).into()
    }

    fn hide_mark(&mut self) {
        let file = self.documents[0].file;
        if file.text(&self.db).starts_with(BYTE_ORDER_MARK) {
            self.documents[0].has_mark = true;
            self.db.edit(file, TextRange::up_to(TextSize::of(BYTE_ORDER_MARK)), &" ".repeat(self.mark_width().into()));
        }
    }

    pub fn did_close(&mut self, params: DidCloseTextDocumentParams) {
        let Some(index) = self.document(&params.text_document.uri) else { return };
        let Document { uri, file, .. } = self.documents.remove(index);
        self.withdraw(uri);
        self.db.reload(file);
        self.invalidate(None);
    }
}
