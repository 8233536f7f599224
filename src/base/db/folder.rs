//! Listings of folders and projects.

use std::path::{Path, PathBuf};

use super::Walk;
use crate::base::config::{Family, Language, Resolver};
use crate::base::system::Entry;

const MANIFESTS: [&str; 3] = ["wesl.toml", "Cargo.toml", "package.json"];

/// What builds and artists write most. A new one of these is then no reason to list a project again.
const NEVER_CODE: [&str; 24] = [
    "o", "obj", "d", "a", "lib", "so", "dll", "exe", "pdb", "log", "tmp", "pyc", "spv", "png", "jpg", "dds", "ktx2",
    "exr", "hdr", "gltf", "glb", "bin", "meta", "uasset",
];
const FEW_ENTRIES: usize = 40_000;

#[salsa::input]
pub struct Folder {
    #[returns(deref)]
    pub entries: Vec<Entry>,
}

#[salsa::input]
pub struct Listing {
    #[returns(deref)]
    pub paths: Vec<PathBuf>,
    #[returns(copy)]
    pub is_too_large: bool,
}

/// Which of a project's files a listing holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    Shaders(Family),
    /// `wesl.toml`, `Cargo.toml` and `package.json`.
    Manifests,
    /// The files with one of these extensions, which are in lower case.
    Extensions(&'static [&'static str]),
    /// Every file that may be code, if they are few enough to list while the user waits. Else none.
    AllIfFew,
}

impl Selection {
    pub fn holds(self, resolver: &Resolver, path: &Path) -> bool {
        match self {
            Self::Shaders(family) => resolver.language(path).map(Language::family) == Some(family),
            Self::AllIfFew => !Self::Extensions(&NEVER_CODE).holds(resolver, path),
            Self::Manifests => MANIFESTS.iter().any(|name| path.ends_with(name)),
            Self::Extensions(wanted) => {
                path.extension().is_some_and(|own| wanted.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
            }
        }
    }

    /// `None` if there are too many.
    pub(super) fn list(self, resolver: &Resolver, root: &Path) -> Option<Vec<PathBuf>> {
        let max_entries = if self == Self::AllIfFew { FEW_ENTRIES } else { usize::MAX };
        let found = Walk { max_entries, ..Walk::new(resolver, &|path| self.holds(resolver, path)) }.run(root);
        (!found.is_cut_short).then_some(found.files)
    }
}
