//! Expressions.

use super::Parser;
use super::ast::*;
use super::types::Expecting;
use super::words::{self, Modifiers};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::operators::{LOGICAL_OR, compound_assignment};
use crate::languages::c_family::rules::INVALID_LITERAL;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{BinaryOp, FloatType, Literal, Loc, Symbol, binary_operator, literal};
use crate::languages::hlsl::types::Scalar;

/// How many operators, subscripts and calls one expression may apply in turn.
const MAX_CHAIN: u32 = crate::base::system::depth_limit(4096, 320);

impl Parser<'_> {
    fn node(&self, start: Loc, kind: ExprKind) -> Expr {
        Expr { kind, loc: self.since(start) }
    }

    /// Counts one more link of a chain, whose tree is as deep as it is long.
    pub(super) fn link(&mut self) {
        self.chain += 1;
        if self.chain > MAX_CHAIN {
            self.exceed("this expression chains", MAX_CHAIN);
        }
    }

    pub(super) fn expression(&mut self) -> Expr {
        let (start, outer) = (self.here(), self.chain);
        let mut left = self.assignment();
        while self.eat(Kind::Comma) {
            self.link();
            let right = self.assignment();
            left = self.node(start, ExprKind::Binary(BinaryOp::Comma, Box::new([left, right])));
        }
        self.chain = outer;
        left
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> Expr {
        if !self.at_braces() {
            return self.assignment();
        }
        let start = self.here();
        let items = self.with_braces(|parser| {
            parser.expect(Kind::OpenBrace);
            parser.nested(|parser| parser.separated(Kind::CloseBrace, Self::initializer))
        });
        self.node(start, ExprKind::List(items.into()))
    }

    pub(super) fn assignment(&mut self) -> Expr {
        let start = self.here();
        let left = self.conditional();
        let operator = compound_assignment(self.peek());
        if operator.is_none() && !self.at(Kind::Equal) {
            return left;
        }
        self.bump();
        let right = self.nested(Self::assignment);
        self.node(start, ExprKind::Assign(operator, Box::new([left, right])))
    }

    pub(super) fn conditional(&mut self) -> Expr {
        let start = self.here();
        let condition = self.binary(LOGICAL_OR);
        if !self.eat(Kind::Question) {
            return condition;
        }
        let then = self.nested(|parser| parser.bracketed(Self::expression));
        self.expect(Kind::Colon);
        let otherwise = self.nested(Self::assignment);
        self.node(start, ExprKind::Conditional(Box::new([condition, then, otherwise])))
    }

    fn binary(&mut self, lowest: u8) -> Expr {
        let (start, outer) = (self.here(), self.chain);
        let mut left = self.unary();
        while let Some((operator, level)) = binary_operator(self.peek()).filter(|(_, level)| *level >= lowest) {
            if self.is_in_angles && matches!(operator, BinaryOp::Greater | BinaryOp::ShiftRight) {
                break;
            }
            self.bump();
            self.link();
            let right = self.binary(level + 1);
            left = self.node(start, ExprKind::Binary(operator, Box::new([left, right])));
        }
        self.chain = outer;
        left
    }

    fn unary(&mut self) -> Expr {
        let start = self.here();
        let operator = match self.peek() {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            Kind::Increment | Kind::Decrement => UnaryOp::Step,
            Kind::OpenParen if self.at_cast() => {
                self.bump();
                let ty = Box::new(self.nested(|parser| parser.bracketed(Self::abstract_type)));
                self.expect(Kind::CloseParen);
                let operand = Box::new(self.nested(Self::unary));
                return self.node(start, ExprKind::Cast { ty, operand });
            }
            Kind::Word if self.word() == "sizeof" => return self.size_of(),
            _ => return self.postfix(),
        };
        self.bump();
        let operand = self.nested(Self::unary);
        self.node(start, ExprKind::Unary(operator, Box::new(operand)))
    }

    fn size_of(&mut self) -> Expr {
        let start = self.bump().loc;
        let operand = if self.eat(Kind::OpenParen) {
            let argument = self.nested(|parser| parser.bracketed(Self::argument));
            self.expect(Kind::CloseParen);
            argument
        } else {
            Argument::Value(self.nested(Self::unary))
        };
        self.node(start, ExprKind::SizeOf(Box::new(operand)))
    }

    fn at_cast(&self) -> bool {
        let Some(closer) = self.tokens.partner(self.position) else { return false };
        if self.has_type_keyword(self.position + 1) {
            return self.tokens.kind(closer - 1) != Kind::CloseParen || self.nth(2).kind == Kind::OpenParen;
        }
        let Some((mut end, name)) = self.end_of_path(self.position + 1) else { return false };
        while let Some(bracket) = self.tokens.partner(end).filter(|_| self.tokens.kind(end) == Kind::OpenBracket) {
            end = bracket + 1;
        }
        end += usize::from(self.tokens.get(end).is_word("const"));
        end == closer
            && match self.tokens.kind(closer + 1) {
                Kind::Word | Kind::Number | Kind::Bang | Kind::Tilde => {
                    self.is_type_name(&name)
                        || !(self.values.contains(&name) || self.tokens.get(closer + 1).starts_line())
                }
                Kind::OpenParen => self.is_type_name(&name) || (self.lacks_headers && !self.values.contains(&name)),
                Kind::Plus | Kind::Minus | Kind::Increment | Kind::Decrement | Kind::Scope | Kind::Character => {
                    self.is_type_name(&name)
                }
                _ => false,
            }
    }

    fn postfix(&mut self) -> Expr {
        let (start, outer) = (self.here(), self.chain);
        let mut expr = self.primary();
        while matches!(self.peek(), Kind::Dot | Kind::OpenBracket | Kind::OpenParen | Kind::Increment | Kind::Decrement)
        {
            self.link();
            let (base, here) = (Box::new(expr), self.here());
            let kind = if self.at(Kind::OpenParen) {
                ExprKind::Call { callee: base, opener: here, arguments: self.call_arguments() }
            } else if self.eat(Kind::Dot) {
                ExprKind::Member { base, dot: here, member: Box::new(self.path(Expecting::Member)) }
            } else if self.eat(Kind::OpenBracket) {
                // Among a template's arguments, `T[]` is a type.
                let index = match self.is_in_angles && self.at(Kind::CloseBracket) {
                    true => self.node(here, ExprKind::Missing),
                    false => self.nested(|parser| parser.bracketed(Self::expression)),
                };
                self.expect(Kind::CloseBracket);
                ExprKind::Index { base, index: Box::new(index) }
            } else {
                self.bump();
                ExprKind::Unary(UnaryOp::PostStep, base)
            };
            expr = self.node(start, kind);
        }
        self.chain = outer;
        expr
    }

    pub(super) fn call_arguments(&mut self) -> Vec<Expr> {
        self.expect(Kind::OpenParen);
        let mut arguments = Vec::new();
        while !self.at(Kind::CloseParen) || !arguments.is_empty() {
            arguments.push(self.nested(|parser| parser.bracketed(Self::assignment)));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen);
        arguments
    }

    fn primary(&mut self) -> Expr {
        let start = self.here();
        let kind = match (self.peek(), self.word()) {
            (Kind::Number, _) => self.number(),
            (Kind::Character, _) => ExprKind::Integer(Scalar::Int, literal::character(&self.bump().text)),
            (Kind::String, _) => self.string(),
            (Kind::OpenParen, _) => {
                self.bump();
                let inner = self.nested(|parser| parser.bracketed(Self::expression));
                self.expect(Kind::CloseParen);
                inner.kind
            }
            (_, "true" | "false") => ExprKind::Integer(Scalar::Bool, self.bump().is_word("true").into()),
            (_, "this") => {
                self.bump();
                ExprKind::This
            }
            (_, "typename" | "unsigned" | "__decltype") => ExprKind::Type(Box::new(self.nested(Self::type_expr))),
            (Kind::Word | Kind::Scope, word)
                if word == "operator"
                    || !(words::is_keyword(word) || Modifiers::named(word).is_some_and(|it| !it.is_contextual())) =>
            {
                ExprKind::Path(Box::new(self.path(Expecting::Value)))
            }
            _ => {
                self.expected("an expression");
                ExprKind::Missing
            }
        };
        self.node(start, kind)
    }

    fn string(&mut self) -> ExprKind {
        let mut text = String::new();
        while self.at(Kind::String) {
            let token = self.bump();
            match literal::string(&token.text) {
                Some(part) => text += &part,
                None => self.report(INVALID_LITERAL, token.loc, "this string is never closed"),
            }
        }
        ExprKind::String(Symbol::new(&text))
    }

    /// Without a suffix, a number takes the type of what it meets, up to HLSL 2021.
    fn number(&mut self) -> ExprKind {
        let has_plain_literals = self.options.has_plain_literals();
        let token = self.bump();
        let ends_with = |letters: &[char]| token.text.ends_with(letters);
        match literal::number(&token.text) {
            Ok(Literal::Int { value, .. }) => {
                let suffix = token.text.trim_start_matches(|c: char| !"uUlL".contains(c)).to_ascii_lowercase();
                let is_wide = suffix.contains('l') || u32::try_from(value).is_err();
                let scalar = match (suffix.contains('u'), is_wide) {
                    _ if suffix.is_empty() && !has_plain_literals => Scalar::LiteralInt,
                    _ if suffix.is_empty() => plain_integer(value, token.text.starts_with('0')),
                    (true, true) => Scalar::Uint64,
                    (true, false) => Scalar::Uint,
                    (false, _) => Scalar::Int64,
                };
                ExprKind::Integer(scalar, value)
            }
            Ok(Literal::Float { bits, ty }) => {
                let scalar = match ty {
                    FloatType::Half => Scalar::Half,
                    FloatType::Double => Scalar::Double,
                    FloatType::Float if ends_with(&['f', 'F']) || has_plain_literals => Scalar::Float,
                    FloatType::Float => Scalar::LiteralFloat,
                };
                ExprKind::Float(scalar, bits)
            }
            Ok(_) => ExprKind::Missing,
            Err(message) => {
                self.report(INVALID_LITERAL, token.loc, message);
                ExprKind::Missing
            }
        }
    }
}

/// As in C: the first type that holds it. A decimal number is never unsigned, unless it must be.
fn plain_integer(value: u64, may_be_unsigned: bool) -> Scalar {
    match () {
        () if i32::try_from(value).is_ok() => Scalar::Int,
        () if u32::try_from(value).is_ok() && may_be_unsigned => Scalar::Uint,
        () if i64::try_from(value).is_ok() => Scalar::Int64,
        () => Scalar::Uint64,
    }
}
