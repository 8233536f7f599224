//! All that the rules on whole programs know of a declaration. Most edits to one leave it as it was.

use super::super::meaning::{Global, Meaning};
use crate::languages::wgsl::builtins::Stage;
use crate::languages::wgsl::types::{Access, AddressSpace, Type};

/// WebGPU counts each workgroup variable in units of this many bytes.
const WORKGROUP_GRANULE: u64 = 16;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(in super::super) struct Role {
    /// It counts without being used: the host sees it, or it asserts something.
    pub is_public: bool,
    pub is_entry_point: bool,
    pub stage: Option<Stage>,
    pub override_id: Option<u32>,
    pub claim: Option<Claim>,
    pub memory: Option<Memory>,
}

/// What a variable takes from each entry point that uses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in super::super) enum Claim {
    Slot { group: u32, binding: u32 },
    Immediate,
    WorkgroupBytes(u64),
}

/// The variables that some stage lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Memory {
    Workgroup,
    WritableBuffer,
    WritableTexture,
}

impl Role {
    pub(in super::super) fn of(meaning: &Meaning) -> Self {
        let private = Self::default();
        match meaning {
            Meaning::Unknown => Self { is_public: true, ..private },
            Meaning::Override { id, .. } => Self { is_public: true, override_id: *id, ..private },
            Meaning::Function(signature) => {
                let is_entry_point = signature.is_entry_point;
                Self { is_public: is_entry_point, is_entry_point, stage: signature.stage, ..private }
            }
            Meaning::Variable(global) => {
                let is_public = global.space.is_resource() || global.space.is_immediate();
                Self { is_public, claim: Claim::of(global), memory: Memory::of(global), ..private }
            }
            Meaning::Type(_) | Meaning::Const(..) => private,
        }
    }
}

impl Claim {
    fn of(global: &Global) -> Option<Self> {
        match global.space {
            AddressSpace::Workgroup => {
                Some(Self::WorkgroupBytes(global.ty.extent()?.size.next_multiple_of(WORKGROUP_GRANULE)))
            }
            space if space.is_immediate() => Some(Self::Immediate),
            _ => Some(Self::Slot { group: global.group?, binding: global.binding? }),
        }
    }
}

impl Memory {
    fn of(global: &Global) -> Option<Self> {
        match (global.space, &global.ty) {
            (AddressSpace::Workgroup, _) => Some(Self::Workgroup),
            (AddressSpace::Storage, _) if global.access != Access::Read => Some(Self::WritableBuffer),
            (_, Type::Texture(texture)) if texture.access != Access::Read => Some(Self::WritableTexture),
            _ => None,
        }
    }
}
