//! Where a fact about a compilation came from.

use std::path::{Path, PathBuf};

use crate::base::config::{FILE_NAME, Layer};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Nothing says otherwise.
    Default,
    Setting(Layer),
    /// A build file or host code. Lines count from 1.
    Build {
        path: PathBuf,
        line: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact<T> {
    pub value: T,
    pub origin: Origin,
}

impl Origin {
    pub fn says<T>(&self, value: T) -> Fact<T> {
        Fact { value, origin: self.clone() }
    }

    /// As it follows "from": "CMakeLists.txt:12". Paths start from `root`.
    pub fn describe(&self, root: &Path) -> String {
        match self {
            Self::Default => "the defaults".into(),
            Self::Setting(Layer::SlangExtension) => ".vscode/settings.json".into(),
            Self::Setting(Layer::Project) => FILE_NAME.into(),
            Self::Setting(Layer::Variant(name)) => format!("the variant `{name}`"),
            Self::Setting(Layer::Top) => "the command line or the editor's settings".into(),
            Self::Build { path, line } => format!("{}:{line}", path.strip_prefix(root).unwrap_or(path).display()),
        }
    }
}
