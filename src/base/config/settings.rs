//! The configuration in force for one file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::layers::Stack;
use super::options::InlayHintOptions;
use super::{Compiler, Define, HostOptions, Level, Pipeline, SpirvOptions, Stated, Target, WgslOptions};
use crate::base::system::normalize;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The folder of the nearest `shaderlens.toml`, else the workspace folder or the working directory.
    pub root: PathBuf,
    /// Absolute, in the order in which they are searched.
    pub search_paths: Vec<PathBuf>,
    pub defines: BTreeMap<String, Define>,
    /// From the bottom layer up. `compilation` makes one answer of them.
    pub stated: Vec<Stated>,
    pub includers: Vec<PathBuf>,
    /// Absolute.
    pub prelude: Vec<PathBuf>,
    /// Empty unless the project lists them.
    pub targets: Vec<Target>,
    pub pipelines: Vec<Pipeline>,
    pub variant: Option<String>,
    pub variant_names: Vec<String>,
    pub wgsl: WgslOptions,
    pub spirv: SpirvOptions,
    pub rules: BTreeMap<String, Level>,
    pub host: HostOptions,
    pub inlay_hints: InlayHintOptions,
    pub clang_format: Option<PathBuf>,
    pub compile_on_save: BTreeMap<Compiler, PathBuf>,
}

impl Settings {
    pub(super) fn new(root: PathBuf, Stack { merged: options, stated }: Stack) -> Self {
        Self {
            root,
            search_paths: options.search_paths,
            defines: options.defines,
            stated,
            includers: options.includers.iter().map(|path| normalize(path)).collect(),
            prelude: options.prelude,
            targets: options.targets,
            pipelines: options.pipelines,
            variant: options.variant.filter(|name| options.variants.contains_key(name)),
            variant_names: options.variants.into_keys().collect(),
            wgsl: options.wgsl,
            spirv: options.spirv,
            rules: options.rules,
            host: options.host,
            inlay_hints: options.inlay_hints,
            clang_format: options.clang_format,
            compile_on_save: options.compile_on_save,
        }
    }
}
