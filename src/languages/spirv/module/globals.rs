//! What lies outside the bodies of functions, with indexes over it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Id, Instruction, Module, Part};
use crate::languages::spirv::grammar::{
    AddressingModel, Capability, Decoration, Enumerant, Environment, ExecutionMode, ExecutionModel, Extension, Kind,
    MemoryModel, Op, Version,
};

/// A mode comes at most once for each type of float. Repeats past this would only slow every look-up.
const MAX_MODES_OF_A_KIND: usize = 16;

#[derive(Debug)]
pub struct Globals {
    pub part: Part,
    pub environment: Environment,
    pub version: Version,
    pub(super) index: Index,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    pub capabilities: FxHashSet<Capability>,
    pub extensions: FxHashSet<Extension>,
    pub models: Option<(AddressingModel, MemoryModel)>,
    pub sampler_image_width: Option<u32>,
    pub has_narrow_numbers: bool,
    pub has_sampled_images: bool,
    pub entry_points: Vec<EntryPoint>,
    /// The instructions that set modes, by function.
    pub modes: FxHashMap<Id, Vec<u32>>,
    /// Sorted by member, the target's own first.
    pub decorations: FxHashMap<Id, Vec<Annotation>>,
    /// The `OpName` of an id, and the `OpMemberName`s of its members.
    pub names: FxHashMap<(Id, Option<u32>), u32>,
    /// The first `OpTypeForwardPointer` of each id.
    pub forward_pointers: FxHashMap<Id, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The index of the `OpEntryPoint` among the globals.
    pub index: u32,
    pub model: ExecutionModel,
    pub function: Id,
    pub name: String,
    pub interface: Vec<Id>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Annotation {
    pub decoration: Decoration,
    pub member: Option<u32>,
    pub source: u32,
}

/// A decoration on an id or on a member, given directly or through a group.
#[derive(Clone, Copy)]
pub struct Applied<'m> {
    pub decoration: Decoration,
    pub member: Option<u32>,
    /// The `OpDecorate`, or its like.
    pub source: Instruction<'m>,
}

impl Applied<'_> {
    /// The operand of `source` that holds the decoration's first parameter.
    pub fn first_parameter(self) -> usize {
        if self.source.kind(1) == Some(Kind::Decoration) { 2 } else { 3 }
    }

    /// The first parameter.
    pub fn value(self) -> u32 {
        self.source.word(self.first_parameter())
    }

    /// The first parameter, where that is an id.
    pub fn id(self) -> Id {
        self.source.id(self.first_parameter())
    }
}

impl Globals {
    pub fn new(part: Part, environment: Environment, version: Version) -> Self {
        let mut globals = Self { part, environment, version, index: Index::default() };
        globals.index = Index::of(&Module::new(&globals, &[]));
        globals
    }
}

impl Index {
    fn of(module: &Module<'_>) -> Self {
        let mut index = Self::default();
        for instruction in module.globals().filter(|instruction| !instruction.is_malformed()) {
            index.add(instruction);
        }
        for annotations in index.decorations.values_mut() {
            annotations.sort_by_key(|annotation| annotation.member);
        }
        index
    }

    fn add(&mut self, instruction: Instruction<'_>) {
        let at = instruction.place().index;
        let last = instruction.operand_count().saturating_sub(1);
        match instruction.op() {
            Op::Capability | Op::ConditionalCapabilityINTEL => self.declare(instruction.get(last)),
            Op::Extension | Op::ConditionalExtensionINTEL => {
                self.extensions.extend(Kind::Extension.named(&instruction.string(last)).map(|it| Extension(it.value)));
            }
            Op::MemoryModel => _ = self.models.get_or_insert((instruction.get(0), instruction.get(1))),
            Op::SamplerImageAddressingModeNV => self.sampler_image_width = Some(instruction.word(0)),
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => {
                let first = usize::from(instruction.op() != Op::EntryPoint);
                self.entry_points.push(EntryPoint {
                    index: at,
                    model: instruction.get(first),
                    function: instruction.id(first + 1),
                    name: instruction.string(first + 2),
                    interface: (first + 3..=last).map(|operand| instruction.id(operand)).collect(),
                });
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                let modes = self.modes.entry(instruction.id(0)).or_default();
                let is_alike = |other: &&u32| instruction.module.global(**other).word(1) == instruction.word(1);
                if modes.iter().filter(is_alike).count() < MAX_MODES_OF_A_KIND {
                    modes.push(at);
                }
            }
            Op::Name => _ = self.names.entry((instruction.id(0), None)).or_insert(at),
            Op::MemberName => _ = self.names.entry((instruction.id(0), Some(instruction.word(1)))).or_insert(at),
            Op::TypeForwardPointer => _ = self.forward_pointers.entry(instruction.id(0)).or_insert(at),
            Op::TypeInt | Op::TypeFloat => self.has_narrow_numbers |= instruction.word(1) < u32::BITS,
            Op::TypeSampledImage => self.has_sampled_images = true,
            op if op.is_decoration() => self.decorate(instruction),
            _ => {}
        }
    }

    fn declare(&mut self, capability: Capability) {
        if self.capabilities.insert(capability) {
            for &implied in capability.entry().map_or(&[][..], |entry| entry.capabilities) {
                self.declare(implied);
            }
        }
    }

    fn decorate(&mut self, instruction: Instruction<'_>) {
        let source = instruction.place().index;
        let (decoration, member) = match instruction.op() {
            Op::GroupDecorate | Op::GroupMemberDecorate => return self.apply_group(instruction),
            Op::Decorate | Op::DecorateId | Op::DecorateString => (instruction.get(1), None),
            _ => (instruction.get(2), Some(instruction.word(1))),
        };
        let needs_string = matches!(instruction.op(), Op::DecorateString | Op::MemberDecorateString);
        if needs_string && instruction.kind(if member.is_some() { 3 } else { 2 }) != Some(Kind::LiteralString) {
            return;
        }
        self.decorations.entry(instruction.id(0)).or_default().push(Annotation { decoration, member, source });
    }

    fn apply_group(&mut self, instruction: Instruction<'_>) {
        let is_group =
            instruction.module.declaration(instruction.id(0)).is_some_and(|it| it.op() == Op::DecorationGroup);
        let Some(group) = self.decorations.get_mut(&instruction.id(0)).filter(|_| is_group) else { return };
        // Two of a kind show every error that more would, and bound the work for each target.
        let mut counts = FxHashMap::<Decoration, u32>::default();
        group.retain(|it| *counts.entry(it.decoration).and_modify(|count| *count += 1).or_default() < 2);
        let group = group.clone();
        let on_members = instruction.op() == Op::GroupMemberDecorate;
        for operand in (1..instruction.operand_count()).step_by(1 + usize::from(on_members)) {
            let member = on_members.then(|| instruction.word(operand + 1));
            let applied = group.iter().map(|&annotation| Annotation { member, ..annotation });
            self.decorations.entry(instruction.id(operand)).or_default().extend(applied);
        }
    }
}

impl EntryPoint {
    /// The instruction that sets this mode.
    pub fn mode<'m>(&self, module: &'m Module<'m>, mode: ExecutionMode) -> Option<Instruction<'m>> {
        module.modes(self.function).find(|instruction| instruction.get::<ExecutionMode>(1) == mode)
    }
}
