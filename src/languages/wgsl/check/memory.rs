//! Layouts and bindings, for hover, hints and the commands.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::body::summary;
use super::declarations::member_syntax;
use super::meaning::{Global, Meaning, global, meaning};
use super::program::program;
use super::{name_of, name_span};
use crate::base::db::{Db, File, Piece, Span};
use crate::languages::wgsl::module::{Resolution, Scope, condition_of, is_composed, items};
use crate::languages::wgsl::syntax::Kind;
use crate::languages::wgsl::syntax::ast::Condition;
use crate::languages::wgsl::types::{AddressSpace, Count, Member, Struct, Type};
use crate::reflect::binding::Binding;
use crate::reflect::layout::{self, Field, Layout, LayoutError, MatrixOrder, Rules, Shape, StructShape};
use crate::reflect::{Placement, Resource, StructInfo};

pub(crate) fn structs(db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
    let pieces = match name.map(|name| Scope::of(db, file).lookup(name, &Condition::ALWAYS)) {
        None => items(db, file).iter().filter(|item| item.kind == Kind::Struct).map(|item| item.piece).collect(),
        Some(Resolution::Item(piece)) => vec![piece],
        Some(Resolution::Several(pieces)) => pieces,
        Some(_) => Vec::new(),
    };
    let info = |piece| match meaning(db, piece) {
        Meaning::Type(Type::Struct(it)) => info(db, it, rules.unwrap_or(Rules::Wgsl), file),
        _ => None,
    };
    pieces.into_iter().filter_map(info).collect()
}

/// Of the struct that a struct, alias or variable declaration stands for or holds an array of.
pub(crate) fn layouts(db: &dyn Db, piece: Piece) -> Vec<StructInfo> {
    let (ty, holder) = match meaning(db, piece) {
        Meaning::Type(ty) => (ty, None),
        Meaning::Variable(global) => (&global.ty, holder_phrase(db, piece, global)),
        _ => return Vec::new(),
    };
    let info = innermost_struct(ty).and_then(|it| info(db, it, Rules::Wgsl, piece.file(db)));
    info.map(|info| StructInfo { holder: holder.or(info.holder.clone()), ..info }).into_iter().collect()
}

/// A struct whose conditional members all share one condition: without them, and with them.
pub(crate) fn switched(db: &dyn Db, whole: &StructInfo) -> Option<[StructInfo; 2]> {
    let Meaning::Type(Type::Struct(it)) = meaning(db, whole.span.piece) else { return None };
    let is_conditional = |member: &Member| !member.condition.flags().is_empty();
    let mut conditions = it.members.iter().filter(|member| is_conditional(member)).map(|member| &member.condition);
    let first = conditions.next().filter(|_| !it.is_broken && !it.has_variants())?;
    conditions.all(|other| other == first).then_some(())?;
    Some([false, true].map(|is_on| {
        let kept = it.members.iter().zip(&whole.member_spans).filter(|(member, _)| is_on || !is_conditional(member));
        let (fields, member_spans) = kept.map(|(member, span)| (field(db, member), *span)).unzip();
        let layout = layout::lay_out(&Shape::Struct(StructShape::new(it.name.clone(), fields)), whole.rules);
        StructInfo { member_spans, layout, ..whole.clone() }
    }))
}

pub(super) fn innermost_struct(ty: &Type) -> Option<&Struct> {
    match ty {
        Type::Struct(it) => Some(it),
        Type::Array(array) | Type::BindingArray(array) => innermost_struct(&array.element),
        _ => None,
    }
}

