//! Follows a path, one segment at a time.

use std::path::{Path, PathBuf};

use smol_str::{SmolStr, format_smolstr};

use super::claims::{below, claims, quoted};
use super::{folder_of, has_folder, leaves, packages, segments};
use crate::base::config::Family;
use crate::base::db::{Db, File, Piece};
use crate::languages::wgsl::module::{Binding, Meaning, Style, Table, style};
use crate::languages::wgsl::syntax::ast::{Condition, Name};
use crate::languages::wgsl::syntax::declaration;

/// How many `@publish` imports a name may pass through.
const MAX_REEXPORTS: u32 = 16;
const EXTENSIONS: [&str; 2] = ["wesl", "wgsl"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Module {
    /// The top of a WESL package: the folders that may hold it, likeliest first.
    Package(Vec<PathBuf>),
    /// A WESL file without its extension, a folder, or both.
    Path(PathBuf),
    /// A naga_oil module's name, or the start of one.
    Named(SmolStr),
    File(File),
    /// It may hold anything: the host's `constants`, or something that cannot be read.
    Opaque,
}

/// What a path names. One name can be both a declaration and a module.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(crate) struct Target {
    pub items: Vec<(Piece, Condition)>,
    pub module: Option<Module>,
}

impl Target {
    fn module(module: Module) -> Self {
        Self { items: Vec::new(), module: Some(module) }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.items.is_empty() && self.module == Some(Module::Opaque)
    }
}

/// Where a path leads nowhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Miss {
    pub segment: usize,
    /// The module that lacks it. `None` for the first segment, and for one that follows a declaration.
    pub within: Option<Module>,
}

fn source_at(db: &dyn Db, path: &Path) -> Option<File> {
    let file = |extension| db.file(&path.with_added_extension(extension), Family::Wgsl);
    EXTENSIONS.into_iter().map(file).find(|file| file.exists(db))
}

pub(super) fn is_module(db: &dyn Db, path: &Path) -> bool {
    has_folder(db, path) || source_at(db, path).is_some()
}

/// Paths as one file sees them.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) file: File,
    reexports: u32,
}

impl<'db> Walk<'db> {
    pub(crate) fn new(db: &'db dyn Db, file: File) -> Self {
        Self { db, file, reexports: 0 }
    }

