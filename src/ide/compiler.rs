//! Runs the user's own compiler, and reads the errors in its output.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::diagnostics::{Diagnostic, MAX_DIAGNOSTICS};
use crate::base::db::{Db, File, Location};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::FROM_COMPILER;
use crate::base::system::{Filter, System, normalize};
use crate::base::text::{TextRange, TextSize};
use crate::languages::registry;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Invocation {
    program: PathBuf,
    arguments: Vec<String>,
    /// For a header, its includer.
    main: PathBuf,
}

impl Invocation {
    /// `None` unless the settings name a program for the file's compiler.
    pub fn of(db: &dyn Db, file: File) -> Option<Self> {
        let programs = Some(&file.settings(db).compile_on_save).filter(|programs| !programs.is_empty())?;
        let compilation = registry::compilation_of(db, file)?;
        let main = registry::includers(db, file).next().unwrap_or(file).path(db);
        let program = programs.get(&compilation.compiler.value)?.clone();
        Some(Self { program, arguments: compilation.arguments(main), main: main.into() })
    }

    /// It may take seconds. The error is a sentence.
    pub fn run(self, system: &dyn System) -> Result<Run, String> {
        let arguments = self.arguments.iter().map(Into::into).collect();
        let filter = Filter { program: &self.program, arguments, is_compiler: true, time_limit: TIME_LIMIT };
        match system.filter(&filter, "") {
            Ok(output) => Ok(Run { errors: errors_in(&output, &self.main), output, invocation: self }),
            Err(error) => {
                Err(format!("`{}`, from the setting `compile-on-save`, failed: {error}", self.program.display()))
            }
        }
    }
}

pub struct Run {
    invocation: Invocation,
    output: String,
    errors: Vec<CompilerError>,
}

impl Run {
    /// The command, and all that it printed.
    pub fn transcript(&self) -> String {
        let program = self.invocation.program.to_string_lossy();
        let words = std::iter::once(&*program).chain(self.invocation.arguments.iter().map(String::as_str));
        format!("$ {}\n{}", shlex::try_join(words).unwrap_or_default(), self.output)
    }

    /// Adds its errors in `file` to `ours`, but for those on a line where we have one.
    pub fn join(&self, db: &dyn Db, file: File, ours: &mut Vec<Diagnostic>) {
        let source = file.source(db);
        let lines = |range: TextRange| source.line_of(range.start())..=source.line_of(range.end());
        let errors = ours.iter().filter(|one| one.severity == Severity::Error && one.place.file == file);
        let mut blamed: Vec<_> = errors.map(|one| lines(one.place.range)).collect();
        let name = self.invocation.program.file_stem().unwrap_or_default().display();
        for error in self.errors.iter().filter(|error| error.path == file.path(db)) {
            if blamed.iter().any(|lines| lines.contains(&error.line)) {
                continue;
            }
            blamed.push(error.line..=error.line);
            let line = source.line(error.line);
            let range = TextRange::new(line.end() - TextSize::of(source.text()[line].trim_start()), line.end());
            ours.push(Diagnostic::new(FROM_COMPILER, Location { file, range }, format!("{name}: {}", error.message)));
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
struct CompilerError {
    path: PathBuf,
    /// From 0.
    line: u32,
    message: String,
}

/// The path and the line of `path:line`, `path:line:column` or `path(line)`.
fn place_in(text: &str) -> Option<(&str, u32)> {
    let number = |text: &str| text.parse::<u32>().ok();
    let (front, last) = text.trim().trim_end_matches(')').rsplit_once([':', '('])?;
    let with_column = front.rsplit_once(':').and_then(|(path, line)| Some((path, number(line)?)));
    with_column.or(Some((front, number(last)?)))
}

fn errors_in(output: &str, main: &Path) -> Vec<CompilerError> {
    let lines: Vec<_> = output.lines().chain([""]).collect();
    let read = |pair: &[&str]| {
        let (place, message) = match (pair[0].strip_prefix("ERROR: "), pair[1].trim_start().strip_prefix("--> ")) {
            // glslang.
            (Some(rest), _) => rest.split_once(": ")?,
            // slangc.
            (_, Some(place)) if pair[0].starts_with("error") => (place, pair[0].split_once(": ")?.1),
            // DXC, glslc, and slangc before 2026.
            _ => {
                let (place, rest) = pair[0].split_once(": error").or_else(|| pair[0].split_once(": fatal error"))?;
                (place, rest.split_once(": ")?.1)
            }
        };
        let (path, line) = place_in(place)?;
        // glslang numbers the file that it was given.
        let path = if path == "0" { main.into() } else { normalize(&main.with_file_name(path)) };
        Some(CompilerError { path, line: line.saturating_sub(1), message: message.trim().into() })
    };
    lines.windows(2).filter_map(read).take(MAX_DIAGNOSTICS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn each_compilers_errors_are_read() {
        let expected = [CompilerError { path: "/p/a.x".into(), line: 6, message: "it is: wrong".into() }];
        for output in [
            "/p/a.x\nERROR: 0:7: it is: wrong \nERROR: 1 compilation errors.  No code generated.\n",
            "/p/a.x:7: error: it is: wrong\n1 error generated.\n",
            "/p/a.x:3:1: warning: odd\n./a.x:7:12: error: it is: wrong\n    int x = y;\n",
            "error[E30015]: it is: wrong\n --> /p/a.x:7:23\n  |\nwarning[E1]: odd\n --> /p/a.x:9:1\n",
            "/p/a.x(7): error 30015: it is: wrong\n",
        ] {
            assert_eq!(errors_in(output, Path::new("/p/a.x")), expected, "{output}");
        }
    }

    #[test]
    fn a_project_cannot_choose_what_the_compiler_writes_or_loads() {
        let settings = "flags = 'dxc -T ps_6_6 -Fo /out -external x.so -E @more -D A=2 -Zpr'";
        let project = Project::new(&[("shaderlens.toml", settings), ("a.hlsl", "")]);
        let compilation = registry::compilation_of(&project.db, project.file("a.hlsl")).unwrap();
        assert_eq!(compilation.arguments(Path::new("a.hlsl")), ["a.hlsl", "-T", "ps_6_6", "-Zpr", "-DA=2"]);
    }
}
