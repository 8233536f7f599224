//! Finds the shaders inside other files. Each becomes a virtual file with a map back, and no front end knows.

#[cfg(feature = "host")]
mod classify;
mod composition;
mod diagnostics;
#[cfg(feature = "host")]
mod literals;
mod shaderlab;
#[cfg(feature = "host")]
mod strings;
#[cfg(feature = "host")]
mod syntax;
#[cfg(all(test, feature = "host"))]
mod tests;

use std::path::Path;

pub use diagnostics::{bring_out, edit_in_host};

use crate::base::db::{Database, File, Region};

/// In one host file. Later ones are not looked at.
const MAX_REGIONS: usize = 1000;

fn is_shaderlab(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("shader"))
}

/// Whether the file is named like one that may hold shaders.
pub fn is_host(path: &Path) -> bool {
    #[cfg(feature = "host")]
    if syntax::Syntax::of(path).is_some() {
        return true;
    }
    is_shaderlab(path)
}

/// Remembers a host file's tree, so that a keystroke parses only what it changed.
#[derive(Default)]
pub struct Finder {
    #[cfg(feature = "host")]
    parsed: Option<syntax::Parsed>,
}

impl Finder {
    pub fn regions(&mut self, path: &Path, text: &str) -> Vec<Region> {
        #[cfg(feature = "host")]
        if let Some(syntax) = syntax::Syntax::of(path) {
            return strings::regions(syntax, text, &mut self.parsed);
        }
        if is_shaderlab(path) { shaderlab::regions(text) } else { Vec::new() }
    }

    /// Makes the virtual files of `host` follow its text.
    pub fn update(&mut self, db: &mut Database, host: File) {
        if is_host(host.path(db)) {
            let regions = self.regions(host.path(db), host.text(db));
            db.set_regions(host, regions);
        }
    }
}
