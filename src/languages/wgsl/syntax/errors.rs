//! The syntax errors of one piece, read from its tree.

use rowan::{TextRange, TextSize};

use super::directive::Directive;
use super::kind::{Kind, is_line_break};
use super::parser::{MAX_HEIGHT, MAX_NESTING};
use super::rules::INVALID_CONDITION;
use super::{Element, FlatTree, node};
use crate::base::db::{Db, Diagnostic, Piece, Span};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};

/// A diagnostic that does not know its piece.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub rule: &'static Rule,
    pub range: TextRange,
    pub message: String,
    /// Text that mends it, and where.
    missing: Option<(TextSize, &'static str)>,
    /// The `{` whose `}` is missing. If that shows only at the end of the piece, `range` is empty.
    opener: Option<TextRange>,
}

impl SyntaxError {
    pub(crate) fn new(rule: &'static Rule, range: TextRange, message: impl Into<String>) -> Self {
        Self { rule, range, message: message.into(), missing: None, opener: None }
    }

    pub(crate) fn in_piece(&self, db: &dyn Db, piece: Piece) -> Diagnostic {
        let span = |range| Span::new(piece, range);
        let mut diagnostic = Diagnostic::new(self.rule, span(self.range), &self.message);
        if let Some(opener) = self.opener {
            diagnostic = diagnostic.related(span(opener), "this `{` seems to lack its `}`");
            if self.range.is_empty() {
                diagnostic.place = what_follows(db, piece);
            }
        }
        match self.missing {
            Some((at, text)) => diagnostic.fix(format!("Add `{text}`"), span(TextRange::empty(at)), text),
            None => diagnostic,
        }
    }
}

/// The next declaration up to its keyword, or else the rest of the file.
fn what_follows(db: &dyn Db, piece: Piece) -> Span {
    let root = piece.file(db).root(db);
    let item = piece.parent(db).filter(|&parent| parent != root).unwrap_or(piece);
    let Some(&next) = root.children(db).iter().skip_while(|&&it| it != item).nth(1) else {
        let last = node(db, root).children().last().map_or(TextRange::default(), Element::end);
        return Span::new(root, last.cover(node(db, root).end()));
    };
    let keyword = node(db, next).children().find(|child| child.kind != Kind::Attribute).unwrap_or(node(db, next));
    Span::new(next, TextRange::up_to(keyword.range.end()))
}

/// What one pass over every token of a piece finds.
#[derive(Default)]
pub(super) struct Scan<'a> {
    pub errors: Vec<SyntaxError>,
    pub directives: Vec<(TextRange, Directive)>,
    /// Part of the text is in no node that has a meaning.
    pub is_broken: bool,
    previous: Option<Element<'a>>,
    /// An empty error node, which is reported once the token after it is known.
    missing: Option<Kind>,
    has_new_line: bool,
    braces: Braces,
}

/// Guesses from the indentation which `{` has lost its `}`.
#[derive(Default)]
struct Braces {
    /// Each with the indentation of its line.
    open: Vec<(TextRange, usize)>,
    indentation: usize,
    starts_line: bool,
    /// The first that was closed by a `}` further left than its own line.
    suspect: Option<TextRange>,
}

impl Braces {
    fn follow(&mut self, token: Element<'_>) {
        let starts_line = std::mem::take(&mut self.starts_line);
        match token.kind {
            Kind::Whitespace => {
                if let Some((_, blanks)) = token.text().rsplit_once(is_line_break) {
                    (self.indentation, self.starts_line) = (blanks.len(), true);
                }
            }
            Kind::OpenBrace => self.open.push((token.range, self.indentation)),
            Kind::CloseBrace => {
                let opener = self.open.pop().filter(|&(_, indentation)| starts_line && self.indentation < indentation);
                self.suspect = self.suspect.or(opener.map(|(range, _)| range));
            }
            _ => {}
        }
    }

    fn unclosed(&mut self) -> Option<TextRange> {
        let innermost = self.open.pop().map(|(range, _)| range);
        self.suspect.take().or(innermost)
    }
}

impl<'a> Scan<'a> {
    pub(super) fn new(piece: &'a FlatTree) -> Self {
        let mut scan = Self::default();
        if !piece.is_plain() {
            scan.node(piece.root());
            scan.report_missing(None);
        }
        scan
    }

    fn node(&mut self, node: Element<'a>) {
        for child in node.all_children() {
            if child.is_token() {
                self.token(child);
                continue;
            }
            match child.kind {
                Kind::TooDeep => {
                    let message = format!(
                        "this goes past the limit of {MAX_NESTING} nested blocks or brackets, or of {MAX_HEIGHT} \
                         operators in a chain"
                    );
                    let range = self.previous.map_or(child.range, |previous| previous.range);
                    self.errors.push(SyntaxError::new(LIMIT_EXCEEDED, range, message));
                }
                kind if kind.is_error() => {
                    self.report_missing(None);
                    (self.missing, self.has_new_line) = (Some(kind), false);
                }
                _ => {}
            }
            self.is_broken |= child.kind >= Kind::Skipped;
            self.node(child);
        }
    }

