//! `main`, with the inputs and outputs that have locations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::config::Family;
use crate::base::db::{Db, Diagnostic, File};
use crate::languages::glsl::dialect::stage;
use crate::languages::glsl::memory;
use crate::languages::glsl::types::{Form, Storage, Type, Variable};
use crate::languages::glsl::unit::{Unit, unit_of};
use crate::reflect::pipelines::compare;
use crate::reflect::{EntryPoint, Linkage, Stage, Varying};

/// The extensions of a fragment shader, and of its vertex shader.
const PARTNERS: [(&str, &str); 3] = [("frag", "vert"), ("fs", "vs"), ("fsh", "vsh")];

fn varying(variable: &Variable, location: u32) -> Option<Varying> {
    let &Type::Numeric(scalar, form) = variable.ty.innermost() else { return None };
    Some(Varying {
        name: variable.name.text.as_str().into(),
        span: variable.name.loc.span?,
        semantic: None,
        location: location.into(),
        type_name: variable.ty.to_string(),
        scalar: memory::stored(scalar),
        components: if let Form::Matrix { rows, .. } = form { rows } else { form.components() as u8 },
        slots: variable.ty.locations(true).into(),
        interpolation: None,
    })
}

/// `None` if one has no location, as where OpenGL matches them by name, or is a struct or a part of a location.
fn varyings(unit: &Unit, storage: Storage) -> Option<Vec<Varying>> {
    let mut found = Vec::new();
    for variable in unit.globals.variables().filter(|variable| variable.storage() == storage) {
        let block = variable.ty.as_struct().filter(|declared| declared.block.is_some());
        let mut next = variable.qualifiers.value("location");
        for part in block.map_or(std::slice::from_ref(variable), |block| &block.members) {
            if part.name.text.starts_with("gl_") {
                continue;
            }
            let is_plain = part.qualifiers.item("component").is_none() && !part.qualifiers.has("pervertexEXT");
            let location = part.qualifiers.value("location").or(next).filter(|_| is_plain)?;
            next = Some(location.saturating_add(part.ty.locations(true)));
            found.push(varying(part, location)?);
        }
    }
    Some(found)
}

#[salsa::tracked(returns(clone))]
pub(crate) fn entry_points(db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
    let unit = unit_of(db, file);
    let main = unit.globals.bodies.iter().map(|body| &body.function.name).find(|name| name.text == "main");
    let is_whole = !unit.dialect.is_open && unit.diagnostics().next().is_none();
    let entry_point = |(span, stage)| EntryPoint {
        name: "main".into(),
        span,
        stage,
        is_presumed: false,
        linkage: Linkage { is_by_semantic: false, numbers_in_order: false, may_drop_components: true },
        inputs: varyings(unit, Storage::In).filter(|_| is_whole),
        outputs: varyings(unit, Storage::Out).filter(|_| is_whole),
        workgroup_size: if unit.dialect.is_open { [None; 3] } else { unit.globals.workgroup_size() },
    };
    main.and_then(|main| main.loc.span).zip(unit.dialect.stage).map(entry_point).into_iter().collect()
}

/// Holds `a.frag` against `a.vert` beside it, unless the project lists its pipelines.
pub(crate) fn partner_mismatches(db: &dyn Db, file: File) -> Option<Vec<Diagnostic>> {
    let (path, own) = (file.path(db), entry_points(db, file));
    let fragment = own.first().filter(|own| own.stage == Stage::Fragment && own.span.piece.file(db) == file)?;
    let name = path.file_name()?.to_str().filter(|_| file.settings(db).pipelines.is_empty())?;
    let (stem, suffix) = name.strip_suffix(".glsl").map_or((name, ""), |stem| (stem, ".glsl"));
    let (stem, extension) = stem.rsplit_once('.')?;
    let (_, vertex) = PARTNERS.iter().find(|(own, _)| *own == extension)?;
    if has_middle_stages(db, path.parent()?.into(), ()) {
        return None;
    }
    let vertex = db.file(&path.with_file_name(format!("{stem}.{vertex}{suffix}")), Family::C);
    vertex.exists(db).then(|| Some(compare(entry_points(db, vertex).first()?, fragment)))?
}

/// Any of those may feed a fragment shader instead of its vertex shader.
#[salsa::tracked(returns(copy))]
fn has_middle_stages(db: &dyn Db, folder: PathBuf, _: ()) -> bool {
    let mut stages = db.entries(&folder).iter().filter_map(|entry| stage::of_path(Path::new(&entry.name)));
    stages.any(|stage| matches!(stage, Stage::Geometry | Stage::Domain | Stage::Mesh))
}
