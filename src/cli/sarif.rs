//! Diagnostics as a SARIF 2.1.0 log, for code scanning.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::inputs::Inputs;
use super::report::{Place, Places};
use crate::base::db::Location;
use crate::base::diagnostic::{Fix, Rule, Severity};
use crate::base::system::normalize;
use crate::ide::diagnostics::Diagnostic;
use crate::ide::search::Workspace;
use crate::ide::trial::Edits;
use crate::ide::{actions, catalogue};
use crate::lsp::uri_of;

const BASE: &str = "SRCROOT";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A fix is written only once it is proved, and each proof checks the files that it affects again.
const MAX_PROVED_FIXES: usize = 100;

/// `failures` say why some of the job could not be done.
pub fn log(inputs: &Inputs, diagnostics: &[Diagnostic], failures: &[String]) -> Value {
    let places = Places::new(inputs);
    let mut proofs_left = MAX_PROVED_FIXES;
    let mut proved = |one: &Fix<Location>| {
        proofs_left = proofs_left.checked_sub(1)?;
        let edits = actions::prove_fix(&inputs.db, &Workspace::default(), one).ok()?;
        Some(fix(&inputs.directory, &places, &one.title, &edits))
    };
    let mut rules: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic.rule).collect();
    rules.sort_by_key(|rule| rule.code);
    rules.dedup();
    let result = |diagnostic: &Diagnostic| {
        let help = diagnostic.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        let related = diagnostic.related.iter().enumerate().map(|(id, (place, note))| {
            json!({ "id": id, "physicalLocation": physical_location(&inputs.directory, &places.of(*place)), "message": message(note) })
        });
        let mut fixes: Vec<_> = diagnostic.fixes.iter().filter_map(&mut proved).collect();
        fixes.dedup();
        json!({
            "ruleId": diagnostic.rule.code,
            "ruleIndex": rules.partition_point(|rule| rule.code < diagnostic.rule.code),
            "level": level(diagnostic.severity),
            "message": message(&format!("{}{help}", diagnostic.message)),
            "locations": [{ "physicalLocation": physical_location(&inputs.directory, &places.of(diagnostic.place)) }],
            "relatedLocations": related.collect::<Vec<_>>(),
            "fixes": fixes,
        })
    };
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.iter().map(|rule| descriptor(rule)).collect::<Vec<_>>(),
    });
    let base = uri_of(&inputs.directory).map(|uri| format!("{}/", uri.as_str().trim_end_matches('/')));
    let notification = |reason: &String| json!({ "level": "error", "message": message(reason) });
    let invocation = json!({
        "executionSuccessful": failures.is_empty(),
        "toolExecutionNotifications": failures.iter().map(notification).collect::<Vec<_>>(),
    });
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "originalUriBaseIds": { BASE: { "uri": base } },
            "invocations": [invocation],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": message(&catalogue::summary(rule)),
        "fullDescription": message(&rule.explanation()),
        "help": message(&rule.explanation()),
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

/// In SARIF, braces make a placeholder and `[a](b)` makes a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

/// A file under the working directory is named from there, as code scanning wants it.
fn artifact_location(directory: &Path, file: &str) -> Value {
    let path = normalize(&directory.join(file));
    let Ok(inner) = path.strip_prefix(directory) else { return json!({ "uri": uri_of(&path) }) };
    let inner = inner.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    json!({ "uri": utf8_percent_encode(&inner, ESCAPED_IN_PATHS).to_string(), "uriBaseId": BASE })
}

fn region(place: &Place) -> Value {
    match place.byte_offset {
        Some(offset) => json!({ "byteOffset": offset, "byteLength": place.byte_length }),
        None => json!({
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        }),
    }
}

fn physical_location(directory: &Path, place: &Place) -> Value {
    json!({ "artifactLocation": artifact_location(directory, &place.file), "region": region(place) })
}

fn fix(directory: &Path, places: &Places<'_>, title: &str, edits: &Edits) -> Value {
    let mut edits: Vec<_> = edits.iter().map(|(location, text)| (places.of(*location), text)).collect();
    edits.sort_by(|a, b| a.0.file.cmp(&b.0.file));
    let change = |edits: &[(Place, &String)]| {
        let replacement =
            |(place, text): &(Place, _)| json!({ "deletedRegion": region(place), "insertedContent": { "text": text } });
        let replacements: Vec<_> = edits.iter().map(replacement).collect();
        json!({ "artifactLocation": artifact_location(directory, &edits[0].0.file), "replacements": replacements })
    };
    let changes: Vec<_> = edits.chunk_by(|a, b| a.0.file == b.0.file).map(change).collect();
    json!({ "description": message(title), "artifactChanges": changes })
}
