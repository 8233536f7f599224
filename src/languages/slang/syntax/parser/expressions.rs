//! Expressions, by precedence climbing.

use super::*;
use crate::base::diagnostic::shared::UNDEFINED_NAME;
use crate::languages::c_family::literal;
use crate::languages::c_family::operators::{
    ASSIGNMENT, COMMA, CONDITIONAL, RELATIONAL, binary_operator, compound_assignment,
};

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
    Is,
    As,
}

fn prefix_operator(kind: Kind) -> Option<UnaryOp> {
    Some(match kind {
        Kind::Plus => UnaryOp::Plus,
        Kind::Minus => UnaryOp::Negate,
        Kind::Bang => UnaryOp::Not,
        Kind::Tilde => UnaryOp::BitNot,
        Kind::Star => UnaryOp::Dereference,
        Kind::Ampersand => UnaryOp::AddressOf,
        Kind::Increment => UnaryOp::PreIncrement,
        Kind::Decrement => UnaryOp::PreDecrement,
        _ => return None,
    })
}

pub(super) fn is_overloadable(kind: Kind) -> bool {
    kind == Kind::Equal
        || binary_operator(kind).is_some()
        || compound_assignment(kind).is_some()
        || prefix_operator(kind).is_some()
}

pub(super) fn starts_operand(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Word | Kind::Number | Kind::Character | Kind::String | Kind::Bang | Kind::Tilde | Kind::Invalid
    )
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> ExprId {
        self.operators(COMMA)
    }

    /// An expression that ends at a comma.
    pub(super) fn argument(&mut self) -> ExprId {
        self.operators(ASSIGNMENT)
    }

    fn infix(&self) -> Option<(Infix, u8)> {
        match self.peek() {
            Kind::Greater | Kind::GreaterEqual | Kind::ShiftRight if self.is_in_angles => None,
            Kind::Equal => Some((Infix::Assign(None), ASSIGNMENT)),
            Kind::Question => Some((Infix::Conditional, CONDITIONAL)),
            Kind::Word if self.word() == "is" => Some((Infix::Is, RELATIONAL)),
            Kind::Word if self.word() == "as" => Some((Infix::As, RELATIONAL)),
            kind => match binary_operator(kind) {
                Some((op, level)) => Some((Infix::Binary(op), level)),
                None => compound_assignment(kind).map(|op| (Infix::Assign(Some(op)), ASSIGNMENT)),
            },
        }
    }

    fn operators(&mut self, loosest: u8) -> ExprId {
        let start = self.here();
        let mut left = self.prefix();
        while let Some((infix, level)) = self.infix().filter(|&(_, level)| level >= loosest) {
            let op_loc = self.bump().loc;
            let kind = match infix {
                Infix::Binary(op) => ExprKind::Binary { op, op_loc, left, right: self.operators(level + 1) },
                Infix::Assign(op) => ExprKind::Assign { op, op_loc, target: left, value: self.nested(Self::argument) },
                Infix::Is => ExprKind::Is { value: left, ty: self.ty() },
                Infix::As => ExprKind::As { value: left, ty: self.ty() },
                Infix::Conditional => {
                    let then = self.nested(Self::argument);
                    self.expect(Kind::Colon);
                    let otherwise = self.nested(|parser| parser.operators(CONDITIONAL));
                    ExprKind::Conditional { condition: left, then, otherwise }
                }
            };
            left = self.expr(kind, start);
        }
        left
    }

    pub(super) fn prefix(&mut self) -> ExprId {
        self.nested(|parser| {
            let start = parser.here();
            if let Some(op) = prefix_operator(parser.peek()) {
                parser.bump();
                let operand = parser.prefix();
                return parser.expr(ExprKind::Unary { op, operand }, start);
            }
            if !parser.at_prefix_keyword() {
                return parser.postfix();
            }
            let keyword = parser.bump().text;
            let operand = if keyword == "expand" { parser.argument() } else { parser.prefix() };
            parser.expr(ExprKind::Keyword { keyword, operands: [operand].into() }, start)
        })
    }

    pub(super) fn at_prefix_keyword(&self) -> bool {
        match self.word() {
            "try" | "no_diff" => true,
            "new" => self.nth(1).kind == Kind::Word,
            "expand" | "each" => {
                let next = self.nth(1).kind;
                (starts_operand(next) || next == Kind::OpenParen)
                    && !self.locals.contains(&self.nth(0).text)
                    && !self.meaning(&self.nth(0).text).is_generic
            }
            _ => false,
        }
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.here();
        let mut base = self.primary();
        loop {
            let kind = match self.peek() {
                Kind::Increment | Kind::Decrement => {
                    let is_up = self.bump().kind == Kind::Increment;
                    let op = if is_up { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    ExprKind::Unary { op, operand: base }
                }
                Kind::OpenParen => ExprKind::Call { callee: base, arguments: self.arguments(Kind::CloseParen) },
                Kind::OpenBracket => ExprKind::Index { base, indices: self.arguments(Kind::CloseBracket) },
                Kind::Dot | Kind::Scope | Kind::Arrow => self.member(base),
                Kind::Less => match self.guess_generic_arguments(base) {
                    Some(arguments) => ExprKind::Generic { base, arguments },
                    None => return base,
                },
                Kind::Star if self.at_pointer_suffix() => {
                    self.bump();
                    ExprKind::Pointer(base)
                }
                _ => return base,
            };
            base = self.expr(kind, start);
        }
    }

    /// Whether the `*` here has nothing to multiply.
    fn at_pointer_suffix(&self) -> bool {
        let after = (1..8).map(|ahead| self.nth(ahead).kind).find(|&kind| kind != Kind::Star);
        matches!(
            after,
            Some(Kind::Comma | Kind::CloseParen | Kind::Greater | Kind::ShiftRight | Kind::OpenBracket | Kind::Dot)
        )
    }

    pub(super) fn member(&mut self, base: ExprId) -> ExprKind {
        let access = match self.bump().kind {
            Kind::Scope => Access::Scope,
            Kind::Arrow => Access::Arrow,
            _ => Access::Dot,
        };
        ExprKind::Member { base, name: self.declared_name(), access }
    }

    /// From the opening bracket on.
    pub(super) fn arguments(&mut self, closer: Kind) -> List<ExprId> {
        self.bump();
        self.separated(closer, Self::argument)
    }

    fn primary(&mut self) -> ExprId {
        let start = self.here();
        let kind = match self.peek() {
            Kind::Word => return self.word_expression(),
            Kind::OpenParen => self.parenthesized(),
            Kind::OpenBrace | Kind::Body => {
                ExprKind::InitializerList(self.opening_braces(|parser| parser.arguments(Kind::CloseBrace)))
            }
            Kind::Number => self.number(),
            Kind::String => self.strings(),
            Kind::Character => {
                ExprKind::Literal(Literal::Int { value: literal::character(&self.bump().text), ty: IntType::UInt })
            }
            Kind::Scope => {
                self.bump();
                ExprKind::GlobalName(self.name().text)
            }
            _ => return self.missing("an expression"),
        };
        self.expr(kind, start)
    }

    fn number(&mut self) -> ExprKind {
        let token = self.bump();
        literal::number(&token.text).map(ExprKind::Literal).unwrap_or_else(|message| {
            self.cursor.report(c_family::rules::INVALID_LITERAL, token.loc, message);
            ExprKind::Error
        })
    }

    fn strings(&mut self) -> ExprKind {
        let mut joined = String::new();
        while self.at(Kind::String) {
            let Some(part) = literal::string(&self.nth(0).text) else {
                self.cursor.report(c_family::rules::INVALID_LITERAL, self.here(), "this string has no closing quote");
                self.is_failed = true;
                return ExprKind::Error;
            };
            joined += &part;
            self.bump();
        }
        ExprKind::Literal(Literal::String(Symbol::new(&joined)))
    }

    fn word_expression(&mut self) -> ExprId {
        let token = self.nth(0).clone();
        let next = self.nth(1).kind;
        let kind = match token.text.as_str() {
            "true" => ExprKind::Literal(Literal::Bool(true)),
            "false" => ExprKind::Literal(Literal::Bool(false)),
            "this" => ExprKind::This,
            "nullptr" => ExprKind::Literal(Literal::NullPtr),
            "none" if !self.locals.contains(&token.text) => ExprKind::Literal(Literal::None),
            "__return_val" => ExprKind::Opaque(token.text.clone()),
            "operator" => ExprKind::Name(self.operator_name().text),
            "spirv_asm" => {
                self.bump();
                let start = self.position;
                self.skip_group(Kind::OpenBrace);
                self.check_assembly_ids(start);
                return self.expr(ExprKind::Opaque(token.text), token.loc);
            }
            "functype" if next == Kind::OpenParen => return self.ty(),
            word if next == Kind::OpenParen && words::is_call_keyword(word) => return self.keyword_call(),
            _ => ExprKind::Name(token.text.clone()),
        };
        if token.text != "operator" {
            self.bump();
        }
        self.expr(kind, token.loc)
    }

    /// Of `spirv_asm`, only this is judged: an id that is named once, as a plain operand, is never defined.
    fn check_assembly_ids(&mut self, start: usize) {
        let tokens = self.cursor.tokens.slice(start, self.position);
        let mut mentions = FxHashMap::<Symbol, usize>::default();
        let is_id = |pair: &[Token]| pair[0].kind == Kind::Percent && pair[1].kind == Kind::Word;
        tokens
            .windows(2)
            .filter(|pair| is_id(pair))
            .for_each(|pair| *mentions.entry(pair[1].text.clone()).or_default() += 1);
        for instruction in tokens.split(|token| token.kind == Kind::Semicolon) {
            // Without a `=`, any operand may be the result.
            let operands = instruction.windows(2).skip_while(|pair| pair[0].kind != Kind::Equal);
            for id in operands.filter(|pair| is_id(pair) && mentions[&pair[1].text] == 1) {
                let message = format!("`%{}` is not defined in this `spirv_asm` block", id[1].text);
                self.cursor
                    .diagnostics
                    .push(Diagnostic::new(UNDEFINED_NAME, id[1].loc, message).compiler_code("E29114"));
            }
        }
    }

    pub(super) fn keyword_call(&mut self) -> ExprId {
        let keyword = self.bump();
        self.expect(Kind::OpenParen);
        let operands = self.separated(Kind::CloseParen, Self::type_or_value);
        self.expr(ExprKind::Keyword { keyword: keyword.text, operands }, keyword.loc)
    }

    fn parenthesized(&mut self) -> ExprKind {
        if self.tokens.partner(self.position).is_some_and(|closer| self.tokens.kind(closer + 1) == Kind::FatArrow) {
            return self.lambda();
        }
        let start = self.bump().loc;
        let has_tuples = self.language.dialect == Dialect::Slang && self.language.version >= 2026;
        if self.eat(Kind::CloseParen) {
            if has_tuples {
                return ExprKind::Tuple(List::default());
            }
            self.cursor.report(SYNTAX, self.since(start), "expected an expression between the parentheses");
            return ExprKind::Error;
        }
        let inner = self.bracketed(|parser| match parser.at_modifier() || has_tuples {
            true => parser.type_or_value(),
            false => parser.expression(),
        });
        if self.eat(Kind::Comma) {
            let rest = self.separated(Kind::CloseParen, Self::argument);
            return ExprKind::Tuple(std::iter::once(inner).chain(rest).collect());
        }
        self.expect(Kind::CloseParen);
        if self.is_cast(inner) { ExprKind::Cast { ty: inner, operand: self.prefix() } } else { ExprKind::Paren(inner) }
    }

    /// Whether `(inner)` is a cast of what follows it.
    fn is_cast(&self, inner: ExprId) -> bool {
        let next = self.peek();
        if starts_operand(next) {
            // Where a `;` or an operator is missing, what came before is no type.
            return !matches!(self.word(), "is" | "as") && self.may_be_type(inner);
        }
        let may_start_operand =
            prefix_operator(next).is_some() || matches!(next, Kind::OpenParen | Kind::OpenBrace | Kind::Scope);
        may_start_operand && self.is_type(inner)
    }

    fn may_be_type(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        !matches!(self.out.ast[expr].kind, Literal(_) | Call { .. } | Unary { .. } | Assign { .. } | Conditional { .. })
    }

    fn is_type(&self, expr: ExprId) -> bool {
        match self.out.ast[expr].kind {
            ExprKind::Name(ref name) | ExprKind::GlobalName(ref name) => self.meaning(name).is_type,
            ExprKind::Member { base, ref name, .. } => !self.is_local(base) && self.meaning(&name.text).is_type,
            ExprKind::Generic { base, .. } | ExprKind::Index { base, .. } => self.is_type(base),
            ExprKind::Pointer(_) | ExprKind::Modified { .. } => true,
            _ => false,
        }
    }

    pub(super) fn is_local(&self, expr: ExprId) -> bool {
        matches!(self.out.ast[expr].kind, ExprKind::Name(ref name) if self.locals.contains(name))
    }

    fn lambda(&mut self) -> ExprKind {
        let was_in_body = std::mem::replace(&mut self.is_in_body, true);
        let parameters = self.parameters(false);
        self.expect(Kind::FatArrow);
        let body = if self.at_braces() {
            self.bracketed(|parser| parser.block())
        } else {
            let start = self.here();
            let value = self.argument();
            self.stmt(StmtKind::Return(Some(value)), start)
        };
        self.is_in_body = was_in_body;
        ExprKind::Lambda { parameters, body }
    }
}
