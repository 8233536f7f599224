//! The words that the rules of instructions are written in.
//!
//! `op.output()` and `op.input(n)` give a [`Typed`], whose tests return it again or a worded diagnostic. Nothing is
//! allocated until a test fails.

mod makeup;
mod typed;
mod want;

use std::fmt::Display;

pub use makeup::Makeup;
pub use typed::Typed;
pub use want::{BOOL, FLOAT, INT, NUMBER, POINTER, PRIMITIVE, UINT, Want};

pub use super::rules::*;
pub use crate::base::diagnostic::Rule;
pub use crate::languages::spirv::grammar::{
    Capability, Enumerant, ExecutionModel, Extension, Op, StorageClass, Version,
};
pub use crate::languages::spirv::module::{EntryPoint, Instruction, types};
use crate::languages::spirv::rules::{EXECUTION_MODEL, MISSING_CAPABILITY};
pub use crate::languages::spirv::validate::diagnostic::{Checked, Diagnostic};
pub(crate) use crate::languages::spirv::validate::wording::standalone;
pub use crate::languages::spirv::validate::wording::{Details, one_of};

/// Ends a check that meets something whose own error is reported elsewhere. It is never shown.
pub static UNJUDGED: &Rule =
    &Rule { code: "", severity: crate::base::diagnostic::Severity::Hint, compiler_code: None, comment: "" };

/// The stages that run in workgroups and share memory.
pub const WORKGROUP_STAGES: [ExecutionModel; 6] = [
    ExecutionModel::GLCompute,
    ExecutionModel::TessellationControl,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
    ExecutionModel::TaskEXT,
    ExecutionModel::MeshEXT,
];

impl<'m> Instruction<'m> {
    /// The opcode, or for `OpSpecConstantOp` that of its operation.
    pub fn opcode(self) -> Op {
        if self.op() == Op::SpecConstantOp { self.get(2) } else { self.op() }
    }

    /// The operand that holds input `n`. Inputs count from 0, after the result and after what picks the operation
    /// of an `OpSpecConstantOp` or an `OpExtInst`.
    pub fn slot(self, n: usize) -> usize {
        n + match self.op() {
            Op::SpecConstantOp => 3,
            op if op.is_extended() => 4,
            _ => usize::from(self.type_id().word != 0) + usize::from(self.result().word != 0),
        }
    }

    pub fn input_count(self) -> usize {
        self.operand_count().saturating_sub(self.slot(0))
    }

    /// What `found` holds, or else the end of the check.
    pub fn judged<T>(self, found: Option<T>) -> Checked<T> {
        found.ok_or_else(|| Box::new(Diagnostic::new(UNJUDGED, self, String::new())))
    }

    /// The result type.
    pub fn output(self) -> Checked<Typed<'m>> {
        self.type_named_by(0)
    }

    /// The type that an operand names itself.
    pub fn type_named_by(self, operand: usize) -> Checked<Typed<'m>> {
        Ok(Typed::new(self, operand, self.judged(self.def(operand))?))
    }

    /// The type of the value in an operand. For a label and the like, its own definition stands in, and
    /// fails every test.
    pub fn value(self, operand: usize) -> Checked<Typed<'m>> {
        let value = self.judged(self.def(operand))?;
        if value.op().is_type() {
            return Err(self
                .fault(OPERAND_TYPE, format_args!("needs a value here, but {value} is a type"))
                .on_operand(operand));
        }
        Ok(Typed::new(self, operand, if value.type_id().word == 0 { value } else { self.judged(value.ty())? }))
    }

    pub fn input(self, n: usize) -> Checked<Typed<'m>> {
        self.value(self.slot(n))
    }

    pub fn inputs(self) -> impl Iterator<Item = Checked<Typed<'m>>> {
        (0..self.input_count()).map(move |n| self.input(n))
    }

    /// The value of the integer constant in an operand, unless it can be specialized.
    pub fn constant(self, operand: usize) -> Option<u64> {
        types::integer(self.def(operand)?)
    }

    /// `predicate` goes on from the instruction's name: "needs two members".
    #[cold]
    pub fn fault(self, rule: &'static Rule, predicate: impl Display) -> Box<Diagnostic> {
        let name = self.extended_entry().map_or_else(|| self.opcode().to_string(), |entry| entry.name.into());
        Box::new(Diagnostic::new(rule, self, format!("`{name}` {predicate}")))
    }

    pub fn require(self, holds: bool, rule: &'static Rule, predicate: impl Display) -> Checked {
        if holds { Ok(()) } else { Err(self.fault(rule, predicate)) }
    }

    /// `purpose` ends the sentence: "for a 64-bit integer".
    pub fn needs(self, capability: Capability, purpose: impl Display) -> Checked {
        self.require(
            self.module.has(capability),
            MISSING_CAPABILITY,
            format_args!("needs the capability `{capability}` {purpose}"),
        )
        .map_err(|fault| Box::new(Diagnostic { missing_capability: Some(capability), ..*fault }))
    }

    /// `condition` may narrow the subject: " with the scope `Workgroup`".
    pub fn runs_only_in(self, entry: &EntryPoint, stages: &[ExecutionModel], condition: &str) -> Checked {
        if stages.contains(&entry.model) {
            return Ok(());
        }
        let (name, model, stages) = (&entry.name, entry.model, one_of(stages));
        let predicate =
            format_args!("runs{condition} only in {stages}, but the `{model}` entry point `{name}` reaches it");
        Err(self.fault(EXECUTION_MODEL, predicate))
    }
}

pub trait Cite {
    /// Names Vulkan's rule, which is shown only under Vulkan.
    fn cite(self, vuid: &'static str) -> Self;
}

impl<T> Cite for Checked<T> {
    fn cite(self, vuid: &'static str) -> Self {
        self.map_err(|fault| fault.citing(vuid))
    }
}
