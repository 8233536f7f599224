use std::path::Path;

use super::Finder;
use crate::base::text::range_of;

fn texts(name: &str, host: &str) -> Vec<String> {
    Finder::default().regions(Path::new(name), host).into_iter().map(|region| region.text.trim_end().into()).collect()
}

const ENTRY: &str = "@compute @workgroup_size(8) fn main() {\n}";

#[test]
fn each_kind_of_literal_gives_its_text_and_maps_back() {
    for (name, host) in [
        ("a.js", "const N = 8; make({ code: `\n@compute @workgroup_size(${N}) fn main() {\n}` });"),
        (
            "a.ts",
            "const S = { n: 8 }; const size: string = `(${S.n})`;\nf('@compute @workgroup_size' + size + ' fn main() {\\n}');",
        ),
        ("a.jsx", "const a = <b c={['@compute @workgroup_size(8) fn main() {', '}'].join('\\n')} />;"),
        (
            "a.html",
            "<!-- <script>`@vertex fn no() {}`</script> --><script>f(`@compute @workgroup_size(8) fn main() {\n}`)</script>",
        ),
        ("a.html", "<script type=\"text/wgsl\">\n@compute @workgroup_size(8) fn main() {\n}</script>"),
        ("a.rs", "const S: &str = r#\"@compute @workgroup_size(8) fn main() {\n}\"#;"),
        ("a.rs", "fn f() { g(concat!(\"@compute \\\n    @workgroup_size(8)\", \" fn main() {\\n}\")); }"),
        ("a.py", "N = 8\ns = f\"\"\"@compute @workgroup_size({N}) fn main() {{\n}}\"\"\""),
        ("a.cpp", "auto s = R\"x(@compute @workgroup_size(8) fn main() {\n})x\";"),
        ("a.c", "const char *s = \"@compute @workgroup_size(8) \"\n\"fn main() {\\n}\";"),
    ] {
        let regions = Finder::default().regions(Path::new(name), host);
        assert_eq!(texts(name, host), [ENTRY], "{host}");
        let (inner, outer) = (ENTRY.find("main").unwrap(), host.rfind("main").unwrap());
        assert_eq!(regions[0].map.to_outer(range_of(inner..inner + 4)), range_of(outer..outer + 4));
        assert_eq!(regions[0].map.to_inner((outer as u32 + 1).into()), Some((inner as u32 + 1).into()));
    }
}

#[test]
fn other_text_in_strings_is_no_shader() {
    for (name, host) in [
        ("a.js", "const c = `#include <stdio.h>\nvoid main() { printf(\"a\"); }`;"),
        ("a.js", "fail('expected @vertex fn main() { } here'); // /* wgsl */ `oops`"),
        ("a.py", "def f():\n    \"\"\"@vertex fn main() {}\"\"\""),
        ("a.rs", "const JAVA: &str = \"class A { static void main() { vec3 a; } }\";"),
    ] {
        assert_eq!(texts(name, host), [""; 0], "{host}");
    }
}

#[test]
fn a_hole_is_a_name_or_nothing() {
    let region = Finder::default().regions(Path::new("a.js"), "f(wgsl`${lib()}\nconst a = ${b.c()};`)").remove(0);
    assert_eq!((region.text.as_str(), region.is_part), (" \nconst a = holebc;", true));
}

#[test]
fn a_chunk_is_completed_so_that_it_can_be_checked() {
    let chunk = |text: &str| texts("a.js", &format!("export default /* glsl */ `{text}`;")).concat();
    assert_eq!(chunk("a.x = {SCALE}.0;"), "void around() {\na.x = holeSCALE.0;\n}");
    assert_eq!(chunk("a = {decode}(b, {uv});"), "void around() {\na = holedecode(b, holeuv);\n}");
    assert_eq!(chunk("void main() { a();"), "void main() { a();\n}");
    assert_eq!(texts("a.js", "s.replace(old, `vec2 f() {} void main() {`)"), ["vec2 f() {} void main() {\n}"]);
    assert_eq!(chunk("a(); }"), "void around() {\na(); }");
}

#[test]
fn a_program_of_shaderlab_follows_the_include_blocks_around_it() {
    let host = "Shader \"a{\" { HLSLINCLUDE a ENDHLSL // HLSLPROGRAM
        SubShader { CGINCLUDE b ENDCG Pass { HLSLPROGRAM c ENDHLSL } Pass { CGPROGRAM d ENDCG } }
        SubShader { Pass { CGPROGRAM e ENDCG } } }";
    assert_eq!(texts("a.shader", host), ["a \n c", "b \n d", "e"]);
}

#[test]
fn an_edited_host_gives_what_a_fresh_one_does() {
    let (mut finder, mut host) = (Finder::default(), String::new());
    for character in "const é = 1;\nf(/* wgsl */ `const a = ${é};`, `@compute @workgroup_size(1) fn b() {}`);".chars()
    {
        host.push(character);
        let edited: Vec<_> =
            finder.regions(Path::new("a.ts"), &host).into_iter().map(|it| it.text.trim_end().to_owned()).collect();
        assert!(edited == texts("a.ts", &host) || !host.ends_with(");"), "{host}");
    }
    assert_eq!(texts("a.ts", &host).len(), 2);
}
