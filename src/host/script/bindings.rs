//! Which declaration a name means, and whether its value can change.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::method_call;
use crate::host::model::MAX_DEPTH;
use crate::host::tree::{children, descendants};

/// Beyond so many uses of a name, it is not worked out which of them change it.
const MAX_USES: usize = 256;

const FUNCTIONS: [&str; 6] = [
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "generator_function",
    "generator_function_declaration",
];

/// Expressions that have the value of the one inside them.
pub const WRAPPERS: [&str; 4] =
    ["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"];

/// The parts of a pipeline's descriptor that no check reads. Programs change them between two pipelines.
pub const FIXED_FUNCTIONS: [&str; 3] = ["depthStencil", "multisample", "primitive"];

#[derive(Clone, Copy)]
pub enum Binding<'t> {
    /// A variable, by its initializer.
    Variable {
        value: Node<'t>,
        is_constant: bool,
    },
    Function(Node<'t>),
    /// By its name's node.
    Parameter(Node<'t>),
    /// The default export of the module that this string names.
    Import(Node<'t>),
    /// Another export, by its name there.
    NamedImport {
        source: Node<'t>,
        name: Node<'t>,
    },
    Other,
}

pub struct Bindings<'t> {
    text: &'t str,
    /// Each name's declarations, with the bytes in which they are in scope.
    declared: FxHashMap<&'t str, Vec<(std::ops::Range<usize>, Binding<'t>)>>,
    uses: FxHashMap<&'t str, Vec<Node<'t>>>,
}

impl<'t> Bindings<'t> {
    pub fn of(root: Node<'t>, text: &'t str) -> Self {
        let mut bindings = Self { text, declared: FxHashMap::default(), uses: FxHashMap::default() };
        // The blocks and functions around the node.
        let mut scopes = vec![root];
        for node in descendants(root) {
            while scopes.pop_if(|scope| *scope != root && scope.end_byte() <= node.start_byte()).is_some() {}
            bindings.add(node, &scopes);
            let blocks = ["statement_block", "for_statement", "for_in_statement", "switch_body", "catch_clause"];
            if blocks.contains(&node.kind()) || FUNCTIONS.contains(&node.kind()) {
                scopes.push(node);
            }
        }
        bindings
    }

    fn declare(&mut self, pattern: Option<Node<'t>>, scope: Node<'t>, binding: Binding<'t>) {
        let Some(pattern) = pattern else { return };
        let is_name = |node: &Node<'_>| ["identifier", "shorthand_property_identifier_pattern"].contains(&node.kind());
        for name in descendants(pattern).filter(is_name) {
            let binding = if name == pattern { binding } else { Binding::Other };
            self.declared.entry(&self.text[name.byte_range()]).or_default().push((scope.byte_range(), binding));
        }
    }

