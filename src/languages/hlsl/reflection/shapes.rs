//! Lowers types to shapes, with DXC's own turns.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::resources::GLOBALS;
use crate::languages::hlsl::check::{Checker, Fields};
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::hlsl::types::{self, Form, Item, Length, Numeric, Type};
use crate::reflect::layout::{Extent, Field, MatrixOrder, Packer, Rules, Scalar, Shape, StructShape, lay_out};

/// The bytes in one of Direct3D's constant registers.
const REGISTER: u64 = 16;
/// How deep structs may nest in a layout.
const MAX_DEPTH: usize = 128;

/// All that decides a layout, besides the type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packing {
    pub rules: Rules,
    pub is_spirv: bool,
    /// Of a matrix for which the source says nothing.
    pub order: MatrixOrder,
    pub has_16_bit_types: bool,
}

/// A struct's shape, and the declaration of each of its fields.
pub struct Lowered {
    pub shape: Shape,
    pub members: Vec<DeclId>,
}

pub struct Lowering<'c, 'a> {
    checker: &'c mut Checker<'a>,
    packing: Packing,
    structs: FxHashMap<Item, Shape>,
    depth: usize,
}

/// Bit fields that share a word.
struct Word {
    numeric: Numeric,
    free_bits: i64,
}

impl<'c, 'a> Lowering<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, packing: Packing) -> Self {
        Self { checker, packing, structs: FxHashMap::default(), depth: 0 }
    }

    fn shape(&mut self, ty: &Type) -> Shape {
        match ty {
            Type::Numeric(numeric) => self.numeric(*numeric),
            Type::Enum(item) => {
                let scalar = if self.packing.is_spirv { types::Scalar::Int } else { self.checker.underlying(item) };
                self.shape(&Type::scalar(scalar))
            }
            Type::Array(element, Length::Fixed(length)) => {
                Shape::Array { element: Arc::new(self.shape(element)), length: Some(*length) }
            }
            Type::Array(..) => Shape::Unknown("the length of an array is not known".into()),
            Type::Struct(item) => {
                if let Some(known) = self.structs.get(item) {
                    return known.clone();
                }
                self.structs.insert(item.clone(), Shape::Unknown("it holds itself".into()));
                let shape = self.record(item).shape;
                self.structs.insert(item.clone(), shape.clone());
                shape
            }
            _ => Shape::Unknown("the type of a member is not known".into()),
        }
    }

    fn numeric(&self, numeric: Numeric) -> Shape {
        let Packing { rules, is_spirv, order, has_16_bit_types } = self.packing;
        let scalar = Scalar { kind: numeric.scalar.kind(), bytes: numeric.scalar.bytes(has_16_bit_types) };
        let order = numeric.order.unwrap_or(order);
        if let Form::Matrix(rows, columns) = numeric.form {
            let vectors = if order == MatrixOrder::ColumnMajor { columns } else { rows };
            let has_registers = matches!(rules, Rules::D3dCbuffer | Rules::VulkanDxCbuffer);
            let is_vector = if has_registers { vectors == 1 } else { is_spirv && (rows == 1 || columns == 1) };
            if !is_vector {
                return Shape::Matrix { scalar, rows, columns, order, is_split: false };
            }
        }
        match numeric.form.count() as u8 {
            1 => Shape::Scalar(scalar),
            count => Shape::Vector { scalar, count },
        }
    }

    pub fn record(&mut self, item: &Item) -> Lowered {
        let fields = self.checker.fields(item).filter(|_| self.depth < MAX_DEPTH).unwrap_or_default();
        self.depth += 1;
        let lowered = self.fields(&self.checker.item_name(item), &fields, false);
        self.depth -= 1;
        lowered
    }

    /// Those of a struct, or if `is_buffer` those of a `cbuffer` or of `$Globals`.
    pub fn fields(&mut self, name: &str, all: &Fields, is_buffer: bool) -> Lowered {
        let unknown = |why: &str| Lowered { shape: Shape::Unknown(why.into()), members: Vec::new() };
        if !all.is_whole {
            return unknown("some of its members are out of sight");
        }
        let (mut fields, mut members) = (Vec::<Field>::new(), Vec::new());
        let (mut word, mut was_minimum) = (None::<Word>, false);
        for (position, item) in all.all.iter().enumerate() {
            let (decl, ty) = (self.checker.decl(item.decl), self.checker.value_of(item).ty);
            let mut type_name = self.checker.type_name(&ty);
            let mut takes_room = ty.innermost().as_object().is_none();
            if let Some(bits) = decl.variable().and_then(|variable| variable.bits.as_ref()) {
                let Some(bits) = self.checker.constant(item, bits) else {
                    return unknown("the width of a bit field is not known");
                };
                takes_room = !self.join_word(&mut word, &ty, bits);
                if let Some(first) = fields.last_mut().filter(|_| !takes_room) {
                    first.type_name = format!("{}, {} : {bits}", first.type_name, decl.name.text).into();
                }
                type_name = format!("{type_name} : {bits}");
            } else {
                word = None;
            }
            if takes_room {
                let mut field = Field::new(decl.name.text.as_str().into(), type_name.into(), self.shape(&ty));
                field.explicit_offset = match self.stated_offset(item, is_buffer) {
                    Some(None) => return unknown("the offset of a member is not known"),
                    offset => offset.flatten(),
                };
                if self.packing.rules == Rules::D3dCbuffer {
                    field.explicit_align = match is_buffer {
                        true => self.changes_precision(&ty, &mut was_minimum).then_some(REGISTER),
                        false => self.alignment_in_struct(&ty),
                    };
                }
                fields.push(field);
                members.push(item.decl);
            }
            if let Some(last) = fields.last_mut().filter(|_| all.ends_of_bases.contains(&(position + 1))) {
                (last.ends_base, word) = (true, None);
            }
        }
        if is_buffer && (!self.packing.is_spirv || name == GLOBALS) {
            self.place_after_stated(&mut fields);
        }
        Lowered { shape: Shape::Struct(StructShape::new(name.into(), fields)), members }
    }

    /// Among a `cbuffer`'s own members, minimum and full precision keep to separate registers. An array does not count.
    fn changes_precision(&self, ty: &Type, was_minimum: &mut bool) -> bool {
        let is_minimum = match ty {
            _ if self.packing.has_16_bit_types => return false,
            Type::Array(..) => return false,
            // DXC goes by the bits of a matrix's scalar, and a `bool` there has one.
            Type::Numeric(Numeric { scalar: types::Scalar::Bool, form: Form::Matrix(..), .. }) => true,
            _ => ty.as_numeric().is_some_and(|numeric| numeric.scalar.is_minimum_precision()),
        };
        std::mem::replace(was_minimum, is_minimum) != is_minimum
    }

    /// In a constant buffer's struct, even an empty struct starts a register, and minimum precision lies as 32 bits do.
    fn alignment_in_struct(&mut self, ty: &Type) -> Option<u64> {
        match (ty, self.shape(ty)) {
            (Type::Struct(_), _) if self.checker.scalar_count(ty) == Some(0) => Some(REGISTER),
            (Type::Numeric(numeric), Shape::Scalar(_) | Shape::Vector { .. })
                if numeric.scalar.is_minimum_precision() && self.packing.has_16_bit_types =>
            {
                Some(4)
            }
            _ => None,
        }
    }

    /// Whether the bit field fits in the word before it. If not, it starts the next.
    fn join_word(&mut self, word: &mut Option<Word>, ty: &Type, bits: i64) -> bool {
        let Some(numeric) = self.checker.as_number(ty) else { return false };
        let bytes = |it: Numeric| it.scalar.bytes(self.packing.has_16_bit_types);
        let is_alike = |earlier: Numeric| {
            if self.packing.is_spirv { earlier == numeric } else { bytes(earlier) == bytes(numeric) }
        };
        let open = word
            .as_ref()
            .filter(|word| is_alike(word.numeric) && bits > 0 && word.free_bits >= bits)
            .map(|word| word.free_bits);
        *word = Some(Word { numeric, free_bits: open.unwrap_or(i64::from(bytes(numeric)) * 8).saturating_sub(bits) });
        open.is_some()
    }

    /// The inner `None` is one that cannot be evaluated.
    fn stated_offset(&mut self, item: &Item, is_buffer: bool) -> Option<Option<u64>> {
        let decl = self.checker.decl(item.decl);
        if let Some(offset) =
            decl.attribute("vk::offset").filter(|_| self.packing.is_spirv).and_then(|it| it.arguments.first())
        {
            return Some(self.checker.constant(item, offset).and_then(|offset| offset.try_into().ok()));
        }
        let is_loose = self.checker.decl(decl.parent).kind == DeclKind::Namespace;
        let register = decl.registers().find_map(|it| it.slot.filter(|(letter, _)| *letter == 'c' && is_loose));
        decl.packoffset()
            .map(|(offset, _)| offset)
            .or(register.map(|(_, number)| number * 16))
            .filter(|_| is_buffer)
            .map(Some)
    }

    /// Members without a place follow the furthest one that has one.
    fn place_after_stated(&self, fields: &mut [Field]) {
        let rules = self.packing.rules;
        let extent = |field: &Field| lay_out(&field.shape, rules).ok().map(|layout| layout.extent());
        let ends = fields.iter().filter_map(|field| field.explicit_offset?.checked_add(extent(field)?.size));
        let Some(end) = ends.max() else { return };
        let mut packer = Packer::new(rules);
        packer.place_at(end, Extent { size: 0, align: 1 });
        for field in fields.iter_mut().filter(|field| field.explicit_offset.is_none()) {
            field.explicit_offset = extent(field).and_then(|extent| packer.place(extent));
        }
    }
}
