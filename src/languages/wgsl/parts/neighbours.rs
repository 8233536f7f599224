//! The files of the project that may be joined with a file. They are looked at only once a name is missing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::includes::{included, links};
use super::marks::{is_template, macros};
use crate::base::config::{Family, Language};
use crate::base::db::{Db, File, Piece};
use crate::base::text::TextRange;
use crate::compilation::{around, files_under, neighbourhood};
use crate::languages::wgsl::module::{Meaning, Table, has_modules, items};
use crate::languages::wgsl::syntax::{Kind, declaration, tokens};

/// Past these counts, the files furthest from the one at hand are left out.
const MAX_SHADERS: usize = 1000;
const MAX_HOSTS: usize = 4000;

const HOST_EXTENSIONS: [&str; 21] = [
    "rs", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "html", "py", "c", "cc", "cpp", "cxx", "h", "hpp", "cs", "go",
    "zig", "kt", "swift",
];

#[salsa::tracked(returns(deref))]
fn shaders_under(db: &dyn Db, folder: PathBuf, _: ()) -> Vec<PathBuf> {
    let is_shader = |path: &&PathBuf| db.resolver().language(path) == Some(Language::Wgsl);
    files_under(db, &folder).iter().filter(is_shader).cloned().collect()
}

#[salsa::tracked(returns(deref))]
fn hosts_under(db: &dyn Db, folder: PathBuf, _: ()) -> Vec<PathBuf> {
    let is_host = |path: &&PathBuf| path.extension().is_some_and(|own| HOST_EXTENSIONS.iter().any(|it| own == *it));
    files_under(db, &folder).iter().filter(is_host).cloned().collect()
}

/// The files around a shader. Most of a project's shaders have the same, and share what is worked out from them.
#[salsa::interned]
struct Vicinity<'db> {
    folder: PathBuf,
    /// Positions in [`shaders_under`] and in [`hosts_under`].
    shader_range: Range<usize>,
    host_range: Range<usize>,
}

#[salsa::tracked(returns(copy))]
fn vicinity(db: &dyn Db, file: File) -> Vicinity<'_> {
    let (folder, own) = (neighbourhood(db, file).to_owned(), file.path(db));
    let shaders = around(shaders_under(db, folder.clone(), ()), own, MAX_SHADERS);
    let hosts = around(hosts_under(db, folder.clone(), ()), own, MAX_HOSTS);
    Vicinity::new(db, folder, shaders, hosts)
}

#[salsa::tracked(returns(deref))]
fn shaders_in<'db>(db: &'db dyn Db, vicinity: Vicinity<'db>) -> Vec<File> {
    let paths = &shaders_under(db, vicinity.folder(db).clone(), ())[vicinity.shader_range(db).clone()];
    paths.iter().map(|path| db.file(path, Family::Wgsl)).collect()
}

/// The other WGSL files around `file`.
pub(super) fn shaders_around(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    shaders_in(db, vicinity(db, file)).iter().copied().filter(move |other| *other != file)
}

/// Less is nearer.
fn remoteness(db: &dyn Db, file: File, other: File) -> Reverse<usize> {
    Reverse(file.path(db).components().zip(other.path(db).components()).take_while(|(a, b)| a == b).count())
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

/// By the name of a WGSL file: the hosts that have it in their text.
#[salsa::tracked]
fn hosts_by_shader<'db>(db: &'db dyn Db, vicinity: Vicinity<'db>) -> FxHashMap<OsString, Vec<File>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for path in &hosts_under(db, vicinity.folder(db).clone(), ())[vicinity.host_range(db).clone()] {
        let host = db.plain_file(path);
        for name in named_shaders(db, host).iter().filter_map(|shader| shader.file_name()) {
            found.entry(name.to_owned()).or_default().push(host);
        }
    }
    found
}

#[salsa::tracked]
fn shaders_by_name<'db>(db: &'db dyn Db, vicinity: Vicinity<'db>) -> FxHashMap<OsString, Vec<File>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &shader in shaders_in(db, vicinity) {
        found.entry(shader.path(db).file_name().unwrap_or_default().to_owned()).or_default().push(shader);
    }
    found
}

/// The files that a host names together with `file`, as it does to join them. The nearest come first.
#[salsa::tracked(returns(deref))]
fn named_with(db: &dyn Db, file: File) -> Vec<File> {
    if shaders_around(db, file).next().is_none() {
        return Vec::new();
    }
    let (vicinity, own) = (vicinity(db, file), file.path(db));
    let hosts = own.file_name().and_then(|name| hosts_by_shader(db, vicinity).get(name)).into_iter().flatten();
    let lists = hosts.map(|host| named_shaders(db, *host)).filter(|paths| paths.iter().any(|path| own.ends_with(path)));
    let shaders = shaders_by_name(db, vicinity);
    // Of several files with one name, the nearest is meant.
    let meant_by = |path: &PathBuf| {
        let fitting = shaders.get(path.file_name()?)?.iter().filter(|it| **it != file && it.path(db).ends_with(path));
        fitting.copied().min_by_key(|other| remoteness(db, file, *other))
    };
    let mut meant: Vec<_> = lists.flatten().filter_map(meant_by).collect();
    meant.sort_by_cached_key(|other| (remoteness(db, file, *other), other.path(db)));
    meant.dedup();
    meant.retain(|other| can_join(db, file, *other));
    meant
}

