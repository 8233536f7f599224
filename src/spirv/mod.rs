//! SPIR-V, as assembly text and as binaries.

mod grammar;
mod module;
