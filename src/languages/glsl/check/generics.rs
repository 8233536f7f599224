//! Cooperative matrices and vectors, and tensors: their arguments, their operators and their built-in functions.

use std::sync::Arc;

use super::calls::Call;
use super::names::Wanted;
use super::{Checker, Entity, Gate, Operand, rules};
use crate::base::text::counted;
use crate::languages::c_family::{BinaryOp, Loc, Name};
use crate::languages::glsl::syntax::ast::{Expr, ExprKind, TypeSpecifier};
use crate::languages::glsl::types::{
    Constancy, Family, Form, Generic, Length, Scalar, Storage, Type, may_equal, names,
};

/// The bit of a tensor's operands which says that a value for reads out of bounds follows.
const HAS_OUT_OF_BOUNDS_VALUE: i64 = 2;

fn generic_of(operand: &Operand) -> Option<&Generic> {
    if let Type::Generic(generic) = &operand.ty { Some(generic) } else { None }
}

/// The type of an operation that has a cooperative matrix or vector on either side.
pub(super) fn result_of(operator: BinaryOp, left: &Type, right: &Type) -> Option<Type> {
    use BinaryOp::{Add, Divide, Multiply, Subtract};
    match (left, right) {
        (Type::Generic(own), Type::Generic(other)) => {
            let applies = own.family == Family::Vector || matches!(operator, Add | Subtract | Multiply | Divide);
            (applies && own.family != Family::Tensor && own.matches(other)).then(|| left.clone())
        }
        (ty @ Type::Generic(_), Type::Numeric(_, Form::Scalar))
        | (Type::Numeric(_, Form::Scalar), ty @ Type::Generic(_)) => (operator == Multiply).then(|| ty.clone()),
        _ => None,
    }
}

