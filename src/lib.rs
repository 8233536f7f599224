//! A language server and command line for WGSL, WESL, Slang, HLSL, GLSL and SPIR-V.
//!
//! A build script checks a shader, reflects it and writes host code for it through [`Shader`]. `docs/architecture.md` describes the layers.

// Without a shell, nothing calls the editor features. WebAssembly has no use for what serves threads.
#![cfg_attr(any(not(feature = "cli"), target_family = "wasm"), allow(dead_code, unused_imports))]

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
#[cfg(not(target_family = "wasm"))]
mod library;
#[cfg(feature = "server")]
mod lsp;
mod reflect;
#[cfg(test)]
mod testing;
#[cfg(all(target_family = "wasm", feature = "cli"))]
mod wasm;

#[cfg(all(feature = "cli", not(target_family = "wasm")))]
pub use cli::run;
#[cfg(feature = "host")]
pub use host::{HostLanguage, Library};
#[cfg(not(target_family = "wasm"))]
pub use library::{Diagnostic, Error, Shader};
