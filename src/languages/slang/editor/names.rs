//! The names in a file, and what each means.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::*;
use crate::languages::c_family::editing::{macro_symbol, macro_uses, spelt_at};
use crate::languages::c_family::preprocess::{Macro, Notes};
use crate::languages::c_family::{Name, Symbol};
use crate::languages::slang::check::Target;
use crate::languages::slang::resolve::Scope;
use crate::languages::slang::syntax::ast::{AggregateKind, Attribute, ExprKind, Function, Semantic, Variable};
use crate::languages::slang::types::Ty;
use crate::languages::{Occurrence, Role, Symbol as Meant, SymbolKind};

#[derive(Clone, Debug)]
pub(super) enum Referent {
    Def(Def),
    /// A declaration in the tree of the body that mentions it.
    Local(DeclId),
    Builtin(Symbol),
    Swizzle(Symbol),
    Macro(Arc<Macro>),
    Attribute(Symbol),
    Semantic(Symbol),
    /// Declared in text that is not parsed: a macro's parameter, or a variable of an inactive branch.
    Unparsed {
        name: Symbol,
        span: Span,
        kind: SymbolKind,
        ty: Option<Ty>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub span: Span,
    pub referent: Referent,
    pub role: Role,
    /// The expression that it is, and the call that this is the callee of.
    pub expr: Option<(ExprId, Option<ExprId>)>,
}

impl Mention {
    pub(super) fn new(span: Span, referent: Referent, role: Role) -> Self {
        Mention { span, referent, role, expr: None }
    }
}

pub(super) fn declared_name(decl: &Decl) -> Name {
    if let DeclKind::Buffer { instance: Some(ref instance), .. } = decl.kind {
        instance.clone()
    } else {
        decl.name.clone()
    }
}

pub(super) fn identity(decl: &Decl) -> Option<Span> {
    spelt_at(&declared_name(decl)).or(decl.name.loc.span)
}

/// `None` for what declares no name.
pub(super) fn kind_of(ast: &Ast, id: DeclId, is_in_body: bool) -> Option<SymbolKind> {
    let decl = &ast[id];
    let is_member = decl
        .parent
        .is_some_and(|parent| matches!(ast[parent].kind, DeclKind::Aggregate { .. } | DeclKind::Extension { .. }));
    let is_constant = |variable: &Variable| {
        let is_fixed = decl.modifiers.has("const") || variable.is_let;
        is_fixed && (decl.modifiers.has("static") || (variable.value.is_some() && !is_member && !is_in_body))
    };
    Some(match &decl.kind {
        DeclKind::Variable(variable) if is_constant(variable) => SymbolKind::Constant,
        DeclKind::Variable(_) | DeclKind::Property { .. } if is_member => SymbolKind::Field,
        DeclKind::Variable(_) if is_in_body => SymbolKind::Local,
        DeclKind::Variable(_) | DeclKind::Property { .. } | DeclKind::Buffer { .. } => SymbolKind::Global,
        DeclKind::Parameter(_) => SymbolKind::Parameter,
        DeclKind::Function(_)
            if decl.parent.is_some_and(|parent| !matches!(ast[parent].kind, DeclKind::Namespace { .. })) =>
        {
            SymbolKind::Method
        }
        DeclKind::Function(_) => SymbolKind::Function,
        DeclKind::Aggregate { kind: AggregateKind::Interface, .. } => SymbolKind::Interface,
        DeclKind::Aggregate { kind: AggregateKind::Enum | AggregateKind::ScopedEnum, .. } => SymbolKind::Enum,
        DeclKind::Aggregate { .. } => SymbolKind::Struct,
        DeclKind::EnumCase { .. } => SymbolKind::EnumMember,
        DeclKind::Alias { .. } | DeclKind::AssociatedType { .. } => SymbolKind::Type,
        DeclKind::TypeParameter { .. } | DeclKind::ValueParameter { .. } => SymbolKind::TypeParameter,
        DeclKind::Namespace { .. } => SymbolKind::Module,
        DeclKind::AttributeSyntax { .. } => SymbolKind::Attribute,
        DeclKind::Extension { .. } | DeclKind::Using { .. } | DeclKind::Reference { .. } | DeclKind::Other => {
            return None;
        }
    })
}

/// Skips parentheses and generic arguments.
pub(super) fn bare(ast: &Ast, mut expr: ExprId) -> ExprId {
    while let ExprKind::Generic { base: inner, .. } | ExprKind::Paren(inner) = ast[expr].kind {
        expr = inner;
    }
    expr
}

impl View<'_> {
    pub(in crate::languages::slang) fn occurrences(&self, within: TextRange) -> Vec<Occurrence> {
        let mut found = Vec::new();
        self.each_mention(within, &mut |code, mention| {
            found.extend(self.symbol(code, &mention.referent).map(|symbol| Occurrence {
                span: mention.span,
                symbol,
                role: mention.role,
            }));
        });
        found
    }

