//! Unity and Unreal, whose compilers bring headers and macros that a project does not hold.

use std::path::{Path, PathBuf};

use super::rules::ENGINE_HEADERS_ABSENT;
use crate::base::db::{Db, File};
use crate::base::diagnostic::shared::UNRESOLVED_IMPORT;
use crate::compilation::is_shouted;
use crate::languages::c_family::preprocess::{Notes, Preprocessed, spell};
use crate::languages::c_family::rules::{ERROR_DIRECTIVE, INVALID_DIRECTIVE, MACRO_REDEFINED};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Symbol, Token};
use crate::reflect::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Unity,
    Unreal,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
        }
    }

    fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name.rsplit_once('.')?.1 {
            "usf" | "ush" | "uplugin" | "uproject" => Some(Self::Unreal),
            "compute" | "cginc" | "shader" | "shadergraph" => Some(Self::Unity),
            // A program of `Water.shader` is `Water.shader.1.hlsl`.
            _ => name.rsplit('.').nth(2).filter(|it| *it == "shader").map(|_| Self::Unity),
        }
    }

    /// By the file's name, its neighbours and the folders above it.
    pub fn of_place(db: &dyn Db, file: File) -> Option<Self> {
        let path = file.path(db);
        let name = path.file_name()?.to_str()?;
        let has = |folder: &Path, name: &str| {
            db.entries(folder).binary_search_by(|entry| entry.name.as_str().cmp(name)).is_ok()
        };
        let is_unity_folder = |folder: &Path| {
            let is_package = folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("com."));
            (is_package && folder.parent().is_some_and(|above| above.ends_with("Packages")))
                || (folder.ends_with("Assets")
                    && folder.parent().is_some_and(|above| has(above, "ProjectSettings") || has(above, "Packages")))
        };
        let folder = path.parent()?;
        let is_unity = || has(folder, &format!("{name}.meta")) || folder.ancestors().any(is_unity_folder);
        Self::of_name(name)
            .or_else(|| is_unity().then_some(Self::Unity))
            .or_else(|| engine_of_files_in(db, folder.into(), ()))
    }

    fn of_include(path: &str) -> Option<Self> {
        let starts = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
        match () {
            () if starts(&["Packages/", "Assets/"]) => Some(Self::Unity),
            () if starts(&["/Engine/", "/Plugin/", "/Project/"]) => Some(Self::Unreal),
            () => Self::of_name(path),
        }
    }

    /// By what the text includes, asks for or names.
    pub fn of_text(text: &Preprocessed) -> Option<Self> {
        let has_pragmas = pragmas(&text.notes).any(|(name, _)| name == "kernel" || is_variant_pragma(name));
        let included = text.notes.missing_includes.iter().find_map(|missing| Self::of_include(&missing.path));
        included.or_else(|| (has_pragmas || text.tokens.iter().any(is_unitys)).then_some(Self::Unity))
    }

    /// What the engine defines when it compiles for Direct3D 11.
    pub fn macros(self) -> Vec<(String, String)> {
        let mut macros: Vec<(String, String)> = match self {
            Self::Unity => &[
                ("SHADER_API_D3D11", "1"),
                ("SHADER_API_DESKTOP", "1"),
                ("SHADER_TARGET", "50"),
                ("UNITY_COMPILER_HLSL", "1"),
                ("UNITY_VERSION", "600000"),
            ][..],
            Self::Unreal => &[("COMPILER_HLSL", "1"), ("SM5_PROFILE", "1")],
        }
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
        if self == Self::Unity {
            macros.extend(
                ["", "2", "3", "4", "2x2", "3x3", "4x4"].map(|form| (format!("fixed{form}"), format!("half{form}"))),
            );
        }
        macros
    }

    /// Puts one warning in place of the errors that only follow from what the engine brings.
    pub fn excuse(self, text: &mut Preprocessed) {
        let is_engines =
            |path: &str| self == Self::Unreal || Self::of_include(path).is_some() || path.starts_with("Unity");
        let absent: Vec<_> =
            text.notes.missing_includes.iter().map(|it| it.path.as_str()).filter(|path| is_engines(path)).collect();
        let mut first = None;
        text.diagnostics.retain(|diagnostic| {
            let header =
                absent.iter().find(|path| diagnostic.rule == UNRESOLVED_IMPORT && diagnostic.message.contains(**path));
            first = first.or(header.map(|path| (diagnostic.place, *path)));
            header.is_none() && ![ERROR_DIRECTIVE, INVALID_DIRECTIVE, MACRO_REDEFINED].contains(&diagnostic.rule)
        });
        if let Some((place, path)) = first {
            let message = format!(
                "{}'s header `{path}` is not in sight, so what its headers might declare is not checked",
                self.name()
            );
            text.diagnostics.push(Diagnostic::new(ENGINE_HEADERS_ABSENT, place, message));
        }
    }
}

#[salsa::tracked(returns(copy))]
fn engine_of_files_in(db: &dyn Db, folder: PathBuf, _: ()) -> Option<Engine> {
    db.entries(&folder).iter().find_map(|entry| Engine::of_name(&entry.name))
}

/// Whether only Unity's headers declare this word.
pub fn is_unitys(token: &Token) -> bool {
    token.kind == Kind::Word
        && (token.text.starts_with("UNITY_")
            || matches!(token.text.as_str(), "CBUFFER_START" | "UnityTexture2D" | "SHADERGRAPH_PREVIEW"))
}

/// Each pragma's first word, and the tokens after it.
pub fn pragmas(notes: &Notes) -> impl Iterator<Item = (&str, &[Token])> {
    let all = notes.directives.iter().filter(|directive| directive.name.is_word("pragma"));
    all.filter_map(|directive| directive.operands.split_first().map(|(first, rest)| (first.text.as_str(), rest)))
}

fn is_variant_pragma(name: &str) -> bool {
    name.starts_with("multi_compile") || name.starts_with("shader_feature")
}

/// The macros of Unity's first variant: the first keyword of each set that has no "none", and the first kernel's.
pub fn default_variant(notes: &Notes) -> Vec<(String, String)> {
    let mut macros = Vec::new();
    for (name, keywords) in pragmas(notes).filter(|(name, _)| is_variant_pragma(name)) {
        let may_be_off = keywords.iter().any(|it| it.text.bytes().all(|byte| byte == b'_'))
            || (keywords.len() == 1 && name.starts_with("shader"));
        macros.extend(keywords.first().filter(|_| !may_be_off).map(|first| (first.text.to_string(), "1".into())));
    }
    if let Some((_, [_, rest @ ..])) = pragmas(notes).find(|(name, _)| *name == "kernel") {
        macros.push(("SHADER_STAGE_COMPUTE".into(), "1".into()));
        let text = spell(rest);
        let defines =
            text.split(' ').filter(|word| !word.is_empty()).map(|word| word.split_once('=').unwrap_or((word, "1")));
        macros.extend(defines.map(|(name, value)| (name.into(), value.into())));
    }
    macros
}

/// The functions that Unity's pragmas name.
pub fn entry_points(notes: &Notes) -> impl Iterator<Item = (Symbol, Stage)> {
    pragmas(notes).filter_map(|(name, operands)| {
        let stage = if name == "kernel" { Stage::Compute } else { Stage::named(name)? };
        Some((operands.first()?.text.clone(), stage))
    })
}

/// Whether the support header that Unity puts before each compute shader could declare this name.
pub fn may_be_implied(name: &str) -> bool {
    is_shouted(name)
        || name.to_ascii_lowercase().contains("unity")
        || name.ends_with("_half")
        || name.ends_with("_float")
}
