//! Patches a tree after an edit: the token, else the enclosing block, else a few declarations, else the file.

use rowan::{GreenNode, GreenNodeData, GreenToken, NodeOrToken};

use super::{Element, ElementRef, Grammar, children_at, common_ends};
use crate::base::text::{TextRange, TextSize};

/// The tree of `text`, which came from the text of `old` by replacing `replaced`.
pub fn reparse(grammar: &dyn Grammar, old: &GreenNode, replaced: TextRange, text: &str) -> GreenNode {
    let edit = Edit { grammar, replaced, text, old_length: old.text_len() };
    edit.inside(old, TextSize::new(0), 1).unwrap_or_else(|| edit.at_top_level(old))
}

struct Edit<'a> {
    grammar: &'a dyn Grammar,
    replaced: TextRange,
    text: &'a str,
    old_length: TextSize,
}

fn joins_word(character: Option<char>) -> bool {
    character.is_some_and(|character| character.is_alphanumeric() || matches!(character, '_' | '.'))
}

impl Edit<'_> {
    /// Where a range that held the edit lies now.
    fn grown(&self, range: TextRange) -> TextRange {
        TextRange::new(range.start(), range.end() + TextSize::of(self.text) - self.old_length)
    }

    /// Patches the one child of `node` that holds the edit. Those children lie `depth` below the root.
    fn inside(&self, node: &GreenNodeData, start: TextSize, depth: usize) -> Option<GreenNode> {
        let (index, (child, range)) = children_at(node, start)
            .enumerate()
            .find(|(_, (_, range))| range.start() < self.replaced.start() && self.replaced.end() <= range.end())?;
        let new = &self.text[self.grown(range)];
        let patched: Element = match child {
            NodeOrToken::Token(token) => {
                let before = self.text[..range.start().into()].chars().next_back();
                let may_merge = before.is_some_and(char::is_alphanumeric) && joins_word(new.chars().next());
                if may_merge || !self.grammar.keeps_kind(token.kind(), token.text(), new) {
                    return None;
                }
                GreenToken::new(token.kind(), new).into()
            }
            NodeOrToken::Node(child) => {
                let whole = || {
                    let keeps_its_ends = self.replaced.end() < range.end();
                    keeps_its_ends.then(|| self.grammar.reparse(child.kind(), new, depth))?
                };
                self.inside(child, range.start(), depth + 1).or_else(whole)?.into()
            }
        };
        Some(node.replace_child(index, patched))
    }

    /// Reparses the children that the edit touches, between two untouched nodes that must come out as they were.
    /// Where they do not, the edit reaches further, and the window widens.
    fn at_top_level(&self, root: &GreenNode) -> GreenNode {
        let (old, ranges): (Vec<ElementRef<'_>>, Vec<TextRange>) = children_at(root, TextSize::new(0)).unzip();
        let touched_from = ranges.partition_point(|range| range.end() < self.replaced.start());
        let touched_to = ranges.partition_point(|range| range.start() <= self.replaced.end());
        let is_guard = |&index: &usize| {
            let start = ranges[index].start();
            let now = if index < touched_from { start } else { self.grown(TextRange::up_to(start)).end() };
            old[index].as_node().is_some()
                && !ranges[index].is_empty()
                && self.grammar.is_boundary(self.text, now.into())
        };
        let mut margin = 0;
        loop {
            let first = (0..touched_from).rev().filter(is_guard).nth(margin);
            let last = (touched_to..old.len()).filter(is_guard).nth(margin);
            let start = first.map_or(TextSize::new(0), |index| ranges[index].start());
            let end = last.map_or(self.old_length, |index| ranges[index].end());
            let parsed = self.grammar.parse(&self.text[self.grown(TextRange::new(start, end))]);
            let new: Vec<_> = parsed.children().collect();
            let holds = |guard: Option<usize>, new| guard.is_none_or(|index| Some(&old[index]) == new);
            if holds(first, new.first()) && holds(last, new.last()) {
                let window = first.unwrap_or(0)..last.map_or(old.len(), |index| index + 1);
                let (front, back) = common_ends(&old[window.clone()], &new, |a, b| a == b);
                let changed = new[front..new.len() - back].iter().map(|child| (*child).to_owned());
                return root.splice_children(window.start + front..window.end - back, changed);
            }
            margin = margin * 8 + 1;
        }
    }
}
