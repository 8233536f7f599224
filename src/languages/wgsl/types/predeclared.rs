//! The predeclared types, type generators, enumerants and constants.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{Access, AddressSpace, Scalar, TexelFormat, Texture, TextureKind, Type};

/// A name that makes a type from a template list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Generator {
    Vector(u8),
    Matrix { columns: u8, rows: u8 },
    Array,
    Atomic,
    Pointer,
    Texture(TextureKind),
    Buffer,
    BindingArray,
    AccelerationStructure,
    RayQuery,
}

/// What a name means where nothing declares it, built-in functions aside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Predeclared {
    Type(Type),
    Generator(Generator),
    AddressSpace(AddressSpace),
    Access(Access),
    TexelFormat(TexelFormat),
    /// One of naga's `u32` constants for ray queries.
    Constant(u32),
}

const RAY_CONSTANTS: [(&str, u32); 15] = [
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NO_OPAQUE", 0x2),
    ("RAY_FLAG_TERMINATE_ON_FIRST_HIT", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NO_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_AABBS", 0x200),
    ("RAY_QUERY_INTERSECTION_NONE", 0),
    ("RAY_QUERY_INTERSECTION_TRIANGLE", 1),
    ("RAY_QUERY_INTERSECTION_GENERATED", 2),
    ("RAY_QUERY_INTERSECTION_AABB", 3),
];

static NAMES: LazyLock<FxHashMap<SmolStr, Predeclared>> = LazyLock::new(|| {
    // `atomic` is a generator here. The access mode of that name is known by its place.
    let modes = Access::ALL.into_iter().filter(|&it| it != Access::Atomic);
    let enumerants = (AddressSpace::WRITTEN.into_iter().map(|it| (it.name(), Predeclared::AddressSpace(it))))
        .chain(modes.map(|it| (it.name(), Predeclared::Access(it))))
        .chain(TexelFormat::all().map(|it| (it.name(), Predeclared::TexelFormat(it))))
        .chain(RAY_CONSTANTS.map(|(name, value)| (name, Predeclared::Constant(value))));
    let named = enumerants.chain(opaque_types()).map(|(name, meaning)| (SmolStr::new_static(name), meaning));
    named.chain(numeric_types()).collect()
});

fn numeric_types() -> Vec<(SmolStr, Predeclared)> {
    use Scalar::*;
    let scalars = [Bool, I32, U32, F32, F16, I64, U64, F64, I16, U16];
    let mut names = scalars.map(|it| (it.name().into(), Predeclared::Type(Type::Scalar(it)))).to_vec();
    for width in 2..=4 {
        names.push((format_smolstr!("vec{width}"), Predeclared::Generator(Generator::Vector(width))));
        for (suffix, scalar) in [('i', I32), ('u', U32), ('f', F32), ('h', F16)] {
            names.push((format_smolstr!("vec{width}{suffix}"), Predeclared::Type(Type::Vector(width, scalar))));
        }
    }
    for (columns, rows) in (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))) {
        names.push((
            format_smolstr!("mat{columns}x{rows}"),
            Predeclared::Generator(Generator::Matrix { columns, rows }),
        ));
        for (suffix, scalar) in [('f', F32), ('h', F16)] {
            let ty = Type::Matrix { columns, rows, scalar };
            names.push((format_smolstr!("mat{columns}x{rows}{suffix}"), Predeclared::Type(ty)));
        }
    }
    names
}

fn opaque_types() -> impl Iterator<Item = (&'static str, Predeclared)> {
    let textures = TextureKind::all().map(|kind| match kind.takes_template() {
        true => (kind.name(), Predeclared::Generator(Generator::Texture(kind))),
        false => (kind.name(), Predeclared::Type(Type::Texture(Texture::sampled(kind, Scalar::F32)))),
    });
    textures.chain([
        ("array", Predeclared::Generator(Generator::Array)),
        ("atomic", Predeclared::Generator(Generator::Atomic)),
        ("ptr", Predeclared::Generator(Generator::Pointer)),
        ("buffer", Predeclared::Generator(Generator::Buffer)),
        ("binding_array", Predeclared::Generator(Generator::BindingArray)),
        ("acceleration_structure", Predeclared::Generator(Generator::AccelerationStructure)),
        ("ray_query", Predeclared::Generator(Generator::RayQuery)),
        ("sampler", Predeclared::Type(Type::Sampler)),
        ("sampler_comparison", Predeclared::Type(Type::ComparisonSampler)),
        ("RayDesc", Predeclared::Type(Type::ray_desc())),
        ("RayIntersection", Predeclared::Type(Type::ray_intersection())),
    ])
}

impl Predeclared {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        NAMES.get(name)
    }

    pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        NAMES.iter().map(|(name, meaning)| (name.as_str(), meaning))
    }

    /// Whether only naga knows it.
    pub(crate) fn is_native(&self) -> bool {
        match self {
            Self::Type(ty) => matches!(
                ty,
                Type::Struct(_) | Type::Scalar(Scalar::I64 | Scalar::U64 | Scalar::F64 | Scalar::I16 | Scalar::U16)
            ),
            Self::Generator(it) => {
                matches!(it, Generator::BindingArray | Generator::AccelerationStructure | Generator::RayQuery)
            }
            Self::AddressSpace(space) => *space == AddressSpace::PushConstant,
            Self::TexelFormat(format) => format.is_native(),
            Self::Access(_) => false,
            Self::Constant(_) => true,
        }
    }
}
