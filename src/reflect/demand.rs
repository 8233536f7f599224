//! What a shader asks of a pipeline's bind group layouts, in WebGPU's words.

use serde::Serialize;
use smol_str::SmolStr;

use crate::base::db::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceKind {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    Texture,
    StorageTexture,
    ExternalTexture,
    AccelerationStructure,
}

impl ResourceKind {
    /// With its article.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::UniformBuffer => "a uniform buffer",
            Self::StorageBuffer => "a storage buffer",
            Self::Sampler => "a sampler",
            Self::Texture => "a sampled texture",
            Self::StorageTexture => "a storage texture",
            Self::ExternalTexture => "an external texture",
            Self::AccelerationStructure => "an acceleration structure",
        }
    }
}

/// The type of one binding. A property is `None` where the kind has none, or where it is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct BindingType {
    pub kind: ResourceKind,
    /// `read-only`, `write-only`, `read-write` or `atomic`.
    pub access: Option<&'static str>,
    /// `float`, `depth`, `sint` or `uint`.
    pub sample_type: Option<&'static str>,
    /// One of [`DIMENSIONS`].
    pub dimension: Option<&'static str>,
    /// Of a storage texture, in lower case.
    pub format: Option<String>,
    #[serde(rename = "multisampled")]
    pub is_multisampled: Option<bool>,
    #[serde(rename = "comparison")]
    pub is_comparison: Option<bool>,
    /// Of a buffer. A runtime-sized array counts one element.
    pub min_size: Option<u64>,
}

/// Each view dimension as WebGPU and as wgpu spell it.
pub const DIMENSIONS: [(&str, &str); 6] =
    [("1d", "D1"), ("2d", "D2"), ("2d-array", "D2Array"), ("3d", "D3"), ("cube", "Cube"), ("cube-array", "CubeArray")];

/// The dimension that `name` spells in either way, whatever its case and punctuation.
pub fn dimension_named(name: &str) -> Option<&'static str> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let name = plain(name);
    DIMENSIONS.iter().find(|(web, native)| plain(web) == name || plain(native) == name).map(|(web, _)| *web)
}

impl BindingType {
    pub fn new(kind: ResourceKind) -> Self {
        let (access, sample_type, dimension, format, is_multisampled, is_comparison, min_size) = Default::default();
        Self { kind, access, sample_type, dimension, format, is_multisampled, is_comparison, min_size }
    }
}

/// One resource of a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Demand {
    pub name: SmolStr,
    /// Of its name.
    pub span: Span,
    pub group: Option<u64>,
    pub binding: Option<u64>,
    /// `None` for an array of bindings, and where it is not known.
    pub ty: Option<BindingType>,
    /// The struct that the buffer is, or is an array of.
    pub structure: Option<SmolStr>,
    /// The entry points that reach it whatever the unset flags are.
    pub used_by: Vec<SmolStr>,
}
