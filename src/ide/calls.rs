//! Who calls a function, and whom it calls.

use super::navigation::{self, Name};
use super::outline::{self, Item};
use super::search::Workspace;
use crate::base::db::{Db, File, Location};
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Role, SymbolKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub file: File,
    pub item: Item,
}

/// The other end of some calls, and their places in the caller's file.
pub type Calls = (Function, Vec<TextRange>);

fn is_function(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Function | SymbolKind::Method)
}

/// Reads each file's outline once.
#[derive(Default)]
struct Outlines(rustc_hash::FxHashMap<File, Vec<Item>>);

impl Outlines {
    fn function_around(&mut self, db: &dyn Db, Location { file, range }: Location) -> Option<Function> {
        let items = self.0.entry(file).or_insert_with(|| outline::items(db, file));
        let item = outline::enclosing(items, range).filter(|item| is_function(item.kind)).last()?;
        Some(Function { file, item: item.without_children() })
    }

    fn function_named_by(&mut self, db: &dyn Db, name: &Name) -> Option<Function> {
        let declaration = name.symbol.declaration.filter(|_| is_function(name.symbol.kind))?;
        self.function_around(db, declaration.locate(db)?)
    }
}

pub fn function_at(db: &dyn Db, file: File, offset: TextSize) -> Option<Function> {
    Outlines::default().function_named_by(db, &navigation::name_at(db, file, offset)?)
}

fn group(calls: impl Iterator<Item = (Function, TextRange)>) -> Vec<Calls> {
    let mut groups: Vec<Calls> = Vec::new();
    for (function, range) in calls {
        match groups.iter_mut().rfind(|(known, _)| *known == function) {
            Some((_, ranges)) => ranges.push(range),
            None => groups.push((function, vec![range])),
        }
    }
    groups
}

/// The callers of the function whose name is at `offset`.
pub fn incoming(db: &dyn Db, workspace: &Workspace, file: File, offset: TextSize) -> Vec<Calls> {
    let uses = navigation::name_at(db, file, offset).map(|name| workspace.references(db, file, &name.symbol));
    let mut outlines = Outlines::default();
    let calls = uses.into_iter().flatten().filter(|name| name.role == Role::Call);
    group(calls.filter_map(|call| Some((outlines.function_around(db, call.place)?, call.place.range))))
}

/// What the function whose name is at `offset` calls.
pub fn outgoing(db: &dyn Db, file: File, offset: TextSize) -> Vec<Calls> {
    let mut outlines = Outlines::default();
    let caller = outlines.function_around(db, Location { file, range: TextRange::empty(offset) });
    let names = caller.map(|caller| navigation::names(db, file, caller.item.range));
    let calls = names.into_iter().flatten().filter(|name| name.role == Role::Call);
    group(calls.filter_map(|call| Some((outlines.function_named_by(db, &call)?, call.place.range))))
}
