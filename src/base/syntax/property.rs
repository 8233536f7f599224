//! The property that every grammar keeps.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Grammar, reparse};
use crate::base::text::{TextRange, TextSize};

const COMMON_SNIPPETS: &[&str] = &[
    "", "", "", "(", ")", "{", "}", "[", "]", "<", ">", ";", ",", ".", ":", "=", "%", "@", "#", "\"", "'", "\\", " ",
    "\t", "\n", "\r", "\r\n", "x", "e", "1", "1e", "0x", "é", "😀", "\u{feff}", "//", "/*", "*/", "/", "*", "-",
];

/// Makes seeded runs of edits to the samples, inserting `snippets` and common punctuation. After each edit the tree
/// must print as the text and equal a fresh parse. `PROPTEST_CASES` sets the number of runs.
pub fn assert_reparse_equals_fresh_parse(grammar: &dyn Grammar, samples: &[&str], snippets: &[&str]) {
    let snippets = [COMMON_SNIPPETS, snippets].concat();
    let edit = (any::<Index>(), prop_oneof![Just(0), 0..4_usize, 0..60_usize], any::<Index>());
    let runs = (any::<Index>(), prop::collection::vec(edit, 1..12));
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()));
    let outcome = runner.run(&runs, |(sample, edits)| {
        let mut text = (*sample.get(samples)).to_owned();
        let mut tree = grammar.parse(&text);
        for (start, length, snippet) in edits {
            let start = text.floor_char_boundary(start.index(text.len() + 1));
            let end = text.floor_char_boundary(start + length);
            let (before, snippet) = (text.clone(), *snippet.get(&snippets));
            text.replace_range(start..end, snippet);
            let range = TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32));
            tree = reparse(grammar, &tree, range, &text);
            prop_assert_eq!(&tree.to_string(), &text);
            prop_assert!(tree == grammar.parse(&text), "{range:?} became {snippet:?} in {before:?}");
        }
        Ok(())
    });
    outcome.unwrap();
}
