//! The outline of a file.

use super::{View, kind_of};
use crate::base::db::Span;
use crate::base::text::TextRange;
use crate::languages::c_family::editing;
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::{OutlineItem, SymbolKind};

impl View<'_> {
    pub fn outline(&self) -> Vec<OutlineItem> {
        let mut items = self.outline_of(&self.unit.tree[DeclId::ROOT].children);
        let macros =
            editing::macro_definitions(&self.unit.macros).filter(|(span, _)| span.piece.file(self.db) == self.file);
        items.extend(macros.map(|(span, defined)| OutlineItem {
            name: defined.name.text.as_str().into(),
            kind: SymbolKind::Macro,
            detail: None,
            name_span: span,
            span,
            children: Vec::new(),
        }));
        items.sort_by_cached_key(|item| self.range_of(Some(item.name_span)).map(TextRange::start));
        // A header may be included more than once.
        items.dedup_by(|a, b| a.name_span == b.name_span && a.name == b.name);
        items
    }

    fn outline_of(&self, ids: &[DeclId]) -> Vec<OutlineItem> {
        let (checker, mut items) = (self.unit.checker(), Vec::new());
        for &id in ids {
            let decl = &self.unit.tree[id];
            let children = if decl.function().is_some() { Vec::new() } else { self.outline_of(&decl.children) };
            let is_named = !decl.name.text.is_empty() && !matches!(decl.kind, DeclKind::Using(_));
            let Some(name_span) = decl.name.loc.span.filter(|span| is_named && span.piece.file(self.db) == self.file)
            else {
                items.extend(children);
                continue;
            };
            let ty = decl.variable().map(|variable| &variable.ty).or(decl.function().map(|function| &function.result));
            let detail = ty
                .and_then(|ty| self.range_of(ty.loc.span))
                .map(|range| editing::condensed(&self.file.text(self.db)[range]));
            let span = self.whole(id).unwrap_or(name_span);
            items.push(OutlineItem {
                name: decl.name.text.as_str().into(),
                kind: kind_of(&checker, id),
                detail,
                name_span,
                span,
                children,
            });
        }
        items
    }

    /// With its body.
    fn whole(&self, id: DeclId) -> Option<Span> {
        let decl = &self.unit.tree[id];
        let body = self.unit.body_tokens(id).last().and_then(|last| match body_piece(last) {
            Some(piece) => Some(Span::new(piece, TextRange::up_to(piece.green(self.db).text_len()))),
            None => last.loc.span,
        });
        let range = [decl.loc.span, decl.name.loc.span, body]
            .into_iter()
            .filter_map(|span| self.range_of(span))
            .reduce(TextRange::cover)?;
        Some(self.file.span_of(self.db, range))
    }
}
