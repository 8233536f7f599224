mod declarations;
mod editor;
mod engines;
mod expressions;
mod incremental;
mod limits;
mod programs;
mod reflection;
mod targets;
mod templates;

use crate::testing::Project;

#[track_caller]
fn check(source: &str) {
    crate::testing::check("main.hlsl", source);
}

fn project(flags: &str, source: &str) -> Project {
    let settings = if flags.is_empty() { String::new() } else { format!("flags = \"{flags}\"") };
    Project::new(&[("shaderlens.toml", &settings), ("main.hlsl", source)])
}

#[track_caller]
fn check_with(flags: &str, source: &str) {
    project(flags, source).check("main.hlsl");
}
