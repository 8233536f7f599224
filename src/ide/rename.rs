//! Renames a symbol across files, or says why not.
//!
//! No language's scoping rules are repeated here. The rename is tried out in a scratch database, and stands only if
//! every name still means what it meant and no error is new.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::navigation::{self, Name};
use super::search::Workspace;
use super::{diagnostics, tokens};
use crate::base::db::{Database, Db, File, Location, par_map};
use crate::base::diagnostic::Severity;
use crate::base::text::{TextRange, TextSize};
use crate::languages::SymbolKind;
use crate::languages::registry;

/// The name at `offset`, if it can be renamed.
pub fn prepare(db: &dyn Db, workspace: &Workspace, file: File, offset: TextSize) -> Result<Name, String> {
    let name = navigation::name_at(db, file, offset).ok_or("There is no name here that can be renamed.")?;
    let text = name.place.text(db);
    let declaration = name.symbol.declaration.ok_or_else(|| format!("`{text}` is built in."))?;
    let home = declaration.piece.file(db);
    if name.symbol.kind == SymbolKind::Module && declaration.range.is_empty() {
        return Err(format!("`{text}` is named after its file; rename that."));
    }
    if home != file && !is_own(db, workspace, file, home) {
        return Err(format!("`{text}` belongs to a dependency: {}", home.path(db).display()));
    }
    if bare(text) != bare(&name.symbol.name) {
        return Err(format!("`{text}` only stands for `{}`; rename that where it is declared.", name.symbol.name));
    }
    Ok(name)
}

fn is_own(db: &dyn Db, workspace: &Workspace, origin: File, file: File) -> bool {
    let is_installed =
        |part: std::path::Component<'_>| ["node_modules", ".cargo"].iter().any(|it| part.as_os_str() == *it);
    let mut roots = workspace.folders.iter().chain([&origin.settings(db).root]);
    roots.any(|root| file.path(db).strip_prefix(root).is_ok_and(|inner| !inner.components().any(is_installed)))
}

/// A SPIR-V id without its mark.
fn bare(name: &str) -> &str {
    name.strip_prefix('%').unwrap_or(name)
}

/// The places that get the new name, and that name as it is written there.
pub fn rename(
    db: &Database,
    workspace: &Workspace,
    file: File,
    offset: TextSize,
    new: &str,
) -> Result<(Vec<Location>, String), String> {
    let name = prepare(db, workspace, file, offset)?;
    let old = name.place.text(db);
    let new = match file.family(db) {
        crate::base::config::Family::Spirv => format!("{}{}", &old[..old.len() - bare(old).len()], bare(new)),
        _ => new.to_owned(),
    };
    if let Some(reason) = registry::of_file(db, file).and_then(|front_end| front_end.refuse_name(&new)) {
        return Err(reason);
    }
    let symbols = workspace.namesakes(db, file, &name.symbol);
    let uses = symbols.iter().flat_map(|symbol| workspace.references(db, file, symbol)).map(|found| found.place);
    let mut places: Vec<_> = uses.filter(|place| place.text(db) == old).collect();
    places.sort_by_key(|place| (place.file.path(db), place.range.start()));
    places.dedup();
    if let Some(foreign) = places.iter().find(|place| place.file != file && !is_own(db, workspace, file, place.file)) {
        return Err(format!("`{old}` is used by a dependency: {}", foreign.file.path(db).display()));
    }
    let mut at_risk = workspace.scope_of(db, file, &name.symbol);
    let trial = Trial::new(&places, old, &new);
    at_risk.retain(|file| trial.edits.contains_key(file) || tokens::mentions(file.text(db), bare(&new)));
    match trial.objection(db, &trial.apply(db, workspace), &at_risk) {
        Some(objection) => Err(format!("`{old}` cannot become `{new}`: {objection}")),
        None => Ok((places, new)),
    }
}

struct Trial<'a> {
    /// Each file's renamed ranges, in order.
    edits: FxHashMap<File, Vec<TextRange>>,
    old: &'a str,
    new: &'a str,
}

/// A name's start, and the file and start of its declaration.
type Meaning = (TextSize, Option<(std::path::PathBuf, TextSize)>);

impl<'a> Trial<'a> {
    fn new(places: &[Location], old: &'a str, new: &'a str) -> Self {
        let mut edits: FxHashMap<File, Vec<TextRange>> = FxHashMap::default();
        places.iter().for_each(|place| edits.entry(place.file).or_default().push(place.range));
        Self { edits, old, new }
    }

    /// The project as it would be, unsaved changes included.
    fn apply(&self, db: &Database, workspace: &Workspace) -> Database {
        let mut after = db.scratch();
        for file in workspace.open.iter().chain(self.edits.keys()).collect::<FxHashSet<_>>() {
            let (before, mut text, mut copied) = (file.text(db), String::new(), 0);
            for range in self.edits.get(file).into_iter().flatten().map(|range| Range::<usize>::from(*range)) {
                text.extend([&before[copied..range.start], self.new]);
                copied = range.end;
            }
            let twin = after.open(file.path(db), file.family(db), text + &before[copied..]);
            file.language(db).into_iter().for_each(|language| after.set_language(twin, language));
        }
        after
    }

    /// Where a place in the old text lies in the new.
    fn moved(&self, place: Location) -> TextSize {
        let start = place.range.start();
        let earlier = self.edits.get(&place.file).map_or(0, |ranges| ranges.partition_point(|it| it.start() < start));
        let grown = |name: &str| TextSize::new((earlier * name.len()) as u32);
        start + grown(self.new) - grown(self.old)
    }

    fn meanings(&self, db: &dyn Db, file: File, start_of: impl Fn(Location) -> TextSize) -> FxHashSet<Meaning> {
        let names = navigation::names(db, file, file.source(db).whole());
        let meaning = |name: &Name| {
            let declared = name.symbol.declaration.and_then(|span| span.locate(db));
            (start_of(name.place), declared.map(|place| (place.file.path(db).to_owned(), start_of(place))))
        };
        names.iter().filter(|name| [self.old, self.new].contains(&name.place.text(db))).map(meaning).collect()
    }

    fn objection(&self, db: &dyn Db, after: &dyn Db, files: &[File]) -> Option<String> {
        let errors = |db: &dyn Db, file| {
            diagnostics::check(db, file).into_iter().filter(|it| it.severity == Severity::Error).collect::<Vec<_>>()
        };
        let survey = |db: &dyn Db, file: &File| {
            let known = errors(db, *file).into_iter().map(|error| (error.rule.code, self.moved(error.place)));
            let known: FxHashSet<_> = known.collect();
            (file.path(db).to_owned(), file.family(db), known, self.meanings(db, *file, |place| self.moved(place)))
        };
        let before = par_map(db, files, survey);
        let objections = par_map(after, &before, |db, (path, family, known, meant)| {
            let file = db.file(path, *family);
            let at = |file: File, offset| {
                let name = file.path(db).file_name().unwrap_or_default().display();
                format!("line {} of {name}", file.source(db).line_of(offset) + 1)
            };
            let is_new =
                |error: &diagnostics::Diagnostic| !known.contains(&(error.rule.code, error.place.range.start()));
            if let Some(error) = errors(db, file).into_iter().find(is_new) {
                return Some(format!("on {}, {}", at(error.place.file, error.place.range.start()), error.message));
            }
            let means = self.meanings(db, file, |place| place.range.start());
            let offset = meant.difference(&means).map(|(offset, _)| *offset).min()?;
            Some(format!("the name on {} would mean something else.", at(file, offset)))
        });
        objections.into_iter().flatten().next()
    }
}
