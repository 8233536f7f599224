//! slangc's order of allocation: stated places, the buffer of loose globals, the globals, then each entry point.

use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::Lowering;
use super::collect::Parameter;
use super::flags::{self, BIND_GLOBALS, SHIFTS};
use super::form::{Form, form};
use super::resource::BufferKind;
use super::stated::{self, Register, attribute, registers, vulkan_binding};
use crate::base::config::Target;
use crate::compilation::Flags;
use crate::languages::slang::types::Def;
use crate::reflect::Basis;
use crate::reflect::binding::{
    Allocator, Binding, Class, Fault, Leaf, Length, MAX_RESOURCES, Place, Start, Usage, collisions,
};

pub(super) const GLOBALS_BUFFER: &str = "$Globals";
pub(super) const ENTRY_BUFFER: &str = "$Params";

/// A stated place that the target heeds.
#[derive(Clone)]
pub(super) struct Claim {
    pub class: Class,
    pub place: Place,
    pub count: u64,
    /// `None` for `vk::binding`.
    pub register: Option<Register>,
}

/// By index into the parameters.
pub(super) struct Overlap {
    pub later: usize,
    pub earlier: usize,
    pub claim: Claim,
    /// The lowest index at which all of the later one would fit, once everything has its place.
    pub free: Option<u64>,
}

#[derive(Default)]
pub(super) struct Placement {
    /// Each with the parameter that its path starts with.
    pub rows: Vec<(Def, Binding)>,
    pub overlaps: Vec<Overlap>,
    /// The parameter at which the program passes [`MAX_RESOURCES`].
    pub excess: Option<usize>,
}

