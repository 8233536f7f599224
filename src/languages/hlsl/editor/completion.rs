//! Completion.

use rustc_hash::FxHashSet;

use super::describe::declaration_text;
use super::signatures::{intrinsic_signature, one_line};
use super::{Checked, View, is_identifier, kind_of};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::{self, Caret, Lexeme, is_wanted};
use crate::languages::c_family::source::Kind;
use crate::languages::hlsl::builtins;
use crate::languages::hlsl::check::Checker;
use crate::languages::hlsl::check::facts::Target;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::hlsl::syntax::words::{KEYWORDS, MODIFIERS};
use crate::languages::hlsl::types::{Form, Item, Object, SCALARS, Type, Value};
use crate::languages::hlsl::unit::PROFILE;
use crate::languages::{Completion, SymbolKind};

/// Past so many items, the rest go without their types.
const MAX_DETAILED: usize = 300;

/// Inner names come first, and hide outer ones.
struct List<'t> {
    typed: &'t str,
    items: Vec<Completion>,
    seen: FxHashSet<Symbol>,
}

impl List<'_> {
    fn wants(&mut self, name: &str) -> bool {
        is_wanted(name, self.typed) && is_identifier(name) && self.seen.insert(name.into())
    }

    fn add_decl(&mut self, checker: &mut Checker<'_>, item: &Item) {
        let decl = checker.decl(item.decl);
        if !self.wants(decl.name.text.as_str()) {
            return;
        }
        let detail = (self.items.len() < MAX_DETAILED).then(|| {
            let ty = match decl.kind {
                DeclKind::Variable(_) | DeclKind::Enumerator { .. } => checker.value_of(item).ty,
                DeclKind::Alias(_) => checker.aliased(item),
                _ => return declaration_text(checker, item, &Type::Unknown, Value::Unknown),
            };
            checker.type_name(&ty)
        });
        self.items.push(Completion { detail, ..Completion::new(decl.name.text.as_str(), kind_of(checker, item.decl)) });
    }

    /// With those of its bases. In a namespace, only what is declared before `horizon`.
    fn add_members(&mut self, checker: &mut Checker<'_>, container: &Item, horizon: DeclId) {
        let (mut waiting, mut seen) = (vec![container.clone()], FxHashSet::default());
        while let Some(container) = waiting.pop() {
            if !seen.insert(container.decl) {
                continue;
            }
            let decl = checker.decl(container.decl);
            let mut members = match decl.kind {
                DeclKind::Namespace => {
                    let wanted = checker
                        .names_in(container.decl)
                        .filter(|(name, id)| *id < horizon && is_wanted(name, self.typed));
                    wanted.map(|(_, id)| id).collect()
                }
                _ => [&decl.children, decl.template_parameters()].concat(),
            };
            members.sort_unstable();
            members.into_iter().for_each(|id| self.add_decl(checker, &container.child(id)));
            let bases = checker.bases(&container);
            waiting.extend(
                bases.iter().filter_map(|base| if let Type::Struct(base) = base { Some(base.clone()) } else { None }),
            );
            waiting.extend(checker.used_namespaces(container.decl).into_iter().map(Item::plain));
        }
    }

    fn add_intrinsics(&mut self, checker: &Checker<'_>, sections: &str, this: Option<&Object>) {
        for intrinsic in builtins::all_in(sections) {
            if self.wants(intrinsic.name) {
                let signature = intrinsic_signature(checker, intrinsic, this);
                let kind = if this.is_some() { SymbolKind::Method } else { SymbolKind::Function };
                self.items.push(Completion {
                    detail: Some(one_line(&signature)),
                    docs: signature.docs,
                    ..Completion::new(intrinsic.name, kind)
                });
            }
        }
    }

    fn add_members_of_value(&mut self, checker: &mut Checker<'_>, ty: &Type) {
        let components: Vec<String> = match ty {
            Type::Struct(item) => {
                self.add_members(checker, item, DeclId::FIRST_LOCAL);
                return self
                    .items
                    .retain(|it| matches!(it.kind, SymbolKind::Field | SymbolKind::Method | SymbolKind::Constant));
            }
            Type::Object(object) if object.class.is_constant_buffer() => {
                return self.add_members_of_value(checker, &object.element);
            }
            Type::Object(object) => return self.add_intrinsics(checker, object.class.sections, Some(object)),
            Type::Numeric(numeric) => match numeric.form {
                Form::Matrix(rows, columns) => {
                    (0..rows).flat_map(|row| (0..columns).map(move |column| format!("_m{row}{column}"))).collect()
                }
                form => {
                    let sets = ["xyzw", "rgba"].map(|letters| &letters[..form.count() as usize]);
                    let singles = sets.iter().flat_map(|set| set.chars().map(String::from));
                    singles
                        .chain(sets.iter().flat_map(|set| (2..=set.len()).map(|length| set[..length].to_owned())))
                        .collect()
                }
            },
            _ => Vec::new(),
        };
        self.items.extend(components.into_iter().map(|name| Completion::new(name, SymbolKind::Field)));
    }

    fn add_vocabulary(&mut self, checker: &Checker<'_>) {
        self.add_intrinsics(checker, builtins::GLOBAL, None);
        let forms = ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"];
        let numerics = SCALARS
            .iter()
            .filter(|(name, _)| !name.ends_with("packed"))
            .flat_map(|(name, _)| forms.map(|form| format!("{name}{form}")));
        let others =
            builtins::CLASSES.iter().map(|class| class.name).chain(["void", "vector", "matrix"]).map(String::from);
        self.items.extend(
            numerics
                .chain(others)
                .filter(|name| is_wanted(name, self.typed))
                .map(|name| Completion::new(name, SymbolKind::Type)),
        );
        self.items.extend(editing::words(&["ResourceDescriptorHeap", "SamplerDescriptorHeap"], SymbolKind::Global));
        self.items.extend(editing::words(&[KEYWORDS, MODIFIERS].concat(), SymbolKind::Keyword));
    }
}

