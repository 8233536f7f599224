//! Seeded structs under every set of rules: emitted, compiled, read back, and disturbed.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{compile, host_file};
use crate::base::db::Span;
use crate::host::compare::{Fault, compare};
use crate::host::declarations::declarations;
use crate::host::emit::{Format, HostLanguage, emit};
use crate::reflect::StructInfo;
use crate::reflect::layout::{Field, MatrixOrder, Rules, Scalar, ScalarKind, Shape, StructShape, lay_out};
use crate::testing::Project;

/// Keywords of each host, and names that the emitter makes up itself.
const NAMES: [&str; 10] =
    ["colour", "type", "self", "int", "class", "baseColour", "linux", "Inner", "é", "colour_last"];
const STRUCTS_PER_RULES: usize = 12;

fn structure(name: &'static str, member: impl Strategy<Value = Shape>) -> impl Strategy<Value = Shape> {
    (prop::collection::vec(member, 2..6), Just(NAMES).prop_shuffle()).prop_map(move |(shapes, names)| {
        let fields = shapes.into_iter().zip(names).map(|(shape, name)| Field::new(name.into(), "T \\\n".into(), shape));
        Shape::Struct(StructShape::new(name.into(), fields.collect()))
    })
}

fn shapes() -> impl Strategy<Value = Shape> {
    use ScalarKind::{Bool, Float, Signed, Unsigned};
    let kinds =
        vec![(Float, 4), (Float, 4), (Float, 2), (Float, 8), (Signed, 4), (Unsigned, 1), (Unsigned, 8), (Bool, 4)];
    let scalar = prop::sample::select(kinds).prop_map(|(kind, bytes)| Scalar { kind, bytes });
    let order = prop::sample::select(vec![MatrixOrder::ColumnMajor, MatrixOrder::RowMajor]);
    let numbers = prop_oneof![
        scalar.clone().prop_map(Shape::Scalar),
        (scalar.clone(), 2..5_u8).prop_map(|(scalar, count)| Shape::Vector { scalar, count }),
        (scalar, 2..5_u8, 2..5_u8, order).prop_map(|(scalar, rows, columns, order)| Shape::Matrix {
            is_split: false,
            scalar,
            rows,
            columns,
            order
        }),
    ];
    let member = numbers.prop_recursive(3, 12, 3, |inner| {
        let array = |(element, length)| Shape::Array { element: Arc::new(element), length: Some(length) };
        prop_oneof![(inner.clone(), 1..4_u64).prop_map(array), structure("Inner", inner)]
    });
    structure("Outer", member)
}

fn seeded_structs(project: &Project) -> Vec<StructInfo> {
    let span = Span::new(host_file(project, "nothing").root(&project.db), Default::default());
    let mut runner = TestRunner::deterministic();
    let all_rules = Rules::ALL.iter().cycle().take(Rules::ALL.len() * STRUCTS_PER_RULES);
    let info = |(index, &rules)| {
        let layout = lay_out(&shapes().new_tree(&mut runner).unwrap().current(), rules);
        StructInfo {
            basis: Default::default(),
            name: format!("Outer{index}").into(),
            span,
            member_spans: Vec::new(),
            rules,
            holder: None,
            placement: crate::reflect::Placement::Element,
            layout,
        }
    };
    all_rules.enumerate().map(info).collect()
}

/// The emitted code with the first two members of each outer struct swapped.
fn with_members_moved(code: &str) -> String {
    let mut lines: Vec<_> = code.lines().collect();
    let starts = (0..lines.len()).filter(|index| lines[*index].contains("struct Outer"));
    for start in starts.collect::<Vec<_>>() {
        let second = (start + 2..).find(|index| lines[*index].contains("// T")).unwrap();
        lines.swap(start + 1, second);
    }
    lines.join("\n")
}

fn round_trip(to: HostLanguage, extension: &str) {
    let project = Project::new(&[]);
    let structs = seeded_structs(&project);
    let code = emit(&structs, Format { to, library: None }).unwrap();
    let (name, moved) = (format!("all.{extension}"), format!("moved.{extension}"));
    let offset_of = if to == HostLanguage::Rust { "offset_of!" } else { "offsetof" };
    for info in &structs {
        let asserted = |offset| {
            let mut lines = code.lines().filter(|line| line.contains(&format!("{offset_of}({}, ", info.name)));
            lines.any(|line| line.contains(&format!("== {offset})")) || line.contains(&format!("== {offset},")))
        };
        assert!(info.layout.as_ref().unwrap().members().iter().all(|member| asserted(member.offset)), "{}", info.name);
    }
    project.write(&name, code.as_bytes());
    project.write(&moved, with_members_moved(&code).as_bytes());
    compile(&project, &name);

    for info in &structs {
        let outcome = |name: &str| {
            let records = &declarations(&project.db, host_file(&project, name)).records;
            let record = records.iter().find(|record| record.name() == info.name).unwrap();
            compare(record, info, info.layout.as_ref().unwrap(), &Default::default)
        };
        let alone = || emit(std::slice::from_ref(info), Format { to, library: None }).unwrap();
        assert!(outcome(&name).is_ok(), "{:?}\n{}", outcome(&name), alone());
        assert!(matches!(outcome(&moved), Err(Fault::Differs(_))), "{}", alone());
    }
}

#[test]
fn rust_compiles_and_compares_equal_until_a_member_moves() {
    round_trip(HostLanguage::Rust, "rs");
}

#[test]
fn c_compiles_and_compares_equal_until_a_member_moves() {
    round_trip(HostLanguage::C, "c");
}

#[test]
fn cpp_compiles_and_compares_equal_until_a_member_moves() {
    round_trip(HostLanguage::Cpp, "cpp");
}
