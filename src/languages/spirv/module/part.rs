//! The storage of instructions: a module has one part for what lies outside functions, and one for each function.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use rowan::TextRange;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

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
    /// The index of the first instruction that defines each id, by the id's word.
    pub definitions: FxHashMap<u32, u32>,
    /// The set that each `OpExtInstImport` names, by the word of its result.
    pub imports: FxHashMap<u32, ExtendedSet>,
    /// The names that this part numbered, in order from 1, without their `%`. A binary has none.
    pub names: Vec<SmolStr>,
}

impl Part {
    /// Makes an instruction of the words and slots that were added since the last one.
    pub fn finish_instruction(&mut self, op: Op, result: u32, range: TextRange, is_malformed: bool) {
        let (words, slots) = self.records.last().map_or((0, 0), |last| (last.words.end, last.slots.end));
        if result != 0 {
            self.definitions.entry(result).or_insert(self.records.len() as u32);
        }
        let (words, slots) = (words..self.words.len() as u32, slots..self.slots.len() as u32);
        let (faulty, makeup) = (AtomicBool::new(false), AtomicU32::new(0));
        self.records.push(Record { op, result, words, slots, range, is_malformed, faulty, makeup });
    }

    pub fn words_of(&self, record: &Record) -> &[u32] {
        &self.words[record.words.start as usize..record.words.end as usize]
    }

    pub fn slots_of(&self, record: &Record) -> &[Slot] {
        &self.slots[record.slots.start as usize..record.slots.end as usize]
    }

    pub fn definition(&self, word: u32) -> Option<&Record> {
        self.definitions.get(&word).map(|&index| &self.records[index as usize])
    }
}

/// The text of a literal string, up to its terminating zero.
pub fn decode_string(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
