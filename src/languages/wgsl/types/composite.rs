//! Arrays and structs. Each sums up its parts when it is made, so no question about a type walks all of it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smol_str::{SmolStr, format_smolstr};

use super::{Scalar, Type};
use crate::base::db::Piece;
use crate::languages::wgsl::builtins::{BuiltinValue, Interpolation};
use crate::languages::wgsl::syntax::ast::Condition;
use crate::reflect::layout::{self, Extent, Packer, Rules, ScalarKind};

/// What a type holds, at any depth.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Traits {
    pub has_bool: bool,
    pub has_atomic: bool,
    pub has_runtime_array: bool,
    pub has_override_count: bool,
    /// The largest count of a fixed-size array, and 1 for any other array.
    pub longest_array: u32,
    /// How many arrays and structs lie inside one another.
    pub depth: u32,
    /// How many scalars one value is made of.
    pub scalars: u64,
}

impl Traits {
    fn beside(self, other: Self) -> Self {
        Self {
            has_bool: self.has_bool || other.has_bool,
            has_atomic: self.has_atomic || other.has_atomic,
            has_runtime_array: self.has_runtime_array || other.has_runtime_array,
            has_override_count: self.has_override_count || other.has_override_count,
            longest_array: self.longest_array.max(other.longest_array),
            depth: self.depth.max(other.depth),
            scalars: self.scalars.saturating_add(other.scalars),
        }
    }
}

/// A size past 64 bits stands as the largest, which the rule on sizes then reports.
fn saturated(extent: Option<Extent>, align: u64) -> Extent {
    extent.unwrap_or(Extent { size: u64::MAX, align })
}

impl Scalar {
    pub(crate) fn stored(self) -> layout::Scalar {
        let kind = match self {
            Self::Bool => ScalarKind::Bool,
            _ if self.is_float() => ScalarKind::Float,
            _ if self.is_signed() => ScalarKind::Signed,
            _ => ScalarKind::Unsigned,
        };
        layout::Scalar { kind, bytes: (self.concrete().bits() / 8) as u8 }
    }
}

impl Type {
    pub(crate) fn traits(&self) -> Traits {
        let numbers =
            |count: u8, scalar| Traits { has_bool: scalar == Scalar::Bool, scalars: count.into(), ..Traits::default() };
        match self {
            Self::Scalar(scalar) => numbers(1, *scalar),
            Self::Vector(width, scalar) => numbers(*width, *scalar),
            Self::Matrix { columns, rows, scalar } => numbers(columns * rows, *scalar),
            Self::Atomic(scalar) => Traits { has_atomic: true, ..numbers(1, *scalar) },
            Self::Array(array) => array.traits,
            Self::Struct(it) => it.traits,
            Self::Buffer(count) => count.traits(),
            _ => Traits::default(),
        }
    }

    /// The specification's SizeOf and AlignOf, in which a runtime-sized array counts one element.
    /// `None` for what is not memory, and where a flag, an override or a mistake leaves it open.
    pub(crate) fn extent(&self) -> Option<Extent> {
        let vector = |width: u8, scalar: Scalar| Rules::Wgsl.vector(scalar.stored(), width);
        match self {
            Self::Scalar(scalar) | Self::Atomic(scalar) => Some(vector(1, *scalar)),
            Self::Vector(width, scalar) => Some(vector(*width, *scalar)),
            Self::Matrix { columns, rows, scalar } => Rules::Wgsl.array(vector(*rows, *scalar), (*columns).into()),
            Self::Array(array) => array.extent,
            Self::Struct(it) => it.extent,
            _ => None,
        }
    }
}

/// The element count of an array, or the bytes of a buffer.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Count {
    Fixed(u32),
    Runtime,
    Override(Arc<(Piece, SmolStr)>),
    /// An override-expression other than a name equals no other, so it is known by where it is written.
    Computed(Piece, u32),
    /// It comes from the host, or its expression is broken.
    Unknown,
}

impl Count {
    pub(crate) fn fixed(&self) -> Option<u32> {
        if let Self::Fixed(count) = self { Some(*count) } else { None }
    }

