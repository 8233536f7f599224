//! Ids as symbols.

use crate::base::db::{Db, File, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::spirv::assembly::{Statement, Syntax, split_head, statements, visit_instructions};
use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::{Id, Instruction, types};
use crate::languages::spirv::view::View;
use crate::languages::{Occurrence, OutlineItem, Role, Symbol, SymbolKind};

pub fn kind_of(definition: Instruction<'_>) -> SymbolKind {
    match definition.op() {
        Op::Function | Op::GraphARM => SymbolKind::Function,
        Op::FunctionParameter => SymbolKind::Parameter,
        Op::Label => SymbolKind::Label,
        Op::TypeStruct => SymbolKind::Struct,
        Op::ExtInstImport => SymbolKind::Module,
        _ if definition.place().part > 0 => SymbolKind::Local,
        opcode if opcode.is_type() => SymbolKind::Type,
        opcode if opcode.is_constant() || opcode == Op::String => SymbolKind::Constant,
        _ => SymbolKind::Global,
    }
}

pub fn occurrences(db: &dyn Db, view: &View<'_>, file: File, within: TextRange) -> Vec<Occurrence> {
    let mut found = Vec::new();
    for Span { piece, range } in file.spans_in(db, within) {
        let part = view.part_of(piece);
        visit_instructions(piece.green(db), range, |tokens, _| {
            let (result, opcode, operands) = split_head(tokens);
            let role = |position| match (opcode.map(|opcode| opcode.text), position) {
                (Some("OpFunctionCall"), 1) => Role::Call,
                (Some("OpStore" | "OpCopyMemory" | "OpCopyMemorySized" | "OpAtomicStore"), 0) => Role::Write,
                _ => Role::Read,
            };
            let uses = operands.iter().enumerate().map(|(position, &token)| (token, role(position)));
            for (token, role) in result.map(|result| (result, Role::Declaration)).into_iter().chain(uses) {
                let Some(definition) = (token.kind == Syntax::Id).then(|| view.resolve(part, token.text)).flatten()
                else {
                    continue;
                };
                let symbol = Symbol {
                    name: token.text.into(),
                    kind: kind_of(definition),
                    declaration: Some(view.name_span(definition)),
                };
                found.push(Occurrence { span: Span::new(piece, token.range), symbol, role });
            }
        });
    }
    found
}

/// Structs, global variables, specialization constants, and functions with their blocks.
pub fn outline(db: &dyn Db, view: &View<'_>) -> Vec<OutlineItem> {
    let item = |definition: Instruction<'_>, end: TextSize, children| OutlineItem {
        name: view.module.name(definition.result()).into(),
        kind: kind_of(definition),
        detail: definition.ty().map(types::spell),
        name_span: view.name_span(definition),
        span: Span::new(view.piece(definition.place().part), definition.range().cover_offset(end)),
        children,
    };
    let blocks = |function: Instruction<'_>| {
        let (mut blocks, mut end) = (Vec::new(), None);
        for op in function.body().rev().filter(|op| op.op() != Op::FunctionEnd) {
            let last = *end.get_or_insert(op.range().end());
            if op.op() == Op::Label && op.result() != Id::NONE {
                blocks.push(item(op, last, Vec::new()));
                end = None;
            }
        }
        blocks.reverse();
        blocks
    };
    let mut headers = statements(view.root.green(db)).filter(Statement::has_body).peekable();
    let mut items = Vec::new();
    for global in view.module.globals().filter(|global| global.result() != Id::NONE) {
        let (opcode, end) = (global.op(), global.range().end());
        while headers.next_if(|header| header.offset < global.range().start()).is_some() {}
        if let Some(header) = headers.next_if(|header| header.offset == global.range().start()) {
            let after_hole = header.offset + header.node.text_len() + TextSize::new(1);
            items.push(item(global, after_hole, blocks(global)));
        } else if opcode == Op::TypeStruct
            || opcode == Op::GraphARM
            || opcode.is_variable()
            || opcode.is_spec_constant()
        {
            items.push(item(global, end, Vec::new()));
        }
    }
    items
}
