//! Blocks and statements.

use super::Kind::{self, *};
use super::{DECLARATION_ATTRIBUTES, MAX_NESTING, Mark, Parser, Token, is_line_break};

/// How far back recovery looks for the start of a line.
const MAX_LINE_LENGTH: usize = 256;

/// What a pair of braces holds.
#[derive(Clone, Copy)]
enum Content {
    Statements,
    Cases,
}

impl Parser<'_> {
    /// Returns whether the body was closed.
    pub(super) fn body(&mut self) -> bool {
        let start = self.open();
        self.unclosed_braces = self.count_unclosed_braces();
        let is_closed = self.body_without_node();
        self.take_alternatives();
        self.close(start, Body);
        is_closed
    }

    pub(super) fn body_without_node(&mut self) -> bool {
        self.body_start = self.text_before().len();
        self.braces(Content::Statements)
    }

    /// How many braces are still open where the body that starts here plainly ends: at a `}` in the margin that a
    /// declaration follows.
    pub(super) fn count_unclosed_braces(&self) -> u32 {
        let mut depth = 0_u32;
        for (index, token) in self.tree.tokens.iter().enumerate().skip(self.position) {
            match token.kind {
                OpenBrace => depth += 1,
                CloseBrace if depth <= 1 => break,
                CloseBrace if self.text[..token.range.start().into()].ends_with(is_line_break) => {
                    let mut next =
                        (index + 1..self.tree.tokens.len()).filter(|&at| !self.tree.tokens[at].kind.is_trivia());
                    let is_declaration = next.next().is_some_and(|at| match self.tree.tokens[at].kind {
                        At => DECLARATION_ATTRIBUTES.contains(&self.text_of(at + 1)),
                        kind => matches!(kind, FnKw | StructKw | AliasKw | OverrideKw | End),
                    });
                    return if is_declaration { depth - 1 } else { 0 };
                }
                CloseBrace => depth -= 1,
                kind if starts_declaration(kind) || kind.is_conditional() => break,
                _ => {}
            }
        }
        0
    }

    /// Whether the `{` at `opener` has only just been typed: it is not closed, and nothing is indented under it.
    fn leaves_fresh_brace(&self, opener: usize) -> bool {
        let has_one_line = || !self.tree.tokens[..self.position].iter().skip(opener + 1).any(|token| token.starts_line);
        let may_close = || self.at(CloseBrace) && self.indentation(self.position) == self.indentation(opener);
        self.unclosed_braces > 0 && self.blocks > 1 && self.is_outdented_from(opener) && !may_close() && has_one_line()
    }

    /// `{`, items and `}`. Returns whether the `}` was there.
    fn braces(&mut self, content: Content) -> bool {
        if self.blocks == MAX_NESTING {
            self.bump();
            self.too_deep(|parser, depth| depth == 0 && parser.at(CloseBrace));
            return self.eat(CloseBrace);
        }
        self.blocks += 1;
        let opener = self.position;
        if self.eat(OpenBrace) {
            self.has_failed = false;
        }
        loop {
            if self.leaves_fresh_brace(opener) {
                (self.blocks, self.unclosed_braces) = (self.blocks - 1, self.unclosed_braces - 1);
                self.fail(MissingCloseBrace);
                return false;
            }
            if matches!(self.current, CloseBrace | End) || self.at_declaration_keyword() {
                break;
            }
            let is_foreign = match content {
                Content::Statements => matches!(self.current, ElseKw | CaseKw | DefaultKw),
                Content::Cases => !matches!(self.current, CaseKw | DefaultKw | At),
            };
            if is_foreign && self.is_outdented_from(opener) {
                break;
            }
            self.has_failed = false;
            match content {
                Content::Statements => self.statement(),
                Content::Cases => self.case(),
            }
        }
        self.blocks -= 1;
        if self.blocks == 0 {
            self.branches.end_body();
        }
        let is_closed = self.expect(CloseBrace, MissingCloseBrace);
        self.has_failed = !is_closed;
        is_closed
    }

    /// That of the line that holds the token, unless it is the body's first or a very long one.
    fn indentation(&self, token: usize) -> Option<usize> {
        let start = usize::from(self.tree.tokens[token].range.start());
        let before = &self.text.as_bytes()[start.saturating_sub(MAX_LINE_LENGTH).max(self.body_start)..start];
        let line = &before[before.iter().rposition(|byte| b"\r\n".contains(byte))? + 1..];
        Some(line.iter().take_while(|byte| byte.is_ascii_whitespace()).count())
    }

    /// Whether the current token starts a line that is no deeper than that of `opener`, as if its block had ended.
    fn is_outdented_from(&self, opener: usize) -> bool {
        let indentations = || self.indentation(self.position).zip(self.indentation(opener));
        // The blank of `} else` is left where the brace is lost.
        self.at_line_start() && indentations().is_some_and(|(own, outer)| own <= outer + 1)
    }

    /// Whether the statement's line ends before the current token, and nothing is indented under it.
    fn is_past_statement(&self) -> bool {
        let indentations = || self.indentation(self.position).zip(self.indentation(self.statement_start));
        self.blocks > 0 && self.at_line_start() && indentations().is_some_and(|(own, first)| own <= first)
    }

    /// Reports a missing `{`, and looks for one before the next statement.
    pub(super) fn skip_to_block(&mut self) {
        if self.at(OpenBrace) {
            return;
        }
        let is_fresh = !self.has_failed;
        self.fail(MissingOpenBrace);
        if self.is_past_statement() {
            return;
        }
        let ends_search = |token: &&Token| {
            matches!(token.kind, OpenBrace | CloseBrace | Semicolon)
                || starts_statement(token.kind)
                || token.starts_line && starts_declaration(token.kind)
        };
        let later = self.tree.tokens[self.position..].iter().filter(|token| !token.kind.is_trivia());
        let found = later.take(64).find(ends_search).map(|token| token.kind);
        if found == Some(OpenBrace) || !is_fresh && found == Some(Semicolon) && !self.at_line_start() {
            self.skip(Skipped, |parser, _| matches!(parser.current, OpenBrace | Semicolon));
        }
    }

    /// Whether statements and a `}` seem to follow a missing `{`, rather than C's single statement or nothing.
    pub(super) fn at_forgotten_brace(&self) -> bool {
        if self.at(End) || self.at_declaration_keyword() || self.is_past_statement() {
            return false;
        }
        self.at_line_start() || self.rest_of_line().take(128).any(|kind| kind == CloseBrace)
    }

    fn block(&mut self) {
        self.block_of(Content::Statements);
    }

    fn block_of(&mut self, content: Content) {
        if matches!(self.current, OpenBrace | At) && !self.at_declaration_keyword() {
            let start = self.open();
            self.attributes();
            self.skip_to_block();
            if self.at(OpenBrace) {
                self.braces(content);
            }
            return self.close(start, Block);
        }
        self.skip_to_block();
        if self.at(OpenBrace) || self.at_forgotten_brace() {
            let start = self.open();
            self.braces(content);
            self.close(start, Block);
        }
    }

    fn statement(&mut self) {
        if self.eat(Semicolon) {
            return;
        }
        let start = self.open();
        if self.at(HashDefine) {
            self.rest_of_directive();
            return self.close(start, Skipped);
        }
        let before = self.position;
        let outer = std::mem::replace(&mut self.statement_start, before);
        self.attributes();
        let kind = match self.current {
            OpenBrace => {
                self.braces(Content::Statements);
                Block
            }
            IfKw => self.if_statement(),
            SwitchKw => self.headed(Switch, Self::value, Content::Cases),
            WhileKw => self.headed(While, Self::value, Content::Statements),
            ForKw => self.headed(For, Self::for_header, Content::Statements),
            LoopKw => self.headed(Loop, |_| {}, Content::Statements),
            ContinuingKw => self.headed(Continuing, |_| {}, Content::Statements),
            _ => {
                let kind = self.simple_statement();
                if self.position == before {
                    self.leaf(Skipped);
                }
                self.terminator();
                kind
            }
        };
        self.statement_start = outer;
        self.close(start, kind);
    }

    /// The `;`. After an error it skips the rest of the statement.
    pub(super) fn terminator(&mut self) {
        if self.eat(Semicolon) {
            return;
        }
        let is_fresh = !self.has_failed;
        self.fail(MissingSemicolon);
        if is_fresh && self.at_line_start() && matches!(self.current, Ident | Underscore | At | OpenBrace) {
            return;
        }
        self.skip(Skipped, |parser, _| {
            let starts_line = parser.at(Ident) && parser.next().is_assignment() || parser.at_word("import");
            matches!(parser.current, Semicolon | OpenBrace | CloseBrace)
                || starts_statement(parser.current)
                || starts_line && parser.at_line_start()
                || parser.at(Ident) && parser.is_past_statement()
        });
        self.eat(Semicolon);
    }

    /// A keyword, a header and a block.
    fn headed(&mut self, kind: Kind, header: fn(&mut Self), content: Content) -> Kind {
        self.bump();
        header(self);
        self.block_of(content);
        kind
    }

    /// A chain of `else if` stays flat, so its length costs no depth.
    fn if_statement(&mut self) -> Kind {
        loop {
            self.headed(If, Self::value, Content::Statements);
            if !self.eat(ElseKw) {
                return If;
            }
            if !self.at(IfKw) {
                self.block();
                return If;
            }
        }
    }

    fn for_header(&mut self) {
        let steps: [fn(&mut Self); 6] = [
            |parser| _ = parser.expect(OpenParen, MissingOpenParen),
            |parser| parser.for_clause(Semicolon),
            |parser| _ = parser.expect(Semicolon, MissingSemicolon),
            |parser| _ = (!parser.at(Semicolon)).then(|| parser.value()),
            |parser| _ = parser.expect(Semicolon, MissingSemicolon),
            |parser| parser.for_clause(CloseParen),
        ];
        for step in steps {
            if self.has_failed && self.is_past_statement() || self.leaves_for_header() {
                return self.fail(MissingCloseParen);
            }
            step(self);
        }
        if !self.expect(CloseParen, MissingCloseParen) {
            self.skip(Skipped, |parser, _| {
                matches!(parser.current, OpenBrace | CloseBrace) || parser.is_past_statement()
            });
        }
    }

    /// Whether the current token starts the statement after a `for` whose header is unfinished.
    pub(super) fn leaves_for_header(&self) -> bool {
        self.tree.tokens[self.statement_start].kind == ForKw && self.is_past_statement() && !self.closes_for_header()
    }

    /// Whether the header that the parser is in has its `)` before any brace.
    fn closes_for_header(&self) -> bool {
        let mut depth = 0;
        // Enough for any real header, and it keeps recovery linear.
        for kind in self.kinds_from(self.statement_start).take(1024) {
            match kind {
                OpenParen => depth += 1,
                CloseParen if depth <= 1 => break,
                CloseParen => depth -= 1,
                OpenBrace | CloseBrace | FnKw | End => return false,
                _ => {}
            }
        }
        true
    }

    fn for_clause(&mut self, end: Kind) {
        let is_declaration = end == Semicolon && matches!(self.current, VarKw | LetKw | ConstKw);
        if is_declaration || self.at(Underscore) || self.at_assignable() {
            let start = self.open();
            let kind = self.simple_statement();
            self.close(start, kind);
        }
    }

    fn case(&mut self) {
        let start = self.open();
        let before = self.position;
        self.attributes();
        if self.eat(CaseKw) {
            loop {
                if !self.eat(DefaultKw) {
                    self.value();
                }
                if !self.eat(Comma) || matches!(self.current, Colon | OpenBrace | At) {
                    break;
                }
            }
        } else if !self.eat(DefaultKw) {
            return self.bad_case(start, before);
        }
        self.eat(Colon);
        self.block();
        self.close(start, Case);
    }

    fn bad_case(&mut self, start: Mark, before: usize) {
        self.fail(MissingCase);
        self.skip(Skipped, |parser, depth| depth == 0 && matches!(parser.current, CaseKw | DefaultKw | CloseBrace));
        if self.position == before {
            self.bump();
        }
        self.close(start, BadStatement);
    }

    fn at_assignable(&self) -> bool {
        matches!(self.current, Ident | OpenParen | Star | And)
    }

    /// A statement up to its `;`.
    fn simple_statement(&mut self) -> Kind {
        let keyword = self.current;
        if matches!(keyword, VarKw | LetKw | ConstKw) {
            self.variable();
            return Local;
        }
        if self.at_assignable() {
            return self.assignment_or_call();
        }
        if !matches!(keyword, ReturnKw | BreakKw | ContinueKw | DiscardKw | ConstAssertKw | Underscore) {
            self.fail(MissingStatement);
            return BadStatement;
        }
        self.bump();
        let (kind, has_value) = match keyword {
            ReturnKw => (Return, self.at_expression()),
            BreakKw if self.eat(IfKw) => (BreakIf, true),
            BreakKw => (Break, false),
            ContinueKw => (Continue, false),
            DiscardKw => (Discard, false),
            ConstAssertKw => (Assert, true),
            _ => (Phony, self.expect(Equal, MissingEqual)),
        };
        if has_value {
            self.value();
        }
        kind
    }

    fn assignment_or_call(&mut self) -> Kind {
        self.unary();
        let is_call = self.tree.last_closed() == Some(Call);
        if self.current.is_assignment() {
            self.bump();
            self.value();
            Assign
        } else if self.eat(PlusPlus) || self.eat(MinusMinus) {
            Step
        } else if is_call {
            CallStatement
        } else {
            self.fail(MissingAssignment);
            BadStatement
        }
    }
}

fn starts_statement(kind: Kind) -> bool {
    matches!(kind, VarKw | LetKw | ConstKw | ConstAssertKw | ReturnKw | BreakKw | ContinueKw | DiscardKw)
        || matches!(kind, IfKw | SwitchKw | WhileKw | ForKw | LoopKw | ContinuingKw | CaseKw)
}

/// No search goes past a line that starts so, since a reparse may end with that declaration.
fn starts_declaration(kind: Kind) -> bool {
    matches!(kind, FnKw | StructKw | AliasKw | OverrideKw | EnableKw | RequiresKw | HashImport | HashModulePath)
}
