//! Whether a buffer that is passed to a function is large enough for the views that are taken of it there.

use crate::base::db::Diagnostic;
use rustc_hash::FxHashMap;

use super::super::effects::Root;
use super::super::name_of;
use super::{Calls, Place};
use crate::languages::wgsl::rules::ARGUMENT_OUT_OF_RANGE;

pub(super) fn check(calls: &Calls<'_>, diagnostics: &mut Vec<Diagnostic<Place>>) {
    // By function and parameter: where the furthest view ends, and which view that is.
    let mut furthest: FxHashMap<(usize, u32), (u64, Place)> = FxHashMap::default();
    for (index, function) in calls.functions.iter().enumerate() {
        let mut views: Vec<_> =
            function.summary.views.iter().map(|&(it, end, site)| (it, (end, function.place(site)))).collect();
        for (call, &callee) in function.summary.calls.iter().zip(&function.callees) {
            for pointer in &call.pointers {
                let Some(&(end, view)) = furthest.get(&(callee, pointer.parameter)) else { continue };
                match (pointer.buffer_bytes, pointer.root) {
                    (Some(bytes), _) if end > bytes.into() && function.is_own => {
                        let callee = name_of(calls.db, call.callee);
                        let message =
                            format!("this buffer has {bytes} bytes, but `{callee}` views it up to byte {end}");
                        let diagnostic = Diagnostic::new(ARGUMENT_OUT_OF_RANGE, function.place(pointer.site), message);
                        diagnostics.push(diagnostic.related(view, "the view is taken here"));
                    }
                    (None, Root::Parameter(parameter)) => views.push((parameter, (end, view))),
                    _ => {}
                }
            }
        }
        views.sort_by_key(|&(_, (end, _))| end);
        furthest.extend(views.into_iter().map(|(parameter, view)| ((index, parameter), view)));
    }
}
