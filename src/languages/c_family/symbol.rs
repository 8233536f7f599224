//! Interned spellings.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

struct Interned {
    /// Hashing the text, not the address, keeps the order of maps the same from run to run.
    hash: u64,
    text: &'static str,
}

static SYMBOLS: LazyLock<DashMap<&'static str, Symbol, FxBuildHasher>> = LazyLock::new(DashMap::default);

/// The spelling of a token. It is compared by address, and lives as long as the process.
#[derive(Clone, Copy)]
pub(crate) struct Symbol(&'static Interned);

impl Symbol {
    pub(crate) fn new(text: &str) -> Self {
        if let Some(known) = SYMBOLS.get(text) {
            return *known;
        }
        let text: &'static str = Box::leak(text.into());
        let intern = || Symbol(Box::leak(Box::new(Interned { hash: FxBuildHasher.hash_one(text), text })));
        *SYMBOLS.entry(text).or_insert_with(intern)
    }

    pub(crate) fn as_str(self) -> &'static str {
        self.0.text
    }
}

impl Deref for Symbol {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl PartialEq<&str> for Symbol {
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0.text)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.0.text, formatter)
    }
}
