//! Withdraws the errors that only follow from macros which the host sets when it runs.
//!
//! The file was checked as if they were not defined, and that is a guess. An error stands unless such a macro could
//! explain it: it is on the error's line, it guards the `#error`, or it guards text that has the missing name.

use std::ops::Range;

use super::rules::ERROR_DIRECTIVE;
use crate::base::db::{Db, Diagnostic, File, Location, Locator};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::{SET_BY_HOST, UNRESOLVED_IMPORT};
use crate::base::text::is_in_word;
use crate::compilation::{self, Origin, is_shouted};

/// The rules that blame a name for being unknown, in every language.
const MISSING_NAME: [&str; 2] = ["undefined-name", "no-such-member"];

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character))
}

pub(super) fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole = |at: &usize| !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word);
    memchr::memmem::find_iter(text.as_bytes(), word.as_bytes()).filter(is_whole)
}

/// An `#if` with all its branches.
#[derive(Debug, PartialEq, Eq)]
struct Group {
    range: Range<usize>,
    /// Those in its conditions.
    macros: Vec<String>,
}

#[salsa::tracked(returns(deref))]
fn groups(db: &dyn Db, file: File) -> Vec<Group> {
    let (text, mut open, mut closed) = (file.text(db), Vec::<Group>::new(), Vec::new());
    for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
        let line = text[hash + 1..].split(['\n', '\r', '#']).next().unwrap_or_default().trim_start();
        if line.starts_with("if") {
            open.push(Group { range: hash..hash, macros: Vec::new() });
        }
        if line.starts_with("endif") {
            closed.extend(open.pop().map(|group| Group { range: group.range.start..hash, ..group }));
        } else if let Some(group) = open.last_mut().filter(|_| line.starts_with("if") || line.starts_with("elif")) {
            group.macros.extend(words(line).filter(|word| is_shouted(word)).map(Into::into));
        }
    }
    closed
}

/// The name may come from the definition of a macro, and then only the message has it.
pub(super) fn missing_name(error: &Diagnostic) -> Option<&str> {
    let name = error.message.split('`').rev().nth(1)?;
    (MISSING_NAME.contains(&error.rule.code) && !name.is_empty() && name.chars().all(is_in_word)).then_some(name)
}

struct Doubt {
    name: String,
    origin: Origin,
}

struct Judge<'db> {
    db: &'db dyn Db,
    file: File,
    /// Every file whose text could bear on this one.
    program: &'db [File],
    errors: Vec<Location>,
    /// A header that is judged alone because no includer took it in.
    is_left_out: bool,
}

impl Judge<'_> {
    /// A macro that the host sets, and that neither the configuration nor the shaders do.
    fn doubt(&self, name: &str) -> Option<Doubt> {
        let origin = compilation::set_by_host(self.db, self.file, name)?;
        let is_given = compilation::of(self.db, self.file).defines.iter().any(|define| define.value.0 == name);
        let defines = |&file: &File| {
            let text = file.text(self.db);
            let is_definition = |at: &usize| text[..*at].trim_end_matches([' ', '\t']).ends_with("define");
            // Under a test of the same macro, it is only a default.
            let is_default = |at| {
                groups(self.db, file).iter().any(|it| it.range.contains(&at) && it.macros.iter().any(|it| it == name))
            };
            whole_words(text, name).filter(is_definition).any(|at| !is_default(at))
        };
        (!is_given && !self.program.iter().any(defines)).then(|| Doubt { name: name.into(), origin })
    }

    fn guard_at(&self, file: File, offset: usize) -> Option<Doubt> {
        let around = groups(self.db, file).iter().filter(|group| group.range.contains(&offset));
        around.flat_map(|group| &group.macros).find_map(|name| self.doubt(name))
    }

    /// Of a place where `name` is spelt without an error.
    fn guard_of_name(&self, name: &str) -> Option<Doubt> {
        let is_blamed =
            |file, at: usize| self.errors.iter().any(|it| it.file == file && usize::from(it.range.start()) == at);
        let mut guarded = self.program.iter().filter(|file| !groups(self.db, **file).is_empty());
        guarded.find_map(|&file| {
            let mut places = whole_words(file.text(self.db), name).filter(|at| !is_blamed(file, *at));
            places.find_map(|at| self.guard_at(file, at))
        })
    }

    fn guard_of_header(&self) -> Option<Doubt> {
        self.guard_of_name(self.file.path(self.db).file_name()?.to_str().filter(|_| self.is_left_out)?)
    }

    fn explain(&self, error: &Diagnostic, place: Location) -> Option<Doubt> {
        let (source, blamed) = (place.file.source(self.db), place.text(self.db));
        if error.rule == UNRESOLVED_IMPORT {
            let name = blamed.trim_matches(['"', '<', '>']).to_owned();
            return Some(Doubt { origin: compilation::supplied_by_host(self.db, self.file, &name)?, name });
        }
        if error.rule == ERROR_DIRECTIVE {
            return self.guard_at(place.file, place.range.start().into());
        }
        match missing_name(error) {
            Some(name) => (self.doubt(name).or_else(|| self.guard_of_name(name)))
                .or_else(|| self.guard_of_header())
                .or_else(|| {
                    Some(Doubt { origin: compilation::declared_by_host(self.db, self.file, name)?, name: name.into() })
                }),
            None => {
                let line = &source.text()[source.line(source.line_of(place.range.start()))];
                let code = line.split_once("//").map_or(line, |(code, _)| code);
                words(code).find_map(|word| self.doubt(word))
            }
        }
    }
}

/// `program` gives the files that `file` reaches, or that reach it. Each macro that is to blame is named once.
pub(crate) fn withdraw(
    db: &dyn Db,
    file: File,
    found: &mut Vec<Diagnostic>,
    is_left_out: impl FnOnce() -> bool,
    program: impl FnOnce() -> Vec<File>,
) {
    /// Each costs a search of the program's text.
    const MAX_ERRORS: usize = 500;
    let mut locator = Locator::new(db);
    let errors = found.iter().enumerate().filter(|(_, one)| one.severity == Severity::Error).take(MAX_ERRORS);
    let errors: Vec<_> = errors.filter_map(|(index, error)| Some((index, locator.locate(error.place)?))).collect();
    if errors.is_empty() || !compilation::has_host(db, file) {
        return;
    }
    let judge = Judge {
        db,
        file,
        program: &program(),
        is_left_out: is_left_out(),
        errors: errors.iter().map(|(_, place)| *place).collect(),
    };
    let (mut named, mut repeats) = (Vec::new(), Vec::new());
    for (index, place) in errors {
        match judge.explain(&found[index], place) {
            Some(doubt) if named.contains(&doubt.name) => repeats.push(index),
            Some(Doubt { name, origin }) => {
                let origin = origin.describe(&file.settings(db).root);
                let message =
                    format!("this depends on `{name}`, which the host supplies ({origin}), so it is not checked");
                found[index] = Diagnostic::new(SET_BY_HOST, found[index].place, message);
                named.push(name);
            }
            None => {}
        }
    }
    repeats.into_iter().rev().for_each(|index| _ = found.remove(index));
}
