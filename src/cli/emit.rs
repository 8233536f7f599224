//! `shaderlens emit` and `reflect`.

use std::path::Path;

use super::arguments::{Emit, Reflect};
use super::inputs::Inputs;
use super::inspect::report_errors;
use super::output::{Outcome, Status, fail, print};
use crate::base::db::Db;
use crate::host::{self, Interface};
use crate::ide::{layouts, reflection};

pub fn run(arguments: &Emit) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let (db, status): (&dyn Db, _) = (&*inputs.db, report_errors(&inputs, file));
    let structs = layouts::structs(db, file, arguments.name.as_deref(), arguments.rules);
    let code = structs.and_then(|structs| match arguments.module {
        true => host::emit_module(&structs, &Interface::of(db, file), arguments.format),
        false => host::emit(&structs, arguments.format),
    });
    match (code, &arguments.check) {
        (Ok(code), Some(written)) => Ok(status.max(compare(db, &code, written)?)),
        (Ok(code), None) => print(&code).map(|_| status),
        (Err(_), _) if status == Status::ErrorsFound => Ok(status),
        (Err(reason), _) => Err(format!("cannot emit `{}`: {reason}", inputs.name(file.path(db)))),
    }
}

/// Line endings do not count, since Git may have changed them.
fn compare(db: &dyn Db, code: &str, path: &Path) -> Outcome {
    let written = db.system().read_text(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?;
    if written.lines().eq(code.lines()) {
        return Ok(Status::Clean);
    }
    let line = written.lines().zip(code.lines()).take_while(|(old, new)| old == new).count() + 1;
    fail(&format!("`{}` is out of date from line {line} on; run the same command without --check", path.display()));
    Ok(Status::ErrorsFound)
}

pub fn reflect(arguments: &Reflect) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let (db, status): (&dyn Db, _) = (&*inputs.db, report_errors(&inputs, file));
    if status == Status::Clean {
        inputs.require_entry_point(&[file])?;
    }
    let document = reflection::document(db, file);
    let document = document.map_err(|reason| format!("cannot reflect `{}`: {reason}", inputs.name(file.path(db))))?;
    print(document + "\n").map(|_| status)
}
