//! What an editor offers to do at a place.

use super::diagnostics::{self, Diagnostic};
use super::search::Workspace;
use super::{outline, reorder};
use crate::base::db::{Db, File, Location};
use crate::base::diagnostic::{Fix, Severity};
use crate::base::text::{TextRange, TextSize};
use crate::languages::registry;
use crate::reflect::StructInfo;
use crate::reflect::layout::Rules;

/// Only a selection of much of a broken file has more.
const MAX_FIXES: usize = 100;

/// The fixes of the diagnostics that touch `range`, each with its diagnostic and whether it is the likeliest.
pub fn quick_fixes<'a>(
    db: &dyn Db,
    diagnostics: &'a [Diagnostic],
    range: TextRange,
) -> Vec<(&'a Diagnostic, Fix<Location>, bool)> {
    let touched = || diagnostics.iter().filter(|diagnostic| diagnostic.place.range.intersect(range).is_some());
    let own = |diagnostic: &'a Diagnostic| {
        diagnostic.fixes.iter().enumerate().map(move |(at, fix)| (diagnostic, fix.clone(), at == 0))
    };
    let warnings = touched().filter(|diagnostic| diagnostic.severity == Severity::Warning);
    let allowances =
        warnings.filter_map(|diagnostic| Some((diagnostic, diagnostics::allowance(db, diagnostic)?, false)));
    let mut fixes: Vec<_> = touched().flat_map(own).chain(allowances).take(MAX_FIXES).collect();
    fixes.dedup_by(|a, b| a.1 == b.1);
    fixes
}

/// The layouts of the struct that the name at `offset` has or is, else of the one whose declaration holds `offset`.
pub fn structs_at(db: &dyn Db, file: File, offset: TextSize, rules: Option<Rules>) -> Vec<StructInfo> {
    let Some(front_end) = registry::of_file(db, file) else { return Vec::new() };
    let layouts_at = |offset| Some(front_end.describe(db, file, offset)?.layouts).filter(|found| !found.is_empty());
    let enclosing = || {
        let items = outline::items(db, file);
        let names: Vec<_> = outline::enclosing(&items, TextRange::empty(offset)).map(|item| item.name_range).collect();
        names.iter().rev().find_map(|name| layouts_at(name.start()))
    };
    let mut found = layouts_at(offset).or_else(enclosing).unwrap_or_default();
    match (rules, found.first()) {
        (Some(rules), Some(first)) if found.iter().all(|info| info.rules != rules) => {
            front_end.structs(db, file, Some(&first.name), Some(rules))
        }
        _ => {
            found.retain(|info| rules.is_none_or(|rules| info.rules == rules));
            found
        }
    }
}

/// Puts the members of the struct that is declared around `offset` in an order that makes it smaller.
pub fn reorder_members(
    db: &dyn Db,
    workspace: &Workspace,
    file: File,
    offset: TextSize,
    structs: &[StructInfo],
) -> Option<Fix<Location>> {
    let items = outline::items(db, file);
    let name = structs.first()?.span.locate(db).filter(|name| name.file == file)?;
    let item = outline::enclosing(&items, TextRange::empty(offset)).find(|item| item.name_range == name.range)?;
    reorder::fix(db, workspace, file, item, structs)
}
