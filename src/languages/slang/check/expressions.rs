//! The type of each kind of expression.

use super::effects::Presence;
use super::locals::Meaning;
use super::operand::{Operand, Place, Value, Values};
use super::statements::Frame;
use super::{Checker, rules};
use crate::languages::c_family::{BinaryOp, FloatType, IntType, Literal, Name};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::Namespace;
use crate::languages::slang::syntax::ast::{DeclId, ExprId, ExprKind, StmtId};
use crate::languages::slang::types::{Gap, Kind, Scalar, Ty, Tys};

impl Checker<'_> {
    pub(crate) fn value(&mut self, expr: ExprId) -> Value {
        let operand = self.operand(expr, false);
        self.as_value(expr, operand)
    }

    pub(super) fn values(&mut self, exprs: &[ExprId]) -> Values {
        exprs.iter().map(|&expr| self.value(expr)).collect()
    }

    pub(super) fn as_value(&mut self, expr: ExprId, operand: Operand) -> Value {
        let what = match operand {
            Operand::Value(value) => return value,
            Operand::Type(ty) if ty.is_silent() => return Value::new(expr, ty),
            Operand::Functions(_) => {
                return Value::new(expr, Ty::new(Kind::Callable(Tys::new()))).worth(Constant::unsure());
            }
            Operand::Type(ty) => format!("the type `{}`", self.show(&ty)),
            Operand::Generic(_) | Operand::Former(_) => "a generic type".to_owned(),
            Operand::Namespace(_) => "a namespace".to_owned(),
        };
        let message = format!("a value is needed here, and this is {what}");
        Value::new(expr, self.error(rules::WRONG_KIND_OF_NAME, "E30019", self.loc(expr), message))
    }

    /// With `as_type`, a type is preferred to a variable of the same name.
    pub(super) fn operand(&mut self, expr: ExprId, as_type: bool) -> Operand {
        let mut operand = self.find_operand(expr, as_type);
        if let Operand::Value(Value { ty, .. }) | Operand::Type(ty) = &mut operand
            && ty.is_generic()
        {
            *ty = self.equated(ty);
        }
        self.note_operand(expr, &operand);
        operand
    }

    fn find_operand(&mut self, expr: ExprId, as_type: bool) -> Operand {
        let ast = self.ast;
        let loc = ast[expr].loc;
        Operand::Value(match ast[expr].kind {
            ExprKind::Name(ref name) => return self.name(expr, name, as_type),
            ExprKind::GlobalName(ref text) => {
                return self.in_namespace(expr, &Namespace::global(), &Name { text: text.clone(), loc });
            }
            ExprKind::Member { base, ref name, access } => return self.member(expr, base, name, access, as_type),
            ExprKind::Generic { base, ref arguments } => return self.apply(expr, base, arguments, as_type),
            ExprKind::Paren(inner) => return self.operand(inner, as_type),
            ExprKind::Modified { ty, .. } => return Operand::Type(self.ty(ty)),
            ExprKind::Pointer(target) => return Operand::Type(Ty::pointer(&self.ty(target))),
            ExprKind::Declared(id) => return Operand::Type(self.declared_in_place(id)),
            ExprKind::Index { base, ref indices } => match self.operand(base, as_type) {
                Operand::Value(object) if !(as_type && object.ty.is_silent()) => {
                    let indices = self.values(indices);
                    self.subscript(expr, &object, &indices)
                }
                element => {
                    let element = self.as_type(base, element);
                    return Operand::Type(self.array_type(expr, &element, indices));
                }
            },
            ExprKind::Binary { op, op_loc, left, right } => {
                let first = self.operand(left, as_type && op == BinaryOp::BitAnd);
                if op == BinaryOp::BitAnd && matches!(first, Operand::Type(ref ty) if as_type || !ty.is_silent()) {
                    return Operand::Type(Ty::new(Kind::Both(self.as_type(left, first), self.ty(right))));
                }
                let left = self.as_value(left, first);
                let is_lazy = matches!(op, BinaryOp::And | BinaryOp::Or);
                let presence = if is_lazy { self.presence_under(&left) } else { Presence::Certain };
                let right = self.with_presence(presence, |checker| checker.value(right));
                self.binary(expr, op, op_loc, &[left, right])
            }
            ExprKind::Tuple(ref parts) if as_type => {
                return Operand::Type(Ty::new(Kind::Tuple(parts.iter().map(|&part| self.ty(part)).collect())));
            }
            ExprKind::Tuple(ref parts) => {
                let types: Tys = self.values(parts).iter().map(|part| part.ty.clone()).collect();
                let pack = types.iter().find(|&ty| ty.is_pack()).cloned();
                Value::new(expr, pack.unwrap_or_else(|| Ty::new(Kind::Tuple(types)))).at(Place::Mutable)
            }
            ExprKind::Error => Value::new(expr, Ty::error()),
            ExprKind::Opaque(_) => Value::new(expr, Ty::unknown(Gap::Intrinsic)),
            ExprKind::This => self.this_value(expr).unwrap_or_else(|| {
                let message = "`this` exists only in a method that is not `static`";
                Value::new(expr, self.error(rules::NEEDS_OBJECT, "E30120", loc, message))
            }),
            ExprKind::Literal(ref literal) => literal_value(expr, literal.clone()),
            ExprKind::Call { callee, ref arguments } => self.call(expr, callee, arguments),
            ExprKind::Unary { op, operand } => {
                let operand = self.value(operand);
                self.unary(expr, op, &operand)
            }
            ExprKind::Assign { op, op_loc, target, value } => {
                self.frame.assigned = op.is_none().then_some(target);
                let (target, value) = (self.value(target), self.value(value));
                self.assign(expr, op, op_loc, &target, &value)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.value(condition);
                let presence = self.presence_under(&condition);
                let [then, otherwise] = self.with_presence(presence, |it| [then, otherwise].map(|arm| it.value(arm)));
                self.conditional(expr, [condition, then, otherwise])
            }
            ExprKind::Cast { ty, operand } => {
                let (ty, operand) = (self.ty(ty), self.value(operand));
                self.construct(expr, loc, &ty, &[operand])
            }
            ExprKind::Is { value, ty } => {
                self.type_test(expr, value, ty);
                Value::new(expr, Ty::scalar(Scalar::Bool)).worth(Constant::unsure())
            }
            ExprKind::As { value, ty } => {
                let ty = self.type_test(expr, value, ty);
                let optional = self
                    .model
                    .library_type("Optional")
                    .as_ref()
                    .and_then(Ty::def)
                    .filter(|_| !self.model.is_existential(&ty));
                let wrapped = optional.map(|optional| Ty::new(Kind::Named(optional, Tys::from_elem(ty, 1))));
                Value::new(expr, wrapped.unwrap_or(Ty::unknown(Gap::Inference)))
            }
            ExprKind::InitializerList(ref items) => {
                let items = self.values(items);
                // `int n = { 3 };` is a constant like any other.
                let constant = if let [ref only] = items[..] { only.constant.clone() } else { Constant::unsure() };
                self.lists.insert(expr, items);
                Value::new(expr, Ty::new(Kind::List)).worth(constant)
            }
            ExprKind::Lambda { ref parameters, body } => Value::new(expr, self.lambda(parameters, body)),
            ExprKind::Keyword { ref keyword, ref operands } => self.keyword(expr, keyword.as_str(), operands),
        })
    }

    fn declared_in_place(&self, id: DeclId) -> Ty {
        let is_in_body = !std::ptr::eq(self.ast, self.model.ast(self.scope.def.unit));
        if is_in_body { self.local_struct(id) } else { self.model.type_of(self.scope.def.sibling(id)) }
    }

    /// `value is ty` or `value as ty`. Gives the type.
    fn type_test(&mut self, expr: ExprId, value: ExprId, ty: ExprId) -> Ty {
        let (operand, ty) = (self.operand(value, false), self.ty(ty));
        let model = self.model;
        let is_concrete = |ty: &Ty| !ty.is_vague() && !ty.is_generic() && !model.is_existential(ty);
        if let Operand::Value(Value { ty: actual, .. }) = operand
            && [&actual, &ty].into_iter().all(|ty| is_concrete(ty) && ty.def().is_some_and(|def| !def.is_library()))
            && !model.is_subtype(&actual, &ty)
            && !model.is_subtype(&ty, &actual)
        {
            let message = format!("a `{}` is never a `{}`", self.show(&actual), self.show(&ty));
            self.error(rules::INVALID_OPERATION, "E30304", self.loc(expr), message);
        }
        ty
    }

    fn lambda(&mut self, parameters: &[DeclId], body: StmtId) -> Ty {
        let outer = std::mem::take(&mut self.frame);
        let mut parts = self.in_lambda(|checker| {
            let mut types = Tys::new();
            for &parameter in parameters {
                checker.declare_local(parameter);
                types.push(checker.local_type(parameter));
            }
            checker.with_presence(Presence::Optional, |checker| checker.statement(body));
            types
        });
        let inner: Frame = std::mem::replace(&mut self.frame, outer);
        parts.insert(0, inner.result.unwrap_or_else(Ty::void));
        Ty::new(Kind::Callable(parts))
    }

    fn local_type(&self, id: DeclId) -> Ty {
        match self.locals.get(&self.ast[id].name.text, false).map(|local| local.meaning) {
            Some(Meaning::Variable { ty, .. }) => ty,
            _ => Ty::unknown(Gap::Inference),
        }
    }

    fn keyword(&mut self, expr: ExprId, keyword: &str, operands: &[ExprId]) -> Value {
        let int = Ty::scalar(Scalar::Int);
        match (keyword, operands) {
            ("try" | "no_diff" | "new", &[operand]) => {
                let value = match self.operand(operand, false) {
                    Operand::Value(value) => value,
                    other => Value::new(expr, self.as_type(operand, other)),
                };
                match keyword {
                    "no_diff" => self.no_diff(expr, operand, &value.ty),
                    "try" => self.tried(expr, operand),
                    _ => {}
                }
                value
            }
            ("sizeof" | "alignof", &[subject, ref rules @ ..]) => {
                let ty = match self.operand(subject, false) {
                    Operand::Value(value) => value.ty,
                    Operand::Functions(_) | Operand::Namespace(_) => self.error(
                        rules::WRONG_KIND_OF_NAME,
                        "E30099",
                        self.loc(subject),
                        format!("`{keyword}` needs a type or a value"),
                    ),
                    other => self.as_type(subject, other),
                };
                rules.iter().for_each(|&layout| self.data_layout(layout));
                let size = self.model.natural_size(&ty).filter(|_| keyword == "sizeof" && rules.is_empty());
                Value::new(expr, int).worth(size.map_or(Constant::unsure(), Constant::Int))
            }
            ("expand" | "each", &[operand]) => Value::new(expr, self.pack_keyword(expr, keyword, operand)),
            ("__getAddress", &[operand]) => {
                // Its address space follows from where the operand is stored, which values do not tell.
                let unknown = Ty::unknown(Gap::Intrinsic);
                Value::new(expr, Ty::new(Kind::Pointer(self.value(operand).ty, unknown.clone(), unknown)))
            }
            ("__floatAsInt", &[operand]) => {
                let value = self.value(operand);
                if !value.ty.is_silent() && !value.ty.as_scalar().is_some_and(Scalar::is_float) {
                    let message =
                        format!("`__floatAsInt` needs a floating-point number, not `{}`", self.show(&value.ty));
                    self.error(rules::INCOMPATIBLE_TYPES, "E30084", self.loc(operand), message);
                } else {
                    self.constant_argument(operand, value.constant, "the operand of `__floatAsInt`");
                }
                Value::new(expr, Ty::unknown(Gap::Intrinsic))
            }
            _ => {
                operands.iter().for_each(|&operand| _ = self.operand(operand, false));
                let gap = match keyword {
                    "countof" => return Value::new(expr, int).worth(Constant::unsure()),
                    "fwd_diff" | "bwd_diff" | "__fwd_diff" | "__bwd_diff" | "__apply" => Gap::Autodiff,
                    "__dispatch_kernel" | "__func_as_type" => Gap::Intrinsic,
                    _ => Gap::Pack,
                };
                Value::new(expr, Ty::unknown(gap))
            }
        }
    }

    /// `try operand`
    fn tried(&mut self, expr: ExprId, operand: ExprId) {
        let model = self.model;
        if let Some((_, function)) = self.frame.last_call.filter(|&(call, _)| call == operand)
            && !function.is_library()
            && model.function(function).is_some_and(|function| function.throws.is_none())
        {
            let message = format!("`{}` does not throw, so its call takes no `try`", model.name(function));
            self.error(rules::INVALID_OPERATION, "E30091", self.loc(expr), message);
        }
    }

    /// The second operand of `sizeof`.
    fn data_layout(&mut self, expr: ExprId) {
        let layout = self.generic_argument(expr);
        let model = self.model;
        if model
            .library_type("IBufferDataLayout")
            .is_some_and(|bound| !model.may_conform(&layout, &bound) || layout.as_int().is_some())
        {
            let message = format!("`{}` is no data layout, such as `Std430DataLayout`", self.show(&layout));
            self.error(rules::UNMET_CONSTRAINT, "E30086", self.loc(expr), message);
        }
    }
}

