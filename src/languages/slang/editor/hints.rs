//! Inlay hints for inferred types, the names of parameters, and the values of constants.

use super::*;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{ExprKind, Variable};
use crate::languages::{Hint, HintKind};

impl View<'_> {
    pub(in crate::languages::slang) fn hints(&self, within: TextRange) -> Vec<Hint> {
        let (code, mut hints) = (self.declarations(), Vec::new());
        hints.extend(
            self.contents(within, |contents| &contents.decls)
                .into_iter()
                .filter_map(|id| self.declaration_hint(code, id)),
        );
        self.contents(within, |contents| &contents.exprs)
            .into_iter()
            .for_each(|expr| self.parameter_hints(code, expr, &mut hints));
        for checked in self.bodies_in(within) {
            let code = checked.code();
            hints.extend(code.ast.all_decls().filter_map(|(id, _)| self.declaration_hint(code, id)));
            (0..code.ast.exprs.len() as u32).for_each(|expr| self.parameter_hints(code, ExprId(expr), &mut hints));
        }
        // A macro's argument is parsed once for each time that it is expanded.
        let mut seen = rustc_hash::FxHashSet::default();
        hints.retain(|hint| seen.insert((hint.span, hint.label.clone())));
        hints
    }

    fn declaration_hint(&self, code: Code<'_>, id: DeclId) -> Option<Hint> {
        let decl = &code.ast[id];
        let known = || match code.body {
            Some(_) => code.facts().locals.get(&id).cloned(),
            None => Some((self.model.type_of(self.def(id)), self.model.value_of(self.def(id)))),
        };
        let value_at = |loc| match known()? {
            (ty, Constant::Int(value)) if ty.as_scalar().is_none_or(|scalar| scalar.is_integer()) => {
                hint(loc, HintKind::Constant, format!("= {value}"))
            }
            _ => None,
        };
        match decl.kind {
            DeclKind::Variable(Variable { ty: None, .. }) => {
                let (ty, _) = known().filter(|(ty, _)| !ty.is_silent())?;
                hint(decl.name.loc, HintKind::Type, format!(": {}", self.model.display(&ty)))
            }
            DeclKind::EnumCase { value: None } => value_at(decl.name.loc),
            DeclKind::EnumCase { value: Some(value) } | DeclKind::Variable(Variable { value: Some(value), .. }) => {
                let is_computed =
                    matches!(code.ast[value].kind, ExprKind::Binary { .. } | ExprKind::Paren(_) | ExprKind::Name(_));
                value_at(Some(code.ast[value].loc).filter(|_| is_computed)?)
            }
            _ => None,
        }
    }

    /// Not for a name that tells nothing: one letter long, or the same as its argument's.
    fn parameter_hints(&self, code: Code<'_>, expr: ExprId, hints: &mut Vec<Hint>) {
        let ExprKind::Call { arguments, .. } = &code.ast[expr].kind else { return };
        let Some(call) = code.facts().calls.get(&expr).filter(|_| code.ast[expr].loc.in_macro.is_none()) else {
            return;
        };
        let Some(&(function, _)) = call.chosen.and_then(|chosen| call.overloads.get(chosen)) else { return };
        if function.is_library() && arguments.len() == 1 {
            return;
        }
        for (&argument, parameter) in arguments.iter().zip(&self.model.signature(function).parameters) {
            let name = self.model.name(parameter.def);
            let says_it = match code.ast[argument].kind {
                ExprKind::Name(ref own) => own.eq_ignore_ascii_case(name),
                ExprKind::Member { name: ref own, .. } => own.text.eq_ignore_ascii_case(name),
                _ => false,
            };
            if name.len() > 1 && !says_it {
                hints.extend(hint(code.ast[argument].loc, HintKind::Parameter, format!("{name}:")));
            }
        }
    }
}

fn hint(loc: Loc, kind: HintKind, label: String) -> Option<Hint> {
    Some(Hint { span: loc.span.filter(|_| loc.in_macro.is_none())?, kind, label })
}
