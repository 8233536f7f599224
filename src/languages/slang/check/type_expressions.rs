//! Expressions that name types.

use super::operand::{Operand, Value};
use super::{Checker, Diagnostic, rules};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::c_family::Loc;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Bound, Member, Solver, Unsolved, element_of, like};
use crate::languages::slang::syntax::ast::{ConstraintKind, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::{
    DEVICE, Def, Former, Gap, Kind, MAX_GENERIC_PARTS, MAX_TYPE_DEPTH, READ_WRITE, Scalar, Ty, Tys,
};

impl Checker<'_> {
    pub(crate) fn ty(&mut self, expr: ExprId) -> Ty {
        let operand = self.operand(expr, true);
        self.as_type(expr, operand)
    }

    pub(super) fn as_type(&mut self, expr: ExprId, operand: Operand) -> Ty {
        let what = match operand {
            Operand::Type(ty) => return ty,
            Operand::Value(value) if value.ty.is_silent() => return value.ty,
            Operand::Generic(_) | Operand::Former(_) => {
                let ty = match operand {
                    Operand::Generic(generic) => self.instantiate(expr, *generic, &[]),
                    Operand::Former(former) => self.form(expr, former, &[]),
                    _ => Ty::error(),
                };
                self.note_operand(expr, &Operand::Type(ty.clone()));
                return ty;
            }
            Operand::Value(_) => "a value",
            Operand::Functions(_) => "a function",
            Operand::Namespace(_) => "a namespace",
        };
        self.error(
            rules::WRONG_KIND_OF_NAME,
            "E30060",
            self.loc(expr),
            format!("a type is needed here, and this is {what}"),
        )
    }

    /// A type, or an integer as a type.
    pub(crate) fn generic_argument(&mut self, expr: ExprId) -> Ty {
        match self.operand(expr, false) {
            Operand::Value(value) if value.ty.is_silent() => value.ty,
            Operand::Value(value) => self.constant_argument(expr, value.constant, "a generic argument"),
            Operand::Functions(_) => Ty::unknown(Gap::Autodiff),
            operand => self.as_type(expr, operand),
        }
    }

    /// An expression that the compiler must work out, wherever it stands.
    pub(super) fn constant_value(&mut self, expr: ExprId) -> Value {
        let was_running = std::mem::take(&mut self.frame.is_running);
        let value = self.value(expr);
        self.frame.is_running = was_running;
        value
    }

    pub(super) fn constant_argument(&mut self, expr: ExprId, constant: Constant, what: &str) -> Ty {
        constant.to_argument().unwrap_or_else(|| {
            self.error(rules::NEEDS_CONSTANT, "E39999", self.loc(expr), format!("{what} must be known when compiling"))
        })
    }

    /// `base<arguments>`
    pub(super) fn apply(&mut self, expr: ExprId, base: ExprId, arguments: &[ExprId], as_type: bool) -> Operand {
        let generic = self.operand(base, as_type);
        let arguments: Tys = arguments.iter().map(|&argument| self.generic_argument(argument)).collect();
        let ty = match generic {
            Operand::Functions(mut overloads) => {
                overloads.written = Some(arguments);
                return Operand::Functions(overloads);
            }
            Operand::Generic(generic) => self.instantiate(expr, *generic, &arguments),
            Operand::Former(former) => self.form(expr, former, &arguments),
            Operand::Type(ty) if arguments.is_empty() => ty,
            Operand::Type(ty) | Operand::Value(Value { ty, .. }) if ty.is_silent() => ty,
            _ => self.error(
                rules::GENERIC_ARGUMENTS,
                "E39999",
                self.loc(base),
                "this is not generic, and takes no `<...>`",
            ),
        };
        self.within_limits(expr, &ty, &arguments);
        Operand::Type(ty)
    }

    /// Reports a type that is the first to pass a limit.
    pub(super) fn within_limits(&mut self, expr: ExprId, ty: &Ty, parts: &[Ty]) {
        if *ty.kind() == Kind::Unknown(Gap::Limit) && !parts.iter().any(|part| part.is_vague()) {
            let message = format!(
                "this type expands past the limit of {MAX_TYPE_DEPTH} levels of nesting or {MAX_GENERIC_PARTS} generic parts"
            );
            self.error(LIMIT_EXCEEDED, "E39997", self.loc(expr), message);
        }
    }

    fn is_value_argument(&self, argument: &Ty) -> Option<bool> {
        match argument.kind() {
            Kind::Error | Kind::Unknown(_) => None,
            Kind::Int(_) | Kind::Arithmetic(..) => Some(true),
            Kind::Param(def) | Kind::Associated(_, def) => {
                Some(matches!(self.model.decl(*def).kind, DeclKind::ValueParameter { .. } | DeclKind::Variable(_)))
            }
            _ => Some(false),
        }
    }

    pub(super) fn fits_parameter(&self, parameter: Def, argument: &Ty) -> bool {
        let takes_value = matches!(self.model.decl(parameter).kind, DeclKind::ValueParameter { .. });
        self.is_value_argument(argument).is_none_or(|is_value| is_value == takes_value)
    }

    fn instantiate(&mut self, expr: ExprId, generic: Member, arguments: &[Ty]) -> Ty {
        let (model, def, loc) = (self.model, generic.def, self.loc(expr));
        let (name, parameters) = (model.name(def), model.decl(def).generic_parameters());
        let has_pack = parameters.iter().any(|&id| model.is_pack(def.sibling(id)));
        let is_unsure = has_pack || model.decl(def).is_broken || arguments.iter().any(|ty| ty.is_pack());
        if arguments.len() > parameters.len() && !is_unsure {
            let message = format!("`{name}` takes {} generic arguments, not {}", parameters.len(), arguments.len());
            return self.error(rules::GENERIC_ARGUMENTS, "E30441", loc, message);
        }
        let (mut substitution, mut all) = (generic.substitution.clone(), Tys::new());
        for (index, parameter) in parameters.iter().map(|&id| def.sibling(id)).enumerate() {
            let default = || model.default_argument(parameter).map(|default| model.substitute(&default, &substitution));
            let argument = match arguments.get(index).cloned().filter(|_| !model.is_pack(parameter)).or_else(default) {
                Some(argument) if is_unsure || self.fits_parameter(parameter, &argument) => argument,
                Some(argument) => {
                    let kind = if self.is_value_argument(&argument) == Some(true) { "a type" } else { "a value" };
                    let message = format!(
                        "`{}` of `{name}` must be {kind}, not `{}`",
                        model.name(parameter),
                        self.show(&argument)
                    );
                    return self.error(rules::GENERIC_ARGUMENTS, "E30060", loc, message);
                }
                None if is_unsure => Ty::unknown(Gap::Pack),
                None if arguments.is_empty() && model.ancestors(self.scope.def).any(|outer| outer == def) => {
                    Ty::new(Kind::Param(parameter))
                }
                None => {
                    let message = format!("`{name}` needs an argument for `{}`", model.name(parameter));
                    let code = if arguments.is_empty() { "E30408" } else { "E30441" };
                    return self.error(rules::GENERIC_ARGUMENTS, code, loc, message);
                }
            };
            substitution.bind(&Ty::new(Kind::Param(parameter)), &argument);
            all.push(argument);
        }
        let ty = model.substitute(&model.type_of(def), &substitution);
        // Constraints do not change the type, and checking them may need the very declaration being resolved.
        if self.is_reporting && !is_unsure {
            let mut solver = Solver::new(model, def);
            solver.write(&all);
            if let Err(Unsolved::Unmet(bound)) = solver.solve(&generic.substitution) {
                self.unmet(loc, def, bound);
            }
            self.library_type_rules(loc, &ty);
        } else if self.is_reporting
            && let Some(bound) = self.unmet_by_written_pack(def, arguments)
        {
            self.unmet(loc, def, bound);
        }
        ty
    }

    pub(super) fn unmet(&mut self, loc: Loc, generic: Def, bound: Bound) {
        if self.is_loosely_constrained(&bound.subject) || self.model.may_lack_names(self.scope.def) {
            return;
        }
        let (name, subject, needed) = (self.model.name(generic), self.show(&bound.subject), self.show(&bound.bound));
        let (code, message) = match (bound.kind, self.describe_library_bound(&bound.bound)) {
            (ConstraintKind::Conforms, Some(kind)) => ("E38029", format!("`{name}` needs {kind}, not `{subject}`")),
            (ConstraintKind::Conforms, None) => {
                ("E38029", format!("`{subject}` does not conform to `{needed}`, as `{name}` needs"))
            }
            (ConstraintKind::Converts, _) => ("E30440", format!("`{name}` needs `{needed}` to convert to `{subject}`")),
            _ => ("E30440", format!("`{name}` needs `{subject}` to be `{needed}`")),
        };
        let error = Diagnostic::new(rules::UNMET_CONSTRAINT, loc, message).compiler_code(code);
        self.report(self.declared_at(error, generic));
    }

    /// The library's `__` interfaces mean nothing to a reader by name.
    fn describe_library_bound(&self, bound: &Ty) -> Option<&'static str> {
        Some(match self.model.library_name(bound)? {
            "__Values" => "a scalar, a vector or a matrix",
            "__NotMatrix" => "a scalar or a vector",
            "__Bits" => "an integer or a `bool`, or a vector or matrix of them",
            "__AtomicNumbers" => "a single number",
            "__Numbers" => "a number, or a vector or matrix of numbers",
            "__Integers" => "an integer, or a vector or matrix of integers",
            "__Floats" => "a floating-point number, or a vector or matrix of them",
            _ => return None,
        })
    }

    pub(super) fn declared_at(&self, error: Diagnostic, def: Def) -> Diagnostic {
        let name = &self.model.decl(def).name;
        if def.is_library() { error } else { error.related(name.loc, format!("`{}` is declared here", name.text)) }
    }

    fn form(&mut self, expr: ExprId, former: Former, arguments: &[Ty]) -> Ty {
        if let Some(pack) = arguments.iter().find(|ty| ty.is_pack()) {
            return pack.clone();
        }
        let (float, four) = (Ty::scalar(Scalar::Float), Ty::int(4));
        let argument = |index: usize, default| arguments.get(index).cloned().unwrap_or(default);
        let is_sound = |count| {
            arguments.iter().enumerate().take(count).all(|(index, argument)| {
                self.is_value_argument(argument).is_none_or(|is_value| is_value == (index > 0))
            })
        };
        let usage = match (former, arguments) {
            (Former::Vector, _) if arguments.len() <= 2 && is_sound(2) => {
                return Ty::new(Kind::Vector(argument(0, float), argument(1, four)));
            }
            (Former::Matrix, _) if arguments.len() <= 4 && is_sound(4) => {
                return Ty::new(Kind::Matrix(argument(0, float), argument(1, four.clone()), argument(2, four)));
            }
            (Former::Array, [element] | [element, _]) if is_sound(2) => {
                return Ty::new(Kind::Array(element.clone(), arguments.get(1).cloned()));
            }
            (Former::Pointer, [target, ..]) if is_sound(3) => {
                let (access, space) = (argument(1, Ty::int(READ_WRITE)), argument(2, Ty::int(DEVICE)));
                return Ty::new(Kind::Pointer(target.clone(), access, space));
            }
            (Former::Tuple, _) if !arguments.is_empty() || matches!(self.ast[expr].kind, ExprKind::Generic { .. }) => {
                return Ty::new(Kind::Tuple(arguments.into()));
            }
            (Former::Like, [shape, element]) => return like(shape, element),
            (Former::ElementOf, [shape]) => return element_of(shape),
            (Former::Vector, _) => "vector<Element, count>",
            (Former::Matrix, _) => "matrix<Element, rows, columns>",
            (Former::Array, _) => "Array<Element, count>",
            (Former::Pointer, _) => "Ptr<Target>",
            (Former::Tuple, _) => "Tuple<First, Second, ...>",
            (Former::Like | Former::ElementOf, _) => return Ty::unknown(Gap::Intrinsic),
        };
        let code = if arguments.is_empty() { "E30408" } else { "E30441" };
        self.error(rules::GENERIC_ARGUMENTS, code, self.loc(expr), format!("this type is written `{usage}`"))
    }

    /// `element[size]`
    pub(super) fn array_type(&mut self, expr: ExprId, element: &Ty, sizes: &[ExprId]) -> Ty {
        let count = sizes.first().map(|&size| {
            let value = self.constant_value(size);
            if !self.is_scalar(&value.ty) && self.model.enum_tag(&value.ty).is_none() {
                self.coerce(&value, &Ty::scalar(Scalar::Int));
            }
            match self.constant_argument(size, value.constant, "an array's size") {
                count if count.as_int().is_some_and(|count| count < 0) => {
                    let message = format!("an array cannot have {} elements", self.show(&count));
                    self.error(rules::UNUSABLE_TYPE, "E30025", self.loc(size), message)
                }
                count => count,
            }
        });
        let ty = Ty::new(Kind::Array(element.clone(), count));
        self.within_limits(expr, &ty, std::slice::from_ref(element));
        ty
    }
}
