//! Where a module holds its source text, the lines and columns of its debug instructions must lie in that text.

use rustc_hash::FxHashMap;

use super::super::vocabulary::*;
use super::debug_info::{kind_of, number};
use crate::base::text::{Source, counted};
use crate::languages::spirv::grammar::ShaderDebugInfo as D;
use crate::languages::spirv::module::{Id, Module};

fn gives_text(op: Instruction<'_>) -> bool {
    match kind_of(op) {
        Some(D::DebugSource) => op.input_count() > 1,
        kind => kind == Some(D::DebugSourceContinued),
    }
}

pub fn has_source_text(module: &Module<'_>) -> bool {
    module.globals().any(gives_text)
}

/// By each `DebugSource` that has any text.
fn sources(module: &Module<'_>) -> FxHashMap<Id, Source> {
    let mut texts: Vec<(Id, String)> = Vec::new();
    for op in module.globals() {
        if kind_of(op) == Some(D::DebugSource) {
            texts.push((op.result(), String::new()));
        }
        let string = op.def(op.operand_count().saturating_sub(1)).filter(|it| gives_text(op) && it.op() == Op::String);
        if let Some(((_, text), string)) = texts.last_mut().zip(string) {
            text.push_str(&string.string(1));
        }
    }
    texts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(id, text)| (id, Source::new(text))).collect()
}

pub fn check_whole(module: &Module<'_>) -> Vec<Diagnostic> {
    let sources = sources(module);
    let check = |op: Instruction<'_>| {
        let first = match kind_of(op)? {
            D::DebugLine | D::DebugLexicalBlock => 0,
            D::DebugTypeTemplateParameter => 3,
            D::DebugTypedef | D::DebugTypeEnum | D::DebugTypeComposite | D::DebugTypeMember => 2,
            D::DebugFunction | D::DebugFunctionDeclaration | D::DebugLocalVariable | D::DebugGlobalVariable => 2,
            _ => return None,
        };
        let source = sources.get(&op.id(op.slot(first)))?;
        let places: &[_] =
            if kind_of(op) == Some(D::DebugLine) { &[(2, 4), (1, 3)] } else { &[(first + 1, first + 2)] };
        places.iter().try_for_each(|&(line, column)| lies_in(op, source, op.slot(line), op.slot(column))).err()
    };
    module.instructions().filter(|op| !op.is_faulty()).filter_map(check).map(|fault| *fault).collect()
}

/// A column may be one past its line's end.
fn lies_in(op: Instruction<'_>, source: &Source, line: usize, column: usize) -> Checked {
    let (Some(line @ 1..), Some(column)) = (number(op, line), number(op, column)) else { return Ok(()) };
    let last = source.line_of(source.whole().end());
    let lines = u64::from(last) + u64::from(!source.line(last).is_empty());
    if line > lines {
        return Err(
            op.fault(OPERAND_VALUE, format_args!("names line {line}, but its source has {}", counted(lines, "line")))
        );
    }
    let length = u64::from(u32::from(source.line(line as u32 - 1).len()));
    op.require(
        column <= length + 1,
        OPERAND_VALUE,
        format_args!("names column {column}, but line {line} has a length of {length}"),
    )
}
