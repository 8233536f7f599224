//! Reads the structs of a C or C++ file, and of the headers that it includes from its own project.

mod commands;
mod conditions;
mod constants;
mod expansion;
mod glm;
mod initializers;
mod library;
mod record;
mod types;
mod vertex;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Tree};

use self::expansion::Expansion;
pub use self::initializers::first_positional;
use super::declarations::Declarations;
use super::model::{Known, MAX_DEPTH, Record, Type, Unknown};
use super::pipeline::model::VertexBuffer;
use super::tree::{self, children};
use crate::base::db::{Db, File, Location};

#[derive(Clone)]
enum Meaning {
    Type(Known<Type>),
    Constant(Option<i128>),
}

struct Reader<'a> {
    db: &'a dyn Db,
    file: File,
    expansion: &'a Expansion,
    text: &'a str,
    /// The enclosing namespaces, structs and functions.
    scope: Vec<String>,
    /// By full name.
    names: FxHashMap<String, Meaning>,
    /// Each with the scope in which it is in use.
    used_namespaces: Vec<(Vec<String>, String)>,
    records: Vec<Arc<Record>>,
    vertex_buffers: Vec<VertexBuffer>,
    /// The places of the structs that may have an empty class at their start.
    starting_empty: FxHashSet<Location>,
    depth: usize,
}

fn parse(text: &str) -> Option<Tree> {
    // The grammar knows no `__declspec` with an argument. This spelling is as long, so every place stays the same.
    tree::parse(tree_sitter_cpp::LANGUAGE, &text.replace("__declspec(align(", "alignas(        ("))
}

/// The first place where the parser had to recover, unless that is within code that holds no member.
fn first_error(node: Node<'_>) -> Option<Node<'_>> {
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            return Some(node);
        }
        if node.has_error() && !matches!(node.kind(), "compound_statement" | "parameter_list" | "initializer_list") {
            let inside: Vec<_> = node.children(&mut node.walk()).collect();
            pending.extend(inside.into_iter().rev());
        }
    }
    None
}

/// The first error in a declaration that may hide a struct. Those elsewhere come from macros such as `CALLBACK`.
fn first_error_near_struct<'t>(root: Node<'t>, text: &str) -> Option<Node<'t>> {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let kind = node.kind();
        let is_group =
            ["translation_unit", "namespace_definition", "declaration_list", "linkage_specification"].contains(&kind);
        if is_group {
            pending.extend(children(node).into_iter().rev().filter(Node::has_error));
        } else if text.get(node.byte_range()).is_some_and(mentions_struct)
            && let Some(error) = first_error(node)
        {
            return Some(error);
        }
    }
    None
}

fn mentions_struct(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric()).any(|word| ["struct", "class", "union"].contains(&word))
}

/// The structs, and the file's first syntax error. Macros cause many that do no harm, so the error matters only where
/// a struct is missing.
pub fn read(db: &dyn Db, file: File) -> Declarations {
    let plain = match Expansion::new(db, file, &[]) {
        Ok(plain) => plain,
        Err(error) => return Declarations::unreadable(error),
    };
    let mut read = read_expansion(db, file, &plain);
    conditions::doubt(db, file, &plain, &mut read.records);
    read
}

fn read_expansion(db: &dyn Db, file: File, expansion: &Expansion) -> Declarations {
    let (scope, names, used_namespaces, records, vertex_buffers, starting_empty) = Default::default();
    let mut reader = Reader {
        db,
        file,
        expansion,
        text: &expansion.text,
        scope,
        names,
        used_namespaces,
        records,
        vertex_buffers,
        starting_empty,
        depth: 0,
    };
    let Some(tree) = parse(reader.text) else { return Declarations::default() };
    let root = tree.root_node();
    reader.item(root);
    let error = if reader.records.is_empty() { first_error(root) } else { first_error_near_struct(root, reader.text) };
    let error = error.map(|error| reader.syntax_error(error));
    Declarations { error, records: reader.records, vertex_buffers: reader.vertex_buffers, pipelines: Vec::new() }
}

