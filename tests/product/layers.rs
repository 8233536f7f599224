//! The shape of the source: what may use what.

use std::collections::{BTreeMap, BTreeSet};

use crate::sandbox::repository;

/// A module uses only those of earlier rows. Those in one row know nothing of each other.
const LAYERS: [&[&str]; 19] = [
    &["base/text"],
    &["base/system"],
    &["base/diagnostic"],
    &["base/syntax"],
    &["base/config"],
    &["base/db"],
    &["reflect"],
    &["compilation"],
    &["languages"],
    &["languages/c_family"],
    FRONT_ENDS,
    &["languages/registry"],
    &["languages/headers"],
    &["embed"],
    &["host"],
    &["ide"],
    &["lsp", "library"],
    &["cli"],
    &["wasm"],
];
const FRONT_ENDS: &[&str] =
    &["languages/wgsl", "languages/slang", "languages/hlsl", "languages/glsl", "languages/spirv"];
const OUTSIDE_THE_LAYERS: [&str; 6] = ["lib", "main", "testing", "testing/seeded_edits", "fuzzing", "base/mod"];

/// Each file's path under `src` without its extension, and its text without tests.
fn sources() -> Vec<(String, String)> {
    let root = repository().join("src");
    let files = ignore::Walk::new(&root).flatten().filter(|it| it.path().extension().is_some_and(|it| it == "rs"));
    let read = |entry: ignore::DirEntry| {
        let name = entry.path().strip_prefix(&root).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
        let text = std::fs::read_to_string(entry.path()).unwrap().replace('\r', "");
        (name, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files.map(read).filter(|(name, _)| !name.contains("tests") && !OUTSIDE_THE_LAYERS.contains(&&**name)).collect()
}

/// The innermost layer that holds `path`, with its row.
fn layer_of(path: &str) -> Option<(usize, &'static str)> {
    let all = LAYERS.iter().enumerate().flat_map(|(row, names)| names.iter().map(move |name| (row, *name)));
    all.filter(|(_, name)| format!("{path}/").starts_with(&format!("{name}/"))).max_by_key(|(_, name)| name.len())
}

/// The paths that follow `prefix`, with one level of braces spread out.
fn paths_after(text: &str, prefix: &str) -> Vec<String> {
    let is_in_path = |character: char| character.is_alphanumeric() || "_:".contains(character);
    let spread = |rest: &str| {
        let (stem, after) = rest.split_at(rest.find(|character| !is_in_path(character)).unwrap());
        let leaves = after.strip_prefix('{').filter(|_| stem.is_empty() || stem.ends_with("::"));
        let leaves = leaves.map_or("", |list| list.split('}').next().unwrap()).split(',');
        leaves.map(|leaf| format!("{stem}{}", leaf.trim()).replace("::", "/")).collect::<Vec<_>>()
    };
    text.split(prefix).skip(1).flat_map(spread).collect()
}

#[test]
fn imports_point_to_earlier_layers() {
    let (mut faults, mut imports) = (Vec::new(), 0);
    for (name, text) in sources() {
        let (own_row, own) = layer_of(&name).unwrap_or_else(|| panic!("`{name}` has no layer"));
        for (row, used) in paths_after(&text, "crate::").iter().filter_map(|path| layer_of(path)) {
            let skips_the_registry = FRONT_ENDS.contains(&used) && own != "languages/registry";
            if used != own && (row >= own_row || skips_the_registry) {
                faults.push(format!("{name} uses {used}"));
            }
            imports += 1;
        }
    }
    assert!(imports > 100 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_shells_have_no_circles() {
    for shell in ["cli/", "lsp/"] {
        let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (name, text) in sources() {
            let Some(module) = name.strip_prefix(shell).filter(|module| *module != "mod") else { continue };
            let first_parts =
                paths_after(&text, "super::").into_iter().map(|path| path.split('/').next().unwrap().into());
            uses.insert(module.into(), first_parts.collect());
        }
        assert!(uses.len() > 5);
        while let Some(leaf) = uses.iter().find(|(_, used)| used.is_empty()).map(|(leaf, _)| leaf.clone()) {
            uses.remove(&leaf);
            uses.values_mut().for_each(|used| _ = used.remove(&leaf));
        }
        assert!(uses.is_empty(), "{uses:#?}");
    }
}

#[test]
fn only_the_system_touches_the_disk() {
    let mut faults = sources();
    faults.retain(|(name, text)| !name.starts_with("base/system") && text.contains("std::fs"));
    assert_eq!(faults.iter().map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn shared_features_name_no_family_of_languages() {
    let is_shared = |name: &str| ["ide/", "lsp/", "host/"].iter().any(|folder| name.starts_with(folder));
    let mut faults = sources();
    faults.retain(|(name, text)| is_shared(name) && paths_after(text, "Family::").iter().any(|it| it != "Plain"));
    assert_eq!(faults.iter().map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}
