//! The grammar, over preprocessed tokens.

pub(crate) mod ast;
mod location;
mod symbol;
