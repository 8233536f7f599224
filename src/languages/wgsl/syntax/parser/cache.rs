//! Lets equal tokens, and the nodes that hold just one, share their memory.

use std::hash::BuildHasher;

use rowan::{GreenNode, GreenToken};
use rustc_hash::FxBuildHasher;

use super::Kind;

const MAX_SLOTS: usize = 4096;
const BYTES_PER_SLOT: usize = 16;

pub(super) struct Cache<'a> {
    /// By kind, where that fixes the text.
    fixed: [Option<GreenToken>; Kind::Ident as usize],
    space: GreenToken,
    /// By the hash of the text. A newcomer takes the slot, which suits names: most are used close together.
    slots: Vec<Option<Slot<'a>>>,
}

#[derive(Clone)]
struct Slot<'a> {
    text: &'a str,
    token: GreenToken,
    leaf: Option<GreenNode>,
}

impl<'a> Cache<'a> {
    pub(super) fn for_text(text: &str) -> Self {
        Self {
            fixed: [const { None }; Kind::Ident as usize],
            space: GreenToken::new(Kind::Whitespace.raw(), " "),
            slots: vec![None; (text.len() / BYTES_PER_SLOT).next_power_of_two().min(MAX_SLOTS)],
        }
    }

    #[inline]
    pub(super) fn token(&mut self, kind: Kind, text: impl Fn() -> &'a str) -> GreenToken {
        if let Some(fixed) = self.fixed.get_mut(kind as usize) {
            return fixed.get_or_insert_with(|| GreenToken::new(kind.raw(), text())).clone();
        }
        match (kind, text()) {
            (Kind::Whitespace, " ") => self.space.clone(),
            (Kind::Whitespace | Kind::Ident | Kind::Number, text) => self.slot(kind, text).token.clone(),
            (_, text) => GreenToken::new(kind.raw(), text),
        }
    }

    /// A node of kind `node` around one token that is no trivia.
    pub(super) fn leaf(&mut self, node: Kind, token: Kind, text: &'a str) -> GreenNode {
        let slot = self.slot(token, text);
        match &slot.leaf {
            Some(leaf) if leaf.kind() == node.raw() => leaf.clone(),
            _ => slot.leaf.insert(GreenNode::new(node.raw(), [slot.token.clone().into()])).clone(),
        }
    }

    fn slot(&mut self, kind: Kind, text: &'a str) -> &mut Slot<'a> {
        let index = FxBuildHasher.hash_one(text.as_bytes()) as usize & (self.slots.len() - 1);
        let slot = &mut self.slots[index];
        slot.take_if(|slot| slot.text != text || slot.token.kind() != kind.raw());
        slot.get_or_insert_with(|| Slot { text, token: GreenToken::new(kind.raw(), text), leaf: None })
    }
}
