//! Lays a shape out under a set of rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Layout, LayoutKind, MatrixOrder, Member, Rules, Scalar, Shape, StructShape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutError {
    Unknown(SmolStr),
    Overflow,
}

impl std::fmt::Display for LayoutError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unknown(reason) => f.write_str(reason),
            Self::Overflow => f.write_str("its size does not fit in 64 bits"),
        }
    }
}

pub fn lay_out(shape: &Shape, rules: Rules) -> Result<Arc<Layout>, LayoutError> {
    Engine::new(rules).lay_out(shape)
}

/// Remembers each struct, so that one which is held many times is laid out once.
pub struct Engine {
    rules: Rules,
    structs: FxHashMap<Arc<StructShape>, Arc<Layout>>,
}

fn round_up(value: u64, align: u64) -> Result<u64, LayoutError> {
    value.checked_next_multiple_of(align).ok_or(LayoutError::Overflow)
}

impl Engine {
    pub fn new(rules: Rules) -> Self {
        Self { rules, structs: FxHashMap::default() }
    }

    pub fn lay_out(&mut self, shape: &Shape) -> Result<Arc<Layout>, LayoutError> {
        let layout = match *shape {
            Shape::Scalar(scalar) => Layout { kind: LayoutKind::Scalar(scalar), ..self.vector(scalar, 1) },
            Shape::Vector { scalar, count } => self.vector(scalar, count),
            Shape::Matrix { scalar, rows, columns, order } => {
                let (count, length) = if order == MatrixOrder::ColumnMajor { (rows, columns) } else { (columns, rows) };
                let (size, align, stride) = self.repeat(&self.vector(scalar, count), length.into())?;
                Layout { size, align, kind: LayoutKind::Matrix { scalar, rows, columns, order, stride } }
            }
            Shape::Array { ref element, length } => {
                let element = self.lay_out(element)?;
                let (size, align, stride) = self.repeat(&element, length.unwrap_or(1))?;
                Layout { size, align, kind: LayoutKind::Array { element, length, stride } }
            }
            Shape::Struct(ref shape) => return self.structure(shape),
            Shape::Unknown(ref reason) => return Err(LayoutError::Unknown(reason.clone())),
        };
        Ok(Arc::new(layout))
    }

    fn vector(&self, scalar: Scalar, count: u8) -> Layout {
        let (bytes, lanes) = (u64::from(scalar.bytes), u64::from(count));
        let is_aligned = matches!(self.rules, Rules::Wgsl | Rules::Std140 | Rules::Std430);
        let align = if is_aligned { bytes * lanes.next_power_of_two() } else { bytes };
        Layout { size: bytes * lanes, align, kind: LayoutKind::Vector { scalar, count } }
    }

    fn least_aggregate_align(&self) -> u64 {
        if self.rules == Rules::Std140 { 16 } else { 1 }
    }

    /// The size, alignment and stride of `length` elements in a row.
    fn repeat(&self, element: &Layout, length: u64) -> Result<(u64, u64, u64), LayoutError> {
        let align = element.align.max(self.least_aggregate_align());
        let stride = round_up(element.size, align)?;
        Ok((stride.checked_mul(length).ok_or(LayoutError::Overflow)?, align, stride))
    }

    fn structure(&mut self, shape: &Arc<StructShape>) -> Result<Arc<Layout>, LayoutError> {
        if let Some(known) = self.structs.get(shape) {
            return Ok(known.clone());
        }
        let (mut end, mut struct_align, mut members) = (0, self.least_aggregate_align(), Vec::new());
        for field in &shape.fields {
            let layout = self.lay_out(&field.shape)?;
            let align = field.explicit_align.unwrap_or(layout.align);
            let size = field.explicit_size.unwrap_or(layout.size);
            let offset = field.explicit_offset.map_or_else(|| round_up(end, align), Ok)?;
            end = end.max(offset.checked_add(size).ok_or(LayoutError::Overflow)?);
            struct_align = struct_align.max(align);
            let (name, type_name) = (field.name.clone(), field.type_name.clone());
            members.push(Member { name, type_name, offset, size, align, layout });
        }
        let kind = LayoutKind::Struct { shape: shape.clone(), members };
        let layout = Arc::new(Layout { size: round_up(end, struct_align)?, align: struct_align, kind });
        self.structs.insert(shape.clone(), layout.clone());
        Ok(layout)
    }
}
