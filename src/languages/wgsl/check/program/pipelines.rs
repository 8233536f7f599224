//! Whether a vertex shader's outputs suit the fragment shader that it feeds.

use std::path::PathBuf;

use super::super::declarations::{Port, member_syntax, ports};
use super::super::meaning::{Signature, signature};
use super::super::{name_of, name_span};
use crate::base::config::{Family, Pipeline};
use crate::base::db::{Db, Diagnostic, File, Piece, Span, normalize};
use crate::base::diagnostic::shared::STAGE_MISMATCH;
use crate::languages::wgsl::builtins::{Direction, Interpolation, Stage};
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::ast::DeclarationKind;
use crate::languages::wgsl::syntax::{Kind, declaration};

#[derive(Clone, Copy)]
struct EntryPoint<'db> {
    piece: Piece,
    signature: &'db Signature,
}

/// For the configured pipelines that end in this file, or else for its only vertex and only fragment shader.
pub(in super::super) fn mismatches(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let settings = file.settings(db);
    let end = |text, stage| {
        let (path, name) = Pipeline::split(text);
        (normalize(&settings.root.join(path)), stage, name)
    };
    let find = |(path, stage, name): (PathBuf, _, _)| only(db, db.file(&path, Family::Wgsl), stage, name);
    let ends = settings.pipelines.iter().map(|it| (end(&it.vertex, Stage::Vertex), end(&it.fragment, Stage::Fragment)));
    let fed_here = ends.filter(|(_, (path, ..))| path == file.path(db));
    let mut pairs: Vec<_> = fed_here.map(|(vertex, fragment)| find(vertex).zip(find(fragment))).collect();
    if pairs.is_empty() {
        pairs.push(only(db, file, Stage::Vertex, None).zip(only(db, file, Stage::Fragment, None)));
    }
    pairs.into_iter().flatten().flat_map(|(vertex, fragment)| compare(db, vertex, fragment)).collect()
}

/// A file's one entry point of this stage, or its one of this name.
fn only<'db>(db: &'db dyn Db, file: File, stage: Stage, name: Option<&str>) -> Option<EntryPoint<'db>> {
    let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function);
    let all =
        functions.filter_map(|item| Some(EntryPoint { piece: item.piece, signature: signature(db, item.piece)? }));
    let mut fitting =
        all.filter(|it| it.signature.stage == Some(stage) && name.is_none_or(|name| name == name_of(db, it.piece)));
    fitting.next().filter(|it| !it.signature.is_broken && fitting.next().is_none())
}

fn compare(db: &dyn Db, vertex: EntryPoint<'_>, fragment: EntryPoint<'_>) -> Vec<Diagnostic> {
    let outputs = ports(vertex.signature, Direction::Output);
    if outputs.iter().any(|output| output.is_doubtful() || output.io.location == Some(None)) {
        return Vec::new();
    }
    let source = name_of(db, vertex.piece);
    let mismatch = |input: &Port<'_>| {
        let location = input.io.location.filter(|_| !input.is_doubtful())??;
        let mut feeding = outputs
            .iter()
            .filter(|it| it.io.location == input.io.location && it.condition.is_compatible_with(&input.condition));
        let message = match (feeding.next(), feeding.next()) {
            (None, _) => {
                format!("`{source}` writes nothing to `@location({location})`, which {} reads", input.subject())
            }
            (Some(output), None) if !output.ty.converts_to(input.ty) => {
                format!(
                    "{} is `{}`, but `{source}` writes `{}` to `@location({location})`",
                    input.subject(),
                    input.ty,
                    output.ty
                )
            }
            (Some(output), None) if interpolation(output) != interpolation(input) => {
                format!(
                    "{} is interpolated `{}`, but `{}` in `{source}`",
                    input.subject(),
                    interpolation(input),
                    interpolation(output)
                )
            }
            _ => return None,
        };
        let diagnostic = Diagnostic::new(STAGE_MISMATCH, input_span(db, fragment.piece, input), message);
        Some(diagnostic.related(name_span(db, vertex.piece), "this is the vertex shader"))
    };
    ports(fragment.signature, Direction::Input).iter().filter_map(mismatch).collect()
}

/// The arguments of `@interpolate`, with the defaults filled in.
fn interpolation(port: &Port<'_>) -> String {
    let is_integer = port.ty.components().is_some_and(|(_, scalar)| scalar.is_integer());
    let kind =
        port.io.interpolation.unwrap_or(if is_integer { Interpolation::Flat } else { Interpolation::Perspective });
    format!("{}, {}", kind.name(), kind.samplings()[usize::from(port.io.sampling)])
}

/// The input's name, unless that is in another file.
fn input_span(db: &dyn Db, function: Piece, input: &Port<'_>) -> Span {
    let member = input.member.and_then(|(it, member)| member_syntax(db, it, member));
    if let Some((piece, tree, field)) = member.filter(|(piece, ..)| piece.file(db) == function.file(db)) {
        return Span::new(piece, tree[field.name].range);
    }
    let source = declaration(db, function);
    let parameters = if let DeclarationKind::Function(it) = &source.kind { &it.parameters[..] } else { &[] };
    let mut names = parameters.iter().map(|parameter| &source.tree[parameter.name]);
    names
        .find(|name| name.text == input.name)
        .map_or_else(|| name_span(db, function), |name| Span::new(function, name.range))
}
