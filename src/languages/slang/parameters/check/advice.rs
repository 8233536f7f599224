//! Warnings about valid code: layouts that one host struct cannot match, and WebGPU's default limits.

use rustc_hash::FxHashSet;

use super::{Checker, Diagnostic, Subject};
use crate::base::config::Target;
use crate::base::diagnostic::shared::{LAYOUT_DIFFERS, WEBGPU_LIMIT};
use crate::languages::c_family::Loc;
use crate::languages::slang::parameters::entry::{EntryPoint, Stage, module_scope};
use crate::languages::slang::parameters::form::{Form, element_form};
use crate::languages::slang::parameters::holders::Holder;
use crate::languages::slang::parameters::resource::{BufferKind, Packing};
use crate::languages::slang::parameters::stated::{NUMTHREADS, attribute, number_argument};
use crate::languages::slang::types::{Def, Ty};
use crate::reflect::binding::webgpu::{self, Limit};
use crate::reflect::layout::{Difference, first_difference};

/// "`colour` is at offset 16 in A and 4 in B"
fn contrast(difference: &Difference, whole: &str, [first, second]: [String; 2]) -> String {
    let Difference { path, measure, values: [a, b] } = difference;
    let path = if path.is_empty() { whole } else { path };
    format!("the {measure} of `{path}` is {a} {first} and {b} {second}")
}

impl Checker<'_, '_> {
    pub(super) fn advise(&mut self, subject: &Subject<'_>) {
        self.across_buffers(subject);
        self.across_targets(subject);
        if self.lowering.target == Target::Wgsl {
            self.webgpu_limits(subject);
        }
    }

    fn difference(&mut self, ty: &Ty, [a, b]: [Packing; 2]) -> Option<Difference> {
        if a.rules == b.rules {
            return None;
        }
        first_difference(&*self.lowering.layout_of(ty, a).ok()?, &*self.lowering.layout_of(ty, b).ok()?)
    }

    /// One warning for each pair of buffers, about the outermost struct that they share.
    fn across_buffers(&mut self, subject: &Subject<'_>) {
        let model = self.model;
        let mut reported = FxHashSet::default();
        for (ty, later) in &subject.holders.in_order {
            let held = ty.def().and_then(|def| subject.holders.of_struct.get(&def));
            let first = held.and_then(|held| held.iter().find(|(instance, _)| instance == ty));
            let Some((_, first)) = first.filter(|(_, first)| first.def != later.def) else { continue };
            let (here, there) =
                if self.is_own(later.def) { (later.clone(), first.clone()) } else { (first.clone(), later.clone()) };
            if !self.is_own(here.def) || reported.contains(&(first.def, later.def)) {
                continue;
            }
            let packings = [&first, &later].map(|holder| self.lowering.scheme.of(&holder.buffer));
            let Some(difference) = self.difference(ty, packings) else { continue };
            reported.insert((first.def, later.def));
            let sides = [0, 1]
                .map(|side| format!("in {} ({})", [first, later][side].phrase(model), packings[side].rules.name()));
            let name = model.display(ty);
            let message = format!("`{name}` has two layouts: {}", contrast(&difference, &name, sides));
            let diagnostic =
                self.on(LAYOUT_DIFFERS, here.def, message).related(self.loc(there.def), "the other is here");
            self.report(diagnostic.help("pad or reorder its members until they agree, or keep a host struct for each"));
        }
    }

    /// One warning for each type and kind of buffer, on the first that has it.
    fn across_targets(&mut self, subject: &Subject<'_>) {
        let Some((&first, others)) = subject.settings.targets.split_first() else { return };
        let (scheme, mut seen) = (self.lowering.scheme, FxHashSet::default());
        for holder in &subject.holders.all {
            if !self.is_own(holder.def) || !seen.insert(holder.buffer.clone()) {
                continue;
            }
            let entry = subject.entry_points.iter().find(|entry| self.model.parent(holder.def) == Some(entry.def));
            let packing = |target| match entry.filter(|_| holder.is_loose) {
                Some(entry) => scheme.on(target).packing(entry.buffer_kind(target), None),
                None => scheme.on(target).of(&holder.buffer),
            };
            let content = &holder.buffer.content;
            let differing =
                others.iter().find_map(|&other| Some((other, self.difference(content, [first, other].map(packing))?)));
            let Some((other, difference)) = differing else { continue };
            let sides = [first, other].map(|target| format!("on `{}`", target.name()));
            let (name, phrase) = (self.model.display(content), holder.phrase(self.model));
            let message = format!("{phrase} differs by target: {}", contrast(&difference, &name, sides));
            let mut diagnostic = self.on(LAYOUT_DIFFERS, holder.def, message);
            if let Form::Record(record) = element_form(self.model, content)
                && let Some(def) = record.def().filter(|&def| def != holder.def)
            {
                diagnostic = diagnostic.related(self.loc(def), format!("`{}` is declared here", self.model.name(def)));
            }
            self.report(diagnostic.help("pad or reorder the members until they agree, or keep a host struct for each"));
        }
    }

