//! Which language a file is in.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::system::System;
use crate::base::text::decode;

/// `.cs` is left out: it would mean reading every file of a C# project.
const SHARED_WITH_GLSL: [&str; 7] = ["vs", "fs", "gs", "tcs", "tes", "mesh", "task"];
/// In bytes. A licence may come first.
const SEARCHED_FOR_A_VERSION: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Wgsl,
    Wesl,
    Slang,
    Hlsl,
    Glsl,
    Spirv,
}

/// Languages that share a lossless tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Wgsl,
    /// The languages with C's tokens and preprocessor. One header may serve several of them.
    C,
    Spirv,
    /// A manifest or a host source: text with no tree.
    Plain,
}

impl Language {
    pub fn of_extension(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "wgsl" => Self::Wgsl,
            "wesl" => Self::Wesl,
            "slang" | "slangh" => Self::Slang,
            "hlsl" | "hlsli" | "fxh" | "compute" | "cginc" | "usf" | "ush" => Self::Hlsl,
            "glsl" | "glslh" | "glsli" | "vert" | "frag" | "comp" | "geom" | "tesc" | "tese" | "rgen" | "rint"
            | "rahit" | "rchit" | "rmiss" | "rcall" | "vsh" | "fsh" | "gsh" => Self::Glsl,
            "spv" | "spvasm" => Self::Spirv,
            _ => return None,
        })
    }

    /// For the extensions that GLSL shares with F#, with models and with others, a `#version` line decides.
    pub fn of_content(path: &Path, system: &dyn System) -> Option<Self> {
        let extension = path.extension()?;
        SHARED_WITH_GLSL.iter().find(|shared| extension.eq_ignore_ascii_case(shared))?;
        let bytes = system.read(path).ok()?;
        let head = decode(&bytes[..bytes.len().min(SEARCHED_FOR_A_VERSION)]);
        let states_version = |line: &str| {
            let number = line.trim_start().strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("version"));
            number.is_some_and(|number| number.trim_start().starts_with(|first: char| first.is_ascii_digit()))
        };
        head.lines().any(states_version).then_some(Self::Glsl)
    }

    pub fn family(self) -> Family {
        match self {
            Self::Wgsl | Self::Wesl => Family::Wgsl,
            Self::Slang | Self::Hlsl | Self::Glsl => Family::C,
            Self::Spirv => Family::Spirv,
        }
    }

    /// As a sentence names it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Wgsl => "WGSL",
            Self::Wesl => "WESL",
            Self::Slang => "Slang",
            Self::Hlsl => "HLSL",
            Self::Glsl => "GLSL",
            Self::Spirv => "SPIR-V",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Wesl => "wesl",
            Self::Slang => "slang",
            Self::Hlsl => "hlsl",
            Self::Glsl => "glsl",
            Self::Spirv => "spirv",
        }
    }
}
