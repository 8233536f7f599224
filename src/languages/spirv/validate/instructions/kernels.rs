//! The groups and pipes of compute kernels.

use super::vocabulary::*;
use crate::languages::spirv::grammar::{AccessQualifier, AddressingModel};

const WORD: Want = INT.bits(&[32]).scalar();

pub fn check(op: Instruction<'_>) -> Checked {
    let (reading, writing) = (&[AccessQualifier::ReadOnly], &[AccessQualifier::WriteOnly]);
    match op.op() {
        Op::GroupAny | Op::GroupAll => op.input(1)?.equals(op.output()?.is(BOOL.scalar())?).map(drop),
        Op::GroupBroadcast => op.input(1)?.equals(op.output()?.is(PRIMITIVE)?).map(drop),
        Op::GroupFAdd | Op::GroupFMax | Op::GroupFMin => op.input(2)?.equals(op.output()?.is(FLOAT)?).map(drop),
        Op::GroupIAdd | Op::GroupUMin | Op::GroupSMin | Op::GroupUMax | Op::GroupSMax => {
            op.input(2)?.equals(op.output()?.is(INT)?).map(drop)
        }
        Op::GroupAsyncCopy => copy(op),
        Op::GroupWaitEvents => {
            op.input(1)?.is(WORD)?;
            op.input(2)?.pointee()?.is_declared_by(Op::TypeEvent).map(drop)
        }
        Op::ReadPipe | Op::ReservedReadPipe | Op::ReserveReadPipePackets | Op::CommitReadPipe => pipe(op, reading),
        Op::GroupReserveReadPipePackets | Op::GroupCommitReadPipe => pipe(op, reading),
        Op::WritePipe | Op::ReservedWritePipe | Op::ReserveWritePipePackets | Op::CommitWritePipe => pipe(op, writing),
        Op::GroupReserveWritePipePackets | Op::GroupCommitWritePipe => pipe(op, writing),
        Op::GetNumPipePackets | Op::GetMaxPipePackets => {
            pipe(op, &[AccessQualifier::ReadOnly, AccessQualifier::WriteOnly])
        }
        Op::IsValidReserveId => {
            op.output()?.is(BOOL.scalar())?;
            op.input(0)?.is_declared_by(Op::TypeReserveId).map(drop)
        }
        Op::CreatePipeFromPipeStorage => op.output()?.is_declared_by(Op::TypePipe).map(drop),
        Op::ConstantPipeStorage => op.output()?.is_declared_by(Op::TypePipeStorage).map(drop),
        _ => Ok(()),
    }
}

/// Between a workgroup's memory and that of all of them, in either direction.
fn copy(op: Instruction<'_>) -> Checked {
    op.output()?.is_declared_by(Op::TypeEvent)?;
    let classes = [StorageClass::Workgroup, StorageClass::CrossWorkgroup];
    let target = op.input(1)?.points_into(&classes)?;
    let source = op.input(2)?.points_into(&[classes[usize::from(target.class() == classes[0])]])?;
    source.pointee()?.equals(target.pointee()?.is(NUMBER)?)?;
    let is_wide = op.module.addressing_model() == Some(AddressingModel::Physical64);
    let size = INT.bits(if is_wide { &[64] } else { &[32] }).scalar();
    op.input(3)?.is(size)?;
    op.input(4)?.is(size)?;
    op.input(5)?.is_declared_by(Op::TypeEvent).map(drop)
}

/// Every instruction on a pipe gives the same name to operands of the same type.
fn pipe(op: Instruction<'_>, access: &[AccessQualifier]) -> Checked {
    match op.op() {
        Op::CommitReadPipe | Op::CommitWritePipe | Op::GroupCommitReadPipe | Op::GroupCommitWritePipe => {}
        _ if op.operand_name(op.operand_count() - 3) == "Num Packets" => {
            _ = op.output()?.is_declared_by(Op::TypeReserveId)?
        }
        _ => _ = op.output()?.is(WORD)?,
    }
    for input in op.inputs() {
        let input = input?;
        match op.operand_name(input.operand) {
            "Execution" => {}
            "Pipe" if input.op() == Op::TypePipe && access.contains(&input.ty.get(1)) => {}
            "Pipe" => _ = input.expect(false, format_args!("a pipe that is {}", one_of(access)))?,
            "Reserve Id" => _ = input.is_declared_by(Op::TypeReserveId)?,
            "Pointer" => _ = input.is_declared_by(Op::TypePointer)?.points_into(&[StorageClass::Generic])?,
            _ => _ = input.is(WORD)?,
        }
    }
    Ok(())
}
