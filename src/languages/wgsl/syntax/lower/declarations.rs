//! Lowers what stands at module scope.

use super::super::ast::{DeclarationKind, Field, Function, Import, Variable, VariableKind};
use super::*;

impl Lowering {
    pub(super) fn declaration(&mut self, node: Element<'_>) -> DeclarationKind {
        let takes_attributes =
            matches!(node.kind, Kind::Global | Kind::Function | Kind::Struct | Kind::EngineGlobal | Kind::Junk);
        let attribute = node.nodes_of(Kind::Attribute).find(|&attribute| !is_guard(attribute));
        let is_publish = |attribute| attribute_name(attribute).is_some_and(|name| name.text() == "publish");
        let takes_attributes = takes_attributes || node.kind == Kind::Import && attribute.is_some_and(is_publish);
        if let Some(attribute) = attribute.filter(|_| !takes_attributes) {
            self.forbid(attribute.range, "this declaration takes no attributes");
        }
        match node.kind {
            Kind::Global => DeclarationKind::Variable(self.global(node)),
            Kind::Alias => {
                let name = self.declared_name(node);
                DeclarationKind::Alias { name, ty: self.required(node.expressions().next(), node) }
            }
            Kind::Struct => DeclarationKind::Struct { name: self.declared_name(node), members: self.fields(node) },
            Kind::Function => DeclarationKind::Function(self.function(node)),
            Kind::GlobalAssert => DeclarationKind::ConstAssert(self.required(node.expressions().next(), node)),
            Kind::Enable => DeclarationKind::Enable(self.names(node.tokens_of(Kind::Ident))),
            Kind::Requires => DeclarationKind::Requires(self.names(node.tokens_of(Kind::Ident))),
            Kind::Diagnostic => match node.child(Kind::Arguments) {
                Some(arguments) if !self.is_broken => DeclarationKind::Diagnostic(self.expressions(arguments)),
                _ => DeclarationKind::Error,
            },
            Kind::Import => {
                let mut imports = Vec::new();
                self.imports(node, &mut Vec::new(), &mut imports);
                DeclarationKind::Import(imports)
            }
            _ => DeclarationKind::Error,
        }
    }

    fn global(&mut self, node: Element<'_>) -> Variable {
        let mut variable = self.variable(node);
        if let Some(keyword) = node.child(Kind::LetKw) {
            self.forbid(keyword.range, "`let` is for functions; at module scope, use `const`");
            variable.kind = VariableKind::Const;
        }
        variable
    }

    pub(super) fn variable(&mut self, node: Element<'_>) -> Variable {
        let kind = match node.children().find(|child| child.kind.is_keyword()).map(|keyword| keyword.kind) {
            Some(Kind::ConstKw) => VariableKind::Const,
            Some(Kind::OverrideKw) => VariableKind::Override,
            Some(Kind::LetKw) => VariableKind::Let,
            _ => VariableKind::Var,
        };
        let template = node.child(Kind::Template).map_or(List::EMPTY, |list| self.expressions(list));
        let name = self.declared_name(node);
        let ty = node.child(Kind::Colon).map(|_| self.required(node.expression_after(Kind::Colon), node));
        let has_value = matches!(kind, VariableKind::Const | VariableKind::Let)
            || node.children().any(|child| child.kind == Kind::Equal || ty.is_none() && child.kind >= Kind::Skipped);
        let initializer = has_value.then(|| self.whole_expression(node.expression_after(Kind::Equal), node));
        Variable { kind, template, name, ty, initializer }
    }

    fn fields(&mut self, list: Element<'_>) -> Vec<Field> {
        let mut chain = GuardChain::default();
        let lower = |node| {
            self.sibling(node, &mut chain, |this, condition| Field {
                condition,
                attributes: this.attributes(node.nodes()),
                name: this.declared_name(node),
                ty: this.required(node.expressions().next(), node),
                range: node.range,
            })
        };
        let mut fields = Vec::with_capacity(list.nodes_of(Kind::Field).count());
        fields.extend(list.nodes_of(Kind::Field).map(lower));
        fields
    }

    fn function(&mut self, node: Element<'_>) -> Function {
        let after_keyword = || node.children().skip_while(|child| child.kind != Kind::FnKw);
        let result = node.child(Kind::ResultType);
        Function {
            overrides: self.names(after_keyword().filter(|child| child.kind == Kind::Ident)),
            name: self.declared_name(node),
            parameters: node.child(Kind::Parameters).map_or_else(Vec::new, |list| self.fields(list)),
            result_attributes: self.attributes(result.into_iter().flat_map(Element::children)),
            result: result.map(|result| self.required(result.expressions().next(), result)),
            body_attributes: self.attributes(after_keyword()),
        }
    }

    /// Adds the leaves of the import trees in `parent`, each of which starts with `prefix`.
    fn imports(&mut self, parent: Element<'_>, prefix: &mut Vec<NameId>, imports: &mut Vec<Import>) {
        let mut parts = parent.children().peekable();
        while let Some(node) = parts.next() {
            if node.kind != Kind::ImportTree {
                continue;
            }
            let length = prefix.len();
            let mut follows_segment = false;
            for token in node.children() {
                // A word straight after a segment is `as`.
                follows_segment = matches!(token.kind, Kind::Ident | Kind::Quoted) && !follows_segment;
                if follows_segment {
                    prefix.push(self.push_name(token.range));
                }
            }
            if prefix.len() > MAX_SEGMENTS {
                let message = format!("this path goes past the limit of {MAX_SEGMENTS} segments");
                self.errors.push(SyntaxError::new(LIMIT_EXCEEDED, node.range, message));
            } else if let Some(list) = node.child(Kind::ImportList) {
                self.imports(list, prefix, imports);
            } else if parent.kind == Kind::Import && parts.peek().is_some_and(|next| next.kind == Kind::ImportTree) {
                // naga_oil's older form, `#import module first, second`: the module stays in the prefix.
                continue;
            } else if !node.children().any(|child| child.kind.is_error()) && prefix.len() > length {
                let alias = node.child(Kind::Name).map(|_| self.declared_name(node));
                imports.push(Import { path: prefix.clone(), alias });
            }
            prefix.truncate(length);
        }
    }
}

/// Every leaf of an import holds a copy of its path.
const MAX_SEGMENTS: usize = 128;
