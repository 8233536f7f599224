//! What each stage lacks.

use crate::base::db::Diagnostic;
use std::collections::VecDeque;

use super::super::effects::Site;
use super::super::name_of;
use super::role::Memory;
use super::{Calls, Function, Place};
use crate::languages::wgsl::builtins::Stage;
use crate::languages::wgsl::rules::WRONG_STAGE;

/// How many calls on the way from the entry point a message shows.
const SHOWN_CALLS: usize = 4;

pub(super) fn check(calls: &Calls<'_>, diagnostics: &mut Vec<Diagnostic<Place>>) {
    for stage in Stage::ALL {
        // For each function that is reached, the first call of it. An entry point has none.
        let mut callers: Vec<Option<Option<(usize, Site)>>> = vec![None; calls.functions.len()];
        let mut pending: VecDeque<usize> =
            calls.entry_points().filter(|&(.., its)| its == stage).map(|(index, ..)| index).collect();
        pending.iter().for_each(|&index| callers[index] = Some(None));
        while let Some(index) = pending.pop_front() {
            let function = &calls.functions[index];
            for (call, &callee) in function.summary.calls.iter().zip(&function.callees) {
                if callers[callee].is_none() {
                    callers[callee] = Some(Some((index, call.site)));
                    pending.push_back(callee);
                }
            }
            for (site, what) in faults(calls, function, stage) {
                let way: Vec<_> =
                    std::iter::successors(Some((index, site)), |&(at, _)| callers[at].flatten()).collect();
                diagnostics.extend(report(calls, &way, format!("{what} cannot be used in a {stage} shader")));
            }
        }
    }
}

/// What a function itself does that `stage` does not allow.
fn faults(calls: &Calls<'_>, function: &Function<'_>, stage: Stage) -> Vec<(Site, String)> {
    let variables = function.summary.variables.iter().filter(|_| stage != Stage::Compute).filter_map(|used| {
        let kind = forbidden_kind(calls.role(used.variable).memory?, stage, calls.is_naga)?;
        Some((used.site, format!("the {kind} `{}`", name_of(calls.db, used.variable))))
    });
    let operations = function.summary.restricted.iter().filter_map(|&(builtin, site)| match builtin {
        Some(builtin) => (!builtin.is_allowed_in(stage)).then(|| (site, format!("`{}`", builtin.name))),
        None => (stage != Stage::Fragment).then(|| (site, "`discard`".into())),
    });
    variables.chain(operations).collect()
}

/// Native wgpu lets a vertex shader write storage, as a feature.
fn forbidden_kind(memory: Memory, stage: Stage, is_naga: bool) -> Option<&'static str> {
    match memory {
        Memory::Workgroup => Some("workgroup variable"),
        _ if stage != Stage::Vertex || is_naga => None,
        Memory::WritableBuffer => Some("`read_write` buffer"),
        Memory::WritableTexture => Some("writable texture"),
    }
}

/// `way` leads from the fault, through each call, to the entry point. The first place in this file takes the blame.
fn report(calls: &Calls<'_>, way: &[(usize, Site)], message: String) -> Option<Diagnostic<Place>> {
    let place = |&(index, site): &(usize, Site)| calls.functions[index].place(site);
    let blamed = way.iter().position(|&(index, _)| calls.functions[index].is_own)?;
    let mut diagnostic = Diagnostic::new(WRONG_STAGE, place(&way[blamed]), message);
    if blamed > 0 {
        diagnostic = diagnostic.related(place(&way[0]), "it is used here");
    }
    for pair in way[blamed..].windows(2).take(SHOWN_CALLS) {
        diagnostic = diagnostic.related(
            place(&pair[1]),
            format!("`{}` is called here", name_of(calls.db, calls.functions[pair[0].0].piece)),
        );
    }
    let entry_point = calls.functions[way.last()?.0].piece;
    Some(diagnostic.related(Place::Name(entry_point), "this is the entry point"))
}
