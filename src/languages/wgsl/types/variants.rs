//! What is left of a type when unset flags choose between two declarations.

use std::sync::Arc;

use super::{AddressSpace, Count, Io, Member, Origin, Struct, Type};
use crate::languages::wgsl::syntax::ast::Condition;

/// Structs inside structs are merged this deep, which bounds the work.
const MAX_MERGED_DEPTH: u32 = 3;

impl Type {
    /// A type that allows all that either allows.
    pub(crate) fn shared_with(&self, other: &Self) -> Self {
        self.merged(other, MAX_MERGED_DEPTH)
    }

    fn merged(&self, other: &Self, depth: u32) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Array(one), Self::Array(two)) => {
                let count = if one.count == two.count { one.count.clone() } else { Count::Unknown };
                Self::array(one.element.merged(&two.element, depth), count)
            }
            (Self::Pointer(one), Self::Pointer(two)) => {
                let access = if one.access.allows(two.access) { one.access } else { two.access };
                Self::pointer(one.space.shared_with(two.space), one.store.merged(&two.store, depth), access)
            }
            (Self::Struct(one), Self::Struct(two)) if one.name == two.name && depth > 0 => {
                one.merged(two, depth - 1).map_or(Self::Unknown, |it| Self::Struct(Arc::new(it)))
            }
            _ => Self::Unknown,
        }
    }
}

impl Struct {
    fn merged(&self, other: &Self, depth: u32) -> Option<Self> {
        let open = |member: &Member, index| Member {
            index,
            condition: Condition::unreadable(),
            io: Io { is_broken: true, ..Io::default() },
            ..member.clone()
        };
        let mut members: Vec<Member> = self.members.iter().map(|member| open(member, member.index)).collect();
        for member in &other.members {
            match members.iter_mut().find(|it| it.name == member.name) {
                Some(same) => same.ty = same.ty.merged(&member.ty, depth),
                None => members.push(open(member, u32::MAX)),
            }
        }
        Some(Self::new(self.name.clone(), Origin::Variants(self.piece()?), members, self.is_broken || other.is_broken))
    }

    pub(crate) fn has_variants(&self) -> bool {
        matches!(self.origin, Origin::Variants(_))
    }
}

impl AddressSpace {
    pub(crate) fn shared_with(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }

    pub(crate) fn may_be(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }
}
