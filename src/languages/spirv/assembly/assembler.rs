//! Turns the tokens of instructions into words.

use rowan::{GreenNodeData, TextRange, TextSize};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use super::spelling::{enumerant_value, is_id_name, spellings, string_words, unquote};
use super::syntax::{Statement, Syntax, Token, tokens_of, visit_instructions};
use crate::base::diagnostic::{Rule, shared};
use crate::base::text::nearest;
use crate::languages::spirv::grammar::{Category, Entry, Kind, Op, Operand};
use crate::languages::spirv::module::{Builder, LOCAL, NumberType, Part, Pattern, Untyped};
use crate::languages::spirv::rules;

/// The most words that can follow an opcode.
const MAX_WORDS: usize = 0xFFFE;
/// About how long a line is, to guess how much room a text needs.
const BYTES_PER_INSTRUCTION: usize = 36;

/// A mistake that kept an instruction from being read.
#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub rule: &'static Rule,
    pub message: String,
    pub range: TextRange,
    /// What the text in `range` was probably meant to be.
    pub suggestion: Option<&'static str>,
}

/// `None` where an earlier mistake is the cause.
pub(super) type Read<T = ()> = Result<T, Option<Box<SyntaxError>>>;

pub(super) fn syntax_error<T>(rule: &'static Rule, range: TextRange, message: String) -> Read<T> {
    Err(Some(Box::new(SyntaxError { rule, message, range, suggestion: None })))
}

pub(super) fn misspelt<T>(rule: &'static Rule, token: Token<'_>, message: String, names: Vec<&'static str>) -> Read<T> {
    Err(Some(Box::new(SyntaxError { rule, message, range: token.range, suggestion: nearest(token.text, names) })))
}

pub(super) fn quoted(token: Token<'_>) -> String {
    crate::base::text::quoted(token.text)
}

/// The number of each `%name`, without its `%`.
pub type Numbers = FxHashMap<SmolStr, u32>;

#[derive(Debug, Default)]
pub struct Assembled {
    pub part: Part,
    pub numbers: Numbers,
    /// The index of each instruction that has a body.
    pub headers: Vec<u32>,
    pub errors: Vec<SyntaxError>,
}

/// Assembles the skeleton of a file into `part`, or a body if `globals` holds the skeleton's part and numbers.
pub fn assemble(node: &GreenNodeData, mut part: Part, globals: Option<(&Part, &Numbers)>) -> Assembled {
    part.reserve(usize::from(node.text_len()) / BYTES_PER_INSTRUCTION);
    assemble_with(part, globals, |assembler| {
        visit_instructions(node, TextRange::up_to(node.text_len()), |tokens, range| assembler.add(tokens, range));
    })
}

/// Assembles one statement into a part of its own, as a body would be.
pub fn assemble_one(statement: Statement<'_>, globals: (&Part, &Numbers)) -> Assembled {
    let tokens = tokens_of(statement.node, statement.offset);
    assemble_with(Part::default(), Some(globals), |assembler| assembler.add(&tokens, statement.range()))
}

fn assemble_with(
    mut part: Part,
    globals: Option<(&Part, &Numbers)>,
    feed: impl FnOnce(&mut Assembler<'_>),
) -> Assembled {
    let mut assembler = Assembler {
        numbers: Numbers::with_capacity_and_hasher(part.names.capacity(), FxBuildHasher),
        builder: Builder { part: &mut part, globals: globals.map(|globals| globals.0) },
        outer: globals.map(|globals| globals.1),
        headers: Vec::new(),
        errors: Vec::new(),
    };
    feed(&mut assembler);
    let Assembler { numbers, headers, errors, .. } = assembler;
    Assembled { part, numbers, headers, errors }
}

pub(super) struct Assembler<'a> {
    pub builder: Builder<'a>,
    outer: Option<&'a Numbers>,
    numbers: Numbers,
    headers: Vec<u32>,
    errors: Vec<SyntaxError>,
}

