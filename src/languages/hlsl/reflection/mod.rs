//! Layouts and bindings, as DXC gives them.

mod direct3d;
mod resources;
mod shapes;
mod structs;
mod vulkan;

pub use self::direct3d::{UsedRegister, used_registers};
pub use self::resources::{declared, has_no_descriptor, is_data};
pub use self::structs::{layouts_of, overlaps, structs};
use super::unit::parse_unit;
use crate::base::db::{Db, File};
use crate::reflect::Resource;

#[salsa::tracked(returns(deref))]
pub fn bindings(db: &dyn Db, main: File) -> Vec<Resource> {
    let unit = parse_unit(db, main);
    let declared = resources::declared(db, main);
    let bindings =
        if unit.options.is_spirv { vulkan::bind(db, unit, declared) } else { direct3d::bind(db, unit, declared) };
    bindings
        .into_iter()
        .filter_map(|(id, binding)| Some(Resource { binding, span: unit.tree[id].name.loc.span? }))
        .collect()
}
