//! `shaderlens emit`.

use super::arguments::Emit;
use super::inputs::Inputs;
use super::inspect::report_errors;
use super::output::{Outcome, Status, print};
use crate::base::db::Db;
use crate::host;
use crate::ide::layouts;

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
