//! `Type(arguments)` and casts.

use super::calls::{constancy, counted};
use super::convert::{INIT, truncates};
use super::operand::{Overloads, Value};
use super::overloads::Choice;
use super::{Checker, rules};
use crate::languages::c_family::{Loc, Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{DeclKind, ExprId, FunctionKind};
use crate::languages::slang::types::{Def, Kind, Scalar, Ty};

impl Checker<'_> {
    /// `loc` is where the type is named.
    pub(super) fn construct(&mut self, expr: ExprId, loc: Loc, ty: &Ty, arguments: &[Value]) -> Value {
        let constant = match arguments {
            [only] => only.constant.convert(self.model.enum_tag(ty).unwrap_or(ty.clone()).as_scalar()),
            _ => constancy(arguments),
        };
        let value = Value::new(expr, ty.clone()).worth(constant);
        let is_excused = |argument: &Value| argument.ty.is_pack() || *argument.ty.kind() == Kind::Error;
        if ty.is_silent()
            || ((ty.is_abstract() || self.model.is_existential(ty)) && arguments.is_empty())
            || arguments.iter().any(is_excused)
            || self.model.primal_of_synthesized(ty).is_some()
        {
            return value;
        }
        let is_element = |only: &Value| matches!(ty.kind(), Kind::Array(element, _) if *element == only.ty);
        if matches!(ty.kind(), Kind::Array(_, None)) && (arguments.len() > 1 || arguments.iter().any(is_element)) {
            return Value { ty: self.read_list(expr, ty, arguments), ..value };
        }
        if let [ref only] = *arguments {
            if *only.ty.kind() == Kind::List && ty.def().is_none() {
                return Value { ty: self.initialize(only, ty), ..value };
            }
            if only.ty == *ty {
                return value.at(only.place.clone());
            }
            if self.casts(&only.ty, ty) || self.is_zero_cast(only, ty) {
                return value;
            }
        }
        if ty.is_numeric() && self.fills(ty, arguments) {
            return value;
        }
        self.call_constructor(expr, loc, ty, arguments);
        value
    }

    /// `(Light)0` clears a struct.
    fn is_zero_cast(&self, value: &Value, ty: &Ty) -> bool {
        value.is_literal && value.constant == Constant::Int(0) && !self.declares_constructor(ty)
    }

    /// Whether a cast takes a value from one type to the other without a constructor.
    pub(super) fn casts(&self, from: &Ty, to: &Ty) -> bool {
        let model = self.model;
        if from.may_equal(to) || to.is_void() || model.is_subtype(from, to) {
            return true;
        }
        let tag = |ty: &Ty| {
            model
                .enum_tag(ty)
                .or_else(|| (ty.is_abstract() && model.implements(ty, "__EnumType")).then(|| Ty::scalar(Scalar::Int)))
        };
        let (from, to) =
            (tag(from).or_else(|| model.dereferenced(from)).unwrap_or(from.clone()), tag(to).unwrap_or(to.clone()));
        let is_single =
            |ty: &Ty| self.is_scalar(ty) || matches!(ty.kind(), Kind::Vector(_, count) if count.may_equal(&Ty::int(1)));
        let is_pointer = |ty: &Ty| matches!(ty.kind(), Kind::Pointer(..) | Kind::NullLiteral);
        let differ = |a: &Ty, b: &Ty| !a.may_equal(b);
        match (from.kind(), to.kind()) {
            _ if is_pointer(&from) || is_pointer(&to) => [from, to]
                .into_iter()
                .all(|ty| is_pointer(&ty) || ty.is_numeric() && !matches!(ty.kind(), Kind::Matrix(..))),
            _ if is_single(&from) => to.is_numeric() || self.is_scalar(&to),
            (Kind::Vector(_, n), Kind::Vector(_, m)) => !differ(n, m),
            (Kind::Vector(_, count), Kind::Matrix(_, _, columns)) => {
                !differ(count, columns) || components(&to) == Some(1) || components(&from) == components(&to)
            }
            (Kind::Matrix(..), Kind::Vector(_, count)) => count.as_int() == Some(4),
            (Kind::Matrix(..), Kind::Matrix(..)) => {
                truncates(&from, &to) || components(&from).zip(components(&to)).is_none()
            }
            _ => false,
        }
    }

    /// Whether the arguments make up the vector or matrix.
    pub(super) fn fills(&mut self, ty: &Ty, arguments: &[Value]) -> bool {
        if arguments.len() < 2 || ty.as_scalar().is_some() {
            return false;
        }
        let Some(needed) = components(ty) else { return true };
        let mut sizes = smallvec::SmallVec::<[i64; 4]>::new();
        for argument in arguments {
            let given = self.model.dereferenced(&argument.ty).unwrap_or(argument.ty.clone());
            sizes.push(match components(&given) {
                Some(size) => size,
                None if self.is_scalar(&given) || self.model.enum_tag(&given).is_some() || given == *ty.element() => 1,
                None if given.is_vague() || given.is_generic() || *given.kind() == Kind::List => return true,
                None if self.cost(argument, ty.element()).is_some() => 1,
                None => return false,
            });
        }
        let is_matrix = |argument: &Value| matches!(argument.ty.kind(), Kind::Matrix(..));
        let adds_up = sizes.iter().try_fold(0, |sum: i64, &size| sum.checked_add(size)) == Some(needed);
        match ty.kind() {
            _ if adds_up && self.uses_glsl() => true,
            // A scalar beside a pair is widened into the other pair.
            Kind::Vector(..) => {
                (adds_up || needed == 4 && matches!(sizes[..], [1, 2] | [2, 1])) && !arguments.iter().any(is_matrix)
            }
            Kind::Matrix(_, rows, columns) => {
                let is_row = |&size: &i64| size == 1 || Some(size) == columns.as_int();
                let by_rows = rows.as_int() == Some(sizes.len() as i64) && sizes.iter().all(is_row);
                by_rows || (adds_up && (sizes.iter().all(|&size| size == 1) || is_matrix(&arguments[0])))
            }
            _ => false,
        }
    }

    pub(super) fn declares_constructor(&self, ty: &Ty) -> bool {
        let is_constructor =
            |def| self.model.function(def).is_some_and(|function| function.kind == FunctionKind::Constructor);
        ty.def().is_some_and(|def| self.model.decl(def).members().iter().any(|&id| is_constructor(def.sibling(id))))
    }

    /// Checks the arguments against the declared constructors, or against the one that a struct gets from its fields.
    pub(super) fn call_constructor(&mut self, expr: ExprId, loc: Loc, ty: &Ty, arguments: &[Value]) {
        let model = self.model;
        let mut found = self.members_named(ty, INIT);
        let is_own = ty.def().is_some_and(|def| !def.is_library() && !model.is_enum(def) && !model.is_interface(def));
        if is_own || ty.is_numeric() || model.enum_tag(ty).is_some() {
            let is_inherited = |def: Def| model.parent(def).is_some_and(|parent| model.is_interface(parent));
            let is_synthesized = |def: Def| is_own && model.signature(def).required == 0;
            found.members.retain(|member| !is_inherited(member.def) || is_synthesized(member.def));
        }
        let is_open = found.is_open || found.inaccessible.is_some() || model.may_lack_names(self.scope.def);
        let name = Name { text: ty.def().map_or(INIT.into(), |def| model.name(def).clone()), loc };
        let mut overloads = Overloads { name, members: found.members, receiver: None, written: None, is_open };
        let choice = self.choose(&overloads, arguments);
        if matches!(choice, Choice::None(_)) {
            if matches!(arguments, [only] if self.cost(only, ty).is_some())
                || self.excuse(&overloads, arguments).is_some() && (is_open || !is_own)
            {
                return;
            }
            match ty.kind() {
                Kind::Named(def, _)
                    if !self.declares_constructor(ty) && !model.is_enum(*def) && !model.is_interface(*def) =>
                {
                    return self.construct_from_fields(loc, ty, arguments);
                }
                Kind::Array(..) | Kind::Tuple(_) | Kind::Local(..) => {
                    self.read_list(expr, ty, arguments);
                    return;
                }
                _ if overloads.members.is_empty() || ty.is_numeric() => {
                    return self.cannot_construct(loc, ty, arguments);
                }
                _ => overloads.name.text = Symbol::new(self.show(ty)),
            }
        }
        self.finish_call(expr, None, &overloads, arguments, choice);
    }

    fn cannot_construct(&mut self, loc: Loc, ty: &Ty, arguments: &[Value]) {
        let name = self.show(ty);
        let given: Option<i64> =
            arguments.iter().try_fold(0_i64, |sum, argument| sum.checked_add(components(&argument.ty)?));
        let message = match (arguments, given.zip(components(ty))) {
            (_, Some((given, needed))) if given != needed => {
                format!(
                    "`{name}` has {}, and ({}) gives {given}",
                    counted(needed as usize, "component"),
                    self.show_arguments(arguments)
                )
            }
            ([only], _) => format!("`{}` does not convert to `{name}`", self.show(&only.ty)),
            _ => format!("`{name}` cannot be made from ({})", self.show_arguments(arguments)),
        };
        match arguments {
            [_] => self.error(rules::INCOMPATIBLE_TYPES, "E30019", loc, message),
            _ => self.error(rules::NO_MATCHING_CALL, "E39999", loc, message),
        };
    }

    /// The fields of a struct, with those of its bases first.
    pub(super) fn all_fields(&self, ty: &Ty) -> Vec<(Def, Ty)> {
        let hierarchy = self.model.hierarchy(ty);
        let structs = hierarchy.supertypes.iter().rev().filter(|&ty| !self.model.is_existential(ty));
        structs.flat_map(|ty| self.model.fields(ty)).collect()
    }

    /// A field after the arguments that has no default and cannot be cleared: a resource, or one with constructors.
    pub(super) fn unfilled(&self, fields: &[(Def, Ty)], arguments: &[Value]) -> Option<Def> {
        let model = self.model;
        let has_default =
            |def| matches!(model.decl(def).kind, DeclKind::Variable(variable) if variable.value.is_some());
        let needs_value = |&&(def, ref ty): &&(Def, Ty)| {
            let is_made = self.declares_constructor(ty) && ty.def().is_some_and(|def| !def.is_library());
            !has_default(def) && (self.holds_resource(ty) || is_made && !model.is_existential(ty))
        };
        let is_sure = !arguments.iter().any(|argument| argument.ty.is_silent());
        let is_alike =
            fields.iter().all(|&(def, _)| !has_default(def) && model.visibility(def) == model.visibility(fields[0].0));
        fields.iter().skip(arguments.len()).find(needs_value).filter(|_| is_sure && is_alike).map(|&(def, _)| def)
    }

    pub(super) fn needs_field(&mut self, loc: Loc, ty: &Ty, field: Def) {
        let message = format!(
            "`{}` needs a value for `{}`, which cannot be cleared to zero",
            self.show(ty),
            self.model.name(field)
        );
        self.error(rules::WRONG_ARGUMENT_COUNT, "E39999", loc, message);
    }

    fn construct_from_fields(&mut self, loc: Loc, ty: &Ty, arguments: &[Value]) {
        let fields = self.all_fields(ty);
        let is_settable = |&(def, _): &(Def, Ty)| {
            let has_default =
                matches!(self.model.decl(def).kind, DeclKind::Variable(variable) if variable.value.is_some());
            !has_default || ty.def().is_none_or(|owner| self.model.visibility(def) >= self.model.visibility(owner))
        };
        let fields: Vec<_> = fields.into_iter().filter(is_settable).collect();
        if let Some(field) = self.unfilled(&fields, arguments) {
            return self.needs_field(loc, ty, field);
        }
        if arguments.len() > fields.len() {
            if arguments.len() == 1 {
                return self.cannot_construct(loc, ty, arguments);
            }
            let message =
                format!("`{}` has {}, not {}", self.show(ty), counted(fields.len(), "field"), arguments.len());
            self.error(rules::WRONG_ARGUMENT_COUNT, "E39999", loc, message);
        } else if !self.succeeds(|checker| {
            _ = checker.read_list(arguments.first().map_or(ExprId(0), |first| first.expr), ty, arguments)
        }) {
            for (argument, &(field, ref needed)) in arguments.iter().zip(&fields) {
                if self.cost(argument, needed).is_none() {
                    return self.mismatch(argument, needed, &format!(" for the field `{}`", self.model.name(field)));
                }
            }
        }
    }
}

/// How many scalars a scalar, vector or matrix of known size holds.
pub(super) fn components(ty: &Ty) -> Option<i64> {
    match ty.kind() {
        Kind::Scalar(_) => Some(1),
        Kind::Vector(_, count) => count.as_int(),
        Kind::Matrix(_, rows, columns) => rows.as_int()?.checked_mul(columns.as_int()?),
        _ => None,
    }
}
