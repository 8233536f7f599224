//! Obeys directives.

use super::macros::malformed;
use super::*;
use crate::base::diagnostic::Severity;
use crate::languages::c_family::literal;
use crate::languages::c_family::rules;

/// How deep `#include` may nest.
const MAX_INCLUDE_DEPTH: usize = 200;
/// How many tokens outside bodies a unit may include, counting each inclusion of a file.
const MAX_INCLUDED_TOKENS: usize = 4_000_000;
/// What an inclusion counts for at least, since finding a file is slower than reading a token.
const TOKENS_OF_AN_INCLUDE: usize = 100;

type Obeyed = Result<(), Box<Diagnostic>>;

pub(super) struct Conditional {
    start: Loc,
    state: State,
    /// Where its `#else` is.
    last_branch: Option<Loc>,
    /// The last token before the inactive text that is being passed over.
    inactive_since: Option<Span>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Active,
    Done,
    /// It lies in an inactive branch of another.
    Buried,
}

struct Directive<'a> {
    hash: &'a Token,
    name: &'a Token,
    operands: &'a [Token],
    /// Placed on the last token.
    end: &'a Token,
}

impl Directive<'_> {
    fn head(&self) -> Loc {
        self.hash.loc.to(self.name.loc)
    }

    /// The macro's name that it starts with, and the rest.
    fn subject(&self) -> Result<(&Token, &[Token]), Box<Diagnostic>> {
        match self.operands {
            [name @ Token { kind: Kind::Word, .. }, rest @ ..] => Ok((name, rest)),
            other => {
                let message = format!("expected a macro's name after `#{}`", self.name.text);
                Err(malformed(other.first().unwrap_or(self.name), "E15102", message))
            }
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.state == State::Active)
    }

    /// Obeys the directive that the innermost frame has come to.
    pub(super) fn directive(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        let (tokens, start) = (frame.tokens.clone(), frame.position);
        frame.position += 1 + tokens[start..].iter().take_while(|token| token.kind != Kind::End).count();
        let piece = tokens[start].loc.span.map(|span| span.piece);
        if self.out.notes.directive_pieces.last() != piece.as_ref() {
            self.out.notes.directive_pieces.extend(piece);
        }
        if let [hash, name, operands @ .., end] = &tokens[start..frame.position]
            && let Err(diagnostic) = self.obey(&Directive { hash, name, operands, end })
        {
            self.out.diagnostics.push(*diagnostic);
        }
    }

    fn obey(&mut self, directive: &Directive<'_>) -> Obeyed {
        match directive.name.text.as_str() {
            "if" | "ifdef" | "ifndef" => {
                let state = if self.is_active() { State::Waiting } else { State::Buried };
                self.conditionals.push(Conditional {
                    start: directive.head(),
                    state,
                    last_branch: None,
                    inactive_since: None,
                });
                self.branch(directive)
            }
            "elif" | "else" | "endif" => self.branch(directive),
            _ if !self.is_active() => Ok(()),
            "define" => self.define(directive),
            "undef" => {
                let (name, rest) = directive.subject()?;
                self.note_test(name);
                self.macros.to_mut().set(&name.text, None);
                self.nothing_more(directive, rest)
            }
            "include" => self.include(directive).inspect_err(|_| self.out.is_incomplete = true),
            "error" | "warning" if self.out.is_incomplete => Ok(()),
            name @ ("error" | "warning") => {
                let rule = if name == "error" { rules::ERROR_DIRECTIVE } else { rules::WARNING_DIRECTIVE };
                let message = format!("#{name} {}", spell(directive.operands));
                Err(Box::new(Diagnostic::new(rule, directive.hash.loc.to(directive.end.loc), message.trim_end())))
            }
            "pragma" if directive.operands.is_empty() && !self.profile.is_lenient && self.profile.has_slangc_codes => {
                Err(malformed(directive.name, "E15600", "expected a name after `#pragma`"))
            }
            "line" => self.line(directive),
            name if name == "pragma" || self.profile.own_directives.contains(&name) => {
                // The revision tells the tokens above one of the profile's own directives from those below.
                if name != "pragma" {
                    self.macros.to_mut().revision += 1;
                }
                self.pass(
                    Token { revision: self.macros.revision, ..directive.name.clone() },
                    directive.operands.to_vec(),
                );
                Ok(())
            }
            // A preprocessor's own output marks its lines so.
            _ if directive.name.kind == Kind::Number && self.profile.has_clang_extensions => Ok(()),
            // An unknown directive may be a host's, even `#{name}`, but none starts with what only ends something.
            "," | ";" | ")" | "]" | "}" => {
                let message = format!("expected a directive's name, but found {}", directive.name.describe());
                Err(malformed(directive.name, "E15101", message))
            }
            name => {
                let diagnostic = malformed(directive.name, "E15101", format!("`#{name}` is not a directive"));
                let known = DIRECTIVES.iter().chain(self.profile.own_directives).copied();
                Err(Box::new(diagnostic.suggest(crate::base::text::nearest(name, known))))
            }
        }
    }

    /// Leaves a directive to the front end.
    fn pass(&mut self, name: Token, operands: Vec<Token>) {
        if name.is_word("pragma") && operands.first().is_some_and(|word| word.is_word("once")) {
            let real_path = self.current_file().map(|file| file.real_path(self.db));
            self.closed_files.extend(real_path);
        } else {
            self.out.notes.directives.push(Passed { name, operands, position: self.out.tokens.len() });
        }
    }

    /// `_Pragma("text")` is `#pragma text`, in a form that a macro can give.
    pub(super) fn pragma_operator(&mut self, operator: &Token) {
        let text = match [(); 3].map(|()| self.next_expanded()) {
            [Some(Token { kind: Kind::OpenParen, .. }), Some(text), Some(Token { kind: Kind::CloseParen, .. })] => {
                literal::string(&text.text)
            }
            _ => None,
        };
        match text {
            Some(text) => self.pass(Token { text: Symbol::new("pragma"), ..*operator }, tokenize(&text, operator.loc)),
            None => self.out.diagnostics.push(*malformed(operator, "E15600", "expected `_Pragma(\"text\")`")),
        }
    }

    fn current_file(&self) -> Option<File> {
        self.innermost_file().map(|(file, ..)| file)
    }

    fn innermost_file(&self) -> Option<(File, usize, bool)> {
        self.frames.iter().rev().find_map(|frame| match frame.origin {
            Origin::File { file, conditionals, is_new } => Some((file, conditionals, is_new)),
            _ => None,
        })
    }

    fn nothing_more(&self, directive: &Directive<'_>, rest: &[Token]) -> Obeyed {
        match rest.first() {
            Some(extra) if !self.profile.is_lenient => {
                let message = format!("expected the end of `#{}`, but found {}", directive.name.text, extra.describe());
                Err(malformed(extra, "E15103", message))
            }
            _ => Ok(()),
        }
    }

    /// Ends the innermost conditional's branch, and starts the next.
    fn branch(&mut self, directive: &Directive<'_>) -> Obeyed {
        let name = &directive.name.text;
        let unbalanced = |code, message: String| {
            Diagnostic::new(rules::UNBALANCED_CONDITIONAL, directive.head(), message).compiler_code(code)
        };
        let (outside, is_new) = self.innermost_file().map_or((0, true), |(_, outside, is_new)| (outside, is_new));
        let Some(index) = self.conditionals.len().checked_sub(1).filter(|&index| index >= outside) else {
            return Err(Box::new(unbalanced("E15001", format!("this `#{name}` has no `#if`"))));
        };
        let Conditional { state, last_branch, inactive_since, .. } = self.conditionals[index];
        if let Some(last) = last_branch.filter(|_| name != "endif") {
            let diagnostic = unbalanced("E15002", format!("`#{name}` cannot follow `#else`"));
            return Err(Box::new(diagnostic.related(last, "the `#else` is here")));
        }
        self.out.notes.inactive.extend(inactive_since.filter(|_| is_new).zip(directive.hash.loc.span));
        let holds = match name.as_str() {
            "else" | "endif" if state != State::Buried => {
                self.nothing_more(directive, directive.operands).map(|()| true)
            }
            _ if state == State::Waiting => self.holds(directive),
            _ => Ok(false),
        };
        let conditional = &mut self.conditionals[index];
        conditional.state = match state {
            State::Waiting if name == "else" || matches!(holds, Ok(true)) => State::Active,
            State::Active => State::Done,
            other => other,
        };
        conditional.inactive_since =
            directive.end.loc.span.filter(|_| matches!(conditional.state, State::Waiting | State::Done));
        conditional.last_branch = (name == "else").then(|| directive.head());
        if name == "endif" {
            self.conditionals.pop();
        }
        holds.map(drop)
    }

    fn holds(&mut self, directive: &Directive<'_>) -> Result<bool, Box<Diagnostic>> {
        if directive.name.text == "elif" && directive.operands.is_empty() {
            let diagnostic =
                malformed(directive.name, "E15204", "this `#elif` has no condition: did you mean `#else`?");
            self.out.diagnostics.push(diagnostic.severity(Severity::Warning));
            return Ok(true);
        }
        if matches!(directive.name.text.as_str(), "if" | "elif") {
            let (value, rest) = self.evaluate(directive.name, directive.operands)?;
            self.out.diagnostics.extend(self.nothing_more(directive, &rest).err().map(|diagnostic| *diagnostic));
            return Ok(value != 0);
        }
        let (name, rest) = directive.subject()?;
        self.note_test(name);
        self.out.diagnostics.extend(self.nothing_more(directive, rest).err().map(|diagnostic| *diagnostic));
        Ok(self.macro_named(name).is_some() == (directive.name.text == "ifdef"))
    }

    pub(super) fn close_conditionals(&mut self, outside: usize, end: Loc) {
        for open in self.conditionals.drain(outside..) {
            let loc = if self.profile.has_glslang_habits { open.start.to(end) } else { open.start };
            let diagnostic = Diagnostic::new(rules::UNBALANCED_CONDITIONAL, loc, "this conditional has no `#endif`");
            self.out.diagnostics.push(diagnostic.compiler_code("E15000"));
            self.out.is_incomplete |= open.state != State::Active;
        }
    }

    fn define(&mut self, directive: &Directive<'_>) -> Obeyed {
        let (name, rest) = directive.subject()?;
        let parsed = Macro::parse(name, rest).inspect_err(|_| self.out.is_incomplete = true)?;
        if let Some(old) = self.macro_named(name).filter(|old| !old.means_the_same_as(&parsed, self.profile)) {
            let message = format!("the macro `{}` is already defined, as `{}`", name.text, old.definition());
            let diagnostic =
                Diagnostic::new(rules::MACRO_REDEFINED, name.loc, message).related(old.name.loc, "it is defined here");
            self.out.diagnostics.push(diagnostic);
        }
        self.macros.to_mut().set(&name.text, Some(parsed));
        Ok(())
    }

    /// Reads `"path"` or `<path>`.
    pub(super) fn search_for(&self, tokens: &[Token]) -> Option<(Search, usize)> {
        let (path, length, is_quoted) = match tokens.first()?.kind {
            Kind::String => (literal::unquote(&tokens[0].text)?.to_owned(), 1, true),
            Kind::Less => {
                let closer = tokens.iter().position(|token| token.kind == Kind::Greater)?;
                (spell(&tokens[1..closer]), closer + 1, false)
            }
            _ => return None,
        };
        Some((Search::new(self.db, self.current_file(), is_quoted, self.environment, &[path]), length))
    }

    fn include(&mut self, directive: &Directive<'_>) -> Obeyed {
        let tokens = match directive.operands.first() {
            Some(Token { kind: Kind::Word, .. }) => self.expand_all(directive.operands, Self::next_expanded),
            _ => directive.operands.to_vec(),
        };
        let Some((search, length)) = self.search_for(&tokens) else {
            return Err(malformed(directive.end, "E15102", "expected \"path\" or <path> after `#include`"));
        };
        let loc = tokens[0].loc.to(tokens[length - 1].loc);
        let is_built_in = self.profile.built_in_headers.iter().any(|start| search.name().starts_with(start));
        let file = match (!is_built_in).then(|| search.find(self.db)) {
            Some(Ok(file)) => file,
            not_found => {
                let missing = MissingInclude {
                    path: search.name().into(),
                    revision: self.macros.revision,
                    position: self.out.tokens.len(),
                };
                self.out.notes.missing_includes.push(missing);
                return match not_found {
                    Some(Err(miss)) if self.profile.reports_missing_includes => {
                        Err(Box::new(miss.diagnostic(self.db, loc, "file").compiler_code("E15300")))
                    }
                    _ => Ok(()),
                };
            }
        };
        self.out
            .diagnostics
            .extend(self.nothing_more(directive, &tokens[length..]).err().map(|diagnostic| *diagnostic));
        self.out.notes.includes.extend(loc.span.map(|span| (span, file)));
        self.included_tokens += TOKENS_OF_AN_INCLUDE;
        if self.closed_files.contains(file.real_path(self.db)) {
            return Ok(());
        }
        self.enter(file);
        self.included_tokens += self.file_tokens[&file].len();
        if self.frames.len() > MAX_INCLUDE_DEPTH {
            let advice = "if a file includes itself, give it `#pragma once`";
            self.stop(loc, format!("includes nest past the limit of {MAX_INCLUDE_DEPTH} levels: {advice}"));
        } else if self.included_tokens > MAX_INCLUDED_TOKENS {
            self.stop(loc, format!("includes add up to more than the limit of {MAX_INCLUDED_TOKENS} tokens"));
        }
        Ok(())
    }

    /// Only `__LINE__` follows it: diagnostics stay where the text is.
    fn line(&mut self, directive: &Directive<'_>) -> Obeyed {
        let operands = self.expand_all(directive.operands, Self::next_expanded);
        let shift = match operands.first() {
            Some(number) if let (Ok(line), Some(span)) = (number.text.parse::<u32>(), directive.end.loc.span) => {
                i64::from(line) - i64::from(read::line_of(self.db, span)) - 1
            }
            None if self.profile.has_glslang_habits => {
                return Err(malformed(directive.name, "E15102", "expected a line's number after `#line`"));
            }
            Some(word) if !word.is_word("default") => {
                return Err(malformed(word, "E15102", "expected a line's number after `#line`"));
            }
            _ => 0,
        };
        self.line_shifts.extend(self.current_file().map(|file| (file, shift)));
        Ok(())
    }
}
