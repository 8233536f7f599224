//! The names that a file declares or imports.
//!
//! They are spread over buckets, each a dependency of its own, so a new name disturbs few of the queries that looked
//! one up.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::all_items;
use crate::base::db::{Db, File, Piece};
use crate::languages::wgsl::builtins::Function;
use crate::languages::wgsl::syntax::ast::{Condition, DeclarationKind};
use crate::languages::wgsl::syntax::{Kind, declaration, node};
use crate::languages::wgsl::types::Predeclared;

const NAMES_PER_BUCKET: usize = 8;
/// Further meanings of one name are dropped, which keeps every search among them short.
const MAX_MEANINGS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Binding {
    pub name: SmolStr,
    pub piece: Piece,
    pub meaning: Meaning,
    pub condition: Condition,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Declared,
    /// By the import's leaf with this index.
    Imported(u32),
    /// It is a macro, or stands in text that did not parse, which may have been meant to declare it.
    Mentioned,
}

#[salsa::tracked]
struct Bucket<'db> {
    #[returns(copy)]
    index: usize,
    /// Sorted by name, and then in the order of the source.
    #[tracked]
    #[returns(deref)]
    bindings: Vec<Binding>,
}

/// In the order of the source.
#[salsa::tracked(returns(deref))]
fn bindings(db: &dyn Db, file: File) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for item in all_items(db, file) {
        let mut bind = |name: &str, meaning| {
            bindings.push(Binding { name: name.into(), piece: item.piece, meaning, condition: item.condition.clone() });
        };
        let declaration = declaration(db, item.piece);
        let name = declaration.name().map_or("", |name| name.text);
        match &declaration.kind {
            DeclarationKind::Function(function) if !function.overrides.is_empty() => {}
            DeclarationKind::Import(leaves) => {
                for (index, leaf) in leaves.iter().enumerate() {
                    let name = leaf.alias.or(leaf.path.last().copied());
                    name.into_iter()
                        .for_each(|name| bind(declaration.tree.name(name).text, Meaning::Imported(index as u32)));
                }
            }
            _ if !name.is_empty() => bind(name, Meaning::Declared),
            _ => {}
        }
        if item.kind == Kind::Define {
            node(db, item.piece).child(Kind::Ident).into_iter().for_each(|name| bind(name.text(), Meaning::Mentioned));
        }
        if declaration.is_broken {
            let broken = node(db, item.piece);
            let names = broken.tokens_in(broken.range).filter(|token| token.kind == Kind::Ident);
            names.for_each(|name| bind(name.text(), Meaning::Mentioned));
        }
    }
    bindings
}

fn bucket_of(name: &str, count: usize) -> usize {
    FxBuildHasher.hash_one(name) as usize & (count - 1)
}

pub(crate) fn is_predeclared(name: &str) -> bool {
    Predeclared::named(name).is_some() || Function::named(name).is_some()
}

#[derive(PartialEq, Eq, salsa::SalsaValue)]
struct Buckets<'db> {
    all: Vec<Bucket<'db>>,
    hides_predeclared: bool,
}

#[salsa::tracked]
fn buckets(db: &dyn Db, file: File) -> Buckets<'_> {
    let bindings = bindings(db, file);
    // A new count disturbs every lookup, so it does not follow the names that come and go with a syntax error.
    let count = (all_items(db, file).len() / NAMES_PER_BUCKET).next_power_of_two();
    let mut groups: Vec<Vec<&Binding>> = vec![Vec::new(); count];
    bindings.iter().for_each(|binding| groups[bucket_of(&binding.name, count)].push(binding));
    let bucket = |(index, mut group): (usize, Vec<&Binding>)| {
        group.sort_by_key(|&binding| (&binding.name, binding.meaning == Meaning::Mentioned));
        let kept = group.chunk_by(|a, b| a.name == b.name).flat_map(|meanings| meanings.iter().take(MAX_MEANINGS));
        Bucket::new(db, index, kept.map(|&binding| binding.clone()).collect())
    };
    let hides_predeclared = bindings.iter().any(|it| it.meaning != Meaning::Mentioned && is_predeclared(&it.name));
    Buckets { all: groups.into_iter().enumerate().map(bucket).collect(), hides_predeclared }
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'db> {
    db: &'db dyn Db,
    file: File,
    buckets: &'db [Bucket<'db>],
    /// Whether the file declares or imports a name that WGSL predeclares.
    pub hides_predeclared: bool,
}

impl<'db> Table<'db> {
    pub(crate) fn of(db: &'db dyn Db, file: File) -> Self {
        let Buckets { all, hides_predeclared } = buckets(db, file);
        Self { db, file, buckets: all, hides_predeclared: *hides_predeclared }
    }

    /// Every meaning of `name`, under any flags.
    pub(crate) fn get(self, name: &str) -> &'db [Binding] {
        let bucket = self.buckets[bucket_of(name, self.buckets.len())].bindings(self.db);
        // Comparing lengths first makes a scan quicker than a search, unless the bucket is oddly full.
        let start = if bucket.len() > MAX_MEANINGS {
            bucket.partition_point(|binding| binding.name.as_str() < name)
        } else {
            bucket.iter().position(|binding| binding.name == name).unwrap_or(bucket.len())
        };
        &bucket[start..][..bucket[start..].iter().take_while(|binding| binding.name == name).count()]
    }

    /// What the file declares or imports, in the order of the source.
    pub(crate) fn all(self) -> impl Iterator<Item = &'db Binding> {
        bindings(self.db, self.file).iter().filter(|binding| binding.meaning != Meaning::Mentioned)
    }

    pub(crate) fn declared(self) -> impl Iterator<Item = &'db Binding> {
        self.all().filter(|binding| binding.meaning == Meaning::Declared)
    }
}
