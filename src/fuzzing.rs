//! What must hold for any input. The fuzz targets and a seeded test both call these; each panics on a fault.

use crate::base::config::Language;
use crate::base::db::{Database, Db, File};
use crate::base::syntax::{TokenClass, visit_unfolded_tokens};
use crate::base::system::InMemory;
use crate::base::text::{TextRange, TextSize, decode, range_of};
use crate::ide::reorder::Reordering;
use crate::ide::search::Workspace;
use crate::ide::{byte_map, completion, diagnostics, format, highlighting, hints, hover, layouts};
use crate::ide::{navigation, rename, structure};
use crate::languages::registry;

/// How many places of a text each editor feature is asked about.
const PLACES_ASKED: usize = 6;

fn on_large_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work);
        thread.expect("a thread can be started");
    });
}

/// Alone in a project in memory.
fn open(extension: &str, bytes: &[u8]) -> (Database, File) {
    let mut db = Database::new(registry::grammar, std::sync::Arc::new(InMemory::default()));
    let root = std::path::PathBuf::from("/project");
    let path = root.join("main").with_extension(extension);
    db.resolver().set_folders(vec![root]);
    let family = Language::of_extension(&path).expect("the extension is a shader's").family();
    let file = db.open_bytes(&path, family, bytes.into());
    (db, file)
}

fn verdict(db: &Database, file: File) -> Vec<(TextRange, &'static str, String)> {
    let diagnostics = diagnostics::check(db, file).into_iter();
    let mut verdict: Vec<_> = diagnostics.map(|found| (found.place.range, found.rule.code, found.message)).collect();
    verdict.sort_by(|a, b| (a.0.start(), a.0.end(), a.1, &a.2).cmp(&(b.0.start(), b.0.end(), b.1, &b.2)));
    verdict
}

/// The tree prints as the text, and every feature gives an answer.
pub fn analyse(extension: &str, bytes: &[u8]) {
    on_large_stack(|| {
        let (db, file) = open(extension, bytes);
        let front_end = registry::of_file(&db, file).expect("it is a shader");
        let (text, whole) = (file.text(&db), file.source(&db).whole());
        assert_eq!(file.tree(&db).to_string(), text);
        diagnostics::check(&db, file);
        front_end.bindings(&db, file);
        for info in front_end.structs(&db, file, None, None) {
            layouts::table(&info, None, usize::MAX);
            _ = info.layout.map(|layout| byte_map::rows(&layout));
        }
        if file.is_binary(&db) {
            return drop(front_end.disassemble(&db, file));
        }
        highlighting::highlights(&db, file, whole);
        hints::hints(&db, file, whole);
        structure::folds(&db, file);
        for place in 1..=PLACES_ASKED {
            let offset = TextSize::new(text.floor_char_boundary(text.len() * place / PLACES_ASKED) as u32);
            hover::hover(&db, file, offset, true);
            completion::complete(&db, file, offset);
            front_end.signatures(&db, file, offset);
            navigation::definition(&db, file, offset);
            structure::selections(&db, file, &[offset]);
            _ = rename::prepare(&db, &Workspace::default(), file, offset);
            _ = Reordering::at(&db, file, offset).map(|reordering| reordering.prove(&db, &Workspace::default()));
        }
    });
}

/// The names of the files that are read around a shader: builds, settings and host code.
pub const SURROUNDINGS: [&str; 18] = [
    "CMakeLists.txt",
    "Makefile",
    "build.sh",
    "build.bat",
    "meson.build",
    "build.py",
    "compile_commands.json",
    "a.vcxproj",
    ".vscode/settings.json",
    "shaderlens.toml",
    "Cargo.toml",
    "a.rs",
    "a.cpp",
    "a.cs",
    "a.ts",
    "a.html",
    "a.py",
    "a.shader",
];

/// Whatever the file `name` holds, it and the shaders beside it get a verdict, and their pairs are looked for.
pub fn surround(name: &str, bytes: &[u8]) {
    on_large_stack(|| {
        let (system, root) = (std::sync::Arc::new(InMemory::default()), std::path::PathBuf::from("/project"));
        let shaders = [
            ("a.wgsl", "struct S { a: f32, b: vec3f }\n@group(0) @binding(0) var<uniform> s: S;"),
            ("a.slang", "struct S { float a; float3 b; };\nConstantBuffer<S> s;"),
            ("a.hlsl", "cbuffer S { float a; float3x2 b; };"),
            ("a.frag", "#version 450\nuniform S { float a; vec3 b; };\nvoid main() {}"),
        ];
        shaders.iter().for_each(|(name, text)| system.write(root.join(name), *text));
        system.write(root.join(name), bytes);
        let mut db = Database::new(registry::grammar, system);
        db.resolver().set_folders(vec![root.clone()]);
        let (file, paths) = (db.plain_file(&root.join(name)), shaders.map(|(name, _)| root.join(name)));
        crate::embed::Finder::default().update(&mut db, file);
        diagnostics::check(&db, file);
        for shader in paths.iter().map(|path| registry::shader_at(&db, path)) {
            diagnostics::check(&db, shader);
            _ = crate::ide::reflection::document(&db, shader);
        }
        #[cfg(feature = "host")]
        if crate::host::is_source(file.path(&db)) {
            crate::host::survey(&db, &[root.join(name)], &paths);
        }
    });
}

