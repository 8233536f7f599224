//! Finds the file that an include or an import names.

use std::path::{Path, PathBuf};

use super::Environment;
use crate::base::config::Family;
use crate::base::db::{Content, Db, File};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::UNRESOLVED_IMPORT;
use crate::base::system::normalize;
use crate::base::text::nearest;
use crate::compilation::{Inferred, engine_path, infer};
use crate::languages::c_family::Diagnostic;
use crate::languages::c_family::Loc;

pub(crate) struct Search {
    /// Spellings of one relative path, the usual one first.
    names: Vec<String>,
    pub folders: Vec<PathBuf>,
    /// The file that asks.
    from: Option<File>,
    infers_roots: bool,
}

pub(crate) struct Miss<'a> {
    search: &'a Search,
    /// What was found and cannot be read, and why.
    refused: Option<(PathBuf, String)>,
    /// Files of the project that may be meant, under a root that nobody has stated.
    rivals: Vec<PathBuf>,
}

impl Search {
    /// Beside the file `from` if `looks_beside`, and then along the search paths.
    pub(crate) fn new(
        db: &dyn Db,
        from: Option<File>,
        looks_beside: bool,
        environment: &Environment,
        names: &[String],
    ) -> Self {
        let beside = from.filter(|_| looks_beside).and_then(|file| file.path(db).parent()).map(Path::to_path_buf);
        let others = environment.search_paths.iter().filter(|folder| Some(*folder) != beside.as_ref());
        let mut names: Vec<_> = names.iter().map(|name| name.replace('\\', "/")).collect();
        names.dedup();
        Search {
            names,
            folders: beside.iter().chain(others).cloned().collect(),
            from,
            infers_roots: environment.infers_roots,
        }
    }

    /// The usual spelling.
    pub(crate) fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.names.iter().flat_map(|name| self.folders.iter().map(move |folder| normalize(&folder.join(name))))
    }

    pub(crate) fn find(&self, db: &dyn Db) -> Result<File, Miss<'_>> {
        let mut refused = None;
        let absolute = self.names.iter().map(PathBuf::from).filter(|path| path.has_root());
        let mapped = self.from.iter().filter_map(|from| engine_path(db, *from, self.name()));
        for path in absolute.chain(self.paths()).chain(mapped) {
            let file = db.file(&path, Family::C);
            match file.content(db) {
                Content::Text => return Ok(file),
                Content::Refused(why) => refused = refused.or(Some((path, why.clone()))),
                Content::Missing | Content::Binary(_) => {}
            }
        }
        let mut rivals = Vec::new();
        for (from, name) in
            self.from.iter().filter(|_| self.infers_roots).flat_map(|from| self.names.iter().map(|name| (*from, name)))
        {
            match infer(db, from, name) {
                Inferred::File(path) if *db.file(&path, Family::C).content(db) == Content::Text => {
                    return Ok(db.file(&path, Family::C));
                }
                Inferred::Ambiguous(paths) => rivals.extend(paths),
                Inferred::File(_) | Inferred::Nothing => {}
            }
        }
        Err(Miss { search: self, refused, rivals })
    }
}

impl Miss<'_> {
    /// `what` is "file" or "module".
    pub(crate) fn diagnostic(&self, db: &dyn Db, loc: Loc, what: &str) -> Diagnostic {
        if let Some((path, why)) = &self.refused {
            return Diagnostic::new(UNRESOLVED_IMPORT, loc, format!("cannot read `{}`: {why}", path.display()));
        }
        if let [first, second, ..] = &self.rivals[..] {
            let (name, first, second) = (self.search.name(), first.display(), second.display());
            let message = format!("`{name}` may be `{first}` or `{second}`, so what it declares is unknown");
            let help = "add its root to `search-paths` in shaderlens.toml, or with `-I`";
            return Diagnostic::new(UNRESOLVED_IMPORT, loc, message).severity(Severity::Warning).help(help);
        }
        if let Some(real) = self.search.paths().find_map(|path| spelt_as_on_disk(db, path, ()).as_ref()) {
            let (name, real) = (self.search.name(), real.display());
            let message = format!("cannot find the {what} `{name}`: it differs in case from `{real}`");
            return Diagnostic::new(UNRESOLVED_IMPORT, loc, message)
                .help("this file system tells upper from lower case");
        }
        let folders: Vec<_> = self.search.folders.iter().map(|folder| format!("`{}`", folder.display())).collect();
        let places = if folders.is_empty() { "any search path, since none is set".into() } else { folders.join(", ") };
        let message = format!("cannot find the {what} `{}` in {places}", self.search.names.join("` or `"));
        let similar = self.search.paths().find_map(|path| similar_name(db, path, ()).as_ref());
        Diagnostic::new(UNRESOLVED_IMPORT, loc, message).help(match similar {
            Some(name) => format!("did you mean `{name}`?"),
            None => "check the spelling, or add its folder to `search-paths` in shaderlens.toml or with `-I`".into(),
        })
    }
}

/// The file or folder whose path differs from `path` in case at most.
#[salsa::tracked]
fn spelt_as_on_disk(db: &dyn Db, path: PathBuf, _: ()) -> Option<PathBuf> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Some(path) };
    // Listing the folders above is needed only where this one does not exist as it is spelt.
    let folder =
        if db.entries(parent).is_empty() { spelt_as_on_disk(db, parent.into(), ()).clone()? } else { parent.into() };
    let name = name.to_str()?.to_lowercase();
    let entry = db.entries(&folder).iter().find(|entry| entry.name.to_lowercase() == name)?;
    Some(folder.join(&entry.name))
}

/// That of the file beside `path` which it most likely misspells.
#[salsa::tracked]
fn similar_name(db: &dyn Db, path: PathBuf, _: ()) -> Option<String> {
    let beside = db.entries(path.parent()?).iter().filter(|entry| !entry.is_folder());
    nearest(path.file_name()?.to_str()?, beside.map(|entry| entry.name.as_str())).map(Into::into)
}
