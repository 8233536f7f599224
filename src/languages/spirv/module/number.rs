//! Literal numbers of every width and encoding, between text and bits.

use crate::languages::spirv::grammar::FPEncoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Integer { width: u32, signed: bool },
    Float { width: u32, encoding: Option<FPEncoding> },
}

impl NumberType {
    pub const WORD: Self = Self::Integer { width: 32, signed: false };
    pub const FLOAT: Self = Self::Float { width: 32, encoding: None };

    pub fn width(self) -> u32 {
        let (Self::Integer { width, .. } | Self::Float { width, .. }) = self;
        width
    }

    pub fn words(self) -> usize {
        self.width().div_ceil(32).max(1) as usize
    }

    /// The bits of a literal, sign-extended, or the end of a sentence that says what is wrong with it.
    pub fn parse(self, text: &str) -> Result<u64, String> {
        let unsupported = || format!("would have {} bits, and no literal can", self.width());
        match self {
            Self::Integer { width: 65.., .. } => Err(unsupported()),
            Self::Integer { width, signed } => parse_integer(text, width, signed),
            Self::Float { encoding: Some(FPEncoding::MXInt8EXT), .. } => parse_fixed_point(text),
            Self::Float { encoding: Some(FPEncoding::Float8UnsignedE8M0EXT), .. } => parse_power_of_two(text),
            Self::Float { .. } => self.format().ok_or_else(unsupported)?.parse(text),
        }
    }

    /// Text that parses to these very bits, if there is any.
    pub fn spell(self, bits: u64) -> Option<String> {
        let mask = if self.words() == 1 { u64::from(u32::MAX) } else { u64::MAX };
        let fits = |text: &String| self.parse(text).is_ok_and(|parsed| parsed & mask == bits);
        let text = match self {
            Self::Integer { signed: false, .. } => bits.to_string(),
            Self::Integer { width: ..=32, .. } => (bits as i32).to_string(),
            Self::Integer { .. } => (bits as i64).to_string(),
            Self::Float { encoding: Some(FPEncoding::MXInt8EXT), .. } => decimal(f64::from(bits as i8) / 64.0),
            Self::Float { encoding: Some(FPEncoding::Float8UnsignedE8M0EXT), .. } => {
                format!("0x1p{}", i32::from(bits as u8) - 127)
            }
            Self::Float { .. } => {
                let format = self.format()?;
                Some(format.decimal(bits)).filter(fits).unwrap_or_else(|| format.hexadecimal(bits))
            }
        };
        Some(text).filter(fits)
    }

