//! Modules that come with an installed Python package, such as SlangPy's. Its host adds their folders at run time.

use std::path::{Path, PathBuf};

use crate::base::db::{Db, File};

/// The usual names of a project's own Python environment.
const ENVIRONMENTS: [&str; 4] = [".venv", "venv", "env", ".conda"];
/// The variables that name the active one.
const ACTIVE_ENVIRONMENTS: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];
/// Where in a package its modules lie.
const MODULE_FOLDERS: [&str; 3] = ["slang", "shaders", ""];
/// With a version after it, the folder of the modules that come with the compiler, such as `slang.neural`.
const STANDARD_MODULES: &str = "slang-standard-module";
/// Its modules have names of their own, such as `sgl.device.print`.
const SLANGPY: &str = "slangpy";

fn subfolders<'db>(db: &'db dyn Db, folder: &Path) -> impl DoubleEndedIterator<Item = &'db str> + use<'db> {
    db.entries(folder).iter().filter(|entry| entry.is_folder()).map(|entry| entry.name.as_str())
}

/// The `site-packages` of the environments around `file`, the nearest first, then of the active one and of the user.
#[salsa::tracked(returns(deref))]
fn site_packages(db: &dyn Db, file: File) -> Vec<PathBuf> {
    let (system, root) = (db.system(), &file.settings(db).root);
    let mut environments = Vec::new();
    for folder in file.path(db).ancestors().skip(1).take_while(|folder| folder.starts_with(root)) {
        environments.extend(subfolders(db, folder).filter(|it| ENVIRONMENTS.contains(it)).map(|it| folder.join(it)));
    }
    environments.extend(ACTIVE_ENVIRONMENTS.into_iter().filter_map(|variable| system.folder_variable(variable)));
    environments.extend(system.home_folder().map(|home| home.join(".local")));

    let mut found = Vec::new();
    for environment in environments {
        let libraries = environment.join("lib");
        let versions = subfolders(db, &libraries).rev().filter(|name| name.starts_with("python"));
        found.extend(versions.map(|version| libraries.join(version).join("site-packages")));
        found.push(environment.join("Lib/site-packages"));
    }
    found.retain(|folder| !db.entries(folder).is_empty());
    found
}

/// The folders of installed packages that may hold the module with the relative path `name`.
pub(super) fn folders(db: &dyn Db, file: File, name: &str) -> Vec<PathBuf> {
    let first = name.split(['/', '.']).next().unwrap_or(name);
    let mut folders = Vec::new();
    for site in site_packages(db, file) {
        for package in subfolders(db, site).filter(|&package| package == first || package == SLANGPY) {
            let root = site.join(package);
            folders.extend(MODULE_FOLDERS.map(|inner| root.join(inner)));
            folders.extend(subfolders(db, &root).filter(|it| it.starts_with(STANDARD_MODULES)).map(|it| root.join(it)));
            folders.extend((package == first).then(|| site.clone()));
        }
    }
    folders
}
