//! `shaderlens fmt`.

use std::io::Write;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::arguments::Fmt;
use super::inputs::{Input, Inputs, STANDARD_INPUT};
use super::{Outcome, Status, fail, note, print};
use crate::base::config::Options;
use crate::base::db::{Db, par_map};
use crate::ide::format::{Refusal, format};

const INDENT: &str = "    ";

enum Verdict {
    Unchanged,
    Changed(String),
    LeftAlone(String),
}

pub fn run(arguments: &Fmt) -> Outcome {
    let options = Options { clang_format: arguments.clang_format.clone(), ..arguments.shader.options() };
    let mut inputs = Inputs::with_options(&arguments.shader, options)?;
    let mut status = Status::Clean;
    for given in &arguments.paths {
        let outcome = inputs.expand(given, |_| false).and_then(|files| format_all(arguments, &inputs, given, &files));
        status = status.max(outcome.unwrap_or_else(|reason| fail(&reason)));
    }
    Ok(status)
}

fn format_all(arguments: &Fmt, inputs: &Inputs, given: &Path, files: &[Input]) -> Outcome {
    let named: Vec<_> = files.iter().map(|input| (input, inputs.name(&input.path))).collect();
    let in_folder = given.is_dir();
    let verdicts = par_map(&*inputs.db, &named, |db, (input, name)| judge(db, input, name, in_folder));
    let is_piped = given == Path::new(STANDARD_INPUT) && !arguments.check;
    let mut status = Status::Clean;
    for ((input, name), verdict) in named.iter().zip(verdicts) {
        let outcome = verdict.and_then(|verdict| match verdict {
            Verdict::Unchanged if is_piped => print(inputs.db.file(&input.path, input.family).text(&*inputs.db)),
            Verdict::Unchanged => Ok(Status::Clean),
            Verdict::Changed(text) if is_piped => print(&text),
            Verdict::Changed(_) if arguments.check => print(&format!("{name}\n")).map(|_| Status::ErrorsFound),
            Verdict::Changed(text) => replace(&input.path, &text)
                .map(|()| Status::Clean)
                .map_err(|error| format!("cannot write `{name}`: {error}")),
            Verdict::LeftAlone(reason) => {
                note(&format!("`{name}` is left alone: {reason}"));
                Ok(Status::ErrorsFound)
            }
        });
        status = status.max(outcome.unwrap_or_else(|reason| fail(&reason)));
    }
    Ok(status)
}

fn judge(db: &dyn Db, input: &Input, name: &str, in_folder: bool) -> Result<Verdict, String> {
    let file = Inputs::read(db, input, name)?;
    if in_folder && file.is_binary(db) {
        return Ok(Verdict::Unchanged);
    }
    match format(db, file, INDENT) {
        Ok(text) if text == file.text(db) => Ok(Verdict::Unchanged),
        Ok(text) => Ok(Verdict::Changed(text)),
        Err(Refusal::Input(reason)) => Ok(Verdict::LeftAlone(reason)),
        Err(Refusal::Tool(reason)) => Err(format!("cannot format `{name}`: {reason}")),
    }
}

/// `text` in the encoding of the file's `old` bytes, with their byte order mark.
fn encode_like(old: &[u8], text: &str) -> std::io::Result<Vec<u8>> {
    let (_, encoding, is_malformed) = UTF_8.decode(old);
    if is_malformed {
        return Err(std::io::Error::other(format!("it is not valid {}, so characters would be lost", encoding.name())));
    }
    let mut bytes = old[..Encoding::for_bom(old).map_or(0, |(_, length)| length)].to_vec();
    match encoding {
        _ if encoding == UTF_8 => bytes.extend(text.as_bytes()),
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    Ok(bytes)
}

/// Writes beside the file and renames, so that a crash leaves the old text or the new. A link stays a link.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let path = dunce::canonicalize(path)?;
    let permissions = std::fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(std::io::Error::other("it is read-only"));
    }
    let bytes = encode_like(&std::fs::read(&path)?, text)?;
    let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    temporary.write_all(&bytes)?;
    temporary.as_file().set_permissions(permissions)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}
