//! Text to tokens, with the specification's template list discovery.

use logos::{Lexer, Logos};
use rowan::TextRange;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::fold::{self, Header};
use super::kind::{Kind, is_line_break, rest_of_include};
use super::template;
use crate::base::text::percent_placeholder;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    /// It ends where the next one starts.
    pub start: u32,
}

/// Every byte of `text` is in one token. The last is an empty [`Kind::End`].
pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    tokenize_from(text, 0)
}

pub(super) fn tokenize_from(text: &str, start: usize) -> Vec<Token> {
    scan(text, start, None)
}

/// How much room to make for so many items. Buffers of a few sizes are used again; each new size takes fresh pages.
pub(super) fn room_for(items: usize) -> usize {
    const USUAL: usize = 512;
    items.max(USUAL).next_power_of_two()
}

/// The same, with one token for the inside of each body and struct that can be folded.
pub(super) fn tokenize_folded(text: &str) -> Vec<Token> {
    scan(text, 0, Some(Header::default()))
}

#[inline(always)]
fn scan(text: &str, mut start: usize, mut header: Option<Header>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(room_for((text.len() - start) / 4));
    let mut templates = Templates::default();
    let mut lexer = Kind::lexer(text);
    lexer.bump(start);
    while let Some(kind) = lexer.next() {
        if kind == Ok(Kind::Whitespace) {
            tokens.push(Token { kind: Kind::Whitespace, start: start as u32 });
            start = lexer.span().end;
            continue;
        }
        let mut kind = complete(kind.unwrap_or(Kind::Invalid), &mut lexer);
        if kind == Kind::Gap {
            kind = place_hole(&mut lexer, &mut tokens, &mut start, &templates);
        }
        if !kind.is_trivia() {
            kind = templates.classify(kind, &mut tokens);
        }
        tokens.push(Token { kind, start: start as u32 });
        if kind == Kind::TemplateClose && lexer.slice().len() > 1 {
            // The rest of `>>` or `>=` starts the next token.
            lexer = Kind::lexer(text);
            lexer.bump(start + 1);
        }
        if header.as_mut().is_some_and(|header| header.ends_with(kind, &text.as_bytes()[..start]))
            && let Some(length) = fold::inside_length(lexer.remainder())
        {
            tokens.push(Token { kind: Kind::Folded, start: lexer.span().end as u32 });
            lexer.bump(length);
        }
        start = lexer.span().end;
        // Most blanks are one space, which is quicker to take here.
        if let [b' ', b'!'..=b'~', ..] = text.as_bytes()[start..] {
            tokens.push(Token { kind: Kind::Whitespace, start: start as u32 });
            lexer.bump(1);
            start += 1;
        }
    }
    tokens.push(Token { kind: Kind::End, start: text.len() as u32 });
    tokens
}

/// Lexes what a regular expression cannot, or not compactly: nested comments, and all that is not ASCII.
#[inline(always)]
fn complete(kind: Kind, lexer: &mut Lexer<'_, Kind>) -> Kind {
    match kind {
        Kind::BlockComment => block_comment(lexer),
        Kind::OpenBrace if lexer.remainder().starts_with(['{', '%', '#', '$']) => tag(lexer).unwrap_or(kind),
        Kind::OpenBrace if lexer.remainder().starts_with(|next: char| next.is_ascii_alphabetic()) => {
            let (before, rest) = lexer.source().split_at(lexer.span().start);
            template::format_field(before, rest).map_or(kind, |length| {
                lexer.bump(length - 1);
                Kind::Gap
            })
        }
        Kind::Percent => {
            let (before, rest) = lexer.source().split_at(lexer.span().start);
            percent_placeholder(before, rest).map_or(kind, |length| {
                lexer.bump(length - 1);
                Kind::Gap
            })
        }
        Kind::Invalid if lexer.slice() == "$" => tag(lexer).unwrap_or(kind),
        // The line break of a `#define` that goes on is no blank, so the directive does not end at it.
        Kind::Invalid if lexer.slice() == "\\" => {
            let line_break = ["\r\n", "\n", "\r"].into_iter().find(|it| lexer.remainder().starts_with(it));
            lexer.bump(line_break.map_or(0, str::len));
            kind
        }
        Kind::HashImport if lexer.remainder().trim_start_matches([' ', '\t']).starts_with(['<', '.']) => {
            rest_of_include(lexer);
            Kind::Include
        }
        Kind::HostValue if template::is_instruction(lexer.source(), lexer.span()) => {
            rest_of_include(lexer);
            Kind::Instruction
        }
        Kind::Invalid if lexer.slice().starts_with(is_xid_start) => rest_of_name(lexer),
        Kind::Invalid if lexer.slice().starts_with(['\u{85}', '\u{200E}', '\u{200F}', '\u{2028}', '\u{2029}']) => {
            Kind::Whitespace
        }
        _ if (kind == Kind::Ident || kind == Kind::Underscore || kind.is_keyword())
            && lexer.remainder().starts_with(|next: char| !next.is_ascii() && is_xid_continue(next)) =>
        {
            rest_of_name(lexer)
        }
        _ => kind,
    }
}

