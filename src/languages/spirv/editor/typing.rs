//! Completion, and the operands of the instruction that is being typed.

use super::cursor::{Cursor, Reading};
use super::describe::requirements;
use super::names::kind_of;
use crate::base::db::{Db, File};
use crate::base::text::TextSize;
use crate::languages::spirv::assembly::{Syntax, spellings};
use crate::languages::spirv::grammar::{Category, Entry, Kind, Op, Operand, Quantifier};
use crate::languages::spirv::module::{Instruction, types};
use crate::languages::spirv::view::View;
use crate::languages::{Call, Completion, Signature, SymbolKind};

/// A longer list of ids goes without their types, which take most of the time.
const MAX_DETAILED_IDS: usize = 500;

/// An instruction's operands as they are written, without the result.
pub fn operand_list(entry: &Entry) -> String {
    let written = entry.operands.iter().filter(|operand| operand.kind != Kind::IdResult);
    written.map(|operand| format!("<{operand}>")).collect::<Vec<_>>().join(" ")
}

pub fn completions(db: &dyn Db, view: &View<'_>, file: File, offset: TextSize) -> Vec<Completion> {
    let cursor = Cursor::at(db, view, file, offset);
    let typed = cursor.token().map_or("", |token| &token.text[..(cursor.offset - token.range.start()).into()]);
    let earlier = &file.text(db)[..usize::from(offset).saturating_sub(typed.len())];
    let starts_line =
        earlier.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| matches!(last, '\n' | '\r'));
    if cursor.token().is_some_and(|token| token.kind == Syntax::String) {
        let names_extension = cursor.before().first().is_some_and(|opcode| opcode.text == "OpExtension");
        return if names_extension { words(Kind::Extension) } else { Vec::new() };
    }
    match cursor.read(view) {
        Some(reading) if !starts_line || reading.rest.missing().is_some() && !typed.starts_with("Op") => {
            operands(view, cursor.part, &reading)
        }
        _ if typed.starts_with('%') => Vec::new(),
        _ => opcodes(cursor.before().last().is_some_and(|last| last.kind == Syntax::Equals)),
    }
}

fn opcodes(has_result: bool) -> Vec<Completion> {
    let fitting = Kind::Op.entries().iter().filter(|entry| entry.has_result() == has_result);
    fitting
        .map(|entry| Completion {
            detail: Some(operand_list(entry)),
            ..Completion::new(entry.name, SymbolKind::Keyword)
        })
        .collect()
}

fn words(kind: Kind) -> Vec<Completion> {
    let symbol = if kind.category() == Category::Instructions { SymbolKind::Function } else { SymbolKind::EnumMember };
    let word = |name| {
        let entry = kind.named(name);
        let detail = entry.map(operand_list).filter(|list| !list.is_empty());
        let docs = entry.map(|entry| requirements(kind, entry).join(" ")).filter(|docs| !docs.is_empty());
        Completion { detail, docs, ..Completion::new(name, symbol) }
    };
    spellings(kind).into_iter().map(word).collect()
}

fn operands(view: &View<'_>, part: u32, reading: &Reading) -> Vec<Completion> {
    let Some(kind) = reading.next_kind() else { return Vec::new() };
    if kind.category() != Category::Id {
        return words(kind);
    }
    let opcode = Op(reading.entry.value);
    let fits: fn(Op) -> bool = match (opcode, reading.taken.len()) {
        _ if kind == Kind::IdResultType => Op::is_type,
        (Op::Branch | Op::SelectionMerge | Op::LoopMerge, _) | (Op::BranchConditional | Op::Switch, 1..) => {
            |it| it == Op::Label
        }
        (Op::Phi, position) if position % 2 == 0 => |it| it == Op::Label,
        (Op::FunctionCall | Op::EntryPoint, 1) | (Op::ExecutionMode | Op::ExecutionModeId, 0) => {
            |it| it == Op::Function
        }
        (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, 1) => |it| it == Op::ExtInstImport,
        (Op::EntryPoint, _) => Op::is_variable,
        (Op::MemberName | Op::MemberDecorate, 0) => |it| it == Op::TypeStruct,
        _ => |_| true,
    };
    let ids: Vec<_> = view.in_scope(part).filter(|definition| fits(definition.op())).collect();
    let completion = |&definition: &Instruction<'_>| {
        let label = smol_str::SmolStr::from_iter(["%", view.module.written_name(definition.result())?.as_str()]);
        let ty =
            if definition.op().is_type() { Some(definition).filter(|it| !it.is_faulty()) } else { definition.ty() };
        Some(Completion {
            detail: ty.filter(|_| ids.len() <= MAX_DETAILED_IDS).map(types::spell),
            ..Completion::new(label, kind_of(definition))
        })
    };
    ids.iter().filter_map(completion).collect()
}

pub fn signatures(db: &dyn Db, view: &View<'_>, file: File, offset: TextSize) -> Option<Call> {
    let Reading { entry, mut taken, rest, .. } = Cursor::at(db, view, file, offset).read(view)?;
    let coming: Vec<Operand> = rest.remaining().filter(|operand| operand.kind != Kind::IdResult).collect();
    // However often an operand has been repeated, it is shown once.
    if let Some(first) = taken.iter().position(|operand| operand.quantifier == Quantifier::Repeated) {
        taken.truncate(first);
    }
    let parameters = taken.iter().chain(&coming).map(Operand::to_string).collect();
    let docs = Some(requirements(Kind::Op, entry).join(" ")).filter(|docs| !docs.is_empty());
    let signature = Signature { name: entry.name.into(), parameters, suffix: String::new(), docs };
    (!coming.is_empty()).then(|| Call { overloads: vec![signature], active_overload: 0, active_parameter: taken.len() })
}
