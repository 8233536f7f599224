//! The Language Server Protocol.
//!
//! One worker thread owns the database. The asynchronous handlers only post to it, before their first await, so
//! messages are handled in the order in which they came.

mod actions;
mod capabilities;
mod compiler;
mod convert;
mod diagnostics;
mod documents;
mod editing;
mod extensions;
mod hosts;
mod input;
mod legend;
mod lifetime;
mod navigation;
mod outbox;
#[cfg(target_family = "wasm")]
mod polled;
mod protocol;
mod repair;
mod service;
mod session;
#[cfg(not(target_family = "wasm"))]
mod stdio;
mod structure;
mod tokens;
mod uri;
mod worker;
mod workspace;

pub use lifetime::end_with;
#[cfg(target_family = "wasm")]
pub use polled::Polled;
#[cfg(not(target_family = "wasm"))]
pub use stdio::serve;
pub use uri::uri_of;
