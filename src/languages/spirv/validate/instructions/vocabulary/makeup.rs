//! What a type is made of, at any depth. Each type notes it once, so asking is free however deep the type is.

use std::sync::atomic::Ordering;

use crate::languages::spirv::grammar::{Capability, FPEncoding, Op, StorageClass};
use crate::languages::spirv::module::{Instruction, Module, types};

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

    pub const BOOL: Self = Self(1 << 15);
    pub const RUNTIME_ARRAY: Self = Self(1 << 14);
    /// A struct with `Block` or `BufferBlock`.
    pub const BLOCK: Self = Self(1 << 13);
    pub const COOPERATIVE_MATRIX: Self = Self(1 << 12);
    /// A vector of more than four components, or one whose length is an id.
    pub const LONG_VECTOR: Self = Self(1 << 11);
    pub const LOGICAL_POINTER: Self = Self(1 << 10);
    /// An image, a sampler or an acceleration structure.
    pub const HANDLE: Self = Self(1 << 9);
    /// An opaque type that the module's capabilities give no place in a struct.
    pub const OPAQUE: Self = Self(1 << 8);
    /// A type that `OpConstantNull` cannot have.
    pub const WITHOUT_NULL: Self = Self(1 << 7);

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
            _ => Self::by_kind(ty),
        }
    }

    fn by_kind(ty: Instruction<'_>) -> Self {
        let (none, module) = (Self::default(), ty.module);
        match ty.op() {
            Op::TypeBool => Self::BOOL,
            Op::TypeStruct if types::is_block(ty) => Self::BLOCK,
            Op::TypeVector if ty.word(2) <= 4 => none,
            Op::TypeVector | Op::TypeVectorIdEXT => Self::LONG_VECTOR,
            Op::TypeInt | Op::TypeFloat | Op::TypeMatrix | Op::TypeArray | Op::TypeStruct => none,
            Op::TypeTensorARM if ty.operand_count() > 3 => none,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => Self::COOPERATIVE_MATRIX,
            Op::TypeRuntimeArray => Self::RUNTIME_ARRAY.or(Self::WITHOUT_NULL),
            _ if types::is_pointer(ty) && ty.get::<StorageClass>(1) != StorageClass::PhysicalStorageBuffer => {
                Self::LOGICAL_POINTER
            }
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
                let is_in_heap = module.has(Capability::DescriptorHeapEXT) && types::is_descriptor(ty);
                let opaque = if is_in_heap || module.has(Capability::BindlessTextureNV) { none } else { Self::OPAQUE };
                opaque.or(Self::HANDLE).or(Self::WITHOUT_NULL)
            }
            Op::TypeAccelerationStructureKHR => Self::HANDLE.or(Self::WITHOUT_NULL),
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => Self::OPAQUE,
            Op::TypeOpaque | Op::TypePipe | Op::TypePipeStorage | Op::TypeNamedBarrier => {
                Self::OPAQUE.or(Self::WITHOUT_NULL)
            }
            _ => Self::WITHOUT_NULL,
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
