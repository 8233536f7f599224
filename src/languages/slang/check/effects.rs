//! What a body does that matters only where it is used: the summary that the rules of [`super::reach`] read.

use rustc_hash::FxHashSet;

use super::operand::Value;
use super::{Checker, Diagnostic};
use crate::languages::c_family::Loc;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{ExprId, FunctionKind};
use crate::languages::slang::types::{Def, Substitution, Ty};

/// It holds no place, so most edits of a body leave its effects as they were.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Effect {
    pub(super) action: Action,
    pub(super) presence: Presence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    /// Of a function of the program, or of one in the library that needs a capability.
    Call(Def, Substitution),
    Discard,
    /// A `static_assert`, with its condition as a generic argument.
    Assert(Ty),
    /// An index into [`Effects::faults`].
    Fault(usize),
}

/// How sure it is that some code is still there when the compiler generates its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Presence {
    #[default]
    Certain,
    /// A constant condition may remove it. It still needs its capabilities.
    MayBeDead,
    /// It is for some targets only, or in a lambda.
    Optional,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub list: Vec<Effect>,
    /// Where each first happens.
    pub(super) places: Vec<Loc>,
    /// Errors that the compiler finds only when it generates the function's code.
    pub(super) faults: Vec<Diagnostic>,
}

impl Effects {
    pub(crate) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub(crate) fn callees(&self) -> impl Iterator<Item = Def> {
        self.list
            .iter()
            .filter_map(|effect| if let Action::Call(callee, _) = effect.action { Some(callee) } else { None })
    }

    /// With each declaration replaced, if `follow` has them all.
    pub(crate) fn renumbered(&self, follow: &impl Fn(Def) -> Option<Def>) -> Option<Effects> {
        let renumber = |effect: &Effect| {
            let action = match &effect.action {
                Action::Call(callee, arguments) => Action::Call(follow(*callee)?, arguments.renumbered(follow)?),
                Action::Assert(condition) => Action::Assert(condition.renumbered(follow)?),
                Action::Discard | Action::Fault(_) => effect.action.clone(),
            };
            Some(Effect { action, presence: effect.presence })
        };
        let list = self.list.iter().map(renumber).collect::<Option<_>>()?;
        Some(Effects { list, places: self.places.clone(), faults: self.faults.clone() })
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    pub effects: Effects,
    /// Of the code being checked.
    pub presence: Presence,
    /// Some condition so far may be a constant.
    pub has_constant_condition: bool,
    seen: FxHashSet<Effect>,
}

impl Recorder {
    fn add(&mut self, effect: Effect, loc: Loc) {
        if self.seen.insert(effect.clone()) {
            self.effects.list.push(effect);
            self.effects.places.push(loc);
        }
    }

    pub(super) fn add_fault(&mut self, fault: Diagnostic) {
        let action = Action::Fault(self.effects.faults.len());
        self.add(Effect { action, presence: Presence::Certain }, fault.place);
        self.effects.faults.push(fault);
    }
}

impl Checker<'_> {
    fn is_recording(&self) -> bool {
        self.is_reporting && self.frame.is_running
    }

    pub(super) fn record(&mut self, action: Action, loc: Loc) {
        if self.is_recording() {
            self.recorder.add(Effect { action, presence: self.recorder.presence }, loc);
        }
    }

    pub(super) fn record_call(&mut self, expr: ExprId, function: Def, substitution: &Substitution, loc: Loc) {
        if !function.is_library() {
            let callee = self.accessor_used(expr, function).unwrap_or(function);
            self.record(Action::Call(callee, substitution.clone()), loc);
        } else if self.model.is_marked(function, "require") {
            self.record(Action::Call(function, Substitution::default()), loc);
        }
    }

    /// The accessor of a property or a subscript that `expr` runs. Beside a `ref`, we cannot tell.
    fn accessor_used(&self, expr: ExprId, owner: Def) -> Option<Def> {
        let accessors = self.model.decl(owner).members();
        let of_kind = |kind| {
            let mut all = accessors.iter().map(|&id| owner.sibling(id));
            all.find(|&accessor| self.model.function(accessor).is_some_and(|function| function.kind == kind))
        };
        match accessors {
            &[only] => Some(owner.sibling(only)),
            _ if of_kind(FunctionKind::RefAccessor).is_some() => None,
            _ if self.frame.assigned == Some(expr) => of_kind(FunctionKind::Setter),
            _ => of_kind(FunctionKind::Getter),
        }
    }

    /// Whether the code being checked is certainly generated whenever its function is.
    pub(super) fn is_live(&self) -> bool {
        self.is_recording() && self.recorder.presence == Presence::Certain
    }

    /// Keeps an error for when an entry point reaches this code.
    pub(super) fn defer(&mut self, fault: Diagnostic) {
        if self.is_live() {
            self.recorder.add_fault(fault);
        }
    }

    pub(super) fn with_presence<R>(&mut self, presence: Presence, check: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.recorder.presence;
        self.recorder.presence = outer.max(presence);
        let result = check(self);
        if presence > outer {
            self.recorder.presence = outer;
        }
        result
    }

    /// The presence of the code that depends on a condition.
    pub(super) fn presence_under(&mut self, condition: &Value) -> Presence {
        if condition.constant == Constant::Runtime && !self.names_literal(condition.expr) {
            return Presence::Certain;
        }
        self.recorder.has_constant_condition = true;
        Presence::MayBeDead
    }
}