    /// `what` says how much is needed.
    fn limit(&mut self, limit: Limit, needed: u64, place: Loc, what: impl FnOnce() -> String) -> bool {
        if needed > limit.default {
            let message = format!("{}, but WebGPU allows {} by default", what(), limit.default);
            self.report(Diagnostic::new(WEBGPU_LIMIT, place, message).help(limit.help(needed)));
        }
        needed > limit.default
    }

    fn webgpu_limits(&mut self, subject: &Subject<'_>) {
        let model = self.model;
        let mut warned = FxHashSet::default();
        for (def, row) in &subject.placement.rows {
            let (Some(set), Some(binding), true) = (row.set, row.binding, self.is_own(*def)) else { continue };
            let (place, name) = (self.loc(*def), &row.name);
            let groups = || format!("`{name}` is in group {set}, which makes {} bind groups", set + 1);
            let bindings = || format!("`{name}` is at binding {binding}, which makes {} in its group", binding + 1);
            if !warned.contains(def)
                && (self.limit(webgpu::BIND_GROUPS, set + 1, place, groups)
                    || self.limit(webgpu::BINDINGS_PER_GROUP, binding + 1, place, bindings))
            {
                warned.insert(*def);
            }
        }
        let is_uniform = |holder: &&Holder| matches!(holder.buffer.kind, BufferKind::Constant | BufferKind::Block);
        for holder in subject.holders.all.iter().filter(is_uniform) {
            let layout = self
                .lowering
                .layout_of(&holder.buffer.content, self.lowering.scheme.on(Target::Wgsl).of(&holder.buffer));
            if let (Ok(layout), true) = (layout, self.is_own(holder.def)) {
                let what = || format!("{} has {} bytes", holder.phrase(model), layout.size);
                self.limit(webgpu::UNIFORM_BUFFER_SIZE, layout.size, self.loc(holder.def), what);
            }
        }
        let kernels: Vec<_> = subject.entry_points.iter().filter(|entry| entry.stage == Stage::Compute).collect();
        for &&kernel in &kernels {
            if self.is_own(kernel.def) {
                self.workgroup_size(kernel);
            }
        }
        self.workgroup_memory(kernels.len() == 1);
    }

    fn workgroup_size(&mut self, EntryPoint { def, .. }: EntryPoint) {
        let Some(threads) = attribute(self.model, def, NUMTHREADS) else { return };
        let sizes = [0, 1, 2].map(|axis| number_argument(self.model, def, threads, axis).unwrap_or(1));
        let is_reported = (0..3).any(|axis| {
            let what = || format!("the group has {} threads along {}", sizes[axis], ["x", "y", "z"][axis]);
            self.limit(webgpu::WORKGROUP_SIZE[axis], sizes[axis], threads.loc, what)
        });
        let total = sizes.into_iter().fold(1, u64::saturating_mul);
        if !is_reported {
            self.limit(webgpu::WORKGROUP_INVOCATIONS, total, threads.loc, || format!("the group has {total} threads"));
        }
    }

    /// Variables add up only where one kernel must be the user of them all.
    fn workgroup_memory(&mut self, has_one_kernel: bool) {
        let (model, mut total) = (self.model, 0u64);
        let is_shared = |&def: &Def| model.decl(def).modifiers.has("groupshared");
        for def in module_scope(model, 0).into_iter().filter(is_shared) {
            let layout = self.lowering.layout_of(&model.type_of(def), BufferKind::Storage.packing(Target::Wgsl, None));
            let Some(size) = layout.ok().and_then(|layout| layout.size.checked_next_multiple_of(16)) else { continue };
            total = if has_one_kernel { total.saturating_add(size) } else { size };
            let what = || format!("`{}` brings the shared memory to {total} bytes", model.name(def));
            if self.is_own(def) && self.limit(webgpu::WORKGROUP_STORAGE, total, self.loc(def), what) && has_one_kernel {
                return;
            }
        }
    }
}
