//! WGSL's types, as plain values that know nothing of the source.

mod composite;
mod conversion;
mod display;
mod memory;
mod predeclared;
mod scalar;
mod texture;
mod variants;

use std::sync::Arc;

pub(crate) use composite::{Array, Count, Io, Member, Origin, Struct};
pub(crate) use memory::{Access, AddressSpace, Pointer};
pub(crate) use predeclared::{Generator, Predeclared};
pub(crate) use scalar::Scalar;
pub(crate) use texture::{TexelFormat, Texture, TextureKind};

/// The type of a value or of a variable's contents. Being a reference is a property of an expression, not a type.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The source is broken here, or the type depends on a flag or a missing import. It satisfies every rule.
    #[default]
    Unknown,
    Scalar(Scalar),
    Vector(u8, Scalar),
    Matrix {
        columns: u8,
        rows: u8,
        scalar: Scalar,
    },
    Atomic(Scalar),
    Array(Arc<Array>),
    Struct(Arc<Struct>),
    Pointer(Arc<Pointer>),
    Texture(Texture),
    Sampler,
    ComparisonSampler,
    /// Untyped bytes, read through `bufferView`.
    Buffer(Count),
    BindingArray(Arc<Array>),
    AccelerationStructure,
    RayQuery,
}

impl Type {
    pub(crate) const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub(crate) const U32: Self = Self::Scalar(Scalar::U32);
    pub(crate) const F32: Self = Self::Scalar(Scalar::F32);

    /// A vector, or a scalar if `width` is 1.
    pub(crate) fn of_width(width: u8, scalar: Scalar) -> Self {
        if width == 1 { Self::Scalar(scalar) } else { Self::Vector(width, scalar) }
    }

    pub(crate) fn array(element: Self, count: Count) -> Self {
        if element.is_unknown() { element } else { Self::Array(Arc::new(Array::new(element, count))) }
    }

    pub(crate) fn pointer(space: AddressSpace, store: Self, access: Access) -> Self {
        if store.is_unknown() { store } else { Self::Pointer(Arc::new(Pointer { space, store, access })) }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// The number and type of the components of a scalar or a vector.
    pub(crate) fn components(&self) -> Option<(u8, Scalar)> {
        match *self {
            Self::Scalar(scalar) => Some((1, scalar)),
            Self::Vector(width, scalar) => Some((width, scalar)),
            _ => None,
        }
    }

    /// The scalar that an automatic conversion would change.
    pub(crate) fn leaf(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(_, scalar) | Self::Matrix { scalar, .. } => Some(*scalar),
            Self::Array(array) => array.element.leaf(),
            Self::Struct(it) if matches!(it.origin, Origin::Frexp | Origin::Modf) => it.members[0].ty.leaf(),
            _ => None,
        }
    }

    pub(crate) fn is_abstract(&self) -> bool {
        self.leaf().is_some_and(Scalar::is_abstract)
    }

    pub(crate) fn is_integer_scalar(&self) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.is_integer())
    }

    /// Whether it stands for a resource that is not memory, such as a texture.
    pub(crate) fn is_handle(&self) -> bool {
        match self {
            Self::Texture(_) | Self::Sampler | Self::ComparisonSampler | Self::AccelerationStructure => true,
            Self::BindingArray(array) => array.element.is_handle(),
            _ => false,
        }
    }

    /// Whether it can be a member of a struct or an element of an array.
    pub(crate) fn is_plain(&self) -> bool {
        use Type::*;
        matches!(self, Unknown | Scalar(_) | Vector(..) | Matrix { .. } | Atomic(_) | Array(_) | Struct(_))
    }

    /// Whether its values can be made, loaded, stored, passed and returned.
    pub(crate) fn is_constructible(&self) -> bool {
        let traits = self.traits();
        self.is_plain() && !(traits.has_atomic || traits.has_runtime_array || traits.has_override_count)
    }

    /// Whether a `let` or a parameter can have it.
    pub(crate) fn is_passable(&self) -> bool {
        self.is_constructible() || self.is_handle() || matches!(self, Self::Pointer(_))
    }

    /// The type of `value[index]`.
    pub(crate) fn element(&self) -> Option<Self> {
        match self {
            Self::Vector(_, scalar) => Some(Self::Scalar(*scalar)),
            Self::Matrix { rows, scalar, .. } => Some(Self::Vector(*rows, *scalar)),
            Self::Array(array) | Self::BindingArray(array) => Some(array.element.clone()),
            _ => None,
        }
    }

    /// How many elements can be indexed, where that is known now.
    pub(crate) fn length(&self) -> Option<u32> {
        match self {
            Self::Vector(count, _) | Self::Matrix { columns: count, .. } => Some((*count).into()),
            Self::Array(array) | Self::BindingArray(array) => array.count.fixed(),
            _ => None,
        }
    }
}
