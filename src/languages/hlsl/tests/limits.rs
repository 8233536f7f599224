use super::project;
use crate::testing::with_large_stack;

fn codes(source: &str) -> Vec<&'static str> {
    let project = project("", source);
    project.front_end("main.hlsl").structs(&project.db, project.file("main.hlsl"), None, None);
    project.front_end("main.hlsl").bindings(&project.db, project.file("main.hlsl"));
    project.diagnostics("main.hlsl").iter().map(|diagnostic| diagnostic.rule.code).collect()
}

#[test]
fn deep_and_long_code_meets_a_limit() {
    with_large_stack(|| {
        let brackets = format!("float f() {{ return {}1{}; }}", "(".repeat(1000), ")".repeat(1000));
        let sum = format!("float f() {{ return 1{}; }}", " + 1".repeat(5000));
        let dimensions = format!("float a{};", "[1]".repeat(100));
        for source in [brackets, sum, dimensions] {
            assert_eq!(codes(&source), ["limit-exceeded"]);
        }
    });
}

#[test]
fn endless_templates_end() {
    with_large_stack(|| {
        let constant = "template <int N> struct Up { static const int value = Up<N + 1>::value + Up<N + 2>::value; };";
        let base = "template <typename T> struct Wrap : Wrap<Wrap<T> > { Wrap<T[2]> inner; };";
        assert!(codes(&format!("{constant} static const int top = Up<0>::value;")).is_empty());
        let member = "template <typename T> struct Nest { Nest<Nest<T> > inner; };";
        assert!(codes(&format!("{member} ConstantBuffer<Nest<int> > n;")).is_empty());
        assert!(codes(&format!("{base} ConstantBuffer<Wrap<int> > w; float f() {{ return w.x; }}")).is_empty());
    });
}

#[test]
fn structs_that_hold_each_other_twice_take_no_longer() {
    let levels: String = (1..40).map(|level| format!("struct S{level} {{ S{0} a; S{0} b; }};\n", level - 1)).collect();
    let source =
        format!("struct S0 {{ float x; }};\n{levels}S39 all;\nuint f() {{ S39 copy = all; return sizeof(S39); }}");
    assert!(codes(&source).is_empty());
}
