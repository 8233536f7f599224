//! Calls, and those of the user's own functions in particular.

use rowan::TextRange;
use smallvec::SmallVec;

use super::super::checker::Checker;
use super::super::effects::Role;
use super::super::meaning::Signature;
use super::super::name_span;
use super::super::names::Named;
use super::Operand;
use crate::base::db::{Diagnostic, Piece};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::ExprId;
use crate::languages::wgsl::types::Type;

pub(in super::super) struct Outcome {
    /// `None` if the function returns nothing.
    pub result: Option<Operand>,
    pub must_use: bool,
}

impl Default for Outcome {
    fn default() -> Self {
        Self { result: Some(Operand::default()), must_use: false }
    }
}

/// A call whose arguments have been checked and loaded.
pub(super) struct CallSite<'a> {
    pub id: ExprId,
    pub callee: ExprId,
    pub range: TextRange,
    pub ids: &'a [ExprId],
    pub arguments: SmallVec<[Operand; 4]>,
    /// Flags or a syntax error leave open how many arguments there are.
    pub is_open: bool,
}

impl CallSite<'_> {
    pub(super) fn types(&self) -> SmallVec<[&Type; 4]> {
        self.arguments.iter().map(|argument| &argument.ty).collect()
    }

    pub(super) fn has_unknown(&self) -> bool {
        self.arguments.iter().any(|argument| argument.ty.is_unknown())
    }

    /// The arguments' types, as in `(f32, vec2<u32>)`.
    pub(super) fn listing(&self) -> String {
        const SHOWN: usize = 16;
        let types: Vec<_> = self.arguments.iter().take(SHOWN).map(|argument| argument.ty.to_string()).collect();
        format!("({}{})", types.join(", "), if self.arguments.len() > SHOWN { ", …" } else { "" })
    }
}

impl Checker<'_> {
    pub(in super::super) fn call(&mut self, id: ExprId, callee: ExprId, ids: &[ExprId]) -> Outcome {
        let named = self.named(callee);
        let (range, is_open) = (self.range(id), self.has_conditional(ids));
        let mut site = CallSite { id, callee, range, ids, arguments: SmallVec::new(), is_open };
        for &argument in ids {
            site.arguments.push(self.value(argument));
        }
        if matches!(named, Named::Function(..) | Named::Unknown) {
            self.effects.set_role(id, Role::Unknown);
        }
        let constructed = match named {
            Named::Function(piece, signature) => return self.call_function(piece, signature, site),
            Named::Builtin(function) => return self.call_builtin(function, site),
            Named::Type(ty) => self.construct(ty, site),
            Named::Generator(generator) => self.construct_inferred(generator, site),
            other => return self.wrong_kind(callee, &other, "a function or a type"),
        };
        self.record_type(callee, &constructed.ty);
        Outcome { must_use: !constructed.ty.is_unknown(), result: Some(constructed) }
    }

    fn call_function(&mut self, piece: Option<Piece>, signature: &Signature, site: CallSite<'_>) -> Outcome {
        if signature.is_broken {
            return Outcome::default();
        }
        let name = |this: &Self| this.quoted(site.callee).unwrap_or_default();
        let outcome = Outcome { result: signature.result.clone().map(Operand::runtime), must_use: signature.must_use };
        if let Some(stage) = signature.stage.filter(|_| !self.environment.is_composed) {
            let message = format!("{} is a {stage} entry point, which only the host can call", name(self));
            self.error(INVALID_CALL, site.range, message);
            return outcome;
        }
        let present = signature
            .parameters
            .iter()
            .zip(0..)
            .filter(|(it, _)| it.condition.is_always() || it.condition.is_compatible_with(&self.under));
        let parameters: SmallVec<[_; 8]> = present.collect();
        let mut pointers = Vec::new();
        if site.is_open || !parameters.iter().all(|(parameter, _)| self.under.implies(&parameter.condition)) {
            // Which argument meets which parameter depends on flags.
            return outcome;
        } else if parameters.len() != site.ids.len() {
            let mut diagnostic = self.wrong_count(&name(self), parameters.len(), &site);
            diagnostic.related.extend(piece.map(|piece| (name_span(self.db, piece), "it is declared here".into())));
            self.report(diagnostic);
        } else {
            for ((argument, &id), (parameter, index)) in site.arguments.into_iter().zip(site.ids).zip(parameters) {
                pointers.extend(self.pointer_argument(index, &argument, id));
                if argument.ty.passes_as(&parameter.ty) {
                    self.materialize(argument, &parameter.ty, id);
                } else {
                    let place = format!("`{}` of {} is", parameter.name, name(self));
                    self.report(self.mismatch(&argument.ty, &parameter.ty, id, &place));
                }
            }
        }
        if let Some(piece) = piece {
            self.note_call(site.id, piece, pointers);
        }
        outcome
    }

    pub(super) fn wrong_count(&self, callee: &str, wanted: usize, site: &CallSite<'_>) -> Diagnostic {
        let noun = if wanted == 1 { "argument" } else { "arguments" };
        self.diagnostic(
            ARGUMENT_COUNT,
            site.range,
            format!("{callee} takes {wanted} {noun}, but is given {}", site.ids.len()),
        )
    }
}
