//! What the editor wants to know of the names in checked code.

use std::sync::Arc;

use super::{Checker, Entity};
use crate::languages::c_family::{Loc, Name};
use crate::languages::glsl::builtins::{BuiltInFunction, Overload};
use crate::languages::glsl::types::{Function, Struct, Type, Variable};
use crate::languages::{Role, SymbolKind};

#[derive(Clone)]
pub(crate) enum Referent {
    /// A built-in one's name has no place.
    Variable(Arc<Variable>, SymbolKind),
    Member(Arc<Struct>, usize),
    Struct(Arc<Struct>),
    /// A buffer reference, or a built-in type.
    Type(Type),
    Function(Arc<Function>),
    BuiltInFunction(&'static BuiltInFunction, Option<&'static Overload>),
    Swizzle(Type),
    LayoutItem,
}

#[derive(Clone)]
pub(crate) struct Mention {
    pub name: Name,
    pub referent: Referent,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub name: Name,
    pub entity: Entity,
    /// The statement whose end is the end of its scope. It has no place for the whole function.
    pub scope: Loc,
}

#[derive(Default)]
pub(crate) struct Facts {
    pub mentions: Vec<Mention>,
    pub locals: Vec<Local>,
    /// Each argument of a function of the unit, with its parameter's name.
    pub arguments: Vec<(Loc, Name)>,
}

impl std::fmt::Debug for Facts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Facts({} mentions)", self.mentions.len())
    }
}

impl Checker<'_> {
    /// Gives the mention's position, if facts are kept.
    pub(super) fn mention(&mut self, name: &Name, role: Role, referent: impl FnOnce() -> Referent) -> Option<usize> {
        let mentions = &mut self.report.facts.as_mut()?.mentions;
        mentions.push(Mention { name: name.clone(), referent: referent(), role });
        Some(mentions.len() - 1)
    }
}
