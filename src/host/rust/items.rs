//! What each name in a Rust file stands for.

use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::{ImplItem, Item, Stmt, UseTree};

use super::attributes::Attributes;
use crate::host::model::MAX_DEPTH;

/// The file, an inline module, a function's body or a type's associated constants.
pub type ScopeId = usize;

#[derive(Clone)]
pub enum Meaning<'a> {
    Struct(&'a syn::ItemStruct),
    Enum(&'a syn::ItemEnum),
    Alias(&'a syn::Type),
    Constant(&'a syn::Expr),
    Module(ScopeId),
    Import(Vec<String>),
    /// Declared twice, under conditions that we cannot decide.
    Ambiguous,
}

#[derive(Default)]
struct Scope<'a> {
    parent: ScopeId,
    is_block: bool,
    names: FxHashMap<String, Meaning<'a>>,
    globs: Vec<Vec<String>>,
}

pub enum Found<'a> {
    Local(ScopeId, Meaning<'a>),
    /// The full paths, in other files or crates, that it may stand for.
    Outside(Vec<Vec<String>>),
}

pub struct Items<'a> {
    scopes: Vec<Scope<'a>>,
    pub structs: Vec<(ScopeId, &'a syn::ItemStruct)>,
}

fn name(ident: &syn::Ident) -> String {
    ident.unraw().to_string()
}

pub fn segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| name(&segment.ident)).collect()
}

impl<'a> Items<'a> {
    pub fn of(file: &'a syn::File) -> Self {
        let mut items = Self { scopes: vec![Scope::default()], structs: Vec::new() };
        file.items.iter().for_each(|item| items.add(0, item));
        items
    }

    fn open(&mut self, parent: ScopeId, is_block: bool) -> ScopeId {
        self.scopes.push(Scope { parent, is_block, ..Scope::default() });
        self.scopes.len() - 1
    }

    fn declare(&mut self, scope: ScopeId, name: String, meaning: Meaning<'a>) {
        self.scopes[scope].names.entry(name).and_modify(|known| *known = Meaning::Ambiguous).or_insert(meaning);
    }

    fn add(&mut self, scope: ScopeId, item: &'a Item) {
        let attributes: &[_] = match item {
            Item::Struct(syn::ItemStruct { attrs, .. })
            | Item::Mod(syn::ItemMod { attrs, .. })
            | Item::Const(syn::ItemConst { attrs, .. })
            | Item::Type(syn::ItemType { attrs, .. })
            | Item::Use(syn::ItemUse { attrs, .. })
            | Item::Fn(syn::ItemFn { attrs, .. }) => attrs,
            _ => &[],
        };
        if Attributes::of(attributes).is_for_tests {
            return;
        }
        match item {
            Item::Struct(item) => {
                self.declare(scope, name(&item.ident), Meaning::Struct(item));
                self.structs.push((scope, item));
            }
            Item::Enum(item) => self.declare(scope, name(&item.ident), Meaning::Enum(item)),
            Item::Type(item) if item.generics.params.is_empty() => {
                self.declare(scope, name(&item.ident), Meaning::Alias(&item.ty));
            }
            Item::Type(syn::ItemType { ident, .. }) | Item::Union(syn::ItemUnion { ident, .. }) => {
                self.declare(scope, name(ident), Meaning::Ambiguous);
            }
            Item::Const(item) => self.declare(scope, name(&item.ident), Meaning::Constant(&item.expr)),
            Item::Use(item) => self.import(scope, &item.tree, Vec::new()),
            Item::Mod(item) => {
                let inner = self.open(scope, false);
                self.declare(scope, name(&item.ident), Meaning::Module(inner));
                item.content.iter().flat_map(|(_, items)| items).for_each(|item| self.add(inner, item));
            }
            Item::Fn(item) => self.block(scope, &item.block),
            Item::Impl(item) => self.implementation(scope, item),
            _ => {}
        }
    }

