//! What a host needs to know of a shader: layouts, bindings, and the inputs and outputs of entry points.
//!
//! It knows no language. A front end lowers its types to these, and gets the engines and the checks with them.

mod basis;
pub mod binding;
mod declared;
pub mod demand;
mod entry_point;
pub mod layout;
pub mod pipelines;
mod stage;

pub use basis::{Basis, Evidence};
pub use declared::{Placement, Resource, StructInfo};
pub use entry_point::{EntryPoint, Linkage, Varying, WorkgroupSize};
pub use stage::Stage;
