//! The checker. It goes through the declarations once, in order, and later through each body against those above it.

mod access;
mod blocks;
mod calls;
mod constructors;
mod expressions;
mod extensions;
mod facts;
mod fold;
mod functions;
mod generics;
mod layout;
mod memory_model;
mod names;
mod narrow;
mod operand;
mod operators;
mod qualifiers;
mod replay;
mod scope;
mod special_calls;
mod specifiers;
mod stage_io;
mod statements;
mod variables;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(super) use self::facts::{Facts, Local, Mention, Referent};
use self::operand::{Operand, Place};
pub(super) use self::replay::Declared;
use self::scope::Scope;
pub(super) use self::scope::{Entity, Globals, Item, LateBody};
pub(super) use self::stage_io::is_per_vertex;
use super::dialect::{Dialect, Gate};
use super::rules;
use super::syntax::Parsed;
use super::syntax::ast::{Declaration, Expr, Stmt};
use super::types::{Function, Type};
use crate::base::diagnostic::Rule;
use crate::languages::Census;
use crate::languages::c_family::{Diagnostic, Loc, Symbol};

/// What checking some code gave.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub census: Census,
    /// Each call of one of the unit's functions, by [`Function::overload`].
    pub calls: Vec<(usize, Loc)>,
    /// Of a body: a declaration that it does not name may change its verdicts.
    pub reads_unnamed: bool,
    /// Only where the editor asks.
    pub facts: Option<Facts>,
}

/// Where in a function's body the checker stands.
#[derive(Default)]
struct Flow {
    function: Option<Arc<Function>>,
    loops: u32,
    switches: u32,
    /// How many conditions and loops are around it.
    branches: u32,
    /// How many ends of an interlock have been met.
    interlocks: u32,
    has_returned: bool,
    may_return_value: bool,
}

struct Checker<'a> {
    dialect: &'a Dialect,
    globals: Cow<'a, Globals>,
    /// Globals that were declared later than this are not seen.
    position: usize,
    scopes: Vec<Scope>,
    /// The words of the body's statements that could not be parsed, and the names that were taken for the host's.
    lost_words: FxHashSet<Symbol>,
    /// A verdict has rested on declarations that the code does not name, as that on a misspelling does.
    reads_unnamed: Cell<bool>,
    flow: Flow,
    report: Report,
}

pub(super) fn body(
    parsed: Parsed<Vec<Stmt>>,
    late: &LateBody,
    dialect: &Dialect,
    globals: &Globals,
    wants_facts: bool,
) -> Report {
    let mut checker = Checker::new(dialect, Cow::Borrowed(globals), late.position, wants_facts);
    checker.lost_words = parsed.lost_words;
    checker.body(&late.function, &parsed.tree);
    Report { reads_unnamed: checker.reads_unnamed.get(), ..checker.report }
}

/// The type of an expression that is being typed, among all globals and these locals.
pub(super) fn type_of(expr: &Expr, dialect: &Dialect, globals: &Globals, locals: &[&Local]) -> Type {
    let mut checker = Checker::new(dialect, Cow::Borrowed(globals), usize::MAX, false);
    let names = locals.iter().map(|local| (local.name.text.clone(), local.entity.clone())).collect();
    checker.scopes.push(Scope { names, loc: Loc::default() });
    checker.expression(expr).ty
}

impl<'a> Checker<'a> {
    fn new(dialect: &'a Dialect, globals: Cow<'a, Globals>, position: usize, wants_facts: bool) -> Self {
        Self {
            dialect,
            globals,
            position,
            scopes: Vec::new(),
            lost_words: FxHashSet::default(),
            reads_unnamed: Cell::new(false),
            flow: Flow::default(),
            report: Report { facts: wants_facts.then(Facts::default), ..Report::default() },
        }
    }

    fn push(&mut self, diagnostic: Diagnostic) {
        self.report.diagnostics.push(diagnostic);
    }

    fn error(&mut self, rule: &'static Rule, loc: Loc, message: impl Into<String>) {
        self.push(Diagnostic::new(rule, loc, message));
    }

    /// Reports an error, and gives what stands for the expression that has it.
    fn fail(&mut self, rule: &'static Rule, loc: Loc, message: impl Into<String>) -> Operand {
        self.error(rule, loc, message);
        Operand::broken()
    }

    /// Reports `what` if the dialect lacks it, and tells whether it has it.
    fn require(&mut self, gate: Gate, loc: Loc, what: impl Display) -> bool {
        let refusal = if gate == Gate::OPEN { None } else { self.dialect.refusal(gate, loc, what) };
        refusal.map(|refusal| self.push(refusal)).is_none()
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables),
            Declaration::Block(block) => self.interface_block(block),
            Declaration::Function(function) => self.function(function),
            Declaration::Precision(precision, ty) => self.default_precision(precision, ty),
            Declaration::Defaults(qualifiers) => self.defaults(qualifiers),
            Declaration::Requalified(qualifiers, names) => self.requalify(qualifiers, names),
        }
    }
}
