//! Small annotated sources.

mod bodies;
mod declarations;
mod dialects;
mod editing;
mod extensions;
mod incremental;
mod reflection;

use crate::testing::{Project, check};

/// Checks the statements of a fragment shader's `main`.
#[track_caller]
fn check_main(statements: &str) {
    check("a.frag", &format!("#version 450\nvoid main() {{\n{statements}\n}}"));
}

/// One file, compiled with these flags.
fn with_flags(flags: &str, name: &str, source: &str) -> Project {
    Project::new(&[("shaderlens.toml", &format!("flags = '{flags}'")), (name, source)])
}
