//! Structs that a body declares. The model knows no body, so only those made of plain fields have a known type.

use super::Checker;
use super::facts::Target;
use super::locals::Meaning;
use super::operand::{Place, Value};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{AggregateKind, Decl, DeclId, DeclKind, ExprId};
use crate::languages::slang::types::{Gap, Kind, Ty};

impl Checker<'_> {
    pub(super) fn is_plain_struct(&self, decl: &Decl) -> bool {
        let is_field = |member: &Decl| {
            matches!(member.kind, DeclKind::Variable(_)) && !member.is_broken && !member.modifiers.has("static")
        };
        matches!(&decl.kind, DeclKind::Aggregate { kind: AggregateKind::Struct, bases, .. } if bases.is_empty())
            && decl.generics.is_none()
            && !decl.is_broken
            && decl.members().iter().all(|&id| is_field(&self.ast[id]))
    }

    pub(super) fn declare_struct(&mut self, id: DeclId) {
        let ast = self.ast;
        let mut fields = Vec::new();
        // A field's default may name the fields before it, and its type may point to the struct.
        self.locals.structs.insert(id, Vec::new());
        self.bind_local(id, Meaning::Type(self.local_struct(id)));
        self.in_block(|checker| {
            for &field in ast[id].members() {
                let DeclKind::Variable(variable) = &ast[field].kind else { continue };
                let (ty, _) = checker.initialized(variable);
                fields.push((field, ty.clone()));
                checker.bind_local(field, Meaning::Variable { ty, place: Place::Mutable, constant: Constant::Runtime });
            }
        });
        self.locals.structs.insert(id, fields);
    }

    pub(super) fn local_struct(&self, id: DeclId) -> Ty {
        match self.locals.structs.contains_key(&id) {
            true => Ty::new(Kind::Local(self.ast[id].name.text.clone(), id)),
            false => Ty::unknown(Gap::LocalType),
        }
    }

    pub(super) fn local_field(&mut self, expr: ExprId, object: &Value, name: &str) -> Option<Value> {
        let Kind::Local(_, id) = object.ty.kind() else { return None };
        let (field, ty) =
            self.locals.structs.get(id)?.iter().find(|(field, _)| self.ast[*field].name.text == name)?.clone();
        self.note_target(expr, Target::Local(field));
        Some(object.part(expr, ty))
    }
}
