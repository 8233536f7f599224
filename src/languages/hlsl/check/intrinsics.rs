//! Holds a call against the table of intrinsics.

use super::calls::{Arguments, Mismatch};
use super::conversions::Cost;
use super::facts::Restricted;
use super::{Checker, Operand, Place};
use crate::languages::c_family::Loc;
use crate::languages::hlsl::builtins::{self, Domain, Intrinsic, Pattern, Size};
use crate::languages::hlsl::rules::INVALID_OPERATION;
use crate::languages::hlsl::syntax::ast::{DeclId, ExprKind};
use crate::languages::hlsl::types::{Arg, Form, Item, Numeric, Object, Scalar, Type, Value};

/// What the arguments of one call have in common.
#[derive(Default)]
struct Shared {
    scalar: Option<Scalar>,
    form: Option<Form>,
    /// An argument that has a say in them is not known.
    is_scalar_vague: bool,
    is_form_vague: bool,
    /// The type in `<>`, or that of the argument which stands for it.
    stated: Option<Type>,
}

impl Checker<'_> {
    /// Gives the result's type.
    pub(super) fn try_intrinsic(
        &mut self,
        intrinsic: &Intrinsic,
        this: Option<&Object>,
        stated: Option<&[Arg]>,
        arguments: &Arguments<'_>,
    ) -> Result<(Type, Cost), Mismatch> {
        let (prototype, parameters) = (intrinsic.prototype(), intrinsic.parameters(this.map(|object| object.class)));
        let (least, most) = (parameters.clone().filter(|it| !it.is_optional).count(), parameters.clone().count());
        if arguments.len() < least || (arguments.len() > most && !prototype.is_variadic) {
            return Err(Mismatch::Count { least, most });
        }
        if intrinsic.has_trait("product") {
            return self.product(&arguments[0].0.ty, &arguments[1].0.ty);
        }
        let takes_type =
            prototype.result == Pattern::Stated || parameters.clone().any(|it| it.pattern == Pattern::Stated);
        if stated.is_some_and(|stated| stated.len() > usize::from(takes_type)) && this.is_some() {
            return Err(Mismatch::Deduction);
        }
        let stated =
            stated.and_then(<[Arg]>::first).map(|it| if let Arg::Type(ty) = it { ty.clone() } else { Type::Unknown });
        let mut shared = Shared { stated, ..Shared::default() };
        let mut is_settled = false;
        for (position, (parameter, (argument, _))) in parameters.clone().zip(arguments).enumerate() {
            if !is_settled && !matches!(parameter.direction, "out" if position > 0 && shared.form.is_some()) {
                self.share(&mut shared, parameter.pattern, &argument.ty)
                    .map_err(|words| Mismatch::Argument(position, Err(words)))?;
            }
            // The place of an atomic operation decides its type.
            is_settled |= parameter.direction == "ref";
        }
        if let Some(scalar) = shared.scalar.filter(|_| !shared.is_scalar_vague) {
            shared.scalar =
                Some(admit(prototype.domain, scalar).ok_or(Mismatch::Argument(0, Err(prototype.domain.describe())))?);
        }
        let mut total = Cost::default();
        for (position, (parameter, (argument, _))) in parameters.zip(arguments).enumerate() {
            if parameter.pattern == Pattern::Struct
                && !matches!(argument.ty, Type::Struct(_) | Type::Object(_) | Type::Unknown | Type::Error)
            {
                return Err(Mismatch::Argument(position, Err("a struct")));
            }
            let wanted = self.type_of_pattern(parameter.pattern, &shared, this);
            let given = self.as_number(&argument.ty).map_or(argument.ty.clone(), Type::Numeric);
            let is_numeric = matches!(parameter.pattern, Pattern::Numeric(..));
            let cost = self.cost(if is_numeric { &given } else { &argument.ty }, &wanted);
            total += cost.ok_or(Mismatch::Argument(position, Ok(wanted)))?;
        }
        let result = match prototype.result {
            Pattern::Stated if shared.stated.is_none() => Type::UINT,
            pattern => self.type_of_pattern(pattern, &shared, this),
        };
        Ok((result, total))
    }

    /// Lets one argument have its say. The error is what it should have been.
    fn share(&mut self, shared: &mut Shared, pattern: Pattern, given: &Type) -> Result<(), &'static str> {
        let Pattern::Numeric(scalar, size) = pattern else {
            if pattern == Pattern::Stated {
                shared.stated.get_or_insert_with(|| given.concrete());
            }
            return Ok(());
        };
        let shares_form = matches!(size, Size::Shared | Size::SharedVector | Size::SharedMatrix);
        let Some(number) = self.as_number(given) else {
            shared.is_scalar_vague |= scalar.is_none();
            shared.is_form_vague |= shares_form;
            let is_vague =
                !given.is_known() || matches!(given, Type::Struct(item) if self.has_conversion_operator(item));
            return if is_vague { Ok(()) } else { Err("a scalar, a vector or a matrix") };
        };
        if scalar.is_none() {
            shared.scalar = Some(shared.scalar.map_or(number.scalar, |earlier| earlier.common(number.scalar)));
        }
        let form = match (size, number.form) {
            _ if !shares_form => return Ok(()),
            (Size::SharedVector, Form::Matrix(1, count) | Form::Matrix(count, 1)) => Form::Vector(count),
            (Size::SharedVector, Form::Matrix(..)) => return Err("a vector"),
            (Size::SharedMatrix, Form::Scalar) => Form::Matrix(1, 1),
            (Size::SharedMatrix, Form::Vector(_)) => return Err("a matrix"),
            (_, form) => form,
        };
        shared.form = Some(
            shared
                .form
                .map_or(Some(form), |earlier| earlier.common(form))
                .ok_or("a value of the same form as the others")?,
        );
        Ok(())
    }

    fn type_of_pattern(&mut self, pattern: Pattern, shared: &Shared, this: Option<&Object>) -> Type {
        let element = this.map_or(Type::Unknown, |object| object.element.clone());
        match pattern {
            Pattern::Void => Type::Void,
            Pattern::Any | Pattern::Struct => Type::Unknown,
            Pattern::Stated => shared.stated.clone().unwrap_or(Type::Unknown),
            Pattern::Element => element,
            Pattern::FourOfElement => {
                element.as_numeric().map_or(Type::Unknown, |it| Type::numeric(it.scalar, Form::Vector(4)))
            }
            Pattern::Named("string") => Type::String,
            Pattern::Named(name) => match builtins::class_named(name) {
                Some(class) => {
                    Type::object(class, if class.element == builtins::Element::None { Type::Void } else { element })
                }
                None => {
                    let declared = self.unit.named(DeclId::ROOT, &crate::languages::c_family::Symbol::new(name));
                    if let [only] = declared { Type::Struct(Item::plain(*only)) } else { Type::Unknown }
                }
            },
            Pattern::Numeric(scalar, size) => {
                let scalar = scalar.or(shared.scalar.filter(|_| !shared.is_scalar_vague));
                let form = match (size, shared.form.filter(|_| !shared.is_form_vague)) {
                    (Size::Transposed, Some(Form::Matrix(rows, columns))) => Some(Form::Matrix(columns, rows)),
                    (_, form) => size.form(this.map(|object| object.class)).or(form),
                };
                scalar.zip(form).map_or(Type::Unknown, |(scalar, form)| Type::numeric(scalar, form))
            }
        }
    }

    /// `mul`. Sizes that should agree are cut down to the lesser.
    fn product(&mut self, first: &Type, second: &Type) -> Result<(Type, Cost), Mismatch> {
        let numbers = [self.as_number(first), self.as_number(second)];
        if let Some(position) =
            [first, second].iter().zip(&numbers).position(|(ty, number)| ty.is_known() && number.is_none())
        {
            return Err(Mismatch::Argument(position, Err("a scalar, a vector or a matrix")));
        }
        let [Some(left), Some(right)] = numbers else { return Ok((Type::Unknown, Cost::default())) };
        let form = match (left.form, right.form) {
            (Form::Scalar, form) | (form, Form::Scalar) => form,
            (Form::Vector(_), Form::Vector(_)) => Form::Scalar,
            (Form::Vector(_), Form::Matrix(_, columns)) => Form::Vector(columns),
            (Form::Matrix(rows, _), Form::Vector(_)) => Form::Vector(rows),
            (Form::Matrix(rows, _), Form::Matrix(_, columns)) => Form::Matrix(rows, columns),
        };
        let scalar = admit(Domain::Number, left.scalar.common(right.scalar)).unwrap_or(Scalar::Float);
        Ok((Type::numeric(scalar, form), Cost::default()))
    }

    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: &'static Intrinsic,
        result: Type,
        object: Option<&Operand>,
        arguments: &Arguments<'_>,
        loc: Loc,
    ) -> Operand {
        let class = object.and_then(|object| object.ty.as_object()).map(|object| object.class);
        for (parameter, (argument, expr)) in intrinsic.parameters(class).zip(arguments) {
            if !parameter.direction.is_empty() {
                self.require_writable(argument, expr);
            }
            let is_variable = matches!(expr.kind, ExprKind::Path(_));
            if parameter.direction == "ref" && argument.place == Place::Private && is_variable && argument.ty.is_known()
            {
                self.error(
                    INVALID_OPERATION,
                    expr.loc,
                    "an atomic operation needs `groupshared` memory or an element of a resource",
                );
            }
        }
        if intrinsic.is_restricted() {
            self.note_restricted(Restricted::Intrinsic(intrinsic), loc);
        }
        if self.is_reporting() {
            self.check_special_arguments(intrinsic, arguments);
        }
        if let Some(object) = object {
            self.note_access(object, Some(intrinsic), arguments, &result);
        }
        if let Some(origin) = object.and_then(|object| object.origin).filter(|_| intrinsic.has_trait("counter")) {
            self.summary.uses[origin].has_counter = true;
        }
        let place = match class {
            Some(class)
                if intrinsic.has_trait("place") && !class.name.starts_with("RW") && class.name.contains("Input") =>
            {
                Place::ReadOnly("lies in a record that is only read")
            }
            _ if intrinsic.has_trait("place") || !result.is_known() => Place::Shared,
            _ => Place::Temporary,
        };
        let value = fold(intrinsic.name, &result, arguments);
        Operand { ty: result, value, place, origin: None }
    }
}

