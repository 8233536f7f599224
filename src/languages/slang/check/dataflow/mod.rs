//! The rules that follow values through a body.
//!
//! Few bodies need them, so they read the [`Facts`] of a second run of the checker, which is made only for a
//! differentiable function or where the first run left a [`Question`].

mod derivatives;
mod loops;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Target};
use super::{Diagnostic, rules};
use crate::languages::c_family::BinaryOp;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Direction, Model};
use crate::languages::slang::syntax::ast::{Ast, DeclId, DeclKind, ExprId, ExprKind, StmtId, UnaryOp};
use crate::languages::slang::types::{Def, Kind, Scalar, Ty};

pub(super) use self::derivatives::is_differentiated;

/// Something that may be wrong, depending on where a value comes from.
#[derive(Clone, Copy)]
pub(super) enum Question {
    /// The argument of a `constexpr` parameter.
    Constexpr(ExprId, Def),
    /// The condition of a `static_assert`.
    Assertion(ExprId),
    /// The destination of an atomic operation.
    Atomic(ExprId),
    /// An `out` argument that indexes a member, which may be a swizzle.
    IndexedOutput(ExprId),
    /// The first argument of `GetAttributeAtVertex`.
    PerVertex(ExprId),
    /// A loop with `[ForceUnroll]`.
    Unroll(StmtId),
    /// Something that is read and written back, in a function with a mesh shader's outputs.
    Update(ExprId),
}

#[derive(Default)]
pub(super) struct Findings {
    pub errors: Vec<Diagnostic>,
    /// Errors only where an entry point reaches the function.
    pub faults: Vec<Diagnostic>,
}

/// A local variable or a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(DeclId),
    Parameter(Def),
}

#[derive(Default)]
struct Writes {
    /// Those of the whole variable, in order, the initial value first.
    assignments: Vec<Assignment>,
    /// How often it is written after its declaration, in any way.
    count: usize,
    /// Some write does not build on the earlier value.
    is_overwritten: bool,
    /// A part of it is written, or it is an `out` argument.
    is_addressed: bool,
}

#[derive(Clone, Copy)]
struct Assignment {
    value: ExprId,
    /// It is `=`, and not `+=` or one of its kin.
    replaces: bool,
}

struct Flow<'a> {
    model: &'a Model,
    function: Def,
    ast: &'a Ast,
    facts: &'a Facts,
    writes: FxHashMap<Variable, Writes>,
    /// The locals that certainly hold something that is not known when compiling.
    dynamic: FxHashSet<DeclId>,
    found: Findings,
}

pub(super) fn check(model: &Model, function: Def, ast: &Ast, facts: &Facts, questions: &[Question]) -> Findings {
    let (writes, dynamic, found) = Default::default();
    let mut flow = Flow { model, function, ast, facts, writes, dynamic, found };
    flow.collect_writes();
    for (id, value) in flow.initialized_locals() {
        if !flow.is_overwritten(Variable::Local(id)) && flow.is_dynamic(value) {
            flow.dynamic.insert(id);
        }
    }
    questions.iter().for_each(|&question| flow.answer(question));
    if is_differentiated(model, function) {
        flow.check_derivatives();
    }
    flow.found
}

/// Whether a parameter is one of a mesh shader's outputs.
pub(super) fn is_mesh_output(model: &Model, parameter: Def) -> bool {
    let modifiers = &model.decl(parameter).modifiers;
    let kind = model.type_of(parameter).def().and_then(|def| model.marker(def, "__varying"));
    ["vertices", "indices", "primitives"].into_iter().any(|word| modifiers.has(word) || kind == Some(word))
}

impl<'a> Flow<'a> {
    fn expressions(&self) -> impl Iterator<Item = (ExprId, &'a ExprKind)> + use<'a> {
        (0..).map(ExprId).zip(self.ast.exprs.iter().map(|expr| &expr.kind))
    }

    /// In order, so that each may build on what is known of the earlier ones.
    fn initialized_locals(&self) -> impl Iterator<Item = (DeclId, ExprId)> + use<'a> {
        self.ast.all_decls().filter_map(|(id, decl)| match decl.kind {
            DeclKind::Variable(variable) => Some((id, variable.value?)),
            _ => None,
        })
    }

    fn type_of(&self, expr: ExprId) -> Ty {
        self.facts.types[expr.0 as usize].clone().unwrap_or_else(Ty::error)
    }

    fn constant(&self, expr: ExprId) -> Constant {
        self.facts.constants[expr.0 as usize].clone()
    }

