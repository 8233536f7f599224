//! The types and values in one declaration or body, for the editor. They are worked out on request, and not kept.

use rustc_hash::FxHashMap;

use super::body::body_checker;
use super::checker::Checker;
use crate::base::db::{Db, File, Piece};
use crate::languages::wgsl::consts::Value;
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::ast::{ExprId, NameId};
use crate::languages::wgsl::syntax::{body_of, declaration};
use crate::languages::wgsl::types::Type;

#[derive(Default)]
pub(crate) struct Facts {
    expressions: FxHashMap<ExprId, Type>,
    declared: FxHashMap<NameId, (Type, Option<Value>)>,
    overloads: FxHashMap<ExprId, usize>,
}

impl Facts {
    /// The type of a value or of the memory that it refers to, or the type that a type expression names.
    pub(crate) fn ty(&self, id: ExprId) -> Type {
        self.expressions.get(&id).cloned().unwrap_or_default()
    }

    /// The type of what is declared under this name, and its value if it is constant.
    pub(crate) fn declared(&self, name: NameId) -> (Type, Option<String>) {
        let show = |(ty, value): &(Type, Option<Value>)| (ty.clone(), value.as_ref().map(|value| value.display(ty)));
        self.declared.get(&name).map(show).unwrap_or_default()
    }

    /// The overload that a call of a built-in function means, or else the nearest.
    pub(crate) fn overload(&self, call: ExprId) -> Option<usize> {
        self.overloads.get(&call).copied()
    }
}

/// `piece` is a declaration or a function's body.
pub(crate) fn facts(db: &dyn Db, piece: Piece) -> Facts {
    let checker = match piece.parent(db).filter(|parent| parent.parent(db).is_some()) {
        Some(function) => body_checker(db, function, Some(Facts::default())),
        None => {
            let mut checker = Checker {
                facts: Some(Facts::default()),
                ..Checker::new(db, piece, &declaration(db, piece).tree, piece)
            };
            checker.declaration(declaration(db, piece));
            Some(checker)
        }
    };
    checker.and_then(|checker| checker.facts).unwrap_or_default()
}

/// How many of a file's expressions have an unknown type, and how many there are.
pub(crate) fn census(db: &dyn Db, file: File) -> (usize, usize) {
    let pieces = items(db, file).iter().flat_map(|item| [Some(item.piece), body_of(db, item.piece)]).flatten();
    pieces.map(|piece| facts(db, piece).expressions).fold((0, 0), |(unknown, all), found| {
        (unknown + found.values().filter(|ty| ty.is_unknown()).count(), all + found.len())
    })
}

impl Checker<'_> {
    pub(super) fn record_type(&mut self, id: ExprId, ty: &Type) {
        if let Some(facts) = &mut self.facts {
            facts.expressions.insert(id, ty.clone());
        }
    }

    pub(super) fn record_declared(&mut self, name: NameId, ty: &Type, value: Option<&Value>) {
        if let Some(facts) = &mut self.facts {
            facts.declared.insert(name, (ty.clone(), value.cloned()));
        }
    }

    pub(super) fn record_overload(&mut self, call: ExprId, index: impl FnOnce() -> Option<usize>) {
        if let Some(facts) = &mut self.facts {
            facts.overloads.extend(index().map(|index| (call, index)));
        }
    }
}
