//! The expressions of `#if` and `#elif`.

use super::macros::malformed;
use super::*;
use crate::languages::c_family::operators::LOGICAL_OR;
use crate::languages::c_family::rules;
use crate::languages::c_family::{BinaryOp, Literal};
use crate::languages::c_family::{binary_operator, literal};

/// How deep a condition's parentheses and operators may nest.
const MAX_CONDITION_DEPTH: u32 = 256;

type Value = Result<i64, Box<Diagnostic>>;

impl Preprocessor<'_> {
    /// The value of the expression that the tokens start with, and the tokens after it.
    pub(super) fn evaluate(
        &mut self,
        directive: &Token,
        tokens: &[Token],
    ) -> Result<(i64, Vec<Token>), Box<Diagnostic>> {
        let mut tokens = self.expand_all(tokens, Self::next_in_condition);
        let end = Token::marker(Kind::End, tokens.last().unwrap_or(directive).loc);
        let mut condition =
            Condition { tokens: &tokens, end, position: 0, depth: 0, profile: self.profile, undefined: Vec::new() };
        let value = match tokens.iter().any(|token| token.kind == Kind::Invalid) || self.is_stopped {
            true => return Ok((0, Vec::new())),
            false => condition.ternary(true)?,
        };
        for name in condition.undefined {
            self.out.notes.undefined.push(name.clone());
            // A missing header may have defined it.
            if let Some(severity) = self.profile.undefined_in_condition.filter(|_| !self.out.is_incomplete) {
                let message = format!("`{}` is not a macro, so it counts as 0", name.text);
                self.out
                    .diagnostics
                    .push(Diagnostic::new(rules::UNDEFINED_MACRO, name.loc, message).severity(severity));
            }
        }
        let position = condition.position;
        Ok((value, tokens.split_off(position)))
    }

    /// Answers `defined` and its kin, whose operands are not expanded.
    fn next_in_condition(&mut self) -> Option<Token> {
        let token = self.next_expanded()?;
        let is_clang = self.profile.has_clang_extensions;
        let is_question = match token.text.as_str() {
            "defined" | "__has_feature" => true,
            "__has_include" | "__has_attribute" | "__has_builtin" | "__has_extension" => is_clang,
            "true" if is_clang => return Some(Token::new(Kind::Number, "1", token.loc, token.spacing)),
            _ => false,
        };
        if !is_question {
            return Some(token);
        }
        let answer = match (token.text.as_str(), self.operand().as_deref()) {
            ("defined", Some([name @ Token { kind: Kind::Word, .. }])) => {
                self.note_test(name);
                self.macro_named(name).is_some()
            }
            ("__has_include", Some(path)) => {
                self.search_for(path).is_some_and(|(search, _)| search.find(self.db).is_ok())
            }
            (_, Some([name @ Token { kind: Kind::Word, .. }])) => name.text == "hlsl_vk_buffer_pointer",
            (question, _) => {
                self.out.diagnostics.push(*malformed(&token, "E15203", format!("expected `{question}(NAME)`")));
                return Some(Token { kind: Kind::Invalid, ..token });
            }
        };
        Some(Token::new(Kind::Number, if answer { "1" } else { "0" }, token.loc, token.spacing))
    }

    /// One token, or those in parentheses.
    fn operand(&mut self) -> Option<Vec<Token>> {
        let first = self.next()?;
        if first.kind != Kind::OpenParen {
            return Some(vec![first]);
        }
        let mut inner = Vec::new();
        loop {
            match self.next()? {
                Token { kind: Kind::CloseParen, .. } => return Some(inner),
                token => inner.push(token),
            }
        }
    }
}

/// Operands that `&&`, `||` or `?:` pass over are parsed, but are not *live*: their values raise nothing.
struct Condition<'a> {
    tokens: &'a [Token],
    end: Token,
    position: usize,
    depth: u32,
    profile: &'static Profile,
    undefined: Vec<Token>,
}

impl Condition<'_> {
    fn peek(&self) -> Token {
        self.tokens.get(self.position).unwrap_or(&self.end).clone()
    }

    fn wrap(&self, value: i64) -> i64 {
        self.profile.condition_width.wrap(value)
    }

    fn expected(&self, what: &str, code: &'static str) -> Box<Diagnostic> {
        let found = if self.peek().kind == Kind::End { "the end of the line".into() } else { self.peek().describe() };
        malformed(&self.peek(), code, format!("expected {what} in the condition, but found {found}"))
    }

    fn expect(&mut self, kind: Kind) -> Result<(), Box<Diagnostic>> {
        if self.peek().kind != kind {
            return Err(self.expected(&format!("`{}`", kind.spelling().unwrap_or_default()), "E15200"));
        }
        self.position += 1;
        Ok(())
    }

    fn nested(&mut self, parse: fn(&mut Self, bool) -> Value, is_live: bool) -> Value {
        if self.depth >= MAX_CONDITION_DEPTH {
            let message = format!("this condition nests past the limit of {MAX_CONDITION_DEPTH} levels");
            return Err(Box::new(Diagnostic::new(LIMIT_EXCEEDED, self.peek().loc, message)));
        }
        self.depth += 1;
        let value = parse(self, is_live);
        self.depth -= 1;
        value
    }

    fn ternary(&mut self, is_live: bool) -> Value {
        let condition = self.binary(LOGICAL_OR, is_live)?;
        if self.peek().kind != Kind::Question || !self.profile.has_conditional_operator {
            return Ok(condition);
        }
        self.position += 1;
        let then = self.nested(Self::ternary, is_live && condition != 0)?;
        self.expect(Kind::Colon)?;
        let otherwise = self.nested(Self::ternary, is_live && condition == 0)?;
        Ok(if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, loosest: u8, is_live: bool) -> Value {
        let mut left = self.unary(is_live)?;
        while let Some((op, level)) = binary_operator(self.peek().kind).filter(|&(_, level)| level >= loosest) {
            let token = self.peek();
            self.position += 1;
            let is_decided = (op == BinaryOp::And && left == 0) || (op == BinaryOp::Or && left != 0);
            let right = self.binary(level + 1, is_live && !is_decided)?;
            left = match self.profile.condition_width.fold(op, left, right) {
                Err(_) if is_live => return Err(malformed(&token, "E15202", "the condition divides by zero")),
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Value {
        let token = self.peek();
        self.position += 1;
        Ok(match token.kind {
            Kind::Plus => self.nested(Self::unary, is_live)?,
            Kind::Minus => self.nested(Self::unary, is_live)?.wrapping_neg(),
            Kind::Tilde => !self.nested(Self::unary, is_live)?,
            Kind::Bang => i64::from(self.nested(Self::unary, is_live)? == 0),
            Kind::OpenParen => {
                let inner = self.nested(Self::ternary, is_live)?;
                self.expect(Kind::CloseParen)?;
                inner
            }
            Kind::Character => literal::character(&token.text).cast_signed(),
            Kind::Number if let Ok(Literal::Int { value, .. }) = literal::number(&token.text) => {
                self.wrap(value.cast_signed())
            }
            Kind::Word => {
                self.undefined.extend(is_live.then_some(token));
                0
            }
            _ => {
                self.position -= 1;
                return Err(self.expected("an integer or a name", "E15201"));
            }
        })
    }
}
