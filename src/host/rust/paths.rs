//! What a Rust path stands for: through imports, globs, the crate's modules and the workspace's crates.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::items::{Items, Meaning, ScopeId};
use super::modules;
use crate::host::model::MAX_DEPTH;

/// How many scopes are asked about one path.
const MAX_STEPS: usize = 4096;
/// Their types are known by name, and their preludes lead to hundreds of files.
const KNOWN_CRATES: [&str; 3] = ["bevy", "glam", "wgpu"];

pub enum Found<'a> {
    Local(ScopeId, Meaning<'a>),
    /// The full paths, in other crates, that it may stand for.
    Outside(Vec<Vec<String>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// A type or a constant, without reading another file.
    Nearby,
    Item,
    Function,
}

struct Search {
    sought: Sought,
    /// Imports may form a cycle.
    asked: FxHashSet<(ScopeId, ScopeId, Vec<String>)>,
    depth: usize,
}

const NOWHERE: Found<'static> = Found::Outside(Vec::new());

impl<'a> Items<'a> {
    pub fn find(&mut self, scope: ScopeId, path: &[String], sought: Sought) -> Found<'a> {
        self.search(scope, scope, path, &mut Search { sought, asked: FxHashSet::default(), depth: 0 })
    }

    /// Goes on with the paths of a [`Found::Outside`] in the project's other crates.
    pub fn find_in_workspace(&mut self, scope: ScopeId, paths: &[Vec<String>], sought: Sought) -> Found<'a> {
        let (mut search, mut outside) = (Search { sought, asked: FxHashSet::default(), depth: 0 }, Vec::new());
        for (name, rest) in paths.iter().filter_map(|path| path.split_first()) {
            let is_followed = sought != Sought::Nearby && !rest.is_empty() && !KNOWN_CRATES.contains(&name.as_str());
            let root = is_followed.then(|| modules::library(self.db, self.file_of(scope).path(self.db), name));
            match self.in_file(root.flatten().as_slice(), scope, rest, &mut search) {
                Found::Outside(paths) => outside.extend(paths),
                local => return local,
            }
        }
        Found::Outside(outside)
    }

    fn module_of(&self, mut scope: ScopeId) -> ScopeId {
        while let (true, Some(parent)) = (self.scopes[scope].is_block, self.scopes[scope].parent) {
            scope = parent;
        }
        scope
    }

    /// A file's is the file that declares it.
    fn parent_module(&mut self, scope: ScopeId, sought: Sought) -> Option<ScopeId> {
        if let Some(parent) = self.scopes[self.module_of(scope)].parent {
            return Some(self.module_of(parent));
        }
        let path = self.file_of(scope).path(self.db);
        let (name, candidates) = modules::parents(path).filter(|_| sought != Sought::Nearby)?;
        candidates.iter().find_map(|candidate| {
            let parent = self.load(candidate)?;
            matches!(self.scopes[parent].names.get(&name), Some((Meaning::ModuleFile(_), _))).then_some(parent)
        })
    }

    fn crate_root(&mut self, scope: ScopeId, sought: Sought) -> Option<ScopeId> {
        let mut module = self.module_of(scope);
        for _ in 0..MAX_DEPTH {
            match self.parent_module(module, sought) {
                Some(parent) => module = parent,
                None => return modules::is_crate_root(self.file_of(module).path(self.db)).then_some(module),
            }
        }
        None
    }

    fn in_module(
        &mut self,
        module: Option<ScopeId>,
        asker: ScopeId,
        path: &[String],
        search: &mut Search,
    ) -> Found<'a> {
        match module.map_or(NOWHERE, |module| self.search(module, asker, path, search)) {
            // A module does not pass on the names of crates and primitives.
            Found::Outside(paths) => Found::Outside(paths.into_iter().filter(|outside| outside != path).collect()),
            local => local,
        }
    }

    fn in_file(&mut self, candidates: &[PathBuf], asker: ScopeId, path: &[String], search: &mut Search) -> Found<'a> {
        let (db, Some(name), false) = (self.db, path.first(), search.sought == Sought::Nearby) else { return NOWHERE };
        let Some(file) = candidates.iter().map(|path| db.plain_file(path)).find(|file| file.exists(db)) else {
            return NOWHERE;
        };
        // Most files that a glob leads to need not be parsed.
        if ![name, "*;", "*,", "*}"].iter().any(|sign| file.text(db).contains(*sign)) {
            return NOWHERE;
        }
        let module = self.load(file.path(db));
        self.in_module(module, asker, path, search)
    }

    /// `asker` is the scope in which the path is written.
    fn search(&mut self, at: ScopeId, asker: ScopeId, path: &[String], search: &mut Search) -> Found<'a> {
        let is_within_limits = search.depth < MAX_DEPTH && search.asked.len() < MAX_STEPS;
        if path.is_empty() || !is_within_limits || !search.asked.insert((at, asker, path.to_vec())) {
            return NOWHERE;
        }
        search.depth += 1;
        let found = self.step(at, asker, path, search);
        search.depth -= 1;
        found
    }

    fn step(&mut self, at: ScopeId, asker: ScopeId, path: &[String], search: &mut Search) -> Found<'a> {
        let (scope, first, rest, joined) = (&self.scopes[at], &path[0], &path[1..], path.join("::"));
        if let Some(function) = scope.functions.get(&joined).filter(|_| search.sought == Sought::Function) {
            return Found::Local(at, function.clone());
        }
        let sees_private = self.scopes[asker].folder.starts_with(&scope.folder);
        let declared = scope.names.get(&joined).or(scope.names.get(first));
        let meaning = declared.filter(|(_, is_public)| *is_public || sees_private).map(|(meaning, _)| meaning.clone());
        let module = match (first.as_str(), meaning) {
            ("self", _) => Some(self.module_of(at)),
            ("super", _) => self.parent_module(at, search.sought),
            ("crate", _) => self.crate_root(at, search.sought),
            (_, Some(Meaning::Module(inner))) => Some(inner),
            (_, Some(Meaning::ModuleFile(files))) => return self.in_file(&files, asker, rest, search),
            (_, Some(Meaning::Import(target))) => return self.search(at, at, &[&target, rest].concat(), search),
            (_, Some(meaning @ Meaning::Constant(..))) => return Found::Local(at, meaning),
            (_, Some(meaning)) => return Found::Local(at, if rest.is_empty() { meaning } else { Meaning::Ambiguous }),
            (_, None) => return self.undeclared(at, sees_private, path, search),
        };
        self.in_module(module, asker, rest, search)
    }

    /// A name that a scope does not declare comes from a glob, from around a block, or from outside.
    fn undeclared(&mut self, at: ScopeId, sees_private: bool, path: &[String], search: &mut Search) -> Found<'a> {
        let scope = &self.scopes[at];
        let mut outside = if scope.is_block { Vec::new() } else { vec![path.to_vec()] };
        let mut further = Vec::new();
        let module = &self.scopes[self.module_of(at)];
        let is_local = |first: &String| {
            ["super", "self", "crate"].contains(&first.as_str())
                || scope.names.contains_key(first)
                || module.names.contains_key(first)
        };
        for (glob, _) in scope.globs.iter().filter(|(_, is_public)| *is_public || sees_private) {
            match glob.first() {
                Some(first) if !is_local(first) => outside.push([glob, path].concat()),
                Some(first) if scope.names.contains_key(first) => further.push((at, [glob, path].concat())),
                _ => further.push((self.module_of(at), [glob, path].concat())),
            }
        }
        further.extend(scope.parent.filter(|_| scope.is_block).map(|parent| (parent, path.to_vec())));
        for (scope, path) in further {
            match self.search(scope, at, &path, search) {
                Found::Outside(paths) => outside.extend(paths),
                local => return local,
            }
        }
        Found::Outside(outside)
    }
}
