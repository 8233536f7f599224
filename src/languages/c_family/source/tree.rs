//! Builds the source tree: one pass finds the directives and pairs the braces, and a second makes the nodes.

use rowan::GreenNode;

use super::{Kind, lex};
use crate::base::syntax::{self, Part, parse_in_parts};
use crate::base::system::System;

/// Braces deeper than this stay plain tokens. The parser refuses them anyway.
const MAX_GROUP_DEPTH: usize = 300;

/// A large file has hundreds of thousands, so it is kept small.
#[derive(Clone, Copy)]
struct Lexeme {
    kind: Kind,
    /// In the text. It ends where the next one starts.
    start: u32,
    /// For the first token of a directive or a group, the position after its last. Else zero.
    end: u32,
    /// Of a group: it is closed, it changes no macro, and every branch of a conditional in it has balanced braces.
    is_sealed: bool,
}

fn text_of<'a>(text: &'a str, lexemes: &[Lexeme], position: usize) -> &'a str {
    let end = lexemes.get(position + 1).map_or(text.len(), |next| next.start as usize);
    &text[lexemes[position].start as usize..end]
}

pub(super) fn file(system: &dyn System, text: &str, part_bytes: usize) -> GreenNode {
    GreenNode::new(Kind::Root.into(), parse_in_parts(system, text, part_bytes, part))
}

fn part(text: &str) -> Part {
    let lexemes = scan(text, 0);
    let mut builder = Builder { text, lexemes: &lexemes, position: 0, green: syntax::Builder::for_text(text) };
    while let Some(next) = lexemes.get(builder.position) {
        if next.kind.is_trivia() { builder.token() } else { builder.item() }
    }
    let children = builder.green.finish();
    let last = children.last().and_then(|item| item.as_node()?.children().next_back());
    let is_closed = last.is_some_and(|last| last.kind() == Kind::Body.into()) && !has_stray_quote(&lexemes);
    Part { children, starts_afresh: true, is_closed }
}

/// One may pair with another outside the text.
fn has_stray_quote(lexemes: &[Lexeme]) -> bool {
    lexemes.iter().any(|one| one.kind == Kind::Stray)
}

/// The text as one body inside `depth` groups, if it is one.
pub(super) fn body(text: &str, depth: usize) -> Option<GreenNode> {
    let lexemes = scan(text, depth);
    let first = lexemes.first()?;
    if !first.is_sealed || first.end as usize != lexemes.len() || has_stray_quote(&lexemes) {
        return None;
    }
    let mut builder = Builder { text, lexemes: &lexemes, position: 0, green: syntax::Builder::for_text(text) };
    builder.group(Kind::Body, true);
    builder.green.finish().pop()?.into_node()
}

struct OpenGroup {
    start: usize,
    conditionals: u32,
    is_sealed: bool,
}

impl OpenGroup {
    fn meet_directive(&mut self, name: &str) {
        match name {
            "if" | "ifdef" | "ifndef" => self.conditionals += 1,
            "endif" if self.conditionals > 0 => self.conditionals -= 1,
            "else" | "elif" if self.conditionals > 0 => {}
            "pragma" | "error" | "warning" => {}
            _ => self.is_sealed = false,
        }
    }
}

fn scan(text: &str, depth: usize) -> Vec<Lexeme> {
    let mut lexemes = Vec::with_capacity(text.len() / 3);
    let mut start = 0;
    for (kind, token) in lex(text) {
        lexemes.push(Lexeme { kind, start, end: 0, is_sealed: false });
        start += token.len() as u32;
    }
    let count = lexemes.len();
    let (mut open, mut starts_line, mut position) = (Vec::<OpenGroup>::new(), true, 0);
    while position < count {
        let kind = lexemes[position].kind;
        match kind {
            Kind::Hash if starts_line => {
                let rest = &lexemes[position + 1..];
                let length = rest.iter().take_while(|one| one.kind != Kind::Newline).count();
                if let Some(group) = open.last_mut() {
                    let name = (position + 1..=position + length).find(|&at| !lexemes[at].kind.is_trivia());
                    group.meet_directive(name.map_or("", |name| text_of(text, &lexemes, name)));
                }
                lexemes[position].end = (position + 1 + length) as u32;
                position += length;
            }
            Kind::OpenBrace => {
                let fits = depth + open.len() < MAX_GROUP_DEPTH;
                lexemes[position].end = if fits { count as u32 } else { 0 };
                open.push(OpenGroup { start: position, conditionals: 0, is_sealed: fits });
            }
            Kind::CloseBrace if let Some(group) = open.pop() => {
                let opener = &mut lexemes[group.start];
                opener.end = opener.end.min(position as u32 + 1);
                opener.is_sealed = group.is_sealed && group.conditionals == 0;
                if let Some(outer) = open.last_mut() {
                    outer.is_sealed &= opener.is_sealed;
                }
            }
            _ => {}
        }
        starts_line = kind == Kind::Newline || (starts_line && kind.is_trivia());
        position += 1;
    }
    lexemes
}

