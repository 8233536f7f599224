//! Calls of built-in functions.

use smallvec::SmallVec;

use super::super::checker::Checker;
use super::super::effects::{Accesses, BuiltinCall};
use super::super::naga::is_never_evaluated;
use super::calls::{CallSite, Outcome};
use super::operand::latest;
use super::{Operand, Phase};
use crate::languages::wgsl::builtins::{Collective, Extension, Function, Overload, Parameter, Resolved};
use crate::languages::wgsl::consts::{self, Value};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{ExprId, ExprKind};
use crate::languages::wgsl::types::{Access, Scalar, Type};

/// How many of a function's overloads an error lists.
const SHOWN_OVERLOADS: usize = 3;

impl Checker<'_> {
    pub(super) fn call_builtin(&mut self, function: &'static Function, mut site: CallSite<'_>) -> Outcome {
        let marks = function.marks;
        self.note_builtin(function, &site);
        let target = if marks.takes_template { self.template_type(function, site.callee) } else { Type::Unknown };
        let phase = if marks.is_const { latest(&site.arguments) } else { Phase::Runtime };
        let resolved = if site.has_unknown() { None } else { function.resolve(&site.types(), phase == Phase::Const) };
        self.record_overload(site.id, || {
            let overload = resolved
                .as_ref()
                .map(|it| it.overload)
                .or_else(|| function.nearest_overloads(&site.types()).first().copied());
            function.overloads().iter().position(|it| overload.is_some_and(|overload| std::ptr::eq(it, overload)))
        });
        let Some(Resolved { overload, parameters, result }) = resolved else {
            if !site.has_unknown() {
                self.report_overloads(function, &site);
            }
            let result =
                if function.name == "bitcast" { Operand::new(target, phase, None) } else { Operand::default() };
            return Outcome { result: Some(result), must_use: false };
        };
        if overload.is_native {
            self.needs_naga(site.range, &format!("{}{overload}", function.name));
        }
        if self.environment.naga_rejection.is_some() {
            self.check_for_naga(function, &site, phase);
        }
        for (index, (target, parameter)) in parameters.iter().zip(&overload.parameters).enumerate() {
            let (argument, id) = (std::mem::take(&mut site.arguments[index]), site.ids[index]);
            site.arguments[index] = self.materialize(argument, target, id);
            self.check_argument(&site.arguments[index], parameter, id);
        }
        let result = match function.name {
            "bitcast" => Some(self.bitcast(target, site)),
            _ if marks.takes_template => Some(self.view_buffer(target, &site)),
            _ => result.map(|ty| Operand::new(ty, phase, self.evaluate(function, &site))),
        };
        Outcome { result, must_use: marks.must_use }
    }

    /// The arguments have not been converted yet.
    fn check_for_naga(&mut self, function: &Function, site: &CallSite<'_>, phase: Phase) {
        let name = function.name;
        if phase == Phase::Const && self.is_in_const_context && !self.is_skipped && is_never_evaluated(name) {
            self.report_for_naga(site.range, || format!("naga cannot evaluate `{name}` in a const-expression"));
        }
        let is_derivative = ["dpdx", "dpdy", "fwidth"].iter().any(|family| name.starts_with(family));
        if is_derivative && site.arguments.iter().any(|argument| argument.ty.leaf() == Some(Scalar::AbstractInt)) {
            self.report_for_naga(site.range, || {
                format!("naga takes the argument of `{name}` for an `i32`; write a float")
            });
        }
    }

    /// What holds of the call whichever overload it means.
    fn note_builtin(&mut self, function: &'static Function, site: &CallSite<'_>) {
        let (marks, name_range) = (function.marks, self.range(site.callee));
        if marks.is_native {
            self.needs_naga(name_range, function.name);
        } else if marks.collective == Some(Collective::Subgroup) {
            self.needs_extension(Extension::Subgroups, name_range, function.name);
        }
        if marks.is_const {
            return;
        }
        self.note_restricted(Some(function), site.range);
        let first = site.arguments.first();
        let is_texture_mutable =
            first.is_some_and(|it| matches!(it.ty, Type::Texture(it) if it.access.allows(Access::ReadWrite)));
        let severity = marks.collective.and_then(|collective| self.severity_of(collective));
        let reads_mutable_memory = marks.is_atomic || (is_texture_mutable && function.name == "textureLoad");
        self.effects.summary.is_collective |= severity.is_some();
        self.effects.note_builtin(site.id, BuiltinCall { function, severity, reads_mutable_memory });
        let accesses = match function.name {
            "atomicLoad" | "workgroupUniformLoad" => Accesses::READ,
            "atomicStore" => Accesses::WRITE,
            _ if marks.is_atomic => Accesses::BOTH,
            _ => return,
        };
        self.note_access(first.and_then(|pointer| pointer.root), accesses);
    }

    fn template_type(&mut self, function: &Function, callee: ExprId) -> Type {
        match &self.tree[callee].kind {
            ExprKind::Path(path) if path.template.len() == 1 => self.ty(self.tree[path.template][0]),
            _ => self.fail(
                INVALID_TEMPLATE,
                self.range(callee),
                format!("`{0}` is written `{0}<Type>(…)`", function.name),
            ),
        }
    }

    fn check_argument(&mut self, argument: &Operand, parameter: &Parameter, id: ExprId) {
        if parameter.must_be_const {
            self.is_known_by(argument, Phase::Const, id, &format!("`{}`", parameter.name));
        }
        if let Some((bounds, value)) = parameter.bounds.as_ref().zip(argument.value.as_ref())
            && let Some(outside) = value.components().iter().map(Value::as_int).find(|it| !bounds.contains(it))
            && !self.is_skipped
        {
            let message =
                format!("`{}` must be from {} to {}, not {outside}", parameter.name, bounds.start(), bounds.end());
            self.for_browsers_if(parameter.name == "offset", |this| {
                this.error(ARGUMENT_OUT_OF_RANGE, this.range(id), message)
            });
        }
    }

    fn evaluate(&mut self, function: &Function, site: &CallSite<'_>) -> Option<Value> {
        let scalar = site.arguments.first().filter(|_| function.marks.is_const)?.ty.leaf()?;
        let values: SmallVec<[_; 4]> = site.arguments.iter().map(|argument| argument.value.as_ref()).collect();
        let is_left_to_gpu = self.environment.is_naga && (is_never_evaluated(function.name) || values.contains(&None));
        let checked = consts::check_arguments(function.name, &values, scalar);
        self.for_browsers_if(is_left_to_gpu, |this| this.evaluated(checked, site.range))?;
        let values: SmallVec<[_; 4]> = values.into_iter().collect::<Option<_>>()?;
        let result = consts::call(function.name, &values, scalar)?;
        // naga tests a result for being finite only if it is an `f32` or an `f64`.
        let is_untested = matches!(scalar, Scalar::F16 | Scalar::AbstractFloat)
            && matches!(function.name, "cross" | "fma" | "inverseSqrt");
        self.for_browsers_if(is_left_to_gpu || is_untested, |this| this.evaluated(result, site.range))
    }

    fn bitcast(&mut self, target: Type, mut site: CallSite<'_>) -> Operand {
        let (Some(mut argument), &[id]) = (site.arguments.pop(), site.ids) else { return Operand::default() };
        // An abstract integer that only `u32` can hold is taken as one, if that is also what is asked for.
        let exceeds_i32 = |value: &Value| value.components().iter().any(|it| it.as_int() > i32::MAX.into());
        if argument.ty.converts_to(&target)
            && target.leaf() == Some(Scalar::U32)
            && argument.value.as_ref().is_some_and(exceeds_i32)
        {
            return self.materialize(argument, &target, id);
        }
        let numbers = |ty: &Type| ty.components().filter(|(_, scalar)| scalar.is_numeric());
        let bits = |ty: &Type| numbers(ty).map(|(width, scalar)| u32::from(width) * scalar.bits());
        let halves = argument.ty.with_leaf(Scalar::F16);
        let source =
            if argument.ty.is_abstract() && bits(&halves) == bits(&target) { halves } else { argument.ty.concrete() };
        argument = self.materialize(argument, &source, id);
        let value = match (numbers(&argument.ty), numbers(&target)) {
            _ if target.is_unknown() => None,
            (Some((_, from)), Some((_, to))) if bits(&source) == bits(&target) => {
                match argument.value.map(|value| consts::bitcast(&value, from, to)).transpose() {
                    // naga leaves a `bitcast` to the GPU, so it is how native shaders write an infinity.
                    Err(fault) if self.environment.is_naga => {
                        self.report_for_browsers(self.diagnostic(fault.rule, site.range, fault.message));
                        None
                    }
                    result => self.evaluated(result, site.range).flatten(),
                }
            }
            _ => {
                let message =
                    format!("`bitcast` needs numbers of the same size in all, not `{}` and `{target}`", argument.ty);
                // naga takes only the kind of scalar from the template list.
                let are_numbers = numbers(&argument.ty).and(numbers(&target)).is_some();
                self.for_browsers_if(are_numbers, |this| this.error(NO_MATCHING_OVERLOAD, site.range, message));
                return if self.environment.is_naga {
                    Operand::default()
                } else {
                    Operand::new(target, argument.phase, None)
                };
            }
        };
        Operand::new(target, argument.phase, value)
    }

    fn report_overloads(&mut self, function: &'static Function, site: &CallSite<'_>) {
        let message = format!("no form of `{}` takes `{}`", function.name, site.listing());
        let mut diagnostic = self.diagnostic(NO_MATCHING_OVERLOAD, site.range, message);
        if let Some((index, target)) = one_conversion(function, site) {
            diagnostic = self.offer_conversion(diagnostic, &site.arguments[index].ty, &target, site.ids[index]);
        }
        let show = |overload: &Overload| match overload.legend() {
            legend if legend.is_empty() => format!("\n  {}{overload}", function.name),
            legend => format!("\n  {}{overload}, where {legend}", function.name),
        };
        let overloads = function.nearest_overloads(&site.types());
        let overloads = overloads.into_iter().filter(|overload| self.environment.is_naga || !overload.is_native);
        let forms: String = overloads.take(SHOWN_OVERLOADS).map(show).collect();
        self.report(diagnostic.help(format!("the nearest forms are:{forms}")));
    }
}

/// An argument whose conversion alone mends the call, and the type that it needs.
fn one_conversion(function: &'static Function, site: &CallSite<'_>) -> Option<(usize, Type)> {
    const MAX_PARAMETERS: usize = 8;
    let types = site.types();
    let candidates = [Scalar::F32, Scalar::U32, Scalar::I32].into_iter().filter(|_| types.len() <= MAX_PARAMETERS);
    candidates.flat_map(|scalar| (0..types.len()).rev().map(move |index| (index, scalar))).find_map(
        |(index, scalar)| {
            let target = Type::of_width(types[index].components()?.0, scalar);
            let changed: Vec<_> =
                types.iter().enumerate().map(|(at, &ty)| if at == index { &target } else { ty }).collect();
            function.resolve(&changed, false).is_some().then_some((index, target))
        },
    )
}
