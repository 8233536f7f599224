//! Keywords and attributes before a declaration, and semantics after one.

use super::*;
use crate::languages::c_family::literal;

impl Parser<'_> {
    /// Words such as `sample`, `line` and `payload` are also common names.
    pub(super) fn at_modifier(&self) -> bool {
        let word = self.word();
        let is_glsl = self.language.dialect == Dialect::Glsl;
        if !(words::is_modifier(word) || (is_glsl && matches!(word, "flat" | "smooth" | "invariant" | "patch"))) {
            return false;
        }
        let name = self.nth(0).text.clone();
        match self.nth(1).kind {
            Kind::Word => !self.out.meanings.contains_key(&name) && !matches!(self.nth(1).text.as_str(), "is" | "as"),
            Kind::OpenBracket if !self.is_in_body && !self.is_in_angles => !self.out.meanings.contains_key(&name),
            Kind::OpenBracket | Kind::Scope => words::FIRM_MODIFIERS.contains(&word),
            Kind::Semicolon => !self.is_in_body && matches!(word, "in" | "out"),
            _ => false,
        }
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        loop {
            if self.at(Kind::OpenBracket) {
                self.attributes(&mut modifiers.attributes);
            } else if self.at_modifier() {
                modifiers.keywords.push(self.bump().name());
            } else if self.word() == "layout" && self.nth(1).kind == Kind::OpenParen && !self.is_in_body {
                self.layout_qualifiers(&mut modifiers);
            } else if words::is_intrinsic_modifier(self.word()) {
                self.intrinsic_modifier(&mut modifiers);
            } else {
                return modifiers;
            }
        }
    }

    /// It is kept as a keyword; the cost of a conversion is also kept, as an attribute.
    fn intrinsic_modifier(&mut self, modifiers: &mut Modifiers) {
        let name = self.bump().name();
        modifiers.keywords.push(name.clone());
        if name.text == "__implicit_conversion" && self.at(Kind::OpenParen) && self.nth(1).kind == Kind::Number {
            let arguments = self.arguments(Kind::CloseParen);
            modifiers.attributes.push(Attribute { name: name.clone(), arguments, loc: self.since(name.loc) });
        } else if self.at(Kind::OpenParen) {
            self.skip_group(Kind::OpenParen);
        }
    }

    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute>) {
        self.bump();
        let is_double = self.eat(Kind::OpenBracket);
        loop {
            let name = self.attribute_name();
            let arguments = if self.at(Kind::OpenParen) { self.arguments(Kind::CloseParen) } else { List::default() };
            attributes.push(Attribute { name: name.clone(), arguments, loc: self.since(name.loc) });
            if !self.eat(Kind::Comma) && (!self.at(Kind::Word) || self.nth(0).starts_line()) {
                break;
            }
        }
        self.expect(Kind::CloseBracket);
        if is_double {
            self.expect(Kind::CloseBracket);
        }
    }

    fn attribute_name(&mut self) -> Name {
        let mut name = if self.at(Kind::Scope) { Name { loc: self.here(), ..self.no_name() } } else { self.name() };
        while self.eat(Kind::Scope) {
            let part = self.name();
            name = Name { text: Symbol::new(format!("{}_{}", name.text, part.text)), loc: name.loc.to(part.loc) };
        }
        name
    }

    fn layout_qualifiers(&mut self, modifiers: &mut Modifiers) {
        self.bump();
        self.bump();
        let qualifiers = self.separated(Kind::CloseParen, |parser| {
            let name = parser.name();
            let arguments = parser.eat(Kind::Equal).then(|| parser.argument()).into_iter().collect();
            let text = Symbol::new(format!("layout_{}", name.text));
            Attribute { name: Name { text, ..name }, arguments, loc: parser.since(name.loc) }
        });
        modifiers.attributes.extend(qualifiers);
        let is_ray_storage = ["rayPayload", "callableData", "hitObjectAttribute"].iter().any(|start| {
            self.word().strip_prefix(start).is_some_and(|rest| matches!(rest, "EXT" | "NV" | "InEXT" | "InNV"))
        });
        if is_ray_storage {
            modifiers.keywords.push(self.bump().name());
        }
    }

    pub(super) fn semantics(&mut self, modifiers: &mut Modifiers) {
        while self.eat(Kind::Colon) {
            if matches!(self.word(), "read" | "write") && self.nth(1).kind == Kind::OpenParen {
                let none = Name { loc: self.bump().loc, ..self.no_name() };
                self.bump();
                let stages = self.separated(Kind::CloseParen, |parser| parser.name());
                modifiers.semantics.extend(stages.into_iter().chain([none]).map(Semantic::PayloadAccess));
                continue;
            }
            modifiers.semantics.extend(self.semantic());
            if self.eat(Kind::Less) {
                // An annotation of the Effects framework.
                self.skip_annotation();
            }
        }
    }

    fn semantic(&mut self) -> Option<Semantic> {
        let start = self.here();
        Some(match self.word() {
            "register" => {
                let (register, _) = self.register();
                let space = self.eat(Kind::Comma).then(|| self.name());
                self.expect(Kind::CloseParen);
                Semantic::Register { register, space, loc: self.since(start) }
            }
            "packoffset" => {
                let (register, component) = self.register();
                self.expect(Kind::CloseParen);
                Semantic::PackOffset { register, component, loc: self.since(start) }
            }

            "" if let (Kind::Number, Ok(Literal::Int { value, .. })) =
                (self.peek(), literal::number(&self.nth(0).text)) =>
            {
                Semantic::BitField { width: value, loc: self.bump().loc }
            }
            "" => {
                self.expected("a semantic");
                return None;
            }
            _ => Semantic::Named(self.name()),
        })
    }

    /// `keyword(register.component`
    fn register(&mut self) -> (Name, Option<Name>) {
        self.bump();
        self.expect(Kind::OpenParen);
        let register = self.name();
        (register, self.eat(Kind::Dot).then(|| self.name()))
    }
}
