//! Vulkan's sets and bindings, under `-spirv`. A resource has its place whether or not it is used.

use rustc_hash::FxHashMap;

use super::direct3d::default_space;
use super::resources::{Declared, Index, has_no_descriptor};
use crate::base::db::Db;
use crate::compilation::{self, Flags};
use crate::languages::hlsl::analysis::Outcomes;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::program::{Reach, entries};
use crate::languages::hlsl::syntax::ast::DeclId;
use crate::languages::hlsl::types::{Item, Length};
use crate::languages::hlsl::unit::Unit;
use crate::reflect::binding::{Binding, Slots};

/// What takes a run of bindings: a variable with all its resources, or a buffer's counter.
struct Variable<'a> {
    resources: &'a [Declared],
    is_counter: bool,
    set: Option<u64>,
    binding: Option<u64>,
    is_explicit: bool,
}

struct Binder<'a> {
    checker: Checker<'a>,
    flags: &'a Flags,
    /// Each element of an array takes a binding.
    is_flattened: bool,
    sets: FxHashMap<u64, Slots>,
    /// A place is stated by something that we cannot evaluate, so no free one is known to be free.
    is_unsure: bool,
}

pub fn bind(db: &dyn Db, unit: &Unit, declared: &[Declared]) -> Vec<(DeclId, Binding)> {
    let flags = &compilation::of(db, unit.file).flags;
    let is_flattened =
        flags.has("-fspv-flatten-resource-arrays") || declared.iter().any(|resource| !resource.path.is_empty());
    let mut binder = Binder {
        checker: unit.checker(),
        flags,
        is_flattened,
        sets: FxHashMap::default(),
        is_unsure: unit.options.lacks_headers,
    };
    let (mut variables, mut rows) = (Vec::new(), Vec::new());
    for resources in declared.chunk_by(|a, b| a.decl == b.decl && a.is_globals() == b.is_globals()) {
        let first = &resources[0];
        if has_no_descriptor(unit, first.decl) {
            rows.push((first.decl, Binding { note: Some("it lies in no descriptor set".into()), ..first.row() }));
            continue;
        }
        variables.push(binder.stated(resources, false));

        if first.class.is_some_and(|class| class.needs_counter()) {
            variables.push(binder.stated(resources, true));
        }
    }
    for position in used_counters(db, unit, declared) {
        let resources = &declared[position..=position];
        if !variables.iter().any(|it| it.is_counter && it.resources[0].decl == resources[0].decl) {
            variables.push(binder.stated(resources, true));
        }
    }
    for variable in &mut variables {
        if !variable.is_explicit {
            binder.allocate(variable);
        }
        rows.extend(binder.rows(variable));
    }
    rows
}

/// In the order in which code is made for the functions that use them.
fn used_counters(db: &dyn Db, unit: &Unit, declared: &[Declared]) -> Vec<usize> {
    if !declared.iter().any(|resource| resource.class.is_some_and(|class| class.has_section("counted"))) {
        return Vec::new();
    }
    let (reach, index) = (
        Reach::from(Outcomes::new(db, unit), entries(unit).iter().map(|entry| Item::plain(entry.function))),
        Index::new(declared),
    );
    let uses = reach.bodies.iter().flat_map(|(_, outcome)| &outcome.summary.uses).filter(|used| used.has_counter);
    uses.flat_map(|used| index.touched_by(used)).collect()
}

impl<'a> Binder<'a> {
    fn count(&self, resource: &Declared) -> u64 {
        match resource.length {
            Length::Fixed(count) if self.is_flattened => count,
            _ => 1,
        }
    }

    fn total(&self, variable: &Variable<'_>) -> u64 {
        variable.resources.iter().map(|resource| self.count(resource)).fold(0, u64::saturating_add)
    }

    /// What `-fvk-t-shift` and its kin add. One for this set wins over one for all.
    fn shift(&self, letter: char, set: u64) -> u64 {
        let name = format!("-fvk-{letter}-shift");
        let for_set = |wanted: &str| {
            self.flags.iter().rfind(|flag| flag.name == name && flag.values.get(1).is_some_and(|own| own == wanted))
        };
        for_set(&set.to_string()).or_else(|| for_set("all")).and_then(|flag| flag.value().parse().ok()).unwrap_or(0)
    }

    fn automatic_shift(&self, letter: char, set: u64) -> u64 {
        if self.flags.has("-fvk-auto-shift-bindings") { self.shift(letter, set) } else { 0 }
    }

