//! What the SPIR-V grammar says: opcodes, kinds of operand, enumerants, and what each of them needs.
//!
//! Every enumeration (`Op`, `StorageClass`, `Glsl`, `Extension`, ...) is a number with named constants, so it holds
//! unknown values too, works in `match`, and prints as its name.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

macro_rules! enumeration {
    ($name:ident) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);
        impl Enumerant for $name {
            const KIND: Kind = Kind::$name;
            fn from_word(word: u32) -> Self {
                Self(word)
            }
            fn word(self) -> u32 {
                self.0
            }
        }
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&Self::KIND.spell(self.word()))
            }
        }
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

mod environment;
mod extended;
#[rustfmt::skip]
mod generated;

pub use environment::{Api, Environment, Version};
pub use extended::ExtendedSet;
pub use generated::*;

/// A value of one of the grammar's enumerations.
pub trait Enumerant: Copy {
    const KIND: Kind;

    fn from_word(word: u32) -> Self;

    fn word(self) -> u32;

    fn entry(self) -> Option<&'static Entry> {
        Self::KIND.entry(self.word())
    }

    /// For a mask: whether any bit of `bits` is set.
    fn has(self, bits: Self) -> bool {
        self.word() & bits.word() != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Id,
    Literal,
    ValueEnum,
    BitEnum,
    Pair(Kind, Kind),
    Instructions,
}

struct KindInfo {
    name: &'static str,
    category: Category,
    /// Sorted by value.
    entries: &'static [Entry],
}

/// The instructions that are no extension's, by opcode. They are asked for far more often than all else.
static CORE_OPCODES: [Option<&Entry>; 512] = {
    let (mut table, mut entries) = ([None; 512], KINDS[Kind::Op as usize].entries);
    while let [entry, later @ ..] = entries {
        if (entry.value as usize) < table.len() {
            table[entry.value as usize] = Some(entry);
        }
        entries = later;
    }
    table
};

impl Kind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].name
    }

    pub fn category(self) -> Category {
        KINDS[self as usize].category
    }

    pub fn entries(self) -> &'static [Entry] {
        KINDS[self as usize].entries
    }

    #[inline]
    pub fn entry(self, value: u32) -> Option<&'static Entry> {
        match CORE_OPCODES.get(value as usize) {
            Some(&entry) if self == Kind::Op => entry,
            _ => self.search(value),
        }
    }

    fn search(self, value: u32) -> Option<&'static Entry> {
        let entries = self.entries();
        // Low values have few gaps, so they lie at their own index or a little before it.
        let entries = &entries[..entries.len().min((value as usize).saturating_add(1))];
        match entries.last() {
            Some(last) if last.value == value => Some(last),
            _ => entries.binary_search_by_key(&value, |entry| entry.value).ok().map(|index| &entries[index]),
        }
    }

    /// The entry with this name or alias.
    pub fn named(self, name: &str) -> Option<&'static Entry> {
        type Names = FxHashMap<&'static str, &'static Entry>;
        static NAMES: [OnceLock<Names>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];
        let index = || self.entries().iter().flat_map(|entry| entry.names().map(move |name| (name, entry))).collect();
        NAMES[self as usize].get_or_init(index).get(name).copied()
    }

    /// The entries that make up a value: one for each bit of a mask, lowest first. `None` stands for an unknown one.
    pub fn entries_in(self, value: u32) -> impl Iterator<Item = Option<&'static Entry>> {
        let is_mask = self.category() == Category::BitEnum;
        let mut rest = Some(value);
        std::iter::from_fn(move || {
            let bits = rest?;
            let part = if is_mask { bits & bits.wrapping_neg() } else { bits };
            rest = Some(bits ^ part).filter(|&rest| rest != 0);
            Some(self.entry(part))
        })
    }

    /// A value as assembly writes it, or its number if it has no name.
    pub fn spell(self, value: u32) -> String {
        let names: Option<Vec<&str>> = self.entries_in(value).map(|entry| Some(entry?.name)).collect();
        names.map_or_else(|| value.to_string(), |names| names.join("|"))
    }

    /// Whether an operand of this kind names an id that is defined elsewhere.
    pub fn is_reference(self) -> bool {
        matches!(self, Kind::IdRef | Kind::IdResultType | Kind::IdScope | Kind::IdMemorySemantics)
    }
}

/// An instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub value: u32,
    /// An instruction's operands, or those that follow an enumerant.
    pub operands: &'static [Operand],
    /// Any one of them enables this. For a capability, those that it implies.
    pub capabilities: &'static [Capability],
    /// Any one of them enables this before `since`.
    pub extensions: &'static [Extension],
    pub since: Version,
    pub until: Version,
    pub class: Class,
}

