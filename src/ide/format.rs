//! Formats a file: by its front end, or else by clang-format.

use std::path::PathBuf;

use super::clang_format;
use crate::base::db::{Db, File};
use crate::base::diagnostic::shared;
use crate::base::syntax::{TokenClass, visit_tokens};
use crate::base::text::{TextRange, TextSize};
use crate::languages::FrontEnd;
use crate::languages::registry;

#[derive(Debug)]
pub enum Refusal {
    /// The file is at fault, as with a syntax error.
    Input(String),
    /// clang-format is missing, or failed.
    Tool(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Input(reason) | Self::Tool(reason)) = self;
        f.write_str(reason)
    }
}

/// The formatted text, whose lines end as the file's first line does.
pub fn format(db: &dyn Db, file: File, indent: &str) -> Result<String, Refusal> {
    let front_end = registry::of_file(db, file).filter(|_| !file.is_binary(db));
    let front_end = front_end.ok_or_else(|| Refusal::Input("it is not the text of a shader".into()))?;
    let Some(formatted) = front_end.format(db, file, indent) else {
        return by_clang_format(db, front_end, file, indent);
    };
    let formatted = formatted.map_err(Refusal::Input)?;
    Ok(match file.source(db).line_ending() {
        "\n" => formatted,
        ending => formatted.replace("\r\n", "\n").replace('\n', ending),
    })
}

fn by_clang_format(db: &dyn Db, front_end: &dyn FrontEnd, file: File, indent: &str) -> Result<String, Refusal> {
    let is_syntax_error = |found: &crate::base::db::Diagnostic| {
        [shared::SYNTAX, shared::LIMIT_EXCEEDED].contains(&found.rule) && found.place.piece.file(db) == file
    };
    if front_end.diagnostics(db, file).iter().any(is_syntax_error) {
        return Err(Refusal::Input("it has syntax errors".into()));
    }
    let program = file.settings(db).clang_format.clone().unwrap_or_else(|| PathBuf::from("clang-format"));
    let program = which::which(&program).map_err(|_| {
        let name = program.display();
        Refusal::Tool(format!(
            "Slang and HLSL are formatted by clang-format, and `{name}` is not installed or not on PATH"
        ))
    })?;
    let formatted = clang_format::format(&program, file.path(db), file.text(db), indent)
        .map_err(|error| Refusal::Tool(format!("`{}` failed: {error}", program.display())))?;
    // It knows neither language, so it is not trusted.
    if tokens(front_end, &formatted) != tokens(front_end, file.text(db)) {
        return Err(Refusal::Tool("clang-format would change more than its white space".into()));
    }
    Ok(formatted)
}

/// The code without white space, and the comments without white space or marks, which reflowing may move.
fn tokens(front_end: &dyn FrontEnd, text: &str) -> (String, String) {
    let (grammar, mut code, mut comments) = (front_end.grammar(), String::new(), String::new());
    let tree = grammar.parse(text);
    visit_tokens(&tree, TextSize::new(0), TextRange::up_to(tree.text_len()), &mut |token, _| {
        let solid = token.text().chars().filter(|character| !character.is_whitespace());
        match grammar.token_class(token.kind()) {
            Some(TokenClass::Comment) => comments.extend(solid.filter(|character| !matches!(character, '/' | '*'))),
            Some(TokenClass::String) => code.push_str(token.text()),
            _ => code.extend(solid.filter(|character| *character != '\\')),
        }
    });
    (code, comments)
}
