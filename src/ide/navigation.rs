//! From a name to its declaration, its type and its other uses in the file.

use super::tokens;
use crate::base::db::{Db, File, Location, Locator};
use crate::base::text::{TextRange, TextSize};
use crate::languages::registry;
use crate::languages::{Role, Symbol};

/// An occurrence with its place in the text.
#[derive(Clone, Debug)]
pub struct Name {
    pub place: Location,
    pub symbol: Symbol,
    pub role: Role,
}

impl Name {
    pub fn means(&self, symbol: &Symbol) -> bool {
        is_same(&self.symbol, symbol)
    }
}

fn is_same(a: &Symbol, b: &Symbol) -> bool {
    a.declaration == b.declaration && (a.declaration.is_some() || a == b)
}

fn names_where(db: &dyn Db, root: File, file: File, within: TextRange, keep: impl Fn(&Symbol) -> bool) -> Vec<Name> {
    let found = registry::of_file(db, root).map(|front_end| front_end.occurrences(db, root, file, within));
    let mut locator = Locator::new(db);
    let mut names: Vec<_> = (found.into_iter().flatten().filter(|one| keep(&one.symbol)))
        .filter_map(|one| Some(Name { place: locator.locate(one.span)?, symbol: one.symbol, role: one.role }))
        .filter(|name| name.place.file == file && name.place.range.intersect(within).is_some())
        .collect();
    // A macro's argument is read once for each time that it is expanded.
    names.sort_by_key(|name| (name.place.range.start(), name.role != Role::Declaration));
    names.dedup_by(|a, b| a.place == b.place && a.means(&b.symbol));
    names
}

/// The names that touch `within`, in order.
pub fn names(db: &dyn Db, file: File, within: TextRange) -> Vec<Name> {
    names_where(db, file, file, within, |_| true)
}

/// The names in `file` that are spelt like one of `words`, with what each means when `root` is compiled.
pub fn names_spelt(db: &dyn Db, root: File, file: File, words: &[&str]) -> Vec<Name> {
    /// Past so many, one pass over the file is quicker than one look at each.
    const MAX_SEPARATE_LOOKS: usize = 8;
    let matches = words.iter().flat_map(|word| tokens::word_ranges(file.text(db), word));
    let mut ranges: Vec<_> = matches.take(MAX_SEPARATE_LOOKS + 1).collect();
    if ranges.len() > MAX_SEPARATE_LOOKS {
        ranges = vec![file.source(db).whole()];
    }
    let mut names: Vec<_> = ranges.into_iter().flat_map(|range| names_where(db, root, file, range, |_| true)).collect();
    names.retain(|name| words.contains(&name.place.text(db)));
    names
}

/// The file, and each that it includes.
pub fn texts_of(db: &dyn Db, root: File) -> Vec<File> {
    let included = registry::of_file(db, root).map(|front_end| front_end.included_files(db, root));
    let mut seen = rustc_hash::FxHashSet::default();
    std::iter::once(root).chain(included.into_iter().flatten()).filter(|file| seen.insert(*file)).collect()
}

pub fn uses_in(db: &dyn Db, file: File, symbol: &Symbol) -> Vec<Name> {
    names_where(db, file, file, file.source(db).whole(), |other| is_same(other, symbol))
}

/// The name that holds `offset`, else the one that ends there.
pub fn name_at(db: &dyn Db, file: File, offset: TextSize) -> Option<Name> {
    names(db, file, TextRange::empty(offset)).into_iter().min_by_key(|name| name.place.range.end() == offset)
}

/// Each import and include, with the file that it names.
pub fn links(db: &dyn Db, file: File) -> Vec<(Location, File)> {
    let found = registry::of_file(db, file).map(|front_end| front_end.links(db, file)).unwrap_or_default();
    let mut locator = Locator::new(db);
    let placed = found.into_iter().filter_map(|(span, target)| Some((locator.locate(span)?, target)));
    placed.filter(|(place, target)| place.file == file && target.exists(db)).collect()
}

pub fn definition(db: &dyn Db, file: File, offset: TextSize) -> Option<Location> {
    let declared = name_at(db, file, offset).and_then(|name| name.symbol.declaration?.locate(db));
    declared.or_else(|| {
        let (_, file) = links(db, file).into_iter().find(|(link, _)| link.range.contains_inclusive(offset))?;
        Some(Location { file, range: TextRange::default() })
    })
}

pub fn type_definition(db: &dyn Db, file: File, offset: TextSize) -> Option<Location> {
    registry::of_file(db, file)?.describe(db, file, offset)?.type_declaration?.locate(db)
}
