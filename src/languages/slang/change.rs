//! What an edit of declarations can affect.
//!
//! Code reaches a declaration by its name, or through another declaration that has its name. So the edited items are
//! affected, then each item that mentions a name which an affected one declares, and last each body that mentions
//! one. What is reached without a name (an operator, a `using`, an extension of a built-in type) affects everything.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::modules::Unit;
use super::resolve::{Model, each_named};
use super::syntax::Item;
use super::syntax::ast::{DeclId, DeclKind};
use super::types::Def;
use crate::languages::c_family::Symbol;
use crate::languages::c_family::changes::{Changes, Words};

/// How long a chain of items that mention one another is followed. Each link costs a pass over the program.
const MAX_ROUNDS: usize = 64;

/// A program at one time.
#[derive(Clone)]
pub(super) struct Version {
    pub model: Arc<Model>,
    pub units: Vec<Arc<Unit>>,
}

/// Some of a program's items, each with all the declarations in it.
pub(crate) struct Focus {
    /// For each unit, in order.
    decls: Vec<Vec<Range<u32>>>,
}

impl Focus {
    pub(crate) fn contains(&self, def: Def) -> bool {
        let Some(ranges) = self.decls.get(def.unit as usize) else { return false };
        ranges.get(ranges.partition_point(|range| range.end <= def.id.0)).is_some_and(|range| range.contains(&def.id.0))
    }
}

/// A run of a list was replaced by another.
#[derive(Clone, Copy, Default)]
struct Splice {
    start: u32,
    old_end: u32,
    new_end: u32,
}

impl Splice {
    /// Where an element went, unless it was replaced.
    fn follow(self, index: u32) -> Option<u32> {
        if index < self.start { Some(index) } else { Some(index.checked_sub(self.old_end)? + self.new_end) }
    }

    fn reversed(self) -> Splice {
        Splice { old_end: self.new_end, new_end: self.old_end, ..self }
    }
}

/// How one unit was edited.
#[derive(Clone, Copy, Default)]
struct Edit {
    items: Splice,
    decls: Splice,
    bodies: Splice,
    /// An item that reads as it did lies elsewhere in its piece.
    moves_items: bool,
}

impl Edit {
    fn between(old: &[Item], new: &[Item]) -> Edit {
        let is_same = |(old, new): &(&Item, &Item)| old.reads_as(new);
        let front = old.iter().zip(new).take_while(is_same).count();
        let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(is_same).count();
        let (old_end, new_end) = (old.len() - back, new.len() - back);
        let splice = |end_of: fn(&Item) -> u32| {
            let before = |items: &[Item]| items.last().map_or(0, end_of);
            Splice { start: before(&old[..front]), old_end: before(&old[..old_end]), new_end: before(&new[..new_end]) }
        };
        let mut kept = old[..front].iter().zip(new).chain(old[old_end..].iter().zip(&new[new_end..]));
        Edit {
            items: Splice { start: front as u32, old_end: old_end as u32, new_end: new_end as u32 },
            decls: splice(|item| item.end.decls),
            bodies: splice(|item| item.end.bodies),
            moves_items: kept.any(|(old, new)| old.places != new.places),
        }
    }
}

/// Names whose meaning may have changed.
#[derive(Default)]
struct Names {
    list: Vec<Symbol>,
    set: FxHashSet<Symbol>,
}

impl Names {
    fn add(&mut self, name: &str) {
        if !name.is_empty() && self.set.insert(name.into()) {
            self.list.push(name.into());
        }
    }

    /// Whether the item has one of the `latest` names. It may also be true for an earlier one.
    fn occur_in(&self, latest: &Changes, item: &Item) -> bool {
        latest.touch(&item.words) && item.spelling.iter().any(|word| self.set.contains(word))
    }

    /// Adds those through which an item is reached. `None` if it can be reached otherwise.
    fn add_item(&mut self, model: &Model, unit: u32, item: &Item) -> Option<()> {
        let mut defs = item.decls().map(|id| Def { unit, id: DeclId(id) });
        defs.try_for_each(|def| if model.is_outermost(def) { self.add_declaration(model, def) } else { Some(()) })
    }

    fn add_declaration(&mut self, model: &Model, def: Def) -> Option<()> {
        match model.decl(def).kind {
            DeclKind::Namespace { .. }
            | DeclKind::Using { .. }
            | DeclKind::Reference { .. }
            | DeclKind::AttributeSyntax { .. }
            | DeclKind::Other => None,
            DeclKind::Extension { .. } => {
                let extended = model.type_of(def).def().filter(|extended| !extended.is_library())?;
                let name = model.name(model.ancestors(extended).find(|&outer| model.is_outermost(outer))?);
                (!name.is_empty()).then(|| self.add(name))
            }
            _ => {
                let mut is_spelt_out = true;
                each_named(model.ast(def.unit), &[def.id], model.has_unscoped_enums(def), &mut |name, _| {
                    // `a += b` means the operator `+`, and `[Tag]` the struct `TagAttribute`.
                    let is_operator = name.starts_with(|it: char| it.is_ascii_punctuation() && it != '_');
                    is_spelt_out &= !is_operator && !name.ends_with("Attribute");
                    self.add(name);
                });
                is_spelt_out.then_some(())
            }
        }
    }
}

