//! Slang, and HLSL as a dialect of it.

mod syntax;

pub use crate::pending::Pending as Slang;
