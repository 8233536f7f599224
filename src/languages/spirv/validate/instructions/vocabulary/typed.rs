//! A type in one place of an instruction, and the tests that it can be put to.

use std::fmt::{self, Display};

use super::{
    Checked, Details, Diagnostic, Instruction, Makeup, OPERAND_TYPE, OPERAND_VALUE, Op, RESULT_TYPE, Rule,
    STORAGE_CLASS, STORAGE_ONLY_TYPE, StorageClass, Want, one_of, types,
};
use crate::languages::spirv::grammar::{Enumerant, Kind};

#[derive(Clone, Copy)]
pub struct Typed<'m> {
    pub at: Instruction<'m>,
    pub operand: usize,
    pub ty: Instruction<'m>,
    /// Which part of the operand's type this is, as in "the components of ". Empty for the whole.
    part: &'static str,
}

/// "its result type", "the components of its Float Value".
impl Display for Typed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of_operation = || self.at.opcode().entry()?.operands.get(self.operand - 1).map(|place| place.name());
        let name = match self.at.op() {
            _ if self.is_result() => "result type",
            Op::SpecConstantOp => of_operation().unwrap_or("operand"),
            _ => self.at.operand_name(self.operand),
        };
        write!(f, "{}its {name}", self.part)
    }
}

/// Spells a type only when it is shown.
struct Spelt<'m>(Instruction<'m>);

impl Display for Spelt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match types::spell(self.0) {
            name if name.starts_with('%') => write!(f, "`{name}`, an `{}`", self.0.op()),
            spelling => write!(f, "`{spelling}`"),
        }
    }
}

impl<'m> Typed<'m> {
    pub(super) fn new(at: Instruction<'m>, operand: usize, ty: Instruction<'m>) -> Self {
        Self { at, operand, ty, part: "" }
    }

    pub fn is_result(self) -> bool {
        self.at.kind(self.operand) == Some(Kind::IdResultType)
    }

    pub fn op(self) -> Op {
        self.ty.op()
    }

    /// Says what was needed, as a phrase that follows "to be", and what was found.
    #[cold]
    pub fn mismatch(self, rule: &'static Rule, needed: impl Display) -> Box<Diagnostic> {
        let (id, found) = (self.at.module.name(self.at.id(self.operand)), Spelt(self.ty));
        let verb = if self.part.is_empty() { "is" } else { "has" };
        self.at
            .fault(rule, format_args!("needs {self} to be {needed}, but `{id}` {verb} {found}"))
            .on_operand(self.operand)
    }

    pub fn expect(self, holds: bool, needed: impl Display) -> Checked<Self> {
        if holds {
            Ok(self)
        } else {
            Err(self.mismatch(if self.is_result() { RESULT_TYPE } else { OPERAND_TYPE }, needed))
        }
    }

    pub fn fits(self, want: Want) -> bool {
        want.admits(self.ty)
    }

    pub fn is(self, want: Want) -> Checked<Self> {
        self.expect(self.fits(want), want)
    }

    pub fn is_declared_by(self, op: Op) -> Checked<Self> {
        self.expect(self.op() == op, format_args!("an `{op}`"))
    }

    pub fn equals(self, other: Self) -> Checked<Self> {
        self.expect(self.ty == other.ty, format_args!("the same as {other}, {}", Spelt(other.ty)))
    }

    /// A part of this type, which `part` names in messages: "the columns of ".
    pub fn part(self, part: &'static str, ty: Option<Instruction<'m>>) -> Checked<Self> {
        Ok(Self { part, ty: self.at.judged(ty)?, ..self })
    }

    /// The scalar of a vector or a matrix, the element of an array or a tensor, or else the type itself.
    pub fn component(self) -> Checked<Self> {
        match self.op() {
            Op::TypeMatrix => self.part("the components of ", self.ty.def(1).and_then(|column| column.def(1))),
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeTensorARM => self.part("the elements of ", self.ty.def(1)),
            _ if self.is_vector() || self.is_cooperative_matrix() => self.part("the components of ", self.ty.def(1)),
            _ => Ok(self),
        }
    }

    /// Of a matrix.
    pub fn column(self) -> Checked<Self> {
        self.part("the columns of ", self.ty.def(1))
    }

    pub fn member(self, index: u32) -> Checked<Self> {
        self.part("a member of ", types::member(self.ty, index))
    }

    /// Of a typed pointer.
    pub fn pointee(self) -> Checked<Self> {
        self.is_declared_by(Op::TypePointer)?.part("the pointee of ", self.ty.def(2))
    }

    /// Of a pointer.
    pub fn class(self) -> StorageClass {
        self.ty.get(1)
    }

    pub fn points_into(self, classes: &[StorageClass]) -> Checked<Self> {
        if types::is_pointer(self.ty) && classes.contains(&self.class()) {
            return Ok(self);
        }
        Err(self.mismatch(STORAGE_CLASS, format_args!("a pointer into {}", one_of(classes))))
    }

    pub fn is_vector(self) -> bool {
        types::is_vector(self.ty)
    }

    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// Components of a vector, columns of a matrix, or 1 for a scalar. 0 where it is not known before specialization.
    pub fn count(self) -> u64 {
        match self.op() {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => 1,
            Op::TypeArray => 0,
            _ => types::length(self.ty).unwrap_or(0),
        }
    }

    /// Of a component, in bits.
    pub fn width(self) -> u32 {
        self.component().map_or(0, |component| match component.op() {
            Op::TypeInt | Op::TypeFloat => component.ty.word(1),
            Op::TypeBool => 1,
            Op::TypePointer | Op::TypeUntypedPointerKHR => 64,
            _ => 0,
        })
    }

    /// `reason` says where the count comes from: "like its result type".
    pub fn has_count(self, count: u64, reason: impl Display) -> Checked<Self> {
        let noun = if self.op() == Op::TypeMatrix { "column" } else { "component" };
        let ending = if count == 1 { "" } else { "s" };
        self.expect(self.count() == count, format_args!("of {count} {noun}{ending}, {reason}"))
    }

    pub fn has_same_count_as(self, other: Self) -> Checked<Self> {
        self.has_count(other.count(), format_args!("like {other}"))
    }

    pub fn has_same_width_as(self, other: Self) -> Checked<Self> {
        self.expect(self.width() == other.width(), format_args!("{} bits wide, like {other}", other.width()))
    }

    /// Of a constant, which may be one that can be specialized.
    pub fn is_constant(self) -> Checked<Self> {
        let value = self.at.judged(self.at.def(self.operand))?;
        let predicate = format_args!("needs {self} to be a constant, but {value} comes from `{}`", value.op());
        let holds = self.at.require(value.op().is_constant(), OPERAND_VALUE, predicate);
        holds.map(|()| self).map_err(|fault| fault.on_operand(self.operand))
    }

    /// The operand's value, if it is an integer constant that cannot be specialized.
    pub fn constant(self) -> Option<u64> {
        self.at.constant(self.operand)
    }

    pub fn holds(self, parts: Makeup) -> bool {
        Makeup::through_pointers(self.ty).has(parts)
    }

    /// A shader may have declared a small type only to load and store it.
    pub fn is_computable(self) -> Checked<Self> {
        let Some(capability) = Makeup::through_pointers(self.ty).storage_only(self.at.module) else { return Ok(self) };
        let predicate = format_args!("needs the capability `{capability}` to work on {}", Spelt(self.ty));
        let fault = self.at.fault(STORAGE_ONLY_TYPE, predicate).on_operand(self.operand);
        Err(Box::new(Diagnostic { missing_capability: Some(capability), ..*fault }))
    }
}
