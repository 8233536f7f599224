//! What is known of an expression once it is checked.

use super::super::effects::Root;
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::types::{Access, AddressSpace, Type};

/// When a value becomes known.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) enum Phase {
    #[default]
    Const,
    Override,
    Runtime,
}

/// The default is the unknown operand, which satisfies every rule.
#[derive(Debug, Default, Clone)]
pub(in super::super) struct Operand {
    /// For a reference, the type in memory.
    pub ty: Type,
    pub phase: Phase,
    /// A constant has none if it is broken, comes from the host or depends on flags.
    pub value: Option<Value>,
    /// It is a reference, which has not been loaded yet.
    pub view: Option<View>,
    /// Of a reference or a pointer.
    pub root: Option<Root>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) struct View {
    pub space: AddressSpace,
    pub access: Access,
    pub part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Part {
    /// Anything that has an address.
    Addressable,
    Component,
    /// Which components of the vector in memory it stands for. The operand's type says how many count.
    Swizzle([u8; 4]),
}

impl View {
    pub(in super::super) fn new(space: AddressSpace, access: Access) -> Self {
        Self { space, access, part: Part::Addressable }
    }
}

impl Operand {
    pub(in super::super) fn new(ty: Type, phase: Phase, value: Option<Value>) -> Self {
        Self { ty, phase, value, view: None, root: None }
    }

    pub(in super::super) fn constant(ty: Type, value: Value) -> Self {
        Self::new(ty, Phase::Const, Some(value))
    }

    pub(in super::super) fn runtime(ty: Type) -> Self {
        Self::new(ty, Phase::Runtime, None)
    }

    pub(in super::super) fn reference(ty: Type, view: View, root: Option<Root>) -> Self {
        Self { view: Some(view), root, ..Self::runtime(ty) }
    }

    pub(in super::super) fn integer(&self) -> Option<i128> {
        if let Some(Value::Int(value)) = self.value { Some(value) } else { None }
    }

    /// The memory that a pointer leads to. Anything else stays as it is.
    pub(super) fn dereferenced(self) -> Self {
        let Type::Pointer(pointer) = &self.ty else { return self };
        Self::reference(pointer.store.clone(), View::new(pointer.space, pointer.access), self.root)
    }

    /// What holds whichever of two variants is in force.
    pub(in super::super) fn shared_with(self, other: &Self) -> Self {
        Self {
            phase: self.phase.min(other.phase),
            value: self.value.filter(|value| other.value.as_ref() == Some(value)),
            view: self.view.or(other.view),
            root: None,
            ty: self.ty.shared_with(&other.ty),
        }
    }
}

/// When the last of some operands becomes known.
pub(super) fn latest(operands: &[Operand]) -> Phase {
    operands.iter().map(|operand| operand.phase).max().unwrap_or_default()
}
