//! What the languages that descend from C share: tokens, the source tree, the preprocessor, integer arithmetic and
//! the parser's cursor. Host code in C and C++ is preprocessed here too.

pub(crate) mod alone;
pub(crate) mod changes;
mod clang_format;
pub(crate) mod cursor;
mod diagnostic;
pub(crate) mod editing;
mod format;
pub(crate) mod integer;
pub(crate) mod literal;
mod location;
pub(crate) mod operators;
pub(crate) mod preprocess;
pub(crate) mod rules;
pub(crate) mod sections;
pub(crate) mod source;
mod token;
pub(crate) mod unfinished;
pub(crate) mod unsettled;

pub(crate) use diagnostic::{Diagnostic, place};
pub(crate) use format::format;
pub(crate) use literal::{FloatType, IntType, Literal};
pub(crate) use location::Loc;
pub(crate) use operators::{BinaryOp, binary_operator};

pub(crate) use token::{Name, Spacing, Symbol, Token};

use super::{CallPunctuation, Notation, Reach};

pub(crate) const NOTATION: Notation = Notation {
    line_comment: "//",
    sigil: None,
    call: CallPunctuation::PARENTHESES,
    types_follow_names: false,
    reach: Reach::ProjectAndHeaders,
    has_brackets: true,
    has_interfaces: true,
    names_members: true,
    has_initializer_lists: true,
    // Other built-ins write through an `out` parameter or are methods, and both of those are seen where they stand.
    has_side_effects: |name| {
        let name = name.to_ascii_lowercase();
        ["atomic", "interlocked", "rayquery", "reporthit", "reportintersection"].iter().any(|word| name.contains(word))
    },
};
