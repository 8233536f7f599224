//! Runs clang-format.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::base::system::{Filter, System, lock};
use crate::languages::FormatError;

/// Some texts keep clang-format busy for hours.
const TIME_LIMIT: Duration = Duration::from_secs(3);

/// A style may ask for these, and they change more than blanks.
const ONLY_BLANKS: &str = "FixNamespaceComments: false, SortUsingDeclarations: false, SortIncludes: false, \
                           ReflowComments: false, BreakStringLiterals: false, InsertTrailingCommas: None";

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

/// `indent` counts only where the project has no style file. The time limit counts from `start`.
pub(super) fn run(
    system: &dyn System,
    program: &Path,
    path: &Path,
    text: &str,
    indent: &str,
    start: Duration,
) -> Result<String, FormatError> {
    let candidates =
        path.ancestors().skip(1).flat_map(|folder| [".clang-format", "_clang-format"].map(|it| folder.join(it)));
    let styles = candidates.filter_map(|style| Some((style.clone(), system.read(&style).ok()?))).collect();
    let job = Job { program: program.into(), path: path.into(), styles, indent: indent.into(), text: text.into() };
    if let Some((_, formatted)) = lock(&RECENT_RUNS).iter().find(|(earlier, _)| *earlier == job) {
        return Ok(formatted.clone());
    }
    let arguments = vec!["--assume-filename".into(), path.with_extension("cpp").into(), job.style().into()];
    let time_limit = TIME_LIMIT.saturating_sub(system.now() - start);
    let formatted =
        system.filter(&Filter { program, arguments, is_compiler: false, time_limit }, text).map_err(|error| {
            let name = program.display();
            FormatError::Tool(match error.kind() {
                ErrorKind::NotFound => {
                    format!("it is formatted by clang-format, and `{name}` is not installed or not on PATH")
                }
                ErrorKind::TimedOut => format!("`{name}` took longer than the limit of {TIME_LIMIT:?}"),
                _ => format!("`{name}` failed: {error}"),
            })
        })?;
    let mut recent = lock(&RECENT_RUNS);
    recent.insert(0, (job, formatted.clone()));
    recent.truncate(RUNS_KEPT);
    Ok(formatted)
}

impl Job {
    fn style(&self) -> String {
        if !self.styles.is_empty() {
            return format!("--style={{BasedOnStyle: InheritParentConfig, {ONLY_BLANKS}}}");
        }
        let (width, tabs) = if self.indent == "\t" { (4, "ForIndentation") } else { (self.indent.len(), "Never") };
        format!(
            "--style={{BasedOnStyle: Microsoft, IndentWidth: {width}, UseTab: {tabs}, ColumnLimit: 0, {ONLY_BLANKS}}}"
        )
    }
}
