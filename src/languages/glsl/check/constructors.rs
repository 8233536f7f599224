//! Constructors, and initializer lists.

use super::operators::ARRAYS_AS_VALUES;
use super::{Checker, Gate, Operand, fold, rules};
use crate::base::text::counted;
use crate::languages::c_family::Loc;
use crate::languages::glsl::syntax::ast::{Expr, ExprKind};
use crate::languages::glsl::types::{Constancy, Family, Form, Length, Opaque, Scalar, Texture, TextureKind, Type};

/// An address or a handle, as an integer of 64 bits.
fn is_address(ty: &Type) -> bool {
    matches!(ty, Type::Numeric(Scalar::Uint64, Form::Scalar) | Type::Numeric(Scalar::Uint, Form::Vector(2)))
}

/// The formats have nothing to do with `bool`, and the microscaling ones are made only from constants.
fn lacks_conversion(from: Scalar, to: Scalar, constancy: Constancy) -> bool {
    let is_microscaling = matches!(to, Scalar::E2M1 | Scalar::E3M2 | Scalar::E2M3 | Scalar::UE8M0 | Scalar::MxInt8);
    ((from.is_format() || to.is_format()) && [from, to].contains(&Scalar::Bool))
        || (is_microscaling && from != to && constancy != Constancy::Constant)
}

/// `ty`, with the lengths that it leaves out taken from a value of it.
pub(super) fn completed(ty: &Type, value: &Type) -> Type {
    match (ty, value) {
        (Type::Array(element, length), Type::Array(given, given_length)) => {
            completed(element, given).array(if *length == Length::Unsized { *given_length } else { *length })
        }
        (Type::Array(element, Length::Unsized), _) => completed(element, value).array(Length::Unknown),
        _ => ty.clone(),
    }
}

