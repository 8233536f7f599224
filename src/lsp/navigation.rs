//! Requests that lead from one place to others.

use tower_lsp_server::ls_types::*;

use super::session::Session;
use crate::ide::calls::{self, Function};
use crate::ide::navigation;
use crate::languages::Role;

impl Session {
    pub fn goto_definition(&self, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let declared = navigation::definition(&self.db, file, offset);
        // A struct's declaration has nowhere else to lead, so it leads to the other side of its pair.
        if declared.is_none_or(|place| place.file == file && place.range.contains_inclusive(offset)) {
            let paired: Vec<_> =
                self.counterparts(file, offset).into_iter().filter_map(|it| self.location(it)).collect();
            if !paired.is_empty() {
                return Some(paired.into());
            }
        }
        Some(self.location(declared?)?.into())
    }

    pub fn goto_type_definition(&self, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        Some(self.location(navigation::type_definition(&self.db, file, offset)?)?.into())
    }

    pub fn goto_implementation(&self, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let symbol = navigation::name_at(&self.db, file, offset)?.symbol;
        let places = self.workspace().implementations(&self.db, file, &symbol);
        Some(places.into_iter().filter_map(|place| self.location(place)).collect::<Vec<_>>().into())
    }

    pub fn references(&self, params: ReferenceParams) -> Option<Vec<Location>> {
        let (file, offset) = self.point(&params.text_document_position)?;
        let symbol = navigation::name_at(&self.db, file, offset)?.symbol;
        let names = self.workspace().references(&self.db, file, &symbol).into_iter();
        let wanted = names.filter(|name| params.context.include_declaration || name.role != Role::Declaration);
        Some(wanted.filter_map(|name| self.location(name.place)).collect())
    }

    pub fn document_highlight(&self, params: DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        let symbol = navigation::name_at(&self.db, file, offset)?.symbol;
        let highlight = |name: navigation::Name| {
            let kind = match name.role {
                Role::Write => DocumentHighlightKind::WRITE,
                Role::Read | Role::Call => DocumentHighlightKind::READ,
                Role::Declaration | Role::Import => DocumentHighlightKind::TEXT,
            };
            DocumentHighlight { range: self.range(file, name.place.range), kind: Some(kind) }
        };
        Some(navigation::uses_in(&self.db, file, &symbol).into_iter().map(highlight).collect())
    }

    pub fn document_link(&self, params: DocumentLinkParams) -> Option<Vec<DocumentLink>> {
        let file = self.text_file(&params.text_document)?;
        let links = navigation::links(&self.db, file).into_iter().map(|(place, target)| DocumentLink {
            range: self.range(file, place.range),
            target: self.uri(target),
            tooltip: None,
            data: None,
        });
        Some(links.collect())
    }

    fn hierarchy_item(&self, Function { file, item }: Function) -> Option<CallHierarchyItem> {
        Some(CallHierarchyItem {
            name: item.name.into(),
            kind: self.symbol_kind(item.kind),
            tags: None,
            detail: item.detail,
            uri: self.uri(file)?,
            range: self.range(file, item.range),
            selection_range: self.range(file, item.name_range),
            data: None,
        })
    }

    pub fn prepare_call_hierarchy(&self, params: CallHierarchyPrepareParams) -> Option<Vec<CallHierarchyItem>> {
        let (file, offset) = self.point(&params.text_document_position_params)?;
        Some(vec![self.hierarchy_item(calls::function_at(&self.db, file, offset)?)?])
    }

    pub fn incoming_calls(&self, params: CallHierarchyIncomingCallsParams) -> Option<Vec<CallHierarchyIncomingCall>> {
        let file = self.file(&params.item.uri)?;
        let found =
            calls::incoming(&self.db, &self.workspace(), file, self.offset(file, params.item.selection_range.start));
        let calls = found.into_iter().filter_map(|(caller, ranges)| {
            let from_ranges = ranges.into_iter().map(|range| self.range(caller.file, range)).collect();
            Some(CallHierarchyIncomingCall { from: self.hierarchy_item(caller)?, from_ranges })
        });
        Some(calls.collect())
    }

    pub fn outgoing_calls(&self, params: CallHierarchyOutgoingCallsParams) -> Option<Vec<CallHierarchyOutgoingCall>> {
        let file = self.file(&params.item.uri)?;
        let found = calls::outgoing(&self.db, file, self.offset(file, params.item.selection_range.start));
        let calls = found.into_iter().filter_map(|(callee, ranges)| {
            let from_ranges = ranges.into_iter().map(|range| self.range(file, range)).collect();
            Some(CallHierarchyOutgoingCall { to: self.hierarchy_item(callee)?, from_ranges })
        });
        Some(calls.collect())
    }
}
