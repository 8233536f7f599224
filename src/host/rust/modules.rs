//! Where Cargo and rustc look for a crate's and a module's file.

use std::path::{Path, PathBuf};

use crate::base::db::{Db, File};
use crate::base::system::normalize;

/// These keep their modules' files beside them.
const FOLDER_OWNERS: [&str; 3] = ["mod.rs", "lib.rs", "main.rs"];

/// Where the files of a file's own modules lie.
pub fn folder_of(file: &Path) -> PathBuf {
    match file.parent() {
        Some(parent) if FOLDER_OWNERS.iter().any(|name| file.ends_with(name)) => parent.into(),
        _ => file.with_extension(""),
    }
}

/// The files that `mod name;` may mean.
pub fn children(folder: &Path, name: &str) -> [PathBuf; 2] {
    [folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")]
}

/// The module's name, and the files that may declare it.
pub fn parents(file: &Path) -> Option<(String, Vec<PathBuf>)> {
    let own = if file.ends_with("mod.rs") { file.parent()? } else { &file.with_extension("") };
    let (name, above) = (own.file_name()?.to_str()?, own.parent()?);
    let owners = FOLDER_OWNERS.iter().map(|owner| above.join(owner)).chain([above.with_extension("rs")]);
    Some((name.into(), owners.filter(|owner| owner != file).collect()))
}

/// Whether Cargo compiles a file that no module declares as a crate of its own.
pub fn is_crate_root(file: &Path) -> bool {
    let is_target = |folder: &Path| ["bin", "examples", "tests", "benches"].iter().any(|name| folder.ends_with(name));
    ["lib.rs", "main.rs", "build.rs"].iter().any(|name| file.ends_with(name)) || file.parent().is_some_and(is_target)
}

#[salsa::tracked(returns(ref), no_eq)]
fn manifest(db: &dyn Db, file: File) -> Option<toml::Table> {
    file.exists(db).then(|| file.text(db).parse().ok())?
}

/// Each `Cargo.toml` above a path, with its folder, from the nearest on.
pub fn manifests<'a>(db: &'a dyn Db, path: &'a Path) -> impl Iterator<Item = (&'a Path, &'a toml::Table)> {
    let read =
        move |folder: &'a Path| Some((folder, manifest(db, db.plain_file(&folder.join("Cargo.toml"))).as_ref()?));
    path.ancestors().skip(1).filter_map(read)
}

/// A dependency of the file's package, and the folder of the manifest that describes it.
pub fn dependency<'a>(db: &'a dyn Db, file: &'a Path, name: &str) -> Option<(&'a Path, &'a toml::Value)> {
    let find = |table: Option<&'a toml::Value>| {
        table?.as_table()?.iter().find(|(key, _)| key.replace('-', "_") == name).map(|(_, entry)| entry)
    };
    let (folder, package) = manifests(db, file).next()?;
    let entry = find(package.get("dependencies")).or_else(|| find(package.get("dev-dependencies")))?;
    if entry.get("workspace").is_none() {
        return Some((folder, entry));
    }
    manifests(db, file).find_map(|(folder, it)| Some((folder, find(it.get("workspace")?.get("dependencies"))?)))
}

/// The root of a library in the same project: a dependency with a `path`, or the package's own.
pub fn library(db: &dyn Db, file: &Path, name: &str) -> Option<PathBuf> {
    let (own_folder, own) = manifests(db, file).next()?;
    let own_name = own.get("package").and_then(|package| package.get("name")?.as_str());
    let folder = match dependency(db, file, name) {
        Some((folder, entry)) => normalize(&folder.join(entry.get("path")?.as_str()?)),
        None if own_name?.replace('-', "_") == name => own_folder.into(),
        None => return None,
    };
    let package = manifest(db, db.plain_file(&folder.join("Cargo.toml"))).as_ref()?;
    let root = package.get("lib").and_then(|library| library.get("path")?.as_str());
    Some(normalize(&folder.join(root.unwrap_or("src/lib.rs"))))
}
