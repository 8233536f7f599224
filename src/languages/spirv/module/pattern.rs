//! The operands that an instruction may still take. The assembler, the decoder and the editor all follow it.

use smallvec::SmallVec;

use crate::languages::spirv::grammar::{Category, Entry, ExtendedSet, Kind, Op, Operand, Quantifier, one, repeated};

/// The opcodes that `OpSpecConstantOp` can hold.
#[rustfmt::skip]
pub const SPEC_CONSTANT_OPS: &[Op] = &[
    Op::SConvert, Op::UConvert, Op::FConvert, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertFToU, Op::ConvertUToF,
    Op::ConvertPtrToU, Op::ConvertUToPtr, Op::GenericCastToPtr, Op::PtrCastToGeneric, Op::Bitcast, Op::QuantizeToF16,
    Op::SNegate, Op::Not, Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod,
    Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::ShiftLeftLogical, Op::BitwiseOr, Op::BitwiseAnd,
    Op::BitwiseXor, Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::VectorShuffle,
    Op::CompositeExtract, Op::CompositeInsert, Op::LogicalOr, Op::LogicalAnd, Op::LogicalNot, Op::LogicalEqual,
    Op::LogicalNotEqual, Op::Select, Op::IEqual, Op::INotEqual, Op::ULessThan, Op::SLessThan, Op::UGreaterThan,
    Op::SGreaterThan, Op::ULessThanEqual, Op::SLessThanEqual, Op::UGreaterThanEqual, Op::SGreaterThanEqual,
    Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
    Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
    Op::UntypedInBoundsPtrAccessChainKHR, Op::CooperativeMatrixLengthNV, Op::CooperativeMatrixLengthKHR,
];

#[derive(Clone)]
pub struct Pattern {
    /// The next is last.
    pending: SmallVec<[Operand; 12]>,
}

impl Pattern {
    pub fn of(instruction: &Entry) -> Self {
        let mut pattern = Self { pending: SmallVec::new() };
        pattern.expect(instruction.operands);
        pattern
    }

    fn expect(&mut self, operands: &[Operand]) {
        self.pending.extend(operands.iter().rev().copied());
    }

    pub fn peek(&self) -> Option<Operand> {
        self.pending.last().copied()
    }

    pub fn remaining(&self) -> impl Iterator<Item = Operand> {
        self.pending.iter().rev().copied()
    }

    /// The operand that must still come, if any.
    pub fn missing(&self) -> Option<Operand> {
        self.peek().filter(|operand| operand.quantifier == Quantifier::One)
    }

    /// Takes the next operand, which is never a pair.
    pub fn take(&mut self) -> Option<Operand> {
        let mut operand = self.peek()?;
        if operand.quantifier != Quantifier::Repeated {
            self.pending.pop();
        }
        if let Category::Pair(first, second) = operand.kind.category() {
            self.pending.push(one(second, operand.name()));
            // Only `OpSwitch` starts a pair with a literal, and that has the type of the selector.
            operand.kind = if first == Kind::LiteralInteger { Kind::LiteralContextDependentNumber } else { first };
        }
        Some(operand)
    }

    /// Adds the operands that the value of an operand brings with it. Fails if the value is unknown.
    pub fn follow(&mut self, kind: Kind, value: u32, set: Option<ExtendedSet>) -> Option<()> {
        match kind {
            Kind::LiteralExtInstInteger => {
                let set = set?;
                self.pending.clear();
                if set.is_non_semantic {
                    self.pending.push(repeated(Kind::IdRef, "Operand"));
                }
                match set.instructions.and_then(|instructions| instructions.entry(value)) {
                    Some(entry) => self.expect(entry.operands),
                    None => return set.is_non_semantic.then_some(()),
                }
            }
            Kind::LiteralSpecConstantOpInteger => {
                let entry = Kind::Op.entry(value).filter(|_| SPEC_CONSTANT_OPS.contains(&Op(value)))?;
                self.expect(&entry.operands[2..]);
            }
            _ if matches!(kind.category(), Category::ValueEnum | Category::BitEnum) => {
                let entries: Option<SmallVec<[&Entry; 4]>> = kind.entries_in(value).collect();
                let is_empty_mask = value == 0 && kind.category() == Category::BitEnum;
                for entry in entries.or(is_empty_mask.then(SmallVec::new))?.iter().rev() {
                    self.expect(entry.operands);
                }
            }
            _ => {}
        }
        Some(())
    }
}
