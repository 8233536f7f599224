//! Descriptions of the scalar, vector and matrix types that a place takes.

use std::fmt;

use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::{Instruction, types};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Component {
    Bool,
    Int,
    Unsigned,
    Float,
    Number,
    Primitive,
    Pointer,
}

const SCALAR: u8 = 1;
const VECTOR: u8 = 2;
const MATRIX: u8 = 4;
const COOPERATIVE: u8 = 8;

/// Each constant is a scalar or a vector of any width, until it is narrowed: `FLOAT.bits(&[32]).vector_of(3)`.
#[derive(Clone, Copy)]
pub struct Want {
    component: Component,
    forms: u8,
    /// Empty for any.
    widths: &'static [u32],
    count: Option<u64>,
}

const fn any(component: Component) -> Want {
    Want { component, forms: SCALAR | VECTOR, widths: &[], count: None }
}

pub const BOOL: Want = any(Component::Bool);
/// Of either signedness.
pub const INT: Want = any(Component::Int);
pub const UINT: Want = any(Component::Unsigned);
pub const FLOAT: Want = any(Component::Float);
pub const NUMBER: Want = any(Component::Number);
/// A number or a boolean.
pub const PRIMITIVE: Want = any(Component::Primitive);
pub const POINTER: Want = any(Component::Pointer).scalar();

impl Want {
    pub const fn scalar(self) -> Self {
        Self { forms: SCALAR, ..self }
    }

    pub const fn vector(self) -> Self {
        Self { forms: VECTOR, ..self }
    }

    pub const fn vector_of(self, count: u64) -> Self {
        Self { forms: VECTOR, count: Some(count), ..self }
    }

    pub const fn matrix(self) -> Self {
        Self { forms: MATRIX, ..self }
    }

    pub const fn or_vector_if(self, allowed: bool) -> Self {
        Self { forms: if allowed { self.forms | VECTOR } else { self.forms }, ..self }
    }

    /// Also a cooperative matrix of such components.
    pub const fn or_cooperative(self) -> Self {
        Self { forms: self.forms | COOPERATIVE, ..self }
    }

    pub const fn bits(self, widths: &'static [u32]) -> Self {
        Self { widths, ..self }
    }

    pub fn admits(self, ty: Instruction<'_>) -> bool {
        let (form, scalar) = match ty.op() {
            Op::TypeVector | Op::TypeVectorIdEXT => (VECTOR, ty.def(1)),
            Op::TypeMatrix => (MATRIX, ty.def(1).and_then(|column| column.def(1))),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (COOPERATIVE, ty.def(1)),
            _ => (SCALAR, Some(ty)),
        };
        let Some(scalar) = scalar.filter(|_| self.forms & form != 0) else { return false };
        let is_kind = match (self.component, scalar.op()) {
            (Component::Unsigned, Op::TypeInt) => scalar.word(2) == 0,
            (Component::Int | Component::Number | Component::Primitive, Op::TypeInt)
            | (Component::Float | Component::Number | Component::Primitive, Op::TypeFloat)
            | (Component::Bool | Component::Primitive, Op::TypeBool) => true,
            (component, _) => component == Component::Pointer && types::is_pointer(scalar),
        };
        is_kind
            && (self.widths.is_empty() || self.widths.contains(&scalar.word(1)))
            && self.count.is_none_or(|count| types::length(ty) == Some(count))
    }
}

/// "a scalar or vector of 32-bit floats".
impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.component {
            Component::Bool => "boolean",
            Component::Int => "integer",
            Component::Unsigned => "unsigned integer",
            Component::Float => "float",
            Component::Number => "number",
            Component::Primitive => "number or boolean",
            Component::Pointer => "pointer",
        };
        let widths: Vec<_> = self.widths.iter().map(|width| format!("{width}-bit ")).collect();
        let component = format!("{}{noun}", widths.join("or "));
        if self.forms == SCALAR {
            let article = if component.starts_with(['i', 'u', '8']) { "an" } else { "a" };
            return write!(f, "{article} {component}");
        }
        let forms = [(SCALAR, "scalar"), (VECTOR, "vector"), (MATRIX, "matrix"), (COOPERATIVE, "cooperative matrix")];
        let forms: Vec<_> = forms.iter().filter(|(form, _)| self.forms & form != 0).map(|(_, name)| *name).collect();
        let count = self.count.map(|count| format!("{count} ")).unwrap_or_default();
        write!(
            f,
            "a {} of {count}{}s",
            forms.join(" or ").replacen(" or ", ", ", forms.len().saturating_sub(2)),
            component.replace("number or", "numbers or")
        )
    }
}
