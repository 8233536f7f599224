//! SPIR-V, as assembly text and as binaries.

mod grammar;
mod module;

pub use crate::pending::Pending as Spirv;
