//! Holds one stage of a pipeline against what its entry point uses.

use super::first_line;
use super::model::{
    Entry, EntryName, Group, GroupLayout, Input, Layout, Pipeline, ProgrammableStage, STAGE_BITS, VertexInput,
};
use super::shader::{Function, Resource, Shader};
use crate::base::db::{Db, Location};
use crate::base::text::{TextRange, counted, nearest};
use crate::host::Diagnostic;
use crate::host::rules::{PIPELINE_BINDING, PIPELINE_ENTRY_POINT, PIPELINE_VERTEX};
use crate::reflect::Stage;
use crate::reflect::demand::{BindingType, ResourceKind};

pub struct Checker<'a> {
    pub db: &'a dyn Db,
    pub shader: &'a Shader,
    pub found: &'a mut Vec<Diagnostic>,
}

impl Layout {
    /// The layout of the group that a resource is in.
    pub fn group_of(&self, resource: &Resource) -> Option<&GroupLayout> {
        match self {
            Self::Unknown => None,
            Self::Groups(groups, _) => match groups.get(usize::try_from(resource.group?).ok()?)? {
                Group::Known(layout) => Some(layout),
                Group::Unknown | Group::Absent => None,
            },
            Self::Material(material) => {
                let has_its_number = material.group.is_some() && material.group == resource.group;
                (resource.is_in_material_group || has_its_number).then_some(&material.layout)
            }
        }
    }
}

impl GroupLayout {
    pub fn entry_of(&self, resource: &Resource) -> Option<&Entry> {
        self.entries.iter().find(|entry| Some(entry.binding) == resource.binding)
    }
}

impl<'a> Checker<'a> {
    pub fn stage(&mut self, pipeline: &Pipeline, stage: &ProgrammableStage) {
        let Some(function) = self.entry_point(stage) else { return };
        for resource in function.uses.iter().map(|index| &self.shader.resources[*index]) {
            let note = format!("`{}` is declared here", resource.name);
            let fault = self.binding(&pipeline.layout, function, resource);
            self.found.extend(fault.map(|fault| fault.related(resource.place, note)));
        }
        if let (Stage::Vertex, Some(input)) = (stage.stage, &pipeline.vertex_input) {
            self.vertex_input(input, function);
        }
    }

    fn text(&self, place: Location) -> &str {
        &place.file.text(self.db)[place.range]
    }

