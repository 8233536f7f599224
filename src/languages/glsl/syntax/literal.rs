//! The types and values of numbers.

use crate::languages::c_family::{Literal, literal};
use crate::languages::glsl::dialect::Gate;
use crate::languages::glsl::types::{Number, Scalar};

pub(crate) struct Numeral {
    pub scalar: Scalar,
    pub value: Number,
    /// Where its suffix exists.
    pub gate: Gate,
}

pub(crate) fn number(text: &str) -> Result<Numeral, String> {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let digits = text.trim_end_matches(|it: char| it.is_ascii_alphabetic() && !(is_hex && it.is_ascii_hexdigit()));
    let suffix = text[digits.len()..].to_ascii_lowercase();
    let is_binary = digits.starts_with("0b") || digits.starts_with("0B");
    if digits.contains(['_', '#']) || is_binary || (is_hex && digits.len() <= 2) {
        return Err(format!("`{text}` is not a number"));
    }
    match literal::number(digits)? {
        Literal::Float { bits, .. } => {
            let (scalar, gate) = match suffix.as_str() {
                "" => (Scalar::Float, Gate::OPEN),
                "f" => (Scalar::Float, Gate("120 300es")),
                "lf" => (Scalar::Double, Scalar::Double.gate()),
                "hf" => (Scalar::Float16, Scalar::Float16.gate()),
                _ => {
                    return Err(format!("`{suffix}` is not a suffix of floating-point numbers: use `f`, `lf` or `hf`"));
                }
            };
            Ok(Numeral { scalar, value: Number::Float(f64::from_bits(bits)).cast(scalar), gate })
        }
        Literal::Int { value, .. } => {
            let scalar = match suffix.as_str() {
                "" => Scalar::Int,
                "u" => Scalar::Uint,
                "l" => Scalar::Int64,
                "ul" => Scalar::Uint64,
                "s" => Scalar::Int16,
                "us" => Scalar::Uint16,
                "f" => return Err(format!("a `float` needs a point or an exponent: write `{digits}.0`")),
                _ => return Err(format!("`{suffix}` is not a suffix of integers: use `u`, `l` or `ul`")),
            };
            if scalar.bits() < 64 && value >> scalar.bits() != 0 {
                return Err(format!("this number does not fit in {} bits", scalar.bits()));
            }
            Ok(Numeral { scalar, value: Number::Int(value.cast_signed()).cast(scalar), gate: scalar.gate() })
        }
        _ => Err(format!("`{text}` is not a number")),
    }
}
