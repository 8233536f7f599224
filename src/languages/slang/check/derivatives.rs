//! Automatic differentiation, as far as signatures tell. How derivatives flow through a body is in `dataflow`.

use super::calls::counted;
use super::facts::Target;
use super::operand::{Operand, Overloads, Place, Value};
use super::overloads::Choice;
use super::{Checker, rules};
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::languages::c_family::{Loc, Name, Symbol};
use crate::languages::slang::resolve::{Differentiability, Direction, Firmness, Member, Model, Solver};
use crate::languages::slang::syntax::ast::{Attribute, Decl, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Gap, Kind, Substitution, Ty, Tys};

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

/// For hover: a line for each derivative that a function is marked as having.
pub(crate) fn derivative_signatures(model: &Model, function: Def) -> Vec<String> {
    if !model.is_callable(function) || !is_differentiable(model.decl(function)) {
        return Vec::new();
    }
    let modes = [
        ("fwd_diff", Mode::Forward, Differentiability::Forward),
        ("bwd_diff", Mode::Backward, Differentiability::Backward),
    ];
    let available = modes.into_iter().filter(|&(.., needed)| model.differentiability(function) >= needed);
    let show = |(keyword, mode, _)| {
        let derived = Checker::quiet(model, function).derive(function, &Substitution::default(), mode)?;
        let parameter = |&(ty, is_written)| format!("{}{}", if is_written { "inout " } else { "" }, model.display(ty));
        let parameters: Vec<_> = derived.parameters.iter().map(parameter).collect();
        let (result, name) = (model.display(derived.result), model.name(function));
        Some(format!("Derivative: {result} {keyword}({name})({})", parameters.join(", ")))
    };
    available.filter_map(show).collect()
}

