//! Withdraws the errors of a header that is judged alone, where an includer would bring what it lacks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::unsettled::{missing_name, whole_words, words};
use crate::base::db::{Db, Diagnostic, File, Location, Locator};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::{NO_INCLUDER, UNDEFINED_NAME};
use crate::compilation;

/// For a header that nothing includes: a name that a neighbour declares at its top level is no error.
pub(crate) fn withdraw_for_neighbours(db: &dyn Db, header: File, found: &mut Vec<Diagnostic>) {
    const MAX_NEIGHBOURS: usize = 300;
    let is_undefined = |error: &Diagnostic| error.rule == UNDEFINED_NAME;
    if !found.iter().any(is_undefined)
        || !compilation::is_header(db, header)
        || !compilation::includers(db, header).is_empty()
    {
        return;
    }
    let neighbours = compilation::shaders_near(db, header, MAX_NEIGHBOURS);
    let declares = |file: &&File, name: &str| {
        let text = file.text(db);
        let lead = |at: usize| text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_declaration = |lead: &str| {
            lead.starts_with(|it: char| it.is_alphabetic() || it == '#')
                && !lead.contains(['(', '=', '{'])
                && !lead.starts_with("#if")
        };
        whole_words(text, name).any(|at| is_declaration(lead(at)))
    };
    let mut homes: FxHashMap<String, Option<File>> = FxHashMap::default();
    found.retain_mut(|error| {
        let Some(name) = missing_name(error).filter(|_| is_undefined(error)).map(str::to_owned) else { return true };
        let is_new = !homes.contains_key(&name);
        let home =
            *homes.entry(name.clone()).or_insert_with(|| neighbours.iter().find(|file| declares(file, &name)).copied());
        let Some(home) = home.and_then(|home| home.path(db).file_name()) else { return true };
        let message =
            format!("`{name}` is unknown here: nothing includes this header, and only {} declares it", home.display());
        *error = Diagnostic::new(NO_INCLUDER, error.place, message);
        is_new
    });
}

/// For a header that its includers take in only under other conditions. `program` is the text around one of them.
///
/// Once it is plain that the header leans on that text, macros from there may declare anything. So only a name that is
/// spelt nowhere else stays an error.
pub(crate) fn withdraw_if_left_out(db: &dyn Db, header: File, found: &mut Vec<Diagnostic>, program: &[File]) {
    /// Each costs a search of the program's text.
    const MAX_NAMES: usize = 500;
    let lacked = |error: &Diagnostic| missing_name(error).filter(|_| error.rule == UNDEFINED_NAME).map(str::to_owned);
    let names: FxHashSet<String> = found.iter().filter_map(lacked).take(MAX_NAMES).collect();
    let is_spelt_around =
        |name: &str| program.iter().any(|&other| other != header && whole_words(other.text(db), name).next().is_some());
    let (mut excused, others): (FxHashSet<_>, FxHashSet<_>) = names.into_iter().partition(|name| is_spelt_around(name));
    if excused.is_empty() {
        return;
    }
    excused.extend(others.into_iter().filter(|name| whole_words(header.text(db), name).nth(1).is_some()));
    let (mut noted, mut locator) = (FxHashSet::default(), Locator::new(db));
    // A macro may take anything as its arguments.
    let mut is_beside_macro = |error: &Diagnostic| {
        let Some(Location { file, range }) = locator.locate(error.place) else { return false };
        let source = file.source(db);
        let line = &source.text()[source.line(source.line_of(range.start()))];
        words(line).any(|word| compilation::is_shouted(word) && excused.contains(word))
    };
    found.retain_mut(|error| {
        let Some(name) = lacked(error) else { return error.severity != Severity::Error || !is_beside_macro(error) };
        if !excused.contains(&name) {
            return true;
        }
        let message =
            format!("`{name}` is unknown here: this header is included only under conditions that do not hold");
        *error = Diagnostic::new(NO_INCLUDER, error.place, message);
        noted.insert(name)
    });
}
