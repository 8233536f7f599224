//! Automatic differentiation, as far as signatures tell. How derivatives flow through a body is not followed.

use super::calls::counted;
use super::operand::{Operand, Overloads, Place, Value};
use super::overloads::Choice;
use super::{Checker, rules};
use crate::languages::c_family::{Loc, Name};
use crate::languages::slang::resolve::{Direction, Member};
use crate::languages::slang::syntax::ast::{Attribute, Decl, DeclKind, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Gap, Kind, Scalar, Ty, Tys};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Forward,
    Backward,
}

impl Mode {
    pub(super) fn of_keyword(keyword: &str) -> Option<Mode> {
        match keyword.trim_start_matches('_') {
            "fwd_diff" => Some(Mode::Forward),
            "bwd_diff" => Some(Mode::Backward),
            _ => None,
        }
    }
}

/// The signature of a derivative: each parameter's type and whether it is written to, and the result.
struct Derived {
    parameters: Vec<(Ty, bool)>,
    result: Ty,
}

fn is_differentiable(decl: &Decl) -> bool {
    let marks =
        |name: &str| name.ends_with("Differentiable") || name.ends_with("Derivative") || name == "PrimalSubstitute";
    decl.modifiers.attributes.iter().any(|attribute| marks(&attribute.name.text))
}

fn carries_derivative(ty: Ty, decl: &Decl) -> bool {
    ty.element().as_scalar().is_some_and(Scalar::is_float) && !decl.modifiers.has("no_diff")
}

