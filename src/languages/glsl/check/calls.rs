//! Calls, and the choice among overloads.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::names::Wanted;
use super::special_calls::VARIABLE_OFFSETS;
use super::{Checker, Entity, Gate, Operand, Referent, fold, rules};
use crate::languages::Role;
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::glsl::builtins::{self, BuiltInFunction, Overload};
use crate::languages::glsl::syntax::ast::{Expr, ExprKind, TypeSpecifier};
use crate::languages::glsl::types::{
    Constancy, Cost, Family, Function, Opaque, Scalar, Storage, TextureKind, Type, names,
};

/// How many overloads a message lists.
const MAX_LISTED: usize = 4;

#[derive(Clone)]
enum Callee {
    Declared(Arc<Function>),
    BuiltIn(&'static Overload),
}

/// An overload that takes the arguments, with the cost of each.
struct Match {
    callee: Callee,
    costs: SmallVec<[Cost; 4]>,
}

impl Match {
    fn is_exact(&self) -> bool {
        self.costs.iter().all(|cost| *cost == Cost::Exact)
    }

    fn beats(&self, other: &Self) -> bool {
        self.costs != other.costs && self.costs.iter().zip(&other.costs).all(|(own, other)| own <= other)
    }

    fn result(&self) -> &Type {
        match &self.callee {
            Callee::Declared(function) => &function.result,
            Callee::BuiltIn(overload) => &overload.result,
        }
    }
}

pub(super) struct Call<'a> {
    pub name: Name,
    pub exprs: &'a [Expr],
    pub arguments: Vec<Operand>,
    pub loc: Loc,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: &TypeSpecifier, exprs: &[Expr], loc: Loc) -> Operand {
        let name = &callee.name;
        let (is_type, is_variable) = match self.look_up(&name.text) {
            Some(entity) => {
                (matches!(entity, Entity::Type(..)), matches!(entity, Entity::Variable(..) | Entity::Member(..)))
            }
            None => (builtins::function(&name.text).is_none() && names::built_in(&name.text).is_some(), false),
        };
        if is_type || !callee.dimensions.is_empty() {
            let ty = self.type_of(callee);
            return self.construct(ty, exprs, loc);
        }
        if let ("nonuniformEXT", [only]) = (name.text.as_str(), exprs) {
            self.require(Gate("EXT_nonuniform_qualifier"), name.loc, "`nonuniformEXT`");
            return self.value(only);
        }
        let call = Call { name: name.clone(), exprs, arguments: self.arguments(name, exprs), loc };
        if is_variable && !self.separates_functions() && !self.is_subroutine(name) {
            return self.fail(
                rules::WRONG_KIND_OF_NAME,
                name.loc,
                format!("`{}` is a variable here, not a function", name.text),
            );
        }
        self.resolve(&call)
    }

    fn is_subroutine(&self, name: &Name) -> bool {
        matches!(self.look_up(&name.text), Some(Entity::Variable(variable, _)) if variable.qualifiers.has("subroutine"))
    }

    /// Some vendors' built-ins take a function's name.
    fn arguments(&mut self, callee: &Name, exprs: &[Expr]) -> Vec<Operand> {
        let argument = |expr: &Expr| match expr.kind {
            ExprKind::Name(ref name)
                if self.dialect.may_bring(&callee.text)
                    && let Some(entity @ Entity::Function(_)) = self.look_up(&name.text).cloned() =>
            {
                self.mention(name, Role::Read, || entity.referent());
                Operand::runtime(Type::Unknown)
            }
            _ => self.expression(expr),
        };
        exprs.iter().map(argument).collect()
    }

    /// One declaration for each overload in sight.
    pub(super) fn overloads_of(&self, name: &Name) -> Vec<Arc<Function>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for entity in self.local(&name.text).into_iter().chain(self.globals.meanings(&name.text, self.position)) {
            if let Entity::Function(function) = entity
                && seen.insert(function.overload)
            {
                found.push(function.clone());
            }
        }
        found
    }

    fn costs<'t>(
        &self,
        parameters: impl Iterator<Item = (&'t Type, Storage)>,
        call: &Call<'_>,
    ) -> Option<SmallVec<[Cost; 4]>> {
        let cost = |((ty, storage), argument): ((&Type, Storage), &Operand)| {
            let (inward, outward) = (
                || self.dialect.conversions.cost(&argument.ty, ty),
                || self.dialect.conversions.cost(ty, &argument.ty),
            );
            match storage {
                Storage::Out => outward(),
                Storage::InOut => outward().and(inward()),
                _ => inward(),
            }
        };
        parameters.zip(&call.arguments).map(cost).collect()
    }

    fn match_built_in(&self, overload: &'static Overload, call: &Call<'_>) -> Option<Match> {
        if !overload.takes(call.arguments.len()) {
            return None;
        }
        let costs = self.costs(overload.parameters.iter().map(|parameter| (&parameter.ty, parameter.storage)), call)?;
        // No argument may be widened to a type that the dialect lacks.
        let exists = |(parameter, cost): (&Type, &Cost)| match parameter {
            Type::Numeric(scalar, _) if *cost != Cost::Exact => self.dialect.allows(scalar.gate()),
            _ => true,
        };
        let has_bias = overload.parameters.iter().take(call.arguments.len()).any(|parameter| parameter.name == "bias");
        let is_usable =
            overload.types().zip(&costs).all(exists) && (!has_bias || self.dialect.allows(Gate("frag comp mesh task")));
        is_usable.then_some(Match { callee: Callee::BuiltIn(overload), costs })
    }

    /// Most calls need no conversion, and then no other overload has to be weighed.
    fn exact_built_in(&self, entry: &'static BuiltInFunction, call: &Call<'_>) -> Option<&'static Overload> {
        let is_exact = |overload: &&'static Overload| {
            overload.parameters.len() >= call.arguments.len()
                && overload.parameters.iter().zip(&call.arguments).all(|(own, given)| own.ty == given.ty)
                && self.match_built_in(overload, call).is_some()
        };
        let rows = entry.rows().iter().filter(|_| Operand::unjudged(&call.arguments).is_none());
        rows.into_iter().find_map(|(gate, all)| all.iter().find(is_exact).filter(|_| self.dialect.allows(*gate)))
    }

    fn resolve(&mut self, call: &Call<'_>) -> Operand {
        let (declared, built_in) = (self.overloads_of(&call.name), builtins::function(&call.name.text));
        if let Some(entry) = built_in.filter(|_| declared.is_empty())
            && let Some(overload) = self.exact_built_in(entry, call)
        {
            return self.call_built_in(entry, overload, call);
        }
        let mut matches = Vec::new();
        let level = |(cost, argument): (Cost, &Operand)| match (cost, &argument.ty) {
            (Cost::Conversion, Type::Numeric(Scalar::Int, _)) if !self.dialect.conversions.prefers_integers => {
                Cost::IntegerToFloat
            }
            _ => cost,
        };
        for function in declared.iter().filter(|function| function.parameters.len() == call.arguments.len()) {
            let costs =
                self.costs(function.parameters.iter().map(|parameter| (&parameter.ty, parameter.storage())), call);
            let costs = costs.map(|costs| costs.into_iter().zip(&call.arguments).map(level).collect());
            matches.extend(costs.map(|costs| Match { callee: Callee::Declared(function.clone()), costs }));
        }
        for (gate, overloads) in built_in.iter().flat_map(|entry| entry.rows()) {
            let mut found = overloads.iter().filter_map(|overload| self.match_built_in(overload, call)).peekable();
            if found.peek().is_some() && self.dialect.allows(*gate) {
                matches.extend(found);
            }
        }
        let Some(first) = matches.first() else { return self.report_no_match(call, &declared, built_in) };
        if let Some(unjudged) =
            Operand::unjudged(&call.arguments).filter(|_| matches.iter().any(|it| it.result() != first.result()))
        {
            self.mention_callee(&call.name, &declared, built_in);
            return unjudged;
        }
        let unbeaten = |one: &&Match| !matches.iter().any(|other| other.beats(one));
        let best = matches.iter().find(|one| one.is_exact()).or_else(|| matches.iter().find(unbeaten)).unwrap_or(first);
        let is_rival = |other: &&Match| {
            matches!(other.callee, Callee::Declared(_))
                && !std::ptr::eq(*other, best)
                && !(self.dialect.conversions.ranks_overloads && best.beats(other))
        };
        // This extension ranks conversions in a way of its own.
        if !best.is_exact()
            && !self.dialect.has("NV_gpu_shader5")
            && matches.iter().any(|other| is_rival(&other))
            && Operand::unjudged(&call.arguments).is_none()
        {
            let message =
                format!("several overloads of `{}` take `({})` equally well", call.name.text, spell_types(call));
            self.error(rules::NO_MATCHING_CALL, call.loc, message);
        }
        match (best.callee.clone(), built_in) {
            (Callee::Declared(function), _) => self.call_declared(&function, call),
            (Callee::BuiltIn(overload), Some(entry)) => self.call_built_in(entry, overload, call),
            (Callee::BuiltIn(_), None) => Operand::broken(),
        }
    }

    /// Where no overload was chosen, the name still means the function.
    fn mention_callee(&mut self, name: &Name, declared: &[Arc<Function>], built_in: Option<&'static BuiltInFunction>) {
        let own = declared.first().map(|function| Referent::Function(function.clone()));
        if let Some(referent) = own.or(built_in.map(|entry| Referent::BuiltInFunction(entry, None))) {
            self.mention(name, Role::Call, || referent);
        }
    }

    fn report_no_match(
        &mut self,
        call: &Call<'_>,
        declared: &[Arc<Function>],
        built_in: Option<&'static BuiltInFunction>,
    ) -> Operand {
        let name = &call.name;
        self.mention_callee(name, declared, built_in);
        if self.is_subroutine(name) {
            return Operand::runtime(Type::Unknown);
        }
        if declared.is_empty() && built_in.is_none() {
            return Operand::runtime(self.undefined(name, Wanted::Callee));
        }
        // Some extensions add overloads that our table lacks.
        let may_be_extended = (built_in.is_some() && self.may_extend_built_ins(call))
            || declared.iter().any(|function| function.parameters.iter().any(|it| it.name.text == "..."));
        if self.may_be_declared_unseen(name) || may_be_extended {
            return Operand::runtime(Type::Unknown);
        }
        let rows = built_in.map_or(&[][..], |entry| entry.rows());
        let closed =
            rows.iter().filter(|(_, overloads)| overloads.iter().any(|it| self.match_built_in(it, call).is_some()));
        let closed = closed.map(|(gate, _)| *gate);
        let closed = closed.min_by_key(|gate| self.dialect.lack(*gate));
        if let Some(gate) = closed.filter(|_| declared.is_empty()) {
            self.require(gate, call.loc, format_args!("`{}({})`", name.text, spell_types(call)));
            return Operand::broken();
        }
        if let Some(broken) = Operand::unjudged(&call.arguments).filter(|operand| operand.ty == Type::Broken) {
            return broken;
        }
        let message = format!("no overload of `{}` takes `({})`", name.text, spell_types(call));
        let mut diagnostic = Diagnostic::new(rules::NO_MATCHING_CALL, call.loc, message);
        for function in declared.iter().take(MAX_LISTED) {
            diagnostic = diagnostic.related(function.name.loc, format!("there is `{}`", function.declaration()));
        }
        let first_type = call.arguments.first().map(|argument| &argument.ty);
        let all = || rows.iter().flat_map(|(_, overloads)| overloads);
        if let Some(near) = all().find(|overload| overload.types().next() == first_type).or_else(|| all().next()) {
            diagnostic = diagnostic.help(format!("there is `{}`", near.declaration(&name.text)));
        }
        self.push(diagnostic);
        Operand::broken()
    }

    fn may_extend_built_ins(&self, call: &Call<'_>) -> bool {
        let is_sampling = call.arguments.first().is_some_and(|first| matches!(first.ty, Type::Opaque(_)));
        let extensions = ["AMD_gpu_shader_half_float_fetch", "AMD_texture_gather_bias_lod", "NV_gpu_shader5"];
        let is_vector = |it: &Operand| matches!(&it.ty, Type::Generic(generic) if generic.family == Family::Vector);
        call.arguments.iter().any(is_vector)
            || (is_sampling && extensions.iter().any(|name| self.dialect.has(name)))
            || (self.dialect.has_partly_known_extension && Operand::unjudged(&call.arguments).is_some())
    }

    fn check_argument(&mut self, argument: &Operand, storage: Storage, loc: Loc) {
        if storage != Storage::Out {
            self.check_readable(argument, loc);
        }
        if matches!(storage, Storage::Out | Storage::InOut) {
            self.check_writable(argument, loc);
        }
    }

    /// An image that may only be read, or only be written, cannot go where both are expected.
    pub(super) fn check_image_access(&mut self, argument: &Operand, loc: Loc, may_read: bool, may_write: bool) {
        let is_image =
            matches!(argument.ty.innermost(), Type::Opaque(Opaque::Texture(it)) if it.kind == TextureKind::Image);
        let Some(place) = argument.place.as_ref().filter(|_| is_image) else { return };
        if place.is_writeonly && may_read {
            self.error(rules::NOT_READABLE, loc, "this image is `writeonly`, and the function may read it");
        } else if place.is_readonly && may_write {
            self.error(rules::NOT_MUTABLE, loc, "this image is `readonly`, and the function may write it");
        }
    }

    fn call_declared(&mut self, function: &Arc<Function>, call: &Call<'_>) -> Operand {
        self.mention(&call.name, Role::Call, || Referent::Function(function.clone()));
        self.report.calls.push((function.overload, call.name.loc));
        for ((parameter, argument), expr) in function.parameters.iter().zip(&call.arguments).zip(call.exprs) {
            self.check_argument(argument, parameter.storage(), expr.loc);
            if matches!((&expr.kind, &argument.ty), (ExprKind::Call(_, parts), Type::Opaque(_)) if parts.len() == 2)
                && self.dialect.is_vulkan()
            {
                let message = "a texture and a sampler are joined where they are sampled: pass the two apart";
                self.error(rules::INVALID_CONSTRUCTOR, expr.loc, message);
            }
            let qualifiers = &parameter.qualifiers;
            self.check_image_access(argument, expr.loc, !qualifiers.has("writeonly"), !qualifiers.has("readonly"));
            if let Some(facts) = &mut self.report.facts {
                facts.arguments.push((expr.loc, parameter.name.clone()));
            }
        }
        Operand::runtime(function.result.clone())
    }

    fn call_built_in(
        &mut self,
        entry: &'static BuiltInFunction,
        overload: &'static Overload,
        call: &Call<'_>,
    ) -> Operand {
        self.mention(&call.name, Role::Call, || Referent::BuiltInFunction(entry, Some(overload)));
        let name = call.name.text.as_str();
        for ((parameter, argument), expr) in overload.parameters.iter().zip(&call.arguments).zip(call.exprs) {
            // glslang lets an atomic operation change `writeonly` memory.
            let storage = if parameter.storage == Storage::InOut { Storage::Out } else { parameter.storage };
            self.check_argument(argument, storage, expr.loc);
            let may_vary = parameter.name.starts_with("offset") && self.dialect.allows(VARIABLE_OFFSETS);
            if parameter.storage == Storage::Const && argument.constancy == Constancy::Runtime && !may_vary {
                let message = format!("`{name}` needs a constant for `{}`", parameter.name);
                self.error(rules::NEEDS_CONSTANT, expr.loc, message);
            }
        }
        self.check_special_call(name, overload, call);
        if let Some(result) = self.check_generic_call(name, call) {
            return Operand::runtime(result);
        }
        let mut types = call.arguments.iter().map(|argument| &argument.ty).chain([&overload.result]);
        _ = types.all(|ty| self.require_arithmetic(ty, call.loc, "a built-in function on"));
        let is_pure = overload.types().all(|ty| matches!(ty, Type::Numeric(..)))
            && !["subgroup", "atomic", "noise"].iter().any(|start| name.starts_with(start));
        if !is_pure {
            return Operand::runtime(overload.result.clone());
        }
        Operand::of_operation(overload.result.clone(), &call.arguments.iter().collect::<Vec<_>>(), || {
            let values = overload.types().zip(&call.arguments).map(|(ty, argument)| argument.value_as(ty));
            fold::built_in(name, &values.collect::<Option<Vec<_>>>()?, &overload.result)
        })
    }
}

fn spell_types(call: &Call<'_>) -> String {
    call.arguments.iter().map(|argument| argument.ty.to_string()).collect::<Vec<_>>().join(", ")
}
