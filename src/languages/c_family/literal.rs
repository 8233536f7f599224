//! The values and types of literals.

use super::Symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Bool(bool),
    /// The type follows from the suffix and the magnitude. A character is a `UInt`.
    Int {
        value: u64,
        ty: IntType,
    },
    /// The bits of an `f64`.
    Float {
        bits: u64,
        ty: FloatType,
    },
    /// Without quotes and escapes; neighbours are joined.
    String(Symbol),
    NullPtr,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntType {
    Int,
    UInt,
    Int64,
    UInt64,
    IntPtr,
    UIntPtr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatType {
    Half,
    Float,
    Double,
}

pub(crate) fn number(text: &str) -> Result<Literal, String> {
    if let Some((_, suffix)) = text.split_once("#INF") {
        return float(f64::INFINITY, suffix);
    }
    if text.contains('_') && !text.contains('.') {
        return number(&text.replace('_', ""));
    }
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let end = digits.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(digits.len());
    let (whole, rest) = digits.split_at(end);
    match (radix, rest.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => decimal_float(text),
        (16, Some(b'.' | b'p' | b'P')) => hex_float(digits),
        (10, _) if whole.len() > 1 && whole.starts_with('0') => integer(whole, 8, rest),
        _ => integer(whole, radix, rest),
    }
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Literal, String> {
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!("`{digit}` is not a digit in base {radix}"));
    }
    let value = match digits {
        "" => 0,
        _ => u64::from_str_radix(digits, radix).map_err(|_| "this number does not fit in 64 bits".to_owned())?,
    };
    let lower = suffix.to_ascii_lowercase();
    let signless = lower.strip_prefix('u').or_else(|| lower.strip_suffix('u'));
    let is_unsigned = signless.is_some();
    let fits_signed = !is_unsigned && i64::try_from(value).is_ok();
    let ty = match signless.unwrap_or(&lower) {
        "" | "l" if !is_unsigned && i32::try_from(value).is_ok() => IntType::Int,
        "" | "l" if (is_unsigned || radix != 10) && u32::try_from(value).is_ok() => IntType::UInt,
        "" | "l" | "ll" if fits_signed => IntType::Int64,
        "" | "l" | "ll" => IntType::UInt64,
        "z" if is_unsigned => IntType::UIntPtr,
        "z" => IntType::IntPtr,
        _ => return Err(format!("`{suffix}` is not a suffix of integers: use `u`, `l`, `ll` or `z`")),
    };
    Ok(Literal::Int { value, ty })
}

fn float(value: f64, suffix: &str) -> Result<Literal, String> {
    let ty = match suffix.to_ascii_lowercase().as_str() {
        "" | "f" => FloatType::Float,
        "h" | "hf" | "fh" => FloatType::Half,
        "l" | "lf" | "fl" => FloatType::Double,
        _ => return Err(format!("`{suffix}` is not a suffix of floating-point numbers: use `f`, `h` or `l`")),
    };
    Ok(Literal::Float { bits: value.to_bits(), ty })
}

fn decimal_float(text: &str) -> Result<Literal, String> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let value = digits.parse().map_err(|_| format!("`{text}` is not a number"))?;
    float(value, &text[digits.len()..])
}

fn hex_float(text: &str) -> Result<Literal, String> {
    let malformed = || format!("`0x{text}` is not a number");
    let (significand, rest) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let exponent = rest.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    let mut value = 0.0;
    for digit in whole.chars().chain(fraction.chars()) {
        value = value * 16.0 + f64::from(digit.to_digit(16).ok_or_else(malformed)?);
    }
    let scale = exponent.parse::<f64>().map_err(|_| malformed())? - 4.0 * fraction.len() as f64;
    float(value * scale.exp2(), &rest[exponent.len()..])
}

/// What lies between a string's quotes, escapes and all. `None` if it is not closed.
pub(crate) fn unquote(text: &str) -> Option<&str> {
    if let Some(raw) = text.strip_prefix("R\"") {
        let (delimiter, rest) = raw.split_once('(')?;
        return rest.strip_suffix('"')?.strip_suffix(delimiter)?.strip_suffix(')');
    }
    text.strip_prefix('"')?.strip_suffix('"')
}

pub(crate) fn string(text: &str) -> Option<String> {
    let content = unquote(text)?;
    Some(if text.starts_with('R') { content.to_owned() } else { unescape(content) })
}

pub(crate) fn character(text: &str) -> u64 {
    unescape(&text[1..text.len() - 1]).chars().next().map_or(0, u64::from)
}

fn unescape(mut text: &str) -> String {
    let mut result = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        result.push_str(before);
        let mut rest = escape.chars();
        let (radix, most, digits) = match rest.next() {
            Some('x') => (16, 8, rest.as_str()),
            Some('u') => (16, 4, rest.as_str()),
            Some('U') => (16, 8, rest.as_str()),
            Some('0'..='7') => (8, 3, escape),
            letter => {
                let control = letter.and_then(|letter| "abtnvfr".find(letter)).map(|at| char::from(7 + at as u8));
                result.extend(control.or(letter.filter(|letter| !matches!(letter, '\r' | '\n'))));
                text = rest.as_str();
                continue;
            }
        };
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        result.extend(u32::from_str_radix(&digits[..length], radix).ok().and_then(char::from_u32));
        text = &digits[length..];
    }
    result + text
}
