//! Runs clang-format.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tempfile::tempfile;

/// Some texts keep clang-format busy for hours.
const PATIENCE: Duration = Duration::from_secs(3);

/// Starting the program takes far longer than any other request, and editors format at each save, changed or not.
static RECENT_RUNS: Mutex<Vec<(Job, String)>> = Mutex::new(Vec::new());
const RUNS_KEPT: usize = 4;

/// All that the result depends on.
#[derive(PartialEq)]
struct Job {
    program: PathBuf,
    path: PathBuf,
    /// The style files above `path`. One may inherit from the next.
    styles: Vec<(PathBuf, Vec<u8>)>,
    indent: String,
    text: String,
}

/// `indent` counts only where the project has no style file.
pub fn format(program: &Path, path: &Path, text: &str, indent: &str) -> std::io::Result<String> {
    let candidates = path.ancestors().flat_map(|folder| [".clang-format", "_clang-format"].map(|it| folder.join(it)));
    let styles = candidates.filter(|style| style.is_file()).map(|style| std::fs::read(&style).map(|it| (style, it)));
    let styles = styles.collect::<Result<_, _>>()?;
    let job = Job { program: program.into(), path: path.into(), styles, indent: indent.into(), text: text.into() };
    let recent = || RECENT_RUNS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, formatted)) = recent().iter().find(|(earlier, _)| *earlier == job) {
        return Ok(formatted.clone());
    }
    let formatted = job.run()?;
    let mut recent = recent();
    recent.insert(0, (job, formatted.clone()));
    recent.truncate(RUNS_KEPT);
    Ok(formatted)
}

impl Job {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--assume-filename").arg(self.path.with_extension("hlsl")).arg("--sort-includes=false");
        if self.styles.is_empty() {
            let (width, tabs) = if self.indent == "\t" { (4, "ForIndentation") } else { (self.indent.len(), "Never") };
            command.arg(format!(
                "--style={{BasedOnStyle: Microsoft, IndentWidth: {width}, UseTab: {tabs}, ColumnLimit: 0, \
                 FixNamespaceComments: false, SortUsingDeclarations: false}}"
            ));
        }
        command
    }

    fn run(&self) -> std::io::Result<String> {
        // Files, unlike pipes, never fill up, so nothing has to be read while we wait.
        let (mut input, mut output, mut errors) = (tempfile()?, tempfile()?, tempfile()?);
        input.write_all(self.text.as_bytes()).and_then(|()| input.rewind())?;
        let start = Instant::now();
        let mut child = self.command().stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(2)),
                None => {
                    child.kill().and_then(|()| child.wait())?;
                    return Err(std::io::Error::other(format!("it took longer than the limit of {PATIENCE:?}")));
                }
            }
        };
        let read = |file: &mut std::fs::File| file.rewind().and_then(|()| std::io::read_to_string(file));
        if status.success() { read(&mut output) } else { Err(std::io::Error::other(read(&mut errors)?.trim())) }
    }
}