    fn add(&mut self, node: Node<'t>, scopes: &[Node<'t>]) {
        let (field, block) = (|name| node.child_by_field_name(name), scopes[scopes.len() - 1]);
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
                self.uses.entry(&self.text[node.byte_range()]).or_default().push(node);
            }
            "lexical_declaration" => {
                let is_constant = field("kind").is_some_and(|keyword| keyword.kind() == "const");
                for declarator in children(node) {
                    let value = declarator.child_by_field_name("value");
                    let binding = value.map_or(Binding::Other, |value| Binding::Variable { value, is_constant });
                    self.declare(declarator.child_by_field_name("name"), block, binding);
                }
            }
            "variable_declaration" => {
                let function = scopes.iter().rev().take(MAX_DEPTH).find(|scope| FUNCTIONS.contains(&scope.kind()));
                for declarator in children(node) {
                    self.declare(
                        declarator.child_by_field_name("name"),
                        *function.unwrap_or(&scopes[0]),
                        Binding::Other,
                    );
                }
            }
            "required_parameter" | "optional_parameter" if FUNCTIONS.contains(&block.kind()) => {
                self.declare(field("pattern"), block, field("pattern").map_or(Binding::Other, Binding::Parameter));
            }
            "arrow_function" => {
                self.declare(field("parameter"), node, field("parameter").map_or(Binding::Other, Binding::Parameter));
            }
            "function_declaration" => self.declare(field("name"), block, Binding::Function(node)),
            "for_in_statement" => self.declare(field("left"), node, Binding::Other),
            "catch_clause" => self.declare(field("parameter"), node, Binding::Other),
            "import_statement" => {
                let clause = children(node).into_iter().find(|child| child.kind() == "import_clause");
                let Some((clause, source)) = clause.zip(field("source")) else { return };
                for part in children(clause).into_iter().filter(|part| part.kind() != "named_imports") {
                    self.declare(Some(part), block, Binding::Import(source));
                }
                for specifier in descendants(clause).filter(|node| node.kind() == "import_specifier") {
                    let [name, alias] = ["name", "alias"].map(|field| specifier.child_by_field_name(field));
                    let binding = name.map_or(Binding::Other, |name| Binding::NamedImport { source, name });
                    self.declare(alias.or(name), block, binding);
                }
            }
            _ => {}
        }
    }

    /// `None` for a global. The range is the declaration's scope.
    fn innermost(&self, name: Node<'t>) -> Option<&(std::ops::Range<usize>, Binding<'t>)> {
        let declared = self.declared.get(&self.text[name.byte_range()])?;
        declared.iter().filter(|(scope, _)| scope.contains(&name.start_byte())).min_by_key(|(scope, _)| scope.len())
    }

    pub fn find(&self, name: Node<'t>) -> Option<Binding<'t>> {
        self.innermost(name).map(|(_, binding)| *binding)
    }

    /// Whether `test` holds wherever the name is written in its scope. Names that shadow it count too.
    fn all_uses(&self, name: Node<'t>, test: impl Fn(Node<'t>) -> bool) -> bool {
        let (Some((scope, _)), Some(uses)) = (self.innermost(name), self.uses.get(&self.text[name.byte_range()]))
        else {
            return false;
        };
        let [first, past] = [scope.start, scope.end].map(|offset| uses.partition_point(|it| it.start_byte() < offset));
        past - first <= MAX_USES && uses[first..past].iter().all(|node| test(*node))
    }

    pub fn is_never_assigned(&self, name: Node<'t>) -> bool {
        self.all_uses(name, |node| !is_assigned(node))
    }

    /// Whether the array or object that the name holds is only ever put into descriptors, or read.
    pub fn is_never_changed(&self, name: Node<'t>) -> bool {
        self.all_uses(name, |node| self.only_reads(node))
    }

    fn names_fixed_function(&self, member: Node<'t>) -> bool {
        member.child_by_field_name("property").is_some_and(|it| FIXED_FUNCTIONS.contains(&&self.text[it.byte_range()]))
    }

    fn only_reads(&self, mut node: Node<'t>) -> bool {
        for _ in 0..MAX_DEPTH {
            let Some(parent) = node.parent() else { return false };
            let is = |field| parent.child_by_field_name(field) == Some(node);
            match parent.kind() {
                "variable_declarator" => return is("name"),
                "required_parameter" | "optional_parameter" => return is("pattern"),
                "arrow_function" => return is("parameter"),
                "object" | "pair" | "array" | "spread_element" | "export_specifier" | "import_specifier" => {
                    return true;
                }
                "arguments" => {
                    let method = parent.parent().and_then(method_call).map(|(name, _)| &self.text[name.byte_range()]);
                    return method.is_some_and(|name| name.starts_with("create"));
                }
                "member_expression" if self.names_fixed_function(parent) => return true,
                "member_expression" | "subscript_expression" => node = parent,
                kind if WRAPPERS.contains(&kind) => node = parent,
                _ => return false,
            }
        }
        false
    }
}

fn is_assigned(name: Node<'_>) -> bool {
    let Some(parent) = name.parent() else { return false };
    match parent.kind() {
        "assignment_expression" | "augmented_assignment_expression" | "for_in_statement" => {
            parent.child_by_field_name("left") == Some(name)
        }
        kind => kind == "update_expression" || kind.ends_with("_pattern"),
    }
}
