//! Lays text out as disassemblers do: one instruction to a line, with the opcodes in a column.
//!
//! Comments, single blank lines and line breaks among an instruction's operands are kept.

use smallvec::SmallVec;

use crate::base::db::{Db, File};
use crate::languages::spirv::assembly::{Splitter, Syntax, Token, Trivia, split_head};
use crate::languages::spirv::binary::OPCODE_COLUMN;
use crate::languages::spirv::view::{Form, View};

pub fn format(db: &dyn Db, view: &View<'_>, file: File, indent: &str) -> Result<String, String> {
    let Form::Text { skeleton, functions, .. } = view.form else { return Err("it is a binary".into()) };
    if !skeleton.errors.is_empty() || functions.iter().any(|function| !function.errors.is_empty()) {
        return Err("it has syntax errors".into());
    }
    let mut printer = Printer { text: String::new(), gap: "", indent, is_after_comment: false };
    let mut splitter = Splitter::new(file.text(db), Trivia::Keep);
    while let Some((tokens, _)) = splitter.next() {
        printer.instruction(tokens);
    }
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
    fn instruction(&mut self, tokens: &[Token<'p>]) {
        const LONGEST_HEAD: usize = 3;
        let significant = tokens.iter().filter(|token| !token.kind.is_trivia());
        let first: SmallVec<[_; LONGEST_HEAD]> = significant.take(LONGEST_HEAD).copied().collect();
        let (result, opcode, _) = split_head(&first);
        let head = 2 * usize::from(result.is_some()) + usize::from(opcode.is_some());
        let mut position = 0;
        for &Token { kind, text, .. } in tokens {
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