impl Lowering<'_> {
    pub(super) fn has_descriptors(&self) -> bool {
        matches!(self.target, Target::Spirv | Target::Wgsl)
    }

    /// `None` if a place is stated that we cannot read.
    pub(super) fn claims(&self, parameter: &Parameter) -> Option<Vec<Claim>> {
        let (model, def, usage) = (self.model, parameter.def, &parameter.usage);
        let claim = |class, place, register| Claim { class, place, count: usage.count(class), register };
        if self.has_descriptors()
            && let Some(binding) = vulkan_binding(model, def)
        {
            if usage.count(Class::Descriptor) > 0 {
                return Some(vec![claim(Class::Descriptor, binding.place?, None)]);
            }
            let whole = |place: Place| claim(Class::Set, Place { set: 0, index: place.set }, None);
            return if usage.count(Class::Set) > 0 { Some(vec![whole(binding.place?)]) } else { Some(Vec::new()) };
        }
        let registers = registers(model, def).filter(|_| parameter.entry.is_none());
        let mut registers =
            registers.filter_map(|register| Some((register.class()?, register.place()?, Some(register))));
        Some(match self.target {
            Target::Spirv | Target::Wgsl => {
                let is_combined =
                    matches!(form(model, &model.type_of(def)), Form::Resource(kind, _) if kind.is_combined());
                let is_ignored = is_combined || attribute(model, def, stated::INPUT_ATTACHMENT).is_some();
                let first = registers.next().filter(|&(class, ..)| class != Class::Set && !is_ignored);
                let is_shifted =
                    |class, place: Place| flags::shift(&self.compilation.flags, class, place.set).is_some();
                let first = first.filter(|&(class, place, _)| !self.counts_shifted || is_shifted(class, place));
                // slangc then sets one binding aside, however many the parameter takes.
                let on_vulkan = |class| if usage.count(class) > 0 { class } else { Class::Descriptor };
                let one = |(class, place, register)| Claim { class: on_vulkan(class), place, count: 1, register };
                first.map(one).into_iter().collect()
            }
            Target::Hlsl => registers.map(|(class, place, register)| claim(class, place, register)).collect(),
            Target::Metal => {
                let is_buffer = |class| matches!(class, Class::Texture | Class::Storage) && usage.count(class) == 0;
                let on_metal = |class| if is_buffer(class) { Class::Buffer } else { class };
                registers.map(|(class, place, register)| claim(on_metal(class), place, register)).collect()
            }
            Target::Cuda | Target::Cpp => Vec::new(),
        })
    }

    /// What may move every place that is not stated, as a noun.
    fn general_doubt(&self, parameters: &[Parameter], claims: &[Option<Vec<Claim>>]) -> Option<SmolStr> {
        let program = &self.model.program;
        if program.modules.iter().any(|module| module.is_incomplete) {
            return Some("a module that was not found".into());
        }
        if program.units.iter().any(|unit| unit.is_incomplete) {
            return Some("a missing include or a syntax error".into());
        }
        let has_loose_data = parameters.iter().any(|one| one.entry.is_none() && one.usage.has_data);
        parameters.iter().zip(claims).find_map(|(parameter, claims)| {
            let Some(claims) = claims else {
                return Some(format_smolstr!("the binding of `{}`, which is not a known number", parameter.name));
            };
            let may_add_buffer = parameter.entry.is_none() && parameter.usage.may_have_data && !has_loose_data;
            let is_stated = !claims.is_empty() || vulkan_binding(self.model, parameter.def).is_some();
            parameter.usage.obstacle().filter(|_| may_add_buffer || is_stated).cloned()
        })
    }

    pub(super) fn place(&mut self, parameters: &[Parameter]) -> Placement {
        let plain = self.allocate(parameters);
        let has_shift = self.target == Target::Spirv && flags::has_shift(&self.compilation.flags);
        if !has_shift || plain.excess.is_some() {
            return plain;
        }
        self.counts_shifted = true;
        let recount = |it: &Parameter| Parameter { usage: self.usage_of(it.def), name: it.name.clone(), ..*it };
        let recounted: Vec<_> = parameters.iter().map(recount).collect();
        let mut shifted = self.allocate(&recounted);
        self.counts_shifted = false;
        // An array was counted as one there, which lost its length.
        shifted.rows.iter_mut().zip(plain.rows).for_each(|((_, row), (_, plain))| row.count = plain.count);
        shifted
    }

    fn allocate(&mut self, parameters: &[Parameter]) -> Placement {
        let mut total = 0u64;
        let excess = parameters.iter().position(|parameter| {
            total = total.saturating_add(parameter.usage.resources);
            total > MAX_RESOURCES
        });
        if excess.is_some() {
            return Placement { excess, ..Placement::default() };
        }
        let claims: Vec<_> = parameters.iter().map(|parameter| self.claims(parameter)).collect();
        let mut placer = Placer { doubt: self.general_doubt(parameters, &claims), ..Placer::default() };
        if self.counts_shifted {
            placer.shifts = self.compilation.flags.clone();
        }
        let starts: Vec<_> = claims.iter().enumerate().map(|(index, claims)| placer.claim(index, claims)).collect();
        let placed: Vec<_> = parameters.iter().zip(starts).collect();
        let (globals, uniforms) = placed.split_at(parameters.partition_point(|parameter| parameter.entry.is_none()));
        let entries = || uniforms.chunk_by(|(a, _), (b, _)| a.entry == b.entry);

        if placed.iter().any(|(parameter, start)| self.needs_default_set(parameter, start)) {
            placer.allocator.keep_default_set();
        }
        if let Some((first, _)) = globals.iter().find(|(global, _)| global.usage.has_data) {
            self.place_loose_globals(&mut placer, first);
        }
        for &(global, start) in globals {
            placer.place(&[global], &global.name, &global.usage, start);
        }
        for uniforms in entries() {
            self.place_entry_point(&mut placer, uniforms);
        }
        placer.finish(self)
    }

    fn place_loose_globals(&self, placer: &mut Placer, first: &Parameter) {
        let usage = self.own_slot(BufferKind::Constant, self.counting());
        let Some(place) = flags::place_of_globals(&self.compilation.flags).filter(|_| self.target == Target::Spirv)
        else {
            return placer.place(&[first], GLOBALS_BUFFER, &usage, Start::default());
        };
        // It takes that number among its class, and no shift moves it.
        let (class, mut start) =
            (if usage.count(Class::Buffer) > 0 { Class::Buffer } else { Class::Descriptor }, Start::default());
        placer.allocator.claim(class, place, 1, 0);
        start.state(class, place);
        placer.list(&[first], usage.leaves(GLOBALS_BUFFER, start), None);
    }

    fn needs_default_set(&self, parameter: &Parameter, start: &Start) -> bool {
        let is_record = || stated::special_buffer(self.model, parameter.def) == Some(BufferKind::ShaderRecord);
        start.lacks_slots(&parameter.usage)
            || match parameter.entry {
                Some(_) => parameter.usage.has_data && self.target != Target::Spirv,
                None => parameter.usage.has_data || is_record(),
            }
    }

    /// Its parameters take one run of slots together, unless one of them states its place.
    fn place_entry_point(&self, placer: &mut Placer, uniforms: &[(&Parameter, Start)]) {
        let with_data = uniforms.iter().map(|&(uniform, _)| uniform).find(|uniform| uniform.usage.has_data);
        let buffer = with_data
            .and_then(|first| Some((first, self.own_slot(first.entry?.buffer_kind(self.target), self.counting()))));
        if self.target != Target::Spirv && buffer.is_none() {
            let unsure = uniforms.iter().find(|(uniform, _)| uniform.usage.may_have_data);
            placer.doubt = placer.doubt.take().or_else(|| unsure?.0.usage.obstacle().cloned());
        }
        if uniforms.iter().any(|(_, start)| Class::ALL.iter().any(|&class| start.get(class).is_some())) {
            if let Some((first, buffer)) = buffer {
                placer.list(&[first], buffer.leaves(ENTRY_BUFFER, Start::default()), None);
            }
            return uniforms.iter().for_each(|&(one, start)| placer.place(&[one], &one.name, &one.usage, start));
        }
        let owners: Vec<_> = with_data.into_iter().chain(uniforms.iter().map(|&(uniform, _)| uniform)).collect();
        let buffer = buffer.map(|(_, buffer)| (ENTRY_BUFFER.into(), Arc::new(buffer)));
        let fields = uniforms.iter().map(|(uniform, _)| (uniform.name.clone(), uniform.usage.clone()));
        placer.place(&owners, "", &Usage::parameters(buffer.into_iter().chain(fields).collect()), Start::default());
    }
}

