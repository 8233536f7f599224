//! The outline, and the hints that stand in the text.

use super::describe::spell_value;
use super::{View, facts_of};
use crate::base::text::TextRange;
use crate::languages::c_family::editing::macro_definitions;
use crate::languages::c_family::{Loc, Name};
use crate::languages::glsl::check::{Item, Mention, Referent};
use crate::languages::glsl::types::Constancy;
use crate::languages::{Hint, HintKind, OutlineItem, Role, SymbolKind};

impl View<'_> {
    fn outline_item(
        &self,
        name: &Name,
        kind: SymbolKind,
        detail: Option<String>,
        whole: Option<TextRange>,
    ) -> Option<OutlineItem> {
        let name_span = name.loc.span.filter(|_| !name.text.is_empty())?;
        let range = self.range_of(name_span)?;
        let span = self.file.span_of(self.db, range.cover(whole.unwrap_or(range)));
        Some(OutlineItem { name: name.text.as_str().into(), kind, detail, name_span, span, children: Vec::new() })
    }

    pub(in crate::languages::glsl) fn outline(&self) -> Vec<OutlineItem> {
        let range = |loc: Loc| self.range_of(loc.span?);
        let item = |item: &Item| match item {
            Item::Variable(variable) => {
                let kind =
                    if variable.constancy == Constancy::Runtime { SymbolKind::Global } else { SymbolKind::Constant };
                let is_block = variable.ty.innermost().as_struct().is_some_and(|declared| declared.block.is_some());
                self.outline_item(
                    &variable.name,
                    kind,
                    Some(variable.ty.to_string()),
                    range(variable.loc).filter(|_| !is_block),
                )
            }
            Item::Struct(declared) => {
                let members = declared.members.iter();
                let whole =
                    members.clone().filter_map(|it| range(it.loc)).chain(range(declared.loc)).reduce(TextRange::cover);
                let children = members.filter_map(|it| {
                    self.outline_item(&it.name, SymbolKind::Field, Some(it.ty.to_string()), range(it.loc))
                });
                let detail = declared.block.as_ref().map(|qualifiers| qualifiers.storage.keyword().to_owned());
                Some(OutlineItem {
                    children: children.collect(),
                    ..self.outline_item(&declared.name, SymbolKind::Struct, detail, whole)?
                })
            }
            Item::Function(function, body) => {
                let body = body.and_then(|body| self.range_of_body(&self.unit.globals.bodies[body]));
                let whole = range(function.loc).into_iter().chain(body).reduce(TextRange::cover);
                self.outline_item(&function.name, SymbolKind::Function, Some(function.declaration()), whole)
            }
        };
        let macros = macro_definitions(&self.unit.macros)
            .filter_map(|(_, it)| self.outline_item(&it.name, SymbolKind::Macro, None, None));
        let mut items: Vec<_> = self.unit.globals.items.iter().filter_map(item).chain(macros).collect();
        items.sort_by_cached_key(|item| self.range_of(item.name_span).map(TextRange::start));
        items
    }

    /// The value of a constant, unless it is written there already.
    fn constant_hint(&self, mention: &Mention) -> Option<Hint> {
        let (Referent::Variable(variable, SymbolKind::Constant), Role::Declaration) = (&mention.referent, mention.role)
        else {
            return None;
        };
        let span = mention.name.loc.span.filter(|_| mention.name.loc.in_macro.is_none())?;
        let written = self
            .file
            .text(self.db)
            .get(self.range_of(span)?.end().into()..self.range_of(variable.loc.span?)?.end().into())?;
        let is_literal = !written
            .trim_start_matches([' ', '=', '-'])
            .starts_with(|first: char| first.is_alphabetic() || first == '(')
            && !written.contains(['+', '*', '/', '<', '|']);
        let value = spell_value(variable)
            .filter(|value| !is_literal && !value.contains('(') && !written.contains(value.as_str()))?;
        Some(Hint { span, kind: HintKind::Constant, label: format!("= {value}") })
    }

    fn parameter_hint(&self, (argument, parameter): &(Loc, Name)) -> Option<Hint> {
        let span = argument.span.filter(|_| argument.in_macro.is_none() && parameter.text.len() > 1)?;
        let is_plain = self.file.text(self.db)[self.range_of(span)?]
            .to_ascii_lowercase()
            .ends_with(&parameter.text.to_ascii_lowercase());
        (!is_plain).then(|| Hint { span, kind: HintKind::Parameter, label: format!("{}:", parameter.text) })
    }

    pub(in crate::languages::glsl) fn hints(&self, within: TextRange) -> Vec<Hint> {
        let mut hints = Vec::new();
        if let Some(facts) = &self.unit.report.facts {
            let mentions = self.indexed(&self.index.mentions, within);
            hints.extend(mentions.into_iter().filter_map(|number| self.constant_hint(&facts.mentions[number])));
        }
        for (_, body) in self.bodies_in(within) {
            for facts in facts_of(&body) {
                hints.extend(facts.mentions.iter().filter_map(|mention| self.constant_hint(mention)));
                hints.extend(facts.arguments.iter().filter_map(|argument| self.parameter_hint(argument)));
            }
        }
        hints.retain(|hint| self.range_of(hint.span).is_some_and(|range| range.intersect(within).is_some()));
        hints
    }
}
