//! The types of handles: samplers, textures, images and the like.

use std::fmt;

use super::Scalar;
use crate::languages::glsl::dialect::Gate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opaque {
    Texture(Texture),
    /// One of [`NAMED`].
    Named(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureKind {
    /// `sampler2D`: a texture with its sampler.
    Combined,
    Separate,
    Image,
    Subpass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dim {
    One,
    Two,
    Three,
    Cube,
    Rect,
    Buffer,
    External,
    /// Of a subpass input.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Texture {
    pub kind: TextureKind,
    pub texel: Scalar,
    pub dim: Dim,
    pub is_multisampled: bool,
    pub is_arrayed: bool,
    pub is_shadow: bool,
}

const KINDS: [(&str, TextureKind); 4] = [
    ("sampler", TextureKind::Combined),
    ("texture", TextureKind::Separate),
    ("image", TextureKind::Image),
    ("subpassInput", TextureKind::Subpass),
];

/// A name comes before its own beginnings.
const DIMS: [(&str, Dim); 8] = [
    ("1D", Dim::One),
    ("2DRect", Dim::Rect),
    ("2D", Dim::Two),
    ("3D", Dim::Three),
    ("Cube", Dim::Cube),
    ("Buffer", Dim::Buffer),
    ("ExternalOES", Dim::External),
    ("", Dim::None),
];

const ACCELERATION: &str = "EXT_ray_tracing EXT_ray_query NV_ray_tracing NV_displacement_micromap";

pub(super) const NAMED: [(&str, &str); 10] = [
    ("sampler", "vulkan"),
    ("samplerShadow", "vulkan"),
    ("atomic_uint", "420 310es ARB_shader_atomic_counters opengl"),
    ("accelerationStructureEXT", ACCELERATION),
    ("rayQueryEXT", "EXT_ray_query"),
    ("hitObjectNV", "NV_shader_invocation_reorder"),
    ("hitObjectEXT", "EXT_shader_invocation_reorder"),
    ("attachmentEXT", "EXT_shader_tile_image"),
    ("iattachmentEXT", "EXT_shader_tile_image"),
    ("uattachmentEXT", "EXT_shader_tile_image"),
];

impl Opaque {
    /// It is the shader's own state, and no resource.
    pub(crate) fn is_private(self) -> bool {
        matches!(self, Self::Named("rayQueryEXT" | "hitObjectNV" | "hitObjectEXT"))
    }

    /// What a tile image holds. `None` for any other handle.
    pub(crate) fn attached_scalar(self) -> Option<Scalar> {
        let Self::Named(name) = self else { return None };
        let prefix = name.strip_suffix("attachmentEXT")?;
        Scalar::all().find(|scalar| scalar.prefix() == prefix)
    }
}

impl Texture {
    pub(crate) fn named(name: &str) -> Option<Self> {
        // Every name has a capital letter, and most names that are asked about have none.
        name.bytes().find(u8::is_ascii_uppercase)?;
        let split = |&(word, kind): &(&str, TextureKind)| {
            let at = |start| {
                name.split_at_checked(start).and_then(|(prefix, rest)| Some((prefix, rest.strip_prefix(word)?, kind)))
            };
            (0..="f16".len()).find_map(at)
        };
        let (prefix, rest, kind) = KINDS.iter().find_map(split)?;
        let texel = Scalar::all().find(|scalar| scalar.prefix() == prefix)?;
        let (mut rest, dim) = DIMS.iter().find_map(|&(word, dim)| Some((rest.strip_prefix(word)?, dim)))?;
        let mut take = |word| rest.strip_prefix(word).map(|after| rest = after).is_some();
        let (is_multisampled, is_arrayed, is_shadow) = (take("MS"), take("Array"), take("Shadow"));
        Some(Self { kind, texel, dim, is_multisampled, is_arrayed, is_shadow })
            .filter(|it| rest.is_empty() && it.exists())
    }

    fn exists(self) -> bool {
        let has_texel = match self.texel {
            Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Float16 => true,
            Scalar::Int64 | Scalar::Uint64 => self.kind == TextureKind::Image,
            _ => false,
        };
        let may_compare = self.kind == TextureKind::Combined
            && self.texel.is_float()
            && !self.is_multisampled
            && matches!(self.dim, Dim::One | Dim::Two | Dim::Cube | Dim::Rect);
        has_texel
            && (self.kind == TextureKind::Subpass) == (self.dim == Dim::None)
            && (self.dim != Dim::External || (self.kind == TextureKind::Combined && self.texel == Scalar::Float))
            && (!self.is_multisampled || matches!(self.dim, Dim::Two | Dim::None))
            && (!self.is_arrayed || matches!(self.dim, Dim::One | Dim::Two | Dim::Cube))
            && (!self.is_shadow || may_compare)
    }

    /// How many numbers name a point in one layer.
    pub(crate) fn dimensions(self) -> u8 {
        match self.dim {
            Dim::One | Dim::Buffer => 1,
            Dim::Three | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub(crate) fn gate(self) -> Gate {
        let is_float = self.texel == Scalar::Float;
        Gate(match (self.kind, self.dim) {
            _ if self.texel == Scalar::Float16 => "AMD_gpu_shader_half_float_fetch",
            _ if self.texel.bits() == 64 => "EXT_shader_image_int64",
            (TextureKind::Subpass, _) => "vulkan frag",
            (TextureKind::Separate, _) => "vulkan",
            (TextureKind::Image, Dim::Buffer) => {
                "420 320es ARB_shader_image_load_store EXT_texture_buffer OES_texture_buffer"
            }
            (TextureKind::Image, Dim::Cube) if self.is_arrayed => {
                "420 320es ARB_shader_image_load_store EXT_texture_cube_map_array OES_texture_cube_map_array"
            }
            (TextureKind::Image, Dim::Two | Dim::Three | Dim::Cube) if !self.is_multisampled => {
                "420 310es ARB_shader_image_load_store"
            }
            (TextureKind::Image, _) => "420 ARB_shader_image_load_store",
            (_, Dim::External) => "OES_EGL_image_external OES_EGL_image_external_essl3",
            (_, Dim::Buffer) => "140 320es EXT_texture_buffer OES_texture_buffer",
            (_, Dim::Rect) if is_float => "140 ARB_texture_rectangle",
            (_, Dim::Rect) => "140",
            (_, Dim::Cube) if self.is_arrayed => {
                "400 320es ARB_texture_cube_map_array EXT_texture_cube_map_array OES_texture_cube_map_array"
            }
            _ if self.is_multisampled && self.is_arrayed => {
                "150 320es ARB_texture_multisample OES_texture_storage_multisample_2d_array"
            }
            _ if self.is_multisampled => "150 310es ARB_texture_multisample",
            (_, Dim::One) if is_float && !self.is_arrayed => "110",
            (_, Dim::One) => "130 EXT_texture_array",
            _ if !is_float || self.is_arrayed => "130 300es EXT_texture_array",
            (_, Dim::Cube) if self.is_shadow => "130 300es",
            _ if self.is_shadow => "110 300es EXT_shadow_samplers",
            (_, Dim::Three) => "110 300es OES_texture_3D",
            _ => "",
        })
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texture = match self {
            Self::Named(name) => return f.write_str(name),
            Self::Texture(texture) => texture,
        };
        let kind = KINDS.iter().find(|(_, kind)| *kind == texture.kind).map_or("", |(word, _)| word);
        let dim = DIMS.iter().find(|(_, dim)| *dim == texture.dim).map_or("", |(word, _)| word);
        write!(f, "{}{kind}{dim}", texture.texel.prefix())?;
        let suffixes = [(texture.is_multisampled, "MS"), (texture.is_arrayed, "Array"), (texture.is_shadow, "Shadow")];
        suffixes.iter().filter(|(is_there, _)| *is_there).try_for_each(|(_, word)| f.write_str(word))
    }
}
