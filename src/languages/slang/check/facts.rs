//! What the checker found out, for the editor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::operand::Operand;
use crate::languages::c_family::Symbol;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::Namespace;
use crate::languages::slang::syntax::ast::{Ast, DeclId, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Substitution, Ty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Def(Def),
    /// A declaration in the same tree as the expression.
    Local(DeclId),
    Builtin(Symbol),
    Swizzle,
    Namespace(Namespace),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CallFacts {
    pub overloads: Vec<(Def, Substitution)>,
    /// How many more there are, which were not tried.
    pub left_out: usize,
    pub chosen: Option<usize>,
    /// No other overload may be the one that the compiler takes.
    pub is_sure: bool,
}

/// The lists are indexed by [`ExprId`].
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    pub types: Vec<Option<Ty>>,
    pub constants: Vec<Constant>,
    /// Of names and members. A callee's is the overload that was chosen.
    pub targets: Vec<Option<Target>>,
    /// Whether the expression names its type, and is not a value of it.
    pub is_type: Vec<bool>,
    pub locals: FxHashMap<DeclId, (Ty, Constant)>,
    pub calls: FxHashMap<ExprId, CallFacts>,
    /// Assigned, or passed as `out` or `inout`.
    pub written: FxHashSet<ExprId>,
}

impl Facts {
    pub(super) fn new(ast: &Ast) -> Facts {
        let count = ast.exprs.len();
        Facts {
            constants: vec![Constant::unsure(); count],
            types: vec![None; count],
            targets: vec![None; count],
            is_type: vec![false; count],
            ..Facts::default()
        }
    }
}

impl Checker<'_> {
    pub(super) fn note_operand(&mut self, expr: ExprId, operand: &Operand) {
        let ty = match operand {
            Operand::Value(value) => Some(value.ty.clone()),
            Operand::Type(ty) => Some(ty.clone()),
            _ => None,
        };
        if let Some(is_judged) = self.judged.get_mut(expr.0 as usize) {
            *is_judged = !ty.as_ref().is_some_and(Ty::is_unknown);
        }
        if let Some(facts) = &mut self.facts {
            facts.types[expr.0 as usize] = ty;
            if let Operand::Value(value) = operand {
                facts.constants[expr.0 as usize] = value.constant.clone();
            }
            facts.is_type[expr.0 as usize] = matches!(operand, Operand::Type(_) | Operand::Generic(_));
        }
    }

    /// `expr` is a name or a member, perhaps with generic arguments.
    pub(super) fn note_target(&mut self, mut expr: ExprId, target: Target) {
        while let ExprKind::Generic { base: inner, .. } | ExprKind::Paren(inner) = self.ast[expr].kind {
            expr = inner;
        }
        self.last_target = Some(target.clone());
        if let Some(facts) = &mut self.facts {
            facts.targets[expr.0 as usize] = Some(target);
        }
    }

    pub(super) fn note_written(&mut self, expr: ExprId) {
        if let Some(facts) = &mut self.facts {
            facts.written.insert(expr);
        }
    }
}
