//! A folder of `src` imports only from those above it, and no language imports another.

use crate::sandbox::repository;

/// Those in one row know nothing of each other.
const LAYERS: [&[&str]; 13] = [
    &["text"],
    &["diagnostic"],
    &["syntax"],
    &["layout", "binding"],
    &["config"],
    &["db"],
    &["language"],
    &["wgsl", "slang", "spirv"],
    &["front_ends"],
    &["host"],
    &["ide"],
    &["lsp"],
    &["cli"],
];
const OUTSIDE_THE_LAYERS: [&str; 4] = ["lib", "main", "testing", "fuzzing"];

fn rank(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

#[test]
fn imports_point_upwards() {
    let (source, mut faults, mut imports) = (repository().join("src"), Vec::new(), 0);
    for entry in ignore::Walk::new(&source).flatten().filter(|it| it.path().extension().is_some_and(|it| it == "rs")) {
        let path = entry.path().strip_prefix(&source).unwrap();
        let own = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if OUTSIDE_THE_LAYERS.contains(&own) || path.iter().any(|part| part.to_str().unwrap().starts_with("tests")) {
            continue;
        }
        assert!(rank(own).is_some(), "`{own}` has no layer");
        let text = std::fs::read_to_string(entry.path()).unwrap();
        for rest in text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("crate::").skip(1) {
            let used = rest.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap();
            let skips_the_front_ends = rank(used) == rank("wgsl") && own != "front_ends";
            if used != own && rank(used).is_none_or(|used| Some(used) >= rank(own) || skips_the_front_ends) {
                faults.push(format!("{} uses `{used}`", path.display()));
            }
            imports += 1;
        }
    }
    assert!(imports > 100 && faults.is_empty(), "{faults:#?}");
}
