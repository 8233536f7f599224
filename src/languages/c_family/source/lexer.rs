//! Splits text into tokens, and loses none of it.

use logos::{Lexer, Logos};

macro_rules! kinds {
    ($($(#[$attribute:meta])* $kind:ident,)* ; $($punctuation:ident = $spelling:literal,)*) => {
        /// The kinds of tokens, and of the source tree's nodes.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub(crate) enum Kind {
            $($(#[$attribute])* $kind,)*
            $(#[token($spelling)] $punctuation,)*
        }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$kind,)* $(Kind::$punctuation,)*];

            /// The text of punctuation.
            pub(crate) fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Kind::$punctuation => Some($spelling),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    #[regex(r"[ \t\x0B\x0C\u{FEFF}]+")]
    Space,
    /// With the blank lines and the indentation that follow it.
    #[regex(r"[\r\n][ \t\r\n]*")]
    Newline,
    /// Clang lets blanks follow the backslash.
    #[regex(r"\\[ \t]*(\r\n|\r|\n)")]
    Continuation,
    #[token("//", line_comment)]
    LineComment,
    #[token("/*", block_comment)]
    BlockComment,
    #[regex(r"[A-Za-z_]", word)]
    Word,
    #[regex(r"\.?[0-9]", number)]
    Number,
    #[token("\"", string)]
    #[token("R\"", raw_string)]
    String,
    #[regex(r"'([^'\\\r\n]|\\[^\r\n][0-9A-Fa-f{}]*)'")]
    Character,
    /// A character that starts no token.
    Stray,
    /// Only among preprocessed tokens: stands for text whose error is already reported.
    Invalid,
    /// Only among preprocessed tokens: the end of a directive, or of the input.
    End,
    /// Only among the standard library's tokens.
    Documentation,
    Root,
    /// A declaration or a directive at the top level.
    Item,
    Directive,
    /// Braces and what they hold.
    Group,
    /// A group that looks like a function's body, and can be preprocessed apart from its file.
    Body,
    ;
    OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{", CloseBrace = "}",
    Semicolon = ";", Comma = ",", Dot = ".", Ellipsis = "...", Colon = ":", Scope = "::", Question = "?",
    Arrow = "->", FatArrow = "=>", Hash = "#", HashHash = "##", Dollar = "$", At = "@",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", Bang = "!", Tilde = "~",
    Ampersand = "&", Pipe = "|", Caret = "^", ShiftLeft = "<<", ShiftRight = ">>", And = "&&", Or = "||",
    Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", EqualEqual = "==", NotEqual = "!=",
    Increment = "++", Decrement = "--", Equal = "=",
    PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=",
    AmpersandEqual = "&=", PipeEqual = "|=", CaretEqual = "^=", ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=",
}

impl Kind {
    pub(crate) fn is_trivia(self) -> bool {
        self <= Kind::BlockComment
    }
}

/// Every token of the text, trivia included.
pub(crate) fn lex(text: &str) -> impl Iterator<Item = (Kind, &str)> {
    let mut lexer = Kind::lexer(text);
    std::iter::from_fn(move || {
        let kind = match lexer.next()? {
            Ok(kind) => kind,
            // slangc takes any character outside ASCII for a letter.
            Err(()) if !lexer.slice().starts_with(|c: char| c.is_ascii()) => {
                word(&mut lexer);
                Kind::Word
            }
            Err(()) => {
                let start = lexer.span().start;
                lexer = Kind::lexer(text);
                lexer.bump(start + 1);
                return Some((Kind::Stray, &text[start..=start]));
            }
        };
        Some((kind, lexer.slice()))
    })
}

/// The length of the backslash and line break at the start of the bytes, or zero.
fn continuation(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\r' | b'\n', ..] => 2,
        _ => 0,
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    loop {
        length += rest[length..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        let splice = continuation(&rest[length..]);
        if splice == 0 || !rest.get(length + splice).is_some_and(|&byte| is_word_byte(byte)) {
            return lexer.bump(length);
        }
        length += splice;
    }
}

fn number(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let is_hex = lexer.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X'));
    let exponent = if is_hex { b'p' } else { b'e' };
    let mut may_take_point = !lexer.slice().starts_with('.');
    let mut length = 0;
    loop {
        match rest[length..] {
            [letter, b'+' | b'-', b'0'..=b'9', ..] if letter.to_ascii_lowercase() == exponent => {
                may_take_point = false;
                length += 2;
            }
            // `1.xxx` and `1.rrr` are swizzles.
            [b'.', b'x' | b'r', ..] => break,
            [b'.', ..] if may_take_point => {
                may_take_point = false;
                length += 1;
            }
            [b'#', b'I', b'N', b'F', ..] => length += 4,
            [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'_' => {
                may_take_point &= is_hex || byte.is_ascii_digit();
                length += 1;
            }
            _ => break,
        }
    }
    lexer.bump(length);
}

fn line_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    while !matches!(rest.get(length), None | Some(b'\r' | b'\n')) {
        length += continuation(&rest[length..]).max(1);
    }
    lexer.bump(length);
}

fn block_comment(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(comment_end(rest).unwrap_or(rest.len()));
}

/// The position after the first `*/`. Lines are joined before comments are read, so continuations may part the two.
fn comment_end(text: &str) -> Option<usize> {
    text.match_indices('*').find_map(|(star, _)| {
        let mut next = star + 1;
        while let length @ 1.. = continuation(&text.as_bytes()[next..]) {
            next += length;
        }
        text[next..].starts_with('/').then_some(next + 1)
    })
}

/// Whether the text of a `BlockComment` has its `*/`. If not, it runs to the end of the file.
pub(crate) fn is_closed_comment(comment: &str) -> bool {
    comment.strip_prefix("/*").and_then(comment_end).is_some()
}

/// A string that is not closed ends with its line.
fn string(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let mut length = 0;
    loop {
        match rest[length..] {
            [] | [b'\r' | b'\n', ..] => return lexer.bump(length),
            [b'"', ..] => return lexer.bump(length + 1),
            [b'\\', _, ..] => length += continuation(&rest[length..]).max(2),
            _ => length += 1,
        }
    }
}

/// `R"delimiter(text)delimiter"`
fn raw_string(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    let delimiter = rest.bytes().take_while(|byte| byte.is_ascii_graphic() && !b"()\"".contains(byte)).count();
    if !rest[delimiter..].starts_with('(') {
        return string(lexer);
    }
    let closer = format!("){}\"", &rest[..delimiter]);
    lexer.bump(rest.find(&closer).map_or(rest.len(), |at| at + closer.len()));
}
