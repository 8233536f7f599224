//! Seeded edits to a project in a language of the C family, after each of which it must be judged as a fresh one is.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::Project;
use crate::base::db::{Location, Span};
use crate::base::text::range_of;

/// All that is said of a file, with the places as ranges.
fn answers(project: &Project, name: &str) -> Vec<String> {
    let (db, file, front_end) = (&project.db, project.file(name), project.front_end(name));
    let place = |it: Location| Some((it.file.path(db).to_owned(), it.range));
    let locate = |span: Span| span.locate(db).and_then(place);
    let mut lines: Vec<_> =
        project.diagnostics(name).into_iter().map(|it| format!("{:?}", it.map_places(place))).collect();
    for entry in front_end.entry_points(db, file).iter() {
        lines.push(format!("{} {:?}", entry.name, locate(entry.span)));
        let varyings = entry.inputs.iter().chain(&entry.outputs).flatten();
        lines.extend(varyings.map(|it| format!("{} {} {} {:?}", entry.name, it.name, it.type_name, locate(it.span))));
    }
    for found in front_end.occurrences(db, file, file, file.source(db).whole()) {
        let declaration = found.symbol.declaration.and_then(locate);
        lines.push(format!("{} {:?} {:?} {declaration:?}", found.symbol.name, found.role, locate(found.span)));
    }
    lines.extend(front_end.bindings(db, file).iter().map(|it| format!("{} {:?}", it.binding.name, it.binding.binding)));
    lines.push(format!("{:?}", front_end.expression_census(db, file)));
    lines.sort();
    lines
}

/// The ranges of the words in a text, or the places after its semicolons.
fn targets(text: &str, wants_words: bool) -> Vec<Range<usize>> {
    if !wants_words {
        return text.match_indices(';').map(|(at, _)| at + 1..at + 1).collect();
    }
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    words.map(|word| start(word)..start(word) + word.len()).collect()
}

/// Each project is a main file and one that it reads. An edit puts one of `words` for a word, or one of `inserts` after a
/// semicolon, and is often undone.
pub fn give_what_a_fresh_check_gives(projects: &[[(&str, &str); 2]], words: &[&str], inserts: &[&str]) {
    let edit = (0..12_u8, any::<Index>(), any::<Index>(), prop::bool::weighted(0.6));
    let runs = (any::<Index>(), prop::collection::vec(edit, 1..6));
    let config = Config { failure_persistence: None, cases: Config::default().cases / 4, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()));
    let outcome = runner.run(&runs, |(files, edits)| {
        let files = files.get(projects);
        let (mut project, [main, other]) = (Project::new(files), files.map(|(name, _)| name));
        answers(&project, main);
        for (kind, target, snippet, is_undone) in edits {
            let (file, is_word) = (project.file(if kind % 4 == 0 { other } else { main }), kind > 4);
            let range = target.get(&targets(file.text(&project.db), is_word)).clone();
            let old = file.text(&project.db)[range.clone()].to_owned();
            let new = *snippet.get(if is_word { words } else { inserts });
            let undo = is_undone.then_some((range.start..range.start + new.len(), old.as_str()));
            for (range, new) in [(range, new)].into_iter().chain(undo) {
                project.db.edit(file, range_of(range), new);
                let texts = [main, other].map(|name| (name, project.file(name).text(&project.db)));
                prop_assert_eq!(answers(&project, main), answers(&Project::new(&texts), main), "{:?}", texts);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