    fn target(&self, expr: ExprId) -> Option<Target> {
        self.facts.targets[expr.0 as usize].clone()
    }

    /// The function or constructor that a call goes to.
    fn callee(&self, call: ExprId) -> Option<Def> {
        let facts = self.facts.calls.get(&call).filter(|facts| facts.is_sure)?;
        Some(facts.overloads[facts.chosen?].0)
    }

    fn variable(&self, expr: ExprId) -> Option<Variable> {
        match self.target(expr)? {
            Target::Local(id) => Some(Variable::Local(id)),
            Target::Def(def) if matches!(self.model.decl(def).kind, DeclKind::Parameter(_)) => {
                Some(Variable::Parameter(def))
            }
            _ => None,
        }
    }

    /// The expression that `expr` is a field, a component or an element of, with no pointer or buffer between.
    fn whole_of(&self, expr: ExprId) -> Option<ExprId> {
        let holds_its_parts = |base: &ExprId| match *self.type_of(*base).kind() {
            Kind::Scalar(_) | Kind::Vector(..) | Kind::Matrix(..) | Kind::Array(..) => true,
            Kind::Named(def, _) => {
                let is_field = |def| matches!(self.model.decl(def).kind, DeclKind::Variable(_));
                !def.is_library() && matches!(self.target(expr), Some(Target::Def(member)) if is_field(member))
            }
            _ => false,
        };
        match self.ast[expr].kind {
            ExprKind::Paren(inner) => Some(inner),
            ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => Some(base).filter(holds_its_parts),
            _ => None,
        }
    }

    fn root(&self, expr: ExprId) -> ExprId {
        std::iter::successors(Some(expr), |&part| self.whole_of(part)).last().unwrap_or(expr)
    }

    fn collect_writes(&mut self) {
        for (id, value) in self.initialized_locals() {
            self.writes.entry(Variable::Local(id)).or_default().assignments.push(Assignment { value, replaces: true });
        }
        // For each expression that an operator writes to, whether the new value replaces the old.
        let mut operands = FxHashMap::default();
        for (_, kind) in self.expressions() {
            use UnaryOp::{PostDecrement, PostIncrement, PreDecrement, PreIncrement};
            match *kind {
                ExprKind::Assign { op, target, value, .. } => {
                    operands.insert(target, op.is_none());
                    if let Some(variable) = self.variable(target) {
                        let assignment = Assignment { value, replaces: op.is_none() };
                        self.writes.entry(variable).or_default().assignments.push(assignment);
                    }
                }
                ExprKind::Unary { op: PreIncrement | PreDecrement | PostIncrement | PostDecrement, operand } => {
                    operands.insert(operand, false);
                }
                _ => {}
            }
        }
        for &written in &self.facts.written {
            let root = self.root(written);
            let Some(variable) = self.variable(root) else { continue };
            let writes = self.writes.entry(variable).or_default();
            writes.count += 1;
            writes.is_overwritten |= operands.get(&written) != Some(&false);
            writes.is_addressed |= root != written || !operands.contains_key(&written);
        }
    }

    fn is_overwritten(&self, variable: Variable) -> bool {
        self.writes.get(&variable).is_some_and(|writes| writes.is_overwritten)
    }

    /// Whether the value certainly depends on something that is known only when the shader runs.
    fn is_dynamic(&self, expr: ExprId) -> bool {
        let any = |operands: &[ExprId]| operands.iter().any(|&operand| self.is_dynamic(operand));
        match self.ast[expr].kind {
            ExprKind::Name(_) => match self.target(expr) {
                Some(Target::Local(id)) => self.dynamic.contains(&id),
                Some(Target::Def(def)) => self.constant(expr) == Constant::Runtime && self.is_input(def),
                _ => false,
            },
            ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => {
                self.constant(expr) == Constant::Runtime && !self.is_assembled(base) && self.is_dynamic(base)
            }
            ExprKind::Paren(inner) | ExprKind::Unary { operand: inner, .. } | ExprKind::Cast { operand: inner, .. } => {
                self.is_dynamic(inner)
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Comma, .. } => false,
            ExprKind::Binary { left, right, .. } => any(&[left, right]),
            ExprKind::Call { arguments: ref operands, .. } | ExprKind::InitializerList(ref operands) => any(operands),
            _ => false,
        }
    }

