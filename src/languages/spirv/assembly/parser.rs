//! Groups tokens into instructions, and instructions into functions.

use rowan::GreenNode;

use super::Syntax;
use super::lexer::{Lexed, lex};
use crate::base::syntax::{Builder, Element};
use crate::base::system::System;
use crate::languages::spirv::grammar::{Entry, Kind};

/// What an instruction does to the shape of the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    OpensFunction,
    EndsFunction,
    Other,
}

/// One instruction, or whatever comes before the first.
struct Parsed {
    role: Role,
    node: GreenNode,
}

pub fn parse(system: &dyn System, text: &str, part_bytes: usize) -> GreenNode {
    let parts = split(text, part_bytes);
    let mut parsed = system.map(&parts, || (), |(), part| instructions(part));
    // A part that does not end in a blank was cut inside a string, so the text is parsed whole.
    if parsed.iter().rev().skip(1).any(|part| !ends_in_blank(part)) {
        parsed = vec![instructions(text)];
    }
    let mut rest = parsed.into_iter().flatten().peekable();
    let mut children = Vec::new();
    while let Some(first) = rest.next() {
        let mut following = std::iter::from_fn(|| rest.next_if(|it| it.role != Role::OpensFunction));
        children.push(if first.role == Role::OpensFunction {
            function(first.node, &mut following)
        } else {
            group(Syntax::Globals, std::iter::once(first).chain(following).map(|it| it.node.into()).collect())
        });
    }
    GreenNode::new(Syntax::Root.into(), children)
}

/// The text as a body, if it is one whatever precedes and follows it.
pub fn parse_body(text: &str) -> Option<GreenNode> {
    let parsed = instructions(text);
    let (last, others) = parsed.split_last()?;
    let stands_alone = starts_afresh(&tokens_in(&parsed[0].node))
        && last.role == Role::EndsFunction
        && last.node.children().len() == 1
        && others.iter().all(|it| it.role == Role::Other);
    stands_alone.then(|| GreenNode::new(Syntax::Body.into(), parsed.into_iter().map(|it| it.node.into())))
}

/// The text as one instruction among the globals, if it is one whatever precedes and follows it.
pub fn parse_global(text: &str) -> Option<GreenNode> {
    let [Parsed { role, node }] = instructions(text).try_into().ok()?;
    let tokens = tokens_in(&node);
    let has_opcode = tokens.iter().any(|&(kind, _)| kind == Syntax::Opcode);
    let ends_line = tokens.last().is_some_and(|&(kind, blank)| kind == Syntax::Whitespace && blank.contains('\n'));
    (role == Role::Other && starts_afresh(&tokens) && has_opcode && ends_line).then_some(node)
}

fn tokens_in(instruction: &GreenNode) -> Vec<Lexed<'_>> {
    let tokens = instruction.children().filter_map(|child| child.into_token());
    tokens.map(|token| (token.kind().into(), token.text())).collect()
}

/// Whether an instruction starts the tokens. An opcode that needs a result would take an id from the text before.
fn starts_afresh(tokens: &[Lexed<'_>]) -> bool {
    head_end(tokens, 0).is_some() && !Kind::Op.named(tokens[0].1).is_some_and(Entry::has_result)
}

/// Each part but the first starts with a line's `%result =`, at which an instruction starts whatever precedes it.
fn split(mut text: &str, part_bytes: usize) -> Vec<&str> {
    let result_after = |text: &str, line_break: usize| {
        let line = text[line_break + 1..].trim_start_matches([' ', '\t']);
        let after_name = line.strip_prefix('%')?.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        after_name.starts_with(" = ").then_some(text.len() - line.len())
    };
    let mut parts = Vec::new();
    while text.len() > 2 * part_bytes {
        let mut line_breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[part_bytes..]);
        let Some(end) = line_breaks.find_map(|at| result_after(text, part_bytes + at)) else { break };
        parts.push(&text[..end]);
        text = &text[end..];
    }
    parts.push(text);
    parts
}

fn ends_in_blank(part: &[Parsed]) -> bool {
    let last = part.last().and_then(|it| it.node.children().next_back());
    last.is_some_and(|token| token.kind() == Syntax::Whitespace.into())
}

fn group(kind: Syntax, children: Vec<Element>) -> Element {
    GreenNode::new(kind.into(), children).into()
}

/// Takes from `following` up to the `OpFunctionEnd`. The trivia after that lie outside the body.
fn function(header: GreenNode, following: &mut impl Iterator<Item = Parsed>) -> Element {
    let (mut body, mut trailing) = (Vec::new(), Vec::new());
    for Parsed { role, node } in following {
        if role == Role::EndsFunction {
            let mut tokens: Vec<Element> = node.children().map(|token| token.to_owned()).collect();
            let last = tokens.iter().rposition(|token| !Syntax::from(token.kind()).is_trivia());
            trailing = tokens.split_off(last.map_or(0, |last| last + 1));
            body.push(group(Syntax::Instruction, tokens));
            break;
        }
        body.push(node.into());
    }
    group(Syntax::Function, [header.into(), group(Syntax::Body, body)].into_iter().chain(trailing).collect())
}

fn instructions(text: &str) -> Vec<Parsed> {
    let mut tokens = Vec::with_capacity(text.len() / 3);
    tokens.extend(lex(text));
    let (mut builder, mut roles, mut start) = (Builder::for_text(text), Vec::new(), 0);
    while start < tokens.len() {
        let head = head_end(&tokens, start);
        let next = (head.unwrap_or(start) + 1..tokens.len()).find(|&index| head_end(&tokens, index).is_some());
        let (mark, end) = (builder.mark(), next.unwrap_or(tokens.len()));
        tokens[start..end].iter().for_each(|&(kind, text)| builder.token(kind.into(), text));
        let role = match head.map(|head| tokens[head].1) {
            Some("OpFunction") => Role::OpensFunction,
            Some("OpFunctionEnd") => Role::EndsFunction,
            _ => Role::Other,
        };
        builder.close(mark, if role == Role::OpensFunction { Syntax::Header } else { Syntax::Instruction }.into());
        roles.push(role);
        start = end;
    }
    let nodes = builder.finish().into_iter().filter_map(Element::into_node);
    roles.into_iter().zip(nodes).map(|(role, node)| Parsed { role, node }).collect()
}

fn next_significant(tokens: &[Lexed<'_>], after: usize) -> Option<(usize, Syntax)> {
    (after + 1..tokens.len()).map(|index| (index, tokens[index].0)).find(|(_, kind)| !kind.is_trivia())
}

/// If an instruction starts at this token, the last token of its `%result = Opcode`.
#[inline]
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
        if !gap.bytes().any(|byte| matches!(byte, b'\r' | b'\n')) && Kind::Op.named(opcode).is_some_and(Entry::has_result))
}