/// The scalar in which the intrinsic works on arguments of this one.
fn admit(domain: Domain, scalar: Scalar) -> Option<Scalar> {
    use Scalar::*;
    let is_admitted = match domain {
        Domain::Any => true,
        Domain::Number => return Some(if scalar == Bool { Int } else { scalar }),
        Domain::Float => return Some(if scalar.is_float() { scalar } else { Float }),
        Domain::Integer => return Some(if scalar.is_integer() { scalar } else { Int }),
        Domain::Double => return (scalar == Double || scalar.is_literal()).then_some(Double),
        Domain::Signed => matches!(scalar, LiteralInt | Int | Int16 | Min16Int),
        Domain::Unsigned => {
            return matches!(scalar, LiteralInt | Uint | Uint16 | Uint64 | Min16Uint).then(|| scalar.max(Min16Uint));
        }
        Domain::Bits32 => !matches!(scalar, Int16 | Uint16 | Int64 | Uint64 | Double),
        Domain::Bits16 => !matches!(scalar, Int | Uint | Float | Int64 | Uint64 | Double),
        Domain::Atomic => matches!(scalar, Int | Uint | Int64 | Uint64 | PackedInt8 | PackedUint8),
        Domain::AtomicFloat => scalar == Float,
    };
    is_admitted.then_some(scalar)
}

/// DXC folds these two in the length of an array.
fn fold(name: &str, result: &Type, arguments: &Arguments<'_>) -> Value {
    let is_integer = matches!(result, Type::Numeric(Numeric { scalar, form: Form::Scalar, .. }) if scalar.is_integer());
    let value =
        |position: usize| arguments.get(position)?.0.value.converted(result).int().filter(|it| is_integer && *it >= 0);
    match (name, value(0).zip(value(1))) {
        ("min", Some((first, second))) => Value::Int(first.min(second)),
        ("max", Some((first, second))) => Value::Int(first.max(second)),
        _ => Value::Unknown,
    }
}
