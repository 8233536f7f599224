//! The memory semantics of atomics and barriers.

use super::scopes;
use super::vocabulary::*;
use crate::languages::spirv::grammar::{MemoryModel, MemorySemantics as Bits, Scope};

const ACQUIRES: u32 = Bits::Acquire.0 | Bits::AcquireRelease.0;
const RELEASES: u32 = Bits::Release.0 | Bits::AcquireRelease.0;
const ORDERS: u32 = ACQUIRES | RELEASES | Bits::SequentiallyConsistent.0;
/// The kinds of memory that Vulkan can order.
const CLASSES: u32 = Bits::UniformMemory.0 | Bits::WorkgroupMemory.0 | Bits::ImageMemory.0 | Bits::OutputMemory.0;

#[derive(Clone, Copy)]
struct Semantics<'m> {
    op: Instruction<'m>,
    operand: usize,
    bits: u32,
}

impl Semantics<'_> {
    fn has(self, bits: u32) -> bool {
        self.bits & bits != 0
    }

    fn forbid(self, is_broken: bool, reason: &str, vuid: &'static str) -> Checked {
        let checked = self.op.require(
            !is_broken,
            MEMORY_SEMANTICS,
            format_args!("has the semantics `{}`, but {reason}", Bits(self.bits)),
        );
        checked.map_err(|fault| fault.on_operand(self.operand).citing(vuid))
    }

    fn is_vulkan(self) -> bool {
        self.op.module.is_vulkan() || self.op.module.memory_model() == Some(MemoryModel::Vulkan)
    }

    fn check_capabilities(self) -> Checked {
        if self.has(Bits::UniformMemory.0) {
            self.op.needs(Capability::Shader, "for `UniformMemory`")?;
        }
        let newer = [Bits::OutputMemory, Bits::MakeAvailable, Bits::MakeVisible, Bits::Volatile];
        let mut used = newer.into_iter().filter(|bit| self.has(bit.0));
        used.try_for_each(|bit| self.op.needs(Capability::VulkanMemoryModel, format_args!("for `{bit}`")))
    }

    fn check_anywhere(self, is_atomic: bool) -> Checked {
        let opcode = self.op.op();
        let (only_writes, only_reads) =
            (matches!(opcode, Op::AtomicStore | Op::AtomicFlagClear), opcode == Op::AtomicLoad);
        let has_two_orders = (self.bits & ORDERS).count_ones() > 1;
        self.forbid(has_two_orders, "may have only one memory order", standalone!("MemorySemantics-10865"))?;
        self.forbid(only_writes && self.has(ACQUIRES), "a store cannot acquire", standalone!("MemorySemantics-10867"))?;
        self.forbid(only_reads && self.has(RELEASES), "a load cannot release", standalone!("MemorySemantics-10868"))?;
        let is_stranded = self.has(Bits::MakeAvailable.0) && !self.has(RELEASES);
        self.forbid(is_stranded, "`MakeAvailable` needs a release", standalone!("MemorySemantics-10872"))?;
        let is_stranded = self.has(Bits::MakeVisible.0) && !self.has(ACQUIRES);
        self.forbid(is_stranded, "`MakeVisible` needs an acquire", standalone!("MemorySemantics-10873"))?;
        self.forbid(
            self.has(Bits::Volatile.0) && !is_atomic,
            "only an atomic can be `Volatile`",
            standalone!("MemorySemantics-13551"),
        )
    }

    fn check_for_vulkan(self, scope: Option<u64>) -> Checked {
        let (is_ordered, opcode) = (self.has(ORDERS), self.op.op());
        let is_sequential = self.has(Bits::SequentiallyConsistent.0);
        self.forbid(is_sequential, "Vulkan has no `SequentiallyConsistent`", standalone!("MemorySemantics-10866"))?;
        self.forbid(
            opcode == Op::MemoryBarrier && !is_ordered,
            "needs a memory order",
            standalone!("MemorySemantics-10869"),
        )?;
        self.forbid(
            is_ordered && !self.has(CLASSES),
            "names no kind of memory to order",
            standalone!("MemorySemantics-10870"),
        )?;
        self.forbid(
            !is_ordered && self.has(CLASSES),
            "names memory with no order for it",
            standalone!("MemorySemantics-10871"),
        )?;
        let is_alone = scope == Some(Scope::Invocation.0.into());
        self.forbid(is_ordered && is_alone, "the scope `Invocation` must be relaxed", standalone!("None-04641"))?;
        let (arrives, waits) = (opcode == Op::ControlBarrierArriveEXT, opcode == Op::ControlBarrierWaitEXT);
        self.forbid(arrives && self.has(ACQUIRES), "arriving can only release", standalone!("MemorySemantics-13556"))?;
        self.forbid(waits && self.has(RELEASES), "waiting can only acquire", standalone!("MemorySemantics-13557"))
    }

    /// Those of a comparison that fails are no stronger than those of one that succeeds.
    fn check_unequal(self, equal: u32) -> Checked {
        self.forbid(
            self.has(RELEASES),
            "a failed comparison cannot release",
            standalone!("UnequalMemorySemantics-10875"),
        )?;
        let more = Self { bits: self.bits & !equal, ..self };
        let is_stronger = more.has(Bits::SequentiallyConsistent.0) || self.has(Bits::Acquire.0) && equal & ORDERS == 0;
        self.forbid(is_stronger, "its Equal order is weaker", standalone!("UnequalMemorySemantics-10876"))?;
        if self.is_vulkan() {
            self.forbid(
                more.has(CLASSES),
                "Equal lacks one of these kinds of memory",
                standalone!("UnequalMemorySemantics-10877"),
            )?;
            self.forbid(
                more.has(Bits::MakeVisible.0),
                "Equal lacks `MakeVisible`",
                standalone!("UnequalMemorySemantics-10878"),
            )?;
            let differs = (self.bits ^ equal) & Bits::Volatile.0 != 0;
            self.forbid(
                differs,
                "both semantics must agree on `Volatile`",
                standalone!("UnequalMemorySemantics-10879"),
            )?;
        }
        Ok(())
    }
}

/// A memory scope, and the one or two semantics that follow it.
pub fn check(op: Instruction<'_>, scope: usize, is_atomic: bool) -> Checked {
    scopes::memory(op, scope)?;
    let compares = matches!(op.op(), Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
    for operand in scope + 1..=scope + 1 + usize::from(compares) {
        let Some(bits) = scopes::fixed_word(op, operand, MEMORY_SEMANTICS)? else { continue };
        let semantics = Semantics { op, operand, bits };
        semantics.check_capabilities()?;
        semantics.check_anywhere(is_atomic)?;
        if semantics.is_vulkan() {
            semantics.check_for_vulkan(op.constant(scope))?;
        }
        if operand > scope + 1 {
            semantics.check_unequal(op.constant(scope + 1).unwrap_or(0) as u32)?;
        }
    }
    Ok(())
}
