//! Completes the paths of imports, and names that are not imported yet.

use crate::base::db::Selection;
use std::sync::Arc;

use super::names::kind_of;
use super::*;
use crate::base::config::Family;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::{include_completions, is_wanted};
use crate::languages::c_family::preprocess::{Environment, Search};
use crate::languages::slang::modules::parse_unit;
use crate::languages::slang::syntax::Dialect;
use crate::languages::slang::syntax::ast::ReferenceKind;
use crate::languages::{Completion, SymbolKind};

/// Other modules are searched once so many letters are typed.
const LETTERS_BEFORE_IMPORTING: usize = 2;

/// The names that importing a file brings, from its primary file.
#[salsa::tracked]
fn exports(db: &dyn Db, file: File) -> Vec<(Symbol, SymbolKind)> {
    let unit = parse_unit(db, file, false, Arc::new(Environment::of(db, file)));
    if unit.reference(ReferenceKind::Implementing).is_some() {
        return Vec::new();
    }
    let (ast, is_public) = (&unit.ast, |decl: &Decl| decl.modifiers.has("public"));
    let is_legacy = unit.language.version < 2025 && !ast.decls.iter().any(is_public);
    let is_all_public = is_legacy || unit.reference(ReferenceKind::Module).is_some_and(|own| is_public(&ast[own.decl]));
    let is_exported = |id: &&DeclId| {
        let decl = &ast[**id];
        (is_all_public || is_public(decl)) && decl.name.loc.span.is_some_and(|span| span.piece.file(db) == file)
    };
    ast.top_level
        .iter()
        .filter(is_exported)
        .filter_map(|&id| Some((ast[id].name.text.clone(), kind_of(ast, id, false)?)))
        .collect()
}

fn module_name(stem: &str) -> Option<String> {
    Some(stem.replace('-', "_")).filter(|name| refuse_name(name).is_none())
}

impl View<'_> {
    fn folders(&self) -> Vec<std::path::PathBuf> {
        Search::new(self.db, Some(self.file), true, &Environment::of(self.db, self.file), &[]).folders
    }

    /// `typed` is the path so far: `"a/b` or `a.b`.
    pub(super) fn module_completions(&self, typed: &str) -> Vec<Completion> {
        if typed.starts_with('"') {
            return include_completions(self.db, self.file, typed);
        }
        let path = typed.replace('.', "/");
        let inner = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let mut items = Vec::new();
        for folder in self.folders().into_iter().map(|folder| folder.join(inner)) {
            for entry in self.db.entries(&folder).iter().filter(|entry| !entry.name.starts_with('.')) {
                let stem = entry.name.strip_suffix(".slang").or(entry.is_folder().then_some(&entry.name));
                let label = stem.and_then(module_name).filter(|_| folder.join(&entry.name) != *self.file.path(self.db));
                items.extend(label.map(|label| Completion::new(label, SymbolKind::Module)));
            }
        }
        items.sort_by(|a, b| a.label.cmp(&b.label));
        items.dedup();
        items
    }

    /// The names in other modules of the project, each with the edit that imports it.
    pub(super) fn importable(&self, typed: &str) -> Vec<(Symbol, SymbolKind, (Span, String))> {
        if typed.len() < LETTERS_BEFORE_IMPORTING || self.unit.language.dialect != Dialect::Slang {
            return Vec::new();
        }
        let (db, folders) = (self.db, self.folders());
        let place = self.place_for_import();
        let mut found = Vec::new();
        for path in db.project_files(&self.file.settings(db).root, Selection::Shaders(Family::C)) {
            let relative = folders
                .iter()
                .filter_map(|folder| path.strip_prefix(folder).ok())
                .min_by_key(|relative| relative.components().count());
            let stem = relative.and_then(|relative| relative.to_str()?.strip_suffix(".slang"));
            let Some(parts) =
                stem.and_then(|stem| stem.split(['/', '\\']).map(module_name).collect::<Option<Vec<_>>>())
            else {
                continue;
            };
            let file = db.file(path, Family::C);
            if file != self.unit.file {
                let names = exports(db, file).iter().filter(|(name, _)| is_wanted(name, typed));
                found.extend(
                    names.map(|(name, kind)| (name.clone(), *kind, (place, format!("import {};\n", parts.join("."))))),
                );
            }
        }
        found
    }

    /// The start of the line after the last import, or else of the file.
    fn place_for_import(&self) -> Span {
        let source = self.file.source(self.db);
        let ends =
            self.unit.references.iter().filter_map(|reference| self.places.of(self.unit.ast[reference.decl].end));
        let last_line = ends.map(|end| source.line_of(end.end())).max();
        let offset = last_line.map_or(0.into(), |line| source.line(line + 1).start());
        self.file.span_of(self.db, TextRange::empty(offset))
    }
}
