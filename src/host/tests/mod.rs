//! Holds the emitter and the readers against real compilers, and the comparison against structs written by hand.

mod differences;
mod languages;
mod pairs;
mod pipelines;
mod readers;
mod seeded;
mod surveys;

use std::process::Command;

use crate::base::db::{Db, File};
use crate::testing::Project;

fn host_file(project: &Project, name: &str) -> File {
    project.db.plain_file(&project.path(name))
}

/// Type-checks a file, which evaluates its assertions.
#[track_caller]
fn compile(project: &Project, name: &str) {
    let (program, flags): (_, &[_]) = match name.rsplit('.').next() {
        Some("rs") => ("rustc", &["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Dwarnings"]),
        Some("c") => ("cc", &["-std=c11", "-pedantic", "-Wall", "-Werror", "-fsyntax-only"]),
        _ => ("c++", &["-std=c++17", "-Wall", "-Werror", "-Wno-invalid-offsetof", "-fsyntax-only"]),
    };
    let (folder, system) = (tempfile::tempdir().unwrap(), project.db.system());
    for entry in system.entries(&project.path("")).unwrap() {
        std::fs::write(folder.path().join(&entry.name), system.read(&project.path(&entry.name)).unwrap()).unwrap();
    }
    let run = Command::new(program).args(flags).arg(name).current_dir(folder.path()).output();
    let run = run.unwrap_or_else(|error| panic!("the tests need `{program}`: {error}"));
    assert!(run.status.success(), "{program} refuses {name}:\n{}", String::from_utf8_lossy(&run.stderr));
}
