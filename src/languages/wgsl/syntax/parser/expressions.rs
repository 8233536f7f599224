//! Expressions and types. Each function returns the height of what it parsed.
//!
//! Operators are parsed by C's precedence; the mixtures that WGSL forbids are found in the tree.

use rowan::{TextRange, TextSize};

use super::Kind::{self, *};
use super::{MAX_HEIGHT, MAX_NESTING, Mark, Parser};

fn precedence(operator: Kind) -> Option<u8> {
    Some(match operator {
        OrOr | Splice => 1,
        AndAnd => 2,
        Or | Xor | And => 3,
        EqualEqual | NotEqual | Less | LessEqual | Greater | GreaterEqual => 4,
        ShiftLeft | ShiftRight => 5,
        Plus | Minus | MinusMinus => 6,
        Star | Slash | Percent => 7,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        matches!(self.current, Ident | Number | TrueKw | FalseKw | HostValue | OpenParen)
            || matches!(self.current, Minus | MinusMinus | Bang | Tilde | Star | And)
            || self.at_quoted_path()
    }

    /// naga_oil's `"file.wgsl"::name`.
    fn at_quoted_path(&self) -> bool {
        self.at(Quoted) && self.next() == ColonColon
    }

    pub(super) fn value(&mut self) {
        self.binary(0);
    }

    pub(super) fn ty(&mut self) {
        match self.current {
            Ident if !matches!(self.next(), ColonColon | TemplateOpen | Less) => self.leaf(Path),
            _ if self.at(Ident) || self.at_quoted_path() => {
                let start = self.open();
                self.segments();
                // Nothing is compared where a type stands, so a `<` starts a list that was not closed.
                if matches!(self.current, TemplateOpen | Less) {
                    self.template();
                }
                self.close(start, Path);
            }
            HostValue => self.leaf(Host),
            _ => self.fail(MissingType),
        }
    }

    fn give_up(&mut self) {
        self.too_deep(|parser, _| matches!(parser.current, Semicolon | OpenBrace | CloseBrace));
    }

    /// Parses with `inner`, one bracket or prefix deeper.
    fn nested(&mut self, inner: fn(&mut Self) -> u32) -> u32 {
        if self.brackets == MAX_NESTING {
            self.give_up();
            return 0;
        }
        self.brackets += 1;
        let height = inner(self);
        self.brackets -= 1;
        height
    }

    /// Closes a node whose highest operand is `height` high.
    fn grow(&mut self, start: Mark, kind: Kind, height: u32) -> u32 {
        self.close(start, kind);
        if height >= MAX_HEIGHT {
            self.give_up();
        }
        height + 1
    }

    fn binary(&mut self, above: u8) -> u32 {
        if !self.at_expression() || self.at_next_assignment() {
            self.fail(MissingExpression);
            return 0;
        }
        let start = self.open();
        let mut height = self.unary();
        while let Some(precedence) = precedence(self.current).filter(|&precedence| precedence > above) {
            if self.at(Star) && self.at_next_assignment() {
                break;
            }
            let may_hold_operand = self.at(Splice);
            self.bump_operator();
            let right = if may_hold_operand && !self.at_expression() { 0 } else { self.binary(precedence) };
            height = self.grow(start, Binary, height.max(right));
        }
        height
    }

    /// Whether a line starts here that assigns, as `*p = 1` does. It cannot continue the expression before it.
    fn at_next_assignment(&self) -> bool {
        if !self.at_line_start() {
            return false;
        }
        let mut depth = 0;
        for kind in self.rest_of_line().take(48) {
            match kind {
                OpenParen | OpenBracket | TemplateOpen => depth += 1,
                CloseParen | CloseBracket | TemplateClose if depth > 0 => depth -= 1,
                CloseParen | CloseBracket | TemplateClose | Semicolon | OpenBrace | CloseBrace | Comma => break,
                _ if kind.is_keyword() => break,
                _ if kind.is_assignment() => return true,
                _ => {}
            }
        }
        false
    }

    /// In an expression `--` is two operators.
    fn bump_operator(&mut self) {
        if !self.at(MinusMinus) {
            return self.bump();
        }
        let both = self.tree.tokens[self.position].range;
        let middle = both.start() + TextSize::new(1);
        for (index, range) in [(0, TextRange::new(both.start(), middle)), (1, TextRange::new(middle, both.end()))] {
            let token = &mut self.tree.tokens[self.position + index];
            (token.kind, token.range) = (Minus, range);
        }
        self.current = Minus;
        self.bump();
    }

    pub(super) fn unary(&mut self) -> u32 {
        if !self.at_expression() {
            self.fail(MissingExpression);
            return 0;
        }
        let start = self.open();
        if matches!(self.current, Minus | MinusMinus | Bang | Tilde | Star | And) {
            self.bump_operator();
            let height = self.nested(Self::unary);
            return self.grow(start, Unary, height);
        }
        let mut height = self.primary(start);
        loop {
            if self.eat(Dot) {
                // A half-typed `light.` must not take the target of the next line's assignment.
                if self.at_next_assignment() || !self.eat(Ident) {
                    self.fail(MissingName);
                }
                height = self.grow(start, Member, height);
            } else if self.eat(OpenBracket) {
                let index = self.nested(|parser| parser.binary(0));
                self.expect(CloseBracket, MissingCloseBracket);
                height = self.grow(start, Index, height.max(index));
            } else {
                return height;
            }
        }
    }

    fn primary(&mut self, start: Mark) -> u32 {
        match self.current {
            Ident | Quoted => {
                let mut height = 0;
                if matches!(self.next(), ColonColon | TemplateOpen) {
                    self.segments();
                    height = if self.at(TemplateOpen) { self.template() } else { 0 };
                    self.close(start, Path);
                } else {
                    self.leaf(Path);
                }
                if !self.at(OpenParen) || self.at_next_assignment() {
                    return height + 1;
                }
                let arguments = self.arguments();
                self.grow(start, Call, arguments.max(height + 1))
            }
            OpenParen => {
                self.bump();
                let height = self.nested(|parser| parser.binary(0));
                self.expect(CloseParen, MissingCloseParen);
                self.grow(start, Parenthesized, height)
            }
            kind => {
                self.leaf(if kind == HostValue { Host } else { Literal });
                1
            }
        }
    }

    fn segments(&mut self) {
        self.bump();
        while self.eat(ColonColon) && self.expect(Ident, MissingName) {}
    }

    pub(super) fn template(&mut self) -> u32 {
        let start = self.open();
        self.bump();
        if self.at(TemplateClose) {
            self.fail(MissingType);
        }
        let height = self.list(TemplateClose, MissingTemplateClose);
        self.close(start, Template);
        height
    }

    pub(super) fn arguments(&mut self) -> u32 {
        let start = self.open();
        self.bump();
        let height = self.list(CloseParen, MissingCloseParen);
        self.close(start, Arguments);
        height
    }

    fn list(&mut self, closer: Kind, missing: Kind) -> u32 {
        let mut height = 0;
        while !self.at(closer) {
            let before = self.position;
            height = height.max(self.nested(|parser| parser.binary(0)));
            // Branches that exclude each other may each hold a last argument.
            let has_another = self.position > before && self.at_expression() && self.follows_conditional();
            if !(self.eat(Comma) || has_another) {
                break;
            }
            // An unclosed list must not take the name of the next member.
            if self.at(Ident) && self.next() == Colon {
                break;
            }
        }
        self.expect(closer, missing);
        height
    }
}
