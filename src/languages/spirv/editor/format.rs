//! Lays text out as disassemblers do: one instruction to a line, with the opcodes in a column.
//!
//! Comments, single blank lines and line breaks among an instruction's operands are kept.

use rowan::{GreenNodeData, NodeOrToken};

use crate::base::db::{Db, File};
use crate::languages::spirv::assembly::{Syntax, split_head, tokens_of};
use crate::languages::spirv::binary::OPCODE_COLUMN;
use crate::languages::spirv::view::{Form, View};

pub fn format(db: &dyn Db, view: &View<'_>, file: File, indent: &str) -> Result<String, String> {
    let Form::Text { skeleton, functions, .. } = view.form else { return Err("it is a binary".into()) };
    if !skeleton.errors.is_empty() || functions.iter().any(|function| !function.errors.is_empty()) {
        return Err("it has syntax errors".into());
    }
    let mut printer = Printer { text: String::new(), gap: "", indent, is_after_comment: false };
    printer.node(file.tree(db));
    if !printer.text.is_empty() {
        printer.text.push('\n');
    }
    Ok(printer.text)
}

struct Printer<'p> {
    text: String,
    /// The white space before the next token.
    gap: &'p str,
    indent: &'p str,
    is_after_comment: bool,
}

impl<'p> Printer<'p> {
    fn node(&mut self, node: &'p GreenNodeData) {
        let tokens = tokens_of(node, 0.into());
        let (result, opcode, _) = split_head(&tokens);
        let head = 2 * usize::from(result.is_some()) + usize::from(opcode.is_some());
        let mut position = 0;
        for child in node.children() {
            let token = match child {
                NodeOrToken::Node(child) => {
                    self.node(child);
                    continue;
                }
                NodeOrToken::Token(token) => token,
            };
            let (kind, text) = (Syntax::from(token.kind()), token.text());
            match kind {
                Syntax::Whitespace => {
                    self.gap = text;
                    continue;
                }
                Syntax::Comment if self.line_breaks() == 0 && !self.text.is_empty() => self.text.push(' '),
                Syntax::Comment => self.start_line(if self.gap.ends_with([' ', '\t']) { OPCODE_COLUMN } else { 0 }),
                _ if position == 0 => {
                    self.start_line(OPCODE_COLUMN.saturating_sub(result.map_or(0, |it| it.text.len() + " = ".len())))
                }
                _ if self.is_after_comment || position >= head && self.line_breaks() > 0 => {
                    self.start_line(OPCODE_COLUMN);
                    self.text.push_str(self.indent);
                }
                _ if self.gap.is_empty() => {}
                _ => self.text.push(' '),
            }
            self.is_after_comment = kind == Syntax::Comment;
            self.text.push_str(if self.is_after_comment { text.trim_end_matches([' ', '\t']) } else { text });
            position += usize::from(!self.is_after_comment);
            self.gap = "";
        }
    }

    fn line_breaks(&self) -> usize {
        self.gap.matches(['\r', '\n']).count() - self.gap.matches("\r\n").count()
    }

    fn start_line(&mut self, column: usize) {
        let breaks = if self.text.is_empty() { 0 } else { self.line_breaks().clamp(1, 2) };
        self.text.extend(std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(' ', column)));
    }
}
