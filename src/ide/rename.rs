//! Renames a symbol across files, or says why not.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::navigation::{self, Name};
use super::search::Workspace;
use super::tokens;
use super::trial::{Edits, Trial};
use crate::base::db::{Database, Db, File, Location, par_map};
use crate::base::text::TextSize;
use crate::languages::{Symbol, SymbolKind, registry};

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
    if name.symbol.kind == SymbolKind::Macro && file.settings(db).defines.contains_key(text) {
        return Err(format!("`{text}` is also set by the configuration, which a rename cannot follow."));
    }
    let notation = registry::of_file(db, file).ok_or("This is not a shader.")?.notation();
    if notation.without_sigil(text) != notation.without_sigil(&name.symbol.name) {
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

pub fn rename(db: &Database, workspace: &Workspace, file: File, offset: TextSize, new: &str) -> Result<Edits, String> {
    let name = prepare(db, workspace, file, offset)?;
    let front_end = registry::of_file(db, file).ok_or("This is not a shader.")?;
    let (old, notation) = (name.place.text(db), front_end.notation());
    let sigil = &old[..old.len() - notation.without_sigil(old).len()];
    let new = format!("{sigil}{}", notation.without_sigil(new));
    if let Some(reason) = front_end.refuse_name(&new) {
        return Err(reason);
    }
    let places = bound_places(db, workspace, &name, &workspace.namesakes(db, file, &name.symbol));
    if let Some(foreign) = places.iter().find(|place| place.file != file && !is_own(db, workspace, file, place.file)) {
        return Err(format!("`{old}` is used by a dependency: {}", foreign.file.path(db).display()));
    }
    let prove = || {
        let trial = Trial::new(db, workspace, places.iter().map(|place| (*place, new.clone())).collect())?;
        trial.require_no_new_error()?;
        trial.require_same_meanings(&[old, &new])?;
        Ok(trial.into_edits())
    };
    prove().map_err(|objection: String| format!("`{old}` cannot become `{new}`: {objection}."))
}

/// What ties names together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'db> {
    /// A name, by its real path and its start.
    Name(&'db Path, TextSize),
    /// The macro of this name in the program of a file. All its tests go together, even where it is never defined.
    Macro(File),
}

fn node(db: &dyn Db, place: Location) -> Node<'_> {
    Node::Name(place.file.real_path(db), place.range.start())
}

/// Each place that must keep the same spelling as `start`.
///
/// A name in a header may mean one declaration in one includer and another in the next. So names are tied to their
/// declarations in every program that holds them, and all that is tied together is renamed together.
fn bound_places(db: &dyn Db, workspace: &Workspace, start: &Name, symbols: &[Symbol]) -> Vec<Location> {
    let (word, is_macro) = (start.place.text(db), start.symbol.kind == SymbolKind::Macro);
    let declarations = symbols.iter().filter_map(|symbol| symbol.declaration?.locate(db));
    let mut places: Vec<_> = declarations.chain([start.place]).collect();
    let mut ties: FxHashMap<Node<'_>, Vec<(Node<'_>, Option<Location>)>> = FxHashMap::default();
    let mut read = FxHashSet::default();
    loop {
        let mut roots = workspace.dependents(db, &places.iter().map(|place| place.file).collect::<Vec<_>>());
        roots.retain(|root| read.insert(*root));
        if roots.is_empty() {
            break;
        }
        for (root, found) in roots.iter().zip(par_map(db, &roots, |db, root| meanings(db, *root, word, is_macro))) {
            for (place, declaration) in found {
                let other = declaration.map_or(Node::Macro(*root), |declared| node(db, declared));
                ties.entry(node(db, place)).or_default().push((other, declaration));
                ties.entry(other).or_default().push((node(db, place), Some(place)));
            }
        }
        let mut pending: Vec<_> = places.iter().map(|place| node(db, *place)).collect();
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        while let Some(next) = pending.pop() {
            for &(other, place) in ties.get(&next).into_iter().flatten().filter(|(other, _)| seen.insert(*other)) {
                pending.push(other);
                places.extend(place);
            }
        }
    }
    // An alias, or the use of a macro that pastes the name together, is spelt otherwise.
    places.retain(|place| place.text(db) == word);
    places
}

/// Each name spelt `word` in the program of `root`, with its declaration. `None` stands for the program's macro.
fn meanings(db: &dyn Db, root: File, word: &str, is_macro: bool) -> Vec<(Location, Option<Location>)> {
    let mut found = Vec::new();
    for file in navigation::texts_of(db, root).into_iter().filter(|file| tokens::mentions(file.text(db), word)) {
        let names = navigation::names_spelt(db, root, file, &[word]);
        // A built-in has no declaration, and ties nothing together.
        found.extend(names.iter().filter_map(|name| Some((name.place, Some(name.symbol.declaration?.locate(db)?)))));
        if is_macro {
            let others = names.iter().filter(|name| name.symbol.kind != SymbolKind::Macro);
            let others: FxHashSet<_> = others.map(|name| name.place.range).collect();
            let spelt = tokens::all(db, file).into_iter().filter(|it| it.text == word && !others.contains(&it.range));
            found.extend(spelt.map(|token| (Location { file, range: token.range }, None)));
        }
    }
    found
}
