//! A host's types as its compiler lays them out, whatever the language.

use std::sync::Arc;

use crate::base::config::HostType;
use crate::base::db::Location;
use crate::languages::c_family::{BinaryOp, integer};
use crate::reflect::layout::{Scalar, ScalarKind};

/// How deep types, constants, scopes and includes may nest.
pub const MAX_DEPTH: usize = 128;

/// Why a layout is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub place: Location,
    /// A clause: "the type `Colour` is not known".
    pub reason: String,
    /// The type whose size, if it were configured, would settle it.
    pub type_name: Option<String>,
    pub is_syntax_error: bool,
}

pub type Known<T> = Result<T, Arc<Unknown>>;

impl Unknown {
    pub fn because(place: Location, reason: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { place, reason: reason.into(), type_name: None, is_syntax_error: false })
    }

    pub fn of_type(place: Location, name: &str) -> Arc<Self> {
        let reason = format!("the type `{name}` is not known");
        Arc::new(Self { place, reason, type_name: Some(name.into()), is_syntax_error: false })
    }

    pub fn syntax(place: Location, reason: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { place, reason: reason.into(), type_name: None, is_syntax_error: true })
    }
}

#[derive(Clone, Debug)]
pub struct Type {
    pub size: u64,
    pub align: u64,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Scalar(Scalar),
    /// An array, a vector or a matrix. One of no fixed length has length 0.
    Array {
        element: Arc<Type>,
        length: u64,
        stride: u64,
    },
    Record(Arc<Record>),
    /// A union, or a type whose size is configured: its bytes may be anything.
    Opaque,
}

impl Type {
    pub fn scalar(kind: ScalarKind, bytes: u8) -> Self {
        Self { size: bytes.into(), align: bytes.into(), form: Form::Scalar(Scalar { kind, bytes }) }
    }

    pub fn configured(configured: &HostType) -> Self {
        Self { size: configured.size, align: configured.align.get(), form: Form::Opaque }
    }

    pub fn record(record: &Arc<Record>) -> Known<Self> {
        let (size, align) = record.extent.clone()?;
        Ok(Self { size, align, form: Form::Record(record.clone()) })
    }

    /// A size past 64 bits saturates, and [`Packer`] refuses it.
    pub fn array(self, length: u64) -> Self {
        let (stride, align) = (self.size.checked_next_multiple_of(self.align).unwrap_or(u64::MAX), self.align);
        Self { size: stride.saturating_mul(length), align, form: Form::Array { element: self.into(), length, stride } }
    }

    /// With at least this alignment, and the size rounded up to it.
    pub fn aligned(self, align: u64) -> Self {
        let align = align.max(self.align);
        Self { size: self.size.checked_next_multiple_of(align).unwrap_or(u64::MAX), align, ..self }
    }
}

/// What decides where a struct's members lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    C,
    /// Rust promises nothing, but there is no more than one member to place.
    Lone,
    /// encase writes it out under WGSL's rules.
    Encase,
    /// Rust may reorder it.
    Unspecified,
}

#[derive(Clone, Debug)]
pub struct Record {
    /// The named namespaces and structs around it.
    pub scope: Vec<String>,
    /// Its own name first, then any that a typedef gives it. An unnamed struct goes by its variable's.
    pub names: Vec<String>,
    /// Of its name.
    pub place: Location,
    /// Where its `struct` keyword, with its visibility, starts.
    pub start: Location,
    pub representation: Representation,
    /// Set where a Bevy material fills several uniform buffers, and these are the members of one.
    pub binding: Option<u64>,
    pub members: Vec<Member>,
    /// Its size and alignment.
    pub extent: Known<(u64, u64)>,
    /// Where one undecided condition adds members: the struct when it fails, and when it holds.
    pub switched: Option<[Arc<Record>; 2]>,
}

impl Record {
    pub fn name(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub type_name: String,
    /// Of its name.
    pub place: Location,
    /// With its attributes and its final `;` or `,`. `None` if it shares its declaration or has no name.
    pub declaration: Option<Location>,
    /// Its offset and type.
    pub placed: Known<(u64, Type)>,
}

/// Places members one after the other. After one that is unknown, all are.
pub struct Packer {
    extent: Known<(u64, u64)>,
}

impl Packer {
    pub fn new() -> Self {
        Self { extent: Ok((0, 1)) }
    }

    pub fn give_up(&mut self, unknown: Arc<Unknown>) {
        if self.extent.is_ok() {
            self.extent = Err(unknown);
        }
    }

    /// The type's `align` is that of the member, after attributes and packing.
    pub fn place(&mut self, ty: Known<Type>, at: Location) -> Known<(u64, Type)> {
        let (end, align) = self.extent.clone()?;
        let placed = ty.and_then(|ty| {
            let offset = end.checked_next_multiple_of(ty.align);
            let fits = |offset: &u64| offset.checked_add(ty.size).is_some_and(|end| end < u64::MAX / 2);
            Ok((offset.filter(fits).ok_or_else(|| Unknown::because(at, "its size does not fit in 63 bits"))?, ty))
        });
        self.extent = placed.clone().map(|(offset, ty)| (offset + ty.size, align.max(ty.align)));
        placed
    }

    /// The struct's size and alignment.
    pub fn finish(self, least_align: u64) -> Known<(u64, u64)> {
        let (end, align) = self.extent?;
        let whole = Type { size: end, align, form: Form::Opaque }.aligned(least_align);
        Ok((whole.size, whole.align))
    }
}

/// The integer arithmetic that Rust and C share. `None` for another operator or on overflow.
pub fn arithmetic(left: i128, operator: &str, right: i128) -> Option<i128> {
    integer::exact(BinaryOp::spelt(operator)?, left, right)
}

/// An alignment is a power of two that compilers accept.
pub fn alignment(value: i128) -> Option<u64> {
    u64::try_from(value).ok().filter(|align| align.is_power_of_two() && *align <= 1 << 29)
}

impl Type {
    /// Itself, unless it is an array.
    pub fn innermost_element(&self) -> &Self {
        match &self.form {
            Form::Array { element, .. } => element.innermost_element(),
            _ => self,
        }
    }
}
