use super::ast::{BinaryOperator, DeclarationKind, ExprKind};
use super::lower::lower_declaration;
use super::{Element, Kind, WgslGrammar, lexer, parser};
use crate::base::syntax::property::assert_reparse_equals_fresh_parse;
use crate::base::syntax::{Grammar, visit_tokens};
use crate::base::text::TextRange;
use crate::languages::wgsl::samples::{NAGA_OIL, WESL, WGSL};
use crate::testing::{Project, check, with_large_stack};

fn codes(source: &str) -> Vec<&'static str> {
    let found = Project::new(&[("a.wgsl", source)]).diagnostics("a.wgsl");
    found.iter().filter(|it| it.severity != crate::base::diagnostic::Severity::Hint).map(|it| it.rule.code).collect()
}

#[test]
fn reparse_equals_a_fresh_parse() {
    let snippets = [
        "fn ",
        "fn f() {",
        "struct ",
        "let ",
        "var<",
        "const ",
        ">>",
        ">=",
        "--",
        "::",
        "if ",
        "else ",
        "@if(A) ",
        "@else ",
        "import ",
        "\n#ifdef A\n",
        "\n#else\n",
        "\n#endif\n",
        "\n#import a::",
        "#{",
        "case ",
        "@group(0) ",
        "\n}\n",
        "\n    ",
        "alias A ",
    ];
    assert_reparse_equals_fresh_parse(&WgslGrammar, &[WGSL, WESL, NAGA_OIL], &snippets);
}

#[test]
fn a_parse_in_parts_equals_a_whole_one() {
    let traps = [
        "/*\n}\n*/",
        "fn f() { if a {\n}\n}",
        "fn f() {\n#ifdef A\n}\n#else\n}\n#endif",
        "struct S {\n}\n#else\nx",
        "{\n}",
    ];
    for trap in traps {
        let text = [WGSL, WESL, trap, NAGA_OIL, WGSL].join("\n");
        for part_bytes in [1, 100, 700] {
            assert!(
                parser::parse_in_parts(&crate::base::system::Native, &text, part_bytes) == WgslGrammar.parse(&text),
                "{trap:?} in {part_bytes}"
            );
        }
    }
}

#[test]
fn folding_changes_no_valid_tree() {
    fn shape(node: Element<'_>, text: &str) -> String {
        let children: Vec<_> = node.all_children().map(|child| shape(child, text)).collect();
        format!("{:?}({}{})", node.kind, if node.is_token() { &text[node.range] } else { "" }, children.concat())
    }
    for text in [WGSL, WESL] {
        let stored = WgslGrammar.parse(text);
        let mut folded = 0;
        visit_tokens(&stored, 0.into(), TextRange::up_to(stored.text_len()), &mut |token, _| {
            folded += usize::from(Kind::from_raw(token.kind()).is_folded());
        });
        assert!(folded > 0);
        assert_eq!(shape(super::unfolded(&stored).root(), text), shape(parser::parse(text).root(), text));
    }
}

#[test]
fn a_mistake_in_folded_text_stays_there() {
    let after = "fn g() -> f32 {\n    return f(1);\n}\n";
    for broken in [
        "fn f(a: f32) -> f32 {\n    alias A = f32;\n    let b = a;\n    return b;\n}\n",
        "fn f(@location0) a: f32) -> f32 {\n    return 1;\n}\n",
        "fn f(a f32) -> f32 {\n    return a;\n}\n",
        "struct S {\n    a: f32,\n    var b: f32,\n}\nfn f(a: f32) -> f32 { return a; }\n",
    ] {
        assert_eq!(codes(&format!("{broken}{after}")), ["syntax"], "{broken}");
    }
}

#[test]
fn template_lists_are_told_from_comparisons() {
    let lists = |text| lexer::tokenize(text).iter().filter(|token| token.kind == Kind::TemplateOpen).count();
    assert_eq!(lists("array<vec2<f32>>"), 2);
    assert_eq!(lists("var a: vec2<f32>= b"), 1);
    assert_eq!(lists("array<i32, select(2, 3, a > b)>"), 1);
    assert_eq!(lists("f(a < b, c > d)"), 1);
    assert_eq!(lists("a < b || c > d"), 0);
    assert_eq!(lists("(a < b) > c"), 0);
    assert_eq!(lists("a << b > c"), 0);
}

#[test]
fn operators_bind_by_precedence() {
    let tree = WgslGrammar.parse("const a = 1 - 2 * 3 --4 + --5;");
    let declaration = lower_declaration(&super::unfolded(tree.children().next().unwrap().into_node().unwrap())).ast;
    assert!(matches!(declaration.kind, DeclarationKind::Variable(_)));
    let operators = declaration.tree.exprs.iter().filter_map(|expression| match expression.kind {
        ExprKind::Binary { operator, .. } => Some(operator),
        _ => None,
    });
    use BinaryOperator::*;
    assert_eq!(operators.collect::<Vec<_>>(), [Multiply, Subtract, Subtract, Add]);
}

