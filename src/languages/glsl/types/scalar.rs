//! The scalar types, and their values.

use crate::languages::c_family::integer::Width;
use crate::languages::glsl::dialect::Gate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Double,
    Float16,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int64,
    Uint64,
    BFloat16,
    E5M2,
    E4M3,
    E2M1,
    E3M2,
    E2M3,
    UE8M0,
    MxInt8,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScalarSet(u32);

impl ScalarSet {
    pub(crate) fn of(scalar: Scalar) -> Self {
        Self(1 << scalar as u32)
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those of fewer than 32 bits.
    pub(crate) fn narrow(self) -> impl Iterator<Item = Scalar> {
        let rows = if self.0 >> Scalar::Float16 as u32 == 0 { &[][..] } else { &ROWS };
        rows.iter().filter(move |row| row.bits < 32 && self.0 & Self::of(row.scalar).0 != 0).map(|row| row.scalar)
    }
}

const INT8: &str = "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_8bit_storage NV_gpu_shader5";
const INT16: &str =
    "EXT_shader_explicit_arithmetic_types_int16 EXT_shader_16bit_storage AMD_gpu_shader_int16 NV_gpu_shader5";
const INT64: &str = "EXT_shader_explicit_arithmetic_types_int64 ARB_gpu_shader_int64 NV_gpu_shader5";
const FLOAT16: &str =
    "EXT_shader_explicit_arithmetic_types_float16 EXT_shader_16bit_storage AMD_gpu_shader_half_float NV_gpu_shader5";
const DOUBLE: &str = "400 ARB_gpu_shader_fp64 ARB_vertex_attrib_64bit EXT_shader_explicit_arithmetic_types_float64";

struct Row {
    scalar: Scalar,
    name: &'static str,
    /// Of its vectors and matrices.
    prefix: &'static str,
    bits: u32,
    gate: &'static str,
}

const fn row(scalar: Scalar, name: &'static str, prefix: &'static str, bits: u32, gate: &'static str) -> Row {
    Row { scalar, name, prefix, bits, gate }
}

/// In the order of the variants.
static ROWS: [Row; 20] = [
    row(Scalar::Float, "float", "", 32, ""),
    row(Scalar::Int, "int", "i", 32, ""),
    row(Scalar::Uint, "uint", "u", 32, "130 300es"),
    row(Scalar::Bool, "bool", "b", 32, ""),
    row(Scalar::Double, "double", "d", 64, DOUBLE),
    row(Scalar::Float16, "float16_t", "f16", 16, FLOAT16),
    row(Scalar::Int8, "int8_t", "i8", 8, INT8),
    row(Scalar::Uint8, "uint8_t", "u8", 8, INT8),
    row(Scalar::Int16, "int16_t", "i16", 16, INT16),
    row(Scalar::Uint16, "uint16_t", "u16", 16, INT16),
    row(Scalar::Int64, "int64_t", "i64", 64, INT64),
    row(Scalar::Uint64, "uint64_t", "u64", 64, INT64),
    row(Scalar::BFloat16, "bfloat16_t", "bf16", 16, "EXT_bfloat16"),
    row(Scalar::E5M2, "floate5m2_t", "fe5m2", 8, "EXT_float_e5m2"),
    row(Scalar::E4M3, "floate4m3_t", "fe4m3", 8, "EXT_float_e4m3"),
    row(Scalar::E2M1, "floate2m1_t", "fe2m1", 4, "EXT_float_e2m1"),
    row(Scalar::E3M2, "floate3m2_t", "fe3m2", 6, "EXT_float_e3m2"),
    row(Scalar::E2M3, "floate2m3_t", "fe2m3", 6, "EXT_float_e2m3"),
    row(Scalar::UE8M0, "floatue8m0_t", "fue8m0", 8, "EXT_float_ue8m0"),
    row(Scalar::MxInt8, "floatmxint8_t", "fmxint8", 8, "EXT_float_mxint8"),
];

impl Scalar {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.scalar)
    }

    pub(crate) fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub(crate) fn prefix(self) -> &'static str {
        ROWS[self as usize].prefix
    }

    pub(crate) fn bits(self) -> u32 {
        ROWS[self as usize].bits
    }

    pub(crate) fn gate(self) -> Gate {
        Gate(ROWS[self as usize].gate)
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double | Self::Float16) || self.is_format()
    }

    /// A floating-point format that is only stored and converted. We do not work out its values.
    pub(crate) fn is_format(self) -> bool {
        self as u8 >= Self::BFloat16 as u8
    }

    pub(crate) fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        matches!(self, Self::Int | Self::Int8 | Self::Int16 | Self::Int64)
    }

    pub(crate) fn width(self) -> Width {
        Width { bits: self.bits(), is_signed: self.is_signed_integer() }
    }
}

/// A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub(crate) fn as_float(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    pub(crate) fn as_int(self) -> i64 {
        match self {
            Self::Int(value) => value,
            Self::Float(value) => value as i64,
        }
    }

    /// glslang folds every floating-point type with 64 bits.
    pub(crate) fn cast(self, to: Scalar) -> Self {
        match to {
            Scalar::Bool => Self::Int((self.as_float() != 0.0).into()),
            _ if to.is_float() => Self::Float(self.as_float()),
            _ => Self::Int(to.width().wrap(self.as_int())),
        }
    }

    /// As a literal of that type.
    pub(crate) fn spell(self, scalar: Scalar) -> String {
        match (self, scalar) {
            (Self::Int(value), Scalar::Bool) => (value != 0).to_string(),
            (Self::Int(value), Scalar::Uint64) => value.cast_unsigned().to_string(),
            (Self::Int(value), _) => value.to_string(),
            (Self::Float(value), Scalar::Double) => format!("{value:?}"),
            (Self::Float(value), _) => format!("{:?}", value as f32),
        }
    }
}