#[cold]
fn tag(lexer: &mut Lexer<'_, Kind>) -> Option<Kind> {
    let (kind, length) = template::tag(&lexer.source()[lexer.span().start..])?;
    lexer.bump(length - 1);
    Some(kind)
}

/// Tells from its neighbours what a hole holds: a part of a name, an operand, an operator, or whole items.
#[cold]
fn place_hole(lexer: &mut Lexer<'_, Kind>, tokens: &mut Vec<Token>, start: &mut usize, templates: &Templates) -> Kind {
    use Kind::*;
    /// How many blanks and comments are passed in the search for the token before.
    const MAX_TRIVIA: usize = 256;
    let (text, length) = (&lexer.source()[*start..], lexer.slice().len());
    let name_length = template::rest_of_name(text, length);
    let front = tokens.pop_if(|last| matches!(last.kind, Ident | Number | Underscore));
    if front.is_some() || name_length > length {
        *start = front.map_or(*start, |front| front.start as usize);
        lexer.bump(name_length - length);
        return Ident;
    }
    let previous = tokens.iter().rev().take(MAX_TRIVIA).map(|token| token.kind).find(|kind| !kind.is_trivia());
    let before = lexer.source()[..*start].trim_end_matches([' ', '\t']);
    let after = lexer.remainder().trim_start_matches([' ', '\t']);
    let ends_line = after.is_empty() || after.starts_with(is_line_break) || after.starts_with("//");
    let is_alone = ends_line && (before.is_empty() || before.ends_with(is_line_break));
    match previous {
        Some(Ident | Number | TrueKw | FalseKw | HostValue | CloseParen | CloseBracket | TemplateClose) => {
            if is_alone && templates.brackets == 0 { Gap } else { Splice }
        }
        None | Some(Semicolon | OpenBrace | CloseBrace) => {
            let starts_item = !ends_line && after.starts_with(|next| "=.([:+-*/|&^%<>".contains(next));
            if starts_item { Ident } else { Gap }
        }
        Some(Comma) if (ends_line || after.starts_with([',', '}'])) && templates.is_outside_lists() => Gap,
        _ => Ident,
    }
}

fn rest_of_name(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|next| !is_xid_continue(next)).unwrap_or(rest.len()));
    Kind::Ident
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) -> Kind {
    let length = block_comment_length(lexer.remainder());
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    if length.is_some() { Kind::BlockComment } else { Kind::UnclosedComment }
}

/// How much of the text after a `/*` is comment, if that is closed.
pub(super) fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut length) = (1_usize, 0);
    while depth > 0 {
        match text.as_bytes()[length..] {
            [b'/', b'*', ..] => (depth, length) = (depth + 1, length + 2),
            [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
            [] => return None,
            _ => length += 1,
        }
    }
    Some(length)
}

/// Decides which `<` and `>` enclose a template list.
#[derive(Default)]
struct Templates {
    /// Each `<` after a name that may yet be closed: its index, and how many brackets were open.
    candidates: Vec<(usize, u32)>,
    brackets: u32,
    follows_name: bool,
}

impl Templates {
    #[inline(always)]
    fn classify(&mut self, kind: Kind, tokens: &mut [Token]) -> Kind {
        let follows_name = std::mem::replace(&mut self.follows_name, matches!(kind, Kind::Ident | Kind::VarKw));
        match kind {
            Kind::Less if follows_name => self.candidates.push((tokens.len(), self.brackets)),
            Kind::Greater | Kind::GreaterEqual | Kind::ShiftRight | Kind::ShiftRightEqual => {
                if let Some((open, _)) = self.candidates.pop_if(|&mut (_, brackets)| brackets == self.brackets) {
                    tokens[open].kind = Kind::TemplateOpen;
                    return Kind::TemplateClose;
                }
            }
            Kind::OpenParen | Kind::OpenBracket => self.brackets += 1,
            Kind::CloseParen | Kind::CloseBracket => {
                self.drop_innermost();
                self.brackets = self.brackets.saturating_sub(1);
            }
            Kind::AndAnd | Kind::OrOr => self.drop_innermost(),
            Kind::TrueKw | Kind::FalseKw => {}
            // No expression holds these. The keywords keep a broken declaration from reaching into the next.
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Colon | Kind::At => self.reset(),
            Kind::HashImport | Kind::HashDefine | Kind::HashModulePath => self.reset(),
            _ if kind.is_assignment() || kind.is_keyword() => self.reset(),
            _ => {}
        }
        kind
    }

    fn is_outside_lists(&self) -> bool {
        self.brackets == 0 && self.candidates.is_empty()
    }

    fn drop_innermost(&mut self) {
        while self.candidates.pop_if(|&mut (_, brackets)| brackets >= self.brackets).is_some() {}
    }

    fn reset(&mut self) {
        self.candidates.clear();
        self.brackets = 0;
    }
}

/// Each token's kind and range.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Kind, TextRange)> {
    let all = tokenize(text);
    (1..all.len())
        .map(move |next| (all[next - 1].kind, TextRange::new(all[next - 1].start.into(), all[next].start.into())))
}

pub(super) fn is_one_token(text: &str, kind: Kind) -> bool {
    matches!(tokenize(text)[..], [token, _] if token.kind == kind)
}