/// After each edit, the tree and the diagnostics are those of a fresh start.
///
/// `script` is a text and then its edits, parted by zero bytes. An edit is two bytes for its start, one for how much it
/// removes, and what it inserts.
pub fn edit(extension: &str, script: &[u8]) {
    on_large_stack(|| {
        let mut parts = script.split(|byte| *byte == 0);
        let (mut db, file) = open(extension, parts.next().unwrap_or_default());
        verdict(&db, file);
        if file.is_binary(&db) {
            return;
        }
        for part in parts {
            let [high, low, removed, ref inserted @ ..] = *part else { continue };
            let text = file.text(&db);
            let start = text.floor_char_boundary(usize::from(u16::from_be_bytes([high, low])) % (text.len() + 1));
            let end = text.floor_char_boundary(start + usize::from(removed - 1));
            db.edit(file, range_of(start..end), &decode(inserted));
            let mut fresh = db.scratch();
            let twin = fresh.open(file.path(&db), file.family(&db), file.text(&db).into());
            assert!(file.tree(&db) == twin.tree(&fresh), "the trees differ for {:?}", file.text(&db));
            assert_eq!(verdict(&db, file), verdict(&fresh, twin), "for {:?}", file.text(&db));
        }
    });
}

/// Formatting changes only white space, and a second run changes nothing.
pub fn reformat(extension: &str, bytes: &[u8]) {
    let solid = |db: &Database, file: File| {
        let (grammar, mut solid) = (registry::grammar(file.family(db)).expect("it is a shader"), String::new());
        visit_unfolded_tokens(grammar, file.tree(db), file.source(db).whole(), &mut |kind, range| {
            if grammar.token_class(kind) != Some(TokenClass::Whitespace) {
                solid.extend(file.text(db)[range].split_whitespace());
            }
        });
        solid
    };
    on_large_stack(|| {
        let (db, file) = open(extension, bytes);
        let Ok(format::Formatted { text: once, .. }) = format::format(&db, file, "    ") else { return };
        let mut after = db.scratch();
        let twin = after.open(file.path(&db), file.family(&db), once.clone());
        assert_eq!(solid(&after, twin), solid(&db, file));
        assert_eq!(format::format(&after, twin, "    ").ok().map(|twice| twice.text), Some(once));
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    const EXAMPLES: [(&str, &str); 5] = [
        ("frag", include_str!("../examples/fog.frag")),
        ("wgsl", include_str!("../examples/lights.wgsl")),
        ("slang", include_str!("../examples/material.slang")),
        ("hlsl", include_str!("../examples/particles.hlsl")),
        ("spvasm", include_str!("../examples/convert.spvasm")),
    ];

    fn runner(cases: u32) -> TestRunner {
        let config = Config { cases, failure_persistence: None, max_shrink_iters: 100, ..Config::default() };
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    const TYPED: &str = "[a-z0-9 \n(){}<>;,.%#\"/*é]{0,3}|struct S \\{ |\\} fn f\\(\\) \\{|OpFunctionEnd\n|#if 0\n";

    #[test]
    fn edits_leave_the_pieces_and_the_verdict_of_a_fresh_start() {
        let edits = prop::collection::vec((1..=u8::MAX, 1..=u8::MAX, 1..12_u8, TYPED), 6);
        for (extension, text) in EXAMPLES {
            let outcome = runner(24).run(&edits, |edits| {
                let edits =
                    edits.into_iter().flat_map(|(high, low, removed, new)| [vec![0, high, low, removed], new.into()]);
                super::edit(extension, &text.bytes().chain(edits.flatten()).collect::<Vec<_>>());
                Ok(())
            });
            outcome.unwrap();
        }
    }

    #[test]
    fn any_text_around_a_shader_is_read_or_passed_over() {
        let word = "slangc |dxc |-D|-I |-fvk-t-shift |-T |a\\.hlsl |a\\.wgsl|struct S |set\\(|[$%(){}\\[\\]\"'`<>=,;#\\\\ \né1]";
        for name in super::SURROUNDINGS {
            let outcome = runner(12).run(&prop::collection::vec(word, 0..24), |words| {
                super::surround(name, words.concat().as_bytes());
                Ok(())
            });
            outcome.unwrap();
        }
    }

    #[test]
    fn half_typed_text_gets_answers_and_formats_safely() {
        for (extension, text) in EXAMPLES {
            let outcome = runner(40).run(&(0..text.len(), 0..40_usize, TYPED), |(start, removed, new)| {
                let damaged = [&text[..start], &new, &text[(start + removed).min(text.len())..]].concat();
                super::analyse(extension, damaged.as_bytes());
                if !matches!(extension, "slang" | "frag" | "hlsl") {
                    super::reformat(extension, damaged.as_bytes());
                }
                Ok(())
            });
            outcome.unwrap();
        }
    }
}
