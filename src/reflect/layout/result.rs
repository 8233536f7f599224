//! A shape with every offset worked out.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Extent, MatrixOrder, Scalar, StructShape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// A runtime-sized array counts one element.
    pub size: u64,
    pub align: u64,
    pub kind: LayoutKind,
    /// How many of its bytes hold no number, at any depth.
    pub padding_bytes: u64,
}

#[derive(Clone, Debug, Eq)]
pub enum LayoutKind {
    Scalar(Scalar),
    Vector { scalar: Scalar, count: u8 },
    Matrix { scalar: Scalar, rows: u8, columns: u8, order: MatrixOrder, stride: u64 },
    Array { element: Arc<Layout>, length: Option<u64>, stride: u64 },
    Struct { shape: Arc<StructShape>, members: Vec<Member> },
}

/// Compares structs by their shapes and their own members' places, so that no comparison is exponential.
impl PartialEq for LayoutKind {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => a == b,
            (Self::Vector { scalar, count }, Self::Vector { scalar: s, count: c }) => (scalar, count) == (s, c),
            (
                Self::Matrix { scalar, rows, columns, order, stride },
                Self::Matrix { scalar: a, rows: b, columns: c, order: d, stride: e },
            ) => (scalar, rows, columns, order, stride) == (a, b, c, d, e),
            (Self::Array { element, length, stride }, Self::Array { element: e, length: l, stride: s }) => {
                (length, stride, element) == (l, s, e)
            }
            (Self::Struct { shape, members }, Self::Struct { shape: s, members: m }) => {
                let place = |member: &Member| (member.offset, member.size, member.align);
                shape == s && members.iter().map(place).eq(m.iter().map(place))
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: SmolStr,
    pub type_name: SmolStr,
    /// From the start of the struct that directly holds it.
    pub offset: u64,
    /// These two include what the member's attributes ask for; `layout` has its type's own.
    pub size: u64,
    pub align: u64,
    pub layout: Arc<Layout>,
}

/// A run of bytes that no member uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Padding {
    pub offset: u64,
    pub size: u64,
}

impl Member {
    pub fn extent(&self) -> Extent {
        Extent { size: self.size, align: self.align }
    }

    /// How many of the member's `size` bytes hold no number: those within its type, and those that `@size` adds.
    pub fn padding_bytes(&self) -> u64 {
        self.size.saturating_sub(self.layout.data_bytes())
    }
}

impl Layout {
    pub fn new(size: u64, align: u64, kind: LayoutKind) -> Self {
        let data_bytes = match kind {
            LayoutKind::Scalar(scalar) => scalar.bytes.into(),
            LayoutKind::Vector { scalar, count } => u64::from(scalar.bytes) * u64::from(count),
            LayoutKind::Matrix { scalar, rows, columns, .. } => {
                u64::from(scalar.bytes) * u64::from(rows) * u64::from(columns)
            }
            LayoutKind::Array { ref element, length, .. } => element.data_bytes().saturating_mul(length.unwrap_or(1)),
            LayoutKind::Struct { ref members, .. } => {
                members.iter().map(|member| member.layout.data_bytes()).fold(0, u64::saturating_add)
            }
        };
        Self { size, align, kind, padding_bytes: size.saturating_sub(data_bytes) }
    }

    fn data_bytes(&self) -> u64 {
        self.size - self.padding_bytes
    }

    pub fn extent(&self) -> Extent {
        Extent { size: self.size, align: self.align }
    }

    /// Empty for anything but a struct.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            LayoutKind::Struct { members, .. } => members,
            _ => &[],
        }
    }

    /// Of an array's outermost dimension.
    pub fn stride(&self) -> Option<u64> {
        if let LayoutKind::Array { stride, .. } = self.kind { Some(stride) } else { None }
    }

    /// Whether it is, or ends in, a runtime-sized array.
    pub fn is_runtime_sized(&self) -> bool {
        matches!(self.kind, LayoutKind::Array { length: None, .. })
            || self.members().last().is_some_and(|last| last.layout.is_runtime_sized())
    }

    /// The element of an array of any rank, or else the layout itself.
    pub fn innermost_element(&self) -> &Self {
        match &self.kind {
            LayoutKind::Array { element, .. } => element.innermost_element(),
            _ => self,
        }
    }

    /// The runs between and after a struct's own members, in order.
    pub fn padding(&self) -> Vec<Padding> {
        let mut used: Vec<_> = self.members().iter().map(|member| (member.offset, member.size)).collect();
        if used.is_empty() {
            return Vec::new();
        }
        used.sort_unstable();
        used.push((self.size, 0));
        let (mut end, mut runs) = (0, Vec::new());
        for (offset, size) in used {
            if offset > end {
                runs.push(Padding { offset: end, size: offset - end });
            }
            end = end.max(offset.saturating_add(size));
        }
        runs
    }
}
