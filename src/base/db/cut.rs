//! Cuts a tree into pieces, and after an edit sets only those that changed.

use std::sync::{Arc, OnceLock};

use rowan::{GreenNode, GreenNodeData, GreenToken, NodeOrToken};
use salsa::{Durability, Setter};

use super::{Db, File, Piece};
use crate::base::syntax::{Element, Grammar, children_at, common_ends, is_equal, is_shared};
use crate::base::text::TextSize;

/// A piece with its node as it stands in the whole tree.
pub struct Cut {
    pub piece: Piece,
    pub whole: GreenNode,
    pub holes: Vec<Hole>,
}

pub struct Hole {
    /// Where the hole is in its piece's own text.
    pub at: TextSize,
    /// Where its content starts in the piece's whole node.
    pub start: TextSize,
    pub cut: Cut,
}

/// All the pieces of one file.
pub struct Pieces {
    pub root: Cut,
    cutter: Cutter,
}

struct Cutter {
    grammar: Option<&'static dyn Grammar>,
    owner: Arc<OnceLock<File>>,
    /// Salsa never frees an input, so pieces that left the text are used again. Bodies are kept apart from the rest.
    spare: [Vec<Piece>; 2],
}

/// A piece that was found inside another.
struct Part<'a> {
    at: TextSize,
    start: TextSize,
    node: &'a GreenNodeData,
}

impl Pieces {
    pub fn new(
        db: &dyn Db,
        grammar: Option<&'static dyn Grammar>,
        owner: Arc<OnceLock<File>>,
        tree: GreenNode,
    ) -> Self {
        let cutter = Cutter { grammar, owner, spare: Default::default() };
        Self { root: cutter.create(db, tree, None), cutter }
    }

    pub fn update(&mut self, db: &mut dyn Db, tree: GreenNode) {
        self.cutter.update(db, &mut self.root, tree);
    }
}

impl Cutter {
    fn is_piece(&self, node: &GreenNodeData) -> bool {
        self.grammar.is_some_and(|grammar| grammar.is_piece(node.kind()))
    }

    fn is_body(&self, node: &GreenNodeData) -> bool {
        self.grammar.is_some_and(|grammar| grammar.is_body(node.kind()))
    }