pub(super) fn cover(tokens: &[Token<'_>]) -> TextRange {
    tokens[0].range.cover(tokens[tokens.len() - 1].range)
}

/// An instruction's `%result` and opcode, and the tokens after them.
pub fn split_head<'s, 't>(tokens: &'s [Token<'t>]) -> (Option<Token<'t>>, Option<Token<'t>>, &'s [Token<'t>]) {
    let (result, rest) = match tokens {
        [result, equals, rest @ ..] if result.kind == Syntax::Id && equals.kind == Syntax::Equals => {
            (Some(*result), rest)
        }
        [result, opcode, ..] if result.kind == Syntax::Id && opcode.kind == Syntax::Opcode => {
            (Some(*result), &tokens[1..])
        }
        _ => (None, tokens),
    };
    match rest {
        [opcode, operands @ ..] if opcode.kind == Syntax::Opcode => (result, Some(*opcode), operands),
        _ => (result, None, rest),
    }
}

impl Assembler<'_> {
    fn add(&mut self, tokens: &[Token<'_>], range: TextRange) {
        if let Err(error) = self.statement(tokens, range.end()) {
            self.errors.extend(error.map(|error| *error));
        }
    }

    /// `end` is where the next instruction starts.
    fn statement(&mut self, tokens: &[Token<'_>], end: TextSize) -> Read {
        let outcome = match split_head(tokens) {
            (None, None, rest) => self.raw_instructions(rest),
            (None, Some(opcode), rest) if opcode.text == "OpUnknown" => self.unknown_instruction(opcode, rest),
            (result, opcode, operands) => {
                self.instruction(result, opcode, operands, tokens).and_then(|rest| self.leftovers(rest, end))
            }
        };
        // A lost quote pairs up all the later ones wrongly, so it is the mistake to report.
        let is_runaway = |token: &&Token<'_>| token.text.contains('"') && token.text.contains(['\n', '\r']);
        match tokens.iter().filter(|_| outcome.is_err()).find(is_runaway) {
            Some(token) if unquote(token.text).is_none() => {
                let first_line = token.text.split(['\n', '\r']).next().unwrap_or_default();
                let range = TextRange::at(token.range.start(), TextSize::of(first_line));
                syntax_error(shared::SYNTAX, range, "this string lacks a quote".into())
            }
            _ => outcome,
        }
    }

    /// Returns the tokens that follow the instruction's last operand.
    fn instruction<'s, 't>(
        &mut self,
        result: Option<Token<'_>>,
        opcode: Option<Token<'_>>,
        operands: &'s [Token<'t>],
        all: &[Token<'_>],
    ) -> Read<&'s [Token<'t>]> {
        let entry = opcode.and_then(|opcode| Kind::Op.named(opcode.text));
        let op = entry.map_or(Op::Nop, |entry| Op(entry.value));
        if op == Op::Function {
            self.headers.push(self.builder.part.records.len() as u32);
        }
        let mut rest = operands;
        let outcome = match (opcode, entry) {
            (Some(opcode), Some(entry)) => self.operands(entry, result, opcode, &mut rest),
            (Some(opcode), None) => {
                let message = format!("there is no instruction named {}", quoted(opcode));
                misspelt(rules::UNKNOWN_OPCODE, opcode, message, spellings(Kind::Op))
            }
            (None, _) => match operands.first() {
                Some(&word) => {
                    let message = format!("expected an opcode after `=`, but found {}", quoted(word));
                    misspelt(rules::UNKNOWN_OPCODE, word, message, spellings(Kind::Op))
                }
                None => syntax_error(shared::SYNTAX, cover(all), "expected an opcode after `=`".into()),
            },
        };
        let range = cover(&all[..all.len() - if outcome.is_ok() { rest.len() } else { 0 }]);
        let outcome = outcome.and_then(|is_raw| match self.builder.pending().len() {
            words if words > MAX_WORDS => {
                let message = format!("this `{op}` takes {} words, but the limit is 65535", words + 1);
                syntax_error(rules::UNIVERSAL_LIMIT, opcode.map_or(range, |opcode| opcode.range), message)
            }
            _ => Ok(is_raw),
        });
        if matches!(outcome, Ok(true)) {
            let words = self.builder.take_pending();
            return self.decode(op, &words, range).map(|()| rest);
        }
        let outcome = outcome.and_then(|_| match self.builder.check_pending(op) {
            Ok(()) => Ok(()),
            Err(message) => syntax_error(rules::MALFORMED_OPERAND, range, message),
        });
        if self.builder.pending().len() > MAX_WORDS {
            self.builder.take_pending();
        }
        let result = result.and_then(|result| self.id(result).ok()).unwrap_or(0);
        self.builder.finish(op, result, range, outcome.is_err());
        outcome?;
        if all[0].kind == Syntax::Id && all[1].kind != Syntax::Equals {
            return syntax_error(shared::SYNTAX, all[0].range, format!("expected `=` after {}", quoted(all[0])));
        }
        Ok(rest)
    }

    fn leftovers(&mut self, tokens: &[Token<'_>], end: TextSize) -> Read {
        let op = self.builder.part.records.last().map_or(Op::Nop, |last| last.op);
        match *tokens {
            // It could as well be the start of the next instruction, so the error reaches up to that.
            [only] if only.kind == Syntax::Id => {
                let message =
                    format!("{} is one operand too many for `{op}`, or a result without its `=`", quoted(only));
                syntax_error(shared::SYNTAX, only.range.cover_offset(end), message)
            }
            [extra, ..] if extra.kind != Syntax::Immediate => syntax_error(
                shared::SYNTAX,
                extra.range,
                format!("`{op}` takes no more operands, but found {}", quoted(extra)),
            ),
            _ => self.raw_instructions(tokens),
        }
    }

    /// Takes from `rest` the tokens that the instruction needs. Returns whether its words are yet to be decoded.
    fn operands(
        &mut self,
        entry: &Entry,
        result: Option<Token<'_>>,
        opcode: Token<'_>,
        rest: &mut &[Token<'_>],
    ) -> Read<bool> {
        let (op, mut pattern) = (Op(entry.value), Pattern::of(entry));
        match (result, entry.has_result()) {
            (None, true) => {
                return syntax_error(
                    shared::SYNTAX,
                    opcode.range,
                    format!("`{op}` has a result: write `%name = {op}`"),
                );
            }
            (Some(result), false) => {
                return syntax_error(shared::SYNTAX, result.range, format!("`{op}` has no result to name"));
            }
            _ => {}
        }
        let whole = rest.last().map_or(opcode.range, |last| opcode.range.cover(last.range));
        let mut is_raw = false;
        while let Some(next) = pattern.peek().filter(|next| !is_raw || next.kind == Kind::IdResult) {
            let Some(token) = (if next.kind == Kind::IdResult { result } else { rest.split_off_first().copied() })
            else {
                let Some(missing) = pattern.missing() else { break };
                return syntax_error(rules::MISSING_OPERAND, whole, format!("`{op}` lacks its {missing} operand"));
            };
            let operand = pattern.take().unwrap_or(next);
            if token.kind == Syntax::Immediate {
                is_raw = true;
                let words = self.raw_words(token)?;
                self.builder.part.words.extend(words);
            } else {
                self.operand(op, operand, token, &mut pattern)?;
            }
        }
        while is_raw && let Some(&token) = rest.split_off_first() {
            let words = self.raw_words(token)?;
            self.builder.part.words.extend(words);
        }
        Ok(is_raw)
    }

    fn operand(&mut self, op: Op, operand: Operand, token: Token<'_>, pattern: &mut Pattern) -> Read {
        let kind = operand.kind;
        let expected = |what: &str| {
            let message = format!("the {} of `{op}` must be {what}, but found {}", operand.name(), quoted(token));
            syntax_error(rules::MALFORMED_OPERAND, token.range, message)
        };
        let number_type = match kind {
            _ if kind.category() == Category::Id => {
                if token.kind != Syntax::Id {
                    return expected("an `%id`");
                }
                let id = self.id(token)?;
                self.builder.add_operand(kind, [id], token.range);
                return Ok(());
            }
            Kind::LiteralString => {
                let Some(bytes) = unquote(token.text) else { return expected("a string in double quotes") };
                self.builder.add_operand(kind, string_words(bytes), token.range);
                return Ok(());
            }
            Kind::LiteralInteger => NumberType::WORD,
            Kind::LiteralFloat => NumberType::FLOAT,
            Kind::LiteralContextDependentNumber => match self.builder.literal_type(op) {
                Ok(number_type) => number_type,
                Err(Untyped::Because(reason)) => {
                    return syntax_error(rules::MALFORMED_OPERAND, token.range, reason.into());
                }
                Err(Untyped::Silently) => return Err(None),
            },
            Kind::LiteralExtInstInteger => return self.extended_instruction(token, pattern),
            _ => {
                let Some(value) =
                    enumerant_value(kind, token.text).filter(|&it| pattern.follow(kind, it, None).is_some())
                else {
                    let message = format!("{} is not a known {} for `{op}`", quoted(token), operand.name());
                    return misspelt(rules::UNKNOWN_ENUMERANT, token, message, spellings(kind));
                };
                self.builder.add_operand(kind, [value], token.range);
                return Ok(());
            }
        };
        let bits = number(number_type, token)?;
        self.builder.add_operand(
            kind,
            [bits as u32, (bits >> 32) as u32].into_iter().take(number_type.words()),
            token.range,
        );
        Ok(())
    }

    fn extended_instruction(&mut self, token: Token<'_>, pattern: &mut Pattern) -> Read {
        let Some(set) = self.builder.extended_set() else {
            if self.builder.definition(self.builder.pending()[2]).is_some_and(|(record, _)| record.is_malformed) {
                return Err(None);
            }
            let message = format!("the id before {} must be the result of an `OpExtInstImport`", quoted(token));
            return syntax_error(rules::MALFORMED_OPERAND, token.range, message);
        };
        let named = set.instructions.and_then(|instructions| instructions.named(token.text)).map(|entry| entry.value);
        let Some(value) = named.or_else(|| token.text.parse().ok().filter(|_| set.is_non_semantic)) else {
            let message = format!("this extended set has no instruction named {}", quoted(token));
            return misspelt(
                rules::UNKNOWN_OPCODE,
                token,
                message,
                set.instructions.map(spellings).unwrap_or_default(),
            );
        };
        pattern.follow(Kind::LiteralExtInstInteger, value, Some(set));
        self.builder.add_operand(Kind::LiteralExtInstInteger, [value], token.range);
        Ok(())
    }

    pub(super) fn id(&mut self, token: Token<'_>) -> Read<u32> {
        let name = &token.text[1..];
        if let Some(&word) = self.outer.and_then(|outer| outer.get(name)).or_else(|| self.numbers.get(name)) {
            return Ok(word);
        }
        if !is_id_name(name) {
            let message = format!("{} is not an id: after `%` come only letters, digits and `_`", quoted(token));
            return syntax_error(shared::SYNTAX, token.range, message);
        }
        let names = &mut self.builder.part.names;
        names.push(name.into());
        let word = names.len() as u32 | if self.outer.is_some() { LOCAL } else { 0 };
        self.numbers.insert(name.into(), word);
        Ok(word)
    }
}

pub(super) fn number(number_type: NumberType, token: Token<'_>) -> Read<u64> {
    let fail = |reason| syntax_error(rules::MALFORMED_LITERAL, token.range, format!("{} {reason}", quoted(token)));
    number_type.parse(token.text).or_else(fail)
}
