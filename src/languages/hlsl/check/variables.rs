//! The types and values of variables and enumerators, and their initializers.

use super::lookup::Items;
use super::templates::Refusal;
use super::{Checker, Operand, Place};
use crate::base::text::counted;
use crate::languages::c_family::Loc;
use crate::languages::hlsl::rules::WRONG_COMPONENT_COUNT;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind, Expr, ExprKind, Segment, Variable};
use crate::languages::hlsl::syntax::words::Modifiers;
use crate::languages::hlsl::types::{Form, Item, Length, Type, Value};

impl Checker<'_> {
    /// `all` are the declarations of its name.
    pub(super) fn named_value(&mut self, item: &Item, all: &Items, segment: &Segment) -> Operand {
        let decl = self.decl(item.decl);
        if let Some(arguments) = self.template_arguments(segment) {
            return match self.instantiate(all, arguments) {
                Ok(instance) => self.value_of(&instance),
                Err(Refusal::Vague(ty)) => Operand::new(ty),
                Err(Refusal::Misfit(_)) => Operand::new(Type::Unknown),
            };
        }
        let mut operand = self.value_of(item);
        if self.is_global(item.decl) && (decl.modifiers.has(Modifiers::STATIC) || !self.decl(decl.parent).is_struct()) {
            let is_plain_constant = matches!(operand.value, Value::Int(_) | Value::Float(_));
            operand.origin = if is_plain_constant { None } else { self.note_use(item.decl) };
        }
        operand
    }

    fn is_global(&self, id: DeclId) -> bool {
        !id.is_local() && self.decl(id).variable().is_some_and(|variable| !variable.is_parameter)
    }

    /// Whether the host sets it.
    pub fn is_uniform(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        self.is_global(id)
            && !self.decl(decl.parent).is_struct()
            && !decl.modifiers.has(Modifiers::STATIC | Modifiers::GROUPSHARED)
    }

    /// Of a variable, a field, an enumerator or a template's parameter.
    pub fn value_of(&mut self, item: &Item) -> Operand {
        if let Some(known) = self.memo.variables.get(item) {
            return known.clone();
        }
        self.memo.variables.insert(item.clone(), Operand::new(Type::Unknown));
        let operand = self.elsewhere(item, |checker| checker.define_value(item)).unwrap_or(Operand::new(Type::Unknown));
        self.memo.variables.insert(item.clone(), operand.clone());
        operand
    }

    pub(super) fn define_value(&mut self, item: &Item) -> Operand {
        match &self.decl(item.decl).kind {
            DeclKind::Variable(variable) => self.define_variable(item, variable),
            DeclKind::Enumerator { value, anchor, steps } => {
                let start = match (value, anchor) {
                    (Some(value), _) => self.expression(value).value,
                    (None, Some(anchor)) => self.value_of(&item.child(*anchor)).value,
                    (None, None) => Value::Int(0),
                };
                let value = start.int().map_or(Value::Unknown, |start| Value::Int(start.wrapping_add(*steps)));
                Operand::constant(Type::Enum(item.child(self.decl(item.decl).parent)), value)
            }
            _ => {
                let (ty, value) = self.parameter_value(item);
                Operand::constant(ty, value)
            }
        }
    }

    fn define_variable(&mut self, item: &Item, variable: &Variable) -> Operand {
        let decl = self.decl(item.decl);
        let mut operand = Operand::new(self.resolve(&variable.ty));
        let (is_const, is_uniform) = (decl.modifiers.has(Modifiers::CONST), self.is_uniform(item.decl));
        let may_write_uniforms = self.options.is_backward_compatible || self.options.engine.is_some();
        operand.place = match () {
            () if is_const && operand.ty.as_object().is_none() => Place::ReadOnly("is `const`"),
            () if is_uniform && !may_write_uniforms && !self.holds_objects(&operand.ty) => {
                Place::ReadOnly("is a global without `static`, which the host sets")
            }
            () if is_uniform || variable.is_parameter || decl.modifiers.has(Modifiers::GROUPSHARED) => Place::Shared,
            () if self.decl(decl.parent).is_struct() => Place::Shared,
            () => Place::Private,
        };
        let is_constant = is_const && !variable.is_parameter;
        // Where headers are missing, a macro may have stood for `const`.
        operand.value = if is_constant || self.lacks_headers() { Value::Unknown } else { Value::Runtime };
        let Some(initializer) = &variable.initializer else { return operand };
        let is_scalar =
            matches!(&operand.ty, Type::Enum(_)) || operand.ty.as_numeric().is_some_and(|it| it.form == Form::Scalar);
        let is_needed = (is_constant && is_scalar) || matches!(operand.ty, Type::Array(_, Length::Unbounded));
        if self.is_muted && !is_needed {
            return operand;
        }
        // A variable is in scope in its own initializer.
        self.memo.variables.insert(item.clone(), operand.clone());
        self.scope.horizon = self.scope.horizon.max(if item.decl.is_local() { DeclId::ROOT } else { item.decl.next() });
        let value = self.initialize(&mut operand.ty, initializer);
        if is_constant && !is_uniform && decl.attribute("vk::constant_id").is_none() {
            operand.value = value;
        }
        operand
    }

    /// Gives an array without a length that of its list.
    fn initialize(&mut self, ty: &mut Type, initializer: &Expr) -> Value {
        let ExprKind::List(items) = &initializer.kind else {
            let operand = self.expression(initializer);
            self.require_readable(initializer);
            if let (Type::Array(_, length @ Length::Unbounded), Type::Array(_, given)) = (&mut *ty, &operand.ty) {
                *length = *given;
            }
            self.convert(&operand, ty, initializer.loc);
            return operand.value.converted(ty);
        };
        let mut last = Value::Unknown;
        let given = self.flatten(items, &mut last);
        if let Type::Array(element, length @ Length::Unbounded) = ty {
            let each = self.scalar_count(element).filter(|&each| each > 0);
            *length = given.zip(each).map_or(Length::Unknown, |(given, each)| Length::Fixed(given.div_ceil(each)));
        }
        self.require_count(ty, given, initializer.loc);
        last.converted(ty)
    }

    /// How many scalars the items have, if that is known.
    pub(super) fn flatten(&mut self, items: &[Expr], last: &mut Value) -> Option<u64> {
        let mut total = Some(0_u64);
        for item in items {
            let count = match &item.kind {
                ExprKind::List(inner) => self.flatten(inner, last),
                _ => {
                    let operand = self.expression(item);
                    *last = operand.value;
                    self.scalar_count(&operand.ty)
                }
            };
            total = total.zip(count).map(|(total, count)| total.saturating_add(count));
        }
        total
    }

    pub(super) fn require_count(&mut self, ty: &Type, given: Option<u64>, loc: Loc) {
        if let Some((given, needed)) = given.zip(self.scalar_count(ty)).filter(|(given, needed)| given != needed) {
            let message =
                format!("`{}` has {}, but is given {given}", self.type_name(ty), counted(needed as usize, "scalar"));
            self.error(WRONG_COMPONENT_COUNT, loc, message);
        }
    }
}