/// What has been seen of a declaration, to guess what its braces hold.
#[derive(Default)]
struct Heading {
    open_brackets: u32,
    has_parameters: bool,
    has_members: bool,
    wants_value: bool,
}

impl Heading {
    fn meet(&mut self, kind: Kind, text: &str) {
        self.wants_value = matches!(kind, Kind::Equal | Kind::Comma | Kind::Stray);
        match kind {
            Kind::Semicolon => *self = Heading::default(),
            Kind::OpenParen | Kind::OpenBracket => self.open_brackets += 1,
            Kind::CloseParen | Kind::CloseBracket => {
                self.open_brackets = self.open_brackets.saturating_sub(1);
                self.has_parameters |= kind == Kind::CloseParen && self.open_brackets == 0;
            }
            Kind::Word if self.open_brackets == 0 => match text {
                "get" | "set" | "ref" => self.has_parameters = true,
                "struct" | "class" | "interface" | "enum" | "namespace" | "cbuffer" | "tbuffer" | "extension"
                | "__subscript" | "property" => self.has_members = true,
                _ => {}
            },
            _ => {}
        }
    }

    fn expects_body(&self) -> bool {
        self.has_parameters && self.open_brackets == 0 && !self.has_members && !self.wants_value
    }
}

struct Builder<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    position: usize,
    green: syntax::Builder<'a>,
}

impl Builder<'_> {
    fn token(&mut self) {
        self.green.token(self.lexemes[self.position].kind.into(), text_of(self.text, self.lexemes, self.position));
        self.position += 1;
    }

    fn item(&mut self) {
        let mark = self.green.mark();
        let (start, mut heading) = (self.position, Heading::default());
        loop {
            let kind = self.element(&mut heading, false);
            let rest = &self.lexemes[self.position..];
            let gap = &rest[..rest.iter().take_while(|one| one.kind.is_trivia()).count()];
            let is_done = match kind {
                Kind::Semicolon | Kind::Body => true,
                Kind::Directive => self.lexemes[start].end as usize == self.position,
                Kind::Group => gap.iter().any(|one| one.kind == Kind::Newline),
                _ => false,
            };
            if is_done || gap.len() == rest.len() {
                break;
            }
            gap.iter().for_each(|_| self.token());
        }
        self.green.close(mark, Kind::Item.into());
    }

    /// Adds a token, a directive or a group, and gives its kind.
    fn element(&mut self, heading: &mut Heading, is_in_body: bool) -> Kind {
        let lexeme = self.lexemes[self.position];
        if lexeme.end == 0 {
            if !is_in_body && !lexeme.kind.is_trivia() {
                heading.meet(lexeme.kind, text_of(self.text, self.lexemes, self.position));
            }
            self.token();
            return lexeme.kind;
        }
        if lexeme.kind == Kind::Hash {
            let mark = self.green.mark();
            (self.position..lexeme.end as usize).for_each(|_| self.token());
            self.green.close(mark, Kind::Directive.into());
            return Kind::Directive;
        }
        let kind = if !is_in_body && lexeme.is_sealed && heading.expects_body() { Kind::Body } else { Kind::Group };
        if heading.open_brackets == 0 {
            *heading = Heading::default();
        }
        self.group(kind, is_in_body || kind == Kind::Body);
        kind
    }

    fn group(&mut self, kind: Kind, is_in_body: bool) {
        let end = self.lexemes[self.position].end as usize;
        let mark = self.green.mark();
        self.token();
        let mut heading = Heading::default();
        while self.position < end {
            self.element(&mut heading, is_in_body);
        }
        self.green.close(mark, kind.into());
    }
}
