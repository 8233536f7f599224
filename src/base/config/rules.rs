//! The names of the sets of packing rules. `reflect::layout` knows what they say.

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize, serde::Serialize, schemars::JsonSchema,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    Wgsl,
    Std140,
    Std430,
    Scalar,
    D3dCbuffer,
    D3dStructured,
    Metal,
    Cuda,
    C,
    /// DXC's default for Vulkan: std140, in which a vector needs only its scalar's alignment.
    RelaxedStd140,
    RelaxedStd430,
    /// A constant buffer under DXC's `-fvk-use-dx-layout`.
    VulkanDxCbuffer,
}

impl Rules {
    pub const ALL: [Self; 12] = [
        Self::Wgsl,
        Self::Std140,
        Self::Std430,
        Self::Scalar,
        Self::D3dCbuffer,
        Self::D3dStructured,
        Self::Metal,
        Self::Cuda,
        Self::C,
        Self::RelaxedStd140,
        Self::RelaxedStd430,
        Self::VulkanDxCbuffer,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rules| rules.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
            Self::D3dCbuffer => "d3d-cbuffer",
            Self::D3dStructured => "d3d-structured",
            Self::Metal => "metal",
            Self::Cuda => "cuda",
            Self::C => "c",
            Self::RelaxedStd140 => "relaxed-std140",
            Self::RelaxedStd430 => "relaxed-std430",
            Self::VulkanDxCbuffer => "vulkan-dx-cbuffer",
        }
    }
}
