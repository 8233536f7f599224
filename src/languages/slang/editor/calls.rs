//! The signatures of the call that is being written.

use super::guess::{Owner, is_access};
use super::*;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::editing::{before_brackets, enclosing_call, lexemes_before, macro_signature};
use crate::languages::slang::resolve::{Direction, Found};
use crate::languages::slang::syntax::ast::{ExprKind, FunctionKind};
use crate::languages::slang::types::{Kind as TypeKind, Substitution, Ty};
use crate::languages::{Call, Signature};

impl View<'_> {
    pub(in crate::languages::slang) fn signatures(&self, offset: TextSize) -> Option<Call> {
        let checked = self.body_at(offset);
        let code = checked.as_deref().map_or(self.declarations(), Checked::code);
        enclosing_call(&lexemes_before(self.db, self.file, offset), |before| self.callable(code, before))
    }

    /// What the tokens before a `(` can be called with, and which of that the checker chose.
    fn callable(&self, code: Code<'_>, before: &[Lexeme<'_>]) -> Option<(Vec<Signature>, Option<usize>)> {
        let end = before.last()?;
        let callee =
            if matches!(end.kind, Kind::Greater | Kind::ShiftRight) { before_brackets(before)? } else { before };
        let (word, prefix) = callee.split_last().filter(|(word, _)| word.kind == Kind::Word)?;
        let name = Symbol::new(word.text);
        if let Some(signature) = self.unit.macros.first(&name).and_then(|defined| macro_signature(defined)) {
            return Some((vec![signature], None));
        }
        if let Some((usage, docs)) = self.attribute_before(callee) {
            let (name, parameters) = usage.trim_end_matches(')').split_once('(')?;
            let parameters = parameters.split(", ").map(Into::into).collect();
            return Some((
                vec![Signature { name: name.into(), parameters, suffix: String::new(), docs: Some(docs.into()) }],
                None,
            ));
        }
        let is_this_call = |expr: ExprId| match code.ast[expr].kind {
            ExprKind::Call { callee, .. } => {
                self.places.of(code.ast[callee].loc).is_some_and(|range| range.end() == end.range.end())
            }
            _ => false,
        };
        if let Some((_, call)) =
            code.facts().calls.iter().find(|(expr, call)| !call.overloads.is_empty() && is_this_call(**expr))
        {
            return Some((
                call.overloads.iter().map(|(def, substitution)| self.signature(*def, substitution)).collect(),
                call.chosen,
            ));
        }
        if let Some(Owner::Type(ty)) = self.guess_owner(code, callee) {
            return Some((self.constructors(&ty), None));
        }
        let found = match prefix.split_last() {
            Some((access, base)) if is_access(access.kind) => self.members_named(self.guess_owner(code, base)?, &name),
            // This declares a function.
            Some((ty, _)) if ty.kind == Kind::Word && code.body.is_none() => return None,
            _ => self.overloads(code, &name, word.range.start()),
        };
        Some((self.signatures_of(&found), None))
    }

    fn attribute_before(&self, tokens: &[Lexeme<'_>]) -> Option<(&'static str, &'static str)> {
        let name: String = tokens[self.open_attribute(tokens)?..].iter().map(|token| token.text).collect();
        vocabulary::attribute(&name.replace("::", "_"))
    }

    fn signatures_of(&self, found: &Found) -> Vec<Signature> {
        let functions = found.members.iter().filter(|member| self.model.is_callable(member.def));
        functions.map(|member| self.signature(member.def, &member.substitution)).collect()
    }

    /// Those that are declared, or else the one that takes each field or component.
    fn constructors(&self, ty: &Ty) -> Vec<Signature> {
        let model = self.model;
        let parameters: Vec<_> = match ty.kind() {
            TypeKind::Vector(element, count) => {
                let components = "xyzw".chars().take(count.as_int().map_or(0, |count| count as usize));
                components.map(|component| format!("{} {component}", model.display(element))).collect()
            }
            _ => {
                let declared = self.signatures_of(&self.members_named(Owner::Type(ty.clone()), "__init"));
                if !declared.is_empty() {
                    return declared;
                }
                model
                    .fields(ty)
                    .into_iter()
                    .map(|(field, ty)| format!("{} {}", model.display(&ty), model.name(field)))
                    .collect()
            }
        };
        vec![Signature {
            name: model.display(ty),
            parameters,
            suffix: String::new(),
            docs: ty.def().and_then(|def| self.docs_of(def)),
        }]
    }

    fn signature(&self, def: Def, substitution: &Substitution) -> Signature {
        let (model, signature) = (self.model, self.model.signature(def));
        let show = |ty| model.display(&model.substitute(ty, substitution));
        let parameters = signature.parameters.iter().map(|parameter| {
            let direction = match parameter.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{direction}{} {}", show(&parameter.ty), model.name(parameter.def)).trim_end().to_owned()
        });
        let name = match model.function(def).map(|function| function.kind) {
            Some(FunctionKind::Constructor) => show(&signature.result),
            _ => format!("{} {}", show(&signature.result), model.name(def)),
        };
        let parameters = parameters.chain(signature.is_variadic.then(|| "...".into())).collect();
        Signature { name, parameters, suffix: String::new(), docs: self.docs_of(def) }
    }
}
