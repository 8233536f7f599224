//! Slots, sets and their allocation. Knows no language.

mod allocator;
mod slots;
#[cfg(test)]
mod tests;
mod usage;
pub mod webgpu;

pub use allocator::{Allocator, Leaf, Place, Start, collisions};
pub use slots::Slots;
pub use usage::{Class, Fault, Length, MAX_RESOURCES, Usage};

/// Where one resource is bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    /// The dotted path from the parameter.
    pub name: String,
    /// `None` for a global.
    pub entry_point: Option<String>,
    /// These two are `None` where the place is unknown or there is none; `note` then says why.
    pub set: Option<u64>,
    pub binding: Option<u64>,
    /// `None` for an unbounded array.
    pub count: Option<u64>,
    /// Such as "texture", "sampler", "uniform-buffer" or "storage-buffer".
    pub kind: &'static str,
    /// Direct3D's letter.
    pub register: Option<char>,
    /// Whether the source states the place.
    pub is_explicit: bool,
    /// Whether another resource that is used with it has the same place.
    pub collides: bool,
    pub note: Option<String>,
    /// See `Compilation::basis`.
    pub basis: super::Basis,
}
