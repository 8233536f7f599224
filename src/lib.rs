//! A language server and command line for WGSL, WESL, Slang, HLSL and SPIR-V.
//!
//! The program is the interface: this library offers only its entry point. `docs/architecture.md` describes the layers.

mod binding;
mod cli;
mod config;
mod db;
mod diagnostic;
mod front_ends;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod host;
mod ide;
mod language;
mod layout;
mod lsp;
mod slang;
mod spirv;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod wgsl;

pub use cli::run;
