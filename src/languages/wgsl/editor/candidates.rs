//! Lists each kind of thing that can be completed.

use super::cursor::Cursor;
use super::unit::{Referent, Unit, fields, kind_of, kind_of_local, kind_of_predeclared, referents_of};
use super::{source, vocabulary};
use crate::base::config::Dialect;
use crate::base::db::{Db, File, Piece, Span};
use crate::languages::wgsl::builtins::{ATTRIBUTES, Function};
use crate::languages::wgsl::imports::{self, Module};
use crate::languages::wgsl::module::{Meaning, Style, Table, all_items, dialect, style};
use crate::languages::wgsl::parts;
use crate::languages::wgsl::syntax::ast::{ExprKind, Name};
use crate::languages::wgsl::syntax::{Kind, declaration, node};
use crate::languages::wgsl::types::{Predeclared, Type};
use crate::languages::{Completion, SymbolKind};

/// In a longer list only so many declarations come with their types.
const MAX_DETAILS: usize = 300;

pub(super) struct List<'db> {
    pub db: &'db dyn Db,
    pub file: File,
    pub typed: &'db str,
    pub items: Vec<Completion>,
}

impl List<'_> {
    pub(super) fn add(&mut self, label: &str, kind: SymbolKind, detail: Option<String>, docs: Option<&str>) {
        self.items.push(Completion { detail, docs: docs.map(str::to_owned), ..Completion::new(label, kind) });
    }

    pub(super) fn words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, kind: SymbolKind) {
        for word in words {
            self.add(word, kind, None, vocabulary::word(word).1.filter(|_| kind == SymbolKind::EnumMember));
        }
    }

    pub(super) fn knows(&self, is_native: bool) -> bool {
        !is_native || dialect(self.db, self.file) == Dialect::Naga
    }

    /// Whether the name holds the typed letters in order. It spares the making of items that the caller would drop.
    fn may_match(&self, name: &str) -> bool {
        let mut letters = name.bytes();
        self.typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
    }

    pub(super) fn attributes(&mut self) {
        let guards = vocabulary::GUARDS.into_iter().filter(|_| style(self.db, self.file) == Style::Wesl);
        let all: Vec<_> = ATTRIBUTES.iter().map(|it| (it.name, it.description)).chain(guards).collect();
        all.into_iter().for_each(|(name, docs)| self.add(name, SymbolKind::Attribute, None, Some(docs)));
    }

    /// Those that are configured, and those that the file's declarations depend on.
    pub(super) fn flags(&mut self) {
        let mut flags: Vec<_> = all_items(self.db, self.file).iter().flat_map(|item| item.condition.flags()).collect();
        flags.extend(self.file.settings(self.db).defines.keys().map(Into::into));
        flags.sort();
        flags.dedup();
        self.words(flags.iter().map(|flag| flag.as_str()).filter(|flag| flag.is_ascii()), SymbolKind::Macro);
    }

    pub(super) fn members(&mut self, cursor: &Cursor<'_>) {
        let (unit, dot) = (&cursor.unit, cursor.last().range);
        let base = unit.tree.exprs.iter().find_map(|expression| match expression.kind {
            ExprKind::Member { base, .. }
                if expression.range.contains_range(dot) && unit.tree[base].range.end() <= dot.start() =>
            {
                Some(base)
            }
            _ => None,
        });
        let Some(base) = base else { return };
        match unit.accessed_type(base) {
            Type::Vector(width, scalar) => {
                for letters in ["xyzw", "rgba"].map(|letters| &letters[..width.into()]) {
                    let singles = (0..letters.len()).map(|index| letters[index..=index].to_owned());
                    let mut swizzles: Vec<_> =
                        singles.clone().chain((2..=letters.len()).map(|end| letters[..end].into())).collect();
                    if (1..=4).contains(&self.typed.len()) && self.typed.chars().all(|letter| letters.contains(letter))
                    {
                        swizzles.extend(singles.chain([String::new()]).map(|next| format!("{}{next}", self.typed)));
                    }
                    swizzles.sort_by_key(|it| {
                        (it.len(), it.chars().map(|letter| letters.find(letter)).collect::<Vec<_>>())
                    });
                    swizzles.dedup();
                    for swizzle in swizzles.iter().filter(|swizzle| swizzle.len() <= 4) {
                        self.add(
                            swizzle,
                            SymbolKind::Field,
                            Some(Type::of_width(swizzle.len() as u8, scalar).to_string()),
                            None,
                        );
                    }
                }
            }
            Type::Struct(it) if it.piece().is_none() => {
                it.members
                    .iter()
                    .for_each(|member| self.add(&member.name, SymbolKind::Field, Some(member.ty.to_string()), None));
            }
            _ => unit.structs_of(base).into_iter().for_each(|owner| self.fields(owner, SymbolKind::Field)),
        }
    }

    fn fields(&mut self, owner: Piece, kind: SymbolKind) {
        let (db, declaration) = (self.db, declaration(self.db, owner));
        let mut seen: rustc_hash::FxHashSet<_> = self.items.iter().map(|item| item.label.clone()).collect();
        for field in fields(declaration) {
            let name = declaration.tree.name(field.name).text;
            if !name.is_empty() && seen.insert(name.into()) {
                let docs = source::comment(db, Span::new(owner, field.range));
                self.add(name, kind, Some(source::expression(db, owner, field.ty)), docs.as_deref());
            }
        }
    }

    pub(super) fn path(&mut self, cursor: &Cursor<'_>, is_import: bool) {
        let (unit, walk) = (&cursor.unit, cursor.unit.walk());
        let path: Vec<_> = cursor.path().into_iter().map(|it| Name { text: it.text(), range: it.range }).collect();
        let modules: Vec<Option<Module>> = match is_import {
            true if path.is_empty() => vec![None],
            true => walk.follow(None, &path).into_iter().filter_map(|it| it.module).map(Some).collect(),
            false if path.is_empty() => Vec::new(),
            false => unit.follow(&path).into_iter().filter_map(|it| it.module).map(Some).collect(),
        };
        for module in &modules {
            for binding in module.iter().flat_map(|module| walk.declarations(module)) {
                self.item(&binding.name, binding.piece);
            }
            self.words(walk.submodules(module.as_ref()).iter().map(|name| name.as_str()), SymbolKind::Module);
        }
        self.drop_repeats();
    }

    fn item(&mut self, name: &str, piece: Piece) {
        let detail = (self.items.len() < MAX_DETAILS).then(|| source::detail(self.db, piece)).flatten();
        self.add(name, kind_of(declaration(self.db, piece)), detail, None);
    }

    pub(super) fn predeclared(&mut self, wants: impl Fn(&Predeclared) -> bool) {
        let is_offered =
            |(name, it): &(&str, &Predeclared)| wants(it) && self.may_match(name) && self.knows(it.is_native());
        let mut offered: Vec<_> = Predeclared::all().filter(is_offered).collect();
        offered.sort_by_key(|(name, _)| *name);
        for (name, meaning) in offered {
            self.add(name, kind_of_predeclared(meaning), None, Some(&vocabulary::predeclared(name, meaning).1));
        }
    }

    /// The names in scope and those that an import would bring, nearest first.
    pub(super) fn names(&mut self, cursor: &Cursor<'_>, wants: fn(SymbolKind) -> bool) {
        let Self { db, file, .. } = *self;
        if cursor.unit.is_body() {
            self.locals(&cursor.unit, cursor);
        }
        for binding in Table::of(db, file).all() {
            match binding.meaning {
                _ if !self.may_match(&binding.name) => {}
                Meaning::Imported(leaf) => {
                    let target = imports::targets(db, binding.piece)[leaf as usize].clone();
                    match target.map(referents_of).unwrap_or_default().first() {
                        Some(&Referent::Item(piece)) => self.item(&binding.name, piece),
                        _ => self.add(&binding.name, SymbolKind::Module, None, None),
                    }
                }
                _ => self.item(&binding.name, binding.piece),
            }
        }
        for binding in parts::included(db, file).iter().flat_map(|&other| Table::of(db, other).declared()) {
            if self.may_match(&binding.name) {
                self.item(&binding.name, binding.piece);
            }
        }
        self.predeclared(|it| wants(kind_of_predeclared(it)));
        let mut functions: Vec<_> =
            Function::all().filter(|it| self.may_match(it.name) && self.knows(it.marks.is_native)).collect();
        functions.sort_by_key(|function| function.name);
        for function in functions {
            let detail = function.overloads().first().map(ToString::to_string);
            self.add(function.name, SymbolKind::Function, detail, Some(function.description));
        }
        self.drop_repeats();
        self.importable();
        self.items.retain(|item| wants(item.kind));
    }

    fn locals(&mut self, unit: &Unit<'_>, cursor: &Cursor<'_>) {
        // A local is in scope from its `;` on, and out of it after the `}` of its block.
        let last = cursor.last();
        let is_closer = last.kind == Kind::CloseBrace && last.range.end() < node(self.db, unit.piece).range.end();
        let mut locals: Vec<_> =
            unit.locals.visible_at(if is_closer { last.range.end() } else { last.range.start() }).collect();
        locals.sort_by_key(|(_, local)| std::cmp::Reverse(local.statement.range.start()));
        for (name, local) in locals.into_iter().filter(|(name, _)| !name.is_empty()) {
            let ty = Some(unit.facts().declared(local.variable.name).0).filter(|ty| !ty.is_unknown());
            self.add(name, kind_of_local(local), ty.map(|ty| ty.to_string()), None);
        }
        self.fields(unit.item, SymbolKind::Parameter);
    }

    fn importable(&mut self) {
        let Self { db, file, .. } = *self;
        if self.typed.is_empty() {
            return;
        }
        let (table, edit) = (Table::of(db, file), imports::import_edit(db, file));
        for offer in imports::offers(db, file) {
            if self.may_match(&offer.name) && table.get(&offer.name).iter().all(|it| it.meaning == Meaning::Mentioned) {
                let item = Completion::new(offer.name.clone(), kind_of(declaration(db, offer.piece)));
                let detail = Some(format!("import from {}", offer.module));
                self.items.push(Completion { detail, import: Some(edit(&offer.path())), ..item });
            }
        }
    }

    /// Keeps the first of each name, which hides the others.
    fn drop_repeats(&mut self) {
        let mut seen = rustc_hash::FxHashSet::default();
        self.items.retain(|item| seen.insert(item.label.clone()));
    }
}
