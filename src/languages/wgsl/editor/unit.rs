//! One declaration or one body, and what a name in it means.

use std::cell::OnceCell;

use super::locals::{Local, Locals};
use crate::base::db::{Db, File, Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::builtins::Function;
use crate::languages::wgsl::check::{Facts, facts};
use crate::languages::wgsl::imports::{self, Module, Target, Walk};
use crate::languages::wgsl::module::{Meaning, Scope, Table, condition_of};
use crate::languages::wgsl::syntax::ast::{
    Condition, Declaration, DeclarationKind, Field, Name, Path, Tree, VariableKind,
};
use crate::languages::wgsl::syntax::{Kind, body, declaration, piece_kind};
use crate::languages::wgsl::types::Predeclared;
use crate::languages::{Symbol, SymbolKind};

#[derive(Clone)]
pub(super) enum Referent<'db> {
    Local(Local<'db>),
    /// A function's parameter or a struct's member, by its index.
    Field(Piece, usize),
    Item(Piece),
    Module(Module),
    Function(&'static Function),
    Predeclared(&'static Predeclared),
    /// A swizzle, or a member of a built-in struct.
    Component,
    Attribute,
    /// A word that only its place gives a meaning, such as `position` in `@builtin`.
    Word,
}

pub(super) struct Unit<'db> {
    pub db: &'db dyn Db,
    pub piece: Piece,
    pub tree: &'db Tree,
    /// The piece itself, or a body's function.
    pub item: Piece,
    pub locals: Locals<'db>,
    facts: OnceCell<Facts>,
}

pub(super) fn fields(declaration: &Declaration) -> &[Field] {
    match &declaration.kind {
        DeclarationKind::Struct { members, .. } => members,
        DeclarationKind::Function(function) => &function.parameters,
        _ => &[],
    }
}

pub(super) fn field_named(declaration: &Declaration, name: &str) -> Option<usize> {
    fields(declaration).iter().position(|field| declaration.tree.name(field.name).text == name)
}

pub(super) fn kind_of(declaration: &Declaration) -> SymbolKind {
    match &declaration.kind {
        DeclarationKind::Struct { .. } => SymbolKind::Struct,
        DeclarationKind::Function(_) => SymbolKind::Function,
        DeclarationKind::Variable(variable) if variable.kind == VariableKind::Var => SymbolKind::Global,
        DeclarationKind::Variable(_) => SymbolKind::Constant,
        _ => SymbolKind::Type,
    }
}

pub(super) fn kind_of_local(local: Local<'_>) -> SymbolKind {
    if local.variable.kind == VariableKind::Const { SymbolKind::Constant } else { SymbolKind::Local }
}

pub(super) fn kind_of_predeclared(predeclared: &Predeclared) -> SymbolKind {
    match predeclared {
        Predeclared::Type(_) | Predeclared::Generator(_) => SymbolKind::Type,
        Predeclared::Constant(_) => SymbolKind::Constant,
        _ => SymbolKind::EnumMember,
    }
}

/// Every declaration of the item's name in its file, as there are several under different flags.
fn twins(db: &dyn Db, item: Piece) -> impl Iterator<Item = Piece> {
    let named = Table::of(db, item.file(db)).get(declaration(db, item).name().map_or("", |name| name.text));
    named.iter().filter(|it| it.meaning == Meaning::Declared).map(|binding| binding.piece).chain([item])
}

pub(super) fn start_of(db: &dyn Db, file: File) -> Span {
    Span::new(file.root(db), TextRange::default())
}

impl<'db> Unit<'db> {
    /// `None` for a file's root.
    pub(super) fn of(db: &'db dyn Db, piece: Piece) -> Option<Self> {
        let parent = piece.parent(db)?;
        let (tree, item, locals) = match piece_kind(db, piece) {
            Kind::Body => (&body(db, piece).tree, parent, Locals::of(body(db, piece))),
            _ => (&declaration(db, piece).tree, piece, Locals::default()),
        };
        Some(Self { db, piece, tree, item, locals, facts: OnceCell::new() })
    }

    pub(super) fn file(&self) -> File {
        self.piece.file(self.db)
    }

    pub(super) fn is_body(&self) -> bool {
        self.piece != self.item
    }

    pub(super) fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| facts(self.db, self.piece))
    }

    pub(super) fn walk(&self) -> Walk<'db> {
        Walk::new(self.db, self.file())
    }

    /// What the last segment of a path means: several things if that depends on flags, likeliest first.
    pub(super) fn referents(&self, path: &Path) -> Vec<Referent<'db>> {
        let name = self.tree.name(path.name);
        if path.qualifiers.is_empty() {
            return self.lookup(name.text, name.range.start());
        }
        let segments: Vec<_> = self.tree.names(path.qualifiers).chain([name]).collect();
        self.follow(&segments).into_iter().flat_map(referents_of).collect()
    }

    /// Where a path in code leads, from each module that its first segment may mean.
    pub(super) fn follow(&self, path: &[Name<'_>]) -> Vec<Target> {
        let starts = Scope::of(self.db, self.file()).starts(path[0].text, &Condition::ALWAYS);
        starts.into_iter().filter_map(|start| self.walk().follow(start, path).ok()).collect()
    }

    pub(super) fn lookup(&self, name: &str, offset: TextSize) -> Vec<Referent<'db>> {
        if let Some(local) = self.locals.at(name, offset) {
            return vec![Referent::Local(local)];
        }
        if self.is_body()
            && let Some(index) = field_named(declaration(self.db, self.item), name)
        {
            return vec![Referent::Field(self.item, index)];
        }
        let mut bindings: Vec<_> = Table::of(self.db, self.file()).get(name).iter().collect();
        if bindings.len() > 1 {
            let under = condition_of(self.db, self.item);
            bindings.sort_by_key(|binding| !binding.condition.is_compatible_with(under));
        }
        let mut found = Vec::new();
        for binding in bindings {
            match binding.meaning {
                Meaning::Declared => found.push(Referent::Item(binding.piece)),
                Meaning::Imported(leaf) => {
                    let target = imports::targets(self.db, binding.piece)[leaf as usize].iter();
                    found.extend(target.flat_map(|it| &it.items).map(|&(piece, _)| Referent::Item(piece)));
                }
                Meaning::Mentioned => {}
            }
        }
        let scope = Scope::of(self.db, self.file());
        if found.is_empty() {
            let included = scope.in_included_files(name).filter(|it| it.meaning == Meaning::Declared);
            found.extend(included.map(|binding| Referent::Item(binding.piece)));
        }
        if found.is_empty() {
            found.extend(
                Function::named(name).map(Referent::Function).or(Predeclared::named(name).map(Referent::Predeclared)),
            );
        }
        if found.is_empty() {
            found.extend(scope.borrow(name).into_iter().map(Referent::Item));
        }
        found
    }

    /// `written` is the name as it stands in the text.
    pub(super) fn symbol(&self, referent: &Referent<'db>, written: &str) -> Symbol {
        let db = self.db;
        let declared = |piece, name: Name<'_>, kind| Symbol {
            name: name.text.into(),
            kind,
            declaration: Some(Span::new(piece, name.range)),
        };
        let built_in = |kind| Symbol { name: written.into(), kind, declaration: None };
        match *referent {
            Referent::Local(local) => {
                let first = self.locals.first_twin(written, local);
                declared(self.piece, self.tree.name(first.variable.name), kind_of_local(first))
            }
            Referent::Field(owner, _) => {
                let is_member = kind_of(declaration(db, owner)) == SymbolKind::Struct;
                let kind = if is_member { SymbolKind::Field } else { SymbolKind::Parameter };
                let found = twins(db, owner).filter(|&twin| is_member || twin == owner).find_map(|twin| {
                    let twin_declaration = declaration(db, twin);
                    let field = &fields(twin_declaration)[field_named(twin_declaration, written)?];
                    Some(declared(twin, twin_declaration.tree.name(field.name), kind))
                });
                found.unwrap_or_else(|| built_in(kind))
            }
            Referent::Item(piece) => {
                let first = twins(db, piece).next().unwrap_or(piece);
                let first_declaration = declaration(db, first);
                let kind = kind_of(first_declaration);
                first_declaration.name().map_or_else(|| built_in(kind), |name| declared(first, name, kind))
            }
            Referent::Module(ref module) => {
                let declaration = self.walk().files(module).first().map(|&file| start_of(db, file));
                Symbol { declaration, ..built_in(SymbolKind::Module) }
            }
            Referent::Function(_) => built_in(SymbolKind::Function),
            Referent::Predeclared(predeclared) => built_in(kind_of_predeclared(predeclared)),
            Referent::Component => built_in(SymbolKind::Field),
            Referent::Attribute => built_in(SymbolKind::Attribute),
            Referent::Word => built_in(SymbolKind::EnumMember),
        }
    }
}

pub(super) fn referents_of<'db>(target: Target) -> Vec<Referent<'db>> {
    if target.items.is_empty() {
        return target.module.map(Referent::Module).into_iter().collect();
    }
    target.items.into_iter().map(|(piece, _)| Referent::Item(piece)).collect()
}
