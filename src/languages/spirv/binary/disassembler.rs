//! Prints instructions as text that assembles to the same words.

use std::fmt::Write;

use super::{Decoded, Header, decode};
use crate::base::text::range_of;
use crate::languages::Disassembly;
use crate::languages::spirv::grammar::{Category, Environment, Kind, Op};
use crate::languages::spirv::module::{Globals, Id, Instruction, Module, NumberType};

/// The column where opcodes start.
pub const OPCODE_COLUMN: usize = 15;

/// Ids keep their numbers, so that `spirv-as --preserve-numeric-ids` gives the same words too.
pub fn disassemble(bytes: &[u8]) -> Result<Disassembly, String> {
    let Decoded { header: Header { version, generator, bound, schema }, globals, bodies, errors } = decode(bytes)?;
    if let Some((_, reason)) = errors.into_iter().next() {
        return Err(reason);
    }
    let (globals, bodies) = (Globals::new(globals, Environment::LATEST, version), Vec::from_iter(&bodies));
    let module = Module::new(&globals, &bodies);
    let mut text = format!(
        "; SPIR-V\n; Version: {version}\n; Generator: {generator:#010x}\n; Bound: {bound}\n; Schema: {schema}\n"
    );
    let mut instructions = Vec::new();
    for instruction in module.instructions() {
        let line = line(instruction, &|id| format!("%{}", id.word));
        let indent = if instruction.result() == Id::NONE { 0 } else { line.find("= ").map_or(0, |at| at + 2) };
        let gap = if instruction.op() == Op::Function { "\n" } else { "" };
        _ = write!(text, "{gap}{:1$}{line}", "", OPCODE_COLUMN.saturating_sub(indent));
        instructions.push((instruction.range().start(), range_of(text.len() - line.len()..text.len())));
        if let Some(name) = module.debug_name(instruction.result(), None) {
            _ = write!(text, " ; {}", name.escape_debug());
        }
        text.push('\n');
    }
    Ok(Disassembly { text, instructions })
}

/// One instruction, with the names that messages use for ids.
pub fn disassemble_instruction(instruction: Instruction<'_>) -> String {
    line(instruction, &|id| instruction.module.name(id))
}

fn line(instruction: Instruction<'_>, name: &dyn Fn(Id) -> String) -> String {
    let mut text = match instruction.result() {
        Id::NONE => instruction.op().to_string(),
        result => format!("{} = {}", name(result), instruction.op()),
    };
    // Once one operand is written as raw words, enumerants and typed literals after it must be too.
    let mut is_raw = false;
    for operand in 0..instruction.operand_count() {
        match instruction.kind(operand) {
            Some(Kind::IdResult) | None => {}
            Some(kind) if kind.is_reference() => _ = write!(text, " {}", name(instruction.id(operand))),
            Some(kind) => match literal(instruction, operand, kind).filter(|_| !is_raw) {
                Some(literal) => _ = write!(text, " {literal}"),
                None => {
                    is_raw = true;
                    instruction.words(operand).iter().for_each(|word| _ = write!(text, " !{word:#x}"));
                }
            },
        }
    }
    text
}

fn literal(instruction: Instruction<'_>, operand: usize, kind: Kind) -> Option<String> {
    let word = instruction.word(operand);
    match kind {
        Kind::LiteralInteger => Some(word.to_string()),
        Kind::LiteralFloat => NumberType::FLOAT.spell(word.into()),
        Kind::LiteralContextDependentNumber => instruction.literal_type()?.spell(instruction.number(operand)),
        Kind::LiteralString => string(instruction.words(operand)),
        Kind::LiteralExtInstInteger => Some(instruction.extended_entry().map_or(word.to_string(), |it| it.name.into())),
        Kind::LiteralSpecConstantOpInteger => Some(Kind::Op.entry(word)?.name[2..].into()),
        _ if word == 0 && kind.category() == Category::BitEnum => Some(kind.entry(0)?.name.into()),
        _ => Some(kind.spell(word)),
    }
}

/// `None` if the bytes are not UTF-8, or their padding is not zero.
fn string(words: &[u32]) -> Option<String> {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let text = String::from_utf8(bytes).ok()?;
    let text = Some(text.trim_end_matches('\0')).filter(|text| !text.contains('\0'))?;
    Some(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}