const fn entry(name: &'static str, value: u32) -> Entry {
    Entry {
        name,
        aliases: &[],
        value,
        operands: &[],
        capabilities: &[],
        extensions: &[],
        since: Version::V1_0,
        until: Version::NONE,
        class: Class::Miscellaneous,
    }
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn has_result(&self) -> bool {
        self.operands.iter().take(2).any(|operand| operand.kind == Kind::IdResult)
    }

    pub fn has_result_type(&self) -> bool {
        self.operands.first().is_some_and(|operand| operand.kind == Kind::IdResultType)
    }

    const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn operands(self, operands: &'static [Operand]) -> Self {
        Self { operands, ..self }
    }

    const fn capabilities(self, capabilities: &'static [Capability]) -> Self {
        Self { capabilities, ..self }
    }

    const fn extensions(self, extensions: &'static [Extension]) -> Self {
        Self { extensions, ..self }
    }

    const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    const fn until(self, until: Version) -> Self {
        Self { until, ..self }
    }

    const fn class(self, class: Class) -> Self {
        Self { class, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Repeated,
}

/// A place for an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub kind: Kind,
    pub quantifier: Quantifier,
    name: &'static str,
}

pub const fn one(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::One, name }
}

const fn optional(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::Optional, name }
}

pub const fn repeated(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::Repeated, name }
}

impl Operand {
    /// The specification's name for it, else that of its kind.
    pub fn name(&self) -> &'static str {
        match (self.name, self.kind) {
            ("", Kind::IdResultType) => "Result Type",
            ("", Kind::IdResult) => "Result",
            ("", kind) => kind.name(),
            (name, _) => name,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.quantifier {
            Quantifier::One => f.write_str(self.name()),
            Quantifier::Optional => write!(f, "[{}]", self.name()),
            Quantifier::Repeated => write!(f, "[{}...]", self.name()),
        }
    }
}

impl Op {
    /// Whether it declares a type. `OpTypeForwardPointer` does not.
    pub fn is_type(self) -> bool {
        let declares = |entry: &Entry| entry.name.starts_with("OpType") && entry.has_result();
        self.entry().is_some_and(declares)
    }

    pub fn is_constant(self) -> bool {
        self.is_spec_constant()
            || matches!(
                self,
                Op::ConstantTrue
                    | Op::ConstantFalse
                    | Op::Constant
                    | Op::ConstantComposite
                    | Op::ConstantCompositeReplicateEXT
                    | Op::ConstantSampler
                    | Op::ConstantNull
                    | Op::ConstantFunctionPointerINTEL
                    | Op::ConstantStringAMDX
                    | Op::GraphConstantARM
                    | Op::AsmTargetINTEL
                    | Op::AsmINTEL
                    | Op::ConstantSizeOfEXT
                    | Op::ConstantDataKHR
            )
    }

    pub fn is_spec_constant(self) -> bool {
        matches!(
            self,
            Op::SpecConstantTrue
                | Op::SpecConstantFalse
                | Op::SpecConstant
                | Op::SpecConstantComposite
                | Op::SpecConstantCompositeReplicateEXT
                | Op::SpecConstantOp
                | Op::SpecConstantStringAMDX
                | Op::SpecConstantArchitectureINTEL
                | Op::SpecConstantTargetINTEL
                | Op::SpecConstantCapabilitiesINTEL
                | Op::SpecConstantDataKHR
        )
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Op::Variable | Op::UntypedVariableKHR)
    }

    pub fn is_access_chain(self) -> bool {
        self.is_untyped_access_chain()
            || matches!(
                self,
                Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain
            )
    }

    pub fn is_untyped_access_chain(self) -> bool {
        matches!(
            self,
            Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
        )
    }

    pub fn is_extended(self) -> bool {
        matches!(self, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
    }

    pub fn is_branch(self) -> bool {
        matches!(self, Op::Branch | Op::BranchConditional | Op::Switch)
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self.is_branch()
            || matches!(
                self,
                Op::Return
                    | Op::ReturnValue
                    | Op::Kill
                    | Op::Unreachable
                    | Op::TerminateInvocation
                    | Op::TerminateRayKHR
                    | Op::IgnoreIntersectionKHR
                    | Op::EmitMeshTasksEXT
                    | Op::AbortKHR
            )
    }

    /// Whether it applies decorations.
    pub fn is_decoration(self) -> bool {
        matches!(
            self,
            Op::Decorate
                | Op::DecorateId
                | Op::DecorateString
                | Op::MemberDecorate
                | Op::MemberDecorateIdEXT
                | Op::MemberDecorateString
                | Op::GroupDecorate
                | Op::GroupMemberDecorate
        )
    }

    /// Whether it only gives names and source positions.
    pub fn is_debug(self) -> bool {
        self.entry().is_some_and(|entry| entry.class == Class::Debug)
    }
}
