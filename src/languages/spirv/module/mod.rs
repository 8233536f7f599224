//! A module as the rules see it, whether it came from text or from a binary.

mod builder;
mod definitions;
mod globals;
mod instruction;
mod number;
mod part;
mod pattern;
pub mod types;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

pub use builder::{Builder, Untyped};
pub use globals::{Applied, EntryPoint, Globals};
pub use instruction::{Instruction, Place};
pub use number::NumberType;
pub use part::{LOCAL, Part, Record, Slot, decode_string};
pub use pattern::{Pattern, SPEC_CONSTANT_OPS};

use super::grammar::{AddressingModel, Capability, Environment, ExtendedSet, Extension, MemoryModel, Op, Version};
use globals::Annotation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub word: u32,
    /// The body that numbered it, or 0.
    pub part: u32,
}

impl Id {
    pub const NONE: Self = Self { word: 0, part: 0 };
}

/// A view of the globals and of some of the bodies: none to check the globals, one to check a function, and all for
/// the few rules that follow values across calls. Every `OpFunction` is among the globals, so it is always in view.
pub struct Module<'m> {
    pub shared: &'m Globals,
    /// In order.
    bodies: &'m [&'m Part],
    /// With several bodies in view, the one that defines each id that the globals can name.
    owners: OnceCell<FxHashMap<u32, usize>>,
    /// An id that one body uses and another defines, each under a number of its own.
    alias: Option<(Id, Place)>,
}

impl<'m> Module<'m> {
    pub fn new(shared: &'m Globals, bodies: &'m [&'m Part]) -> Self {
        Self { shared, bodies, owners: OnceCell::new(), alias: None }
    }

    /// The same view, in which `id` means the instruction at `definition`.
    pub fn with_alias(&self, id: Id, definition: Place) -> Self {
        Self { alias: Some((id, definition)), ..Self::new(self.shared, self.bodies) }
    }

    fn owner(&self, word: u32) -> Option<&'m Part> {
        let index = || {
            let bodies = self.bodies.iter().enumerate().rev();
            bodies.flat_map(|(index, body)| body.definitions.shared_words().map(move |word| (word, index))).collect()
        };
        Some(self.bodies[*self.owners.get_or_init(index).get(&word)?])
    }

    pub fn environment(&self) -> Environment {
        self.shared.environment
    }

    pub fn is_vulkan(&self) -> bool {
        self.environment().is_vulkan()
    }

    pub fn version(&self) -> Version {
        self.shared.version
    }