    /// `None` if there is no such attribute, and `None` for each argument that is not known.
    fn arguments(&mut self, id: DeclId, name: &str) -> Option<Vec<Option<u64>>> {
        let attribute = self.checker.decl(id).attribute(name)?;
        let values = attribute.arguments.iter().map(|it| self.checker.constant(&Item::plain(id), it)?.try_into().ok());
        Some(values.collect())
    }

    /// The binding and the set that `-fvk-bind-register` or `-fvk-bind-globals` gives.
    fn flagged(&self, resource: &Declared) -> Option<(u64, u64)> {
        let values = if resource.is_globals() {
            &self.flags.last_of(&["-fvk-bind-globals"])?.values[..]
        } else {
            let register = resource.register.clone()?;
            let ((letter, number), space) = (register.slot?, register.space.or(default_space(self.flags)).unwrap_or(0));
            let wanted = [format!("{letter}{number}"), space.to_string()];
            &self
                .flags
                .iter()
                .rfind(|flag| flag.name == "-fvk-bind-register" && flag.values.starts_with(&wanted))?
                .values[2..]
        };
        let (binding, set): (u64, u64) = (values.first()?.parse().ok()?, values.get(1)?.parse().ok()?);
        Some((binding.saturating_add(if resource.is_globals() { self.automatic_shift('b', set) } else { 0 }), set))
    }

    /// Takes the place that an attribute, a register or a flag states.
    fn stated(&mut self, resources: &'a [Declared], is_counter: bool) -> Variable<'a> {
        let first = &resources[0];
        if let Some((binding, set)) = self.flagged(first).filter(|_| !is_counter) {
            // DXC does not keep others off such a binding.
            return Variable { resources, is_counter, set: Some(set), binding: Some(binding), is_explicit: true };
        }
        let default_set = default_space(self.flags).unwrap_or(0);
        let attribute = self.arguments(first.decl, "vk::binding").filter(|_| !first.is_globals());
        let set = match &attribute {
            Some(values) => values.get(1).copied().unwrap_or(Some(default_set)),
            None => Some(first.register.as_ref().and_then(|register| register.space).unwrap_or(default_set)),
        };
        let binding = if is_counter {
            self.arguments(first.decl, "vk::counter_binding").map(|values| values.first().copied().flatten())
        } else if let Some(values) = &attribute {
            Some(values.first().copied().flatten())
        } else {
            let is_combined = self.checker.decl(first.decl).attribute("vk::combinedImageSampler").is_some();
            let slot = first.register.as_ref().and_then(|register| register.slot);
            slot.map(|(letter, number)| {
                set.map(|set| number.saturating_add(self.shift(if is_combined { 't' } else { letter }, set)))
            })
        };
        let variable =
            Variable { resources, is_counter, set, binding: binding.flatten(), is_explicit: binding.is_some() };
        let total = self.total(&variable);
        match set.zip(variable.binding) {
            Some((set, binding)) => _ = self.sets.entry(set).or_default().take(binding, total, None),
            None => self.is_unsure |= variable.is_explicit,
        }
        self.is_unsure |= self.is_flattened && resources.iter().any(|resource| resource.length == Length::Unknown);
        variable
    }

    fn allocate(&mut self, variable: &mut Variable<'_>) {
        let Some(set) = variable.set.filter(|_| !self.is_unsure) else { return };
        let (from, total) = (self.automatic_shift(variable.resources[0].letter, set), self.total(variable));
        let slots = self.sets.entry(set).or_default();
        variable.binding = slots.first_free_from(from, total);
        variable.binding.iter().for_each(|&binding| _ = slots.take(binding, total, None));
    }

    fn rows(&self, variable: &Variable<'_>) -> Vec<(DeclId, Binding)> {
        let mut next = variable.binding;
        let row = |resource: &Declared| {
            let note = next.is_none().then(|| "its place depends on something that is not known".into());
            let mut row = Binding {
                set: variable.set.filter(|_| next.is_some()),
                binding: next,
                is_explicit: variable.is_explicit,
                note,
                ..resource.row()
            };
            if variable.is_counter {
                (row.name, row.kind) = (format!("counter.var.{}", resource.name), "counter");
            }
            next = next.map(|binding| binding.saturating_add(self.count(resource)));
            (resource.decl, row)
        };
        variable.resources.iter().map(row).collect()
    }
}
