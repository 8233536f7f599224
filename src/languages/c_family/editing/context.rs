//! What the tokens before the cursor say is being written. It works in half-typed and inactive code.

use crate::base::db::{Db, File};
use crate::base::syntax::visit_tokens;
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::source::Kind;
use crate::languages::{Call, Signature};

/// How far back the start of an expression or a call is looked for, in bytes.
const LOOK_BACK: u32 = 4096;

/// A token of a file's text, before preprocessing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: TextRange,
    pub starts_line: bool,
}

/// The tokens that lie in a range or cross its ends, without trivia.
pub(crate) fn lexemes(db: &dyn Db, file: File, within: TextRange) -> Vec<Lexeme<'_>> {
    let (mut lexemes, mut starts_line) = (Vec::new(), true);
    visit_tokens(file.tree(db), 0.into(), within, &mut |token, range| {
        let kind = Kind::from(token.kind());
        if kind.is_trivia() {
            starts_line |= kind == Kind::Newline;
        } else if within.start() < range.end() && range.start() < within.end() {
            lexemes.push(Lexeme { kind, text: token.text(), range, starts_line: std::mem::take(&mut starts_line) });
        }
    });
    lexemes
}

pub(crate) fn lexemes_before(db: &dyn Db, file: File, offset: TextSize) -> Vec<Lexeme<'_>> {
    lexemes(db, file, TextRange::new(offset.checked_sub(LOOK_BACK.into()).unwrap_or_default(), offset))
}

/// A place where a word is being typed.
pub(crate) struct Caret<'a> {
    /// The tokens before the word.
    pub before: Vec<Lexeme<'a>>,
    /// The word so far, which may be empty.
    pub typed: &'a str,
    /// Where the word starts.
    pub start: TextSize,
    pub offset: TextSize,
    text: &'a str,
}

impl<'a> Caret<'a> {
    pub(crate) fn new(db: &'a dyn Db, file: File, offset: TextSize) -> Self {
        let (mut before, text) = (lexemes_before(db, file, offset), file.text(db));
        let word = before.pop_if(|last| last.kind == Kind::Word && last.range.end() >= offset);
        let start = word.map_or(offset, |word| word.range.start());
        Caret { before, typed: &text[TextRange::new(start, offset)], start, offset, text }
    }

    /// Those of the tokens before the word that are on its line.
    pub(crate) fn line(&self) -> &[Lexeme<'a>] {
        let is_same_line = self.before.last().is_some_and(|last| {
            last.range.end() > self.start
                || !self.text[TextRange::new(last.range.end(), self.start)].contains(['\r', '\n'])
        });
        let first = self.before.iter().rposition(|token| token.starts_line).filter(|_| is_same_line);
        &self.before[first.unwrap_or(self.before.len())..]
    }

    /// The text from a token of [`Self::line`] to the cursor.
    pub(crate) fn text_from(&self, position: usize) -> &'a str {
        let start = self.line().get(position).map_or(self.start, |first| first.range.start());
        &self.text[TextRange::new(start, self.offset)]
    }

    pub(crate) fn is_in_string(&self) -> bool {
        self.before.last().is_some_and(|last| {
            last.kind == Kind::String && (self.offset < last.range.end() || !last.text[1..].ends_with('"'))
        })
    }

    pub(crate) fn is_in_literal(&self) -> bool {
        let is_in_number = |last: &Lexeme<'_>| last.kind == Kind::Number && last.range.end() >= self.offset;
        self.is_in_string() || self.before.last().is_some_and(is_in_number)
    }

    /// The tokens before the `.`, if the word names a member.
    pub(crate) fn member_base(&self) -> Option<&[Lexeme<'a>]> {
        self.before.split_last().filter(|(access, _)| access.kind == Kind::Dot).map(|(_, base)| base)
    }
}

