//! The tokens that the preprocessor reads and the parser is given.

use smol_str::SmolStr;

use crate::languages::c_family::Loc;
use crate::languages::c_family::source::Kind;

/// The spelling of a token. Most lie inline and the rest are shared, so a clone is cheap and no table keeps them alive.
pub(crate) type Symbol = SmolStr;

/// The limit of [`SmolStr::new_inline`], which unlike `new` builds the symbol in its place.
const MAX_INLINE_BYTES: usize = 23;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    /// Empty where the name is missing or the declaration has none.
    pub text: Symbol,
    pub loc: Loc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub text: Symbol,
    pub loc: Loc,
    pub spacing: Spacing,
    /// The indentation of its line, in columns.
    pub indent: u8,
    /// It names a macro, and was met inside that macro's own expansion, so it never expands. Or it is a `}` that the
    /// text lacks.
    pub is_painted: bool,
    /// Once it is preprocessed: how many times a macro had been defined or undefined before it.
    pub revision: u32,
}

/// What comes before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spacing {
    Nothing,
    Space,
    Indentation,
    /// A line break, and no indentation.
    Margin,
}

impl Spacing {
    /// With one more token of trivia.
    pub(crate) fn after(self, kind: Kind, text: &str) -> Spacing {
        match kind {
            Kind::Continuation => self,
            Kind::Newline if text.ends_with(['\r', '\n']) => Spacing::Margin,
            Kind::Newline => Spacing::Indentation,
            _ => self.clamp(Spacing::Space, Spacing::Indentation),
        }
    }
}

impl Token {
    #[inline(always)]
    pub(crate) fn new(kind: Kind, text: &str, loc: Loc, spacing: Spacing) -> Self {
        let text = match kind {
            Kind::Word if text.bytes().any(|byte| byte == b'\\') => Symbol::new(text.replace(['\\', '\r', '\n'], "")),
            _ if kind >= Kind::Root || text.is_empty() => Symbol::new_static(kind.spelling().unwrap_or("")),
            _ if text.len() <= MAX_INLINE_BYTES => Symbol::new_inline(text),
            _ => Symbol::new(text),
        };
        Token { kind, text, loc, spacing, indent: 0, is_painted: false, revision: 0 }
    }

    /// A token whose kind says all.
    pub(crate) fn marker(kind: Kind, loc: Loc) -> Self {
        Token::new(kind, "", loc, Spacing::Space)
    }

    pub(crate) fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }

    pub(crate) fn starts_line(&self) -> bool {
        self.spacing >= Spacing::Indentation
    }

    pub(crate) fn name(&self) -> Name {
        Name { text: self.text.clone(), loc: self.loc }
    }

    /// The token as a message names it.
    pub(crate) fn describe(&self) -> String {
        match self.kind {
            Kind::End => "the end of the input".to_owned(),
            Kind::Body => "`{`".to_owned(),
            Kind::String => "a string".to_owned(),
            _ => crate::base::text::quoted(&self.text),
        }
    }
}
