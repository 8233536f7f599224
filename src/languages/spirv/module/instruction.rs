//! A handle on one instruction.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use super::part::{LOCAL, Part, Record, Slot, decode_string};
use super::{Applied, Id, Module, NumberType};
use crate::languages::spirv::grammar::{Decoration, Entry, Enumerant, ExtendedSet, Kind, Op};

/// Operands count from 0 and include the result type and the result id. Each id of a pair, each parameter of an
/// enumerant and each operand of an extended instruction counts as one. Reading past the last gives 0 or `None`.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub module: &'m Module<'m>,
    pub(super) part: &'m Part,
    pub(super) index: u32,
}

/// Where an instruction lies, without a borrow of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub part: u32,
    pub index: u32,
}

impl<'m> Instruction<'m> {
    fn record(self) -> &'m Record {
        &self.part.records[self.index as usize]
    }

    fn slots(self) -> &'m [Slot] {
        self.part.slots_of(self.record())
    }

    fn id_from(self, word: u32) -> Id {
        Id { word, part: if word & LOCAL == 0 { 0 } else { self.part.number } }
    }

    pub fn op(self) -> Op {
        self.record().op
    }

    pub fn place(self) -> Place {
        Place { part: self.part.number, index: self.index }
    }

    /// The result id, or `Id::NONE`.
    pub fn result(self) -> Id {
        self.id_from(self.record().result)
    }

    /// The id of the result type, or `Id::NONE`.
    pub fn type_id(self) -> Id {
        self.id_from(self.record().result_type)
    }

    /// The declaration of the result type.
    pub fn ty(self) -> Option<Self> {
        Some(self.type_id()).filter(|&id| id != Id::NONE).and_then(|id| self.module.def(id))
    }

    pub fn operand_count(self) -> usize {
        self.slots().len()
    }

    pub fn kind(self, operand: usize) -> Option<Kind> {
        self.slots().get(operand).map(|slot| slot.kind)
    }

    /// All the words after the one that holds the opcode.
    pub fn all_words(self) -> &'m [u32] {
        self.part.words_of(self.record())
    }

    pub fn words(self, operand: usize) -> &'m [u32] {
        self.slots().get(operand).map_or(&[], |slot| &self.all_words()[slot.start as usize..][..slot.words as usize])
    }

    /// An operand's first word.
    #[inline]
    pub fn word(self, operand: usize) -> u32 {
        let word = |slot: &Slot| self.part.words[self.record().words.start as usize + usize::from(slot.start)];
        self.slots().get(operand).filter(|slot| slot.words > 0).map_or(0, word)
    }

    /// A literal of one or two words, not sign-extended.
    pub fn number(self, operand: usize) -> u64 {
        self.words(operand).iter().take(2).rev().fold(0, |number, &word| number << 32 | u64::from(word))
    }

    /// The type of the literals in an `OpConstant`, an `OpSpecConstant` or an `OpSwitch`.
    pub fn literal_type(self) -> Option<NumberType> {
        let typed = if self.op() == Op::Switch { self.module.declaration(self.id(0))? } else { self };
        let ty = self.module.declaration(typed.type_id())?;
        NumberType::declared_by(ty.op(), ty.all_words())
    }

    pub fn range(self) -> rowan::TextRange {
        self.record().range
    }

    /// That of the whole instruction, if there is no such operand.
    pub fn operand_range(self, operand: usize) -> rowan::TextRange {
        self.slots().get(operand).map_or(self.range(), |slot| slot.range)
    }

    pub fn get<E: Enumerant>(self, operand: usize) -> E {
        E::from_word(self.word(operand))
    }

    pub fn string(self, operand: usize) -> String {
        decode_string(self.words(operand))
    }

    pub fn id(self, operand: usize) -> Id {
        self.id_from(self.word(operand))
    }

    /// The definition of the id in an operand.
    pub fn def(self, operand: usize) -> Option<Self> {
        self.module.def(self.id(operand))
    }

    /// Each operand that uses an id, the result type included.
    pub fn references(self) -> impl Iterator<Item = (usize, Id)> + 'm {
        let words = self.all_words();
        let slots = self.slots().iter().enumerate().filter(|(_, slot)| slot.kind.is_reference());
        slots.map(move |(operand, slot)| (operand, self.id_from(words[slot.start as usize])))
    }

    /// The specification's name for an operand, such as "Float Value".
    pub fn operand_name(self, operand: usize) -> &'static str {
        let (entry, position) = match self.extended_entry() {
            Some(entry) if operand >= 4 => (Some(entry), operand - 4),
            _ => (self.op().entry(), operand),
        };
        let places = entry.map_or(&[][..], |entry| entry.operands);
        places.get(position).or(places.last()).map_or("operand", |place| place.name())
    }

    /// The set of an `OpExtInst`.
    pub fn extended_set(self) -> Option<ExtendedSet> {
        self.op().is_extended().then(|| self.module.extended_set(self.id(2)))?
    }

    /// Which instruction of the set `E` this is, as in `extended::<Glsl>()`.
    pub fn extended<E: Enumerant>(self) -> Option<E> {
        (self.extended_set()?.instructions == Some(E::KIND)).then(|| self.get(3))
    }

    pub fn extended_entry(self) -> Option<&'static Entry> {
        self.extended_set()?.instructions?.entry(self.word(3))
    }

    pub fn is_non_semantic(self) -> bool {
        self.extended_set().is_some_and(|set| set.is_non_semantic)
    }

    pub fn is_debug_info(self) -> bool {
        self.extended_set().is_some_and(ExtendedSet::is_debug_info)
    }

    /// The `OpFunction` whose body holds this.
    pub fn function(self) -> Option<Self> {
        (self.part.number != 0).then(|| self.module.global(self.part.header))
    }

    /// What follows an `OpFunction`, up to and with its `OpFunctionEnd`. Empty if that body is not in view.
    pub fn body(self) -> impl DoubleEndedIterator<Item = Self> + Clone + 'm {
        let part = self.module.body_of(self.index).filter(|_| self.part.number == 0);
        part.into_iter().flat_map(move |part| self.module.instructions_in(part))
    }

    /// The `OpLabel` of the block that holds this. It searches backwards, so keep it out of loops.
    pub fn block(self) -> Option<Self> {
        (0..=self.index).rev().map(|index| Self { index, ..self }).find(|earlier| earlier.op() == Op::Label)
    }

    /// The instruction before this one in the same body, or among the globals.
    pub fn previous(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }

    /// The instruction after this one in the same body, or among the globals.
    pub fn following(self) -> Option<Self> {
        (self.index as usize + 1 < self.part.records.len()).then_some(Self { index: self.index + 1, ..self })
    }

    pub fn comes_before(self, other: Self) -> bool {
        let key = |it: Self| if it.part.number == 0 { (it.index, 0) } else { (it.part.header, it.index + 1) };
        key(self) < key(other)
    }

    /// The decorations of the result and of its members.
    pub fn decorations(self) -> impl Iterator<Item = Applied<'m>> + Clone + 'm {
        self.module.decorations(self.result())
    }

    /// A decoration of the result itself.
    pub fn decoration(self, decoration: Decoration) -> Option<Applied<'m>> {
        self.decorations().find(|applied| applied.decoration == decoration && applied.member.is_none())
    }

    /// Whether the result, or one of its members, has the decoration.
    pub fn has_decoration(self, decoration: Decoration) -> bool {
        self.decorations().any(|applied| applied.decoration == decoration)
    }

    /// Where the type rules remember what a type is made of.
    pub fn makeup(self) -> &'m AtomicU32 {
        &self.record().makeup
    }

    /// Whether nothing earlier in its own part has the same result.
    pub fn is_first_definition(self) -> bool {
        self.part.definitions.get(self.record().result).is_none_or(|first| first == self.index)
    }

    pub fn is_malformed(self) -> bool {
        self.record().is_malformed
    }

    pub fn is_faulty(self) -> bool {
        self.record().is_faulty()
    }

    /// Hides the result from `Module::def`, so that one mistake gives one error.
    pub fn mark_faulty(self) {
        self.record().faulty.store(true, Ordering::Relaxed);
    }
}

impl PartialEq for Instruction<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.place() == other.place()
    }
}

impl Eq for Instruction<'_> {}

/// The author's name for the result in backticks, or the opcode if there is no result.
impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.result() {
            Id::NONE => write!(f, "`{}`", self.op()),
            id => write!(f, "`{}`", self.module.name(id)),
        }
    }
}
