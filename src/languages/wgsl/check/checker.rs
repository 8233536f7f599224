//! The state of one walk over a declaration or a body. The rules are methods on it, a file for each topic.

use rowan::TextRange;

use super::directives::{Environment, Filter, environment};
use super::effects::Effects;
use super::facts::Facts;
use super::locals::Locals;
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, UNDEFINED_NAME};
use crate::base::diagnostic::{Rule, Severity};
use crate::languages::wgsl::consts::{Evaluated, Fault};
use crate::languages::wgsl::module::{Scope, condition_of};
use crate::languages::wgsl::rules::UNKNOWN_MEMBER;
use crate::languages::wgsl::syntax::ast::{Condition, ExprId, Tree};

pub(super) struct Checker<'db> {
    pub db: &'db dyn Db,
    /// The declaration or body that `tree` belongs to.
    pub piece: Piece,
    pub tree: &'db Tree,
    pub scope: Scope<'db>,
    pub environment: &'db Environment,
    pub is_in_body: bool,
    /// The unset flags that the code at hand depends on.
    pub under: Condition,
    /// How many statements and operands around this point exist only under some flags.
    pub undecided: u32,
    /// The statement at hand exists only under some flags, and names a declaration that does too.
    pub joins_variants: bool,
    /// This is the right side of a `&&` or `||` that its left side decides, so it is typed but never evaluated.
    pub is_skipped: bool,
    /// This is outside any body, or in a part of one that must be a const-expression.
    pub is_in_const_context: bool,
    /// The `@diagnostic` attributes in force, innermost last.
    pub filters: Vec<Filter>,
    pub locals: Locals<'db>,
    pub effects: Effects,
    pub diagnostics: Vec<Diagnostic>,
    /// Kept only for the editor.
    pub facts: Option<Facts>,
}

impl<'db> Checker<'db> {
    /// `piece` is `item` itself, or its body.
    pub(super) fn new(db: &'db dyn Db, piece: Piece, tree: &'db Tree, item: Piece) -> Self {
        let (file, is_in_body) = (item.file(db), piece != item);
        let environment = environment(db, file);
        Self {
            db,
            piece,
            tree,
            scope: Scope::of(db, file),
            environment,
            is_in_body,
            under: if environment.has_conditions { condition_of(db, item).clone() } else { Condition::ALWAYS },
            undecided: 0,
            joins_variants: false,
            is_skipped: false,
            is_in_const_context: !is_in_body,
            filters: Vec::new(),
            locals: Locals::default(),
            effects: Effects::new(if is_in_body { tree.exprs.len() } else { 0 }),
            diagnostics: Vec::new(),
            facts: None,
        }
    }

    pub(super) fn range(&self, id: ExprId) -> TextRange {
        self.tree[id].range
    }

    pub(super) fn span(&self, range: TextRange) -> Span {
        Span::new(self.piece, range)
    }

    pub(super) fn span_of(&self, id: ExprId) -> Span {
        self.span(self.range(id))
    }

    pub(super) fn diagnostic(&self, rule: &'static Rule, range: TextRange, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(rule, self.span(range), message)
    }

    /// Two pieces of conditional code that disagree may belong to a variant that nobody builds, so that is a warning.
    /// So is conditional code that names something unlike any declaration. A misspelt name is wrong in every variant.
    pub(super) fn report(&mut self, mut diagnostic: Diagnostic) {
        let is_spelling = [UNDEFINED_NAME, UNKNOWN_MEMBER].contains(&diagnostic.rule);
        let is_doubtful = if is_spelling { diagnostic.fixes.is_empty() } else { self.joins_variants };
        if is_doubtful && !self.under.is_always() && diagnostic.severity == Severity::Error {
            diagnostic.severity = Severity::Warning;
            diagnostic.message += &format!(" (where `{}` holds)", self.under);
        }
        self.diagnostics.push(diagnostic);
    }

    pub(super) fn error(&mut self, rule: &'static Rule, range: TextRange, message: impl Into<String>) {
        self.report(self.diagnostic(rule, range, message));
    }

    /// Reports an error, and gives the value that stands for "unknown".
    pub(super) fn fail<T: Default>(&mut self, rule: &'static Rule, range: TextRange, message: impl Into<String>) -> T {
        self.error(rule, range, message);
        T::default()
    }

    /// Reports unless `count` things are within `limit`.
    pub(super) fn is_within(&mut self, count: u64, limit: u64, things: &str, range: TextRange) -> bool {
        if count > limit {
            self.error(LIMIT_EXCEEDED, range, format!("this has {count} {things}, past the limit of {limit}"));
        }
        count <= limit
    }

    /// The result of a step of constant evaluation, if it has one.
    pub(super) fn evaluated<T>(&mut self, result: Evaluated<T>, range: TextRange) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(Fault { message, .. }) if self.is_skipped => {
                if !self.is_in_const_context {
                    self.report_for_naga(range, || {
                        format!("naga evaluates this though it is never reached: {message}")
                    });
                }
                None
            }
            Err(Fault { rule, message }) => self.fail(rule, range, message),
        }
    }

    /// Checks code that exists under `condition`, unless the flags rule it out. `check` learns whether they leave it open.
    pub(super) fn when<T>(
        &mut self,
        condition: &Condition,
        check: impl FnOnce(&mut Self, &Condition) -> T,
    ) -> Option<T> {
        if condition.is_always() {
            return Some(check(self, condition));
        }
        let condition = self.scope.decide(condition);
        if !condition.is_compatible_with(&self.under) {
            return None;
        }
        if self.under.implies(&condition) {
            return Some(check(self, &Condition::ALWAYS));
        }
        let inner = self.under.and(&condition);
        let outer = std::mem::replace(&mut self.under, inner);
        self.undecided += 1;
        let result = check(self, &condition);
        self.undecided -= 1;
        self.under = outer;
        Some(result)
    }

    /// Checks half-typed code for the editor's sake, and reports nothing in it.
    pub(super) fn silently(&mut self, check: impl FnOnce(&mut Self)) {
        let reported = self.diagnostics.len();
        check(self);
        self.diagnostics.truncate(reported);
    }
}
