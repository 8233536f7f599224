//! The CPU's side of a buffer: writes host structs that match a shader's, and compares those that people wrote.
//!
//! Knows no shader language. It reads the layouts that the front ends give to every other feature.

mod c;
mod compare;
mod emit;
mod marks;
mod model;
mod pair;
mod project;
mod report;
mod rules;
mod run;
mod rust;
#[cfg(test)]
mod tests;
mod uses;

use std::path::Path;

pub use emit::{Format, emit};
pub use marks::{find_marked, is_marked};
pub use pair::{Comparison, Failure, Pair, Verdict};
pub use project::{check, live};
pub use rules::ALL as RULES;
pub use uses::adapt_uses;

type Diagnostic = crate::base::diagnostic::Diagnostic<crate::base::db::Location>;

/// The first two are C's, and the rest C++'s.
const C_EXTENSIONS: &[&str] =
    &["c", "h", "cc", "cpp", "cxx", "c++", "cppm", "ixx", "hh", "hpp", "hxx", "h++", "inl", "cu", "cuh"];

fn language(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "rs" => Some("Rust"),
        "c" | "h" => Some("C"),
        other => C_EXTENSIONS.contains(&other).then_some("C++"),
    }
}

/// Whether the file is named like Rust, C or C++.
pub fn is_source(path: &Path) -> bool {
    language(path).is_some()
}

fn is_rust(path: &Path) -> bool {
    language(path) == Some("Rust")
}
