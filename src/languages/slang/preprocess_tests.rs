use super::modules::directives::SLANG;
use crate::base::diagnostic::Severity;
use crate::languages::c_family::preprocess::{self, Environment, spell};
use crate::testing::{Project, check, with_large_stack};

/// The tokens of a text without bodies, spaces aside.
#[track_caller]
fn expands(source: &str, expected: &str) {
    let project = Project::new(&[("a.slang", source)]);
    let (text, ..) = preprocess::file(&project.db, project.file("a.slang"), &SLANG, &Environment::default());
    assert_eq!(text.diagnostics, []);
    assert_eq!(spell(&text.tokens).replace(' ', ""), expected.replace(' ', ""));
}

fn messages(project: &Project, name: &str) -> Vec<String> {
    let errors = project.diagnostics(name).into_iter().filter(|found| found.severity == Severity::Error);
    errors.map(|found| found.message).collect()
}

#[track_caller]
fn has_one_error(files: &[(&str, &str)], words: &str) {
    let found = messages(&Project::new(files), files[0].0);
    assert!(matches!(&found[..], [only] if only.contains(words)), "{found:?}");
}

#[test]
fn macros_expand_as_in_c() {
    expands("#define A B + A\n#define B A\nA", "A + A");
    expands("#define F(x) [x]\n#define G F\nG(1) F G\n(2)", "[1] F [2]");
    expands("#define F(x) x\nF(F(F((1, 2))))", "(1, 2)");
    expands("#define F (x) x\nF", "(x) x");
    expands("#define N 4\n#define S(x) #x\n#define T(x) S(x)\nS(N) T(N) S(\"a\")", r#""N" "4" "\"a\"""#);
    expands("#define P(a, b, c) a##b##c\n#define xy 1\nP(x, y, ) P(, , z) P(x, , y) P(1, 2, 3)", "1 z 1 123");
    expands("#define V(f, ...) f(0, ## __VA_ARGS__)\nV(a) V(b, 1, 2)", "a(0) b(0, 1, 2)");
    expands("#define L 1 + \\\n 2\nL\n#undef L\nL __LINE__\n#line 40\n__LINE__", "1 + 2 L 5 40");
}

#[test]
fn conditions_choose_one_branch() {
    expands("#define A 2\n#if A == 1\na\n#elif A * 2 > 3 && defined(A)\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    expands("#if 0\n#if (\n#else\na\n#endif\n#nonsense\n#else\nb\n#endif", "b");
    expands("#if defined X && X > 1 || (0x10 >> 4 || 1 / 0) && 0xFFFFFFFF == -1\na\n#endif", "a");
}

#[test]
fn a_body_sees_the_macros_of_its_place() {
    check(
        "a.slang",
        "
#define VALUE 1
int f() { return VALUE; }
#undef VALUE
int g() { return VALUE; }
//               ^^^^^ error: undefined-name
#define VALUE 2
",
    );
}

#[test]
fn macros_may_hold_braces_and_bodies() {
    check(
        "a.slang",
        "
#define EACH(i) for (int i = 0; i < 4; i++) {
#define SAME(code) code
void f(out int sum) { sum = 0; EACH(k) sum += k; } sum++; }
SAME(int g() { return 1; })
#ifdef WIDE
int h(int a, int b) {
#else
int h(int a) {
#endif
    return a + g();
}
",
    );
}

#[test]
fn mistakes_in_directives() {
    check(
        "a.slang",
        "
   #inclde <a>
//  ^^^^^^ error: invalid-directive did you mean `include`
   #endif
// ^^^^^^ error: unbalanced-conditional
#if 1 +
//    ^ error: invalid-directive
#else
   #else
// ^^^^^ error: unbalanced-conditional
#endif
#if MAYBE
//  ^^^^^ warning: undefined-macro
#endif
#define ONE(x) x
#define ONE(x) (x)
//      ^^^ warning: macro-redefined
static int a = ONE(1, 2);
//             ^^^^^^^^^ error: macro-arguments takes 1 argument, but is given 2
#error no way
// error: error-directive no way
#warning careful
// warning: warning-directive careful
#define TWO(x, x) x
//             ^ error: invalid-directive
#if 1
// error: unbalanced-conditional
",
    );
}

#[test]
fn an_error_in_a_macro_sits_on_its_use_and_points_to_its_definition() {
    let project = Project::new(&[("a.slang", "#define GET(x) (x + missing)\nint f() { return GET(1); }")]);
    let [error] = &project.diagnostics("a.slang")[..] else { panic!("not one error") };
    assert_eq!(error.place.text(&project.db), "GET(1)");
    assert_eq!(error.related.iter().map(|(place, _)| place.text(&project.db)).collect::<Vec<_>>(), ["missing"]);
}

#[test]
fn inactive_branches_are_dimmed_and_not_checked() {
    let source =
        "#ifdef A\nint a = ;\nint b;\n#endif\nvoid f(\n#if 0\n  int c\n#endif\n) {\n#if 1\n#else\n  oops\n#endif\n}";
    let project = Project::new(&[("a.slang", source)]);
    let found = project.diagnostics("a.slang");
    assert!(found.iter().all(|one| one.rule.code == "inactive-code"));
    let texts: Vec<_> = found.iter().map(|one| one.place.text(&project.db).trim()).collect();
    assert_eq!(texts, ["int a = ;\nint b;", "int c", "oops"]);
}

#[test]
fn includes_are_found_beside_the_file_and_along_the_search_paths() {
    let main =
        "#include \"sub\\a.h\"\n#define B <b.h>\n#include B\n#include \"sub/a.h\"\nint f() { return A + b + FLAG; }";
    Project::new(&[
        ("shaderlens.toml", "search-paths = ['lib']\ndefines = { FLAG = 3 }"),
        ("main.slang", main),
        ("sub/a.h", "#pragma once\n#define A 1\nstruct Once {};"),
        ("lib/b.h", "static const int b = 2;"),
    ])
    .check("main.slang");
}

#[test]
fn a_missing_include_is_the_only_error() {
    has_one_error(
        &[("a.slang", "#include \"gone.h\"\nDECLARE(x) Thing t;\nvoid f() { LOOP g(); }")],
        "cannot find the file `gone.h`",
    );
    has_one_error(&[("a.slang", "#include \"sub\""), ("sub/b.h", "")], "it is a folder");
}

#[test]
fn runaway_expansion_meets_a_limit() {
    with_large_stack(|| {
        let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
        has_one_error(&[("a.slang", &format!("{doubling}M40"))], "limit of 500000 tokens");
        let chain: String = (0..1100).map(|n| format!("#define M{} M{n}\n", n + 1)).collect();
        has_one_error(&[("a.slang", &format!("{chain}M1100"))], "limit of 1024 levels");
        let pasted = format!("#define C(x) x##x\n#define D(x) C(x)\n{}a{}", "D(".repeat(40), ")".repeat(40));
        has_one_error(&[("a.slang", &pasted)], "limit of 500000 tokens");
        has_one_error(&[("a.slang", "#include \"a.slang\"\n#include \"a.slang\"")], "limit of 200 levels");
        has_one_error(&[("a.slang", &format!("#if {}1\n#endif", "!".repeat(300)))], "limit of 256 levels");
    });
}

#[test]
fn a_paste_makes_one_token() {
    expands("#define JOIN(a, b) a ## b\nJOIN(x, 1)", "x1");
    let project = Project::new(&[("a.slang", "#define JOIN(a, b) a ## b\nstatic int x = 1 JOIN(+, 1);")]);
    assert_eq!(project.diagnostics("a.slang")[0].rule.code, "invalid-paste");
}
