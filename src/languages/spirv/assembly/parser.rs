//! Groups instructions into functions. A body is stored as one token, which the assembler lexes.

use rowan::{GreenNode, GreenToken, TextRange, TextSize};

use super::split::{Splitter, Trivia};
use super::syntax::{Syntax, Token};
use crate::base::syntax::{Builder, Element};
use crate::languages::spirv::grammar::{Entry, Kind};

/// What an instruction does to the shape of the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    OpensFunction,
    EndsFunction,
    Other,
}

fn opcode<'t>(tokens: &[Token<'t>]) -> Option<&'t str> {
    tokens.iter().find(|token| token.kind == Syntax::Opcode).map(|token| token.text)
}

fn role(tokens: &[Token<'_>]) -> Role {
    match opcode(tokens) {
        Some("OpFunction") => Role::OpensFunction,
        Some("OpFunctionEnd") => Role::EndsFunction,
        _ => Role::Other,
    }
}

fn add_tokens<'t>(builder: &mut Builder<'t>, tokens: &[Token<'t>]) {
    tokens.iter().for_each(|token| builder.token(token.kind.into(), token.text));
}

fn add_instruction<'t>(builder: &mut Builder<'t>, kind: Syntax, tokens: &[Token<'t>]) {
    let start = builder.mark();
    add_tokens(builder, tokens);
    builder.close(start, kind.into());
}

pub fn parse(text: &str) -> GreenNode {
    let (mut splitter, mut builder) = (Splitter::new(text, Trivia::Keep), Builder::for_text(text));
    let mut globals = None;
    while let Some((tokens, range)) = splitter.next() {
        if role(tokens) != Role::OpensFunction {
            globals.get_or_insert(builder.mark());
            add_instruction(&mut builder, Syntax::Instruction, tokens);
            continue;
        }
        globals.take().into_iter().for_each(|start| builder.close(start, Syntax::Globals.into()));
        let function = builder.mark();
        add_instruction(&mut builder, Syntax::Header, tokens);
        add_body(&mut builder, &mut splitter, text, range.end());
        builder.close(function, Syntax::Function.into());
    }
    globals.into_iter().for_each(|start| builder.close(start, Syntax::Globals.into()));
    GreenNode::new(Syntax::Root.into(), builder.finish())
}

/// Adds the body at `start`, and the trivia after its `OpFunctionEnd`.
fn add_body<'t>(builder: &mut Builder<'t>, splitter: &mut Splitter<'t>, text: &'t str, start: TextSize) {
    splitter.skip_to(start + plain_length(&text[start.into()..]));
    let (end, trailing) = loop {
        let Some((tokens, range)) = splitter.next() else { break (TextSize::of(text), Vec::new()) };
        match role(tokens) {
            Role::OpensFunction => {
                splitter.skip_to(range.start());
                break (range.start(), Vec::new());
            }
            Role::EndsFunction => {
                let trailing = tokens.rsplit(|token| !token.kind.is_trivia()).next().unwrap_or_default();
                break (trailing.first().map_or(range.end(), |first| first.range.start()), trailing.to_vec());
            }
            Role::Other => {}
        }
    };
    let body = builder.mark();
    if end > start {
        builder.token(Syntax::Folded.into(), &text[TextRange::new(start, end)]);
    }
    builder.close(body, Syntax::Body.into());
    add_tokens(builder, &trailing);
}

/// How much of a body need not be lexed to find its end: all before an `OpFunctionEnd` that starts a line, unless a
/// string or another function may come first.
fn plain_length(text: &str) -> TextSize {
    const PREFIX: &str = "OpFunction";
    let is_inner = |at: &usize| ["Call", "Parameter"].iter().any(|rest| text[at + PREFIX.len()..].starts_with(rest));
    let Some(at) = memchr::memmem::find_iter(text.as_bytes(), PREFIX).find(|at| !is_inner(at)) else { return 0.into() };
    let (before, rest) = text.split_at(at);
    let is_sure = rest.starts_with("OpFunctionEnd")
        && before.trim_end_matches([' ', '\t']).ends_with('\n')
        && memchr::memchr2(b'"', b'\\', before.as_bytes()).is_none();
    if is_sure { TextSize::of(before) } else { 0.into() }
}

/// A node for each instruction.
pub fn instructions(text: &str) -> Vec<Element> {
    let (mut splitter, mut builder) = (Splitter::new(text, Trivia::Keep), Builder::for_text(text));
    while let Some((tokens, _)) = splitter.next() {
        add_instruction(&mut builder, Syntax::Instruction, tokens);
    }
    builder.finish()
}

/// The text as a body, if it is one whatever precedes and follows it.
pub fn parse_body(text: &str) -> Option<GreenNode> {
    let mut splitter = Splitter::new(text, Trivia::Keep);
    splitter.next().filter(|(first, _)| starts_afresh(first))?;
    splitter.skip_to(0.into());
    while let Some((tokens, range)) = splitter.next() {
        if role(tokens) != Role::Other {
            let is_end = role(tokens) == Role::EndsFunction && tokens.len() == 1 && range.end() == TextSize::of(text);
            return is_end
                .then(|| GreenNode::new(Syntax::Body.into(), [GreenToken::new(Syntax::Folded.into(), text).into()]));
        }
    }
    None
}

/// The text as one instruction among the globals, if it is one whatever precedes and follows it.
pub fn parse_global(text: &str) -> Option<GreenNode> {
    let mut splitter = Splitter::new(text, Trivia::Keep);
    let (tokens, range) = splitter.next()?;
    let ends_line = tokens.last().is_some_and(|last| last.kind == Syntax::Whitespace && last.text.contains('\n'));
    let is_whole = range.end() == TextSize::of(text) && opcode(tokens).is_some();
    let stands_alone = is_whole && role(tokens) == Role::Other && starts_afresh(tokens) && ends_line;
    stands_alone.then(|| instructions(text).pop()?.into_node())?
}

/// Whether an instruction starts the tokens. An opcode that needs a result would take an id from the text before.
fn starts_afresh(tokens: &[Token<'_>]) -> bool {
    let mut significant = tokens.iter().skip(1).filter(|token| !token.kind.is_trivia());
    match tokens[0].kind {
        Syntax::Opcode => !Kind::Op.named(tokens[0].text).is_some_and(Entry::has_result),
        Syntax::Id => significant.next().is_some_and(|next| matches!(next.kind, Syntax::Equals | Syntax::Opcode)),
        _ => false,
    }
}
