//! The types that specifiers and declarators spell.

use tree_sitter::Node;

use super::{Meaning, Reader, children, library};
use crate::host::model::{Known, MAX_DEPTH, Type, Unknown};

/// What a declarator makes of the type before it.
pub struct Declared<'tree> {
    pub name: Option<Node<'tree>>,
    pub ty: Known<Type>,
    pub is_function: bool,
}

pub fn declarators(node: Node<'_>) -> Vec<Node<'_>> {
    node.children_by_field_name("declarator", &mut node.walk()).filter(Node::is_named).collect()
}

impl<'a> Reader<'a> {
    /// The type that a specifier names or defines. A struct that it defines also goes by `aliases`.
    pub(super) fn specified(&mut self, node: Node<'_>, aliases: &[&str]) -> Known<Type> {
        let (name, body) = (self.field_source(node, "name"), node.child_by_field_name("body"));
        let ty = self.deeper(|this| match (node.kind(), body) {
            ("enum_specifier", Some(body)) => this.enumeration(node, body),
            ("struct_specifier" | "class_specifier" | "union_specifier", Some(body)) => {
                this.record(node, body, aliases)
            }
            ("struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier", None) => {
                this.named_type(name.unwrap_or_default(), node)
            }
            _ => this
                .named_type(this.source(node), node)
                .or_else(|unknown| this.instantiated(node).unwrap_or(Err(unknown))),
        });
        let ty = ty
            .unwrap_or_else(|| Err(Unknown::because(self.place(node), format!("it nests more than {MAX_DEPTH} deep"))));
        if let (Some(name), Some(_)) = (name, body) {
            self.declare(name, Meaning::Type(ty.clone()));
        }
        ty
    }

    pub(super) fn named_type(&self, name: &str, at: Node<'_>) -> Known<Type> {
        let configured = &self.file.settings(self.db).host.types;
        if let Some(configured) = configured.get(name).or_else(|| configured.get(name.rsplit("::").next()?)) {
            return Ok(Type::configured(configured));
        }
        if let Some(Meaning::Type(ty)) = self.meaning(name) {
            return ty.clone();
        }
        for spelling in std::iter::once(name.to_owned()).chain(self.spellings(name)) {
            if let Some(ty) = library::lookup(&spelling, false) {
                let gtx_name =
                    spelling.strip_prefix("glm::aligned_").filter(|_| self.expansion.glm.has_gtx_aligned_types);
                if let Some(plain) = gtx_name.and_then(|name| library::lookup(&format!("glm::{name}"), false)) {
                    // A typedef, whose alignment is that of the size rounded up, and which leaves the size alone.
                    return match plain.size.next_power_of_two() {
                        align if align <= 16 => Ok(Type { align, ..plain }),
                        _ => Err(Unknown::of_type(self.place(at), name)),
                    };
                }
                let is_aligned = spelling.starts_with("glm::") && self.glm_aligns(at)?;
                return Ok(library::lookup(&spelling, is_aligned).unwrap_or(ty));
            }
        }
        Err(Unknown::of_type(self.place(at), name))
    }

    fn glm_aligns(&self, at: Node<'_>) -> Known<bool> {
        self.expansion.glm.aligns_by_default.clone().map_err(|reason| Unknown::because(self.place(at), reason))
    }

    /// `std::array<T, N>`, `glm::vec<N, T>` or `glm::mat<C, R, T>`.
    fn instantiated(&mut self, node: Node<'_>) -> Option<Known<Type>> {
        let template = std::iter::successors(Some(node), |node| node.child_by_field_name("name"))
            .find(|node| node.kind() == "template_type")?;
        let arguments = children(template.child_by_field_name("arguments")?);
        let spellings = self.spellings(self.source(node).split('<').next()?);
        let is = |name: &str| spellings.iter().any(|spelling| spelling == name);
        let (scalar, rows, columns) = match arguments[..] {
            [element, length] if is("std::array") => {
                return Some(self.described(element).and_then(|element| Ok(element.array(self.length(length)?))));
            }
            [rows, scalar] if is("glm::vec") => (scalar, rows, None),
            [columns, rows, scalar] if is("glm::mat") => (scalar, rows, Some(columns)),
            _ => return None,
        };
        let is_aligned = self.glm_aligns(node).ok()?;
        let scalar = self.described(scalar).ok().filter(|scalar| scalar.size <= 8 && scalar.size.is_power_of_two())?;
        let mut dimension = |node| self.length(node).ok().filter(|count| *count <= 4);
        let (rows, columns) = (dimension(rows)?, columns.map_or(Some(None), |columns| dimension(columns).map(Some))?);
        Some(Ok(library::glm_numbers(scalar, rows, columns, is_aligned)))
    }

    fn length(&mut self, node: Node<'_>) -> Known<u64> {
        let length = self.constant(node).and_then(|length| length.try_into().ok());
        length.ok_or_else(|| {
            Unknown::because(self.place(node), format!("the value of `{}` is not known", self.source(node)))
        })
    }

    /// The type of a `type_descriptor`, such as `float[4]`.
    pub(super) fn described(&mut self, node: Node<'_>) -> Known<Type> {
        let base = self.specified(node.child_by_field_name("type").unwrap_or(node), &[]);
        match node.child_by_field_name("declarator") {
            Some(declarator) => self.declared(declarator, base).ty,
            None => base,
        }
    }

    /// A declarator reads from the outside in: in `a[2][3]`, the type is first repeated three times.
    pub(super) fn declared<'tree>(&mut self, declarator: Node<'tree>, ty: Known<Type>) -> Declared<'tree> {
        let mut declared = Declared { name: None, ty, is_function: false };
        let layers = std::iter::successors(Some(declarator), |node| match node.kind() {
            "parenthesized_declarator" | "reference_declarator" | "attributed_declarator" => node.named_child(0),
            _ => node.child_by_field_name("declarator"),
        });
        for (depth, node) in layers.enumerate() {
            match node.kind().trim_start_matches("abstract_") {
                "array_declarator" if depth < MAX_DEPTH => {
                    let length = node.child_by_field_name("size").map_or(Ok(0), |size| self.length(size));
                    declared.ty = declared.ty.and_then(|element| Ok(element.array(length?)));
                }
                "array_declarator" => {
                    declared.ty = Err(Unknown::because(self.place(node), "it has too many dimensions"))
                }
                "pointer_declarator" | "pointer_type_declarator" | "reference_declarator" => {
                    (declared.ty, declared.is_function) = (Ok(library::pointer()), false);
                }
                "function_declarator" => declared.is_function = true,
                "identifier" | "field_identifier" | "type_identifier" | "primitive_type" => declared.name = Some(node),
                _ => {}
            }
        }
        declared
    }

    /// The names of those declarators that are nothing but a name.
    fn plain_names(&self, node: Node<'_>) -> Vec<&'a str> {
        let inner = |node: Node<'_>| {
            let name = if node.kind() == "init_declarator" { node.child_by_field_name("declarator")? } else { node };
            name.kind().ends_with("identifier").then(|| self.source(name))
        };
        declarators(node).into_iter().filter_map(inner).collect()
    }

    /// The type before a declaration's declarators. An unnamed struct takes their names.
    pub(super) fn base_type(&mut self, declaration: Node<'_>) -> Known<Type> {
        let Some(specifier) = declaration.child_by_field_name("type") else {
            return Err(Unknown::because(self.place(declaration), "this declaration has no type"));
        };
        let lends_names = declaration.kind() == "type_definition" || specifier.child_by_field_name("name").is_none();
        self.specified(specifier, &if lends_names { self.plain_names(declaration) } else { Vec::new() })
    }

    pub(super) fn typedef(&mut self, node: Node<'_>) {
        let (base, attributes) = (self.base_type(node), self.attributes(node));
        for declarator in declarators(node) {
            let Declared { name: Some(name), ty, .. } = self.declared(declarator, base.clone()) else { continue };
            // Unlike any other, this alignment leaves the size alone.
            let ty = ty.and_then(|ty| Ok(Type { align: attributes.clone()?.align.unwrap_or(ty.align), ..ty }));
            self.declare(self.source(name), Meaning::Type(ty));
        }
    }

    /// Variables matter for the constants among them, and for a struct that their type defines.
    pub(super) fn variables(&mut self, node: Node<'_>) {
        if node.child_by_field_name("type").is_some_and(|ty| ty.child_by_field_name("body").is_some()) {
            _ = self.base_type(node);
        }
        if !children(node).iter().any(|child| matches!(self.source(*child), "const" | "constexpr")) {
            return;
        }
        let defaults: Vec<_> = node.children_by_field_name("default_value", &mut node.walk()).collect();
        for declarator in declarators(node) {
            let default = defaults.iter().copied().find(|value| value.start_byte() >= declarator.end_byte());
            let name = declarator.child_by_field_name("declarator").unwrap_or(declarator);
            let value = declarator.child_by_field_name("value").or(default).and_then(|value| self.constant(value));
            self.declare(self.source(name), Meaning::Constant(value));
        }
    }

    fn enumeration(&mut self, node: Node<'_>, body: Node<'_>) -> Known<Type> {
        let name = self.field_source(node, "name").unwrap_or_default();
        let is_scoped = node.child(1).is_some_and(|word| matches!(word.kind(), "class" | "struct"));
        let (mut next, mut fits) = (Some(0), true);
        for enumerator in children(body) {
            let value = enumerator.child_by_field_name("value").map_or(next, |value| self.constant(value));
            let own_name = self.field_source(enumerator, "name").filter(|_| enumerator.kind() == "enumerator");
            next = own_name.and(value).and_then(|value| value.checked_add(1));
            fits &= value.is_none_or(|value| (i32::MIN.into()..=u32::MAX.into()).contains(&value));
            let Some(own_name) = own_name else { continue };
            self.declare(&format!("{name}::{own_name}"), Meaning::Constant(value));
            if !is_scoped {
                self.declare(own_name, Meaning::Constant(value));
            }
        }
        match node.child_by_field_name("base") {
            Some(base) => self.specified(base, &[]),
            None if fits && !self.attributes(node)?.is_packed => self.named_type("int", node),
            None => Err(Unknown::of_type(self.place(node), name)),
        }
    }
}
