//! Reads `wesl.toml`, `Cargo.toml`, `Cargo.lock` and `package.json`. One that is malformed says nothing.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::base::db::{Db, File};
use crate::base::system::normalize;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Manifest {
    pub folder: PathBuf,
    /// The package's, as [`identifier`] spells it.
    pub name: Option<String>,
    pub version: Option<String>,
    /// Of `package::`, in a `wesl.toml`.
    pub root: Option<PathBuf>,
    pub is_workspace: bool,
    pub dependencies: Vec<Dependency>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Dependency {
    /// What the code calls it.
    pub name: String,
    /// What its registry calls it.
    pub package: String,
    pub path: Option<PathBuf>,
    pub version: Option<String>,
}

/// A package of a `Cargo.lock`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Locked {
    pub name: String,
    pub version: String,
    /// `None` for one that is found by its path.
    pub source: Option<String>,
    /// Each is a name, followed by a version where several are locked.
    pub dependencies: Vec<String>,
}

/// A package's name as code spells it.
pub(super) fn identifier(package: &str) -> String {
    package.trim_start_matches('@').replace('/', "__").replace('-', "_")
}

fn existing(db: &dyn Db, path: &Path) -> Option<File> {
    Some(db.plain_file(path)).filter(|file| file.exists(db))
}

pub(super) fn wesl_toml<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db Manifest> {
    Some(manifest(db, existing(db, &folder.join("wesl.toml"))?))
}

pub(super) fn cargo_toml<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db Manifest> {
    Some(manifest(db, existing(db, &folder.join("Cargo.toml"))?))
}

pub(super) fn cargo_lock<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db [Locked]> {
    Some(lock(db, existing(db, &folder.join("Cargo.lock"))?))
}

/// What a `package.json` names, as code spells it.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct NpmPackage {
    pub name: Option<String>,
    pub dependencies: Vec<String>,
}

pub(super) fn package_json<'db>(db: &'db dyn Db, folder: &Path) -> Option<&'db NpmPackage> {
    Some(npm_package(db, existing(db, &folder.join("package.json"))?))
}

#[salsa::tracked]
fn npm_package(db: &dyn Db, file: File) -> NpmPackage {
    let top: serde_json::Value = serde_json::from_str(file.text(db)).unwrap_or_default();
    let lists =
        ["dependencies", "devDependencies", "peerDependencies"].into_iter().filter_map(|key| top.get(key)?.as_object());
    NpmPackage {
        name: top.get("name").and_then(|name| name.as_str()).map(identifier),
        dependencies: lists.flat_map(|list| list.keys()).map(|name| identifier(name)).collect(),
    }
}

/// Whether the Python project in `folder` depends on wgpu, which compiles with naga.
pub(super) fn python_uses_wgpu(db: &dyn Db, folder: &Path) -> bool {
    let mut lists =
        ["pyproject.toml", "requirements.txt"].into_iter().filter_map(|name| existing(db, &folder.join(name)));
    lists.any(|list| {
        let mut words = list.text(db).split(|character: char| !character.is_alphanumeric() && character != '-');
        words.any(|word| matches!(word, "wgpu" | "pygfx"))
    })
}

fn text(value: &Value, key: &str) -> Option<String> {
    Some(value.get(key)?.as_str()?.to_owned())
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_table).into_iter().flatten()
}

fn parse(db: &dyn Db, file: File) -> Value {
    Value::Table(file.text(db).parse::<Table>().unwrap_or_default())
}

#[salsa::tracked]
fn manifest(db: &dyn Db, file: File) -> Manifest {
    let (top, folder) = (parse(db, file), super::folder_of(db, file));
    let package = top.get("package").unwrap_or(&top);
    let path = |value: &Value, key| Some(normalize(&folder.join(text(value, key)?)));
    let holders = [Some(&top), top.get("workspace")].into_iter().flatten();
    let holders = holders.chain(entries(top.get("target")).map(|(_, target)| target));
    let lists =
        holders.flat_map(|it| ["dependencies", "dev-dependencies", "build-dependencies"].map(|key| it.get(key)));
    let patches = entries(top.get("patch")).map(|(_, list)| Some(list));
    let dependency = |(name, value): (&String, &Value)| Dependency {
        name: identifier(name),
        package: text(value, "package").unwrap_or_else(|| name.clone()),
        path: path(value, "path"),
        version: value.as_str().map(str::to_owned).or_else(|| text(value, "version")),
    };
    Manifest {
        folder: folder.into(),
        name: text(package, "name").as_deref().map(identifier),
        version: text(package, "version"),
        root: path(package, "root").or_else(|| path(&top, "root")),
        is_workspace: top.get("workspace").is_some(),
        dependencies: patches.chain(lists).flat_map(entries).map(dependency).collect(),
    }
}

#[salsa::tracked(returns(deref))]
fn lock(db: &dyn Db, file: File) -> Vec<Locked> {
    fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
        value.get(key).and_then(Value::as_array).into_iter().flatten()
    }
    let locked = |package: &Value| {
        Some(Locked {
            name: text(package, "name")?,
            version: text(package, "version")?,
            source: text(package, "source"),
            dependencies: items(package, "dependencies").filter_map(Value::as_str).map(str::to_owned).collect(),
        })
    };
    items(&parse(db, file), "package").filter_map(locked).collect()
}
