//! The checker, run quietly for the model.

use super::Checker;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Evaluator, Model, Scope};
use crate::languages::slang::syntax::ast::{ExprId, Variable};
use crate::languages::slang::types::{Def, Ty};

pub(crate) struct Quiet;

impl Evaluator for Quiet {
    fn ty(&self, model: &Model, scope: Scope, expr: ExprId) -> Ty {
        Checker::quiet(model, scope).ty(expr)
    }

    fn generic_argument(&self, model: &Model, scope: Scope, expr: ExprId) -> Ty {
        Checker::quiet(model, scope).generic_argument(expr)
    }

    fn constant(&self, model: &Model, scope: Scope, expr: ExprId) -> Constant {
        Checker::quiet(model, scope).value(expr).constant
    }

    fn variable_type(&self, model: &Model, scope: Scope, variable: &Variable) -> Ty {
        Checker::quiet(model, scope).variable_type(variable)
    }

    fn declaration_named(&self, model: &Model, scope: Scope, expr: ExprId) -> Option<Def> {
        Checker::quiet(model, scope).declaration_named(expr)
    }
}
