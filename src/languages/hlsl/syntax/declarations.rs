//! Namespaces, buffers, structs, enums, aliases and templates.

use super::Parser;
use super::ast::*;
use super::types::Expecting;
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Loc, Name};
use crate::languages::hlsl::rules::NEEDS_NEWER_VERSION;

/// The parameters of a template whose declaration is still to come.
pub(super) type Template = Option<Vec<DeclId>>;

impl Parser<'_> {
    pub(super) fn declarations_until(&mut self, closer: Kind) {
        while !self.at(closer) && !self.at(Kind::End) {
            self.next_declaration();
        }
    }

    /// Whether it was parsed to its end, with no guess about a macro.
    pub(super) fn next_declaration(&mut self) -> bool {
        let start = self.position;
        while let Some((_, order)) = self.pragmas.pop_if(|(position, _)| *position <= start) {
            self.packing = order;
        }
        if self.part > 0 && self.decl(self.owner).kind == DeclKind::Namespace {
            self.tree.start_chunk();
        }
        self.pass_gap(start);
        if self.eat(Kind::Semicolon) {
            return true;
        }
        if self.skip_unknown_macro() {
            return false;
        }
        // A macro that is out of sight may end its line's declaration.
        let (first, next_line) = (self.declared.len(), self.next_line_of_unfinished().filter(|_| !self.lacks_headers));
        let has_failed = match next_line {
            Some(end) if self.unfinished_declaration(end) => {
                self.lose_names(start);
                true
            }
            Some(_) => return false,
            None => {
                let attributes = self.attributes();
                self.declaration(attributes);
                self.recover_names(start)
            }
        };
        if has_failed {
            self.mark_owner_open();
            for index in first..self.declared.len() {
                self.tree[self.declared[index]].is_open = true;
            }
        }
        !has_failed
    }

    fn members(&mut self, owner: DeclId) -> Vec<DeclId> {
        self.within(owner, |parser| {
            parser.with_braces(|parser| {
                let opener = parser.here();
                parser.expect(Kind::OpenBrace);
                parser.declarations_until(Kind::CloseBrace);
                parser.close_braces(opener);
            });
        })
    }

    pub(super) fn declaration(&mut self, mut attributes: Vec<Attribute>) {
        let (start, mut template) = (self.here(), None);
        // Of several lists, only the last is the declaration's own. The others are those of the structs around it.
        while self.word() == "template" {
            let keyword = self.bump();
            if self.options.version.is_some_and(|version| version < 2021) && keyword.loc.span.is_some() {
                self.report(NEEDS_NEWER_VERSION, keyword.loc, "templates need HLSL 2021");
            }
            let parameters = if self.at(Kind::Less) { self.template_parameters() } else { Vec::new() };
            template.get_or_insert_with(Vec::new).extend(parameters);
        }
        attributes.extend(self.attributes());
        while self.skip_unknown_macro() {}
        let id = match self.word() {
            "namespace" => self.namespace(),
            "cbuffer" | "tbuffer" => self.buffer(),
            "using" => self.using(template),
            "_Static_assert" => self.assertion(),
            "technique" | "technique10" | "technique11" if self.nth(1).kind != Kind::OpenParen => {
                return self.technique();
            }
            "public" | "private" | "protected" if self.nth(1).kind == Kind::Colon => {
                let keyword = self.bump();
                self.bump();
                return self.refuse(keyword.loc, "HLSL has no access specifiers");
            }
            "struct" | "class" | "enum" | "interface" if self.at_type_definition() => {
                let id = self.type_definition(template);
                self.tree[id].attributes.extend(attributes.iter().cloned());
                let modifiers = self.modifiers();
                let ty = TypeExpr {
                    base: TypeBase::Declared(id),
                    modifiers,
                    dimensions: Vec::new(),
                    loc: self.since(start),
                };
                // A declaration on the next line is not a declarator.
                let is_next_declaration = self.nth(0).starts_line() && self.nth(1).kind == Kind::Word;
                return match self.at(Kind::Word) && !is_next_declaration {
                    true => self.declarators(start, attributes, None, ty),
                    false => self.semicolon(),
                };
            }
            _ => return self.typed_declaration(start, attributes, template),
        };
        self.tree[id].attributes = attributes;
        self.close(id, start);
    }

    pub(super) fn close(&mut self, id: DeclId, start: Loc) {
        self.tree[id].loc = self.since(start);
    }

    /// Of the effects framework, which DXC passes over.
    fn technique(&mut self) {
        while !self.at_braces() && !self.at(Kind::End) {
            self.bump();
        }
        self.skip_group(Kind::OpenBrace);
    }

    fn assertion(&mut self) -> DeclId {
        self.bump();
        let name = self.no_name();
        let condition =
            self.call_arguments().into_iter().next().unwrap_or(Expr { kind: ExprKind::Missing, loc: name.loc });
        self.semicolon();
        self.add(&name, DeclKind::Assertion(condition))
    }

    fn namespace(&mut self) -> DeclId {
        self.bump();
        let name = if self.at_braces() { self.no_name() } else { self.identifier() };
        if self.eat(Kind::Equal) {
            let path = self.path(Expecting::Value);
            self.semicolon();
            return self.declare(&name, DeclKind::Using(path));
        }
        self.namespace_named(&name)
    }

    fn namespace_named(&mut self, name: &Name) -> DeclId {
        let outer = self.scope_of(self.owner);
        let is_namespace = |id: &DeclId| self.tree.get(*id).is_some_and(|decl| decl.kind == DeclKind::Namespace);
        let earlier = self.tree.named(outer, &name.text).iter().copied().find(is_namespace);
        let id = if earlier.is_some() {
            self.add(name, DeclKind::Namespace)
        } else {
            self.declare(name, DeclKind::Namespace)
        };
        // What a namespace with no name holds is seen outside it.
        let scope = if name.text.is_empty() && !self.is_in_block { outer } else { earlier.unwrap_or(id) };
        self.tree[id].children = match self.eat(Kind::Scope) {
            true => self.within(scope, |parser| {
                let inner = parser.identifier();
                parser.namespace_named(&inner);
            }),
            false => self.members(scope),
        };
        id
    }

    fn buffer(&mut self) -> DeclId {
        let is_texture = self.bump().is_word("tbuffer");
        let name = if self.at(Kind::Word) { self.identifier() } else { self.no_name() };
        let id = self.add(&name, DeclKind::Buffer { is_texture });
        self.tree[id].annotations = self.annotations();
        self.tree[id].children = self.members(id);
        id
    }

    fn using(&mut self, template: Template) -> DeclId {
        self.bump();
        let id = if self.eat_word("namespace") {
            let (name, path) = (self.no_name(), self.path(Expecting::Value));
            let id = self.add(&name, DeclKind::UsingNamespace(path));
            if !self.is_in_block {
                self.tree.directives.entry(self.scope_of(self.owner)).or_default().push(id);
            }
            id
        } else if self.nth(1).kind == Kind::Equal {
            let name = self.identifier();
            self.bump();
            let ty = self.abstract_type();
            let id = self.declare(&name, DeclKind::Alias(ty));
            self.adopt(id, template);
            id
        } else {
            self.eat_word("typename");
            let path = self.path(Expecting::Type);
            self.declare(&path.last.name, DeclKind::Using(path.clone()))
        };
        self.semicolon();
        id
    }

    fn template_parameters(&mut self) -> Vec<DeclId> {
        let mut parameters = Vec::new();
        self.angled(|parser| {
            parameters.push(parser.template_parameter());
            parser.declared.pop();
        });
        parameters
    }

    fn template_parameter(&mut self) -> DeclId {
        let is_template = self.eat_word("template");
        if is_template {
            self.template_parameters();
        }
        let is_type =
            matches!(self.word(), "typename" | "class") && !matches!(self.nth(2).kind, Kind::Scope | Kind::Less);
        let ty = if is_type && self.eat(Kind::Word) { None } else { Some(self.type_expr()) };
        let name = if self.at(Kind::Word) { self.identifier() } else { self.no_name() };
        let default = self.eat(Kind::Equal).then(|| self.argument());
        if is_type {
            self.note_name(&name.text, |tree| &mut tree.type_names);
        }
        if is_template {
            self.note_name(&name.text, |tree| &mut tree.template_names);
        }
        self.add(
            &name,
            match ty {
                Some(ty) => DeclKind::ValueParameter { ty, default },
                None => DeclKind::TypeParameter { default },
            },
        )
    }

    /// Makes the parameters that were read before `id` its own.
    pub(super) fn adopt(&mut self, id: DeclId, template: Template) {
        let Some(parameters) = template else { return };
        for &parameter in &parameters {
            self.tree[parameter].parent = id;
            self.enter_name(id, parameter);
        }
        self.note_name(&self.tree[id].name.text.clone(), |tree| &mut tree.template_names);
        self.tree[id].template = Some(parameters);
    }

    /// Whether the `struct` or `enum` here declares a type, and does not just name one.
    pub(super) fn at_type_definition(&self) -> bool {
        let mut position = self.position + 1;
        if self.word() == "enum" && matches!(self.nth(1).text.as_str(), "class" | "struct") {
            position += 1;
        }
        while let Some(closer) =
            self.tokens.partner(position).filter(|_| self.tokens.kind(position) == Kind::OpenBracket)
        {
            position = closer + 1;
        }
        let end = self.end_of_path(position).map_or(position, |(end, _)| end);
        matches!(self.tokens.kind(end), Kind::OpenBrace | Kind::Body | Kind::Colon | Kind::Semicolon)
    }

    pub(super) fn type_definition(&mut self, template: Template) -> DeclId {
        let keyword = self.bump();
        let is_scoped = keyword.is_word("enum") && (self.eat_word("class") || self.eat_word("struct"));
        let attributes = self.attributes();
        let path = self.at(Kind::Word).then(|| self.path(Expecting::Type));
        let name = path.as_ref().map_or(self.no_name(), |path| path.last.name.clone());
        let id = if keyword.is_word("enum") {
            self.enumeration(&name, is_scoped)
        } else {
            let mut bases = Vec::new();
            while self.eat(if bases.is_empty() { Kind::Colon } else { Kind::Comma }) {
                bases.push(self.nested(Self::type_expr));
            }
            let kind = DeclKind::Struct { bases, is_defined: self.at_braces() };
            let id = self.declare_qualified(path.as_ref().map_or(&[], |path| &path.qualifiers), &name, kind);
            self.tree[id].specialization = path.and_then(|path| path.last.arguments);
            self.adopt(id, template);
            if self.at_braces() {
                self.tree[id].children = self.members(id);
            }
            id
        };
        self.tree[id].attributes = attributes;
        self.close(id, keyword.loc);
        id
    }

    /// Declares a name in the namespace or struct that its qualifiers lead to.
    pub(super) fn declare_qualified(&mut self, qualifiers: &[Segment], name: &Name, kind: DeclKind) -> DeclId {
        let Some((first, rest)) = qualifiers.split_first() else { return self.declare(name, kind) };
        let scope_named = |owner: DeclId, segment: &Segment| {
            let is_scope = |id: &DeclId| {
                self.tree.get(*id).is_some_and(|decl| {
                    matches!(decl.kind, DeclKind::Namespace | DeclKind::Struct { is_defined: true, .. })
                })
            };
            self.tree.named(owner, &segment.name.text).iter().copied().find(is_scope)
        };
        let mut around =
            std::iter::successors(Some(self.owner), |&it| (it != DeclId::ROOT).then(|| self.decl(it).parent));
        let outermost = around.find_map(|owner| scope_named(owner, first));
        let found = outermost.and_then(|outermost| rest.iter().try_fold(outermost, scope_named));
        let id = self.add(name, kind);
        self.tree[id].is_out_of_line = true;
        match found {
            Some(scope) => {
                self.tree[id].parent = scope;
                self.enter_name(scope, id);
            }
            None => self.tree[id].is_open = true,
        }
        id
    }

    fn enumeration(&mut self, name: &Name, is_scoped: bool) -> DeclId {
        let underlying = self.eat(Kind::Colon).then(|| self.nested(Self::type_expr));
        let id = self.declare(name, DeclKind::Enum { underlying, is_scoped });
        if !self.at_braces() {
            return id;
        }
        let (mut anchor, mut steps) = (None, -1);
        let mut enumerator = |parser: &mut Self| {
            let name = parser.identifier();
            let value = parser.eat(Kind::Equal).then(|| parser.conditional());
            let has_value = value.is_some();
            steps = if has_value { 0 } else { steps + 1 };
            let id = parser.declare(&name, DeclKind::Enumerator { value, anchor, steps });
            anchor = if has_value { Some(id) } else { anchor };
        };
        let enumerators = self.within(id, |parser| {
            parser.with_braces(|parser| {
                parser.expect(Kind::OpenBrace);
                parser.separated(Kind::CloseBrace, &mut enumerator);
            });
        });
        if !is_scoped && !self.is_in_block {
            enumerators.iter().for_each(|&enumerator| self.enter_name(self.scope_of(self.owner), enumerator));
        }
        self.tree[id].children = enumerators;
        id
    }
}