struct Placed {
    def: Def,
    entry_point: Option<Def>,
    leaf: Leaf,
    obstacle: Option<SmolStr>,
}

#[derive(Default)]
struct Placer {
    allocator: Allocator,
    /// Once it is set, nothing more gets a place that it does not state.
    doubt: Option<SmolStr>,
    /// Empty unless resources are counted for shifting.
    shifts: Flags,
    placed: Vec<Placed>,
    overlaps: Vec<Overlap>,
}

impl Placer {
    fn claim(&mut self, later: usize, claims: &Option<Vec<Claim>>) -> Start {
        let mut start = Start::default();
        for claim in claims.iter().flatten() {
            if start.get(claim.class).is_some() {
                continue;
            }
            // A block's own set is kept for it, but not those of the blocks inside it.
            let count = if claim.class == Class::Set { 1 } else { claim.count };
            if let Some(earlier) = self.allocator.claim(claim.class, claim.place, count, later) {
                self.overlaps.push(Overlap { later, earlier, claim: claim.clone(), free: None });
            }
            if claim.count > 0 {
                start.state(claim.class, claim.place);
            }
        }
        start
    }

    fn place(&mut self, owners: &[&Parameter], name: &str, usage: &Usage, mut start: Start) {
        let too_large = || (usage.fault == Some(Fault::Overflow)).then(|| "an array with too many elements".into());
        self.doubt = self.doubt.take().or_else(|| usage.obstacle().cloned()).or_else(too_large);
        if self.doubt.is_none() {
            self.allocator.complete(usage, &mut start);
        }
        let mut leaves = usage.leaves(name, start);
        leaves.iter_mut().for_each(|leaf| shift(leaf, &start, &self.shifts));
        self.list(owners, leaves, self.doubt.clone());
    }

