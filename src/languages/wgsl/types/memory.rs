//! Address spaces, access modes and pointers.

use super::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AddressSpace {
    Function,
    Private,
    Workgroup,
    Uniform,
    Storage,
    Immediate,
    /// naga's older name for `immediate`.
    PushConstant,
    /// Textures and samplers. It cannot be written in source.
    Handle,
    /// Flags choose among several.
    Unknown,
}

impl AddressSpace {
    pub(crate) const WRITTEN: [Self; 7] = [
        Self::Function,
        Self::Private,
        Self::Workgroup,
        Self::Uniform,
        Self::Storage,
        Self::Immediate,
        Self::PushConstant,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Private => "private",
            Self::Workgroup => "workgroup",
            Self::Uniform => "uniform",
            Self::Storage => "storage",
            Self::Immediate => "immediate",
            Self::PushConstant => "push_constant",
            Self::Handle => "handle",
            Self::Unknown => "…",
        }
    }

    pub(crate) fn default_access(self) -> Access {
        match self {
            Self::Function | Self::Private | Self::Workgroup => Access::ReadWrite,
            _ => Access::Read,
        }
    }

    /// Whether its variables are bound with `@group` and `@binding`.
    pub(crate) fn is_resource(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage | Self::Handle)
    }

    pub(crate) fn is_immediate(self) -> bool {
        matches!(self, Self::Immediate | Self::PushConstant)
    }

    /// Whether the host fills its memory.
    pub(crate) fn is_host_shared(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage) || self.is_immediate()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
    /// naga's, for storage textures.
    Atomic,
}

impl Access {
    pub(crate) const ALL: [Self; 4] = [Self::Read, Self::Write, Self::ReadWrite, Self::Atomic];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::ReadWrite => "read_write",
            Self::Atomic => "atomic",
        }
    }

    /// Whether it permits all that `needed` does.
    pub(crate) fn allows(self, needed: Self) -> bool {
        self == needed || self == Self::Atomic || (self == Self::ReadWrite && needed != Self::Atomic)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    pub space: AddressSpace,
    pub store: Type,
    pub access: Access,
}
