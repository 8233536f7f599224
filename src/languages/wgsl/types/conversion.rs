//! Automatic conversions.

use super::{AddressSpace, Count, Origin, Scalar, Type};

impl Type {
    /// The same shape over another scalar.
    pub(crate) fn with_leaf(&self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(width, _) => Self::Vector(*width, scalar),
            Self::Matrix { columns, rows, .. } => Self::Matrix { columns: *columns, rows: *rows, scalar },
            Self::Array(array) => Self::array(array.element.with_leaf(scalar), array.count.clone()),
            Self::Struct(it) => match (it.origin, it.members.first().and_then(|member| member.ty.components())) {
                (Origin::Frexp, Some((width, _))) => Self::frexp_result(width, scalar),
                (Origin::Modf, Some((width, _))) => Self::modf_result(width, scalar),
                _ => self.clone(),
            },
            _ => self.clone(),
        }
    }

    /// The specification's concretization.
    pub(crate) fn concrete(&self) -> Self {
        match self.leaf() {
            Some(leaf) if leaf.is_abstract() => self.with_leaf(leaf.concrete()),
            _ => self.clone(),
        }
    }

    /// Whether a value of this type may stand where `target` is needed.
    pub(crate) fn converts_to(&self, target: &Self) -> bool {
        match (self, target) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Scalar(from), Self::Scalar(to)) => from.converts_to(*to),
            (Self::Vector(width, from), Self::Vector(needed, to)) => width == needed && from.converts_to(*to),
            (Self::Matrix { scalar: from, .. }, Self::Matrix { scalar: to, .. }) => {
                from.converts_to(*to) && self.with_leaf(*to) == *target
            }
            (Self::Array(from), Self::Array(to)) | (Self::BindingArray(from), Self::BindingArray(to)) => {
                from.count.may_equal(&to.count) && from.element.converts_to(&to.element)
            }
            (Self::Struct(from), Self::Struct(to)) if self.is_abstract() => {
                from.origin == to.origin && from.members[0].ty.converts_to(&to.members[0].ty)
            }
            (Self::Struct(from), Self::Struct(to)) if from.has_variants() || to.has_variants() => from.name == to.name,
            (Self::Pointer(from), Self::Pointer(to)) => {
                let is_open = from.space == AddressSpace::Unknown || to.space == AddressSpace::Unknown;
                (is_open || (from.space, from.access) == (to.space, to.access)) && from.store.converts_to(&to.store)
            }
            (Self::Buffer(from), Self::Buffer(to)) => from.may_equal(to),
            _ => self == target,
        }
    }

    /// As an argument, a pointer to a buffer also serves for one to a smaller or unsized buffer.
    pub(crate) fn passes_as(&self, parameter: &Self) -> bool {
        if let (Self::Pointer(from), Self::Pointer(to)) = (self, parameter)
            && let (Self::Buffer(given), Self::Buffer(needed)) = (&from.store, &to.store)
            && (from.space, from.access) == (to.space, to.access)
            && (*needed == Count::Runtime
                || given.fixed().zip(needed.fixed()).is_some_and(|(given, needed)| given > needed))
        {
            return true;
        }
        self.converts_to(parameter)
    }

    /// The type that both convert to with the lowest rank.
    pub(crate) fn common(&self, other: &Self) -> Option<Self> {
        if self.is_unknown() || other.is_unknown() {
            Some(Self::Unknown)
        } else if self.converts_to(other) {
            Some(other.clone())
        } else {
            other.converts_to(self).then(|| self.clone())
        }
    }
}
