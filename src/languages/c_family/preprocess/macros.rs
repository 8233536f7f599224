//! Macros, and the history of their definitions.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Profile;
use crate::languages::c_family::rules;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Spacing, Token};
use crate::languages::c_family::{Loc, Name, Symbol};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Macro {
    /// It has no span if it is predefined or comes from the settings.
    pub name: Name,
    /// `None` if it is not used like a function.
    pub parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all the remaining arguments.
    pub is_variadic: bool,
    pub replacement: Vec<Token>,
}

pub(super) fn malformed(token: &Token, code: &'static str, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(rules::INVALID_DIRECTIVE, token.loc, message).compiler_code(code))
}

impl Macro {
    /// From what follows `#define NAME`.
    pub(super) fn parse(name: &Token, mut rest: &[Token]) -> Result<Macro, Box<Diagnostic>> {
        let mut made = Macro { name: name.name(), parameters: None, is_variadic: false, replacement: Vec::new() };
        if let [opener @ Token { kind: Kind::OpenParen, spacing: Spacing::Nothing, .. }, after @ ..] = rest {
            let Some(closer) = after.iter().position(|token| token.kind == Kind::CloseParen) else {
                return Err(malformed(opener, "E15403", format!("the parameters of `{}` have no `)`", name.text)));
            };
            made.parse_parameters(opener, &after[..closer])?;
            rest = &after[closer + 1..];
        }
        for (end, code) in [(rest.first(), "E15405"), (rest.last(), "E15406")] {
            if let Some(token) = end.filter(|token| token.kind == Kind::HashHash) {
                return Err(malformed(token, code, "`##` needs a token on each side"));
            }
        }
        for (at, token) in rest.iter().enumerate().filter(|(_, token)| token.kind == Kind::Hash) {
            if made.parameters.is_some() && rest.get(at + 1).and_then(|next| made.parameter(next)).is_none() {
                return Err(malformed(token, "E15407", "`#` must come before one of the macro's parameters"));
            }
        }
        made.replacement = rest.to_vec();
        Ok(made)
    }

    fn parse_parameters(&mut self, opener: &Token, tokens: &[Token]) -> Result<(), Box<Diagnostic>> {
        let mut names = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        for parameter in tokens.split(|token| token.kind == Kind::Comma).filter(|_| !tokens.is_empty()) {
            let first = parameter.first().unwrap_or(opener);
            if self.is_variadic {
                return Err(malformed(first, "E15409", "no parameter may follow `...`"));
            }
            self.is_variadic = parameter.last().is_some_and(|last| last.kind == Kind::Ellipsis);
            let name = match parameter[..parameter.len() - usize::from(self.is_variadic)] {
                [] if self.is_variadic => Symbol::new("__VA_ARGS__"),
                [Token { kind: Kind::Word, ref text, .. }] => text.clone(),
                _ => return Err(malformed(first, "E15403", "a macro's parameters are names between commas")),
            };
            if !seen.insert(name.clone()) {
                return Err(malformed(first, "E15408", format!("the macro has two parameters named `{name}`")));
            }
            names.push(name);
        }
        self.parameters = Some(names);
        Ok(())
    }

    /// Which parameter the token names.
    pub(crate) fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref().filter(|_| token.kind == Kind::Word)?.iter().position(|name| *name == token.text)
    }

    pub(super) fn means_the_same_as(&self, other: &Macro, profile: &Profile) -> bool {
        let text = |token: &Token| token.text.clone();
        self.parameters == other.parameters
            && self.replacement.iter().map(text).eq(other.replacement.iter().map(text))
            && (!profile.has_glslang_habits || spell(&self.replacement) == spell(&other.replacement))
    }

    fn unbalances_braces(&self) -> bool {
        let step = |depth: u32, token: &Token| match token.kind {
            Kind::OpenBrace => Some(depth + 1),
            Kind::CloseBrace => depth.checked_sub(1),
            _ => Some(depth),
        };
        self.replacement.iter().try_fold(0, step) != Some(0)
    }

    /// As it would be written.
    pub(crate) fn definition(&self) -> String {
        let parameters = self.parameters.as_ref().map_or(String::new(), |names| {
            let names: Vec<_> = names.iter().map(|name| name.trim_start_matches("__VA_ARGS__")).collect();
            format!("({}{})", names.join(", "), if self.is_variadic { "..." } else { "" })
        });
        format!("#define {}{parameters} {}", self.name.text, spell(&self.replacement)).trim_end().to_owned()
    }
}

/// The tokens as text, with one space wherever there was any.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spacing != Spacing::Nothing && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}

/// From which revision on a name has which meaning.
type History = SmallVec<[(u32, Option<Arc<Macro>>); 1]>;

/// Every definition that there ever was in a unit, so that a body can be expanded later as if in its place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Macros {
    histories: FxHashMap<Symbol, History>,
    /// How many times a macro has been defined or undefined, or one of the profile's own directives met.
    pub(super) revision: u32,
    /// A macro opens or closes braces, so those in the text no longer show where a body ends.
    pub(super) hide_braces: bool,
}

impl Macros {
    pub(super) fn set(&mut self, name: &str, meaning: Option<Macro>) {
        self.revision += 1;
        self.hide_braces |= meaning.as_ref().is_some_and(Macro::unbalances_braces);
        self.histories.entry(name.into()).or_default().push((self.revision, meaning.map(Arc::new)));
    }

    /// Defines a name from the start, for the bodies that are yet to be expanded.
    pub(crate) fn predefine(&mut self, name: &str, number: &str) {
        let name = Name { text: Symbol::new(name), loc: Loc::default() };
        let replacement = vec![Token::new(Kind::Number, number, name.loc, Spacing::Space)];
        let defined = Macro { name: name.clone(), parameters: None, is_variadic: false, replacement };
        self.histories.entry(name.text).or_default().insert(0, (0, Some(Arc::new(defined))));
    }

    pub(crate) fn get(&self, name: &str, revision: u32) -> Option<&Arc<Macro>> {
        let history = self.histories.get(name)?;
        history[..history.partition_point(|(since, _)| *since <= revision)].last()?.1.as_ref()
    }

    /// The first definition of a name, whether or not it still holds.
    pub(crate) fn first(&self, name: &str) -> Option<&Arc<Macro>> {
        self.histories.get(name)?.iter().find_map(|(_, meaning)| meaning.as_ref())
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = &Arc<Macro>> {
        self.histories.values().flatten().filter_map(|(_, meaning)| meaning.as_ref())
    }

    /// The first definition of each name.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<Macro>> {
        self.histories.keys().filter_map(|name| self.first(name))
    }
}
