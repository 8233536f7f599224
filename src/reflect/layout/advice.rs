//! What is worth telling about a layout: that another order is smaller, or that other rules move a member.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Layout, LayoutKind, Packer, Rules};

/// The search for a better order is quadratic.
const MAX_REORDERED_MEMBERS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reordering {
    /// Indices of the members, in their new order.
    pub order: Vec<usize>,
    pub size: u64,
}

/// An order of a struct's members that makes it smaller under the `rules` that it was laid out with.
/// Inherited members and a runtime-sized array stay where they are, and so does all of a struct with stated offsets.
pub fn tighter_order(layout: &Layout, rules: Rules) -> Option<Reordering> {
    let LayoutKind::Struct { shape, members } = &layout.kind else { return None };
    if members.len() > MAX_REORDERED_MEMBERS || shape.fields.iter().any(|field| field.explicit_offset.is_some()) {
        return None;
    }
    let first = shape.fields.iter().rposition(|field| field.ends_base).map_or(0, |last| last + 1);
    let past = members.len() - usize::from(layout.is_runtime_sized());
    let mut after_base = Packer::new(rules);
    for member in &members[..first] {
        after_base.place_at(member.offset, member.extent())?;
    }
    after_base.end_base()?;
    let place =
        |packer: &mut Packer, index: usize| packer.place_as(members[index].extent(), &members[index].layout.kind);
    let measure = |moved: Vec<usize>| {
        let order: Vec<_> = (0..first).chain(moved).chain(past..members.len()).collect();
        let mut packer = after_base;
        for &index in &order[first..] {
            place(&mut packer, index)?;
        }
        Some(Reordering { order, size: packer.finish()?.size })
    };

    let mut by_alignment: Vec<usize> = (first..past).collect();
    by_alignment.sort_by_key(|&index| Reverse((members[index].align, members[index].size)));
    // Sorting leaves the gap after a vector of three open, so also try taking whichever member fits soonest.
    let (mut waiting, mut snug, mut packer) = (by_alignment.clone(), Vec::new(), after_base);
    let offset = |mut packer: Packer, index: usize| place(&mut packer, index).unwrap_or(u64::MAX);
    while let Some(soonest) = (0..waiting.len()).min_by_key(|&at| offset(packer, waiting[at])) {
        let index = waiting.remove(soonest);
        place(&mut packer, index)?;
        snug.push(index);
    }
    let best = [by_alignment, snug].into_iter().filter_map(measure).min_by_key(|reordering| reordering.size)?;
    (best.size < layout.size).then_some(best)
}

/// Where two layouts of one shape part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The member's dotted path.
    pub path: String,
    /// "offset", "stride" or "size".
    pub measure: &'static str,
    /// In the first layout, and in the second. An offset counts from the outermost struct.
    pub values: [u64; 2],
}

/// The first member whose bytes lie elsewhere in `b` than in `a`. Padding at the very end is no difference.
pub fn first_difference(a: &Layout, b: &Layout) -> Option<Difference> {
    compare(a, b, 0, &mut FxHashSet::default())
}

fn compare(a: &Layout, b: &Layout, base: u64, alike: &mut FxHashSet<[*const Layout; 2]>) -> Option<Difference> {
    let differ = |measure, values: [u64; 2]| {
        (values[0] != values[1]).then(|| Difference { path: String::new(), measure, values })
    };
    match (&a.kind, &b.kind) {
        (LayoutKind::Scalar(x), LayoutKind::Scalar(y))
        | (LayoutKind::Vector { scalar: x, .. }, LayoutKind::Vector { scalar: y, .. }) => {
            differ("size", [a.size, b.size]).filter(|_| x.bytes != y.bytes)
        }
        (LayoutKind::Matrix { stride: x, .. }, LayoutKind::Matrix { stride: y, .. }) => differ("stride", [*x, *y]),
        (LayoutKind::Array { element, stride, length }, LayoutKind::Array { element: other, stride: its, .. }) => {
            let stride = || differ("stride", [*stride, *its]).filter(|_| *length != Some(1));
            compare(element, other, base, alike).or_else(stride)
        }
        (LayoutKind::Struct { members, .. }, LayoutKind::Struct { members: others, .. }) => {
            if !alike.insert([a, b]) {
                return None;
            }
            // On some targets a resource is a member and on others it is not, so pair them by name.
            let mut others = others.iter();
            members.iter().find_map(|member| {
                let skipped = others.clone().position(|other| other.name == member.name)?;
                let other = others.nth(skipped)?;
                let offsets = [member, other].map(|member| base.saturating_add(member.offset));
                let found =
                    differ("offset", offsets).or_else(|| compare(&member.layout, &other.layout, offsets[0], alike))?;
                let dot = if found.path.is_empty() { "" } else { "." };
                Some(Difference { path: format!("{}{dot}{}", member.name, found.path), ..found })
            })
        }
        _ => None,
    }
}