    pub(super) fn may_equal(&self, other: &Self) -> bool {
        self == other || *self == Self::Unknown || *other == Self::Unknown
    }

    fn traits(&self) -> Traits {
        let has_override_count = matches!(self, Self::Override(_) | Self::Computed(..));
        Traits { has_runtime_array: *self == Self::Runtime, has_override_count, ..Traits::default() }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub element: Type,
    pub count: Count,
    traits: Traits,
    extent: Option<Extent>,
}

impl Array {
    pub(crate) fn new(element: Type, count: Count) -> Self {
        let length = count.fixed().unwrap_or(1);
        let mut traits = element.traits().beside(Traits { longest_array: length, ..count.traits() });
        traits.depth += 1;
        traits.scalars = traits.scalars.saturating_mul(length.into());
        let extent = element
            .extent()
            .filter(|_| matches!(count, Count::Fixed(_) | Count::Runtime))
            .map(|it| saturated(Rules::Wgsl.array(it, length.into()), it.align));
        Self { element, count, traits, extent }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Declared(Piece),
    /// Flags choose among several declarations, of which this is the first.
    Variants(Piece),
    Frexp,
    Modf,
    /// Any other struct that a built-in function takes or returns.
    Predeclared,
}

/// The attributes that make a member, a parameter or a result part of a stage's interface.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Io {
    pub builtin: Option<BuiltinValue>,
    /// The inner `None` is a number that is not known.
    pub location: Option<Option<u32>>,
    pub blend_src: Option<Option<u32>>,
    pub interpolation: Option<Interpolation>,
    /// The second argument of `@interpolate`, by its place in [`Interpolation::samplings`].
    pub sampling: u8,
    /// An attribute here is wrong and has been reported, so what is missing proves nothing.
    pub is_broken: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub name: SmolStr,
    pub ty: Type,
    /// Its place among the members as written, some of which flags may have removed. Past the end if only a
    /// later variant of its struct has it.
    pub index: u32,
    /// The flags that it depends on, of those that are not set.
    pub condition: Condition,
    /// `@align`. The inner `None` is a number that is not known.
    pub align: Option<Option<u32>>,
    pub size: Option<Option<u32>>,
    pub io: Io,
}

impl Member {
    fn plain(index: u32, name: &'static str, ty: Type) -> Self {
        let name = SmolStr::new_static(name);
        Self { name, ty, index, condition: Condition::ALWAYS, align: None, size: None, io: Io::default() }
    }

    /// With `@align` and `@size` applied.
    pub(crate) fn extent(&self) -> Option<Extent> {
        let own = self.ty.extent().filter(|_| self.condition.is_always())?;
        let given = |attribute: Option<Option<u32>>, own| attribute.map_or(Some(own), |bytes| bytes.map(u64::from));
        Some(Extent { size: given(self.size, own.size)?, align: given(self.align, own.align)? })
    }
}

#[derive(Debug)]
pub(crate) struct Struct {
    pub name: SmolStr,
    pub origin: Origin,
    pub members: Vec<Member>,
    /// A syntax error may have swallowed members.
    pub is_broken: bool,
    traits: Traits,
    extent: Option<Extent>,
    /// Stands for the members when structs are compared: a struct that holds another twice, seventy times over, is too
    /// large to walk.
    digest: u64,
}

impl Struct {
    pub(crate) fn new(name: SmolStr, origin: Origin, members: Vec<Member>, is_broken: bool) -> Self {
        let certain = members.iter().filter(|member| member.condition.is_always());
        let mut traits = certain.fold(Traits::default(), |traits, member| traits.beside(member.ty.traits()));
        traits.depth = 1 + members.iter().map(|member| member.ty.traits().depth).max().unwrap_or(0);
        let digest = FxBuildHasher.hash_one((&name, &members, is_broken));
        let mut new = Self { name, origin, members, is_broken, traits, extent: None, digest };
        new.extent = new.measure();
        new
    }

