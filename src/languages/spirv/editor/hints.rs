//! The values of constants where they are used, and the names of the members that indices select.

use crate::base::db::{Db, File, Span};
use crate::base::text::TextRange;
use crate::languages::spirv::grammar::{Kind, Op};
use crate::languages::spirv::module::{Instruction, Place, types};
use crate::languages::spirv::view::View;
use crate::languages::{Hint, HintKind};

/// A composite with more is not spelt out.
const MAX_COMPONENTS: usize = 4;

fn scalar_value(constant: Instruction<'_>) -> Option<String> {
    match constant.op() {
        Op::Constant => constant.literal_type()?.spell(constant.number(2)),
        Op::ConstantTrue => Some("true".into()),
        Op::ConstantFalse => Some("false".into()),
        _ => None,
    }
}

/// The value of a scalar or of a short composite of scalars, unless it can be specialized.
pub fn value_of(constant: Instruction<'_>) -> Option<String> {
    if constant.is_faulty() {
        return None;
    }
    if constant.op() != Op::ConstantComposite || constant.operand_count() > 2 + MAX_COMPONENTS {
        return scalar_value(constant);
    }
    let components: Option<Vec<_>> =
        (2..constant.operand_count()).map(|operand| scalar_value(constant.def(operand)?)).collect();
    Some(format!("({})", components?.join(", ")))
}

/// Whether a name such as `%float_n0_5` already says what the value is.
fn spells_out(name: &str, value: &str) -> bool {
    let value = value.replace('.', "_").replace('-', "n");
    name.strip_suffix(&value).is_some_and(|start| start == "%" || start.ends_with('_'))
        && name[1..].parse::<u64>().is_err()
}

/// Each operand that selects a named member, with the name.
fn accessed_members(op: Instruction<'_>) -> Option<Vec<(usize, String)>> {
    let (first, mut ty) = match op.op() {
        Op::CompositeExtract => (3, op.def(2)?.ty()?),
        Op::CompositeInsert => (4, op.def(3)?.ty()?),
        _ => types::chain_start(op)?,
    };
    let mut names = Vec::new();
    for operand in first..op.operand_count() {
        let is_literal = op.kind(operand) == Some(Kind::LiteralInteger);
        let index = if is_literal { Some(op.word(operand).into()) } else { op.def(operand).and_then(types::integer) };
        let Some(selected) = types::select(ty, index) else { break };
        let name = index.and_then(|index| op.module.debug_name(ty.result(), Some(index as u32)));
        names.extend(name.map(|name| (operand, name)));
        ty = selected;
    }
    Some(names)
}

pub fn hints(db: &dyn Db, view: &View<'_>, file: File, within: TextRange) -> Vec<Hint> {
    let mut hints = Vec::new();
    for Span { piece, range } in file.spans_in(db, within) {
        let part = view.part_of(piece);
        let Some(records) = view.module.part(part).map(|part| &part.records) else { continue };
        let first = records.partition_point(|record| record.range.end() < range.start()) as u32;
        let instructions = (first..).map_while(|index| view.module.at(Place { part, index }));
        for op in instructions.take_while(|op| op.range().start() <= range.end()).filter(|op| !op.is_malformed()) {
            let members = accessed_members(op).unwrap_or_default();
            let hint = |operand, kind, label| Hint { span: view.span(op.place(), Some(operand)), kind, label };
            hints.extend(
                members
                    .iter()
                    .map(|(operand, name)| hint(*operand, HintKind::Member, format!(".{}", name.escape_debug()))),
            );
            let describes = op.op().is_debug() || op.op().is_decoration();
            for (operand, id) in
                op.references().filter(|(operand, _)| !describes && members.iter().all(|member| member.0 != *operand))
            {
                let value =
                    op.def(operand).and_then(value_of).filter(|value| !spells_out(&view.module.name(id), value));
                hints.extend(value.map(|value| hint(operand, HintKind::Constant, format!("= {value}"))));
            }
        }
    }
    hints
}
