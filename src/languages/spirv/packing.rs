//! Where a type's parts lie in memory. SPIR-V states offsets and strides; alignments come from the layout engine.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::grammar::{AddressingModel, Decoration, Op, StorageClass};
use super::module::{Id, Instruction, types};
use crate::base::config::SpirvOptions;
use crate::reflect::layout::{Engine, Field, MatrixOrder, Rules, Scalar, ScalarKind, Shape, StructShape};

/// What a member says about the matrices in it, however deep in arrays they lie.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Matrices {
    pub order: Option<MatrixOrder>,
    pub stride: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Member<'m> {
    pub index: u32,
    pub ty: Instruction<'m>,
    pub offset: Stated,
    pub matrices: Matrices,
}

/// An offset or a stride.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stated {
    Bytes(u64),
    /// It is given by a constant that only the driver knows.
    Later,
    Missing,
}

impl Stated {
    pub fn bytes(self) -> Option<u64> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    fn by_id(constant: Option<Instruction<'_>>) -> Self {
        constant.and_then(types::integer).map_or(Self::Later, |bytes| Self::Bytes(bytes.min(u32::MAX.into())))
    }
}

pub fn array_stride(array: Instruction<'_>) -> Stated {
    match (array.decoration(Decoration::ArrayStride), array.decoration(Decoration::ArrayStrideIdEXT)) {
        (Some(stride), _) => Stated::Bytes(stride.value().into()),
        (_, Some(stride)) => Stated::by_id(array.module.def(stride.id())),
        _ => Stated::Missing,
    }
}

/// In the order of their declaration.
pub fn members(structure: Instruction<'_>) -> impl Iterator<Item = Member<'_>> {
    types::members(structure).map(move |(index, ty)| {
        let mut member = Member { index, ty, offset: Stated::Missing, matrices: Matrices::default() };
        for applied in structure.module.member_decorations(structure.result(), index) {
            match applied.decoration {
                Decoration::Offset => member.offset = Stated::Bytes(applied.value().into()),
                Decoration::OffsetIdEXT => member.offset = Stated::by_id(structure.module.def(applied.id())),
                Decoration::RowMajor => member.matrices.order = Some(MatrixOrder::RowMajor),
                Decoration::ColMajor => member.matrices.order = Some(MatrixOrder::ColumnMajor),
                Decoration::MatrixStride => member.matrices.stride = Some(applied.value().into()),
                _ => {}
            }
        }
        member
    })
}

/// The rules that Vulkan holds `content` to in a storage class.
pub fn rules_for(class: StorageClass, content: Instruction<'_>, options: &SpirvOptions) -> Rules {
    let is_uniform_block = class == StorageClass::Uniform && !content.has_decoration(Decoration::BufferBlock);
    if options.scalar_block_layout == Some(true) && class != StorageClass::Workgroup {
        Rules::Scalar
    } else if is_uniform_block && options.uniform_buffer_standard_layout != Some(true) {
        Rules::Std140
    } else {
        Rules::Std430
    }
}

/// A number, a pointer or a bindless handle.
pub fn scalar(ty: Instruction<'_>) -> Option<Scalar> {
    let (kind, bits) = match ty.op() {
        Op::TypeInt => (if ty.word(2) == 0 { ScalarKind::Unsigned } else { ScalarKind::Signed }, ty.word(1)),
        Op::TypeFloat => (ScalarKind::Float, ty.word(1)),
        Op::TypePointer | Op::TypeUntypedPointerKHR => (
            ScalarKind::Pointer,
            if ty.module.addressing_model() == Some(AddressingModel::Physical32) { 32 } else { 64 },
        ),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
            (ScalarKind::Pointer, ty.module.sampler_image_width()?)
        }
        _ => return None,
    };
    Some(Scalar { kind, bytes: u8::try_from(bits / 8).ok().filter(|bytes| bytes.is_power_of_two())? })
}

/// Measures types under one set of rules, each once.
pub struct Packing {
    pub rules: Rules,
    /// A member that is a vector needs only the alignment of its components.
    pub is_relaxed: bool,
    engine: Engine,
    shapes: FxHashMap<(Id, Option<MatrixOrder>), Shape>,
    extents: FxHashMap<(Id, Matrices), u64>,
}

impl Packing {
    pub fn new(rules: Rules, is_relaxed: bool) -> Self {
        Self {
            rules,
            is_relaxed,
            engine: Engine::new(rules),
            shapes: FxHashMap::default(),
            extents: FxHashMap::default(),
        }
    }

