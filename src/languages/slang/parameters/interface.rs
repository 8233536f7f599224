//! Lowers entry points, with what they pass between stages.

use super::Lowering;
use super::entry::{EntryPoint, Stage};
use super::form::{Form, form};
use super::stated::{NUMTHREADS, attribute, number_argument};
use crate::base::config::Target;
use crate::reflect::{self, Linkage, Varying, WorkgroupSize};

impl Lowering<'_> {
    pub(super) fn entry_point(&mut self, entry: &EntryPoint) -> Option<reflect::EntryPoint> {
        let name = &self.model.decl(entry.def).name;
        // SPIR-V matches by location, in the order of declaration. The other targets match by semantic.
        let linkage = Linkage {
            is_by_semantic: self.target != Target::Spirv,
            numbers_in_order: self.target == Target::Spirv,
            may_drop_components: self.target != Target::Wgsl,
        };
        let has_varyings = matches!(entry.stage, Stage::Vertex | Stage::Fragment);
        let [inputs, outputs] = [false, true].map(|is_output| has_varyings.then(|| self.links(entry, is_output))?);
        let (stage, is_presumed) = (entry.stage, entry.is_presumed);
        let (name, span) = (name.text.as_str().into(), name.loc.span?);
        let workgroup_size = self.workgroup_size(*entry);
        Some(reflect::EntryPoint { name, span, stage, is_presumed, linkage, inputs, outputs, workgroup_size })
    }

    /// slangc takes 1 for a side that is left out.
    fn workgroup_size(&self, entry: EntryPoint) -> WorkgroupSize {
        let Some(threads) = attribute(self.model, entry.def, NUMTHREADS) else { return [None; 3] };
        [0, 1, 2].map(|axis| match axis < threads.arguments.len() {
            true => number_argument(self.model, entry.def, threads, axis),
            false => Some(1),
        })
    }

    fn links(&mut self, entry: &EntryPoint, is_output: bool) -> Option<Vec<Varying>> {
        let (model, mut links, mut next, mut stated) = (self.model, Vec::new(), 0u64, 0);
        let mut roots = entry.parameters(model).chain([entry.def]);
        if model.decl(entry.def).is_broken || roots.any(|def| self.nesting.check(model, &model.type_of(def)).is_err()) {
            return None;
        }
        for varying in self.varyings(entry) {
            if varying.is_output != is_output || varying.is_system_value() {
                continue;
            }
            if model.is_marked(varying.def, "vk_builtin") {
                continue;
            }
            let location = varying.location(model);
            let (scalar, components, vectors) = match form(model, &varying.element) {
                Form::Numbers(scalar, count) if !varying.is_shielded => (scalar, count.unwrap_or(1), 1),
                Form::Matrix(scalar, [rows, columns]) if !varying.is_shielded => (scalar, rows, columns.into()),
                Form::Record(_) if location.is_none() => continue,
                _ => return None,
            };
            stated += usize::from(location.is_some());
            let (location, slots) = (location.unwrap_or(Some(next))?, varying.copies?.checked_mul(vectors)?);
            next = location.checked_add(slots)?;
            let semantic = varying.semantic.filter(|_| !varying.inherits_semantic).map(|it| (it.name, it.index));
            let (name, type_name) = (&model.decl(varying.def).name, model.display(&varying.ty));
            links.push(Varying {
                name: name.text.as_str().into(),
                span: name.loc.span?,
                interpolation: None,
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
