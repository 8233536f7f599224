//! Expressions: names, literals, conditions, and the way to the other kinds.

use std::sync::Arc;

use super::names::Wanted;
use super::narrow::FLOAT16_ARITHMETIC;
use super::{Checker, Entity, Gate, Operand, Place, Referent, rules};
use crate::languages::c_family::rules::INVALID_LITERAL;
use crate::languages::c_family::{Diagnostic, Name};
use crate::languages::glsl::builtins;
use crate::languages::glsl::dialect::Lack;
use crate::languages::glsl::syntax::ast::{Expr, ExprKind};
use crate::languages::glsl::syntax::literal;
use crate::languages::glsl::types::{Constancy, Form, Number, Scalar, Storage, Type, Variable, names};
use crate::languages::{Role, SymbolKind};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        let operand = match &expr.kind {
            ExprKind::Missing => Operand::broken(),
            ExprKind::Number(text) => self.number(text),
            ExprKind::Bool(value) => Operand::constant(Type::BOOL, Number::Int((*value).into())),
            ExprKind::String => Operand::runtime(Type::String),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr.loc),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, expr.loc),
            ExprKind::Assign(operator, target, value) => self.assignment(*operator, target, value, expr.loc),
            ExprKind::Conditional(parts) => self.conditional(parts, expr),
            ExprKind::Index(base, index) => self.index(base, index, expr.loc),
            ExprKind::Member(base, name) => self.member(base, name),
            ExprKind::Method(base, name) => self.method(base, name),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr.loc),
            ExprKind::List(_) => self.initializer(expr, &Type::Unknown),
        };
        self.report.census.all += 1;
        self.report.census.unknown += usize::from(*operand.ty.innermost() == Type::Unknown);
        operand
    }

    /// An expression that is read.
    pub(super) fn value(&mut self, expr: &Expr) -> Operand {
        let operand = self.expression(expr);
        self.check_readable(&operand, expr.loc);
        operand
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Operand {
        let operand = self.value(expr);
        if !operand.ty.matches(&Type::BOOL) {
            self.error(
                rules::INVALID_CONDITION,
                expr.loc,
                format!("a condition is a `bool`, but this is `{}`", operand.ty),
            );
        }
        operand
    }

    /// A constant expression of an integer type. `None` if it is not one, or cannot be judged.
    pub(super) fn constant_integer(&mut self, expr: &Expr, what: &str) -> Option<Operand> {
        let operand = self.value(expr);
        if operand.ty.is_unjudged() {
            return None;
        }
        if operand.constancy == Constancy::Runtime || !operand.ty.is_scalar_integer() {
            self.error(rules::NEEDS_CONSTANT, expr.loc, format!("{what} must be a constant integer"));
            return None;
        }
        Some(operand)
    }

    fn number(&mut self, text: &Name) -> Operand {
        match literal::number(&text.text) {
            Ok(numeral) => {
                let gate = if numeral.scalar == Scalar::Float16 { FLOAT16_ARITHMETIC } else { numeral.gate };
                self.require(gate, text.loc, format_args!("the suffix of `{}`", text.text));
                Operand::constant(Type::Numeric(numeral.scalar, Form::Scalar), numeral.value)
            }
            // Small floating-point formats have suffixes of their own.
            Err(_) if self.dialect.has_partly_known_extension && text.text.contains('.') => {
                Operand::runtime(Type::Unknown)
            }
            Err(message) => self.fail(INVALID_LITERAL, text.loc, message),
        }
    }

    fn name(&mut self, name: &Name) -> Operand {
        let is_value = |entity: &&Entity| !matches!(entity, Entity::Function(_));
        let hidden = || self.globals.meanings(&name.text, self.position).find(is_value);
        let Some(entity) = self.local(&name.text).or_else(hidden).or_else(|| self.look_up(&name.text)).cloned() else {
            return self.built_in_variable(name);
        };
        let mention = self.mention(name, Role::Read, || entity.referent());
        let what = match &entity {
            Entity::Variable(variable, kind) => return self.variable_operand(variable, *kind, mention),
            Entity::Member(instance, block, index) => {
                let whole = self.variable_operand(instance, SymbolKind::Global, mention);
                return self.select_member(whole, block, *index, mention);
            }
            Entity::Block(_) => "a block's name: use its instance name, or without one its members' names",
            Entity::Function(_) => "a function, not a value",
            _ => "a type, not a value",
        };
        self.fail(rules::WRONG_KIND_OF_NAME, name.loc, format!("`{}` is {what}", name.text))
    }

    fn variable_operand(&self, variable: &Arc<Variable>, kind: SymbolKind, mention: Option<usize>) -> Operand {
        let (ty, storage) = match (kind, variable.storage()) {
            (SymbolKind::Parameter, Storage::In | Storage::Out | Storage::InOut) => {
                (variable.ty.clone(), Storage::Plain)
            }
            (_, storage) => (self.sized_by_stage(variable), storage),
        };
        let constancy = if ty.is_unjudged() { Constancy::Constant } else { variable.constancy };
        Operand { ty, constancy, value: variable.value.clone(), place: Some(Place::of(variable, storage, mention)) }
    }

    fn built_in_variable(&mut self, name: &Name) -> Operand {
        let Some(entry) = builtins::variable(&name.text) else {
            if names::built_in(&name.text).is_some_and(|(_, gate)| self.dialect.surely_has(gate)) {
                return self.fail(
                    rules::WRONG_KIND_OF_NAME,
                    name.loc,
                    format!("`{}` is a type, not a value", name.text),
                );
            }
            return self
                .provided_variable(name)
                .unwrap_or_else(|| Operand::runtime(self.undefined(name, Wanted::Value)));
        };
        let (gate, variable) = entry.nearest_row(self.dialect);
        let mention = self.mention(name, Role::Read, || Referent::Variable(variable.clone(), SymbolKind::Global));
        // A vendor's stages share the usual built-ins.
        if self.dialect.lack(*gate) == Some(Lack::Stage) && self.dialect.may_bring(&name.text) {
            return Operand::runtime(Type::Unknown);
        }
        if !self.require(*gate, name.loc, format_args!("`{}`", name.text)) {
            return Operand::broken();
        }
        self.check_per_vertex_member(name);
        let operand = self.variable_operand(variable, SymbolKind::Global, mention);
        match name.text.as_str() {
            "gl_WorkGroupSize" => self.workgroup_size(name, operand),
            // In a piece of unknown stage, a built-in that several stages have may be an output.
            _ if self.dialect.stage.is_none() && entry.rows().len() > 1 => {
                Operand { place: Some(Place::of(variable, Storage::Plain, mention)), ..operand }
            }
            _ => operand,
        }
    }

    fn provided_variable(&mut self, name: &Name) -> Option<Operand> {
        self.reads_unnamed.set(self.reads_unnamed.get() || self.dialect.is_open);
        let defines = |function: &str| self.globals.meanings(function, usize::MAX).next().is_some();
        let variable = &builtins::provided(&name.text, defines).filter(|_| self.dialect.is_open)?.rows()[0].1;
        let mention = self.mention(name, Role::Read, || Referent::Variable(variable.clone(), SymbolKind::Global));
        Some(self.variable_operand(variable, SymbolKind::Global, mention))
    }

    fn workgroup_size(&mut self, name: &Name, operand: Operand) -> Operand {
        let is_set = self.setting(Storage::In, |item| item.starts_with("local_size")).is_some();
        if !is_set {
            if !self.dialect.is_open && !self.globals.lacks_text {
                let message = "`gl_WorkGroupSize` is read before the workgroup's size is declared";
                let diagnostic = Diagnostic::new(rules::INVALID_LAYOUT, name.loc, message);
                self.push(diagnostic.help("write `layout(local_size_x = ...) in;` above"));
            }
            return operand;
        }
        let size = |item: &str| self.setting(Storage::In, |own| own == item).map_or(Some(1), |setting| setting.value);
        let sizes = ["local_size_x", "local_size_y", "local_size_z"].map(|item| Some(Number::Int(size(item)?.into())));
        let is_specialized = self.setting(Storage::In, |item| item.ends_with("_id")).is_some();
        let constancy = if is_specialized { Constancy::Specialized } else { Constancy::Constant };
        Operand { constancy, value: sizes.into_iter().collect(), ..operand }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], whole: &Expr) -> Operand {
        let condition = self.condition(condition);
        self.flow.branches += 1;
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        self.flow.branches -= 1;
        if let Some(unjudged) = Operand::unjudged([&then, &otherwise]) {
            return unjudged;
        }
        let Some(ty) = self.common_type(&then.ty, &otherwise.ty) else {
            let message = format!("the branches of `?:` are `{}` and `{}`, which do not match", then.ty, otherwise.ty);
            return self.fail(rules::INCOMPATIBLE_TYPES, whole.loc, message);
        };
        if (ty.traits().has_opaque || ty == Type::String) && !self.dialect.has("ARB_bindless_texture") {
            return self.fail(rules::INVALID_OPERATION, whole.loc, format!("`?:` cannot choose a `{ty}`"));
        }
        if ty.is_array() {
            self.require(Gate("120 300es"), whole.loc, "choosing an array");
        }
        Operand::of_operation(ty.clone(), &[&condition, &then, &otherwise], || {
            if condition.value.as_ref()?.first()?.as_int() != 0 { then.value_as(&ty) } else { otherwise.value_as(&ty) }
        })
    }

    /// The type of one that the other converts to.
    pub(super) fn common_type(&self, left: &Type, right: &Type) -> Option<Type> {
        let converts = |from, to: &Type| self.dialect.conversions.cost(from, to).map(|_| to.clone());
        converts(left, right).or_else(|| converts(right, left))
    }
}
