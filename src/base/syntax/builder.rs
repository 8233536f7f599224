//! Builds a lossless tree, in which equal tokens and small nodes mostly share their memory.
//!
//! Rowan's own builder shares every node, through hash maps that cost as much as all the rest of a parse.

use std::hash::BuildHasher;

use rowan::{GreenNode, GreenToken, SyntaxKind};
use rustc_hash::FxBuildHasher;

use super::Element;

const MAX_SLOTS: usize = 4096;
const BYTES_PER_SLOT: usize = 16;
/// Longer texts, such as comments, seldom come twice.
const MAX_SHARED_BYTES: usize = 48;

/// Where a node starts.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Builder<'a> {
    /// The children of the nodes that are still open.
    elements: Vec<Element>,
    /// Most tokens are one ASCII character, by which they are found here.
    single: [Option<(SyntaxKind, GreenToken)>; 128],
    /// By the hash of the kind and the text. A newcomer takes the slot, which suits names: most are used close together.
    slots: Vec<Option<(&'a str, Element)>>,
}

impl<'a> Builder<'a> {
    pub fn for_text(text: &str) -> Self {
        Self::with_slots(text.len() / BYTES_PER_SLOT)
    }

    /// With room to remember about so many tokens and nodes.
    pub fn with_slots(count: usize) -> Self {
        Self {
            elements: Vec::new(),
            single: [const { None }; 128],
            slots: vec![None; count.next_power_of_two().min(MAX_SLOTS)],
        }
    }

    #[inline]
    pub fn token(&mut self, kind: SyntaxKind, text: &'a str) {
        let [byte @ 0..128] = *text.as_bytes() else {
            return self.shared(kind, text, |this| this.elements.push(GreenToken::new(kind, text).into()));
        };
        let token = match &mut self.single[usize::from(byte)] {
            Some((known, token)) if *known == kind => token.clone(),
            other => other.insert((kind, GreenToken::new(kind, text))).1.clone(),
        };
        self.elements.push(token.into());
    }

    /// Adds an earlier element with this kind and text, or else the one that `add` adds. Those two must settle its shape.
    #[inline]
    pub fn shared(&mut self, kind: SyntaxKind, text: &'a str, add: impl FnOnce(&mut Self)) {
        if text.len() > MAX_SHARED_BYTES {
            return add(self);
        }
        let index = FxBuildHasher.hash_one((kind, text.as_bytes())) as usize & (self.slots.len() - 1);
        match &self.slots[index] {
            Some((known, element)) if *known == text && element.kind() == kind => self.elements.push(element.clone()),
            _ => {
                add(self);
                self.slots[index] = self.elements.last().map(|element| (text, element.clone()));
            }
        }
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
