//! `shaderlens config` and `shaderlens init`.

use std::io::ErrorKind;
use std::path::Path;

use super::arguments::{Format, Report, Shader};
use super::inputs::{Inputs, Purpose};
use super::output::{Outcome, Status, note, print, print_json};
use super::report::printable;
use crate::base::config::FILE_NAME;
use crate::base::db::Db;
use crate::ide::{compilation, pinning};

pub fn show(arguments: &Report) -> Outcome {
    let mut inputs = Inputs::new(&arguments.shader)?;
    let file = inputs.shader(&arguments.file)?;
    let report = compilation::report(&*inputs.db, file);
    match arguments.format {
        Format::Json => print_json(&report),
        Format::Human => print(printable(&report.table())),
    }
}

pub fn init(folder: &Path) -> Outcome {
    let mut inputs = Inputs::new(&Shader::default())?;
    let (root, path) = (inputs.absolute(folder), inputs.absolute(&folder.join(FILE_NAME)));
    inputs.db.resolver().set_folders(vec![root.clone()]);
    let found = inputs.expand(folder, Purpose::Rewriting);
    if let Some(failure) = found.failures.into_iter().next() {
        return Err(failure);
    }
    let db: &dyn Db = &*inputs.db;
    let shaders: Vec<_> = found.inputs.iter().map(|input| db.file(&input.path, input.family)).collect();
    let name = inputs.name(&path);
    match db.system().create(&path, pinning::configuration(db, &root, &shaders).as_bytes()) {
        Ok(()) => note(&format!("wrote `{name}`")),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(format!("`{name}` exists, and is left alone"));
        }
        Err(error) => return Err(format!("cannot write `{name}`: {error}")),
    }
    Ok(Status::Clean)
}
