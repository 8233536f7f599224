//! Automatic differentiation, as far as signatures tell. How derivatives flow through a body is in `dataflow`.

use super::calls::counted;
use super::facts::Target;
use super::operand::{Operand, Overloads, Place, Value};
use super::overloads::{Choice, Misfit};
use super::{Checker, rules};
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::languages::c_family::{Loc, Name};
use crate::languages::slang::resolve::{Differentiability, Direction, Firmness, Member, Model, Scope, Solver};
use crate::languages::slang::syntax::ast::{Attribute, Decl, ExprId, ExprKind};
use crate::languages::slang::types::{Def, Gap, Kind, Substitution, Ty};
use smallvec::smallvec;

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

    fn needs(self) -> Differentiability {
        match self {
            Mode::Forward => Differentiability::Forward,
            Mode::Backward => Differentiability::Backward,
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
    if !model.is_callable(function) || model.is_instance_member(function) || !is_differentiable(model.decl(function)) {
        return Vec::new();
    }
    let modes = [("fwd_diff", Mode::Forward), ("bwd_diff", Mode::Backward)];
    let available = modes.into_iter().filter(|&(_, mode)| model.differentiability(function) >= mode.needs());
    let show = |(keyword, mode)| {
        let derived =
            Checker::quiet(model, Scope::inside(function)).derive(function, &Substitution::default(), mode)?;
        let parameter =
            |(ty, is_written): &(Ty, bool)| format!("{}{}", if *is_written { "inout " } else { "" }, model.display(ty));
        let parameters: Vec<_> = derived.parameters.iter().map(parameter).collect();
        let (result, name) = (model.display(&derived.result), model.name(function));
        Some(format!("Derivative: {result} {keyword}({name})({})", parameters.join(", ")))
    };
    available.filter_map(show).collect()
}

impl Checker<'_> {
    /// A method's object is left out. `None` where we cannot tell which parameters have derivatives.
    fn derive(&self, function: Def, substitution: &Substitution, mode: Mode) -> Option<Derived> {
        let model = self.model;
        let signature = model.signature(function);
        if function.is_library() || signature.is_variadic || signature.required < signature.parameters.len() {
            return None;
        }

        let mut parameters = Vec::new();
        for parameter in &signature.parameters {
            let ty = model.substitute(&parameter.ty, substitution);
            let is_written = parameter.direction != Direction::In;
            parameters.extend(match (mode, model.carries_derivative(parameter.def)?, parameter.direction) {
                (Mode::Forward, carries, _) => Some((if carries { self.paired(&ty)? } else { ty }, is_written)),
                (Mode::Backward, false, Direction::Out) => None,
                (Mode::Backward, false, _) => Some((ty, false)),
                (Mode::Backward, true, Direction::Out) => Some((model.differential_of(&ty), false)),
                (Mode::Backward, true, _) => Some((self.paired(&ty)?, true)),
            });
        }
        let result = model.substitute(&signature.result, substitution);
        let carried = model.carries_derivative(function)?.then_some(result.clone());
        Some(match mode {
            Mode::Forward => Derived { parameters, result: carried.map_or(Some(result), |ty| self.paired(&ty))? },
            Mode::Backward => {
                parameters.extend(carried.map(|ty| (model.differential_of(&ty), false)));
                Derived { parameters, result: Ty::void() }
            }
        })
    }

    /// The function whose derivative is called, and that derivative: of several, the only one that takes the arguments.
    fn choose_derivative(&mut self, overloads: &Overloads, mode: Mode, arguments: &[Value]) -> Option<(Def, Derived)> {
        let derive =
            |member: &Member| Some((member.def, self.instantiate_derivative(overloads, member, mode, arguments)?));
        let mut all: Vec<_> = overloads.members.iter().map(derive).collect::<Option<_>>()?;
        if all.len() > 1 {
            all.retain(|(_, derived)| {
                derived.parameters.len() == arguments.len()
                    && arguments.iter().zip(&derived.parameters).all(|(it, (ty, _))| self.cost(it, ty).is_some())
            });
        }
        all.pop().filter(|_| all.is_empty() && !overloads.is_open)
    }

    /// With the function's generic arguments written or inferred.
    fn instantiate_derivative(
        &self,
        overloads: &Overloads,
        member: &Member,
        mode: Mode,
        arguments: &[Value],
    ) -> Option<Derived> {
        let model = self.model;
        let takes_object = model.is_instance_member(member.def) && overloads.receiver.is_none();
        let derive = |substitution: &Substitution| {
            let mut derived = self.derive(member.def, substitution, mode)?;
            if takes_object {
                derived.parameters.insert(0, self.derive_object(member.def, substitution, mode)?);
            }
            Some(derived)
        };
        if model.decl(member.def).generics.is_none() {
            return derive(&member.substitution);
        }
        let mut solver = Solver::new(model, member.def);
        solver.write(overloads.written.as_deref().unwrap_or_default());
        let generic = derive(&member.substitution)?;
        for ((pattern, _), argument) in generic.parameters.iter().zip(arguments) {
            solver.unify(pattern, &argument.ty, Firmness::Inferred);
        }
        derive(&solver.solve(&member.substitution).ok()?)
    }

    /// The first parameter of the derivative of `Type.method`.
    fn derive_object(&self, method: Def, substitution: &Substitution, mode: Mode) -> Option<(Ty, bool)> {
        let model = self.model;
        let ty = model.substitute(&model.this_type(model.parent(method)?), substitution);
        let is_written = mode == Mode::Forward && model.is_marked(method, "mutating");
        match model.is_differentiable(&ty)? {
            true if model.is_marked(method, "NoDiffThis") => None,
            true => Some((self.paired(&ty)?, is_written || mode == Mode::Backward)),
            false => Some((ty, is_written)),
        }
    }

    fn paired(&self, ty: &Ty) -> Option<Ty> {
        Some(Ty::new(Kind::Named(self.model.library_type("DifferentialPair")?.def()?, smallvec![ty.clone()])))
    }

    /// A field of the `Differential` that the compiler makes for a struct.
    pub(super) fn differential_field(&mut self, expr: ExprId, object: &Value, name: &str) -> Option<Value> {
        let model = self.model;
        let fields = model.fields(&model.primal_of_synthesized(&object.ty)?);
        let is_it = |field| model.name(field) == name && model.carries_derivative(field) == Some(true);
        let (field, ty) = fields.into_iter().find(|&(field, _)| is_it(field))?;
        self.note_target(expr, Target::Def(field));
        Some(object.part(expr, model.differential_of(&ty)))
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
        let Operand::Functions(mut overloads) = operand else { return Value::new(expr, Ty::unknown(Gap::Autodiff)) };
        // Inside a method, `Type.method` has `this` for its object when it is called, but not when it is differentiated.
        let is_implied = |object: &mut Value| matches!(self.ast[object.expr].kind, ExprKind::Member { ref name, .. } if *name == overloads.name);
        overloads.receiver.take_if(is_implied);
        let Some((chosen, derived)) = self.choose_derivative(&overloads, mode, &arguments) else { return unknown };
        let name = overloads.name;
        if self.model.differentiability(chosen) < mode.needs() {
            let lacking =
                if self.model.differentiability(chosen) == Differentiability::None { "" } else { "backward " };
            let message = format!("`{}` has no {lacking}derivative: mark it `[Differentiable]`", name.text);
            self.error(rules::INVALID_DERIVATIVE, "E30027", name.loc, message);
        } else if arguments.len() == derived.parameters.len() {
            for (argument, &(ref ty, is_written)) in arguments.iter().zip(&derived.parameters) {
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
    pub(super) fn function_member(&mut self, function: &Overloads, name: &Name) -> Ty {
        let is_plain = |member: &Member| {
            !member.def.is_library() && self.model.differentiability(member.def) == Differentiability::None
        };
        if !function.members.iter().all(is_plain) || function.name.text.starts_with("__") {
            return Ty::unknown(Gap::Autodiff);
        }
        let message = format!("`{}` is a function, and has no member `{}`", function.name.text, name.text);
        self.error(rules::NO_SUCH_MEMBER, "E30027", name.loc, message)
    }

    fn is_in_differentiable_function(&self) -> bool {
        self.model.ancestors(self.scope.def).any(|def| is_differentiable(self.model.decl(def)))
    }

    /// `no_diff operand`, where the operand has the type `ty`.
    pub(super) fn no_diff(&mut self, expr: ExprId, mut operand: ExprId, ty: &Ty) {
        let model = self.model;
        while let ExprKind::Paren(inner) = self.ast[operand].kind {
            operand = inner;
        }
        let is_call = match self.ast[operand].kind {
            ExprKind::Name(_) | ExprKind::Literal(_) => false,
            ExprKind::Binary { .. } => {
                !ty.is_numeric() || ty.is_generic() || self.frame.last_call.is_some_and(|(call, _)| call == operand)
            }
            _ => true,
        };
        let has_derivative = |def: Def| {
            let mut names = model.decl(def).modifiers.attributes.iter().map(|attribute| &attribute.name.text);
            is_differentiable(model.decl(def))
                || names.any(|name| name.ends_with("Of"))
                || model.may_be_lent_derivative(def)
        };
        let (code, message) = match () {
            () if !self.frame.is_running => return,
            () if !is_call => ("E38031", "`no_diff` applies to a call: for a value, use `detach`"),
            () if !model.ancestors(self.scope.def).any(has_derivative) => {
                ("E38033", "`no_diff` belongs in a function that is `[Differentiable]`")
            }
            () => return,
        };
        self.error(rules::INVALID_DERIVATIVE, code, self.loc(expr), message);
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
                    model.bases(owner).iter().any(|base| model.library_name(base) == Some("IDifferentiable"));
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
        let mode = if attribute.name.text.starts_with("Forward") { Mode::Forward } else { Mode::Backward };
        match (&*attribute.name.text, &overloads.members[..]) {
            _ if overloads.is_open || !model.is_callable(def) => {}
            ("ForwardDerivative" | "BackwardDerivative", _) => self.derivative_signature(expr, def, &overloads, mode),
            ("ForwardDerivativeOf" | "BackwardDerivativeOf", [original])
                if original.substitution.is_empty()
                    && model.is_instance_member(original.def) == model.is_instance_member(def) =>
            {
                let own = Member { def, ..original.clone() };
                let name = model.decl(def).name.clone();
                let itself = Overloads { name, members: [own].into_iter().collect(), written: None, ..*overloads };
                self.derivative_signature(expr, original.def, &itself, mode);
            }
            ("PrimalSubstituteOf", _) => self.primal_substitute(attribute, &overloads),
            _ => {}
        }
    }

    /// One of `candidates` must have the signature of the derivative of `original`. `expr` is in the attribute.
    fn derivative_signature(&mut self, expr: ExprId, original: Def, candidates: &Overloads, mode: Mode) {
        let model = self.model;
        let Some(derived) = self.derive(original, &Substitution::default(), mode) else { return };
        // A function that is no method takes a method's object as its first parameter.
        if model.is_instance_member(original) && !candidates.members.iter().all(|it| model.is_instance_member(it.def)) {
            return;
        }
        let stand_in = |(ty, _): &(Ty, bool)| Value::new(expr, ty.clone()).at(Place::Mutable);
        let arguments: Vec<_> = derived.parameters.iter().map(stand_in).collect();
        let (name, of) = (&candidates.name.text, model.name(original));
        let is_generic = model.decl(original).generics.is_some();
        let (code, message) = match self.choose(candidates, &arguments) {
            // Generic parameters are matched by their places, so only the count is sure.
            Choice::None(misfits) if !is_generic || misfits.iter().all(|misfit| matches!(misfit, Misfit::Count)) => (
                "E30019",
                format!("as a derivative of `{of}`, `{name}` must take ({})", self.show_arguments(&arguments)),
            ),
            Choice::One(index, fit) => {
                let chosen = candidates.members[index].def;
                let signature = model.signature(chosen);
                let mut pairs = signature.parameters.iter().zip(&derived.parameters);
                let read_only = pairs.find(|(own, (_, is_written))| *is_written && own.direction == Direction::In);
                let result = Value::new(expr, model.substitute(&signature.result, &fit.substitution));
                if model.is_instance_member(chosen) && !model.is_instance_member(original) {
                    ("E31156", format!("`{name}` must be `static`, as `{of}` is"))
                } else if let Some((own, _)) = read_only {
                    ("E31149", format!("`{name}` must write to `{}`: make it `inout`", model.name(own.def)))
                } else if !is_generic && !derived.result.is_void() && self.cost(&result, &derived.result).is_none() {
                    (
                        "E38106",
                        format!("as a derivative of `{of}`, `{name}` must give a `{}`", self.show(&derived.result)),
                    )
                } else {
                    return;
                }
            }
            _ => return,
        };
        self.error(rules::INVALID_DERIVATIVE, code, self.loc(expr), message);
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
