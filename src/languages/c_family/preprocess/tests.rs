use crate::testing::{Project, check};

/// The text under each error about a comment that `name` gets.
fn unclosed_comments(project: &Project, name: &str) -> Vec<String> {
    let about_comments = project.diagnostics(name).into_iter().filter(|it| it.message == "this comment has no `*/`");
    about_comments.map(|it| it.place.file.text(&project.db)[it.place.range].to_owned()).collect()
}

#[test]
fn a_comment_without_its_end_is_an_error_except_to_slangc() {
    for before in ["", "void f() {}\n", "/**/ ", "void f() { ", "struct S { float a; ", "#define A ", "#if 0\n"] {
        for comment in ["/*", "/*/", "/* *", "/* a\nvoid g() {}\n"] {
            let text = format!("{before}{comment}");
            let project = Project::new(&[("a.hlsl", &text), ("a.frag", &text), ("a.slang", &text)]);
            assert_eq!(unclosed_comments(&project, "a.hlsl"), ["/*"], "{text}");
            assert_eq!(unclosed_comments(&project, "a.frag"), [comment], "{text}");
            assert!(unclosed_comments(&project, "a.slang").is_empty(), "{text}");
        }
    }
}

#[test]
fn the_error_comes_and_goes_with_the_end_of_the_comment() {
    for name in ["a.hlsl", "a.frag"] {
        for text in ["void f() {}\n/* a */\n", "struct S { float a; /* a */ };\n", "#define A /* a */\n"] {
            let mut project = Project::new(&[(name, text)]);
            assert!(project.diagnostics(name).is_empty());
            project.replace(name, "a */", "a *");
            assert_eq!(unclosed_comments(&project, name).len(), 1, "{text}");
            project.replace(name, "a *", "a */");
            assert!(project.diagnostics(name).is_empty());
        }
    }
}

#[test]
fn continuations_may_split_the_end_of_a_comment() {
    for name in ["a.hlsl", "a.frag", "a.slang"] {
        let project = Project::new(&[(name, "/* a *\\\n\\\r\n/ float f() { return 1.0 +; }\n")]);
        let messages: Vec<_> = project.diagnostics(name).into_iter().map(|it| it.message).collect();
        assert!(matches!(&messages[..], [only] if only.contains("`;`")), "{name}: {messages:?}");
    }
}

#[test]
fn closing_punctuation_is_no_directive_of_a_host() {
    let shader = |line: &str| format!("#version 450\n{line}\nfloat f() {{ return lost; }}\n");
    for end in [",", ";", ")", "]", "}"] {
        let line = format!("#{end}\n// error: invalid-directive expected a directive's name");
        check("a.frag", &(shader(&line) + "// error: undefined-name"));
    }
    check("a.frag", &shader("#{chunk}\n// hint: invalid-directive"));
}
