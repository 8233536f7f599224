//! Implicit conversions, which each version has more of.

use super::{Opaque, Scalar, Type};
use crate::languages::glsl::dialect::{Dialect, Gate};

/// Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    Exact,
    /// A small integer to `int`, or a float to `double`.
    Promotion,
    /// Another integer to an integer, or float to a float.
    Conversion,
    IntegerToFloat,
    IntegerToDouble,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conversions {
    has_any: bool,
    has_int_to_uint: bool,
    /// Numbers of 8 and 16 bits convert, which the storage extensions alone do not let them.
    has_narrow: bool,
    /// `int` is nearer to `uint` than to `float`.
    pub prefers_integers: bool,
    /// Of two overloads that both need conversions, the nearer wins. Before 400 such a call is ambiguous.
    pub ranks_overloads: bool,
}

const EXPLICIT_TYPES: Gate = Gate(
    "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types_int16 \
     EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64 \
     EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32 \
     EXT_shader_explicit_arithmetic_types_float64",
);

impl Conversions {
    pub(crate) fn of(dialect: &Dialect) -> Self {
        let has_explicit_types = dialect.allows(EXPLICIT_TYPES);
        Self {
            has_any: dialect.allows(Gate("120 EXT_shader_implicit_conversions")) || has_explicit_types,
            has_int_to_uint: dialect.allows(Gate("400 ARB_gpu_shader5 EXT_shader_implicit_conversions")),
            has_narrow: has_explicit_types
                || dialect.allows(Gate("AMD_gpu_shader_half_float AMD_gpu_shader_int16 NV_gpu_shader5")),
            prefers_integers: has_explicit_types,
            ranks_overloads: has_explicit_types
                || dialect.allows(Gate("400 ARB_gpu_shader5 ARB_gpu_shader_fp64 EXT_shader_implicit_conversions")),
        }
    }

    pub(crate) fn of_scalar(self, from: Scalar, to: Scalar) -> Option<Cost> {
        if from == to {
            return Some(Cost::Exact);
        }
        if !self.has_any || from == Scalar::Bool || to == Scalar::Bool {
            return None;
        }
        let is_wider = to.bits() > from.bits();
        match (from.is_float(), to.is_float()) {
            _ if to.is_format() => (to == Scalar::BFloat16 && from.is_format()).then_some(Cost::Conversion),
            _ if from == Scalar::UE8M0 || (from.bits() < 32 && !from.is_format() && !self.has_narrow) => None,
            (true, false) => None,
            (true, true) => is_wider.then_some(if to == Scalar::Double { Cost::Promotion } else { Cost::Conversion }),
            (false, true) if to == Scalar::Double => Some(Cost::IntegerToDouble),
            (false, true) => (to.bits() >= from.bits()).then_some(Cost::IntegerToFloat),
            (false, false) if is_wider => Some(if to == Scalar::Int { Cost::Promotion } else { Cost::Conversion }),
            (false, false) => {
                let drops_sign = to.bits() == from.bits() && from.is_signed_integer();
                (drops_sign && (from != Scalar::Int || self.has_int_to_uint)).then_some(Cost::Conversion)
            }
        }
    }

    pub(crate) fn cost(self, from: &Type, to: &Type) -> Option<Cost> {
        match (from, to) {
            (Type::Numeric(from, form), Type::Numeric(to, other)) if form == other => self.of_scalar(*from, *to),
            // A sampler compares or not by how it is used.
            (Type::Opaque(Opaque::Named(from)), Type::Opaque(Opaque::Named(to))) if from != to => {
                (from.starts_with("sampler") && to.starts_with("sampler")).then_some(Cost::Conversion)
            }
            _ => from.matches(to).then_some(Cost::Exact),
        }
    }

    /// What both operands of an operator become.
    pub(crate) fn common(self, left: Scalar, right: Scalar) -> Option<Scalar> {
        self.of_scalar(left, right).map(|_| right).or_else(|| self.of_scalar(right, left).map(|_| left))
    }
}