    fn token(&mut self, token: Element<'a>) {
        self.is_broken |= token.kind.stands_for_text();
        if token.kind.is_conditional() {
            let directive = read_directive(token, &mut self.errors);
            self.directives.push((token.range, directive));
        } else if !token.kind.is_trivia() {
            self.report_missing(Some(token));
            self.previous = Some(token);
        } else if token.kind.is_comment() {
            self.errors.extend(null_in_comment(token));
        } else if self.missing.is_some() {
            self.has_new_line |= token.text().contains(is_line_break);
        }
        self.braces.follow(token);
    }

    fn report_missing(&mut self, next: Option<Element<'_>>) {
        let Some(missing) = self.missing.take() else { return };
        let (wanted, text) = wanted(missing);
        let opener = (missing == Kind::MissingCloseBrace).then(|| self.braces.unclosed()).flatten();
        // What ends a line is missed at that line's end.
        let ends_line = self.has_new_line && matches!(missing, Kind::MissingSemicolon | Kind::MissingComma);
        let error = match (self.previous, next) {
            (_, Some(next)) if next.kind == Kind::UnclosedComment => {
                SyntaxError::new(SYNTAX, TextRange::at(next.range.start(), 2.into()), "this comment has no `*/`")
            }
            (_, Some(next)) if next.kind == Kind::Invalid => {
                let message = format!("the character `{}` has no meaning in WGSL", next.text().escape_debug());
                SyntaxError::new(SYNTAX, next.range, message)
            }
            (Some(previous), None) if opener.is_some() => {
                SyntaxError::new(SYNTAX, previous.end(), "expected `}` before this point")
            }
            (previous, Some(next)) if !ends_line => {
                // Where a line breaks, either side of the break may be at fault.
                let start = previous.filter(|_| self.has_new_line).unwrap_or(next);
                let message = format!("expected {wanted}, found `{}`", next.text());
                SyntaxError::new(SYNTAX, start.range.cover(next.range), message)
            }
            (Some(previous), next) => {
                let message = format!("expected {wanted} after `{}`", previous.text());
                let end = next.filter(|next| next.kind == Kind::CloseBrace).unwrap_or(previous);
                let missing = text.map(|text| (previous.range.end(), text));
                SyntaxError { missing, ..SyntaxError::new(SYNTAX, previous.range.cover(end.range), message) }
            }
            (None, _) => return,
        };
        self.errors.push(SyntaxError { opener, ..error });
    }
}

pub(crate) fn read_directive(token: Element<'_>, errors: &mut Vec<SyntaxError>) -> Directive {
    Directive::read(token.kind, token.text()).unwrap_or_else(|guess| {
        let message = "expected `#ifdef FLAG`, `#ifndef FLAG` or a comparison such as `#if FLAG >= 2`";
        errors.push(SyntaxError::new(INVALID_CONDITION, token.range, message));
        guess
    })
}

pub(crate) fn null_in_comment(comment: Element<'_>) -> Option<SyntaxError> {
    let offset = comment.text().find('\0')? as u32;
    let range = TextRange::at(comment.range.start() + TextSize::new(offset), 1.into());
    Some(SyntaxError::new(SYNTAX, range, "WGSL cannot hold a null character, even in a comment"))
}

/// What an error node misses, and its text if it has one.
fn wanted(missing: Kind) -> (&'static str, Option<&'static str>) {
    match missing {
        Kind::MissingSemicolon => ("`;`", Some(";")),
        Kind::MissingComma => ("`,`", Some(",")),
        Kind::MissingColon => ("`:` and a type", None),
        Kind::MissingEqual => ("`=` and a value", None),
        Kind::MissingOpenParen => ("`(`", None),
        Kind::MissingCloseParen => ("`)`", None),
        Kind::MissingCloseBracket => ("`]`", None),
        Kind::MissingOpenBrace => ("`{`", None),
        Kind::MissingCloseBrace => ("`}`", None),
        Kind::MissingTemplateClose => ("`>`", None),
        Kind::MissingDeclaration => ("a declaration", None),
        Kind::MissingStatement => ("a statement", None),
        Kind::MissingExpression => ("an expression", None),
        Kind::MissingType => ("a type", None),
        Kind::MissingAssignment => ("an assignment or a call", None),
        Kind::MissingCase => ("`case` or `default`", None),
        _ => ("a name", None),
    }
}
