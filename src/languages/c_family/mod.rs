//! What the languages that descend from C share: tokens, the source tree, the preprocessor, integer arithmetic and
//! the parser's cursor. Host code in C and C++ is preprocessed here too.

pub(crate) mod cursor;
mod diagnostic;
pub(crate) mod integer;
pub(crate) mod literal;
mod location;
pub(crate) mod operators;
pub(crate) mod preprocess;
pub(crate) mod rules;
pub(crate) mod source;
mod symbol;
mod token;

pub(crate) use diagnostic::{Diagnostic, place};
pub(crate) use literal::{FloatType, IntType, Literal};
pub(crate) use location::Loc;
pub(crate) use operators::{BinaryOp, binary_operator};
pub(crate) use symbol::Symbol;
pub(crate) use token::{Name, Spacing, Token};
