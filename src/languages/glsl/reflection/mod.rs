//! Layouts, bindings and the entry point, as `reflect` has them.

mod bindings;
mod entry_point;
mod structs;

pub(super) use self::bindings::{binding_of, binding_overlaps, bindings};
pub(super) use self::entry_point::{entry_points, partner_mismatches};
pub(super) use self::structs::{Layouts, structs};