fn info(db: &dyn Db, it: &Struct, rules: Rules, file: File) -> Option<StructInfo> {
    let piece = it.piece()?;
    let member_span =
        |member| member_syntax(db, it, member).map(|(piece, tree, field)| Span::new(piece, tree[field.name].range));
    let holder = holders(db, file).get(&piece);
    let is_io = |member: &Member| member.io.location.is_some() || member.io.builtin.is_some();
    let placement = match holder {
        Some(holder) if holder.has_array_of_it => Placement::Element,
        Some(_) => Placement::Alone,
        None if it.members.iter().any(is_io) => Placement::StageInterface,
        None => Placement::Unused,
    };
    Some(StructInfo {
        basis: Default::default(),
        placement,
        name: it.name.clone(),
        span: name_span(db, piece),
        member_spans: it.members.iter().filter_map(member_span).collect(),
        rules,
        holder: holder.and_then(|holder| holder_phrase(db, holder.first, global(db, holder.first)?)),
        layout: match rules {
            _ if it.has_variants() => layout::lay_out(&depending_on(condition_of(db, piece).flags()), rules),
            Rules::Wgsl => wgsl_layout(db, piece).clone(),
            _ => layout::lay_out(shape(db, piece), rules),
        },
    })
}

fn holder_phrase(db: &dyn Db, variable: Piece, global: &Global) -> Option<String> {
    let noun = if global.space.is_resource() { "buffer" } else { "data" };
    global.space.is_host_shared().then(|| format!("{} {noun} `{}`", global.space, name_of(db, variable)))
}

#[derive(PartialEq)]
struct Holders {
    first: Piece,
    /// In any of them.
    has_array_of_it: bool,
}

/// For each struct that a file's buffers hold, at any depth.
#[salsa::tracked]
fn holders(db: &dyn Db, file: File) -> FxHashMap<Piece, Holders> {
    let mut holders = FxHashMap::default();
    for (variable, global) in variables(db, file).filter(|(_, global)| global.space.is_host_shared()) {
        let mut pending = vec![&global.ty];
        while let Some(ty) = pending.pop() {
            let Some((it, piece)) = innermost_struct(ty).and_then(|it| Some((it, it.piece()?))) else { continue };
            let known = holders.entry(piece).or_insert_with(|| {
                pending.extend(it.members.iter().map(|member| &member.ty));
                Holders { first: variable, has_array_of_it: false }
            });
            known.has_array_of_it |= matches!(ty, Type::Array(_));
        }
    }
    holders
}

fn variables(db: &dyn Db, file: File) -> impl Iterator<Item = (Piece, &Global)> {
    let candidates = items(db, file).iter().filter(|item| !matches!(item.kind, Kind::Function | Kind::Struct));
    candidates.filter_map(move |item| Some((item.piece, global(db, item.piece)?)))
}

#[salsa::tracked]
fn wgsl_layout(db: &dyn Db, piece: Piece) -> Result<Arc<Layout>, LayoutError> {
    layout::lay_out(shape(db, piece), Rules::Wgsl)
}

/// `piece` declares a struct.
#[salsa::tracked]
fn shape(db: &dyn Db, piece: Piece) -> Shape {
    let Meaning::Type(Type::Struct(it)) = meaning(db, piece) else { return Shape::Unknown("it has an error".into()) };
    match it.members.iter().flat_map(|member| member.condition.flags()).collect::<Vec<_>>() {
        _ if it.is_broken => Shape::Unknown(format_smolstr!("`{}` has an error", it.name)),
        flags if flags.is_empty() => Shape::Struct(StructShape::new(
            it.name.clone(),
            it.members.iter().map(|member| field(db, member)).collect(),
        )),
        flags => depending_on(flags),
    }
}

fn depending_on(mut flags: Vec<SmolStr>) -> Shape {
    flags.sort();
    flags.dedup();
    Shape::Unknown(match &flags[..] {
        [] => "it is declared more than once".into(),
        [flag] => format_smolstr!("it depends on the flag `{flag}`"),
        _ => format_smolstr!("it depends on the flags `{}`", flags.join("`, `")),
    })
}

