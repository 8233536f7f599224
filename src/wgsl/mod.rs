//! WGSL, with the imports and flags of WESL and naga_oil.

mod syntax;

pub use crate::pending::Pending as Wgsl;
