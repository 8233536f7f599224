//! Lowers types to the shapes that the layout engine takes.

use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::Lowering;
use super::form::{Form, Part, form, parts, stored};
use super::resource::Packing;
use crate::base::config::Target;
use crate::languages::c_family::Name;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{DeclKind, ExprId, ExprKind, Semantic};
use crate::languages::slang::types::{Def, Kind, Scalar, Ty};
use crate::reflect::binding::Length;
use crate::reflect::layout::{
    self, Engine, Field, Layout, LayoutError, MatrixOrder, Rules, ScalarKind, Shape, StructShape,
};

const POINTER: layout::Scalar = layout::Scalar { kind: ScalarKind::Pointer, bytes: 8 };
/// How many aliases and brackets are searched for `row_major`.
const MAX_ALIAS_STEPS: usize = 512;

/// A struct's members as they are laid out, each with the field that it starts with.
pub(super) type Members = Vec<(Field, Option<Def>)>;

fn repeated(scalar: layout::Scalar, length: u64) -> Shape {
    Shape::Array { element: Arc::new(Shape::Scalar(scalar)), length: Some(length) }
}

/// Two ids, and then the value in words. They are members, since some rules would spread an array out.
fn existential(name: SmolStr, bytes: u64) -> Shape {
    let scalar = stored(Scalar::UInt);
    let id = |name: &str| Field::new(name.into(), "uint2".into(), Shape::Vector { scalar, count: 2 });
    let word = |index| Field::new(format_smolstr!("_{index}"), "uint".into(), Shape::Scalar(scalar));
    let words = StructShape::new(format_smolstr!("AnyValue{bytes}"), (0..bytes.div_ceil(4)).map(word).collect());
    let value = Field::new("value".into(), words.name.clone(), Shape::Struct(words));
    Shape::Struct(StructShape::new(name, vec![id("typeId"), id("witnessId"), value]))
}

impl Lowering<'_> {
    pub(super) fn lay_out(&mut self, shape: &Shape, rules: Rules) -> Result<Arc<Layout>, LayoutError> {
        self.engines.entry(rules).or_insert_with(|| Engine::new(rules)).lay_out(shape)
    }

    /// The layout of any type. One that is nothing but resources has that of an empty struct.
    pub(super) fn layout_of(&mut self, ty: &Ty, packing: Packing) -> Result<Arc<Layout>, LayoutError> {
        let shape = match self.shape(ty, packing) {
            Some(Shape::Unknown(obstacle)) => Shape::Unknown(format_smolstr!("it depends on {obstacle}")),
            Some(shape) => shape,
            None => Shape::Struct(StructShape::new(self.model.display(ty).into(), Vec::new())),
        };
        self.lay_out(&shape, packing.rules)
    }

    /// `None` for what is bound apart from the data. An unknown shape holds its obstacle, as a noun.
    fn shape(&mut self, ty: &Ty, packing: Packing) -> Option<Shape> {
        if let Err(endless) = self.nesting.check(self.model, ty) {
            return Some(Shape::Unknown(endless.obstacle(self.model).into()));
        }
        let is_on_cpu = matches!(packing.target, Target::Cuda | Target::Cpp);
        Some(match form(self.model, ty) {
            Form::Numbers(scalar, None) => Shape::Scalar(scalar),
            Form::Numbers(scalar, Some(count)) => Shape::Vector { scalar, count },
            Form::Matrix(scalar, [rows, columns]) => {
                // Direct3D's rules on SPIR-V are slangc's own, to which a matrix is an array of vectors.
                let is_split = packing.target == Target::Spirv && packing.rules == Rules::D3dCbuffer;
                Shape::Matrix { scalar, rows, columns, order: packing.order, is_split }
            }
            Form::Pointer(_) if matches!(packing.target, Target::Hlsl | Target::Wgsl) => {
                Shape::Unknown(format_smolstr!("a pointer, which the `{}` target lacks", packing.target.name()))
            }
            Form::Pointer(_) => Shape::Scalar(POINTER),
            // An address and a count.
            Form::Array(_, Length::Unbounded) if is_on_cpu => repeated(POINTER, 2),
            Form::Array(element, length) => match (self.shape(&element, packing)?, length) {
                (Shape::Unknown(obstacle), _) | (_, Length::Unknown(obstacle)) => Shape::Unknown(obstacle),
                (element, Length::Fixed(length)) => Shape::Array { element: element.into(), length: Some(length) },
                (element, Length::Unbounded) => Shape::Array { element: element.into(), length: None },
            },
            Form::Record(record) => return self.record(&record, packing),
            Form::Resource(..) if !packing.stores_resources => return None,
            Form::Resource(kind, _) => match packing.target {
                Target::Metal | Target::Cpp if kind.is_combined() => repeated(POINTER, 2),
                Target::Cuda | Target::Cpp if kind.words > 1 => repeated(POINTER, kind.words),
                _ => Shape::Scalar(POINTER),
            },
            Form::Handle(resource) if is_on_cpu || packing.target == Target::Metal => {
                return self.shape(&resource, Packing { stores_resources: true, ..packing });
            }
            Form::Handle(_) => Shape::Vector { scalar: stored(Scalar::UInt), count: 2 },
            Form::Existential(bytes) => existential(self.model.display(ty).into(), bytes),
            Form::Empty | Form::Port(..) => return None,
            Form::Unmeasured(obstacle) | Form::Unknown(obstacle) => Shape::Unknown(obstacle),
        })
    }

    fn record(&mut self, record: &Ty, packing: Packing) -> Option<Shape> {
        if let Some(known) = self.shapes.get(&(record.clone(), packing)) {
            return known.clone();
        }
        let parts = parts(self.model, record);
        let fields: Vec<_> = self.members(&parts, packing).into_iter().map(|(field, _)| field).collect();
        let is_data = parts.is_empty() || !fields.is_empty();
        let shape = is_data.then(|| Shape::Struct(StructShape::new(self.model.display(record).into(), fields)));
        self.shapes.insert((record.clone(), packing), shape.clone());
        shape
    }

    /// The parts that take bytes, with those of a base in its place. Their types must be known to end.
    pub(super) fn members(&mut self, list: &[Part], packing: Packing) -> Members {
        let (model, mut members) = (self.model, Members::new());
        // The width of the integer that the latest bit fields share, and how many of its bits they use.
        let mut shared = None;
        for part in list {
            if let (true, Form::Record(base)) = (part.is_base(), form(model, &part.ty)) {
                members = self.members(&parts(model, &base), packing);
                members.last_mut().into_iter().for_each(|(last, _)| last.ends_base = true);
            } else if let Some(bits) = bit_field(model, part) {
                shared = Some(add_bit_field(&mut members, shared, part, bits));
            } else {
                shared = None;
                members.extend(self.member(part, packing).map(|field| (field, part.def)));
            }
        }
        members
    }

    fn member(&mut self, part: &Part, packing: Packing) -> Option<Field> {
        let model = self.model;
        let mut field = Field::new(part.name.clone(), model.display(&part.ty).into(), self.shape(&part.ty, packing)?);
        if let Some(def) = part.def {
            match stated_order(model, def, &mut { MAX_ALIAS_STEPS }) {
                Order::Rows if set_order(&mut field.shape, MatrixOrder::RowMajor, packing) => {
                    field.type_name = format_smolstr!("row_major {}", field.type_name);
                }
                Order::Columns
                    if packing.order == MatrixOrder::RowMajor
                        && set_order(&mut field.shape, MatrixOrder::ColumnMajor, packing) =>
                {
                    field.type_name = format_smolstr!("column_major {}", field.type_name);
                }
                Order::Hidden => field.shape = Shape::Unknown("`row_major` inside a generic argument".into()),
                _ => {}
            }
            match stated_offset(model, def, packing) {
                Some(None) => field.shape = Shape::Unknown("an offset that is not a known number".into()),
                offset => field.explicit_offset = offset.flatten(),
            }
        }
        if let Shape::Unknown(obstacle) = &mut field.shape {
            let subject = if part.is_base() { &field.type_name } else { &field.name };
            *obstacle = format_smolstr!("`{subject}` depends on {obstacle}");
        }
        Some(field)
    }
}

