//! Types, and the declarations that they and names refer to.

mod conversion;
mod declared;
mod generic;
pub(super) mod names;
mod opaque;
mod scalar;

use std::fmt;
use std::sync::Arc;

pub(super) use self::conversion::{Conversions, Cost};
pub(super) use self::declared::{Constancy, Function, Qualifiers, Storage, Struct, Traits, Variable};
pub(super) use self::generic::{Family, Generic, may_equal};
pub(super) use self::opaque::{Dim, Opaque, Texture, TextureKind};
pub(super) use self::scalar::{Number, Scalar, ScalarSet};
use crate::languages::c_family::Symbol;

/// The scalars of a constant, in the order in which a constructor takes them.
pub(super) type Value = Arc<[Number]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Vector(u8),
    Matrix { columns: u8, rows: u8 },
}

impl Form {
    /// A scalar for 1, else a vector.
    pub(super) fn of(count: u8) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count) }
    }

    pub(super) fn components(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count.into(),
            Self::Matrix { columns, rows } => (columns * rows).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    Known(u32),
    /// By a specialization constant. glslang lays out so many elements, whatever the host sets.
    Specialized(u32),
    /// The brackets are empty.
    Unsized,
    /// There is one, which we cannot work out.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// We cannot judge it.
    Unknown,
    /// Its error has been reported.
    Broken,
    Void,
    String,
    Numeric(Scalar, Form),
    Opaque(Opaque),
    Generic(Arc<Generic>),
    Array(Arc<Type>, Length),
    /// Also a block.
    Struct(Arc<Struct>),
    /// A buffer reference, by its block's name: the block may hold references to itself.
    Reference(Symbol),
}

impl Type {
    pub(super) const BOOL: Self = Self::Numeric(Scalar::Bool, Form::Scalar);
    pub(super) const INT: Self = Self::Numeric(Scalar::Int, Form::Scalar);

    pub(super) fn array(self, length: Length) -> Self {
        Self::Array(Arc::new(self), length)
    }

    /// Without any brackets.
    pub(super) fn innermost(&self) -> &Self {
        let mut ty = self;
        while let Self::Array(element, _) = ty {
            ty = element;
        }
        ty
    }

    /// The outermost first.
    pub(super) fn lengths(&self) -> impl Iterator<Item = Length> {
        let levels =
            std::iter::successors(Some(self), |ty| if let Self::Array(element, _) = ty { Some(element) } else { None });
        levels.filter_map(|ty| if let Self::Array(_, length) = ty { Some(*length) } else { None })
    }

    /// Whether nothing may be said about it.
    pub(super) fn is_unjudged(&self) -> bool {
        matches!(self.innermost(), Self::Unknown | Self::Broken)
    }

    pub(super) fn is_tensor(&self) -> bool {
        matches!(self, Self::Generic(generic) if generic.family == Family::Tensor)
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    pub(super) fn is_unsized(&self) -> bool {
        self.lengths().any(|length| length == Length::Unsized)
    }

    pub(super) fn is_scalar_integer(&self) -> bool {
        matches!(self, Self::Numeric(scalar, Form::Scalar) if scalar.is_integer())
    }

    pub(super) fn as_struct(&self) -> Option<&Arc<Struct>> {
        if let Self::Struct(declared) = self { Some(declared) } else { None }
    }

    /// What it is or holds, at any depth.
    pub(super) fn traits(&self) -> Traits {
        let own = match self.innermost() {
            Self::Struct(declared) => Traits { depth: declared.traits.depth + 1, ..declared.traits },
            Self::Opaque(_) => Traits { has_opaque: true, ..Traits::default() },
            Self::Numeric(scalar, _) => Traits {
                has_data: true,
                has_bool: *scalar == Scalar::Bool,
                scalars: ScalarSet::of(*scalar),
                needs_flat: scalar.is_integer() || *scalar == Scalar::Double,
                has_64_bits: scalar.bits() == 64,
                ..Traits::default()
            },
            Self::Generic(generic) if generic.component.is_format() && generic.family != Family::Tensor => {
                Traits { scalars: ScalarSet::of(generic.component), ..Traits::default() }
            }
            Self::Reference(_) => Traits { has_data: true, has_64_bits: true, ..Traits::default() },
            _ => Traits::default(),
        };
        Traits { has_array: own.has_array || self.is_array(), ..own }
    }

    /// How many scalars a constant of this type has.
    pub(super) fn components(&self) -> Option<usize> {
        match self {
            Self::Numeric(_, form) => Some(form.components()),
            Self::Array(element, Length::Known(length)) => element.components()?.checked_mul(*length as usize),
            Self::Struct(declared) => declared.components,
            _ => None,
        }
    }

    /// Equal, as far as can be told.
    pub(super) fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown | Self::Broken, _) | (_, Self::Unknown | Self::Broken) => true,
            (Self::Array(element, length), Self::Array(other_element, other_length)) => {
                (length == other_length || [length, other_length].contains(&&Length::Unknown))
                    && element.matches(other_element)
            }
            (Self::Generic(own), Self::Generic(other)) => own.matches(other),
            _ => self == other,
        }
    }

    /// As a declaration writes it: `vec3 axes[2]`.
    pub(super) fn declare(&self, name: &str) -> String {
        let (whole, element) = (self.to_string(), self.innermost().to_string());
        format!("{element} {name}{}", &whole[element.len()..]).trim_end().to_owned()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown | Self::Broken => f.write_str("?"),
            Self::Void => f.write_str("void"),
            Self::String => f.write_str("string"),
            Self::Numeric(scalar, Form::Scalar) => f.write_str(scalar.name()),
            Self::Numeric(scalar, Form::Vector(count)) => write!(f, "{}vec{count}", scalar.prefix()),
            Self::Numeric(scalar, Form::Matrix { columns, rows }) if columns == rows => {
                write!(f, "{}mat{columns}", scalar.prefix())
            }
            Self::Numeric(scalar, Form::Matrix { columns, rows }) => {
                write!(f, "{}mat{columns}x{rows}", scalar.prefix())
            }
            Self::Opaque(opaque) => opaque.fmt(f),
            Self::Generic(generic) => generic.fmt(f),
            Self::Struct(declared) if declared.name.text.is_empty() => f.write_str("struct"),
            Self::Struct(declared) => declared.name.text.fmt(f),
            Self::Reference(name) => name.fmt(f),
            Self::Array(..) => {
                self.innermost().fmt(f)?;
                self.lengths().try_for_each(|length| match length {
                    Length::Known(length) | Length::Specialized(length) => write!(f, "[{length}]"),
                    Length::Unsized => f.write_str("[]"),
                    Length::Unknown => f.write_str("[?]"),
                })
            }
        }
    }
}
