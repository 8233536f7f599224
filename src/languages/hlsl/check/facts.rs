//! What checking tells to others: a summary for the rules that span functions, and facts for the editor.

use std::sync::Arc;

use super::{Checker, Operand};
use crate::languages::Role;
use crate::languages::c_family::{Loc, Name, Symbol};
use crate::languages::hlsl::builtins::Intrinsic;
use crate::languages::hlsl::syntax::ast::{DeclId, Expr, ExprKind};
use crate::languages::hlsl::types::{Item, Object, Type, Value};

/// It holds no place, so most edits to a body leave it as it was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub calls: Vec<Item>,
    pub uses: Vec<Use>,
    pub restricted: Vec<Restricted>,
    /// Something that it calls is not known, so it may use more.
    pub is_partial: bool,
}

/// What is judged only where an entry point reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Restricted {
    /// Some stage, model or target lacks it.
    Intrinsic(&'static Intrinsic),
    Discard,
    /// A barrier on the records of a node.
    NodeBarrier,
    /// A ray is traced with this struct as its payload.
    Payload(DeclId),
    /// A function is called that has no body in this unit.
    Undefined(DeclId),
    /// No code can be made for it, for this reason.
    Refused(&'static str),
}

/// Of a variable outside the function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub variable: DeclId,
    /// The fields that lead from it to what is used.
    pub path: Vec<Symbol>,
    /// The subscripts on the way, where it lies in a struct. `None` is one that is no constant.
    pub subscripts: Vec<Option<i64>>,
    pub has_counter: bool,
    /// It lies in a branch or a loop, which the optimiser may find to be dead.
    pub is_conditional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Decl(Item),
    /// With the object, for a method.
    Intrinsic(&'static Intrinsic, Option<Arc<Object>>),
    BuiltinType,
    /// A swizzle, or a built-in member or variable.
    BuiltinValue,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub name: Name,
    pub target: Target,
    pub ty: Type,
    pub value: Value,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    pub opener: Loc,
    pub overloads: Vec<Target>,
    pub chosen: Option<usize>,
    pub arguments: Vec<Loc>,
}

#[derive(Debug, Default)]
pub struct Facts {
    pub references: Vec<Reference>,
    pub calls: Vec<CallSite>,
    /// Each `.`, and the type of what stands before it.
    pub dots: Vec<(Loc, Type)>,
    /// Each local declaration, and the statement at whose end its scope ends.
    pub locals: Vec<(DeclId, Loc)>,
}

impl Checker<'_> {
    pub(super) fn facts(&mut self) -> Option<&mut Facts> {
        self.facts.as_mut().filter(|_| !self.is_muted)
    }

    pub(super) fn refer(&mut self, name: &Name, target: Target, operand: &Operand, role: Role) {
        if let Some(facts) = self.facts().filter(|_| !name.text.is_empty()) {
            facts.references.push(Reference {
                name: name.clone(),
                target,
                ty: operand.ty.clone(),
                value: operand.value,
                role,
            });
        }
    }

    pub(super) fn refer_to_type(&mut self, name: &Name, target: Target, ty: &Type, role: Role) {
        if self.facts.is_some() {
            self.refer(name, target, &Operand::new(ty.clone()), role);
        }
    }

    /// Marks the names that lead to what `target` writes.
    pub(super) fn note_write(&mut self, target: &Expr) {
        let Some(facts) = self.facts() else { return };
        let (name, base) = match &target.kind {
            ExprKind::Path(path) => (Some(path.last.name.clone()), None),
            ExprKind::Member { base, member, .. } => (Some(member.last.name.clone()), Some(base)),
            ExprKind::Index { base, .. } => (None, Some(base)),
            _ => return,
        };
        if let Some(reference) = name.and_then(|name| facts.references.iter_mut().rfind(|it| it.name == name)) {
            reference.role = Role::Write;
        }
        if let Some(base) = base {
            self.note_write(base);
        }
    }

    /// Whether what is checked now may run.
    pub(super) fn is_live(&self) -> bool {
        !self.is_muted && !self.is_dead
    }

    pub(super) fn note_use(&mut self, variable: DeclId) -> Option<usize> {
        self.is_live().then(|| {
            self.summary.uses.push(Use {
                variable,
                path: Vec::new(),
                subscripts: Vec::new(),
                has_counter: false,
                is_conditional: self.locals.depth() > 1,
            });
            self.summary.uses.len() - 1
        })
    }

    pub(super) fn note_restricted(&mut self, restricted: Restricted, loc: Loc) {
        if self.is_live() && !self.is_in_broken {
            if !self.summary.restricted.contains(&restricted) {
                self.summary.restricted.push(restricted.clone());
            }
            self.restricted.push((restricted, loc));
        }
    }

    /// With each call and use once, in the order in which they first occur.
    pub fn take_summary(&mut self) -> Summary {
        fn without_repeats<T: Clone + Eq + std::hash::Hash>(all: &mut Vec<T>) {
            let mut seen = rustc_hash::FxHashSet::default();
            all.retain(|one| seen.insert(one.clone()));
        }
        let mut summary = std::mem::take(&mut self.summary);
        without_repeats(&mut summary.calls);
        without_repeats(&mut summary.uses);
        summary
    }
}
