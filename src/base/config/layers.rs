//! Configuration as it is stacked, with what each layer says about compiling kept apart.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Compiler, Define, Options, Target};
use crate::base::system::normalize;

/// From the bottom.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    SlangExtension,
    /// `shaderlens.toml`, with its overrides.
    Project,
    Variant(String),
    /// The editor's settings, or the command line.
    Top,
}

/// What one layer says about how a file is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stated {
    pub layer: Layer,
    pub compiler: Option<Compiler>,
    pub flags: Option<String>,
    /// Where the relative paths in the flags start.
    pub folder: PathBuf,
    pub search_paths: Vec<PathBuf>,
    pub defines: BTreeMap<String, Define>,
    pub target: Option<Target>,
    pub entry: Option<String>,
    pub stage: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stack {
    pub merged: Options,
    pub stated: Vec<Stated>,
}

impl Stack {
    /// The relative paths of `over` start from `folder`.
    pub fn push(&mut self, layer: Layer, over: Options, folder: &Path) {
        self.stated.push(Stated {
            layer,
            compiler: over.compiler,
            flags: over.flags.clone(),
            folder: folder.into(),
            search_paths: over.search_paths.iter().map(|path| normalize(&folder.join(path))).collect(),
            defines: over.defines.clone(),
            target: over.target.or(over.targets.first().copied()),
            entry: over.entry.clone(),
            stage: over.stage.clone(),
        });
        self.merged.apply(over, folder);
    }
}
