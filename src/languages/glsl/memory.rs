//! Lowers structs and blocks to shapes, for the layout engine.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::types::{Form, Length, Qualifiers, Scalar, Storage, Struct, Type};
use crate::languages::c_family::Name;
use crate::reflect::layout::{self, Engine, Field, MatrixOrder, Packer, Rules, ScalarKind, Shape, StructShape};

/// The rules that a block lies under. `None` if they are the driver's: `shared`, which is OpenGL's default, or `packed`.
pub(super) fn rules_of(block: &Struct, makes_spirv: bool) -> Option<Rules> {
    let qualifiers = block.block.as_ref()?;
    match qualifiers.packing().as_ref().map(|packing| packing.text.as_str()) {
        Some("std140") => Some(Rules::Std140),
        Some("std430") => Some(Rules::Std430),
        Some("scalar") => Some(Rules::Scalar),
        None if qualifiers.item("push_constant").is_some() => Some(Rules::Std430),
        None if makes_spirv => Some(if qualifiers.storage == Storage::Uniform { Rules::Std140 } else { Rules::Std430 }),
        _ => None,
    }
}

pub(super) fn order_of(qualifiers: &Qualifiers, outer: MatrixOrder) -> MatrixOrder {
    match qualifiers.matrix_order() {
        Some(order) if order.text == "row_major" => MatrixOrder::RowMajor,
        Some(_) => MatrixOrder::ColumnMajor,
        None => outer,
    }
}

pub(super) fn stored(scalar: Scalar) -> layout::Scalar {
    let kind = match scalar {
        Scalar::Bool => ScalarKind::Bool,
        // Hosts have no such types, and hold their bits.
        _ if scalar.is_format() => ScalarKind::Unsigned,
        _ if scalar.is_float() => ScalarKind::Float,
        _ if scalar.is_signed_integer() => ScalarKind::Signed,
        _ => ScalarKind::Unsigned,
    };
    layout::Scalar { kind, bytes: (scalar.bits() / 8) as u8 }
}

/// Remembers each struct, so that one which is held many times is lowered once.
#[derive(Default)]
pub(super) struct Shapes(FxHashMap<(*const Struct, MatrixOrder), Shape>);

impl Shapes {
    fn of_type(&mut self, ty: &Type, order: MatrixOrder) -> Shape {
        match *ty {
            Type::Numeric(scalar, _) if scalar.bits() < 8 => {
                Shape::Unknown(format!("`{}` is less than a byte", scalar.name()).into())
            }
            Type::Numeric(scalar, Form::Scalar) => Shape::Scalar(stored(scalar)),
            Type::Numeric(scalar, Form::Vector(count)) => Shape::Vector { scalar: stored(scalar), count },
            Type::Numeric(scalar, Form::Matrix { columns, rows }) => {
                Shape::Matrix { scalar: stored(scalar), rows, columns, order, is_split: false }
            }
            Type::Reference(_) => Shape::Scalar(layout::Scalar { kind: ScalarKind::Pointer, bytes: 8 }),
            Type::Array(_, Length::Unknown) => Shape::Unknown("the length of an array is not known".into()),
            Type::Array(ref element, length) => {
                let length = if let Length::Known(count) | Length::Specialized(count) = length {
                    Some(count.into())
                } else {
                    None
                };
                Shape::Array { element: Arc::new(self.of_type(element, order)), length }
            }
            Type::Struct(ref declared) => self.of_struct(declared, order),
            Type::Opaque(opaque) => Shape::Unknown(format!("`{opaque}` is a handle, and has no bytes").into()),
            _ => Shape::Unknown("the type of a member is not known".into()),
        }
    }

    fn fields(&mut self, declared: &Struct, order: MatrixOrder) -> Vec<Field> {
        let field = |member: &Arc<super::types::Variable>| {
            let shape = self.of_type(&member.ty, order_of(&member.qualifiers, order));
            Field::new(member.name.text.as_str().into(), member.ty.to_string().into(), shape)
        };
        declared.members.iter().map(field).collect()
    }

    /// A struct's matrices have the order of the block's member that holds it.
    pub(super) fn of_struct(&mut self, declared: &Arc<Struct>, order: MatrixOrder) -> Shape {
        let key = (Arc::as_ptr(declared), order);
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let shape = Shape::Struct(StructShape::new(declared.name.text.as_str().into(), self.fields(declared, order)));
        self.0.entry(key).or_insert(shape).clone()
    }

    /// `align` only ever raises an alignment, and it rounds a stated `offset` up.
    fn fields_of_block(&mut self, block: &Struct, rules: Rules, obeys_align: bool) -> Vec<Field> {
        let Some(qualifiers) = &block.block else { return Vec::new() };
        let (mut fields, mut engine) =
            (self.fields(block, order_of(qualifiers, MatrixOrder::ColumnMajor)), Engine::new(rules));
        for (field, member) in fields.iter_mut().zip(&block.members) {
            let own = &member.qualifiers;
            let aligned = if own.item("align").is_some() { own } else { qualifiers };
            let is_unknown =
                |qualifiers: &Qualifiers, item| qualifiers.item(item).is_some() && qualifiers.value(item).is_none();
            if is_unknown(own, "offset") || is_unknown(aligned, "align") {
                field.shape = Shape::Unknown("a stated offset or alignment is not known".into());
            }
            let Ok(natural) = engine.lay_out(&field.shape) else { continue };
            field.explicit_align =
                aligned.value("align").filter(|_| obeys_align).map(|align| natural.align.max(align.into()));
            let align = field.explicit_align.unwrap_or(natural.align);
            field.explicit_offset = own.value("offset").map(|offset| u64::from(offset).next_multiple_of(align));
        }
        fields
    }

    pub(super) fn of_block(&mut self, block: &Struct, rules: Rules, makes_spirv: bool) -> Shape {
        let obeys_align = !makes_spirv || block.block.as_ref().is_some_and(Qualifiers::states_packing);
        Shape::Struct(StructShape::new(
            block.name.text.as_str().into(),
            self.fields_of_block(block, rules, obeys_align),
        ))
    }

    /// Each `offset` that the rules forbid, and why.
    pub(super) fn misplaced_members(&mut self, block: &Struct, rules: Rules, may_go_back: bool) -> Vec<(Name, String)> {
        let (mut found, mut engine, mut packer, mut end) = (Vec::new(), Engine::new(rules), Packer::new(rules), 0);
        for (field, member) in self.fields_of_block(block, rules, true).iter().zip(&block.members) {
            let Ok(natural) = engine.lay_out(&field.shape) else { break };
            if let Some((item, offset)) = member.qualifiers.item("offset").zip(member.qualifiers.value("offset")) {
                if u64::from(offset) % natural.align != 0 {
                    found.push((
                        item,
                        format!("must be a multiple of {}, the alignment of `{}`", natural.align, member.ty),
                    ));
                } else if u64::from(offset) < end && !may_go_back {
                    found.push((item, format!("lies before {end}, where the member above ends")));
                }
            }
            let extent = layout::Extent { size: natural.size, align: field.explicit_align.unwrap_or(natural.align) };
            let offset = field.explicit_offset.or_else(|| packer.offset_for(extent));
            end = offset.and_then(|offset| packer.place_at(offset, extent)).unwrap_or(0).saturating_add(natural.size);
        }
        found
    }
}
