//! What an editor or a command shows, written once over the front ends. Plain data goes in and out.

pub mod actions;
pub mod bindings;
pub mod byte_map;
pub mod calls;
pub mod catalogue;
pub mod compilation;
pub mod compiler;
pub mod completion;
pub mod diagnostics;
pub mod format;
pub mod gaps;
pub mod highlighting;
pub mod hints;
pub mod hover;
pub mod layouts;
pub mod listing;
pub mod markup;
pub mod navigation;
pub mod outline;
pub mod pinning;
pub mod reflection;
mod relevance;
pub mod rename;
pub mod reorder;
pub mod search;
pub mod structure;
mod table;
#[cfg(test)]
mod tests;
mod tokens;
pub mod trial;
#[cfg(test)]
mod typing_tests;
