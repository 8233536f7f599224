//! Keeps one copy of each type, for as long as something uses it.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Gap, Kind, MAX_GENERIC_PARTS, MAX_TYPE_DEPTH, Scalar};

/// The fewest new types between two sweeps.
const MIN_SWEEP_INTERVAL: usize = 1024;

/// A type, or an integer. Equal ones share their node, so they compare by address however large they are.
#[derive(Clone)]
pub(crate) struct Ty(Handle);

#[derive(Clone)]
enum Handle {
    /// One of a bounded number that the language and its library make, and that most expressions have. They are never
    /// freed, since threads would contend for their counts.
    Common(&'static Node),
    Counted(Arc<Node>),
}

struct Node {
    kind: Kind,
    hash: u64,
    is_generic: bool,
    is_vague: bool,
    depth: u16,
    parts: u32,
}

impl Node {
    fn new(kind: Kind) -> Node {
        let inner = || kind.parts().into_iter().map(Ty::node);
        let open_parts = inner().filter(|part| part.is_generic || part.is_vague).map(|part| part.parts);
        Node {
            hash: FxBuildHasher.hash_one(&kind),
            is_generic: matches!(kind, Kind::Param(_) | Kind::This(_)) || inner().any(|part| part.is_generic),
            is_vague: matches!(kind, Kind::Error | Kind::Unknown(_)) || inner().any(|part| part.is_vague),
            depth: 1 + inner().map(|part| part.depth).max().unwrap_or(0),
            parts: open_parts.fold(1, u32::saturating_add),
            kind,
        }
    }

    fn common(kind: &Kind) -> Option<&'static Node> {
        if let Some(node) = Self::basic(kind) {
            return Some(node);
        }
        let is_simple = |part: &Ty| part.is_common() && part.node().depth <= 2;
        let is_common = match kind {
            Kind::Param(def) | Kind::This(def) => def.is_library(),
            Kind::Vector(element, count) => [element, count].into_iter().all(is_simple),
            Kind::Matrix(element, rows, columns) => [element, rows, columns].into_iter().all(is_simple),
            Kind::Named(def, arguments) => def.is_library() && arguments.iter().all(is_simple),
            _ => false,
        };
        is_common.then(|| Self::lasting(kind))
    }

    /// Each thread remembers those that it has met, and so takes no lock for them.
    fn lasting(kind: &Kind) -> &'static Node {
        static ALL: LazyLock<DashMap<Kind, &'static Node, FxBuildHasher>> = LazyLock::new(DashMap::default);
        thread_local! {
            static MET: RefCell<FxHashMap<&'static Kind, &'static Node>> = RefCell::default();
        }
        MET.with_borrow(|met| met.get(kind).copied()).unwrap_or_else(|| {
            let node: &Node = *ALL.entry(kind.clone()).or_insert_with(|| Box::leak(Node::new(kind.clone()).into()));
            MET.with_borrow_mut(|met| met.insert(&node.kind, node));
            node
        })
    }

    /// That of `void`, a scalar, a count up to four, or a vector of those.
    fn basic(kind: &Kind) -> Option<&'static Node> {
        const COUNTS: [i64; 5] = [0, 1, 2, 3, 4];
        static VOID: LazyLock<Node> = LazyLock::new(|| Node::new(Kind::Void));
        static INTS: LazyLock<[Node; 5]> = LazyLock::new(|| COUNTS.map(Kind::Int).map(Node::new));
        static SCALARS: LazyLock<[Node; 14]> = LazyLock::new(|| Scalar::ALL.map(Kind::Scalar).map(Node::new));
        static VECTORS: LazyLock<[[Node; 5]; 14]> = LazyLock::new(|| {
            Scalar::ALL.map(|scalar| COUNTS.map(|count| Node::new(Kind::Vector(Ty::scalar(scalar), Ty::int(count)))))
        });
        let index = |count: i64| usize::try_from(count).ok();
        match kind {
            Kind::Void => Some(&VOID),
            Kind::Int(count) => INTS.get(index(*count)?),
            Kind::Scalar(scalar) => Some(&SCALARS[*scalar as usize]),
            Kind::Vector(element, count) => VECTORS[element.as_scalar()? as usize].get(index(count.as_int()?)?),
            _ => None,
        }
    }
}

static TYPES: LazyLock<Interner> = LazyLock::new(Interner::default);

struct Interner {
    nodes: DashMap<Key, (), FxBuildHasher>,
    added_since_sweep: AtomicUsize,
    kept_by_sweep: AtomicUsize,
}

