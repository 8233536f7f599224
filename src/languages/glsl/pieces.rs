//! Text that a host finishes before a compiler sees it: templates, and files that are not GLSL at all.

use super::dialect::Dialect;
use crate::base::db::{Db, File};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::UNRESOLVED_IMPORT;
use crate::compilation::is_shouted;
use crate::languages::c_family::preprocess::Preprocessed;
use crate::languages::c_family::rules::{ERROR_DIRECTIVE, INVALID_DIRECTIVE};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Spacing, Symbol, Token};

/// Whether tokens without a `#version` are HLSL, WGSL, JavaScript or an engine's own language.
pub(super) fn is_another_language(tokens: &[Token], dialect: &Dialect) -> bool {
    let is_foreign = |pair: &[Token]| match (pair[0].text.as_str(), pair[1].kind) {
        ("cbuffer" | "fn" | "var" | "let" | "function" | "technique" | "Texture2D" | "SamplerState", Kind::Word) => {
            true
        }
        ("extern" | "shader_type" | "@", Kind::Word) => pair[0].starts_line(),
        ("var", Kind::Less) | ("register" | "function", Kind::OpenParen) => true,
        (":", Kind::Word) if matches!(pair[1].text.as_str(), "f32" | "vec2f" | "vec3f" | "vec4f" | "mat4x4f") => true,
        (":", Kind::Word) => {
            ["SV_", "TEXCOORD", "POSITION", "COLOR"].iter().any(|start| pair[1].text.starts_with(start))
        }
        _ => false,
    };
    dialect.is_open && tokens.windows(2).any(is_foreign)
}

/// How many tokens of a placeholder are looked at.
const MAX_PLACEHOLDER_TOKENS: usize = 8;

/// How many tokens a placeholder has, if the tokens start with one: `$name`, `${name}`, `%name%`, `{NAME}`, `<a.b>`,
/// `<f(x)>` or `arrow_$kind`.
fn placeholder_length(before: Option<&Token>, tokens: &[Token]) -> Option<usize> {
    let is_tight = |token: &&Token| token.spacing == Spacing::Nothing;
    let is_stem = tokens[0].kind == Kind::Word && tokens[0].text.ends_with('_');
    if !is_stem && !matches!(tokens[0].kind, Kind::Dollar | Kind::Less | Kind::Percent | Kind::OpenBrace) {
        return None;
    }
    let tight: Vec<_> =
        tokens[1..].iter().take_while(is_tight).take(MAX_PLACEHOLDER_TOKENS).map(|it| it.kind).collect();
    let follows_operand = before.is_some_and(|before| {
        matches!(before.kind, Kind::Word | Kind::Number | Kind::CloseParen | Kind::CloseBracket)
            && !before.is_word("return")
    });
    match (tokens[0].kind, &tight[..]) {
        (Kind::Dollar, [Kind::Word, ..]) => Some(2),
        (Kind::Dollar, [Kind::OpenBrace, Kind::Word, Kind::CloseBrace, ..]) => Some(4),
        (Kind::Less, [Kind::Word, Kind::OpenParen, ..]) if !follows_operand => {
            let line = tokens.iter().skip(1).take_while(|token| !token.starts_line()).take(8 * MAX_PLACEHOLDER_TOKENS);
            let is_end = |(last, next): (&Token, &Token)| (last.kind, next.kind) == (Kind::CloseParen, Kind::Greater);
            Some(tokens.iter().zip(line).position(is_end)? + 2)
        }
        (Kind::Less, [Kind::Word, ..]) if !follows_operand => {
            Some(tight.iter().position(|it| *it == Kind::Greater)? + 2)
        }
        (Kind::Percent, [Kind::Word, ..]) if !follows_operand => {
            Some(tight.iter().position(|it| *it == Kind::Percent)? + 2)
        }
        (Kind::OpenBrace, [Kind::Word, Kind::CloseBrace]) if tokens[0].starts_line() && is_shouted(&tokens[1].text) => {
            Some(3)
        }
        (Kind::Word, [Kind::Dollar, Kind::Word, ..]) => Some(3),
        (Kind::Word, [Kind::Less, Kind::Word, Kind::Greater, ..]) => Some(4),
        _ => None,
    }
}

