use rowan::{GreenNodeData, NodeOrToken};

use super::{Kind, SourceGrammar, lex};
use crate::base::syntax::Grammar;
use crate::base::syntax::property::assert_reparse_equals_fresh_parse;

const SAMPLES: &[&str] = &[
    "#define TWICE(x) \\\n  ((x) * 2) // doubled\nimport a.b;\n/* A light. */\nstruct Light {\n  float3 at : POSITION;\n  \
     float get() { return at.x; }\n} sun;\n[numthreads(1, 1, 1)]\nvoid main() {\n#if A\n  if (x) { y = 'c'; }\n#else\n  \
     print(\"}\", 1.e+3f);\n#endif\n}\nstatic const int table[] = { 1, 2 };\n",
    "namespace n {\n#ifdef A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n  g(R\"x(})x\");\n}\nint g() { return 1; }\n}\r\n",
];

#[test]
fn reparse_equals_fresh_parse() {
    let snippets = [
        "\n#if A\n",
        "\n#else\n",
        "\n#endif\n",
        "\n#define B {\n",
        "\\\n",
        "struct ",
        "void f() {",
        "() { }",
        "R\"(",
        ")\"",
        "'{'",
        "get",
    ];
    assert_reparse_equals_fresh_parse(&SourceGrammar, SAMPLES, &snippets);
}

fn bodies(text: &str) -> Vec<String> {
    fn collect(node: &GreenNodeData, found: &mut Vec<String>) {
        if Kind::from(node.kind()) == Kind::Body {
            found.push(node.to_string());
        }
        node.children().filter_map(NodeOrToken::into_node).for_each(|child| collect(child, found));
    }
    let mut found = Vec::new();
    collect(&SourceGrammar.parse(text), &mut found);
    found
}

#[test]
fn only_the_braces_of_functions_are_bodies() {
    let text =
        "[A(1)] struct S { int f() {a} property int p { get {b} } }; cbuffer C : register(b0) { } int t[] = {c};";
    assert_eq!(bodies(text), ["{a}", "{b}"]);
}

#[test]
fn braces_that_the_preprocessor_can_unbalance_are_no_body() {
    assert_eq!(bodies("void f() {\n#if A\na\n#endif\n}").len(), 1);
    assert_eq!(bodies("void f() {\n#define A\n}").len(), 0);
    assert_eq!(bodies("void f() {\n#if A\n}\n#endif\n").len(), 0);
    assert_eq!(bodies("void f() {\n#if A\n{\n#endif\n} }").len(), 0);
}

#[test]
fn numbers_end_before_a_swizzle() {
    let texts = |text| lex(text).map(|(_, text)| text).collect::<Vec<_>>();
    assert_eq!(texts("0..xx"), ["0.", ".", "xx"]);
    assert_eq!(texts("1.xxx+1.e-3f-0x1e+2"), ["1", ".", "xxx", "+", "1.e-3f", "-", "0x1e", "+", "2"]);
}

#[test]
fn a_text_parses_alike_in_parts_of_any_length() {
    use crate::base::system::InMemory;
    let function = "float f(float x)\n{\n    return x;\n}\n";
    let oddities = [
        "struct S {\nint a;\n}\n;",
        "namespace n {\nvoid g() {\n}\n}\n",
        "/* void g() {\n}\n*/",
        "#define G void g() { \\\n}\n",
        "#if A\nvoid g() {\n#else\nvoid g(int a) {\n#endif\n}\n",
        "R\"(\nvoid g() {\n}\n)\";",
        "}\n",
    ];
    for odd in oddities {
        let text = [function, odd, function, function, function].concat();
        let parse = |part_bytes| super::tree::file(&InMemory::default(), &text, part_bytes);
        assert!((1..text.len()).all(|part_bytes| parse(part_bytes) == parse(text.len())), "{text}");
    }
}
