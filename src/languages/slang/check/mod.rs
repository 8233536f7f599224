//! The checker of expressions, statements and declarations.
//!
//! One [`Checker`] serves three ends. The model runs it quietly to learn a declaration's type or value; [`body`] and
//! [`declarations`] run it for errors; and the editor runs it for [`Facts`]. It reports nothing about a type that is
//! unknown or broken.

mod calls;
mod capabilities;
mod construct;
mod convert;
mod dataflow;
mod decls;
mod derivatives;
mod effects;
mod evaluator;
mod expressions;
mod facts;
mod flow;
mod initializers;
mod local_structs;
mod locals;
mod members;
mod names;
mod operand;
mod operators;
mod overloads;
mod packs;
pub(crate) mod reach;
mod rules;
mod statements;
#[cfg(test)]
mod tests;
mod type_expressions;

use rustc_hash::FxHashMap;

use self::dataflow::Question;
pub(crate) use self::derivatives::derivative_signatures;
pub(crate) use self::effects::Effects;
use self::effects::Recorder;
pub(crate) use self::evaluator::Quiet;
pub(crate) use self::facts::{Facts, Target};
use self::locals::Locals;
use self::operand::Values;
pub(crate) use self::rules::ALL as RULES;
use self::statements::Frame;
use super::resolve::{Model, Scope};
use super::syntax::ast::{Ast, DeclId, Expr, ExprId, ExprKind, StmtId};
use super::types::{Def, Substitution, Ty};
use crate::base::diagnostic::Rule;
use crate::languages::Census;
use crate::languages::c_family::Loc;

type Diagnostic = crate::base::diagnostic::Diagnostic<Loc>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// Of a body. An expression that was not looked at counts as unknown.
    pub census: Census,
    pub effects: Effects,
    /// The declarations at file or namespace scope that have a diagnostic or one of `unknown_names`.
    pub faulty: Vec<Def>,
    /// Where a name is not declared, and gets no error because text is missing.
    pub unknown_names: Vec<Loc>,
}

/// Checks a unit but for its function bodies. `is_wanted` chooses among what is at file or namespace scope.
pub(crate) fn declarations(model: &Model, unit: u32, is_wanted: &dyn Fn(Def) -> bool) -> Report {
    check_declarations(model, unit, false, is_wanted).map(Checker::into_report).unwrap_or_default()
}

pub(crate) fn declaration_census(model: &Model, unit: u32, is_counted: impl Fn(Loc) -> bool) -> Census {
    check_declarations(model, unit, false, &|_| true).map(|checker| checker.census(is_counted)).unwrap_or_default()
}

pub(crate) fn declaration_facts(model: &Model, unit: u32) -> Facts {
    check_declarations(model, unit, true, &|_| true)
        .and_then(|checker| checker.facts)
        .map(|facts| *facts)
        .unwrap_or_default()
}

pub(crate) fn body(model: &Model, function: Def, ast: &Ast, root: StmtId) -> Report {
    let mut checker = Checker::reporting(model, function, ast, false);
    checker.function_body(root);
    let follows_values = !checker.questions.is_empty() || dataflow::is_differentiated(model, function);
    if follows_values && checker.failures == 0 {
        let facts = body_facts(model, function, ast, root);
        let found = dataflow::check(model, function, ast, &facts, &checker.questions);
        checker.diagnostics.extend(found.errors);
        found.faults.into_iter().for_each(|fault| checker.recorder.add_fault(fault));
    }
    Report { census: checker.census(|_| true), ..checker.into_report() }
}

/// The errors for those unknown names of a body that are slips for known ones.
pub(crate) fn slips(model: &Model, function: Def, ast: &Ast, root: StmtId) -> Vec<Diagnostic> {
    let mut checker = Checker { reports_slips: true, ..Checker::reporting(model, function, ast, false) };
    checker.function_body(root);
    checker.diagnostics.retain(|error| checker.unknown_names.contains(&error.place));
    checker.diagnostics
}

pub(crate) fn body_facts(model: &Model, function: Def, ast: &Ast, root: StmtId) -> Facts {
    let mut checker = Checker::reporting(model, function, ast, true);
    checker.function_body(root);
    checker.facts.map(|facts| *facts).unwrap_or_default()
}

fn check_declarations<'a>(
    model: &'a Model,
    unit: u32,
    wants_facts: bool,
    is_wanted: &dyn Fn(Def) -> bool,
) -> Option<Checker<'a>> {
    let ast = model.ast(unit);
    let first: DeclId = *ast.top_level.first()?;
    let mut checker = Checker::reporting(model, Def { unit, id: first }, ast, wants_facts);
    checker.outermost(unit, &ast.top_level, is_wanted);
    Some(checker)
}

