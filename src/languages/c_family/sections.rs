//! Files that hold several GLSL shaders between pragmas, for a tool to cut apart. RetroArch's even end in `.slang`.

use crate::base::config::Language;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::SET_BY_HOST;
use crate::compilation;

/// Each with its tool.
const PRAGMAS: [(&str, &str); 2] = [("#pragma stage ", "RetroArch"), ("#pragma sokol ", "sokol-shdc")];

/// `program` gives the files that `file` reaches, or that reach it.
pub(crate) fn withdraw(db: &dyn Db, file: File, found: &mut Vec<Diagnostic>, program: impl FnOnce() -> Vec<File>) {
    if found.iter().all(|diagnostic| diagnostic.severity > Severity::Warning) {
        return;
    }
    let starts_a_line = |text: &str, pragma: &str| {
        let mut places = memchr::memmem::find_iter(text.as_bytes(), pragma.as_bytes());
        places.any(|at| at == 0 || text[..at].ends_with(['\n', '\r']))
    };
    let tool_of = |part: File| PRAGMAS.iter().find(|(pragma, _)| starts_a_line(part.text(db), pragma));
    let is_glsl_named_slang = file.language(db) == Some(Language::Slang) && starts_a_line(file.text(db), "#version ");
    let parts = if is_glsl_named_slang || compilation::is_header(db, file) { program() } else { vec![file] };
    if let Some((_, tool)) = parts.into_iter().find_map(tool_of) {
        let message = format!("{tool} cuts this text into several shaders, so it is not checked");
        *found = vec![Diagnostic::new(SET_BY_HOST, Span::new(file.root(db), Default::default()), message)];
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Project;

    #[test]
    fn two_stages_in_one_file_are_not_blamed_for_each_other() {
        let stages = "#pragma stage vertex\nvoid main() {}\n#pragma stage fragment\nvoid main() {}\n";
        let project = Project::new(&[("a.slang", "#version 450\n#include \"both.inc\"\n"), ("both.inc", stages)]);
        let codes: Vec<_> = project.diagnostics("a.slang").iter().map(|it| it.rule.code).collect();
        assert_eq!(codes, ["set-by-host"]);
    }
}
