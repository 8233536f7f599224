//! Every unused byte of a struct, for drawing it.

use crate::reflect::layout::{Layout, LayoutKind, MatrixOrder};

/// A long array of padded elements would give one run for each.
const MAX_PARTS: usize = 2048;

/// The runs of bytes that hold no number, as offsets and sizes, unless the struct has too many parts.
pub fn gaps(layout: &Layout) -> Option<Vec<(u64, u64)>> {
    let mut used = Vec::new();
    collect(layout, 0, &mut used, &mut { MAX_PARTS })?;
    used.sort_unstable();
    let (mut end, mut gaps) = (0, Vec::new());
    for (offset, size) in used.into_iter().chain([(layout.size, 0)]) {
        if offset > end {
            gaps.push((end, offset - end));
        }
        end = end.max(offset + size);
    }
    Some(gaps)
}

fn collect(layout: &Layout, at: u64, used: &mut Vec<(u64, u64)>, budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    match layout.kind {
        _ if layout.padding_bytes == 0 => used.push((at, layout.size)),
        LayoutKind::Scalar(_) => used.push((at, layout.size)),
        LayoutKind::Vector { scalar, count } => used.push((at, u64::from(scalar.bytes) * u64::from(count))),
        LayoutKind::Matrix { scalar, rows, columns, order, stride } => {
            let (count, length) = if order == MatrixOrder::ColumnMajor { (rows, columns) } else { (columns, rows) };
            let size = u64::from(scalar.bytes) * u64::from(count);
            used.extend((0..u64::from(length)).map(|index| (at + index * stride, size)));
        }
        LayoutKind::Array { ref element, length, stride } => {
            (0..length.unwrap_or(1)).try_for_each(|index| collect(element, at + index * stride, used, budget))?;
        }
        LayoutKind::Struct { ref members, .. } => {
            members.iter().try_for_each(|member| collect(&member.layout, at + member.offset, used, budget))?;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::gaps;
    use crate::testing::Project;

    #[test]
    fn padding_within_arrays_and_matrices_is_listed_up_to_a_limit() {
        let source = "struct A { a: array<vec3f, 2>, b: mat2x3f } struct B { a: array<vec3f, 9999> }";
        let project = Project::new(&[("a.wgsl", source)]);
        let structs = project.front_end("a.wgsl").structs(&project.db, project.file("a.wgsl"), None, None);
        let found: Vec<_> = structs.iter().map(|info| gaps(info.layout.as_ref().unwrap())).collect();
        assert_eq!(found, [Some(vec![(12, 4), (28, 4), (44, 4), (60, 4)]), None]);
    }
}
