//! Commands in CMake, Make, and shell, batch and PowerShell scripts.

use logos::Logos;
use rustc_hash::FxHashMap;

use super::command::{Command, Reader, Word, program_in};
use crate::compilation::flags;

/// Variables that each hold two of the last would grow without end.
const MAX_WORDS: usize = 1024;
const MAX_WORD_BYTES: usize = 4096;

#[derive(Default)]
struct Variables(FxHashMap<String, Vec<Word>>);

impl Variables {
    fn of_folders(reader: &Reader<'_>, root_names: &[&str], folder_names: &[&str]) -> Self {
        let word = |path: &std::path::Path| vec![Word { text: path.to_string_lossy().into(), line: 1 }];
        let roots = root_names.iter().map(|name| ((*name).into(), word(reader.root)));
        Self(roots.chain(folder_names.iter().map(|name| ((*name).into(), word(reader.folder())))).collect())
    }

    /// The first `${NAME}`, `$(NAME)`, `%NAME%` or `$NAME` in `text` whose value is known, and where it lies.
    fn first_in(&self, text: &str) -> Option<(std::ops::Range<usize>, &[Word])> {
        text.match_indices(['$', '%']).find_map(|(start, sign)| {
            let rest = &text[start + 1..];
            let is_bracketed = sign == "$" && rest.starts_with(['{', '(']);
            let name = rest[usize::from(is_bracketed)..].split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
            let end = start + 1 + name.len() + if is_bracketed { 2 } else { usize::from(sign == "%") };
            text.get(start..end).and_then(|_| Some((start..end, self.0.get(name)?.as_slice())))
        })
    }

    fn expand(&self, words: impl IntoIterator<Item = Word>) -> Vec<Word> {
        let is_program_or_flag = |word: &Word| program_in(&word.text).is_some() || word.text.starts_with('-');
        let mut expanded = Vec::new();
        for word in words {
            match self.first_in(&word.text) {
                // A program that is looked up when the build runs is known only by its variable's name.
                Some((_, value)) if program_in(&word.text).is_some() && !value.iter().any(is_program_or_flag) => {
                    expanded.push(word)
                }
                Some((range, value)) if range.len() == word.text.len() => {
                    expanded.extend(value.iter().take(MAX_WORDS).cloned())
                }
                _ => expanded.push(Word { text: self.substitute(&word.text), ..word }),
            }
        }
        expanded.truncate(MAX_WORDS);
        expanded
    }

    fn substitute(&self, mut rest: &str) -> String {
        let mut text = String::new();
        while let Some((range, value)) = self.first_in(rest).filter(|_| text.len() < MAX_WORD_BYTES) {
            text.extend([&rest[..range.start], if let [only] = value { &only.text } else { &rest[range.clone()] }]);
            rest = &rest[range.end..];
        }
        text + rest
    }

    /// Under a condition the earlier value may stand too, so both are kept, and their lines tell which is certain.
    fn assign(&mut self, reader: &Reader<'_>, name: &str, line: u32, appends: bool, words: Vec<Word>) {
        let value = self.0.entry(name.into()).or_default();
        if !appends {
            value.retain(|old| {
                !reader.branches.is_reached_with(line, old.line) && !words.iter().any(|new| new.text == old.text)
            });
        }
        value.extend(words);
        value.truncate(MAX_WORDS);
    }
}

