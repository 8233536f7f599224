//! A file's diagnostics as the user sees them: placed, filtered by the configuration and by comments, and in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{catalogue, navigation};
use crate::base::config::{FILE_NAME, Level, ProjectFile, Settings, canonical_code};
use crate::base::db::{Content, Db, File, Location, Locator};
use crate::base::diagnostic::{Fix, Severity, shared};
use crate::base::system::normalize;
use crate::base::text::TextRange;
use crate::embed;
use crate::languages::registry;
use crate::reflect::Stage;

pub type Diagnostic = crate::base::diagnostic::Diagnostic<Location>;

/// For one file. Nobody reads more, and an editor chokes on them.
pub const MAX_DIAGNOSTICS: usize = 1000;

const ALLOW_MARK: &str = "shaderlens: allow(";

/// A diagnostic may lie in a file that this one includes.
pub fn check(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let start = Location { file, range: TextRange::default() };
    if let Content::Refused(reason) = file.content(db) {
        return vec![Diagnostic::new(shared::LIMIT_EXCEEDED, start, format!("this file is not checked: {reason}"))];
    }
    let settings = file.settings(db);
    let mut diagnostics: Vec<_> = unfiltered(db, file).into_iter().filter_map(|one| weigh(settings, one)).collect();
    drop_half_typed_names(&mut diagnostics);
    if diagnostics.len() > MAX_DIAGNOSTICS {
        diagnostics.sort_by_key(|one| (one.severity, one.place.range.start()));
    }
    let mut seen = FxHashSet::default();
    // A place that does not parse may lack several things, and one error says enough.
    let identity = |one: &Diagnostic| (one.place, one.rule, (one.rule != shared::SYNTAX).then(|| one.message.clone()));
    let mut wanted =
        diagnostics.into_iter().filter(|one| seen.insert(identity(one)) && !is_allowed_by_comment(db, one));
    let mut kept: Vec<_> = wanted.by_ref().take(MAX_DIAGNOSTICS).collect();
    if wanted.next().is_some_and(|next| next.severity != Severity::Hint) {
        let message = format!("only the first {MAX_DIAGNOSTICS} problems in this file are shown");
        kept.push(Diagnostic::new(shared::LIMIT_EXCEEDED, start, message).severity(Severity::Info));
    }
    kept.sort_by_key(|one| (one.place.file != file, one.place.file.path(db), one.place.range.start(), one.severity));
    kept
}

/// The word that a `;` is missing after is most likely unfinished itself.
fn drop_half_typed_names(diagnostics: &mut Vec<Diagnostic>) {
    let start = |one: &Diagnostic| (one.place.file, one.place.range.start());
    let broken: FxHashSet<_> = diagnostics.iter().filter(|one| one.rule == shared::SYNTAX).map(start).collect();
    diagnostics.retain(|one| one.rule == shared::SYNTAX || !broken.contains(&start(one)));
}

/// Applies the configuration and the comments to diagnostics that are about two files, such as those of [`crate::host`].
/// A comment in either file silences one.
pub fn sift(db: &dyn Db, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let weighed = diagnostics.into_iter().filter_map(|one| weigh(one.place.file.settings(db), one));
    let is_allowed = |one: &Diagnostic| {
        let mut places = one.related.iter().map(|(place, _)| *place).chain([one.place]);
        places.any(|place| is_allowed_by_comment(db, &Diagnostic::new(one.rule, place, "")))
    };
    weighed.filter(|one| !is_allowed(one)).collect()
}

fn unfiltered(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    if registry::of_file(db, file).is_none() && file.path(db).ends_with(FILE_NAME) {
        return check_configuration(db, file);
    }
    let mut locator = Locator::new(db);
    let of_shader = |shader: File| {
        let found = registry::diagnostics(db, shader).into_iter();
        embed::bring_out(db, shader, found.filter_map(|one| one.map_places(|span| locator.locate(span))).collect())
    };
    file.shaders(db).into_iter().flat_map(of_shader).collect()
}

