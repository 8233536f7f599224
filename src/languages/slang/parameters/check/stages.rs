//! Holds what a fragment shader reads against what the vertex shader writes.

use super::Diagnostic;
use crate::base::config::Target;
use crate::base::diagnostic::shared::STAGE_MISMATCH;
use crate::languages::c_family::{Loc, Symbol};
use crate::languages::slang::parameters::Lowering;
use crate::languages::slang::parameters::entry::{EntryPoint, Stage};
use crate::languages::slang::parameters::form::{Form, form};
use crate::reflect::layout::Scalar;

/// One value that passes from the vertex to the fragment stage. It names nothing by `Def`, so it can cross files.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Link {
    name: Symbol,
    loc: Loc,
    /// The semantic in lower case, with its index.
    semantic: Option<(String, u64)>,
    location: u64,
    type_name: String,
    scalar: Scalar,
    /// Of one vector, and how many vectors there are.
    components: u8,
    slots: u64,
}

/// A vertex shader's outputs, or a fragment shader's inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::languages::slang::parameters) struct Interface {
    pub name: Symbol,
    pub loc: Loc,
    pub stage: Stage,
    pub is_presumed: bool,
    /// `None` if any of them is unknown.
    links: Option<Vec<Link>>,
}

impl Lowering<'_> {
    pub(in crate::languages::slang::parameters) fn interface(&mut self, entry: EntryPoint) -> Interface {
        let name = self.model.decl(entry.def).name;
        let links = if matches!(entry.stage, Stage::Vertex | Stage::Fragment) { self.links(entry) } else { None };
        Interface { name: name.text, loc: name.loc, stage: entry.stage, is_presumed: entry.is_presumed, links }
    }

    fn links(&mut self, entry: EntryPoint) -> Option<Vec<Link>> {
        let (model, mut links, mut next, mut stated) = (self.model, Vec::new(), 0u64, 0);
        let mut roots = entry.parameters(model).chain([entry.def]);
        if model.decl(entry.def).is_broken || roots.any(|def| self.nesting.check(model, model.type_of(def)).is_err()) {
            return None;
        }
        for varying in self.varyings(entry) {
            if varying.is_output != (entry.stage == Stage::Vertex) || varying.is_system_value() {
                continue;
            }
            if model.is_marked(varying.def, "vk_builtin") {
                continue;
            }
            let location = varying.location(model);
            let (scalar, components, vectors) = match form(model, varying.element) {
                Form::Numbers(scalar, count) if !varying.is_shielded => (scalar, count.unwrap_or(1), 1),
                Form::Matrix(scalar, [rows, columns]) if !varying.is_shielded => (scalar, rows, columns.into()),
                Form::Record(_) if location.is_none() => continue,
                _ => return None,
            };
            stated += usize::from(location.is_some());
            let (location, slots) = (location.unwrap_or(Some(next))?, varying.copies?.checked_mul(vectors)?);
            next = location.checked_add(slots)?;
            let semantic = varying.semantic.filter(|_| !varying.inherits_semantic).map(|it| (it.name, it.index));
            let (name, type_name) = (model.decl(varying.def).name, model.display(varying.ty));
            links.push(Link {
                name: name.text,
                loc: name.loc,
                semantic,
                location,
                type_name,
                scalar,
                components,
                slots,
            });
        }
        (stated == 0 || stated == links.len()).then_some(links)
    }
}

impl Link {
    /// Whether the author plainly meant the two for each other.
    fn is_meant_for(&self, input: &Link) -> bool {
        self.name == input.name || (self.semantic.is_some() && self.semantic == input.semantic)
    }

    /// An input may leave out an output's last components, except on WebGPU.
    fn can_feed(&self, input: &Link, target: Target) -> bool {
        let may_be_longer = target != Target::Wgsl && self.components > input.components;
        self.scalar == input.scalar
            && self.slots >= input.slots
            && (self.components == input.components || may_be_longer)
    }
}

/// SPIR-V matches by location, in the order of declaration. The other targets match by semantic.
pub(in crate::languages::slang::parameters) fn compare(
    vertex: &Interface,
    fragment: &Interface,
    target: Target,
) -> Vec<Diagnostic> {
    let (Some(outputs), Some(inputs)) = (&vertex.links, &fragment.links) else { return Vec::new() };
    let by_location = target == Target::Spirv;
    if !by_location && outputs.iter().chain(inputs).any(|link| link.semantic.is_none()) {
        return Vec::new();
    }
    let judge = |input: &Link| {
        let (name, shader) = (input.name, vertex.name);
        let slot = match &input.semantic {
            Some((semantic, index)) if !by_location => format!("`{}{index}`", semantic.to_uppercase()),
            _ => format!("location {}", input.location),
        };
        let feeds = |output: &&Link| match (&output.semantic, &input.semantic) {
            _ if by_location => (output.location..output.location + output.slots).contains(&input.location),
            (Some((a, first)), Some((b, index))) => {
                a == b && (*first..first.saturating_add(output.slots)).contains(index)
            }
            _ => false,
        };
        let (actual, meant) = (outputs.iter().find(feeds), outputs.iter().find(|output| output.is_meant_for(input)));
        let (message, other) = match (actual, meant) {
            (_, Some(meant)) if by_location && actual.is_none_or(|actual| !actual.is_meant_for(input)) => (
                format!("`{name}` is read from {slot}, but `{shader}` writes it to location {}", meant.location),
                meant.loc,
            ),
            (None, _) => (format!("`{name}` is read from {slot}, which `{shader}` does not write"), vertex.loc),
            (Some(actual), _) if !actual.can_feed(input, target) => {
                let (read, written) = (&input.type_name, &actual.type_name);
                (
                    format!("`{name}` is read from {slot} as `{read}`, but `{shader}` writes `{written}` there"),
                    actual.loc,
                )
            }
            _ => return None,
        };
        Some(Diagnostic::new(STAGE_MISMATCH, input.loc, message).related(other, "the vertex shader's side is here"))
    };
    // By location, one missing member moves all that follow it.
    inputs.iter().filter_map(judge).take(if by_location { 1 } else { usize::MAX }).collect()
}
