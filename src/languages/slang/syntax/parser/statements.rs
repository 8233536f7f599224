//! Statements.

use super::declarations::{Header, Scope};
use super::*;

impl Parser<'_> {
    pub(super) fn stmt(&mut self, kind: StmtKind, start: Loc) -> StmtId {
        let loc = self.since(start);
        self.out.ast.stmts.push(Stmt { kind, loc, attributes: List::default() });
        StmtId(self.out.ast.stmts.len() as u32 - 1)
    }

    pub(super) fn block(&mut self) -> StmtId {
        self.opening_braces(|parser| {
            let start = parser.here();
            parser.expect(Kind::OpenBrace);
            let statements = parser.statements(|_| false);
            parser.close_braces(start);
            parser.stmt(StmtKind::Block(statements), start)
        })
    }

    fn statements(&mut self, is_done: fn(&Self) -> bool) -> List<StmtId> {
        let mut statements = Vec::new();
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) && !is_done(self) {
            let start = self.position;
            if self.at_case() && self.switches == 0 {
                let message = format!("`{}` belongs inside a `switch`", self.word());
                self.cursor.report(SYNTAX, self.here(), message);
            }
            statements.push(self.statement());
            if let Some(loc) = self.recover(start) {
                statements.push(self.stmt(StmtKind::Error, loc));
            }
        }
        statements.into()
    }

    fn at_case(&self) -> bool {
        matches!(self.word(), "case" | "default")
    }

    fn statement(&mut self) -> StmtId {
        self.nested(|parser| {
            let header = parser.header();
            let start = header.start;
            if parser.at_declaration(&header) {
                let mut decls = Vec::new();
                parser.declaration_after(header, Scope::Body, &mut decls);
                return parser.stmt(StmtKind::Declare(decls.into()), start);
            }
            let statement = match parser.at_braces() {
                true => parser.block(),
                false => {
                    let kind = parser.statement_kind();
                    parser.stmt(kind, start)
                }
            };
            parser.out.ast.stmts[statement.0 as usize].attributes = header.modifiers.attributes.into();
            statement
        })
    }

    fn at_declaration(&self, header: &Header) -> bool {
        match self.word() {
            "return" | "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "break" | "continue"
            | "discard" | "defer" | "throw" | "__intrinsic_asm" => false,
            "struct" | "enum" | "typedef" | "typealias" => true,
            "functype" => !self.locals.contains(&self.nth(0).text),
            _ if self.at_prefix_keyword() => false,
            _ => header.modifiers.keywords.iter().any(|keyword| keyword.text != "no_diff") || self.at_type_and_name(),
        }
    }

    fn statement_kind(&mut self) -> StmtKind {
        let parse: fn(&mut Self) -> StmtKind = match self.word() {
            "if" => Self::if_statement,
            "for" => Self::for_loop,
            "while" => |parser| StmtKind::While { condition: parser.condition(), body: parser.statement() },
            "do" => Self::do_statement,
            "switch" => Self::switch,
            "case" => |parser| StmtKind::Case(parser.ending(Kind::Colon, Self::expression)),
            "default" => |parser| parser.ending(Kind::Colon, |_| StmtKind::Default),
            "break" => |parser| StmtKind::Break(parser.terminated(Self::label_of_break)),
            "continue" => |parser| parser.terminated(|_| StmtKind::Continue),
            "discard" => |parser| parser.terminated(|_| StmtKind::Discard),
            "return" => |parser| StmtKind::Return(parser.terminated(|parser| parser.optional(Kind::Semicolon))),
            "throw" => |parser| StmtKind::Throw(parser.terminated(Self::expression)),
            "defer" => |parser| StmtKind::Defer(parser.statement()),
            "__target_switch" | "__stage_switch" => |parser| parser.opening_braces(Self::target_switch),
            "__intrinsic_asm" => |parser| {
                parser.terminated(Self::expression);
                StmtKind::Opaque
            },
            "__requireCapability" => {
                |parser| StmtKind::Require(parser.terminated(|parser| parser.arguments(Kind::CloseParen)))
            }
            "__GPU_FOREACH" => |parser| {
                parser.terminated(|parser| parser.skip_group(Kind::OpenParen));
                StmtKind::Opaque
            },
            "else" => {
                self.expected("a statement");
                return StmtKind::Error;
            }
            "" if self.at(Kind::Semicolon) => |_| StmtKind::Empty,
            "" if self.at(Kind::Dollar) => Self::compile_time_for,
            word if !word.is_empty() && self.nth(1).kind == Kind::Colon => {
                let label = self.ending(Kind::Colon, |parser| parser.name());
                return StmtKind::Labeled { label, body: self.statement() };
            }
            _ => return StmtKind::Expr(self.terminated(Self::expression)),
        };
        self.bump();
        parse(self)
    }

    fn terminated<T>(&mut self, parse: fn(&mut Self) -> T) -> T {
        let result = parse(self);
        self.semicolon();
        result
    }

    fn ending<T>(&mut self, last: Kind, parse: fn(&mut Self) -> T) -> T {
        let result = parse(self);
        self.expect(last);
        result
    }

    fn optional(&mut self, follower: Kind) -> Option<ExprId> {
        (!self.at(follower) && !self.at(Kind::CloseBrace)).then(|| self.expression())
    }

    fn label_of_break(&mut self) -> Option<Name> {
        (self.at(Kind::Word) && !self.nth(0).starts_line()).then(|| self.name())
    }

    fn condition(&mut self) -> ExprId {
        self.expect(Kind::OpenParen);
        self.ending(Kind::CloseParen, Self::expression)
    }

    fn switch(&mut self) -> StmtKind {
        self.switches += 1;
        let kind = StmtKind::Switch { value: self.condition(), body: self.block() };
        self.switches -= 1;
        kind
    }

    fn if_statement(&mut self) -> StmtKind {
        if !(self.nth(1).is_word("let") && self.nth(2).kind == Kind::Word) {
            return StmtKind::If { condition: self.condition(), then: self.statement(), otherwise: self.otherwise() };
        }
        self.expect(Kind::OpenParen);
        let header = self.bare_header();
        self.bump();
        let name = self.ending(Kind::Equal, |parser| parser.name());
        let value = Some(self.argument());
        let variable = self.declare(header, &name, DeclKind::Variable(Variable { ty: None, value, is_let: true }));
        self.expect(Kind::CloseParen);
        StmtKind::IfLet { variable, then: self.statement(), otherwise: self.otherwise() }
    }

    /// A chain of `else if` may be longer than other nesting may be deep.
    fn otherwise(&mut self) -> Option<StmtId> {
        if !self.eat_word("else") {
            return None;
        }
        if self.else_ifs >= MAX_DEPTH {
            self.exceed("this chain of `else if` goes", MAX_DEPTH);
        }
        let start = self.here();
        if !self.eat_word("if") {
            return Some(self.statement());
        }
        self.else_ifs += 1;
        let kind = self.if_statement();
        self.else_ifs -= 1;
        Some(self.stmt(kind, start))
    }

    fn for_loop(&mut self) -> StmtKind {
        self.expect(Kind::OpenParen);
        let start = (!self.eat(Kind::Semicolon)).then(|| self.statement());
        if let Some(start) = start.map(|start| &self.out.ast[start])
            && !matches!(start.kind, StmtKind::Declare(_) | StmtKind::Expr(_))
        {
            self.cursor.report(SYNTAX, start.loc, "a `for` loop starts with a declaration or an expression");
        }
        let condition = self.ending(Kind::Semicolon, |parser| parser.optional(Kind::Semicolon));
        let step = self.ending(Kind::CloseParen, |parser| parser.optional(Kind::CloseParen));
        StmtKind::For { start, condition, step, body: self.statement() }
    }

    fn compile_time_for(&mut self) -> StmtKind {
        self.expect_word("for");
        self.expect(Kind::OpenParen);
        let (header, name) = (self.bare_header(), self.name());
        let variable =
            self.declare(header, &name, DeclKind::Variable(Variable { ty: None, value: None, is_let: true }));
        self.expect_word("in");
        self.expect_word("Range");
        self.expect(Kind::OpenParen);
        let range = self.separated(Kind::CloseParen, Self::argument);
        self.expect(Kind::CloseParen);
        StmtKind::CompileTimeFor { variable, range, body: self.statement() }
    }

    fn do_statement(&mut self) -> StmtKind {
        let start = self.previous();
        let body = self.statement();
        if self.eat_word("catch") {
            return self.catch(body, start);
        }
        self.expect_word("while");
        StmtKind::DoWhile { body, condition: self.terminated(Self::condition) }
    }

    /// Each further `catch` guards those before it too.
    fn catch(&mut self, body: StmtId, start: Loc) -> StmtKind {
        let parameter =
            self.eat(Kind::OpenParen).then(|| self.ending(Kind::CloseParen, |parser| parser.parameter(true)));
        let kind = StmtKind::Catch { body, parameter, handler: self.statement() };
        if !self.eat_word("catch") {
            return kind;
        }
        let guarded = self.stmt(kind, start);
        self.nested(|parser| parser.catch(guarded, start))
    }

    fn target_switch(&mut self) -> StmtKind {
        let opener = self.here();
        self.expect(Kind::OpenBrace);
        let mut blocks = Vec::new();
        while self.at_case() {
            while self.at_case() {
                if self.bump().is_word("case") {
                    self.name();
                }
                self.expect(Kind::Colon);
            }
            let start = self.here();
            let statements = self.statements(Self::at_case);
            blocks.push(self.stmt(StmtKind::Block(statements), start));
        }
        if !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            self.expected("`case` or `default`");
        }
        self.close_braces(opener);
        StmtKind::TargetSwitch(blocks.into())
    }
}
