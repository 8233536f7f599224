//! Macro expansion.

use super::*;
use crate::base::text::counted;
use crate::languages::c_family::rules;

/// How many tokens macros may make and take, in one body or in the rest of a unit.
const MAX_EXPANDED_TOKENS: usize = 500_000;
/// How deep macros and their arguments may nest.
const MAX_EXPANSION_DEPTH: usize = 1024;

impl Preprocessor<'_> {
    pub(super) fn next_expanded(&mut self) -> Option<Token> {
        loop {
            let mut token = self.next()?;
            let Some(found) = self.macro_named(&token).filter(|_| !token.is_painted).cloned() else {
                return Some(token);
            };
            if self.is_expanding(&token.text) {
                token.is_painted = true;
                return Some(token);
            }
            if found.parameters.is_some() && self.peek().is_none_or(|next| next.kind != Kind::OpenParen) {
                return Some(token);
            }
            self.note_use(&token);
            if found.name.loc.span.is_none()
                && found.replacement.first().is_some_and(|own| own.text == token.text)
                && let Some(place) = self.place_macro(&token)
            {
                self.out.notes.reads_line |= token.text == "__LINE__";
                return Some(place);
            }
            let Some(mut tokens) = self.invoke(&found, &token) else {
                return Some(Token { kind: Kind::Invalid, ..token });
            };
            tokens.iter_mut().for_each(|made| made.indent = token.indent);
            if let Some(first) = tokens.first_mut() {
                first.spacing = token.spacing;
            }
            self.push(tokens, Origin::Macro(token.text));
        }
    }

    pub(super) fn macro_named(&self, token: &Token) -> Option<&Arc<Macro>> {
        if token.kind == Kind::Word { self.macros.get(&token.text, self.revision) } else { None }
    }

    pub(super) fn note_use(&mut self, token: &Token) {
        if let (Some(span), None, Some(found)) = (token.loc.span, token.loc.in_macro, self.macro_named(token)) {
            self.out.notes.uses.push((span, found.clone()));
        }
    }

    /// Notes a name that a directive asks about, whether or not it is a macro yet.
    pub(super) fn note_test(&mut self, name: &Token) {
        self.note_use(name);
        if self.macro_named(name).is_none() {
            self.out.notes.undefined.push(name.clone());
        }
    }

    fn is_expanding(&self, name: &str) -> bool {
        self.frames.iter().any(|frame| frame.origin == Origin::Macro(name.into()))
    }

    /// `__LINE__` and `__FILE__`.
    fn place_macro(&self, token: &Token) -> Option<Token> {
        let span = token.loc.span?;
        let (kind, text) = match token.text.as_str() {
            "__LINE__" => {
                let shift = self.line_shifts.get(&span.piece.file(self.db)).unwrap_or(&0);
                (Kind::Number, (i64::from(read::line_of(self.db, span)) + shift).max(0).to_string())
            }
            "__FILE__" => (Kind::String, quote(&span.piece.file(self.db).path(self.db).to_string_lossy())),
            _ => return None,
        };
        Some(Token::new(kind, &text, token.loc, token.spacing))
    }

    /// Expands tokens by themselves.
    pub(super) fn expand_all(
        &mut self,
        tokens: &[Token],
        mut next: impl FnMut(&mut Self) -> Option<Token>,
    ) -> Vec<Token> {
        let depth = self.frames.len();
        self.push(tokens.to_vec(), Origin::Isolated);
        let expanded = std::iter::from_fn(|| next(self)).collect();
        self.frames.truncate(depth);
        expanded
    }

    fn spend(&mut self, tokens: usize, name: &Token) -> Option<()> {
        self.expanded_tokens += tokens;
        let site = Loc { in_macro: None, ..name.loc };
        if self.expanded_tokens > MAX_EXPANDED_TOKENS {
            self.stop(site, format!("macros expand past the limit of {MAX_EXPANDED_TOKENS} tokens"));
        } else if self.frames.len() > MAX_EXPANSION_DEPTH {
            self.stop(site, format!("macros nest past the limit of {MAX_EXPANSION_DEPTH} levels"));
        }
        (!self.is_stopped).then_some(())
    }

    /// Reads the arguments, if it takes any, and gives the replacement. `None` after an error.
    fn invoke(&mut self, found: &Macro, name: &Token) -> Option<Vec<Token>> {
        self.spend(found.replacement.len() + 1, name)?;
        let Some(parameters) = &found.parameters else { return self.substitute(found, name, &[], name.loc) };
        let (mut arguments, closer) = self.arguments(found, name)?;
        let piece_of = |loc: Loc| loc.span.map(|span| span.piece);
        self.out.notes.has_long_call |= piece_of(name.loc) != piece_of(closer);
        let call = Token { loc: name.loc.to(closer), ..name.clone() };
        let takes_empty = !parameters.is_empty() && !self.profile.has_glslang_habits;
        if !takes_empty && matches!(&arguments[..], [only] if only.is_empty()) {
            arguments.clear();
        } else if found.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let least = if found.is_variadic { "at least " } else { "" };
            let expected = counted(parameters.len() - usize::from(found.is_variadic), "argument");
            let message =
                format!("the macro `{}` takes {least}{expected}, but is given {}", name.text, arguments.len());
            let diagnostic = Diagnostic::new(rules::MACRO_ARGUMENTS, call.loc, message);
            self.out.diagnostics.push(diagnostic.related(found.name.loc, "it is defined here"));
            return None;
        }
        self.substitute(found, &call, &arguments, closer)
    }

    /// From the `(` on. Also gives the place of the `)`.
    fn arguments(&mut self, found: &Macro, name: &Token) -> Option<(Vec<Vec<Token>>, Loc)> {
        self.next();
        let most = found.parameters.as_ref().filter(|_| found.is_variadic).map_or(usize::MAX, Vec::len);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(mut token) = self.next() {
            self.spend(1, name)?;
            match token.kind {
                Kind::Body => self.open(&token),
                Kind::Comma if depth == 0 && arguments.len() + 1 < most => arguments.push(std::mem::take(&mut current)),
                Kind::CloseParen if depth == 0 => {
                    arguments.push(current);
                    return Some((arguments, token.loc));
                }
                kind => {
                    depth += i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
                    token.is_painted |= self.macro_named(&token).is_some() && self.is_expanding(&token.text);
                    current.push(token);
                }
            }
        }
        if !self.is_stopped {
            let message = format!("the arguments of the macro `{}` have no `)`", name.text);
            self.out
                .diagnostics
                .push(Diagnostic::new(rules::MACRO_ARGUMENTS, name.loc, message).compiler_code("E15502"));
            self.out.is_incomplete = true;
        }
        self.out.notes.has_long_call = true;
        None
    }

    fn substitute(&mut self, found: &Macro, call: &Token, arguments: &[Vec<Token>], closer: Loc) -> Option<Vec<Token>> {
        let replacement = &found.replacement;
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::with_capacity(replacement.len());
        // Where the operands of the current chain of `##` begin in the result.
        let (mut position, mut chain) = (0, 0);
        while let Some(token) = replacement.get(position) {
            let is_pasted = position > 0 && replacement[position - 1].kind == Kind::HashHash;
            let loc = Loc { span: call.loc.span, in_macro: token.loc.span.or(call.loc.in_macro) };
            let start = result.len();
            position += 1;
            let next = replacement.get(position);
            match (token.kind, found.parameter(token)) {
                (Kind::HashHash, _) => continue,
                (Kind::Hash, _) if let Some(index) = next.and_then(|next| found.parameter(next)) => {
                    let text = quote(&spell(&arguments[index]));
                    self.spend(text.len(), call)?;
                    result.push(Token::new(Kind::String, &text, loc, token.spacing));
                    position += 1;
                }
                (_, Some(index)) if is_pasted || next.is_some_and(|next| next.kind == Kind::HashHash) => {
                    result.extend_from_slice(&arguments[index]);
                }
                (_, Some(index)) => {
                    let expand = || self.expand_all(&arguments[index], Self::next_expanded);
                    result.extend_from_slice(expanded[index].get_or_insert_with(expand));
                }
                _ => result.push(Token { loc, ..token.clone() }),
            }
            self.spend((result.len() - start).saturating_sub(1), call)?;
            if let Some(first) = result.get_mut(start) {
                first.spacing = token.spacing;
            }
            if !is_pasted {
                chain = start;
            } else if chain < start && result[start - 1].kind == Kind::Comma && found.parameter(token).is_some() {
                // `, ## __VA_ARGS__` drops the comma where there are no arguments.
                result.truncate(if result.len() == start && found.is_variadic { start - 1 } else { result.len() });
            } else if chain < start && start < result.len() {
                self.spend(result[start - 1].text.len() + result[start].text.len(), call)?;
                self.paste(&mut result, start, loc);
            }
        }
        if self.profile.has_glslang_habits && !replacement.iter().any(|token| token.kind == Kind::HashHash) {
            for (dropped, _) in arguments.iter().zip(&expanded).filter(|(_, expanded)| expanded.is_none()) {
                self.expand_all(dropped, Self::next_expanded);
            }
        }
        if call.loc.in_macro.is_none() && expanded.iter().any(Option::is_none) {
            self.out.notes.dropping_uses.extend(call.loc.span.zip(closer.span));
        }
        Some(result)
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, loc: Loc) {
        let (first, second) = (&tokens[right - 1], &tokens[right]);
        if let [ref joined] = tokenize(&format!("{}{}", first.text, second.text), loc)[..] {
            tokens.splice(right - 1..=right, [Token { spacing: first.spacing, ..joined.clone() }]);
        } else {
            let message = format!("pasting {} and {} does not make one token", first.describe(), second.describe());
            self.out.diagnostics.push(Diagnostic::new(rules::INVALID_PASTE, loc, message));
        }
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
