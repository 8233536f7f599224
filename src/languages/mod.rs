//! The front ends, and what each offers to the editor features and the commands.
//!
//! The traits' methods are not queries: they call queries, and may use [`crate::base::db::par_map`]. Offsets and ranges
//! that they take are in the file's text; [`File::span_of`] and [`File::spans_in`] turn them into spans. None has a
//! default, so a language that lacks a feature says so in its own code.

pub mod c_family;
mod editing;
mod glsl;
pub mod headers;
mod hlsl;
mod notation;
pub mod registry;
mod slang;
mod spirv;
mod symbol;
mod wgsl;

use std::sync::Arc;

pub use editing::{Call, Completion, Hint, HintKind, Signature};
pub use notation::{CallPunctuation, Notation, Reach};
pub use symbol::{Description, Occurrence, OutlineItem, Role, Symbol, SymbolKind};

use crate::base::config::Language;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::reflect::layout::Rules;
use crate::reflect::{EntryPoint, Resource, StructInfo};

pub trait FrontEnd: Checking + Reflection + Navigation + Typing + Rewriting + Sync {
    /// The first is the one that a header is taken to be in.
    fn languages(&self) -> &'static [Language];

    /// Whether a file of its languages' family is this front end's. The registry asks in order, and the first wins.
    fn judges(&self, db: &dyn Db, file: File) -> bool;

    fn grammar(&self) -> &'static dyn Grammar;

    fn notation(&self) -> &'static Notation;
}

pub trait Checking {
    /// The language's own rules, without those that languages share.
    fn rules(&self) -> Vec<&'static Rule>;

    /// What the language's rules find wrong with the file, in any order. A span may lie in a file that it includes.
    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic>;

    fn expression_census(&self, db: &dyn Db, file: File) -> Census;
}

/// How many expressions there are, and how many of them have a type that we cannot judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub unknown: usize,
    pub all: usize,
}

impl std::iter::Sum for Census {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self { unknown: sum.unknown + part.unknown, all: sum.all + part.all })
    }
}

pub trait Reflection {
    /// The file's structs in source order, or only the one that `name` names, which may be imported or an alias.
    /// Without `rules`, a struct is listed once for each set of rules that it is used under, else for the default.
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo>;

    /// One row for each resource of the file's program.
    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource>;

    /// Asked at each keystroke, so a query should give it.
    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]>;

    /// `false` if it is plain, without [`Self::entry_points`], that the file has no one vertex and fragment shader to
    /// compare.
    fn may_be_one_pipeline(&self, db: &dyn Db, file: File) -> bool;

    /// Assembly for a binary file, or why it cannot be read. `None` if the file is text.
    fn disassemble(&self, db: &dyn Db, file: File) -> Option<Result<Disassembly, String>>;
}

pub struct Disassembly {
    pub text: String,
    /// In order: each instruction's offset in the binary, in bytes, and its range in `text`.
    pub instructions: Vec<(TextSize, TextRange)>,
}

pub trait Navigation {
    /// The names in `file` that touch `within`, with what each means when `root` is compiled. That is the file itself
    /// or one that includes it. More names do no harm, but a small range must be quick in a large file.
    fn occurrences(&self, db: &dyn Db, root: File, file: File, within: TextRange) -> Vec<Occurrence>;

    /// What to tell about the name at `offset`, which may be a built-in, an attribute or an opcode.
    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description>;

    /// The file's declarations, nested as in the source.
    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem>;

    /// Each import and include in the file, with the file that it names.
    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)>;

    /// The files whose text becomes a part of this one's, at any remove. What it means there is up to this file.
    fn included_files(&self, db: &dyn Db, file: File) -> Vec<File>;
}

pub trait Typing {
    /// All that may be written at `offset`. The caller filters by the word that is being typed.
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion>;

    /// The call whose arguments hold `offset`.
    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call>;

    /// What the macro at `offset` expands to, or else the file after preprocessing. `None` in a language with no macros.
    fn expansion(&self, db: &dyn Db, file: File, offset: Option<TextSize>) -> Option<String>;

    /// Hints of types, parameters, constants and members. Those of layouts and bindings come from [`Reflection`].
    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint>;
}

pub trait Rewriting {
    /// Why `name` cannot name a declaration, as a sentence: it is a keyword, or no identifier.
    fn refuse_name(&self, name: &str) -> Option<String>;

    /// A text with the file's tokens, and the blanks that they should have between them. The caller takes only the
    /// blanks, so a formatter cannot damage the code.
    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Result<String, FormatError>;
}

#[derive(Debug)]
pub enum FormatError {
    /// The file is at fault, as with a syntax error.
    Input(String),
    /// clang-format is missing, or failed.
    Tool(String),
}

impl std::fmt::Display for FormatError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Input(reason) | Self::Tool(reason)) = self;
        f.write_str(reason)
    }
}