    /// A leaf belongs to the owner that its path starts with, or else to the first.
    fn list(&mut self, owners: &[&Parameter], leaves: Vec<Leaf>, obstacle: Option<SmolStr>) {
        let mut rest = owners;
        for leaf in leaves {
            let root = leaf.path.split('.').next();
            rest = &rest[rest.iter().position(|owner| root == Some(&owner.name)).unwrap_or(0)..];
            let (def, entry_point) = (rest[0].def, rest[0].entry.map(|entry| entry.def));
            self.placed.push(Placed { def, entry_point, leaf, obstacle: obstacle.clone() });
        }
    }

    fn finish(mut self, lowering: &Lowering<'_>) -> Placement {
        for Overlap { claim, free, .. } in &mut self.overlaps {
            *free = self.allocator.first_free(claim.class, claim.place.set, claim.count.max(1));
        }
        if lowering.target == Target::Metal {
            // It has no spaces: a register's is dropped, and an unbounded array has nowhere to go.
            for Placed { leaf, .. } in &mut self.placed {
                let place = leaf.place.filter(|_| leaf.is_explicit || leaf.length != Length::Unbounded);
                leaf.place = place.map(|place| Place { set: 0, ..place });
            }
        }
        if lowering.counts_shifted {
            // Whatever they were counted as, all are bindings in the end, and may collide.
            self.placed
                .iter_mut()
                .for_each(|placed| placed.leaf.class = placed.leaf.class.and(Some(Class::Descriptor)));
        }
        let collides = collisions(self.placed.iter().map(|placed| &placed.leaf));
        let rows = self.placed.into_iter().zip(collides);
        let rows = rows.map(|(placed, collides)| (placed.def, Binding { collides, ..lowering.row(placed) })).collect();
        Placement { rows, overlaps: self.overlaps, excess: None }
    }
}

/// No shift reaches into a block's own set.
fn shift(leaf: &mut Leaf, start: &Start, shifts: &Flags) {
    if let (Some(class), Some(place)) = (leaf.class, &mut leaf.place)
        && start.get(class).is_some_and(|first| first.set == place.set)
    {
        place.index += flags::shift(shifts, class, place.set).unwrap_or(0);
    }
}

impl Lowering<'_> {
    fn basis_of(&self, def: Def, leaf: &Leaf) -> Basis {
        let is_movable =
            self.target == Target::Spirv && leaf.place.is_some() && vulkan_binding(self.model, def).is_none();
        let has_shift = flags::has_shift(&self.compilation.flags);
        if !(is_movable || has_shift && self.target == Target::Spirv) {
            return Basis::default();
        }
        let deciding: Vec<_> = SHIFTS.iter().map(|(name, _)| *name).chain([BIND_GLOBALS]).collect();
        // Few of those who write no register pass a shift.
        let classes = registers(self.model, def).filter_map(|register| register.class());
        let shifts = classes.filter_map(|class| SHIFTS.into_iter().find(|(_, shifted)| *shifted == class));
        self.compilation.basis(&deciding, || shifts.map(|(name, _)| name).collect())
    }

    fn row(&self, Placed { def, entry_point, leaf, obstacle }: Placed) -> Binding {
        let place = leaf.place;
        let note = match (&leaf.length, obstacle) {
            _ if self.is_on_cpu() => Some(format!("the `{}` target passes it as plain data", self.target.name())),
            _ if leaf.class.is_none() && leaf.kind != "unknown" => Some("it takes no binding".into()),
            (Length::Unknown(obstacle), _) if place.is_some() => Some(format!("its count depends on {obstacle}")),
            _ if place.is_some() => None,
            (_, Some(obstacle)) => Some(format!("its place depends on {obstacle}")),
            _ => Some("slangc finds no place for it".into()),
        };
        Binding {
            basis: self.basis_of(def, &leaf),
            name: leaf.path,
            entry_point: entry_point.map(|def| self.model.name(def).to_string()),
            set: place.map(|place| place.set),
            binding: place.map(|place| place.index),
            count: if let Length::Fixed(count) = leaf.length { Some(count) } else { None },
            kind: leaf.kind,
            register: leaf.class.and_then(Class::register).filter(|_| self.target == Target::Hlsl),
            is_explicit: leaf.is_explicit,
            collides: false,
            note,
        }
    }
}
