//! Calls: what is called, whether the arguments may be written to, and what to say when nothing fits.

use super::convert::truncates;
use super::dataflow::Question;
use super::derivatives::Mode;
use super::effects::Action;
use super::facts::{CallFacts, Target};
use super::names::Qualifier;
use super::operand::{Operand, Overloads, Place, Value};
use super::overloads::{Choice, Fit, Misfit};
use super::{Checker, Diagnostic, rules};
use crate::base::config;
use crate::languages::c_family::{Loc, Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Direction, Member, Parameter, Unsolved};
use crate::languages::slang::syntax::ast::{AggregateKind, ExprId, ExprKind, FunctionKind};
use crate::languages::slang::types::{Def, Gap, Kind, Ty};

/// How many overloads an error lists.
const SHOWN_OVERLOADS: usize = 6;

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Checker<'_> {
    pub(super) fn call(&mut self, expr: ExprId, callee: ExprId, arguments: &[ExprId]) -> Value {
        if let ExprKind::Keyword { ref keyword, ref operands } = self.ast[callee].kind
            && let (Some(mode), &[function]) = (Mode::of_keyword(keyword), &**operands)
        {
            return self.call_derivative(expr, mode, function, arguments);
        }
        let model = self.model;
        let (called, arguments) = match self.ast[callee].kind {
            ExprKind::Name(ref name) if model.is_crowded(name) => {
                let arguments = self.values(arguments);
                if let Some(value) = self.call_exact_overload(expr, callee, name, &arguments) {
                    return value;
                }
                (self.operand(callee, false), arguments)
            }
            _ => (self.operand(callee, false), self.values(arguments)),
        };
        match called {
            Operand::Functions(overloads) => self.call_overloads(expr, Some(callee), &overloads, &arguments),
            Operand::Value(object) => self.call_object(expr, &object, &arguments),
            Operand::Generic(_) | Operand::Former(_) => {
                let message = "a constructor does not infer its type's arguments: write them in `<...>`";
                Value::new(expr, self.error(rules::GENERIC_ARGUMENTS, "E39999", self.loc(callee), message))
            }
            other => {
                let ty = self.as_type(callee, other);
                self.construct(expr, self.loc(callee), &ty, &arguments)
            }
        }
    }

    /// An overload that takes the arguments as they are beats each one that takes another struct first.
    fn call_exact_overload(&mut self, expr: ExprId, callee: ExprId, text: &str, arguments: &[Value]) -> Option<Value> {
        let model = self.model;
        let first = model.own_struct(&arguments.first()?.ty)?;
        let is_local = self.locals.get(text, false).is_some() || !self.locals.usings.is_empty();
        if is_local || arguments.iter().any(|argument| argument.ty.is_vague()) {
            return None;
        }
        let (found, left_out) = model.lookup_for_call(self.scope, text, first);
        found.members.first().filter(|member| model.is_callable(member.def))?;
        let called = self.found(callee, &Name { text: text.into(), loc: self.loc(callee) }, found, Qualifier::Nothing);
        let Operand::Functions(overloads) = &called else { return None };
        let choice @ Choice::One(_, Fit { cost: 0, .. }) = self.choose(overloads, arguments) else { return None };
        self.note_operand(callee, &called);
        let value = self.finish_call(expr, Some(callee), overloads, arguments, choice);
        if let Some(call) = self.facts.as_mut().and_then(|facts| facts.calls.get_mut(&expr)) {
            call.left_out = left_out;
        }
        Some(value)
    }

    fn call_object(&mut self, expr: ExprId, object: &Value, arguments: &[Value]) -> Value {
        let name = Name { text: Symbol::new("()"), loc: self.loc(object.expr) };
        match object.ty.kind() {
            Kind::Error | Kind::Unknown(_) => return Value::new(expr, object.ty.clone()),
            Kind::Callable(parts) => {
                let Some((result, parameters)) = parts.split_first() else {
                    return Value::new(expr, Ty::unknown(Gap::Inference));
                };
                if parameters.len() == arguments.len() {
                    arguments.iter().zip(parameters).for_each(|(argument, ty)| _ = self.coerce(argument, ty));
                } else if !arguments.iter().any(|argument| argument.ty.is_silent()) {
                    let message =
                        format!("this lambda takes {}, not {}", counted(parameters.len(), "argument"), arguments.len());
                    self.error(rules::WRONG_ARGUMENT_COUNT, "E39999", name.loc, message);
                }
                return Value::new(expr, result.clone());
            }
            _ => {}
        }
        let mut found = self.members_named(&object.ty, &name.text);
        if found.members.is_empty() {
            let message = format!("a `{}` cannot be called", self.show(&object.ty));
            let ty = if found.is_open {
                Ty::unknown(Gap::Library)
            } else {
                self.error(rules::NO_MATCHING_CALL, "E30016", name.loc, message)
            };
            return Value::new(expr, ty);
        }
        self.drop_met_requirements(&mut found);
        let is_open = found.is_open;
        let overloads =
            Overloads { name, members: found.members, receiver: Some(object.clone()), written: None, is_open };
        self.call_overloads(expr, None, &overloads, arguments)
    }

    pub(super) fn call_overloads(
        &mut self,
        expr: ExprId,
        callee: Option<ExprId>,
        overloads: &Overloads,
        arguments: &[Value],
    ) -> Value {
        let mut choice = self.choose(overloads, arguments);
        // In `acos<float>(v)` the argument is the element type, where our library's parameter is the whole shape.
        if let (Choice::None(_), Some([element, ..])) = (&choice, overloads.written.as_deref())
            && self.is_scalar(element)
            && overloads.members.iter().all(|member| member.def.is_library())
            && let fit @ Choice::One(..) = self.choose(&Overloads { written: None, ..overloads.clone() }, arguments)
        {
            choice = fit;
        }
        self.finish_call(expr, callee, overloads, arguments, choice)
    }

    pub(super) fn finish_call(
        &mut self,
        expr: ExprId,
        callee: Option<ExprId>,
        overloads: &Overloads,
        arguments: &[Value],
        choice: Choice,
    ) -> Value {
        self.note_call(expr, callee, overloads, &choice);
        let model = self.model;
        let ty = match choice {
            Choice::One(index, fit) => return self.called(expr, overloads, &overloads.members[index], &fit, arguments),
            Choice::Unsure(_, ty) => return Value::new(expr, ty).at(Place::Mutable).worth(constancy(arguments)),
            Choice::Ambiguous(first, second) => {
                let message = format!(
                    "two overloads of `{}` fit ({}) equally well",
                    overloads.name.text,
                    self.show_arguments(arguments)
                );
                let mut error = Diagnostic::new(rules::NO_MATCHING_CALL, overloads.name.loc, message);
                for member in [first, second].map(|index| &overloads.members[index]) {
                    error = error.related(
                        model.decl(member.def).name.loc,
                        model.display_signature(member.def, &member.substitution),
                    );
                }
                self.report(error);
                Ty::error()
            }
            Choice::None(misfits) => self.no_fit(overloads, arguments, &misfits),
        };
        Value::new(expr, ty)
    }

    fn note_call(&mut self, expr: ExprId, callee: Option<ExprId>, overloads: &Overloads, choice: &Choice) {
        let Some(facts) = &mut self.facts else { return };
        let all = overloads.members.iter().map(|member| (member.def, member.substitution.clone()));
        let is_sure = matches!(choice, Choice::One(..));
        let mut call = CallFacts { overloads: all.collect(), is_sure, ..CallFacts::default() };
        if let Choice::One(index, _) | Choice::Unsure(index, _) = choice {
            call.chosen = Some(*index);
        }
        if let Choice::One(index, fit) = choice {
            call.overloads[*index].1 = fit.substitution.clone();
        }
        let target = call.chosen.map(|index| call.overloads[index].0);
        facts.calls.insert(expr, call);
        if let Some((callee, def)) = callee.zip(target) {
            self.note_target(callee, Target::Def(def));
        }
    }

    fn called(
        &mut self,
        expr: ExprId,
        overloads: &Overloads,
        member: &Member,
        fit: &Fit,
        arguments: &[Value],
    ) -> Value {
        let (model, def) = (self.model, member.def);
        let signature = model.signature(def);
        for (parameter, argument) in signature.parameters.iter().zip(arguments) {
            if parameter.direction != Direction::In {
                self.written_argument(parameter, argument, &model.substitute(&parameter.ty, &fit.substitution));
            } else if argument.constant == Constant::Runtime && model.decl(parameter.def).modifiers.has("constexpr") {
                self.constexpr_argument(parameter.def, argument);
            }
        }
        self.record_call(expr, def, &fit.substitution, overloads.name.loc);
        if let Some(first) = arguments.first().filter(|_| def.is_library()) {
            self.library_call(expr, def, first);
        }
        if signature.is_variadic && overloads.written.is_none() {
            self.pack_count(def, arguments, overloads.name.loc);
        }
        if model.is_instance_member(def) {
            match overloads.receiver {
                Some(ref object) => self.method_call(&overloads.name, def, object),
                None if model.function(def).is_some_and(|function| function.kind == FunctionKind::Operator) => {}
                None => _ = self.needs_object(&overloads.name),
            }
        }
        let is_tuple = signature.is_variadic && overloads.written.is_none() && model.is_marked(def, "__tuple");
        let tuple = is_tuple.then(|| self.tuple_of(def, arguments)).flatten();
        let result = tuple.unwrap_or_else(|| model.substitute(&signature.result, &fit.substitution));
        if *result.kind() == Kind::Unknown(Gap::Limit) {
            self.within_limits(
                expr,
                &result,
                &arguments.iter().map(|argument| argument.ty.clone()).collect::<Vec<_>>(),
            );
        }
        self.frame.last_call = Some((expr, def));
        let value = Value::new(expr, result);
        match model.function(def).map(|function| function.kind) {
            Some(FunctionKind::Subscript) => {
                // Another overload may have the setter.
                let place = |def| self.accessor_place(def, overloads.receiver.clone());
                let is_settable = overloads.members.iter().any(|other| place(other.def) == Place::Mutable);
                value.at(if is_settable { Place::Mutable } else { place(def) })
            }
            _ if self.returns_reference(def) => value.at(Place::Mutable),
            _ if overloads.receiver.as_ref().is_some_and(|object| object.constant == Constant::Runtime)
                && !def.is_library() =>
            {
                value
            }
            _ => value.worth(constancy(arguments)),
        }
    }

    /// The library's functions that have a rule for their first argument.
    fn library_call(&mut self, call: ExprId, function: Def, first: &Value) {
        if self.model.is_marked(function, "__atomic") && self.model.program.target != config::Target::Cpp {
            self.ask(Question::Atomic(first.expr));
        } else if self.model.is_marked(function, "__per_vertex") {
            self.ask(Question::PerVertex(first.expr));
        } else if self.model.is_marked(function, "__assertion") {
            match first.constant.to_argument() {
                Some(condition) => self.record(Action::Assert(condition), self.loc(call)),
                None => self.ask(Question::Assertion(first.expr)),
            }
        }
    }

    /// The library makes `Ref<T>` another name for `T`, so only the spelling tells.
    fn returns_reference(&self, function: Def) -> bool {
        let ast = self.model.ast(function.unit);
        let result = self.model.function(function).and_then(|function| function.result).map(|result| &ast[result].kind);
        matches!(result, Some(ExprKind::Generic { base, .. }) if matches!(ast[*base].kind, ExprKind::Name(ref name) if name == "Ref"))
    }

    /// The compiler follows values through locals and unrolled loops, so only a shader parameter is wrong at sight.
    fn constexpr_argument(&mut self, parameter: Def, argument: &Value) {
        if let Place::Uniform(ref name) = argument.place {
            let message = format!(
                "`{}` must be known when compiling, and `{name}` is a shader parameter",
                self.model.name(parameter)
            );
            self.error(rules::NEEDS_CONSTANT, "E40013", self.loc(argument.expr), message);
        } else {
            self.ask(Question::Constexpr(argument.expr, parameter));
        }
    }

    fn method_call(&mut self, name: &Name, method: Def, object: &Value) {
        let model = self.model;
        if !model.is_marked(method, "mutating") || model.aggregate_kind(&object.ty) == Some(AggregateKind::Class) {
            return;
        }
        // The library's own handles, such as a ray query, are written through however they are held.
        if !method.is_library() {
            self.updates(object);
            if object.ty.def().is_some_and(|def| model.is_marked(def, "__NonCopyableType")) && self.is_copied_in(object)
            {
                let message = format!("`{}` changes its object, which cannot be copied: make that `inout`", name.text);
                self.error(rules::NOT_MUTABLE, "E30067", name.loc, message);
            }
            self.require_mutable(object, "E30050", name.loc, || format!("`{}` changes its object", name.text));
        }
    }

    /// Whether it is one of the function's own `in` parameters.
    fn is_copied_in(&self, value: &Value) -> bool {
        let ExprKind::Name(ref name) = self.ast[value.expr].kind else { return false };
        let signature = self.model.signature(self.scope.def);
        self.locals.get(name, false).is_none()
            && signature.parameters.iter().any(|it| self.model.name(it.def) == name && it.direction == Direction::In)
    }

    /// Notes that a place is read and then written.
    pub(super) fn updates(&mut self, place: &Value) {
        if self.frame.has_mesh_outputs {
            self.ask(Question::Update(place.expr));
        }
    }

    /// `action` says what would write to the value.
    pub(super) fn require_mutable(
        &mut self,
        value: &Value,
        code: &'static str,
        loc: Loc,
        action: impl FnOnce() -> String,
    ) -> bool {
        self.note_written(value.expr);
        let Some((reason, help)) = value.place.obstacle() else { return true };
        let mut error =
            Diagnostic::new(rules::NOT_MUTABLE, loc, format!("{}, but {reason}", action())).compiler_code(code);
        error.help = help.map(str::to_owned);
        self.report(error);
        false
    }

    fn written_argument(&mut self, parameter: &Parameter, argument: &Value, ty: &Ty) {
        let (model, loc, from) = (self.model, self.loc(argument.expr), &argument.ty);
        let name = model.name(parameter.def);
        if !self.require_mutable(argument, "E30047", loc, || format!("the parameter `{name}` writes to its argument")) {
            return;
        }
        if matches!(self.ast[argument.expr].kind, ExprKind::Index { base, .. } if self.may_be_swizzle(base)) {
            self.ask(Question::IndexedOutput(argument.expr));
        }
        let same_bits = match (from.element().as_scalar(), ty.element().as_scalar()) {
            (Some(a), Some(b)) => {
                let is_cast = self.uses_glsl() || (a.is_integer() && b.is_integer() && a.bits() == b.bits());
                is_cast && (from.with_element(ty.element()).may_equal(ty) || truncates(from, ty))
            }
            _ => !from.is_numeric() || !ty.is_numeric() || from.is_generic(),
        };
        let is_widened = model.is_existential(ty) && from.def().is_some() && !from.may_equal(ty);
        if is_widened || !(same_bits || from.may_equal(ty)) {
            let message =
                format!("`{name}` writes a `{}`, so its argument cannot be a `{}`", self.show(ty), self.show(from));
            self.error(rules::INCOMPATIBLE_TYPES, if is_widened { "E30077" } else { "E30047" }, loc, message);
        }
    }

    pub(super) fn show_arguments(&self, arguments: &[Value]) -> String {
        self.model.display_all(arguments.iter().map(|argument| argument.ty.clone()))
    }

    /// The reason, if a call that nothing fits is not certainly wrong.
    pub(super) fn excuse(&self, overloads: &Overloads, arguments: &[Value]) -> Option<Ty> {
        let types =
            || arguments.iter().map(|argument| argument.ty.clone()).chain(overloads.written.iter().flatten().cloned());
        let is_library = overloads.members.iter().all(|member| member.def.is_library());
        types().find(|ty| ty.is_pack() || *ty.kind() == Kind::Error).or_else(|| match () {
            () if overloads.is_open => Some(Ty::unknown(Gap::Library)),
            () if is_library && self.uses_glsl() => Some(Ty::unknown(Gap::Glsl)),
            () if types().any(|ty| self.is_loosely_constrained(&ty)) => Some(Ty::unknown(Gap::Constraint)),
            () => None,
        })
    }

    fn no_fit(&mut self, overloads: &Overloads, arguments: &[Value], misfits: &[Misfit]) -> Ty {
        if let Some(ty) = self.excuse(overloads, arguments) {
            return ty;
        }
        let model = self.model;
        let Name { text: ref name, loc } = overloads.name;
        let pairs = || overloads.members.iter().zip(misfits);
        let near: Vec<_> = pairs().filter(|(_, misfit)| !matches!(misfit, Misfit::Count)).collect();
        let error = match near[..] {
            [] => {
                let signatures: Vec<_> = overloads.members.iter().map(|member| model.signature(member.def)).collect();
                let mut counts: Vec<_> =
                    signatures.iter().flat_map(|one| one.required..=one.parameters.len()).collect();
                counts.sort_unstable();
                counts.dedup();
                let last = counted(counts.pop().unwrap_or(0), "argument");
                let takes = match counts.iter().map(usize::to_string).collect::<Vec<_>>().join(", ") {
                    _ if signatures.iter().any(|one| one.is_variadic) => format!("at least {last}"),
                    earlier if earlier.is_empty() => last,
                    earlier => format!("{earlier} or {last}"),
                };
                Diagnostic::new(
                    rules::WRONG_ARGUMENT_COUNT,
                    loc,
                    format!("`{name}` takes {takes}, not {}", arguments.len()),
                )
            }
            // The library's one generic stands for several overloads, so no single argument is to blame.
            [(member, &Misfit::Argument(index, ref ty))]
                if !member.def.is_library() || model.decl(member.def).generics.is_none() =>
            {
                let parameter = model.name(model.signature(member.def).parameters[index].def);
                self.mismatch(&arguments[index], ty, &format!(" for `{parameter}` of `{name}`"));
                return Ty::error();
            }
            [(member, &Misfit::Unsolved(Unsolved::Unmet(ref bound)))] => {
                self.unmet(loc, member.def, bound.clone());
                return Ty::error();
            }
            [(member, &Misfit::Unsolved(Unsolved::NotInferred(parameter)))] if !member.def.is_library() => {
                let message = format!("`{}` of `{name}` does not follow from the arguments", model.name(parameter));
                Diagnostic::new(rules::GENERIC_ARGUMENTS, loc, message).compiler_code("E30439")
            }
            [(_, Misfit::GenericArguments)] => Diagnostic::new(
                rules::GENERIC_ARGUMENTS,
                loc,
                format!("`{name}` does not take these generic arguments"),
            ),
            _ => {
                let message = format!("no overload of `{name}` takes ({})", self.show_arguments(arguments));
                Diagnostic::new(rules::NO_MATCHING_CALL, loc, message)
            }
        };
        let shown = if near.is_empty() { pairs().collect() } else { near };
        self.report(self.list_overloads(error, shown.into_iter().map(|(member, _)| member)));
        Ty::error()
    }

    fn list_overloads<'m>(&self, mut error: Diagnostic, members: impl Iterator<Item = &'m Member>) -> Diagnostic {
        let mut in_library = Vec::new();
        for member in members.take(SHOWN_OVERLOADS).filter(|_| self.is_reporting) {
            let signature = format!("`{}`", self.model.display_signature(member.def, &member.substitution));
            match member.def.is_library() {
                true => in_library.push(signature),
                false => error = error.related(self.model.decl(member.def).name.loc, signature),
            }
        }
        if in_library.is_empty() {
            error
        } else {
            error.help(format!("it is declared as {}", in_library.join(", or ")))
        }
    }
}

/// A result may be known when compiling unless an argument is not.
pub(super) fn constancy(arguments: &[Value]) -> Constant {
    let is_runtime = arguments.iter().any(|argument| argument.constant == Constant::Runtime);
    if is_runtime { Constant::Runtime } else { Constant::unsure() }
}