/// Whether the tokens start with a macro of the host's, in capitals: it qualifies a declaration, as in `HIGHP vec4 a`,
/// or has a line to itself between two statements.
fn starts_with_marker(before: Option<&Token>, tokens: &[Token]) -> bool {
    let [first @ Token { kind: Kind::Word, .. }, rest @ ..] = tokens else { return false };
    let ends_statement =
        |token: &Token| matches!(token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body);
    let qualifies = rest.len() > 2 && rest[..2].iter().all(|next| next.kind == Kind::Word && !next.starts_line());
    let stands_alone = first.starts_line()
        && rest.first().is_none_or(|next| next.starts_line() && matches!(next.kind, Kind::Word | Kind::CloseBrace))
        && before.is_none_or(ends_statement);
    (qualifies || stands_alone) && !first.text.contains(|letter: char| letter.is_lowercase())
}

/// A directive that no compiler has, such as `#moj_import` or `#pragma glslify`, is the host's, and may bring any name.
pub(super) fn excuse_hosts_directives(text: &mut Preprocessed, dialect: &Dialect) {
    if dialect.is_stated {
        return;
    }
    let imports = |word: &Token| ["glslify", "include", "import", "require"].contains(&word.text.as_str());
    text.is_incomplete |= text.notes.directives.iter().any(|directive| directive.operands.first().is_some_and(imports));
    for diagnostic in &mut text.diagnostics {
        let is_unknown = diagnostic.rule == INVALID_DIRECTIVE
            && (diagnostic.message.ends_with("is not a directive") || diagnostic.message.ends_with("after `#include`"));
        if is_unknown && diagnostic.fixes.is_empty() {
            diagnostic.severity = Severity::Hint;
            text.is_incomplete = true;
        } else if diagnostic.rule == ERROR_DIRECTIVE {
            // It asks for a macro, and what follows only lacks that.
            text.is_incomplete = true;
        } else if diagnostic.rule == UNRESOLVED_IMPORT && dialect.is_open {
            // A host that puts the version in front resolves includes in its own way.
            diagnostic.severity = Severity::Hint;
        }
    }
}

/// Whether the host cuts the file into several shaders, each with its `#version`.
pub(super) fn has_sections(db: &dyn Db, file: File, text: &Preprocessed, dialect: &Dialect) -> bool {
    let versions = text.notes.directives.iter().filter(|directive| directive.name.is_word("version"));
    let own = versions.filter(|directive| directive.name.loc.span.is_some_and(|span| span.piece.file(db) == file));
    !dialect.is_stated && own.skip(1).any(|later| later.position > 0)
}

/// Makes each placeholder of a template one name that nothing declares. Control lines leave the text incomplete.
/// Tells whether there was a placeholder.
pub(super) fn fill_placeholders(text: &mut Preprocessed, dialect: &Dialect) -> bool {
    if dialect.is_stated {
        return false;
    }
    let mut has_placeholders = false;
    // Tokens are only ever dropped, so those that are kept move down in place.
    let (tokens, mut position, mut kept) = (&mut text.tokens, 0_usize, 0_usize);
    while let Some(token) = tokens.get(position) {
        let (before, rest) = (tokens[..kept].last(), &tokens[position..]);
        let length = placeholder_length(before, rest);
        let is_marker = dialect.is_open && starts_with_marker(before, rest);
        text.is_incomplete |= match rest {
            [Token { kind: Kind::OpenBrace, .. }, Token { kind: Kind::Percent, .. }, ..] => true,
            [
                Token { kind: Kind::OpenBrace, .. },
                Token { kind: Kind::OpenBrace, spacing: Spacing::Nothing, .. },
                ..,
            ] => dialect.is_open,
            // It may stand for whole statements.
            _ => length.is_some_and(|length| token.starts_line() && rest.get(length).is_none_or(Token::starts_line)),
        };
        if length.is_some() {
            tokens[kept] = Token { kind: Kind::Word, text: Symbol::new(format!("${position}")), ..token.clone() };
        } else if kept < position {
            tokens[kept] = token.clone();
        }
        kept += usize::from(length.is_some() || !is_marker);
        has_placeholders |= length.is_some();
        position += length.unwrap_or(1);
    }
    tokens.truncate(kept);
    has_placeholders
}
