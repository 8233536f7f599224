//! The scalar types.

use std::ops::RangeInclusive;

/// The 64-bit types and the 16-bit integers are naga's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    AbstractInt,
    AbstractFloat,
    I32,
    U32,
    F32,
    F16,
    I64,
    U64,
    F64,
    I16,
    U16,
}

impl Scalar {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::AbstractInt => "AbstractInt",
            Self::AbstractFloat => "AbstractFloat",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::F32 => "f32",
            Self::F16 => "f16",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::F64 => "f64",
            Self::I16 => "i16",
            Self::U16 => "u16",
        }
    }

    pub(crate) fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::AbstractInt | Self::I32 | Self::U32 | Self::I64 | Self::U64 | Self::I16 | Self::U16)
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat | Self::F32 | Self::F16 | Self::F64)
    }

    pub(crate) fn is_numeric(self) -> bool {
        self != Self::Bool
    }

    pub(crate) fn is_signed(self) -> bool {
        !matches!(self, Self::Bool | Self::U32 | Self::U64 | Self::U16)
    }

    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::I16 | Self::U16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::AbstractInt | Self::AbstractFloat | Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    /// The values of an integer type.
    pub(crate) fn range(self) -> RangeInclusive<i128> {
        let count = 1_i128 << self.bits();
        if self.is_signed() { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
    }

    /// What an abstract number becomes where nothing asks for another type.
    pub(crate) fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            _ => self,
        }
    }

    pub(crate) fn converts_to(self, target: Self) -> bool {
        match self {
            Self::AbstractInt => target.is_numeric(),
            Self::AbstractFloat => target.is_float(),
            _ => self == target,
        }
    }

    /// The type that both convert to with the lowest rank.
    pub(crate) fn common(self, other: Self) -> Option<Self> {
        if self.converts_to(other) { Some(other) } else { other.converts_to(self).then_some(self) }
    }
}
