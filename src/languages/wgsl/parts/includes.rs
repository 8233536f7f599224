//! The files that a file includes as text.

use std::path::Path;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::base::config::Family;
use crate::base::db::{Content, Db, File, Piece, Span};
use crate::base::system::normalize;
use crate::compilation::{Inferred, infer};
use crate::languages::wgsl::imports;
use crate::languages::wgsl::module::{Style, include_paths, style};
use crate::languages::wgsl::syntax::ast::Import;
use crate::languages::wgsl::syntax::template::included_path;
use crate::languages::wgsl::syntax::{Kind, declaration, tokens};

/// How many files one file may include, at any remove.
const MAX_INCLUDED: usize = 1024;
/// How many leading segments of a path may name a package and not a folder.
const MAX_PREFIXES: usize = 4;

/// The file that `from` means by `path`: one beside it or in a search path, else the nearest whose path ends so.
#[salsa::tracked(returns(copy))]
pub(super) fn find(db: &dyn Db, from: File, path: SmolStr) -> Option<File> {
    let path = path.replace('\\', "/");
    let has_extension = Path::new(&path).extension().is_some();
    let path = if has_extension { path } else { format!("{path}.wgsl") };
    let text_at = |path: &Path| Some(db.file(path, Family::Wgsl)).filter(|file| *file.content(db) == Content::Text);
    let folders = from.path(db).parent().into_iter().chain(from.settings(db).search_paths.iter().map(|it| &**it));
    let stated = { folders }.find_map(|folder| text_at(&normalize(&folder.join(path.trim_start_matches('/')))));
    if stated.is_some() || is_relative(&path) {
        return stated;
    }
    // Loaders put a name of their own first: `engine/math.wgsl`, `engine.math.wgsl`.
    let tails = std::iter::successors(Some(path.as_str()), |tail| {
        let (_, rest) = tail.split_once('/').or_else(|| tail.split_once('.'))?;
        rest.contains('.').then_some(rest)
    });
    tails.take(MAX_PREFIXES + 1).find_map(|tail| match infer(db, from, tail) {
        Inferred::File(found) => text_at(&found),
        Inferred::Nothing | Inferred::Ambiguous(_) => None,
    })
}

/// Whether the path can only start from its own file.
pub(super) fn is_relative(path: &str) -> bool {
    path.starts_with("./") || path.starts_with("../")
}

/// Each `#import name` that names no module of naga_oil but a file, which other tools paste in.
#[salsa::tracked(returns(deref))]
pub(crate) fn textual_imports(db: &dyn Db, file: File) -> Vec<(Piece, File)> {
    if style(db, file) != Style::NagaOil {
        return Vec::new();
    }
    let pasted = |&import: &Piece| {
        let source = declaration(db, import);
        let [Import { path, alias: None }] = imports::leaves(source) else { return None };
        let (&[name], [Err(_)]) = (&path[..], imports::targets(db, import)) else { return None };
        Some((import, find(db, file, source.tree.name(name).text.trim_matches('"').into())?))
    };
    imports::imports(db, file).iter().filter_map(pasted).collect()
}

pub(crate) fn is_textual(db: &dyn Db, import: Piece) -> bool {
    textual_imports(db, import.file(db)).iter().any(|&(textual, _)| textual == import)
}

/// What the file includes at module scope, at any remove and under any condition, nearest first.
#[salsa::tracked(returns(deref))]
pub(crate) fn included(db: &dyn Db, file: File) -> Vec<File> {
    let (mut found, mut seen) = (vec![file], FxHashSet::from_iter([file]));
    found.extend(file.prelude(db).filter(|&it| seen.insert(it)));
    for at in 0..MAX_INCLUDED {
        let Some(&includer) = found.get(at) else { break };
        let direct = include_paths(db, includer).iter().filter_map(|path| find(db, includer, path.clone()));
        let direct = direct.chain(textual_imports(db, includer).iter().map(|&(_, target)| target));
        found.extend(direct.filter(|&it| seen.insert(it)));
    }
    found.split_off(1)
}

/// Each include in the file, in bodies too, with the file that it names. Not for queries.
pub(crate) fn links(db: &dyn Db, file: File) -> Vec<(Span, File)> {
    let text = file.text(db);
    if !["include", "import", "{{>"].iter().any(|word| text.contains(word)) {
        return Vec::new();
    }
    let link = |(kind, range): (Kind, _)| {
        let target = find(db, file, included_path(kind, &text[range])?.into())?;
        Some((file.span_of(db, range), target))
    };
    let imported = textual_imports(db, file).iter().map(|&(import, target)| (import.whole(db), target));
    tokens(text).filter_map(link).chain(imported).collect()
}
