//! Finds the sources of crates: in the workspace, and in Cargo's own copies at the locked versions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::manifest::{Locked, Manifest, cargo_lock, cargo_toml, identifier};
use super::{Folder, has_folder};
use crate::base::db::{Db, Selection};

pub(super) fn is_bevy(package: &str) -> bool {
    package == "bevy" || package.starts_with("bevy_")
}

/// The package that holds `folder`.
pub(super) fn package_at<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db Manifest> {
    folder.ancestors().find_map(|above| cargo_toml(db, above))
}

pub(super) fn names(manifest: &Manifest) -> impl Iterator<Item = &str> {
    manifest.dependencies.iter().map(|it| it.package.as_str()).chain(manifest.name.as_deref())
}

pub(super) fn uses_bevy(manifest: &Manifest) -> bool {
    names(manifest).any(is_bevy)
}

pub(super) fn uses_naga(db: &dyn Db, folder: &Path) -> bool {
    package_at(db, folder).is_some_and(|it| names(it).any(|name| name == "wgpu" || is_bevy(name) || is_blade(name)))
}

/// Blade compiles with naga, and assigns every binding itself.
pub(super) fn is_blade(package: &str) -> bool {
    matches!(package, "blade-graphics" | "blade_graphics")
}

/// The root of the workspace that holds `folder`, or else of its package.
pub(super) fn workspace_at<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db Path> {
    let workspace = folder.ancestors().filter_map(|above| cargo_toml(db, above)).find(|it| it.is_workspace);
    Some(&workspace.or_else(|| package_at(db, folder))?.folder)
}

fn cargo_home(db: &dyn Db) -> Option<PathBuf> {
    db.system().folder_variable("CARGO_HOME").or_else(|| Some(db.system().home_folder()?.join(".cargo")))
}

/// Whether Cargo put this folder here, by the marker that it leaves at the top of each copy.
pub(super) fn is_copy(db: &dyn Db, folder: &Path) -> bool {
    let is_marked = |above: &Path, marker| db.plain_file(&above.join(marker)).exists(db);
    folder.ancestors().any(|above| is_marked(above, ".cargo-ok") || is_marked(above, ".cargo-checksum.json"))
}

fn subfolders<'db>(db: &'db dyn Db, folder: PathBuf) -> impl Iterator<Item = PathBuf> + 'db {
    db.entries(&folder).iter().filter(|entry| entry.is_folder()).map(move |entry| folder.join(&entry.name))
}

/// The packages at any depth under a folder, by name.
#[salsa::tracked]
pub(super) fn members<'db>(db: &'db dyn Db, root: Folder<'db>) -> BTreeMap<String, PathBuf> {
    let manifests =
        db.project_files(root.path(db), Selection::Manifests).iter().filter(|path| path.ends_with("Cargo.toml"));
    let manifests = manifests.filter_map(|path| cargo_toml(db, path.parent()?));
    manifests.filter_map(|it| Some((it.name.clone()?, it.folder.clone()))).collect()
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Crate {
    /// As code spells it.
    pub name: String,
    /// Whether it is part of Bevy or builds on it, and so may hold naga_oil modules.
    pub uses_bevy: bool,
    source: Source,
}

#[derive(Debug, PartialEq, Eq)]
enum Source {
    /// The name of its folder, with the version.
    Registry(String),
    /// The commit.
    Git(String),
    Path,
}

impl Crate {
    fn locked(package: &Locked) -> Self {
        let source = match package.source.as_deref().map(|source| source.strip_prefix("git+")) {
            Some(Some(url)) => Source::Git(url.rsplit('#').next().unwrap_or(url).into()),
            Some(None) => Source::Registry(format!("{}-{}", package.name, package.version)),
            None => Source::Path,
        };
        let mut names = package.dependencies.iter().filter_map(|it| it.split(' ').next());
        Self { name: identifier(&package.name), uses_bevy: is_bevy(&package.name) || names.any(is_bevy), source }
    }

    /// `None` if it has not been downloaded. `workspace` is the folder of the lock file.
    pub(super) fn folder(&self, db: &dyn Db, workspace: &Path) -> Option<PathBuf> {
        let member = |root: PathBuf| members(db, Folder::new(db, root)).get(&self.name).cloned();
        match &self.source {
            Source::Registry(name) => {
                let (vendor, bare) = (workspace.join("vendor"), name.get(..self.name.len())?);
                let is_vendored = has_folder(db, &vendor);
                let vendored = [vendor.join(name), vendor.join(bare)].into_iter().filter(|_| is_vendored);
                let registries = cargo_home(db).into_iter().flat_map(|home| subfolders(db, home.join("registry/src")));
                // A copy's dependencies lie beside it.
                let beside = workspace.parent().filter(|_| is_copy(db, workspace)).map(Path::to_owned);
                let copies = beside.into_iter().chain(registries).map(|registry| registry.join(name));
                vendored.chain(copies).find(|folder| has_folder(db, folder))
            }
            Source::Git(commit) => {
                let repositories = subfolders(db, cargo_home(db)?.join("git/checkouts"));
                let is_locked =
                    |it: &PathBuf| it.file_name().and_then(|it| it.to_str()).is_some_and(|it| commit.starts_with(it));
                repositories.flat_map(|repository| subfolders(db, repository)).filter(is_locked).find_map(member)
            }
            Source::Path => {
                let own = members(db, Folder::new(db, workspace));
                let manifests =
                    own.values().map(PathBuf::as_path).chain([workspace]).filter_map(|it| cargo_toml(db, it));
                let paths = manifests.flat_map(|it| &it.dependencies).filter_map(|it| it.path.as_deref());
                let mut outside = paths.filter(|path| !path.starts_with(workspace));
                let found = || outside.find_map(|path| member(workspace_at(db, path)?.into()));
                own.get(&self.name).cloned().or_else(found)
            }
        }
    }
}

