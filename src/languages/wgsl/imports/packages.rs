//! Where `package::` starts, and where the packages that a file can name lie.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::cargo::{self, Crates};
use super::manifest::{Manifest, cargo_toml, identifier, package_json, wesl_toml};
use super::{Folder, Module, folder_of, has_folder};
use crate::base::db::{Db, File, Selection};

/// The folders that may be a file's `package::`, likeliest first.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Roots {
    pub folders: Vec<PathBuf>,
    /// Whether a `wesl.toml` names the one root.
    pub is_declared: bool,
}

fn declared_root(manifest: &Manifest) -> PathBuf {
    let mut root = manifest.root.clone().unwrap_or_else(|| manifest.folder.join("shaders"));
    if root.extension().is_some_and(|extension| extension == "wesl" || extension == "wgsl") {
        root.pop();
    }
    root
}

/// The folders in which a package without a `wesl.toml` keeps its shaders. Bevy names them from `src`.
fn usual_roots(db: &dyn Db, package: &Path) -> Vec<PathBuf> {
    let is_bevy = cargo_toml(db, package).is_some_and(cargo::uses_bevy);
    let names: &[&str] = if is_bevy { &["src", "assets", "shaders"] } else { &["shaders", "src/shaders", "src"] };
    names.iter().map(|name| package.join(name)).filter(|folder| has_folder(db, folder)).collect()
}

#[salsa::tracked]
pub(super) fn roots(db: &dyn Db, file: File) -> Roots {
    let folder = folder_of(db, file);
    let mut declared = folder.ancestors().filter_map(|above| wesl_toml(db, above)).map(declared_root);
    if let Some(root) = declared.find(|root| folder.starts_with(root)) {
        return Roots { folders: vec![root], is_declared: true };
    }
    let package = folder.ancestors().find(|it| cargo_toml(db, it).is_some() || package_json(db, it).is_some());
    let top = package.unwrap_or_else(|| index_root(db, file));
    let mut between: Vec<_> = folder.ancestors().take_while(|it| it.starts_with(top)).map(Path::to_owned).collect();
    let mut folders: Vec<_> = between.iter().filter(|it| it.ends_with("assets")).cloned().collect();
    folders.extend(usual_roots(db, top).into_iter().filter(|root| folder.starts_with(root)));
    between.reverse();
    let elsewhere = wesl_toml(db, top).map(declared_root).into_iter().chain(file.settings(db).search_paths.clone());
    for other in elsewhere.chain(between) {
        if !folders.contains(&other) {
            folders.push(other);
        }
    }
    Roots { folders, is_declared: false }
}

/// The folder that is searched for modules and packages by name.
pub(super) fn index_root(db: &dyn Db, file: File) -> &Path {
    let (folder, root) = (folder_of(db, file), &*file.settings(db).root);
    match cargo::workspace_at(db, folder) {
        Some(workspace) if !workspace.starts_with(root) || cargo::is_copy(db, workspace) => workspace,
        _ if folder.starts_with(root) => root,
        _ => folder,
    }
}

pub(super) fn crates(db: &dyn Db, file: File) -> Option<&Crates> {
    let package = cargo::package_at(db, folder_of(db, file))?;
    Some(cargo::crates(db, Folder::new(db, &*package.folder), Folder::new(db, &*file.settings(db).root)))
}

fn module_at(db: &dyn Db, package: &Path) -> Module {
    Module::Package(match wesl_toml(db, package) {
        Some(manifest) => vec![declared_root(manifest)],
        None => usual_roots(db, package).into_iter().chain([package.to_owned()]).collect(),
    })
}

/// Each npm package that Node would find from `folder`, by the name that code gives it.
fn node_modules<'db>(db: &'db dyn Db, folder: &'db Path) -> impl Iterator<Item = (String, PathBuf)> + 'db {
    let list = move |folder: PathBuf| db.entries(&folder).iter().map(move |it| (&it.name, folder.join(&it.name)));
    let installed = folder.ancestors().flat_map(move |above| list(above.join("node_modules")));
    installed.flat_map(move |(name, path)| match name.starts_with('@') {
        true => list(path).map(|(inner, path)| (identifier(&format!("{name}/{inner}")), path)).collect(),
        false => vec![(identifier(name), path)],
    })
}

