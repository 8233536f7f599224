//! Proves an edit before it is offered.
//!
//! No language's rules are repeated here. The edit is applied in a scratch database, and every file that includes or
//! imports the text is looked at before and after. A refusal is a clause that gives the reason.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostics::{self, Diagnostic};
use super::navigation::{self, Name};
use super::search::Workspace;
use super::tokens;
use crate::base::db::{Database, Db, File, Location, par_map};
use crate::base::diagnostic::Severity;
use crate::base::syntax::Grammar;
use crate::base::syntax::blanks::units;
use crate::base::text::{TextRange, TextSize, encode_like};
use crate::embed::{self, Finder};

pub type Edits = Vec<(Location, String)>;

/// `edits` are in order, and do not overlap.
pub fn edited(old: &str, edits: &[(TextRange, String)]) -> String {
    let (mut text, mut copied) = (String::with_capacity(old.len()), TextSize::new(0));
    for (range, new) in edits {
        text.extend([&old[TextRange::new(copied, range.start())], new]);
        copied = range.end();
    }
    text + &old[copied.into()..]
}

/// The proof of formatting. With the same tokens, comments and directives, no file that holds the text can tell.
pub fn has_units<'a>(db: &dyn Db, grammar: &dyn Grammar, text: &str, expected: impl Iterator<Item = &'a str>) -> bool {
    let tree = grammar.parse_on_all_cores(db.system(), text);
    units(grammar, &tree, text).into_iter().map(|unit| &text[unit]).eq(expected)
}

/// "line 3 of a.wgsl"
pub fn describe(db: &dyn Db, place: Location) -> String {
    let place = place.in_host(db);
    let name = place.file.path(db).file_name().unwrap_or_default().display();
    format!("line {} of {name}", place.file.source(db).line_of(place.range.start()) + 1)
}

/// The edits of one text, by whichever paths it is reached.
struct Changes {
    /// The twin that the editor is told about: the open one, else one without a link in its path.
    file: File,
    /// In order.
    edits: Vec<(TextRange, String)>,
    /// For each edit, how much longer the text is after it and those before it.
    growth: Vec<i64>,
}

pub struct Trial<'db> {
    before: &'db Database,
    pub after: Database,
    /// By real path.
    changes: FxHashMap<&'db Path, Changes>,
    /// The edited files, and all that include or import one.
    affected: Vec<File>,
}

/// A place that is the same in both databases: a real path, and an offset in the edited text.
type Point = (PathBuf, TextSize);

impl<'db> Trial<'db> {
    pub fn new(db: &'db Database, workspace: &Workspace, edits: Edits) -> Result<Self, String> {
        let mut changes: FxHashMap<&Path, Changes> = FxHashMap::default();
        for (place, text) in edits {
            let place = embed::edit_in_host(db, place, &text).ok_or("it would need an escape in the host's string")?;
            let start =
                || Changes { file: workspace.preferred_twin(db, place.file), edits: Vec::new(), growth: Vec::new() };
            let changes = changes.entry(place.file.real_path(db)).or_insert_with(start);
            if changes.file != place.file && changes.file.text(db) != place.file.text(db) {
                return Err(format!("{} is open twice, with different texts", place.file.real_path(db).display()));
            }
            changes.edits.push((place.range, text));
        }
        let mut after = db.scratch();
        for Changes { file, edits, growth } in changes.values_mut() {
            edits.sort_by_key(|(range, _)| (range.start(), range.end()));
            edits.dedup();
            if let Some([_, (range, _)]) = edits.windows(2).find(|pair| pair[1].0.start() < pair[0].0.end()) {
                return Err(format!(
                    "two of its edits overlap on {}",
                    describe(db, Location { file: *file, range: *range })
                ));
            }
            require_sound_encoding(db, *file)?;
            let mut total = 0;
            growth.extend(edits.iter().map(|(range, new)| {
                total += new.len() as i64 - i64::from(u32::from(range.len()));
                total
            }));
            let twin = after.open(file.path(db), file.family(db), edited(file.text(db), edits));
            if !db.regions(*file).is_empty() {
                Finder::default().update(&mut after, twin);
                if after.regions(twin).len() != db.regions(*file).len() {
                    return Err("a string would no longer be a shader".into());
                }
            }
        }
        let files: Vec<_> = changes.values().map(|changes| changes.file).collect();
        Ok(Self { before: db, after, affected: workspace.dependents(db, &files), changes })
    }

    /// Each edit once.
    pub fn into_edits(self) -> Edits {
        let of_file =
            |Changes { file, edits, .. }| edits.into_iter().map(move |(range, text)| (Location { file, range }, text));
        self.changes.into_values().flat_map(of_file).collect()
    }

    pub fn edited_files(&self) -> impl Iterator<Item = File> {
        self.changes.values().map(|changes| changes.file)
    }

