//! The call that the cursor stands in.

use super::cursor::Cursor;
use super::source;
use super::unit::{Referent, Unit, fields};
use crate::base::db::{Db, File, Piece};
use crate::base::text::TextSize;
use crate::languages::wgsl::builtins::Function;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprId, ExprKind, Id};
use crate::languages::wgsl::syntax::{Kind, declaration};
use crate::languages::wgsl::types::{Generator, Predeclared, Type};
use crate::languages::{Call, Signature};

pub(crate) fn signatures(db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
    let cursor = Cursor::at(db, file, offset)?;
    let unit = &cursor.unit;
    let parentheses =
        cursor.openers(|_| false).into_iter().filter(|it| cursor.tokens[it.index].kind == Kind::OpenParen);
    let (callee, active_parameter) = parentheses.into_iter().find_map(|opener| {
        let end = cursor.before(opener.index)?.range.end();
        let callee = unit.tree.exprs.iter().find_map(|expression| match expression.kind {
            ExprKind::Call { callee, .. } if unit.tree[callee].range.end() == end => Some(callee),
            _ => None,
        });
        Some((callee?, opener.commas))
    })?;
    let ExprKind::Path(path) = &unit.tree[callee].kind else { return None };
    let of_referent = |referent| match referent {
        Referent::Item(piece) => of_item(db, piece).into_iter().collect(),
        Referent::Function(function) => of_builtin(function),
        Referent::Predeclared(ty) => of_constructor(ty, source::code(db, unit.piece, unit.tree[callee].range)),
        _ => Vec::new(),
    };
    let overloads: Vec<_> = unit.referents(path).into_iter().flat_map(of_referent).collect();
    let is_long_enough = |index: &usize| overloads.get(*index).is_some_and(|it| it.parameters.len() > active_parameter);
    let active_overload =
        unit.overload_of(callee).into_iter().chain(0..overloads.len()).find(is_long_enough).unwrap_or(0);
    (!overloads.is_empty()).then_some(Call { overloads, active_overload, active_parameter })
}

impl Unit<'_> {
    /// Which of a built-in function's overloads the call of `callee` takes.
    pub(super) fn overload_of(&self, callee: ExprId) -> Option<usize> {
        let is_call = |kind: &ExprKind| matches!(kind, ExprKind::Call { callee: it, .. } if *it == callee);
        self.facts().overload(Id::new(self.tree.exprs.iter().position(|expression| is_call(&expression.kind))?))
    }
}

fn of_item(db: &dyn Db, piece: Piece) -> Option<Signature> {
    let declaration = declaration(db, piece);
    let name = match declaration.kind {
        DeclarationKind::Function(_) => format!("fn {}", declaration.name()?.text),
        DeclarationKind::Struct { .. } => declaration.name()?.text.to_string(),
        _ => return None,
    };
    Some(Signature {
        name,
        parameters: fields(declaration).iter().map(|field| source::field(db, piece, field)).collect(),
        suffix: source::result(db, piece),
        docs: source::comment(db, piece.whole(db)),
    })
}

fn of_builtin(function: &Function) -> Vec<Signature> {
    let signatures = function.overloads().iter().map(|overload| Signature {
        name: format!("fn {}", function.name),
        parameters: overload.parameters.iter().map(ToString::to_string).collect(),
        suffix: overload.result_text().map_or_else(String::new, |result| format!(" -> {result}")),
        docs: Some(format!("{}\n\n{}", function.description, overload.legend()).trim_end().into()),
    });
    signatures.collect()
}

/// The fullest way to make a vector or a matrix.
fn of_constructor(ty: &Predeclared, name: String) -> Vec<Signature> {
    let components = |width: u8, scalar: &str| {
        let parameters = ["x", "y", "z", "w"].iter().take(width.into()).map(|name| format!("{name}: {scalar}"));
        (parameters.collect(), "A vector can give several components, and one scalar all of them.")
    };
    let by_column = |columns: u8, rows: u8, scalar: &str| {
        let parameters = (0..columns).map(|index| format!("column{index}: vec{rows}<{scalar}>"));
        (parameters.collect(), "Or give every scalar, column by column.")
    };
    let (parameters, docs) = match *ty {
        Predeclared::Type(Type::Vector(width, scalar)) => components(width, scalar.name()),
        Predeclared::Generator(Generator::Vector(width)) => components(width, "T"),
        Predeclared::Type(Type::Matrix { columns, rows, scalar }) => by_column(columns, rows, scalar.name()),
        Predeclared::Generator(Generator::Matrix { columns, rows }) => by_column(columns, rows, "T"),
        _ => return Vec::new(),
    };
    vec![Signature { name, parameters, suffix: String::new(), docs: Some(docs.into()) }]
}
