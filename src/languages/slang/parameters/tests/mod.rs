//! The expected offsets and places are slangc's.

mod advice;
mod bindings;
mod entry_points;
mod flags;
mod layouts;

use crate::reflect::StructInfo;
use crate::testing::Project;

const FILE: &str = "main.slang";

fn project(settings: &str, source: &str) -> Project {
    Project::new(&[("shaderlens.toml", settings), (FILE, source)])
}

fn on(target: &str, source: &str) -> Project {
    project(&format!("target = \"{target}\""), source)
}

/// "a 0:0, b 1:t2, c ?"
fn places(project: &Project) -> String {
    let rows = project.front_end(FILE).bindings(&project.db, project.file(FILE)).into_iter().map(|row| row.binding);
    let show = |row: crate::reflect::binding::Binding| match row.set.zip(row.binding) {
        Some((set, index)) => {
            format!("{} {set}:{}{index}", row.name, row.register.map(String::from).unwrap_or_default())
        }
        None => format!("{} ?", row.name),
    };
    rows.map(show).collect::<Vec<_>>().join(", ")
}

/// "std140: a 0, b 16; 32"
fn summary(info: &StructInfo) -> String {
    match &info.layout {
        Ok(layout) => {
            let members: Vec<_> = layout.members().iter().map(|one| format!("{} {}", one.name, one.offset)).collect();
            assert_eq!(members.len(), info.member_spans.len());
            format!("{}: {}; {}", info.rules.name(), members.join(", "), layout.size)
        }
        Err(reason) => reason.to_string(),
    }
}

#[test]
fn typing_in_a_body_repeats_no_layout_and_no_allocation() {
    let mut project = on("spirv", "struct S { float a; };\nConstantBuffer<S> s;\nfloat f() { return s.a + 1; }");
    let runs = |project: &Project| {
        project.diagnostics(FILE);
        project.front_end(FILE).structs(&project.db, project.file(FILE), None, None);
        places(project);
        let ours = ["parameters", "declared_structs"];
        project.executions().iter().filter(|query| ours.contains(&query.as_str())).count()
    };
    assert_eq!(runs(&project), 2);
    project.replace(FILE, "+ 1", "+ 12 * s.a");
    assert_eq!(runs(&project), 0);
    project.replace(FILE, "float a;", "float a; Texture2D t;");
    assert_eq!((runs(&project), places(&project).as_str()), (2, "s 0:0, s.t 0:1"));
}
