//! What is shown for the name under the pointer.

use super::markup::Markup;
use super::{bindings, layouts};
use crate::base::config::Language;
use crate::base::db::{Db, File};
use crate::base::text::{TextRange, TextSize, counted};
use crate::languages::registry;
use crate::reflect::StructInfo;
use crate::reflect::layout::tighter_order;

const MAX_ROWS: usize = 60;
const MAX_CHARACTERS_OF_CODE: usize = 2000;

pub struct Hover {
    pub range: Option<TextRange>,
    pub text: String,
}

pub fn hover(db: &dyn Db, file: File, offset: TextSize, is_markdown: bool) -> Option<Hover> {
    let description = registry::of_file(db, file)?.describe(db, file, offset)?;
    let mut markup = Markup::new(is_markdown);
    let mut signature = description.signature;
    if let Some((at, _)) = signature.char_indices().nth(MAX_CHARACTERS_OF_CODE) {
        signature.replace_range(at.., "…");
    }
    markup.code(registry::language_of(db, file).map_or("text", Language::name), &signature);
    description.docs.iter().for_each(|docs| markup.prose(docs));
    match description.bindings.as_slice() {
        [] => {}
        [only]
            if only.note.is_none()
                && !only.collides
                && !only.name.contains('.')
                && only.count == Some(1)
                && only.basis.lines().is_empty() =>
        {
            bindings::place(only).iter().for_each(|place| markup.prose(&format!("Bound at {place}.")));
        }
        rows => markup.code("text", &bindings::table(rows.iter().take(MAX_ROWS))),
    }
    description.notes.iter().for_each(|note| markup.prose(note));
    for info in &crate::languages::headers::in_every_includer(db, file, description.layouts) {
        let layout = info.layout.as_deref().ok();
        let member = layout.and_then(|it| it.members().iter().find(|it| Some(&it.name) == description.member.as_ref()));
        if let Some(member) = member {
            markup.prose(&format!(
                "Offset {}, size {}, align {} ({}).",
                member.offset,
                member.size,
                member.align,
                info.rules.name()
            ));
        }
        markup.code("text", &layouts::table(info, description.member.as_deref(), MAX_ROWS));
        saving(info).filter(|_| description.member.is_none()).iter().for_each(|advice| markup.prose(advice));
    }
    let place = description.span.and_then(|span| span.locate(db)).filter(|place| place.file == file);
    Some(Hover { range: place.map(|place| place.range), text: markup.finish() }).filter(|hover| !hover.text.is_empty())
}

fn saving(info: &StructInfo) -> Option<String> {
    let layout = info.layout.as_ref().ok()?;
    let better = tighter_order(layout, info.rules)?;
    let names: Vec<_> = better.order.iter().map(|index| format!("`{}`", layout.members()[*index].name)).collect();
    let (saved, size) = (counted(layout.size - better.size, "byte"), better.size);
    Some(format!("Another order saves {saved}, for a size of {size}: {}.", names.join(", ")))
}
