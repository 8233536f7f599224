//! The commands.

mod arguments;
mod check;
mod config;
mod draw;
mod emit;
mod explain;
mod fmt;
mod github;
mod host;
mod inputs;
mod inspect;
mod output;
mod progress;
mod report;
mod sarif;
mod survey;
mod variants;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use output::{Outcome, Status, fail, print};

use crate::base::system;

/// Runs the command that the process's arguments name.
#[cfg(not(target_family = "wasm"))]
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.client_process.into_iter().for_each(crate::lsp::end_with);
    // The worker ends the process, since to end a thread is to hand all its memory over first.
    let work =
        || -> () { std::process::exit(dispatch(arguments.command).unwrap_or_else(|reason| fail(&reason)) as i32) };
    let reason = match system::spawn(work).map(|worker| worker.join()) {
        Ok(_) => "an internal error stopped the command; please report it".into(),
        Err(error) => error.to_string(),
    };
    ExitCode::from(fail(&reason) as u8)
}

/// The same for WebAssembly, which has no process. The arguments are without the program's name.
#[cfg(target_family = "wasm")]
pub fn run_hosted(arguments: Vec<String>) -> u8 {
    let outcome = match Arguments::try_parse_from(std::iter::once("shaderlens".into()).chain(arguments)) {
        Ok(arguments) => dispatch(arguments.command),
        Err(mistake) if mistake.use_stderr() => {
            output::note(mistake.to_string().trim_end());
            Ok(Status::Failed)
        }
        Err(help) => print(help.to_string()),
    };
    outcome.unwrap_or_else(|reason| fail(&reason)) as u8
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        None | Some(Command::Lsp { .. }) => serve(),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Layout(arguments)) => inspect::layout(&arguments),
        Some(Command::Bindings(arguments)) => inspect::bindings(&arguments),
        Some(Command::Config(arguments)) => config::show(&arguments),
        Some(Command::Init { folder }) => config::init(&folder),
        Some(Command::Disassemble { file }) => inspect::disassemble(&file),
        Some(Command::Emit(arguments)) => emit::run(&arguments),
        Some(Command::Reflect(arguments)) => emit::reflect(&arguments),
        Some(Command::Host(arguments)) => host::run(&arguments),
        Some(Command::Fmt(arguments)) => fmt::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Schema) => print(format!("{:#}\n", crate::base::config::schema())),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shaderlens", &mut script);
            print(script)
        }
    }
}

/// The protocol asks for status 1 unless the client shut the server down first.
#[cfg(not(target_family = "wasm"))]
fn serve() -> Outcome {
    let was_shut_down = crate::lsp::serve().map_err(|error| format!("cannot start the server: {error}"))?;
    Ok(if was_shut_down { Status::Clean } else { Status::ErrorsFound })
}

#[cfg(target_family = "wasm")]
fn serve() -> Outcome {
    Err("the server of the WebAssembly build is not started as a command".into())
}
