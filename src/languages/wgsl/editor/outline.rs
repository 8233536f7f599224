//! A file's declarations, with each struct's members.

use super::source;
use super::unit::kind_of;
use crate::base::db::{Db, File, Piece, Span};
use crate::languages::wgsl::module::all_items;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, Field};
use crate::languages::wgsl::syntax::declaration;
use crate::languages::{OutlineItem, SymbolKind};

pub(crate) fn outline(db: &dyn Db, file: File) -> Vec<OutlineItem> {
    all_items(db, file).iter().filter_map(|item| outline_item(db, item.piece)).collect()
}

fn outline_item(db: &dyn Db, piece: Piece) -> Option<OutlineItem> {
    let declaration = declaration(db, piece);
    let name = declaration.name().filter(|name| !name.text.is_empty())?;
    let member = |field: &Field| OutlineItem {
        name: declaration.tree.name(field.name).text.into(),
        kind: SymbolKind::Field,
        detail: Some(source::expression(db, piece, field.ty)),
        name_span: Span::new(piece, declaration.tree[field.name].range),
        span: Span::new(piece, field.range),
        children: Vec::new(),
    };
    let members = if let DeclarationKind::Struct { members, .. } = &declaration.kind { &members[..] } else { &[] };
    Some(OutlineItem {
        name: name.text.into(),
        kind: kind_of(declaration),
        detail: source::detail(db, piece),
        name_span: Span::new(piece, name.range),
        span: piece.whole(db),
        children: members.iter().map(member).filter(|member| !member.name.is_empty()).collect(),
    })
}