fn literal_value(expr: ExprId, literal: Literal) -> Value {
    let of = |scalar| Value::new(expr, Ty::scalar(scalar));
    let blank = |kind| Value::new(expr, Ty::new(kind)).worth(Constant::unsure());
    match literal {
        Literal::Bool(value) => of(Scalar::Bool).worth(Constant::Int(value.into())),
        Literal::Int { value, ty } => {
            let scalar = match ty {
                IntType::Int => Scalar::Int,
                IntType::UInt => Scalar::UInt,
                IntType::Int64 => Scalar::Int64,
                IntType::UInt64 => Scalar::UInt64,
                IntType::IntPtr => Scalar::IntPtr,
                IntType::UIntPtr => Scalar::UIntPtr,
            };
            Value { is_literal: true, ..of(scalar).worth(Constant::Int(scalar.wrap(value.cast_signed()))) }
        }
        Literal::Float { ty: FloatType::Half, .. } => of(Scalar::Half).worth(Constant::unsure()),
        Literal::Float { ty: FloatType::Float, .. } => of(Scalar::Float).worth(Constant::unsure()),
        Literal::Float { ty: FloatType::Double, .. } => of(Scalar::Double).worth(Constant::unsure()),
        Literal::String(_) => blank(Kind::StringLiteral),
        Literal::NullPtr => blank(Kind::NullLiteral),
        Literal::None => blank(Kind::NoneLiteral),
    }
}
