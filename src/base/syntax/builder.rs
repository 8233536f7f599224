//! Builds a lossless tree, in which equal tokens mostly share their memory.
//!
//! Rowan's own builder also shares nodes, through hash maps that cost as much as all the rest of a parse.

use std::hash::BuildHasher;

use rowan::{GreenNode, GreenToken, SyntaxKind};
use rustc_hash::FxBuildHasher;

use super::Element;

const MAX_SLOTS: usize = 4096;
const BYTES_PER_SLOT: usize = 16;
/// Longer tokens, such as comments, seldom come twice.
const MAX_SHARED_BYTES: usize = 48;

/// Where a node starts.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Builder<'a> {
    /// The children of the nodes that are still open.
    elements: Vec<Element>,
    /// Most tokens are one ASCII character, by which they are found here.
    single: [Option<(SyntaxKind, GreenToken)>; 128],
    /// By the hash of the text. A newcomer takes the slot, which suits names: most are used close together.
    slots: Vec<Option<Slot<'a>>>,
}

#[derive(Clone)]
struct Slot<'a> {
    kind: SyntaxKind,
    text: &'a str,
    token: GreenToken,
    leaf: Option<GreenNode>,
}

impl<'a> Builder<'a> {
    pub fn for_text(text: &str) -> Self {
        Self {
            elements: Vec::new(),
            single: [const { None }; 128],
            slots: vec![None; (text.len() / BYTES_PER_SLOT).next_power_of_two().min(MAX_SLOTS)],
        }
    }

    #[inline]
    pub fn token(&mut self, kind: SyntaxKind, text: &'a str) {
        let token = match *text.as_bytes() {
            [byte @ 0..128] => match &mut self.single[usize::from(byte)] {
                Some((known, token)) if *known == kind => token.clone(),
                other => other.insert((kind, GreenToken::new(kind, text))).1.clone(),
            },
            _ if text.len() > MAX_SHARED_BYTES => GreenToken::new(kind, text),
            _ => self.slot(kind, text).token.clone(),
        };
        self.elements.push(token.into());
    }

    /// Adds a node of kind `node` around one token.
    pub fn leaf(&mut self, node: SyntaxKind, token: SyntaxKind, text: &'a str) {
        let slot = self.slot(token, text);
        let leaf = match &slot.leaf {
            Some(leaf) if leaf.kind() == node => leaf.clone(),
            _ => slot.leaf.insert(GreenNode::new(node, [slot.token.clone().into()])).clone(),
        };
        self.elements.push(leaf.into());
    }

    fn slot(&mut self, kind: SyntaxKind, text: &'a str) -> &mut Slot<'a> {
        let index = FxBuildHasher.hash_one(text.as_bytes()) as usize & (self.slots.len() - 1);
        let slot = &mut self.slots[index];
        slot.take_if(|slot| slot.kind != kind || slot.text != text);
        slot.get_or_insert_with(|| Slot { kind, text, token: GreenToken::new(kind, text), leaf: None })
    }

    pub fn mark(&self) -> Mark {
        Mark(self.elements.len())
    }

    /// Makes one node of all that was added since `start`.
    pub fn close(&mut self, start: Mark, kind: SyntaxKind) {
        let node = GreenNode::new(kind, self.elements.drain(start.0..));
        self.elements.push(node.into());
    }

    /// The nodes and tokens that lie in no node.
    pub fn finish(self) -> Vec<Element> {
        self.elements
    }
}
