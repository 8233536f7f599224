//! The lossless tree of assembly text.
//!
//! The text is not made of lines: an instruction runs until the next begins, and owns the trivia that follow it.
//! Which tokens are right for an opcode is the assembler's business, so every text has a tree and no error nodes.

use logos::Logos;
use rowan::{GreenNode, GreenNodeBuilder, GreenNodeData, SyntaxKind, TextRange, TextSize};
use smallvec::SmallVec;

use crate::base::syntax::children_at;
use crate::languages::spirv::grammar::{Entry, Kind};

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
    Root,
    Instruction,
    /// The instructions before, between or after functions. They would make the root slow to patch.
    Globals,
    /// An `OpFunction`, its `Body`, and the trivia after that.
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
            Root,
            Instruction,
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

#[derive(Logos)]
enum Lexeme {
    #[regex(r"[ \t\r\n]+")]
    Whitespace,
    #[regex(r";[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[(,)]")]
    Punctuation,
    #[regex(r"[^ \t\r\n;(,)]", finish_word)]
    Word,
}

/// A word ends at a space or a separator that is neither quoted nor escaped.
fn finish_word(lexer: &mut logos::Lexer<'_, Lexeme>) {
    let (mut quoted, mut escaped) = (lexer.slice() == "\"", lexer.slice() == "\\");
    let end = lexer.remainder().bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b' ' | b'\t' | b'\r' | b'\n' | b';' | b'(' | b',' | b')' => return !quoted,
            _ => {}
        }
        false
    });
    lexer.bump(end.unwrap_or(lexer.remainder().len()));
}

type Lexed<'t> = (Syntax, &'t str);

pub fn lex(text: &str) -> impl Iterator<Item = Lexed<'_>> {
    Lexeme::lexer(text).spanned().map(|(lexeme, span)| {
        let text = &text[span];
        let kind = match (lexeme, text.as_bytes()) {
            (Ok(Lexeme::Whitespace), _) => Syntax::Whitespace,
            (Ok(Lexeme::Comment), _) => Syntax::Comment,
            (Ok(Lexeme::Punctuation), _) => Syntax::Punctuation,
            (_, [b'%', ..]) => Syntax::Id,
            (_, [b'O', b'p', b'A'..=b'Z', ..]) => Syntax::Opcode,
            (_, [b'=']) => Syntax::Equals,
            (_, [b'!', ..]) => Syntax::Immediate,
            (_, [b'"', ..]) => Syntax::String,
            // `2D` is an enumerant.
            (_, [b'0'..=b'9' | b'-' | b'+' | b'.', rest @ ..]) if rest != b"D" => Syntax::Number,
            _ => Syntax::Word,
        };
        (kind, text)
    })
}

/// The tokens of one instruction, or of whatever comes before the first.
struct Run<'r, 't> {
    tokens: &'r [Lexed<'t>],
    opcode: &'t str,
}

