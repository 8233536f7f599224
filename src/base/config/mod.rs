//! `shaderlens.toml`, the editors' settings and the flags: one type, in layers.

mod host;
mod language;
mod layers;
mod options;
mod project;
mod resolver;
mod rules;
mod settings;
mod vscode;

pub use host::{HostOptions, HostPair, HostType};
pub use language::{Family, Language};
pub use layers::{Layer, Stated};
pub use options::{
    Compiler, Define, Dialect, Level, Options, Pipeline, SpirvOptions, Target, WgslOptions, canonical_code,
};
pub use project::{FILE_NAME, ProjectFile, schema};
pub use resolver::Resolver;
pub use rules::Rules;
pub use settings::Settings;
