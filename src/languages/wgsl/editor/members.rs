//! The structs that an expression before a `.` may be.

use super::unit::{Referent, Unit, field_named, fields};
use crate::base::db::Piece;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprId, ExprKind, Variable};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::wgsl::types::Type;

/// How many declarations and operands one guess may look at.
const GUESS_STEPS: u32 = 48;

impl<'db> Unit<'db> {
    /// The type whose members `base.` reaches.
    pub(super) fn accessed_type(&self, base: ExprId) -> Type {
        match self.facts().ty(base) {
            Type::Pointer(pointer) => pointer.store.clone(),
            other => other,
        }
    }

    /// Several where the struct depends on flags.
    pub(super) fn structs_of(&self, base: ExprId) -> Vec<Piece> {
        let guess = || {
            let mut guess = Guess { structs: Vec::new(), steps: GUESS_STEPS };
            guess.expression(self, base);
            guess.structs
        };
        match self.accessed_type(base) {
            Type::Struct(it) if it.has_variants() => {
                Some(guess()).filter(|all| !all.is_empty()).unwrap_or(it.piece().into_iter().collect())
            }
            Type::Struct(it) => it.piece().into_iter().collect(),
            Type::Unknown => guess(),
            _ => Vec::new(),
        }
    }

    pub(super) fn member(&self, base: ExprId, name: &str) -> Vec<Referent<'db>> {
        let field = |owner| Some(Referent::Field(owner, field_named(declaration(self.db, owner), name)?));
        match self.accessed_type(base) {
            Type::Vector(..) => vec![Referent::Component],
            Type::Struct(it) if it.piece().is_none() => vec![Referent::Component],
            _ => self.structs_of(base).into_iter().filter_map(field).collect(),
        }
    }
}

/// Follows the types that are written down, where the checker has no one answer: in code that is switched off, or
/// with a struct that differs between variants. An array or a pointer counts as what it holds.
struct Guess {
    structs: Vec<Piece>,
    steps: u32,
}

impl Guess {
    /// `id` is a value or a type.
    fn expression(&mut self, unit: &Unit<'_>, id: ExprId) {
        let Some(steps) = self.steps.checked_sub(1) else { return };
        self.steps = steps;
        match &unit.tree[id].kind {
            ExprKind::Path(path) => {
                unit.referents(path).into_iter().for_each(|referent| self.referent(unit, referent));
                unit.tree[path.template].iter().for_each(|&argument| self.expression(unit, argument));
            }
            &ExprKind::Member { base, name } => {
                let outer = std::mem::take(&mut self.structs);
                self.expression(unit, base);
                for owner in std::mem::replace(&mut self.structs, outer) {
                    let index = field_named(declaration(unit.db, owner), unit.tree.name(name).text);
                    index.into_iter().for_each(|index| self.referent(unit, Referent::Field(owner, index)));
                }
            }
            &(ExprKind::Call { callee: inner, .. }
            | ExprKind::Parenthesized(inner)
            | ExprKind::Unary { operand: inner, .. }
            | ExprKind::Index { base: inner, .. }
            | ExprKind::Conditional { value: inner, .. }) => self.expression(unit, inner),
            _ => {}
        }
    }

    fn referent(&mut self, unit: &Unit<'_>, referent: Referent<'_>) {
        let source = |variable: &Variable| variable.ty.or(variable.initializer);
        let (piece, id) = match referent {
            Referent::Local(local) => {
                return source(&local.variable).into_iter().for_each(|id| self.expression(unit, id));
            }
            Referent::Field(owner, index) => (owner, Some(fields(declaration(unit.db, owner))[index].ty)),
            Referent::Item(piece) => match &declaration(unit.db, piece).kind {
                DeclarationKind::Struct { .. } if !self.structs.contains(&piece) => return self.structs.push(piece),
                DeclarationKind::Variable(variable) => (piece, source(variable)),
                DeclarationKind::Alias { ty, .. } => (piece, Some(*ty)),
                DeclarationKind::Function(function) => (piece, function.result),
                _ => return,
            },
            _ => return,
        };
        if let Some((other, id)) = Unit::of(unit.db, piece).zip(id) {
            self.expression(&other, id);
        }
    }
}
