//! Shifts, bit fields and bitwise logic.

use super::vocabulary::*;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.opcode() {
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => {
            let result = op.output()?.is(INT)?;
            op.input(0)?.is(INT)?.has_same_count_as(result)?.has_same_width_as(result)?;
            op.input(1)?.is(INT)?.has_same_count_as(result)?;
        }
        Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not => {
            let result = op.output()?.is(INT)?;
            for input in op.inputs() {
                input?.is(INT)?.has_same_count_as(result)?.has_same_width_as(result)?;
            }
        }
        Op::BitFieldInsert => {
            op.input(1)?.equals(base(op)?.equals(op.output()?)?)?;
            offset_and_count(op, 2)?;
        }
        Op::BitFieldSExtract | Op::BitFieldUExtract => {
            base(op)?.equals(op.output()?)?;
            offset_and_count(op, 1)?;
        }
        Op::BitReverse => _ = base(op)?.equals(op.output()?)?,
        Op::BitCount => _ = op.output()?.is(INT)?.has_same_count_as(base(op)?)?,
        _ => {}
    }
    Ok(())
}

fn base(op: Instruction<'_>) -> Checked<Typed<'_>> {
    let base = op.input(0)?.is(INT)?;
    base.expect(!op.module.is_vulkan() || base.width() == 32, "32 bits wide").cite("VUID-RuntimeSpirv-None-10824")
}

fn offset_and_count(op: Instruction<'_>, first: usize) -> Checked {
    op.inputs().skip(first).try_for_each(|input| input?.is(INT.scalar()).map(drop))
}
