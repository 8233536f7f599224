//! Each rule with its place, the quick fixes, and what an edit makes run again.

mod constants;
mod declarations;
mod expressions;
mod fixes;
mod flags;
mod incremental;
mod limits;
mod memory;
mod naga;
mod programs;
mod statements;
mod uniformity;

use crate::base::diagnostic::Severity;
use crate::testing::Project;

#[track_caller]
fn check(source: &str) {
    crate::testing::check("main.wgsl", source);
}

/// The codes of a source's errors, in the order of the text.
fn errors(source: &str) -> Vec<&'static str> {
    let found = Project::new(&[("main.wgsl", source)]).diagnostics("main.wgsl");
    found.iter().filter(|it| it.severity == Severity::Error).map(|it| it.rule.code).collect()
}
