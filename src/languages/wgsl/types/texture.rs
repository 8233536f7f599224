//! Texture types and texel formats.

use super::{Access, Scalar};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub kind: TextureKind,
    /// The components of a texel, as a shader sees them.
    pub sampled: Scalar,
    /// Only a storage texture has one.
    pub format: Option<TexelFormat>,
    pub access: Access,
}

impl Texture {
    pub(crate) fn sampled(kind: TextureKind, sampled: Scalar) -> Self {
        Self { kind, sampled, format: None, access: Access::Read }
    }

    pub(crate) fn storage(kind: TextureKind, format: TexelFormat, access: Access) -> Self {
        Self { kind, sampled: format.channel(), format: Some(format), access }
    }
}

const TEXTURE_NAMES: [&str; 17] = [
    "texture_1d",
    "texture_2d",
    "texture_2d_array",
    "texture_3d",
    "texture_cube",
    "texture_cube_array",
    "texture_multisampled_2d",
    "texture_storage_1d",
    "texture_storage_2d",
    "texture_storage_2d_array",
    "texture_storage_3d",
    "texture_depth_2d",
    "texture_depth_2d_array",
    "texture_depth_cube",
    "texture_depth_cube_array",
    "texture_depth_multisampled_2d",
    "texture_external",
];

/// A texture type without its template list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind(u8);

impl TextureKind {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..TEXTURE_NAMES.len() as u8).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        TEXTURE_NAMES[usize::from(self.0)]
    }

    pub(crate) fn is_storage(self) -> bool {
        self.name().starts_with("texture_storage")
    }

    pub(crate) fn takes_template(self) -> bool {
        !self.name().starts_with("texture_depth") && self.name() != "texture_external"
    }
}

#[rustfmt::skip]
const FORMAT_NAMES: [&str; 42] = [
    "r8unorm", "r8snorm", "r8uint", "r8sint",
    "rg8unorm", "rg8snorm", "rg8uint", "rg8sint",
    "rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint", "bgra8unorm",
    "r16unorm", "r16snorm", "r16uint", "r16sint", "r16float",
    "rg16unorm", "rg16snorm", "rg16uint", "rg16sint", "rg16float",
    "rgba16unorm", "rgba16snorm", "rgba16uint", "rgba16sint", "rgba16float",
    "r32uint", "r32sint", "r32float",
    "rg32uint", "rg32sint", "rg32float",
    "rgba32uint", "rgba32sint", "rgba32float",
    "rgb10a2unorm", "rgb10a2uint", "rg11b10ufloat",
    "rg11b10float", "r64uint",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TexelFormat(u8);

impl TexelFormat {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..FORMAT_NAMES.len() as u8).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        FORMAT_NAMES[usize::from(self.0)]
    }

    pub(crate) fn is_native(self) -> bool {
        matches!(self.name(), "rg11b10float" | "r64uint")
    }

    fn channel(self) -> Scalar {
        match self.name() {
            "r64uint" => Scalar::U64,
            name if name.ends_with("uint") => Scalar::U32,
            name if name.ends_with("sint") => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}
