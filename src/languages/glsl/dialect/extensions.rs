//! The table of extensions.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offered {
    InEs,
    OnDesktop,
    InBoth,
    /// glslang does not have it.
    ByDrivers,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension {
    /// Without `GL_`.
    pub name: &'static str,
    pub offered: Offered,
    /// Some of its built-ins or qualifiers are not in our tables.
    pub is_partly_known: bool,
    implied: &'static str,
}

static EXTENSIONS: LazyLock<FxHashMap<&str, Extension>> = LazyLock::new(|| {
    let lines = include_str!("extensions.txt").lines().filter(|line| !line.starts_with('#'));
    let (mut table, mut offered) = (FxHashMap::default(), Offered::InBoth);
    for word in lines.flat_map(str::split_whitespace) {
        match word {
            "[es]" => offered = Offered::InEs,
            "[desktop]" => offered = Offered::OnDesktop,
            "[both]" => offered = Offered::InBoth,
            "[drivers]" => offered = Offered::ByDrivers,
            _ => {
                let (marked, implied) = word.split_once('>').unwrap_or((word, ""));
                let name = marked.trim_start_matches('~');
                table.insert(name, Extension { name, offered, is_partly_known: name != marked, implied });
            }
        }
    }
    table
});

impl Extension {
    /// By its name without `GL_`.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        EXTENSIONS.get(name)
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        EXTENSIONS.values()
    }

    /// Itself, and those that it enables.
    pub(crate) fn with_implied(&self) -> impl Iterator<Item = &'static Self> {
        std::iter::once(self.name).chain(self.implied.split(',')).filter_map(Self::named)
    }

    pub(crate) fn has_macro(&self, is_es: bool) -> bool {
        self.offered == Offered::InBoth || self.offered == if is_es { Offered::InEs } else { Offered::OnDesktop }
    }
}