    /// Visits the names that touch a range, and perhaps others.
    pub(super) fn each_mention(&self, within: TextRange, visit: &mut dyn FnMut(Code<'_>, Mention)) {
        let mut known = FxHashSet::default();
        let mut visit_once = |code: Code<'_>, mention: Mention, is_guess: bool| {
            if known.insert(mention.span) || !is_guess {
                visit(code, mention);
            }
        };
        for checked in self.bodies_in(within) {
            let (code, ast) = (checked.code(), &checked.body.ast);
            let exprs: Vec<_> = (0..ast.exprs.len() as u32).map(ExprId).collect();
            let mut sure = |mention| visit_once(code, mention, false);
            self.macro_uses(&checked.body.notes, &mut sure);
            ast.all_decls().for_each(|(id, _)| self.in_declaration(code, id, &mut sure));
            ast.stmts.iter().for_each(|stmt| self.in_attributes(&stmt.attributes, &mut sure));
            self.in_expressions(code, &exprs, &mut sure);
            self.guess_unparsed(code, &checked.body.notes, within, &mut |mention| visit_once(code, mention, true));
        }
        let code = self.declarations();
        let mut sure = |mention| visit_once(code, mention, false);
        self.macro_uses(&self.unit.notes, &mut sure);
        self.contents(within, |contents| &contents.decls)
            .into_iter()
            .for_each(|id| self.in_declaration(code, id, &mut sure));
        if !self.is_inside_body(within) {
            self.in_expressions(code, &self.contents(within, |contents| &contents.exprs), &mut sure);
        }
        let mut guessed = |mention| visit_once(code, mention, true);
        self.guess_unparsed(code, &self.unit.notes, within, &mut guessed);
        self.guess_definitions(within, &mut guessed);
    }

    fn macro_uses(&self, notes: &Notes, visit: &mut dyn FnMut(Mention)) {
        for (span, used) in macro_uses(notes, &self.unit.macros) {
            visit(Mention::new(span, Referent::Macro(used.clone()), Role::Read));
        }
    }

    fn in_declaration(&self, code: Code<'_>, id: DeclId, visit: &mut dyn FnMut(Mention)) {
        let decl = &code.ast[id];
        if let Some(span) = spelt_at(&declared_name(decl)) {
            let referent = if code.body.is_some() { Referent::Local(id) } else { Referent::Def(self.def(id)) };
            visit(Mention::new(span, referent, Role::Declaration));
        }
        self.in_attributes(&decl.modifiers.attributes, visit);
        for semantic in &decl.modifiers.semantics {
            if let Semantic::Named(name) = semantic
                && let Some(span) = spelt_at(name)
            {
                visit(Mention::new(span, Referent::Semantic(name.text.clone()), Role::Read));
            }
        }
    }

    fn in_attributes(&self, attributes: &[Attribute], visit: &mut dyn FnMut(Mention)) {
        for Attribute { name, .. } in attributes {
            let own = self.global(&Symbol::new(format!("{}Attribute", name.text))).filter(|def| !def.is_library());
            if let Some(span) = name.loc.span.filter(|_| name.loc.in_macro.is_none() && !name.text.is_empty()) {
                visit(Mention::new(
                    span,
                    own.map_or(Referent::Attribute(name.text.clone()), Referent::Def),
                    Role::Read,
                ));
            }
        }
    }

    fn in_expressions(&self, code: Code<'_>, exprs: &[ExprId], visit: &mut dyn FnMut(Mention)) {
        let call = |&expr: &ExprId| match code.ast[expr].kind {
            ExprKind::Call { callee, .. } => Some((bare(code.ast, callee), expr)),
            _ => None,
        };
        let calls: FxHashMap<ExprId, ExprId> = exprs.iter().filter_map(call).collect();
        let written = written_names(code);
        for &expr in exprs {
            let name = match code.ast[expr].kind {
                ExprKind::Name(ref text) => Name { text: text.clone(), loc: code.ast[expr].loc },
                ExprKind::GlobalName(ref text) => {
                    Name { text: text.clone(), loc: last_bytes(code.ast[expr].loc, TextSize::of(text.as_str())) }
                }
                ExprKind::Member { ref name, .. } => name.clone(),
                _ => continue,
            };
            let Some((span, referent)) =
                spelt_at(&name).and_then(|span| Some((span, self.referent(code, expr, &name)?)))
            else {
                continue;
            };
            let call = calls.get(&expr).copied();
            let role = match referent {
                Referent::Def(def) if call.is_some() && self.model.is_callable(def) => Role::Call,
                _ if written.contains(&expr) => Role::Write,
                _ => Role::Read,
            };
            visit(Mention { span, referent, role, expr: Some((expr, call)) });
        }
    }

