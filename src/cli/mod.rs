//! The commands.

mod arguments;
mod check;
mod draw;
mod emit;
mod explain;
mod fmt;
mod host;
mod inputs;
mod inspect;
mod report;
mod sarif;

use std::io::Write;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};

use crate::base::db::STACK_BYTES;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    ErrorsFound = 1,
    Failed = 2,
}

/// An error says why the job could not be done.
type Outcome = Result<Status, String>;

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| dispatch(arguments.command));
    let outcome = worker.map_err(|error| format!("cannot start a thread: {error}")).and_then(|worker| {
        worker.join().unwrap_or_else(|_| Err("an internal error stopped the command; please report it".into()))
    });
    ExitCode::from(outcome.unwrap_or_else(|reason| fail(&reason)) as u8)
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        None | Some(Command::Lsp { .. }) => serve(),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Layout(arguments)) => inspect::layout(&arguments),
        Some(Command::Bindings(arguments)) => inspect::bindings(&arguments),
        Some(Command::Disassemble { file }) => inspect::disassemble(&file),
        Some(Command::Emit(arguments)) => emit::run(&arguments),
        Some(Command::Host(arguments)) => host::run(&arguments),
        Some(Command::Fmt(arguments)) => fmt::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Schema) => print(&format!("{:#}\n", crate::base::config::schema())),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shaderlens", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

/// The protocol asks for status 1 unless the client shut the server down first.
fn serve() -> Outcome {
    let was_shut_down = crate::lsp::serve().map_err(|error| format!("cannot start the server: {error}"))?;
    Ok(if was_shut_down { Status::Clean } else { Status::ErrorsFound })
}

fn fail(reason: &str) -> Status {
    let style = annotate_snippets::renderer::DEFAULT_ERROR_STYLE;
    note(&format!("{style}error{style:#}: {reason}"));
    Status::Failed
}

/// A line on standard error.
fn note(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}

fn written(result: std::io::Result<()>) -> Outcome {
    match result {
        // A reader that has seen enough is no failure.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(Status::Clean),
    }
}

/// Writes to standard output, byte for byte.
fn print(text: &str) -> Outcome {
    let mut output = std::io::stdout().lock();
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

/// Writes to standard output, without the colours unless that is a terminal and `NO_COLOR` is unset.
fn print_styled(text: &str) -> Outcome {
    let mut output = anstream::stdout().lock();
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(&(serde_json::to_string(value).map_err(|error| error.to_string())? + "\n"))
}
