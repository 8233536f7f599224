//! The built-in functions that can be called in a const-expression.

use std::cmp::{max_by, min_by};

use super::number::{Arithmetic, compare, float, round};
use super::{Evaluated, Value, bits, each, fault, geometry};
use crate::languages::wgsl::rules::ARGUMENT_OUT_OF_RANGE;
use crate::languages::wgsl::types::Scalar;

/// The rules on constant arguments that hold even if the others are not constant. The first is made of `scalar`.
pub(crate) fn check_arguments(name: &str, arguments: &[Option<&Value>], scalar: Scalar) -> Evaluated<()> {
    let show = |value| Arithmetic(scalar).show(value);
    let mistake = match (name, arguments) {
        ("clamp", [_, Some(low), Some(high)]) => (low.components().iter().zip(high.components()))
            .find(|(low, high)| compare(low, high).is_gt())
            .map(|(low, high)| format!("`low` is {}, which is above `high`, {}", show(low), show(high))),
        ("smoothstep", [Some(low), Some(high), _]) => (low.components().iter().zip(high.components()))
            .find(|(low, high)| compare(low, high).is_eq())
            .map(|(edge, _)| format!("`edge0` and `edge1` are both {}, but must differ", show(edge))),
        ("extractBits" | "insertBits", [.., Some(offset), Some(count)]) => Some(offset.as_int() + count.as_int())
            .filter(|&end| end > scalar.bits().into())
            .map(|end| format!("`offset + count` is {end}, but `{scalar}` has only {} bits", scalar.bits())),
        ("ldexp", [_, Some(exponent)]) => {
            let limit = match scalar {
                Scalar::F16 => 16,
                Scalar::F32 => 128,
                _ => 1024,
            };
            let too_high = exponent.components().iter().map(Value::as_int).find(|&exponent| exponent > limit);
            too_high.map(|exponent| format!("`e2` is {exponent}, but for `{scalar}` it can be at most {limit}"))
        }
        _ => None,
    };
    mistake.map_or(Ok(()), |mistake| fault(ARGUMENT_OUT_OF_RANGE, format!("in `{name}`, {mistake}")))
}

/// The arguments have passed [`check_arguments`]. `None` if the function is not one of these.
pub(crate) fn call(name: &str, arguments: &[&Value], scalar: Scalar) -> Option<Evaluated> {
    let it = Arithmetic(scalar);
    let greater = |left: &Value, right: &Value| max_by(left.clone(), right.clone(), compare);
    let lesser = |left: &Value, right: &Value| min_by(left.clone(), right.clone(), compare);
    Some(match (name, arguments) {
        ("all", [e]) => Ok(Value::Bool(e.components().iter().all(Value::is_true))),
        ("any", [e]) => Ok(Value::Bool(e.components().iter().any(Value::is_true))),
        ("select", &[f, t, cond]) => each([f, t, cond], &|[f, t, cond]| Ok(if cond.is_true() { t } else { f }.clone())),
        ("abs", [e]) => each([e], &|[e]| Ok(if e.as_float() < 0.0 { it.negate(e) } else { e.clone() })),
        ("sign", [e]) => {
            each([e], &|[e]| Value::Int(compare(e, &Value::zero_like(e)) as i128).convert(Scalar::I32, scalar))
        }
        ("max", &[a, b]) => each([a, b], &|[a, b]| Ok(greater(a, b))),
        ("min", &[a, b]) => each([a, b], &|[a, b]| Ok(lesser(a, b))),
        ("clamp", &[e, low, high]) => each([e, low, high], &|[e, low, high]| Ok(lesser(&greater(e, low), high))),
        ("step", &[edge, x]) => each([edge, x], &|[edge, x]| Ok(Value::Float(compare(edge, x).is_le().into()))),
        ("atan2", &[y, x]) => each([y, x], &|[y, x]| float(y.as_float().atan2(x.as_float()), scalar)),
        ("pow", &[base, exponent]) => each([base, exponent], &|[base, exponent]| power(it, base, exponent)),
        ("ldexp", &[e1, e2]) => each([e1, e2], &|[e1, e2]| match round(scale(e1.as_float(), e2.as_int()), scalar) {
            Some(scaled) => Ok(Value::Float(scaled)),
            None => it.overflow(&format!("ldexp({}, {})", it.show(e1), e2.as_int())),
        }),
        ("frexp", [e]) => pair(e, |e| Value::Float(frexp(e).0), |e| Value::Int(frexp(e).1)),
        ("modf", [e]) => pair(e, |e| Value::Float(e.fract()), |e| Value::Float(e.trunc())),
        ("quantizeToF16", [e]) => e.convert(Scalar::F32, Scalar::F16),
        ("fma", [a, b, c]) => it.multiply(a, b).and_then(|product| it.add(&product, c)),
        ("mix", [from, to, share]) => it.mix(from, to, share),
        ("smoothstep", [low, high, x]) => it.smoothstep(low, high, x),
        ("dot", [a, b]) => it.dot(a, b),
        ("cross", [a, b]) => it.cross(a, b),
        ("length", [e]) => it.length(e),
        ("distance", [a, b]) => it.subtract(a, b).and_then(|difference| it.length(&difference)),
        ("normalize", [e]) => it.normalize(e),
        ("faceForward", [normal, incident, reference]) => it.face_forward(normal, incident, reference),
        ("reflect", [incident, normal]) => it.reflect(incident, normal),
        ("refract", [incident, normal, ratio]) => it.refract(incident, normal, ratio),
        ("determinant", [e]) => it.determinant(e.components(), 0),
        ("transpose", [e]) => Ok(geometry::transpose(e)),
        ("extractBits", &[e, offset, count]) => {
            each([e, offset, count], &|all| Ok(bits::extract(all.map(Value::as_int), scalar)))
        }
        ("insertBits", &[e, new, offset, count]) => {
            each([e, new, offset, count], &|all| Ok(bits::insert(all.map(Value::as_int), scalar)))
        }
        ("dot4U8Packed", [a, b]) => packed_dot("4xU8", a, b),
        ("dot4I8Packed", [a, b]) => packed_dot("4xI8", a, b),
        (_, [e]) => match (name.strip_prefix("pack"), name.strip_prefix("unpack")) {
            (Some(format), _) => bits::pack(format, e),
            (_, Some(format)) => bits::unpack(format, e),
            _ => return bits::count(name, e, scalar).or_else(|| real_function(name, e, it)),
        },
        _ => return None,
    })
}