    /// Whether the capability is declared or implied.
    pub fn has(&self, capability: Capability) -> bool {
        self.shared.index.capabilities.contains(&capability)
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub fn has_extension(&self, extension: Extension) -> bool {
        self.shared.index.extensions.contains(&extension)
    }

    pub fn addressing_model(&self) -> Option<AddressingModel> {
        self.shared.index.models.map(|models| models.0)
    }

    pub fn memory_model(&self) -> Option<MemoryModel> {
        self.shared.index.models.map(|models| models.1)
    }

    /// The operand of `OpSamplerImageAddressingModeNV`.
    pub fn sampler_image_width(&self) -> Option<u32> {
        self.shared.index.sampler_image_width
    }

    /// Whether a type of integer or float has fewer than 32 bits. Every encoding but IEEE 754's has.
    pub fn has_narrow_numbers(&self) -> bool {
        self.shared.index.has_narrow_numbers
    }

    pub fn has_sampled_images(&self) -> bool {
        self.shared.index.has_sampled_images
    }

    pub fn extended_set(&self, import: Id) -> Option<ExtendedSet> {
        self.shared.part.imports.get(&import.word).copied()
    }

    pub fn is_forward_pointer(&self, id: Id) -> bool {
        self.shared.index.forward_pointers.contains_key(&id)
    }

    /// The `OpTypeForwardPointer` that announces an id.
    pub fn forward_pointer(&'m self, id: Id) -> Option<Instruction<'m>> {
        self.shared.index.forward_pointers.get(&id).map(|&index| self.global(index))
    }

    pub fn entry_points(&self) -> &'m [EntryPoint] {
        &self.shared.index.entry_points
    }

    /// The `OpExecutionMode`s and `OpExecutionModeId`s of a function.
    pub fn modes(&'m self, function: Id) -> impl Iterator<Item = Instruction<'m>> + Clone {
        self.shared.index.modes.get(&function).into_iter().flatten().map(|&index| self.global(index))
    }

    /// The definition of an id, if it is in view and no error was found in it.
    pub fn def(&'m self, id: Id) -> Option<Instruction<'m>> {
        self.declaration(id).filter(|definition| !definition.is_faulty())
    }

    /// The definition of an id, even if it is faulty.
    #[inline]
    pub fn declaration(&'m self, id: Id) -> Option<Instruction<'m>> {
        let find = |part: &'m Part| Some(Instruction { module: self, part, index: part.definitions.get(id.word)? });
        if id.part != 0 {
            return find(self.part(id.part)?).or_else(|| self.at(self.alias.filter(|alias| alias.0 == id)?.1));
        }
        find(&self.shared.part).or_else(|| match self.bodies {
            [only] => find(only),
            _ => find(self.owner(id.word)?),
        })
    }

    pub fn part(&self, number: u32) -> Option<&'m Part> {
        match number {
            0 => Some(&self.shared.part),
            _ => self.bodies.binary_search_by_key(&number, |body| body.number).ok().map(|index| self.bodies[index]),
        }
    }

    fn body_of(&self, header: u32) -> Option<&'m Part> {
        self.bodies.binary_search_by_key(&header, |body| body.header).ok().map(|index| self.bodies[index])
    }

    pub fn at(&'m self, place: Place) -> Option<Instruction<'m>> {
        let part = self.part(place.part).filter(|part| (place.index as usize) < part.records.len())?;
        Some(Instruction { module: self, part, index: place.index })
    }

    pub fn global(&'m self, index: u32) -> Instruction<'m> {
        Instruction { module: self, part: &self.shared.part, index }
    }

    fn instructions_in(&'m self, part: &'m Part) -> impl DoubleEndedIterator<Item = Instruction<'m>> + Clone {
        (0..part.records.len() as u32).map(move |index| Instruction { module: self, part, index })
    }

    /// Everything outside the bodies of functions, in order: graphs and each `OpFunction` too.
    pub fn globals(&'m self) -> impl DoubleEndedIterator<Item = Instruction<'m>> + Clone {
        self.instructions_in(&self.shared.part)
    }

    /// The `OpFunction` of each body in view.
    pub fn functions(&'m self) -> impl Iterator<Item = Instruction<'m>> + Clone {
        self.bodies.iter().map(|body| self.global(body.header))
    }

    /// Everything in view, in order.
    pub fn instructions(&'m self) -> impl Iterator<Item = Instruction<'m>> {
        self.globals().flat_map(|global| {
            let body = (global.op() == Op::Function).then(|| global.body());
            std::iter::once(global).chain(body.into_iter().flatten())
        })
    }

    fn annotations(&self, id: Id) -> &'m [Annotation] {
        self.shared.index.decorations.get(&id).map_or(&[], Vec::as_slice)
    }

    fn applied(&'m self, annotations: &'m [Annotation]) -> impl Iterator<Item = Applied<'m>> + Clone {
        let apply =
            |it: &Annotation| Applied { decoration: it.decoration, member: it.member, source: self.global(it.source) };
        annotations.iter().map(apply)
    }

    /// The decorations of an id, then those of its members.
    pub fn decorations(&'m self, id: Id) -> impl Iterator<Item = Applied<'m>> + Clone {
        self.applied(self.annotations(id))
    }

    pub fn member_decorations(&'m self, id: Id, member: u32) -> impl Iterator<Item = Applied<'m>> + Clone {
        let all = self.annotations(id);
        let rest = &all[all.partition_point(|it| it.member < Some(member))..];
        self.applied(&rest[..rest.partition_point(|it| it.member == Some(member))])
    }

    /// What `OpName` calls an id, or `OpMemberName` one of its members.
    pub fn debug_name(&'m self, id: Id, member: Option<u32>) -> Option<String> {
        let naming = self.global(*self.shared.index.names.get(&(id, member))?);
        Some(naming.string(naming.operand_count() - 1)).filter(|name| !name.is_empty())
    }

    /// What stands after the `%` in text.
    pub fn written_name(&self, id: Id) -> Option<&'m smol_str::SmolStr> {
        self.part(id.part)?.names.get(((id.word & !LOCAL) as usize).checked_sub(1)?)
    }

    /// An id as its author wrote it. In a binary, its `OpName` or its number.
    pub fn name(&'m self, id: Id) -> String {
        match (self.written_name(id), self.debug_name(id, None)) {
            (Some(name), _) => format!("%{name}"),
            (None, Some(name)) => format!("%{}_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"), id.word),
            (None, None) => format!("%{}", id.word),
        }
    }
}
