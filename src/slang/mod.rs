//! Slang, and HLSL as a dialect of it.

mod check;
mod consts;
mod library;
mod resolve;
mod syntax;
mod types;

pub use crate::pending::Pending as Slang;
