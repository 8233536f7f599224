//! The sets of packing rules.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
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
}

impl Rules {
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
        }
    }
}
