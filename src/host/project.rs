//! The pairs that a project names in `shaderlens.toml` and in comments, and the pipelines that it builds.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::declarations::declarations;
use super::marks::{Mark, marks};
use super::pair::{Failure, Pair, name_of};
use super::rules::{HOST_PAIR, HOST_SYNTAX};
use super::{Diagnostic, LANGUAGES, is_source, pipeline, survey};
use crate::base::config::{FILE_NAME, HostPair};
use crate::base::db::{Content, Db, File, Location};
use crate::base::diagnostic::Severity;
use crate::base::system::normalize;
use crate::base::text::{TextSize, range_of};
use crate::languages::registry;

/// A diagnostic in the host's code or the configuration, and the two files that it is about.
struct Found {
    diagnostic: Diagnostic,
    host: File,
}

/// For `check`: each difference once, placed in the host's code, for all pairs that involve one of the files.
pub fn check(db: &dyn Db, files: &[File]) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    // A header that shaders include too is checked as a shader, and may have marks all the same.
    let as_host = |file: &File| if is_source(file.path(db)) { db.plain_file(file.path(db)) } else { *file };
    let found =
        files.iter().flat_map(|file| involving(db, as_host(file), &[], &mut Vec::new())).map(|found| found.diagnostic);
    found.filter(|one| seen.insert((one.place, one.message.clone()))).collect()
}

/// For an editor: the differences of one host file or shader, placed in it. `marked` are the host files whose comments
/// may name a shader.
pub fn live(db: &dyn Db, file: File, marked: &[File]) -> Vec<Diagnostic> {
    let is_host = registry::of_file(db, file).is_none();
    let place_here = |Found { mut diagnostic, host }| {
        if diagnostic.rule == HOST_SYNTAX {
            // The host's own language server says this louder.
            diagnostic.severity = Severity::Info;
        }
        if diagnostic.place.file == file {
            return Some(diagnostic);
        }
        let elsewhere = diagnostic.place;
        diagnostic.place = match diagnostic.related.iter().position(|(place, _)| place.file == file) {
            Some(_) if diagnostic.rule == HOST_SYNTAX => return None,
            Some(index) => diagnostic.related.remove(index).0,
            // A mistake in a pair shows in the configuration, or on the comment.
            None if !is_host || diagnostic.rule == HOST_PAIR => return None,
            None => Location { file, range: marks(db, host).first().map(|mark| mark.range).unwrap_or_default() },
        };
        Some(diagnostic.related(elsewhere, format!("in `{}`", name_of(db, elsewhere.file))))
    };
    let mut seen = FxHashSet::default();
    let (mut found, pairs) = with_guesses(db, file, marked);
    let guessed = pairs.iter().filter_map(survey::warning_of);
    let is_here = |one: &Diagnostic| one.place.file == file || one.related.iter().any(|(place, _)| place.file == file);
    found.extend(guessed.filter(is_here).map(|diagnostic| Found { host: diagnostic.place.file, diagnostic }));
    found.into_iter().filter_map(place_here).filter(|one| seen.insert((one.place, one.message.clone()))).collect()
}

/// What is stated about one host file or shader, and all its pairs.
fn with_guesses(db: &dyn Db, file: File, marked: &[File]) -> (Vec<Found>, Vec<Comparison>) {
    let mut pairs = Vec::new();
    let found = involving(db, file, marked, &mut pairs);
    if registry::of_file(db, file).is_some() {
        marked.iter().for_each(|&host| survey::guess_nearby(db, host, Some(file), &mut pairs));
    } else if is_source(file.path(db)) {
        survey::guess_nearby(db, file, None, &mut pairs);
    }
    (found, pairs)
}

/// For the name of a struct where it is declared: the structs on the other side that it is paired with.
pub fn counterparts(db: &dyn Db, file: File, offset: TextSize, marked: &[File]) -> Vec<Location> {
    let is_here = |place: Location| place.file == file && place.range.contains_inclusive(offset);
    let other_side = |pair: &Comparison| {
        let in_shader = pair.shader_span.locate(db)?;
        (is_here(pair.place).then_some(in_shader)).or(is_here(in_shader).then_some(pair.place))
    };
    let mut seen = FxHashSet::default();
    with_guesses(db, file, marked).1.iter().filter_map(other_side).filter(|place| seen.insert(*place)).collect()
}

/// The differences of one host file. Its pairs are added to `compared`.
pub fn check_host(db: &dyn Db, host: File, compared: &mut Vec<Comparison>) -> Vec<Diagnostic> {
    involving(db, host, &[], compared).into_iter().map(|found| found.diagnostic).collect()
}

