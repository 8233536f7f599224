//! slangc's preprocessor, and the directives that only it has.

use crate::base::diagnostic::Severity;
use crate::languages::c_family::integer::Width;
use crate::languages::c_family::preprocess::{Passed, Preprocessed, Profile};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, rules};
use crate::languages::slang::syntax::{Dialect, Language};

pub(crate) static SLANG: Profile = Profile {
    predefined: &[("__SLANG_COMPILER__", "1"), ("__SLANG__", "1"), ("__HLSL__", "0"), ("__HLSL_VERSION", "2018")],
    own_directives: &["extension", "language", "lang", "version"],
    built_in_headers: &[],
    reports_missing_includes: true,
    condition_width: Width::I32,
    has_conditional_operator: false,
    undefined_in_condition: Some(Severity::Warning),
    is_lenient: false,
    allows_unclosed_comment: true,
    has_clang_extensions: false,
    has_glslang_habits: false,
    has_slangc_codes: true,
};

pub(crate) static HLSL: Profile = Profile {
    predefined: &[("__SLANG_COMPILER__", "1"), ("__SLANG__", "0"), ("__HLSL__", "1"), ("__HLSL_VERSION", "2018")],
    ..SLANG
};

/// The language of a text that starts in `dialect`, after its `#language` and `#version`.
pub(super) fn language_of(text: &mut Preprocessed, dialect: Dialect) -> Language {
    let mut language = Language { dialect, version: 2018 };
    for directive in &text.notes.directives {
        match obey(directive, language) {
            Ok(changed) => language = changed,
            Err((code, message)) => {
                let last = directive.operands.last().unwrap_or(&directive.name);
                text.diagnostics.push(Diagnostic::new(rules::INVALID_DIRECTIVE, last.loc, message).compiler_code(code));
            }
        }
    }
    if language.dialect == Dialect::Glsl {
        // GLSL tests the macros of extensions, which slangc does not define.
        text.diagnostics.retain(|diagnostic| diagnostic.rule != rules::UNDEFINED_MACRO);
    }
    language
}

/// An error is slangc's number and a message.
fn obey(directive: &Passed, language: Language) -> Result<Language, (&'static str, &'static str)> {
    match directive.name.text.as_str() {
        "language" | "lang" => {
            let version = directive.operands.iter().find(|token| !token.text.eq_ignore_ascii_case("slang"));
            let version = match version.map_or("", |token| token.text.as_str()) {
                "2018" | "legacy" | "default" => 2018,
                "2025" => 2025,
                "2026" | "latest" => 2026,
                _ => {
                    return Err((
                        "E15207",
                        "expected a version of Slang: `2018`, `2025`, `2026`, `legacy` or `latest`",
                    ));
                }
            };
            Ok(Language { dialect: Dialect::Slang, version })
        }
        "version" => match directive.operands.first() {
            Some(number) if number.kind == Kind::Number => Ok(Language { dialect: Dialect::Glsl, ..language }),
            _ => Err(("E15206", "expected a version of GLSL after `#version`")),
        },
        _ => Ok(language),
    }
}
