//! Decorations. They are judged from their target's side, since a target in a function is in view only there.

mod block_layout;
mod meanings;
mod placement;
mod variables;

pub use placement::lacks_transform_bits;
use rustc_hash::FxHashSet;
pub use variables::has_within;

use super::Checked;
use super::structure::preamble::names_member;
use super::wording::{Details, Diagnostics, fault, known, require};
use crate::base::config::SpirvOptions;
use crate::languages::spirv::grammar::{Decoration, Kind, Op};
use crate::languages::spirv::module::{Applied, Id, Instruction};

/// Checks the globals, or one body.
pub fn check<'m>(
    instructions: impl Iterator<Item = Instruction<'m>> + Clone,
    options: &SpirvOptions,
    found: &mut Diagnostics,
) {
    let mut rounded = FxHashSet::default();
    let mut layouts = block_layout::Checker::new(options);
    for op in instructions.clone().filter(|op| !op.is_malformed()) {
        found.keep(check_groups(op).and_then(|()| check_string(op)));
        if op.result() != Id::NONE && op.is_first_definition() && op.decorations().next().is_some() {
            check_target(op, found);
            rounded.extend(op.decoration(Decoration::FPRoundingMode).map(|_| op.result()));
        }
        let is_declared_well = !op.op().is_variable() || op.is_faulty() || found.keep(variables::check(op));
        if is_declared_well && !op.is_faulty() && op.module.is_vulkan() {
            layouts.check(op, found);
        }
    }
    if !rounded.is_empty() {
        instructions.for_each(|user| _ = found.keep(meanings::check_rounded_use(user, &rounded)));
    }
}

/// "`%light`", or "member 2 of `%Light`" with the member's name if it has one.
pub fn subject(target: Instruction<'_>, member: Option<u32>) -> String {
    match member.map(|index| (index, target.module.debug_name(target.result(), member))) {
        None => target.to_string(),
        Some((index, None)) => format!("member {index} of {target}"),
        Some((index, Some(name))) => format!("member {index} (`{}`) of {target}", name.escape_debug()),
    }
}

fn check_target(target: Instruction<'_>, found: &mut Diagnostics) {
    let mut earlier: Vec<Applied<'_>> = Vec::new();
    for applied in target.decorations() {
        earlier.retain(|other| other.member == applied.member);
        // A decoration that comes through a group was placed on the group.
        let is_direct = applied.source.id(0) == target.result();
        let is_placed = !is_direct
            || found.keep(placement::check(target, applied)) && found.keep(check_conflicts(target, applied, &earlier));
        if is_placed && !target.is_faulty() && target.op() != Op::DecorationGroup {
            found.keep(meanings::check(target, applied));
        }
        if is_direct && earlier.iter().all(|other| other.decoration != applied.decoration) {
            earlier.push(applied);
        }
    }
}

fn check_conflicts(target: Instruction<'_>, applied: Applied<'_>, earlier: &[Applied<'_>]) -> Checked {
    use Decoration as D;
    const ON_IDS: [[D; 2]; 4] = [
        [D::Block, D::BufferBlock],
        [D::Restrict, D::Aliased],
        [D::RestrictPointer, D::AliasedPointer],
        [D::FPFastMathMode, D::NoContraction],
    ];
    const ON_MEMBERS: [[D; 2]; 2] = [[D::RowMajor, D::ColMajor], [D::Offset, D::OffsetIdEXT]];
    let (decoration, exclusive) =
        (applied.decoration, if applied.member.is_some() { &ON_MEMBERS[..] } else { &ON_IDS });
    let may_repeat = matches!(decoration, D::UserSemantic | D::FuncParamAttr)
        || matches!(applied.source.op(), Op::DecorateString | Op::MemberDecorateString | Op::DecorateId);
    for other in earlier {
        let pair = exclusive
            .iter()
            .find(|pair| **pair == [decoration, other.decoration] || **pair == [other.decoration, decoration]);
        let has = match pair {
            Some([first, second]) => format!("both `{first}` and `{second}`"),
            None if other.decoration == decoration && !may_repeat => format!("`{decoration}` twice"),
            None => continue,
        };
        let at = if pair.is_some_and(|pair| pair.contains(&D::NoContraction)) { applied.source } else { target };
        let fault = fault!(DECORATION_CONFLICT, at, "{} cannot have {has}", subject(target, applied.member));
        return Err(fault.noting(other.source, "one is here").noting(applied.source, "the other is here"));
    }
    Ok(())
}

fn check_string(op: Instruction<'_>) -> Checked {
    let operand = match op.op() {
        Op::DecorateString => 1,
        Op::MemberDecorateString => 2,
        _ => return Ok(()),
    };
    let ignored = || {
        fault!(
            IGNORED_DECORATION,
            op,
            "`{}` takes no string, so `{}` does not apply it",
            op.get::<Decoration>(operand),
            op.op()
        )
    };
    require!(op.kind(operand + 1) == Some(Kind::LiteralString), ignored().on_operand(operand));
    Ok(())
}

fn check_groups(op: Instruction<'_>) -> Checked {
    if !matches!(op.op(), Op::GroupDecorate | Op::GroupMemberDecorate) {
        return Ok(());
    }
    let group = known!(op.def(0));
    require!(
        group.op() == Op::DecorationGroup,
        fault!(ID_KIND, op, "{group} is an `{}`, not an `OpDecorationGroup`", group.op()).on_operand(0)
    );
    if op.op() == Op::GroupMemberDecorate {
        return (1..op.operand_count()).step_by(2).try_for_each(|operand| names_member(op, operand));
    }
    let mut seen = FxHashSet::default();
    for (operand, id) in op.references().skip(1) {
        let wrong = |why: &str| fault!(DECORATION_TARGET, op, "`{}` {why}", op.module.name(id)).on_operand(operand);
        require!(
            op.def(operand).is_none_or(|target| target.op() != Op::DecorationGroup),
            wrong("is a group, so no group can decorate it")
        );
        require!(seen.insert(id), wrong("is listed twice"));
    }
    Ok(())
}
