//! Reads a piece's tokens, without trivia.

use rowan::{GreenNodeData, NodeOrToken};

use crate::base::db::{Db, Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::source::{Kind, is_closed_comment};
use crate::languages::c_family::{Spacing, Token};

/// The tokens of a piece and of the items in it. A directive lies between a `Directive` token, which stands for its
/// `#`, and an `End`. A body is one `Body` token, placed on its `{`: its text is not read, so edits in it go unseen.
pub(crate) fn read(db: &dyn Db, piece: Piece) -> Vec<Token> {
    /// Few texts have shorter tokens, on average and with their blanks.
    const BYTES_PER_TOKEN: usize = 3;
    let items = piece.children(db).iter().filter(|_| piece.parent(db).is_none());
    let length: usize = items.chain([&piece]).map(|it| usize::from(it.green(db).text_len())).sum();
    let tokens = Vec::with_capacity(length / BYTES_PER_TOKEN);
    let mut reader = Reader { db, tokens, spacing: Spacing::Margin, indent: 0 };
    reader.piece(piece);
    reader.tokens
}

/// The piece that a `Body` token stands for.
pub(crate) fn body_piece(token: &Token) -> Option<Piece> {
    token.loc.span.filter(|_| token.kind == Kind::Body).map(|span| span.piece)
}

/// The comment that ends a piece for want of its `*/`. A body has none, since its `}` comes last.
pub(super) fn unclosed_comment(db: &dyn Db, piece: Piece) -> Option<Span> {
    let green = piece.green(db);
    let mut last = green.children().next_back()?;
    let token = loop {
        match last {
            NodeOrToken::Node(node) => last = node.children().next_back()?,
            NodeOrToken::Token(token) => break token,
        }
    };
    match Kind::from(token.kind()) {
        Kind::Item => unclosed_comment(db, *piece.children(db).last()?),
        Kind::BlockComment if !is_closed_comment(token.text()) => {
            let end = green.text_len();
            Some(Span::new(piece, TextRange::new(end - token.text_len(), end)))
        }
        _ => None,
    }
}

struct Reader<'a> {
    db: &'a dyn Db,
    tokens: Vec<Token>,
    spacing: Spacing,
    indent: u8,
}

struct Cursor {
    piece: Piece,
    at: TextSize,
    holes: usize,
}

impl Reader<'_> {
    fn piece(&mut self, piece: Piece) {
        self.node(piece.green(self.db), &mut Cursor { piece, at: 0.into(), holes: 0 });
    }

    fn node(&mut self, node: &GreenNodeData, cursor: &mut Cursor) {
        let first = self.tokens.len();
        for child in node.children() {
            let token = match child {
                NodeOrToken::Token(token) => token,
                NodeOrToken::Node(child) => {
                    self.node(child, cursor);
                    continue;
                }
            };
            let (kind, range) = (Kind::from(token.kind()), TextRange::at(cursor.at, token.text_len()));
            cursor.at = range.end();
            match kind {
                Kind::Item | Kind::Body => self.hole(kind, cursor),
                Kind::Newline => {
                    let blanks = token.text().bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
                    self.indent = blanks.fold(0, |width, byte| width.saturating_add(if byte == b'\t' { 4 } else { 1 }));
                    self.spacing = self.spacing.after(kind, token.text());
                }
                _ if kind.is_trivia() => self.spacing = self.spacing.after(kind, token.text()),
                _ => self.push(kind, token.text(), Span::new(cursor.piece, range)),
            }
        }
        if Kind::from(node.kind()) == Kind::Directive {
            self.tokens[first].kind = Kind::Directive;
            self.tokens.push(Token::marker(Kind::End, self.tokens[self.tokens.len() - 1].loc));
        }
    }

    fn hole(&mut self, kind: Kind, cursor: &mut Cursor) {
        let inner = cursor.piece.children(self.db)[cursor.holes];
        cursor.holes += 1;
        match kind {
            Kind::Body => self.push(kind, "", Span::new(inner, TextRange::up_to(1.into()))),
            _ => self.piece(inner),
        }
    }

    fn push(&mut self, kind: Kind, text: &str, span: Span) {
        let spacing = std::mem::replace(&mut self.spacing, Spacing::Nothing);
        self.tokens.push(Token { indent: self.indent, ..Token::new(kind, text, span.into(), spacing) });
    }
}

/// The line of a span, from 1. It depends on all the text above, so only `__LINE__` and `#line` ask for it.
pub(super) fn line_of(db: &dyn Db, span: Span) -> u32 {
    let mut line = 1 + breaks_before(db, span.piece, |at, _| at >= span.range.start());
    let mut piece = span.piece;
    while let Some(parent) = piece.parent(db) {
        line += breaks_before(db, parent, |_, hole| hole == Some(piece));
        piece = parent;
    }
    line
}

#[salsa::tracked(returns(copy))]
fn line_breaks(db: &dyn Db, piece: Piece) -> u32 {
    breaks_before(db, piece, |_, _| false)
}

fn breaks_before(db: &dyn Db, piece: Piece, is_there: impl Fn(TextSize, Option<Piece>) -> bool) -> u32 {
    let (green, mut holes, mut breaks, mut is_done) = (piece.green(db), piece.children(db).iter(), 0, false);
    crate::base::syntax::visit_tokens(green, 0.into(), TextRange::up_to(green.text_len()), &mut |token, range| {
        let hole = matches!(token.kind().into(), Kind::Item | Kind::Body).then(|| holes.next().copied()).flatten();
        is_done = is_done || is_there(range.start(), hole);
        if !is_done {
            let text = token.text();
            let own = text.matches(['\r', '\n']).count() - text.matches("\r\n").count();
            breaks += hole.map_or(own as u32, |inner| line_breaks(db, inner));
        }
    });
    breaks
}
