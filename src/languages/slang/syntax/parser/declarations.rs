//! Declarations that start with a keyword, and lists of declarations.

use super::*;
use crate::languages::c_family::literal;

/// What is known of a declaration while it is being parsed.
#[derive(Clone)]
pub(super) struct Header {
    pub start: Loc,
    /// Where the members or the body begin.
    pub end: Option<Loc>,
    pub modifiers: Modifiers,
    pub generics: Option<Box<Generics>>,
    pub doc: Option<Symbol>,
    pub diagnostics_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    File,
    Type,
    Interface,
    Body,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Vec<DeclId> {
        let mut list = Vec::new();
        while !self.at(Kind::End) {
            self.out.has_lost_declarations |= self.item(&mut list);
        }
        list
    }

    /// `one` parses a declaration, and recovers if that fails.
    pub(super) fn braced_declarations(&mut self, mut one: impl FnMut(&mut Self, &mut Vec<DeclId>)) -> List<DeclId> {
        self.opening_braces(|parser| {
            let mut list = Vec::new();
            let opener = parser.here();
            parser.nested(|parser| {
                parser.expect(Kind::OpenBrace);
                while !matches!(parser.peek(), Kind::CloseBrace | Kind::End) {
                    one(parser, &mut list);
                }
            });
            parser.close_braces(opener);
            list.into()
        })
    }

    fn members(&mut self, header: &mut Header, scope: Scope) -> List<DeclId> {
        self.end_header(header);
        self.types += 1;
        let members = self.braced_declarations(|parser, list| {
            _ = parser.recovering(list, &mut |parser, list| parser.declaration(scope, list));
        });
        self.types -= 1;
        members
    }

    pub(super) fn bare_header(&self) -> Header {
        Header {
            start: self.here(),
            end: None,
            modifiers: Modifiers::default(),
            generics: None,
            doc: self.tokens.documentation.get(&self.position).cloned(),
            diagnostics_before: self.cursor.diagnostics.len(),
        }
    }

    pub(super) fn header(&mut self) -> Header {
        let header = self.bare_header();
        Header { modifiers: self.modifiers(), ..header }
    }

    pub(super) fn end_header(&self, header: &mut Header) {
        header.end = Some(self.previous());
    }

    pub(super) fn declare(&mut self, header: Header, name: &Name, kind: DeclKind) -> DeclId {
        if header.generics.is_some() {
            self.out.learn((name.text.clone(), Meaning::GENERIC));
        }
        if self.is_in_body && matches!(kind, DeclKind::Variable(_) | DeclKind::Parameter(_)) {
            self.locals.insert(name.text.clone());
        }
        let decl = Decl {
            kind,
            name: name.clone(),
            loc: header.start.to(header.end.unwrap_or(self.previous())),
            end: self.previous(),
            parent: None,
            modifiers: header.modifiers,
            generics: header.generics,
            doc: header.doc,
            is_broken: self.is_failed || self.cursor.diagnostics.len() > header.diagnostics_before,
        };
        let decls = &mut self.out.ast.decls;
        let id = DeclId(decls.len() as u32);
        for child in decl.members().iter().chain(decl.parameters()).chain(decl.generic_parameters()) {
            decls[child.0 as usize].parent = Some(id);
        }
        decls.push(decl);
        id
    }

    pub(super) fn declaration(&mut self, scope: Scope, list: &mut Vec<DeclId>) {
        let header = self.header();
        self.declaration_after(header, scope, list);
    }

    pub(super) fn declaration_after(&mut self, mut header: Header, scope: Scope, list: &mut Vec<DeclId>) {
        self.generic_prefixes(&mut header);
        let first = list.len();
        let is_shadowed = self.out.meanings.get(&self.nth(0).text).is_some_and(|meaning| meaning.is_type);
        match if is_shadowed { "" } else { self.word() } {
            "" if self.at(Kind::Semicolon) => _ = self.bump(),
            "" if !matches!(self.peek(), Kind::Word | Kind::Scope) => self.expected("a declaration"),
            "typedef" => self.typedef(header, list),
            "__transparent_block" | "__file_decl" => {
                self.bump();
                list.extend(self.members(&mut header, scope));
            }
            word => match self.keyword_parser(word, &header) {
                Some(parse) => list.push(parse(self, header)),
                None => self.typed_declaration(header, list),
            },
        }
        for &decl in &list[first..] {
            self.check_placement(decl, scope);
        }
    }

    /// `__generic<...>`
    fn generic_prefixes(&mut self, header: &mut Header) {
        while self.eat_word("__generic") {
            self.generic_parameters(header);
            header.generics.get_or_insert_default();
            let more = self.modifiers();
            header.modifiers.keywords.extend(more.keywords);
            header.modifiers.attributes.extend(more.attributes);
        }
    }