/// The difference between two versions of a program, where it affects only a part.
pub(crate) struct Change {
    edits: Vec<Edit>,
    names: Changes,
    /// The affected items of the old version, and of the new.
    pub before: Focus,
    pub after: Focus,
}

impl Change {
    /// `None` if anything may be affected.
    pub(super) fn between(old: &Version, new: &Version) -> Option<Change> {
        if !old.model.has_same_frame_as(&new.model) {
            return None;
        }
        let mut names = Names::default();
        let pairs = old.units.iter().zip(&new.units);
        let edits: Vec<_> = pairs.map(|(old, new)| compare(old, new, &mut names)).collect::<Option<_>>()?;
        let mut spread = Spread {
            old,
            new,
            names,
            before: old.units.iter().map(|unit| vec![false; unit.items.len()]).collect(),
            after: new.units.iter().map(|unit| vec![false; unit.items.len()]).collect(),
        };
        for (unit, Edit { items, .. }) in edits.iter().enumerate() {
            (items.start..items.old_end).try_for_each(|item| spread.take_old(unit, item as usize))?;
            (items.start..items.new_end).try_for_each(|item| spread.take_new(unit, item as usize))?;
        }
        spread.follow_mentions(&edits)?;
        Some(Change {
            edits,
            before: focus(old, &spread.before),
            after: focus(new, &spread.after),
            names: Changes::of(&spread.names.list),
        })
    }

    /// The identity of an old declaration in the new version, unless it was edited.
    pub(crate) fn follow(&self, def: Def) -> Option<Def> {
        match self.edits.get(def.unit as usize) {
            Some(edit) => Some(def.sibling(DeclId(edit.decls.follow(def.id.0)?))),
            None => Some(def),
        }
    }

    /// Whether [`Self::follow`] gives any declaration another number.
    pub(crate) fn renumbers(&self) -> bool {
        self.edits.iter().any(|edit| edit.decls.old_end != edit.decls.new_end)
    }

    /// Whether places in items that are not affected may have changed.
    pub(crate) fn moves_items(&self) -> bool {
        self.edits.iter().any(|edit| edit.moves_items)
    }

    /// The number that a body of the new version had in the old.
    pub(super) fn earlier_body(&self, unit: usize, index: usize) -> Option<usize> {
        self.edits[unit].bodies.reversed().follow(index as u32).map(|index| index as usize)
    }

    /// For the body of `function`, which has these words.
    pub(super) fn affects_body(&self, function: Def, words: &Words) -> bool {
        self.after.contains(function) || self.names.touch(words)
    }
}

/// Adds the names that the grammar now reads otherwise. `None` if more than the unit's items differ.
fn compare(old: &Arc<Unit>, new: &Arc<Unit>, names: &mut Names) -> Option<Edit> {
    if Arc::ptr_eq(old, new) {
        return Some(Edit::default());
    }
    let frame = |unit: &Unit| (unit.file, unit.language, unit.lacks_text);
    if frame(old) != frame(new) || old.macros != new.macros {
        return None;
    }
    for (one, other) in [(old, new), (new, old)] {
        let differing = one.meanings.iter().filter(|&(name, meaning)| other.meanings.get(name) != Some(meaning));
        differing.for_each(|(name, _)| names.add(name));
    }
    Some(Edit::between(&old.items, &new.items))
}

fn focus(version: &Version, chosen: &[Vec<bool>]) -> Focus {
    let of_unit = |(unit, chosen): (&Arc<Unit>, &Vec<bool>)| {
        unit.items.iter().zip(chosen).filter(|(_, is_chosen)| **is_chosen).map(|(item, _)| item.decls()).collect()
    };
    Focus { decls: version.units.iter().zip(chosen).map(of_unit).collect() }
}

/// The search for the affected items. Each step gives `None` if it finds that all may be.
struct Spread<'a> {
    old: &'a Version,
    new: &'a Version,
    names: Names,
    /// Whether each item of each unit is affected.
    before: Vec<Vec<bool>>,
    after: Vec<Vec<bool>>,
}

impl Spread<'_> {
    fn take_old(&mut self, unit: usize, item: usize) -> Option<()> {
        self.before[unit][item] = true;
        self.names.add_item(&self.old.model, unit as u32, &self.old.units[unit].items[item])
    }

    fn take_new(&mut self, unit: usize, item: usize) -> Option<()> {
        self.after[unit][item] = true;
        self.names.add_item(&self.new.model, unit as u32, &self.new.units[unit].items[item])
    }

    fn follow_mentions(&mut self, edits: &[Edit]) -> Option<()> {
        let mut known = 0;
        for _ in 0..MAX_ROUNDS {
            let count = self.names.list.len();
            if known == count {
                return Some(());
            }
            let latest = Changes::of(&self.names.list[known..]);
            for (unit, source) in self.new.units.iter().enumerate() {
                for (index, item) in source.items.iter().enumerate() {
                    if !self.after[unit][index] && self.names.occur_in(&latest, item) {
                        self.take_new(unit, index)?;
                        // An extension that was not edited may have extended another type.
                        self.take_old(unit, edits[unit].items.reversed().follow(index as u32)? as usize)?;
                    }
                }
            }
            known = count;
        }
        None
    }
}
