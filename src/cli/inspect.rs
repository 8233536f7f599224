//! `shaderlens layout`, `bindings` and `disassemble`.

use std::path::Path;

use serde::Serialize;

use super::arguments::{Format, Layout, LayoutFormat, Report, Shader};
use super::draw;
use super::inputs::Inputs;
use super::output::{Outcome, Status, fail, note, print, print_json, print_styled};
use super::report::{self, printable};
use crate::base::config::Language;
use crate::base::db::{Db, File};
use crate::base::diagnostic::Severity;
use crate::ide::{bindings, diagnostics, layouts};
use crate::languages::registry;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Json<'a> {
    Structs(Vec<layouts::StructReport<'a, ()>>),
    Bindings(Vec<bindings::BindingReport<'a, ()>>),
}

/// What is shown of a file with errors may be wrong, so they go to standard error and set the exit status.
pub fn report_errors(inputs: &Inputs, file: File) -> Status {
    let mut errors = diagnostics::check(&*inputs.db, file);
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    if !errors.is_empty() {
        note(report::human(inputs, &errors).trim_end());
    }
    report::status(&errors)
}

pub fn layout(arguments: &Layout) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let (db, status): (&dyn Db, _) = (&*inputs.db, report_errors(&inputs, file));
    let name = inputs.name(file.path(db));
    let structs = match layouts::structs(db, file, arguments.name.as_deref(), arguments.rules) {
        Ok(structs) => structs,
        Err(_) if status == Status::ErrorsFound => Vec::new(),
        Err(reason) => return Err(format!("cannot lay out `{name}`: {reason}")),
    };
    match arguments.format {
        LayoutFormat::Json => {
            print_json(&Json::Structs(structs.iter().map(|it| layouts::report(it, |_| None)).collect()))?
        }
        LayoutFormat::Svg => print(draw::svg(&structs))?,
        LayoutFormat::Human => {
            let show = |info| printable(&layouts::table(info, None, usize::MAX)) + &draw::terminal(info);
            print_styled(&structs.iter().map(show).collect::<Vec<_>>().join("\n"))?
        }
    };
    if structs.is_empty() && arguments.format == LayoutFormat::Human && status == Status::Clean {
        note(&format!("`{name}` declares no struct"));
    }
    Ok(status)
}

pub fn bindings(arguments: &Report) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let (db, status): (&dyn Db, _) = (&*inputs.db, report_errors(&inputs, file));
    if status == Status::Clean {
        inputs.require_entry_point(&[file])?;
    }
    let resources = bindings::resources(db, file);
    let rows = resources.iter().map(|resource| &resource.binding);
    match arguments.format {
        Format::Json => _ = print_json(&Json::Bindings(rows.map(|row| bindings::report(row, None)).collect()))?,
        Format::Human if resources.is_empty() => note(&format!("`{}` binds no resource", inputs.name(file.path(db)))),
        Format::Human => _ = print(printable(&bindings::table(rows)))?,
    }
    Ok(status)
}

pub fn disassemble(path: &Path) -> Outcome {
    let mut shader = Shader::default();
    shader.language = Some(Language::Spirv);
    let mut inputs = Inputs::new(&shader)?;
    let file = inputs.shader(path)?;
    let db: &dyn Db = &*inputs.db;
    let disassembly = registry::of_file(db, file).and_then(|front_end| front_end.disassemble(db, file));
    match disassembly.unwrap_or_else(|| Err("it is no SPIR-V binary".into())) {
        Ok(disassembly) => print(&disassembly.text),
        Err(reason) => {
            fail(&format!("cannot disassemble `{}`: {reason}", inputs.name(file.path(db))));
            Ok(Status::ErrorsFound)
        }
    }
}
