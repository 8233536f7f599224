//! From text to a lossless tree, and from that to abstract syntax.

pub(crate) mod ast;
pub(crate) mod condition;
