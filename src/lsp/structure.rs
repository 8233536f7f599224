//! Requests about a whole document's shape: symbols, folds, selections and hints.

use tower_lsp_server::ls_types::*;

use super::session::Session;
use crate::base::db::{Db, File};
use crate::ide::hints;
use crate::ide::outline::{self, Item};
use crate::ide::structure::{self, Fold, FoldKind};
use crate::languages::HintKind;

#[expect(deprecated, reason = "the protocol's types have a field that is so, and it must be filled")]
impl Session {
    fn nested_symbol(&self, file: File, item: Item) -> DocumentSymbol {
        DocumentSymbol {
            name: item.name.into(),
            detail: item.detail,
            kind: self.symbol_kind(item.kind),
            tags: None,
            deprecated: None,
            range: self.range(file, item.range),
            selection_range: self.range(file, item.name_range),
            children: Some(item.children.into_iter().map(|child| self.nested_symbol(file, child)).collect()),
        }
    }

    fn flat_symbol(&self, file: File, item: &Item, container_name: Option<String>) -> Option<SymbolInformation> {
        Some(SymbolInformation {
            name: item.name.to_string(),
            kind: self.symbol_kind(item.kind),
            tags: None,
            deprecated: None,
            location: Location::new(self.uri(file)?, self.range(file, item.range)),
            container_name,
        })
    }
}

impl Session {
    pub fn document_symbol(&self, params: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let file = self.text_file(&params.text_document)?;
        let items = outline::listed(&self.db, file);
        if self.capabilities.nested_symbols {
            return Some(DocumentSymbolResponse::Nested(
                items.into_iter().map(|it| self.nested_symbol(file, it)).collect(),
            ));
        }
        let flat = outline::flatten(&items).into_iter();
        let symbols =
            flat.filter_map(|(item, outer)| self.flat_symbol(file, item, outer.map(|it| it.name.to_string())));
        Some(DocumentSymbolResponse::Flat(symbols.collect()))
    }

    pub fn symbol(&self, params: WorkspaceSymbolParams) -> Option<WorkspaceSymbolResponse> {
        let found = self.workspace().symbols(&self.db, &params.query).into_iter();
        Some(WorkspaceSymbolResponse::Flat(
            found.filter_map(|(file, item, outer)| self.flat_symbol(file, &item, outer)).collect(),
        ))
    }

    pub fn folding_range(&self, params: FoldingRangeParams) -> Option<Vec<FoldingRange>> {
        let convert = |fold: Fold| FoldingRange {
            start_line: fold.first,
            end_line: fold.last,
            kind: match fold.kind {
                FoldKind::Code => None,
                FoldKind::Comment => Some(FoldingRangeKind::Comment),
                FoldKind::Imports => Some(FoldingRangeKind::Imports),
                FoldKind::Branch => Some(FoldingRangeKind::Region),
            },
            ..FoldingRange::default()
        };
        let folds = structure::folds(&self.db, self.text_file(&params.text_document)?).into_iter();
        Some(folds.take(self.capabilities.most_folds.unwrap_or(usize::MAX)).map(convert).collect())
    }

    pub fn selection_range(&self, params: SelectionRangeParams) -> Option<Vec<SelectionRange>> {
        let file = self.text_file(&params.text_document)?;
        let offsets: Vec<_> = params.positions.iter().map(|position| self.offset(file, *position)).collect();
        let nest = |parent: Option<SelectionRange>, range| {
            Some(SelectionRange { range: self.range(file, range), parent: parent.map(Box::new) })
        };
        structure::selections(&self.db, file, &offsets)
            .into_iter()
            .map(|ranges| ranges.into_iter().rfold(None, nest))
            .collect()
    }

    pub fn inlay_hint(&self, params: InlayHintParams) -> Option<Vec<InlayHint>> {
        let file = self.text_file(&params.text_document)?;
        let convert = |(shader, hint): (File, hints::Hint)| InlayHint {
            position: self.position(shader, hint.offset),
            padding_left: Some(hint.kind != HintKind::Parameter && !hint.label.starts_with(':')),
            padding_right: Some(hint.kind == HintKind::Parameter),
            kind: match hint.kind {
                HintKind::Type => Some(InlayHintKind::TYPE),
                HintKind::Parameter => Some(InlayHintKind::PARAMETER),
                _ => None,
            },
            label: hint.label.into(),
            text_edits: None,
            tooltip: None,
            data: None,
        };
        let of_shader =
            |(shader, within)| hints::hints(&self.db, shader, within).into_iter().map(move |hint| (shader, hint));
        let shaders = self.shaders_within(file, self.text_range(file, params.range)).into_iter();
        let mut found: Vec<_> = shaders.flat_map(of_shader).map(convert).collect();
        found.retain(|hint| {
            (params.range.start..=params.range.end).contains(&hint.position) || self.db.regions(file).is_empty()
        });
        found.sort_by_key(|hint| hint.position);
        found.dedup_by(|a, b| a.position == b.position && serde_json::json!(a.label) == serde_json::json!(b.label));
        Some(found)
    }
}
