//! Finds the module around a file that cannot be checked alone: a header, or a part of a module.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Unit, is_hlsl, parse_unit, search_for};
use crate::base::config::Family;
use crate::base::db::{Db, File, Selection};
use crate::languages::c_family::preprocess::{Environment, read, spell};
use crate::languages::c_family::source::Kind;
use crate::languages::slang::syntax::ast::ReferenceKind;

/// Whether the file's name says that it is meant to be included.
fn is_header(db: &dyn Db, file: File) -> bool {
    let extension = file.path(db).extension().map(|extension| extension.to_ascii_lowercase());
    file.language(db).is_none()
        || extension.is_some_and(|extension| ["slangh", "hlsli", "fxh", "h"].iter().any(|header| extension == *header))
}

/// The last part of each path that the file includes, under any condition, in lower case.
#[salsa::tracked]
fn included_names(db: &dyn Db, file: File) -> Vec<String> {
    let tokens = read(db, file.root(db));
    let name = |line: &[_]| match line {
        [include, path @ ..] if crate::languages::c_family::Token::is_word(include, "include") => {
            let length = path.iter().take_while(|token| token.kind != Kind::End).count();
            let path = spell(&path[..length]).to_lowercase();
            path.trim_matches(['"', '<', '>']).rsplit(['/', '\\']).next().map(str::to_owned)
        }
        _ => None,
    };
    tokens.split(|token| token.kind == Kind::Directive).skip(1).filter_map(name).collect()
}

/// The nearest file of the project that includes a header, directly or through other headers.
#[salsa::tracked(returns(copy))]
fn includer(db: &dyn Db, header: File) -> Option<File> {
    let path = header.path(db);
    let mut candidates: Vec<&Path> =
        db.project_files(&header.settings(db).root, Selection::Shaders(Family::C)).iter().map(|path| &**path).collect();
    let shared = |other: &Path| other.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    candidates.sort_by_cached_key(|other| std::cmp::Reverse(shared(other)));
    let (mut wanted, mut seen) = (vec![header], FxHashSet::from_iter([header]));
    while let Some(included) = wanted.pop() {
        let name = included.path(db).file_name()?.to_string_lossy().to_lowercase();
        for file in candidates.iter().map(|path| db.file(path, Family::C)) {
            if !included_names(db, file).contains(&name) || !seen.insert(file) {
                continue;
            }
            if is_header(db, file) {
                wanted.push(file);
            } else if own_unit(db, file).0.holds(header) {
                return Some(file);
            }
        }
    }
    None
}

fn own_unit(db: &dyn Db, file: File) -> (&Arc<Unit>, Arc<Environment>) {
    let environment = Arc::new(Environment::new(file.settings(db)));
    (parse_unit(db, file, is_hlsl(db, file), environment.clone()), environment)
}

/// The unit in which a file's text is checked, and the environment of its program.
pub(super) fn home(db: &dyn Db, file: File) -> (&Arc<Unit>, Arc<Environment>) {
    own_unit(db, is_header(db, file).then(|| includer(db, file)).flatten().unwrap_or(file))
}

/// The primary file of the module that a unit is `implementing`. Its parts often lie in folders below it.
pub(super) fn primary_file(db: &dyn Db, part: &Unit, environment: &Environment) -> Option<File> {
    let mut search = search_for(db, part, part.reference(ReferenceKind::Implementing)?, environment);
    let root = &part.file.settings(db).root;
    let above = part.file.path(db).ancestors().skip(2).take_while(|folder| folder.starts_with(root));
    search.folders.extend(above.map(Path::to_path_buf));
    search.find(db).ok().filter(|&found| found != part.file)
}
