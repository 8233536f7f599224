//! What only a field can get wrong.

use super::{Checker, Diagnostic};
use crate::base::text::nearest;
use crate::languages::c_family::Name;
use crate::languages::slang::parameters::form::{Form, element_form, form};
use crate::languages::slang::parameters::rules::*;
use crate::languages::slang::parameters::stated::{self, attribute};
use crate::languages::slang::syntax::ast::Semantic;
use crate::languages::slang::types::Def;

impl Checker<'_, '_> {
    pub(super) fn field(&mut self, def: Def, parent: Def) {
        let (model, decl, name) = (self.model, self.model.decl(def), self.model.name(def));
        if let Some(binding) = attribute(model, def, stated::BINDING).filter(|_| self.lowering.has_descriptors()) {
            let message = format!("the binding of `{name}` is ignored: a field follows the fields before it");
            let diagnostic = Diagnostic::new(BINDING_ON_FIELD, binding.loc, message)
                .help("put the binding on the parameter, or make this a parameter of its own")
                .related(self.loc(parent), format!("`{name}` is a field of `{}`", model.name(parent)));
            self.report(self.offer_removal(diagnostic, binding));
        }
        if let Some(keyword) = decl.modifiers.keyword("row_major")
            && matches!(form(model, &model.type_of(def)), Form::Array(..))
            && matches!(element_form(model, &model.type_of(def)), Form::Matrix(..))
        {
            let message = format!("slangc ignores `row_major` on the array `{name}`");
            let diagnostic = Diagnostic::new(MATRIX_ORDER_IGNORED, keyword.loc, message);
            self.report(diagnostic.help("put `row_major` in a `typedef` of the matrix, and make the array of that"));
        }
        let mut has_access = decl.modifiers.has("static");
        for semantic in &decl.modifiers.semantics {
            match *semantic {
                Semantic::BitField { width, .. } => self.bit_field(def, width),
                Semantic::PayloadAccess(ref stage) => {
                    has_access = true;
                    self.payload_stage(stage, parent);
                }
                _ => {}
            }
        }
        let is_struct = || matches!(element_form(model, &model.type_of(def)), Form::Record(_) | Form::Unknown(_));
        if !has_access && model.is_marked(parent, "raypayload") && !is_struct() {
            let message = format!("`{name}` does not say which stages read and write it");
            self.report(
                self.on(INVALID_PAYLOAD_ACCESS, def, message).help("add `: read(caller) : write(closesthit, miss)`"),
            );
        }
    }

    fn payload_stage(&mut self, stage: &Name, payload: Def) {
        const STAGES: [&str; 4] = ["caller", "anyhit", "closesthit", "miss"];
        if !stage.text.is_empty() && !STAGES.contains(&&*stage.text) && self.model.is_marked(payload, "raypayload") {
            let message = format!("`{}` is none of `caller`, `anyhit`, `closesthit` and `miss`", stage.text);
            let diagnostic = Diagnostic::new(INVALID_PAYLOAD_ACCESS, stage.loc, message).compiler_code("E40001");
            self.report(diagnostic.suggest(nearest(&stage.text, STAGES)));
        }
    }

    fn bit_field(&mut self, def: Def, width: u64) {
        let (ty, name) = (self.model.type_of(def), self.model.name(def));
        let shown = self.model.display(&ty);
        let (code, message) = match ty.as_scalar() {
            Some(scalar) if scalar.is_integer() && width > scalar.bits().into() => {
                ("E31300", format!("`{name}` is {width} bits wide, but `{shown}` has only {}", scalar.bits()))
            }
            _ if ty.is_numeric() && ty.as_scalar().is_none_or(|scalar| scalar.is_float()) => {
                ("E31301", format!("a bit field is an integer, but `{name}` is `{shown}`"))
            }
            _ => return,
        };
        self.report(self.on(INVALID_BIT_FIELD, def, message).compiler_code(code));
    }
}
