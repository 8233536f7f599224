//! What a host needs to know of a shader: layouts, bindings, and the inputs and outputs of entry points.
//!
//! It knows no language. A front end lowers its types to these, and gets the engines and the checks with them.

pub mod binding;
mod declared;
pub mod layout;

pub use declared::{Resource, StructInfo};
