//! Functions that see numbers as bits: `bitcast`, counting, fields and packing.

use half::f16;

use super::number::{float, wrap};
use super::{Evaluated, Value, each, fault};
use crate::languages::wgsl::rules;
use crate::languages::wgsl::types::Scalar;

fn low_bits(count: u32) -> i128 {
    (1 << count) - 1
}

fn encode(value: &Value, scalar: Scalar) -> u64 {
    match (value, scalar) {
        (Value::Float(value), Scalar::F16) => f16::from_f64(*value).to_bits().into(),
        (Value::Float(value), Scalar::F32) => (*value as f32).to_bits().into(),
        (Value::Float(value), _) => value.to_bits(),
        _ => (value.as_int() & low_bits(scalar.bits())) as u64,
    }
}

fn decode(bits: u64, scalar: Scalar) -> Evaluated {
    let value = match scalar {
        Scalar::F16 => f16::from_bits(bits as u16).to_f64(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        Scalar::F64 => f64::from_bits(bits),
        _ => return Ok(Value::Int(wrap(bits.into(), scalar))),
    };
    match value.is_finite() {
        true => Ok(Value::Float(value)),
        false => {
            fault(rules::CONST_OVERFLOW, format!("{bits:#x} is {value} as `{scalar}`, and a constant must be finite"))
        }
    }
}

/// Between scalars or vectors of the same size in all.
pub(crate) fn bitcast(value: &Value, from: Scalar, to: Scalar) -> Evaluated {
    let bytes_of = |it| encode(it, from).to_le_bytes().into_iter().take(from.bits() as usize / 8);
    let bytes: Vec<u8> = value.components().iter().flat_map(bytes_of).collect();
    let number = |bytes: &[u8]| decode(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), to);
    let parts: Value = bytes.chunks(to.bits() as usize / 8).map(number).collect::<Evaluated>()?;
    Ok(if let [only] = parts.components() { only.clone() } else { parts })
}

/// The functions of one integer's bits.
pub(super) fn count(name: &str, value: &Value, scalar: Scalar) -> Option<Evaluated> {
    let function: fn(u64, u32, bool) -> i128 = match name {
        "countOneBits" => |bits, _, _| bits.count_ones().into(),
        "countLeadingZeros" => |bits, width, _| (bits.leading_zeros() - (64 - width)).into(),
        "countTrailingZeros" => |bits, width, _| bits.trailing_zeros().min(width).into(),
        "firstTrailingBit" => |bits, _, _| if bits == 0 { -1 } else { bits.trailing_zeros().into() },
        "firstLeadingBit" => |bits, width, is_negative| {
            let unlike_sign = if is_negative { bits ^ low_bits(width) as u64 } else { bits };
            unlike_sign.checked_ilog2().map_or(-1, i128::from)
        },
        "reverseBits" => |bits, width, _| (bits.reverse_bits() >> (64 - width)).into(),
        _ => return None,
    };
    Some(each([value], &|[it]| {
        Ok(Value::Int(wrap(function(encode(it, scalar), scalar.bits(), it.as_int() < 0), scalar)))
    }))
}

/// The field lies within the integer.
pub(super) fn extract([value, offset, count]: [i128; 3], scalar: Scalar) -> Value {
    let field = (value >> offset) & low_bits(count as u32);
    let is_negative = scalar.is_signed() && count > 0 && field >> (count - 1) == 1;
    Value::Int(if is_negative { field - (1 << count) } else { field })
}

pub(super) fn insert([value, new, offset, count]: [i128; 4], scalar: Scalar) -> Value {
    let mask = low_bits(count as u32) << offset;
    Value::Int(wrap((value & !mask) | ((new << offset) & mask), scalar))
}

/// The `pack…` functions, by the rest of their names.
pub(super) fn pack(format: &str, vector: &Value) -> Evaluated {
    let width = 32 / vector.components().len() as u32;
    let normalized =
        |value: &Value, low, bits| (0.5 + low_bits(bits) as f64 * value.as_float().clamp(low, 1.0)).floor() as i128;
    let mut packed = 0;
    for value in vector.components().iter().rev() {
        let field = match format {
            "4x8snorm" | "2x16snorm" => normalized(value, -1.0, width - 1),
            "4x8unorm" | "2x16unorm" => normalized(value, 0.0, width),
            "4xI8Clamp" => value.as_int().clamp(-128, 127),
            "4xU8Clamp" => value.as_int().min(255),
            "2x16float" => encode(&float(value.as_float(), Scalar::F16)?, Scalar::F16).into(),
            _ => value.as_int(),
        };
        packed = packed << width | (field & low_bits(width));
    }
    Ok(Value::Int(packed))
}

/// The `unpack…` functions, by the rest of their names.
pub(super) fn unpack(format: &str, packed: &Value) -> Evaluated {
    let width: u32 = if format.starts_with('4') { 8 } else { 16 };
    let component = |offset: u32| {
        let field = |scalar| extract([packed.as_int(), offset.into(), width.into()], scalar);
        let normalized =
            |scalar, bits| float((field(scalar).as_float() / low_bits(bits) as f64).max(-1.0), Scalar::F32);
        match format {
            "4x8snorm" | "2x16snorm" => normalized(Scalar::I32, width - 1),
            "4x8unorm" | "2x16unorm" => normalized(Scalar::U32, width),
            "2x16float" => decode(field(Scalar::U32).as_int() as u64, Scalar::F16),
            "4xI8" => Ok(field(Scalar::I32)),
            _ => Ok(field(Scalar::U32)),
        }
    };
    (0..32).step_by(width as usize).map(component).collect()
}