#[derive(Logos, PartialEq)]
#[logos(skip r"\s+")]
enum CMakeToken {
    #[regex(r"#[^\n]*", allow_greedy = true)]
    Comment,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[regex(r##"([^\s()#"]|"([^"\\]|\\.|\\\n)*")+"##)]
    Argument,
}

/// Each call, as its name and then its arguments.
fn cmake_calls(reader: &Reader<'_>) -> Vec<Vec<Word>> {
    let (mut calls, mut call, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for (token, range) in CMakeToken::lexer(reader.text).spanned() {
        match token {
            Ok(CMakeToken::Open) => depth += 1,
            Ok(CMakeToken::Close) if depth > 1 => depth -= 1,
            Ok(CMakeToken::Close) => {
                depth = 0;
                calls.push(std::mem::take(&mut call));
            }
            Ok(CMakeToken::Argument) => {
                let (line, text) = (reader.line_at(range.start), reader.text[range].replace('"', ""));
                // A list has semicolons, and people also quote several flags as one.
                let parts =
                    text.split(|it| it == ';' || it == ' ' && text.starts_with('-')).filter(|it| !it.is_empty());
                call.extend(parts.map(|part| Word { text: part.into(), line }));
            }
            Ok(CMakeToken::Comment) | Err(()) => {}
        }
    }
    calls
}

pub fn cmake(reader: &Reader<'_>) -> Vec<Command> {
    const KEYWORDS: [&str; 9] = [
        "COMMAND",
        "DEPENDS",
        "COMMENT",
        "OUTPUT",
        "WORKING_DIRECTORY",
        "MAIN_DEPENDENCY",
        "BYPRODUCTS",
        "DEPFILE",
        "SOURCES",
    ];
    let (roots, folders) =
        (["CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"], ["CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"]);
    let (mut variables, mut commands) = (Variables::of_folders(reader, &roots, &folders), Vec::new());
    for call in cmake_calls(reader) {
        let Some((name, arguments)) = call.split_first() else { continue };
        match (name.text.to_ascii_lowercase().as_str(), arguments) {
            ("set", [variable, value @ ..]) => {
                let value = variables.expand(value.iter().take_while(|word| word.text != "CACHE").cloned());
                variables.assign(reader, &variable.text, name.line, false, value);
            }
            ("list" | "string", [verb, variable, value @ ..]) if verb.text == "APPEND" || verb.text == "PREPEND" => {
                variables.assign(reader, &variable.text, name.line, true, variables.expand(value.to_vec()));
            }
            ("find_program", [variable, rest @ ..]) => {
                let program = rest.iter().find(|word| program_in(&word.text).is_some());
                variables.assign(reader, &variable.text, name.line, false, Vec::from_iter(program.cloned()));
            }
            _ => {
                let words = variables.expand(arguments.to_vec());
                let sections = words.chunk_by(|_, next| !KEYWORDS.contains(&next.text.as_str()));
                let runs = sections.filter(|section| section[0].text == "COMMAND");
                commands.extend(runs.filter_map(|section| reader.command_at(name.line, section)));
            }
        }
    }
    commands
}

/// `NAME = value` in any of these languages: the name, whether it appends, and the value.
fn assignment(line: &str) -> Option<(&str, bool, &str)> {
    let (left, value) = line.split_once('=')?;
    let name = left.trim_end_matches([' ', '\t', '+', ':', '?']);
    let name = ["export ", "set ", "SET ", "override ", "local "]
        .iter()
        .find_map(|word| name.strip_prefix(word))
        .unwrap_or(name);
    let name = name.trim_start_matches([' ', '"', '$']);
    let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_name.then(|| (name, left.ends_with('+'), value.trim().trim_matches(['"', '\'', '(', ')', '@'])))
}

/// `text` starts on `first_line` of the reader's file.
pub fn shell(reader: &Reader<'_>, text: &str, first_line: u32) -> Vec<Command> {
    let mut variables = Variables::of_folders(
        reader,
        &["workspaceFolder", "SolutionDir"],
        &["CURDIR", "PWD", "PSScriptRoot", "ProjectDir"],
    );
    let (mut commands, mut statement, mut assigned) = (Vec::new(), Vec::new(), None);
    for (line, whole) in (first_line..).zip(text.lines()) {
        let mut code = whole.trim();
        let is_inert = |start: &&str| code.trim_start_matches('@').to_ascii_lowercase().starts_with(*start);
        if ["#", "::", "rem ", "echo ", "write-host"].iter().any(is_inert) {
            continue;
        }
        let goes_on = code.ends_with(['\\', '^', '`']);
        if let Some((name, appends, value)) = assignment(code).filter(|_| statement.is_empty() && assigned.is_none()) {
            (assigned, code) = (Some((name, appends, line)), value);
        }
        let words = flags::words(code.trim_end_matches(['\\', '^', '`']));
        statement.extend(words.into_iter().map(|text| Word { text, line }));
        if goes_on {
            continue;
        }
        let words = variables.expand(std::mem::take(&mut statement));
        match assigned.take() {
            Some((name, appends, line)) => variables.assign(reader, name, line, appends, words),
            None => {
                let parts = words.split(|word| ["&&", "||", "|", ";", ">", "&"].contains(&word.text.as_str()));
                commands.extend(parts.filter_map(|part| reader.command_at(line, part)));
            }
        }
    }
    commands
}