fn field(db: &dyn Db, member: &Member) -> Field {
    let shape = match (member.align, member.size) {
        (Some(None), _) | (_, Some(None)) => {
            Shape::Unknown(format_smolstr!("an attribute of `{}` has no known value", member.name))
        }
        _ => shape_of(db, &member.ty, &member.name),
    };
    let [explicit_align, explicit_size] = [member.align, member.size].map(|bytes| bytes.flatten().map(u64::from));
    Field { explicit_align, explicit_size, ..Field::new(member.name.clone(), member.ty.to_smolstr(), shape) }
}

fn shape_of(db: &dyn Db, ty: &Type, member: &str) -> Shape {
    match *ty {
        Type::Scalar(scalar) | Type::Atomic(scalar) => Shape::Scalar(scalar.stored()),
        Type::Vector(count, scalar) => Shape::Vector { scalar: scalar.stored(), count },
        Type::Matrix { columns, rows, scalar } => {
            Shape::Matrix { scalar: scalar.stored(), rows, columns, order: MatrixOrder::ColumnMajor, is_split: false }
        }
        Type::Array(ref array) if matches!(array.count, Count::Fixed(_) | Count::Runtime) => Shape::Array {
            element: Arc::new(shape_of(db, &array.element, member)),
            length: array.count.fixed().map(u64::from),
        },
        Type::Array(_) => Shape::Unknown(format_smolstr!("the length of `{member}` is not known")),
        Type::Struct(ref it) if let Some(piece) = it.piece().filter(|_| it.has_variants()) => {
            depending_on(condition_of(db, piece).flags())
        }
        Type::Struct(ref it) if let Some(piece) = it.piece() => shape(db, piece).clone(),
        _ => Shape::Unknown(format_smolstr!("the type of `{member}` is not known")),
    }
}

/// The file's own resources, and then the imported ones that it reaches.
pub(super) fn resources(db: &dyn Db, file: File) -> impl Iterator<Item = (Piece, &Global)> {
    let imported = if is_composed(db, file) { imported_variables(db, file) } else { Vec::new() };
    variables(db, file).chain(imported).filter(|(_, global)| global.space.is_resource())
}

pub(crate) fn bindings(db: &dyn Db, file: File) -> Vec<Resource> {
    let colliding = &program(db, file).colliding;
    let resource = |(piece, global): (Piece, &Global)| {
        let (element, count) = match &global.ty {
            Type::BindingArray(array) => (&array.element, array.count.fixed().map(u64::from)),
            ty => (ty, Some(1)),
        };
        let binding = Binding {
            name: name_of(db, piece).into(),
            set: global.group.map(u64::from),
            binding: global.binding.map(u64::from),
            count,
            kind: kind_of(global.space, element),
            is_explicit: true,
            collides: colliding.contains(&piece),
            note: global
                .group
                .zip(global.binding)
                .is_none()
                .then(|| "its `@group` or `@binding` has no known value".into()),
            ..Binding::default()
        };
        Resource { binding, span: name_span(db, piece) }
    };
    resources(db, file).map(resource).collect()
}

fn imported_variables(db: &dyn Db, file: File) -> Vec<(Piece, &Global)> {
    let mut reached: Vec<Piece> = items(db, file).iter().map(|item| item.piece).collect();
    let (own, mut seen): (usize, FxHashSet<Piece>) = (reached.len(), reached.iter().copied().collect());
    for at in 0.. {
        let Some(&piece) = reached.get(at) else { break };
        if let Meaning::Function(_) = meaning(db, piece) {
            reached.extend(summary(db, piece).references.iter().filter(|&&other| seen.insert(other)));
        }
    }
    reached[own..].iter().filter_map(|&piece| Some((piece, global(db, piece)?))).collect()
}

fn kind_of(space: AddressSpace, ty: &Type) -> &'static str {
    match (space, ty) {
        (AddressSpace::Uniform, _) => "uniform-buffer",
        (AddressSpace::Storage, _) => "storage-buffer",
        (_, Type::Texture(texture)) if texture.kind.is_storage() => "storage-texture",
        (_, Type::Texture(_)) => "texture",
        (_, Type::AccelerationStructure) => "acceleration-structure",
        _ => "sampler",
    }
}
