//! The types of Rust itself, glam, nalgebra, cgmath and half.

use super::glam::Glam;
use crate::host::model::Type;
use crate::reflect::layout::ScalarKind::{Bool, BrainFloat, Float, Signed, Unsigned};

/// A generic argument.
pub enum Argument {
    Type(Type),
    Number(u64),
}

/// `usize` is missing on purpose: it is 4 bytes on the web and 8 elsewhere.
pub fn primitive(name: &str) -> Option<Type> {
    let (kind, bits) = match name.split_at_checked(1)? {
        ("b", "ool") => (Bool, "8"),
        ("c", "har") => (Unsigned, "32"),
        ("f", bits @ ("16" | "32" | "64")) => (Float, bits),
        ("i", bits @ ("8" | "16" | "32" | "64")) => (Signed, bits),
        ("u", bits @ ("8" | "16" | "32" | "64")) => (Unsigned, bits),
        _ => return None,
    };
    Some(Type::scalar(kind, bits.parse::<u8>().ok()? / 8))
}

/// A vector, or a matrix of `columns` vectors.
struct Numbers {
    scalar: Type,
    rows: u64,
    columns: Option<u64>,
    /// SIMD types are aligned to 16, and some pad each column.
    align: u64,
    pads_columns: bool,
}

impl Numbers {
    fn plain(scalar: Type, rows: u64, columns: Option<u64>) -> Self {
        Self { scalar, rows, columns, align: 1, pads_columns: false }
    }

    fn in_memory(self) -> Type {
        let vector = self.scalar.array(self.rows).aligned(if self.pads_columns { self.align } else { 1 });
        self.columns.into_iter().fold(vector, Type::array).aligned(self.align)
    }

    fn written_by_encase(self) -> Type {
        let align = self.scalar.align * self.rows.min(4).next_power_of_two();
        self.columns.into_iter().fold(Type { align, ..self.scalar.array(self.rows) }, Type::array)
    }
}

fn dimension(text: &str) -> Option<u64> {
    text.parse().ok().filter(|count| (1..=6).contains(count))
}

fn glam(name: &str) -> Option<Numbers> {
    let float = Type::scalar(Float, 4);
    let simd = |rows, columns, pads_columns| Numbers { scalar: float.clone(), rows, columns, align: 16, pads_columns };
    match name {
        "Vec3A" => return Some(simd(3, None, true)),
        "Vec4" | "Quat" => return Some(simd(4, None, false)),
        "Mat2" => return Some(simd(2, Some(2), false)),
        "Mat3A" => return Some(simd(3, Some(3), true)),
        "Mat4" => return Some(simd(4, Some(4), false)),
        "Affine3A" => return Some(simd(3, Some(4), true)),
        "DQuat" => return Some(Numbers::plain(Type::scalar(Float, 8), 4, None)),
        _ => {}
    }
    let (prefix, count) = name.split_once("Vec").or(name.split_once("Mat"))?;
    let scalar = match prefix {
        "" => float,
        "D" => Type::scalar(Float, 8),
        "I" | "U" => primitive(&format!("{}32", prefix.to_lowercase()))?,
        _ => primitive(&prefix.to_lowercase())?,
    };
    let count = dimension(count)?;
    Some(Numbers::plain(scalar, count, name.contains("Mat").then_some(count)))
}

/// The names that nalgebra and cgmath share, and nalgebra's own.
fn generic(name: &str, arguments: &[Argument]) -> Option<Numbers> {
    let (Argument::Type(scalar), lengths) = arguments.split_first()? else { return None };
    let (rows, columns) = match (name, lengths) {
        ("Quaternion" | "UnitQuaternion", []) => (4, None),
        ("SVector" | "Point", [Argument::Number(rows)]) => (*rows, None),
        ("SMatrix", [Argument::Number(rows), Argument::Number(columns)]) => (*rows, Some(*columns)),
        (_, []) => match name.strip_prefix("Matrix") {
            Some(shape) => {
                let (rows, columns) = shape.split_once('x').unwrap_or((shape, shape));
                (dimension(rows)?, Some(dimension(columns)?))
            }
            None => (dimension(name.strip_prefix("Vector").or(name.strip_prefix("Point"))?)?, None),
        },
        _ => return None,
    };
    Some(Numbers::plain(scalar.clone(), rows, columns))
}

/// The type at a full path.
pub fn lookup(path: &[String], arguments: &[Argument], is_encase: bool, features: Glam) -> Option<Type> {
    let (root, name) = (path.first()?.as_str(), path.last()?.as_str());
    let numbers = match (root, name, arguments) {
        ("half", "f16", []) => return Some(Type::scalar(Float, 2)),
        ("half", "bf16", []) => return Some(Type::scalar(BrainFloat, 2)),
        ("std" | "core", "PhantomData", _) => return Some(Type::scalar(Unsigned, 1).array(0)),
        ("std" | "core", _, []) => return primitive(&name.strip_prefix("Atomic").unwrap_or(name).to_lowercase()),
        ("std" | "core", "MaybeUninit" | "Wrapping", [Argument::Type(inner)])
        | ("cgmath", "Rad" | "Deg", [Argument::Type(inner)]) => return Some(inner.clone()),
        ("Vec" | "std" | "alloc", "Vec", [Argument::Type(element)]) if is_encase => {
            return Some(element.clone().array(0));
        }
        ("encase" | "bevy" | "bevy_render", "ArrayLength", []) if is_encase => return primitive("u32"),
        ("bevy" | "bevy_color", "LinearRgba", []) => Numbers::plain(Type::scalar(Float, 4), 4, None),
        ("glam" | "bevy" | "bevy_math", _, []) => match (glam(name)?, features) {
            (_, Glam::Unknown) if !is_encase => return None,
            (numbers, Glam::Scalar) if !numbers.pads_columns => Numbers { align: 1, ..numbers },
            (numbers, _) => numbers,
        },
        ("nalgebra" | "cgmath", ..) => generic(name, arguments)?,
        _ => return None,
    };
    Some(if is_encase { numbers.written_by_encase() } else { numbers.in_memory() })
}