fn check_configuration(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let at = |range, message| Diagnostic::new(shared::INVALID_CONFIGURATION, Location { file, range }, message);
    match ProjectFile::parse(file.text(db)) {
        Err(error) => vec![at(error.range, error.message)],
        // Only warnings, so that a project can name a rule of a later release, or a folder that its build makes.
        Ok(project) => {
            let rules = project
                .rule_codes
                .iter()
                .filter_map(|(code, range)| Some((*range, catalogue::require_known(code).err()?)));
            let stages = project.stages.iter().filter(|(name, _)| Stage::named_in_flag(name).is_none());
            let stages = stages.map(|(name, range)| (*range, format!("there is no stage `{name}`")));
            let is_missing = |path: &str| {
                file.path(db).parent().is_some_and(|root| !db.system().is_folder(&normalize(&root.join(path))))
            };
            let paths = project.search_paths.iter().filter(|(path, _)| is_missing(path));
            let paths = paths.map(|(path, range)| (*range, format!("there is no folder `{path}`")));
            rules
                .chain(stages)
                .chain(paths)
                .map(|(range, message)| at(range, message).severity(Severity::Warning))
                .collect()
        }
    }
}

/// Gives the diagnostic the severity that the configuration asks for. The compiler's number is the narrower, so it wins.
fn weigh(settings: &Settings, diagnostic: Diagnostic) -> Option<Diagnostic> {
    let level = diagnostic.compiler_code.and_then(|code| settings.rules.get(code));
    let severity = match level.or_else(|| settings.rules.get(diagnostic.rule.code)) {
        None => diagnostic.severity,
        Some(Level::Allow) => return None,
        Some(Level::Hint) => Severity::Hint,
        Some(Level::Info) => Severity::Info,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Error) => Severity::Error,
    };
    Some(diagnostic.severity(severity))
}

/// The comment stands on the diagnostic's first line, or alone on the line above.
fn is_allowed_by_comment(db: &dyn Db, diagnostic: &Diagnostic) -> bool {
    let source = diagnostic.place.file.source(db);
    let number = source.line_of(diagnostic.place.range.start());
    let line = |number| &source.text()[source.line(number)];
    let line_comment = registry::of_file(db, diagnostic.place.file).map_or("//", |it| it.notation().line_comment);
    let is_comment = |line: &&str| [line_comment, "/*"].iter().any(|opener| line.trim_start().starts_with(opener));
    let above = number.checked_sub(1).map(line).filter(is_comment);
    let lists = above.into_iter().chain([line(number)]).flat_map(|line| line.split(ALLOW_MARK).skip(1));
    let codes = lists.filter_map(|list| list.split_once(')')).flat_map(|(list, _)| list.split(','));
    codes
        .map(|code| canonical_code(code.trim()))
        .any(|code| code == diagnostic.rule.code || diagnostic.compiler_code == Some(&code))
}

/// A fix that writes the comment which silences `diagnostic` above its line.
pub fn allowance(db: &dyn Db, diagnostic: &Diagnostic) -> Option<Fix<Location>> {
    let (file, code) = (diagnostic.place.file, diagnostic.rule.code);
    let mark = registry::of_file(db, file)?.notation().line_comment;
    let source = file.source(db);
    let line = source.line(source.line_of(diagnostic.place.range.start()));
    // A comment cannot stand between the lines of a macro.
    if source.text()[..line.start().into()].trim_end().ends_with('\\') {
        return None;
    }
    let text = &source.text()[line];
    let comment = format!(
        "{}{mark} {ALLOW_MARK}{code}){}",
        &text[..text.len() - text.trim_start().len()],
        source.line_ending_at(line.start())
    );
    let place = Location { file, range: TextRange::empty(line.start()) };
    Some(Fix { title: format!("Allow `{code}` on this line"), edits: vec![(place, comment)] })
}

/// What an editor shows in `file`. An error in a file that it includes is put on the line that leads there.
pub fn brought_home(db: &dyn Db, file: File, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut ways_in = FxHashMap::default();
    let bring = |mut diagnostic: Diagnostic| {
        let there = diagnostic.place;
        if there.file == file {
            return Some(diagnostic);
        }
        if diagnostic.severity != Severity::Error {
            return None;
        }
        let leads_there = |(_, target): &(Location, File)| registry::reachable(db, vec![*target]).contains(&there.file);
        let links = || file.shaders(db).into_iter().flat_map(|shader| navigation::links(db, shader));
        let way_in = || links().find(leads_there).map(|(link, _)| link.in_host(db).range);
        diagnostic.place =
            Location { file, range: ways_in.entry(there.file).or_insert_with(way_in).unwrap_or_default() };
        diagnostic.related.insert(0, (there, "the error is here".into()));
        let name = there.file.path(db).file_name().unwrap_or_default().display();
        Some(Diagnostic { message: format!("in `{name}`: {}", diagnostic.message), ..diagnostic })
    };
    diagnostics.into_iter().filter_map(bring).collect()
}
