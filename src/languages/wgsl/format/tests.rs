use crate::languages::wgsl::samples::{NAGA_OIL, WESL, WGSL};
use crate::testing::Project;

fn formatted(source: &str) -> Result<String, String> {
    let project = Project::new(&[("a.wgsl", source)]);
    super::format(&project.db, project.file("a.wgsl"), "    ")
}

#[track_caller]
fn assert_becomes(source: &str, expected: &str) {
    assert_eq!(formatted(source).unwrap(), expected);
    assert_eq!(formatted(expected).unwrap(), expected, "a second run changes it");
}

#[test]
fn indentation_and_line_ends_are_restored() {
    for sample in [WGSL, WESL, NAGA_OIL] {
        assert_becomes(&sample.replace("    ", "").replace('\n', " \r\n"), sample);
    }
}

#[test]
fn each_statement_and_member_gets_a_line() {
    assert_becomes(
        "struct S{a:array < u32,4 >,@size( 8 )b:f32}\n\n\n\nfn f( p:ptr<function,S> )\n{\n\nif(true){( *p ).a [0] ++ ;}\nelse{\n}\n\n}",
        "struct S {\n    a: array<u32, 4>,\n    @size(8) b: f32\n}\n\nfn f(p: ptr<function, S>) {\n    if (true) {\n        (*p).a[0]++;\n    } else {}\n}\n",
    );
}

#[test]
fn breaks_inside_a_statement_stay() {
    assert_becomes(
        "const m=mat2x2f(\n1,0, // x\n// y\n0,1,\n)\n*2;",
        "const m = mat2x2f(\n    1, 0, // x\n    // y\n    0, 1,\n)\n    * 2;\n",
    );
}

#[test]
fn neighbours_do_not_merge() {
    assert_becomes("const a=1--2- - -3/ *p;", "const a = 1 - -2 - - -3 / *p;\n");
}

#[test]
fn comments_stay_where_they_are() {
    assert_becomes(
        "fn f(/*a*/x:i32/*b*/){//c\n/*d*/let y=x;/*e*/_=y;\n//f\n}/*g\n h*/",
        "fn f(/*a*/ x: i32 /*b*/) { //c\n    /*d*/ let y = x; /*e*/\n    _ = y;\n    //f\n} /*g\n h*/\n",
    );
}

#[test]
fn a_branch_that_splits_a_construct_is_kept_as_written() {
    assert_becomes(
        "#ifdef A\nfn f(a:i32){\n  #else\nfn f( ){\n  #endif\nreturn;}",
        "#ifdef A\nfn f(a: i32) {\n#else\nfn f( ){\n#endif\n    return;\n}\n",
    );
}

#[test]
fn brackets_in_a_directive_neither_break_its_line_nor_indent() {
    for line in ["#define_import_path a }", "#define A { (", "#define A {} ]"] {
        assert_becomes(&format!("{line}\nconst a=1;"), &format!("{line}\nconst a = 1;\n"));
    }
}

#[test]
fn a_syntax_error_stops_it() {
    assert_eq!(formatted("fn f() {\n  let a = ;\n}").unwrap_err(), "it has a syntax error on line 2");
    assert!(formatted("const a = 1;\n}").is_err());
}
