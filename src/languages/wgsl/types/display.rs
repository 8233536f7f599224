//! Types as they are written in WGSL.

use std::fmt::{self, Display, Formatter};

use super::{AddressSpace, Count, Scalar, Texture, Type};

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Display for AddressSpace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(count) => write!(f, "{count}"),
            Self::Override(named) => f.write_str(&named.1),
            Self::Runtime | Self::Computed(..) | Self::Unknown => f.write_str("…"),
        }
    }
}

impl Display for Texture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.name())?;
        match self.format {
            Some(format) => write!(f, "<{}, {}>", format.name(), self.access.name()),
            None if self.kind.takes_template() => write!(f, "<{}>", self.sampled),
            None => Ok(()),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Vector(width, scalar) => write!(f, "vec{width}<{scalar}>"),
            Self::Matrix { columns, rows, scalar } => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Self::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Self::Array(array) | Self::BindingArray(array) => {
                let name = if matches!(self, Self::Array(_)) { "array" } else { "binding_array" };
                match &array.count {
                    Count::Runtime => write!(f, "{name}<{}>", array.element),
                    count => write!(f, "{name}<{}, {count}>", array.element),
                }
            }
            Self::Struct(it) => f.write_str(&it.name),
            Self::Pointer(it) if it.space == AddressSpace::Storage => {
                write!(f, "ptr<storage, {}, {}>", it.store, it.access.name())
            }
            Self::Pointer(it) => write!(f, "ptr<{}, {}>", it.space, it.store),
            Self::Texture(texture) => texture.fmt(f),
            Self::Sampler => f.write_str("sampler"),
            Self::ComparisonSampler => f.write_str("sampler_comparison"),
            Self::Buffer(Count::Runtime) => f.write_str("buffer"),
            Self::Buffer(count) => write!(f, "buffer<{count}>"),
            Self::AccelerationStructure => f.write_str("acceleration_structure"),
            Self::RayQuery => f.write_str("ray_query"),
        }
    }
}
