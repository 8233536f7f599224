//! One document with all that a host needs to know of a shader.

use serde::Serialize;

use super::bindings::{self, BindingReport};
use super::layouts::{self, StructReport};
use crate::base::db::{Db, File};
use crate::languages::registry;
use crate::reflect::demand::{BindingType, Demand};
use crate::reflect::layout::ScalarKind;
use crate::reflect::{EntryPoint, Resource, Varying, WorkgroupSize};

/// Keys are added within a version. It rises only if one is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    language: Option<String>,
    entry_points: Vec<EntryPointReport<'a>>,
    resources: Vec<ResourceReport<'a>>,
    structs: Vec<StructReport<'a, ()>>,
}

#[derive(Serialize)]
struct EntryPointReport<'a> {
    name: &'a str,
    stage: &'static str,
    presumed: bool,
    workgroup_size: Option<WorkgroupSize>,
    inputs: Option<Vec<VaryingReport<'a>>>,
    outputs: Option<Vec<VaryingReport<'a>>>,
    resources: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct VaryingReport<'a> {
    name: &'a str,
    location: u64,
    semantic: Option<String>,
    #[serde(rename = "type")]
    type_name: &'a str,
    scalar: String,
    components: u8,
    slots: u64,
    interpolation: Option<&'a str>,
}

#[derive(Serialize)]
struct ResourceReport<'a> {
    #[serde(flatten)]
    binding: BindingReport<'a, ()>,
    #[serde(rename = "struct")]
    structure: Option<&'a str>,
    webgpu: Option<&'a BindingType>,
}

/// As JSON, or why there is none.
pub fn document(db: &dyn Db, file: File) -> Result<String, String> {
    let front_end = registry::of_file(db, file).ok_or("it is not a shader")?;
    let (entry_points, resources) = (front_end.entry_points(db, file), front_end.bindings(db, file));
    let (structs, demands) = (layouts::structs(db, file, None, None)?, registry::demands(db, file));
    let document = Document {
        version: VERSION,
        language: registry::language_of(db, file).map(|language| language.title().to_lowercase().replace('-', "")),
        entry_points: entry_points.iter().map(|it| entry_point(it, demands)).collect(),
        resources: resources.iter().map(|it| resource(it, demands)).collect(),
        structs: structs.iter().map(|info| layouts::report(info, |_| None)).collect(),
    };
    serde_json::to_string_pretty(&document).map_err(|error| error.to_string())
}

fn resource<'a>(resource: &'a Resource, demands: Option<&'a [Demand]>) -> ResourceReport<'a> {
    let demand = demands.into_iter().flatten().find(|demand| demand.span == resource.span);
    ResourceReport {
        binding: bindings::report(&resource.binding, None),
        structure: demand.and_then(|demand| demand.structure.as_deref()),
        webgpu: demand.and_then(|demand| demand.ty.as_ref()),
    }
}

fn entry_point<'a>(entry: &'a EntryPoint, demands: Option<&'a [Demand]>) -> EntryPointReport<'a> {
    let varyings = |all: &'a Option<Vec<Varying>>| all.as_ref().map(|all| all.iter().map(varying).collect());
    let used = |demands: &'a [Demand]| {
        demands
            .iter()
            .filter(|demand| demand.used_by.contains(&entry.name))
            .map(|demand| demand.name.as_str())
            .collect()
    };
    EntryPointReport {
        name: &entry.name,
        stage: entry.stage.name(),
        presumed: entry.is_presumed,
        workgroup_size: entry.stage.has_workgroups().then_some(entry.workgroup_size),
        inputs: varyings(&entry.inputs),
        outputs: varyings(&entry.outputs),
        resources: demands.map(used),
    }
}

fn varying(varying: &Varying) -> VaryingReport<'_> {
    let bits = u32::from(varying.scalar.bytes) * 8;
    VaryingReport {
        name: &varying.name,
        location: varying.location,
        semantic: varying.semantic.as_ref().map(|(name, index)| format!("{}{index}", name.to_uppercase())),
        type_name: &varying.type_name,
        scalar: match varying.scalar.kind {
            ScalarKind::Bool => "bool".into(),
            ScalarKind::Signed => format!("i{bits}"),
            ScalarKind::Unsigned | ScalarKind::Pointer => format!("u{bits}"),
            ScalarKind::Float => format!("f{bits}"),
            ScalarKind::BrainFloat => format!("bf{bits}"),
        },
        components: varying.components,
        slots: varying.slots,
        interpolation: varying.interpolation.as_deref(),
    }
}
