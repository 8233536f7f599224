//! Text to tokens, with the specification's template list discovery.

use logos::{Lexer, Logos};
use rowan::{TextRange, TextSize};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::fold::Header;
use super::kind::{Kind, is_line_break, rest_of_include};
use super::{quick, template};
use crate::base::text::{percent_placeholder, range_of};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    /// It is no trivia, and a line breaks between it and the last token that is none.
    pub starts_line: bool,
    pub range: TextRange,
}

impl Token {
    /// Holds a place in the row, and stands for no text.
    pub(super) fn spare(offset: TextSize) -> Self {
        Self { kind: Kind::Whitespace, starts_line: false, range: TextRange::empty(offset) }
    }
}

/// All of `text` but its blanks. The last token is an empty [`Kind::End`].
pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(room_for(text.len() / 4));
    tokenize_from(text, 0, &mut tokens);
    tokens
}

/// Adds the tokens from the offset `start` on.
pub(super) fn tokenize_from(text: &str, start: usize, tokens: &mut Vec<Token>) {
    scan(text, start, None, tokens);
}

/// With one token for the inside of each body, struct and list of parameters that can be folded.
pub(super) fn tokenize_folded(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(room_for(text.len() / 8));
    scan(text, 0, Some(Header::default()), &mut tokens);
    tokens
}

/// How much room to make for so many items. Buffers of a few sizes are used again; each new size takes fresh pages.
pub(super) fn room_for(items: usize) -> usize {
    const USUAL: usize = 512;
    items.max(USUAL).next_power_of_two()
}

#[inline(always)]
fn scan(text: &str, mut at: usize, mut header: Option<Header>, tokens: &mut Vec<Token>) {
    let (bytes, mut templates, mut starts_line) = (text.as_bytes(), Templates::default(), false);
    while let Some(byte) = bytes.get(at) {
        if matches!(byte, b' ' | b'\t'..=b'\r') {
            starts_line |= matches!(byte, b'\n'..=b'\r');
            at += 1;
            continue;
        }
        // Not a `Token` yet: that would be written to the stack field by field, and stall when it is read whole.
        let (mut kind, is_first, start, mut end) = match quick::first_token(&bytes[at..]) {
            Some((kind, length)) => (kind, starts_line, at, at + length),
            None => {
                let token = lex(text, at, starts_line, tokens, &templates);
                (token.kind, token.starts_line, token.range.start().into(), token.range.end().into())
            }
        };
        if kind.is_trivia() {
            starts_line |= text[start..end].contains(is_line_break);
            let range = range_of(start..end);
            tokens.extend((kind != Kind::Whitespace).then_some(Token { kind, starts_line: false, range }));
        } else {
            kind = templates.classify(kind, tokens);
            if kind == Kind::TemplateClose {
                // The rest of `>>` or `>=` starts the next token.
                end = start + 1;
            }
            tokens.push(Token { kind, starts_line: is_first, range: range_of(start..end) });
            starts_line = false;
        }
        at = end;
        if kind == Kind::MinusMinus {
            // The parser may make two operators of it.
            tokens.push(Token::spare(TextSize::new(end as u32)));
        }
        if let Some(header) = &mut header
            && let Some((kind, length)) = header.fold_after(kind, start..end, text)
        {
            tokens.push(Token { kind, starts_line: false, range: range_of(at..at + length) });
            (at, starts_line) = (at + length, kind == Kind::Folded);
        }
    }
    tokens.push(Token { kind: Kind::End, starts_line, range: TextRange::empty(TextSize::of(text)) });
}

/// The token at the offset `at`. If that is a hole within a name, it takes the name's start back from `earlier`.
#[inline(never)]
fn lex(text: &str, at: usize, starts_line: bool, earlier: &mut Vec<Token>, templates: &Templates) -> Token {
    let mut lexer = Kind::lexer(text);
    lexer.bump(at);
    let mut kind = complete(lexer.next().and_then(Result::ok).unwrap_or(Kind::Invalid), &mut lexer);
    let mut front = None;
    if kind == Kind::Gap {
        front = earlier.pop_if(|last| usize::from(last.range.end()) == at && may_precede_hole(last.kind));
        kind = place_hole(&mut lexer, earlier, front.is_some(), templates);
    }
    let range = range_of(at..lexer.span().end);
    front.map_or(Token { kind, starts_line, range }, |front| Token { kind, range: front.range.cover(range), ..front })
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

/// Whether a token of this kind and a hole straight after it are one name.
fn may_precede_hole(kind: Kind) -> bool {
    matches!(kind, Kind::Ident | Kind::Number | Kind::Underscore)
}

/// Tells from its neighbours what a hole holds: a part of a name, an operand, an operator, or whole items.
#[cold]
fn place_hole(lexer: &mut Lexer<'_, Kind>, tokens: &[Token], continues_name: bool, templates: &Templates) -> Kind {
    use Kind::*;
    /// How many comments are passed in the search for the token before.
    const MAX_TRIVIA: usize = 256;
    let (start, length) = (lexer.span().start, lexer.slice().len());
    let name_length = template::rest_of_name(&lexer.source()[start..], length);
    if continues_name || name_length > length {
        lexer.bump(name_length - length);
        return Ident;
    }
    let previous = tokens.iter().rev().take(MAX_TRIVIA).map(|token| token.kind).find(|kind| !kind.is_trivia());
    let before = lexer.source()[..start].trim_end_matches([' ', '\t']);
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

/// Each token's kind and range. Blanks are left out.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Kind, TextRange)> {
    tokenize(text).into_iter().filter(|token| !token.range.is_empty()).map(|token| (token.kind, token.range))
}

pub(super) fn is_one_token(text: &str, kind: Kind) -> bool {
    matches!(tokenize(text)[..], [token, _] if token.kind == kind && token.range.len() == TextSize::of(text))
}