impl View<'_> {
    pub fn completions(&self, offset: TextSize) -> Vec<Completion> {
        let caret = Caret::new(self.db, self.file, offset);
        if let Some(items) = editing::directive_completions(self.db, self.file, &caret, &PROFILE, &self.unit.macros) {
            return items;
        }
        if caret.is_in_literal() {
            return Vec::new();
        }
        if let Some(attributes) = attributes_after(&caret.before) {
            return attributes;
        }
        let mut list = List { typed: caret.typed, items: Vec::new(), seen: FxHashSet::default() };
        match &caret.before[..] {
            [.., dot @ Lexeme { kind: Kind::Dot, .. }] => {
                let (region, place) = (self.region(dot.range), self.file.span_of(self.db, dot.range));
                self.visit(&region, |checked| {
                    if let Some((_, ty)) = checked.facts.dots.iter().find(|(loc, _)| loc.span == Some(place)) {
                        list.add_members_of_value(checked.checker, ty);
                    }
                });
            }
            [.., qualifier, Lexeme { kind: Kind::Scope, .. }] => {
                self.visit(&self.region(qualifier.range), |checked| self.add_qualified(&mut list, checked, qualifier));
            }
            _ => {
                let mut function = None;
                self.visit(&self.region(TextRange::empty(offset)), |checked| {
                    function = checked.function.or(function);
                    self.add_locals(&mut list, checked, caret.start);
                });
                self.add_outer_names(&mut list, function, offset);
                if function.is_none() && caret.before.last().is_some_and(|last| last.kind == Kind::Colon) {
                    let semantic = |name, docs: &str| Completion {
                        docs: Some(docs.into()),
                        ..Completion::new(name, SymbolKind::Attribute)
                    };
                    list.items.extend(builtins::SYSTEM_VALUES.iter().map(|it| semantic(it.name, it.description)));
                }
            }
        }
        list.items
    }

    fn add_qualified(&self, list: &mut List<'_>, checked: Checked<'_, '_>, qualifier: &Lexeme<'_>) {
        let Some(reference) =
            checked.facts.references.iter().find(|it| self.range_of(it.name.loc.span) == Some(qualifier.range))
        else {
            return;
        };
        if let (Type::Struct(item) | Type::Enum(item), _) | (_, Target::Decl(item)) = (&reference.ty, &reference.target)
        {
            list.add_members(checked.checker, item, DeclId::FIRST_LOCAL);
        }
        if qualifier.text == builtins::VULKAN {
            list.add_intrinsics(checked.checker, builtins::VULKAN, None);
        }
    }

    fn add_locals(&self, list: &mut List<'_>, checked: Checked<'_, '_>, offset: TextSize) {
        // Inner blocks are closed, and so listed, first.
        for &(id, extent) in &checked.facts.locals {
            let is_declared = !id.is_local()
                || self.range_of(checked.checker.decl(id).name.loc.span).is_some_and(|name| name.end() < offset);
            if is_declared && self.range_of(extent.span).is_some_and(|extent| extent.contains_inclusive(offset)) {
                list.add_decl(checked.checker, &Item::plain(id));
            }
        }
    }

    fn add_outer_names(&self, list: &mut List<'_>, function: Option<DeclId>, offset: TextSize) {
        let (mut checker, region) = (self.unit.checker(), self.region(TextRange::empty(offset)));
        let around = || {
            self.unit.tree.all().filter(|(_, decl)| !decl.children.is_empty() && region.touches_loc(decl.loc)).last()
        };
        let owner = function.or_else(|| around().map(|(id, _)| id)).unwrap_or(DeclId::ROOT);
        for scope in checker.ancestors(owner) {
            list.add_members(&mut checker, &Item::plain(scope), function.map_or(DeclId::FIRST_LOCAL, DeclId::next));
        }
        for defined in self.unit.macros.all() {
            if list.wants(defined.name.text.as_str()) {
                list.items.push(Completion::new(defined.name.text.as_str(), SymbolKind::Macro));
            }
        }
        list.add_vocabulary(&checker);
    }
}

/// If the tokens end where an attribute's name goes.
fn attributes_after(before: &[Lexeme<'_>]) -> Option<Vec<Completion>> {
    let (before, prefix) = match before {
        [rest @ .., Lexeme { text: "vk", .. }, Lexeme { kind: Kind::Scope, .. }] => (rest, "vk::"),
        _ => (before, ""),
    };
    let (opener, earlier) = before.split_last().filter(|(last, _)| last.kind == Kind::OpenBracket)?;
    let follows_operand =
        earlier.last().is_some_and(|it| matches!(it.kind, Kind::Word | Kind::CloseParen | Kind::CloseBracket));
    let names = builtins::ATTRIBUTES.iter().filter_map(|it| Some((it.name.strip_prefix(prefix)?, it.description)));
    let items = names
        .map(|(name, docs)| Completion { docs: Some(docs.into()), ..Completion::new(name, SymbolKind::Attribute) });
    (opener.starts_line || !follows_operand).then(|| items.collect())
}
