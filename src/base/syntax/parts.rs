//! Parses a large text on all cores, in parts that end with a `}` on a line of its own.

use super::Element;
use crate::base::system::System;

/// A part is about this long, so that its tokens stay in the processor's cache.
pub const PART_BYTES: usize = 32 << 10;

/// The children of the root, for a text that was parsed alone.
pub struct Part {
    pub children: Vec<Element>,
    /// Nothing at its start reaches back into a text before it.
    pub starts_afresh: bool,
    /// It ends with a declaration that is whole, whatever follows.
    pub is_closed: bool,
}

/// The children that `parse` gives for the whole text.
pub fn parse_in_parts(system: &dyn System, text: &str, part_bytes: usize, parse: fn(&str) -> Part) -> Vec<Element> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(end) = end_of_part(rest, part_bytes) {
        parts.push(&rest[..end]);
        rest = &rest[end..];
    }
    if parts.is_empty() {
        return parse(text).children;
    }
    parts.push(rest);
    let parsed = system.map(&parts, || (), |(), part| parse(part));
    // The brace that ends a part may prove to lie in a comment or a block; from there on the text is parsed whole.
    let clean = parsed.windows(2).take_while(|pair| pair[0].is_closed && pair[1].starts_afresh).count();
    let kept = if clean + 1 == parts.len() { parts.len() } else { clean };
    let start: usize = parts[..kept].iter().map(|part| part.len()).sum();
    parsed.into_iter().take(kept).chain([parse(&text[start..])]).flat_map(|part| part.children).collect()
}

fn end_of_part(text: &str, part_bytes: usize) -> Option<usize> {
    let ends = memchr::memmem::find_iter(text.as_bytes().get(part_bytes..)?, "\n}").map(|at| part_bytes + at + 2);
    let end = { ends }.find(|&end| text[end..].starts_with(['\r', '\n']))?;
    (text.len() - end > part_bytes).then_some(end)
}
