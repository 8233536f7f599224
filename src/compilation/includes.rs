//! Which files include which, under any condition. A front end then sees whether an includer really holds the text.

use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::neighbours::{around, distance, files_under, neighbourhood};
use super::roots::{Inferred, infer};
use crate::base::config::{Family, Language};
use crate::base::db::{Db, File, Selection};
use crate::base::system::normalize;

/// Past this, includers are looked for in a folder nearer to the header.
const MAX_INDEXED_SHADERS: usize = 3000;
const MAX_INCLUDERS: usize = 64;

const HEADER_EXTENSIONS: [&str; 9] = ["slangh", "hlsli", "fxh", "cginc", "ush", "glsli", "glslh", "inc", "h"];
/// What only a file that is compiled by itself has.
const SIGNS_OF_A_MAIN_FILE: [&str; 6] =
    [" main(", "[shader(", "[numthreads", "#version", "\nmodule ", "\nimplementing "];

#[salsa::tracked(returns(copy))]
pub fn is_header(db: &dyn Db, file: File) -> bool {
    let extension = file.path(db).extension().unwrap_or_default();
    let is_marked = file.path(db).file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".h"));
    is_marked
        || file.language(db).is_none()
        || HEADER_EXTENSIONS.iter().any(|header| extension.eq_ignore_ascii_case(header))
}

#[salsa::tracked(returns(copy))]
fn may_be_included(db: &dyn Db, file: File) -> bool {
    let has = |sign: &&str| memmem::find(file.text(db).as_bytes(), sign.as_bytes()).is_some();
    is_header(db, file) || !SIGNS_OF_A_MAIN_FILE.iter().any(has)
}

/// The path in each `#include`.
#[salsa::tracked(returns(deref))]
fn included_paths(db: &dyn Db, file: File) -> Vec<String> {
    let text = file.text(db);
    let path_after = |hash: usize| {
        let operand =
            text[hash + 1..].trim_start_matches([' ', '\t']).strip_prefix("include")?.trim_start_matches([' ', '\t']);
        let path = operand.strip_prefix(['"', '<'])?.split(['"', '>', '\n', '\r']).next()?;
        let is_first_on_its_line =
            text[..hash].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| "\r\n".contains(it));
        is_first_on_its_line.then(|| path.replace('\\', "/"))
    };
    memchr::memchr_iter(b'#', text.as_bytes()).filter_map(path_after).collect()
}

/// The files that an include may mean, whatever compilation `file` is a part of.
#[salsa::tracked(returns(deref))]
fn included_files(db: &dyn Db, file: File) -> Vec<File> {
    let mut found = Vec::new();
    for name in included_paths(db, file) {
        let folders = file.path(db).parent().into_iter().chain(file.settings(db).search_paths.iter().map(|it| &**it));
        let mapped = std::iter::once_with(|| super::engine_path(db, file, name)).flatten();
        let mut stated =
            folders.map(|folder| normalize(&folder.join(name))).chain(mapped).map(|path| db.file(&path, Family::C));
        let inferred = || match infer(db, file, name) {
            Inferred::Nothing => Vec::new(),
            Inferred::File(path) => vec![path],
            Inferred::Ambiguous(paths) => paths,
        };
        match stated.find(|file| file.exists(db)) {
            Some(included) => found.push(included),
            None => found.extend(inferred().iter().map(|path| db.file(path, Family::C))),
        }
    }
    found
}

fn shaders_under<'db>(db: &'db dyn Db, folder: &Path) -> &'db [PathBuf] {
    db.project_files(folder, Selection::Shaders(Family::C))
}

/// By real path: the shaders under `folder`, and the headers that they reach, which include a file directly.
#[salsa::tracked]
fn direct_includers(db: &dyn Db, folder: PathBuf, _: ()) -> FxHashMap<PathBuf, Vec<File>> {
    let mut pending: Vec<_> = shaders_under(db, &folder).iter().map(|path| db.file(path, Family::C)).collect();
    let mut seen: FxHashSet<_> = pending.iter().copied().collect();
    let mut includers: FxHashMap<PathBuf, Vec<File>> = FxHashMap::default();
    while let Some(file) = pending.pop() {
        for &included in included_files(db, file) {
            includers.entry(included.real_path(db).into()).or_default().push(file);
            pending.extend(seen.insert(included).then_some(included));
        }
    }
    includers
}

fn searched_folder(db: &dyn Db, file: File) -> Option<&Path> {
    let widest = neighbourhood(db, file);
    let above: Vec<_> = file.path(db).ancestors().skip(1).take_while(|folder| folder.starts_with(widest)).collect();
    let is_small =
        |folder: &&Path| !files_under(db, folder).is_empty() && shaders_under(db, folder).len() <= MAX_INDEXED_SHADERS;
    above.into_iter().rev().find(is_small)
}

/// The files that may be compiled with `file` inside them, the likeliest first. All have one compiler.
/// Empty for a file that is compiled by itself, or that nothing includes.
#[salsa::tracked(returns(deref))]
pub fn includers(db: &dyn Db, file: File) -> Vec<File> {
    let Some(folder) = may_be_included(db, file).then(|| searched_folder(db, file)).flatten() else {
        return Vec::new();
    };
    let direct = direct_includers(db, folder.into(), ());
    let includers_of = |file: File| direct.get(file.real_path(db)).map_or(&[][..], Vec::as_slice);
    let (mut pending, mut seen, mut found) = (vec![file], FxHashSet::from_iter([file]), Vec::new());
    while let Some(included) = pending.pop() {
        for &includer in includers_of(included).iter().filter(|includer| seen.insert(**includer)) {
            let is_main = !may_be_included(db, includer);
            if !is_header(db, includer) && (is_main || includers_of(includer).is_empty()) {
                found.push(includer);
            }
            pending.extend((!is_main).then_some(includer));
        }
    }
    let chosen = &file.settings(db).includers;
    found.sort_by_cached_key(|includer| {
        let (path, language) = (includer.path(db), includer.language(db));
        let choice = chosen.iter().position(|chosen| chosen == path).unwrap_or(usize::MAX);
        let is_foreign = file.language(db).is_some_and(|own: Language| Some(own) != language);
        (choice, is_foreign, distance(file.path(db), path), may_be_included(db, *includer), path)
    });
    found.truncate(MAX_INCLUDERS);
    let compiler = found.first().map(|first| super::of(db, *first).compiler.value);
    found.retain(|includer| Some(super::of(db, *includer).compiler.value) == compiler);
    found
}

/// The shaders and shared headers around `file`, the nearest first.
pub fn shaders_near(db: &dyn Db, file: File, count: usize) -> Vec<File> {
    let Some(folder) = searched_folder(db, file) else { return Vec::new() };
    let (shaders, all) = (shaders_under(db, folder), files_under(db, folder));
    let is_header_beside =
        |path: &&PathBuf| path.parent() == file.path(db).parent() && path.extension().is_some_and(|it| it == "h");
    let beside = all[around(all, file.path(db), 2 * count)].iter().filter(is_header_beside);
    let mut paths: Vec<_> = shaders[around(shaders, file.path(db), 2 * count)].iter().chain(beside).collect();
    paths.sort_by_cached_key(|path| distance(file.path(db), path));
    paths.into_iter().filter(|path| *path != file.path(db)).take(count).map(|path| db.file(path, Family::C)).collect()
}
