//! Finds cycles and overlong chains among declarations, without recursion, so that the queries never meet either.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{name_of, name_span};
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::base::diagnostic::shared::LIMIT_EXCEEDED;
use crate::languages::wgsl::module::{Resolution, Scope, condition_of, is_predeclared, items};
use crate::languages::wgsl::rules::CYCLIC_DECLARATION;
use crate::languages::wgsl::syntax::ast::{DeclarationKind, ExprKind};
use crate::languages::wgsl::syntax::{Kind, declaration};

/// How many declarations or calls may lead from one to the next.
const MAX_CHAIN: u32 = crate::base::system::depth_limit(2048, 64);
/// How many steps of a cycle a message follows.
const SHOWN_STEPS: usize = 8;

/// A directed graph of declarations, walked depth first.
#[derive(Default)]
pub(super) struct Order {
    /// Each after all that it leads to, cycles aside.
    pub sorted: Vec<Piece>,
    pub cycles: Cycles,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Cycles {
    /// Without these, no cycle and no overlong chain is left.
    pub cut: FxHashSet<Piece>,
    cycles: Vec<Cycle>,
    too_deep: Vec<Piece>,
}

#[derive(Debug, PartialEq, Eq)]
struct Cycle {
    /// The first few, each of which leads to the next.
    steps: Vec<Piece>,
    length: usize,
}

#[derive(Clone, Copy)]
enum Mark {
    /// At this depth of the walk.
    Open(usize),
    /// With the length of the longest chain from it.
    Done(u32),
}

struct Frame<Edges> {
    piece: Piece,
    edges: Edges,
    height: u32,
}

impl Order {
    pub(super) fn new<Edges: Iterator<Item = Piece>>(
        roots: impl Iterator<Item = Piece>,
        mut edges: impl FnMut(Piece) -> Edges,
    ) -> Self {
        let mut order = Self::default();
        let mut marks = FxHashMap::default();
        let mut path: Vec<Frame<Edges>> = Vec::new();
        let mut roots = roots.fuse();
        loop {
            let next = match path.last_mut() {
                Some(frame) => frame.edges.next(),
                None => roots.next(),
            };
            let height = match next.map(|piece| (piece, marks.get(&piece))) {
                Some((piece, None)) => {
                    marks.insert(piece, Mark::Open(path.len()));
                    path.push(Frame { piece, edges: edges(piece), height: 0 });
                    continue;
                }
                Some((_, Some(&Mark::Open(depth)))) => {
                    order.cycles.add_cycle(&path[depth..]);
                    continue;
                }
                Some((_, Some(&Mark::Done(height)))) => height,
                None => {
                    let Some(Frame { piece, height, .. }) = path.pop() else { return order };
                    order.cycles.limit(piece, height);
                    marks.insert(piece, Mark::Done(height));
                    order.sorted.push(piece);
                    height
                }
            };
            if let Some(frame) = path.last_mut() {
                frame.height = frame.height.max(height + 1);
            }
        }
    }
}

impl Cycles {
    fn add_cycle<Edges>(&mut self, cycle: &[Frame<Edges>]) {
        if self.cut.insert(cycle[0].piece) {
            let steps = cycle.iter().take(SHOWN_STEPS).map(|frame| frame.piece).collect();
            self.cycles.push(Cycle { steps, length: cycle.len() });
        }
        self.cut.extend(cycle.last().map(|frame| frame.piece));
    }

    fn limit(&mut self, piece: Piece, height: u32) {
        if height >= MAX_CHAIN {
            self.cut.insert(piece);
        }
        if height == MAX_CHAIN {
            self.too_deep.push(piece);
        }
    }

    /// `verb` says how one declaration leads to the next.
    pub(super) fn diagnostics(&self, db: &dyn Db, file: File, verb: &str) -> Vec<Diagnostic> {
        let cycles = self.cycles.iter().filter_map(|Cycle { steps, length }| {
            let blamed = *steps.iter().find(|piece| piece.file(db) == file)?;
            let through = if *length > 1 { format!(", in a cycle of {length}") } else { String::new() };
            let message = format!("`{}` {verb} itself{through}", name_of(db, blamed));
            let mut diagnostic = Diagnostic::new(CYCLIC_DECLARATION, name_span(db, blamed), message);
            let closing = steps.first().filter(|_| (2..=SHOWN_STEPS).contains(length));
            for (&from, &to) in steps.iter().zip(steps[1..].iter().chain(closing)) {
                let note = format!("`{}` {verb} `{}`", name_of(db, from), name_of(db, to));
                diagnostic = diagnostic.related(name_span(db, from), note);
            }
            Some(diagnostic.help("WGSL allows no recursion"))
        });
        let chains = self.too_deep.iter().filter(|piece| piece.file(db) == file).map(|&piece| {
            let message =
                format!("`{}` {verb} a chain of declarations past the limit of {MAX_CHAIN}", name_of(db, piece));
            Diagnostic::new(LIMIT_EXCEEDED, name_span(db, piece), message)
        });
        cycles.chain(chains).collect()
    }
}

/// The cycles and overlong chains among the types and values that a file's declarations depend on.
#[salsa::tracked]
pub(super) fn cycles(db: &dyn Db, file: File) -> Cycles {
    let scope = Scope::of(db, file);
    let roots = items(db, file).iter().filter(|item| item.kind != Kind::Function).map(|item| item.piece);
    let edges = |piece: Piece| match piece.file(db) == file {
        true => dependencies_in(db, scope, piece).into_iter(),
        false => dependencies(db, piece).into_iter(),
    };
    Order::new(roots, edges).cycles
}

/// All that a declaration names. No type or constant can depend on a function, so a function leads nowhere.
pub(super) fn dependencies(db: &dyn Db, piece: Piece) -> SmallVec<[Piece; 4]> {
    dependencies_in(db, Scope::of(db, piece.file(db)), piece)
}

fn dependencies_in(db: &dyn Db, scope: Scope<'_>, piece: Piece) -> SmallVec<[Piece; 4]> {
    let (source, mut found) = (declaration(db, piece), SmallVec::new());
    if matches!(source.kind, DeclarationKind::Function(_) | DeclarationKind::Diagnostic(_)) {
        return found;
    }
    let tree = &source.tree;
    let takes_words = |name: &str| matches!(name, "builtin" | "interpolate" | "diagnostic");
    let words = tree.attributes.iter().filter(|attribute| takes_words(tree.name(attribute.name).text));
    let words: FxHashSet<_> =
        words.filter_map(|it| it.arguments).flat_map(|list| &tree[list]).map(|id| id.index()).collect();
    for (index, expr) in tree.exprs.iter().enumerate() {
        let ExprKind::Path(path) = &expr.kind else { continue };
        let name = tree.name(path.name).text;
        let is_predeclared = path.qualifiers.is_empty() && is_predeclared(name);
        if is_predeclared && !scope.may_hide_predeclared || words.contains(&index) {
            continue;
        }
        match scope.resolve(piece, tree, path, condition_of(db, piece)) {
            Resolution::Item(item) => found.push(item),
            Resolution::Several(items) => found.extend(items),
            Resolution::Missing if !is_predeclared => found.extend(scope.borrow(name)),
            _ => {}
        }
    }
    found
}
