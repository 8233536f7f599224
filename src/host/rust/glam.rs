//! The features of glam that change its types' alignment.

use crate::base::db::{Db, File};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glam {
    Simd,
    /// `scalar-math`: only the types whose names end in `A` are aligned.
    Scalar,
    /// `cuda`, or a feature that the project's own features may turn on.
    Unknown,
}

impl Glam {
    /// By the manifests above the file: its package's and its workspace's.
    pub fn configured_for(db: &dyn Db, file: File) -> Self {
        let mut stated = super::modules::manifests(db, file.path(db)).map(|(_, manifest)| Self::stated_in(manifest));
        stated.find(|glam| *glam != Self::Simd).unwrap_or(Self::Simd)
    }

    fn stated_in(manifest: &toml::Table) -> Self {
        let holders = [Some(manifest), manifest.get("workspace").and_then(toml::Value::as_table)];
        let dependencies =
            holders.into_iter().flatten().filter_map(|table| table.get("dependencies")?.as_table()).flatten();
        let is_glam = |name: &str, entry: &toml::Value| {
            entry.get("package").and_then(toml::Value::as_str).unwrap_or(name) == "glam"
        };
        let asked =
            dependencies.filter(|(name, entry)| is_glam(name, entry)).filter_map(|(_, entry)| entry.get("features"));
        let asked: Vec<_> = asked.flat_map(strings).collect();
        let optional = manifest.get("features").and_then(toml::Value::as_table).into_iter().flat_map(|it| it.values());
        let may_ask = optional
            .flat_map(strings)
            .any(|it| it.starts_with("glam") && (it.ends_with("/scalar-math") || it.ends_with("/cuda")));
        match () {
            () if asked.contains(&"cuda") || may_ask => Self::Unknown,
            () if asked.contains(&"scalar-math") => Self::Scalar,
            () => Self::Simd,
        }
    }
}

fn strings(list: &toml::Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(toml::Value::as_str)
}
