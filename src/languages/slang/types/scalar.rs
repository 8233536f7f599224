//! Scalars, their spellings, and what it costs to convert between them.

use crate::languages::c_family::integer::Width;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    Int8,
    Int16,
    Int,
    Int64,
    IntPtr,
    UInt8,
    UInt16,
    UInt,
    UInt64,
    UIntPtr,
    Half,
    Float,
    Double,
}

/// The price of an implicit conversion. Overload resolution picks the lowest sum. The figures are slangc's.
pub(crate) type Cost = u32;

pub(crate) mod cost {
    use super::Cost;

    pub(crate) const ONE_VECTOR_TO_SCALAR: Cost = 1;
    pub(crate) const SCALAR_TO_VECTOR: Cost = 2;
    pub(crate) const SCALAR_TO_MATRIX: Cost = 10;
    pub(crate) const DEREFERENCE: Cost = 10;
    pub(crate) const UNSIZE: Cost = 30;
    pub(crate) const LITERAL: Cost = 23;
    pub(crate) const LITERAL_TO_UNSIGNED: Cost = 32;
    pub(crate) const LITERAL_TO_SIGNED: Cost = 81;
    pub(crate) const UPCAST: Cost = 50;
    pub(crate) const BOOL_TO_INT: Cost = 120;
    pub(crate) const PROMOTION: Cost = 150;
    pub(crate) const TO_WIDER_SIGNED: Cost = 200;
    pub(crate) const TO_UNSIGNED: Cost = 250;
    pub(crate) const TO_SIGNED: Cost = 300;
    pub(crate) const TO_FLOAT: Cost = 400;
    pub(crate) const DEFAULT: Cost = 500;
    pub(crate) const GENERAL: Cost = 900;
}

impl Scalar {
    pub(crate) const ALL: [Scalar; 14] = {
        use Scalar::*;
        [Bool, Int8, Int16, Int, Int64, IntPtr, UInt8, UInt16, UInt, UInt64, UIntPtr, Half, Float, Double]
    };

    /// Spellings besides [`Scalar::name`].
    pub(crate) const ALIASES: [(&str, Scalar); 15] = [
        ("int32_t", Self::Int),
        ("uint32_t", Self::UInt),
        ("dword", Self::UInt),
        ("float16_t", Self::Half),
        ("float32_t", Self::Float),
        ("float64_t", Self::Double),
        ("min16float", Self::Half),
        ("min10float", Self::Half),
        ("min16int", Self::Int16),
        ("min12int", Self::Int16),
        ("min16uint", Self::UInt16),
        ("size_t", Self::UIntPtr),
        ("usize_t", Self::UIntPtr),
        ("ssize_t", Self::IntPtr),
        ("ptrdiff_t", Self::IntPtr),
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int8 => "int8_t",
            Self::Int16 => "int16_t",
            Self::Int => "int",
            Self::Int64 => "int64_t",
            Self::IntPtr => "intptr_t",
            Self::UInt8 => "uint8_t",
            Self::UInt16 => "uint16_t",
            Self::UInt => "uint",
            Self::UInt64 => "uint64_t",
            Self::UIntPtr => "uintptr_t",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// The width of the value. How much memory a `bool` takes depends on the layout rules.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int8 | Self::UInt8 => 8,
            Self::Int16 | Self::UInt16 | Self::Half => 16,
            Self::Int | Self::UInt | Self::Float => 32,
            Self::Int64 | Self::UInt64 | Self::IntPtr | Self::UIntPtr | Self::Double => 64,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int | Self::Int64 | Self::IntPtr)
    }

    pub(crate) fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    fn is_pointer_sized(self) -> bool {
        matches!(self, Self::IntPtr | Self::UIntPtr)
    }

    fn rank(self) -> u32 {
        self.bits() + u32::from(self.is_pointer_sized())
    }

    /// What is left of `value` in this integer type.
    pub(crate) fn wrap(self, value: i64) -> i64 {
        if self == Self::Bool { i64::from(value != 0) } else { self.width().wrap(value) }
    }

    pub(crate) fn width(self) -> Width {
        Width { bits: self.bits(), is_signed: self.is_signed_integer() }
    }

    /// Every scalar converts to every other.
    pub(crate) fn cost_to(self, to: Scalar) -> Cost {
        let same_family = (self.is_float(), self.is_signed_integer()) == (to.is_float(), to.is_signed_integer());
        let fixed_width = !self.is_pointer_sized() && !to.is_pointer_sized();
        match (self, to) {
            _ if self == to => 0,
            _ if same_family && to.rank() > self.rank() => cost::PROMOTION,
            _ if same_family || self.is_float() => cost::GENERAL,
            (Self::Bool, Self::Int) => cost::BOOL_TO_INT,
            (Self::Bool, Self::Half | Self::Float | Self::Double) => cost::GENERAL,
            (_, Self::Half) => cost::DEFAULT,
            (_, Self::Float | Self::Double) => cost::TO_FLOAT,
            _ if to.rank() < self.rank() => cost::GENERAL,
            _ if self.is_signed_integer() => cost::TO_UNSIGNED,
            _ if !fixed_width => cost::GENERAL,
            _ if to.rank() > self.rank() => cost::TO_WIDER_SIGNED,
            _ => cost::TO_SIGNED,
        }
    }

    /// An integer literal that fits converts to another integer type for less.
    pub(crate) fn literal_cost_to(self, to: Scalar, value: i64) -> Cost {
        if self == to || !self.is_integer() || !to.is_integer() || to.wrap(value) != value {
            return self.cost_to(to);
        }
        match (self.is_signed_integer(), to.is_signed_integer()) {
            (true, false) => cost::LITERAL_TO_UNSIGNED,
            (false, true) => cost::LITERAL_TO_SIGNED,
            _ => cost::LITERAL,
        }
    }

    /// The one of the two that the other converts to more cheaply. Any number wins over `bool`.
    pub(crate) fn join(self, other: Scalar) -> Scalar {
        if self == Self::Bool || other != Self::Bool && other.cost_to(self) > self.cost_to(other) {
            other
        } else {
            self
        }
    }
}