    fn block(&mut self, scope: ScopeId, block: &'a syn::Block) {
        let inner = self.open(scope, true);
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.add(inner, item);
            }
        }
    }

    fn implementation(&mut self, scope: ScopeId, block: &'a syn::ItemImpl) {
        let owner = if let syn::Type::Path(owner) = &*block.self_ty { owner.path.get_ident() } else { None };
        for item in &block.items {
            match (item, owner) {
                (ImplItem::Fn(function), _) => self.block(scope, &function.block),
                (ImplItem::Const(constant), Some(owner)) => {
                    let path = format!("{}::{}", name(owner), name(&constant.ident));
                    self.declare(scope, path, Meaning::Constant(&constant.expr));
                }
                _ => {}
            }
        }
    }

    fn import(&mut self, scope: ScopeId, tree: &UseTree, mut path: Vec<String>) {
        let (ident, alias) = match tree {
            UseTree::Path(step) => {
                path.push(name(&step.ident));
                return self.import(scope, &step.tree, path);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(scope, tree, path.clone())),
            UseTree::Glob(_) => return self.scopes[scope].globs.push(path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(name(&leaf.rename))),
        };
        if ident != "self" {
            path.push(name(ident));
        }
        // `use glam;` changes nothing.
        if let Some(alias) = alias.or(path.last().cloned()).filter(|alias| path != [alias.as_str()]) {
            self.declare(scope, alias, Meaning::Import(path));
        }
    }

    pub fn find(&self, scope: ScopeId, path: &[String]) -> Found<'a> {
        self.search(scope, path, &mut { MAX_DEPTH })
    }

    fn module_of(&self, mut scope: ScopeId) -> ScopeId {
        while self.scopes[scope].is_block {
            scope = self.scopes[scope].parent;
        }
        scope
    }

    /// Imports may form a cycle, which `steps` ends.
    fn search(&self, at: ScopeId, path: &[String], steps: &mut usize) -> Found<'a> {
        let (Some((first, rest)), 1..) = (path.split_first(), *steps) else { return Found::Outside(Vec::new()) };
        *steps -= 1;
        let scope = &self.scopes[at];
        match (first.as_str(), scope.names.get(&path.join("::")).or(scope.names.get(first))) {
            ("self", _) => self.search(self.module_of(at), rest, steps),
            ("super", _) if self.module_of(at) != 0 => self.search(self.scopes[self.module_of(at)].parent, rest, steps),
            // This file need not be the crate's root.
            ("super" | "crate", _) => Found::Outside(Vec::new()),
            (_, Some(Meaning::Import(target))) => self.search(at, &[target, rest].concat(), steps),
            (_, Some(Meaning::Module(inner))) => match self.search(*inner, rest, steps) {
                Found::Outside(paths) => Found::Outside(paths.into_iter().filter(|path| path != rest).collect()),
                local => local,
            },
            (_, Some(meaning @ Meaning::Constant(_))) => Found::Local(at, meaning.clone()),
            (_, Some(meaning)) => Found::Local(at, if rest.is_empty() { meaning.clone() } else { Meaning::Ambiguous }),
            (_, None) => {
                let mut outside = if scope.is_block { Vec::new() } else { vec![path.to_vec()] };
                let mut further = Vec::from_iter(scope.is_block.then(|| (scope.parent, path.to_vec())));
                for glob in &scope.globs {
                    let is_local =
                        |first: &String| first == "super" || first == "self" || scope.names.contains_key(first);
                    match glob.first().is_some_and(is_local) {
                        true => further.push((at, [glob, path].concat())),
                        false => outside.push([glob, path].concat()),
                    }
                }
                for (scope, path) in further {
                    match self.search(scope, &path, steps) {
                        Found::Outside(paths) => outside.extend(paths),
                        local => return local,
                    }
                }
                Found::Outside(outside)
            }
        }
    }
}
