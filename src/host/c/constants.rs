//! Integer constant expressions.

use tree_sitter::Node;

use super::preprocessor::Macro;
use super::{Reader, children, parse};
use crate::host::model::arithmetic;

/// In one expression.
const MAX_EXPANSIONS: usize = 256;

fn literal(text: &str) -> Option<i128> {
    let digits = text.to_ascii_lowercase().replace('\'', "");
    let digits = digits.trim_end_matches(['u', 'l', 'z']);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    i128::from_str_radix(digits, radix).ok()
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Reader<'_> {
    /// Macros are replaced as text, so `#define N 1 + 1` makes `N * 2` three.
    pub(super) fn constant(&mut self, node: Node<'_>) -> Option<i128> {
        let text = self.source(node);
        self.preprocessor.expansions = 0;
        let expanded = if text.contains("defined") { text.to_owned() } else { self.expand(text)? };
        if expanded == text {
            return self.evaluate(node, text, node.start_byte());
        }
        let statement = format!("int x = {expanded};");
        let tree = parse(&statement).filter(|tree| !tree.root_node().has_error())?;
        let declarator = tree.root_node().named_child(0)?.child_by_field_name("declarator")?;
        self.evaluate(declarator.child_by_field_name("value")?, &statement, 0)
    }

    fn expand(&mut self, text: &str) -> Option<String> {
        let mut expanded = String::new();
        for part in text.split_inclusive(|character| !is_word_character(character)) {
            let word = part.trim_end_matches(|character| !is_word_character(character));
            let Some(Macro::Text(value)) = self.preprocessor.macros.get(word).cloned() else {
                expanded += part;
                continue;
            };
            self.preprocessor.expansions += 1;
            if self.preprocessor.expansions > MAX_EXPANSIONS {
                return None;
            }
            expanded += &format!(" {} {}", self.expand(&value)?, &part[word.len()..]);
        }
        Some(expanded)
    }

    /// `text` holds the node, and starts at offset `base` of the node's tree.
    fn evaluate(&mut self, node: Node<'_>, text: &str, base: usize) -> Option<i128> {
        let source = |node: Node<'_>| text.get(node.start_byte() - base..node.end_byte() - base).unwrap_or_default();
        let operand = |this: &mut Self, node: Option<Node<'_>>| this.deeper(|this| this.evaluate(node?, text, base))?;
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "number_literal" => literal(source(node)),
            "identifier" | "qualified_identifier" | "type_descriptor" => {
                match self.preprocessor.macros.get(source(node)) {
                    Some(Macro::Text(value)) => literal(value),
                    _ => self.named_constant(source(node)),
                }
            }
            "parenthesized_expression" | "initializer_list" | "argument_list" => match children(node).as_slice() {
                [only] => operand(self, Some(*only)),
                _ => None,
            },
            "cast_expression" => operand(self, field("value")).filter(|value| (0..128).contains(value)),
            "preproc_defined" => self.preprocessor.is_defined(source(*children(node).first()?)).map(i128::from),
            "sizeof_expression" | "alignof_expression" => {
                let argument = field("type").or(field("value"))?;
                let name = source(argument).trim_matches(['(', ')', ' ']);
                let ty = self.named_type(name.trim_start_matches("struct "), node).ok()?;
                Some(if node.kind() == "sizeof_expression" { ty.size } else { ty.align }.into())
            }
            "unary_expression" => {
                let value = operand(self, field("argument"))?;
                match source(field("operator")?) {
                    "!" => Some((value == 0).into()),
                    operator @ ("-" | "+") => arithmetic(0, operator, value),
                    _ => None,
                }
            }
            "binary_expression" => {
                let (left, right) = (operand(self, field("left"))?, operand(self, field("right"))?);
                Some(i128::from(match source(field("operator")?) {
                    "&&" => left != 0 && right != 0,
                    "||" => left != 0 || right != 0,
                    "==" => left == right,
                    "!=" => left != right,
                    "<" => left < right,
                    ">" => left > right,
                    "<=" => left <= right,
                    ">=" => left >= right,
                    operator => return arithmetic(left, operator, right),
                }))
            }
            _ => None,
        }
    }
}
