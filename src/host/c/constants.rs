//! Integer constant expressions.

use tree_sitter::Node;

use super::{Meaning, Reader, children};
use crate::host::model::arithmetic;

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

impl Reader<'_> {
    pub(super) fn constant(&mut self, node: Node<'_>) -> Option<i128> {
        let text = self.text;
        let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
        let operand = |this: &mut Self, node: Option<Node<'_>>| this.deeper(|this| this.constant(node?))?;
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "number_literal" => literal(source(node)),
            "identifier" | "qualified_identifier" | "type_descriptor" => match self.meaning(source(node)) {
                Some(Meaning::Constant(value)) => *value,
                _ => None,
            },
            "parenthesized_expression" | "initializer_list" | "argument_list" => match children(node).as_slice() {
                [only] => operand(self, Some(*only)),
                _ => None,
            },
            "cast_expression" => operand(self, field("value")).filter(|value| (0..128).contains(value)),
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
                arithmetic(left, source(field("operator")?), right)
            }
            _ => None,
        }
    }
}
