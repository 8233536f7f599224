//! Functions with very many overloads, filed by their first parameter, so that a call need not try them all.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::Holder;
use super::memo::Query;
use super::{Model, Namespace};
use crate::languages::slang::syntax::ast::AggregateKind;
use crate::languages::slang::types::{Def, Ty};

/// More declarations of one name than this, in one namespace, are a crowd.
pub(super) const CROWD: usize = 32;

#[derive(Default)]
pub(super) struct Crowd {
    /// By the struct that they take first.
    by_struct: FxHashMap<Def, Vec<Def>>,
    others: Vec<Def>,
}

impl Model {
    /// Whether the name may be that of a crowd.
    pub(crate) fn is_crowded(&self, name: &str) -> bool {
        !self.index.crowded.is_empty() && self.index.crowded.contains(name)
    }

    /// The declaration of a struct of the program's own.
    pub(crate) fn own_struct(&self, ty: &Ty) -> Option<Def> {
        ty.def().filter(|def| !def.is_library() && self.aggregate_kind(ty) == Some(AggregateKind::Struct))
    }

    /// Those of a crowd that do not take another struct first. `None` if the name has no crowd there.
    pub(super) fn crowd_taking(&self, namespace: &Namespace, name: &str, first: Def) -> Option<Vec<Def>> {
        let all = Some(self.index.get(Holder::Namespace(namespace.clone()), name)).filter(|all| all.len() > CROWD)?;
        let file = || {
            let mut crowd = Crowd::default();
            for &def in all {
                let parameter = self.decl(def).parameters().first().map(|&id| def.sibling(id));
                match parameter.and_then(|parameter| self.own_struct(&self.type_of(parameter))) {
                    Some(taken) => crowd.by_struct.entry(taken).or_default().push(def),
                    None => crowd.others.push(def),
                }
            }
            Arc::new(crowd)
        };
        let crowd = self.crowds.get(all[0], Query::Crowd(all[0]), file).ok()?;
        let mut kept: Vec<_> =
            crowd.by_struct.get(&first).into_iter().flatten().chain(&crowd.others).copied().collect();
        kept.sort_unstable();
        Some(kept)
    }
}
