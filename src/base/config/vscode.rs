//! The search paths and macros that a project has set for the Slang extension of VS Code.

use std::path::Path;

use serde::Deserialize;

use super::{Define, Options};

pub const SETTINGS_PATH: &str = ".vscode/settings.json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct SlangSettings {
    #[serde(rename = "slang.additionalSearchPaths")]
    search_paths: Vec<String>,
    #[serde(rename = "slang.predefinedMacros")]
    macros: Vec<String>,
}

/// The file is another tool's, so a mistake in it is not ours to report.
pub fn slang_options(text: &str, root: &Path) -> Options {
    let parsed = jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default());
    let settings: SlangSettings = parsed.unwrap_or_default();
    let expand = |path: &String| path.replace("${workspaceFolder}", &root.to_string_lossy()).into();
    Options {
        search_paths: settings.search_paths.iter().map(expand).collect(),
        defines: settings.macros.iter().map(|text| Define::parse(text)).collect(),
        ..Options::default()
    }
}
