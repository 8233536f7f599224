//! Names that are declared twice.

use crate::base::diagnostic::shared::DUPLICATE_NAME;
use crate::languages::slang::check::{Checker, Diagnostic};
use crate::languages::slang::syntax::ast::{Decl, DeclKind, FunctionKind};
use crate::languages::slang::types::{Def, Kind, Substitution, Ty};

impl Checker<'_> {
    pub(super) fn redeclaration(&mut self, def: Def) {
        let model = self.model;
        let name = &model.decl(def).name;
        for earlier in model.earlier_namesakes(def) {
            if let Some((code, message)) = self.conflict(earlier, def) {
                let error = Diagnostic::new(DUPLICATE_NAME, name.loc, format!("`{}` {message}", name.text));
                return self
                    .report(error.compiler_code(code).related(model.decl(earlier).name.loc, "the first declaration"));
            }
        }
    }

    fn conflict(&self, earlier: Def, later: Def) -> Option<(&'static str, &'static str)> {
        let model = self.model;
        let decls = [earlier, later].map(|def| model.decl(def));
        let any = |test: &dyn Fn(&Decl) -> bool| decls.into_iter().any(test);
        let is_linked = |decl: &Decl| decl.modifiers.has("extern") || decl.modifiers.has("export");
        if any(&|decl| decl.is_broken) {
            return None;
        }
        match decls.map(|decl| &decl.kind) {
            [DeclKind::Namespace { .. }, DeclKind::Namespace { .. }]
            | [DeclKind::Buffer { .. }, _]
            | [_, DeclKind::Buffer { .. }] => None,
            [DeclKind::Function(first), DeclKind::Function(second)] => {
                let is_for_target =
                    |decl: &Decl| decl.modifiers.keywords.iter().any(|keyword| keyword.text.starts_with("__"));
                if any(&is_for_target) || first.kind == FunctionKind::Subscript || !self.same_signature(earlier, later)
                {
                    None
                } else if !any(&|decl| decl.generics.is_some())
                    && !model.type_of(earlier).may_equal(&model.type_of(later))
                {
                    Some(("E30202", "is already declared with these parameters and another result"))
                } else {
                    (first.body.is_some() && second.body.is_some())
                        .then_some(("E30201", "is already defined with these parameters"))
                }
            }
            // A generic and a plain declaration of one name are told apart by their use.
            _ if any(&is_linked) || any(&|decl| decl.generics.is_some()) => None,
            _ => Some(("E30200", "is already declared here")),
        }
    }

    fn same_signature(&self, earlier: Def, later: Def) -> bool {
        let model = self.model;
        let [first, second] = [earlier, later].map(|def| model.decl(def));
        let ([a, b], mut renaming) = ([earlier, later].map(|def| model.signature(def)), Substitution::default());
        for (&old, &new) in first.generic_parameters().iter().zip(second.generic_parameters()) {
            let (old, new) = (earlier.sibling(old), later.sibling(new));
            if std::mem::discriminant(&model.decl(old).kind) != std::mem::discriminant(&model.decl(new).kind)
                || model.type_of(old) != model.type_of(new)
                    && matches!(model.decl(old).kind, DeclKind::ValueParameter { .. })
            {
                return false;
            }
            renaming.bind(&Ty::new(Kind::Param(old)), &Ty::new(Kind::Param(new)));
        }
        // A matrix's order and a pointer's layout tell overloads apart, and are not part of our types.
        let is_exact = |ty: &Ty| !ty.is_vague() && !matches!(ty.kind(), Kind::Pointer(..) | Kind::Matrix(..));
        let same = |old: &Ty, new: &Ty| is_exact(new) && model.substitute(old, &renaming) == *new;
        let (old_bounds, new_bounds) = (model.bounds(earlier), model.bounds(later));
        let has_clauses = |decl: &Decl| decl.generics.as_ref().is_some_and(|generics| !generics.constraints.is_empty());
        first.generic_parameters().len() == second.generic_parameters().len()
            && !second.generic_parameters().iter().any(|&id| model.is_pack(later.sibling(id)))
            && !(a.is_variadic || b.is_variadic || has_clauses(first) || has_clauses(second))
            && first.modifiers.has("static") == second.modifiers.has("static")
            && old_bounds.len() == new_bounds.len()
            && old_bounds
                .iter()
                .zip(new_bounds.iter())
                .all(|(old, new)| same(&old.subject, &new.subject) && same(&old.bound, &new.bound))
            && a.parameters.len() == b.parameters.len()
            && a.parameters.iter().zip(&b.parameters).all(|(old, new)| {
                let keywords = |def| {
                    model
                        .decl(def)
                        .modifiers
                        .keywords
                        .iter()
                        .map(|keyword| &keyword.text)
                        .filter(|text| *text != "in" && *text != "const")
                };
                same(&old.ty, &new.ty) && keywords(old.def).eq(keywords(new.def))
            })
    }
}
