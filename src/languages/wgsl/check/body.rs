//! The queries on a function's body.

use std::sync::Arc;

use rowan::TextRange;

use super::checker::Checker;
use super::directives::Filter;
use super::effects::{BuiltinCall, Role, Root, Site, Summary};
use super::expressions::Operand;
use super::facts::Facts;
use super::locals::LocalOrigin;
use super::meaning::signature;
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::languages::wgsl::syntax::ast::{DeclarationKind, NameId};
use crate::languages::wgsl::syntax::{body, body_of, declaration, lowered_body};
use crate::languages::wgsl::types::Type;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// By expression.
    pub roles: Box<[Role]>,
    pub builtins: Box<[BuiltinCall]>,
    /// The number of each local, sorted by its name in its declaration.
    pub numbers: Box<[(NameId, u32)]>,
    pub is_broken: bool,
    /// It has no syntax error, and no directive whose partner lies outside.
    pub is_well_formed: bool,
    pub summary: Arc<Summary>,
    sites: Box<[TextRange]>,
}

#[salsa::tracked]
pub(super) fn checked(db: &dyn Db, function: Piece) -> Checked {
    let lowered = body_of(db, function).map(|piece| lowered_body(db, piece));
    let is_well_formed = lowered.is_none_or(|it| it.errors.is_empty() && it.unmatched.is_empty());
    let Some(Checker { diagnostics, mut effects, .. }) = body_checker(db, function, None) else {
        return Checked { is_well_formed, ..Checked::default() };
    };
    let is_broken = lowered.is_some_and(|it| it.ast.is_broken);
    effects.numbers.sort_by_key(|(name, _)| name.index());
    let (roles, builtins, numbers) = (effects.roles.into(), effects.builtins.into(), effects.numbers.into());
    Checked {
        diagnostics,
        roles,
        builtins,
        numbers,
        is_broken,
        is_well_formed,
        summary: effects.summary.into(),
        sites: effects.sites.into(),
    }
}

/// Most edits leave it equal, and so go no further.
#[salsa::tracked(returns(deref))]
pub(super) fn summary(db: &dyn Db, function: Piece) -> Arc<Summary> {
    checked(db, function).summary.clone()
}

pub(super) fn site_span(db: &dyn Db, function: Piece, site: Site) -> Option<Span> {
    Some(Span::new(body_of(db, function)?, *checked(db, function).sites.get(site.0 as usize)?))
}

/// Checks a function's body, if it has one.
pub(super) fn body_checker(db: &dyn Db, function: Piece, facts: Option<Facts>) -> Option<Checker<'_>> {
    let (piece, signature, header) = (body_of(db, function)?, signature(db, function)?, declaration(db, function));
    let DeclarationKind::Function(syntax) = &header.kind else { return None };
    let source = body(db, piece);
    let mut checker = Checker { facts, ..Checker::new(db, piece, &source.tree, function) };
    for attributes in [header.attributes, syntax.body_attributes] {
        checker.filters.extend(Filter::among(&header.tree, &header.tree[attributes]));
    }
    checker.locals.reserve(signature.parameters.len() + source.tree.stmts.len());
    checker.locals.may_have_lost_some = signature.is_broken;
    for (parameter, index) in signature.parameters.iter().zip(0..) {
        let root = matches!(parameter.ty, Type::Pointer(_)).then_some(Root::Parameter(index));
        let operand = Operand { root, ..Operand::runtime(parameter.ty.clone()) };
        checker.declare(&parameter.name, operand, LocalOrigin::Parameter, parameter.condition.clone());
    }
    checker.function_body(source, signature, function);
    Some(checker)
}