    fn format(self) -> Option<Format> {
        let Self::Float { width, encoding } = self else { return None };
        let (exponent, fraction, largest) = match (encoding, width) {
            (None, 16) => (5, 10, None),
            (None, 32) => (8, 23, None),
            (None, 64) => (11, 52, None),
            (Some(FPEncoding::BFloat16KHR), _) => (8, 7, None),
            (Some(FPEncoding::Float8E5M2EXT), _) => (5, 2, None),
            (Some(FPEncoding::Float8E4M3EXT), _) => (4, 3, Some(448.0)),
            (Some(FPEncoding::Float6E2M3EXT), _) => (2, 3, Some(7.5)),
            (Some(FPEncoding::Float6E3M2EXT), _) => (3, 2, Some(28.0)),
            (Some(FPEncoding::Float4E2M1EXT), _) => (2, 1, Some(6.0)),
            _ => return None,
        };
        Some(Format { exponent, fraction, largest })
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// As in C, `0x` starts a hexadecimal number and `0` an octal one. A hexadecimal one may set the sign bit.
fn parse_integer(text: &str, width: u32, signed: bool) -> Result<u64, String> {
    let (negative, digits) = split_sign(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err("is not an integer".into());
    }
    if negative && !signed {
        return Err("is negative, but the integer is unsigned".into());
    }
    let (all, half) = (1i128 << width, (1i128 << width) / 2);
    let value = match u64::from_str_radix(digits, radix).map(i128::from) {
        Ok(value) if negative => Some(-value).filter(|_| value <= half),
        Ok(value) if !signed || value < half => Some(value).filter(|_| value < all),
        Ok(value) if radix == 16 && value < all => Some(value - all),
        _ => None,
    };
    let signedness = if signed { "a signed" } else { "an unsigned" };
    value.map(|value| value as u64).ok_or_else(|| format!("does not fit in {signedness} integer of {width} bits"))
}

/// `mantissa` × 2^`exponent`
struct Scaled {
    mantissa: u64,
    exponent: i64,
}

impl Scaled {
    fn hexadecimal(text: &str) -> Option<Self> {
        let (digits, exponent) = text.strip_prefix("0x")?.split_once('p')?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut scaled = Self { mantissa: 0, exponent: i64::from(exponent.parse::<i32>().ok()?) };
        scaled.exponent -= 4 * fraction.len() as i64;
        for digit in whole.chars().chain(fraction.chars()) {
            match (scaled.mantissa >> 60, digit.to_digit(16)?) {
                (0, digit) => scaled.mantissa = scaled.mantissa << 4 | u64::from(digit),
                _ => scaled.exponent += 4,
            }
        }
        Some(scaled)
    }

    fn value(&self) -> f64 {
        self.mantissa as f64 * (self.exponent as f64).exp2()
    }
}

const NOT_A_NUMBER: &str = "is not a floating-point number";

fn decimal_value<F: std::str::FromStr>(digits: &str) -> Result<F, String> {
    let is_numeric = digits.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    digits.parse().ok().filter(|_| is_numeric).ok_or_else(|| NOT_A_NUMBER.into())
}

fn exact_value(text: &str) -> Result<f64, String> {
    let (negative, digits) = split_sign(text);
    let value = Scaled::hexadecimal(digits).map_or_else(|| decimal_value(digits), |scaled| Ok(scaled.value()))?;
    Ok(if negative { -value } else { value })
}

fn parse_fixed_point(text: &str) -> Result<u64, String> {
    let steps = exact_value(text)? * 64.0;
    let fits = steps.fract() == 0.0 && steps.abs() < 128.0;
    if fits { Ok(u64::from(steps as i8 as u8)) } else { Err("is not a multiple of 1/64 between -2 and 2".into()) }
}

fn parse_power_of_two(text: &str) -> Result<u64, String> {
    let value = exact_value(text)?;
    let biased = (0..255).find(|&biased| f64::from(biased - 127).exp2() == value);
    biased.map(|biased| biased as u64).ok_or_else(|| "is not a power of two between 2^-127 and 2^127".into())
}

fn decimal(value: impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// A sign, a biased exponent and a fraction, with so many bits each.
#[derive(Clone, Copy)]
struct Format {
    exponent: u32,
    fraction: u32,
    /// Given where the highest exponent holds numbers, not infinities.
    largest: Option<f64>,
}

impl Format {
    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    fn infinity(self) -> u64 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    fn sign(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    fn parse(self, text: &str) -> Result<u64, String> {
        let (negative, digits) = split_sign(text);
        let magnitude = match Scaled::hexadecimal(digits) {
            Some(scaled) => self.truncate(&scaled),
            None => self.parse_decimal(digits)?,
        };
        Ok(if negative { magnitude | self.sign() } else { magnitude })
    }

    /// Narrow formats round to the nearest 32-bit number, and then towards zero.
    fn parse_decimal(self, digits: &str) -> Result<u64, String> {
        let (bits, value) = if self.fraction == 52 {
            decimal_value::<f64>(digits).map(|value| (value.to_bits(), value))?
        } else {
            let value = decimal_value::<f32>(digits)?;
            let single = Self { exponent: 8, fraction: 23, largest: None };
            (self.truncate(&single.unpack(u64::from(value.to_bits()))), f64::from(value))
        };
        let fits = self.largest.map_or(bits < self.infinity(), |largest| value <= largest);
        if fits { Ok(bits) } else { Err(format!("is too large for {} bits", self.exponent + self.fraction + 1)) }
    }

    fn truncate(self, scaled: &Scaled) -> u64 {
        let Some(top) = scaled.mantissa.checked_ilog2() else { return 0 };
        let biased = scaled.exponent + i64::from(top) + self.bias();
        let normal = scaled.mantissa << (63 - top) >> (63 - self.fraction);
        match biased {
            _ if biased >= 1 << self.exponent => self.infinity(),
            1.. => (biased as u64) << self.fraction | normal & !(1 << self.fraction),
            _ => normal >> (1 - biased).min(63),
        }
    }

    fn unpack(self, bits: u64) -> Scaled {
        let biased = ((bits & self.infinity()) >> self.fraction) as i64;
        let mantissa = bits & ((1 << self.fraction) - 1) | u64::from(biased != 0) << self.fraction;
        Scaled { mantissa, exponent: biased.max(1) - self.bias() - i64::from(self.fraction) }
    }

    fn decimal(self, bits: u64) -> String {
        match self.fraction {
            52 => decimal(f64::from_bits(bits)),
            _ => decimal(self.unpack(bits).value() as f32 * if bits & self.sign() == 0 { 1.0 } else { -1.0 }),
        }
    }

    fn hexadecimal(self, bits: u64) -> String {
        let Scaled { mantissa, exponent } = self.unpack(bits);
        let digits = self.fraction.div_ceil(4);
        let fraction = (mantissa & !(1 << self.fraction)) << (4 * digits - self.fraction);
        let fraction = format!(".{fraction:00$x}", digits as usize);
        let sign = if bits & self.sign() == 0 { "" } else { "-" };
        let (whole, fraction) = (mantissa >> self.fraction, fraction.trim_end_matches('0').trim_end_matches('.'));
        format!("{sign}0x{whole}{fraction}p{:+}", exponent + i64::from(self.fraction))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF: NumberType = NumberType::Float { width: 16, encoding: None };
    const SHORT: NumberType = NumberType::Integer { width: 16, signed: true };

    #[test]
    fn integers_keep_to_their_width_and_sign() {
        assert_eq!(SHORT.parse("-32768"), Ok(-32768i64 as u64));
        assert_eq!(SHORT.parse("0xffff"), Ok(u64::MAX));
        assert_eq!(SHORT.parse("010"), Ok(8));
        for wrong in ["32768", "-32769", "0x10000", "1.0", "", "--1", "08"] {
            assert!(SHORT.parse(wrong).is_err(), "{wrong}");
        }
        assert!(NumberType::WORD.parse("-1").is_err());
    }

    #[test]
    fn floats_overflow_only_in_decimal() {
        assert_eq!(HALF.parse("65535"), Ok(0x7bff));
        assert!(HALF.parse("65536").is_err());
        assert_eq!(NumberType::FLOAT.parse("0x1.8p+128"), Ok(0x7fc0_0000));
        assert_eq!(NumberType::FLOAT.parse("-0x1p-149"), Ok(0x8000_0001));
        for wrong in ["1e39", "inf", "nan", "0x10", "1.0f"] {
            assert!(NumberType::FLOAT.parse(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn every_half_has_a_spelling() {
        assert!((0..=0xffff).all(|bits| HALF.spell(bits).is_some()));
        assert_eq!(HALF.spell(0x3800).as_deref(), Some("0.5"));
        assert_eq!(HALF.spell(0xfc00).as_deref(), Some("-0x1p+16"));
    }
}
