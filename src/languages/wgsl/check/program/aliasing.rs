//! Alias analysis: no call may reach one variable in two ways if either of them writes.

use crate::base::db::Diagnostic;
use rustc_hash::FxHashMap;

use super::super::effects::{Accesses, Call, PointerArgument, Root};
use super::super::{name_of, only_for_browsers};
use super::{Calls, Function, Place};
use crate::base::db::Piece;
use crate::languages::wgsl::rules::ALIASED_POINTER;

pub(super) fn check(calls: &Calls<'_>, diagnostics: &mut Vec<Diagnostic<Place>>) {
    let pointers =
        || calls.functions.iter().flat_map(|function| &function.summary.calls).flat_map(|call| &call.pointers);
    if pointers().next().is_none() {
        return;
    }
    let mut passed: FxHashMap<Root, usize> = FxHashMap::default();
    for root in pointers().map(|pointer| pointer.root).filter(|root| matches!(root, Root::Global(_))) {
        let number = passed.len();
        passed.entry(root).or_insert(number);
    }
    let parameters = through_parameters(calls);
    let through = |callee: usize, index: u32| parameters[callee].get(&index).copied().unwrap_or_default();
    let touched = |wanted: fn(Accesses) -> bool| {
        calls.gather(passed.len(), |function| {
            let direct = function.summary.variables.iter().map(|used| (Root::Global(used.variable), used.accesses));
            let handed_on = function.summary.calls.iter().zip(&function.callees).flat_map(|(call, &callee)| {
                call.pointers.iter().map(move |pointer| (pointer.root, through(callee, pointer.parameter)))
            });
            let roots = direct.chain(handed_on).filter(|&(_, accesses)| wanted(accesses));
            roots.filter_map(|(root, _)| passed.get(&root).copied()).collect::<Vec<_>>()
        })
    };
    let (read, written) = (touched(|accesses| accesses.reads), touched(|accesses| accesses.writes));
    for function in calls.functions.iter().filter(|function| function.is_own) {
        for (call, &callee) in function.summary.calls.iter().zip(&function.callees) {
            let by_name = |variable| {
                let number = passed[&Root::Global(variable)];
                Accesses { reads: read.contains(callee, number), writes: written.contains(callee, number) }
            };
            let mut found = conflict(calls, function, call, |index| through(callee, index), by_name);
            found.iter_mut().filter(|_| calls.is_naga).for_each(only_for_browsers);
            diagnostics.extend(found);
        }
    }
}

/// What each function does through each of its pointer parameters, in the functions that it hands them to as well.
fn through_parameters(calls: &Calls<'_>) -> Vec<FxHashMap<u32, Accesses>> {
    let mut all: Vec<FxHashMap<u32, Accesses>> = Vec::with_capacity(calls.functions.len());
    for function in &calls.functions {
        let mut own: FxHashMap<u32, Accesses> = function.summary.parameters.iter().copied().collect();
        for (call, &callee) in function.summary.calls.iter().zip(&function.callees) {
            for &PointerArgument { parameter: index, root, .. } in &call.pointers {
                if let (Root::Parameter(parameter), Some(&accesses)) =
                    (root, all.get(callee).and_then(|it| it.get(&index)))
                {
                    own.entry(parameter).or_default().add(accesses);
                }
            }
        }
        all.push(own);
    }
    all
}

/// `through` tells what the callee does through a parameter, and `by_name` what it does to a module's variable itself.
fn conflict(
    calls: &Calls<'_>,
    caller: &Function<'_>,
    call: &Call,
    through: impl Fn(u32) -> Accesses,
    by_name: impl Fn(Piece) -> Accesses,
) -> Option<Diagnostic<Place>> {
    let callee = || name_of(calls.db, call.callee);
    call.pointers.iter().enumerate().find_map(|(at, &PointerArgument { parameter, root, site, .. })| {
        let accesses = through(parameter);
        let mut earlier = call.pointers[..at].iter();
        if let Some(other) =
            earlier.find(|other| other.root == root && accesses.conflicts_with(through(other.parameter)))
        {
            let message = format!(
                "this points into the same variable as another argument, and `{}` writes through one of them",
                callee()
            );
            return Some(
                Diagnostic::new(ALIASED_POINTER, caller.place(site), message)
                    .related(caller.place(other.site), "this is the other"),
            );
        }
        let Root::Global(variable) = root else { return None };
        accesses.conflicts_with(by_name(variable)).then(|| {
            let message = format!(
                "`{}` also uses `{}` by its name, and writes to it in one of the two ways",
                callee(),
                name_of(calls.db, variable)
            );
            Diagnostic::new(ALIASED_POINTER, caller.place(site), message)
        })
    })
}
