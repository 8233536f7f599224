//! The documents that are open in the editor.

use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tower_lsp_server::ls_types::*;

use super::protocol::path_of;
use super::session::{Document, Session};
use crate::base::config::{Family, Language};
use crate::base::db::{Content, Db, File};
use crate::base::system::{MAX_FILE_BYTES, temp_dir};
use crate::base::text::{TextRange, TextSize};
use crate::languages::registry;

const BYTE_ORDER_MARK: &str = "\u{feff}";

fn language_of(identifier: &str) -> Option<Language> {
    Some(match identifier {
        "wgsl" | "wgsl_bevy" => Language::Wgsl,
        "wesl" => Language::Wesl,
        "slang" | "shaderslang" => Language::Slang,
        "hlsl" => Language::Hlsl,
        "glsl" => Language::Glsl,
        "spirv" | "spvasm" => Language::Spirv,
        _ => return None,
    })
}

impl Session {
    /// A client may escape one path in several ways.
    pub fn document(&self, uri: &Uri) -> Option<usize> {
        let by_path = || {
            let path = path_of(uri)?;
            self.documents.iter().position(|document| document.file.path(&self.db) == path)
        };
        self.documents.iter().position(|document| document.uri == *uri).or_else(by_path)
    }

    /// An open document, else a shader on the disk.
    pub fn file(&self, uri: &Uri) -> Option<File> {
        let on_disk = || {
            let path = path_of(uri)?;
            let file = self.db.file(&path, self.db.resolver().language(&path)?.family());
            matches!(file.content(&self.db), Content::Text | Content::Binary(_)).then_some(file)
        };
        match self.document(uri).map(|index| &self.documents[index]) {
            Some(document) => Some(document.file).filter(|_| !document.is_ambiguous),
            None => on_disk(),
        }
    }

    /// A document that is no file, such as a new one, stands in the first folder of the workspace.
    fn path_for(&self, uri: &Uri) -> PathBuf {
        let name = || utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string();
        path_of(uri).unwrap_or_else(|| self.folders.first().cloned().unwrap_or_else(temp_dir).join(name()))
    }

    /// The name knows WESL from WGSL and HLSL from Slang better than an editor with one file type for both.
    fn overruling_language(&self, path: &Path, told: Option<Language>) -> Option<Language> {
        let named = self.db.resolver().language(path).map(Language::family);
        told.filter(|told| named != Some(told.family()))
    }

    fn family_of(&self, path: &Path, told: Option<Language>) -> Family {
        let shared = || registry::is_shared_header(&self.db, path).then_some(Language::Slang);
        told.or_else(|| self.db.resolver().language(path)).or_else(shared).map_or(Family::Plain, Language::family)
    }

    fn open(&mut self, path: &Path, told: Option<Language>, text: String) -> File {
        let file = self.db.open(path, self.family_of(path, told), text);
        self.db.set_language(file, self.overruling_language(path, told));
        file
    }

    pub fn did_open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let earlier = self.document(&uri).map(|index| self.documents.remove(index));
        earlier.iter().for_each(|earlier| self.db.close(earlier.file));
        let buffers = 1 + earlier.filter(|_| path_of(&uri).is_none()).map_or(0, |earlier| earlier.buffers);
        let told_language = language_of(&language_id);
        let file = self.open(&self.path_for(&uri), told_language, text);
        let document = Document {
            uri,
            file,
            told_language,
            buffers,
            is_ambiguous: buffers > 1,
            version,
            has_mark: false,
            diagnostics: None,
            is_stale: true,
            tokens: SemanticTokens::default(),
            finder: Default::default(),
            compiled: None,
        };
        self.documents.insert(0, document);
        self.hide_mark();
        self.find_regions();
        self.invalidate(Some(file));
    }

    /// Follows a change of the associations, or of who includes a header. Returns whether a document has gone to another family of languages.
    pub fn renew_languages(&mut self) -> bool {
        let mut has_changed = false;
        for index in 0..self.documents.len() {
            let Document { file, told_language, .. } = self.documents[index];
            let path = file.path(&self.db).to_owned();
            if self.family_of(&path, told_language) == file.family(&self.db) {
                self.db.set_language(file, self.overruling_language(&path, told_language));
                continue;
            }
            let text = file.text(&self.db).to_owned();
            self.db.close(file);
            self.documents[index].file = self.open(&path, told_language, text);
            has_changed = true;
        }
        has_changed
    }

    pub fn did_change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(index) = self.document(&params.text_document.uri) else { return };
        self.documents[..=index].rotate_right(1);
        self.documents[0].version = params.text_document.version;
        let file = self.documents[0].file;
        self.invalidate(Some(file));
        self.publisher.edited = Some(file).filter(|_| self.documents.len() > 1);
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
        self.find_regions();
    }

    /// In the document that was changed last.
    fn find_regions(&mut self) {
        let Document { file, finder, .. } = &mut self.documents[0];
        if file.family(&self.db) == Family::Plain {
            finder.update(&mut self.db, *file);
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
        self.documents[index].buffers -= 1;
        if self.documents[index].buffers > 0 {
            return;
        }
        let Document { uri, file, .. } = self.documents.remove(index);
        self.withdraw(uri);
        self.db.set_regions(file, Vec::new());
        let unsaved = file.text(&self.db).to_owned();
        self.db.close(file);
        if file.text(&self.db) == unsaved { self.invalidate(None) } else { self.changed_everything() }
    }
}
