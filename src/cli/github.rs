//! Diagnostics as the workflow commands of GitHub Actions, which shows them on the lines of a pull request.

use super::inputs::Inputs;
use super::report::{Places, printable};
use crate::base::db::Db;
use crate::base::diagnostic::Severity;
use crate::ide::diagnostics::Diagnostic;

/// The runner obeys any line that starts with `::`, so users' text must not start one.
fn escape_message(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn annotations(inputs: &Inputs, diagnostics: &[Diagnostic]) -> String {
    let (places, db): (_, &dyn Db) = (Places::new(inputs), &*inputs.db);
    // GitHub reads a path from the top of the checkout, whichever folder the step runs in.
    let checkout = db.system().folder_variable("GITHUB_WORKSPACE").unwrap_or_else(|| inputs.directory.clone());
    let annotate = |diagnostic: &Diagnostic| {
        let command = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info | Severity::Hint => "notice",
        };
        let (place, path) = (places.of(diagnostic.place), diagnostic.place.file.path(db));
        let file = path.strip_prefix(&checkout).unwrap_or(path).display().to_string();
        let file = escape_property(&file.replace(std::path::MAIN_SEPARATOR, "/"));
        let (line, end_line, column, end_column) = (place.line, place.end_line, place.column, place.end_column);
        let range = match place.byte_offset {
            Some(_) => String::new(),
            // Columns are refused on a range of several lines.
            None if line != end_line => format!(",line={line},endLine={end_line}"),
            None => format!(",line={line},endLine={line},col={column},endColumn={end_column}"),
        };
        let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let message = escape_message(&format!("{}{help}", diagnostic.message));
        format!("::{command} file={file}{range},title=shaderlens {}::{message}\n", diagnostic.rule.code)
    };
    diagnostics.iter().map(annotate).collect()
}
