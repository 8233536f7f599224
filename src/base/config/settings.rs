//! The configuration in force for one file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::InlayHintOptions;
use super::{Compiler, Define, HostOptions, Level, Options, Pipeline, SpirvOptions, Target, WgslOptions};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The folder of the nearest `shaderlens.toml`, else the workspace folder or the working directory.
    pub root: PathBuf,
    /// Absolute, in the order in which they are searched.
    pub search_paths: Vec<PathBuf>,
    pub defines: BTreeMap<String, Define>,
    pub compiler: Option<Compiler>,
    pub target: Target,
    /// Empty unless the project lists them.
    pub targets: Vec<Target>,
    pub entry: Option<String>,
    pub stage: Option<String>,
    pub pipelines: Vec<Pipeline>,
    pub variant: Option<String>,
    pub variant_names: Vec<String>,
    pub wgsl: WgslOptions,
    pub spirv: SpirvOptions,
    pub rules: BTreeMap<String, Level>,
    pub host: HostOptions,
    pub inlay_hints: InlayHintOptions,
    pub clang_format: Option<PathBuf>,
}

impl Settings {
    pub(super) fn new(root: PathBuf, options: Options) -> Self {
        Self {
            root,
            search_paths: options.search_paths,
            defines: options.defines,
            compiler: options.compiler,
            target: options.target.or(options.targets.first().copied()).unwrap_or_default(),
            targets: options.targets,
            entry: options.entry,
            stage: options.stage,
            pipelines: options.pipelines,
            variant: options.variant.filter(|name| options.variants.contains_key(name)),
            variant_names: options.variants.into_keys().collect(),
            wgsl: options.wgsl,
            spirv: options.spirv,
            rules: options.rules,
            host: options.host,
            inlay_hints: options.inlay_hints,
            clang_format: options.clang_format,
        }
    }
}
