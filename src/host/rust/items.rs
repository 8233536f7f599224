//! The names that each Rust module, function and `impl` declares. Other files are read when a path leads to them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use syn::ext::IdentExt;
use syn::{ImplItem, Item, Stmt, UseTree};
use typed_arena::Arena;

use super::attributes::Attributes;
use super::modules;
use super::outline::{Outline, outline};
use crate::base::db::{Db, File, Location};
use crate::base::system::normalize;
use crate::base::text::range_of;

/// How many files are read for the types of one.
const MAX_FILES: usize = 64;

/// A file, an inline module, a function's body or an `impl`.
pub type ScopeId = usize;

#[derive(Clone)]
pub enum Meaning<'a> {
    Struct(&'a syn::ItemStruct),
    Enum(&'a syn::ItemEnum),
    Alias(&'a syn::Type),
    /// With the scope that its value is written in.
    Constant(ScopeId, &'a syn::Expr),
    Function(Function<'a>),
    Module(ScopeId),
    /// The first of these files that exists.
    ModuleFile(Vec<PathBuf>),
    Import(Vec<String>),
    /// Generic, or declared twice under conditions that we cannot decide.
    Ambiguous,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// Of its body.
    pub scope: ScopeId,
    pub signature: &'a syn::Signature,
    pub body: &'a syn::Block,
}

pub(super) struct Scope<'a> {
    pub file: File,
    /// A file has none: see [`Items::parent_module`].
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    /// Of its module's own modules. That of a module within another lies within the other's.
    pub folder: PathBuf,
    /// Each with whether it is public.
    pub names: FxHashMap<String, (Meaning<'a>, bool)>,
    /// A function may have the name of a module or a type.
    pub functions: FxHashMap<String, Meaning<'a>>,
    pub globs: Vec<(Vec<String>, bool)>,
}

/// The lists are of all the files that have been read, in that order.
pub struct Items<'a> {
    pub(super) db: &'a dyn Db,
    trees: &'a Arena<syn::File>,
    /// `None` for a file that does not parse.
    files: FxHashMap<File, Option<ScopeId>>,
    /// All files but the first are read from these.
    outlines: FxHashMap<File, &'a Outline>,
    pub(super) scopes: Vec<Scope<'a>>,
    pub structs: Vec<(ScopeId, &'a syn::ItemStruct)>,
    pub functions: Vec<Function<'a>>,
    pub constants: Vec<(ScopeId, &'a syn::Expr)>,
    pub implementations: Vec<(ScopeId, &'a syn::ItemImpl)>,
}

pub fn name(ident: &syn::Ident) -> String {
    ident.unraw().to_string()
}

pub fn segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| name(&segment.ident)).collect()
}

impl<'a> Items<'a> {
    pub fn new(db: &'a dyn Db, trees: &'a Arena<syn::File>, file: File, tree: syn::File) -> Self {
        let (files, outlines, scopes, structs, functions, constants, implementations) = Default::default();
        let mut items = Self { db, trees, files, outlines, scopes, structs, functions, constants, implementations };
        items.add_file(file, tree);
        items
    }

    pub fn file_of(&self, scope: ScopeId) -> File {
        self.scopes[scope].file
    }

    pub fn locate(&self, scope: ScopeId, span: proc_macro2::Span) -> Location {
        let (file, range) = (self.file_of(scope), span.byte_range());
        let range = self.outlines.get(&file).map_or(range.clone(), |outline| outline.in_file(range));
        Location { file, range: range_of(range) }
    }

    pub(super) fn load(&mut self, path: &Path) -> Option<ScopeId> {
        let file = self.db.plain_file(path);
        if let Some(known) = self.files.get(&file) {
            return *known;
        }
        if !file.exists(self.db) || self.files.len() >= MAX_FILES {
            return None;
        }
        self.files.insert(file, None);
        let outline = outline(self.db, file).as_ref()?;
        self.outlines.insert(file, outline);
        super::parse(file, &outline.text).ok().map(|tree| self.add_file(file, tree))
    }

    fn add_file(&mut self, file: File, tree: syn::File) -> ScopeId {
        let scope = self.push(file, None, false, modules::folder_of(file.path(self.db)));
        self.files.insert(file, Some(scope));
        self.trees.alloc(tree).items.iter().for_each(|item| self.add(scope, item));
        scope
    }

    fn push(&mut self, file: File, parent: Option<ScopeId>, is_block: bool, folder: PathBuf) -> ScopeId {
        let (names, functions, globs) = Default::default();
        self.scopes.push(Scope { file, parent, is_block, folder, names, functions, globs });
        self.scopes.len() - 1
    }

    fn open_block(&mut self, parent: ScopeId, generics: &syn::Generics) -> ScopeId {
        let inner = self.push(self.file_of(parent), Some(parent), true, self.scopes[parent].folder.clone());
        let parameters = generics.type_params().map(|it| &it.ident).chain(generics.const_params().map(|it| &it.ident));
        parameters.for_each(|parameter| self.declare(inner, name(parameter), Meaning::Ambiguous, true));
        inner
    }

    fn declare(&mut self, scope: ScopeId, name: String, meaning: Meaning<'a>, is_public: bool) {
        let known = self.scopes[scope].names.entry(name);
        known.and_modify(|known| *known = (Meaning::Ambiguous, true)).or_insert((meaning, is_public));
    }

    fn add(&mut self, scope: ScopeId, item: &'a Item) {
        let (attributes, is_public): (&[_], _) = match item {
            Item::Struct(syn::ItemStruct { attrs, vis, .. })
            | Item::Enum(syn::ItemEnum { attrs, vis, .. })
            | Item::Mod(syn::ItemMod { attrs, vis, .. })
            | Item::Const(syn::ItemConst { attrs, vis, .. })
            | Item::Static(syn::ItemStatic { attrs, vis, .. })
            | Item::Type(syn::ItemType { attrs, vis, .. })
            | Item::Use(syn::ItemUse { attrs, vis, .. })
            | Item::Fn(syn::ItemFn { attrs, vis, .. }) => (attrs, !matches!(vis, syn::Visibility::Inherited)),
            Item::Impl(item) => (&item.attrs, true),
            _ => (&[], true),
        };
        if Attributes::of(attributes).is_for_tests {
            return;
        }
        let (ident, meaning) = match item {
            Item::Struct(item) => {
                self.structs.push((scope, item));
                (&item.ident, Meaning::Struct(item))
            }
            Item::Enum(item) => (&item.ident, Meaning::Enum(item)),
            Item::Type(item) if item.generics.params.is_empty() => (&item.ident, Meaning::Alias(&item.ty)),
            Item::Const(item) => (&item.ident, self.constant(scope, &item.expr)),
            Item::Static(item) if matches!(item.mutability, syn::StaticMutability::None) => {
                (&item.ident, self.constant(scope, &item.expr))
            }
            Item::Type(syn::ItemType { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. })
            | Item::Static(syn::ItemStatic { ident, .. }) => (ident, Meaning::Ambiguous),
            Item::Mod(item) => (&item.ident, self.module(scope, item)),
            Item::Use(item) => return self.import(scope, &item.tree, Vec::new(), is_public),
            Item::Fn(item) => return self.function(scope, (scope, name(&item.sig.ident)), &item.sig, &item.block),
            Item::Impl(item) => return self.implementation(scope, item),
            _ => return,
        };
        self.declare(scope, name(ident), meaning, is_public);
    }

    fn constant(&mut self, scope: ScopeId, value: &'a syn::Expr) -> Meaning<'a> {
        self.constants.push((scope, value));
        Meaning::Constant(scope, value)
    }

    fn module(&mut self, scope: ScopeId, item: &'a syn::ItemMod) -> Meaning<'a> {
        let (file, folder, name) = (self.file_of(scope), self.scopes[scope].folder.clone(), name(&item.ident));
        if let Some((_, items)) = &item.content {
            let inner = self.push(file, Some(scope), false, folder.join(name));
            items.iter().for_each(|item| self.add(inner, item));
            return Meaning::Module(inner);
        }
        let is_in_file = self.scopes[scope].parent.is_none();
        let beside = file.path(self.db).parent().filter(|_| is_in_file).unwrap_or(&folder);
        match Attributes::of(&item.attrs) {
            Attributes { is_undecided: true, .. } => Meaning::Ambiguous,
            Attributes { path: Some(path), .. } => Meaning::ModuleFile(vec![normalize(&beside.join(path))]),
            // A crate's root keeps its modules beside it, whatever its name.
            _ => Meaning::ModuleFile([modules::children(&folder, &name), modules::children(beside, &name)].concat()),
        }
    }

    /// `declared` is the scope and the name under which it is found.
    fn function(
        &mut self,
        parent: ScopeId,
        declared: (ScopeId, String),
        signature: &'a syn::Signature,
        body: &'a syn::Block,
    ) {
        let function = Function { scope: self.open_block(parent, &signature.generics), signature, body };
        let known = self.scopes[declared.0].functions.entry(declared.1);
        known.and_modify(|known| *known = Meaning::Ambiguous).or_insert(Meaning::Function(function));
        self.functions.push(function);
        for statement in &body.stmts {
            if let Stmt::Item(item) = statement {
                self.add(function.scope, item);
            }
        }
    }

    /// Its items are declared as `Type::item`, beside the type.
    fn implementation(&mut self, scope: ScopeId, block: &'a syn::ItemImpl) {
        let owner = if let syn::Type::Path(owner) = &*block.self_ty { owner.path.get_ident().map(name) } else { None };
        let inner = self.open_block(scope, &block.generics);
        let own_type = owner.clone().map_or(Meaning::Ambiguous, |owner| Meaning::Import(vec![owner]));
        self.declare(inner, "Self".into(), own_type, true);
        self.implementations.push((inner, block));
        let path = |ident| format!("{}::{}", owner.as_deref().unwrap_or_default(), name(ident));
        for item in &block.items {
            match item {
                ImplItem::Fn(item) => self.function(inner, (scope, path(&item.sig.ident)), &item.sig, &item.block),
                ImplItem::Const(item) => {
                    let constant = self.constant(inner, &item.expr);
                    self.declare(scope, path(&item.ident), constant, true);
                }
                _ => {}
            }
        }
    }

    fn import(&mut self, scope: ScopeId, tree: &UseTree, mut path: Vec<String>, is_public: bool) {
        let (ident, alias) = match tree {
            UseTree::Path(step) => {
                path.push(name(&step.ident));
                return self.import(scope, &step.tree, path, is_public);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(scope, tree, path.clone(), is_public));
            }
            UseTree::Glob(_) => return self.scopes[scope].globs.push((path, is_public)),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(name(&leaf.rename))),
        };
        if ident != "self" {
            path.push(name(ident));
        }
        // `use glam;` changes nothing.
        if let Some(alias) = alias.or(path.last().cloned()).filter(|alias| path != [alias.as_str()]) {
            self.declare(scope, alias, Meaning::Import(path), is_public);
        }
    }
}