/// The width of a bit field's type, and its own.
fn bit_field(model: &Model, part: &Part) -> Option<(u64, u64)> {
    let width = model.decl(part.def?).modifiers.semantics.iter().find_map(|semantic| match *semantic {
        Semantic::BitField { width, .. } => Some(width),
        _ => None,
    })?;
    let bits = u64::from(part.ty.as_scalar().filter(|scalar| scalar.is_integer())?.bits());
    Some((bits, width.min(bits)))
}

pub(super) fn is_bit_field(model: &Model, field: Def) -> bool {
    bit_field(model, &Part::of(model, field, &model.type_of(field))).is_some()
}

/// Bit fields in a row share one unsigned integer, as wide as the widest of their types, for as long as they fit.
fn add_bit_field(members: &mut Members, shared: Option<(u64, u64)>, part: &Part, own: (u64, u64)) -> (u64, u64) {
    let joined = shared.map(|(bits, used)| (bits.max(own.0), used + own.1));
    let joined = joined.filter(|&(bits, used)| used <= bits && own.1 > 0);
    let (bits, used) = joined.unwrap_or(own);
    let (name, def) = match members.pop_if(|_| joined.is_some()) {
        Some((earlier, def)) => (format_smolstr!("{}_{}", earlier.name, part.name), def),
        None => (part.name.clone(), part.def),
    };
    let shape = Shape::Scalar(layout::Scalar { kind: ScalarKind::Unsigned, bytes: (bits / 8) as u8 });
    members.push((Field::new(name, format_smolstr!("uint{bits}_t"), shape), def));
    (bits, used)
}