/// The type of the part at `position` of an array, a struct, a matrix or a vector.
fn part_of(ty: &Type, position: usize) -> Option<Type> {
    Some(match ty {
        Type::Array(element, _) => (**element).clone(),
        Type::Struct(declared) => declared.members.get(position).map_or(Type::Broken, |member| member.ty.clone()),
        Type::Numeric(scalar, Form::Matrix { rows, .. }) => Type::Numeric(*scalar, Form::Vector(*rows)),
        Type::Numeric(scalar, Form::Vector(_)) => Type::Numeric(*scalar, Form::Scalar),
        Type::Generic(generic) if generic.family == Family::Vector => Type::Numeric(generic.component, Form::Scalar),
        Type::Unknown | Type::Broken => ty.clone(),
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn construct(&mut self, ty: Type, exprs: &[Expr], loc: Loc) -> Operand {
        let arguments: Vec<_> = exprs.iter().map(|expr| self.value(expr)).collect();
        if arguments.len() > 1 || !matches!(ty, Type::Numeric(..)) {
            self.require_arithmetic(&ty, loc, "putting together");
        }
        let is_sound = match (&ty, &arguments[..]) {
            (Type::Unknown | Type::Broken, _) => true,
            (Type::Array(..), _) if !self.require(ARRAYS_AS_VALUES, loc, "an array's constructor") => true,
            (Type::Array(..) | Type::Struct(_), _)
                if !ty.traits().has_opaque || self.dialect.has("ARB_bindless_texture") =>
            {
                return self.aggregate(&ty, &arguments, exprs, loc);
            }
            _ if Operand::unjudged(&arguments).is_some() => {
                return Operand::of_operation(ty, &arguments.iter().collect::<Vec<_>>(), || None);
            }
            (Type::Numeric(..), [Operand { ty: Type::Reference(_) | Type::Opaque(_), .. }]) if is_address(&ty) => true,
            (Type::Generic(made), _) => self.makes_generic(made, &arguments),
            (Type::Numeric(..), _) if arguments.iter().any(|it| matches!(it.ty, Type::Generic(_))) => true,
            (Type::Numeric(scalar, form), _) => return self.numeric(*scalar, *form, &arguments, loc),
            (Type::Reference(_), [only]) => is_address(&only.ty) || matches!(only.ty, Type::Reference(_)),
            (Type::Opaque(Opaque::Named("accelerationStructureEXT")), [only]) => is_address(&only.ty),
            (Type::Opaque(_), [only]) => self.dialect.allows(Gate("ARB_bindless_texture")) && !only.ty.is_array(),
            (Type::Opaque(Opaque::Texture(combined)), [texture, sampler]) => {
                let separate = Texture { kind: TextureKind::Separate, is_shadow: false, ..*combined };
                combined.kind == TextureKind::Combined
                    && texture.ty == Type::Opaque(Opaque::Texture(separate))
                    && matches!(sampler.ty, Type::Opaque(Opaque::Named("sampler" | "samplerShadow")))
            }
            _ => false,
        };
        if !is_sound {
            let given: Vec<_> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
            self.error(rules::INVALID_CONSTRUCTOR, loc, format!("`{ty}` cannot be made from `({})`", given.join(", ")));
        }
        match ty {
            Type::Reference(_) | Type::Numeric(..) | Type::Generic(_) => {
                Operand::of_operation(ty, &arguments.iter().collect::<Vec<_>>(), || None)
            }
            _ => Operand::runtime(ty),
        }
    }

    fn numeric(&mut self, scalar: Scalar, form: Form, arguments: &[Operand], loc: Loc) -> Operand {
        let (ty, wanted) = (Type::Numeric(scalar, form), form.components());
        let (mut given, mut problem) = (0, None);
        for argument in arguments {
            match argument.ty {
                Type::Numeric(from, _) if lacks_conversion(from, scalar, argument.constancy) => {
                    problem = Some(format!("cannot be made from this `{}`", argument.ty));
                }
                Type::Numeric(..) if given >= wanted => problem = Some("has more arguments than it can use".into()),
                Type::Numeric(_, from @ Form::Matrix { .. }) if matches!(form, Form::Matrix { .. }) => {
                    self.require(Gate("120 100es"), loc, "making a matrix from a matrix");
                    problem = (arguments.len() > 1).then(|| "takes nothing else beside a matrix".into());
                    given += wanted.max(from.components());
                }
                Type::Numeric(_, from) => given += from.components(),
                ref other => problem = Some(format!("cannot be made from `{other}`")),
            }
        }
        if problem.is_none() && given != 1 && given < wanted {
            problem = Some(format!("needs {}, but is given {given}", counted(wanted, "component")));
        }
        let is_sound = problem.is_none();
        if let Some(problem) = problem {
            self.error(rules::INVALID_CONSTRUCTOR, loc, format!("`{ty}` {problem}"));
        }
        let fold = || is_sound.then(|| fold::construct(scalar, form, arguments)).flatten();
        Operand::of_operation(ty, &arguments.iter().collect::<Vec<_>>(), fold)
    }

    /// A value with one argument for each of its parts.
    fn aggregate(&mut self, ty: &Type, parts: &[Operand], exprs: &[Expr], loc: Loc) -> Operand {
        let ty = match parts.first() {
            Some(first) => completed(ty, &first.ty.clone().array(Length::Known(parts.len() as u32))),
            None => ty.clone(),
        };
        let wanted = match &ty {
            Type::Array(_, Length::Known(length)) => *length as usize,
            Type::Struct(declared) => declared.members.len(),
            Type::Numeric(_, Form::Vector(count) | Form::Matrix { columns: count, .. }) => (*count).into(),
            _ => parts.len().max(1),
        };
        let mut is_sound = wanted == parts.len();
        if !is_sound {
            let message = format!("`{ty}` has {}, but is given {}", counted(wanted, "part"), parts.len());
            self.error(rules::INVALID_CONSTRUCTOR, loc, message);
        }
        let part_type = |position| part_of(&ty, position).unwrap_or(Type::Broken);
        for (position, (part, expr)) in parts.iter().zip(exprs).enumerate() {
            is_sound = is_sound && self.check_converts(part, &part_type(position), expr.loc);
        }
        Operand::of_operation(ty.clone(), &parts.iter().collect::<Vec<_>>(), || {
            ty.components().filter(|count| is_sound && *count <= fold::MAX_COMPONENTS)?;
            let values = parts.iter().enumerate().map(|(position, part)| part.value_as(&part_type(position)));
            Some(values.collect::<Option<Vec<_>>>()?.concat().into())
        })
    }

    /// An expression or a list, for a variable of type `ty`. The caller checks that it converts.
    pub(super) fn initializer(&mut self, expr: &Expr, ty: &Type) -> Operand {
        let ExprKind::List(items) = &expr.kind else { return self.value(expr) };
        if items.is_empty() {
            self.require(Gate("EXT_null_initializer"), expr.loc, "an empty initializer");
            return Operand::runtime(Type::Unknown);
        }
        self.require(Gate("420 ARB_shading_language_420pack"), expr.loc, "an initializer list");
        if part_of(ty, 0).is_none() {
            return self.fail(rules::INVALID_CONSTRUCTOR, expr.loc, format!("`{ty}` has no parts for a list to fill"));
        }
        for (position, item) in items.iter().enumerate() {
            let is_empty = matches!(&item.kind, ExprKind::List(inner) if inner.is_empty());
            if is_empty && part_of(ty, position).is_some_and(|part| part.is_array()) {
                self.error(rules::INVALID_CONSTRUCTOR, item.loc, "only a whole variable can have an empty initializer");
            }
        }
        let part = |(position, item)| self.initializer(item, &part_of(ty, position).unwrap_or(Type::Broken));
        let parts: Vec<_> = items.iter().enumerate().map(part).collect();
        self.aggregate(ty, &parts, items, expr.loc)
    }
}
