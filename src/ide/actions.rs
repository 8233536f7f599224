//! What an editor offers to do at a place.

use super::diagnostics::{self, Diagnostic};
use super::search::Workspace;
use super::trial::{Edits, Trial, describe};
use super::{navigation, outline, tokens};
use crate::base::db::{Database, Db, File, Location};
use crate::base::diagnostic::{Fix, Severity};
use crate::base::text::{TextRange, TextSize};
use crate::languages::{SymbolKind, headers, registry};
use crate::reflect::StructInfo;
use crate::reflect::layout::Rules;

/// Only a selection of much of a broken file has more.
const MAX_FIXES: usize = 20;

pub struct QuickFix<'a> {
    pub diagnostic: &'a Diagnostic,
    /// Not proved yet: see [`prove_fix`].
    pub fix: Fix<Location>,
    pub is_likeliest: bool,
}

/// The fixes of the diagnostics that touch `range`.
pub fn quick_fixes<'a>(db: &dyn Db, diagnostics: &'a [Diagnostic], range: TextRange) -> Vec<QuickFix<'a>> {
    let touched = || diagnostics.iter().filter(|diagnostic| diagnostic.place.range.intersect(range).is_some());
    let own = |diagnostic: &'a Diagnostic| {
        let fixes = diagnostic.fixes.iter().cloned().enumerate();
        fixes.map(move |(at, fix)| QuickFix { diagnostic, fix, is_likeliest: at == 0 })
    };
    let allowance =
        |diagnostic| Some(QuickFix { diagnostic, fix: diagnostics::allowance(db, diagnostic)?, is_likeliest: false });
    let allowances = touched().filter(|diagnostic| diagnostic.severity == Severity::Warning).filter_map(allowance);
    let mut fixes: Vec<_> = touched().flat_map(own).chain(allowances).take(MAX_FIXES).collect();
    fixes.dedup_by(|a, b| a.fix == b.fix);
    fixes
}

/// The fix's edits and any that must go with them, or why it could do harm.
pub fn prove_fix(db: &Database, workspace: &Workspace, fix: &Fix<Location>) -> Result<Edits, String> {
    require_no_macro(db, fix)?;
    let trial = Trial::new(db, workspace, fix.edits.clone())?;
    trial.require_no_new_error()?;
    #[cfg(feature = "host")]
    if let Some(host) = trial.edited_files().find(|file| {
        registry::of_file(db, *file).is_none()
            && !fix.edits.iter().all(|(place, _)| file.shader_at(db, place.range.start()).0 != *file)
    }) {
        let mut edits = crate::host::adapt_uses(db, &trial.after, host)?;
        edits.extend(fix.edits.iter().cloned());
        return Ok(Trial::new(db, workspace, edits)?.into_edits());
    }
    Ok(trial.into_edits())
}

/// What the checker saw as one expression may begin in a macro's argument and end in its definition. So a fix may
/// respell a name there, and do nothing else at or within a macro's use.
fn require_no_macro(db: &dyn Db, fix: &Fix<Location>) -> Result<(), String> {
    let is_name = |text: &str| !text.is_empty() && text.chars().all(tokens::is_in_word);
    for (place, new) in fix.edits.iter().filter(|(place, new)| !is_name(place.text(db)) || !is_name(new)) {
        let is_new_line = place.range.is_empty() && new.ends_with(['\n', '\r']) || new == ";";
        let Some(around) = place.file.span_of(db, place.range).piece.whole(db).locate(db).filter(|_| !is_new_line)
        else {
            continue;
        };
        let tokens = tokens::within(db, place.file, around.range);
        let uses = navigation::names(db, place.file, around.range).into_iter();
        for name in uses.filter(|name| name.symbol.kind == SymbolKind::Macro) {
            let next = tokens.partition_point(|token| token.range.start() < name.place.range.end());
            let closer =
                tokens.get(next).filter(|token| token.text == "(").and_then(|_| tokens::closer_of(&tokens, next));
            let used = closer.map_or(name.place.range, |closer| name.place.range.cover(tokens[closer].range));
            if used.contains_inclusive(place.range.start()) || used.contains_inclusive(place.range.end()) {
                return Err(format!("it would edit the use of `{}` on {}", name.symbol.name, describe(db, name.place)));
            }
        }
    }
    Ok(())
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
    let mut found = headers::in_every_includer(db, file, layouts_at(offset).or_else(enclosing).unwrap_or_default());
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
