//! A language server and command line for WGSL, WESL, Slang, HLSL, GLSL and SPIR-V.
//!
//! A build script checks a shader, reflects it and writes host code for it through [`Shader`]. `docs/architecture.md` describes the layers.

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
mod library;
#[cfg(feature = "server")]
mod lsp;
mod reflect;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
pub use cli::run;
#[cfg(feature = "host")]
pub use host::{HostLanguage, Library};
pub use library::{Diagnostic, Error, Shader};
