//! Diagnostics for people and as JSON.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::inputs::Inputs;
use super::output::Status;
use crate::base::db::Location;
use crate::base::diagnostic::Severity;
use crate::base::text::{Encoding, Source, TextRange};
use crate::ide::diagnostics::Diagnostic;
use crate::ide::listing::Listings;

/// Of a longer line, only the place is named: drawing each of its errors would take a pass over all of it.
const MAX_SHOWN_LINE_LENGTH: usize = 10_000;

pub fn status(diagnostics: &[Diagnostic]) -> Status {
    if diagnostics.iter().any(|one| one.severity == Severity::Error) { Status::ErrorsFound } else { Status::Clean }
}

/// Lines and columns count from 1. For a binary they are those of its disassembly.
#[derive(Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// For a binary: the instruction's offset in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_offset: Option<u32>,
    #[serde(skip)]
    pub byte_length: u32,
}

pub struct Places<'a> {
    inputs: &'a Inputs,
    listings: Listings<'a>,
}

impl<'a> Places<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, listings: Listings::new(&*inputs.db) }
    }

    pub fn of(&self, location: Location) -> Place {
        let (start, end) = self.listings.positions(location, Encoding::Characters);
        Place {
            file: self.inputs.name(location.file.path(&*self.inputs.db)),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
            byte_length: location.range.len().into(),
            byte_offset: location.file.is_binary(&*self.inputs.db).then(|| location.range.start().into()),
        }
    }

    /// Adds the source lines at `location` to a group, or only their place where there is nothing to draw.
    fn show<'g>(&self, group: Group<'g>, location: Location, kind: AnnotationKind) -> Group<'g> {
        let place = self.of(location);
        match self.listings.with(location, |source, range| snippet(source, range, kind)) {
            Some(snippet) => group.element(snippet.path(place.file)),
            None if place.byte_offset.is_some() => group.element(Origin::path(place.file)),
            None => {
                group.element(Origin::path(place.file).line(place.line as usize).char_column(place.column as usize))
            }
        }
    }
}

fn snippet<'g>(source: &Source, range: TextRange, kind: AnnotationKind) -> Option<Snippet<'g, Annotation<'g>>> {
    let first = source.line_of(range.start());
    let lines = source.line(first).cover(source.line(source.line_of(range.end()))).cover(range);
    let text = &source.text()[lines];
    if source.text().is_empty() || text.split(['\n', '\r']).any(|line| line.len() > MAX_SHOWN_LINE_LENGTH) {
        return None;
    }
    let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    Some(Snippet::source(text).line_start(first as usize + 1).annotation(kind.span((range - lines.start()).into())))
}

pub fn human(inputs: &Inputs, diagnostics: &[Diagnostic]) -> String {
    let places = Places::new(inputs);
    let render = |diagnostic: &Diagnostic| {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        // The renderer shows a title's line breaks as symbols.
        let (title, details) = diagnostic.message.split_once('\n').unwrap_or((&diagnostic.message, ""));
        let title = Group::with_title(level.primary_title(title).id(diagnostic.rule.code));
        let mut group = places.show(title, diagnostic.place, AnnotationKind::Primary);
        let number = diagnostic.compiler_code.map(|code| format!("the reference compiler's code is {code}"));
        let notes = (!details.is_empty()).then(|| details.to_owned()).into_iter().chain(number);
        group = group.elements(notes.map(|note| Level::NOTE.message(printable(&note))));
        group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))));
        let related = diagnostic.related.iter().map(|(place, note)| {
            places.show(
                Group::with_title(Level::NOTE.secondary_title(printable(note))),
                *place,
                AnnotationKind::Context,
            )
        });
        Renderer::styled().render(&std::iter::once(group).chain(related).collect::<Vec<_>>()) + "\n\n"
    };
    diagnostics.iter().map(render).collect()
}

/// Users' text may hold escapes, which a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

#[derive(Serialize)]
pub struct Json<'a> {
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    #[serde(flatten)]
    place: Place,
    severity: &'static str,
    code: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiler_code: Option<&'static str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<JsonNote<'a>>,
}

#[derive(Serialize)]
struct JsonNote<'a> {
    #[serde(flatten)]
    place: Place,
    message: &'a str,
}

pub fn json<'a>(inputs: &Inputs, diagnostics: &'a [Diagnostic]) -> Json<'a> {
    let places = Places::new(inputs);
    let convert = |diagnostic: &'a Diagnostic| JsonDiagnostic {
        place: places.of(diagnostic.place),
        severity: diagnostic.severity.name(),
        code: diagnostic.rule.code,
        compiler_code: diagnostic.compiler_code,
        message: &diagnostic.message,
        help: diagnostic.help.as_deref(),
        related: diagnostic
            .related
            .iter()
            .map(|(place, message)| JsonNote { place: places.of(*place), message })
            .collect(),
    };
    Json { diagnostics: diagnostics.iter().map(convert).collect() }
}
