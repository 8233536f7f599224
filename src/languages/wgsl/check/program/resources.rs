//! What the variables of one entry point, and the overrides of one file, must not have in common.

use rustc_hash::FxHashMap;

use super::super::heads::Seen;
use super::super::{name_of, name_span};
use super::role::Claim;
use super::{Calls, Place, Program};
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::base::diagnostic::shared::WEBGPU_LIMIT;
use crate::languages::wgsl::module::{condition_of, items};
use crate::languages::wgsl::rules::{BINDING_COLLISION, DUPLICATE_OVERRIDE_ID};
use crate::languages::wgsl::syntax::declaration;
use crate::reflect::binding::webgpu::WORKGROUP_STORAGE;

pub(super) fn check(calls: &Calls<'_>, program: &mut Program) {
    let db = calls.db;
    let (mut numbers, mut claims) = (FxHashMap::default(), Vec::new());
    for used in calls.functions.iter().flat_map(|function| &function.summary.variables) {
        numbers.entry(used.variable).or_insert_with(|| {
            claims.push((used.variable, calls.role(used.variable).claim));
            claims.len() - 1
        });
    }
    let reached =
        calls.gather(claims.len(), |function| function.summary.variables.iter().map(|used| numbers[&used.variable]));
    let mut holders: FxHashMap<Claim, Piece> = FxHashMap::default();
    for (index, entry_point, _) in calls.entry_points() {
        let mut bytes = 0_u64;
        holders.clear();
        for (variable, claim) in reached.of(index).filter_map(|number| Some((claims[number].0, claims[number].1?))) {
            if let Claim::WorkgroupBytes(more) = claim {
                bytes = bytes.saturating_add(more);
            } else if let Some(first) = holders.insert(claim, variable)
                && [first, variable].iter().all(|&it| condition_of(db, entry_point.piece).implies(condition_of(db, it)))
                && (program.colliding.insert(first) | program.colliding.insert(variable))
            {
                program.diagnostics.push(collision(calls, entry_point.piece, [first, variable], claim));
            }
        }
        if bytes > WORKGROUP_STORAGE.default {
            let (name, limit) = (name_of(db, entry_point.piece), WORKGROUP_STORAGE.default);
            let message = format!(
                "`{name}` uses {bytes} bytes of workgroup memory, more than the {limit} that WebGPU allows by default"
            );
            let diagnostic = Diagnostic::new(WEBGPU_LIMIT, Place::Name(entry_point.piece), message);
            program.diagnostics.push(diagnostic.help(WORKGROUP_STORAGE.help(bytes)));
        }
    }
}

fn collision(calls: &Calls<'_>, entry_point: Piece, mut pair: [Piece; 2], claim: Claim) -> Diagnostic<Place> {
    let db = calls.db;
    pair.sort_by_key(|&variable| items(db, calls.file).iter().position(|item| item.piece == variable));
    let [entry_name, first, second] = [entry_point, pair[0], pair[1]].map(|piece| name_of(db, piece));
    let (blamed, message) = match claim {
        Claim::Slot { group, binding } => {
            let blamed = if pair[1].file(db) == calls.file { pair[1] } else { entry_point };
            (
                blamed,
                format!(
                    "`{entry_name}` uses both `{first}` and `{second}`, which share `@group({group}) @binding({binding})`"
                ),
            )
        }
        _ => (
            entry_point,
            format!("`{entry_name}` uses both `{first}` and `{second}`, but can have only one immediate variable"),
        ),
    };
    let others = [pair[0], pair[1], entry_point].into_iter().filter(|&other| other != blamed);
    others.fold(Diagnostic::new(BINDING_COLLISION, Place::Name(blamed), message), |diagnostic, other| {
        diagnostic.related(Place::Name(other), format!("`{}` is declared here", name_of(db, other)))
    })
}

pub(in super::super) fn repeated_ids(db: &dyn Db, declarations: &[(Piece, Seen)]) -> Vec<Diagnostic> {
    let (mut holders, mut found) = (FxHashMap::default(), Vec::new());
    let id_span = |piece| {
        let source = declaration(db, piece);
        source.tree[source.attributes].first().map_or_else(|| name_span(db, piece), |id| Span::new(piece, id.range))
    };
    for (item, id) in declarations.iter().filter_map(|(item, seen)| Some((*item, seen.role.override_id?))) {
        if let Some(first) =
            holders.insert(id, item).filter(|&first| condition_of(db, item).implies(condition_of(db, first)))
        {
            let message = format!("`{}` has `@id({id})` already", name_of(db, first));
            found.push(
                Diagnostic::new(DUPLICATE_OVERRIDE_ID, id_span(item), message)
                    .related(id_span(first), "it is given here"),
            );
        }
    }
    found
}
