use std::sync::Arc;

use proptest::prelude::*;

use super::advice::Reordering;
use super::*;

const FLOAT: Scalar = Scalar { kind: ScalarKind::Float, bytes: 4 };
const HALF: Scalar = Scalar { kind: ScalarKind::Float, bytes: 2 };
const DOUBLE: Scalar = Scalar { kind: ScalarKind::Float, bytes: 8 };
const BOOL: Scalar = Scalar { kind: ScalarKind::Bool, bytes: 4 };

fn vector(scalar: Scalar, count: u8) -> Shape {
    if count == 1 { Shape::Scalar(scalar) } else { Shape::Vector { scalar, count } }
}

fn array(element: Shape, length: u64) -> Shape {
    Shape::Array { element: Arc::new(element), length: Some(length) }
}

fn fields(shapes: impl IntoIterator<Item = Shape>) -> Vec<Field> {
    ('a'..).zip(shapes).map(|(name, shape)| Field::new(name.to_string().into(), "T".into(), shape)).collect()
}

fn structure(fields: Vec<Field>) -> Shape {
    Shape::Struct(StructShape::new("S".into(), fields))
}

fn offsets_and_size(shape: &Shape, rules: Rules) -> (Vec<u64>, u64) {
    let layout = lay_out(shape, rules).unwrap();
    (layout.members().iter().map(|member| member.offset).collect(), layout.size)
}

#[test]
fn each_set_of_rules_places_one_struct() {
    let matrix = Shape::Matrix { scalar: FLOAT, rows: 3, columns: 2, order: MatrixOrder::ColumnMajor, is_split: false };
    let members = [vector(BOOL, 1), vector(FLOAT, 3), vector(FLOAT, 2), array(vector(FLOAT, 1), 2), matrix];
    let shape = structure(fields(members.into_iter().chain([vector(HALF, 3)])));
    for (rules, offsets, size) in [
        (Rules::Wgsl, [0, 16, 32, 40, 48, 80], 96),
        (Rules::Std140, [0, 16, 32, 48, 80, 112], 128),
        (Rules::Std430, [0, 16, 32, 40, 48, 80], 96),
        (Rules::Scalar, [0, 4, 16, 24, 32, 56], 62),
        (Rules::D3dCbuffer, [0, 4, 16, 32, 64, 96], 102),
        (Rules::D3dStructured, [0, 4, 16, 24, 32, 56], 64),
        (Rules::Metal, [0, 16, 32, 40, 48, 80], 96),
        (Rules::Cuda, [0, 4, 16, 24, 32, 56], 64),
        (Rules::C, [0, 4, 16, 24, 32, 56], 64),
    ] {
        assert_eq!(offsets_and_size(&shape, rules), (offsets.to_vec(), size), "{rules:?}");
    }
}

#[test]
fn a_base_keeps_its_tail_padding_where_structs_have_any() {
    let mut members = fields([vector(DOUBLE, 1), vector(FLOAT, 1), vector(FLOAT, 1)]);
    members[1].ends_base = true;
    let shape = structure(members);
    assert_eq!(offsets_and_size(&shape, Rules::C), (vec![0, 8, 16], 24));
    assert_eq!(offsets_and_size(&shape, Rules::Scalar), (vec![0, 8, 12], 16));
}

#[test]
fn a_struct_in_a_structured_buffer_keeps_its_tail_padding() {
    let inner = structure(fields([vector(DOUBLE, 1), vector(FLOAT, 1)]));
    let outer = structure(fields([inner, vector(FLOAT, 1)]));
    assert_eq!(offsets_and_size(&outer, Rules::D3dStructured), (vec![0, 16], 24));
}

#[test]
fn a_matrix_of_halves_reserves_the_room_of_floats_in_a_constant_buffer() {
    let matrix = Shape::Matrix { scalar: HALF, rows: 3, columns: 2, order: MatrixOrder::ColumnMajor, is_split: false };
    let shape = structure(fields([matrix, vector(HALF, 1)]));
    assert_eq!(offsets_and_size(&shape, Rules::D3dCbuffer), (vec![0, 28], 30));
    assert_eq!(offsets_and_size(&shape, Rules::D3dStructured), (vec![0, 12], 14));
}

