//! What the model needs of a checker of expressions.
//!
//! A type such as `float[N * 2]` is an expression, and an expression's names are looked up in the model. The language
//! is circular there; this trait keeps the code from being so.

use super::{Model, Scope};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{ExprId, Variable};
use crate::languages::slang::types::{Def, Ty};

/// Each method reads a part of the declaration that `scope` is in, and reports nothing.
pub(crate) trait Evaluator: Sync {
    fn ty(&self, model: &Model, scope: Scope, expr: ExprId) -> Ty;

    /// A type or an integer.
    fn generic_argument(&self, model: &Model, scope: Scope, expr: ExprId) -> Ty;

    fn constant(&self, model: &Model, scope: Scope, expr: ExprId) -> Constant;

    /// As it is written, or as the value shows it.
    fn variable_type(&self, model: &Model, scope: Scope, variable: &Variable) -> Ty;

    /// The declaration that a type expression names, before any alias is followed.
    fn declaration_named(&self, model: &Model, scope: Scope, expr: ExprId) -> Option<Def>;
}