impl Checker<'_> {
    /// The type that a name such as `coopmat` gives with its arguments. Those of the other families stay unknown.
    pub(super) fn generic_type(&mut self, specifier: &TypeSpecifier) -> Type {
        let (name, family) = (&specifier.name, Family::named(&specifier.name.text));
        let is_enabled = names::generic(&name.text).is_some_and(|gate| self.dialect.surely_has(gate));
        let arity = family.map(Family::arity).or((name.text == "vector").then_some(1)).filter(|_| is_enabled);
        let Some(arity) = arity else {
            let values: Vec<_> = specifier.arguments.iter().filter(|it| self.component_of(it).is_none()).collect();
            values.into_iter().for_each(|argument| drop(self.expression(argument)));
            return Type::Unknown;
        };
        let wanted = format!("`{}` takes a scalar type and {}", name.text, counted(arity, "number"));
        let (component, numbers) = match &specifier.arguments[..] {
            [first, numbers @ ..] if numbers.len() == arity => (self.component_of(first), numbers),
            _ => (None, &[][..]),
        };
        let component = match component {
            None if let Some(ExprKind::Name(unknown)) = specifier.arguments.first().map(|first| &first.kind)
                && !numbers.is_empty()
                && self.look_up(&unknown.text).is_none() =>
            {
                return self.undefined(unknown, Wanted::Type);
            }
            Some(Type::Numeric(scalar, Form::Scalar)) if scalar != Scalar::Bool || family != Some(Family::Matrix) => {
                Some(scalar)
            }
            Some(Type::Unknown) => None,
            _ => return self.fail(rules::INVALID_DECLARATION, name.loc, wanted).ty,
        };
        let mut values = [None; 4];
        for (value, number) in values.iter_mut().zip(numbers) {
            *value = self.type_argument(number, u32::from(family != Some(Family::Matrix)));
        }
        let Some((family, component)) = family.zip(component) else { return Type::Unknown };
        if family == Family::Tensor {
            self.check_tensor_component(component, name);
        }
        Type::Generic(Arc::new(Generic { family, component, numbers: values }))
    }

    /// The type that an argument in angle brackets names, if it names one.
    fn component_of(&self, argument: &Expr) -> Option<Type> {
        match argument.kind {
            ExprKind::Name(ref name) => match self.look_up(&name.text) {
                Some(Entity::Type(ty, _)) => Some(ty.clone()),
                Some(_) => None,
                None => names::built_in(&name.text).map(|(ty, _)| ty),
            },
            ExprKind::Missing => Some(Type::Unknown),
            _ => None,
        }
    }

    fn type_argument(&mut self, expr: &Expr, least: u32) -> Option<u32> {
        let operand = self.value(expr);
        if operand.constancy == Constancy::Runtime {
            self.error(rules::NEEDS_CONSTANT, expr.loc, "a type's argument must be a constant expression");
        }
        let value = operand.integer().filter(|_| operand.constancy == Constancy::Constant)?;
        let fitting = u32::try_from(value).ok().filter(|value| *value >= least);
        if fitting.is_none() {
            self.error(rules::INVALID_DECLARATION, expr.loc, format!("this must be at least {least}"));
        }
        fitting
    }

    fn check_tensor_component(&mut self, component: Scalar, name: &Name) {
        let gate = match component {
            Scalar::BFloat16 => "ARM_tensors_bfloat16",
            Scalar::E5M2 => "ARM_tensors_float_e5m2",
            Scalar::E4M3 => "ARM_tensors_float_e4m3",
            _ => return,
        };
        self.require(Gate(gate), name.loc, format_args!("a tensor of `{}`", component.name()));
    }

    /// A matrix is made from one scalar, or from a matrix of its shape.
    pub(super) fn makes_generic(&self, made: &Generic, arguments: &[Operand]) -> bool {
        let may_change_use = self.dialect.has_partly_known_extension;
        match (made.family, arguments) {
            (Family::Vector, _) => true,
            (Family::Matrix, [Operand { ty: Type::Generic(given), .. }]) => {
                made.shares_numbers(given, if may_change_use { 3 } else { 4 })
            }
            (Family::Matrix, [only]) => matches!(only.ty, Type::Numeric(_, Form::Scalar)),
            _ => false,
        }
    }

    /// Gives the result's type, where the arguments decide it.
    pub(super) fn check_generic_call(&mut self, name: &str, call: &Call<'_>) -> Option<Type> {
        let memory = match name {
            "coopMatMulAdd" => return self.check_product(call),
            "tensorReadARM" | "tensorWriteARM" => return self.check_tensor_access(name, call).and(None),
            "coopMatLoadTensorNV" => {
                self.check_decoders(call);
                1
            }
            "coopMatLoad" | "coopMatStore" | "coopVecLoadNV" | "coopVecStoreNV" => 1,
            _ => return None,
        };
        let array = call.arguments.get(memory).filter(|array| !array.ty.is_unjudged())?;
        if array.place.as_ref().is_none_or(|place| place.storage == Storage::Plain) {
            let message = format!("`{name}` needs an array in a buffer, or a `shared` one");
            self.error(rules::INVALID_OPERATION, call.exprs[memory].loc, message);
        }
        None
    }

    fn check_product(&mut self, call: &Call<'_>) -> Option<Type> {
        let [a, b, c] = [0, 1, 2].map(|position| call.arguments.get(position).and_then(generic_of));
        let (a, b, c) = (a?, b?, c?);
        let problem = if !may_equal(a.columns(), b.rows()) {
            "the first matrix needs as many columns as the second has rows"
        } else if !may_equal(a.rows(), c.rows()) || !may_equal(b.columns(), c.columns()) {
            "the third matrix needs the rows of the first, and the columns of the second"
        } else if [a, b, c].iter().zip(0..).any(|(matrix, usage)| !may_equal(matrix.usage(), Some(usage))) {
            "the matrices' uses must be `gl_MatrixUseA`, `gl_MatrixUseB` and `gl_MatrixUseAccumulator`"
        } else {
            ""
        };
        if !problem.is_empty() {
            self.error(rules::NO_MATCHING_CALL, call.loc, problem);
        }
        Some(call.arguments[2].ty.clone())
    }

    /// The first function gives one component, and the second a vector of them.
    fn check_decoders(&mut self, call: &Call<'_>) -> Option<()> {
        let component = generic_of(call.arguments.first()?)?.component;
        let decoder = |expr: &Expr| match expr.kind {
            ExprKind::Name(ref name) if let [only] = &self.overloads_of(name)[..] => {
                Some((name.clone(), only.result.clone()))
            }
            _ => None,
        };
        let decoders: Vec<_> = call.exprs.iter().filter_map(decoder).collect();
        for (position, (name, result)) in decoders.into_iter().enumerate() {
            let (forms, wanted): (&[Form], _) = match position {
                0 => (&[Form::Scalar], "one"),
                _ => (&[Form::Vector(2), Form::Vector(4)], "a vector of 2, 4 or 8"),
            };
            if !forms.iter().any(|form| result.matches(&Type::Numeric(component, *form))) {
                let message = format!("`{}` must return {wanted} `{}`", name.text, component.name());
                self.error(rules::INCOMPATIBLE_TYPES, name.loc, message);
            }
        }
        Some(())
    }

    fn check_tensor_access(&mut self, name: &str, call: &Call<'_>) -> Option<()> {
        let [tensor, coordinates, data, rest @ ..] = &call.arguments[..] else { return None };
        let tensor = generic_of(tensor)?;
        let differs = |it: &Operand| matches!(it.ty.innermost(), Type::Numeric(own, _) if *own != tensor.component);
        let has_fallback = rest.first().and_then(Operand::integer).is_some_and(|it| it & HAS_OUT_OF_BOUNDS_VALUE != 0);
        let is_unfit = |fallback: &Operand| differs(fallback) || fallback.constancy == Constancy::Runtime;
        let problem = match coordinates.ty {
            Type::Array(_, Length::Known(count)) if !may_equal(Some(count), tensor.numbers[0]) => {
                "one coordinate for each of the tensor's dimensions"
            }
            _ if differs(data) => "data of the tensor's own type",
            _ if has_fallback && name == "tensorWriteARM" => "no value for accesses out of bounds",
            _ if has_fallback && rest.get(1).is_none_or(is_unfit) => {
                "a constant of the tensor's own type for reads out of bounds"
            }
            _ => return Some(()),
        };
        self.error(rules::NO_MATCHING_CALL, call.loc, format!("`{name}` takes {problem}"));
        Some(())
    }

    /// Their layout in memory is the driver's secret.
    pub(super) fn check_not_cooperative(&mut self, ty: &Type, loc: Loc) {
        if matches!(ty.innermost(), Type::Generic(generic) if generic.family == Family::Matrix) {
            self.error(rules::INVALID_DECLARATION, loc, "a cooperative matrix cannot lie in a block, or be `shared`");
        }
    }
}
