//! What a type is to memory and to bindings, with aliases, enums and transparent wrappers seen through.

use smol_str::{SmolStr, format_smolstr};

use super::resource::{Buffer, BufferKind, ResourceKind};
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{AggregateKind, DeclKind};
use crate::languages::slang::types::{Def, Gap, Kind, Scalar, Ty};
use crate::reflect::binding::Length;
use crate::reflect::layout::{self, Rules, ScalarKind};

/// An interface's value has this much room unless it says otherwise, after two ids of 8 bytes.
const ANY_VALUE_BYTES: u64 = 16;
const MAX_ANY_VALUE_BYTES: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A scalar has no count.
    Numbers(layout::Scalar, Option<u8>),
    Matrix(layout::Scalar, [u8; 2]),
    Pointer(Ty),
    Array(Ty, Length),
    /// A struct, a tuple, an optional or the members of a `cbuffer`. See [`parts`].
    Record(Ty),
    Resource(&'static ResourceKind, Option<Buffer>),
    /// A `DescriptorHandle` of that resource.
    Handle(Ty),
    /// A value of an interface, with room for that many bytes.
    Existential(u64),
    /// What carries values between stages: a patch, a stream or a mesh output.
    Port(Port, Ty),
    Empty,
    /// Plain data whose size depends on this, as a noun.
    Unmeasured(SmolStr),
    /// Data or resources, depending on this.
    Unknown(SmolStr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Port {
    Patch,
    Stream,
    Vertices,
    Indices,
    Primitives,
}

/// One field of a record, or its base.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Empty for a base.
    pub name: SmolStr,
    pub def: Option<Def>,
    pub ty: Ty,
}

impl Part {
    pub(super) fn of(model: &Model, def: Def, ty: &Ty) -> Part {
        Part { name: model.name(def).as_str().into(), def: Some(def), ty: ty.clone() }
    }

    pub(super) fn is_base(&self) -> bool {
        self.def.is_none() && self.name.is_empty()
    }
}

pub(super) fn stored(scalar: Scalar) -> layout::Scalar {
    let kind = match scalar {
        Scalar::Bool => return layout::Scalar { kind: ScalarKind::Bool, bytes: 4 },
        _ if scalar.is_float() => ScalarKind::Float,
        _ if scalar.is_signed_integer() => ScalarKind::Signed,
        _ => ScalarKind::Unsigned,
    };
    layout::Scalar { kind, bytes: (scalar.bits() / 8) as u8 }
}

/// What stands in the way of knowing `ty`, as a noun.
fn obstacle(model: &Model, ty: &Ty) -> SmolStr {
    match ty.kind() {
        Kind::Error => "something that is missing or has an error".into(),
        Kind::Unknown(Gap::Constant) => "a constant that is not known until the program is linked".into(),
        Kind::Unknown(gap) => gap.describe().into(),
        Kind::Int(value) => format_smolstr!("the count {value}, which is not valid"),
        _ if ty.is_generic() => format_smolstr!("`{}`, which is generic", model.display(ty)),
        _ => format_smolstr!("`{}`, which has no layout that we know", model.display(ty)),
    }
}

fn count(model: &Model, count: &Ty) -> Result<u8, Form> {
    count.as_int().and_then(|count| count.try_into().ok()).ok_or_else(|| Form::Unmeasured(obstacle(model, count)))
}

fn component(model: &Model, element: &Ty) -> Result<layout::Scalar, Form> {
    match form(model, element) {
        Form::Numbers(scalar, None) => Ok(scalar),
        _ => Err(Form::Unmeasured(obstacle(model, element))),
    }
}

pub(super) fn form(model: &Model, ty: &Ty) -> Form {
    try_form(model, ty).unwrap_or_else(|unmeasured| unmeasured)
}

fn try_form(model: &Model, ty: &Ty) -> Result<Form, Form> {
    Ok(match ty.kind() {
        Kind::Void => Form::Empty,
        Kind::Scalar(scalar) => Form::Numbers(stored(*scalar), None),
        Kind::Vector(element, n) => Form::Numbers(component(model, element)?, Some(count(model, n)?)),
        Kind::Matrix(element, rows, columns) => {
            Form::Matrix(component(model, element)?, [count(model, rows)?, count(model, columns)?])
        }
        Kind::Array(element, None) => Form::Array(element.clone(), Length::Unbounded),
        Kind::Array(element, Some(length)) => {
            let known = length.as_int().and_then(|length| length.try_into().ok());
            Form::Array(element.clone(), known.map_or_else(|| Length::Unknown(obstacle(model, length)), Length::Fixed))
        }
        Kind::Pointer(target, ..) => Form::Pointer(target.clone()),
        Kind::Tuple(_) => Form::Record(ty.clone()),
        Kind::Both(..) => Form::Unmeasured(obstacle(model, ty)),
        Kind::Named(def, _) => named(model, ty, *def),
        _ => Form::Unknown(obstacle(model, ty)),
    })
}

fn named(model: &Model, ty: &Ty, def: Def) -> Form {
    let decl = model.decl(def);
    let name = &decl.name.text;
    match decl.kind {
        DeclKind::Aggregate { kind: AggregateKind::Enum | AggregateKind::ScopedEnum, .. } => {
            let tag = model.enum_tag(ty).unwrap_or(Ty::error());
            tag.as_scalar().map_or(Form::Unmeasured(obstacle(model, &tag)), |tag| Form::Numbers(stored(tag), None))
        }
        DeclKind::Aggregate { kind: AggregateKind::Interface, .. } => {
            let stated = decl.modifiers.attribute("anyValueSize").and_then(|attribute| attribute.arguments.first());
            let room = stated.map_or(Some(ANY_VALUE_BYTES), |&bytes| model.integer(def, bytes)?.try_into().ok());
            room.filter(|&room| room <= MAX_ANY_VALUE_BYTES)
                .map_or(Form::Unmeasured(obstacle(model, ty)), Form::Existential)
        }
        DeclKind::Aggregate { kind: AggregateKind::Class, .. } => Form::Unmeasured(obstacle(model, ty)),
        _ if def.is_library() => built_in(model, ty, def),
        _ if decl.modifiers.has("extern") => Form::Unknown(format_smolstr!("`{name}`, which is chosen at link time")),
        _ if decl.is_broken => Form::Unknown(format_smolstr!("`{name}`, which has a syntax error")),
        _ if model.bases(def).iter().any(|base| base.is_silent()) => {
            Form::Unknown(format_smolstr!("a base of `{name}` that is not known"))
        }
        _ => Form::Record(ty.clone()),
    }
}

fn built_in(model: &Model, ty: &Ty, def: Def) -> Form {
    let argument = |index: usize| ty.arguments().get(index).cloned().unwrap_or(Ty::error());
    let first = argument(0);
    if let Some(resource) = model.marker(def, "__resource").and_then(ResourceKind::marked) {
        let asked = argument(1).def().and_then(|layout| model.marker(layout, "__rules"));
        let asked = asked.and_then(Rules::named);
        return Form::Resource(resource, resource.holds.map(|kind| Buffer { kind, content: first, asked }));
    }
    let bits = |bytes| Form::Numbers(layout::Scalar { kind: ScalarKind::Unsigned, bytes }, None);
    match model.marker(def, "__holds").or_else(|| model.marker(def, "__varying")) {
        Some("value") => form(model, &first),
        Some("conditional") => match argument(1).as_int() {
            Some(0) => Form::Empty,
            Some(_) => form(model, &first),
            None => Form::Unknown(obstacle(model, &argument(1))),
        },
        // These have a null of their own, so they need no flag.
        Some("optional") => match form(model, &first) {
            nullable @ (Form::Pointer(_) | Form::Existential(_)) => nullable,
            _ => Form::Record(ty.clone()),
        },
        Some("pointer") => Form::Pointer(first),
        Some("handle") => Form::Handle(first),
        Some("16-bits") => bits(2),
        Some("8-bits") => bits(1),
        Some("patch") => Form::Port(Port::Patch, first),
        Some("stream") => Form::Port(Port::Stream, first),
        Some("vertices") => Form::Port(Port::Vertices, first),
        Some("indices") => Form::Port(Port::Indices, first),
        Some("primitives") => Form::Port(Port::Primitives, first),
        _ if !model.is_marked(def, "__open") && !model.fields(ty).is_empty() => Form::Record(ty.clone()),
        _ => Form::Unmeasured(obstacle(model, ty)),
    }
}

/// What a [`Form::Record`] is made of, in order.
pub(super) fn parts(model: &Model, record: &Ty) -> Vec<Part> {
    let unnamed = |name: SmolStr, ty| Part { name, def: None, ty };
    if let Kind::Tuple(types) = record.kind() {
        return types.iter().enumerate().map(|(index, ty)| unnamed(format_smolstr!("_{index}"), ty.clone())).collect();
    }
    if let (Some("Optional"), [value]) = (model.library_name(record), record.arguments()) {
        return vec![unnamed("value".into(), value.clone()), unnamed("hasValue".into(), Ty::scalar(Scalar::Bool))];
    }
    let base = model.base_struct(record).map(|base| unnamed(SmolStr::default(), base));
    base.into_iter().chain(model.fields(record).into_iter().map(|(def, ty)| Part::of(model, def, &ty))).collect()
}

/// The form inside arrays of any rank.
pub(super) fn element_form(model: &Model, ty: &Ty) -> Form {
    match form(model, ty) {
        Form::Array(element, _) => element_form(model, &element),
        other => other,
    }
}

impl Form {
    pub(super) fn buffer(&self) -> Option<Buffer> {
        match *self {
            Form::Resource(_, ref buffer) => buffer.clone(),
            Form::Pointer(ref content) => {
                Some(Buffer { kind: BufferKind::Pointee, content: content.clone(), asked: None })
            }
            _ => None,
        }
    }
}
