//! Declarations, at file scope and in bodies.

use std::sync::Arc;

use super::ast::{
    Block, Declaration, Declarator, Dimension, Function, LayoutItem, Qualifier, TypeSpecifier, Variables,
};
use super::words::Class;
use super::{Parser, words};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Loc, Token};
use crate::languages::glsl::types::names;

impl Parser<'_> {
    /// A word that only some versions have for a qualifier may also be a name.
    pub(super) fn at_qualifier(&self) -> bool {
        let word = self.word();
        let Some((_, gate)) = words::qualifier(word) else { return false };
        match self.nth(1).kind {
            Kind::OpenParen if word == "nonuniformEXT" => false,
            Kind::OpenParen => word == "layout" || word == "subroutine" || word.starts_with("spirv_"),
            _ if self.dialect.surely_has(gate) => true,
            Kind::Word => matches!(self.nth(2).kind, Kind::Word | Kind::OpenBrace) || self.is_type_or_qualifier(1),
            _ => false,
        }
    }

    fn is_type_or_qualifier(&self, ahead: usize) -> bool {
        let word = &self.nth(ahead).text;
        self.dialect.is_open || words::qualifier(word).is_some() || names::built_in(word).is_some()
    }

    fn qualifiers(&mut self) -> Vec<Qualifier> {
        // Items are large and mostly alone, and a first push would make room for four.
        let mut qualifiers = Vec::with_capacity(self.at_qualifier().into());
        while self.at_qualifier() {
            let (word, mut items) = (self.bump().name(), Vec::new());
            if word.text == "layout" {
                self.expect(Kind::OpenParen);
                if self.at(Kind::CloseParen) {
                    self.expected("a name");
                }
                items = self.list(Kind::CloseParen, Self::layout_item);
            } else if self.at(Kind::OpenParen) {
                self.skip_group(Kind::OpenParen);
            }
            qualifiers.push(Qualifier { word, items });
            self.attributes();
        }
        qualifiers
    }

    fn layout_item(&mut self) -> LayoutItem {
        let name = self.name();
        LayoutItem { name, value: self.eat(Kind::Equal).then(|| self.nested(Self::conditional)) }
    }

    fn dimensions(&mut self) -> Vec<Dimension> {
        let mut dimensions = Vec::with_capacity(self.at(Kind::OpenBracket).into());
        while self.at(Kind::OpenBracket) && self.nth(1).kind != Kind::OpenBracket {
            let start = self.bump().loc;
            let length = (!self.at(Kind::CloseBracket)).then(|| self.nested(|it| it.bracketed(Self::conditional)));
            self.expect(Kind::CloseBracket);
            dimensions.push(Dimension { length, loc: self.since(start) });
        }
        dimensions
    }

    pub(super) fn type_specifier(&mut self) -> TypeSpecifier {
        let (mut members, mut arguments) = (None, Vec::new());
        let name = if self.eat_word("struct") {
            let name = if self.at(Kind::OpenBrace) { self.no_name() } else { self.new_name() };
            members = Some(self.nested(Self::members));
            name
        } else if self.at(Kind::OpenBrace) && self.dialect.has("EXT_structured_descriptor_heap") {
            let name = self.no_name();
            self.skip_group(Kind::OpenBrace);
            name
        } else {
            let is_statement = words::is_always_keyword(self.word()) && names::built_in(self.word()).is_none();
            if !self.at(Kind::Word) || is_statement {
                self.expected("a type");
            }
            self.name()
        };
        if self.takes_arguments(&name.text) && self.eat(Kind::Less) {
            let outer = std::mem::replace(&mut self.is_in_angles, true);
            arguments = self.nested(|parser| parser.list(Kind::Greater, Self::conditional));
            self.is_in_angles = outer;
        } else if name.text == "spirv_type" {
            self.skip_group(Kind::OpenParen);
        }
        TypeSpecifier { name, members, arguments, dimensions: self.dimensions() }
    }

    /// From the `{` to the `}`.
    fn members(&mut self) -> Vec<Variables> {
        let (opener, mut members) = (self.here(), Vec::new());
        self.expect(Kind::OpenBrace);
        if self.at(Kind::CloseBrace) {
            self.expected("a member");
        }
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            let start = self.here();
            let (qualifiers, ty) = (self.qualifiers(), self.type_specifier());
            let mut declarators = vec![self.declarator(false)];
            while self.eat(Kind::Comma) {
                declarators.push(self.declarator(false));
            }
            self.semicolon();
            members.push(Variables { qualifiers, ty, declarators, loc: self.since(start) });
        }
        self.close_braces(opener);
        members
    }

    fn declarator(&mut self, may_have_value: bool) -> Declarator {
        let (name, dimensions) = (self.new_name(), self.dimensions());
        let initializer = (may_have_value && self.eat(Kind::Equal)).then(|| self.initializer());
        Declarator { name, dimensions, initializer }
    }

    /// The one variable that a loop's condition declares.
    pub(super) fn declared_condition(&mut self) -> Variables {
        let start = self.here();
        let (qualifiers, ty, declarator) = (self.qualifiers(), self.type_specifier(), self.declarator(true));
        if declarator.initializer.is_none() {
            self.expected("`=`");
        }
        Variables { qualifiers, ty, declarators: vec![declarator], loc: self.since(start) }
    }

    pub(super) fn declaration(&mut self, is_global: bool) -> Declaration {
        let start = self.here();
        self.attributes();
        if self.word() == "precision" && self.nth(1).kind == Kind::Word {
            self.bump();
            if !matches!(self.word(), "lowp" | "mediump" | "highp") {
                self.expected("`lowp`, `mediump` or `highp`");
            }
            let declaration = Declaration::Precision(self.name(), self.type_specifier());
            self.semicolon();
            return declaration;
        }
        let first = self.position;
        let qualifiers = self.qualifiers();
        if is_global && self.has_stray_storage(first) {
            self.expected("a type");
        }
        if !qualifiers.is_empty() && !words::is_always_keyword(self.word()) {
            match (self.peek(), self.nth(1).kind) {
                (Kind::Semicolon, _) => {
                    self.bump();
                    return Declaration::Defaults(qualifiers);
                }
                (Kind::Word, Kind::Semicolon | Kind::Comma) if names::built_in(self.word()).is_none() => {
                    return Declaration::Requalified(qualifiers, self.list(Kind::Semicolon, |parser| parser.name()));
                }
                (Kind::Word, Kind::OpenBrace) => return Declaration::Block(self.interface_block(start, qualifiers)),
                _ => {}
            }
        }
        let ty = self.type_specifier();
        if self.at(Kind::Word) && self.nth(1).kind == Kind::OpenParen && !self.at_qualifier() {
            return Declaration::Function(self.function(start, qualifiers, ty, is_global));
        }
        let mut declarators = Vec::with_capacity(1);
        // After a struct, a name on the next line that another follows starts the next declaration.
        let lacks_semicolon = ty.members.is_some() && self.at_next_declaration();
        if !self.at(Kind::Semicolon) && !lacks_semicolon {
            // The grammar lets the first be left out: `int, a;`.
            declarators.extend((!self.at(Kind::Comma)).then(|| self.declarator(true)));
            while self.eat(Kind::Comma) {
                declarators.push(self.declarator(true));
            }
        }
        self.semicolon();
        Declaration::Variables(Variables { qualifiers, ty, declarators, loc: self.since(start) })
    }

    /// Whether the qualifiers from `first` on are a line that ends with a word such as `uniform`, and then those of a
    /// declaration that cannot take it.
    fn has_stray_storage(&self, first: usize) -> bool {
        let is_storage = |token: &Token| matches!(words::qualifier(&token.text), Some((Class::Storage, _)));
        let is_break =
            |position: &usize| self.tokens.get(*position).starts_line() && is_storage(self.tokens.get(position - 1));
        let Some(next) = (first + 1..=self.position).find(is_break).filter(|_| !self.is_failed) else { return false };
        let is_function = self.nth(1).kind == Kind::Word && self.nth(2).kind == Kind::OpenParen;
        (is_function && self.at(Kind::Word)) || self.tokens.slice(next, self.position).iter().any(is_storage)
    }

    fn at_next_declaration(&self) -> bool {
        self.nth(0).starts_line() && (self.at_qualifier() || (self.at(Kind::Word) && self.nth(1).kind == Kind::Word))
    }

    fn interface_block(&mut self, start: Loc, qualifiers: Vec<Qualifier>) -> Block {
        let (name, members) = (self.new_name(), self.members());
        let instance = (self.at(Kind::Word) && !self.at_next_declaration()).then(|| self.declarator(true));
        self.semicolon();
        Block { qualifiers, name, members, instance, loc: self.since(start) }
    }

    fn function(&mut self, start: Loc, qualifiers: Vec<Qualifier>, result: TypeSpecifier, is_global: bool) -> Function {
        let name = self.new_name();
        self.expect(Kind::OpenParen);
        if self.nth(1).kind == Kind::CloseParen {
            self.eat_word("void");
        }
        let parameters = self.list(Kind::CloseParen, Self::parameter);
        let loc = self.since(start);
        self.attributes();
        let body = if is_global && self.at_braces() {
            self.late_body()
        } else {
            if !self.eat(Kind::Semicolon) {
                self.expected(if is_global { "`{` or `;`" } else { "`;`" });
            }
            None
        };
        Function { qualifiers, result, name, parameters, body, loc }
    }

    fn late_body(&mut self) -> Option<Arc<[Token]>> {
        let start = self.position;
        self.skip_group(Kind::OpenBrace);
        (!self.is_failed).then(|| self.tokens.slice(start, self.position).into())
    }

    fn parameter(&mut self) -> Variables {
        let start = self.here();
        if self.dialect.has("EXT_spirv_intrinsics") && self.eat(Kind::Ellipsis) {
            let name = self.tokens.get(self.position - 1).name();
            let ty = TypeSpecifier { name, members: None, arguments: Vec::new(), dimensions: Vec::new() };
            return Variables { qualifiers: Vec::new(), ty, declarators: Vec::new(), loc: start };
        }
        let (qualifiers, ty) = (self.qualifiers(), self.type_specifier());
        let declarators = Vec::from_iter(self.at(Kind::Word).then(|| self.declarator(false)));
        Variables { qualifiers, ty, declarators, loc: self.since(start) }
    }
}
