//! The kinds of token and node.

use logos::{Lexer, Logos};

macro_rules! kinds {
    (fixed { $($fixed:ident = $text:literal,)* } $($(#[$attribute:meta])* $other:ident,)*) => {
        #[derive(Logos, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(u16)]
        pub(crate) enum Kind {
            $(#[token($text)] $fixed,)*
            $($(#[$attribute])* $other,)*
        }

        impl Kind {
            pub(super) const ALL: &[Kind] = &[$(Kind::$fixed,)* $(Kind::$other,)*];

            /// The spelling of a keyword or of punctuation.
            pub(crate) const fn text(self) -> Option<&'static str> {
                match self {
                    $(Kind::$fixed => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    fixed {
        AliasKw = "alias", BreakKw = "break", CaseKw = "case", ConstKw = "const", ConstAssertKw = "const_assert",
        ContinueKw = "continue", ContinuingKw = "continuing", DefaultKw = "default", DiagnosticKw = "diagnostic",
        DiscardKw = "discard", ElseKw = "else", EnableKw = "enable", FalseKw = "false", FnKw = "fn", ForKw = "for",
        IfKw = "if", LetKw = "let", LoopKw = "loop", OverrideKw = "override", RequiresKw = "requires",
        ReturnKw = "return", StructKw = "struct", SwitchKw = "switch", TrueKw = "true", VarKw = "var",
        WhileKw = "while",

        OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{", CloseBrace = "}",
        At = "@", Arrow = "->", Colon = ":", ColonColon = "::", Comma = ",", Dot = ".", Semicolon = ";",
        Underscore = "_", Bang = "!", Tilde = "~", PlusPlus = "++", MinusMinus = "--",

        Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", And = "&", Or = "|", Xor = "^",
        ShiftLeft = "<<", ShiftRight = ">>", AndAnd = "&&", OrOr = "||", EqualEqual = "==", NotEqual = "!=",
        Less = "<", LessEqual = "<=", Greater = ">", GreaterEqual = ">=",

        Equal = "=", PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=",
        AndEqual = "&=", OrEqual = "|=", XorEqual = "^=", ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=",
    }

    TemplateOpen,
    TemplateClose,
    #[regex(r"[a-zA-Z]|[a-zA-Z_][a-zA-Z0-9_]+")]
    Ident,
    /// Anything that starts like a number; whether it is one is decided when it is read.
    #[regex(r"[0-9]|\.[0-9]", rest_of_number)]
    Number,
    /// A file's path in `#import`.
    #[regex(r#""[^"\r\n]*""#)]
    Quoted,
    /// `#{NAME}`, `#{NAME}u`, `#NAME`, or the `##NAME##` that Bevy replaces as text.
    #[regex(r"#\{[a-zA-Z0-9_]+\}[a-z]*|#[a-zA-Z0-9_]+|##[a-zA-Z0-9_]+##")]
    HostValue,
    #[regex(r"#[ \t]*import", priority = 20)]
    HashImport,
    #[regex(r"#[ \t]*define", priority = 20)]
    HashDefine,
    #[regex(r"#[ \t]*define_import_path", priority = 40)]
    HashModulePath,
    /// A template's hole after an operand, which may hold an operator and more: `a {{ comparison }} b`.
    Splice,
    UnclosedComment,
    Invalid,
    End,

    /// The lexer keeps none.
    Whitespace,
    #[token("//", rest_of_line)]
    LineComment,
    #[token("/*")]
    BlockComment,
    /// A line that starts with `#if`, `#ifdef` or `#ifndef`. Like a comment, it may stand between any two tokens.
    #[regex(r"#[ \t]*if(def|ndef)?", rest_of_directive, priority = 20)]
    HashIf,
    #[regex(r"#[ \t]*el(se|if|seif)", rest_of_directive, priority = 20)]
    HashElse,
    #[regex(r"#[ \t]*endif", rest_of_directive, priority = 20)]
    HashEndif,
    /// `#include "a"`, `#import <a>`, or a template's tag that includes a file.
    #[regex(r"#[ \t]*include", rest_of_include, priority = 20)]
    Include,
    /// A directive or a tag that writes no text, such as `#pragma` or `{% set a = 1 %}`.
    Instruction,
    /// A template's hole among declarations, members or statements. One in a name is part of an [`Kind::Ident`].
    Gap,
    /// All between the braces of a body or a struct that is parsed later.
    Folded,
    /// The same between the parentheses of a function's header.
    FoldedParameters,
    /// A branch after `#else` that holds only part of a construct, so that one tree cannot hold it too.
    Alternative,

    Root,

    // The pieces: every child node of the root, and a function's body.
    Global, Alias, Struct, Function, GlobalAssert, Enable, Requires, Diagnostic, Import, ModulePath, Define,
    /// PlayCanvas's `uniform a: f32;`, `varying` or `attribute`.
    EngineGlobal,
    /// `@if(A) {` around declarations.
    GroupStart,
    GroupEnd,
    Junk,
    Body,

    Name, Attribute, Field, Parameters, ResultType, ImportTree, ImportList, Template, Arguments,

    Block, Local, Assign, Phony, Step, CallStatement, If, Switch, Case, Loop, Continuing, For, While, Return, Break,
    BreakIf, Continue, Discard, Assert, BadStatement,

    Literal, Path, Call, Parenthesized, Unary, Binary, Index, Member, Host,

    /// What follows an error, up to the place where parsing goes on.
    Skipped,
    // Each of these is an error. Those that miss something are empty.
    TooDeep, MissingDeclaration, MissingStatement, MissingExpression, MissingType, MissingName,
    MissingAssignment, MissingCase, MissingSemicolon, MissingComma, MissingColon, MissingEqual, MissingOpenParen,
    MissingCloseParen, MissingCloseBracket, MissingOpenBrace, MissingCloseBrace, MissingTemplateClose,
}

impl Kind {
    #[inline]
    pub(crate) fn from_raw(raw: rowan::SyntaxKind) -> Self {
        Self::ALL[usize::from(raw.0)]
    }

    #[inline]
    pub(crate) fn raw(self) -> rowan::SyntaxKind {
        rowan::SyntaxKind(self as u16)
    }

    pub(crate) const fn is_keyword(self) -> bool {
        self as u16 <= Self::WhileKw as u16
    }

    pub(crate) fn is_assignment(self) -> bool {
        (Self::Equal..=Self::ShiftRightEqual).contains(&self)
    }

    #[inline]
    pub(crate) fn is_trivia(self) -> bool {
        (Self::Whitespace..=Self::Alternative).contains(&self)
    }

    pub(crate) fn is_folded(self) -> bool {
        matches!(self, Self::Folded | Self::FoldedParameters)
    }

    pub(crate) fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }

    #[inline]
    pub(crate) fn is_conditional(self) -> bool {
        matches!(self, Self::HashIf | Self::HashElse | Self::HashEndif)
    }

    pub(crate) fn is_directive_line(self) -> bool {
        self.is_conditional() || matches!(self, Self::Include | Self::Instruction)
    }

    /// Whether it is trivia that the host replaces with code.
    pub(crate) fn stands_for_text(self) -> bool {
        matches!(self, Self::Gap | Self::Include)
    }

    pub(crate) fn is_piece(self) -> bool {
        (Self::Global..=Self::Body).contains(&self)
    }

    /// A piece's kind is also that of the token in its hole.
    #[inline]
    pub(crate) fn is_inner_node(self) -> bool {
        self > Self::Body
    }

    #[inline]
    pub(crate) fn is_statement(self) -> bool {
        (Self::Block..=Self::BadStatement).contains(&self)
    }

    #[inline]
    pub(crate) fn is_expression(self) -> bool {
        (Self::Literal..=Self::Host).contains(&self)
    }

    pub(crate) fn is_error(self) -> bool {
        self >= Self::TooDeep
    }
}

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\x0B' | '\x0C' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn rest_of_line(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(is_line_break).unwrap_or(rest.len()));
}

/// Up to a comment or the end of the line, without trailing blanks. A `\` joins the next line.
fn rest_of_directive(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    let ends = |&(at, character): &(usize, char)| match character {
        '/' => rest[at + 1..].starts_with(['/', '*']),
        '\n' if rest[..at].ends_with("\\\r") => false,
        _ => is_line_break(character) && !rest[..at].ends_with('\\'),
    };
    let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
    lexer.bump(rest[..end].trim_end().len());
}

/// The whole line, since a path may hold what looks like a comment.
pub(super) fn rest_of_include(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest[..rest.find(is_line_break).unwrap_or(rest.len())].trim_end().len());
}

/// Takes letters and digits, one point, and the sign of an exponent.
fn rest_of_number(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder().as_bytes();
    let is_hex = lexer.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X'));
    let exponent = if is_hex { b'p' } else { b'e' };
    let mut takes_point = !lexer.slice().starts_with('.');
    let mut previous = b'0';
    let mut length = usize::from(is_hex);
    for &byte in &rest[length..] {
        match byte {
            b'.' if takes_point => takes_point = false,
            b'+' | b'-' if previous.to_ascii_lowercase() == exponent => {}
            _ if byte.is_ascii_digit() || is_hex && byte.is_ascii_hexdigit() => {}
            _ if byte.is_ascii_alphabetic() => takes_point = false,
            _ => break,
        }
        previous = byte;
        length += 1;
    }
    lexer.bump(length);
}
