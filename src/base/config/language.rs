//! Which language a file is in.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
            "hlsl" | "hlsli" | "fxh" => Self::Hlsl,
            "spv" | "spvasm" => Self::Spirv,
            _ => return None,
        })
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
