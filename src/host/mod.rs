//! The CPU's side: writes host code that matches a shader, and checks the structs and pipelines that people wrote.
//!
//! Knows no shader language. It reads the layouts that the front ends give to every other feature.

mod c;
mod compare;
mod comparison;
mod csharp;
mod declarations;
mod emit;
mod likeness;
mod loading;
mod marks;
mod model;
mod pair;
mod pipeline;
mod project;
mod report;
mod rules;
mod run;
mod rust;
mod script;
mod survey;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod uses;

use std::path::Path;

pub use comparison::{Comparison, Verdict};
pub use emit::{Format, HostLanguage, Interface, Library, emit, emit_module};
pub use marks::{find_marked, is_marked};
pub use pair::{Failure, Pair};
pub use pipeline::Census;
pub use project::{check, counterparts, live};
pub use rules::ALL as RULES;
pub use survey::survey;
pub use uses::adapt_uses;

type Diagnostic = crate::base::diagnostic::Diagnostic<crate::base::db::Location>;

/// The first two are C's, and the rest C++'s.
const C_EXTENSIONS: &[&str] =
    &["c", "h", "cc", "cpp", "cxx", "c++", "cppm", "ixx", "hh", "hpp", "hxx", "h++", "inl", "cu", "cuh"];

/// The languages that are read, in the words of a message.
pub const LANGUAGES: &str = "Rust, C, C++, C#, TypeScript or JavaScript";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Rust,
    C,
    Cpp,
    CSharp,
    TypeScript,
    JavaScript,
}

impl Syntax {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "rs" => Some(Self::Rust),
            "c" | "h" => Some(Self::C),
            "cs" => Some(Self::CSharp),
            "ts" | "mts" | "cts" | "tsx" => Some(Self::TypeScript),
            "js" | "mjs" | "cjs" | "jsx" => Some(Self::JavaScript),
            other => C_EXTENSIONS.contains(&other).then_some(Self::Cpp),
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Rust => "Rust",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::CSharp => "C#",
            Self::TypeScript => "TypeScript",
            Self::JavaScript => "JavaScript",
        }
    }
}

/// Whether the file is named like one of the [`LANGUAGES`].
pub fn is_source(path: &Path) -> bool {
    Syntax::of(path).is_some()
}

fn is_rust(path: &Path) -> bool {
    Syntax::of(path) == Some(Syntax::Rust)
}
