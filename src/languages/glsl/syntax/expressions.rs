//! Expressions.

use super::ast::{Expr, ExprKind, Operator, UnaryOp};
use super::{Parser, words};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::operators::{LOGICAL_OR, compound_assignment};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{BinaryOp, Loc, Spacing, binary_operator};
use crate::languages::glsl::types::names;

/// How deep an expression's tree may be. A chain of operators adds a level for each.
const MAX_EXPRESSION_DEPTH: u32 = crate::base::system::depth_limit(4096, 320);

/// C's levels are doubled, to make room for `^^` between `||` and `&&`.
const LOOSEST: u8 = 2 * LOGICAL_OR;

fn depth_of(kind: &ExprKind) -> u32 {
    let deepest = |all: &[Expr]| all.iter().map(|expr| expr.depth).max().unwrap_or(0);
    1 + match kind {
        ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) | ExprKind::Method(inner, _) => inner.depth,
        ExprKind::Binary(_, left, right) | ExprKind::Assign(_, left, right) | ExprKind::Index(left, right) => {
            left.depth.max(right.depth)
        }
        ExprKind::Conditional(parts) => deepest(&parts[..]),
        ExprKind::Call(_, parts) | ExprKind::List(parts) => deepest(parts),
        _ => 0,
    }
}

impl Parser<'_> {
    fn finish(&mut self, start: Loc, kind: ExprKind) -> Expr {
        let depth = depth_of(&kind);
        if depth > MAX_EXPRESSION_DEPTH {
            self.exceed("this expression nests", MAX_EXPRESSION_DEPTH);
        }
        Expr { kind, loc: self.since(start), depth }
    }

    pub(super) fn expression(&mut self) -> Expr {
        let mut left = self.assignment();
        while self.eat(Kind::Comma) {
            let (start, right) = (left.loc, self.assignment());
            left = self.finish(start, ExprKind::Binary(Operator::Binary(BinaryOp::Comma), left.into(), right.into()));
        }
        left
    }

    pub(super) fn initializer(&mut self) -> Expr {
        let start = self.here();
        if !self.eat(Kind::OpenBrace) {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.separated(Kind::CloseBrace, Self::initializer));
        self.finish(start, ExprKind::List(items.into()))
    }

    pub(super) fn assignment(&mut self) -> Expr {
        self.nested(|parser| {
            let target = parser.conditional();
            let operator = compound_assignment(parser.peek());
            if operator.is_none() && !parser.at(Kind::Equal) {
                return target;
            }
            parser.bump();
            let value = parser.assignment();
            parser.finish(target.loc, ExprKind::Assign(operator, target.into(), value.into()))
        })
    }

    pub(super) fn conditional(&mut self) -> Expr {
        let condition = self.binary(LOOSEST);
        if !self.eat(Kind::Question) {
            return condition;
        }
        let then = self.expression();
        self.expect(Kind::Colon);
        let otherwise = self.assignment();
        self.finish(condition.loc, ExprKind::Conditional(Box::new([condition, then, otherwise])))
    }

    fn operator(&self) -> Option<(Operator, u8)> {
        match self.peek() {
            Kind::Caret if self.nth(1).kind == Kind::Caret && self.nth(1).spacing == Spacing::Nothing => {
                Some((Operator::LogicalXor, LOOSEST + 1))
            }
            Kind::Greater if self.is_in_angles => None,
            kind => binary_operator(kind).map(|(operator, level)| (Operator::Binary(operator), 2 * level)),
        }
    }

    fn binary(&mut self, loosest: u8) -> Expr {
        let mut left = self.unary();
        while let Some((operator, level)) = self.operator().filter(|&(_, level)| level >= loosest) {
            self.position += if operator == Operator::LogicalXor { 2 } else { 1 };
            let (start, right) = (left.loc, self.binary(level + 1));
            left = self.finish(start, ExprKind::Binary(operator, left.into(), right.into()));
        }
        left
    }

    fn unary(&mut self) -> Expr {
        let operator = match self.peek() {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            Kind::Increment => UnaryOp::Increment,
            Kind::Decrement => UnaryOp::Decrement,
            _ => return self.postfix(),
        };
        let start = self.bump().loc;
        let operand = self.nested(Self::unary);
        self.finish(start, ExprKind::Unary(operator, operand.into()))
    }

    fn postfix(&mut self) -> Expr {
        let start = self.here();
        let mut expr = self.primary();
        loop {
            let kind = if self.eat(Kind::OpenBracket) {
                let index = self.bracketed(Self::expression);
                self.expect(Kind::CloseBracket);
                ExprKind::Index(expr.into(), index.into())
            } else if self.eat(Kind::Dot) {
                let name = self.name();
                if self.eat(Kind::OpenParen) {
                    self.expect(Kind::CloseParen);
                    ExprKind::Method(expr.into(), name)
                } else {
                    ExprKind::Member(expr.into(), name)
                }
            } else if self.eat(Kind::Increment) {
                ExprKind::Unary(UnaryOp::Increment, expr.into())
            } else if self.eat(Kind::Decrement) {
                ExprKind::Unary(UnaryOp::Decrement, expr.into())
            } else {
                return expr;
            };
            expr = self.finish(start, kind);
        }
    }

    /// The position after the name here, with its type arguments and its brackets.
    pub(super) fn after_type(&self) -> Option<usize> {
        let mut position = self.position + 1;
        if self.tokens.kind(position) == Kind::Less && self.takes_arguments(self.word()) {
            position = self.tokens.after_angles(position)?;
        }
        while self.tokens.kind(position) == Kind::OpenBracket {
            position = self.tokens.partner(position)? + 1;
        }
        Some(position)
    }

    pub(super) fn takes_arguments(&self, word: &str) -> bool {
        names::generic(word).is_some_and(|gate| word != "vector" || self.dialect.surely_has(gate))
    }

    fn primary(&mut self) -> Expr {
        let token = self.nth(0).clone();
        let kind = match token.kind {
            Kind::Number => ExprKind::Number(self.bump().name()),
            Kind::String => {
                while self.eat(Kind::String) {}
                ExprKind::String
            }
            Kind::OpenParen => return self.parenthesized(),
            Kind::Word if token.text == "true" || token.text == "false" => ExprKind::Bool(self.bump().text == "true"),
            Kind::Word if words::is_always_keyword(&token.text) && names::built_in(&token.text).is_none() => {
                self.expected("an expression");
                ExprKind::Missing
            }
            Kind::Word if token.text == "spirv_type" => {
                self.type_specifier();
                ExprKind::Missing
            }
            Kind::Word if self.after_type().is_some_and(|next| self.tokens.kind(next) == Kind::OpenParen) => {
                let callee = self.type_specifier();
                self.expect(Kind::OpenParen);
                if self.nth(1).kind == Kind::CloseParen {
                    self.eat_word("void");
                }
                let arguments = self.bracketed(|parser| parser.list(Kind::CloseParen, Self::assignment));
                ExprKind::Call(callee.into(), arguments)
            }

            Kind::Word => ExprKind::Name(self.bump().name()),
            _ => {
                self.expected("an expression");
                ExprKind::Missing
            }
        };
        self.finish(token.loc, kind)
    }

    fn parenthesized(&mut self) -> Expr {
        let start = self.bump().loc;
        let is_cast = self.dialect.has("NV_explicit_typecast")
            && self.at(Kind::Word)
            && self.after_type().is_some_and(|next| {
                let is_before_operand =
                    matches!(self.tokens.kind(next + 1), Kind::Word | Kind::Number | Kind::OpenParen);
                self.tokens.kind(next) == Kind::CloseParen
                    && (is_before_operand || names::built_in(self.word()).is_some())
            });
        if is_cast {
            let ty = self.type_specifier();
            self.expect(Kind::CloseParen);
            let operand = self.nested(Self::unary);
            return self.finish(start, ExprKind::Call(ty.into(), vec![operand]));
        }
        let inner = self.bracketed(Self::expression);
        self.expect(Kind::CloseParen);
        Expr { loc: self.since(start), ..inner }
    }
}
