//! Statements.

use rustc_hash::FxHashMap;

use super::dataflow::{Question, is_mesh_output};
use super::decls::placement::Site;
use super::effects::{Action, Presence};
use super::locals::Meaning;
use super::operand::Place;
use super::{Checker, Diagnostic, flow, rules};
use crate::base::config::Target;
use crate::base::diagnostic::Severity;
use crate::languages::c_family::{Loc, Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, FunctionKind, StmtId, StmtKind};
use crate::languages::slang::types::{Def, Gap, Kind, Scalar, Ty};

/// The function or lambda that the statements belong to.
#[derive(Default)]
pub(super) struct Frame {
    /// A lambda has none until its first `return`.
    pub result: Option<Ty>,
    /// In code that runs, as opposed to a declaration.
    pub is_running: bool,
    /// The call that was checked last, and its function.
    pub last_call: Option<(ExprId, Def)>,
    /// The left side of the `=` being checked.
    pub assigned: Option<ExprId>,
    /// The function has a mesh shader's outputs among its parameters.
    pub has_mesh_outputs: bool,
    loops: u32,
    handlers: u32,
    switches: Vec<Switch>,
    labels: Vec<Symbol>,
    is_deferred: bool,
}

struct Switch {
    ty: Ty,
    cases: FxHashMap<i64, Loc>,
    default: Option<Loc>,
}