    /// `first` is what the first segment means, if an import says so.
    pub(crate) fn follow(self, first: Option<Module>, path: &[Name<'_>]) -> Result<Target, Miss> {
        let first = first.or_else(|| self.start(path.first()?.text));
        let mut target = Target::module(first.ok_or(Miss { segment: 0, within: None })?);
        for (segment, name) in path.iter().enumerate().skip(1) {
            let module = target.module.ok_or(Miss { segment, within: None })?;
            // Inside a re-export only the last segment may be another, or the work could double with each.
            let is_last_hop = self.reexports > 0 && segment + 1 < path.len();
            target =
                if is_last_hop { Self { reexports: MAX_REEXPORTS, ..self } } else { self }.step(&module, name.text);
            if target == Target::default() {
                return Err(Miss { segment, within: Some(module) });
            }
        }
        Ok(target)
    }

    fn start(self, name: &str) -> Option<Module> {
        let Self { db, file, .. } = self;
        let wesl = || match name {
            "package" => Some(Module::Package(packages::roots(db, file).folders.clone())),
            "super" => Some(self.folder(folder_of(db, file))),
            // No manifest lists the host's module, and looking for one would index the project.
            "constants" => Some(Module::Opaque),
            _ => packages::package(db, file, name.into()).clone(),
        };
        match style(db, file) {
            _ if name.starts_with('"') => quoted(db, file, name).map(Module::File),
            Style::NagaOil => self.named(name.into()),
            Style::Wesl => wesl(),
            Style::Plain | Style::Textual => wesl().or_else(|| self.named(name.into())),
        }
    }

    fn folder(self, path: &Path) -> Module {
        let is_root = packages::roots(self.db, self.file).folders.iter().any(|root| root == path);
        if is_root { Module::Package(vec![path.into()]) } else { Module::Path(path.into()) }
    }

    fn named(self, name: SmolStr) -> Option<Module> {
        let claims = claims(self.db, self.file);
        (claims.contains_key(&name) || below(claims, &name).next().is_some()).then_some(Module::Named(name))
    }

    fn step(self, module: &Module, name: &str) -> Target {
        let mut target = Target { items: Vec::new(), module: self.child(module, name) };
        for binding in self.files(module).into_iter().flat_map(|file| Table::of(self.db, file).get(name)) {
            match binding.meaning {
                Meaning::Declared => target.items.push((binding.piece, binding.condition.clone())),
                Meaning::Imported(leaf) if self.is_published(binding) => return self.reexport(binding.piece, leaf),
                Meaning::Imported(_) => {}
                Meaning::Mentioned => _ = target.module.get_or_insert(Module::Opaque),
            }
        }
        target
    }

    fn is_published(self, import: &Binding) -> bool {
        !declaration(self.db, import.piece).attributes.is_empty()
    }

    /// Not through the query of that import, since modules may import each other.
    fn reexport(self, import: Piece, leaf: u32) -> Target {
        let declaration = declaration(self.db, import);
        let walk = Self { db: self.db, file: import.file(self.db), reexports: self.reexports + 1 };
        let path = segments(declaration, &leaves(declaration)[leaf as usize]);
        let found = (walk.reexports < MAX_REEXPORTS).then(|| walk.follow(None, &path).ok()).flatten();
        found.unwrap_or(Target::module(Module::Opaque))
    }

    fn child(self, module: &Module, name: &str) -> Option<Module> {
        let inside = |folder: &PathBuf| Some(folder.join(name)).filter(|it| is_module(self.db, it)).map(Module::Path);
        match module {
            Module::Opaque => Some(Module::Opaque),
            _ if name.starts_with('"') => None,
            Module::Package(_) if name == "super" && packages::roots(self.db, self.file).is_declared => None,
            Module::Package(roots) if name == "super" => Some(self.folder(roots.first()?.parent()?)),
            Module::Path(path) if name == "super" => Some(self.folder(path.parent()?)),
            Module::Package(roots) => roots.iter().find_map(inside),
            Module::Path(path) => inside(path),
            Module::Named(parent) => self.named(format_smolstr!("{parent}::{name}")),
            Module::File(_) => None,
        }
    }

    /// The files that hold the module's own declarations. Several may claim one of naga_oil's names.
    pub(crate) fn files(self, module: &Module) -> Vec<File> {
        match module {
            Module::Package(roots) => {
                let mut paths = roots.iter().flat_map(|root| [root.join("package"), root.join("lib"), root.clone()]);
                paths.find_map(|path| source_at(self.db, &path)).into_iter().collect()
            }
            Module::Path(path) => source_at(self.db, path).into_iter().collect(),
            Module::Named(name) => claims(self.db, self.file).get(name).cloned().unwrap_or_default(),
            Module::File(file) => vec![*file],
            Module::Opaque => Vec::new(),
        }
    }

    /// The modules in `module`, or those that a path can start with.
    pub(crate) fn submodules(self, module: Option<&Module>) -> Vec<SmolStr> {
        let Self { db, file, .. } = self;
        let named =
            |prefix| below(claims(db, file), prefix).filter_map(|it| it.split("::").next()).map(SmolStr::new).collect();
        let listed = |folder: &PathBuf| {
            db.entries(folder).iter().filter_map(|entry| match entry.name.split_once('.') {
                Some((stem, extension)) => EXTENSIONS.contains(&extension).then(|| stem.into()),
                None => entry.is_folder().then(|| entry.name.as_str().into()),
            })
        };
        let mut names: Vec<SmolStr> = match module {
            None if style(db, file) == Style::NagaOil => named(""),
            None => ["package", "super", "constants"]
                .map(SmolStr::new)
                .into_iter()
                .chain(packages::names(db, file))
                .collect(),
            Some(Module::Package(roots)) => roots.iter().take(1).flat_map(listed).collect(),
            Some(Module::Path(path)) => listed(path).collect(),
            Some(Module::Named(name)) => named(name),
            Some(Module::File(_) | Module::Opaque) => Vec::new(),
        };
        names.sort();
        names.dedup();
        names
    }

    pub(crate) fn declarations(self, module: &Module) -> impl Iterator<Item = &'db Binding> + use<'db> {
        self.files(module).into_iter().flat_map(move |file| Table::of(self.db, file).declared())
    }
}
