//! Operands and instructions that are written as the words of a binary.

use rowan::TextRange;

use super::assembler::{Assembler, Read, cover, misspelt, number, quoted, syntax_error};
use super::spelling::{spellings, string_words, unquote};
use super::syntax::{Syntax, Token};
use crate::base::diagnostic::shared;
use crate::languages::spirv::grammar::{Kind, Op};
use crate::languages::spirv::module::NumberType;
use crate::languages::spirv::rules;

impl Assembler<'_> {
    /// After a `!`, a token's form alone decides its words.
    pub(super) fn raw_words(&mut self, token: Token<'_>) -> Read<Vec<u32>> {
        let number_type = match token.text {
            _ if token.kind == Syntax::Id => return Ok(vec![self.id(token)?]),
            text if token.kind == Syntax::Immediate => {
                return Ok(vec![number(NumberType::WORD, Token { text: &text[1..], ..token })? as u32]);
            }
            text if let Some(bytes) = unquote(text) => return Ok(string_words(bytes)),
            text if text.contains('.') => NumberType::FLOAT,
            text => NumberType::Integer { width: 32, signed: text.starts_with('-') },
        };
        Ok(vec![number(number_type, token)? as u32])
    }

    /// Instructions that are written word by word, the first as `!0x...`.
    pub(super) fn raw_instructions(&mut self, tokens: &[Token<'_>]) -> Read {
        let Some(&first) = tokens.first() else { return Ok(()) };
        if first.kind != Syntax::Immediate {
            let message = format!("expected an instruction, but found {}", quoted(first));
            return misspelt(shared::SYNTAX, first, message, spellings(Kind::Op));
        }
        let words: Vec<_> = tokens.iter().map(|&token| self.raw_words(token)).collect::<Read<_>>()?;
        let mut words = &words.concat()[..];
        while let Some(&head) = words.first() {
            let Some(operands) = words.get(1..(head >> 16) as usize) else {
                let message = format!("this instruction claims {} words, but {} are given", head >> 16, words.len());
                return syntax_error(rules::MALFORMED_OPERAND, cover(tokens), message);
            };
            self.decode(Op(head & 0xFFFF), operands, cover(tokens))?;
            words = &words[operands.len() + 1..];
        }
        Ok(())
    }

    /// `OpUnknown(opcode, word count) words...`
    pub(super) fn unknown_instruction(&mut self, opcode: Token<'_>, tokens: &[Token<'_>]) -> Read {
        let (code, count, operands) = match tokens {
            [open, code, comma, count, close, operands @ ..]
                if [open.text, comma.text, close.text] == ["(", ",", ")"] =>
            {
                (code, count, operands)
            }
            _ => return syntax_error(shared::SYNTAX, opcode.range, "expected `OpUnknown(opcode, word count)`".into()),
        };
        let half = NumberType::Integer { width: 16, signed: false };
        let head = format!("!{}", number(half, *count)? << 16 | number(half, *code)?);
        self.raw_instructions(
            &[&[Token { kind: Syntax::Immediate, text: &head, range: opcode.range }], operands].concat(),
        )
    }

    pub(super) fn decode(&mut self, op: Op, words: &[u32], range: TextRange) -> Read {
        match self.builder.decode(op, words, range) {
            Ok(()) => Ok(()),
            Err(Some(message)) => syntax_error(rules::MALFORMED_OPERAND, range, message),
            Err(None) => Err(None),
        }
    }
}
