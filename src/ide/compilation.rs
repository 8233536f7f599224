//! How a file is compiled, and where each fact came from.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::navigation;
use super::table::{self, Align};
use crate::base::db::{Db, File};
use crate::compilation::{self, Compilation, Meaning, Origin};
use crate::languages::registry;

#[derive(Serialize)]
pub struct Report {
    pub facts: Vec<Row>,
    /// For a header: the files that include it. It is judged in the first.
    pub includers: Vec<PathBuf>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub key: &'static str,
    pub value: String,
    pub origin: String,
}

pub fn relative(path: &Path, root: &Path) -> String {
    let shown = path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    if shown.is_empty() { ".".into() } else { shown }
}

/// The folders that nobody stated, from which `files` and what they reach take an include or an import.
pub fn inferred_roots(db: &dyn Db, files: Vec<File>) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for file in registry::reachable(db, files) {
        let Some(compilation) = registry::compilation_of(db, file) else { continue };
        for (place, target) in navigation::links(db, file) {
            let written = place.text(db);
            let is_path = written.starts_with(['"', '<']);
            let parts = written.split(|it| it == '/' || it == '\\' || it == '.' && !is_path).count();
            let root = target.path(db).ancestors().nth(parts).filter(|_| !written.contains(".."));
            let is_stated = |root: &Path| {
                Some(root) == file.path(db).parent() || compilation.search_paths.iter().any(|it| it.value == root)
            };
            roots.extend(root.filter(|root| !is_stated(root)).map(Path::to_path_buf));
        }
    }
    roots.sort();
    roots.dedup();
    roots
}

fn rows_of(compilation: &Compilation, root: &Path) -> Vec<Row> {
    let row = |key, value: String, origin: &Origin| Row { key, value, origin: origin.describe(root) };
    let mut rows = vec![row("compiler", compilation.compiler.value.name().into(), &compilation.compiler.origin)];
    rows.extend(compilation.target.iter().map(|it| row("target", it.value.name().into(), &it.origin)));
    rows.extend(compilation.entry.iter().map(|it| row("entry", it.value.clone(), &it.origin)));
    rows.extend(compilation.stage.iter().map(|it| row("stage", it.value.clone(), &it.origin)));
    let flags = compilation.flags.iter().filter(|flag| matches!(flag.meaning, Meaning::Other | Meaning::Profile));
    rows.extend(flags.map(|flag| row("flag", flag.to_string(), &flag.origin)));
    rows.extend(
        compilation.defines.iter().map(|it| row("define", format!("{}={}", it.value.0, it.value.1), &it.origin)),
    );
    rows.extend(compilation.search_paths.iter().map(|it| row("search path", relative(&it.value, root), &it.origin)));
    rows
}

pub fn report(db: &dyn Db, file: File) -> Report {
    let settings = file.settings(db);
    let (root, mut notes) = (&settings.root, Vec::new());
    let row = |key, value: String, origin: &str| Row { key, value, origin: origin.into() };
    let includers: Vec<_> = registry::includers(db, file).collect();
    let mut facts = vec![row("project", root.display().to_string(), "")];
    facts.extend(registry::language_of(db, file).map(|language| row("language", language.name().into(), "")));
    facts.extend(settings.variant.iter().map(|name| row("variant", name.clone(), "the settings")));
    if let Some(first) = includers.first().map(|includer| includer.path(db)) {
        let origin =
            if settings.includers.iter().any(|it| it == first) { "the settings" } else { "the project's files" };
        facts.push(row("includer", relative(first, root), origin));
    }
    match registry::compilation_of(db, file) {
        Some(compilation) => {
            facts.extend(rows_of(compilation, root));
            let inferred = inferred_roots(db, vec![includers.first().copied().unwrap_or(file)]);
            facts.extend(inferred.iter().map(|path| row("search path", relative(path, root), "the project's files")));
            if !compilation.has_command {
                notes.push(
                    "the compiler's whole command line is not known, so its defaults are assumed; `flags` states it"
                        .into(),
                );
            }
            let unreadable = compilation::unreadable_build_files(db, file).into_iter();
            notes.extend(unreadable.map(|(path, reason)| format!("{} is passed over: {reason}", relative(path, root))));
        }
        None => {
            facts.extend(settings.defines.keys().map(|name| row("define", name.clone(), "the settings")));
            facts.extend(
                settings.search_paths.iter().map(|path| row("search path", relative(path, root), "the settings")),
            );
        }
    }
    if includers.len() > 1 {
        notes.push(format!("{} files include it; `includers` picks one", includers.len()));
    }
    Report { facts, includers: includers.iter().map(|it| it.path(db).into()).collect(), notes }
}

impl Report {
    pub fn table(&self) -> String {
        let rows: Vec<_> =
            self.facts.iter().map(|row| [row.key.into(), row.value.clone(), row.origin.clone()]).collect();
        let columns = ["fact", "value", "from"].map(|title| (title, Align::Left));
        table::render(columns, &rows) + &super::layouts::footnotes(&self.notes)
    }
}
