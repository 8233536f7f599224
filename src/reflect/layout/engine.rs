//! Lays a shape out under a set of rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::LayoutError::Overflow;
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

impl Engine {
    pub fn new(rules: Rules) -> Self {
        Self { rules, structs: FxHashMap::default() }
    }

    pub fn lay_out(&mut self, shape: &Shape) -> Result<Arc<Layout>, LayoutError> {
        let layout = match *shape {
            Shape::Scalar(scalar) => {
                Layout { kind: LayoutKind::Scalar(self.rules.stored(scalar)), ..self.vector(scalar, 1) }
            }
            Shape::Vector { scalar, count } => self.vector(scalar, count),
            Shape::Matrix { scalar, rows, columns, order, is_split } => {
                let (count, length) = if order == MatrixOrder::ColumnMajor { (rows, columns) } else { (columns, rows) };
                let reserved = if is_split { scalar } else { self.rules.reserved_in_matrix(scalar) };
                let vector = self.vector(reserved, count);
                let (size, align, stride) = self.repeat(&vector, length.into())?;
                let scalar = self.rules.stored(scalar);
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
        let scalar = self.rules.stored(scalar);
        let (size, align) = self.rules.vector(scalar, count);
        Layout { size, align, kind: LayoutKind::Vector { scalar, count } }
    }

    /// The size of an aggregate whose last part ends at `end`.
    fn close(&self, end: u64, align: u64) -> Result<u64, LayoutError> {
        if self.rules.pads_tail() { end.checked_next_multiple_of(align).ok_or(Overflow) } else { Ok(end) }
    }

    /// The size, alignment and stride of `length` elements in a row.
    fn repeat(&self, element: &Layout, length: u64) -> Result<(u64, u64, u64), LayoutError> {
        let align = element.align.max(self.rules.aggregate_align());
        let stride = element.size.checked_next_multiple_of(align).ok_or(Overflow)?;
        let Some(last) = length.checked_sub(1) else { return Ok((0, align, stride)) };
        let end = stride.checked_mul(last).and_then(|start| start.checked_add(element.size)).ok_or(Overflow)?;
        Ok((self.close(end, align)?, align, stride))
    }

    fn structure(&mut self, shape: &Arc<StructShape>) -> Result<Arc<Layout>, LayoutError> {
        if let Some(known) = self.structs.get(shape) {
            return Ok(known.clone());
        }
        let (mut next, mut end, mut struct_align) = (0, 0, self.rules.aggregate_align());
        let mut members = Vec::with_capacity(shape.fields.len());
        for field in &shape.fields {
            let layout = self.lay_out(&field.shape)?;
            let size = field.explicit_size.unwrap_or(layout.size);
            // What takes no bytes moves nothing.
            let align = field.explicit_align.unwrap_or(if size == 0 { 1 } else { layout.align });
            let offset = field.explicit_offset.or_else(|| self.rules.place(next, size, align)).ok_or(Overflow)?;
            next = offset.checked_add(size).ok_or(Overflow)?;
            end = end.max(next);
            struct_align = struct_align.max(align);
            if field.ends_base {
                next = self.close(end, struct_align)?;
                end = next;
            }
            let (name, type_name) = (field.name.clone(), field.type_name.clone());
            members.push(Member { name, type_name, offset, size, align, layout });
        }
        let kind = LayoutKind::Struct { shape: shape.clone(), members };
        let layout = Arc::new(Layout { size: self.close(end, struct_align)?, align: struct_align, kind });
        self.structs.insert(shape.clone(), layout.clone());
        Ok(layout)
    }
}