    fn split<'a>(&self, whole: &'a GreenNode) -> (GreenNode, Vec<Part<'a>>) {
        let mut parts = Vec::new();
        let own = self.punch(whole, TextSize::new(0), &mut parts);
        (own.unwrap_or_else(|| whole.clone()), parts)
    }

    /// `node` with holes for the pieces inside it, if there are any.
    fn punch<'a>(&self, node: &'a GreenNodeData, start: TextSize, parts: &mut Vec<Part<'a>>) -> Option<GreenNode> {
        if !self.grammar?.holds_pieces(node.kind()) {
            return None;
        }
        let mut children: Option<Vec<Element>> = None;
        for (index, (child, range)) in children_at(node, start).enumerate() {
            let NodeOrToken::Node(child) = child else { continue };
            let replacement: Element = if self.is_piece(child) {
                let at = parts.last().map_or(range.start(), |last| {
                    last.at + TextSize::new(1) + (range.start() - last.start - last.node.text_len())
                });
                parts.push(Part { at, start: range.start(), node: child });
                GreenToken::new(child.kind(), " ").into()
            } else if let Some(punched) = self.punch(child, range.start(), parts) {
                punched.into()
            } else {
                continue;
            };
            children.get_or_insert_with(|| node.children().map(|child| child.to_owned()).collect())[index] =
                replacement;
        }
        Some(GreenNode::new(node.kind(), children?))
    }

    /// Makes new inputs without a new revision, so it also serves a file that a query loads.
    fn create(&self, db: &dyn Db, whole: GreenNode, parent: Option<Piece>) -> Cut {
        let (own, parts) = self.split(&whole);
        let durability = if self.is_body(&whole) { Durability::LOW } else { Durability::MEDIUM };
        let piece = Piece::builder(own, Children::default(), parent, self.owner.clone())
            .durability(Durability::MEDIUM)
            .green_durability(durability)
            .owner_durability(Durability::NEVER_CHANGE)
            .new(db);
        let fill = |part: Part<'_>| Hole {
            at: part.at,
            start: part.start,
            cut: self.create(db, part.node.to_owned(), Some(piece)),
        };
        let holes: Vec<_> = parts.into_iter().map(fill).collect();
        piece.child_list(db).0.get_or_init(|| pieces_of(&holes));
        Cut { piece, whole, holes }
    }

    fn update(&mut self, db: &mut dyn Db, cut: &mut Cut, whole: GreenNode) {
        if let Some((start, node)) = self.only_changed_piece(cut, &whole)
            && let Ok(index) = cut.holes.binary_search_by_key(&start, |hole| hole.start)
            && cut.holes.iter().skip(index.saturating_sub(1)).take(3).filter(|hole| hole.start == start).count() == 1
        {
            self.update(db, &mut cut.holes[index].cut, node.to_owned());
            for later in &mut cut.holes[index + 1..] {
                later.start = later.start + whole.text_len() - cut.whole.text_len();
            }
        } else {
            self.recut(db, cut, &whole);
        }
        cut.whole = whole;
    }

    /// The quick way for most keystrokes: follows the one path on which the two trees share no node.
    fn only_changed_piece<'a>(&self, cut: &Cut, new: &'a GreenNodeData) -> Option<(TextSize, &'a GreenNodeData)> {
        let (mut old, mut new, mut start): (&GreenNodeData, _, _) = (&cut.whole, new, TextSize::new(0));
        loop {
            if old.kind() != new.kind() || old.children().len() != new.children().len() {
                return None;
            }
            let mut changed = old.children().zip(new.children()).enumerate().filter(|(_, (a, b))| !is_shared(*a, *b));
            let (Some((index, (a, b))), None) = (changed.next(), changed.next()) else { return None };
            start += old.children().take(index).map(|child| child.text_len()).sum::<TextSize>();
            (old, new) = (a.into_node()?, b.into_node()?);
            if self.is_piece(old) || self.is_piece(new) {
                return (old.kind() == new.kind()).then_some((start, new));
            }
        }
    }

    fn recut(&mut self, db: &mut dyn Db, cut: &mut Cut, whole: &GreenNode) {
        let (own, parts) = self.split(whole);
        if !is_equal(&own, cut.piece.green(db)) {
            db.journal().note_edit(cut.piece, self.is_body(whole));
            cut.piece.set_green(db).to(own);
        }
        let mut old = std::mem::take(&mut cut.holes);
        let same = |hole: &Hole, part: &Part<'_>| is_equal(&hole.cut.whole, part.node);
        let (front, back) = common_ends(&old, &parts, same);
        let mut changed: Vec<_> = old.drain(front..old.len() - back).map(|hole| hole.cut).rev().collect();
        let (mut kept, changed_parts) = (old.into_iter(), front..parts.len() - back);
        for (index, part) in parts.into_iter().enumerate() {
            let child = match if changed_parts.contains(&index) { None } else { kept.next() } {
                Some(hole) => hole.cut,
                None => self.fill(db, &mut changed, part.node.to_owned(), cut.piece),
            };
            cut.holes.push(Hole { at: part.at, start: part.start, cut: child });
        }
        changed.into_iter().for_each(|unused| self.retire(unused));
        let children = pieces_of(&cut.holes);
        if children != cut.piece.children(db) {
            db.journal().note_recut();
            cut.piece.set_child_list(db).to(Children(children.into()));
        }
    }

    /// A piece for `whole`: the one that stood there, else a spare one, else a new one.
    fn fill(&mut self, db: &mut dyn Db, candidates: &mut Vec<Cut>, whole: GreenNode, parent: Piece) -> Cut {
        let is_body = self.is_body(&whole);
        if let Some(mut cut) = candidates.pop_if(|cut| self.is_body(&cut.whole) == is_body) {
            self.update(db, &mut cut, whole);
            return cut;
        }
        let Some(piece) = self.spare[usize::from(is_body)].pop() else { return self.create(db, whole, Some(parent)) };
        db.journal().note_recut();
        piece.set_parent(db).to(Some(parent));
        let mut cut = Cut { piece, whole: whole.clone(), holes: Vec::new() };
        self.recut(db, &mut cut, &whole);
        cut
    }

    fn retire(&mut self, cut: Cut) {
        self.spare[usize::from(self.is_body(&cut.whole))].push(cut.piece);
        cut.holes.into_iter().for_each(|hole| self.retire(hole.cut));
    }
}

fn pieces_of(holes: &[Hole]) -> Vec<Piece> {
    holes.iter().map(|hole| hole.cut.piece).collect()
}

/// Filled once, because a piece and its children are made for each other.
#[derive(Default)]
pub struct Children(OnceLock<Vec<Piece>>);

impl Children {
    pub fn as_slice(&self) -> &[Piece] {
        self.0.get().map_or(&[], Vec::as_slice)
    }
}
