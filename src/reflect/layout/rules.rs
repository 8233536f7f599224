//! What each set of packing rules says.

use super::{Extent, Rules, Scalar, ScalarKind};

/// The bytes in one of Direct3D's constant registers, and the least alignment of an aggregate in std140.
const REGISTER: u64 = 16;

impl Rules {
    /// The scalar as it is stored.
    pub(super) fn stored(self, scalar: Scalar) -> Scalar {
        match (scalar.kind, self) {
            (ScalarKind::Bool, Self::Metal | Self::Cuda | Self::C) => Scalar { bytes: 1, ..scalar },
            (ScalarKind::Bool, _) => Scalar { bytes: 4, ..scalar },
            _ => scalar,
        }
    }

    /// The size and alignment of `count` stored scalars in a vector.
    pub fn vector(self, scalar: Scalar, count: u8) -> Extent {
        let (bytes, count) = (u64::from(scalar.bytes), u64::from(count));
        let (size, rounded) = (bytes * count, bytes * count.next_power_of_two());
        let (size, align) = match self {
            Self::Wgsl | Self::Std140 | Self::Std430 | Self::RelaxedStd140 | Self::RelaxedStd430 => (size, rounded),
            Self::Scalar | Self::D3dCbuffer | Self::VulkanDxCbuffer | Self::D3dStructured | Self::C => (size, bytes),
            Self::Metal => (rounded, rounded),
            // CUDA builds these from pairs of halves.
            Self::Cuda if scalar.kind == ScalarKind::Float && bytes == 2 && count > 2 => (rounded, 4),
            Self::Cuda if count == 3 => (size, bytes),
            Self::Cuda => (size, rounded.min(16)),
        };
        Extent { size, align }
    }

    /// The bytes that each scalar of a matrix reserves. In a constant buffer DXC stores 16-bit scalars side by side,
    /// but measures the matrix as if they had 32 bits, so the next member starts later.
    pub(super) fn reserved_in_matrix(self, scalar: Scalar) -> Scalar {
        if self == Self::D3dCbuffer { Scalar { bytes: scalar.bytes.max(4), ..scalar } } else { scalar }
    }

    /// The least alignment of an array, a matrix or a struct.
    pub(super) fn aggregate_align(self) -> u64 {
        if matches!(self, Self::Std140 | Self::RelaxedStd140 | Self::D3dCbuffer | Self::VulkanDxCbuffer) {
            REGISTER
        } else {
            1
        }
    }

    /// Whether an aggregate's size is a multiple of its alignment. If not, the next member may start in its tail.
    pub fn pads_tail(self) -> bool {
        !matches!(self, Self::Scalar | Self::D3dCbuffer | Self::VulkanDxCbuffer)
    }

    /// The alignment of a vector of this scalar, if it may lie wherever it does not straddle 16 bytes.
    pub(super) fn relaxed_align(self, scalar: Scalar) -> Option<u64> {
        (matches!(self, Self::RelaxedStd140 | Self::RelaxedStd430) && scalar.bytes <= 4).then_some(scalar.bytes.into())
    }

    /// Where a member goes when the one before it ends at `end`. `None` on overflow.
    pub(super) fn place(self, end: u64, Extent { size, align }: Extent) -> Option<u64> {
        let offset = end.checked_next_multiple_of(align)?;
        if matches!(self, Self::D3dCbuffer | Self::VulkanDxCbuffer) {
            within_register(offset, size)
        } else {
            Some(offset)
        }
    }
}

/// `offset`, or the start of the next register if `size` bytes would straddle it.
pub(super) fn within_register(offset: u64, size: u64) -> Option<u64> {
    if size > REGISTER - offset % REGISTER { offset.checked_next_multiple_of(REGISTER) } else { Some(offset) }
}