    fn measure(&self) -> Option<Extent> {
        let (mut packer, mut fits, mut align) = (Packer::new(Rules::Wgsl), true, 1);
        for member in &self.members {
            let extent = member.extent()?;
            fits &= packer.place(extent).is_some();
            align = align.max(extent.align);
        }
        (!self.is_broken).then(|| saturated(packer.finish().filter(|_| fits), align))
    }

    /// Each member's offset and extent, up to the first that is not known.
    pub(crate) fn offsets(&self) -> impl Iterator<Item = (u64, Extent)> {
        let place = |packer: &mut Packer, extent| Some((packer.place(extent)?, extent));
        self.members.iter().map_while(Member::extent).scan(Packer::new(Rules::Wgsl), place)
    }

    pub(crate) fn piece(&self) -> Option<Piece> {
        if let Origin::Declared(piece) | Origin::Variants(piece) = self.origin { Some(piece) } else { None }
    }

    /// Whether the same members exist whatever the flags, and all were read.
    pub(crate) fn is_settled(&self) -> bool {
        !self.is_broken && self.members.iter().all(|member| member.condition.is_always())
    }
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        (self.origin, self.digest) == (other.origin, other.digest)
    }
}

impl Eq for Struct {}

impl Hash for Struct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.origin, self.digest).hash(state);
    }
}

/// The structs that built-in functions take and return.
impl Type {
    fn predeclared_struct<const N: usize>(name: SmolStr, origin: Origin, members: [(&'static str, Self); N]) -> Self {
        let members = members.into_iter().zip(0..).map(|((name, ty), index)| Member::plain(index, name, ty)).collect();
        Self::Struct(Arc::new(Struct::new(name, origin, members, false)))
    }

    pub(crate) fn frexp_result(width: u8, scalar: Scalar) -> Self {
        let exponent = if scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 };
        let members = [("fract", Self::of_width(width, scalar)), ("exp", Self::of_width(width, exponent))];
        Self::predeclared_struct(result_name("frexp", width, scalar), Origin::Frexp, members)
    }

    pub(crate) fn modf_result(width: u8, scalar: Scalar) -> Self {
        let members = [("fract", Self::of_width(width, scalar)), ("whole", Self::of_width(width, scalar))];
        Self::predeclared_struct(result_name("modf", width, scalar), Origin::Modf, members)
    }

    pub(crate) fn exchange_result(scalar: Scalar) -> Self {
        let members = [("old_value", Self::Scalar(scalar)), ("exchanged", Self::BOOL)];
        Self::predeclared_struct(result_name("atomic_compare_exchange", 1, scalar), Origin::Predeclared, members)
    }

    pub(super) fn ray_desc() -> Self {
        let point = || Self::Vector(3, Scalar::F32);
        let members = [
            ("flags", Self::U32),
            ("cull_mask", Self::U32),
            ("tmin", Self::F32),
            ("tmax", Self::F32),
            ("origin", point()),
            ("dir", point()),
        ];
        Self::predeclared_struct("RayDesc".into(), Origin::Predeclared, members)
    }

    pub(super) fn ray_intersection() -> Self {
        let transform = || Self::Matrix { columns: 4, rows: 3, scalar: Scalar::F32 };
        let members = [
            ("kind", Self::U32),
            ("t", Self::F32),
            ("instance_custom_data", Self::U32),
            ("instance_index", Self::U32),
            ("sbt_record_offset", Self::U32),
            ("geometry_index", Self::U32),
            ("primitive_index", Self::U32),
            ("barycentrics", Self::Vector(2, Scalar::F32)),
            ("front_face", Self::BOOL),
            ("object_to_world", transform()),
            ("world_to_object", transform()),
            // The names that naga gave the third and fourth members before version 25.
            ("instance_custom_index", Self::U32),
            ("instance_id", Self::U32),
        ];
        Self::predeclared_struct("RayIntersection".into(), Origin::Predeclared, members)
    }
}

fn result_name(function: &str, width: u8, scalar: Scalar) -> SmolStr {
    let scalar = if scalar.is_abstract() { "abstract" } else { scalar.name() };
    match width {
        1 => format_smolstr!("__{function}_result_{scalar}"),
        _ => format_smolstr!("__{function}_result_vec{width}_{scalar}"),
    }
}