pub(super) fn crate_folder(db: &dyn Db, file: File, name: &str) -> Option<PathBuf> {
    let own = cargo::package_at(db, folder_of(db, file));
    let renamed = own.and_then(|own| own.dependencies.iter().find(|it| it.name == name));
    let name = renamed.map_or_else(|| name.to_owned(), |it| identifier(&it.package));
    let locked = || {
        let crates = crates(db, file)?;
        crates.list.iter().find(|it| it.name == name)?.folder(db, &crates.workspace)
    };
    let by_path = own.filter(|own| own.name.as_ref() == Some(&name)).map(|own| own.folder.clone());
    (by_path.or_else(|| renamed?.path.clone()).or_else(locked))
        .or_else(|| cargo::members(db, Folder::new(db, index_root(db, file))).get(&name).cloned())
}

fn nearest_wesl_toml(db: &dyn Db, file: File) -> Option<&Manifest> {
    folder_of(db, file).ancestors().find_map(|above| wesl_toml(db, above))
}

#[salsa::tracked]
pub(super) fn package(db: &dyn Db, file: File, name: SmolStr) -> Option<Module> {
    let listed = nearest_wesl_toml(db, file).and_then(|it| it.dependencies.iter().find(|it| it.name == name));
    if let Some(path) = listed.and_then(|it| it.path.as_ref()) {
        return has_folder(db, path).then(|| module_at(db, path));
    }
    let name = listed.map_or_else(|| name.into(), |it| identifier(&it.package));
    let mut searched = file.settings(db).search_paths.iter().map(|folder| folder.join(&name));
    if let Some(path) = searched.find(|path| super::walk::is_module(db, path)) {
        return Some(Module::Package(vec![path]));
    }
    let is_own = |folder: &&Path| {
        package_json(db, folder).is_some_and(|it| it.name.as_ref() == Some(&name))
            || wesl_toml(db, folder).is_some_and(|it| it.name.as_ref() == Some(&name))
    };
    if let Some(own) = folder_of(db, file).ancestors().find(is_own) {
        return Some(module_at(db, own));
    }
    if let Some((_, folder)) = node_modules(db, folder_of(db, file)).find(|(found, _)| *found == name) {
        // Many hold their modules only as strings in a JavaScript bundle.
        let has_sources = !db.project_files(&folder, Selection::Shaders(crate::base::config::Family::Wgsl)).is_empty();
        return Some(if has_sources { module_at(db, &folder) } else { Module::Opaque });
    }
    // WESL's tools link a module `env` of their own.
    crate_folder(db, file, &name).map(|folder| module_at(db, &folder)).or((name == "env").then_some(Module::Opaque))
}

/// The names that are worth offering as the start of a path.
pub(super) fn names(db: &dyn Db, file: File) -> Vec<SmolStr> {
    let manifests = nearest_wesl_toml(db, file).into_iter().flat_map(|it| &it.dependencies).map(|it| it.name.clone());
    let locked =
        crates(db, file).into_iter().flat_map(|it| &it.list).filter(|it| it.uses_bevy).map(|it| it.name.clone());
    let members = cargo::members(db, Folder::new(db, index_root(db, file))).keys().cloned();
    let installed = node_modules(db, folder_of(db, file));
    let installed = installed.filter(|(_, folder)| db.entries(folder).iter().any(|it| it.name == "wesl.toml"));
    manifests.chain(locked).chain(members).chain(installed.map(|(name, _)| name)).map(SmolStr::from).collect()
}

/// Whether `name` may be a crate that the project depends on, but that Cargo has not downloaded.
pub(super) fn awaits_download(db: &dyn Db, file: File, name: &str) -> bool {
    let is_unlocked = crates(db, file).is_none_or(|crates| crates.list.is_empty());
    let is_listed = || {
        let own = cargo::package_at(db, folder_of(db, file));
        own.is_some_and(|own| {
            own.dependencies.iter().any(|it| it.name == name || it.name == "bevy" && cargo::is_bevy(name))
        })
    };
    is_unlocked && is_listed()
        || crates(db, file).is_some_and(|crates| {
            let named = crates.list.iter().find(|it| it.name == name);
            let meant = named.or_else(|| crates.list.iter().find(|it| it.name == "bevy" && cargo::is_bevy(name)));
            meant.is_some_and(|it| it.folder(db, &crates.workspace).is_none())
        })
}

/// Whether `name` is an npm package that the project lists.
pub(super) fn is_listed_for_npm(db: &dyn Db, file: File, name: &str) -> bool {
    let mut manifests = folder_of(db, file).ancestors().filter_map(|above| package_json(db, above));
    manifests.any(|manifest| manifest.dependencies.iter().any(|listed| listed == name))
}