impl Checker<'_> {
    pub(super) fn function_body(&mut self, root: StmtId) {
        let (model, def) = (self.model, self.scope.def);
        let is_constructor = model.function(def).is_some_and(|function| function.kind == FunctionKind::Constructor);
        self.equalities = model.equalities(def);
        let result = match self.equated(&model.type_of(def)) {
            _ if is_constructor => Ty::unknown(Gap::Inference),
            ty => ty,
        };
        let has_mesh_outputs = model.decl(def).parameters().iter().any(|&id| is_mesh_output(model, def.sibling(id)));
        self.frame = Frame { result: Some(result.clone()), is_running: true, has_mesh_outputs, ..Frame::default() };
        self.statement(root);
        if !result.is_void() && !result.is_silent() && self.failures == 0 && flow::can_finish(self.ast, root) {
            let name = &model.decl(def).name;
            let message = format!("`{}` can end without returning a `{}`", name.text, self.show(&result));
            let warning = Diagnostic::new(rules::MAY_NOT_RETURN, name.loc, message);
            if matches!(model.program.target, Target::Spirv | Target::Wgsl) && !self.recorder.has_constant_condition {
                self.defer(warning.clone().severity(Severity::Error).compiler_code("E41009"));
            }
            self.report(warning);
        }
    }

    fn nested(&mut self, statement: StmtId) {
        self.in_block(|checker| checker.statement(statement));
    }

    fn block(&mut self, statements: &[StmtId]) {
        self.in_block(|checker| {
            for &statement in statements {
                checker.statement(statement);
            }
        });
    }

    /// Where a branch that a constant may choose can leave, what follows it may be dead too.
    fn branches(&mut self, presence: Presence, branches: &[StmtId]) {
        self.with_presence(presence, |checker| branches.iter().for_each(|&branch| checker.statement(branch)));
        if presence > self.recorder.presence && branches.iter().any(|&branch| flow::may_leave(self.ast, branch)) {
            self.recorder.presence = self.recorder.presence.max(Presence::MayBeDead);
        }
    }

    fn loop_body(&mut self, presence: Presence, body: StmtId) {
        self.frame.loops += 1;
        self.branches(presence, &[body]);
        self.frame.loops -= 1;
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        let ast = self.ast;
        let loc = ast[id].loc;
        self.attribute_arguments(&ast[id].attributes);
        if let Some(site) = Site::of_statement(&ast[id].kind) {
            self.attribute_placement(&ast[id].attributes, site);
        }
        if ast[id].attributes.iter().any(|attribute| attribute.name.text == "ForceUnroll") {
            self.ask(Question::Unroll(id));
        }
        match ast[id].kind {
            StmtKind::Error => self.locals.is_open = true,
            StmtKind::Empty | StmtKind::Opaque => {}
            StmtKind::Require(ref names) => self.capability_names(names),
            StmtKind::Discard => self.record(Action::Discard, loc),
            StmtKind::Block(ref statements) => self.block(statements),
            StmtKind::TargetSwitch(ref cases) => {
                self.frame.loops += 1;
                self.recorder.has_constant_condition = true;
                self.branches(Presence::Optional, cases);
                self.frame.loops -= 1;
            }
            StmtKind::Declare(ref decls) => decls.iter().for_each(|&decl| self.declare_local(decl)),
            StmtKind::Expr(expr) => self.discarded(expr),
            StmtKind::Throw(expr) => self.throw(loc, expr),
            StmtKind::If { condition, then, otherwise } => {
                let presence = self.condition(condition);
                match otherwise {
                    Some(otherwise) => self.branches(presence, &[then, otherwise]),
                    None => self.branches(presence, &[then]),
                }
            }
            StmtKind::IfLet { variable, then, otherwise } => {
                // A cast with `as` is settled when its generic is specialized.
                self.recorder.has_constant_condition = true;
                self.in_block(|checker| {
                    checker.unwrap_optional(variable);
                    checker.in_block(|checker| checker.branches(Presence::MayBeDead, &[then]));
                });
                self.in_block(|checker| checker.branches(Presence::MayBeDead, otherwise.as_slice()));
            }
            StmtKind::For { start, condition, step, body } => self.for_loop(start, condition, step, body),
            StmtKind::CompileTimeFor { variable, ref range, body } => self.in_block(|checker| {
                checker.values(range);
                let (ty, place) = (Ty::scalar(Scalar::Int), Place::Constant(ast[variable].name.text.clone()));
                checker.bind_local(variable, Meaning::Variable { ty, place, constant: Constant::unsure() });
                checker.loop_body(Presence::MayBeDead, body);
            }),
            StmtKind::While { condition, body } | StmtKind::DoWhile { body, condition } => {
                let presence = self.condition(condition);
                self.loop_body(presence, body);
            }
            StmtKind::Switch { value, body } => {
                let value = self.value(value);
                self.frame.switches.push(Switch { ty: value.ty.clone(), cases: FxHashMap::default(), default: None });
                let presence = self.presence_under(&value);
                self.branches(presence, &[body]);
                self.frame.switches.pop();
            }
            StmtKind::Case(label) => self.case(label),
            StmtKind::Default => {
                if let Some(first) = self.frame.switches.last_mut().and_then(|switch| switch.default.replace(loc)) {
                    let error = Diagnostic::new(rules::INVALID_STATEMENT, loc, "this `switch` already has a `default`");
                    self.report(error.compiler_code("E30602").related(first, "the first"));
                }
            }
            StmtKind::Labeled { ref label, body } => {
                self.frame.labels.push(label.text.clone());
                self.statement(body);
                self.frame.labels.pop();
            }
            StmtKind::Break(Some(Name { ref text, loc })) if !self.frame.labels.contains(text) => {
                self.error(
                    rules::INVALID_STATEMENT,
                    "E30053",
                    loc,
                    format!("no enclosing statement is labelled `{text}`"),
                );
            }
            StmtKind::Break(None) if self.frame.loops == 0 && self.frame.switches.is_empty() => {
                self.error(
                    rules::INVALID_STATEMENT,
                    "E30003",
                    loc,
                    "there is no loop or `switch` for this `break` to leave",
                );
            }
            StmtKind::Continue if self.frame.loops == 0 => {
                self.error(
                    rules::INVALID_STATEMENT,
                    "E30004",
                    loc,
                    "there is no loop for this `continue` to go on with",
                );
            }
            StmtKind::Break(_) | StmtKind::Continue => {}
            StmtKind::Return(value) => self.returned(loc, value),
            StmtKind::Defer(body) => {
                let inner = Frame {
                    result: self.frame.result.clone(),
                    is_running: true,
                    is_deferred: true,
                    ..Frame::default()
                };
                let outer = std::mem::replace(&mut self.frame, inner);
                self.nested(body);
                self.frame = outer;
            }
            StmtKind::Catch { body, parameter, handler } => {
                self.frame.handlers += 1;
                self.nested(body);
                self.frame.handlers -= 1;
                self.in_block(|checker| {
                    parameter.into_iter().for_each(|parameter| checker.declare_local(parameter));
                    checker.statement(handler);
                });
            }
        }
    }

    fn for_loop(&mut self, start: Option<StmtId>, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId) {
        let is_hlsl = self.model.is_hlsl(self.scope.def);
        let mut leaked = Vec::new();
        self.in_block(|checker| {
            start.into_iter().for_each(|start| checker.statement(start));
            let presence = condition.map_or(Presence::Certain, |condition| checker.condition(condition));
            step.into_iter().for_each(|step| checker.discarded(step));
            checker.loop_body(presence, body);
            if let Some(StmtKind::Declare(decls)) = start.filter(|_| is_hlsl).map(|start| &checker.ast[start].kind) {
                leaked.extend(decls.iter().filter_map(|&id| checker.locals.get(&checker.ast[id].name.text, false)));
            }
        });
        // In HLSL, a loop's variable outlives the loop.
        leaked.into_iter().for_each(|local| self.locals.leak(local));
    }

    fn discarded(&mut self, expr: ExprId) {
        self.operand(expr, false);
        if let Some((call, function)) = self.frame.last_call
            && call == expr
            && self.model.is_marked(function, "NoDiscard")
        {
            let message = format!("the result of `{}` must be used", self.model.name(function));
            self.error(rules::INVALID_STATEMENT, "E30059", self.loc(expr), message);
        }
    }

    fn throw(&mut self, loc: Loc, error: ExprId) {
        self.value(error);
        let declares_it = self.model.function(self.scope.def).is_none_or(|function| function.throws.is_some());
        if self.frame.handlers == 0 && self.frame.is_running && !declares_it {
            self.error(
                rules::INVALID_STATEMENT,
                "E30115",
                loc,
                "nothing catches this: declare the function with `throws`",
            );
        }
    }

    /// Gives the presence of the code that depends on it.
    fn condition(&mut self, expr: ExprId) -> Presence {
        let value = self.value(expr);
        if matches!(self.ast[expr].kind, ExprKind::Assign { op: None, .. }) {
            let error = Diagnostic::new(rules::INVALID_STATEMENT, self.loc(expr), "this condition is an assignment");
            self.report(error.compiler_code("E30057").help("compare with `==`, or put the assignment in parentheses"));
        } else {
            self.coerce(&value, &Ty::scalar(Scalar::Bool));
        }
        self.presence_under(&value)
    }

    fn unwrap_optional(&mut self, id: DeclId) {
        let DeclKind::Variable(variable) = self.ast[id].kind else { return };
        let Some(value) = variable.value.map(|value| self.value(value)) else { return };
        let ty = match self.model.library_name(&value.ty) {
            Some("Optional" | "Conditional") => value.ty.arguments()[0].clone(),
            _ if value.ty.is_silent() => value.ty,
            _ => {
                let message = format!("`if (let ...)` needs an `Optional`, not `{}`", self.show(&value.ty));
                self.error(rules::INCOMPATIBLE_TYPES, "E30027", self.loc(value.expr), message)
            }
        };
        let place = Place::Constant(self.ast[id].name.text.clone());
        self.bind_local(id, Meaning::Variable { ty, place, constant: Constant::Runtime });
    }

    fn case(&mut self, label: ExprId) {
        let (value, loc) = (self.constant_value(label), self.loc(label));
        let Some(ty) = self.frame.switches.last().map(|switch| switch.ty.clone()) else { return };
        if ty.as_scalar().is_some_and(Scalar::is_float) {
            self.error(
                rules::INCOMPATIBLE_TYPES,
                "E39999",
                loc,
                format!("a `switch` needs an integer or an enum, not `{}`", self.show(&ty)),
            );
            return;
        }
        let is_integral = |ty: &Ty| ty.as_scalar().is_some() || self.model.enum_tag(ty).is_some();
        if !(is_integral(&ty) && is_integral(&value.ty)) || ty.def().is_some() {
            self.coerce(&value, &ty);
        }
        if let Some(number) = self.constant_argument(label, value.constant, "a `case` label").as_int()
            && let Some(first) = self.frame.switches.last_mut().and_then(|switch| switch.cases.insert(number, loc))
        {
            let error = Diagnostic::new(
                rules::INVALID_STATEMENT,
                loc,
                format!("this `switch` already has a case for {number}"),
            );
            self.report(error.compiler_code("E30605").related(first, "the first"));
        }
    }

    fn returned(&mut self, loc: Loc, value: Option<ExprId>) {
        let value = value.map(|value| self.value(value));
        if self.frame.is_deferred {
            self.error(rules::INVALID_STATEMENT, "E30110", loc, "a deferred statement cannot return");
        }
        match (&value, self.frame.result.clone()) {
            (Some(value), None) if *value.ty.kind() == Kind::List => {
                self.frame.result = Some(Ty::unknown(Gap::Inference))
            }
            (_, None) => self.frame.result = Some(value.map_or_else(Ty::void, |value| value.ty)),
            (Some(value), Some(result)) => _ = self.coerce(value, &result),
            (None, Some(result)) if result.is_void() || result.is_silent() => {}
            (None, Some(result)) => {
                self.error(
                    rules::INVALID_STATEMENT,
                    "E30006",
                    loc,
                    format!("this `return` needs a `{}`", self.show(&result)),
                );
            }
        }
    }
}
