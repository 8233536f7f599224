//! The one place that names every front end.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{FrontEnd, c_family, glsl, hlsl, slang, spirv, wgsl};
use crate::base::config::{Family, Language};
use crate::base::db::{Db, Diagnostic, File, par_map};
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::base::syntax::Grammar;
use crate::compilation::{self, Compilation};
use crate::reflect::pipelines::stage_mismatches;

pub const FRONT_ENDS: &[&dyn FrontEnd] = &[&wgsl::Wgsl, &glsl::Glsl, &hlsl::Hlsl, &slang::Slang, &spirv::Spirv];

impl dyn FrontEnd {
    pub fn family(&self) -> Family {
        self.languages()[0].family()
    }
}

/// `None` for a file that is no shader.
pub fn of_file(db: &dyn Db, file: File) -> Option<&'static dyn FrontEnd> {
    FRONT_ENDS.iter().copied().find(|front_end| front_end.family() == file.family(db) && front_end.judges(db, file))
}

pub fn grammar(family: Family) -> Option<&'static dyn Grammar> {
    FRONT_ENDS.iter().find(|front_end| front_end.family() == family).map(|front_end| front_end.grammar())
}

/// A header has that of the front end that judges it.
pub fn language_of(db: &dyn Db, file: File) -> Option<Language> {
    file.language(db).or_else(|| Some(of_file(db, file)?.languages()[0]))
}

/// A name that shows no language is taken for a header.
pub fn shader_at(db: &dyn Db, path: &Path) -> File {
    db.file(path, db.resolver().language(path).map_or(Family::C, Language::family))
}

/// What the file's front end finds wrong with it, and what the checks for all languages do.
pub fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let Some(front_end) = of_file(db, file) else { return Vec::new() };
    let entry_points_at = |path: &Path| {
        let other = if path == file.path(db) { file } else { shader_at(db, path) };
        of_file(db, other).map(|front_end| front_end.entry_points(db, other)).unwrap_or_default()
    };
    let mut found = front_end.diagnostics(db, file);
    if file.family(db) == Family::C {
        let is_left_out = || !compilation::includers(db, file).is_empty() && includers(db, file).next().is_none();
        c_family::sections::withdraw(db, file, &mut found, || program_of(db, file));
        c_family::unsettled::withdraw(db, file, &mut found, is_left_out, || program_of(db, file));
        c_family::alone::withdraw_for_neighbours(db, file, &mut found);
        if found.iter().any(|error| error.rule == UNDEFINED_NAME) && is_left_out() {
            c_family::alone::withdraw_if_left_out(db, file, &mut found, &program_of(db, file));
        }
        found.extend(compilation::diagnostics(db, file));
    }
    if file.settings(db).pipelines.is_empty() && !front_end.may_be_one_pipeline(db, file) {
        return found;
    }
    let mismatches = stage_mismatches(db, file, &front_end.entry_points(db, file), entry_points_at);
    // The file that includes a header answers for the rest.
    let included = if mismatches.is_empty() { Vec::new() } else { front_end.included_files(db, file) };
    let is_own = |place: File| place == file || included.contains(&place);
    found.extend(mismatches.into_iter().filter(|mismatch| is_own(mismatch.place.piece.file(db))));
    found
}

/// The includers that really hold a header under their conditions, the one in which it is judged first.
pub fn includers(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    let candidates = if file.family(db) == Family::C { compilation::includers(db, file) } else { &[] };
    let holds = move |includer: &File| {
        of_file(db, *includer).is_some_and(|it| it.included_files(db, *includer).contains(&file))
    };
    candidates.iter().copied().filter(holds)
}

/// Whether a file whose name shows no shading language is a header of shaders all the same.
pub fn is_shared_header(db: &dyn Db, path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_source = ["c", "cc", "cpp", "cxx", "rs", "cs", "toml", "js", "ts", "py", "html"].contains(&&*extension);
    !is_source && includers(db, db.file(path, Family::C)).next().is_some()
}

/// What a file asks of a WebGPU pipeline. `None` for a language that WebGPU does not take.
pub fn demands(db: &dyn Db, file: File) -> Option<&[crate::reflect::demand::Demand]> {
    (file.family(db) == Family::Wgsl).then(|| wgsl::demands(db, file))
}

/// Where one unset condition decides which members a struct has: the struct when it fails, and when it holds.
pub fn switched(db: &dyn Db, info: &crate::reflect::StructInfo) -> Option<[crate::reflect::StructInfo; 2]> {
    (info.span.piece.file(db).family(db) == Family::Wgsl).then(|| wgsl::switched(db, info))?
}

/// `None` for a language that has no compiler's flags.
pub fn compilation_of(db: &dyn Db, file: File) -> Option<&Compilation> {
    (file.family(db) == Family::C).then(|| compilation::of(db, includers(db, file).next().unwrap_or(file)))
}

/// A header's own includes may differ with the file that includes it, so those of every header count for that file.
pub fn linked_files(db: &dyn Db, file: File) -> Vec<File> {
    let Some(front_end) = of_file(db, file) else { return Vec::new() };
    let mut linked: Vec<_> = front_end.links(db, file).into_iter().map(|(_, target)| target).collect();
    linked.extend(front_end.included_files(db, file));
    linked.extend(file.prelude(db));
    linked
}

/// `files`, and all that they import or include at any remove.
pub fn reachable(db: &dyn Db, mut files: Vec<File>) -> Vec<File> {
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(*file));
    let mut done = 0;
    while done < files.len() {
        let linked = par_map(db, &files[done..], |db, file| linked_files(db, *file));
        done = files.len();
        files.extend(linked.into_iter().flatten().filter(|target| seen.insert(*target)));
    }
    files
}

fn program_of(db: &dyn Db, file: File) -> Vec<File> {
    reachable(db, std::iter::once(file).chain(compilation::includers(db, file).first().copied()).collect())
}
