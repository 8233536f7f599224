//! The order of the instructions in a function.

use super::sections::{Section, is_local_debug_info};
use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::Instruction;
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, require};

#[derive(Clone, Copy, PartialEq, Eq)]
enum At {
    Parameters,
    Variables,
    Phis,
    Statements,
    BetweenBlocks,
    /// After a mistake, until the next instruction shows where we are.
    Unknown,
}

struct Walk {
    at: At,
    has_sound_blocks: bool,
}

/// Returns whether the body divides into blocks, so that its control flow can be judged.
pub fn check(function: Instruction<'_>, found: &mut Diagnostics) -> bool {
    let mut walk = Walk { at: At::Parameters, has_sound_blocks: true };
    for op in function.body() {
        found.keep(walk.step(op));
    }
    if function
        .body()
        .next_back()
        .is_none_or(|last| last.op() != Op::FunctionEnd && !(last.is_malformed() && last.op() == Op::Nop))
    {
        let blamed = function.following().filter(|next| next.op() == Op::Function).unwrap_or(function);
        found.add(
            fault!(INSTRUCTION_ORDER, blamed, "{function} has no `OpFunctionEnd`").noting(function, "it starts here"),
        );
        return false;
    }
    walk.has_sound_blocks
}

impl Walk {
    fn lose_track(&mut self) {
        (self.at, self.has_sound_blocks) = (At::Unknown, false);
    }

    fn step(&mut self, op: Instruction<'_>) -> Checked {
        let (opcode, at) = (op.op(), self.at);
        if op.is_malformed() && (opcode == Op::Nop || opcode.is_extended()) {
            self.lose_track();
            return Ok(());
        }
        if let Some(section) = Section::of(op) {
            op.mark_faulty();
            return Err(fault!(
                SECTION_ORDER,
                op,
                "this `{opcode}` belongs with {}, outside any function",
                section.name()
            ));
        }
        let is_in_block = matches!(at, At::Variables | At::Phis | At::Statements);
        match opcode {
            Op::Line | Op::NoLine => {}
            Op::FunctionParameter => {
                let late =
                    || fault!(INSTRUCTION_ORDER, op, "the parameter {op} must come before the function's first block");
                require!(matches!(at, At::Parameters | At::Unknown), late());
            }
            Op::Label | Op::FunctionEnd => {
                let is_first =
                    at == At::Parameters || at == At::Unknown && op.previous().and_then(Instruction::block).is_none();
                self.at = if is_first { At::Variables } else { At::Phis };
                self.has_sound_blocks &= !is_in_block;
                if let Some(open) = is_in_block.then(|| op.previous()?.block()).flatten() {
                    let fault =
                        fault!(INSTRUCTION_ORDER, op, "the block {open} has no terminator before this `{opcode}`");
                    return Err(fault.advising("end it with a branch, a return or `OpUnreachable`"));
                }
            }
            _ if is_local_debug_info(op) => {
                if is_in_block && op.is_non_semantic() {
                    self.at = At::Statements;
                }
            }
            _ if !is_in_block && at != At::Unknown => {
                self.lose_track();
                return Err(fault!(INSTRUCTION_ORDER, op, "this `{opcode}` is in no block")
                    .advising("start one with `%name = OpLabel`"));
            }
            _ => return self.step_in_block(op),
        }
        Ok(())
    }

    fn step_in_block(&mut self, op: Instruction<'_>) -> Checked {
        let (opcode, at) = (op.op(), self.at);
        let (phase, place) = match opcode {
            Op::Phi => (At::Phis, "at the start of a block other than the first"),
            _ if opcode.is_variable() => (At::Variables, "at the start of the function's first block"),
            _ if opcode.is_terminator() => (At::BetweenBlocks, ""),
            _ => (At::Statements, ""),
        };
        if at != At::Unknown || phase == At::BetweenBlocks {
            self.at = phase;
        }
        let is_in_place = !matches!(phase, At::Phis | At::Variables) || at == phase || at == At::Unknown;
        require!(is_in_place, fault!(INSTRUCTION_ORDER, op, "the `{opcode}` {op} must stand {place}"));
        let (branches, names) = match opcode {
            Op::LoopMerge => ([Op::Branch, Op::BranchConditional], "`OpBranch` or `OpBranchConditional`"),
            Op::SelectionMerge => ([Op::BranchConditional, Op::Switch], "`OpBranchConditional` or `OpSwitch`"),
            _ => return Ok(()),
        };
        let is_before_branch = op.following().is_none_or(|next| branches.contains(&next.op()) || next.is_malformed());
        self.has_sound_blocks &= is_before_branch;
        require!(is_before_branch, fault!(INSTRUCTION_ORDER, op, "`{opcode}` must stand just before an {names}"));
        Ok(())
    }
}
