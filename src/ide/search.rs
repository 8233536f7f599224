//! Finds a symbol's uses, and symbols by name, across a project.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::navigation::{self, Name};
use super::outline::{self, Item};
use super::{completion, tokens};
use crate::base::config::Family;
use crate::base::db::{Database, Db, File, Location, Selection, par_map};
use crate::languages::registry::{self, linked_files, reachable};
use crate::languages::{Reach, Symbol, SymbolKind};

const MAX_SYMBOLS: usize = 500;

/// What the user is working on.
#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    pub open: Vec<File>,
}

impl Workspace {
    /// The family's open files, and those under `roots` and the workspace's folders.
    fn files(&self, db: &dyn Db, family: Family, roots: &[&PathBuf]) -> Vec<File> {
        let mut roots: Vec<_> = self.folders.iter().chain(roots.iter().copied()).collect();
        roots.sort();
        roots.dedup();
        let paths: Vec<_> =
            roots.into_iter().flat_map(|root| db.project_files(root, Selection::Shaders(family))).collect();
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
        if is_local {
            return if home == origin { vec![origin] } else { vec![origin, home] };
        }
        self.in_reach(db, &[origin, home])
    }

    /// `files`, which are of one language, and all that may use what they declare.
    fn in_reach(&self, db: &dyn Db, files: &[File]) -> Vec<File> {
        let mut found = files.to_vec();
        let reach = registry::of_file(db, files[0]).map_or(Reach::File, |front_end| front_end.notation().reach);
        // Nothing can import or include a string.
        let reach = if db.embedding(files[0]).is_some() { Reach::File } else { reach };
        if reach != Reach::File {
            found.extend(self.files(db, files[0].family(db), &[&files[0].settings(db).root]));
        }
        if reach == Reach::ProjectAndHeaders {
            return reachable(db, found);
        }
        let mut seen = FxHashSet::default();
        found.retain(|file| seen.insert(*file));
        found
    }

    /// `files`, and every file that includes or imports one of them at any remove, by whichever path.
    pub fn dependents(&self, db: &dyn Db, files: &[File]) -> Vec<File> {
        if files.is_empty() {
            return Vec::new();
        }
        let all = reachable(db, self.in_reach(db, files));
        let mut users: FxHashMap<&Path, Vec<File>> = FxHashMap::default();
        for (user, links) in all.iter().zip(par_map(db, &all, |db, file| linked_files(db, *file))) {
            links.into_iter().for_each(|used| users.entry(used.real_path(db)).or_default().push(*user));
        }
        let texts: FxHashSet<_> = files.iter().map(|file| file.real_path(db)).collect();
        let mut found: Vec<_> = all.iter().copied().filter(|file| texts.contains(file.real_path(db))).collect();
        let (mut seen, mut done): (FxHashSet<_>, _) = (found.iter().copied().collect(), 0);
        while let Some(file) = found.get(done) {
            let direct = users.remove(file.real_path(db)).unwrap_or_default();
            found.extend(direct.into_iter().filter(|user| seen.insert(*user)));
            done += 1;
        }
        found
    }

    /// Of the paths that lead to a file, the one to name to an editor: an open one, else one without a link.
    pub fn preferred_twin(&self, db: &Database, file: File) -> File {
        let rank = |twin: &File| {
            (!self.open.contains(twin), twin.path(db) != twin.real_path(db), twin.path(db), *twin != file)
        };
        db.twins(file).into_iter().min_by_key(rank).unwrap_or(file)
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
        let has_interfaces = registry::of_file(db, origin).is_some_and(|it| it.notation().has_interfaces);
        let (mut found, mut searched, mut done) = (vec![symbol.clone()], Vec::new(), 0);
        let mut declarations = FxHashSet::from_iter([symbol.declaration]);
        while let Some(member) = found.get(done).filter(|_| has_interfaces).cloned() {
            let mut required = requirements(&member).unwrap_or_default();
            required.extend((done == 0).then_some(member));
            required.retain(|it| it.name == symbol.name && !searched.contains(it));
            for requirement in required {
                let members = self.implementations(db, origin, &requirement).into_iter().filter_map(declared_at);
                for other in members.chain([requirement.clone()]) {
                    if other.name == symbol.name && declarations.insert(other.declaration) {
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
        let mut files: Vec<_> = registry::FRONT_ENDS.iter().flat_map(|it| self.files(db, it.family(), &[])).collect();
        let mut seen = FxHashSet::default();
        files.retain(|file| !file.is_binary(db) && seen.insert(*file));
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
