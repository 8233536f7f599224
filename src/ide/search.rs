//! Finds a symbol's uses, and symbols by name, across a project.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::navigation::{self, Name};
use super::outline::{self, Item};
use super::{completion, tokens};
use crate::base::config::Family;
use crate::base::db::{Db, File, Location, par_map};
use crate::languages::registry;
use crate::languages::{Symbol, SymbolKind};

const MAX_SYMBOLS: usize = 500;

/// What the user is working on.
#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    pub open: Vec<File>,
}

/// `files`, and all that they import or include at any remove.
pub fn reachable(db: &dyn Db, mut files: Vec<File>) -> Vec<File> {
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(*file));
    let mut done = 0;
    while done < files.len() {
        let linked = par_map(db, &files[done..], |db, file| navigation::links(db, *file));
        done = files.len();
        files.extend(linked.into_iter().flatten().map(|(_, target)| target).filter(|target| seen.insert(*target)));
    }
    files
}

impl Workspace {
    /// The family's open files, and those under `roots` and the workspace's folders.
    fn files(&self, db: &dyn Db, family: Family, roots: &[&PathBuf]) -> Vec<File> {
        let mut roots: Vec<_> = self.folders.iter().chain(roots.iter().copied()).collect();
        roots.sort();
        roots.dedup();
        let paths: Vec<_> = roots.into_iter().flat_map(|root| db.project_files(root, family)).collect();
        let mut files: Vec<_> = self.open.iter().copied().filter(|file| file.family(db) == family).collect();
        files.extend(par_map(db, &paths, |db, path| db.file(path, family)));
        let mut seen = FxHashSet::default();
        files.retain(|file| seen.insert(*file));
        files
    }

    /// The files in which `symbol`, as seen from `origin`, can be named at all.
    pub fn scope_of(&self, db: &dyn Db, origin: File, symbol: &Symbol) -> Vec<File> {
        let Some(home) = symbol.declaration.map(|span| span.piece.file(db)) else { return vec![origin] };
        let is_local = matches!(symbol.kind, SymbolKind::Local | SymbolKind::Parameter | SymbolKind::Label);
        if is_local || origin.family(db) == Family::Spirv {
            return if home == origin { vec![origin] } else { vec![origin, home] };
        }
        let mut files = vec![origin, home];
        files.extend(self.files(db, origin.family(db), &[&origin.settings(db).root]));
        if origin.family(db) == Family::C {
            // A header's name need not show its language, so only its includers know of it.
            return reachable(db, files);
        }
        let mut seen = FxHashSet::default();
        files.retain(|file| seen.insert(*file));
        files
    }

    fn mentioning(&self, db: &dyn Db, origin: File, symbol: &Symbol) -> Vec<File> {
        let mut files = self.scope_of(db, origin, symbol);
        files.retain(|file| *file == origin || tokens::mentions(file.text(db), &symbol.name));
        files
    }

    /// Every occurrence of `symbol`, its declaration included.
    pub fn references(&self, db: &dyn Db, origin: File, symbol: &Symbol) -> Vec<Name> {
        let files = self.mentioning(db, origin, symbol);
        par_map(db, &files, |db, file| navigation::uses_in(db, *file, symbol)).into_iter().flatten().collect()
    }

    /// The types that conform to an interface, or the members that meet a requirement.
    pub fn implementations(&self, db: &dyn Db, origin: File, symbol: &Symbol) -> Vec<Location> {
        let (Some(declaration), Some(front_end)) = (symbol.declaration, registry::of_file(db, origin)) else {
            return Vec::new();
        };
        let in_file = |db: &dyn Db, file: &File| {
            let items = outline::items(db, *file);
            let may_implement = |item: &&Item| {
                let is_type = matches!(
                    item.kind,
                    SymbolKind::Struct | SymbolKind::Enum | SymbolKind::Interface | SymbolKind::Type
                );
                item.name == symbol.name || is_type && symbol.kind == SymbolKind::Interface
            };
            let implements = |place: &Location| {
                front_end
                    .describe(db, *file, place.range.start())
                    .is_some_and(|it| it.implements.contains(&declaration))
            };
            let candidates = outline::flatten(&items).into_iter().map(|(item, _)| item).filter(may_implement);
            candidates
                .map(|item| Location { file: *file, range: item.name_range })
                .filter(implements)
                .collect::<Vec<_>>()
        };
        par_map(db, &self.mentioning(db, origin, symbol), in_file).into_iter().flatten().collect()
    }

    /// `symbol`, and the members that must share its name: the requirements that it meets, and all that meet those.
    pub fn namesakes(&self, db: &dyn Db, origin: File, symbol: &Symbol) -> Vec<Symbol> {
        let declared_at = |place: Location| Some(navigation::name_at(db, place.file, place.range.start())?.symbol);
        let requirements = |member: &Symbol| {
            let place = member.declaration?.locate(db)?;
            let described = registry::of_file(db, place.file)?.describe(db, place.file, place.range.start())?;
            Some(described.implements.into_iter().filter_map(|span| declared_at(span.locate(db)?)).collect::<Vec<_>>())
        };
        let (mut found, mut searched, mut done) = (vec![symbol.clone()], Vec::new(), 0);
        while let Some(member) = found.get(done).filter(|_| origin.family(db) == Family::C).cloned() {
            let mut required = requirements(&member).unwrap_or_default();
            required.extend((done == 0).then_some(member));
            required.retain(|it| it.name == symbol.name && !searched.contains(it));
            for requirement in required {
                let members = self.implementations(db, origin, &requirement).into_iter().filter_map(declared_at);
                for other in members.chain([requirement.clone()]) {
                    if other.name == symbol.name && !found.contains(&other) {
                        found.push(other);
                    }
                }
                searched.push(requirement);
            }
            done += 1;
        }
        found
    }

    /// The declarations whose names match `query`, the best first, each with its container's name.
    pub fn symbols(&self, db: &dyn Db, query: &str) -> Vec<(File, Item, Option<String>)> {
        let mut files = [Family::Wgsl, Family::C, Family::Spirv].map(|family| self.files(db, family, &[])).concat();
        files.retain(|file| !file.is_binary(db));
        let in_file = |db: &dyn Db, file: &File| {
            let items = outline::items(db, *file);
            let matching = outline::flatten(&items).into_iter().filter_map(|(item, container)| {
                let rank = completion::rank(&item.name, query)?;
                Some((rank, (*file, item.without_children(), container.map(|outer| outer.name.to_string()))))
            });
            matching.collect::<Vec<_>>()
        };
        let mut found: Vec<_> = par_map(db, &files, in_file).into_iter().flatten().collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().take(MAX_SYMBOLS).map(|(_, symbol)| symbol).collect()
    }
}
