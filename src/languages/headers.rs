//! A header's structs, as all of its includers lay them out.

use crate::base::db::{Db, File};
use crate::languages::registry;
use crate::reflect::StructInfo;
use crate::reflect::layout::first_difference;

/// Each must be checked to be asked.
const MAX_ASKED_INCLUDERS: usize = 24;

fn agree(a: &StructInfo, b: &StructInfo) -> bool {
    let have_same_bytes = match (&a.layout, &b.layout) {
        (Ok(a), Ok(b)) => a.size == b.size && first_difference(a, b).is_none(),
        (a, b) => a.is_err() && b.is_err(),
    };
    (&a.name, a.rules) == (&b.name, b.rules) && have_same_bytes
}

/// Adds to the `layouts` of the includer in force those that the buffers of others give the same structs.
pub fn in_every_includer(db: &dyn Db, header: File, mut layouts: Vec<StructInfo>) -> Vec<StructInfo> {
    if layouts.is_empty() {
        return layouts;
    }
    for includer in registry::includers(db, header).skip(1).take(MAX_ASKED_INCLUDERS) {
        let Some(front_end) = registry::of_file(db, includer) else { continue };
        let name = includer.path(db).file_name().unwrap_or_default().display();
        for other in front_end.structs(db, includer, None, None) {
            let Some(last) = layouts.iter().rposition(|known| known.span == other.span) else { continue };
            let is_known = layouts.iter().any(|known| known.holder.is_some() && agree(known, &other));
            let Some(holder) = other.holder.as_ref().filter(|_| !is_known) else { continue };
            let other = StructInfo { holder: Some(format!("{holder} of {name}")), ..other };
            if layouts[last].holder.is_none() {
                layouts[last] = other;
            } else {
                layouts.insert(last + 1, other);
            }
        }
    }
    layouts
}

/// The structs of a file, or the one that `name` names, under the rules of the buffers that hold them.
pub fn structs(db: &dyn Db, file: File, name: Option<&str>) -> Vec<StructInfo> {
    let own = registry::of_file(db, file).map(|front_end| front_end.structs(db, file, name, None));
    in_every_includer(db, file, own.unwrap_or_default())
}
