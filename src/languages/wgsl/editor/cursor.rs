//! What has been typed before the cursor. It is read from tokens, since the tree of half-typed code says little.

use super::unit::Unit;
use crate::base::db::{Db, File};
use crate::base::syntax::visit_unfolded_tokens;
use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::syntax::{Element, Kind, WgslGrammar, is_line_break, node};

/// How many bytes of comments and blanks may lie between the cursor and the code that it continues.
const MAX_GAP: u32 = 4096;

pub(super) struct Cursor<'db> {
    pub unit: Unit<'db>,
    /// The unit's tokens before the cursor, without trivia. Never empty.
    pub tokens: Vec<Element<'db>>,
}

/// A bracket that is still open.
#[derive(Clone, Copy)]
pub(super) struct Opener {
    /// Among the cursor's tokens.
    pub index: usize,
    /// How many commas follow it directly inside.
    pub commas: usize,
}

impl<'db> Cursor<'db> {
    /// `None` between declarations.
    pub(super) fn at(db: &'db dyn Db, file: File, offset: TextSize) -> Option<Self> {
        let window = TextRange::new(offset.checked_sub(MAX_GAP.into()).unwrap_or_default(), offset);
        let mut last = None;
        visit_unfolded_tokens(&WgslGrammar, file.tree(db), window, &mut |kind, range| {
            if range.end() <= offset && !Kind::from_raw(kind).is_trivia() {
                last = Some(range);
            }
        });
        let span = file.span_of(db, last?);
        let (unit, whole) = (Unit::of(db, span.piece)?, node(db, span.piece));
        let earlier = whole.tokens_in(TextRange::up_to(span.range.end()));
        let tokens: Vec<_> = earlier.filter(|token| !token.kind.is_trivia()).collect();
        let is_closed = match (tokens.first()?.kind, tokens.last()?.kind) {
            (Kind::HashImport | Kind::HashDefine | Kind::HashModulePath, _) => {
                file.text(db)[TextRange::new(last?.end(), offset)].contains(is_line_break) && depth(&tokens) <= 0
            }
            (_, Kind::Semicolon) => !unit.is_body(),
            (_, Kind::CloseBrace) => whole.kind != Kind::Import && depth(&tokens) <= 0,
            (_, Kind::OpenBrace) => whole.kind == Kind::GroupStart,
            _ => false,
        };
        (!is_closed).then_some(Self { unit, tokens })
    }

    pub(super) fn last(&self) -> Element<'db> {
        self.tokens[self.tokens.len() - 1]
    }

    /// The token just before the one at `index`.
    pub(super) fn before(&self, index: usize) -> Option<Element<'db>> {
        self.tokens.get(index.checked_sub(1)?).copied()
    }

    /// Innermost first, as far back as the start of the statement. `starts_list` picks the names after which a `<`
    /// that is not closed yet opens a template list.
    pub(super) fn openers(&self, starts_list: impl Fn(&str) -> bool) -> Vec<Opener> {
        use Kind::*;
        let (mut openers, mut closed, mut commas) = (Vec::new(), 0_u32, 0);
        for (index, token) in self.tokens.iter().enumerate().rev() {
            let is_list = || closed == 0 && self.before(index).is_some_and(|name| starts_list(name.text()));
            match token.kind {
                Semicolon | OpenBrace | CloseBrace => break,
                CloseParen | CloseBracket | TemplateClose => closed += 1,
                OpenParen | OpenBracket | TemplateOpen if closed > 0 => closed -= 1,
                OpenParen | OpenBracket | TemplateOpen => {
                    openers.push(Opener { index, commas: std::mem::take(&mut commas) })
                }
                Less if is_list() => openers.push(Opener { index, commas: std::mem::take(&mut commas) }),
                Comma if closed == 0 => commas += 1,
                _ => {}
            }
        }
        openers
    }

    /// The segments of the path that ends at the cursor, through the braces of an import.
    pub(super) fn path(&self) -> Vec<Element<'db>> {
        let (mut path, mut lengths) = (Vec::new(), Vec::new());
        let is_import = node(self.unit.db, self.unit.piece).kind == Kind::Import;
        for (index, token) in self.tokens.iter().enumerate() {
            let is_qualifier = self.tokens.get(index + 1).is_some_and(|next| next.kind == Kind::ColonColon);
            match token.kind {
                Kind::Ident | Kind::Quoted if is_qualifier => path.push(*token),
                Kind::ColonColon => {}
                Kind::OpenBrace if is_import => lengths.push(path.len()),
                Kind::CloseBrace if is_import => _ = lengths.pop(),
                _ => path.truncate(lengths.last().copied().unwrap_or(0)),
            }
        }
        path
    }
}

/// How many braces are open after `tokens`.
fn depth(tokens: &[Element<'_>]) -> i64 {
    tokens
        .iter()
        .map(|token| i64::from(token.kind == Kind::OpenBrace) - i64::from(token.kind == Kind::CloseBrace))
        .sum()
}
