//! The files of the project that may be joined with a file. They are looked at only once a name is missing.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::includes::{included, links};
use super::marks::{is_template, macros};
use crate::base::config::{Family, Language};
use crate::base::db::{Db, File, Piece};
use crate::compilation::{files_under, neighbourhood};
use crate::languages::wgsl::module::{Meaning, Table, has_modules, items};
use crate::languages::wgsl::syntax::{Kind, declaration, tokens};

/// Past these counts, the files furthest from the one at hand are left out.
const MAX_SHADERS: usize = 1000;
const MAX_HOSTS: usize = 4000;

const HOST_EXTENSIONS: [&str; 21] = [
    "rs", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "html", "py", "c", "cc", "cpp", "cxx", "h", "hpp", "cs", "go",
    "zig", "kt", "swift",
];

fn nearest(db: &dyn Db, file: File, count: usize, is_wanted: impl Fn(&Path) -> bool) -> Vec<&PathBuf> {
    let own = file.path(db);
    let all = files_under(db, neighbourhood(db, file)).iter();
    let mut found: Vec<_> = all.filter(|path| *path != own && is_wanted(path)).collect();
    let shared = |path: &Path| path.components().zip(own.components()).take_while(|(a, b)| a == b).count();
    found.sort_by_cached_key(|path| std::cmp::Reverse(shared(path)));
    found.truncate(count);
    found
}

/// The project's other WGSL files, nearest first.
#[salsa::tracked(returns(deref))]
pub(super) fn shaders_around(db: &dyn Db, file: File) -> Vec<File> {
    let paths = nearest(db, file, MAX_SHADERS, |path| db.resolver().language(path) == Some(Language::Wgsl));
    paths.into_iter().map(|path| db.file(path, Family::Wgsl)).collect()
}

/// Each path of a WGSL file in a host's text, without the steps that climb.
#[salsa::tracked(returns(deref))]
fn named_shaders(db: &dyn Db, host: File) -> Vec<PathBuf> {
    const MAX_PATH_LENGTH: usize = 256;
    let text = host.text(db);
    let path_before = |dot: usize| {
        let is_in_path = |character: char| character.is_alphanumeric() || "_-./".contains(character);
        let before = &text[text.ceil_char_boundary(dot.saturating_sub(MAX_PATH_LENGTH))..dot];
        let stem = &before[before.trim_end_matches(is_in_path).len()..];
        PathBuf::from(format!("{}.wgsl", stem.trim_start_matches(['.', '/'])))
    };
    memchr::memmem::find_iter(text.as_bytes(), b".wgsl").map(path_before).collect()
}

/// The files that a host names together with `file`, as it does to join them.
#[salsa::tracked(returns(deref))]
fn named_with(db: &dyn Db, file: File) -> Vec<File> {
    let shaders = shaders_around(db, file);
    if shaders.is_empty() {
        return Vec::new();
    }
    let is_host = |path: &Path| path.extension().is_some_and(|own| HOST_EXTENSIONS.iter().any(|it| own == *it));
    let mut named: FxHashSet<&PathBuf> = FxHashSet::default();
    for host in nearest(db, file, MAX_HOSTS, is_host) {
        let paths = named_shaders(db, db.plain_file(host));
        if paths.iter().any(|path| file.path(db).ends_with(path)) {
            named.extend(paths);
        }
    }
    // Of several files with one name, the nearest is meant.
    let meant = named.into_iter().filter_map(|path| shaders.iter().position(|it| it.path(db).ends_with(path)));
    let mut meant: Vec<usize> = meant.collect();
    meant.sort_unstable();
    meant.dedup();
    meant.into_iter().map(|index| shaders[index]).filter(|&other| can_join(db, file, other)).collect()
}

/// Two files that declare one name are never in one program.
fn can_join(db: &dyn Db, file: File, other: File) -> bool {
    let own = Table::of(db, file);
    let mut certain = Table::of(db, other).declared().filter(|binding| binding.condition.is_always());
    !certain.any(|it| own.get(&it.name).iter().any(|own| own.meaning == Meaning::Declared && own.condition.is_always()))
}

