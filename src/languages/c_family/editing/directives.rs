//! Completes directives, the macros that they test, and the paths that they include.

use std::path::Path;

use super::Caret;
use crate::base::config::{Family, Language};
use crate::base::db::{Db, File};
use crate::languages::c_family::preprocess::{DIRECTIVES, Environment, Macros, Profile, Search};
use crate::languages::{Completion, SymbolKind};

/// Extensions that name no language, and that included files often have.
const HEADER_EXTENSIONS: [&str; 2] = ["h", "inc"];

pub(crate) fn words(all: &[&str], kind: SymbolKind) -> Vec<Completion> {
    all.iter().map(|word| Completion::new(*word, kind)).collect()
}

/// `None` unless the caret is in a directive that all compilers have, and whose operands are no ordinary code.
pub(crate) fn directive_completions(
    db: &dyn Db,
    file: File,
    caret: &Caret<'_>,
    profile: &Profile,
    macros: &Macros,
) -> Option<Vec<Completion>> {
    let line: Vec<_> = caret.line().iter().map(|token| token.text).collect();
    Some(match line[..] {
        ["#"] => words(&[DIRECTIVES, profile.own_directives].concat(), SymbolKind::Keyword),
        ["#", "include", ..] => include_completions(db, file, caret.text_from(2)),
        ["#", "if" | "ifdef" | "ifndef" | "elif" | "undef", ..] => {
            let names = macros.all().map(|defined| Completion::new(defined.name.text.as_str(), SymbolKind::Macro));
            names.chain(words(&["defined"], SymbolKind::Keyword)).collect()
        }
        _ => return None,
    })
}

/// `typed` is the path so far, with its opening mark: `"a/b` or `<a/b`.
pub(crate) fn include_completions(db: &dyn Db, file: File, typed: &str) -> Vec<Completion> {
    let Some(path) = typed.strip_prefix(['"', '<']).map(|path| path.replace('\\', "/")) else { return Vec::new() };
    let inner = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_source = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        Language::of_extension(path).is_some_and(|language| language.family() == Family::C)
            || HEADER_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let mut items = Vec::new();
    for root in Search::new(db, Some(file), true, &Environment::of(db, file), &[]).folders {
        let folder = root.join(inner);
        for entry in db.entries(&folder).iter().filter(|entry| !entry.name.starts_with('.')) {
            let path = folder.join(&entry.name);
            if path != *file.path(db) && (entry.is_folder() || is_source(&path)) {
                items.push(Completion::new(entry.name.as_str(), SymbolKind::Module));
            }
        }
    }
    items.sort_by(|a, b| a.label.cmp(&b.label));
    items.dedup();
    items
}
