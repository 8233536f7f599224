//! Runs short sources through the real queries.
//!
//! A comment line marks what is expected on the nearest line of code above it, and nothing else may be reported,
//! hints aside:
//!
//! ```text
//!     items: array<f32>,
//! //  ^^^^^ error: runtime-array-not-last
//! // error: syntax expected `;`
//! ```
//!
//! Carets give the exact range; without them any range that starts on the line will do. Words after the code must
//! occur in the message or its help. In SPIR-V the comment starts with `;`.

pub mod seeded_edits;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use salsa::Database as _;

use crate::base::config::{ProjectFile, Resolver};
use crate::base::db::{Database, Db, File, Location, Span};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::system::InMemory;
use crate::base::text::{Encoding, TextSize, range_of};
use crate::languages::FrontEnd;
use crate::languages::registry;

/// These only search a text for a few words, which takes microseconds.
const SCANS: [&str; 2] = ["may_be_included", "included_paths"];

/// Checks one annotated source, whose language follows from `name`.
#[track_caller]
pub fn check(name: &str, source: &str) {
    Project::new(&[(name, source)]).check(name);
}

/// Runs a test of deep input on as large a stack as the program has.
pub fn with_large_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, test).unwrap();
    });
}

fn root() -> PathBuf {
    std::path::absolute("/project").unwrap()
}

/// Files in memory, under one root. A `shaderlens.toml` among them is honoured.
pub struct Project {
    pub db: Database,
    files: Arc<InMemory>,
    executed: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let executed = Arc::new(Mutex::new(Vec::new()));
        let log = executed.clone();
        let observer = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap().push(database_key);
            }
        };
        let system = Arc::new(InMemory::default());
        let resolver = Arc::new(Resolver::new(system.clone()));
        resolver.set_folders(vec![root()]);
        let db = Database::observed(registry::grammar, resolver, Some(Box::new(observer)));
        let project = Self { db, files: system, executed };
        for (name, text) in files {
            if name.ends_with(crate::base::config::FILE_NAME) {
                ProjectFile::parse(text).unwrap();
            }
            project.write(name, text.as_bytes());
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        root().join(name)
    }

    /// Adds a file that has not been read yet.
    pub fn write(&self, name: &str, bytes: &[u8]) {
        self.files.write(self.path(name), bytes);
    }

    /// A name that shows no language is taken for a header.
    pub fn file(&self, name: &str) -> File {
        registry::shader_at(&self.db, &self.path(name))
    }

    pub fn front_end(&self, name: &str) -> &'static dyn FrontEnd {
        registry::of_file(&self.db, self.file(name)).unwrap()
    }

    /// Where the `|` stands in the first match of `marked`, such as `"light.|colour"`.
    #[track_caller]
    pub fn offset(&self, name: &str, marked: &str) -> TextSize {
        let start = self.file(name).text(&self.db).find(&marked.replacen('|', "", 1)).expect("no such text");
        TextSize::new((start + marked.find('|').unwrap_or(0)) as u32)
    }

    pub fn text_of(&self, span: Span) -> &str {
        let location = span.locate(&self.db).unwrap();
        &location.file.text(&self.db)[location.range]
    }

    /// Types `new` over the first match of `old`.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = usize::from(self.offset(name, &format!("|{old}")));
        self.db.edit(self.file(name), range_of(start..start + old.len()), new);
    }

    /// The front end's own diagnostics, in the order of the text.
    pub fn diagnostics(&self, name: &str) -> Vec<Diagnostic<Location>> {
        let found = registry::diagnostics(&self.db, self.file(name));
        let locate = |span: Span| Some(span.locate(&self.db).expect("a span of a piece that is gone"));
        let mut found: Vec<_> = found.into_iter().filter_map(|diagnostic| diagnostic.map_places(locate)).collect();
        found.sort_by_key(|diagnostic| diagnostic.place.range.start());
        found
    }

    /// The file's text after the quick fix whose title starts with `title`.
    #[track_caller]
    pub fn fixed(&self, name: &str, title: &str) -> String {
        let mut fixes = self.diagnostics(name).into_iter().flat_map(|diagnostic| diagnostic.fixes);
        let mut edits = fixes.find(|fix| fix.title.starts_with(title)).expect("no such fix").edits;
        edits.sort_by_key(|(place, _)| place.range.start());
        let mut text = self.file(name).text(&self.db).to_owned();
        for (place, new) in edits.iter().rev() {
            text.replace_range(std::ops::Range::<usize>::from(place.range), new);
        }
        text
    }

    /// The names of the queries that ran since the last call, once for each run, but for [`SCANS`].
    pub fn executions(&self) -> Vec<String> {
        let keys = std::mem::take(&mut *self.executed.lock().unwrap());
        let names = keys.iter().map(|key| self.db.ingredient_debug_name(key.ingredient_index()).into_owned());
        names.filter(|name| !SCANS.contains(&name.as_str())).collect()
    }

    /// Holds the file's diagnostics against its annotations.
    #[track_caller]
    pub fn check(&self, name: &str) {
        let file = self.file(name);
        let mut found = self.diagnostics(name);
        let mut faults = Vec::new();
        for expected in annotations(file.text(&self.db)) {
            match found.iter().position(|one| one.place.file == file && expected.matches(&self.db, one)) {
                Some(index) => _ = found.remove(index),
                None => faults.push(format!("missing on line {}: {}", expected.line + 1, expected.text)),
            }
        }
        for extra in found.iter().filter(|extra| extra.severity != Severity::Hint) {
            let (line, columns) = line_and_columns(&self.db, extra.place);
            let (severity, code) = (extra.severity.name(), extra.rule.code);
            faults.push(format!("unexpected on line {}, {columns:?}: {severity}: {code} {}", line + 1, extra.message));
        }
        assert!(faults.is_empty(), "{}\nin:\n{}", faults.join("\n"), file.text(&self.db));
    }
}