/// Two files that declare one name are never in one program.
fn can_join(db: &dyn Db, file: File, other: File) -> bool {
    let own = Table::of(db, file);
    let mut certain = Table::of(db, other).declared().filter(|binding| binding.condition.is_always());
    !certain.any(|it| own.get(&it.name).iter().any(|own| own.meaning == Meaning::Declared && own.condition.is_always()))
}

/// By file: those that include it, at any remove.
#[salsa::tracked]
fn includers_in<'db>(db: &'db dyn Db, vicinity: Vicinity<'db>) -> FxHashMap<File, Vec<File>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &includer in shaders_in(db, vicinity) {
        included(db, includer).iter().for_each(|file| found.entry(*file).or_default().push(includer));
    }
    found
}

/// The files that include `file`, and all else that they include.
#[salsa::tracked(returns(deref))]
fn included_with(db: &dyn Db, file: File) -> Vec<File> {
    let mut includers = includers_in(db, vicinity(db, file)).get(&file).cloned().unwrap_or_default();
    includers.sort_by_cached_key(|includer| remoteness(db, file, *includer));
    let mut seen = FxHashSet::from_iter([file]);
    let joined = includers.iter().flat_map(|includer| included(db, *includer).iter().chain([includer]));
    joined.copied().filter(|&it| seen.insert(it)).collect()
}

/// Whether another file includes it, at module scope or in a body. Not for queries.
pub(super) fn is_included(db: &dyn Db, file: File) -> bool {
    let stem = file.path(db).file_stem().unwrap_or_default().to_string_lossy();
    let mut naming = shaders_around(db, file).filter(|other| other.text(db).contains(&*stem));
    naming.any(|other| links(db, other).iter().any(|&(_, target)| target == file))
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
        let mut names = source.tree[source.attributes].iter().map(|it| source.tree.name(it.name).text);
        names.any(|name| matches!(name, "vertex" | "fragment" | "compute"))
    })
}

/// By name: the files that declare it.
#[salsa::tracked]
fn declarers_in<'db>(db: &'db dyn Db, vicinity: Vicinity<'db>) -> BTreeMap<SmolStr, Vec<File>> {
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &file in shaders_in(db, vicinity) {
        Table::of(db, file).declared().for_each(|binding| found.entry(binding.name.clone()).or_default().push(file));
    }
    found
}

/// The likeliest of the files that declare `name` and could be joined with `file`.
pub(super) fn declarer_nearby(db: &dyn Db, file: File, name: &str) -> Option<File> {
    if has_modules(db, file) {
        return None;
    }
    let declares = |other: &File| Table::of(db, *other).get(name).iter().any(|it| it.meaning == Meaning::Declared);
    let joined = included_with(db, file).iter().chain(named_with(db, file)).copied().find(declares);
    joined.or_else(|| {
        let others = declarers_in(db, vicinity(db, file)).get(name)?.iter().copied();
        let joinable = others.filter(|&other| other != file && can_join(db, file, other));
        joinable.min_by_key(|&other| (has_entry_point(db, other), remoteness(db, file, other)))
    })
}

/// The names for which [`declarer_nearby`] may find a file.
pub(super) fn names_nearby(db: &dyn Db, file: File) -> impl Iterator<Item = &str> {
    let names = (!has_modules(db, file)).then(|| declarers_in(db, vicinity(db, file)).keys());
    names.into_iter().flatten().map(SmolStr::as_str)
}

/// Whether a file nearby gives the name to `#define`, so that the project has macros. Not for queries.
pub(super) fn is_macro_nearby(db: &dyn Db, file: File, name: &str) -> bool {
    shaders_around(db, file).any(|other| macros(other.text(db)).any(|defined| defined == name))
}

/// Whether other files use the name without declaring it either: a template in the same folder, or several files nearby.
/// Not for queries.
pub(super) fn is_supplied_to_others(db: &dyn Db, file: File, name: &str) -> bool {
    const MIN_PLAIN_USERS: usize = 3;
    let lacks_it = |other: &File| {
        let text = other.text(db);
        let words: Vec<_> = tokens(text).filter(|(kind, _)| !kind.is_trivia()).collect();
        // `@vertex` and `@builtin(position)` name nothing in scope.
        let is_word_of_attribute =
            |it: &[(Kind, TextRange)]| it[1].0 == Kind::At || matches!(&text[it[0].1], "builtin" | "interpolate");
        let named = words.windows(4).filter(|it| it[2].0 == Kind::Ident && &text[it[2].1] == name);
        let mut uses = named.filter(|it| !is_word_of_attribute(it)).peekable();
        let may_declare = |before: Kind, after: Kind| {
            before.is_keyword() || matches!(before, Kind::Dot | Kind::TemplateClose) || after == Kind::Colon
        };
        uses.peek().is_some() && !uses.any(|it| may_declare(it[1].0, it[3].0)) && !has_modules(db, *other)
    };
    let users = shaders_around(db, file).filter(|other| other.text(db).contains(name)).filter(lacks_it);
    let is_sibling = |other: File| other.path(db).parent() == file.path(db).parent();
    (1..).zip(users).any(|(count, other)| count >= MIN_PLAIN_USERS || is_sibling(other) && is_template(other.text(db)))
}
