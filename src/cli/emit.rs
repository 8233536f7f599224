//! `shaderlens emit`.

use std::path::PathBuf;

use super::arguments::Shader;
use super::inputs::Inputs;
use super::inspect::report_errors;
use super::{Outcome, Status, print};
use crate::base::db::Db;
use crate::host;
use crate::ide::layouts;
use crate::reflect::layout::Rules;

#[derive(clap::Args)]
pub struct Emit {
    /// The shader, or - for standard input
    file: PathBuf,
    /// The struct [default: every struct in the file]
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    #[command(flatten)]
    format: host::Format,
    /// The packing rules [default: those of the buffers that hold the struct]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    shader: Shader,
}

pub fn run(arguments: &Emit) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let (db, status): (&dyn Db, _) = (&*inputs.db, report_errors(&inputs, file));
    let structs = layouts::structs(db, file, arguments.name.as_deref(), arguments.rules);
    match structs.and_then(|structs| host::emit(&structs, arguments.format)) {
        Ok(code) => print(&code).map(|_| status),
        Err(_) if status == Status::ErrorsFound => Ok(status),
        Err(reason) => Err(format!("cannot emit `{}`: {reason}", inputs.name(file.path(db)))),
    }
}