    /// Runs `objection` on each affected file in the scratch database, with its twin from before the edit.
    fn each_affected<B: Send + Sync>(
        &self,
        before: impl Fn(&dyn Db, File) -> B + Sync,
        objection: impl Fn(&dyn Db, File, &B) -> Option<String> + Sync,
    ) -> Result<(), String> {
        let survey = |db: &dyn Db, file: &File| (file.path(db).to_owned(), file.family(db), before(db, *file));
        let surveys = par_map(self.before, &self.affected, survey);
        let objections =
            par_map(&self.after, &surveys, |db, (path, family, old)| objection(db, db.file(path, *family), old));
        objections.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    /// An error counts as old if one of its rule was at the same place, or said the same.
    pub fn require_no_new_error(&self) -> Result<(), String> {
        let changes = &self.changes;
        let errors = |db: &dyn Db, file| {
            let mut found = diagnostics::check(db, file);
            found.retain(|one| one.severity == Severity::Error);
            found
        };
        let before = |db: &dyn Db, file| {
            let known = |error: Diagnostic| (error.rule, moved(db, changes, error.place), error.message);
            errors(db, file).into_iter().map(known).collect::<Vec<_>>()
        };
        self.each_affected(before, |db, file, known| {
            let is_known = |error: &Diagnostic| {
                let at = point(db, error.place);
                known.iter().any(|(rule, place, said)| *rule == error.rule && (*place == at || *said == error.message))
            };
            let error = errors(db, file).into_iter().find(|error| !is_known(error))?;
            Some(format!("on {}, {}", describe(db, error.place), error.message))
        })
    }

    /// Each name that is spelt like one of `words` still means what it meant, wherever its text is compiled.
    pub fn require_same_meanings(&self, words: &[&str]) -> Result<(), String> {
        let changes = &self.changes;
        let names = |db: &dyn Db, root: File| {
            let mut found = Vec::new();
            for shader in root.shaders(db) {
                let mut texts = navigation::texts_of(db, shader);
                texts.retain(|file| words.iter().any(|word| tokens::mentions(file.text(db), word)));
                found.extend(texts.into_iter().flat_map(|file| navigation::names_spelt(db, shader, file, words)));
            }
            found
        };
        let meaning = |db: &dyn Db, name: &Name, point: &dyn Fn(Location) -> Point| {
            (point(name.place), name.symbol.declaration.and_then(|span| span.locate(db)).map(point))
        };
        let before = |db: &dyn Db, root| {
            let old = |name: Name| (meaning(db, &name, &|place| moved(db, changes, place)), describe(db, name.place));
            names(db, root).into_iter().map(old).collect::<Vec<_>>()
        };
        self.each_affected(before, |db, root, meant| {
            let means: FxHashSet<_> =
                names(db, root).iter().map(|name| meaning(db, name, &|place| point(db, place))).collect();
            let (_, place) = meant.iter().find(|(old, _)| !means.contains(old))?;
            Some(format!("the name on {place} would mean something else"))
        })
    }

    pub fn require_same_bindings(&self) -> Result<(), String> {
        let places = |db: &dyn Db, file| {
            let rows = super::bindings::resources(db, file).into_iter().map(|resource| resource.binding);
            rows.map(|row| (row.name, row.entry_point, row.set, row.binding)).collect::<FxHashSet<_>>()
        };
        self.each_affected(places, |db, file, old| {
            let (name, ..) = old.difference(&places(db, file)).min()?.clone();
            Some(format!("`{name}` would be bound elsewhere"))
        })
    }
}

fn point(db: &dyn Db, place: Location) -> Point {
    let place = place.in_host(db);
    (place.file.real_path(db).into(), place.range.start())
}

/// Where a place in the old text lies in the new.
fn moved(db: &dyn Db, changes: &FxHashMap<&Path, Changes>, place: Location) -> Point {
    let (path, start) = point(db, place);
    let growth = changes.get(&*path).and_then(|changes| {
        let earlier = changes.edits.partition_point(|(range, _)| range.end() <= start);
        Some(changes.growth[earlier.checked_sub(1)?])
    });
    (path, TextSize::new((i64::from(u32::from(start)) + growth.unwrap_or(0)) as u32))
}

/// An editor that opens such a file counts its columns otherwise than we do, and may spoil the bytes when it saves.
fn require_sound_encoding(db: &Database, file: File) -> Result<(), String> {
    if db.is_open(file) || !file.text(db).contains(char::REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    let bytes = db.system().read(file.path(db)).map_err(|error| error.to_string());
    let name = file.path(db).file_name().unwrap_or_default().display();
    bytes
        .and_then(|bytes| encode_like(&bytes, ""))
        .map(drop)
        .map_err(|reason| format!("{name} must change, and {reason}; open it first"))
}
