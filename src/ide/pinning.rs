//! Writes what was found about a project's compilations as a `shaderlens.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use super::compilation::{inferred_roots, relative};
use crate::base::db::{Db, File};
use crate::compilation::{Compilation, Flag, Meaning};
use crate::languages::registry;

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct Pinned {
    version: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    search_paths: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    overrides: Vec<Override>,
}

#[derive(Serialize)]
struct Override {
    files: BTreeSet<String>,
    flags: String,
}

fn command_line(compilation: &Compilation, root: &Path) -> String {
    let quoted = |word: &str| if word.contains([' ', '"']) { format!("'{word}'") } else { word.into() };
    let spell = |flag: &Flag| {
        std::iter::once(flag.name.into()).chain(flag.values.iter().map(|it| quoted(it))).collect::<Vec<String>>()
    };
    let flags = compilation.flags.iter().filter(|flag| !matches!(flag.meaning, Meaning::Nothing | Meaning::SearchPath));
    let mut words = vec![compilation.compiler.value.name().to_owned()];
    words.extend(flags.flat_map(spell));
    words.extend(compilation.search_paths.iter().flat_map(|path| ["-I".into(), quoted(&relative(&path.value, root))]));
    words.join(" ")
}

/// A command line that is only partly known is not pinned, since it would then pass for certain.
pub fn configuration(db: &dyn Db, root: &Path, shaders: &[File]) -> String {
    let line_of =
        |file: &File| registry::compilation_of(db, *file).filter(|it| it.has_command).map(|it| command_line(it, root));
    let lines: Vec<_> = shaders.iter().map(line_of).collect();
    // A folder in which all the files with one extension agree gets one glob for them.
    let mut by_folder: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (file, line) in shaders.iter().zip(&lines) {
        let path = file.path(db);
        path.ancestors()
            .skip(1)
            .for_each(|folder| _ = by_folder.entry((folder, path.extension())).or_default().insert(line));
    }
    let mut globs: BTreeMap<&String, BTreeSet<String>> = BTreeMap::new();
    for (path, line) in shaders.iter().zip(&lines).filter_map(|(file, line)| Some((file.path(db), line.as_ref()?))) {
        let above = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
        let widest = above.filter(|folder| by_folder[&(*folder, path.extension())].len() == 1).last();
        globs.entry(line).or_default().insert(match widest.zip(path.extension()) {
            Some((folder, extension)) => {
                format!("{}/**/*.{}", globset::escape(&relative(folder, root)), extension.display())
            }
            None => format!("./{}", globset::escape(&relative(path, root))),
        });
    }
    let pinned = Pinned {
        version: 1,
        search_paths: inferred_roots(db, shaders.to_vec()).iter().map(|path| relative(path, root)).collect(),
        overrides: globs.into_iter().map(|(flags, files)| Override { files, flags: flags.clone() }).collect(),
    };
    toml::to_string_pretty(&pinned).expect("strings and lists have a form in TOML")
}