/// The files that include `file`, and all else that they include.
#[salsa::tracked(returns(deref))]
fn included_with(db: &dyn Db, file: File) -> Vec<File> {
    let includers = shaders_around(db, file).iter().filter(|&&other| included(db, other).contains(&file));
    let mut seen = FxHashSet::from_iter([file]);
    includers
        .flat_map(|includer| included(db, *includer).iter().chain([includer]))
        .copied()
        .filter(|&it| seen.insert(it))
        .collect()
}

/// Whether another file includes it, at module scope or in a body. Not for queries.
pub(super) fn is_included(db: &dyn Db, file: File) -> bool {
    let stem = file.path(db).file_stem().unwrap_or_default().to_string_lossy();
    let mut naming = shaders_around(db, file).iter().filter(|other| other.text(db).contains(&*stem));
    naming.any(|&other| links(db, other).iter().any(|&(_, target)| target == file))
}

fn declarations_in(db: &dyn Db, file: File, name: &str) -> Vec<Piece> {
    let bindings = Table::of(db, file).get(name).iter();
    bindings.filter(|it| it.meaning == Meaning::Declared && !it.condition.is_never()).map(|it| it.piece).collect()
}

/// The declarations of a name that `file` lacks, if just one of the files that are joined with it has any.
pub(crate) fn borrowed(db: &dyn Db, file: File, name: &str) -> Vec<Piece> {
    if has_modules(db, file) {
        return Vec::new();
    }
    let declaring = |files: &[File]| -> Vec<Vec<Piece>> {
        files.iter().map(|&other| declarations_in(db, other, name)).filter(|found| !found.is_empty()).collect()
    };
    let mut found = declaring(included_with(db, file));
    if found.is_empty() {
        found = declaring(named_with(db, file));
    }
    found.pop().filter(|_| found.is_empty()).unwrap_or_default()
}

#[salsa::tracked(returns(copy))]
pub(super) fn has_entry_point(db: &dyn Db, file: File) -> bool {
    let mut functions = items(db, file).iter().filter(|item| item.kind == Kind::Function);
    functions.any(|item| {
        let source = declaration(db, item.piece);
        let mut names = source.tree[source.attributes].iter().map(|it| source.tree[it.name].text.as_str());
        names.any(|name| matches!(name, "vertex" | "fragment" | "compute"))
    })
}

/// The likeliest declaration of each name in the files that could be joined with `file`.
#[salsa::tracked]
pub(super) fn declared_nearby(db: &dyn Db, file: File) -> FxHashMap<smol_str::SmolStr, Piece> {
    let mut found = FxHashMap::default();
    if has_modules(db, file) {
        return found;
    }
    let mut others: Vec<_> = shaders_around(db, file).iter().filter(|&&other| can_join(db, file, other)).collect();
    others.sort_by_key(|&&other| has_entry_point(db, other));
    for &other in included_with(db, file).iter().chain(named_with(db, file)).chain(others) {
        for binding in Table::of(db, other).declared() {
            found.entry(binding.name.clone()).or_insert(binding.piece);
        }
    }
    found
}

/// Whether a file nearby gives the name to `#define`, so that the project has macros. Not for queries.
pub(super) fn is_macro_nearby(db: &dyn Db, file: File, name: &str) -> bool {
    shaders_around(db, file).iter().any(|other| macros(other.text(db)).any(|defined| defined == name))
}

/// Whether a template in the same folder uses the name without declaring it either. Not for queries.
pub(super) fn is_supplied_to_sibling(db: &dyn Db, file: File, name: &str) -> bool {
    let siblings = shaders_around(db, file).iter().filter(|other| other.path(db).parent() == file.path(db).parent());
    siblings.filter(|other| other.text(db).contains(name) && is_template(other.text(db))).any(|&other| {
        let text = other.text(db);
        let words: Vec<_> = tokens(text).filter(|(kind, _)| !kind.is_trivia()).collect();
        let mut uses = words.windows(3).filter(|it| it[1].0 == Kind::Ident && &text[it[1].1] == name).peekable();
        let may_declare =
            |before: Kind, after: Kind| before.is_keyword() || before == Kind::Dot || after == Kind::Colon;
        uses.peek().is_some() && !uses.any(|it| may_declare(it[0].0, it[2].0))
    })
}