    pub fn entry_point(&mut self, stage: &ProgrammableStage) -> Option<&'a Function> {
        let (Shader { entries, title, .. }, wanted) = (self.shader, stage.stage.name());
        let fitting: Vec<_> = entries.iter().filter(|entry| entry.stage == stage.stage).collect();
        let named = |name: &str| fitting.iter().copied().find(|entry| entry.name == name);
        let only = if let [only] = fitting[..] { Some(only) } else { None };
        let mut fault = match &stage.entry {
            EntryName::Conventional => return named(wanted).or(only),
            EntryName::Omitted(_) if only.is_some() => return only,
            EntryName::Given(name, _) if named(name).is_some() => return named(name),
            EntryName::Omitted(place) => {
                let count = counted(fitting.len(), &format!("{wanted} entry point"));
                let message = format!("no entry point is named, and {title} has {count}");
                Diagnostic::new(PIPELINE_ENTRY_POINT, first_line(self.db, *place), message)
            }
            EntryName::Given(name, place) => {
                let message = match entries.iter().find(|entry| entry.name == *name) {
                    Some(other) => format!("`{name}` is a {} entry point, not a {wanted} one", other.stage.name()),
                    None => format!("{title} has no entry point `{name}`"),
                };
                let likeliest = nearest(name, fitting.iter().map(|entry| &*entry.name));
                let (fault, written) = (Diagnostic::new(PIPELINE_ENTRY_POINT, *place, message), self.text(*place));
                let is_literal = written.get(1..written.len().saturating_sub(1)) == Some(name) && !name.is_empty();
                match likeliest.or(only.map(|only| &*only.name)).filter(|_| is_literal) {
                    Some(right) => fault.fix(format!("Use `{right}`"), *place, written.replacen(name, right, 1)),
                    None => fault,
                }
            }
        };
        for entry in fitting.iter().take(4) {
            fault = fault.related(entry.place, format!("`{}` is a {wanted} entry point", entry.name));
        }
        self.found.push(fault);
        None
    }

    fn binding(&self, layout: &Layout, function: &Function, resource: &Resource) -> Option<Diagnostic> {
        let (user, name, binding) = (&function.name, &resource.name, resource.binding?);
        let at = |place, message: String| Diagnostic::new(PIPELINE_BINDING, first_line(self.db, place), message);
        if let (Layout::Groups(groups, place), Some(group)) = (layout, resource.group)
            && matches!(groups.get(group as usize), None | Some(Group::Absent))
        {
            return Some(at(*place, format!("this layout has no group {group}, in which `{user}` uses `{name}`")));
        }
        let group = layout.group_of(resource)?;
        let Some(entry) = group.entry_of(resource) else {
            let kind = resource.ty.as_ref().map_or("an entry", |ty| ty.kind.phrase());
            let fault = at(group.place, format!("this layout has no binding {binding}, where `{user}` uses `{name}`"));
            return (binding >= group.complete_from?).then(|| fault.help(format!("add {kind} at binding {binding}")));
        };
        if let (Some(host), Some(shader)) = (&entry.ty, &resource.ty)
            && let Some((given, needed)) = type_difference(host, shader)
        {
            return Some(at(entry.place, format!("binding {binding} {given}, but the shader's `{name}` {needed}")));
        }
        let (stage, bit, flag) = STAGE_BITS.into_iter().find(|(stage, ..)| *stage == function.stage)?;
        if entry.visibility? & bit != 0 {
            return None;
        }
        let message =
            format!("binding {binding} is not visible to the {} stage, but `{user}` uses `{name}`", stage.name());
        let fault = at(entry.place, message);
        Some(match self.wider_visibility(entry, flag) {
            Some((place, text)) => fault.fix(format!("Make it visible to the {} stage", stage.name()), place, text),
            None => fault,
        })
    }

    /// The text that adds a stage to a visibility, where that is written as one or more flags in the entry itself.
    fn wider_visibility(&self, entry: &Entry, flag: &str) -> Option<(Location, String)> {
        let is_in_entry = |it: &Location| it.file == entry.place.file && entry.place.range.contains_range(it.range);
        let place = entry.visibility_place.filter(is_in_entry)?;
        let last = self.text(place).rsplit('|').next()?.trim();
        let prefix = STAGE_BITS.iter().find_map(|(.., name)| last.strip_suffix(name))?;
        let is_flag = prefix.ends_with("ShaderStages::") || prefix == "GPUShaderStage.";
        is_flag
            .then(|| (Location { range: TextRange::empty(place.range.end()), ..place }, format!(" | {prefix}{flag}")))
    }

    fn vertex_input(&mut self, input: &VertexInput, function: &Function) {
        let db = self.db;
        let at = |place, message: String| Diagnostic::new(PIPELINE_VERTEX, first_line(db, place), message);
        let attributes = || input.buffers.iter().flat_map(|buffer| &buffer.attributes);
        for parameter in &function.inputs {
            let (name, location) = (&parameter.name, parameter.location);
            let fault = match attributes().find(|attribute| attribute.input == Input::Location(location)) {
                None if input.is_complete => {
                    let user = &function.name;
                    at(input.place, format!("no attribute has location {location}, where `{user}` takes `{name}`"))
                }
                Some(attribute)
                    if let Some(format) = attribute.format.as_ref().filter(|it| !it.feeds(parameter.scalar)) =>
                {
                    let given = format!("`{}` gives {} to location {location}", format.name, format.numbers());
                    at(attribute.place, format!("{given}, but the shader's `{name}` is `{}`", parameter.type_name))
                }
                _ => continue,
            };
            self.found.push(fault.related(parameter.place, format!("`{name}` is declared here")));
        }
        for buffer in &input.buffers {
            // With a stride of 0, every vertex reads the same element.
            let Some(stride) = buffer.stride.filter(|stride| *stride > 0) else { continue };
            for attribute in &buffer.attributes {
                let end = attribute.offset.zip(attribute.format.as_ref()).map(|(at, it)| at.saturating_add(it.size()));
                if let Some(end) = end.filter(|end| *end > stride) {
                    let message = format!("this attribute ends at byte {end}, past the buffer's stride of {stride}");
                    self.found.push(at(attribute.place, message));
                }
            }
        }
    }
}

/// What the layout gives and what the shader needs, as predicates, for the first property in which they disagree.
fn type_difference(host: &BindingType, shader: &BindingType) -> Option<(String, String)> {
    fn differing<T: PartialEq>(host: Option<T>, shader: Option<T>) -> Option<(T, T)> {
        host.zip(shader).filter(|(host, shader)| host != shader)
    }
    let both = |(host, shader): (&str, &str), verb: &str| (format!("{verb} {host}"), format!("{verb} {shader}"));
    let quoted =
        |(host, shader): (&str, &str), noun: &str| (format!("has the {noun} `{host}`"), format!("needs `{shader}`"));
    let flag = |(host, _): (bool, bool), yes: &str, no: &str| both(if host { (yes, no) } else { (no, yes) }, "is");
    if host.kind != shader.kind {
        return Some(both((host.kind.phrase(), shader.kind.phrase()), "is"));
    }
    let may_serve =
        |pair: &(&str, &str)| host.kind == ResourceKind::StorageTexture && *pair == ("read-write", "write-only");
    let access = differing(host.access, shader.access).filter(|pair| !may_serve(pair));
    // A depth texture may be read as floats. One format has had two names.
    let sample_type = differing(host.sample_type, shader.sample_type).filter(|pair| *pair != ("depth", "float"));
    let format = differing(host.format.as_deref(), shader.format.as_deref())
        .filter(|(host, shader)| !(host.starts_with("rg11b10") && shader.starts_with("rg11b10")));
    let size = host.min_size.zip(shader.min_size).filter(|(host, shader)| host < shader);
    let differences = [
        access.map(|pair| both(pair, "is")),
        differing(host.dimension, shader.dimension).map(|pair| quoted(pair, "dimension")),
        sample_type.map(|pair| quoted(pair, "sample type")),
        format.map(|pair| quoted(pair, "format")),
        differing(host.is_multisampled, shader.is_multisampled).map(|it| flag(it, "multisampled", "not multisampled")),
        differing(host.is_comparison, shader.is_comparison)
            .map(|it| flag(it, "a comparison sampler", "a plain sampler")),
        size.map(|(host, shader)| {
            (format!("has a least size of {}", counted(host, "byte")), format!("needs {shader}"))
        }),
    ];
    differences.into_iter().flatten().next()
}