    /// Enough of a shape to give the type's alignment. What has no size, such as a descriptor, counts as a byte.
    pub fn shape(&mut self, ty: Instruction<'_>, order: Option<MatrixOrder>) -> Shape {
        if let Some(shape) = self.shapes.get(&(ty.result(), order)) {
            return shape.clone();
        }
        let shape = self.lower(ty, order).unwrap_or(Shape::Scalar(Scalar { kind: ScalarKind::Unsigned, bytes: 1 }));
        self.shapes.insert((ty.result(), order), shape.clone());
        shape
    }

    fn lower(&mut self, ty: Instruction<'_>, order: Option<MatrixOrder>) -> Option<Shape> {
        // A longer vector is aligned like one of four.
        let lanes = |ty| Some(types::length(ty)?.clamp(1, 4) as u8);
        Some(match ty.op() {
            Op::TypeVector | Op::TypeVectorIdEXT => {
                Shape::Vector { scalar: scalar(ty.def(1)?)?, count: lanes(ty).unwrap_or(1) }
            }
            Op::TypeMatrix => {
                let (column, order) = (ty.def(1)?, order.unwrap_or(MatrixOrder::ColumnMajor));
                Shape::Matrix {
                    scalar: scalar(column.def(1)?)?,
                    rows: lanes(column)?,
                    columns: lanes(ty)?,
                    order,
                    is_split: false,
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                Shape::Array { element: Arc::new(self.shape(ty.def(1)?, order)), length: Some(1) }
            }
            Op::TypeStruct => {
                let field = |member: Member<'_>| {
                    let shape = self.member_shape(member);
                    Field { explicit_offset: Some(0), ..Field::new("".into(), "".into(), shape) }
                };
                Shape::Struct(StructShape::new(ty.module.name(ty.result()).into(), members(ty).map(field).collect()))
            }
            _ => Shape::Scalar(scalar(ty)?),
        })
    }

    fn member_shape(&mut self, member: Member<'_>) -> Shape {
        match self.shape(member.ty, member.matrices.order) {
            Shape::Vector { scalar, .. } if self.is_relaxed => Shape::Scalar(scalar),
            shape => shape,
        }
    }

    pub fn align(&mut self, ty: Instruction<'_>, matrices: Matrices) -> u64 {
        let shape = self.shape(ty, matrices.order);
        self.engine.lay_out(&shape).map_or(1, |layout| layout.align)
    }

    pub fn member_align(&mut self, member: Member<'_>) -> u64 {
        let shape = self.member_shape(member);
        self.engine.lay_out(&shape).map_or(1, |layout| layout.align)
    }

    /// The bytes from a value's start to the end of its last part, counting only what is known.
    pub fn extent(&mut self, ty: Instruction<'_>, matrices: Matrices) -> u64 {
        if let Some(&extent) = self.extents.get(&(ty.result(), matrices)) {
            return extent;
        }
        let extent = self.measure(ty, matrices).unwrap_or(0);
        self.extents.insert((ty.result(), matrices), extent);
        extent
    }

    fn measure(&mut self, ty: Instruction<'_>, matrices: Matrices) -> Option<u64> {
        let row = |count: u64, stride: u64, last: u64| count.checked_sub(1)?.checked_mul(stride)?.checked_add(last);
        match ty.op() {
            Op::TypeVector | Op::TypeVectorIdEXT => types::length(ty)?.checked_mul(scalar(ty.def(1)?)?.bytes.into()),
            Op::TypeMatrix if matrices.order == Some(MatrixOrder::RowMajor) => {
                row(types::length(ty.def(1)?)?, matrices.stride?, matrix_vector_bytes(ty, matrices)?)
            }
            Op::TypeMatrix => types::length(ty)?.checked_mul(matrices.stride?),
            Op::TypeArray => {
                row(types::length(ty)?, array_stride(ty).bytes().unwrap_or(0), self.extent(ty.def(1)?, matrices))
            }
            Op::TypeStruct => {
                let last = members(ty).max_by_key(|member| member.offset)?;
                last.offset.bytes()?.checked_add(self.extent(last.ty, last.matrices))
            }
            _ => Some(scalar(ty)?.bytes.into()),
        }
    }
}

/// The size of each of the vectors that a matrix is stored as.
pub fn matrix_vector_bytes(matrix: Instruction<'_>, matrices: Matrices) -> Option<u64> {
    let column = matrix.def(1)?;
    let count = types::length(if matrices.order == Some(MatrixOrder::RowMajor) { matrix } else { column })?;
    count.checked_mul(scalar(column.def(1)?)?.bytes.into())
}