/// Whether the name has the typed letters in order. Names that start with `__` are the compiler's own.
pub(crate) fn is_wanted(name: &str, typed: &str) -> bool {
    let mut letters = name.bytes();
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && (!name.starts_with("__") || typed.starts_with("__"))
        && typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// The call whose arguments the tokens end in. `callable` is given the tokens before a `(`, and answers with what they
/// can be called with, and which of that the checker chose.
pub(crate) fn enclosing_call<'a>(
    mut tokens: &[Lexeme<'a>],
    mut callable: impl FnMut(&[Lexeme<'a>]) -> Option<(Vec<Signature>, Option<usize>)>,
) -> Option<Call> {
    // Parentheses that only group, and subscripts, belong to an argument of the call around them.
    loop {
        let (opener, commas) = open_bracket(tokens)?;
        let before = &tokens[..opener];
        if tokens[opener].kind == Kind::OpenParen
            && let Some((overloads, chosen)) = callable(before).filter(|(all, _)| !all.is_empty())
        {
            let fits = |signature: &Signature| signature.parameters.len() > commas;
            let chosen = chosen.filter(|&chosen| fits(&overloads[chosen]) || commas == 0);
            let active_overload = chosen.or_else(|| overloads.iter().position(fits)).unwrap_or(0);
            return Some(Call { overloads, active_overload, active_parameter: commas });
        }
        tokens = before;
    }
}

/// The postfix expression that the tokens end in, such as `lights[i].colour` or `f(x).y`.
pub(crate) fn last_operand<'t, 'a>(tokens: &'t [Lexeme<'a>]) -> &'t [Lexeme<'a>] {
    let mut before = tokens;
    loop {
        let mut rest = before;
        while rest.last().is_some_and(|last| matches!(last.kind, Kind::CloseParen | Kind::CloseBracket)) {
            let Some(earlier) = before_brackets(rest) else { return &[] };
            rest = earlier;
        }
        if let [earlier @ .., Lexeme { kind: Kind::Word, text, .. }] = rest
            && !matches!(*text, "return" | "if" | "else" | "while" | "for" | "case")
        {
            rest = earlier;
        }
        match rest {
            [earlier @ .., Lexeme { kind: Kind::Dot | Kind::Scope, .. }] if rest.len() < before.len() => {
                before = earlier
            }
            _ => return &tokens[rest.len()..],
        }
    }
}

/// The tokens before the brackets that end the list, if they are opened in it.
pub(crate) fn before_brackets<'t, 'a>(tokens: &'t [Lexeme<'a>]) -> Option<&'t [Lexeme<'a>]> {
    let is_angle = matches!(tokens.last()?.kind, Kind::Greater | Kind::ShiftRight);
    let mut depth = 0;
    let opener = tokens.iter().rposition(|token| {
        depth += match token.kind {
            Kind::CloseParen | Kind::CloseBracket => 1,
            Kind::OpenParen | Kind::OpenBracket => -1,
            Kind::Greater if is_angle => 1,
            Kind::ShiftRight if is_angle => 2,
            Kind::Less if is_angle => -1,
            _ => 0,
        };
        depth <= 0
    })?;
    Some(&tokens[..opener])
}

/// The position of the innermost `(` or `[` that is open after the tokens, and how many commas follow it.
pub(crate) fn open_bracket(tokens: &[Lexeme<'_>]) -> Option<(usize, usize)> {
    let (mut position, mut commas) = (tokens.len(), 0);
    loop {
        position = position.checked_sub(1)?;
        match tokens[position].kind {
            Kind::OpenParen | Kind::OpenBracket => return Some((position, commas)),
            Kind::CloseParen | Kind::CloseBracket => position = before_brackets(&tokens[..=position])?.len(),
            Kind::Greater if let Some(before) = before_generic_arguments(&tokens[..=position]) => position = before,
            Kind::Comma => commas += 1,
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => return None,
            _ => {}
        }
    }
}

/// Where `<float, 3>` starts, if the tokens end in plain generic arguments.
fn before_generic_arguments(tokens: &[Lexeme<'_>]) -> Option<usize> {
    let inner =
        tokens.iter().rev().skip(1).take_while(|token| matches!(token.kind, Kind::Word | Kind::Number | Kind::Comma));
    let less = tokens.len().checked_sub(inner.count() + 2)?;
    let is_tight = less > 0 && tokens[less - 1].range.end() == tokens[less].range.start();
    (tokens[less].kind == Kind::Less && is_tight).then_some(less)
}