impl Value {
    fn zero_like(other: &Self) -> Self {
        if matches!(other, Self::Float(_)) { Self::Float(0.0) } else { Self::Int(0) }
    }
}

/// The functions from one float to one float.
fn real_function(name: &str, argument: &Value, arithmetic: Arithmetic) -> Option<Evaluated> {
    let function: fn(f64) -> f64 = match name {
        "acos" => f64::acos,
        "acosh" => |e| if e > 1e150 { e.ln() + std::f64::consts::LN_2 } else { e.acosh() },
        "asin" => f64::asin,
        "asinh" => |e| if e.abs() > 1e150 { (e.abs().ln() + std::f64::consts::LN_2).copysign(e) } else { e.asinh() },
        "atan" => f64::atan,
        "atanh" => f64::atanh,
        "ceil" => f64::ceil,
        "cos" => f64::cos,
        "cosh" => f64::cosh,
        "degrees" => f64::to_degrees,
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "floor" => f64::floor,
        "fract" => |e| e - e.floor(),
        "inverseSqrt" => |e| e.sqrt().recip(),
        "log" => f64::ln,
        "log2" => f64::log2,
        "radians" => f64::to_radians,
        "round" => f64::round_ties_even,
        "saturate" => |e| e.clamp(0.0, 1.0),
        "sin" => f64::sin,
        "sinh" => f64::sinh,
        "sqrt" => f64::sqrt,
        "tan" => f64::tan,
        "tanh" => f64::tanh,
        "trunc" => f64::trunc,
        _ => return None,
    };
    Some(each([argument], &|[e]| match (round(function(e.as_float()), arithmetic.0), domain(name)) {
        (Some(result), _) => Ok(Value::Float(result)),
        (None, Some(domain)) => {
            fault(ARGUMENT_OUT_OF_RANGE, format!("`{name}` needs a number {domain}, not {}", arithmetic.show(e)))
        }
        (None, None) => arithmetic.overflow(&format!("{name}({})", arithmetic.show(e))),
    }))
}

/// Where a function that cannot overflow has a result.
fn domain(name: &str) -> Option<&'static str> {
    match name {
        "acos" | "asin" => Some("from -1 to 1"),
        "acosh" => Some("of at least 1"),
        "atanh" => Some("strictly between -1 and 1"),
        "inverseSqrt" | "log" | "log2" => Some("above 0"),
        "sqrt" => Some("of at least 0"),
        _ => None,
    }
}

fn power(arithmetic: Arithmetic, base: &Value, exponent: &Value) -> Evaluated {
    let text = || format!("pow({}, {})", arithmetic.show(base), arithmetic.show(exponent));
    let (base, exponent) = (base.as_float(), exponent.as_float());
    if base < 0.0 || (base == 0.0 && exponent <= 0.0) {
        let message = format!("`{}` is undefined: the base must be above 0, or 0 with a positive exponent", text());
        return fault(ARGUMENT_OUT_OF_RANGE, message);
    }
    round(base.powf(exponent), arithmetic.0).map_or_else(|| arithmetic.overflow(&text()), |it| Ok(Value::Float(it)))
}

/// `value` times two to the `exponent`, in steps that each are a finite `f64`.
fn scale(value: f64, exponent: i128) -> f64 {
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let third = 2_f64.powi(exponent / 3);
    value * 2_f64.powi(exponent % 3) * third * third * third
}

fn frexp(value: f64) -> (f64, i128) {
    if value == 0.0 {
        return (value, 0);
    }
    // Scaling makes a subnormal number normal, so that its exponent field tells the truth.
    let boost = if value.is_normal() { 0 } else { 64 };
    let exponent = i128::from(scale(value, boost).abs().to_bits() >> 52) - 1022 - boost;
    (scale(value, -exponent), exponent)
}

/// A struct of two members, each as wide as `value`.
fn pair(value: &Value, first: fn(f64) -> Value, second: fn(f64) -> Value) -> Evaluated {
    [first, second].into_iter().map(|member| each([value], &|[it]| Ok(member(it.as_float())))).collect()
}

fn packed_dot(format: &str, left: &Value, right: &Value) -> Evaluated {
    Arithmetic(Scalar::I32).dot(&bits::unpack(format, left)?, &bits::unpack(format, right)?)
}
