//! The parameters and local declarations in scope.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::checker::Checker;
use super::expressions::Operand;
use crate::base::db::{Diagnostic, Span};
use crate::base::diagnostic::shared::{DUPLICATE_NAME, UNUSED};
use crate::languages::wgsl::syntax::ast::{Condition, VariableKind};

pub(super) struct Local<'db> {
    pub name: &'db str,
    pub operand: Operand,
    pub origin: LocalOrigin,
    under: Condition,
    is_used: bool,
    /// The local of the same name that it hides.
    hidden: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum LocalOrigin {
    Parameter,
    Statement { kind: VariableKind, keyword: Span, name: Span },
}

/// Locals are numbered in the order of their declarations, parameters first.
#[derive(Default)]
pub(super) struct Locals<'db> {
    pub all: Vec<Local<'db>>,
    visible: Vec<u32>,
    innermost: FxHashMap<&'db str, u32>,
    /// The number of the first local of the innermost scope.
    scope_start: u32,
    /// For each `continuing` block around this point, the locals that a `continue` jumps over, and that `continue`.
    pub bypassed: Vec<(std::ops::Range<u32>, Span)>,
    /// A syntax error in the header may have swallowed parameters.
    pub may_have_lost_some: bool,
}

impl<'db> Locals<'db> {
    pub(super) fn reserve(&mut self, count: usize) {
        // Buffers of a few sizes are used again; each new size takes fresh pages.
        let count = count.next_power_of_two();
        self.all.reserve(count);
        self.visible.reserve(count);
        self.innermost.reserve(count);
    }

    pub(super) fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'db str> {
        self.innermost.keys().copied()
    }

    fn chain(&self, name: &str) -> impl Iterator<Item = u32> {
        std::iter::successors(self.innermost.get(name).copied(), |&index| self.all[index as usize].hidden)
    }

    /// Adds the locals that `name` may mean under some flags to `found`, and tells whether one of them exists under all.
    pub(super) fn lookup(&mut self, name: &str, under: &Condition, found: &mut SmallVec<[u32; 2]>) -> bool {
        let mut is_sure = false;
        let mut covered: Option<Condition> = None;
        for index in self.chain(name) {
            let condition = &self.all[index as usize].under;
            if condition.is_always() {
                found.push(index);
                is_sure = true;
                break;
            }
            if condition.is_compatible_with(under) {
                found.push(index);
                let either = covered.map_or_else(|| condition.clone(), |covered| covered.or(condition));
                is_sure = under.implies(&either);
                if is_sure {
                    break;
                }
                covered = Some(either);
            }
        }
        found.iter().for_each(|&index| self.all[index as usize].is_used = true);
        is_sure
    }
}

impl<'db> Checker<'db> {
    pub(super) fn in_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (visible, start) = (self.locals.visible.len(), self.locals.count());
        let outer = std::mem::replace(&mut self.locals.scope_start, start);
        let result = check(self);
        let locals = &mut self.locals;
        for index in locals.visible.drain(visible..).rev() {
            let Local { name, hidden, .. } = locals.all[index as usize];
            match hidden {
                Some(hidden) => locals.innermost.insert(name, hidden),
                None => locals.innermost.remove(name),
            };
        }
        locals.scope_start = outer;
        result
    }

    pub(super) fn declare(&mut self, name: &'db str, operand: Operand, origin: LocalOrigin, under: Condition) {
        let locals = &self.locals;
        let rivals =
            locals.chain(name).take_while(|&index| index >= locals.scope_start).map(|it| &locals.all[it as usize]);
        let first = { rivals }.find(|first| !name.is_empty() && under.implies(&first.under)).map(|first| first.origin);
        let mut is_used = name.is_empty() || name.starts_with('_');
        if let LocalOrigin::Statement { name: place, .. } = origin
            && let Some(first) = first
        {
            let diagnostic =
                Diagnostic::new(DUPLICATE_NAME, place, format!("`{name}` is declared twice in this scope"));
            let diagnostic = match first {
                LocalOrigin::Statement { name, .. } => diagnostic.related(name, "it is first declared here"),
                LocalOrigin::Parameter => diagnostic.help("a parameter has this name"),
            };
            self.report(diagnostic);
            is_used = true;
        }
        let index = self.locals.count();
        let hidden = self.locals.innermost.insert(name, index);
        self.locals.visible.push(index);
        self.locals.all.push(Local { name, operand, origin, under, is_used, hidden });
    }

    pub(super) fn report_unused_locals(&mut self) {
        for local in self.locals.all.iter().filter(|local| !local.is_used) {
            if let LocalOrigin::Statement { name, .. } = local.origin {
                self.diagnostics.push(Diagnostic::new(UNUSED, name, format!("`{}` is never used", local.name)));
            }
        }
    }
}
