//! What a type is made of, at any depth. Each type notes it once, so asking is free however deep the type is.

use std::sync::atomic::Ordering;

use crate::spirv::grammar::{Capability, FPEncoding, Op};
use crate::spirv::module::{Instruction, Module};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Makeup(u16);

impl Makeup {
    pub const INT8: Self = Self(1);
    pub const INT16: Self = Self(1 << 1);
    pub const FLOAT16: Self = Self(1 << 2);
    /// The float encodings of the Open Compute Project's microscaling formats.
    pub const MICROSCALING: Self = Self(1 << 3);
    /// Those of them that are narrower than a byte.
    pub const SUB_BYTE: Self = Self(1 << 4);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has any of `parts`.
    pub fn has(self, parts: Self) -> bool {
        self.0 & parts.0 != 0
    }

    fn own(ty: Instruction<'_>) -> Self {
        match (ty.op(), ty.word(1)) {
            (Op::TypeFloat, _) if ty.operand_count() > 2 => match ty.get(2) {
                FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT | FPEncoding::Float4E2M1EXT => {
                    Self::MICROSCALING.or(Self::SUB_BYTE)
                }
                FPEncoding::Float8UnsignedE8M0EXT | FPEncoding::MXInt8EXT => Self::MICROSCALING,
                _ => Self::default(),
            },
            (Op::TypeFloat, 16) => Self::FLOAT16,
            (Op::TypeInt, 8) => Self::INT8,
            (Op::TypeInt, 16) => Self::INT16,
            _ => Self::default(),
        }
    }

    /// Call it on each type in order. The upper half of the note includes what lies behind pointers.
    pub fn note(ty: Instruction<'_>) {
        let own = u32::from(Self::own(ty).0);
        let parts = ty.references().filter_map(|(_, id)| ty.module.def(id)).filter(|part| part.op().is_type());
        let inner = parts.fold(0, |all, part| all | part.makeup().load(Ordering::Relaxed));
        let inner = match ty.op() {
            Op::TypePointer if ty.module.is_forward_pointer(ty.result()) => 0,
            Op::TypePointer | Op::TypeFunction => inner & !u32::from(u16::MAX),
            _ => inner,
        };
        ty.makeup().store(inner | own << 16 | own, Ordering::Relaxed);
    }

    /// Of a value of the type itself.
    pub fn of(ty: Instruction<'_>) -> Self {
        Self(ty.makeup().load(Ordering::Relaxed) as u16)
    }

    /// With what its pointers point to, forward pointers aside.
    pub fn through_pointers(ty: Instruction<'_>) -> Self {
        Self((ty.makeup().load(Ordering::Relaxed) >> 16) as u16)
    }

    /// The capability that a shader lacks to compute with this.
    pub fn storage_only(self, module: &Module<'_>) -> Option<Capability> {
        let needs =
            [(Self::INT8, Capability::Int8), (Self::INT16, Capability::Int16), (Self::FLOAT16, Capability::Float16)];
        let lacking = needs.into_iter().find(|(part, capability)| self.has(*part) && !module.has(*capability));
        lacking.map(|(_, capability)| capability).filter(|_| module.has(Capability::Shader))
    }
}