/// The crates that a package can reach, nearest first, so that of two versions the one that it uses comes first.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Crates {
    pub workspace: PathBuf,
    pub list: Vec<Crate>,
}

/// A copy that Cargo made is built under the lock file of `project`, not under its own.
#[salsa::tracked]
pub(super) fn crates<'db>(db: &'db dyn Db, package: Folder<'db>, project: Folder<'db>) -> Crates {
    let (folder, project) = (package.path(db), project.path(db));
    let Some(manifest) = cargo_toml(db, folder) else { return Crates::default() };
    let is_this = |it: &Locked| {
        Some(identifier(&it.name)) == manifest.name && manifest.version.as_ref().is_none_or(|own| *own == it.version)
    };
    let mut places: Vec<PathBuf> = Vec::new();
    if is_copy(db, folder) {
        places.extend(project.ancestors().map(Path::to_owned).chain(subfolders(db, project.into())));
        places.retain(|place| cargo_lock(db, place).is_some_and(|lock| lock.iter().any(is_this)));
        if places.is_empty() && !folder.ancestors().any(|it| cargo_toml(db, it).is_some_and(|it| it.is_workspace)) {
            return Crates { workspace: folder.into(), list: beside(db, manifest) };
        }
    }
    places.extend(folder.ancestors().map(Path::to_owned));
    match places.into_iter().find_map(|place| Some((cargo_lock(db, &place)?, place))) {
        Some((lock, workspace)) => Crates { workspace, list: nearest_first(lock, lock.iter().position(is_this)) },
        None => {
            let unlocked = manifest.dependencies.iter().map(|it| Crate {
                name: identifier(&it.package),
                uses_bevy: is_bevy(&it.package),
                source: Source::Path,
            });
            Crates { workspace: workspace_at(db, folder).unwrap_or(folder).into(), list: unlocked.collect() }
        }
    }
}

fn nearest_first(lock: &[Locked], start: Option<usize>) -> Vec<Crate> {
    let (mut order, mut next): (Vec<usize>, _) = (start.into_iter().collect(), 0);
    while let Some(&index) = order.get(next) {
        for dependency in &lock[index].dependencies {
            let mut words = dependency.split(' ');
            let (name, version) = (words.next(), words.next());
            let is_meant = |it: &Locked| Some(&*it.name) == name && version.is_none_or(|version| version == it.version);
            order.extend(lock.iter().position(is_meant).filter(|found| !order.contains(found)));
        }
        next += 1;
    }
    let others: Vec<_> = (0..lock.len()).filter(|index| !order.contains(index)).collect();
    order.into_iter().chain(others).map(|index| Crate::locked(&lock[index])).collect()
}

/// For a copy whose user is not known: itself, and the newest copy beside it that fits each of its requirements.
fn beside(db: &dyn Db, manifest: &Manifest) -> Vec<Crate> {
    let copies = db.entries(manifest.folder.parent().unwrap_or(&manifest.folder));
    let numbers = |version: &str| -> Vec<u64> {
        version.trim_start_matches(['^', '=', '~']).split(['.', '-', '+']).map_while(|it| it.parse().ok()).collect()
    };
    let newest = |package: &str, required: &str| {
        let required = numbers(required);
        let fixed = required.iter().position(|&number| number != 0).map_or(required.len(), |first| first + 1);
        let versions =
            copies.iter().filter_map(|it| Some((numbers(it.name.strip_prefix(package)?.strip_prefix('-')?), it)));
        let (_, copy) = versions.filter(|it| !it.0.is_empty() && it.0.starts_with(&required[..fixed])).max()?;
        Some(Crate {
            name: identifier(package),
            uses_bevy: is_bevy(package),
            source: Source::Registry(copy.name.clone()),
        })
    };
    let own = manifest.name.clone().map(|name| Crate { name, uses_bevy: true, source: Source::Path });
    own.into_iter()
        .chain(manifest.dependencies.iter().filter_map(|it| newest(&it.package, it.version.as_ref()?)))
        .collect()
}
