//! Standard output, standard error and the exit status.

use std::io::Write;

use anstream::AutoStream;

use crate::base::system::{stderr, stdout};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    ErrorsFound = 1,
    Failed = 2,
}

/// An error says why the job could not be done.
pub type Outcome = Result<Status, String>;

pub fn fail(reason: &str) -> Status {
    let style = annotate_snippets::renderer::DEFAULT_ERROR_STYLE;
    note(&format!("{style}error{style:#}: {reason}"));
    Status::Failed
}

/// A line on standard error.
pub fn note(text: &str) {
    _ = writeln!(AutoStream::auto(stderr()), "{text}");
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
pub fn print(text: impl AsRef<[u8]>) -> Outcome {
    let mut output = stdout();
    written(output.write_all(text.as_ref()).and_then(|()| output.flush()))
}

/// Writes to standard output, without the colours unless that is a terminal and `NO_COLOR` is unset.
pub fn print_styled(text: &str) -> Outcome {
    let mut output = AutoStream::auto(stdout());
    written(output.write_all(text.as_bytes()).and_then(|()| output.flush()))
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(serde_json::to_string(value).map_err(|error| error.to_string())? + "\n")
}
