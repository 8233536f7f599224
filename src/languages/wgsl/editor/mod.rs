//! What the editor asks of WGSL.
//!
//! Names are resolved here by scope alone, so they work in code that is half typed or switched off. Only members
//! and types come from the checker.

mod candidates;
mod completion;
mod cursor;
mod describe;
mod hints;
mod locals;
mod members;
mod names;
mod outline;
mod signatures;
mod source;
#[cfg(test)]
mod tests;
mod unit;
mod vocabulary;

pub(super) use completion::completions;
pub(super) use describe::describe;
pub(super) use hints::hints;
pub(super) use names::{links, occurrences};
pub(super) use outline::outline;
pub(super) use signatures::signatures;
