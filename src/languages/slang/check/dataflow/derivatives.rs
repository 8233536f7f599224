//! Where a differentiable function would lose a derivative.

use rustc_hash::FxHashSet;

use super::{Flow, Variable};
use crate::languages::c_family::BinaryOp;
use crate::languages::slang::check::facts::Target;
use crate::languages::slang::check::{Diagnostic, rules};
use crate::languages::slang::resolve::{Differentiability, Direction, Model};
use crate::languages::slang::syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, FunctionKind, StmtKind, UnaryOp};
use crate::languages::slang::types::Def;

/// Whether the compiler makes the function's derivatives from its body.
pub(in crate::languages::slang::check) fn is_differentiated(model: &Model, function: Def) -> bool {
    let modifiers = &model.decl(function).modifiers;
    let replaces_body = ["ForwardDerivative", "BackwardDerivative", "PrimalSubstitute", "TreatAsDifferentiable"];
    Differentiability::asked_by(modifiers) != Differentiability::None
        && replaces_body.into_iter().all(|name| modifiers.attribute(name).is_none())
        && !model.may_be_lent_derivative(function)
}

impl Flow<'_> {
    pub(super) fn check_derivatives(&mut self) {
        // These hold code that is not the function's own, or that is left out for some targets.
        let has_other_code = self.expressions().any(|(_, kind)| matches!(kind, ExprKind::Lambda { .. }))
            || self.ast.decls.iter().any(|decl| matches!(decl.kind, DeclKind::Function(_)))
            || self.ast.stmts.iter().any(|it| matches!(it.kind, StmtKind::TargetSwitch(_) | StmtKind::Error));
        if !has_other_code {
            self.check_loop_bounds();
            self.check_calls();
            self.check_stores();
        }
    }

    fn has_differentiable_type(&self, expr: ExprId) -> bool {
        self.model.is_differentiable(&self.type_of(expr)) == Some(true)
    }

    /// The arguments of a call that a derivative would flow through, with the object of a method.
    fn differentiable_arguments(&self, callee: ExprId, function: Def, arguments: &[ExprId]) -> Vec<ExprId> {
        let model = self.model;
        let signature = model.signature(function);
        let given = signature.parameters.iter().zip(arguments).filter(|(parameter, argument)| {
            // One of the library's generics stands for an overload for each type of number.
            let is_any_number =
                function.is_library() && parameter.ty.is_generic() && self.type_of(**argument).is_numeric();
            parameter.direction == Direction::In
                && ((is_any_number && self.has_differentiable_type(**argument))
                    || model.carries_derivative(parameter.def) == Some(true))
        });
        let takes_object = model.is_instance_member(function)
            && !model.is_marked(function, "NoDiffThis")
            && model.parent(function).is_some_and(|it| model.is_differentiable(&model.this_type(it)) == Some(true));
        let object = match self.ast[callee].kind {
            ExprKind::Member { base, .. } if takes_object => Some(base),
            _ => None,
        };
        given.map(|(_, &argument)| argument).chain(object).collect()
    }

    /// The operands whose derivatives make up that of `expr`.
    fn sources(&self, expr: ExprId) -> Vec<ExprId> {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let is_builtin = || !self.facts.calls.contains_key(&expr);
        let mut sources = match self.ast[expr].kind {
            ExprKind::Unary { op: UnaryOp::Plus | UnaryOp::Negate, operand } | ExprKind::Cast { operand, .. }
                if is_builtin() =>
            {
                vec![operand]
            }
            ExprKind::Binary { op: Add | Subtract | Multiply | Divide, left, right, .. } if is_builtin() => {
                vec![left, right]
            }
            ExprKind::Conditional { then, otherwise, .. } => vec![then, otherwise],
            ExprKind::Call { callee, ref arguments } => match self.callee(expr) {
                Some(function) => self.differentiable_arguments(callee, function, arguments),
                None if self.facts.is_type[callee.0 as usize] && self.type_of(expr).is_numeric() => arguments.to_vec(),
                None => Vec::new(),
            },
            _ if self.is_detached_field(expr) => Vec::new(),
            _ => Vec::from_iter(self.whole_of(expr)),
        };
        sources.retain(|&source| self.has_differentiable_type(source));
        sources
    }

    fn is_detached_field(&self, expr: ExprId) -> bool {
        matches!(self.target(expr), Some(Target::Def(def)) if self.model.decl(def).modifiers.has("no_diff"))
    }

    /// Works back from the result to each call that it needs a derivative of.
    fn check_calls(&mut self) {
        if self.model.carries_derivative(self.function) != Some(true) {
            return;
        }
        let returned = self.ast.stmts.iter().filter_map(|statement| match statement.kind {
            StmtKind::Return(value) => value,
            _ => None,
        });
        let mut pending: Vec<_> = returned.collect();
        let mut needed = FxHashSet::default();
        while let Some(expr) = pending.pop() {
            if !self.has_differentiable_type(expr) || !needed.insert(expr) {
                continue;
            }
            self.check_call(expr);
            pending.extend(self.sources(expr));
            let writes = self.variable(expr).and_then(|variable| self.writes.get(&variable));
            let assignments = writes.filter(|writes| !writes.is_addressed).map_or(&[][..], |it| &it.assignments);
            // An assignment's value comes after its operands, so it is earlier than a read only if all of it is.
            let earlier = &assignments[..assignments.partition_point(|assignment| assignment.value < expr)];
            for assignment in earlier.iter().rev().take_while(|assignment| !needed.contains(&assignment.value)) {
                pending.push(assignment.value);
                if assignment.replaces {
                    break;
                }
            }
        }
    }

    fn check_call(&mut self, expr: ExprId) {
        let model = self.model;
        let (ExprKind::Call { callee, arguments }, Some(function)) = (&self.ast[expr].kind, self.callee(expr)) else {
            return;
        };
        let has = model.differentiability(function);
        if has >= Differentiability::asked_by(&model.decl(self.function).modifiers)
            || !(function.is_library() || model.carries_derivative(function) == Some(true))
            || !self.differentiable_arguments(*callee, function, arguments).iter().any(|&it| self.is_dynamic(it))
        {
            return;
        }
        let name = &model.decl(function).name;
        let lacking = if has == Differentiability::Forward { "backward derivative" } else { "derivative" };
        let message = format!("`{}` has no {lacking}, so the derivative of this call would be lost", name.text);
        let error = Diagnostic::new(rules::INVALID_DERIVATIVE, self.ast[expr].loc, message).compiler_code("E41022");
        self.found.errors.push(match function.is_library() {
            true => error.help("write `no_diff` before the call"),
            false => error
                .help("mark the function `[Differentiable]`, or write `no_diff` before the call")
                .related(name.loc, format!("`{}` is declared here", name.text)),
        });
    }

    fn check_stores(&mut self) {
        let mut carrying = FxHashSet::default();
        for (id, value) in self.initialized_locals() {
            if !self.is_overwritten(Variable::Local(id)) && self.carries(value, &carrying) {
                carrying.insert(id);
            }
        }
        for (expr, kind) in self.expressions() {
            if let ExprKind::Assign { target, value, .. } = *kind
                && self.has_differentiable_type(target)
                && self.loses_derivative(target)
                && self.carries(value, &carrying)
            {
                let message = "this place cannot hold a derivative, so that of the value would be lost";
                let error = Diagnostic::new(rules::INVALID_DERIVATIVE, self.ast[expr].loc, message);
                self.found.errors.push(error.compiler_code("E41031").help("to drop it, store `detach(value)`"));
            }
        }
    }

    /// Whether the value certainly has a derivative that comes from a parameter.
    fn carries(&self, expr: ExprId, locals: &FxHashSet<DeclId>) -> bool {
        let model = self.model;
        match self.variable(expr) {
            _ if !self.has_differentiable_type(expr) => false,
            Some(Variable::Local(id)) => locals.contains(&id) && !self.ast[id].modifiers.has("no_diff"),
            Some(variable @ Variable::Parameter(def)) => {
                model.carries_derivative(def) == Some(true)
                    && Direction::of(&model.decl(def).modifiers) == Direction::In
                    && !self.is_overwritten(variable)
            }
            None => {
                // Not every function of the library passes a derivative on.
                let passes_on = |function: Def| {
                    Differentiability::asked_by(&model.decl(function).modifiers) == Differentiability::Backward
                        && model.carries_derivative(function) == Some(true)
                };
                self.callee(expr).is_none_or(passes_on) && self.sources(expr).iter().any(|&it| self.carries(it, locals))
            }
        }
    }

    /// Whether the place certainly has no room for a derivative.
    fn loses_derivative(&self, place: ExprId) -> bool {
        let model = self.model;
        if let Some(whole) = self.whole_of(place) {
            return self.is_detached_field(place)
                || model.is_differentiable(&self.type_of(whole)) == Some(false)
                || self.loses_derivative(whole);
        }
        match (&self.ast[place].kind, self.target(place)) {
            (ExprKind::Index { base, .. }, _) => model.library_name(&self.type_of(*base)) == Some("RWStructuredBuffer"),
            (ExprKind::Name(_), Some(Target::Def(def))) => match model.decl(def).kind {
                DeclKind::Parameter(_) => {
                    self.is_detached_field(place) && Direction::of(&model.decl(def).modifiers) != Direction::In
                }
                DeclKind::Variable(_) if model.is_instance_member(def) => {
                    let is_method = model.function(self.function).is_some_and(|it| it.kind == FunctionKind::Ordinary);
                    let object = model.parent(self.function).map(|parent| model.this_type(parent));
                    is_method && object.is_some_and(|object| model.is_differentiable(&object) == Some(false))
                }
                DeclKind::Variable(_) => true,
                _ => false,
            },
            _ => false,
        }
    }
}