impl Default for Interner {
    fn default() -> Self {
        // With few shards, a thread would mostly find the lock in another core's cache.
        let nodes = DashMap::with_hasher_and_shard_amount(FxBuildHasher, 128);
        Self { nodes, added_since_sweep: AtomicUsize::new(0), kept_by_sweep: AtomicUsize::new(0) }
    }
}

/// A node that is looked up by its kind.
struct Key(Arc<Node>);

impl Borrow<Kind> for Key {
    fn borrow(&self) -> &Kind {
        &self.0.kind
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0.kind == other.0.kind
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.kind.hash(state);
    }
}

impl Interner {
    /// `None` past the limits on nesting and size.
    fn intern(&self, kind: Kind) -> Option<Arc<Node>> {
        if let Some(known) = self.nodes.get(&kind) {
            return Some(known.key().0.clone());
        }
        let node = Node::new(kind);
        if node.depth > MAX_TYPE_DEPTH || node.parts > MAX_GENERIC_PARTS {
            return None;
        }
        // A sweep visits every node, so it waits for a number of new ones that grows with the table.
        let interval = MIN_SWEEP_INTERVAL.max(self.kept_by_sweep.load(Ordering::Relaxed));
        if self.added_since_sweep.fetch_add(1, Ordering::Relaxed) >= interval {
            self.sweep();
        }
        Some(self.nodes.entry(Key(Arc::new(node))).or_default().key().0.clone())
    }

    /// Frees the nodes that only the table holds. Nobody can take one meanwhile, since its shard is locked.
    fn sweep(&self) {
        self.added_since_sweep.store(0, Ordering::Relaxed);
        let mut has_freed = true;
        // A freed node lets go of its parts, which may have been visited already.
        while std::mem::take(&mut has_freed) {
            self.nodes.retain(|key, ()| {
                let is_used = Arc::strong_count(&key.0) > 1;
                has_freed |= !is_used;
                is_used
            });
        }
        self.kept_by_sweep.store(self.nodes.len(), Ordering::Relaxed);
    }
}

impl Ty {
    pub(crate) fn new(kind: Kind) -> Ty {
        let handle = Node::common(&kind).map(Handle::Common).or_else(|| TYPES.intern(kind).map(Handle::Counted));
        handle.map_or_else(|| Ty::unknown(Gap::Limit), Ty)
    }

    fn node(&self) -> &Node {
        match &self.0 {
            Handle::Common(node) => node,
            Handle::Counted(node) => node,
        }
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.node().kind
    }

    /// Whether it is one of the few that mention nothing of the program's.
    pub(crate) fn is_common(&self) -> bool {
        matches!(self.0, Handle::Common(_))
    }

    /// Whether it mentions a generic parameter or `This`.
    pub(crate) fn is_generic(&self) -> bool {
        self.node().is_generic
    }

    /// Whether any part of it is unknown or broken.
    pub(crate) fn is_vague(&self) -> bool {
        self.node().is_vague
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node(), other.node())
    }
}

impl Eq for Ty {}

/// By structure, not by address, so that maps have the same order in every run.
impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.node().hash);
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn unused_types_are_freed_with_their_parts_and_used_ones_keep_their_address() {
        let interner = Interner::default();
        let intern = |kind| Ty(Handle::Counted(interner.intern(kind).unwrap()));
        let array = |count| intern(Kind::Array(Ty::scalar(Scalar::Bool), Some(intern(Kind::Int(count)))));
        let kept = array(7);
        for count in 8..20_000 {
            array(count);
            assert!(interner.nodes.len() < 2 * MIN_SWEEP_INTERVAL);
        }
        interner.sweep();
        assert_eq!(interner.nodes.len(), 2);
        assert_eq!(array(7), kept);
    }

    #[test]
    fn a_type_is_freed_once_an_edit_has_removed_it() {
        const COUNT: i64 = 987_654_321;
        let is_kept_by_sweep = || {
            TYPES.sweep();
            TYPES.nodes.contains_key(&Kind::Int(COUNT))
        };
        let text = "struct Wide { float a[2]; };\nfloat first(Wide wide) { return wide.a[0]; }";
        let mut project = Project::new(&[("main.slang", text)]);
        project.check("main.slang");
        let mut resize = |old: i64, new: i64| {
            project.replace("main.slang", &format!("a[{old}]"), &format!("a[{new}]"));
            project.check("main.slang");
        };
        resize(2, COUNT);
        assert!(is_kept_by_sweep());
        // Salsa keeps a replaced result until the next revision.
        resize(COUNT, 3);
        resize(3, 4);
        assert!(!is_kept_by_sweep());
    }
}
