//! A language server and command line for WGSL, WESL, Slang, HLSL and SPIR-V.
//!
//! The program is the interface: this library offers only its entry point. `docs/architecture.md` describes the layers.

mod base;
mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod host;
mod ide;
mod languages;
mod lsp;
mod reflect;
#[cfg(test)]
mod testing;

pub use cli::run;
