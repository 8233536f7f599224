//! What a front end offers to the editor features and the commands.
//!
//! These methods are not queries: they call queries, and may use [`crate::base::db::par_map`]. Offsets and ranges that they
//! take are in the file's text; [`File::span_of`] and [`File::spans_in`] turn them into spans.

pub mod c_family;
mod editing;
pub mod registry;
mod slang;
mod spirv;
mod symbol;
mod wgsl;

pub use editing::{Call, Completion, Hint, HintKind, Signature};
pub use symbol::{Description, Occurrence, OutlineItem, Role, Symbol, SymbolKind};

use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};

pub trait FrontEnd: Sync {
    fn grammar(&self) -> &'static dyn Grammar;

    /// The language's own rules, without those of [`crate::base::diagnostic::shared`].
    fn rules(&self) -> Vec<&'static Rule>;

    /// Everything wrong with the file, in any order. A span may lie in a file that it includes.
    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic>;

    /// The file's structs in source order, or only the one that `name` names, which may be imported or an alias.
    /// Without `rules`, a struct is listed once for each set of rules that it is used under, else for the default.
    fn structs(&self, _db: &dyn Db, _file: File, _name: Option<&str>, _rules: Option<Rules>) -> Vec<StructInfo> {
        Vec::new()
    }

    /// One row for each resource of the file's program.
    fn bindings(&self, _db: &dyn Db, _file: File) -> Vec<Resource> {
        Vec::new()
    }

    /// The names in this file that touch `within`, with what each means. More than those does no harm, but a small
    /// range must be quick in a large file.
    fn occurrences(&self, _db: &dyn Db, _file: File, _within: TextRange) -> Vec<Occurrence> {
        Vec::new()
    }

    /// What to tell about the name at `offset`, which may be a built-in, an attribute or an opcode.
    fn describe(&self, _db: &dyn Db, _file: File, _offset: TextSize) -> Option<Description> {
        None
    }

    /// The file's declarations, nested as in the source.
    fn outline(&self, _db: &dyn Db, _file: File) -> Vec<OutlineItem> {
        Vec::new()
    }

    /// All that may be written at `offset`. The caller filters by the word that is being typed.
    fn completions(&self, _db: &dyn Db, _file: File, _offset: TextSize) -> Vec<Completion> {
        Vec::new()
    }

    /// The call whose arguments hold `offset`.
    fn signatures(&self, _db: &dyn Db, _file: File, _offset: TextSize) -> Option<Call> {
        None
    }

    /// Hints of types, parameters, constants and members. Those of layouts and bindings come from
    /// [`Self::structs`] and [`Self::bindings`].
    fn hints(&self, _db: &dyn Db, _file: File, _within: TextRange) -> Vec<Hint> {
        Vec::new()
    }

    /// Each import and include in the file, with the file that it names.
    fn links(&self, _db: &dyn Db, _file: File) -> Vec<(Span, File)> {
        Vec::new()
    }

    /// Why `name` cannot name a declaration, as a sentence: it is a keyword, or no identifier.
    fn refuse_name(&self, _name: &str) -> Option<String> {
        None
    }

    /// The formatted text with `\n` for line ends, or why the file is left alone. `None` if that is clang-format's job.
    fn format(&self, _db: &dyn Db, _file: File, _indent: &str) -> Option<Result<String, String>> {
        None
    }

    /// Assembly for a binary file, or why it cannot be read.
    fn disassemble(&self, _db: &dyn Db, _file: File) -> Result<Disassembly, String> {
        Err("it is not a SPIR-V binary".into())
    }

    /// How many of the file's expressions have a type that we cannot judge, and how many there are.
    fn expression_census(&self, _db: &dyn Db, _file: File) -> (usize, usize) {
        (0, 0)
    }
}

pub struct Disassembly {
    pub text: String,
    /// In order: each instruction's offset in the binary, in bytes, and its range in `text`.
    pub instructions: Vec<(TextSize, TextRange)>,
}