impl Checker<'_> {
    /// `None` for a method, and where we cannot tell which parameters have derivatives.
    fn derive(&self, function: Def, substitution: &Substitution, mode: Mode) -> Option<Derived> {
        let model = self.model;
        let signature = model.signature(function);
        if model.is_instance_member(function)
            || function.is_library()
            || signature.is_variadic
            || signature.required < signature.parameters.len()
        {
            return None;
        }
        let pair = model.library_type("DifferentialPair")?.def()?;
        let paired = |ty| Ty::new(Kind::Named(pair, Tys::from_slice(&[ty])));
        let mut parameters = Vec::new();
        for parameter in &signature.parameters {
            let ty = model.substitute(parameter.ty, substitution);
            let is_written = parameter.direction != Direction::In;
            parameters.extend(match (mode, model.carries_derivative(parameter.def)?, parameter.direction) {
                (Mode::Forward, carries, _) => Some((if carries { paired(ty) } else { ty }, is_written)),
                (Mode::Backward, false, Direction::Out) => None,
                (Mode::Backward, false, _) => Some((ty, false)),
                (Mode::Backward, true, Direction::Out) => Some((model.differential_of(ty), false)),
                (Mode::Backward, true, _) => Some((paired(ty), true)),
            });
        }
        let result = model.substitute(signature.result, substitution);
        let carried = model.carries_derivative(function)?.then_some(result);
        Some(match mode {
            Mode::Forward => Derived { parameters, result: carried.map_or(result, paired) },
            Mode::Backward => {
                parameters.extend(carried.map(|ty| (model.differential_of(ty), false)));
                Derived { parameters, result: Ty::void() }
            }
        })
    }

    /// The derivative of the one function that is named, with its generic arguments written or inferred.
    fn derive_named(&self, overloads: &Overloads, mode: Mode, arguments: &[Value]) -> Option<Derived> {
        let model = self.model;
        let ([member], false) = (&overloads.members[..], overloads.is_open) else { return None };
        if model.decl(member.def).generics.is_none() {
            return self.derive(member.def, &member.substitution, mode);
        }
        let mut solver = Solver::new(model, member.def);
        solver.write(overloads.written.as_deref().unwrap_or_default());
        let generic = self.derive(member.def, &member.substitution, mode)?;
        for (&(pattern, _), argument) in generic.parameters.iter().zip(arguments) {
            solver.unify(pattern, argument.ty, Firmness::Inferred);
        }
        self.derive(member.def, &solver.solve(&member.substitution).ok()?, mode)
    }

    /// A field of the `Differential` that the compiler makes for a struct.
    pub(super) fn differential_field(&mut self, expr: ExprId, object: Value, name: Symbol) -> Option<Value> {
        let model = self.model;
        let fields = model.fields(model.primal_of_synthesized(object.ty)?);
        let is_it = |field| model.name(field) == name && model.carries_derivative(field) == Some(true);
        let (field, ty) = fields.into_iter().find(|&(field, _)| is_it(field))?;
        self.note_target(expr, Target::Def(field));
        Some(object.part(expr, model.differential_of(ty)))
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
        let unknown = Value::new(expr, if mode == Mode::Backward { Ty::void() } else { Ty::unknown(Gap::Autodiff) });
        let Operand::Functions(overloads) = operand else { return Value::new(expr, Ty::unknown(Gap::Autodiff)) };
        let Some(derived) = self.derive_named(&overloads, mode, &arguments) else { return unknown };
        let name = overloads.name;
        if self.model.differentiability(overloads.members[0].def) == Differentiability::None {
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
        let is_plain = |member: &Member| self.model.differentiability(member.def) == Differentiability::None;
        if !function.members.iter().all(is_plain) || function.name.text.starts_with("__") {
            return Ty::unknown(Gap::Autodiff);
        }
        let message = format!("`{}` is a function, and has no member `{}`", function.name.text, name.text);
        self.error(rules::NO_SUCH_MEMBER, "E30027", name.loc, message)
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
                () if !parameter.ty.is_numeric() || model.carries_derivative(parameter.def) != Some(true) => continue,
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
            && !model.may_be_lent_derivative(def)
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
        let overloads = match (self.operand(expr, false), &self.ast[expr].kind) {
            (Operand::Functions(overloads), _) => overloads,
            // Elsewhere such a name is taken for one of the compiler's own.
            (Operand::Value(value), ExprKind::Name(name)) if *value.ty.kind() == Kind::Unknown(Gap::Intrinsic) => {
                self.error(UNDEFINED_NAME, "E30015", self.loc(expr), format!("`{name}` is not declared"));
                return;
            }
            _ => return,
        };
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
            "PrimalSubstituteOf" => return self.primal_substitute(attribute, &overloads),
            _ => return,
        };
        let is_plain = !overloads.is_open && model.is_callable(def) && model.decl(def).generics.is_none();
        let Some(derived) = is_plain.then(|| self.derive(def, &Substitution::default(), mode)).flatten() else {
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
            Choice::One(index, _) => {
                let signature = model.signature(overloads.members[index].def);
                let mut pairs = signature.parameters.iter().zip(&derived.parameters);
                if let Some((own, _)) =
                    pairs.find(|(own, (_, is_written))| *is_written && own.direction == Direction::In)
                {
                    let message = format!("`{name}` must write to `{}`: make it `inout`", model.name(own.def));
                    self.error(rules::INVALID_DERIVATIVE, "E31149", self.loc(expr), message);
                }
            }
            _ => {}
        }
    }

    /// A function is differentiated through its substitute.
    fn primal_substitute(&mut self, attribute: &Attribute, originals: &Overloads) {
        let (model, def) = (self.model, self.scope.def);
        let asked = |member: &Member| Differentiability::asked_by(&model.decl(member.def).modifiers);
        if originals.members.iter().all(|member| asked(member) > model.differentiability(def)) {
            let message = format!("`{}` is differentiable, so its substitute must be too", originals.name.text);
            self.error(rules::INVALID_DERIVATIVE, "E31158", attribute.loc, message);
        }
    }
}