struct Checker<'a> {
    model: &'a Model,
    /// Holds the expressions being checked: a body, or the declarations of the scope's unit.
    ast: &'a Ast,
    scope: Scope,
    locals: Locals,
    frame: Frame,
    /// The items of each initializer list, kept until its type is known.
    lists: FxHashMap<ExprId, Values>,
    /// For a list and a type, the type with its size and whether the list fits. Each level of a list is tried twice.
    tried_lists: FxHashMap<(ExprId, Ty), (Ty, bool)>,
    /// How many conversions of parts the conversion in hand has tried; zero outside one.
    conversion_steps: u32,
    /// Inside a constructor that is tried as an implicit conversion, where no second one may be tried.
    is_converting: bool,
    is_reporting: bool,
    /// Counts errors, also those that are not reported.
    failures: u32,
    diagnostics: Vec<Diagnostic>,
    faulty: Vec<Def>,
    unknown_names: Vec<Loc>,
    /// An unknown name that is a slip of the fingers gets an error even though text is missing.
    reports_slips: bool,
    /// For each expression, whether its type is known. Empty when quiet.
    judged: Vec<bool>,
    facts: Option<Box<Facts>>,
    last_target: Option<Target>,
    recorder: Recorder,
    questions: Vec<Question>,
    /// How many `expand`s are around the expression being checked.
    expansions: u32,
    /// How many `each`s have been checked.
    pack_elements: u32,
    /// In a body, what its `where A == B` clauses make of abstract types. `None` where they are not followed.
    equalities: Option<Substitution>,
}

impl<'a> Checker<'a> {
    /// For the expressions in a declaration.
    fn quiet(model: &'a Model, scope: Scope) -> Self {
        Checker {
            model,
            ast: model.ast(scope.def.unit),
            scope,
            locals: Locals::default(),
            frame: Frame::default(),
            lists: FxHashMap::default(),
            tried_lists: FxHashMap::default(),
            conversion_steps: 0,
            is_converting: false,
            is_reporting: false,
            failures: 0,
            diagnostics: Vec::new(),
            faulty: Vec::new(),
            unknown_names: Vec::new(),
            reports_slips: false,
            judged: Vec::new(),
            facts: None,
            last_target: None,
            recorder: Recorder::default(),
            questions: Vec::new(),
            expansions: 0,
            pack_elements: 0,
            equalities: None,
        }
    }

    fn reporting(model: &'a Model, def: Def, ast: &'a Ast, wants_facts: bool) -> Self {
        Checker {
            ast,
            is_reporting: !wants_facts,
            judged: vec![false; ast.exprs.len()],
            facts: wants_facts.then(|| Box::new(Facts::new(ast))),
            ..Self::quiet(model, Scope::inside(def))
        }
    }

    fn enter(&mut self, def: Def) {
        self.scope = Scope { def, is_header: false };
    }

    fn census(&self, is_counted: impl Fn(Loc) -> bool) -> Census {
        // Each struct leaves a `Declared`, whether or not a variable uses it.
        let is_written = |expr: &Expr| !matches!(expr.kind, ExprKind::Declared(_)) && is_counted(expr.loc);
        let counted = self.ast.exprs.iter().zip(&self.judged).filter(|(expr, _)| is_written(expr));
        counted.map(|(_, is_judged)| Census { unknown: usize::from(!is_judged), all: 1 }).sum()
    }

    fn into_report(self) -> Report {
        let Checker { diagnostics, faulty, unknown_names, .. } = self;
        Report { diagnostics, census: Census::default(), effects: self.recorder.effects, faulty, unknown_names }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.failures += 1;
        if self.is_reporting {
            self.diagnostics.push(diagnostic);
        }
    }

    /// `code` is slangc's number for the error. Gives the type of what is broken.
    fn error(&mut self, rule: &'static Rule, code: &'static str, loc: Loc, message: impl Into<String>) -> Ty {
        self.report(Diagnostic::new(rule, loc, message).compiler_code(code));
        Ty::error()
    }

    /// Whether `check` finds nothing wrong. What it finds is not reported.
    fn succeeds(&mut self, check: impl FnOnce(&mut Self)) -> bool {
        let (was_reporting, failures) = (std::mem::take(&mut self.is_reporting), self.failures);
        check(self);
        self.is_reporting = was_reporting;
        std::mem::replace(&mut self.failures, failures) == failures
    }

    /// Leaves a question about code that is certainly there to [`dataflow`].
    fn ask(&mut self, question: Question) {
        if self.is_live() {
            self.questions.push(question);
        }
    }

    fn loc(&self, expr: ExprId) -> Loc {
        self.ast[expr].loc
    }

    fn show(&self, ty: &Ty) -> String {
        self.model.display(ty)
    }

    fn uses_glsl(&self) -> bool {
        self.model.uses_glsl(self.scope.def)
    }
}