    /// Whether it is a local that was put together here, so that some of its parts may be constants.
    fn is_assembled(&self, expr: ExprId) -> bool {
        let Some(Variable::Local(id)) = self.variable(self.root(expr)) else { return false };
        let DeclKind::Variable(variable) = self.ast[id].kind else { return true };
        variable
            .value
            .is_none_or(|it| matches!(self.ast[it].kind, ExprKind::Call { .. } | ExprKind::InitializerList(_)))
    }

    fn is_input(&self, def: Def) -> bool {
        let model = self.model;
        match model.decl(def).kind {
            DeclKind::Variable(_) => !model.is_instance_member(def),
            DeclKind::Parameter(_) => {
                let is_inlined =
                    ["ForceInline", "__unsafeForceInlineEarly"].map(|it| model.is_marked(self.function, it));
                !is_inlined.contains(&true) && !self.is_overwritten(Variable::Parameter(def))
            }
            _ => false,
        }
    }

    /// Whether the place certainly belongs to one thread.
    fn is_private(&self, place: ExprId) -> bool {
        let model = self.model;
        match self.target(self.root(place)) {
            Some(Target::Local(id)) => !self.ast[id].modifiers.has("groupshared"),
            Some(Target::Def(def)) if !model.decl(def).modifiers.has("groupshared") => {
                let decl = model.decl(def);
                match decl.kind {
                    DeclKind::Parameter(_) => Direction::of(&decl.modifiers) == Direction::In,
                    DeclKind::Variable(_) => decl.modifiers.has("static"),
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn is_in_mesh_output(&self, place: ExprId) -> bool {
        let root = self.root(place);
        let whole = if let ExprKind::Index { base, .. } = self.ast[root].kind { base } else { root };
        matches!(self.variable(whole), Some(Variable::Parameter(def)) if is_mesh_output(self.model, def))
    }

    /// Whether it is an entry point's parameter, or a part of one, that nothing keeps from being interpolated.
    fn is_interpolated_input(&self, input: ExprId) -> bool {
        let model = self.model;
        let is_flat = |part| {
            matches!(self.target(part), Some(Target::Def(def))
                if ["nointerpolation", "pervertex"].iter().any(|word| model.decl(def).modifiers.has(word)))
        };
        model.is_marked(self.function, "shader")
            && matches!(self.variable(self.root(input)), Some(Variable::Parameter(_)))
            && self.type_of(input).element().as_scalar().is_some_and(Scalar::is_float)
            && !std::iter::successors(Some(input), |&part| self.whole_of(part)).any(is_flat)
    }

    fn answer(&mut self, question: Question) {
        let error = |rule, code, expr: ExprId, message: &str| {
            Diagnostic::new(rule, self.ast[expr].loc, message).compiler_code(code)
        };
        match question {
            Question::Constexpr(argument, parameter) if self.is_dynamic(argument) => {
                let message = format!("`{}` must be known when compiling", self.model.name(parameter));
                let error = error(rules::NEEDS_CONSTANT, "E40013", argument, &message);
                self.found.errors.push(error.help("a parameter that is passed on must be `constexpr` too"));
            }
            Question::Assertion(condition) if self.is_dynamic(condition) => {
                let message = "the condition of `static_assert` must be known when compiling";
                self.found.faults.push(error(rules::NEEDS_CONSTANT, "E41402", condition, message));
            }
            Question::Atomic(place) if self.is_private(place) => {
                let message = "an atomic operation needs memory that threads share, and this is one thread's own";
                let fault = error(rules::INVALID_ACCESS, "E41403", place, message);
                self.found.faults.push(fault.help("use a `groupshared` variable, or an element of a buffer"));
            }
            Question::Update(place) if self.is_in_mesh_output(place) => {
                let fault = error(rules::INVALID_ACCESS, "E54005", place, "a mesh shader cannot read its outputs");
                self.found.faults.push(fault.help("work in a local variable, and assign that"));
            }
            Question::IndexedOutput(argument)
                if let ExprKind::Index { base, ref indices } = self.ast[argument].kind
                    && let &[index] = &**indices
                    && self.target(base) == Some(Target::Swizzle)
                    && self.is_dynamic(index) =>
            {
                let message = "an index into a swizzle that a call writes to must be known when compiling";
                self.found.errors.push(error(rules::NEEDS_CONSTANT, "E40012", index, message));
            }
            Question::PerVertex(input) if self.is_interpolated_input(input) => {
                let message = "only an input that is `nointerpolation` or `pervertex` can be read at a vertex";
                self.found.faults.push(error(rules::INVALID_ACCESS, "E39027", input, message));
            }
            Question::Unroll(statement) => self.check_unrolling(statement),
            _ => {}
        }
    }
}
