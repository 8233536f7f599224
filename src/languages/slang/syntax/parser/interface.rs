//! What the parser is told, and what it gives back.

use super::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Slang,
    Hlsl,
    /// After a `#version` directive.
    Glsl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub dialect: Dialect,
    /// 2018 is the legacy language.
    pub version: u32,
}

/// What the grammar needs to know of a name: `(a)-b` and `a<b>(c)` depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Meaning {
    pub is_type: bool,
    pub is_generic: bool,
}

impl Meaning {
    pub(super) const TYPE: Meaning = Meaning { is_type: true, is_generic: false };
    pub(super) const GENERIC: Meaning = Meaning { is_type: false, is_generic: true };

    pub(crate) fn or(self, other: Meaning) -> Meaning {
        Meaning { is_type: self.is_type || other.is_type, is_generic: self.is_generic || other.is_generic }
    }
}

pub(crate) type Meanings = FxHashMap<Symbol, Meaning>;

/// A name, and a meaning that it gained.
pub(crate) type Lesson = (Symbol, Meaning);

/// What lies outside the tokens being parsed.
pub(crate) trait Surroundings {
    /// The preprocessed tokens that a `Body` token stands for.
    fn open(&self, body: &Token, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token>;

    fn meaning(&self, name: &str) -> Meaning;
}

/// A function's body, set aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LateBody {
    pub function: DeclId,
    /// With the braces. Mostly one `Body` token.
    pub tokens: Arc<[Token]>,
}

#[derive(Debug, Default)]
pub(crate) struct Output {
    pub ast: Ast,
    pub bodies: Vec<LateBody>,
    pub items: Vec<Item>,
    /// The types and generics that are declared.
    pub meanings: Meanings,
    /// How `meanings` came about, in order.
    pub lessons: Vec<Lesson>,
    pub diagnostics: Vec<Diagnostic>,
    /// The statements and declarations that could not be parsed to their end.
    pub broken: Vec<Loc>,
    /// Text was skipped that may have declared something.
    pub has_lost_declarations: bool,
}

impl Output {
    pub(super) fn learn(&mut self, (name, meaning): Lesson) {
        let known = self.meanings.entry(name.clone()).or_default();
        if known.or(meaning) != *known {
            *known = known.or(meaning);
            self.lessons.push((name, meaning));
        }
    }
}