#[test]
fn a_member_follows_the_stated_offset_before_it() {
    let mut members = fields([1; 4].map(|count| vector(FLOAT, count)));
    (members[0].explicit_offset, members[2].explicit_offset) = (Some(32), Some(8));
    assert_eq!(offsets_and_size(&structure(members), Rules::Std430), (vec![32, 36, 8, 12], 40));
}

#[test]
fn an_empty_struct_moves_nothing() {
    let shape = structure(fields([vector(FLOAT, 1), structure(Vec::new()), vector(FLOAT, 1)]));
    assert_eq!(offsets_and_size(&shape, Rules::Std140), (vec![0, 4, 4], 16));
}

#[test]
fn sizes_past_64_bits_are_refused() {
    let shape = array(array(vector(FLOAT, 4), 1 << 32), 1 << 32);
    assert_eq!(lay_out(&shape, Rules::C), Err(LayoutError::Overflow));
}

#[test]
fn structs_that_double_are_laid_out_and_compared_once_each() {
    let shape = (0..50).fold(vector(FLOAT, 4), |inner, _| structure(fields([inner.clone(), inner])));
    let [a, b] = [Rules::Std140, Rules::C].map(|rules| lay_out(&shape, rules).unwrap());
    assert_eq!((a.size, first_difference(&a, &b)), (16 << 50, None));
}

#[test]
fn a_difference_names_the_first_member_that_moves() {
    let inner = structure(fields([vector(FLOAT, 1), vector(FLOAT, 3)]));
    let shape = structure(fields([vector(FLOAT, 4), inner]));
    let [a, b] = [Rules::Std140, Rules::D3dCbuffer].map(|rules| lay_out(&shape, rules).unwrap());
    assert_eq!(first_difference(&a, &b), Some(Difference { path: "b.b".into(), measure: "offset", values: [32, 20] }));
}

#[test]
fn a_tighter_order_fills_the_gap_after_a_vector_of_three() {
    let layout = lay_out(&structure(fields([1, 3, 3, 1].map(|count| vector(FLOAT, count)))), Rules::Std140).unwrap();
    assert_eq!(tighter_order(&layout, Rules::Std140), Some(Reordering { order: vec![1, 0, 2, 3], size: 32 }));
}

fn any_fields() -> impl Strategy<Value = Vec<Field>> {
    let leaf = (prop::sample::select(&[FLOAT, HALF, DOUBLE, BOOL][..]), 1..=4u8).prop_map(|(s, n)| vector(s, n));
    let shape = leaf.prop_recursive(3, 12, 3, |inner| {
        let structs = prop::collection::vec(inner.clone(), 1..4).prop_map(|shapes| structure(fields(shapes)));
        prop_oneof![(inner, 1..4u64).prop_map(|(element, length)| array(element, length)), structs]
    });
    prop::collection::vec(shape, 1..7).prop_map(fields)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn members_are_aligned_and_apart_and_a_tighter_order_has_the_size_that_it_claims(
        fields in any_fields(),
        rules in prop::sample::select(&Rules::ALL[..]),
    ) {
        let layout = lay_out(&structure(fields.clone()), rules).unwrap();
        let mut end = 0;
        for member in layout.members() {
            prop_assert!(member.offset >= end && member.offset % member.align == 0);
            end = member.offset + member.size;
        }
        let used: u64 = layout.members().iter().map(|member| member.size).sum();
        prop_assert_eq!(used + layout.padding().iter().map(|run| run.size).sum::<u64>(), layout.size);
        if let Some(Reordering { order, size }) = tighter_order(&layout, rules) {
            let reordered = structure(order.iter().map(|&index| fields[index].clone()).collect());
            prop_assert_eq!(lay_out(&reordered, rules).unwrap().size, size);
        }
    }
}
