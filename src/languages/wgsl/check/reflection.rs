//! Lowers entry points, with what they pass between stages.

use std::sync::Arc;

use super::declarations::{Port, member_syntax, ports};
use super::meaning::{Signature, signature};
use super::{name_of, name_span};
use crate::base::db::{Db, File, Piece, Span};
use crate::languages::wgsl::builtins::{Direction, Interpolation, Stage};
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::ast::DeclarationKind;
use crate::languages::wgsl::syntax::{Kind, declaration};
use crate::reflect::{self, EntryPoint, Linkage, Varying};

const LINKAGE: Linkage = Linkage { is_by_semantic: false, numbers_in_order: false, may_drop_components: false };

#[salsa::tracked(returns(clone))]
pub(crate) fn entry_points(db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
    let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function);
    functions.filter_map(|function| entry_point(db, function.piece)).collect()
}

/// It reads only syntax, so an edit to a struct does not disturb it.
#[salsa::tracked(returns(copy))]
pub(crate) fn may_be_one_pipeline(db: &dyn Db, file: File) -> bool {
    let has_several = |stage: &str| {
        let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function);
        let sources = functions.map(|function| declaration(db, function.piece));
        let mut of_stage =
            sources.filter(|it| it.tree[it.attributes].iter().any(|at| it.tree.name(at.name).text == stage));
        of_stage.nth(1).is_some()
    };
    !has_several("vertex") && !has_several("fragment")
}

fn entry_point(db: &dyn Db, function: Piece) -> Option<EntryPoint> {
    let signature = signature(db, function)?;
    let stage = match signature.stage? {
        Stage::Vertex => reflect::Stage::Vertex,
        Stage::Fragment => reflect::Stage::Fragment,
        Stage::Compute => reflect::Stage::Compute,
    };
    let [inputs, outputs] = [Direction::Input, Direction::Output].map(|way| varyings(db, function, signature, way));
    let (name, span) = (name_of(db, function).into(), name_span(db, function));
    let workgroup_size = signature.workgroup_size;
    Some(EntryPoint { name, span, stage, is_presumed: false, linkage: LINKAGE, inputs, outputs, workgroup_size })
}

fn varyings(db: &dyn Db, function: Piece, signature: &Signature, direction: Direction) -> Option<Vec<Varying>> {
    let ports = ports(signature, direction);
    if signature.is_broken || ports.iter().any(Port::is_doubtful) {
        return None;
    }
    let lower = |port: &Port<'_>| {
        let (components, scalar) = port.ty.components()?;
        Some(Varying {
            name: port.name.into(),
            span: port_span(db, function, port),
            semantic: None,
            location: port.io.location??.into(),
            type_name: port.ty.to_string(),
            scalar: scalar.stored(),
            components,
            slots: 1,
            interpolation: Some(interpolation(port)),
        })
    };
    ports.iter().filter(|port| port.io.location.is_some()).map(lower).collect()
}

/// The arguments of `@interpolate`, with the defaults filled in.
fn interpolation(port: &Port<'_>) -> String {
    let is_integer = port.ty.components().is_some_and(|(_, scalar)| scalar.is_integer());
    let kind =
        port.io.interpolation.unwrap_or(if is_integer { Interpolation::Flat } else { Interpolation::Perspective });
    format!("{}, {}", kind.name(), kind.samplings()[usize::from(port.io.sampling)])
}

/// The port's name, unless that is in another file.
fn port_span(db: &dyn Db, function: Piece, port: &Port<'_>) -> Span {
    let member = port.member.and_then(|(it, member)| member_syntax(db, it, member));
    if let Some((piece, tree, field)) = member.filter(|(piece, ..)| piece.file(db) == function.file(db)) {
        return Span::new(piece, tree[field.name].range);
    }
    let source = declaration(db, function);
    let parameters = if let DeclarationKind::Function(it) = &source.kind { &it.parameters[..] } else { &[] };
    let mut names = parameters.iter().map(|parameter| source.tree.name(parameter.name));
    names
        .find(|name| name.text == port.name)
        .map_or_else(|| name_span(db, function), |name| Span::new(function, name.range))
}
