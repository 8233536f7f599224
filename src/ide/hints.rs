//! Inlay hints: the front end's own, and those of layouts and bindings.

use rustc_hash::FxHashSet;

use super::{bindings, layouts};
use crate::base::db::{Db, File, Locator, Span};
use crate::base::text::{Source, TextRange, TextSize};
use crate::languages::HintKind;
use crate::languages::registry;
use crate::reflect::StructInfo;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: TextSize,
    pub kind: HintKind,
    pub label: String,
}

fn is_wanted(db: &dyn Db, file: File, kind: HintKind) -> bool {
    let options = &file.settings(db).inlay_hints;
    let option = match kind {
        HintKind::Offset => options.offsets,
        HintKind::Size => options.sizes,
        HintKind::Binding => options.bindings,
        HintKind::Type => options.types,
        HintKind::Parameter => options.parameters,
        HintKind::Constant => options.constants,
        HintKind::Member => options.members,
    };
    option != Some(false)
}

pub fn hints(db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
    let Some(front_end) = registry::of_file(db, file).filter(|_| !file.is_binary(db)) else { return Vec::new() };
    let mut locator = Locator::new(db);
    let mut range_of = |span| locator.locate(span).filter(|place| place.file == file).map(|place| place.range);
    let mut hints = Vec::new();
    for hint in front_end.hints(db, file, within) {
        let side = if hint.kind == HintKind::Parameter { TextRange::start } else { TextRange::end };
        hints.extend(range_of(hint.span).map(|range| Hint { offset: side(range), kind: hint.kind, label: hint.label }));
    }
    let mut labelled = FxHashSet::default();
    if is_wanted(db, file, HintKind::Offset) || is_wanted(db, file, HintKind::Size) {
        for info in crate::languages::headers::structs(db, file, None).iter().filter(|info| labelled.insert(info.span))
        {
            hints.extend(layout_hints(info, file.source(db), &mut range_of).unwrap_or_default());
        }
    }
    if is_wanted(db, file, HintKind::Binding) {
        let resources = front_end.bindings(db, file);
        for rows in resources.chunk_by(|a, b| a.span == b.span).filter(|rows| labelled.insert(rows[0].span)) {
            let first = rows.iter().find_map(|row| bindings::place(&row.binding));
            if let Some((place, range)) = first.zip(range_of(rows[0].span)).filter(|_| !rows[0].binding.is_explicit) {
                let label = if rows.len() == 1 { place } else { format!("from {place}") };
                hints.push(Hint { offset: range.end(), kind: HintKind::Binding, label });
            }
        }
    }
    hints.retain(|hint| within.contains_inclusive(hint.offset) && is_wanted(db, file, hint.kind));
    hints.sort_by_key(|hint| hint.offset);
    hints.dedup();
    hints
}

fn layout_hints(
    info: &StructInfo,
    source: &Source,
    range_of: &mut impl FnMut(Span) -> Option<TextRange>,
) -> Option<Vec<Hint>> {
    let (layout, name) = (info.layout.as_ref().ok()?, range_of(info.span)?);
    let places: Vec<_> = info.member_spans.iter().map(|span| range_of(*span)).collect();
    let mut lines: Vec<_> = places.iter().flatten().chain([&name]).map(|it| source.line_of(it.start())).collect();
    lines.sort_unstable();
    // At the end of a line a hint leaves the code in its columns, but there it must be clear whose it is.
    let offset_for = |range: TextRange| {
        let line = source.line_of(range.start());
        let is_alone = lines.partition_point(|it| *it <= line) - lines.partition_point(|it| *it < line) == 1;
        if is_alone { source.line(line).end() } else { range.end() }
    };
    let label = format!("{} ({})", layouts::figures(layout), info.rules.name());
    let mut hints = vec![Hint { offset: offset_for(name), kind: HintKind::Size, label }];
    let padding = layout.padding();
    for (member, place) in layout.members().iter().zip(&places) {
        // An inherited member has the hint of its own struct.
        let Some(place) = place.filter(|place| place.start() > name.start()) else { continue };
        let run = padding.binary_search_by_key(&member.offset.saturating_add(member.size), |run| run.offset);
        let after = run.map(|index| format!(", then {} of padding", padding[index].size)).unwrap_or_default();
        let inside = layouts::padding_note(member).map(|note| format!(", {note}")).unwrap_or_default();
        hints.push(Hint {
            offset: offset_for(place),
            kind: HintKind::Offset,
            label: format!("offset {}{inside}{after}", member.offset),
        });
    }
    Some(hints)
}
