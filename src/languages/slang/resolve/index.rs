//! Which declarations each namespace holds, by name.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::crowds::CROWD;
use crate::languages::c_family::Symbol;
use crate::languages::slang::syntax::ast::{AggregateKind, Ast, DeclId, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::Def;

/// A type with more members than this gets a table; a smaller one is searched.
const SEARCHED_MEMBERS: usize = 24;

/// A namespace, by its dotted path, since one may be opened in many places. The global one's is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Namespace(pub Symbol);

impl Namespace {
    pub(crate) fn global() -> Namespace {
        Namespace(Symbol::default())
    }

    pub(super) fn child(&self, name: &str) -> Namespace {
        match (self.0.is_empty(), name.is_empty()) {
            (_, true) => self.clone(),
            (true, _) => Namespace(name.into()),
            _ => Namespace(Symbol::new(format!("{}.{name}", self.0))),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Namespace(Namespace),
    Type(Def),
}

#[derive(Default)]
pub(super) struct Index {
    pub names: FxHashMap<(Holder, Symbol), SmallVec<[Def; 1]>>,
    /// What each `namespace` declaration opens.
    pub namespaces: FxHashMap<Def, Namespace>,
    /// Each `using`, with the namespace that holds it.
    pub usings: Vec<(Namespace, Def)>,
    pub extensions: Vec<Def>,
    /// The names with more than [`CROWD`] declarations in one place.
    pub crowded: FxHashSet<Symbol>,
    pub blankets: Blankets,
    /// The last names in each `[ForwardDerivativeOf(function)]` and its kin.
    pub lent_derivatives: FxHashSet<Symbol>,
    /// A `__func_extension` may give any function a derivative.
    pub has_function_extensions: bool,
}

/// What the extensions of the form `extension<T : I> T` add between them, as far as their text tells.
#[derive(Default)]
pub(super) struct Blankets {
    pub names: FxHashSet<Symbol>,
    pub add_interfaces: bool,
}

impl Index {
    pub(super) fn add_unit(&mut self, unit: u32, ast: &Ast, are_enums_unscoped: bool) {
        self.names.reserve(ast.top_level.len());
        self.add_namespace(&Namespace::global(), unit, ast, &ast.top_level, are_enums_unscoped);
        for (id, decl) in ast.all_decls() {
            self.has_function_extensions |= decl.kind == DeclKind::Other && decl.name.text == "__func_extension";
            let lending = decl.modifiers.attributes.iter().filter(|attribute| attribute.name.text.ends_with("Of"));
            self.lent_derivatives.extend(lending.filter_map(|attribute| last_name(ast, *attribute.arguments.first()?)));
            if has_table(ast, id) {
                self.add_members(Holder::Type(Def { unit, id }), unit, ast, decl.members(), are_enums_unscoped);
            }
        }
    }

    fn add_members(&mut self, holder: Holder, unit: u32, ast: &Ast, members: &[DeclId], are_enums_unscoped: bool) {
        each_named(ast, members, are_enums_unscoped, &mut |name, id| {
            let namesakes = self.names.entry((holder.clone(), name.clone())).or_default();
            namesakes.push(Def { unit, id });
            if namesakes.len() > CROWD {
                self.crowded.insert(name.clone());
            }
        });
    }

    fn add_namespace(
        &mut self,
        namespace: &Namespace,
        unit: u32,
        ast: &Ast,
        members: &[DeclId],
        are_enums_unscoped: bool,
    ) {
        self.add_members(Holder::Namespace(namespace.clone()), unit, ast, members, are_enums_unscoped);
        for &id in members {
            let def = Def { unit, id };
            match &ast[id].kind {
                DeclKind::Namespace { members } => {
                    let inner = namespace.child(&ast[id].name.text);
                    self.namespaces.insert(def, inner.clone());
                    self.add_namespace(&inner, unit, ast, members, are_enums_unscoped);
                }
                DeclKind::Using { .. } => self.usings.push((namespace.clone(), def)),
                DeclKind::Extension { target, bases, members } => {
                    self.extensions.push(def);
                    if ast[id].generics.is_some() && matches!(ast[*target].kind, ExprKind::Name(_)) {
                        self.blankets.add_interfaces |= !bases.is_empty();
                        self.blankets.names.extend(members.iter().map(|&member| ast[member].name.text.clone()));
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn get(&self, holder: Holder, name: &str) -> &[Def] {
        self.names.get(&(holder, name.into())).map_or(&[], |defs| defs)
    }
}

pub(super) fn has_table(ast: &Ast, id: DeclId) -> bool {
    ast[id].members().len() > SEARCHED_MEMBERS && !matches!(ast[id].kind, DeclKind::Namespace { .. })
}

/// Visits each name that `members` declare, with those that a `cbuffer` or an unscoped enum lets out.
pub(crate) fn each_named(
    ast: &Ast,
    members: &[DeclId],
    are_enums_unscoped: bool,
    visit: &mut dyn FnMut(&Symbol, DeclId),
) {
    for &id in members {
        let decl = &ast[id];
        match &decl.kind {
            DeclKind::Buffer { instance: Some(instance), .. } => visit(&instance.text, id),
            DeclKind::Buffer { members, .. } => each_named(ast, members, are_enums_unscoped, visit),
            DeclKind::Aggregate { kind: AggregateKind::Enum, members, .. } => {
                visit(&decl.name.text, id);
                if are_enums_unscoped || decl.name.text.is_empty() || decl.modifiers.attribute("UnscopedEnum").is_some()
                {
                    let cases = members.iter().filter(|&&case| matches!(ast[case].kind, DeclKind::EnumCase { .. }));
                    cases.for_each(|&case| visit(&ast[case].name.text, case));
                }
            }
            DeclKind::Extension { .. }
            | DeclKind::Using { .. }
            | DeclKind::Reference { .. }
            | DeclKind::AttributeSyntax { .. } => {}
            _ => visit(&decl.name.text, id),
        }
    }
}

/// The names in `a.b::c`.
pub(super) fn path(ast: &Ast, expr: ExprId) -> Option<Vec<Symbol>> {
    match ast[expr].kind {
        ExprKind::Name(ref name) | ExprKind::GlobalName(ref name) => Some(vec![name.clone()]),
        ExprKind::Member { base, ref name, .. } => {
            let mut names = path(ast, base)?;
            names.push(name.text.clone());
            Some(names)
        }
        _ => None,
    }
}

/// The `c` in `a.b::c<T>`.
fn last_name(ast: &Ast, expr: ExprId) -> Option<Symbol> {
    match ast[expr].kind {
        ExprKind::Name(ref name) | ExprKind::GlobalName(ref name) => Some(name.clone()),
        ExprKind::Member { ref name, .. } => Some(name.text.clone()),
        ExprKind::Generic { base: inner, .. } | ExprKind::Paren(inner) => last_name(ast, inner),
        _ => None,
    }
}
