//! Holds what a fragment shader reads against what the vertex shader writes.

use std::path::Path;
use std::sync::Arc;

use super::{EntryPoint, Linkage, Stage, Varying};
use crate::base::config::Pipeline;
use crate::base::db::{Db, Diagnostic, File};
use crate::base::diagnostic::shared::STAGE_MISMATCH;
use crate::base::system::normalize;

/// For the configured pipelines whose fragment shader is in `file`, or else for the only pair among its `own` entry
/// points. `entry_points_at` gives those of another file.
pub fn stage_mismatches(
    db: &dyn Db,
    file: File,
    own: &[EntryPoint],
    entry_points_at: impl Fn(&Path) -> Arc<[EntryPoint]>,
) -> Vec<Diagnostic> {
    let settings = file.settings(db);
    let locate = |end| {
        let (path, name) = Pipeline::split(end);
        (normalize(&settings.root.join(path)), name)
    };
    let mut fed_here = settings.pipelines.iter().filter(|it| locate(&it.fragment).0 == file.path(db)).peekable();
    if fed_here.peek().is_none() {
        return only_pair(db, file, own).map(|(vertex, fragment)| compare(vertex, fragment)).unwrap_or_default();
    }
    let mut found = Vec::new();
    for pipeline in fed_here {
        let Some(fragment) = only(own, Stage::Fragment, locate(&pipeline.fragment).1) else { continue };
        let (vertex_path, vertex_name) = locate(&pipeline.vertex);
        match only(&entry_points_at(&vertex_path), Stage::Vertex, vertex_name) {
            Some(vertex) => found.extend(compare(vertex, fragment)),
            None => {
                let message =
                    format!("`pipelines` pairs this with `{}`, which is not one vertex shader", pipeline.vertex);
                found.push(Diagnostic::new(STAGE_MISMATCH, fragment.span, message));
            }
        }
    }
    found
}

/// The entry point of that name and stage, or without a name the only one of the stage.
fn only<'a>(all: &'a [EntryPoint], stage: Stage, name: Option<&str>) -> Option<&'a EntryPoint> {
    let mut matching = all.iter().filter(|one| one.stage == stage && name.is_none_or(|name| one.name == name));
    matching.next().filter(|_| matching.next().is_none())
}

fn only_pair<'a>(db: &dyn Db, file: File, all: &'a [EntryPoint]) -> Option<(&'a EntryPoint, &'a EntryPoint)> {
    let is_between =
        |one: &EntryPoint| one.stage.has_locations() && !matches!(one.stage, Stage::Vertex | Stage::Fragment);
    // What only looks like an entry point, and lies in a header, is more likely a helper.
    let is_meant = |one: &&EntryPoint| !one.is_presumed || one.span.piece.file(db) == file;
    let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|stage| only(all, stage, None).filter(is_meant));
    vertex.zip(fragment).filter(|_| !all.iter().any(is_between))
}

pub fn compare(vertex: &EntryPoint, fragment: &EntryPoint) -> Vec<Diagnostic> {
    let (Some(outputs), Some(inputs), linkage) = (&vertex.outputs, &fragment.inputs, fragment.linkage) else {
        return Vec::new();
    };
    let lacks_semantics = linkage.is_by_semantic && outputs.iter().chain(inputs).any(|one| one.semantic.is_none());
    if lacks_semantics || vertex.linkage.is_by_semantic != linkage.is_by_semantic {
        return Vec::new();
    }
    let mismatches = inputs.iter().filter_map(|input| mismatch(vertex, outputs, input, linkage));
    mismatches.take(if linkage.numbers_in_order { 1 } else { usize::MAX }).collect()
}

fn mismatch(vertex: &EntryPoint, outputs: &[Varying], input: &Varying, linkage: Linkage) -> Option<Diagnostic> {
    let (name, shader) = (&input.name, &vertex.name);
    let slot = match &input.semantic {
        Some((semantic, index)) if linkage.is_by_semantic => format!("`{}{index}`", semantic.to_uppercase()),
        _ => format!("location {}", input.location),
    };
    // Where conditions give one slot several outputs, any may be the one.
    let feeding: Vec<_> = outputs.iter().filter(|output| output.covers(input, linkage)).collect();
    let moved = outputs.iter().find(|output| output.is_meant_for(input));
    let moved = moved.filter(|_| linkage.numbers_in_order && !feeding.iter().any(|output| output.is_meant_for(input)));
    let (message, other) = match (moved, &feeding[..]) {
        (Some(moved), _) => (
            format!("`{name}` is read from {slot}, but `{shader}` writes it to location {}", moved.location),
            moved.span,
        ),
        (None, []) => (format!("`{name}` is read from {slot}, which `{shader}` does not write"), vertex.span),
        (None, [output]) if !output.has_type_for(input, linkage) => {
            let (read, written) = (&input.type_name, &output.type_name);
            (format!("`{name}` is read from {slot} as `{read}`, but `{shader}` writes `{written}` there"), output.span)
        }
        (None, [output]) => {
            let (read, written) = (input.interpolation.as_ref()?, output.interpolation.as_ref()?);
            (read != written)
                .then(|| (format!("`{name}` is interpolated `{read}`, but `{written}` in `{shader}`"), output.span))?
        }
        _ => return None,
    };
    Some(Diagnostic::new(STAGE_MISMATCH, input.span, message).related(other, "the vertex shader's side is here"))
}

impl Varying {
    /// Whether this output is written to the slot that `input` reads.
    fn covers(&self, input: &Self, linkage: Linkage) -> bool {
        let from = |first: u64| first..first.saturating_add(self.slots);
        match (&self.semantic, &input.semantic) {
            _ if !linkage.is_by_semantic => from(self.location).contains(&input.location),
            (Some((own, first)), Some((wanted, index))) => own == wanted && from(*first).contains(index),
            _ => false,
        }
    }

    /// Whether the author plainly meant the two for each other.
    fn is_meant_for(&self, input: &Self) -> bool {
        self.name == input.name || (self.semantic.is_some() && self.semantic == input.semantic)
    }

    fn has_type_for(&self, input: &Self, linkage: Linkage) -> bool {
        let is_cut_short = linkage.may_drop_components && self.components > input.components;
        self.scalar == input.scalar
            && self.slots >= input.slots
            && (self.components == input.components || is_cut_short)
    }
}
