//! The shader's side of a pipeline, with every place located.

use std::path::Path;
use std::sync::Arc;

use super::model::Module;
use crate::base::config::Language;
use crate::base::db::{Database, Db, File, Location, Span};
use crate::base::diagnostic::Severity;
use crate::base::system::InMemory;
use crate::languages::registry;
use crate::reflect::demand::BindingType;
use crate::reflect::layout::Scalar;
use crate::reflect::{EntryPoint, Stage, Varying};

pub struct Shader {
    /// `None` for a string of the host's.
    pub file: Option<File>,
    /// "`lit.wgsl`", or "the shader".
    pub title: String,
    pub entries: Vec<Function>,
    pub resources: Vec<Resource>,
}

pub struct Function {
    pub name: String,
    pub stage: Stage,
    pub place: Location,
    pub inputs: Vec<Parameter>,
    /// Indices of the shader's resources.
    pub uses: Vec<usize>,
}

pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub place: Location,
    pub location: u64,
    pub scalar: Scalar,
}

pub struct Resource {
    pub name: String,
    pub place: Location,
    pub group: Option<u64>,
    /// Its group is written as Bevy's `MATERIAL_BIND_GROUP`.
    pub is_in_material_group: bool,
    pub binding: Option<u64>,
    pub ty: Option<BindingType>,
    pub structure: Option<String>,
}

impl Shader {
    /// `None` if it is no WGSL, or has errors: what it then uses is not known. Not for queries.
    pub fn of(db: &dyn Db, module: &Module) -> Option<Self> {
        match module {
            Module::File(path) => {
                let file = Some(db.file(path, Language::Wgsl.family())).filter(|file| file.exists(db))?;
                let title = format!("`{}`", path.file_name()?.display());
                Some(Self { file: Some(file), title, ..Self::read(db, file, &|span| span.locate(db))? })
            }
            Module::Inline(text, place) => {
                let mut scratch = Database::new(registry::grammar, Arc::new(InMemory::default()));
                let file = scratch.open(Path::new("/inline.wgsl"), Language::Wgsl.family(), text.to_string());
                Self::read(&scratch, file, &|_| Some(super::first_line(db, *place)))
            }
        }
    }

    fn read(db: &dyn Db, file: File, locate: &dyn Fn(Span) -> Option<Location>) -> Option<Self> {
        let (front_end, demands) = (registry::of_file(db, file)?, registry::demands(db, file)?);
        if front_end.diagnostics(db, file).iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return None;
        }
        let parameter = |input: &Varying| {
            let (name, type_name) = (input.name.to_string(), input.type_name.clone());
            Some(Parameter {
                name,
                type_name,
                place: locate(input.span)?,
                location: input.location,
                scalar: input.scalar,
            })
        };
        let function = |entry: &EntryPoint| {
            Some(Function {
                name: entry.name.to_string(),
                stage: entry.stage,
                place: locate(entry.span)?,
                inputs: entry.inputs.iter().flatten().filter_map(parameter).collect(),
                uses: (0..demands.len()).filter(|index| demands[*index].used_by.contains(&entry.name)).collect(),
            })
        };
        let declaration = |name: Span| name.piece.whole(db).locate(db).map(|place| &place.file.text(db)[place.range]);
        let resources = demands.iter().map(|demand| {
            Some(Resource {
                name: demand.name.to_string(),
                place: locate(demand.span)?,
                group: demand.group,
                is_in_material_group: declaration(demand.span).is_some_and(|text| text.contains("MATERIAL_BIND_GROUP")),
                binding: demand.binding,
                ty: demand.ty.clone(),
                structure: demand.structure.as_ref().map(ToString::to_string),
            })
        });
        Some(Self {
            file: None,
            title: "the shader".into(),
            entries: front_end.entry_points(db, file).iter().map(function).collect::<Option<_>>()?,
            resources: resources.collect::<Option<_>>()?,
        })
    }
}
