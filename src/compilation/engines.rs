//! The virtual paths of Unity and Unreal.

use std::path::{Path, PathBuf};

use super::neighbours::{distance, ending_with, neighbourhood};
use crate::base::db::{Db, File};
use crate::base::system::normalize;

/// The file that an include means under an engine's own mapping, if it is on the disk.
pub fn engine_path(db: &dyn Db, from: File, name: &str) -> Option<PathBuf> {
    if let Some((package, rest)) = name.strip_prefix("Packages/").and_then(|inner| inner.split_once('/')) {
        return Some(unity_package(db, from, package.into()).as_ref()?.join(rest));
    }
    unreal_path(db, from, Path::new(name.strip_prefix('/')?))
}

fn json_at(db: &dyn Db, path: &Path) -> serde_json::Value {
    serde_json::from_str(db.plain_file(path).text(db)).unwrap_or_default()
}

/// As Unity looks for it: in the project itself, where the manifest points, and in the cache. Else a package of that
/// name nearby, as in the repository of a package.
#[salsa::tracked]
fn unity_package(db: &dyn Db, from: File, name: String) -> Option<PathBuf> {
    let in_project = |project: &Path| {
        let packages = project.join("Packages");
        if !db.entries(&packages.join(&name)).is_empty() {
            return Some(packages.join(&name));
        }
        let manifest = json_at(db, &packages.join("manifest.json"));
        if let Some(local) = manifest["dependencies"][&name].as_str().and_then(|source| source.strip_prefix("file:")) {
            return Some(normalize(&packages.join(local)));
        }
        let cache = project.join("Library/PackageCache");
        let cached = db.entries(&cache).iter().rfind(|entry| entry.name.split('@').next() == Some(&name))?;
        Some(cache.join(&cached.name))
    };
    let has_packages = |folder: &&Path| db.entries(folder).iter().any(|entry| entry.name == "Packages");
    let nearby = || {
        let mut manifests = ending_with(db, neighbourhood(db, from), Path::new("package.json"));
        manifests.sort_by_key(|manifest| distance(from.path(db), manifest));
        manifests.into_iter().find(|manifest| json_at(db, manifest)["name"] == name)?.parent().map(Into::into)
    };
    from.path(db).ancestors().skip(1).filter(has_packages).find_map(in_project).or_else(nearby)
}

/// A module maps a prefix of its own choosing to a folder, which is nearly always its `Shaders`.
fn unreal_path(db: &dyn Db, from: File, virtual_path: &Path) -> Option<PathBuf> {
    let parts: Vec<_> = virtual_path.iter().collect();
    let under = |folder: &str, skipped: usize| {
        let tail = Path::new(folder).join(parts.get(skipped..)?.iter().collect::<PathBuf>());
        ending_with(db, neighbourhood(db, from), &tail).into_iter().min_by_key(|path| distance(from.path(db), path))
    };
    let found = match parts.first()?.to_str()? {
        "Engine" => under("Engine/Shaders", 1),
        _ => (1..parts.len().min(3)).find_map(|skipped| under("Shaders", skipped)),
    };
    found.map(Into::into)
}
