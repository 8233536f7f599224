//! Reads a binary into the same parts that text assembles to.

mod disassembler;

use rowan::{TextRange, TextSize};

pub use disassembler::{OPCODE_COLUMN, disassemble, disassemble_instruction};

use super::grammar::{Op, Version};
use super::module::{Builder, Module, Part, Place};
use super::rules;
use crate::base::diagnostic::Rule;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// The largest id bound that the specification asks consumers to accept.
const MAX_BOUND: u32 = 0x3F_FFFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub version: Version,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
}

impl Header {
    /// Where the header disagrees with the module that follows it, or with the environment.
    pub fn faults(self, module: &Module<'_>) -> Vec<(&'static Rule, String)> {
        let (Self { version, bound, .. }, environment) = (self, module.environment());
        let mut faults = Vec::new();
        if !(Version::V1_0..=Version::V1_6).contains(&version) || version.0 & 0xFF != 0 {
            faults.push((
                rules::SPIRV_VERSION,
                format!("{:#010x} in the header is no known version of SPIR-V", version.0),
            ));
        } else if version > environment.version {
            let message =
                format!("this is SPIR-V {version}, but `{environment}` takes at most {}", environment.version);
            faults.push((rules::SPIRV_VERSION, message));
        }
        let highest = module.instructions().map(|instruction| instruction.result().word).max().unwrap_or(0);
        if bound > MAX_BOUND {
            faults.push((
                rules::UNIVERSAL_LIMIT,
                format!("the header's id bound is {bound}, but the limit is {MAX_BOUND}"),
            ));
        } else if highest >= bound.max(1) {
            let message =
                format!("the module defines `%{highest}`, but its header says that every id is below {bound}");
            faults.push((rules::MALFORMED_BINARY, message));
        }
        faults
    }
}

/// The range of each instruction counts bytes of the file.
pub struct Decoded {
    pub header: Header,
    pub globals: Part,
    pub bodies: Vec<Part>,
    /// Instructions that could not be read. They are there, marked as malformed.
    pub errors: Vec<(Place, String)>,
}

fn words_of(bytes: &[u8]) -> Result<Vec<u32>, String> {
    let (chunks, rest) = bytes.as_chunks::<4>();
    let read = match chunks.first() {
        Some(&first) if u32::from_le_bytes(first) == MAGIC => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == MAGIC => u32::from_be_bytes,
        Some(_) => return Err(format!("this is not a SPIR-V binary: it does not start with the number {MAGIC:#010x}")),
        None => u32::from_le_bytes,
    };
    if chunks.len() < HEADER_WORDS {
        return Err(format!("the binary is truncated: it has {} bytes, but its header alone takes 20", bytes.len()));
    }
    if !rest.is_empty() {
        return Err(format!("the binary is truncated: its {} bytes are not a whole number of words", bytes.len()));
    }
    Ok(chunks.iter().map(|&chunk| read(chunk)).collect())
}

/// Fails if the words do not divide into a header and instructions.
pub fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    let words = words_of(bytes)?;
    let header = Header { version: Version(words[1]), generator: words[2], bound: words[3], schema: words[4] };
    let mut decoded = Decoded { header, globals: Part::default(), bodies: Vec::new(), errors: Vec::new() };
    let (mut start, mut in_function) = (HEADER_WORDS, false);
    while let Some(&first) = words.get(start) {
        let (op, count) = (Op(first & 0xFFFF), (first >> 16) as usize);
        let operands = words.get(start + 1..start + count).ok_or_else(|| match count {
            0 => format!("the instruction at byte {} claims to have no words", 4 * start),
            _ => {
                let (byte, left) = (4 * start, words.len() - start);
                format!(
                    "the binary is truncated: the `{op}` at byte {byte} has {count} words, but only {left} are left"
                )
            }
        })?;
        let range = TextRange::at(TextSize::new(4 * start as u32), TextSize::new(4 * count as u32));
        decoded.add(op, operands, range, in_function && op != Op::Function);
        in_function = op == Op::Function || in_function && op != Op::FunctionEnd;
        start += count;
    }
    Ok(decoded)
}

impl Decoded {
    fn add(&mut self, op: Op, operands: &[u32], range: TextRange, in_body: bool) {
        let mut builder = match self.bodies.last_mut() {
            Some(body) if in_body => Builder { part: body, globals: Some(&self.globals) },
            _ => Builder { part: &mut self.globals, globals: None },
        };
        let place = Place { part: builder.part.number, index: builder.part.records.len() as u32 };
        if let Err(Some(message)) = builder.decode(op, operands, range) {
            self.errors.push((place, message));
        }
        if op == Op::Function {
            self.bodies.push(Part { number: self.bodies.len() as u32 + 1, header: place.index, ..Part::default() });
        }
    }
}
