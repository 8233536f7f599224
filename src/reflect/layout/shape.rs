//! What a layout needs to know about a type.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// bfloat16, which has the width of a half and the exponent of a float.
    BrainFloat,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub kind: ScalarKind,
    /// In a shape, the rules may overrule this for a `Bool`. In a layout it is final.
    pub bytes: u8,
}

/// Which vectors of a matrix lie together in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    /// `columns` vectors of `rows` scalars.
    ColumnMajor,
    /// `rows` vectors of `columns` scalars.
    RowMajor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar(Scalar),
    Vector {
        scalar: Scalar,
        count: u8,
    },
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
        order: MatrixOrder,
        /// The compiler replaces it with an array of vectors, so no rule that is peculiar to matrices applies.
        is_split: bool,
    },
    /// A runtime-sized array has no length.
    Array {
        element: Arc<Shape>,
        length: Option<u64>,
    },
    Struct(Arc<StructShape>),
    /// Why the shape cannot be known, as a clause: "it depends on the flag `SKINNED`".
    Unknown(SmolStr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: SmolStr,
    /// As its own language writes it.
    pub type_name: SmolStr,
    pub shape: Shape,
    pub explicit_align: Option<u64>,
    pub explicit_size: Option<u64>,
    /// The next field follows this one, wherever it lies.
    pub explicit_offset: Option<u64>,
    /// It is the last field that a base struct gives, so the base's own tail padding follows it.
    pub ends_base: bool,
}

impl Field {
    pub fn new(name: SmolStr, type_name: SmolStr, shape: Shape) -> Self {
        Self {
            name,
            type_name,
            shape,
            explicit_align: None,
            explicit_size: None,
            explicit_offset: None,
            ends_base: false,
        }
    }
}

/// Compared by a fingerprint, since structs that hold each other twice are exponential to walk.
#[derive(Debug)]
pub struct StructShape {
    pub name: SmolStr,
    pub fields: Vec<Field>,
    fingerprint: u64,
}

impl StructShape {
    pub fn new(name: SmolStr, fields: Vec<Field>) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        (&name, &fields).hash(&mut hasher);
        Arc::new(Self { name, fields, fingerprint: hasher.finish() })
    }
}

impl PartialEq for StructShape {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.name == other.name
    }
}

impl Eq for StructShape {}

impl Hash for StructShape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}
