//! Seeded properties of the edits that we offer. `PROPTEST_CASES` sets the number of runs.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::format::format;
use super::reorder::Reordering;
use super::search::Workspace;
use super::trial::{Edits, edited};
use super::{actions, diagnostics, rename, tokens};
use crate::base::diagnostic::Severity;
use crate::base::text::TextRange;
use crate::testing::Project;

type Files = [(&'static str, &'static str); 2];

const WESL: Files = [
    (
        "a.wesl",
        "import package::b::{Light, gain};
@group(0) @binding(0) var<storage> lights: array<Light>; // all of them
fn make(level: f32) -> Light { let span = level * gain; return Light(span, vec4f(level), -2.0); }
/* Sums. */ fn sum(count: u32) -> f32 {
    var total = 0.0;
    for (var index = 0u; index < count; index++) { total += lights[index].radius - -lights[index].colour.x; }
    return total;
}
",
    ),
    (
        "b.wesl",
        "const gain = 2.0;\nstruct Light { radius: f32, colour: vec4f, power: f32 }\nfn dark() -> Light { return Light(0, vec4f(), 1); }\n",
    ),
];

const SLANG: Files = [
    (
        "a.slang",
        "#define gain 2
#include \"b.slangh\"
StructuredBuffer<Light> lights;
Light make(float level) { float span = TWICE(level); return Light(span, float4(level), 2); }
float3 tint(int index) { Light light = { 1, float4(2), 3 }; return lights[index].colour.xyz * light.power; }
",
    ),
    (
        "b.slangh",
        "#ifdef gain\n#define TWICE(level) (level * gain)\n#endif\nstruct Light { float radius; float4 colour; float power; };\n",
    ),
];

const WORDS: &[&str] =
    &["level", "span", "gain", "index", "radius", "colour", "colur", "Light", "lights", "make", "fresh", "1", "xyzw"];

fn runner() -> TestRunner {
    let config = Config { failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()))
}

fn project_of(files: &[(&str, String)]) -> Project {
    Project::new(&files.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>())
}

fn token_ranges(project: &Project, name: &str) -> Vec<TextRange> {
    tokens::all(&project.db, project.file(name)).iter().map(|token| token.range).collect()
}

#[test]
fn formatting_keeps_the_tokens_and_settles() {
    const BLANKS: &[&str] = &[" ", "   ", "\t", "\n", "\r\n", "\n\n\n", " /* a  b */ ", " // c\n", " // d\r\n"];
    let spellings = |project: &Project| {
        let all = tokens::all(&project.db, project.file("a.wesl"));
        all.iter().map(|token| token.text.to_owned()).collect::<Vec<_>>()
    };
    let (sample, formatted) = (token_ranges(&Project::new(&WESL), "a.wesl"), Cell::new(0));
    let outcome = runner().run(&prop::collection::btree_map(0..sample.len(), any::<Index>(), 0..12), |insertions| {
        let insert = |(at, blank): (usize, Index)| (TextRange::empty(sample[at].start()), (*blank.get(BLANKS)).into());
        let before =
            Project::new(&[("a.wesl", &edited(WESL[0].1, &insertions.into_iter().map(insert).collect::<Vec<_>>()))]);
        let Ok(once) = format(&before.db, before.file("a.wesl"), "  ") else { return Ok(()) };
        let after = Project::new(&[("a.wesl", &once.text)]);
        prop_assert_eq!(spellings(&before), spellings(&after));
        prop_assert_eq!(format(&after.db, after.file("a.wesl"), "  ").unwrap().text, once.text);
        formatted.set(formatted.get() + 1);
        Ok(())
    });
    outcome.unwrap();
    assert!(formatted.get() > Config::default().cases / 2);
}

fn errors(project: &Project, files: &Files) -> usize {
    let all = files.iter().flat_map(|(name, _)| diagnostics::check(&project.db, project.file(name)));
    all.filter(|diagnostic| diagnostic.severity == Severity::Error).count()
}

/// A fresh project with the edits made, so that nothing of the proof's own is relied on.
fn with_edits(project: &Project, files: &Files, edits: &Edits) -> Project {
    project_of(&files.map(|(name, _)| {
        let file = project.file(name);
        let own = edits.iter().filter(|(place, _)| place.file == file);
        let mut own: Vec<_> = own.map(|(place, new)| (place.range, new.clone())).collect();
        own.sort_by_key(|(range, _)| (range.start(), range.end()));
        (name, edited(file.text(&project.db), &own))
    }))
}

#[test]
fn no_edit_that_we_offer_adds_an_error() {
    let counts = Cell::new([0; 3]);
    let cases = (any::<bool>(), any::<bool>(), prop::array::uniform5(any::<Index>()));
    let outcome = runner().run(&cases, |(is_slang, is_spoilt, [which, spoilt, word, cursor, new_name])| {
        let files = if is_slang { SLANG } else { WESL };
        let (name, workspace) = (which.get(&files).0, Workspace::default());
        let mut project = Project::new(&files);
        if is_spoilt {
            let range = *spoilt.get(&token_ranges(&project, name));
            project.db.edit(project.file(name), range, WORDS[word.index(WORDS.len())]);
        }
        let (db, file, offset) = (&project.db, project.file(name), cursor.get(&token_ranges(&project, name)).start());
        let found = diagnostics::brought_home(db, file, diagnostics::check(db, file));
        let fixes = actions::quick_fixes(db, &found, file.source(db).whole());
        let offered: [Vec<Edits>; 3] = [
            Vec::from_iter(rename::rename(db, &workspace, file, offset, WORDS[new_name.index(WORDS.len())])),
            Vec::from_iter(Reordering::at(db, file, offset).and_then(|it| it.prove(db, &workspace).ok())),
            fixes.iter().filter_map(|quick| actions::prove_fix(db, &workspace, &quick.fix).ok()).collect(),
        ];
        for edits in offered.iter().flatten() {
            prop_assert!(errors(&with_edits(&project, &files, edits), &files) <= errors(&project, &files), "{edits:?}");
        }
        counts.set(std::array::from_fn(|kind| counts.get()[kind] + offered[kind].len()));
        Ok(())
    });
    outcome.unwrap();
    assert!(counts.get().iter().all(|count| *count > 0), "{counts:?}");
}
