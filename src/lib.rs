//! A language server and command line for WGSL, WESL, Slang, HLSL and SPIR-V.
//!
//! The program is the interface: this library offers only its entry point. `docs/architecture.md` describes the layers.

// Without a shell, nothing calls the editor features.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
#[cfg(feature = "cli")]
mod cli;
mod compilation;
mod embed;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(feature = "host")]
mod host;
mod ide;
mod languages;
#[cfg(feature = "server")]
mod lsp;
mod reflect;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
pub use cli::run;
