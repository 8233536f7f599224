use std::sync::Arc;

use proptest::prelude::*;

use super::slots::Slots;
use super::*;

fn texture(class: &'static [Class]) -> Arc<Usage> {
    Arc::new(Usage::resource("texture", class))
}

fn pair(a: Arc<Usage>, b: Arc<Usage>) -> Arc<Usage> {
    Arc::new(Usage::fields(vec![("a".into(), a), ("b".into(), b)]))
}

fn place(allocator: &mut Allocator, usage: &Usage) -> String {
    let mut start = Start::default();
    allocator.complete(usage, &mut start);
    let show = |leaf: &Leaf| match leaf.place {
        Some(Place { set, index }) => format!("{} {set}:{index}", leaf.path),
        None => format!("{} ?", leaf.path),
    };
    usage.leaves("p", start).iter().map(show).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_struct_takes_the_first_gap_that_holds_all_of_it() {
    let (mut allocator, one) = (Allocator::default(), texture(&[Class::Descriptor]));
    assert_eq!(allocator.claim(Class::Descriptor, Place { set: 0, index: 1 }, 1, 7), None);
    assert_eq!(allocator.claim(Class::Descriptor, Place { set: 0, index: 1 }, 1, 8), Some(7));
    assert_eq!(place(&mut allocator, &pair(one.clone(), one.clone())), "p.a 0:2, p.b 0:3");
    assert_eq!(place(&mut allocator, &one), "p 0:0");
}

#[test]
fn an_array_multiplies_registers_but_not_descriptors() {
    for (class, expected) in [(&[Class::Texture], "p.a 0:0, p.b 0:3"), (&[Class::Descriptor], "p.a 0:0, p.b 0:1")] {
        let array = Usage::array(pair(texture(class), texture(class)), Length::Fixed(3));
        assert_eq!(place(&mut Allocator::default(), &array), expected);
    }
}

#[test]
fn unbounded_registers_and_blocks_take_whole_sets() {
    let mut allocator = Allocator::default();
    allocator.keep_default_set();
    let open = Arc::new(Usage::array(texture(&[Class::Texture]), Length::Unbounded));
    assert_eq!(place(&mut allocator, &open), "p 1:0");
    let block = Usage::in_own_set(Usage::buffered(Usage::default(), pair(open, texture(&[Class::Texture]))));
    assert_eq!(place(&mut allocator, &block), "p.a 3:0, p.b 2:0");
}

#[test]
fn nothing_is_placed_after_what_is_unknown() {
    let one = texture(&[Class::Descriptor]);
    let usage = pair(one.clone(), pair(Arc::new(Usage::unknown("why".into())), one));
    assert_eq!(place(&mut Allocator::default(), &usage), "p.a 0:0, p.b.a ?, p.b.b ?");
}

#[test]
fn counts_past_32_bits_overflow() {
    let inner = Arc::new(Usage::array(texture(&[Class::Texture]), Length::Fixed(1 << 16)));
    assert_eq!(Usage::array(inner, Length::Fixed(1 << 16)).fault, Some(Fault::Overflow));
}

#[test]
fn a_long_array_collides_with_all_that_it_covers() {
    let leaf = |index, length| Leaf {
        path: String::new(),
        kind: "texture",
        class: Some(Class::Texture),
        place: Some(Place { set: 0, index }),
        is_explicit: true,
        length: Length::Fixed(length),
    };
    assert_eq!(collisions([leaf(3, 1), leaf(0, 4), leaf(4, 1), leaf(1, 1)].iter()), [true, true, false, true]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn slots_agree_with_a_plain_table(claims in prop::collection::vec((0..24usize, 0..5usize), 0..12)) {
        let (mut slots, mut table) = (Slots::default(), [None; 32]);
        for (owner, (start, count)) in claims.into_iter().enumerate() {
            let run = &mut table[start..start + count];
            let rival = run.iter().rev().find_map(|slot| *slot);
            prop_assert_eq!(slots.take(start as u64, count as u64, Some(owner)), rival);
            run.iter_mut().for_each(|slot| *slot = slot.or(Some(owner)));
            let gap = table.windows(3).position(|run| run == [None; 3]);
            prop_assert_eq!(slots.first_free(3), gap.map(|gap| gap as u64));
        }
    }
}
