//! Expressions, other than operators and calls.

use super::lookup::Wanted;
use super::{Checker, Entity, Operand, Place};
use crate::languages::c_family::Loc;
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{Argument, DeclId, Expr, ExprKind, TypeBase, TypeExpr};
use crate::languages::hlsl::types::{Item, Length, Type, Value};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        let operand = match &expr.kind {
            ExprKind::Missing => Operand::new(Type::Error),
            ExprKind::Integer(scalar, value) => {
                Operand::constant(Type::scalar(*scalar), Value::Int(value.cast_signed()))
            }
            ExprKind::Float(scalar, bits) => {
                Operand::constant(Type::scalar(*scalar), Value::Float(f64::from_bits(*bits)))
            }
            ExprKind::String(_) => Operand::new(Type::String),
            ExprKind::This => self.this(expr.loc),
            ExprKind::Path(_) | ExprKind::Member { .. } | ExprKind::Type(_) => {
                let (entity, _) = self.callee(expr);
                self.as_value(entity, expr.loc)
            }
            ExprKind::Index { base, index } => {
                let base = self.expression(base);
                self.subscript(base, index, expr.loc)
            }
            ExprKind::Call { callee, opener, arguments } => self.call(callee, *opener, arguments, expr.loc),
            ExprKind::Cast { ty, operand } => self.cast(ty, operand, expr.loc),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr.loc),
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands, expr.loc),
            ExprKind::Assign(operator, operands) => self.assignment(*operator, operands, expr.loc),
            ExprKind::Conditional(operands) => self.conditional(operands, expr.loc),
            ExprKind::List(items) => {
                self.flatten(items, &mut Value::Unknown);
                Operand::new(Type::Unknown)
            }
            ExprKind::SizeOf(argument) => self.size_of(argument),
        };
        if !self.is_muted {
            self.census.all += 1;
            self.census.unknown += usize::from(operand.ty == Type::Unknown);
        }
        operand
    }

    /// The type of an expression that never runs.
    pub(super) fn unevaluated(&mut self, expr: &Expr) -> Type {
        let was_dead = std::mem::replace(&mut self.is_dead, true);
        let ty = self.expression(expr).ty;
        self.is_dead = was_dead;
        ty
    }

    /// The value of an expression in the declaration `owner`, such as an attribute's argument.
    pub fn constant(&mut self, owner: &Item, expr: &Expr) -> Option<i64> {
        self.elsewhere(owner, |checker| checker.expression(expr).value.int())?
    }

    /// What an expression names, and the object that it is a member of.
    pub(super) fn callee(&mut self, expr: &Expr) -> (Entity, Option<Operand>) {
        match &expr.kind {
            ExprKind::Path(path) => (self.path(path, Wanted::Anything), None),
            ExprKind::Type(syntax) => (Entity::Type(self.resolve(syntax)), None),
            ExprKind::Member { base, dot, member } => {
                let base = self.expression(base);
                (self.member(&base, *dot, member), Some(base))
            }
            _ => (Entity::Value(self.expression(expr)), None),
        }
    }

    fn as_value(&mut self, entity: Entity, loc: Loc) -> Operand {
        let what = match entity {
            Entity::Value(operand) => return operand,
            Entity::Type(ty) if !ty.is_known() => return Operand::new(ty),
            // A missing header may declare a variable that hides the function.
            Entity::Functions(overloads) if overloads.is_partial || self.lacks_headers() => {
                return Operand::new(Type::Unknown);
            }
            Entity::Type(ty) => format!("the type `{}`", self.type_name(&ty)),
            Entity::Namespace(_) => "a namespace".into(),
            Entity::Functions(_) => "a function that is not called".into(),
        };
        Operand::new(self.error(WRONG_KIND_OF_NAME, loc, format!("expected a value, but found {what}")))
    }

    fn this(&mut self, loc: Loc) -> Operand {
        let mut around = Item { decl: self.scope.owner, instance: self.scope.instance.clone() };
        while around.decl != DeclId::ROOT {
            let decl = self.decl(around.decl);
            if decl.is_struct() || decl.is_open {
                let ty = if decl.is_struct() { Type::Struct(around) } else { Type::Unknown };
                return Operand { place: Place::Shared, ..Operand::new(ty) };
            }
            around = Item { decl: decl.parent, instance: around.instance.outside(around.decl).clone() };
        }
        Operand::new(self.error(WRONG_KIND_OF_NAME, loc, "there is no `this` outside a method"))
    }

    fn cast(&mut self, syntax: &TypeExpr, operand: &Expr, loc: Loc) -> Operand {
        let is_plain = syntax.modifiers.is_empty() && syntax.dimensions.is_empty();
        let to = match &syntax.base {
            // The parser may have taken `(a) - b` for a cast, since some type has the name `a`.
            TypeBase::Path(path) if is_plain && matches!(operand.kind, ExprKind::Unary(..)) => {
                match self.path(path, Wanted::Anything) {
                    Entity::Type(ty) => ty,
                    _ => Type::Unknown,
                }
            }
            _ => self.resolve(syntax),
        };
        let from = self.expression(operand);
        self.cast_to(from, to, loc)
    }

    pub(super) fn cast_to(&mut self, from: Operand, to: Type, loc: Loc) -> Operand {
        if !self.can_cast(&from.ty, &to) {
            let message = format!("`{}` cannot be cast to `{}`", self.type_name(&from.ty), self.type_name(&to));
            return Operand::new(self.error(INCOMPATIBLE_TYPES, loc, message));
        }
        if from.ty == Type::Error {
            return from;
        }
        // DXC lets a cast of a variable be written to.
        Operand { value: from.value.converted(&to), ty: to, place: from.place, origin: None }
    }

    fn size_of(&mut self, argument: &Argument) -> Operand {
        let was_dead = std::mem::replace(&mut self.is_dead, true);
        let entity = self.type_or_value(argument);
        self.is_dead = was_dead;
        let ty = if let Entity::Type(ty) = entity { ty } else { self.as_value(entity, argument.loc()).ty };
        if ty == Type::Error {
            return Operand::new(ty);
        }
        if ty == Type::Void || (self.holds_objects(&ty) && self.scope.instance.is_empty()) {
            let message = format!("`{}` has no size", self.type_name(&ty));
            return Operand::new(self.error(UNUSABLE_TYPE, argument.loc(), message));
        }
        let size = self.natural_extent(&ty).and_then(|(size, _)| i64::try_from(size).ok());
        Operand::constant(Type::UINT, size.map_or(Value::Unknown, Value::Int))
    }

    /// The size and the alignment that C would give it.
    fn natural_extent(&mut self, ty: &Type) -> Option<(u64, u64)> {
        match ty {
            Type::Array(element, Length::Fixed(length)) => {
                let (size, align) = self.natural_extent(element)?;
                Some((size.checked_mul(*length)?, align))
            }
            Type::Struct(item) => {
                if let Some(known) = self.memo.extents.get(item) {
                    return *known;
                }
                self.memo.extents.insert(item.clone(), None);
                let extent = self.elsewhere(item, |checker| checker.extent_of_fields(item)).flatten();
                self.memo.extents.insert(item.clone(), extent);
                extent
            }
            _ => {
                let numeric = self.as_number(ty)?;
                let sizes =
                    [false, true].map(|is_on| numeric.scalar.bytes(self.options.has_16_bit_types.unwrap_or(is_on)));
                (sizes[0] == sizes[1]).then(|| (u64::from(sizes[0]) * numeric.form.count(), sizes[0].into()))
            }
        }
    }

    fn extent_of_fields(&mut self, item: &Item) -> Option<(u64, u64)> {
        let fields = self
            .fields(item)
            .filter(|fields| fields.is_whole && fields.ends_of_bases.is_empty() && !fields.all.is_empty())?;
        let (mut end, mut greatest) = (0_u64, 1);
        for field in &fields.all {
            let ty = self.value_of(field).ty;
            let (size, align) = self
                .natural_extent(&ty)
                .filter(|_| self.decl(field.decl).variable().is_some_and(|it| it.bits.is_none()))?;
            (end, greatest) = (end.checked_next_multiple_of(align)?.checked_add(size)?, greatest.max(align));
        }
        Some((end.checked_next_multiple_of(greatest)?, greatest))
    }
}
