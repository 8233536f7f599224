//! `shaderlens fmt`.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Fmt;
use super::inputs::{Input, Inputs, Purpose, STANDARD_INPUT};
use super::output::{Outcome, Status, fail, note, print};
use crate::base::config::Options;
use crate::base::db::{Db, par_map};
use crate::base::system::Native;
use crate::base::text::encode_like;
use crate::ide::format::format;
use crate::languages::FormatError;

const INDENT: &str = "    ";

enum Verdict {
    Unchanged,
    Changed(String),
    LeftAlone(String),
}

pub fn run(arguments: &Fmt) -> Outcome {
    let options = Options { clang_format: arguments.clang_format.clone(), ..arguments.shader.options() };
    let mut inputs = Inputs::with(&arguments.shader, options, Arc::new(Native))?;
    let mut status = Status::Clean;
    for given in &arguments.paths {
        let expansion = inputs.expand(given, Purpose::Rewriting);
        expansion.failures.iter().for_each(|reason| status = fail(reason));
        status = status.max(format_all(arguments, &inputs, given, &expansion.inputs));
    }
    Ok(status)
}

fn format_all(arguments: &Fmt, inputs: &Inputs, given: &Path, files: &[Input]) -> Status {
    let named: Vec<_> = files.iter().map(|input| (input, inputs.name(&input.path))).collect();
    let in_folder = inputs.is_folder(given);
    let verdicts = par_map(&*inputs.db, &named, |db, (input, name)| judge(db, input, name, in_folder));
    let mut status = Status::Clean;
    for ((input, name), verdict) in named.iter().zip(verdicts) {
        let outcome = verdict.and_then(|verdict| match verdict {
            _ if given == Path::new(STANDARD_INPUT) && !arguments.check => pass_on(&inputs.piped, name, verdict),
            Verdict::Unchanged => Ok(Status::Clean),
            Verdict::Changed(_) if arguments.check => print(format!("{name}\n")).map(|_| Status::ErrorsFound),
            Verdict::Changed(text) => match replace(&*inputs.db, &input.path, &text) {
                Ok(()) => Ok(Status::Clean),
                Err(reason) => Err(format!("cannot write `{name}`: {reason}")),
            },
            Verdict::LeftAlone(reason) => Ok(leave_alone(name, &reason)),
        });
        status = status.max(outcome.unwrap_or_else(|reason| fail(&reason)));
    }
    status
}

fn judge(db: &dyn Db, input: &Input, name: &str, in_folder: bool) -> Result<Verdict, String> {
    let file = Inputs::read(db, input, name)?;
    if in_folder && file.is_binary(db) {
        return Ok(Verdict::Unchanged);
    }
    match format(db, file, INDENT) {
        Ok(formatted) if formatted.edits.is_empty() => Ok(Verdict::Unchanged),
        Ok(formatted) => Ok(Verdict::Changed(formatted.text)),
        Err(FormatError::Input(reason)) => Ok(Verdict::LeftAlone(reason)),
        Err(FormatError::Tool(reason)) => Err(format!("cannot format `{name}`: {reason}")),
    }
}

fn leave_alone(name: &str, reason: &str) -> Status {
    note(&format!("`{name}` is left alone: {reason}"));
    Status::ErrorsFound
}

/// An editor replaces its buffer with our output, so what cannot be formatted comes out as it went in.
fn pass_on(piped: &[u8], name: &str, verdict: Verdict) -> Outcome {
    let formatted = match verdict {
        Verdict::Unchanged => return print(piped),
        Verdict::Changed(text) => encode_like(piped, &text),
        Verdict::LeftAlone(reason) => Err(reason),
    };
    match formatted {
        Ok(bytes) => print(bytes),
        Err(reason) => print(piped).map(|_| leave_alone(name, &reason)),
    }
}

fn replace(db: &dyn Db, path: &Path, text: &str) -> Result<(), String> {
    let old = db.system().read(path).map_err(|error| error.to_string())?;
    db.system().replace(path, &encode_like(&old, text)?).map_err(|error| error.to_string())
}
