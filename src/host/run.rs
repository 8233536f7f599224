//! Vectors, matrices and arrays of a shader, seen alike: as elements at a stride.

use std::sync::Arc;

use crate::reflect::layout::{Layout, LayoutKind, MatrixOrder, Scalar};

pub struct Run {
    pub element: Arc<Layout>,
    /// A runtime-sized array has none.
    pub length: Option<u64>,
    pub stride: u64,
    /// What one element is called.
    pub noun: &'static str,
}

impl Run {
    pub fn of(layout: &Layout) -> Option<Self> {
        let numbers = |scalar: Scalar, count: u8, kind| {
            let align = u64::from(scalar.bytes);
            Arc::new(Layout::new(align * u64::from(count), align, kind))
        };
        Some(match layout.kind {
            LayoutKind::Vector { scalar, count } => {
                let element = numbers(scalar, 1, LayoutKind::Scalar(scalar));
                Self { element, length: Some(count.into()), stride: scalar.bytes.into(), noun: "component" }
            }
            LayoutKind::Matrix { scalar, rows, columns, order, stride } => {
                let (count, length, noun) = match order {
                    MatrixOrder::ColumnMajor => (rows, columns, "column"),
                    MatrixOrder::RowMajor => (columns, rows, "row"),
                };
                let element = numbers(scalar, count, LayoutKind::Vector { scalar, count });
                Self { element, length: Some(length.into()), stride, noun }
            }
            LayoutKind::Array { ref element, length, stride } => {
                Self { element: element.clone(), length, stride, noun: "element" }
            }
            LayoutKind::Scalar(_) | LayoutKind::Struct { .. } => return None,
        })
    }

    /// A runtime-sized array counts one element.
    pub fn count(&self) -> u64 {
        self.length.unwrap_or(1)
    }
}

/// The one kind of number that all of `layout` is made of, unless it holds a struct.
pub fn scalar_of(layout: &Layout) -> Option<Scalar> {
    match layout.innermost_element().kind {
        LayoutKind::Scalar(scalar) | LayoutKind::Vector { scalar, .. } | LayoutKind::Matrix { scalar, .. } => {
            Some(scalar)
        }
        LayoutKind::Array { .. } | LayoutKind::Struct { .. } => None,
    }
}

/// How far apart two of a struct lie in an array. Some rules leave the padding at its end out of its size.
pub fn stride_of(layout: &Layout) -> u64 {
    layout.size.checked_next_multiple_of(layout.align).unwrap_or(layout.size)
}
