//! Lays a shape out under a set of rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::LayoutError::Overflow;
use super::{Extent, Layout, LayoutKind, MatrixOrder, Member, Packer, Rules, Shape, StructShape};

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
        let rules = self.rules;
        let (extent, kind) = match *shape {
            Shape::Scalar(scalar) => (rules.vector(rules.stored(scalar), 1), LayoutKind::Scalar(rules.stored(scalar))),
            Shape::Vector { scalar, count } => {
                let scalar = rules.stored(scalar);
                (rules.vector(scalar, count), LayoutKind::Vector { scalar, count })
            }
            Shape::Matrix { scalar, rows, columns, order, is_split } => {
                let scalar = rules.stored(scalar);
                let (count, length) = if order == MatrixOrder::ColumnMajor { (rows, columns) } else { (columns, rows) };
                let vector = rules.vector(if is_split { scalar } else { rules.reserved_in_matrix(scalar) }, count);
                let (extent, stride) = rules.array(vector, length.into()).zip(rules.stride(vector)).ok_or(Overflow)?;
                (extent, LayoutKind::Matrix { scalar, rows, columns, order, stride })
            }
            Shape::Array { ref element, length } => {
                let element = self.lay_out(element)?;
                let extent = rules.array(element.extent(), length.unwrap_or(1)).ok_or(Overflow)?;
                let stride = rules.stride(element.extent()).ok_or(Overflow)?;
                (extent, LayoutKind::Array { element, length, stride })
            }
            Shape::Struct(ref shape) => return self.structure(shape),
            Shape::Unknown(ref reason) => return Err(LayoutError::Unknown(reason.clone())),
        };
        Ok(Arc::new(Layout::new(extent.size, extent.align, kind)))
    }

    fn structure(&mut self, shape: &Arc<StructShape>) -> Result<Arc<Layout>, LayoutError> {
        if let Some(known) = self.structs.get(shape) {
            return Ok(known.clone());
        }
        let (mut packer, mut members) = (Packer::new(self.rules), Vec::with_capacity(shape.fields.len()));
        for field in &shape.fields {
            let layout = self.lay_out(&field.shape)?;
            let size = field.explicit_size.unwrap_or(layout.size);
            // What takes no bytes moves nothing.
            let align = field.explicit_align.unwrap_or(if size == 0 { 1 } else { layout.align });
            let offset = match field.explicit_offset {
                Some(offset) => packer.place_at(offset, Extent { size, align }),
                None => packer.place_as(Extent { size, align }, &layout.kind),
            };
            let align = match layout.kind {
                LayoutKind::Vector { scalar, .. } => self.rules.relaxed_align(scalar).unwrap_or(align),
                _ => align,
            };
            if field.ends_base {
                packer.end_base().ok_or(Overflow)?;
            }
            let (name, type_name) = (field.name.clone(), field.type_name.clone());
            members.push(Member { name, type_name, offset: offset.ok_or(Overflow)?, size, align, layout });
        }
        let Extent { size, align } = packer.finish().ok_or(Overflow)?;
        let layout = Arc::new(Layout::new(size, align, LayoutKind::Struct { shape: shape.clone(), members }));
        self.structs.insert(shape.clone(), layout.clone());
        Ok(layout)
    }
}
