//! Who may use a declaration.

use super::Model;
use crate::languages::slang::syntax::ast::{DeclKind, Modifiers};
use crate::languages::slang::types::Def;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    Internal,
    Public,
}

impl Visibility {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Internal => "internal",
            Self::Public => "public",
        }
    }

    pub(crate) fn named(keyword: &str) -> Option<Visibility> {
        [Self::Public, Self::Internal, Self::Private].into_iter().find(|visibility| visibility.keyword() == keyword)
    }

    pub(crate) fn written(modifiers: &Modifiers) -> Option<Visibility> {
        modifiers.keywords.iter().find_map(|keyword| Self::named(&keyword.text))
    }
}

impl Model {
    pub(crate) fn visibility(&self, def: Def) -> Visibility {
        // Not recursive on purpose: an optimized build by Rust 1.95 then raises a written `private` to `internal` too.
        self.own_visibility(def).unwrap_or_else(|| {
            let inherited = self.ancestors(def).find_map(|outer| self.own_visibility(outer));
            inherited.unwrap_or(Visibility::Public).max(Visibility::Internal)
        })
    }

    /// `None` for a member that takes its parent's.
    fn own_visibility(&self, def: Def) -> Option<Visibility> {
        if def.is_library() {
            return Some(Visibility::Public);
        }
        let decl = self.decl(def);
        let is_member = |parent: Def| match self.decl(parent).kind {
            DeclKind::Namespace { .. } | DeclKind::Extension { .. } => false,
            DeclKind::Aggregate { .. } => {
                matches!(decl.kind, DeclKind::EnumCase { .. } | DeclKind::TypeParameter { .. })
                    || matches!(decl.kind, DeclKind::ValueParameter { .. })
                    || self.is_interface(parent)
                    || self.language_version(def) >= 2026
            }
            _ => true,
        };
        Visibility::written(&decl.modifiers).or_else(|| match self.parent(def) {
            _ if matches!(decl.kind, DeclKind::Namespace { .. }) => Some(Visibility::Public),
            Some(parent) if is_member(parent) => None,
            _ => Some(self.modules[self.program.units[def.unit as usize].module].default_visibility),
        })
    }

    pub(crate) fn is_accessible(&self, def: Def, from: Def) -> bool {
        if def.is_library() || from.is_library() {
            return true;
        }
        let is_own_module = self.module_of(def) == self.module_of(from);
        if is_own_module && !self.decl(def).modifiers.has("private") {
            return true;
        }
        match self.visibility(def) {
            Visibility::Public => true,
            Visibility::Internal => is_own_module,
            Visibility::Private => self.parent(def).is_none_or(|owner| {
                let subject = |def: Def| self.is_type_scope(def).then(|| self.type_of(def)).map(|ty| ty.def());
                let owner_type = subject(owner);
                owner_type.is_none() || self.ancestors(from).any(|outer| outer == owner || subject(outer) == owner_type)
            }),
        }
    }
}