fn line_and_columns(db: &dyn Db, place: Location) -> (u32, std::ops::Range<u32>) {
    let position = |offset| place.file.source(db).position(offset, Encoding::Characters);
    let start = position(place.range.start());
    (start.line, start.column..position(place.range.end()).column)
}

struct Annotation<'a> {
    line: u32,
    columns: Option<std::ops::Range<u32>>,
    text: &'a str,
}

impl Annotation<'_> {
    fn matches(&self, db: &dyn Db, found: &Diagnostic<Location>) -> bool {
        let (line, columns) = line_and_columns(db, found.place);
        let head = format!("{}: {}", found.severity.name(), found.rule.code);
        let Some(words) = self.text.strip_prefix(&head).filter(|rest| !rest.starts_with('-')) else { return false };
        line == self.line
            && self.columns.as_ref().is_none_or(|expected| *expected == columns)
            && found.help.iter().chain([&found.message]).any(|text| text.contains(words.trim()))
    }
}

fn annotations(source: &str) -> Vec<Annotation<'_>> {
    let (mut code_line, mut found) = (0, Vec::new());
    for (number, line) in source.lines().enumerate() {
        let comment = line.trim_start().strip_prefix("//").or(line.trim_start().strip_prefix(';'));
        let text = comment.map_or("", |comment| comment.trim_start_matches([' ', '^']).trim_end());
        if ["error: ", "warning: ", "info: ", "hint: "].iter().any(|severity| text.starts_with(severity)) {
            let carets = &line[..line.len() - line.trim_start_matches([' ', '^', '/', ';']).len()];
            let columns = carets.find('^').zip(carets.rfind('^')).map(|(first, last)| first as u32..last as u32 + 1);
            found.push(Annotation { line: code_line, columns, text });
        } else {
            code_line = number as u32;
        }
    }
    found
}
