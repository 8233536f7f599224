//! The storage of instructions: a module has one part for what lies outside functions, and one for each function.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use rowan::TextRange;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::definitions::Definitions;
use crate::languages::spirv::grammar::{ExtendedSet, Kind, Op};

/// Set in the word of an id that only one function's text mentions. Each function numbers those by itself.
pub const LOCAL: u32 = 1 << 31;

/// Where an operand lies among the words that follow its instruction's opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub kind: Kind,
    pub start: u16,
    pub words: u16,
    /// Within the part's text. That of the whole instruction, if it was read from words.
    pub range: TextRange,
}

#[derive(Debug)]
pub struct Record {
    pub op: Op,
    /// The word of the result id, or 0.
    pub result: u32,
    /// The word of the result type's id, or 0.
    pub result_type: u32,
    pub words: std::ops::Range<u32>,
    pub slots: std::ops::Range<u32>,
    /// Within the part's text.
    pub range: TextRange,
    /// The assembler could not read all of it, so it may lack operands.
    pub is_malformed: bool,
    /// Set while the part is built, once an error is found that would make the result's users fail too.
    pub(super) faulty: AtomicBool,
    /// For a type, what it is made of: 0 until that is first asked.
    pub(super) makeup: AtomicU32,
}

impl Record {
    pub fn is_faulty(&self) -> bool {
        self.is_malformed || self.faulty.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Default)]
pub struct Part {
    /// 0 for the global part; functions' bodies count from 1.
    pub number: u32,
    /// For a body, the index of its `OpFunction`, which lies in the global part.
    pub header: u32,
    pub records: Vec<Record>,
    pub words: Vec<u32>,
    pub slots: Vec<Slot>,
    pub definitions: Definitions,
    /// The set that each `OpExtInstImport` names, by the word of its result.
    pub imports: FxHashMap<u32, ExtendedSet>,
    /// The names that this part numbered, in order from 1, without their `%`. A binary has none.
    pub names: Vec<SmolStr>,
}

impl Part {
    pub fn reserve(&mut self, instructions: usize) {
        const OPERANDS_EACH: usize = 4;
        self.records.reserve(instructions);
        self.names.reserve(instructions);
        self.words.reserve(instructions * OPERANDS_EACH);
        self.slots.reserve(instructions * OPERANDS_EACH);
    }

    /// Makes an instruction of the words and slots that were added since the last one.
    pub fn finish_instruction(&mut self, op: Op, result: u32, range: TextRange, is_malformed: bool) {
        let (words, slots) = self.records.last().map_or((0, 0), |last| (last.words.end, last.slots.end));
        if result != 0 {
            self.definitions.add(result, self.records.len() as u32, self.names.len(), self.number != 0);
        }
        let is_typed = self.slots.get(slots as usize).is_some_and(|first| first.kind == Kind::IdResultType);
        let result_type = if is_typed { self.words[words as usize] } else { 0 };
        let (words, slots) = (words..self.words.len() as u32, slots..self.slots.len() as u32);
        let (faulty, makeup) = (AtomicBool::new(false), AtomicU32::new(0));
        self.records.push(Record { op, result, result_type, words, slots, range, is_malformed, faulty, makeup });
    }

    /// A copy, not yet validated, in which the one instruction of `new` stands for that at `index`. Both have the same
    /// result. `moved` tells where the text of each later instruction lies now.
    pub fn replacing(&self, index: usize, new: &Self, moved: impl Fn(TextRange) -> TextRange) -> Self {
        let Self { number, header, definitions, imports, names, .. } = self;
        let (definitions, imports, names) = (definitions.clone(), imports.clone(), names.clone());
        let old = &self.records[index];
        let (earlier_words, later_words) = (..old.words.start as usize, old.words.end as usize..);
        let (earlier_slots, later_slots) = (..old.slots.start as usize, old.slots.end as usize..);
        let words = [&self.words[earlier_words], &new.words, &self.words[later_words]].concat();
        let mut slots = [&self.slots[earlier_slots], &new.slots].concat();
        slots.extend(self.slots[later_slots].iter().map(|&slot| Slot { range: moved(slot.range), ..slot }));

        let (mut words_end, mut slots_end) = (0, 0);
        let place = |(at, record): (usize, &Record)| {
            let record = if at == index { &new.records[0] } else { record };
            let words = words_end..words_end + record.words.len() as u32;
            let slots = slots_end..slots_end + record.slots.len() as u32;
            (words_end, slots_end) = (words.end, slots.end);
            let range = if at > index { moved(record.range) } else { record.range };
            Record { words, slots, range, faulty: AtomicBool::new(false), makeup: AtomicU32::new(0), ..*record }
        };
        let records = self.records.iter().enumerate().map(place).collect();
        Self { number: *number, header: *header, records, words, slots, definitions, imports, names }
    }

    pub fn words_of(&self, record: &Record) -> &[u32] {
        &self.words[record.words.start as usize..record.words.end as usize]
    }

    pub fn slots_of(&self, record: &Record) -> &[Slot] {
        &self.slots[record.slots.start as usize..record.slots.end as usize]
    }

    pub fn definition(&self, word: u32) -> Option<&Record> {
        self.definitions.get(word).map(|index| &self.records[index as usize])
    }
}

/// The text of a literal string, up to its terminating zero.
pub fn decode_string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
