//! How a module is put together: its sections, its ids, what it declares that it needs, and its functions.

pub mod blocks;
pub mod functions;
pub mod ids;
pub mod limits;
mod offered;
pub mod pointers;
pub mod preamble;
pub mod requirements;
pub mod sections;
pub mod variable_pointers;
