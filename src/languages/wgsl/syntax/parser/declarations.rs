//! Module scope: directives, imports and declarations.

use super::Kind::{self, *};
use super::{Branches, MAX_NESTING, Mark, Parser, is_line_break};

impl Parser<'_> {
    pub(super) fn module(&mut self) {
        loop {
            self.tree.take_before(self.position);
            self.branches = Branches::default();
            self.has_failed = false;
            match self.current {
                End => return,
                Semicolon => self.bump(),
                _ => {
                    let start = self.open();
                    let kind = self.declaration(start);
                    self.take_alternatives();
                    self.close(start, kind);
                }
            }
        }
    }

    /// Whether what follows can only be a declaration, however many blocks are open.
    pub(super) fn at_declaration_keyword(&self) -> bool {
        match self.current {
            HashImport | HashModulePath => true,
            HashDefine => self.blocks == 0,
            FnKw | StructKw | AliasKw | OverrideKw | EnableKw | RequiresKw => self.next() == Ident,
            At => self.attributes_start_declaration(),
            _ => false,
        }
    }

    fn attributes_start_declaration(&self) -> bool {
        // Enough for any real list, and it keeps recovery linear.
        let mut kinds = self.kinds_from(self.position).take(256).peekable();
        while kinds.next_if_eq(&At).is_some() {
            kinds.next();
            let mut depth = u32::from(kinds.next_if_eq(&OpenParen).is_some());
            while depth > 0 {
                match kinds.next() {
                    Some(OpenParen) => depth += 1,
                    Some(CloseParen) => depth -= 1,
                    Some(Semicolon | OpenBrace | CloseBrace | At | FnKw | StructKw) | None => return false,
                    _ => {}
                }
            }
        }
        let is_resource = || self.text_of(self.position + 1) == "group" || self.text_of(self.position + 1) == "binding";
        match kinds.next() {
            Some(FnKw | StructKw | AliasKw | OverrideKw) => kinds.next() == Some(Ident),
            Some(VarKw) => is_resource() && (self.blocks == 0 || self.text_before().ends_with(is_line_break)),
            _ => false,
        }
    }

    fn declaration(&mut self, start: Mark) -> Kind {
        let has_attributes = self.attributes();
        match self.current {
            FnKw => self.function(),
            OverrideKw if self.next() == FnKw => self.function(),
            Ident if self.at_word("virtual") && self.next() == FnKw => self.function(),
            StructKw => self.structure(),
            HashImport => self.hash_import(),
            HashDefine => self.line(Define),
            HashModulePath => self.line(ModulePath),
            Ident if self.at_engine_global() => {
                self.skip(Skipped, |parser, _| matches!(parser.current, Semicolon | OpenBrace | CloseBrace));
                self.terminator();
                EngineGlobal
            }
            OpenBrace if has_attributes => {
                self.branches.is_line = true;
                self.bump();
                GroupStart
            }
            // More likely the rest of a function that closed too soon than a declaration.
            LetKw if self.text_before().ends_with([' ', '\t']) => self.junk(start),
            CloseBrace if !has_attributes => {
                self.bump();
                GroupEnd
            }
            _ => match self.declaration_before_semicolon() {
                Some(kind) => {
                    self.terminator();
                    kind
                }
                None => self.junk(start),
            },
        }
    }

    fn at_engine_global(&self) -> bool {
        ["uniform", "varying", "attribute"].iter().any(|word| self.at_word(word))
            && self.kinds_from(self.position).skip(1).take(2).eq([Ident, Colon])
    }

    fn declaration_before_semicolon(&mut self) -> Option<Kind> {
        let (kind, rest): (Kind, fn(&mut Self)) = match self.current {
            VarKw | ConstKw | OverrideKw | LetKw => {
                self.variable();
                return Some(Global);
            }
            AliasKw => (Alias, Self::alias),
            ConstAssertKw => (GlobalAssert, Self::value),
            EnableKw => (Enable, Self::extensions),
            RequiresKw => (Requires, Self::extensions),
            DiagnosticKw => (Diagnostic, Self::diagnostic_control),
            Ident if self.at_word("import") => (Import, |parser| parser.import_tree(0)),
            _ => return None,
        };
        self.bump();
        rest(self);
        Some(kind)
    }

    fn junk(&mut self, start: Mark) -> Kind {
        self.fail(MissingDeclaration);
        if self.tree.has_one_node_since(start) || !self.at_declaration_keyword() {
            self.bump();
        }
        // An indented `var` is more likely the rest of a function that closed too soon.
        self.skip(Skipped, |parser, _| {
            let is_unindented = || parser.text_before().ends_with(is_line_break);
            (matches!(parser.current, VarKw | ConstKw | ConstAssertKw) || parser.at_word("import")) && is_unindented()
        });
        Junk
    }

    pub(super) fn attributes(&mut self) -> bool {
        let is_there = self.at(At);
        while self.at(At) {
            let start = self.open();
            self.bump();
            let takes_arguments = !self.at(ElseKw);
            if matches!(self.current, Ident | ConstKw | DiagnosticKw | IfKw | ElseKw) {
                self.bump();
            } else {
                self.fail(MissingName);
            }
            if takes_arguments && self.at(OpenParen) {
                self.arguments();
            }
            self.close(start, Attribute);
        }
        is_there
    }

    /// From `var`, `let`, `const` or `override` to just before the `;`.
    pub(super) fn variable(&mut self) {
        let keyword = self.current;
        self.bump();
        if keyword == VarKw && matches!(self.current, TemplateOpen | Less) {
            self.template();
        }
        self.name();
        if self.eat(Colon) {
            self.ty();
        }
        if self.eat(Equal) {
            self.value();
        } else if matches!(keyword, LetKw | ConstKw) {
            self.fail(MissingEqual);
        }
    }

    fn alias(&mut self) {
        self.name();
        if self.expect(Equal, MissingEqual) {
            self.ty();
        }
    }

    fn extensions(&mut self) {
        loop {
            self.expect(Ident, MissingName);
            if !self.eat(Comma) || self.at(Semicolon) {
                return;
            }
        }
    }

    fn diagnostic_control(&mut self) {
        if self.at(OpenParen) {
            self.arguments();
        } else {
            self.fail(MissingOpenParen);
        }
    }

    fn structure(&mut self) -> Kind {
        self.bump();
        self.name();
        if !(self.expect(OpenBrace, MissingOpenBrace) || self.at(At) || self.next() == Colon) {
            self.skip(Skipped, |parser, _| {
                matches!(parser.current, OpenBrace | CloseBrace | VarKw | ConstKw) || parser.next() == Colon
            });
            self.eat(OpenBrace);
        }
        self.members();
        Struct
    }

    /// What follows a struct's `{`.
    pub(super) fn members(&mut self) {
        self.fields(CloseBrace);
        self.expect(CloseBrace, MissingCloseBrace);
    }

    fn at_field(&self) -> bool {
        self.at(Ident) || self.at(At) && !self.at_declaration_keyword() || self.at_keyword_as_field()
    }

    fn fields(&mut self, closer: Kind) {
        while !self.at(closer) {
            let before = self.position;
            if self.at_field() {
                let start = self.open();
                self.attributes();
                self.name();
                if self.expect(Colon, MissingColon) || self.at(Ident) && self.next() != Colon {
                    self.ty();
                }
                self.close(start, Field);
                if self.eat(Comma) || self.position > before && self.at_field() && self.follows_conditional() {
                    self.has_failed = false;
                    continue;
                }
                if self.at(closer) || self.at_end_of_fields() {
                    return;
                }
                self.fail(MissingComma);
            } else if self.at_end_of_fields() {
                return;
            } else {
                self.fail(MissingName);
            }
            self.skip(Skipped, |parser, depth| {
                let starts_field = parser.at(At) || parser.at(Ident) && parser.next() == Colon;
                starts_field || parser.at_end_of_fields() || depth == 0 && matches!(parser.current, Comma | CloseParen)
            });
            if !self.eat(Comma) && self.position == before {
                return;
            }
        }
    }

    fn at_end_of_fields(&self) -> bool {
        matches!(self.current, End | OpenBrace | CloseBrace | Arrow | VarKw | ConstKw | LetKw | ConstAssertKw)
            || self.at_declaration_keyword()
    }

    fn function(&mut self) -> Kind {
        let is_override = self.at(OverrideKw);
        if !self.at(FnKw) {
            self.bump();
        }
        self.bump();
        while is_override && self.at(Ident) && self.next() == ColonColon {
            self.bump();
            self.bump();
        }
        self.name();
        if self.at(OpenParen) || self.at_field() {
            let start = self.open();
            self.parameters();
            self.close(start, Parameters);
        } else {
            self.fail(MissingOpenParen);
        }
        if self.at(Arrow) {
            let start = self.open();
            self.bump();
            self.attributes();
            self.ty();
            self.close(start, ResultType);
        }
        if !self.at_declaration_keyword() {
            self.attributes();
        }
        self.skip_to_block();
        if self.at(OpenBrace) || self.at_forgotten_brace() {
            self.body();
        }
        Function
    }

    pub(super) fn parameters(&mut self) {
        self.expect(OpenParen, MissingOpenParen);
        self.fields(CloseParen);
        self.expect(CloseParen, MissingCloseParen);
    }

    /// `a::b`, `a::b as c` or `a::{...}`.
    fn import_tree(&mut self, depth: u32) {
        if depth == MAX_NESTING {
            return self.too_deep(|parser, _| parser.at(Semicolon));
        }
        if !matches!(self.current, Ident | Quoted | OpenBrace) {
            return self.fail(MissingName);
        }
        let start = self.open();
        loop {
            if self.at(OpenBrace) {
                self.import_list(depth);
                break;
            }
            // A path that is cut short must not take the first word of the next line.
            let is_segment = matches!(self.current, Ident | Quoted) && !self.at_word("import");
            if !is_segment {
                self.fail(MissingName);
                break;
            }
            self.bump();
            if self.at_word("as") {
                self.bump();
                self.name();
                break;
            }
            if !self.eat(ColonColon) {
                break;
            }
        }
        self.close(start, ImportTree);
    }

    fn import_list(&mut self, depth: u32) {
        let start = self.open();
        self.bump();
        while !self.at(CloseBrace) {
            self.import_tree(depth + 1);
            // naga_oil takes a blank for a comma, and a `;` too.
            let is_separated = self.branches.is_line && (self.eat(Semicolon) || self.at(Ident) && !self.has_failed);
            if !self.eat(Comma) && !is_separated {
                break;
            }
        }
        self.expect(CloseBrace, MissingCloseBrace);
        self.close(start, ImportList);
    }

    /// naga_oil's import ends with the line on which its braces close.
    fn hash_import(&mut self) -> Kind {
        self.branches.is_line = true;
        self.bump();
        loop {
            self.import_tree(0);
            while !self.at_line_start() && (self.eat(Comma) || self.eat(Semicolon)) {}
            if self.has_failed || self.at_line_start() || self.at(End) {
                break;
            }
        }
        self.skip(Skipped, |parser, _| parser.at_line_start());
        Import
    }

    fn line(&mut self, kind: Kind) -> Kind {
        self.branches.is_line = true;
        self.rest_of_directive();
        kind
    }

    pub(super) fn rest_of_directive(&mut self) {
        self.bump();
        if self.at_line_start() || self.at(End) {
            self.fail(MissingName);
        }
        while !self.at_line_start() && !self.at(End) {
            self.bump();
        }
    }
}
