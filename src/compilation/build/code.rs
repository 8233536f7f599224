//! Commands in a programming language: Python, Meson, Rust, Lua, C++, C#.

use logos::Logos;

use super::command::{Command, Reader, UNKNOWN, Word, compiler_named_by, program_in};
use crate::base::config::Compiler;
use crate::compilation::flags::{self, Flag, Meaning};

#[derive(Logos, Clone, Copy, PartialEq)]
pub enum Token {
    #[regex(r"(//|#)[^\n]*", allow_greedy = true)]
    #[token("/*", |lexer| skip_past(lexer, "*/"))]
    #[token("\"\"\"", |lexer| skip_past(lexer, "\"\"\""))]
    Comment,
    #[regex(r#"[Lfr$]?"([^"\\\n]|\\.)*""#)]
    #[regex(r"[fr]?'([^'\\\n]|\\.)*'")]
    String,
    #[regex(r"[A-Za-z_0-9]+")]
    Name,
    #[regex(r"[(\[]")]
    Open,
    #[regex(r"[)\]]")]
    Close,
    #[regex(r"[;\n]")]
    End,
}

fn skip_past(lexer: &mut logos::Lexer<'_, Token>, closer: &str) {
    lexer.bump(lexer.remainder().find(closer).map_or(0, |at| at + closer.len()));
}

#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    pub token: Token,
    pub text: &'a str,
    pub line: u32,
}

/// The names and strings of each statement.
pub fn statements<'a>(reader: &Reader<'a>) -> Vec<Vec<Lexeme<'a>>> {
    let (mut statements, mut statement, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for (token, range) in Token::lexer(reader.text).spanned() {
        let (text, rest) = (&reader.text[range.clone()], &reader.text[range.end..]);
        match token {
            Ok(Token::Open) => depth += 1,
            Ok(Token::Close) => depth = depth.saturating_sub(1),
            // A chain of methods goes on in the next line.
            Ok(Token::End) if text == ";" || depth == 0 && !rest.trim_start_matches([' ', '\t']).starts_with('.') => {
                depth = 0;
                statements.extend((!statement.is_empty()).then(|| std::mem::take(&mut statement)));
            }
            Ok(token @ (Token::String | Token::Name)) => {
                statement.push(Lexeme { token, text, line: reader.line_at(range.start) })
            }
            _ => {}
        }
    }
    statements.push(statement);
    statements
}

/// The names of calls that hand an argument on say nothing of the command.
fn is_plumbing(name: &str) -> bool {
    ["arg", "args", "push", "push_back", "emplace_back", "append", "extend", "Add", "TEXT", "to_string", "into"]
        .contains(&name)
}

/// Strings give their words, and each run of other names gives one unknown word.
fn words_of(statement: &[Lexeme<'_>]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let hands_on = statement.iter().position(|lexeme| lexeme.token == Token::Name && is_plumbing(lexeme.text));
    for (position, &Lexeme { token, text, line }) in statement.iter().enumerate() {
        if token == Token::String {
            let content = text[text.find(['"', '\'']).unwrap_or(0) + 1..text.len() - 1].replace("\\\\", "/");
            words.extend(flags::words(&content).into_iter().map(|text| Word { text, line }));
        } else if compiler_named_by(text).is_some() {
            words.push(Word { text: format!("{UNKNOWN}{text}"), line });
        } else if hands_on.is_none_or(|call| position > call)
            && !is_plumbing(text)
            && words.last().is_none_or(|last| last.text != UNKNOWN)
        {
            words.push(Word { text: UNKNOWN.into(), line });
        }
    }
    words
}

/// Among all of a file's strings, a short flag may be another program's.
fn is_distinctive(flag: &Flag) -> bool {
    matches!(flag.meaning, Meaning::Other | Meaning::Target) && (flag.name.len() > 2 || flag.name == "-V")
}

/// A statement that names a compiler and a shader is a command. The flags in all the others are taken for one more,
/// since code gathers its arguments bit by bit.
pub fn commands(reader: &Reader<'_>) -> Vec<Command> {
    let (mut commands, mut rest, mut mentions) = (Vec::new(), Vec::new(), Vec::<(Compiler, u32)>::new());
    for words in statements(reader).iter().map(|statement| words_of(statement)).filter(|words| !words.is_empty()) {
        let has_flag = words.iter().any(|word| word.text.starts_with('-'));
        match reader.command_at(words[0].line, &words).filter(|command| has_flag && !command.inputs.is_empty()) {
            Some(command) => commands.push(command),
            None => {
                mentions.extend(words.iter().filter_map(|word| Some((program_in(&word.text)?, word.line))));
                rest.extend(words);
            }
        }
    }
    let mut compilers: Vec<_> = mentions.iter().map(|(compiler, _)| *compiler).collect();
    compilers.sort_by_key(|compiler| compiler.name());
    compilers.dedup();
    for compiler in compilers {
        // Every run passes one of these.
        let is_essential = |word: &&Word| ["-T", "-E", "-target", "-V", "-Fo", "-o"].contains(&word.text.as_str());
        let last_mention = mentions.iter().rfind(|(mentioned, _)| *mentioned == compiler).map(|(_, line)| *line);
        let runs_at = rest.iter().find(is_essential).map(|word| word.line).or(last_mention).unwrap_or(1);
        let mut command = reader.command(compiler, runs_at, &rest);
        command.flags.retain(is_distinctive);
        command.inputs.clear();
        commands.extend((!command.flags.is_empty() || command.has_doubts).then_some(command));
    }
    commands
}