fn involving(db: &dyn Db, file: File, marked: &[File], compared: &mut Vec<Comparison>) -> Vec<Found> {
    let (settings, path) = (file.settings(db), file.path(db));
    let is_here = |relative: &Path| normalize(&settings.root.join(relative)) == path;
    let is_configuration = path.ends_with(FILE_NAME);
    let pairs =
        settings.host.pairs.iter().filter(|pair| is_configuration || is_here(&pair.host) || is_here(&pair.shader));
    let mut found: Vec<_> = pairs.flat_map(|pair| configured(db, pair, file, compared)).collect();

    let is_host = registry::of_file(db, file).is_none() && is_source(path);
    for &host in if is_host { std::slice::from_ref(&file) } else { marked } {
        let in_pipelines = pipeline::diagnostics(db, host, (!is_host).then_some(file));
        found.extend(in_pipelines.into_iter().map(|diagnostic| Found { diagnostic, host }));
        for mark in marks(db, host) {
            let folders = host.path(db).parent().into_iter().chain([host.settings(db).root.as_path()]);
            let paths: Vec<_> = folders.map(|folder| normalize(&folder.join(&mark.shader))).collect();
            if !is_host && !paths.iter().any(|candidate| candidate == path) {
                continue;
            }
            let shader = paths.iter().map(|path| shader_at(db, path, file)).find(|shader| shader.exists(db));
            if is_host || shader == Some(file) {
                found.extend(
                    commented(db, host, mark, shader, compared)
                        .into_iter()
                        .map(|diagnostic| Found { diagnostic, host }),
                );
            }
        }
    }
    found
}

/// `known` has its language from an editor or a flag.
fn shader_at(db: &dyn Db, path: &Path, known: File) -> File {
    if known.path(db) == normalize(path) && registry::of_file(db, known).is_some() {
        return known;
    }
    registry::shader_at(db, path)
}

fn unreadable(db: &dyn Db, file: File) -> Option<String> {
    match file.content(db) {
        Content::Missing => Some(format!("there is no file `{}`", name_of(db, file))),
        Content::Refused(reason) => Some(format!("`{}` cannot be read: {reason}", name_of(db, file))),
        Content::Text | Content::Binary(_) => None,
    }
}

fn diagnostics(
    outcome: Result<Vec<Comparison>, Failure>,
    named_at: Location,
    compared: &mut Vec<Comparison>,
) -> Vec<Diagnostic> {
    match outcome {
        Ok(comparisons) => {
            let found = comparisons.iter().filter_map(|comparison| comparison.diagnostic.clone()).collect();
            compared.extend(comparisons);
            found
        }
        Err(Failure::Unreadable(diagnostic)) => vec![*diagnostic],
        Err(Failure::Missing(sentence)) => vec![Diagnostic::new(HOST_PAIR, named_at, sentence)],
    }
}

fn configured(db: &dyn Db, entry: &HostPair, known: File, compared: &mut Vec<Comparison>) -> Vec<Found> {
    let root = &known.settings(db).root;
    let (host, shader) = (db.plain_file(&root.join(&entry.host)), shader_at(db, &root.join(&entry.shader), known));
    let configuration = db.plain_file(&root.join(FILE_NAME));
    let written = |path: &Path| {
        let path = path.to_string_lossy();
        let range = configuration.text(db).find(&*path).map(|start| range_of(start..start + path.len()));
        range.map_or(Location { file: known, range: Default::default() }, |range| Location {
            file: configuration,
            range,
        })
    };
    let not_host = (!is_source(&entry.host)).then(|| format!("`{}` is not named like {LANGUAGES}", name_of(db, host)));
    let pair = Pair { host, shader, rules: entry.rules };
    let found = match (unreadable(db, host).or(not_host), unreadable(db, shader)) {
        (Some(sentence), _) => vec![Diagnostic::new(HOST_PAIR, written(&entry.host), sentence)],
        (_, Some(sentence)) => vec![Diagnostic::new(HOST_PAIR, written(&entry.shader), sentence)],
        _ if entry.structs.is_empty() => diagnostics(pair.namesakes(db), written(&entry.host), compared),
        _ => (entry.structs.iter())
            .flat_map(|(in_host, in_shader)| {
                diagnostics(pair.named(db, in_host, in_shader), written(&entry.host), compared)
            })
            .collect(),
    };
    found.into_iter().map(|diagnostic| Found { diagnostic, host }).collect()
}

fn commented(
    db: &dyn Db,
    host: File,
    mark: &Mark,
    shader: Option<File>,
    compared: &mut Vec<Comparison>,
) -> Vec<Diagnostic> {
    let outcome = || {
        if let Some(word) = &mark.stray_word {
            return Err(Failure::Missing(format!("`{word}` names no layout rules, such as `std430`")));
        }
        let nowhere = || format!("there is no `{}` beside this file or in the project's root", mark.shader.display());
        let shader = shader.ok_or_else(|| Failure::Missing(nowhere()))?;
        unreadable(db, shader).map_or(Ok(()), |sentence| Err(Failure::Missing(sentence)))?;
        let pair = Pair { host, shader, rules: mark.rules };
        let own = declarations(db, host).records.iter().filter(|record| record.start.file == host);
        let below = own.filter(|record| record.start.range.start() >= mark.range.end());
        let record = below.min_by_key(|record| record.start.range.start());
        let record = record.filter(|record| mark.leads_to(host.text(db), record.start.range.start()));
        let record = record.ok_or_else(|| pair.not_in_host(db, "no struct follows this comment".into()))?;
        let own_name = record.names.last().map_or("", String::as_str);
        Ok(vec![pair.one(db, record, mark.name.as_deref().unwrap_or(own_name))?])
    };
    diagnostics(outcome(), Location { file: host, range: mark.range }, compared)
}
