//! The macros that a program or its build sets when it runs. Their names stand in its strings; their values do not.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Kind, kind_of};
use crate::base::db::{Db, File};
use crate::base::text::is_in_word;
use crate::compilation::Origin;
use crate::compilation::neighbours::{distance, files_under, neighbourhood};

const MAX_FILES: usize = 4000;

/// Whether a word is spelt as macros are.
pub fn is_shouted(word: &str) -> bool {
    word.len() > 1 && word.contains(|it: char| it.is_ascii_uppercase()) && !word.contains(char::is_lowercase)
}

/// The start of names that the program puts together, as `has_` is.
fn is_prefix(word: &str) -> bool {
    word.len() > 3 && word.ends_with('_') && !word.ends_with("__")
}

/// Each such word that is a string, that follows `-D`, or that a string defines, with its offset.
#[salsa::tracked(returns(deref))]
fn names_in(db: &dyn Db, file: File) -> Vec<(Box<str>, usize)> {
    let text = file.text(db);
    let name_at = |start: usize| {
        let rest = &text[start..];
        let (name, after) =
            rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()));
        let ends_well = after.is_empty() || after.starts_with(['"', '\'', '=', ' ', '\\', ')', '\n', '\r']);
        ((is_shouted(name) || is_prefix(name)) && ends_well).then(|| (name.into(), start))
    };
    let quotes = memchr::memchr2_iter(b'"', b'\'', text.as_bytes()).map(|quote| quote + 1);
    let signs = ["-D", "-D ", "/D ", "\"#define ", "\\n#define "];
    let flags = signs
        .iter()
        .flat_map(|sign| memchr::memmem::find_iter(text.as_bytes(), sign.as_bytes()).map(|at| at + sign.len()));
    quotes.chain(flags).filter_map(name_at).collect()
}

#[salsa::tracked(returns(deref))]
fn program_files(db: &dyn Db, folder: PathBuf, _: ()) -> Vec<File> {
    let is_listing = |path: &Path| path.extension().is_some_and(|extension| extension == "cfg");
    let paths = files_under(db, &folder).iter().filter(move |path| kind_of(path).is_some() || is_listing(path));
    paths.filter(|path| !distance(&folder, path).is_in_a_copy).take(MAX_FILES).map(|path| db.plain_file(path)).collect()
}

#[salsa::tracked]
fn index(db: &dyn Db, folder: PathBuf, _: ()) -> FxHashMap<Box<str>, (File, usize)> {
    let mut found = FxHashMap::default();
    for &file in program_files(db, folder, ()) {
        for (name, offset) in names_in(db, file) {
            found.entry(name.clone()).or_insert((file, *offset));
        }
    }
    found
}

fn origin_at(db: &dyn Db, file: File, offset: usize) -> Origin {
    Origin::Build { path: file.path(db).into(), line: file.source(db).line_of((offset as u32).into()) + 1 }
}

/// Where the project of `shader` names the macro. The first question reads its host code.
pub fn set_by_host(db: &dyn Db, shader: File, name: &str) -> Option<Origin> {
    let prefixes =
        name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|prefix| is_prefix(prefix) && *prefix != name);
    let mut spellings = is_shouted(name).then_some(name).into_iter().chain(prefixes);
    let &(file, offset) =
        spellings.find_map(|spelling| index(db, neighbourhood(db, shader).into(), ()).get(spelling))?;
    Some(origin_at(db, file, offset))
}

/// Where host code has the name of a missing module or file as a string, as it does to supply the text itself.
pub fn supplied_by_host(db: &dyn Db, shader: File, name: &str) -> Option<Origin> {
    supplied_under(db, neighbourhood(db, shader).into(), name.into()).clone()
}

#[salsa::tracked]
fn supplied_under(db: &dyn Db, folder: PathBuf, name: String) -> Option<Origin> {
    let spellings = [format!("\"{name}\""), format!("\"{name}.slang\"")];
    program_files(db, folder, ()).iter().find_map(|&file| {
        let text = file.text(db);
        let found =
            spellings.iter().flat_map(|spelling| memchr::memmem::find_iter(text.as_bytes(), spelling.as_bytes()));
        let is_own_include = |at: usize| text[..at].trim_end().ends_with("include");
        found.into_iter().find(|at| !is_own_include(*at)).map(|at| origin_at(db, file, at))
    })
}

/// Where host code beside `shader` that loads it declares `name` in a string, as it does to add text of its own.
pub fn declared_by_host(db: &dyn Db, shader: File, name: &str) -> Option<Origin> {
    let declares = |line: &str| {
        let code = line.trim_start().strip_prefix('"').unwrap_or_default();
        let rest = code.split_once(' ').and_then(|(_, rest)| rest.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with('(') || code.starts_with("struct ") && !rest.starts_with(is_in_word))
    };
    let own_name = shader.path(db).file_name()?.to_str()?;
    let beside = hosts_in(db, shader.path(db).parent()?.into(), ()).iter();
    beside.filter(|host| host.text(db).contains(own_name)).find_map(|host| {
        let line = host.text(db).lines().position(declares)?;
        Some(Origin::Build { path: host.path(db).into(), line: line as u32 + 1 })
    })
}

#[salsa::tracked(returns(deref))]
fn hosts_in(db: &dyn Db, folder: PathBuf, _: ()) -> Vec<File> {
    const MAX_HOSTS: usize = 200;
    let paths = db.entries(&folder).iter().map(|entry| folder.join(&entry.name));
    paths.filter(|path| kind_of(path) == Some(Kind::Host)).take(MAX_HOSTS).map(|path| db.plain_file(&path)).collect()
}

/// Whether the project has any code that could supply something.
pub fn has_host(db: &dyn Db, shader: File) -> bool {
    has_host_under(db, neighbourhood(db, shader).into(), ())
}

#[salsa::tracked(returns(copy))]
fn has_host_under(db: &dyn Db, folder: PathBuf, _: ()) -> bool {
    files_under(db, &folder).iter().any(|path| kind_of(path).is_some())
}