    fn keyword_parser(&self, word: &str, header: &Header) -> Option<fn(&mut Self, Header) -> DeclId> {
        let is_glsl = self.language.dialect == Dialect::Glsl;
        let has_storage = || ["uniform", "in", "out"].iter().any(|storage| header.modifiers.has(storage));
        Some(match word {
            "import" | "__import" | "__include" | "implementing" | "module" => Self::reference,
            "interface" => Self::aggregate,
            "extension" | "__extension" => Self::extension,
            "namespace" => Self::namespace,
            "using" => Self::using,
            "cbuffer" | "tbuffer" => Self::buffer,
            "buffer" if is_glsl => Self::buffer,
            _ if is_glsl
                && matches!(self.nth(1).kind, Kind::OpenBrace | Kind::Body)
                && word != "struct"
                && has_storage() =>
            {
                Self::buffer
            }
            "let" | "var" => Self::let_or_var,
            "func" => Self::modern_function,
            "__init" => Self::constructor,
            "__subscript" => Self::subscript,
            "property" => Self::property,
            "__func_extension" => Self::function_extension,
            "typealias" => Self::type_alias,
            "associatedtype" | "type_param" => Self::bounded_type,
            "__generic_value_param" => Self::global_value_parameter,
            "attribute_syntax" => Self::attribute_syntax,
            "syntax"
            | "semantic"
            | "__constraint"
            | "__associatedfunc"
            | "__require_capability"
            | "__ignored_block" => Self::other,
            "precision" if is_glsl => Self::other,
            _ => return None,
        })
    }

    fn reference(&mut self, header: Header) -> DeclId {
        let kind = match self.bump().text.as_str() {
            "__include" => ReferenceKind::Include,
            "implementing" => ReferenceKind::Implementing,
            "module" => ReferenceKind::Module,
            _ => ReferenceKind::Import,
        };
        let quoted = literal::unquote(&self.nth(0).text).filter(|_| self.at(Kind::String)).map(Symbol::new);
        let mut name = match quoted {
            Some(ref path) => Name { text: path.clone(), loc: self.bump().loc },
            None if kind == ReferenceKind::Module && self.at(Kind::Semicolon) => self.no_name(),
            None => self.name(),
        };
        let mut path = name.text.to_string();
        while quoted.is_none() && self.eat(Kind::Dot) {
            path.push('.');
            path += &self.name().text;
        }
        name = Name { text: Symbol::new(&path), loc: self.since(name.loc) };
        if kind == ReferenceKind::Import && name.text == "glsl" {
            // It brings GLSL's blocks and qualifiers along.
            self.language.dialect = Dialect::Glsl;
        }
        self.semicolon();
        self.declare(header, &name, DeclKind::Reference { kind, is_quoted: quoted.is_some() })
    }

    pub(super) fn aggregate(&mut self, mut header: Header) -> DeclId {
        let kind = match self.bump().text.as_str() {
            "class" => AggregateKind::Class,
            "interface" => AggregateKind::Interface,
            "enum" if self.eat_word("class") => AggregateKind::ScopedEnum,
            "enum" => AggregateKind::Enum,
            _ => AggregateKind::Struct,
        };
        if kind == AggregateKind::Struct && self.at(Kind::OpenBracket) {
            if self.language.version >= 2026 {
                self.cursor.report(SYNTAX, self.here(), "since Slang 2026, attributes go before `struct`");
            }
            self.attributes(&mut header.modifiers.attributes);
        }
        let may_be_nameless = matches!(kind, AggregateKind::Struct | AggregateKind::Enum);
        let name = if may_be_nameless && !self.at(Kind::Word) { self.no_name() } else { self.name() };
        self.learn_type(&name.text);
        self.generic_parameters(&mut header);
        if header.generics.is_some() {
            self.out.learn((name.text.clone(), Meaning::GENERIC));
        }
        let bases = self.bounds();
        if kind == AggregateKind::Struct && self.eat(Kind::Equal) {
            // A type that is chosen when the program is linked.
            let ty = self.ty();
            return self.declare(header, &name, DeclKind::Alias { ty });
        }
        self.where_clauses(&mut header);
        let members = match kind {
            AggregateKind::Struct if self.at(Kind::Semicolon) => List::default(),
            AggregateKind::Enum | AggregateKind::ScopedEnum => self.enum_cases(&mut header),
            AggregateKind::Interface => self.members(&mut header, Scope::Interface),
            _ => self.members(&mut header, Scope::Type),
        };
        self.declare(header, &name, DeclKind::Aggregate { kind, bases, members })
    }

    fn enum_cases(&mut self, header: &mut Header) -> List<DeclId> {
        self.end_header(header);
        self.opening_braces(|parser| {
            parser.expect(Kind::OpenBrace);
            parser.separated(Kind::CloseBrace, |parser| {
                let header = parser.bare_header();
                let name = parser.name();
                let value = parser.eat(Kind::Equal).then(|| parser.argument());
                parser.declare(header, &name, DeclKind::EnumCase { value })
            })
        })
    }

    fn extension(&mut self, mut header: Header) -> DeclId {
        let name = Name { loc: self.bump().loc, ..self.no_name() };
        self.generic_parameters(&mut header);
        self.forbid_defaults(&header);
        let target = self.ty();
        let bases = self.bounds();
        self.where_clauses(&mut header);
        let members = self.members(&mut header, Scope::Type);
        self.declare(header, &name, DeclKind::Extension { target, bases, members })
    }

