//! What `enable` and `requires` can name.

/// What `enable` can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extension {
    F16,
    ClipDistances,
    DualSourceBlending,
    Subgroups,
    PrimitiveIndex,
    SubgroupSizeControl,
}

impl Extension {
    pub(crate) const ALL: [Self; 6] = [
        Self::F16,
        Self::ClipDistances,
        Self::DualSourceBlending,
        Self::Subgroups,
        Self::PrimitiveIndex,
        Self::SubgroupSizeControl,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::ClipDistances => "clip_distances",
            Self::DualSourceBlending => "dual_source_blending",
            Self::Subgroups => "subgroups",
            Self::PrimitiveIndex => "primitive_index",
            Self::SubgroupSizeControl => "subgroup_size_control",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::F16 => "The 16-bit float type. The device needs `shader-f16`.",
            Self::ClipDistances => "The `clip_distances` output. The device needs `clip-distances`.",
            Self::DualSourceBlending => "The `@blend_src` attribute. The device needs `dual-source-blending`.",
            Self::Subgroups => "Subgroup and quad functions and inputs. The device needs `subgroups`.",
            Self::PrimitiveIndex => "The `primitive_index` input. The device needs `primitive-index`.",
            Self::SubgroupSizeControl => "The `@subgroup_size` attribute. The device needs `subgroup-size-control`.",
        }
    }
}

/// The extensions that a file enables.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extensions(u8);

impl Extensions {
    pub(crate) fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u8;
        if extension == Extension::SubgroupSizeControl {
            self.insert(Extension::Subgroups);
        }
    }

    pub(crate) fn contains(self, extension: Extension) -> bool {
        self.0 & (1 << extension as u8) != 0
    }
}

/// What `requires` can name. All are available whether or not they are named.
pub(crate) const LANGUAGE_EXTENSIONS: [&str; 14] = [
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];
