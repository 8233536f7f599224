//! The value of a number.

use half::f16;

use super::ast::{FloatSuffix, IntSuffix, Literal};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BadNumber {
    Malformed,
    LeadingZero,
    /// Holds the name of the type.
    OutOfRange(&'static str),
    /// A hexadecimal float has more digits than its type.
    Inexact(&'static str),
}

pub(super) fn read_number(text: &str) -> Result<Literal, BadNumber> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) if digits.contains(['.', 'p', 'P']) => hex_float(digits),
        Some(digits) => integer(digits, 16),
        None if text.contains(['.', 'e', 'E']) => decimal_float(text),
        None if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) => Err(BadNumber::LeadingZero),
        None if text.ends_with(['f', 'h']) => decimal_float(text),
        None => integer(text, 10),
    }
}

fn integer(text: &str, radix: u32) -> Result<Literal, BadNumber> {
    let (digits, suffix) = text.split_at(text.find(|it: char| !it.is_digit(radix)).unwrap_or(text.len()));
    let (suffix, name, highest) = match suffix {
        _ if digits.is_empty() => return Err(BadNumber::Malformed),
        "" => (IntSuffix::None, "an abstract integer", i64::MAX as u64),
        "i" => (IntSuffix::I32, "`i32`", i32::MAX as u64),
        "u" => (IntSuffix::U32, "`u32`", u32::MAX.into()),
        "li" => (IntSuffix::I64, "`i64`", i64::MAX as u64),
        "lu" => (IntSuffix::U64, "`u64`", u64::MAX),
        _ => return Err(BadNumber::Malformed),
    };
    let value = u64::from_str_radix(digits, radix).ok().filter(|&value| value <= highest);
    value.map(|value| Literal::Int(value as i64, suffix)).ok_or(BadNumber::OutOfRange(name))
}

fn split_suffix(text: &str) -> (&str, FloatSuffix) {
    let suffixes = [("lf", FloatSuffix::F64), ("f", FloatSuffix::F32), ("h", FloatSuffix::F16)];
    let split = suffixes.into_iter().find_map(|(letters, suffix)| Some((text.strip_suffix(letters)?, suffix)));
    split.unwrap_or((text, FloatSuffix::None))
}

fn name_and_highest(suffix: FloatSuffix) -> (&'static str, f64) {
    match suffix {
        FloatSuffix::None => ("an abstract float", f64::MAX),
        FloatSuffix::F16 | FloatSuffix::HexadecimalF16 => ("`f16`", f16::MAX.into()),
        FloatSuffix::F32 => ("`f32`", f32::MAX.into()),
        FloatSuffix::F64 => ("`f64`", f64::MAX),
    }
}

fn float(value: f64, suffix: FloatSuffix) -> Result<Literal, BadNumber> {
    let (name, highest) = name_and_highest(suffix);
    if value > highest { Err(BadNumber::OutOfRange(name)) } else { Ok(Literal::Float(value.to_bits(), suffix)) }
}

fn decimal_float(text: &str) -> Result<Literal, BadNumber> {
    let (digits, suffix) = split_suffix(text);
    float(digits.parse().map_err(|_| BadNumber::Malformed)?, suffix)
}

fn hex_float(text: &str) -> Result<Literal, BadNumber> {
    // Without an exponent, an `f` is a digit.
    let (digits, (exponent, suffix)) = match text.split_once(['p', 'P']) {
        Some((digits, rest)) => (digits, split_suffix(rest)),
        None => (text, ("0", FloatSuffix::None)),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let magnitude = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let is_number = |text: &str, radix| !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix));
    if !is_number(&digits, 16) || !is_number(magnitude, 10) {
        return Err(BadNumber::Malformed);
    }
    let significant = digits.trim_start_matches('0');
    let kept = &significant[..significant.len().min(16)];
    let Ok(mantissa) = u64::from_str_radix(kept, 16) else { return float(0.0, suffix) };
    let magnitude = i64::from(magnitude.parse().unwrap_or(u32::MAX));
    let dropped = (significant.len() - kept.len()) as i64;
    let power = if exponent.starts_with('-') { -magnitude } else { magnitude } + 4 * (dropped - fraction.len() as i64);
    // In two steps, as the factor alone may be out of range.
    let power = power.clamp(-2000, 2000) as i32;
    let value = mantissa as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2);
    let literal = float(value, suffix)?;
    let rounded = match suffix {
        FloatSuffix::F16 | FloatSuffix::HexadecimalF16 => f16::from_f64(value).to_f64(),
        FloatSuffix::F32 => f64::from(value as f32),
        FloatSuffix::None | FloatSuffix::F64 => value,
    };
    if rounded == value { Ok(literal) } else { Err(BadNumber::Inexact(name_and_highest(suffix).0)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> f64 {
        match read_number(text) {
            Ok(Literal::Float(bits, _)) => f64::from_bits(bits),
            other => panic!("{text} is {other:?}"),
        }
    }

    #[test]
    fn floats_have_their_value() {
        for (text, expected) in [("1.", 1.0), (".5h", 0.5), ("2f", 2.0), ("01.5e1", 15.0), ("1e-999", 0.0)] {
            assert_eq!(value(text), expected, "{text}");
        }
        for (text, expected) in [("0x1.8p1f", 3.0), ("0x.f", 0.9375), ("0X1P-1074", 5e-324), ("0x0p99999999999", 0.0)] {
            assert_eq!(value(text), expected, "{text}");
        }
    }

    #[test]
    fn integers_fit_their_type() {
        assert_eq!(read_number("0x1f"), Ok(Literal::Int(31, IntSuffix::None)));
        assert_eq!(read_number("4294967295u"), Ok(Literal::Int(4294967295, IntSuffix::U32)));
        assert_eq!(read_number("0xffffffffffffffffLu"), Err(BadNumber::Malformed));
        assert_eq!(read_number("2147483648i"), Err(BadNumber::OutOfRange("`i32`")));
    }

    #[test]
    fn bad_numbers_say_why() {
        assert_eq!(read_number("012"), Err(BadNumber::LeadingZero));
        assert_eq!(read_number("65505h"), Err(BadNumber::OutOfRange("`f16`")));
        assert_eq!(read_number("0x1.000001p0f"), Err(BadNumber::Inexact("`f32`")));
        for text in ["1e", "1.e+f", "0x", "0x.p2", "0x1p", "1.0u", "2px"] {
            assert_eq!(read_number(text), Err(BadNumber::Malformed), "{text}");
        }
    }
}