impl Checker<'_> {
    /// Only for a plain function over numbers.
    fn derive(&self, function: Def, mode: Mode) -> Option<Derived> {
        let model = self.model;
        let (decl, signature) = (model.decl(function), model.signature(function));
        let is_number = |ty: Ty| ty.is_numeric() && !ty.is_generic() && !ty.is_vague();
        let is_plain = decl.generics.is_none() && !model.is_instance_member(function) && !function.is_library();
        if !is_plain
            || signature.is_variadic
            || signature.required < signature.parameters.len()
            || !signature.parameters.iter().all(|parameter| is_number(parameter.ty))
            || !(is_number(signature.result) || signature.result.is_void())
        {
            return None;
        }
        let pair = model.library_type("DifferentialPair")?.def()?;
        let paired = |ty| Ty::new(Kind::Named(pair, Tys::from_slice(&[ty])));
        let parameters = signature.parameters.iter().filter_map(|parameter| {
            let (ty, is_written) = (parameter.ty, parameter.direction != Direction::In);
            match (mode, carries_derivative(ty, model.decl(parameter.def)), parameter.direction) {
                (Mode::Forward, carries, _) => Some((if carries { paired(ty) } else { ty }, is_written)),
                (Mode::Backward, false, Direction::Out) => None,
                (Mode::Backward, false, _) | (Mode::Backward, true, Direction::Out) => Some((ty, false)),
                (Mode::Backward, true, _) => Some((paired(ty), true)),
            }
        });
        let carried = Some(signature.result).filter(|&result| carries_derivative(result, decl));
        Some(match mode {
            Mode::Forward => {
                Derived { parameters: parameters.collect(), result: carried.map_or(signature.result, paired) }
            }
            Mode::Backward => {
                Derived { parameters: parameters.chain(carried.map(|ty| (ty, false))).collect(), result: Ty::void() }
            }
        })
    }

    /// `fwd_diff(function)(arguments)` or `bwd_diff(function)(arguments)`
    pub(super) fn call_derivative(
        &mut self,
        expr: ExprId,
        mode: Mode,
        function: ExprId,
        arguments: &[ExprId],
    ) -> Value {
        let (operand, arguments) = (self.operand(function, false), self.values(arguments));
        let unknown = Value::new(expr, Ty::unknown(Gap::Autodiff));
        let Operand::Functions(overloads) = operand else { return unknown };
        let [member] = &overloads.members[..] else { return unknown };
        let Some(derived) = self.derive(member.def, mode).filter(|_| !overloads.is_open) else { return unknown };
        let name = overloads.name;
        if !is_differentiable(self.model.decl(member.def)) && !self.may_have_derivative_elsewhere() {
            self.error(
                rules::INVALID_DERIVATIVE,
                "E30027",
                name.loc,
                format!("`{}` has no derivative: mark it `[Differentiable]`", name.text),
            );
        } else if arguments.len() == derived.parameters.len() {
            for (&argument, &(ty, is_written)) in arguments.iter().zip(&derived.parameters) {
                if !is_written
                    || self.require_mutable(argument, "E30047", self.loc(argument.expr), || {
                        "the derivative writes to this".into()
                    })
                {
                    self.coerce(argument, ty);
                }
            }
        } else if !arguments.iter().any(|argument| argument.ty.is_pack()) {
            let message = format!(
                "this derivative of `{}` takes {}, not {}",
                name.text,
                counted(derived.parameters.len(), "argument"),
                arguments.len()
            );
            self.error(rules::WRONG_ARGUMENT_COUNT, "E39999", name.loc, message);
        }
        Value::new(expr, derived.result)
    }

    /// `function.name`, which only a derivative or an accessor can be.
    pub(super) fn function_member(&mut self, function: &Overloads, name: Name) -> Ty {
        let is_plain = |member: &Member| !member.def.is_library() && !is_differentiable(self.model.decl(member.def));
        if !function.members.iter().all(is_plain)
            || function.name.text.starts_with("__")
            || self.may_have_derivative_elsewhere()
        {
            return Ty::unknown(Gap::Autodiff);
        }
        let message = format!("`{}` is a function, and has no member `{}`", function.name.text, name.text);
        self.error(rules::NO_SUCH_MEMBER, "E30027", name.loc, message)
    }

    fn may_have_derivative_elsewhere(&self) -> bool {
        let lends = |decl: &Decl| {
            decl.kind == DeclKind::Other
                || decl.modifiers.attributes.iter().any(|attribute| attribute.name.text.ends_with("Of"))
        };
        self.model.program.units.iter().any(|unit| unit.ast.decls.iter().any(lends))
    }

    fn is_in_differentiable_function(&self) -> bool {
        self.model.ancestors(self.scope.def).any(|def| is_differentiable(self.model.decl(def)))
    }

    /// `no_diff operand`
    pub(super) fn no_diff(&mut self, expr: ExprId, mut operand: ExprId) {
        while let ExprKind::Paren(inner) = self.ast[operand].kind {
            operand = inner;
        }
        if self.frame.is_running && matches!(self.ast[operand].kind, ExprKind::Name(_) | ExprKind::Literal(_)) {
            self.error(
                rules::INVALID_DERIVATIVE,
                "E38031",
                self.loc(expr),
                "`no_diff` applies to a call: for a value, use `detach`",
            );
        }
    }

    /// `?:` whose condition is a vector.
    pub(super) fn masked_conditional(&mut self, loc: Loc) {
        if self.is_in_differentiable_function() {
            self.error(
                rules::INVALID_DERIVATIVE,
                "E30055",
                loc,
                "`?:` on a vector cannot be differentiated: call `select`",
            );
        }
    }

    pub(super) fn differentiable_function(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        let signature = model.signature(def);
        if model.is_marked(def, "CudaKernel") && !signature.result.is_void() && !signature.result.is_silent() {
            self.error(
                rules::MALFORMED_DECLARATION,
                "E31213",
                decl.name.loc,
                "a CUDA kernel has no result: make it `void`",
            );
        }
        if !is_differentiable(decl) {
            return self.plain_arithmetic(def);
        }
        for parameter in &signature.parameters {
            let own = model.decl(parameter.def);
            let (code, fault) = match () {
                () if !carries_derivative(parameter.ty, own) => continue,
                () if own.modifiers.has("__constref") => ("E38034", "it cannot be `__constref`"),
                () if model.is_marked(def, "CudaKernel") => {
                    ("E31214", "in a CUDA kernel it must be a tensor, or `no_diff`")
                }
                () => continue,
            };
            self.error(
                rules::INVALID_DERIVATIVE,
                code,
                own.name.loc,
                format!("`{}` carries a derivative, so {fault}", own.name.text),
            );
        }
    }

    /// The methods of `IDifferentiable` are differentiated in turn.
    fn plain_arithmetic(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        if matches!(&*decl.name.text, "dzero" | "dadd")
            && decl.modifiers.attributes.is_empty()
            && decl.modifiers.has("static")
            && model.parent(def).is_some_and(|owner| {
                let names_it =
                    model.bases(owner).iter().any(|&base| model.library_name(base) == Some("IDifferentiable"));
                names_it && !model.is_interface(owner)
            })
            && !self.may_have_derivative_elsewhere()
        {
            self.error(
                rules::INVALID_DERIVATIVE,
                "E38110",
                decl.name.loc,
                format!("`IDifferentiable` requires `{}` to be `[Differentiable]`", decl.name.text),
            );
        }
    }

    /// `[ForwardDerivative(function)]` and its kin, on the declaration being checked.
    pub(super) fn custom_derivative(&mut self, attribute: &Attribute) {
        let (model, def) = (self.model, self.scope.def);
        let Some(&expr) = attribute.arguments.first() else { return };
        let Operand::Functions(overloads) = self.operand(expr, false) else { return };
        let is_requirement = |def: Def| {
            model.parent(def).is_some_and(|parent| model.is_interface(parent))
                && model.function(def).is_some_and(|function| function.body.is_none())
        };
        if !def.is_library()
            && (is_requirement(def)
                || overloads.members.iter().all(|member| !member.def.is_library() && is_requirement(member.def)))
        {
            let message = "a requirement has no body, so its derivative belongs to each conforming type";
            self.error(rules::INVALID_DERIVATIVE, "E31152", attribute.loc, message);
            return;
        }
        let mode = match &*attribute.name.text {
            "ForwardDerivative" => Mode::Forward,
            "BackwardDerivative" => Mode::Backward,
            _ => return,
        };
        let Some(derived) = self.derive(def, mode).filter(|_| !overloads.is_open && model.is_callable(def)) else {
            return;
        };
        let arguments: Vec<_> =
            derived.parameters.iter().map(|&(ty, _)| Value::new(expr, ty).at(Place::Mutable)).collect();
        let name = overloads.name.text;
        match self.choose(&overloads, &arguments) {
            Choice::None(_) => {
                let message = format!(
                    "as a derivative of `{}`, `{name}` must take ({})",
                    model.name(def),
                    self.show_arguments(&arguments)
                );
                self.error(rules::INVALID_DERIVATIVE, "E30019", self.loc(expr), message);
            }
            Choice::One(index, _) if model.is_instance_member(overloads.members[index].def) => {
                self.error(
                    rules::INVALID_DERIVATIVE,
                    "E31156",
                    self.loc(expr),
                    format!("`{name}` must be `static`, as `{}` is", model.name(def)),
                );
            }
            _ => {}
        }
    }
}
