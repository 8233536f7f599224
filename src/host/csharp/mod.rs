//! Reads the structs of a C# file.

mod library;
mod neighbours;
mod record;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::declarations::Declarations;
use super::model::{Known, MAX_DEPTH, Record, Type, Unknown, arithmetic};
use super::tree::{self, children, descendants, locate};
use crate::base::config::HostType;
use crate::base::db::{Db, File, Location};

#[derive(Clone, Copy)]
enum Meaning<'t> {
    Struct(Node<'t>),
    Enum(Node<'t>),
    /// By its target.
    Alias(Node<'t>),
    /// By its value.
    Constant(Node<'t>),
    /// A class or the like, or a name that the file declares twice.
    Other,
}

struct Reader<'t> {
    db: &'t dyn Db,
    /// How many files led to this one.
    remove: u8,
    file: File,
    text: &'t str,
    configured: &'t BTreeMap<String, HostType>,
    /// By their last name.
    names: FxHashMap<&'t str, Meaning<'t>>,
    /// Those that it uses.
    namespaces: Vec<&'t str>,
    /// Those that it declares.
    own_namespaces: Vec<&'t str>,
    /// `None` while the struct is being laid out.
    records: FxHashMap<Node<'t>, Option<Arc<Record>>>,
    constants: FxHashMap<Node<'t>, Option<i128>>,
    /// The parser takes an `#else` branch for a comment, and this one may declare a twin of something.
    has_hidden_branch: bool,
    depth: usize,
}

pub fn read(db: &dyn Db, file: File) -> Declarations {
    let Some(tree) = parse(db, file) else { return Declarations::default() };
    let mut reader = Reader::new(db, file, tree.root_node(), 0);
    let structs = descendants(tree.root_node()).filter(|node| node.kind() == "struct_declaration");
    let records = structs.filter_map(|node| reader.record(node)).collect();
    let error = tree::first_error(tree.root_node()).map(|error| reader.syntax_error(error));
    Declarations { records, error, ..Declarations::default() }
}

fn parse(db: &dyn Db, file: File) -> Option<tree_sitter::Tree> {
    tree::parse(tree_sitter_c_sharp::LANGUAGE, file.text(db))
}

impl<'t> Reader<'t> {
    fn new(db: &'t dyn Db, file: File, root: Node<'t>, remove: u8) -> Self {
        let (text, configured) = (file.text(db), &file.settings(db).host.types);
        let (names, namespaces, own_namespaces, records, constants, has_hidden_branch, depth) = Default::default();
        let mut reader = Self {
            db,
            remove,
            file,
            text,
            configured,
            names,
            namespaces,
            own_namespaces,
            records,
            constants,
            has_hidden_branch,
            depth,
        };
        descendants(root).for_each(|node| reader.declare(node));
        reader
    }

    fn source(&self, node: Node<'_>) -> &'t str {
        &self.text[node.byte_range()]
    }

    fn place(&self, node: Node<'_>) -> Location {
        locate(self.file, node)
    }

    fn syntax_error(&self, error: Node<'_>) -> Arc<Unknown> {
        Unknown::syntax(self.place(error), "a token is missing or out of place")
    }

    fn has_modifier(&self, declaration: Node<'_>, word: &str) -> bool {
        children(declaration).iter().any(|child| child.kind() == "modifier" && self.source(*child) == word)
    }

    fn name(&mut self, declaration: Node<'t>, meaning: Meaning<'t>) {
        if let Some(name) = declaration.child_by_field_name("name") {
            self.names.entry(self.source(name)).and_modify(|known| *known = Meaning::Other).or_insert(meaning);
        }
    }

    fn declare(&mut self, node: Node<'t>) {
        match node.kind() {
            "preproc_else" => {
                let mut words = self.source(node).split_whitespace();
                self.has_hidden_branch |= words.any(|word| ["struct", "enum", "const", "using"].contains(&word));
            }
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                self.own_namespaces.extend(node.child_by_field_name("name").map(|name| self.source(name)));
            }
            "struct_declaration" => self.name(node, Meaning::Struct(node)),
            "enum_declaration" => self.name(node, Meaning::Enum(node)),
            "class_declaration" | "record_declaration" | "interface_declaration" | "type_parameter" => {
                self.name(node, Meaning::Other);
            }
            "using_directive" => match children(node)[..] {
                [namespace] => self.namespaces.push(self.source(namespace)),
                [_, target] => self.name(node, Meaning::Alias(target)),
                _ => {}
            },
            "field_declaration" if self.has_modifier(node, "const") => {
                for declarator in declarators(node) {
                    self.name(
                        declarator,
                        children(declarator).get(1).map_or(Meaning::Other, |it| Meaning::Constant(*it)),
                    );
                }
            }
            _ => {}
        }
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth > MAX_DEPTH { None } else { work(self) };
        self.depth -= 1;
        result
    }

    fn ty(&mut self, node: Node<'t>) -> Known<Type> {
        let found = self.deeper(|this| this.named_type(node));
        found.unwrap_or_else(|| Err(Unknown::of_type(self.place(node), self.source(node))))
    }

    fn named_type(&mut self, node: Node<'t>) -> Option<Known<Type>> {
        let path = self.source(node).trim_start_matches("global::");
        let last = path.rsplit('.').next()?;
        if let Some(configured) = self.configured.get(path).or(self.configured.get(last)) {
            return Some(Ok(Type::configured(configured)));
        }
        if let Some(known) = library::keyword(path).or_else(|| library::lookup(path)) {
            return Some(Ok(known));
        }
        // A qualifier that the file does not declare leads to another file's type of the same name.
        let is_own = path.split('.').rev().nth(1).is_none_or(|qualifier| self.names.contains_key(qualifier));
        match self.names.get(last).copied().filter(|_| is_own) {
            Some(meaning) => self.declared_type(meaning),
            None => {
                let in_library = self.namespaces.iter().find_map(|space| library::lookup(&format!("{space}.{path}")));
                in_library.map(Ok).or_else(|| self.neighbour(path)?.types.get(last).cloned())
            }
        }
    }

    fn declared_type(&mut self, meaning: Meaning<'t>) -> Option<Known<Type>> {
        match meaning {
            Meaning::Struct(inner) => Some(Type::record(&self.record(inner)?)),
            Meaning::Enum(inner) => match child_of_kind(inner, "base_list") {
                Some(bases) => Some(self.ty(*children(bases).first()?)),
                None => library::keyword("int").map(Ok),
            },
            Meaning::Alias(target) => Some(self.ty(target)),
            Meaning::Constant(_) | Meaning::Other => None,
        }
    }

    fn constant(&mut self, node: Node<'t>) -> Option<i128> {
        if let Some(known) = self.constants.get(&node) {
            return *known;
        }
        let value = self.deeper(|this| this.evaluate(node));
        self.constants.insert(node, value);
        value
    }

    fn evaluate(&mut self, node: Node<'t>) -> Option<i128> {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "integer_literal" => tree::integer(self.source(node)).map(i128::from),
            "parenthesized_expression" | "argument" | "bracketed_argument_list" => {
                self.constant(*children(node).first()?)
            }
            "sizeof_expression" => Some(library::keyword(self.source(field("type")?))?.size.into()),
            "binary_expression" => {
                let (left, right) = (self.constant(field("left")?)?, self.constant(field("right")?)?);
                arithmetic(left, self.source(field("operator")?), right)
            }
            "member_access_expression" if self.names.contains_key(self.source(field("expression")?)) => {
                self.constant(field("name")?)
            }
            "member_access_expression" => {
                self.neighbour(self.source(node))?.constants.get(self.source(field("name")?)).copied()
            }
            "identifier" => match *self.names.get(self.source(node))? {
                Meaning::Constant(value) => self.constant(value),
                _ => None,
            },
            _ => None,
        }
    }
}

fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

fn declarators(field: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parts = child_of_kind(field, "variable_declaration").map(children).unwrap_or_default();
    parts.into_iter().filter(|part| part.kind() == "variable_declarator")
}