fn next_significant(tokens: &[Lexed<'_>], after: usize) -> Option<(usize, Syntax)> {
    (after + 1..tokens.len()).map(|index| (index, tokens[index].0)).find(|(_, kind)| !kind.is_trivia())
}

/// If an instruction starts at this token, the last token of its `%result = Opcode`.
fn head_end(tokens: &[Lexed<'_>], start: usize) -> Option<usize> {
    match tokens[start].0 {
        Syntax::Opcode => Some(start),
        Syntax::Id if lacks_equals(&tokens[start + 1..]) => Some(start + 2),
        Syntax::Id => {
            let (equals, _) = next_significant(tokens, start).filter(|&(_, kind)| kind == Syntax::Equals)?;
            Some(next_significant(tokens, equals).filter(|&(_, kind)| kind == Syntax::Opcode).map_or(equals, |it| it.0))
        }
        _ => None,
    }
}

/// Whether the tokens that follow an id show it to be a result whose `=` is missing.
fn lacks_equals(following: &[Lexed<'_>]) -> bool {
    matches!(following, [(Syntax::Whitespace, gap), (Syntax::Opcode, opcode), ..]
        if !gap.contains(['\r', '\n']) && Kind::Op.named(opcode).is_some_and(Entry::has_result))
}

fn runs<'r, 't>(mut tokens: &'r [Lexed<'t>]) -> impl Iterator<Item = Run<'r, 't>> {
    std::iter::from_fn(move || {
        tokens.first()?;
        let head = head_end(tokens, 0);
        let opcode = head.map_or("", |head| tokens[head].1);
        let end = (head.unwrap_or(0) + 1..tokens.len()).find(|&index| head_end(tokens, index).is_some());
        let (run, rest) = tokens.split_at(end.unwrap_or(tokens.len()));
        tokens = rest;
        Some(Run { tokens: run, opcode })
    })
}

fn add_instruction(builder: &mut GreenNodeBuilder<'_>, run: &Run<'_, '_>) {
    builder.start_node(Syntax::Instruction.into());
    for &(kind, text) in run.tokens {
        builder.token(kind.into(), text);
    }
    builder.finish_node();
}

pub fn parse(text: &str) -> GreenNode {
    let tokens: Vec<_> = lex(text).collect();
    let mut runs = runs(&tokens).peekable();
    let mut builder = GreenNodeBuilder::new();
    builder.start_node(Syntax::Root.into());
    while let Some(run) = runs.next() {
        if run.opcode != "OpFunction" {
            builder.start_node(Syntax::Globals.into());
            add_instruction(&mut builder, &run);
            while let Some(run) = runs.next_if(|run| run.opcode != "OpFunction") {
                add_instruction(&mut builder, &run);
            }
            builder.finish_node();
            continue;
        }
        builder.start_node(Syntax::Function.into());
        add_instruction(&mut builder, &run);
        builder.start_node(Syntax::Body.into());
        let mut trailing: &[Lexed<'_>] = &[];
        while let Some(mut run) = runs.next_if(|run| run.opcode != "OpFunction") {
            let is_last = run.opcode == "OpFunctionEnd";
            if is_last {
                let end = run.tokens.iter().rposition(|(kind, _)| !kind.is_trivia()).map_or(0, |last| last + 1);
                (run.tokens, trailing) = run.tokens.split_at(end);
            }
            add_instruction(&mut builder, &run);
            if is_last {
                break;
            }
        }
        builder.finish_node();
        trailing.iter().for_each(|&(kind, text)| builder.token(kind.into(), text));
        builder.finish_node();
    }
    builder.finish_node();
    builder.finish()
}

/// The text as a body, if it is one whatever precedes and follows it.
pub fn parse_body(text: &str) -> Option<GreenNode> {
    let tokens: Vec<_> = lex(text).collect();
    let runs: Vec<_> = runs(&tokens).collect();
    let (last, others) = runs.split_last()?;
    // An opcode that needs a result would take an id from the end of the line before.
    let stands_alone = head_end(&tokens, 0).is_some()
        && !Kind::Op.named(tokens[0].1).is_some_and(Entry::has_result)
        && last.opcode == "OpFunctionEnd"
        && last.tokens.len() == 1
        && others.iter().all(|run| !matches!(run.opcode, "OpFunction" | "OpFunctionEnd"));
    stands_alone.then(|| {
        let mut builder = GreenNodeBuilder::new();
        builder.start_node(Syntax::Body.into());
        runs.iter().for_each(|run| add_instruction(&mut builder, run));
        builder.finish_node();
        builder.finish()
    })
}

/// A token that is not trivia.
#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Syntax,
    pub text: &'t str,
    pub range: TextRange,
}

pub type Tokens<'t> = SmallVec<[Token<'t>; 12]>;

/// The tokens of an instruction that starts at `offset`.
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

/// An instruction's node in a skeleton or a body.
pub struct Statement<'t> {
    pub node: &'t GreenNodeData,
    pub offset: TextSize,
    /// It is the `OpFunction` of a `Function` node.
    pub has_body: bool,
}

pub fn statements(piece: &GreenNodeData) -> impl Iterator<Item = Statement<'_>> {
    let nodes = |parent, start| {
        children_at(parent, start).filter_map(|(child, range)| Some((child.into_node()?, range.start())))
    };
    let groups = match Syntax::from(piece.kind()) {
        Syntax::Body => vec![(piece, TextSize::new(0))],
        _ => nodes(piece, TextSize::new(0)).collect(),
    };
    groups.into_iter().flat_map(move |(group, start)| {
        let has_body = Syntax::from(group.kind()) == Syntax::Function;
        nodes(group, start).map(move |(node, offset)| Statement { node, offset, has_body })
    })
}
