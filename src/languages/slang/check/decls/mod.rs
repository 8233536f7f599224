//! The rules of declarations outside function bodies.

mod conformance;
mod differentials;
mod duplicates;
mod functions;
mod generics;
mod modifiers;
pub(super) mod placement;
mod types;
mod variables;
mod visibility;

use super::{Checker, rules};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::slang::resolve::{MAX_DEPENDENCIES, MAX_DEPENDENCY_DEPTH, Unresolvable};
use crate::languages::slang::syntax::ast::{DeclId, DeclKind};
use crate::languages::slang::types::Def;

impl Checker<'_> {
    /// Checks the wanted declarations of a file or a namespace, and of the namespaces in it.
    pub(super) fn outermost(&mut self, unit: u32, ids: &[DeclId], is_wanted: &dyn Fn(Def) -> bool) {
        let findings = |checker: &Self| checker.diagnostics.len() + checker.unknown_names.len();
        for &id in ids {
            let (def, earlier, ast) = (Def { unit, id }, findings(self), self.ast);
            if let DeclKind::Namespace { members } = &ast[id].kind {
                self.heading(def);
                self.outermost(unit, members, is_wanted);
            } else if is_wanted(def) {
                self.declaration(def);
                self.faulty.extend((findings(self) > earlier).then_some(def));
            }
        }
    }

    fn declarations_in(&mut self, owner: Def, ids: &[DeclId]) {
        ids.iter().for_each(|&id| self.declaration(owner.sibling(id)));
    }

    fn enter_header(&mut self, def: Def) {
        self.enter(def);
        self.scope = self.model.header_scope(def);
    }

    fn declaration(&mut self, def: Def) {
        self.heading(def);
        self.declarations_in(def, self.model.decl(def).members());
    }

    /// All of a declaration but its members.
    fn heading(&mut self, def: Def) {
        let decl = self.model.decl(def);
        self.generics(def);
        self.enter(def);
        self.locals.is_open = false;
        let failures = self.failures;
        match &decl.kind {
            DeclKind::Variable(variable) => self.variable(def, variable),
            DeclKind::Parameter(parameter) => self.parameter(def, parameter),
            DeclKind::Function(function) => self.function(def, function),
            DeclKind::Property { ty, .. } | DeclKind::Alias { ty } => _ = self.ty(*ty),
            DeclKind::Aggregate { kind, bases, .. } => {
                self.aggregate(def, *kind, bases);
                self.enter(def);
                self.named_differential(def);
            }
            DeclKind::Extension { target, bases, .. } => self.extension(def, *target, bases),
            DeclKind::EnumCase { value } => self.enum_case(def, *value),
            DeclKind::AssociatedType { .. } | DeclKind::TypeParameter { .. } | DeclKind::ValueParameter { .. } => {
                self.generic_parameter(def);
            }
            DeclKind::Using { target } => _ = self.used_namespace(*target),
            DeclKind::Buffer { .. } | DeclKind::Namespace { .. } => {}
            DeclKind::Reference { .. } | DeclKind::AttributeSyntax { .. } | DeclKind::Other => return,
        }
        self.enter(def);
        if failures == self.failures {
            self.flaws(def);
        }
        self.attribute_arguments(&decl.modifiers.attributes);
        if !decl.is_broken {
            self.modifiers(def);
            self.redeclaration(def);
            self.visibility(def);
        }
    }

    fn flaws(&mut self, def: Def) {
        let model = self.model;
        let name = &model.decl(def).name;
        if !matches!(
            model.decl(def).kind,
            DeclKind::Variable(_) | DeclKind::Alias { .. } | DeclKind::EnumCase { value: Some(_) }
        ) {
            return;
        }
        _ = (model.type_of(def), model.value_of(def));
        match model.cause(def) {
            Some(Unresolvable::Circular) => {
                self.error(
                    rules::CIRCULAR_DEFINITION,
                    "E39999",
                    name.loc,
                    format!("`{}` is defined in terms of itself", name.text),
                );
            }
            Some(Unresolvable::TooDeep) => {
                let message = format!(
                    "`{}` is reached past the limit of {MAX_DEPENDENCY_DEPTH} declarations in a chain, or {MAX_DEPENDENCIES} in all: declare it earlier",
                    name.text
                );
                self.error(LIMIT_EXCEEDED, "E39997", name.loc, message);
            }
            None => {}
        }
    }
}
