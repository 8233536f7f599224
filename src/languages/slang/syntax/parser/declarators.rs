//! Declarations in the style of C: a type, then declarators.

use smallvec::SmallVec;

use super::declarations::Header;
use super::expressions::is_overloadable;
use super::*;

/// What a declarator does to its type.
enum Wrapper {
    Pointer,
    Array(List<ExprId>),
}

impl Parser<'_> {
    /// Variables or a function, perhaps after the definition of their type.
    pub(super) fn typed_declaration(&mut self, mut header: Header, list: &mut Vec<DeclId>) {
        let ty = if self.at_type_definition() {
            let variables = Header { generics: None, ..header.clone() };
            let ty = self.type_definition(header, list);
            let is_done = self.language.dialect != Dialect::Hlsl && (self.nth(0).starts_line() || self.at(Kind::End));
            if (is_done && !(self.language.dialect == Dialect::Glsl && self.at_declarators()))
                || self.eat(Kind::Semicolon)
            {
                return;
            }
            if self.nth(0).starts_line() && !self.at_declarators() {
                return self.semicolon();
            }
            header = variables;
            ty
        } else {
            let ty = self.simple_type();
            self.array_suffixes(ty)
        };

        let (mut name, mut whole) = self.declarator(ty, false);
        self.effect_annotation();
        if matches!(self.peek(), Kind::OpenParen | Kind::Less) {
            return list.push(self.traditional_function(header, &name, whole));
        }
        loop {
            if name.text.starts_with(|c: char| c.is_ascii_punctuation() && c != '_') {
                self.cursor.report(SYNTAX, name.loc, "only a function can be named after an operator");
            }
            let mut own = header.clone();
            let variable = self.variable_tail(&mut own, Some(whole), false);
            list.push(self.declare(own, &name, DeclKind::Variable(variable)));
            if !self.eat(Kind::Comma) {
                return self.semicolon();
            }
            (name, whole) = self.declarator(ty, false);
        }
    }

    /// With `-enable-effect-annotations`, slangc passes over the Effects framework's `<string name = "value";>`.
    fn effect_annotation(&mut self) {
        let is_there = [Kind::Less, Kind::Word, Kind::Word, Kind::Equal]
            .iter()
            .enumerate()
            .all(|(at, kind)| self.nth(at).kind == *kind);
        if is_there && self.language.dialect == Dialect::Hlsl {
            self.skip_annotation();
        }
    }

    pub(super) fn skip_annotation(&mut self) {
        while !matches!(self.peek(), Kind::Greater | Kind::End) {
            self.bump();
        }
        self.expect(Kind::Greater);
    }

    fn at_declarators(&self) -> bool {
        self.at(Kind::Word)
            && matches!(self.nth(1).kind, Kind::Semicolon | Kind::Comma | Kind::OpenBracket | Kind::Colon | Kind::Equal)
    }

    pub(super) fn at_type_definition(&self) -> bool {
        matches!(self.word(), "struct" | "class" | "enum")
    }

    pub(super) fn type_definition(&mut self, header: Header, list: &mut Vec<DeclId>) -> ExprId {
        let definition = self.aggregate(header);
        list.push(definition);
        self.expr_at(ExprKind::Declared(definition), self.out.ast[definition].name.loc)
    }

    /// The semantics and the initial value.
    pub(super) fn variable_tail(&mut self, header: &mut Header, ty: Option<ExprId>, is_let: bool) -> Variable {
        self.semantics(&mut header.modifiers);
        Variable { ty, value: self.eat(Kind::Equal).then(|| self.argument()), is_let }
    }

    /// The declared name, and its whole type.
    pub(super) fn declarator(&mut self, mut ty: ExprId, may_be_nameless: bool) -> (Name, ExprId) {
        let mut wrappers = SmallVec::new();
        let name = self.declarator_parts(&mut wrappers, may_be_nameless);
        for wrapper in wrappers.into_iter().rev() {
            let kind = match wrapper {
                Wrapper::Pointer => ExprKind::Pointer(ty),
                Wrapper::Array(indices) => ExprKind::Index { base: ty, indices },
            };
            ty = self.expr(kind, self.loc(ty));
        }
        (name, ty)
    }

    /// Lists the wrappers from the name outwards.
    fn declarator_parts(&mut self, wrappers: &mut SmallVec<[Wrapper; 2]>, may_be_nameless: bool) -> Name {
        let mut pointers = 0;
        while self.eat(Kind::Star) {
            pointers += 1;
        }
        let name = if self.at(Kind::OpenParen) && self.nth(1).kind == Kind::Star || self.at_parenthesized_name() {
            self.bump();
            let name = self.nested(|parser| parser.declarator_parts(wrappers, may_be_nameless));
            self.expect(Kind::CloseParen);
            name
        } else if may_be_nameless && !self.at(Kind::Word) {
            self.no_name()
        } else {
            self.declared_name()
        };
        while self.at(Kind::OpenBracket) {
            wrappers.push(Wrapper::Array(self.array_size()));
        }
        wrappers.extend((0..pointers).map(|_| Wrapper::Pointer));
        name
    }

    fn at_parenthesized_name(&self) -> bool {
        self.at(Kind::OpenParen)
            && self.nth(1).kind == Kind::Word
            && matches!(self.nth(2).kind, Kind::CloseParen | Kind::OpenBracket)
    }

    pub(super) fn declared_name(&mut self) -> Name {
        if self.word() == "operator" { self.operator_name() } else { self.name() }
    }

    pub(super) fn operator_name(&mut self) -> Name {
        let start = self.bump().loc;
        let text = match (self.peek(), self.nth(1).kind) {
            (Kind::OpenParen, Kind::CloseParen) => "()",
            (Kind::Question, Kind::Colon) => "?:",
            (kind, _) if is_overloadable(kind) => return Name { text: self.bump().text, loc: self.since(start) },
            _ => {
                self.expected("an operator that can be overloaded");
                return self.no_name();
            }
        };
        self.position += 2;
        Name { text: Symbol::new(text), loc: self.since(start) }
    }

    /// After `let` or `var`, or as a parameter: `name : Type = value`.
    pub(super) fn modern_variable(&mut self, header: &mut Header, is_let: bool) -> (Name, Variable) {
        let name = self.name();
        let ty = self.eat(Kind::Colon).then(|| self.ty());
        (name, self.variable_tail(header, ty, is_let))
    }

    pub(super) fn typedef(&mut self, header: Header, list: &mut Vec<DeclId>) {
        self.bump();
        let ty = if self.at_type_definition() { self.type_definition(header.clone(), list) } else { self.ty() };
        loop {
            let (name, ty) = self.declarator(ty, false);
            self.learn_type(&name.text);
            list.push(self.declare(header.clone(), &name, DeclKind::Alias { ty }));
            if self.language.dialect == Dialect::Slang || !self.eat(Kind::Comma) {
                break;
            }
        }
        // slangc does without it.
        self.eat(Kind::Semicolon);
    }
}
