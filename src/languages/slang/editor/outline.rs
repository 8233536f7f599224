//! A file's declarations, nested as in the source. It needs no types.

use super::names::{declared_name, kind_of};
use super::*;
use crate::languages::c_family::editing::condensed;
use crate::languages::{OutlineItem, SymbolKind};

pub(in crate::languages::slang) fn outline(db: &dyn Db, file: File) -> Vec<OutlineItem> {
    let assembly = assembly(db, file);
    let (unit, places) = (&assembly.units[assembly.main], Places::new(db, file));
    let mut items = items(&places, &unit.ast, &unit.ast.top_level);
    items.extend(unit.macros.definitions().filter_map(|defined| {
        let whole = defined.name.loc.to(defined.replacement.last().map_or(defined.name.loc, |last| last.loc));
        Some(OutlineItem {
            name: defined.name.text.as_str().into(),
            kind: SymbolKind::Macro,
            detail: None,
            name_span: defined.name.loc.span.filter(|span| span.piece.file(db) == file)?,
            span: whole.span?,
            children: Vec::new(),
        })
    }));
    items.sort_by_cached_key(|item| places.of_span(item.name_span).map(TextRange::start));
    items
}

fn items(places: &Places<'_>, ast: &Ast, ids: &[DeclId]) -> Vec<OutlineItem> {
    let mut found = Vec::new();
    for &id in ids {
        let children = items(places, ast, ast[id].members());
        match item(places, ast, id) {
            Some(item) => found.push(OutlineItem { children, ..item }),
            None => found.extend(children),
        }
    }
    found
}

fn item(places: &Places<'_>, ast: &Ast, id: DeclId) -> Option<OutlineItem> {
    let (db, file, decl) = (places.db, places.file, &ast[id]);
    let source = |loc| Some(condensed(&file.text(db)[places.of(loc)?]));
    let (name, name_loc, kind) = match decl.kind {
        DeclKind::Extension { target, .. } => (source(ast[target].loc)?, ast[target].loc, SymbolKind::Struct),
        _ => (declared_name(decl).text.to_string(), declared_name(decl).loc, kind_of(ast, id, false)?),
    };
    let name_range = places.of(name_loc).filter(|_| !name.is_empty())?;
    let whole = places.of_declaration(decl)?.cover(name_range);
    let type_of = |ty: ExprId| match ast[ty].loc.span.zip(name_loc.span) {
        // An array's type is written around its name.
        Some((around, name)) if around.piece == name.piece && around.range.contains_range(name.range) => {
            let range = places.of_span(around)?;
            let (before, after) =
                (TextRange::new(range.start(), name_range.start()), TextRange::new(name_range.end(), range.end()));
            Some(condensed(&file.text(db)[before]) + &condensed(&file.text(db)[after]))
        }
        _ => source(ast[ty].loc),
    };
    let detail = match &decl.kind {
        DeclKind::Variable(variable) => variable.ty.and_then(type_of),
        DeclKind::Property { ty, .. } | DeclKind::Alias { ty } => type_of(*ty),
        DeclKind::Function(function) => {
            let parameters: Vec<_> =
                function.parameters.iter().filter_map(|&parameter| source(ast[parameter].loc)).collect();
            Some(format!("{}({})", function.result.and_then(type_of).unwrap_or_default(), parameters.join(", ")))
        }
        DeclKind::Extension { .. } => Some("extension".into()),
        _ => None,
    };
    Some(OutlineItem {
        name: name.into(),
        kind,
        detail,
        name_span: name_loc.span?,
        span: file.span_of(db, whole),
        children: Vec::new(),
    })
}