#[test]
fn each_mistake_has_its_place() {
    check(
        "a.wgsl",
        "
struct Light {
    radius: f32
//          ^^^ error: syntax expected `,`
    power: f32,
}
const large = 4294967296u;
//            ^^^^^^^^^^^ error: literal-out-of-range
const mixed = 1 & 2 | 3;
//              ^^^^^ error: mixed-operators
const target = 1;
//    ^^^^^^ error: reserved-name
fn f(light: Light) -> f32 {
    let a = light.power
//                ^^^^^ error: syntax expected `;`
    let b = (a + );
//               ^ error: syntax expected an expression
    return a $ b;
//           ^ error: syntax no meaning
}
enable f16;
// error: misplaced-directive
",
    );
}

#[test]
fn a_missing_token_gives_one_error() {
    let (tokens, mut faults) = (lexer::tokenize(WGSL), Vec::new());
    for token in tokens {
        use Kind::*;
        if matches!(token.kind, Semicolon | OpenBrace | CloseBrace | CloseParen | CloseBracket | Colon) {
            let (before, after) = (&WGSL[..token.range.start().into()], &WGSL[token.range.end().into()..]);
            let found = codes(&format!("{before}{after}"));
            if found.len() > 1 {
                faults.push(format!("{found:?} after {:?}", &before[before.len().saturating_sub(40)..]));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_indentation_says_which_brace_is_open() {
    for (source, place, opener) in [
        (
            "fn f() {\n    if true {\n        return;\n    return;\n}\n@must_use fn g() -> i32 { return 1; }",
            "@must_use fn",
            21,
        ),
        ("fn f() {\n    _ = g();\n\nconst a = 1;\nfn g() -> i32 { return a; }", "fn", 7),
        ("struct S {\n    a: f32,\n", "\n", 9),
    ] {
        let mut found = Project::new(&[("a.wgsl", source)]).diagnostics("a.wgsl");
        found.retain(|it| it.severity != crate::base::diagnostic::Severity::Hint);
        let [error] = &found[..] else { panic!("{found:?}") };
        assert_eq!((&source[error.place.range], error.related[0].0.range.start()), (place, opener.into()));
    }
}

#[test]
fn a_brace_too_many_gives_one_error() {
    assert_eq!(codes("fn f() {\n  if true { } }\n  let a = 1;\n  let b = a;\n}\nfn g() { f(); }"), ["syntax"]);
}

#[test]
fn a_fix_adds_the_semicolon() {
    assert_eq!(Project::new(&[("a.wgsl", "const a = 1\n")]).fixed("a.wgsl", "Add `;`"), "const a = 1;\n");
}

#[test]
fn line_ends_and_accents_change_nothing() {
    for source in [WGSL.replace('\n', "\r\n"), WGSL.replace('\n', "\r"), WGSL.replace("light", "lumière")] {
        assert_eq!(codes(source.trim_end()), [""; 0]);
    }
}

#[test]
fn branches_may_split_a_construct() {
    let source = "
#ifdef WIDE
fn f(a: vec4f) -> f32 {
#else
fn f(a: vec2f) -> f32 {
#endif
    return a.x
#ifdef BIAS
        + 1.0
#endif
    ;
}
fn g() -> f32 { return f(vec4f()); }
";
    assert_eq!(codes(source), [""; 0]);
}

#[test]
fn an_open_list_ends_at_a_statement_after_a_conditional() {
    assert_eq!(codes("fn f() {\nvar b = max(1,\n#ifdef A\nb = 2;\n#endif\n}"), ["syntax"]);
}

#[test]
fn depth_is_limited() {
    let n = 20_000;
    let sources = [
        format!("const a = {}1{};", "(".repeat(n), ")".repeat(n)),
        format!("const a = 1{};", " + 1".repeat(n)),
        format!("const a = {}true;", "!".repeat(n)),
        format!("const a = vec2f(){};", ".xy".repeat(n)),
        format!("alias A = {}f32{};", "array<".repeat(n), ">".repeat(n)),
        format!("fn f() {}{}", "{".repeat(n), "}".repeat(n)),
        format!("import {}b{};", "a::{".repeat(n), "}".repeat(n)),
    ];
    with_large_stack(|| {
        for source in sources {
            assert_eq!(codes(&source), ["limit-exceeded"], "{}", &source[..30]);
        }
    });
}
