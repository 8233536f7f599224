//! A file's declarations, with their places in its text.

use smol_str::SmolStr;

use crate::base::db::{Db, File, Locator};
use crate::base::text::TextRange;
use crate::languages::registry;
use crate::languages::{OutlineItem, SymbolKind};

/// More would only keep the editor busy after each edit.
const MAX_LISTED: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub name: SmolStr,
    pub kind: SymbolKind,
    pub detail: Option<String>,
    pub name_range: TextRange,
    /// Holds `name_range`.
    pub range: TextRange,
    pub children: Vec<Item>,
}

impl Item {
    pub fn without_children(&self) -> Self {
        Self { name: self.name.clone(), detail: self.detail.clone(), children: Vec::new(), ..*self }
    }
}

pub fn items(db: &dyn Db, file: File) -> Vec<Item> {
    let found = registry::of_file(db, file).filter(|_| !file.is_binary(db)).map(|it| it.outline(db, file));
    place(found.unwrap_or_default(), file, &mut Locator::new(db))
}

/// The items for an editor to list. Where there are too many, the later and the inner ones are left out.
pub fn listed(db: &dyn Db, file: File) -> Vec<Item> {
    fn trim(items: &mut Vec<Item>, room: &mut usize) {
        items.truncate(*room);
        *room -= items.len();
        items.iter_mut().for_each(|item| trim(&mut item.children, room));
    }
    let (mut items, mut room) = (items(db, file), MAX_LISTED);
    trim(&mut items, &mut room);
    items
}

fn place(items: Vec<OutlineItem>, file: File, locator: &mut Locator<'_>) -> Vec<Item> {
    let place_one = |OutlineItem { name, kind, detail, name_span, span, children }| {
        let mut range_of = |span| locator.locate(span).filter(|place| place.file == file).map(|place| place.range);
        let name_range = range_of(name_span)?;
        let range = range_of(span).unwrap_or(name_range).cover(name_range);
        Some(Item { name, kind, detail, name_range, range, children: place(children, file, locator) })
    };
    items.into_iter().filter(|item| !item.name.is_empty()).filter_map(place_one).collect()
}

/// Every item at any depth with the one that holds it, outer ones first.
pub fn flatten(items: &[Item]) -> Vec<(&Item, Option<&Item>)> {
    let mut all: Vec<_> = items.iter().map(|item| (item, None)).collect();
    let mut done = 0;
    while let Some(&(outer, _)) = all.get(done) {
        all.extend(outer.children.iter().map(|child| (child, Some(outer))));
        done += 1;
    }
    all
}

/// The items that hold `range`, outer ones first.
pub fn enclosing(items: &[Item], range: TextRange) -> impl Iterator<Item = &Item> {
    fn find(items: &[Item], range: TextRange) -> Option<&Item> {
        items.iter().rfind(|item| item.range.contains_range(range))
    }
    std::iter::successors(find(items, range), move |outer| find(&outer.children, range))
}
