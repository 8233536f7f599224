//! Each verdict here is slangc's.

mod bodies;
mod declarations;
mod derivatives;
mod generics;
mod incremental;
mod projects;
mod reach;

#[track_caller]
fn check(source: &str) {
    crate::testing::check("main.slang", source);
}