impl<'a> Reader<'a> {
    fn source(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field_source(&self, node: Node<'_>, field: &str) -> Option<&'a str> {
        node.child_by_field_name(field).map(|child| self.source(child))
    }

    fn place(&self, node: Node<'_>) -> Location {
        self.place_of(node.byte_range())
    }

    fn place_of(&self, range: std::ops::Range<usize>) -> Location {
        self.expansion.place(range).unwrap_or(Location { file: self.file, range: Default::default() })
    }

    fn syntax_error(&self, error: Node<'_>) -> Arc<Unknown> {
        let line = self.source(error).lines().next().unwrap_or_default();
        let place = self.place_of(error.start_byte()..error.start_byte() + line.len());
        match error.is_missing() {
            true => Unknown::syntax(place, format!("expected `{}`", error.kind())),
            false => Unknown::syntax(place, "this is not C or C++, or a bracket or a `;` is missing near it"),
        }
    }

    /// Runs `work` one level down, unless that is past the limit.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.depth < MAX_DEPTH).then(|| {
            self.depth += 1;
            let result = work(self);
            self.depth -= 1;
            result
        })
    }

    fn within<T>(&mut self, scope: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.push(scope.into());
        let result = work(self);
        self.scope.pop();
        result
    }

    fn declare(&mut self, name: &str, meaning: Meaning) {
        let path = self.scope.iter().map(String::as_str).chain([name]).collect::<Vec<_>>().join("::");
        let meaning = match (self.names.get(&path), meaning) {
            (Some(Meaning::Constant(old)), Meaning::Constant(new)) if *old != new => Meaning::Constant(None),
            (_, meaning) => meaning,
        };
        self.names.insert(path, meaning);
    }

    /// The name itself, and what it is in each namespace that is in use.
    fn spellings(&self, name: &str) -> Vec<String> {
        let name: String = name.trim_start_matches("::").split_whitespace().collect();
        let in_force = self.used_namespaces.iter().filter(|(scope, _)| self.scope.starts_with(scope));
        let used = in_force.map(|(_, namespace)| format!("{namespace}::{name}"));
        std::iter::once(name.clone()).chain(used).collect()
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let spellings = self.spellings(name);
        (0..=self.scope.len()).rev().find_map(|depth| {
            let prefix: String = self.scope[..depth].iter().map(|scope| format!("{scope}::")).collect();
            spellings.iter().find_map(|name| self.names.get(&format!("{prefix}{name}")))
        })
    }

    fn items(&mut self, node: Node<'_>) {
        children(node).into_iter().for_each(|child| self.item(child));
    }

    /// Takes in all that `node` declares, other than a struct's members.
    fn item(&mut self, node: Node<'_>) {
        self.deeper(|this| match node.kind() {
            "translation_unit" | "declaration_list" | "linkage_specification" | "ERROR" => this.items(node),
            "namespace_definition" => match this.field_source(node, "name") {
                Some(name) => this.within(name, |this| this.items(node)),
                None => this.items(node),
            },
            "function_definition" => this.items(node),
            "compound_statement" => this.within(&node.start_byte().to_string(), |this| this.items(node)),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
                _ = this.specified(node, &[]);
            }
            "declaration" | "field_declaration" => {
                this.variables(node);
                this.vertex_attributes(node);
            }
            "expression_statement" | "if_statement" | "else_clause" | "for_statement" | "for_range_loop" => {
                this.items(node)
            }
            "type_definition" => this.typedef(node),
            "alias_declaration" => {
                if let (Some(name), Some(ty)) = (this.field_source(node, "name"), node.child_by_field_name("type")) {
                    let ty = this.described(ty);
                    this.declare(name, Meaning::Type(ty));
                }
            }
            "using_declaration" => this.using(node),
            _ => {}
        });
    }

    fn using(&mut self, node: Node<'_>) {
        let Some(&path) = children(node).last() else { return };
        let name = self.source(path);
        if self.source(node).split_whitespace().nth(1) != Some("namespace") {
            let meaning = self.meaning(name).cloned().unwrap_or_else(|| Meaning::Type(self.named_type(name, path)));
            self.declare(name.rsplit("::").next().unwrap_or(name), meaning);
        } else if self.used_namespaces.len() < MAX_DEPTH {
            let used = (self.scope.clone(), name.to_owned());
            self.used_namespaces.retain(|earlier| *earlier != used);
            self.used_namespaces.push(used);
        }
    }
}