/// `Some(None)` if an offset is stated and cannot be read.
fn stated_offset(model: &Model, field: Def, packing: Packing) -> Option<Option<u64>> {
    let modifiers = &model.decl(field).modifiers;
    let attribute = modifiers.attribute("vk_offset").or_else(|| modifiers.attribute("layout_offset"));
    if let Some(attribute) = attribute.filter(|_| packing.target == Target::Spirv) {
        return Some(attribute.arguments.first().and_then(|&bytes| model.integer(field, bytes)?.try_into().ok()));
    }
    let is_heeded = packing.target == Target::Spirv || packing.rules == Rules::D3dCbuffer;
    modifiers.semantics.iter().filter(|_| is_heeded).find_map(|semantic| match *semantic {
        Semantic::PackOffset { ref register, ref component, .. } => Some(packed_offset(register, component.clone())),
        _ => None,
    })
}

fn packed_offset(register: &Name, component: Option<Name>) -> Option<u64> {
    let register: u32 = register.text.strip_prefix('c')?.parse().ok()?;
    let lane = component.map_or(Some(0), |lane| ["x", "y", "z", "w"].iter().position(|&name| lane.text == name))?;
    Some(u64::from(register) * 16 + lane as u64 * 4)
}

/// Whether the shape is a matrix or an array of them.
fn set_order(shape: &mut Shape, stated: MatrixOrder, packing: Packing) -> bool {
    match shape {
        // slangc hands DXC only matrices of the default order.
        Shape::Matrix { order, is_split, .. } => {
            *order = stated;
            *is_split |= stated != packing.order && packing.target == Target::Hlsl;
            true
        }
        Shape::Array { element, .. } => set_order(Arc::make_mut(element), stated, packing),
        _ => false,
    }
}

/// A type does not carry its matrices' order, so it is read from how the type is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Unstated,
    Rows,
    Columns,
    /// `row_major` is given to a generic, and we cannot say which of its members get it.
    Hidden,
}

fn keyword_order<'a>(mut keywords: impl Iterator<Item = &'a Name>) -> Option<Order> {
    keywords.find_map(|keyword| match keyword.text.as_str() {
        "row_major" => Some(Order::Rows),
        "column_major" => Some(Order::Columns),
        _ => None,
    })
}

fn stated_order(model: &Model, def: Def, steps: &mut usize) -> Order {
    let decl = model.decl(def);
    // slangc drops a variable's keyword unless the variable is itself a matrix.
    let is_heeded =
        matches!(decl.kind, DeclKind::Alias { .. }) || matches!(model.type_of(def).kind(), Kind::Matrix(..));
    keyword_order(decl.modifiers.keywords.iter()).filter(|_| is_heeded).unwrap_or_else(|| match decl.kind {
        DeclKind::Alias { ty } => written_order(model, def, ty, steps),
        DeclKind::Variable(variable) | DeclKind::Parameter(variable) => {
            variable.ty.map_or(Order::Unstated, |ty| written_order(model, def, ty, steps))
        }
        _ => Order::Unstated,
    })
}

fn written_order(model: &Model, def: Def, expr: ExprId, steps: &mut usize) -> Order {
    let Some(left) = steps.checked_sub(1) else { return Order::Unstated };
    *steps = left;
    let ast = model.ast(def.unit);
    let is_named = |expr: ExprId, name| matches!(ast[expr].kind, ExprKind::Name(ref found) if found == name);
    match ast[expr].kind {
        ExprKind::Index { base, .. } | ExprKind::Paren(base) => written_order(model, def, base, steps),
        ExprKind::Modified { ref keywords, ty } => {
            keyword_order(keywords.iter()).unwrap_or_else(|| written_order(model, def, ty, steps))
        }
        ExprKind::Generic { base, ref arguments } => match arguments[..] {
            [_, _, _, order] if is_named(base, "matrix") && model.integer(def, order) == Some(1) => Order::Rows,
            [_, _, _, order] if is_named(base, "matrix") && model.integer(def, order) == Some(2) => Order::Columns,
            [element, ..] if is_named(base, "Array") => written_order(model, def, element, steps),
            _ if is_named(base, "matrix") || is_named(base, "vector") || is_named(base, "Ptr") => Order::Unstated,
            _ => {
                let mut orders = arguments.iter().map(|&argument| written_order(model, def, argument, steps));
                let is_given = orders.any(|order| matches!(order, Order::Rows | Order::Hidden));
                if is_given { Order::Hidden } else { written_order(model, def, base, steps) }
            }
        },
        ExprKind::Name(_) | ExprKind::GlobalName(_) | ExprKind::Member { .. } => match model.named_by(def, expr) {
            Some(alias) if matches!(model.decl(alias).kind, DeclKind::Alias { .. }) => {
                stated_order(model, alias, steps)
            }
            _ => Order::Unstated,
        },
        _ => Order::Unstated,
    }
}

/// The name under which a field is listed: its own, or that of the integer that it shares with other bit fields.
pub(super) fn listed_name(members: &Members, model: &Model, field: Def) -> Option<SmolStr> {
    let own = members.iter().find(|(_, def)| *def == Some(field));
    let is_earlier = |def: Def| model.parent(def) == model.parent(field) && def.id < field.id;
    let shared = || members.iter().rfind(|(_, def)| def.is_some_and(is_earlier)).filter(|_| is_bit_field(model, field));
    own.or_else(shared).map(|(member, _)| member.name.clone())
}