    /// From the keyword, or from the `.` or `::` before an inner name.
    fn namespace(&mut self, mut header: Header) -> DeclId {
        self.bump();
        let name = self.name();
        let members = if matches!(self.peek(), Kind::Dot | Kind::Scope) {
            self.end_header(&mut header);
            [self.nested(|parser| parser.namespace(parser.bare_header()))].into()
        } else {
            self.namespace_members(&mut header)
        };
        self.declare(header, &name, DeclKind::Namespace { members })
    }

    fn namespace_members(&mut self, header: &mut Header) -> List<DeclId> {
        // A namespace inside a type or a body is a mistake, and stays a part of the item around it.
        if self.is_in_body || self.types > 0 {
            return self.members(header, Scope::File);
        }
        self.end_header(header);
        self.namespaces += 1;
        let members = self.braced_declarations(|parser, list| {
            let has_skipped = parser.item(list);
            parser.out.has_lost_declarations |= has_skipped;
        });
        self.namespaces -= 1;
        members
    }

    fn using(&mut self, header: Header) -> DeclId {
        let name = Name { loc: self.bump().loc, ..self.no_name() };
        self.eat_word("namespace");
        let target = self.simple_type();
        self.semicolon();
        self.declare(header, &name, DeclKind::Using { target })
    }

    fn buffer(&mut self, mut header: Header) -> DeclId {
        let kind = match self.word() {
            _ if self.eat_word("cbuffer") => BufferKind::Constant,
            _ if self.eat_word("tbuffer") => BufferKind::Texture,
            _ if self.eat_word("buffer") => BufferKind::Storage,
            _ if header.modifiers.has("uniform") => BufferKind::Constant,
            _ => BufferKind::Varying,
        };
        let name = self.name();
        self.semantics(&mut header.modifiers);
        let broken = self.cursor.broken.len();
        let members = self.members(&mut header, Scope::Type);
        self.out.has_lost_declarations |= self.cursor.broken.len() > broken;
        let is_array = self.language.dialect == Dialect::Glsl && self.nth(1).kind == Kind::OpenBracket;
        let instance = (self.at(Kind::Word) && (is_array || self.nth(1).kind == Kind::Semicolon)).then(|| self.name());
        while instance.is_some() && self.at(Kind::OpenBracket) {
            self.array_size();
        }
        self.declare(header, &name, DeclKind::Buffer { kind, members, instance })
    }

    fn let_or_var(&mut self, mut header: Header) -> DeclId {
        let is_let = self.bump().is_word("let");
        let (name, variable) = self.modern_variable(&mut header, is_let);
        let decl = self.declare(header, &name, DeclKind::Variable(variable));
        self.semicolon();
        decl
    }

    fn type_alias(&mut self, mut header: Header) -> DeclId {
        self.bump();
        let name = self.name();
        self.learn_type(&name.text);
        self.generic_parameters(&mut header);
        self.where_clauses(&mut header);
        self.expect(Kind::Equal);
        let ty = self.ty();
        self.semicolon();
        self.declare(header, &name, DeclKind::Alias { ty })
    }

    fn bounded_type(&mut self, mut header: Header) -> DeclId {
        let is_associated = self.bump().is_word("associatedtype");
        let name = self.name();
        self.learn_type(&name.text);
        let bounds = self.bounds();
        self.where_clauses(&mut header);
        self.semicolon();
        let kind = match is_associated {
            true => DeclKind::AssociatedType { bounds },
            false => DeclKind::TypeParameter { bounds, default: None, is_pack: false },
        };
        self.declare(header, &name, kind)
    }

    fn global_value_parameter(&mut self, mut header: Header) -> DeclId {
        self.bump();
        let (name, Variable { ty, value, .. }) = self.modern_variable(&mut header, true);
        self.semicolon();
        self.declare(header, &name, DeclKind::ValueParameter { ty, default: value, is_pack: false })
    }

    fn attribute_syntax(&mut self, header: Header) -> DeclId {
        self.bump();
        self.expect(Kind::OpenBracket);
        let name = self.name();
        let parameters = if self.at(Kind::OpenParen) { self.parameters(true) } else { List::default() };
        self.expect(Kind::CloseBracket);
        if self.eat(Kind::Colon) {
            self.name();
        }
        self.semicolon();
        self.declare(header, &name, DeclKind::AttributeSyntax { parameters })
    }

    /// Skips to a `;`, or past braces.
    pub(super) fn other(&mut self, header: Header) -> DeclId {
        let name = self.bump().name();
        while !self.at_braces() && !matches!(self.peek(), Kind::Semicolon | Kind::CloseBrace | Kind::End) {
            self.bump();
        }
        if self.at_braces() {
            self.skip_group(Kind::OpenBrace);
        } else {
            self.semicolon();
        }
        self.declare(header, &name, DeclKind::Other)
    }
}
