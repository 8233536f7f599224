//! What an editor or a command shows, written once over the front ends. Plain data goes in and out.

pub mod bindings;
pub mod byte_map;
pub mod catalogue;
pub mod diagnostics;
pub mod format;
pub mod layouts;
pub mod listing;
mod table;
