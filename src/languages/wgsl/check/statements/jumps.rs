//! `return`, `break` and `continue`.

use rowan::TextRange;

use super::super::checker::Checker;
use super::super::meaning::Signature;
use super::super::name_of;
use super::Behaviour;
use crate::base::db::Piece;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{ExprId, List, StmtId};

/// What the statements of one function share.
pub(super) struct Flow<'db> {
    signature: &'db Signature,
    function: Piece,
    /// Those around the statement at hand, innermost last.
    pub constructs: Vec<Construct>,
    /// A syntax error may have swallowed statements.
    pub is_broken: bool,
    /// Flags or a mistake leave open whether the function's end can be reached.
    pub is_uncertain: bool,
}

pub(super) enum Construct {
    Switch,
    /// With how many locals had been declared before its first `continue`, and where that is.
    Loop {
        first_continue: Option<(u32, TextRange)>,
    },
    Continuing {
        statements: List<StmtId>,
    },
}

impl<'db> Flow<'db> {
    pub(super) fn new(signature: &'db Signature, function: Piece, is_broken: bool) -> Self {
        Self { signature, function, constructs: Vec::new(), is_broken, is_uncertain: signature.is_broken }
    }
}

impl Checker<'_> {
    fn misplaced(&mut self, range: TextRange, message: &str, flow: &mut Flow<'_>) -> Behaviour {
        if !flow.is_broken {
            self.error(MISPLACED_JUMP, range, message);
        }
        flow.is_uncertain = true;
        // With a way out, the loop around it gets no error of its own.
        Behaviour::NEXT | Behaviour::RETURN
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<ExprId>,
        range: TextRange,
        flow: &mut Flow<'_>,
    ) -> Behaviour {
        let (db, function) = (self.db, flow.function);
        match (value.map(|id| (self.value(id), id)), &flow.signature.result) {
            _ if flow.signature.is_broken => {}
            (Some((operand, id)), Some(ty)) => {
                _ = self.convert(operand, ty, id, || format!("`{}` returns", name_of(db, function)))
            }
            (Some((_, id)), None) => {
                let message = format!("`{}` has no return type, so it cannot return a value", name_of(db, function));
                self.error(TYPE_MISMATCH, self.range(id), message);
            }
            (None, Some(ty)) => {
                self.error(TYPE_MISMATCH, range, format!("`{}` must return `{ty}`", name_of(db, function)))
            }
            (None, None) => {}
        }
        if flow.constructs.iter().any(|construct| matches!(construct, Construct::Continuing { .. })) {
            return self.misplaced(range, "`return` cannot leave a `continuing` block", flow);
        }
        Behaviour::RETURN
    }

    pub(super) fn break_statement(&mut self, range: TextRange, flow: &mut Flow<'_>) -> Behaviour {
        match flow.constructs.last() {
            None => self.misplaced(range, "`break` must be in a loop or a `switch`", flow),
            Some(Construct::Continuing { .. }) => {
                self.misplaced(range, "leave a `continuing` block with `break if`", flow)
            }
            Some(_) => Behaviour::BREAK,
        }
    }

    pub(super) fn break_if(&mut self, id: StmtId, test: ExprId, flow: &mut Flow<'_>) -> Behaviour {
        self.condition(test);
        let tree = self.tree;
        // What follows it under flags may be its own alternative.
        let is_last = |statements: List<StmtId>| {
            let mut from_end = tree[statements].iter().rev();
            from_end.find(|&&it| it == id || tree[it].condition.is_always()) == Some(&id)
        };
        match flow.constructs.last() {
            Some(&Construct::Continuing { statements }) if is_last(statements) => Behaviour::NEXT | Behaviour::BREAK,
            _ => self.misplaced(tree[id].range, "`break if` must be the last statement of a `continuing` block", flow),
        }
    }

    pub(super) fn continue_statement(&mut self, range: TextRange, flow: &mut Flow<'_>) -> Behaviour {
        match flow.constructs.iter_mut().rfind(|construct| !matches!(construct, Construct::Switch)) {
            Some(Construct::Loop { first_continue }) => {
                if self.undecided == 0 {
                    first_continue.get_or_insert((self.locals.count(), range));
                }
                Behaviour::CONTINUE
            }
            Some(_) => self.misplaced(range, "`continue` cannot be in a `continuing` block", flow),
            None => self.misplaced(range, "`continue` must be in a loop", flow),
        }
    }
}
