//! The formats of vertex attributes, in WebGPU, wgpu, Vulkan and Direct3D.

use crate::host::compare::folded;
use crate::reflect::layout::{Scalar, ScalarKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexFormat {
    /// As it is written.
    pub name: String,
    /// What the buffer holds: so many of this.
    pub stored: Scalar,
    pub count: u64,
    /// What the shader is given.
    pub read_as: ScalarKind,
}

/// How the numbers of a format are stored, and how they are read.
fn kinds(word: &str) -> Option<(ScalarKind, ScalarKind)> {
    use ScalarKind::{Float, Signed, Unsigned};
    Some(match word {
        "float" | "sfloat" => (Float, Float),
        "uint" => (Unsigned, Unsigned),
        "sint" => (Signed, Signed),
        "unorm" | "uscaled" => (Unsigned, Float),
        "snorm" | "sscaled" => (Signed, Float),
        _ => return None,
    })
}

impl VertexFormat {
    fn new(name: &str, word: &str, bits: &str, count: usize) -> Option<Self> {
        let (kind, read_as) = kinds(word)?;
        let bytes = 1 << ["8", "16", "32", "64"].iter().position(|known| *known == bits)?;
        let stored = Scalar { kind, bytes };
        (1..=4).contains(&count).then(|| Self { name: name.into(), stored, count: count as u64, read_as })
    }

    /// Such as `float32x3` or `Unorm8x4`.
    pub fn of_webgpu(name: &str) -> Option<Self> {
        let plain = folded(name);
        let (word, shape) = plain.split_at(plain.find(|letter: char| letter.is_ascii_digit())?);
        let shape = if shape == "1010102" { "32" } else { shape.trim_end_matches("bgra") };
        let (bits, count) = shape.split_once('x').unwrap_or((shape, "1"));
        Self::new(name, word, bits, count.parse().ok()?)
    }

    /// Such as `VK_FORMAT_R32G32_SFLOAT` or `DXGI_FORMAT_R8G8B8A8_UNORM`. Channels of several widths are not known.
    pub fn of_native(name: &str) -> Option<Self> {
        let lower = name.split_once("_FORMAT_")?.1.to_ascii_lowercase();
        let (channels, word) = lower.split_once('_')?;
        let widths: Vec<_> = channels.split(['r', 'g', 'b', 'a']).skip(1).collect();
        let bits = widths.first().filter(|first| widths.iter().all(|width| width == *first))?;
        Self::new(name, word, bits, widths.len())
    }

    pub fn size(&self) -> u64 {
        u64::from(self.stored.bytes) * self.count
    }

    /// Whether it can feed an input of such numbers.
    pub fn feeds(&self, input: Scalar) -> bool {
        self.read_as == input.kind || input.kind == ScalarKind::Bool
    }

    pub fn numbers(&self) -> &'static str {
        match self.read_as {
            ScalarKind::Signed => "signed integers",
            ScalarKind::Unsigned => "unsigned integers",
            _ => "floats",
        }
    }
}
