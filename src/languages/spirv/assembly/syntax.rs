//! The lossless tree of assembly text.
//!
//! The text is not made of lines: an instruction runs until the next begins, and owns the trivia that follow it.
//! Which tokens are right for an opcode is the assembler's business, so every text has a tree and no error nodes.

use rowan::{GreenNodeData, SyntaxKind, TextRange, TextSize};
use smallvec::SmallVec;

use super::split::{Splitter, Trivia};
use crate::base::syntax::children_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Syntax {
    Whitespace,
    Comment,
    /// `%name`
    Id,
    /// `Op` and a capital letter.
    Opcode,
    Equals,
    /// `!` and a number: a word of the binary, as it is.
    Immediate,
    /// `(`, `,` or `)`, which only `OpUnknown` uses.
    Punctuation,
    Number,
    String,
    /// An enumerant, or a mistake.
    Word,
    /// All the text of a body.
    Folded,
    Root,
    Instruction,
    /// An `OpFunction`.
    Header,
    /// The instructions before, between or after functions. They would make the root slow to patch.
    Globals,
    /// A `Header`, its `Body`, and the trivia after that.
    Function,
    /// What follows an `OpFunction`, up to and with its `OpFunctionEnd`.
    Body,
}

impl From<Syntax> for SyntaxKind {
    fn from(kind: Syntax) -> Self {
        Self(kind as u16)
    }
}

impl From<SyntaxKind> for Syntax {
    fn from(kind: SyntaxKind) -> Self {
        use Syntax::*;
        [
            Whitespace,
            Comment,
            Id,
            Opcode,
            Equals,
            Immediate,
            Punctuation,
            Number,
            String,
            Word,
            Folded,
            Root,
            Instruction,
            Header,
            Globals,
            Function,
            Body,
        ][kind.0 as usize]
    }
}

impl Syntax {
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Syntax,
    pub text: &'t str,
    pub range: TextRange,
}

type Tokens<'t> = SmallVec<[Token<'t>; 12]>;

/// The tokens of an instruction that starts at `offset`, without trivia.
#[inline]
pub fn tokens_of(instruction: &GreenNodeData, mut offset: TextSize) -> Tokens<'_> {
    let mut tokens = Tokens::new();
    for token in instruction.children().filter_map(|child| child.into_token()) {
        let (kind, range) = (Syntax::from(token.kind()), TextRange::at(offset, token.text_len()));
        if !kind.is_trivia() {
            tokens.push(Token { kind, text: token.text(), range });
        }
        offset = range.end();
    }
    tokens
}

/// An instruction's node in a skeleton.
pub struct Statement<'t> {
    pub node: &'t GreenNodeData,
    pub offset: TextSize,
}

impl Statement<'_> {
    pub fn has_body(&self) -> bool {
        self.node.kind() == Syntax::Header.into()
    }

    pub fn range(&self) -> TextRange {
        TextRange::at(self.offset, self.node.text_len())
    }
}

pub fn statements(skeleton: &GreenNodeData) -> impl Iterator<Item = Statement<'_>> {
    let nodes = |parent, start| {
        children_at(parent, start).filter_map(|(child, range)| Some((child.into_node()?, range.start())))
    };
    nodes(skeleton, TextSize::new(0))
        .flat_map(move |(group, start)| nodes(group, start).map(|(node, offset)| Statement { node, offset }))
}

/// Visits each instruction of a skeleton or a body that touches `within`: its tokens without trivia, and its range.
pub fn visit_instructions<'t>(
    piece: &'t GreenNodeData,
    within: TextRange,
    mut visit: impl FnMut(&[Token<'t>], TextRange),
) {
    let touches = |range: TextRange| range.intersect(within).is_some();
    let Some(folded) = piece.children().next().and_then(|child| child.into_token()) else {
        let earlier = statements(piece).take_while(|it| it.offset <= within.end());
        return earlier
            .filter(|it| touches(it.range()))
            .for_each(|it| visit(&tokens_of(it.node, it.offset), it.range()));
    };
    let mut splitter = Splitter::new(folded.text(), Trivia::Drop);
    while let Some((tokens, range)) = splitter.next().filter(|(_, range)| range.start() <= within.end()) {
        if touches(range) {
            visit(tokens, range);
        }
    }
}
