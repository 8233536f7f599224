//! A declaration is no more visible than its type's, or than the type that holds it.

use crate::languages::slang::check::{Checker, rules};
use crate::languages::slang::resolve::Visibility;
use crate::languages::slang::syntax::ast::DeclKind;
use crate::languages::slang::types::{Def, Ty};

/// How many parts of one type are looked at, since aliases can double them at each step.
const MAX_PARTS: usize = 256;

impl Checker<'_> {
    pub(super) fn visibility(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        let Some(written) = Visibility::written(&decl.modifiers) else { return };
        let (name, keyword) = (&decl.name, written.keyword());
        let holder = model.parent(def).filter(|&parent| !matches!(model.decl(parent).kind, DeclKind::Namespace { .. }));
        if written == Visibility::Private {
            if holder.is_none_or(|holder| model.is_interface(holder)) {
                self.error(rules::INVALID_VISIBILITY, "E30603", name.loc, "only a member of a struct can be `private`");
            }
            return;
        }
        if let Some(holder) = holder.filter(|&holder| matches!(model.decl(holder).kind, DeclKind::Aggregate { .. }))
            && model.visibility(holder) < written
            && !matches!(decl.kind, DeclKind::Aggregate { .. })
        {
            let (outer, limit) = (model.name(holder), model.visibility(holder).keyword());
            self.error(
                rules::INVALID_VISIBILITY,
                "E30601",
                name.loc,
                format!("`{}` cannot be {keyword}, since `{outer}` is {limit}", name.text),
            );
            return;
        }
        let mut used = match decl.kind {
            DeclKind::Function(_) => {
                model.signature(def).parameters.iter().map(|parameter| parameter.ty.clone()).collect()
            }
            DeclKind::Variable(_) | DeclKind::Property { .. } | DeclKind::Alias { .. } | DeclKind::Extension { .. } => {
                Vec::new()
            }
            _ => return,
        };
        used.push(model.type_of(def));
        if let Some(hidden) = self.less_visible(used, written) {
            let (inner, limit) = (model.name(hidden), model.visibility(hidden).keyword());
            self.error(
                rules::INVALID_VISIBILITY,
                "E30604",
                name.loc,
                format!("this is {keyword}, but uses `{inner}`, which is {limit}"),
            );
        }
    }

    fn less_visible(&self, mut pending: Vec<Ty>, than: Visibility) -> Option<Def> {
        for _ in 0..MAX_PARTS {
            let ty = pending.pop()?;
            match ty.def() {
                Some(def) if self.model.visibility(def) < than => return Some(def),
                _ => pending.extend(ty.kind().parts().into_iter().cloned()),
            }
        }
        None
    }
}
