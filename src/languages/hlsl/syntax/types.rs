//! Types, paths, the arguments of templates, and attributes.

use super::Parser;
use super::ast::*;
use super::words::{self, Modifiers};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Name, Symbol};
use crate::languages::hlsl::rules::INVALID_MODIFIER;

/// How many dimensions an array may have.
const MAX_DIMENSIONS: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expecting {
    Type,
    Value,
    Member,
}

impl Parser<'_> {
    pub(super) fn modifier_at(&self, position: usize) -> Option<Modifiers> {
        let token = self.tokens.get(position);
        let modifier = Modifiers::named(&token.text).filter(|_| token.kind == Kind::Word && !self.is_failed)?;
        if !modifier.is_contextual() {
            return Some(modifier);
        }
        // In `float sample;` and `payload p;` it is a name.
        let next = self.tokens.get(position + 1);
        let is_before_type = matches!(self.tokens.kind(position + 2), Kind::Word | Kind::Less | Kind::Scope);
        (next.kind == Kind::Word && (is_before_type || self.is_type_name(&next.text))).then_some(modifier)
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut all = Modifiers::default();
        while let Some(modifier) = self.modifier_at(self.position) {
            let token = self.bump();
            let rivals = [Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR, Modifiers::SNORM | Modifiers::UNORM];
            let rival = rivals.iter().filter(|pair| pair.has(modifier)).flat_map(|pair| all.only(*pair).words()).next();
            if let Some(rival) = rival.filter(|rival| token.text != *rival) {
                self.report(INVALID_MODIFIER, token.loc, format!("`{}` contradicts `{rival}`", token.text));
            }
            all = all | modifier;
        }
        all
    }

    /// Where a path that starts at `position` would end, and its last name.
    pub(super) fn end_of_path(&self, mut position: usize) -> Option<(usize, Symbol)> {
        position += usize::from(self.tokens.kind(position) == Kind::Scope);
        loop {
            position += usize::from(self.tokens.get(position).is_word("template"));
            let token = self.tokens.get(position);
            if token.kind != Kind::Word || words::is_keyword(&token.text) {
                return None;
            }
            position += 1;
            if self.tokens.kind(position) == Kind::Less {
                position = self.tokens.after_angles(position)?;
            }
            if self.tokens.kind(position) != Kind::Scope {
                return Some((position, token.text.clone()));
            }
            position += 1;
        }
    }

    /// Whether what lies at `position` can start a type and cannot start a name.
    pub(super) fn has_type_keyword(&self, position: usize) -> bool {
        let token = self.tokens.get(position);
        self.modifier_at(position).is_some()
            || (token.kind == Kind::Word
                && matches!(token.text.as_str(), "struct" | "class" | "enum" | "typename" | "__decltype" | "decltype"))
    }

    pub(super) fn type_expr(&mut self) -> TypeExpr {
        let (start, mut modifiers) = (self.here(), self.modifiers());
        let base = match self.word() {
            "struct" | "class" | "enum" if self.at_type_definition() => TypeBase::Declared(self.type_definition(None)),
            "__decltype" | "decltype" if self.nth(1).kind == Kind::OpenParen => {
                self.position += 2;
                let operand = self.bracketed(Self::expression);
                self.expect(Kind::CloseParen);
                TypeBase::Decltype(Box::new(operand))
            }
            _ if modifiers.has(Modifiers::UNSIGNED)
                && self.word() != "typename"
                && !self.is_type_name(&self.nth(0).text) =>
            {
                TypeBase::Int
            }
            word => {
                let is_struct = word == "struct";
                if matches!(word, "struct" | "class" | "enum" | "typename") {
                    self.bump();
                }
                // `struct S` declares `S`, if nothing has.
                if is_struct && self.at(Kind::Word) && !self.is_type_name(&self.nth(0).text) {
                    let name = self.nth(0).text.clone();
                    self.lose_name(&name);
                }
                if matches!(self.peek(), Kind::Word | Kind::Scope) && !words::is_keyword(self.word()) {
                    TypeBase::Path(Box::new(self.path(Expecting::Type)))
                } else {
                    self.expected("a type");
                    TypeBase::Missing
                }
            }
        };
        let loc = self.since(start);
        let (after, trailing) = (self.here(), self.modifiers());
        if trailing.has(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR | Modifiers::SNORM | Modifiers::UNORM) {
            let loc = self.since(after);
            self.report(INVALID_MODIFIER, loc, "this modifier must come before the type");
        }
        modifiers = modifiers | trailing;
        if matches!(self.peek(), Kind::Star | Kind::Ampersand) {
            let token = self.bump();
            self.refuse(token.loc, "HLSL has no pointers or references: use `inout` for a parameter");
        }
        TypeExpr { base, modifiers, dimensions: Vec::new(), loc }
    }

    /// A type that no name follows, with its dimensions.
    pub(super) fn abstract_type(&mut self) -> TypeExpr {
        let mut ty = self.type_expr();
        ty.dimensions = self.dimensions();
        ty
    }

    pub(super) fn dimensions(&mut self) -> Vec<Option<Expr>> {
        let mut dimensions = Vec::new();
        while self.at(Kind::OpenBracket) && self.nth(1).kind != Kind::OpenBracket {
            self.bump();
            dimensions.push((!self.at(Kind::CloseBracket)).then(|| self.bracketed(Self::expression)));
            self.expect(Kind::CloseBracket);
            if dimensions.len() > MAX_DIMENSIONS as usize {
                self.exceed("this array nests", MAX_DIMENSIONS);
            }
        }
        dimensions
    }

    pub(super) fn path(&mut self, expecting: Expecting) -> Path {
        let is_global = self.eat(Kind::Scope);
        let mut path = Path { is_global, qualifiers: Vec::new(), last: self.segment(expecting) };
        while self.eat(Kind::Scope) {
            let next = self.segment(if expecting == Expecting::Type { expecting } else { Expecting::Member });
            path.qualifiers.push(std::mem::replace(&mut path.last, next));
        }
        path
    }

    fn segment(&mut self, expecting: Expecting) -> Segment {
        let is_marked = self.eat_word("template");
        let name = if self.word() == "operator" { self.operator_name() } else { self.name() };
        let has_arguments = self.at(Kind::Less)
            && (is_marked || expecting == Expecting::Type || self.at_template_arguments(&name.text, expecting));
        Segment { name, arguments: has_arguments.then(|| self.template_arguments()) }
    }

    /// Whether the `<` after `name` is no operator.
    fn at_template_arguments(&self, name: &str, expecting: Expecting) -> bool {
        if expecting == Expecting::Value && self.values.contains(name) {
            return false;
        }
        let starts_with_type = self.is_type_name(&self.nth(1).text)
            && matches!(self.nth(2).kind, Kind::Greater | Kind::Comma | Kind::ShiftRight);
        if !starts_with_type && !self.is_template_name(name) {
            return false;
        }
        self.tokens
            .after_angles(self.position)
            .is_some_and(|end| self.is_in_angles || !matches!(self.tokens.kind(end), Kind::Word | Kind::Number))
    }

    pub(super) fn template_arguments(&mut self) -> Vec<Argument> {
        let mut arguments = Vec::new();
        self.angled(|parser| arguments.push(parser.argument()));
        arguments
    }

    /// Items between `<` and `>`.
    pub(super) fn angled(&mut self, mut item: impl FnMut(&mut Self)) {
        self.expect(Kind::Less);
        let outer = std::mem::replace(&mut self.is_in_angles, true);
        if !matches!(self.peek(), Kind::Greater | Kind::ShiftRight) {
            self.nested(&mut item);
            while self.eat(Kind::Comma) {
                self.nested(&mut item);
            }
        }
        self.is_in_angles = outer;
        if self.at(Kind::ShiftRight) {
            self.is_split = true;
        } else {
            self.expect(Kind::Greater);
        }
    }

    /// A type or a value. It is read as an expression, so that nothing is ever parsed twice.
    pub(super) fn argument(&mut self) -> Argument {
        if self.has_type_keyword(self.position) {
            return Argument::Type(self.abstract_type());
        }
        let expr = self.conditional();
        let mut base = &expr;
        while let ExprKind::Index { base: inner, .. } = &base.kind {
            base = inner;
        }
        match &base.kind {
            ExprKind::Path(path) if std::ptr::eq(base, &expr) || self.is_type_name(&path.last.name.text) => {
                Argument::Type(as_type(expr))
            }
            _ => Argument::Value(expr),
        }
    }

    /// `operator+`, as one name.
    pub(super) fn operator_name(&mut self) -> Name {
        let start = self.bump().loc;
        let spelling = match self.peek() {
            opener @ (Kind::OpenParen | Kind::OpenBracket) => {
                self.bump();
                self.expect(if opener == Kind::OpenParen { Kind::CloseParen } else { Kind::CloseBracket });
                Symbol::new(if opener == Kind::OpenParen { "()" } else { "[]" })
            }
            _ => self.bump().text,
        };
        Name { text: Symbol::new(format!("operator{spelling}")), loc: self.since(start) }
    }

    pub(super) fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        while self.eat(Kind::OpenBracket) {
            let is_double = self.eat(Kind::OpenBracket);
            attributes.extend(self.separated(Kind::CloseBracket, Self::attribute));
            if is_double {
                self.expect(Kind::CloseBracket);
            }
        }
        attributes
    }

    fn attribute(&mut self) -> Attribute {
        let mut name = self.name();
        if self.eat(Kind::Scope) {
            let last = self.name();
            name = Name { text: Symbol::new(format!("{}::{}", name.text, last.text)), loc: name.loc.to(last.loc) };
        }
        let arguments = if self.at(Kind::OpenParen) { self.call_arguments() } else { Vec::new() };
        Attribute { name, arguments }
    }
}

/// Reads a path and its subscripts as a type and its dimensions.
fn as_type(mut expr: Expr) -> TypeExpr {
    let (loc, mut dimensions) = (expr.loc, Vec::new());
    while let ExprKind::Index { base, index } = expr.kind {
        dimensions.push(Some(*index).filter(|index| index.kind != ExprKind::Missing));
        expr = *base;
    }
    dimensions.reverse();
    let base = if let ExprKind::Path(path) = expr.kind { TypeBase::Path(path) } else { TypeBase::Missing };
    TypeExpr { base, modifiers: Modifiers::default(), dimensions, loc }
}