    /// What the name or member `expr` means.
    pub(super) fn referent(&self, code: Code<'_>, expr: ExprId, name: &Name) -> Option<Referent> {
        match code.facts().targets.get(expr.0 as usize).cloned().flatten() {
            // The callee of a constructor still names its type.
            Some(Target::Def(def)) if declared_name(self.model.decl(def)).text == name.text => Some(Referent::Def(def)),
            Some(Target::Local(id)) if code.body.is_none() => Some(Referent::Def(self.def(id))),
            Some(Target::Local(id)) => Some(Referent::Local(id)),
            Some(Target::Builtin(name)) => Some(Referent::Builtin(name)),
            Some(Target::Swizzle) => Some(Referent::Swizzle(name.text.clone())),
            Some(Target::Namespace(namespace)) => self.index.namespaces.get(&namespace).copied().map(Referent::Def),
            _ => {
                let offset = self.places.of(name.loc)?.start();
                let ExprKind::Member { base, name: _, .. } = code.ast[expr].kind else {
                    return self.look_up(code, &name.text, offset);
                };
                self.member(self.owner(code, base)?, &name.text)
            }
        }
    }

    pub(super) fn global(&self, name: &str) -> Option<Def> {
        self.globals(name).members.first().map(|member| member.def)
    }

    pub(super) fn symbol(&self, code: Code<'_>, referent: &Referent) -> Option<Meant> {
        let (name, kind, declaration) = match *referent {
            Referent::Def(def) => {
                let kind = kind_of(self.model.ast(def.unit), def.id, false)?;
                (declared_name(self.model.decl(def)).text, kind, identity(self.model.decl(self.canonical(def))))
            }
            Referent::Local(id) => {
                (code.ast[id].name.text.clone(), kind_of(code.ast, id, true)?, identity(&code.ast[id]))
            }
            Referent::Builtin(ref name) => (name.clone(), SymbolKind::Type, None),
            Referent::Swizzle(ref name) => (name.clone(), SymbolKind::Field, None),
            Referent::Macro(ref used) => return Some(macro_symbol(used, &self.unit.macros)),
            Referent::Attribute(ref name) | Referent::Semantic(ref name) => (name.clone(), SymbolKind::Attribute, None),
            Referent::Unparsed { ref name, span, kind, .. } => (name.clone(), kind, Some(span)),
        };
        Some(Meant { name: name.as_str().into(), kind, declaration })
    }

    /// A prototype's definition, or a namespace's first declaration.
    fn canonical(&self, def: Def) -> Def {
        let model = self.model;
        match model.decl(def).kind {
            DeclKind::Namespace { .. } => self.index.namespaces.get(&model.namespace_of(def)).copied().unwrap_or(def),
            DeclKind::Function(Function { body: None, .. })
                if !def.is_library() && model.parent(def).is_none_or(|parent| !model.is_interface(parent)) =>
            {
                let found = model.lookup(Scope { def, is_header: false }, model.name(def), false);
                let defines = |other: &Def| {
                    model.function(*other).is_some_and(|function| function.body.is_some())
                        && model.parent(*other).map(|outer| model.name(outer))
                            == model.parent(def).map(|outer| model.name(outer))
                        && self.parameter_types(*other) == self.parameter_types(def)
                };
                found.members.iter().map(|member| member.def).find(defines).unwrap_or(def)
            }
            _ => def,
        }
    }

    /// As text, so that the generic parameters of two declarations compare by name.
    pub(super) fn parameter_types(&self, function: Def) -> String {
        self.model.display_all(self.model.signature(function).parameters.iter().map(|parameter| parameter.ty.clone()))
    }
}

/// What is assigned, with the variables and members that it is a part of.
fn written_names(code: Code<'_>) -> FxHashSet<ExprId> {
    let whole = |expr: &ExprId| match code.ast[*expr].kind {
        ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Paren(base) => Some(base),
        _ => None,
    };
    code.facts().written.iter().flat_map(|&expr| std::iter::successors(Some(expr), whole)).collect()
}

fn last_bytes(loc: Loc, length: TextSize) -> Loc {
    let tail = |span: Span| Some(Span::new(span.piece, TextRange::at(span.range.end().checked_sub(length)?, length)));
    Loc { span: loc.span.and_then(tail), ..loc }
}
