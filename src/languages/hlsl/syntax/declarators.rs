//! Variables, functions and typedefs, and what follows their names.

use super::Parser;
use super::ast::*;
use super::declarations::Template;
use super::types::Expecting;
use super::words::{self, Modifiers};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Loc, Name, Symbol, Token};
use crate::languages::hlsl::builtins::{class_named, is_opaque_type};
use crate::languages::hlsl::rules::INVALID_REGISTER;

/// The name of every `operator T()`.
pub const CONVERSION: &str = "operator type";

impl Parser<'_> {
    /// A declaration that starts with a type.
    pub(super) fn typed_declaration(&mut self, start: Loc, mut attributes: Vec<Attribute>, template: Template) {
        let leading = self.modifiers();
        attributes.extend(self.attributes());
        let conversion = self.word() == "operator" && self.eat(Kind::Word);
        let mut ty = self.type_expr();
        ty.modifiers = ty.modifiers | leading;
        if conversion {
            let name = Name { text: Symbol::new(CONVERSION), loc: self.since(start) };
            let id = self.function(Path::of_name(&name), ty, template);
            return self.tree[id].loc = start.to(self.tree[id].loc);
        }
        if !self.eat(Kind::Semicolon) {
            self.declarators(start, attributes, template, ty);
        }
    }

    pub(super) fn declarators(&mut self, start: Loc, attributes: Vec<Attribute>, mut template: Template, ty: TypeExpr) {
        loop {
            if words::is_reserved(self.word()) && self.word() != "operator" {
                self.expected("a name");
            }
            let is_padding = self.at(Kind::Colon) && self.decl(self.owner).is_struct();
            let is_specialized = template.is_some()
                || self.end_of_path(self.position).is_some_and(|(end, _)| self.tokens.kind(end) == Kind::OpenParen);
            let path = match is_specialized || self.nth(1).kind != Kind::Less {
                _ if is_padding => Path::of_name(&self.no_name()),
                true => self.path(Expecting::Type),
                false => Path::of_name(&self.name()),
            };
            let id = if ty.modifiers.has(Modifiers::TYPEDEF) {
                self.typedef(&path.last.name, ty.clone())
            } else if self.at(Kind::OpenParen) {
                self.function(path, ty.clone(), template.take())
            } else {
                let id = self.qualified_variable(&path.qualifiers, &path.last.name, ty.clone(), false);
                self.tree[id].specialization = path.last.arguments;
                self.adopt(id, template.take());
                id
            };
            self.tree[id].attributes.extend(attributes.iter().cloned());
            if self.tree[id].has_body() {
                self.tree[id].loc = start.to(self.tree[id].loc);
                return;
            }
            self.close(id, start);
            if !self.eat(Kind::Comma) {
                return self.semicolon();
            }
        }
    }

    fn typedef(&mut self, name: &Name, mut ty: TypeExpr) -> DeclId {
        ty.dimensions = self.dimensions();
        // The typedef gives a struct with no name its own.
        if let TypeBase::Declared(inner) = ty.base
            && self.tree[inner].name.text.is_empty()
        {
            self.tree[inner].name = name.clone();
        }
        let modifiers = ty.modifiers;
        let id = self.declare(name, DeclKind::Alias(ty));
        self.tree[id].modifiers = modifiers;
        self.tree[id].annotations = self.annotations();
        id
    }

    pub(super) fn variable(&mut self, name: &Name, ty: TypeExpr, is_parameter: bool) -> DeclId {
        self.qualified_variable(&[], name, ty, is_parameter)
    }

    fn qualified_variable(
        &mut self,
        qualifiers: &[Segment],
        name: &Name,
        mut ty: TypeExpr,
        is_parameter: bool,
    ) -> DeclId {
        ty.dimensions = self.dimensions();
        let (modifiers, attributes) = (ty.modifiers, self.attributes());
        let mut annotations = self.annotations();
        let bits = self.eat(Kind::Colon).then(|| self.conditional());
        annotations.extend(self.annotations());
        if !is_parameter {
            self.skip_effect_state(&ty);
        }
        let initializer = self.eat(Kind::Equal).then(|| self.variable_initializer()).flatten();
        annotations.extend(self.annotations());
        let variable = Variable { ty, initializer, bits, is_parameter };
        let id = self.declare_qualified(qualifiers, name, DeclKind::Variable(variable));
        let decl = &mut self.tree[id];
        (decl.modifiers, decl.attributes, decl.annotations) = (modifiers, attributes, annotations);
        id
    }

    fn variable_initializer(&mut self) -> Option<Expr> {
        if self.eat_word("sampler_state") {
            self.skip_group(Kind::OpenBrace);
            return None;
        }
        Some(self.initializer())
    }

    /// Annotations in `<>` and state in `{}` are the effects framework's, and DXC passes over them.
    fn skip_effect_state(&mut self, ty: &TypeExpr) {
        let is_state = matches!(&ty.base, TypeBase::Path(path) if is_opaque_type(&path.last.name.text) || class_named(&path.last.name.text).is_some());
        if self.is_in_block && !is_state {
            return;
        }
        if self.eat(Kind::Less) {
            while !self.at(Kind::End) && !self.eat(Kind::Greater) {
                self.bump();
            }
        }
        if self.at_braces() && (is_state || matches!(self.decl(self.owner).kind, DeclKind::Namespace)) {
            self.skip_group(Kind::OpenBrace);
        }
    }

    fn function(&mut self, path: Path, result: TypeExpr, template: Template) -> DeclId {
        let modifiers = result.modifiers;
        let function = Function { result, body: None, is_const: false };
        let id = self.declare_qualified(&path.qualifiers, &path.last.name, DeclKind::Function(function));
        (self.tree[id].modifiers, self.tree[id].specialization) = (modifiers, path.last.arguments);
        self.adopt(id, template);
        let mut parameters = self.within(id, Self::parameters);
        parameters.retain(|&parameter| self.tree[parameter].variable().is_some());
        self.tree[id].children = parameters;
        let dimensions = self.dimensions();
        let is_const = self.eat_word("const");
        self.tree[id].annotations = self.annotations();
        self.tree[id].loc = self.previous();
        let body = self.at_braces().then(|| self.body(id));
        if let DeclKind::Function(function) = &mut self.tree[id].kind {
            (function.body, function.is_const, function.result.dimensions) = (body, is_const, dimensions);
        }
        id
    }

    fn parameters(&mut self) {
        self.expect(Kind::OpenParen);
        if self.word() == "void" && self.nth(1).kind == Kind::CloseParen {
            self.bump();
        }
        let mut wants_more = !self.at(Kind::CloseParen);
        while wants_more {
            if !(self.skip_unknown_macro() && matches!(self.peek(), Kind::Comma | Kind::CloseParen)) {
                self.bracketed(Self::parameter);
            }
            wants_more = self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen);
    }

    fn parameter(&mut self) {
        let (start, mut attributes) = (self.here(), self.attributes());
        let leading = self.modifiers();
        attributes.extend(self.attributes());
        let mut ty = self.type_expr();
        ty.modifiers = ty.modifiers | leading;
        let name = if self.at(Kind::Word) { self.identifier() } else { self.no_name() };
        let id = self.variable(&name, ty, true);
        self.tree[id].attributes.extend(attributes);
        self.close(id, start);
    }

    fn body(&mut self, function: DeclId) -> Body {
        if self.outer.is_some() {
            let outer = (std::mem::replace(&mut self.owner, function), std::mem::replace(&mut self.is_in_block, true));
            let block = self.nested(Self::statement);
            (self.owner, self.is_in_block) = outer;
            return Body::Parsed(Box::new(block));
        }
        let start = self.position;
        self.skip_group(Kind::OpenBrace);
        Body::Late(self.tokens.slice(start, self.position).to_vec())
    }

    /// Stops before the width of a bit field.
    pub(super) fn annotations(&mut self) -> Vec<Annotation> {
        let mut annotations = Vec::new();
        while self.at(Kind::Colon) && self.nth(1).kind == Kind::Word && !self.at_bit_width() {
            self.bump();
            let name = self.name();
            annotations.push(match name.text.as_str() {
                "register" => self.register(name.loc),
                "packoffset" => self.packoffset(name.loc),
                _ if self.at(Kind::OpenParen)
                    && (matches!(name.text.as_str(), "read" | "write") || self.lacks_headers) =>
                {
                    let start = self.position;
                    self.skip_group(Kind::OpenParen);
                    let is_access = matches!(name.text.as_str(), "read" | "write");
                    let words =
                        self.tokens.slice(start, self.position).iter().filter(|it| is_access && it.kind == Kind::Word);
                    Annotation::PayloadAccess {
                        is_write: name.text == "write",
                        stages: words.map(Token::name).collect(),
                    }
                }
                _ => Annotation::Semantic(name),
            });
        }
        annotations
    }

    /// A name after a field's `:` is a semantic, unless it is a constant's or an expression goes on from it.
    fn at_bit_width(&self) -> bool {
        let name = &self.nth(1).text;
        let goes_on = matches!(self.nth(2).kind, Kind::Scope | Kind::Plus | Kind::Minus | Kind::Star | Kind::Slash);
        self.decl(self.owner).is_struct() && (goes_on || name == "sizeof")
    }

    fn register(&mut self, start: Loc) -> Annotation {
        self.expect(Kind::OpenParen);
        let mut register = Register { profile: None, slot: None, space: None, loc: start };
        let mut is_first = true;
        while is_first || self.eat(Kind::Comma) {
            let Name { text, loc } = self.name();
            let letter = text.chars().next().unwrap_or_default().to_ascii_lowercase();
            let is_profile =
                matches!(text.split('_').next(), Some("vs" | "ps" | "cs" | "gs" | "hs" | "ds" | "ms" | "as" | "lib"));
            if let Some(space) = text.strip_prefix("space").and_then(|digits| digits.parse::<u32>().ok()) {
                register.space = Some(space.into());
            } else if is_first && is_profile {
                register.profile = Some(text);
            } else if register.slot.is_some() {
                self.report(INVALID_REGISTER, loc, format!("expected a space such as `space1`, but found `{text}`"));
            } else if let Some(number) = text.get(1..).and_then(|digits| digits.parse::<u32>().ok()) {
                register.slot = Some((letter, u64::from(number) + self.register_offset()));
            } else if text.len() == 1 {
                register.slot = Some((letter, self.register_offset()));
            } else {
                self.report(INVALID_REGISTER, loc, format!("expected a register such as `t0`, but found `{text}`"));
            }
            is_first = false;
        }
        self.expect(Kind::CloseParen);
        Annotation::Register(Register { loc: self.since(start), ..register })
    }

    /// The `[2]` of `t0[2]`.
    fn register_offset(&mut self) -> u64 {
        let offset = self.dimensions().into_iter().flatten().next().map(|offset| offset.kind);
        if let Some(ExprKind::Integer(_, offset)) = offset { offset.min(u32::MAX.into()) } else { 0 }
    }

    fn packoffset(&mut self, start: Loc) -> Annotation {
        self.expect(Kind::OpenParen);
        let register = self.name();
        let number = register
            .text
            .strip_prefix(['c', 'C'])
            .and_then(|digits| if digits.is_empty() { Some(0) } else { digits.parse::<u32>().ok() });
        let component = match self.eat(Kind::Dot).then(|| self.name().text) {
            Some(letter) => ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|it| letter == *it),
            None => Some(0),
        };
        self.expect(Kind::CloseParen);
        let (loc, place) = (self.since(start), number.zip(component));
        if place.is_none() {
            self.report(INVALID_REGISTER, loc, "expected a place such as `packoffset(c1.y)`");
        }
        Annotation::PackOffset(
            place.map_or(0, |(number, component)| u64::from(number) * 16 + component as u64 % 4 * 4),
            loc,
        )
    }
}
